"""Derive the students' sheet of a lab from the instructor's solved notebook.

A cell tagged `instructor` is dropped. So is every output, and in code, everything from a line
`# BEGIN SOLUTION` to a line `# END SOLUTION`, which leaves `...` for the student to replace.
"""

import json
import re
from pathlib import Path
from typing import Any

SOLUTION = re.compile(r"^( *)# BEGIN SOLUTION *\n.*?^ *# END SOLUTION *$", re.DOTALL | re.MULTILINE)
MARKER = re.compile(r"(BEGIN|END)\s*SOLUTION", re.IGNORECASE)

Notebook = dict[str, Any]


def read(path: Path) -> Notebook:
    """A notebook's JSON."""
    return json.loads(path.read_bytes())


def student_sheet(solved: Notebook) -> Notebook:
    """The lab with no solution, note or output left in it."""
    cells = [
        _blank(cell)
        for cell in solved["cells"]
        if "instructor" not in cell["metadata"].get("tags", [])
    ]
    # Other metadata, such as the saved state of widgets, could hold results.
    kept = {"kernelspec", "language_info"}
    metadata = {key: value for key, value in solved["metadata"].items() if key in kept}
    return solved | {"cells": cells, "metadata": metadata}


def without_solutions(code: str) -> str:
    r"""Code with `...` in place of each solution.

    >>> without_solutions("def f():\n    # BEGIN SOLUTION\n    return 1\n    # END SOLUTION")
    'def f():\n    ...  # your code here'
    """
    blanked = SOLUTION.sub(r"\1...  # your code here", code)
    if MARKER.search(blanked):
        raise ValueError(
            "A solution needs a line '# BEGIN SOLUTION' and a line '# END SOLUTION', "
            f"in the cell that starts: {code.splitlines()[0]}"
        )
    return blanked


def _blank(cell: dict[str, Any]) -> dict[str, Any]:
    source = without_solutions("".join(cell["source"]))
    blank = cell | {"source": source.splitlines(keepends=True)}
    if cell["cell_type"] == "code":
        blank |= {"outputs": [], "execution_count": None}
    return blank
