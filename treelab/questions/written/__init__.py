"""Written-answer tasks in the style of Exam PA, on output that is new each time.

>>> task = draw("written-cutoff", seed=1)
>>> len(task.checklist)
5
"""

from random import Random

from treelab.hand import inputs
from treelab.questions.written import advising, reading
from treelab.questions.written.task import Task

__all__ = ["Task", "draw", "tasks"]

_TASKS = {
    "written-accuracy": advising.accuracy,
    "written-cutoff": advising.cutoff,
    "written-resampling": advising.resampling,
    "written-model-choice": advising.model_choice,
    "written-tree": reading.printout,
    "written-cp-table": reading.cp_table,
    "written-importance": reading.importance,
    "written-frequency": reading.frequency,
}


def tasks() -> list[str]:
    """The id of every sort of task."""
    return list(_TASKS)


def draw(id: str, seed: int | str | None = None) -> Task:
    """A task of one sort. The same seed gives the same task."""
    inputs.one_of(id, "A written task", _TASKS)
    return _TASKS[id](Random(None if seed is None else f"{id}/{seed}"))
