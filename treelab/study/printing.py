"""Questions, papers and keys as HTML that needs no network."""

from html import escape

from treelab import pages
from treelab.questions import Question
from treelab.study.drill import solution
from treelab.study.paper import Paper
from treelab.study.syllabus import lesson_title

_STYLE = """
.question > ul:last-child { display: flex; flex-wrap: wrap; gap: 0 2em; padding: 0; }
.question > ul:last-child > li { list-style: none; }
.treelab li p { margin: 0; }
.question img { max-height: 22em; width: auto; }
.grid td, .grid th { border: 1px solid #888; text-align: center; width: 2em; height: 1.6em; }
"""


def question_html(question: Question) -> str:
    """A question with its choices, and its picture if it has one."""
    if not question.picture:
        return pages.html(question.prompt)
    picture = pages.image(question.picture(), "A picture of what the question describes")
    ending = question.prompt.removeprefix(question.stem)
    return pages.html(question.stem) + picture + pages.html(ending)


def paper_page(paper: Paper) -> str:
    """The question paper, with a grid for answers. Nothing in it gives one away."""
    body = [f"<p>{escape(paper.rubric)}</p>", _grid([""] * len(paper.questions))]
    for number, question in enumerate(paper.questions, 1):
        heading = f"<h2>Question {number}</h2>"
        body.append(f'<section class="question">{heading}{question_html(question)}</section>')
    return pages.page(paper.title, "\n".join(body), _STYLE)


def key_page(paper: Paper) -> str:
    """The answers at a glance, then each solution and the mistake behind each wrong choice."""
    command = f"treelab exam {paper.exam} --seed {paper.seed} --questions {len(paper.questions)}"
    command += f" --code {paper.code}"
    body = [
        _grid([question.answer for question in paper.questions]),
        pages.html(f"To add a sitting to your progress: `{command} --answers LETTERS`"),
    ]
    for number, question in enumerate(paper.questions, 1):
        source = f"See {lesson_title(question.lesson)}."
        traps = sorted(question.key.mistakes, key=lambda mistake: mistake.answer)
        if "statements" in question.given:  # the working already gives each reason
            traps = []
        listed = "".join(f"<li>If you chose ({m.answer}): {escape(m.advice)}</li>" for m in traps)
        body.append(
            f'<section><h2>Question {number}</h2><p class="note">{escape(source)}</p>'
            f'{pages.html(solution(question))}<ul class="note">{listed}</ul></section>'
        )
    return pages.page(f"{paper.title}: key", "\n".join(body), _STYLE)


def _grid(letters: list[str]) -> str:
    rows = []
    for start in range(0, len(letters), 10):
        part = letters[start : start + 10]
        rows.append("".join(f"<th>{start + place + 1}</th>" for place in range(len(part))))
        rows.append("".join(f"<td>{letter}</td>" for letter in part))
    return '<table class="grid">' + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"
