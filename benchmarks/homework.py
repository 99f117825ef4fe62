"""Time `treelab homework grade`, the whole command, on Canvas downloads of growing size.

Run `python benchmarks/homework.py [SIZE ...]`. Every notebook carries the whole pool and saved
outputs, as a real one does, and about one answer in three is a named mistake.
"""

import json
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path
from random import Random

from treelab import homework
from treelab.homework.answers import GAVE, OPENED

SPEC = Path(__file__).parents[1] / "exercises" / "homework" / "revision.toml"

# The command, then its own CPU time and peak memory. Windows has no `resource`.
MEASURED = """
import atexit, sys, time
def report():
    megabytes = float("nan")
    if sys.platform != "win32":
        import resource
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        megabytes = peak / (1e6 if sys.platform == "darwin" else 1e3)
    print(time.process_time(), megabytes)
atexit.register(report)
from treelab.cli import main
main()
"""


def answered(posted: str, key: homework.Homework, student_id: str, rng: Random) -> str:
    """A notebook as a student would save it."""
    notebook = json.loads(posted)
    cells = {cell["id"]: cell for cell in notebook["cells"]}
    cells["student-id"]["source"] = f'STUDENT_ID = "{student_id}"'
    printed = {"setup": OPENED.format(build=key.build, student_id=student_id)}
    for number, variant in enumerate(key.paper(student_id), 1):
        slips = variant.key.mistakes
        text = rng.choice(slips).answer if slips and rng.random() < 1 / 3 else variant.key.answer
        source = repr(text) if rng.random() < 0.7 else "my_result"
        cells[f"answer-{number}"]["source"] = f"hw.answer({number}, {source})"
        printed[f"answer-{number}"] = GAVE.format(number=number, text=text)
        printed[f"question-{number}"] = variant.prompt
    for name, text in printed.items():
        cells[name]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": text + "\n"}]
    return json.dumps(notebook, indent=1)


def write_class(folder: Path, size: int) -> None:
    """A download and a roster for the homework built in `folder`."""
    key, rng = homework.load(folder), Random(0)
    posted = (folder / "student" / f"{key.name}.ipynb").read_text(encoding="utf-8")
    roster = ["Student,ID,SIS User ID,SIS Login ID,Section"]
    with zipfile.ZipFile(folder / "download.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for k in range(1, size + 1):
            roster.append(f"Student {k},{k},S{k},login{k},A")
            archive.writestr(f"student_{k}_{k}_hw.ipynb", answered(posted, key, f"S{k}", rng))
    (folder / "roster.csv").write_text("\n".join(roster), encoding="utf-8")


def timed(label: str, folder: Path, *arguments: str) -> str:
    """Run one command, print what it cost, and return what it printed."""
    command = [sys.executable, "-c", MEASURED, "homework", *arguments]
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True)
    wall = time.perf_counter() - start
    cpu, megabytes = map(float, done.stdout.split()[-2:])
    print(f"{label:30}{wall:8.2f}{cpu:8.2f}{megabytes:9.0f}")
    return done.stdout


def main(sizes: list[int]) -> None:
    print(f"{'':30}{'wall s':>8}{'CPU s':>8}{'peak MB':>9}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        timed("build", folder, "build", str(SPEC.resolve()), "--out", ".")
        timed("key", folder, "key", ".", "--student", "S1")
        for platform in ("gradescope", "moodle", "canvas"):
            timed(f"export to {platform}", folder, "export", ".", "--to", platform)
        for size in sizes:
            write_class(folder, size)
            grade = ["grade", ".", "download.zip", "--roster", "roster.csv", "--out", f"out{size}"]
            for extra in ([], ["--solutions"]):
                printed = timed(" ".join([f"grade {size:,}", *extra]), folder, *grade, *extra)
                assert printed.startswith(f"{size} graded\n"), printed


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or [30, 300, 3000])
