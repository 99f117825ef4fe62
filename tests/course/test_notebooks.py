"""The saved notebooks as a reader meets them. nbval reruns them; these tests only read."""

import json
import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote

import nbformat
import pytest
from markdown_it import MarkdownIt

from treelab import questions
from treelab.study.drill import practice

ROOT = Path(__file__).parents[2]
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
START, LESSONS = NOTEBOOKS[0], NOTEBOOKS[1:-1]  # the last is the formula sheet

# Where each example lives, and figures from its published answer that its section must show.
EXAMPLES = {
    "W1": ("02", ["5/18 = 0.2778", "0.1667", "1/75 = 0.0133", "0.2449", "0.1420", "9/4550"]),
    "W2": ("03", ["1/3", "1/4", "4/3", "4/7 = 0.5714"]),
    "W3": ("04", ["1.6400", "1.4400", "Call N: it costs least", "0.2000"]),
    "W4": ("05", ["risk 50", "Label N, risk 10", "Label P, risk 10", "50 - (10 + 10) = 30"]),
    "W5": ("01", ["0.9990", "0.998", "0.01141", "0.02081", "999", "499", "40"]),
    "C1": ("09", ["(80, 20)", "(40, 10)"]),
    "C2": ("09", ["72"]),
    "C3": ("09", ["0.20", "0.25", "0.50"]),
    "C4": ("09", ["0.20", "0.30"]),
    "C5": ("09", ["(25, 0)", "(20, 5)"]),
}
EXPLORERS = {
    "split": "02",
    "grow": "02",
    "decision": "04",
    "threshold": "04",
    "remedies": "07",
    "pruning": "08",
}
MACHINE_PATH = re.compile(r"(?<![\w.])/(?:home|Users|root|tmp|work|opt|usr|var)/|\b[A-Z]:\\\\\w")
UNCHECKED = re.compile(r"nbval[-_](?:ignore|skip|raises)|raises-exception", re.IGNORECASE)
WIDGET_OR_TIMING = re.compile(r"\btl\.(?:explore\.\w+|practice|exam)\(|perf_counter\(|%time")

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


@cache
def read(path):
    return nbformat.read(path, as_version=4)


def numbered(number):
    return NOTEBOOKS[int(number)]


def cells(path, kind):
    return [cell for cell in read(path).cells if cell.cell_type == kind]


def source(path, kind):
    return "\n\n".join(cell.source for cell in cells(path, kind))


def headings_in(markdown):
    tokens = MarkdownIt().parse(markdown)
    return [tokens[i + 1].content for i, token in enumerate(tokens) if token.type == "heading_open"]


def anchors(path):
    """JupyterLab names a heading by its text, with hyphens for spaces."""
    return [heading.replace(" ", "-") for heading in headings_in(source(path, "markdown"))]


def links(path):
    """Each link within the project, as (file, anchor)."""
    tokens = MarkdownIt().enable("table").parse(source(path, "markdown"))
    inline = [child for token in tokens for child in token.children or []]
    addresses = [unquote(token.attrs["href"]) for token in inline if token.type == "link_open"]
    parts = [address.partition("#") for address in addresses if "://" not in address]
    return [((path.parent / file).resolve() if file else path, anchor) for file, _, anchor in parts]


def shown(cell):
    return "\n".join(
        output.get("text") or output.get("data", {}).get("text/plain", "")
        for output in cell.get("outputs", [])
    )


def section(path, start):
    """The cells from the heading that begins with `start` to the next heading of its rank."""
    found, inside = [], False
    for cell in read(path).cells:
        if cell.cell_type == "markdown" and cell.source.startswith("## "):
            inside = cell.source.startswith(f"## {start}")
        found += [cell] * inside
    return found


def test_the_course_is_numbered_without_a_gap():
    assert [path.name[:3] for path in NOTEBOOKS] == [f"{number:02}_" for number in range(19)]


@each_notebook
def test_every_code_cell_was_run_once_in_order(path):
    nbformat.validate(read(path))
    counts = [cell.execution_count for cell in cells(path, "code")]
    assert counts == list(range(1, len(counts) + 1))
    assert read(path).metadata.kernelspec.name == "python3"


@each_notebook
def test_no_error_or_warning_is_saved(path):
    for cell in cells(path, "code"):
        for output in cell.outputs:
            assert output.output_type != "error", cell.source
            assert output.get("name") != "stderr", cell.source


