"""A drill's controls in a notebook."""

from functools import partial
from typing import Any

import ipywidgets as widgets

from treelab.study import controls
from treelab.study.controls import button, row
from treelab.study.drill import Drill
from treelab.study.printing import question_html


class DrillView:
    """Type or click an answer; then come the diagnosis, a hint, the working and the lesson."""

    def __init__(self, drill: Drill) -> None:
        self.drill = drill
        self.heading, self.prompt, self.verdict, self.help, self.standing = (
            controls.Text() for _ in range(5)
        )
        self.entry = widgets.Text(placeholder="Your answer")
        self.entry.on_msg(self._on_enter)
        self.check = button("Check", lambda: self._mark(self.entry.value), "primary")
        self.answers = row()
        self.hint = button("Hint", lambda: self.help.markdown(f"**Hint:** {drill.hint()}"))
        self.working = button("Show working", self._reveal)
        self.next = button("Next question", self._next)
        self.lesson = controls.LessonLinks()
        self.box = controls.panel(
            *(self.heading, self.prompt, self.answers, self.verdict, self.help, self.lesson),
            *(row(self.hint, self.working, self.next), self.standing),
        )
        self._ask()

    def _ask(self) -> None:
        question = self.drill.question
        self.heading.plain(self.drill.heading)
        self.prompt.html(question_html(question))
        self.entry.value = self.verdict.value = self.help.value = ""
        options = [button(each, partial(self._mark, each)) for each in question.key.options]
        self.answers.children = options or [self.entry, self.check]
        self.lesson.to()
        self.hint.disabled = self.working.disabled = False
        self.next.button_style = ""
        controls.show(self.next, self.drill.has_next)
        self.standing.plain(self.drill.standing)

    def _on_enter(self, _: Any, content: dict[str, Any], __: Any) -> None:
        if content.get("event") == "submit":
            self._mark(self.entry.value)

    def _mark(self, text: str) -> None:
        mark = self.drill.answer(text)
        if not mark.readable:
            self.verdict.plain(mark.feedback)
            return
        tone = "right" if mark.correct else "wrong"
        self.verdict.plain(f"{self.drill.question.read(text).shown}: {mark.feedback}", tone)
        self.standing.plain(self.drill.standing)
        self.lesson.to(self.drill.question.lesson)
        if mark.correct:
            self._reveal()

    def _reveal(self) -> None:
        self.help.markdown(self.drill.working())
        self.lesson.to(self.drill.question.lesson)
        self.hint.disabled = self.working.disabled = True
        self.next.button_style = "primary"
        self.standing.plain(self.drill.standing)

    def _next(self) -> None:
        if self.drill.has_next:  # a double click can arrive after the last question
            self.drill.next()
            self._ask()
