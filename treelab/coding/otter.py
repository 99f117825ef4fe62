"""Export the labs' coding exercises as an otter-grader assignment.

Otter's master notebook is built from the solved labs' cells tagged `exercise`. The tests are the
labs' own checks, on stored inputs, so neither the students nor the autograder need treelab.
"""

import json
import secrets
import subprocess
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from treelab.coding import judging
from treelab.coding.checking import EXERCISES

MASTER = "coding.ipynb"
PUBLIC, HIDDEN = "inputs.json", "hidden_inputs.json"

CONFIG = f"""\
# ASSIGNMENT CONFIG
name: treelab-coding
files: [judging.py, {PUBLIC}]
autograder_files: [{HIDDEN}]
tests: {{ok_format: false}}
export_cell: false
generate: {{pdf: false}}"""

OPENING = f"""\
# Decision trees: coding assignment

Replace the dots in each function with your code, then run the check below it. Keep `judging.py` \
and `{PUBLIC}` beside this notebook. Use plain Python or numpy, but not treelab.

Each function is worth one point, earned by passing its check and another like it on new inputs. \
Save this notebook, and hand it in."""

TEST = """\
\"\"\" # BEGIN TEST CONFIG
hidden: {hidden}
points: {hidden:d}
\"\"\" # END TEST CONFIG
def test_{kind}({name}):
    import judging
{requires}

test_{kind}({name})"""

Cell = Any  # a notebook cell's JSON


def export(labs: Sequence[Path], out: Path) -> list[str]:
    """Write the assignment to the new folder `out`, and return the names of its exercises."""
    if find_spec("otter") is None:
        raise ValueError("This needs otter-grader. Install it: pip install otter-grader")
    if out.exists() and (out.is_file() or any(out.iterdir())):
        raise ValueError(f"{out} is not an empty folder. Name a new one.")
    import nbformat
    from nbformat.v4 import new_markdown_cell, new_notebook, new_raw_cell

    cells, names = [new_raw_cell(CONFIG), new_markdown_cell(OPENING)], []
    for lab in labs:
        solved = nbformat.read(lab, as_version=4).cells
        tagged = [cell for cell in solved if "exercise" in cell.metadata.get("tags", [])]
        for statement, solution in zip(tagged[::2], tagged[1::2], strict=True):
            names.append(solution.metadata.exercise)
            cells += _question(names[-1], statement.source, solution.source)
    out.mkdir(parents=True, exist_ok=True)
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), out / MASTER)
    (out / "judging.py").write_bytes(Path(judging.__file__).read_bytes())
    for file, seed in ((PUBLIC, 0), (HIDDEN, secrets.randbits(64))):
        suites = {name: EXERCISES[name].suite(seed)._asdict() for name in names}
        stored = {"version": judging.VERSION, "suites": suites}
        (out / file).write_text(json.dumps(stored), encoding="utf-8")
    _assign(out)
    return names


def _question(name: str, statement: str, solution: str) -> list[Cell]:
    from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell

    def test(kind: str, *files: str) -> Cell:
        requires = "\n".join(f"    judging.require({name}, {name!r}, {file!r})" for file in files)
        hidden = HIDDEN in files
        return new_code_cell(TEST.format(kind=kind, name=name, hidden=hidden, requires=requires))

    return [
        new_raw_cell(f"# BEGIN QUESTION\nname: {name}"),
        new_markdown_cell(statement),
        new_raw_cell("# BEGIN SOLUTION"),
        new_code_cell(solution),
        new_raw_cell("# END SOLUTION"),
        new_raw_cell("# BEGIN TESTS"),
        test("public", PUBLIC),
        test("hidden", PUBLIC, HIDDEN),
        new_raw_cell("# END TESTS"),
        new_raw_cell("# END QUESTION"),
    ]


def _assign(out: Path) -> None:
    """Have otter split the master in two, and check that the solutions earn full marks."""
    command = [sys.executable, "-X", "utf8", "-m", "otter", "assign", MASTER, "dist"]
    done = subprocess.run(command, cwd=out, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        raise ValueError(f"otter could not build the assignment:\n{done.stderr[-2000:]}")