@each_notebook
def test_nothing_is_particular_to_one_machine(path):
    saved = re.sub(r'"image/png": "[^"]*"', "", json.dumps(read(path)))
    assert not MACHINE_PATH.findall(saved)
    assert not re.findall(r" at 0x[0-9a-f]+|np\.(?:float|int|str_)\d*\(", saved)
    assert "widgets" not in read(path).metadata


@each_notebook
def test_only_widgets_and_timings_escape_comparison(path):
    for cell in cells(path, "code"):
        if UNCHECKED.search(f"{cell.source} {cell.metadata.get('tags', [])}"):
            assert WIDGET_OR_TIMING.search(cell.source), cell.source


@each_notebook
def test_links_lead_to_a_file_and_to_one_heading(path):
    assert links(path)
    for file, anchor in links(path):
        assert file.is_file(), file.name
        # `treelab lab` copies only these two folders, so a link elsewhere would break there.
        assert file.relative_to(ROOT).parts[0] in ("notebooks", "exercises"), file.name
        if anchor:
            assert anchors(file).count(anchor) == 1, f"{file.name}#{anchor}"


@each_notebook
def test_folded_answers_will_render(path):
    """Jupyter renders each cell alone, and reads Markdown in a fold only after a blank line."""
    for cell in cells(path, "markdown"):
        assert cell.source.count("<details>") == cell.source.count("</details>"), cell.source
        assert not re.search(r"</summary>(?!\n\n)", cell.source), cell.source


@each_lesson
def test_a_lesson_has_aims_answers_a_recap_and_a_way_on(path):
    opening = cells(path, "markdown")[0].source
    assert opening.startswith(f"# {int(path.name[:2])}. ")
    assert len(re.findall(r"^(?:-|\d\.) ", opening, re.MULTILINE)) >= 2, "no list of aims"
    assert "<details>" in source(path, "markdown")
    assert "Recap" in anchors(path)
    assert numbered(int(path.name[:2]) + 1).name in cells(path, "markdown")[-1].source


@pytest.mark.parametrize("number", range(1, 10))
def test_a_core_lesson_has_a_picture_and_ends_with_a_drill(number):
    code = cells(numbered(number), "code")
    assert any("image/png" in output.get("data", {}) for cell in code for output in cell.outputs)
    assert code[-1].source.startswith("tl.practice(")


@pytest.mark.parametrize(("name", "number"), EXPLORERS.items())
def test_each_explorer_is_in_its_lesson(name, number):
    assert f"tl.explore.{name}(" in source(numbered(number), "code")


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_has_a_heading_its_figures_a_trap_and_an_index_entry(name):
    number, figures = EXAMPLES[name]
    path = numbered(number)
    (anchor,) = [anchor for anchor in anchors(path) if anchor.startswith(f"{name}.")]
    assert (path, anchor) in links(START)
    found = section(path, f"{name}.")
    outputs = "\n".join(map(shown, found))
    assert [figure for figure in figures if figure not in outputs] == []
    assert any("**Trap" in cell.source for cell in found)


def test_the_checks_are_worked_to_their_published_answers():
    c1, c2, c3, c4, c4_again, c5 = filter(None, map(shown, section(numbered(9), "The working")))
    assert "0.32 - 0.32 = 0" in c1
    assert "0.1800" in c2
    assert "4/7 = 0.5714" in c3
    assert "Call N: it costs least" in c4 and "1/4 = 0.2500" in c4
    assert "Call P: it costs least" in c4_again
    assert "N (a tie), risk 20" in c5 and "20 - (0 + 20) = 0" in c5


def test_the_first_notebook_leads_to_every_other_and_to_every_lab():
    labs = [
        lab for lab in (ROOT / "exercises/labs").glob("*.ipynb") if "instructor" not in lab.name
    ]
    assert labs
    assert {*NOTEBOOKS[1:], *labs} <= {file for file, _ in links(START)}


def test_the_exam_map_names_real_questions_beside_lessons_that_exist():
    exams = "\n".join(cell.source for cell in section(START, "If you are sitting an exam"))
    rows = [row for row in exams.splitlines() if row.startswith("|") and "`" in row]
    assert len(rows) >= 20
    for row in rows:
        assert ".ipynb" in row, row
        for kind in re.findall(r"`(.+?)`", row):
            if kind.startswith("written-"):
                practice(kind, seed=0)  # refuses a task that does not exist
            else:
                assert kind in questions.kinds(), kind
