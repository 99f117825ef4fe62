"""Drills and mocks in a terminal. Ctrl+C or the end of input stops either, and loses nothing."""

import shutil
from contextlib import suppress

from treelab import questions
from treelab.questions import written
from treelab.study.drill import Drill, solution
from treelab.study.mock import Mock, Result
from treelab.study.text import as_text, wrap
from treelab.study.writing import WrittenDrill

DRILL_KEYS = "Type an answer, or: ? hint, w working, s skip, q quit."
MOCK_KEYS = "Type A to E; Enter to pass; a number to go to that question; f to finish."


def run_drill(drill: Drill, count: int | None = None) -> None:
    """Ask `count` questions, or go on until told to quit."""
    _say(f"Drill: {drill.title}. {DRILL_KEYS}")
    asked = 0
    with suppress(EOFError, KeyboardInterrupt):
        while _ask(drill) and (asked := asked + 1) != count and drill.has_next:
            drill.next()
    print()
    _say(drill.standing)


def _ask(drill: Drill) -> bool:
    """See one question through. False means quit."""
    _rule(drill.heading)
    _show(drill.question.prompt)
    while True:
        typed = input("\n> ").strip()
        # An option such as H, in a list of eight, comes before a command.
        command = "" if drill.question.read(typed).readable else typed.lower()
        if command in ("q", "quit", "s", "skip"):
            return command.startswith("s")
        if command in ("h", "hint", "?"):
            _show(f"Hint: {drill.hint()}")
        elif command in ("w", "working"):
            break
        else:
            mark = drill.answer(typed)
            _say(mark.feedback)
            if mark.correct:
                break
            _say("Try again, or: ? hint, w working." if mark.readable else DRILL_KEYS)
    print()
    _show(drill.working())
    _lesson(drill.question.lesson)
    _say(drill.standing)
    return not drill.has_next or _goes_on()


def run_written(drill: WrittenDrill, count: int | None = None) -> None:
    """Set written tasks, and go through each checklist."""
    asked = 0
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            task = drill.task
            _rule("Written task")
            _show(task.prompt)
            print("\nWrite your answer here or on paper. An empty line shows the model answer.")
            while input("> ").strip():
                pass
            _show(f"\n**Model answer**\n\n{task.model_answer}\n\nDid your answer do these? (y/n)")
            marks = 0
            for point in task.checklist:
                _show(f"- {point}")
                marks += input("> ").strip().lower().startswith("y")
            print(f"By your own marking: {marks} of {len(task.checklist)}.")
            _lesson(task.lesson)
            if (asked := asked + 1) == count or not _goes_on():
                return
            drill.next()


def run_mock(mock: Mock) -> None:
    """Sit the paper against the clock, then review it."""
    _show(f"**{mock.paper.title}**\n\n{mock.paper.rubric}\n\n{MOCK_KEYS}")
    mock.start()
    with suppress(EOFError, KeyboardInterrupt):
        _sit(mock)
    print("\nTime is up. Answers given in time count.\n" if not mock.is_open else "\n")
    review(mock.finish())


def _sit(mock: Mock) -> None:
    total = len(mock.questions)
    number = 1
    while mock.is_open:
        if number > total:
            _rule("End of the paper")
            _say(f"{mock.unanswered} Type a number to go back, or f.")
        else:
            so_far = mock.answers[number - 1]
            _rule(f"Question {number} of {total}" + (f" | you chose {so_far}" if so_far else ""))
            _show(mock.questions[number - 1].prompt)
        target = _move(mock, number)
        if target is None:
            return
        number = target


def _move(mock: Mock, number: int) -> int | None:
    """Read one instruction, and say which question is next. None ends the sitting."""
    total = len(mock.questions)
    while True:
        typed = input(f"\n[{mock.clock} left] > ").strip().upper()
        if not mock.is_open or typed in ("F", "FINISH"):
            return None
        if typed in map(str, range(1, total + 1)):
            return int(typed)
        if number <= total and typed.strip("()") in ("", *"ABCDE"):
            if typed.strip("()"):
                mock.answer(number, typed)
            return number + 1
        _say(MOCK_KEYS)


def review(result: Result) -> None:
    """Every question with its verdict and solution. The score comes last, to stay on screen."""
    for index, question in enumerate(result.paper.questions):
        _rule(f"Review of question {index + 1}")
        _show(question.prompt)
        print()
        _say(result.verdict(index))
        print()
        _show(solution(question))
        _lesson(question.lesson)
    _rule("Result")
    _show(result.markdown)
    _say(result.notice)


def list_drills() -> None:
    """Every topic with its kinds, and the written tasks."""
    for topic, title in questions.TOPICS.items():
        _say(f"- {topic} ({title}): {', '.join(questions.kinds(topic))}")
    _say(f"- written (self-marked tasks): {', '.join(written.tasks())}")
    _say("Also: a lesson's number, srm, mas-ii, concepts, mistakes, checks, and C1 to C5.")


def _goes_on() -> bool:
    return input("\nEnter for the next question, q to quit > ").strip().lower() not in ("q", "quit")


def _width() -> int:
    return max(40, min(100, shutil.get_terminal_size().columns - 1))


def _rule(heading: str) -> None:
    print("\n" + f"--- {heading} ".ljust(_width(), "-") + "\n")


def _show(markdown: str) -> None:
    print(as_text(markdown, _width()))


def _say(words: str) -> None:
    if words:
        print(wrap(words, _width()))


def _lesson(lesson: str) -> None:
    if lesson:
        print(f"\nLesson: notebooks/{lesson}.ipynb")
