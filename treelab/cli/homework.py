"""`treelab homework`: build, look up, grade and export."""

import json
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

app = typer.Typer(help="Set homework that differs by student, and grade it.", no_args_is_help=True)

Built = Annotated[Path, Argument(metavar="DIR", help="The folder that 'build' wrote.")]
RosterFile = Annotated[
    Path | None, Option(help="An export from Canvas or Moodle, or any sheet with an id column.")
]


@app.command()
def build(
    spec: Annotated[Path, Argument(metavar="SPEC", help="A TOML file that lists the questions.")],
    out: Annotated[Path, Option(metavar="DIR", help="A new folder for the notebook and key.")],
) -> None:
    """Draw the questions, and write the students' notebook and your key."""
    from treelab import homework
    from treelab.homework.key import KEY_FILE, points_text

    built = homework.build(spec, out)
    print(f"{built.title}: {points_text(built.max_score)} points")
    for item in built.items:
        print(f"{item.number:4}. {item.kind} (variants: {len(item.variants)})")
    print(f"Post this:    {out / 'student' / built.name}.ipynb")
    print(f"Keep private: {out / KEY_FILE} (back it up: it cannot be made again)")


@app.command()
def key(
    directory: Built,
    student: Annotated[str, Option(metavar="ID", help="The ID that the student types.")],
    as_json: Annotated[bool, Option("--json", help="Only the answers, by question.")] = False,
) -> None:
    """Show one student's paper, with its answers and solutions."""
    from treelab.explain.markup import plain
    from treelab.homework.key import heading, load

    homework = load(directory)
    paper = list(zip(homework.items, homework.paper(student), strict=True))
    if as_json:
        print(json.dumps({item.number: variant.key.answer for item, variant in paper}, indent=1))
        return
    print(f"{homework.title}: the paper of {student}")
    for item, variant in paper:
        print(f"\n--- {heading(item.number, item.points)}: {item.kind}\n\n{plain(variant.prompt)}")
        print(f"\nAnswer: {variant.answer}\n\n{plain(variant.solution)}".rstrip())
        for mistake in variant.key.mistakes:
            print(f"Mistake {mistake.name} gives {variant.key.read(mistake.answer).shown}")


@app.command()
def grade(
    directory: Built,
    submissions: Annotated[
        Path, Argument(metavar="SUBMISSIONS", help="A folder, or a Canvas or Moodle download.")
    ],
    out: Annotated[Path, Option(metavar="RESULTS", help="A folder for grades and feedback.")],
    roster: RosterFile = None,
    solutions: Annotated[
        bool, Option("--solutions", help="Put answers and working in the feedback.")
    ] = False,
) -> None:
    """Mark every submission, without running any of them."""
    from treelab import homework
    from treelab.homework.report import needs_a_look, summary

    rows, warnings = homework.grade(directory, submissions, out, roster=roster, solutions=solutions)
    print(summary(rows))
    doubtful = [row for row in rows if needs_a_look(row) and row.status != "missing"]
    for row in doubtful[:10]:
        who = row.id or row.name or row.file and row.file.label
        print(f"  {who} ({row.status}): {row.note}")
    if len(doubtful) > 10:
        print(f"  and {len(doubtful) - 10} more, in the report")
    for warning in warnings:
        print(f"Warning: {warning}")
    if roster is None:
        print("Without --roster, a student who sent nothing has no row.")
    print(f"Report:   {out / 'report.html'}\nGrades:   {out / 'grades.csv'}")
    print(f"Import:   {out / 'canvas.csv'} or {out / 'moodle.csv'}\nFeedback: {out / 'feedback'}")


@app.command()
def export(
    directory: Built,
    to: Annotated[str, Option(help="gradescope, moodle (XML), canvas (QTI) or notebook.")],
    out: Annotated[Path | None, Option(help="The file; by default, in DIR/instructor.")] = None,
    roster: RosterFile = None,
) -> None:
    """Pack the same questions for another platform."""
    from treelab import homework

    path, left_out = homework.export(directory, to, out, roster=roster)
    for number in left_out:
        print(f"Warning: question {number} is left out, because its data is in the notebook.")
    print(f"Wrote {path}")


@app.command()
def kinds(
    kind: Annotated[str | None, Argument(help="Show an example of this kind.")] = None,
    difficulty: Annotated[int, Option(min=1, max=3, help="Of the example.")] = 2,
) -> None:
    """List the kinds of question, or show one with its named mistakes."""
    from treelab import questions
    from treelab.explain.markup import plain
    from treelab.homework.building import all_kinds, declared_mistakes, find_kind

    known = all_kinds([])
    if kind is None:
        for topic, title in questions.TOPICS.items():
            print("\n  ".join([title, *(name for name in known if known[name].topic == topic)]))
        return
    found = find_kind(kind, known)
    example = questions.draw(found, level=difficulty)
    advice = declared_mistakes(found) | {slip.name: slip.advice for slip in example.key.mistakes}
    print(f"{plain(example.prompt)}\n\nAnswer: {example.answer}\n\nNamed mistakes:")
    for name, words in advice.items():
        print(f"  {name}: {words}")
