"""Write the one notebook that the whole class receives."""

import json
from typing import Any

from treelab.homework.key import Homework, points_text
from treelab.homework.paper import VERSION, pack

STEPS = """\
1. Type your student ID between the quotes below, then **run every cell**. Your ID picks your \
questions.
2. In each answer cell, replace the three dots with your answer, and run the cell. It says how \
your answer was read, not whether it is right.
3. Run the last cell, **save**, and hand in this `.ipynb` file. Add as many cells as you like \
for working; treelab is ready as `tl`.

| To answer with | Replace the dots with, for example |
|:--|:--|
| a number, or arithmetic | `0.1234` or `10/81` or `1 - 0.8766` |
| a percentage, a label or a letter, in quotes | `"12.34%"` or `"yes"` or `"B"` |
| something that you computed | `my_result` (run the cell before you save) |"""

SETUP = """\
# @title Run this cell to open your paper. There is nothing to edit here.
import treelab as tl
from treelab.homework import Paper

hw = Paper(STUDENT_ID, build="{build}", version={version}, pool="{pool}")"""

FOLDED = {"jupyter": {"source_hidden": True}, "cellView": "form"}  # JupyterLab, VS Code; Colab
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def student_notebook(homework: Homework) -> str:
    """The notebook's JSON. It has every variant's prompt, and no answer or seed."""
    size = f"Questions: {len(homework.items)}. Points: {points_text(homework.max_score)}."
    opening = [f"# {homework.title}", homework.instructions.strip(), size, STEPS]
    setup = SETUP.format(build=homework.build, version=VERSION, pool=pack(homework))
    cells = [
        _text("start", "\n\n".join(filter(None, opening))),
        _code("student-id", 'STUDENT_ID = ""'),
        _code("setup", setup, **FOLDED, editable=False, deletable=False),
    ]
    for item in homework.items:
        number = item.number
        cells.append(_code(f"question-{number}", f"hw.question({number})"))
        if item.variants[0].data:
            name = f"data{number}"  # after Run All, a shared name would hold the last table
            cells.append(_code(f"data-{number}", f"{name} = hw.data({number})\n{name}.head()"))
            cells.append(_code(f"working-{number}", "# Your working"))
        cells.append(_code(f"answer-{number}", f"hw.answer({number}, ...)"))
    cells += [_text("finish", "## Before you hand it in"), _code("check", "hw.check()")]
    notebook = {"cells": cells, "metadata": METADATA, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1) + "\n"


def _text(name: str, source: str) -> dict[str, Any]:
    lines = source.splitlines(keepends=True)
    return {"cell_type": "markdown", "id": name, "metadata": {}, "source": lines}


def _code(name: str, source: str, **metadata: Any) -> dict[str, Any]:
    cell = _text(name, source) | {"cell_type": "code", "metadata": metadata}
    return cell | {"execution_count": None, "outputs": []}
