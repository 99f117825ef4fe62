"""A drill of written tasks. They are self-marked, so they do not count towards mastery."""

from random import Random
from typing import Any

from treelab.questions import written
from treelab.study.showing import Interactive


class WrittenDrill(Interactive):
    """One `task` after another: of one sort, or for "written" of each sort in turn."""

    def __init__(self, name: str, seed: int | None = None) -> None:
        self.seed = seed
        self._ids = written.tasks() if name == "written" else [name]
        rng = Random(seed)
        rng.shuffle(self._ids)
        self._seed = rng.randrange(10**6) if seed is None else seed
        self._asked = 0
        self.next()

    def next(self) -> written.Task:
        """Move to another task."""
        id = self._ids[self._asked % len(self._ids)]
        self.task = written.draw(id, self._seed + self._asked)
        self._asked += 1
        return self.task

    def _preview(self) -> str:
        task = "**Written tasks**" if self.seed is None else self.task.prompt
        return f"{task}\n\nRun this cell to write an answer, and mark it against a model answer."

    def _widget(self) -> Any:
        from treelab.study.writing_view import WritingView

        return WritingView(self).box
