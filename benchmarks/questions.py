"""Time drawing and marking a question, and the wait for the first one in a terminal.

Run `python benchmarks/questions.py`.
"""

import os
import subprocess
import sys
import tempfile
import time
from statistics import median

from treelab import questions

SEEDS = 20


def milliseconds(kind):
    """The CPU time of each draw and mark, over all three levels."""
    questions.draw(kind, seed=0)  # so that imports are not counted
    times = []
    for level in questions.LEVELS:
        for seed in range(SEEDS):
            start = time.process_time()
            question = questions.draw(kind, seed, level)
            assert question.mark(str(question.answer)).correct
            times.append(1000 * (time.process_time() - start))
    return times


def first_question(what):
    """Seconds on the clock from starting `treelab practice` to the heading of question 1."""
    command = [sys.executable, "-u", "-c", "from treelab.cli import main; main()", "practice", what]
    with tempfile.TemporaryDirectory() as home:
        environment = {**os.environ, "TREELAB_HOME": home}
        start = time.perf_counter()
        with subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, env=environment
        ) as drill:
            next(line for line in drill.stdout if b"Question 1" in line)
            seconds = time.perf_counter() - start
            drill.communicate()
    return seconds


def main():
    times = {kind: milliseconds(kind) for kind in questions.kinds()}
    medians = {kind: median(each) for kind, each in times.items()}
    slowest, worst = max(medians, key=medians.get), max(times, key=lambda kind: max(times[kind]))
    print(f"Draw and mark, {len(times)} kinds")
    print(f"  median of all      {median(t for each in times.values() for t in each):7.2f} ms")
    print(f"  slowest median     {medians[slowest]:7.2f} ms  ({slowest})")
    print(f"  slowest question   {max(times[worst]):7.2f} ms  ({worst})")
    print("First question in a terminal, median of 5")
    for what in ("all", "cost-threshold", "weakest-link"):  # the last loads numpy
        print(f"  {what:<19}{median(first_question(what) for _ in range(5)):7.2f} s")


if __name__ == "__main__":
    main()
