"""The specs that ship, and those in the documentation, from build to grades and exports."""

import csv
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from treelab import homework, questions

ROOT = Path(__file__).parents[2]
SPECS = sorted((ROOT / "exercises" / "homework").glob("*.toml"))


def full_marks(folder, spec):
    """Build a small pool, and check that the key's own answers, typed in, earn every point."""
    (folder / "hw.toml").write_text("variants = 4\n" + spec, encoding="utf-8")
    key = homework.build(folder / "hw.toml", folder, secret=0)
    posted = (folder / "student" / "hw.ipynb").read_text(encoding="utf-8")
    (folder / "in").mkdir()
    for student_id in "abcdef":
        text = posted.replace(r"STUDENT_ID = \"\"", f"STUDENT_ID = '{student_id}'")
        for number, variant in enumerate(key.paper(student_id), 1):
            typed = json.dumps(f"hw.answer({number}, {variant.key.answer!r})")
            text = text.replace(f'"hw.answer({number}, ...)"', typed)
        (folder / "in" / f"{student_id}.ipynb").write_text(text, encoding="utf-8")
    homework.grade(folder, folder / "in", folder / "out", solutions=True)
    with (folder / "out" / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [(row["status"], row["score"] == row["max_score"]) for row in csv.DictReader(file)]
    assert rows == [("graded", True)] * 6
    return key


@pytest.mark.parametrize("spec", SPECS, ids=lambda path: path.stem)
def test_a_ready_spec(tmp_path, spec):
    key = full_marks(tmp_path, spec.read_text(encoding="utf-8"))
    assert [len(item.variants) for item in key.items] == [4] * len(key.items)  # none is public
    path, left_out = homework.export(tmp_path, "moodle")
    assert len(ElementTree.parse(path).getroot()) == 5 * (len(key.items) - len(left_out))
    assert homework.export(tmp_path, "canvas")[1] == left_out
    guide = (ROOT / "docs" / "homework.md").read_text(encoding="utf-8")
    assert re.search(
        rf"`{spec.name}` \|.*\| {len(key.items)} \| {'Yes' if left_out else 'No'}", guide
    )


def test_the_ready_specs_cover_every_topic():
    kinds = re.findall('kind = "(.*)"', "".join(s.read_text(encoding="utf-8") for s in SPECS))
    topics = {questions.find(kind).topic for kind in kinds if not kind.startswith("your-data")}
    assert topics == set(questions.TOPICS)


def test_the_examples_in_the_documentation(tmp_path):
    pages = [ROOT / "docs" / name for name in ("homework.md", "homework-reference.md")]
    text = "".join(page.read_text(encoding="utf-8") for page in pages)

    def blocks(language):
        return "".join(re.findall(rf"(?s)```{language}\n(.*?)```", text))

    (tmp_path / "my_kinds.py").write_text(blocks("python"), encoding="utf-8")
    spec = f'kinds_from = ["my_kinds.py"]\n{blocks("toml")}[[question]]\nkind = "fraud-share"'
    assert len(full_marks(tmp_path, spec).items) == 5
