"""The page that each student gets back."""

import re
from html import escape

from treelab import pages
from treelab.homework.key import Homework, points_text
from treelab.homework.rows import Row
from treelab.homework.scoring import Scored

STYLE = """
.score { font-size: 1.5em; font-weight: 600; margin: .2em 0; }
h2 span { float: right; font-size: .85em; }
.verdict { padding: .1em 1em; border-left: 4px solid #888; background: #f6f7f8; }
.verdict.is-right { border-color: #1a7f37; }
.verdict.is-wrong { border-color: #c9461b; }
.verdict p { margin: .5em 0; overflow-wrap: anywhere; }
"""
HELD = {
    "missing": "No paper was found for you. If you sent one, tell your instructor.",
    "unreadable": "Your file could not be marked, because {problem}. Tell your instructor.",
    "duplicate": "There is more than one paper under your ID. Tell your instructor which is yours.",
    "check-id": "The student ID in your notebook needs checking, so any score here is not final.",
}


def name_pages(homework: Homework, rows: list[Row]) -> None:
    """Give each student's page a file name that is safe and distinct on any system."""
    taken = set()
    for row in rows:
        if row.student or row.marks and not row.spare:
            words = re.sub(r"[^a-z0-9]+", "-", (row.id or row.name).lower()).strip("-")
            name = stem = words[:60] or "student"
            copy = 1
            while name in taken:
                copy += 1
                name = f"{stem}_{copy}"
            taken.add(name)
            row.page = f"feedback/{homework.name}-{name}.html"


def feedback_page(homework: Homework, row: Row, solutions: bool) -> str:
    """Marks, and the mistake behind each wrong answer. Right answers only with `solutions`."""
    who = ", ".join(filter(None, [row.name, row.id and f"ID {row.id}", "sent late" * row.late]))
    parts = [f"<p>{escape(who)}</p>"]
    if row.score is not None:
        parts.append(f'<p class="score">{_out_of(row.score, homework.max_score)}</p>')
    if row.total_set:
        parts.append(_overridden("total", row.total_set.reason))
    if row.status in HELD:
        message = HELD[row.status].format(problem=row.file and row.file.problem)
        parts.append(f'<div class="verdict"><p>{escape(message)}</p></div>')
    parts += [_question(mark, solutions) for mark in row.marks]
    return pages.page(homework.title, "\n".join(parts), STYLE)


def in_words(mistake: str) -> str:
    """A mistake's name, for a reader."""
    return mistake.replace("-", " ")


def _question(mark: Scored, solutions: bool) -> str:
    item, variant = mark.item, mark.variant
    tone = "right" if mark.verdict == "right" else "wrong"
    earned = "right" if mark.points >= round(item.points, 4) else "wrong"  # overrides count
    verdict = [f"<p>Your answer: <code>{escape(mark.given)}</code></p>"] if mark.given else []
    verdict.append(f"<p>{escape(mark.feedback)}</p>")
    if mark.mistake:
        is_partial = mark.override is None and 0 < mark.points < item.points
        credit = " It earns part of the points." * is_partial
        verdict.append(f"<p>Mistake: <b>{escape(in_words(mark.mistake))}</b>.{credit}</p>")
    if mark.override is not None:
        verdict.append(_overridden("mark", mark.override))
    if mark.verdict in ("wrong", "blank") and item.lesson:
        verdict.append(f'<p class="note">To revise: notebook {escape(item.lesson)}</p>')
    solution = ""
    if solutions:
        solution = f"<h3>Answer: {escape(variant.answer)}</h3>{pages.html(variant.solution)}"
    return (
        f'<section><h2>Question {item.number} <span class="{earned}">'
        f"{_out_of(mark.points, item.points)}</span></h2>\n{pages.html(variant.prompt)}"
        f'<div class="verdict is-{tone}">{"".join(verdict)}</div>{solution}</section>'
    )


def _out_of(points: float, most: float) -> str:
    return f"{points_text(points)} out of {points_text(most)}"


def _overridden(what: str, reason: str) -> str:
    return f"<p>Your instructor set this {what}{escape(': ' + reason) if reason else '.'}</p>"
