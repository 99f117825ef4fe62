"""The instructor's page: what needs a decision, and how the class did."""

import math
from collections import Counter
from collections.abc import Iterable
from html import escape
from statistics import fmean, median
from urllib.parse import quote

from treelab import pages
from treelab.homework.feedback import in_words
from treelab.homework.key import Homework, points_text
from treelab.homework.rows import STATUSES, Row
from treelab.homework.scoring import Scored

STYLE = """
body { max-width: 62em; }
table { width: 100%; font-size: .95em; }
td { vertical-align: top; }
td code { display: inline-block; min-width: 16em; overflow-wrap: anywhere; }
.bar { display: inline-block; height: .8em; margin-right: .5em; background: #0072b2; }
.histogram { display: flex; align-items: flex-end; gap: 3px; text-align: center; font-size: .85em; }
.histogram > div { flex: 1; }
.histogram .column { background: #0072b2; border-bottom: 1px solid #888; }
.bar, .column { print-color-adjust: exact; }
"""


def summary(rows: list[Row]) -> str:
    """How many rows have each status, as in "298 graded, 2 missing"."""
    counts = Counter(row.status for row in rows if not row.spare)
    parts = [f"{counts[status]} {status}" for status in STATUSES if counts[status]]
    late = sum(row.late for row in rows if not row.spare)
    spare = sum(row.spare for row in rows)
    extra = [f"; {late} late"] * bool(late)
    extra += [f"; {spare} further file{'s' * (spare > 1)} not counted"] * bool(spare)
    return ", ".join(parts) + "".join(extra)


def needs_a_look(row: Row) -> bool:
    """Whether the instructor has yet to decide something about this row."""
    return not (row.spare or row.total_set) and (row.status != "graded" or bool(row.note))


def class_report(homework: Homework, rows: list[Row], warnings: list[str]) -> str:
    """The whole page. Its figures count graded papers only."""
    graded = [row for row in rows if row.status == "graded" and not row.spare]
    papers = [row.marks for row in graded if row.marks]
    parts = [f"<p><b>{summary(rows)}.</b></p>"]
    parts += [f'<p class="wrong">{escape(warning)}</p>' for warning in warnings]
    parts.append(_attention([row for row in rows if needs_a_look(row)]))
    parts.append(_unreadable(rows))
    if graded:
        parts.append(_distribution([row.score or 0 for row in graded], homework.max_score))
    if papers:
        parts += [_hardest(papers), _mistakes(papers)]
    everyone = ([*_who(row), points_text(row.score), "late" * row.late, _file(row)] for row in rows)
    parts.append(_table("Everyone", ["ID", "Name", "Status", "Score", "Late", "File"], everyone))
    return pages.page(f"Class report for {homework.title}", "\n".join(parts), STYLE)


def _attention(rows: list[Row]) -> str:
    if not rows:
        return "<h2>Needs a look</h2><p>Nothing: every file was matched and read.</p>"
    order = ["check-id", "duplicate", "unreadable", "graded", "missing"]
    rows = sorted(rows, key=lambda row: order.index(row.status))
    return _table(
        "Needs a look",
        ["ID", "Name", "Status", "Score", "File", "Why"],
        ([*_who(row), points_text(row.score), _file(row), escape(row.note)] for row in rows),
        "A row that is not graded is blank in the import files. Record your decision in "
        "<code>instructor/overrides.csv</code>, and grade again.",
    )


def _unreadable(rows: list[Row]) -> str:
    found = [
        [*_who(row)[:2], str(mark.item.number), _code(mark.given), _code(mark.variant.answer)]
        for row in rows
        for mark in row.marks
        if mark.verdict == "unreadable" and mark.override is None and not row.spare
    ]
    header = ["ID", "Name", "Question", "They gave", "The key"]
    lead = "Each scored 0. To give credit, put the id, question and points in the overrides."
    return _table("Answers that could not be read", header, found, lead)


def _distribution(scores: list[float], most: float) -> str:
    width = next(w for w in (0.5, 1, 2, 5, 10, 20, 50, 100, most / 20) if most <= 20 * w)
    if width < 1 and all(score == int(score) for score in scores):
        width = 1
    counts = Counter(math.floor(round(min(score, most) / width, 6)) for score in scores)
    tallest = max(counts.values())
    columns = "".join(
        f'<div>{counts[k] or ""}<div class="column" style="height:{150 * counts[k] // tallest}px">'
        f"</div>{points_text(k * width)}</div>"
        for k in range(math.floor(round(most / width, 6)) + 1)
    )
    return (
        f"<h2>Scores</h2><p>Mean {fmean(scores):.2f} and median {points_text(median(scores))}, out "
        f"of {points_text(most)}. Lowest {points_text(min(scores))}, highest "
        f'{points_text(max(scores))}.</p><div class="histogram">{columns}</div>'
        '<p class="note">Students with at least that score, and less than the next.</p>'
    )


def _hardest(papers: list[list[Scored]]) -> str:
    lines = []
    for marks in zip(*papers, strict=True):
        item, verdicts = marks[0].item, Counter(mark.verdict for mark in marks)
        share = fmean(mark.points for mark in marks) / item.points
        bar = f'<span class="bar" style="width:{round(140 * min(share, 1))}px"></span>{share:.0%}'
        counts = [str(verdicts[each]) for each in ("right", "wrong", "blank", "unreadable")]
        lines.append((share, item.number, [str(item.number), escape(item.kind), bar, *counts]))
    header = ["Question", "Kind", "Points earned", "Right", "Wrong", "Blank", "Unreadable"]
    return _table("Questions, hardest first", header, (line for *_, line in sorted(lines)))


def _mistakes(papers: list[list[Scored]]) -> str:
    counts: Counter[tuple[int, str]] = Counter()
    advice = {}
    for mark in (mark for marks in papers for mark in marks):
        if mark.mistake:
            counts[mark.item.number, mark.mistake] += 1
            advice[mark.item.number, mark.mistake] = mark.feedback.removeprefix("Not right. ")
    lines = (
        [
            str(count),
            str(number),
            f"<b>{escape(in_words(name))}</b>: {escape(advice[number, name])}",
        ]
        for (number, name), count in counts.most_common(10)
    )
    return _table("Commonest mistakes", ["Students", "Question", "Mistake and advice"], lines)


def _who(row: Row) -> list[str]:
    name = escape(row.id)
    link = f'<a href="{quote(row.page)}">{name or "page"}</a>' if row.page else name
    return [link, escape(row.name), row.status.replace("-", "&#8209;")]


def _file(row: Row) -> str:
    return _code(row.file.label) if row.file else ""


def _code(text: str) -> str:
    return f"<code>{escape(text)}</code>"


def _table(title: str, header: list[str], lines: Iterable[list[str]], lead: str = "") -> str:
    """A titled table of cells that are already HTML, or nothing if it has no rows."""
    body = "\n".join(f"<tr><td>{'</td><td>'.join(line)}</td></tr>" for line in lines)
    head = f"<tr><th>{'</th><th>'.join(header)}</th></tr>"
    return body and f"<h2>{title}</h2>{lead and f'<p>{lead}</p>'}<table>{head}\n{body}</table>"
