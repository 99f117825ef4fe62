"""A small homework whose answers the tests work out from the prompts, not from the key."""

import contextlib
import csv
import io
import json
import re
import shutil
import zipfile
from fractions import Fraction

import pytest

from treelab import homework

KINDS = """
from fractions import Fraction
from treelab.questions import Kind, mistake

class Share(Kind):
    id = "share"
    lesson = "01_accuracy_trap"
    def draw(self, rng, level):
        self.frauds, self.honest = rng.randint(20, 60), rng.randint(100, 400)
    def prompt(self):
        return f"A leaf has {self.frauds} frauds and {self.honest} honest claims. Find $p$."
    def solve(self):
        return Fraction(self.frauds, self.frauds + self.honest)
    def working(self):
        return "Divide the frauds by the whole leaf."
    @mistake("Those are the odds.")
    def odds(self):
        return Fraction(self.frauds, self.honest)

class Larger(Kind):
    id = "larger"
    labels = ["left", "right"]
    def draw(self, rng, level):
        self.left, self.right = rng.sample(range(1, 99), 2)
    def prompt(self):
        return f"The children hold {self.left} and {self.right} rows. Which is larger?"
    def solve(self):
        return "left" if self.left > self.right else "right"
"""
SPEC = """
title = "Homework 1"
variants = 20
kinds_from = ["kinds.py"]

[[question]]
kind = "share"
points = 2
partial = { odds = 0.5 }

[[question]]
kind = "larger"

[[question]]
prompt = "Adjust 0.25 from a sample prior of 0.2 to a target prior of 0.5."
answer = "4/7"
solution = "Weight the odds by four."
points = 3

[[question.mistake]]
name = "unadjusted"
answer = 0.25
advice = "That is the sample's <probability> & nothing more."

[[question]]
kind = "share"
points = 4
"""


@pytest.fixture(scope="session")
def built_once(tmp_path_factory):
    folder = tmp_path_factory.mktemp("spec")
    (folder / "kinds.py").write_text(KINDS, encoding="utf-8")
    (folder / "hw1.toml").write_text(SPEC, encoding="utf-8")
    homework.build(folder / "hw1.toml", folder / "hw", secret=1)
    return folder


@pytest.fixture
def course(built_once, tmp_path):
    shutil.copytree(built_once, tmp_path, dirs_exist_ok=True)
    return Course(tmp_path)


class Course:
    def __init__(self, folder):
        self.folder, self.dir, self.out = folder, folder / "hw", folder / "results"
        self.inbox = folder / "inbox"
        self.inbox.mkdir()
        self.posted = (self.dir / "student" / "hw1.ipynb").read_text(encoding="utf-8")

    def open(self, student_id):
        """The `hw` that a student gets by running the setup cell."""
        names = {"STUDENT_ID": student_id}
        with contextlib.redirect_stdout(io.StringIO()):
            exec("".join(json.loads(self.posted)["cells"][2]["source"]), names)
        return names["hw"]

    def counts(self, student_id, number):
        prompt = self.open(student_id).question(number).split("\n\n")[1]
        return [int(found) for found in re.findall(r"\d+", prompt)]

    def right(self, student_id):
        (a, b), (left, right), (c, d) = (self.counts(student_id, n) for n in (1, 2, 4))
        larger = "left" if left > right else "right"
        return {1: f"{a}/{a + b}", 2: repr(larger), 3: "4/7", 4: f"'{Fraction(c, c + d)}'"}

    def notebook(self, student_id, **changes):
        """A perfect paper that was never run, apart from `changes` such as q1="0.5"."""
        notebook = json.loads(self.posted)
        answers = self.right(student_id or "1") | {int(q[1:]): v for q, v in changes.items()}
        self.cell(notebook, "student-id")["source"] = f"STUDENT_ID = {json.dumps(student_id)}"
        for number, text in answers.items():
            self.cell(notebook, f"answer-{number}")["source"] = f"hw.answer({number}, {text})"
        return notebook

    @staticmethod
    def cell(notebook, name):
        return next(cell for cell in notebook["cells"] if cell.get("id") == name)

    @staticmethod
    def run(notebook):
        """Run the cells and save what they print, as a kernel would."""
        names = {}
        for cell in notebook["cells"]:
            if cell["cell_type"] == "code":
                with contextlib.redirect_stdout(io.StringIO()) as printed:
                    exec("".join(cell["source"]), names)
                lines = printed.getvalue().splitlines(keepends=True)
                cell["outputs"] = [{"output_type": "stream", "name": "stdout", "text": lines}]
        return notebook

    @staticmethod
    def content(thing):
        return thing if isinstance(thing, bytes) else json.dumps(thing).encode()

    def zipped(self, entries):
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, thing in entries.items():
                archive.writestr(name, self.content(thing))
        return packed.getvalue()

    def override(self, *lines):
        with (self.dir / "instructor" / "overrides.csv").open("a", encoding="utf-8") as file:
            file.write("\n".join(lines) + "\n")

    def grade(self, files=(), roster=None, as_zip=False, **options):
        """Grade these files and any before them; return the rows of grades.csv."""
        source = self.inbox
        if as_zip:
            source = self.folder / "download.zip"
            source.write_bytes(self.zipped(files))
        for name, thing in {} if as_zip else dict(files).items():
            (self.inbox / name).parent.mkdir(parents=True, exist_ok=True)
            (self.inbox / name).write_bytes(self.content(thing))
        if roster:
            options["roster"] = self.folder / "roster.csv"
            options["roster"].write_text(roster, encoding="utf-8")
        self.warnings = homework.grade(self.dir, source, self.out, **options).warnings
        return self.sheet("grades.csv")

    def statuses(self, *args, **options):
        return [(row["id"], row["status"], row["score"]) for row in self.grade(*args, **options)]

    def sheet(self, name):
        with (self.out / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def page(self, name):
        return (self.out / name).read_text(encoding="utf-8")
