"""A written task's controls in a notebook."""

import ipywidgets as widgets

from treelab import pages
from treelab.study import controls
from treelab.study.controls import button, row
from treelab.study.writing import WrittenDrill


class WritingView:
    """Write, compare with the model answer, and tick the points that you made."""

    def __init__(self, drill: WrittenDrill) -> None:
        self.drill = drill
        self.prompt, self.model, self.score = (controls.Text() for _ in range(3))
        self.entry = widgets.Textarea(
            placeholder="Your answer (it is not saved)", rows=7, layout={"width": "auto"}
        )
        self.checklist = widgets.VBox()
        self.ticks: list[widgets.Checkbox] = []
        self.lesson = controls.LessonLinks()
        self.reveal = button("Show model answer", self._reveal, "primary")
        self.next = button("Next task", self._next)
        self.box = controls.panel(
            *(self.prompt, self.entry, self.model, self.checklist, self.score, self.lesson),
            row(self.reveal, self.next),
        )
        self._ask()

    def _ask(self) -> None:
        self.prompt.markdown(self.drill.task.prompt)
        self.entry.value = self.model.value = self.score.value = ""
        self.checklist.children = ()
        self.lesson.to()
        self.reveal.disabled = False

    def _reveal(self) -> None:
        task = self.drill.task
        self.model.markdown(
            f"**Model answer**\n\n{task.model_answer}\n\n**Tick what your answer does**"
        )
        self.ticks, lines = [], []
        for point in task.checklist:
            tick = widgets.Checkbox(indent=False, layout={"width": "2em", "flex": "none"})
            tick.observe(lambda _: self._count(), "value")
            words = controls.Text()
            words.html(pages.inline(point))
            self.ticks.append(tick)
            lines.append(widgets.HBox([tick, words], layout={"align_items": "center"}))
        self.checklist.children = lines
        self._count()
        self.lesson.to(task.lesson)
        self.reveal.disabled = True

    def _count(self) -> None:
        marks = sum(tick.value for tick in self.ticks)
        self.score.plain(f"By your own marking: {marks} of {len(self.ticks)}.")

    def _next(self) -> None:
        self.drill.next()
        self._ask()
