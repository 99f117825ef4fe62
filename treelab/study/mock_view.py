"""A mock exam's controls in a notebook."""

import threading
import time
from functools import partial

from treelab.study import controls
from treelab.study.controls import button, row
from treelab.study.drill import solution
from treelab.study.mock import Mock
from treelab.study.printing import question_html


class MockView:
    """One question at a time, with a clock. After the finish, the same page is the review."""

    def __init__(self, mock: Mock) -> None:
        self.mock, self.index = mock, 0
        self._busy = threading.RLock()  # the clock and a click must not both end the sitting
        self._warned = False
        self.top, self.clock, self.prompt, self.verdict, self.working = (
            controls.Text() for _ in range(5)
        )
        self.lesson = controls.LessonLinks()
        self.numbers = [
            button(str(index + 1), partial(self._go, index)) for index in range(len(mock.questions))
        ]
        self.letters = [button(letter, partial(self._choose, letter)) for letter in "ABCDE"]
        self.finish = button("Finish", self._confirm)
        back = button("Previous", lambda: self._go(self.index - 1))
        forward = button("Next", lambda: self._go(self.index + 1))
        self._sheet = [
            *(row(*self.numbers), self.clock, self.prompt, row(*self.letters), self.verdict),
            *(self.working, self.lesson, row(back, forward, self.finish)),
        ]
        self.top.markdown(f"**{mock.paper.title}**\n\n{mock.paper.rubric}")
        self.start = button("Start", self._start, "primary")
        self.box = controls.panel(self.top, self.start)

    def _start(self) -> None:
        self.mock.start()
        self.box.children = [*self.box.children[:2], *self._sheet]
        self.top.markdown(f"**{self.mock.paper.title}**")
        self._go(0)
        threading.Thread(target=self._tick, daemon=True).start()

    def _tick(self) -> None:
        while self.mock.is_open:
            with self._busy:
                self._show_clock()
            time.sleep(min(1, self.mock.seconds_left))
        self._review()

    def _show_clock(self) -> None:
        words = f"Question {self.index + 1} of {len(self.numbers)}"
        if self.mock.is_open:
            words += f" | {self.mock.clock} left"
        self.clock.plain(words)

    def _go(self, index: int) -> None:
        with self._busy:
            self.index = index % len(self.numbers)
            self.prompt.html(question_html(self.mock.questions[self.index]))
            self._refresh()

    def _choose(self, letter: str) -> None:
        with self._busy:
            if self.mock.is_open:
                self.mock.answer(self.index + 1, letter)
                self._refresh()

    def _refresh(self) -> None:
        result, answers = self.mock.result, self.mock.answers
        self._show_clock()
        self._warned = False
        for index, number in enumerate(self.numbers):
            # Words as well as colours, which not everyone can tell apart.
            if result:
                state, style = (
                    ("\u2713", "success") if result.marks[index] else ("\u2717", "danger")
                )
            else:
                state, style = answers[index] or "", "info" if answers[index] else ""
            number.description, number.button_style = f"{index + 1} {state}".strip(), style
            number.style.text_decoration = "underline" if index == self.index else None
        for letter in self.letters:
            letter.button_style = "info" if letter.description == answers[self.index] else ""
            letter.disabled = result is not None
        if result is None:
            self.verdict.plain("")
            return
        question = self.mock.questions[self.index]
        tone = "right" if result.marks[self.index] else "wrong"
        self.verdict.plain(f"{result.verdict(self.index)} {result.notice}", tone)
        self.working.markdown(solution(question))
        self.lesson.to(question.lesson)

    def _confirm(self) -> None:
        if self._warned:
            self._review()
            return
        self._warned = True
        self.verdict.plain(f"{self.mock.unanswered} Press Finish again to hand in.", "wrong")

    def _review(self) -> None:
        with self._busy:
            if self.finish.disabled:
                return
            self.finish.disabled = True
            controls.show(self.finish, False)
            late = "" if self.mock.seconds_left else "Time is up.\n\n"
            result = self.mock.finish()
            self.top.markdown(f"{late}{result.markdown}\n\nPick a number to see its solution.")
            self._go(next((index for index, mark in enumerate(result.marks) if not mark), 0))
