"""Time every explorer's controls against their budgets, picture included.

`python benchmarks/explorers.py` gives the kernel's CPU time from a move to the finished HTML.
With `--browser` it also gives wall time in JupyterLab, from a key press to the next painted frame.
"""

import runpy
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

import treelab as tl

MOVES = 20
# Explorer, control, values to visit, budget in milliseconds.
CASES = [
    ("split()", "n", range(91, 120), 100),
    ("split(criterion='cost')", "fn", range(1, 21), 100),
    ("decision()", "target_prior", [k / 100 for k in range(1, 21)], 100),
    ("threshold()", "threshold", [0.01, 0.05, 0.2, 0.6], 100),
    ("threshold()", "fn", range(1, 21), 100),
    ("threshold(tl.datasets.claims(1_000_000))", "threshold", [0.01, 0.05, 0.2, 0.6], 100),
    ("pruning()", "step", [1, 0], 100),
    ("pruning(tl.datasets.caravan())", "step", [1, 0], 100),
    ("grow()", "cut", range(20), 100),
    ("grow()", "column", ["policy_months", "claim_amount"], 100),
    ("grow(tl.datasets.caravan()).split().split()", "compare", [True, False], 300),
    ("remedies()", "weight", range(2, 21), 300),
    ("remedies().set(depth=8, resample='over')", "weight", range(2, 21), 300),
    ("remedies(tl.datasets.claims(100_000))", "weight", range(2, 21), None),
]
IN_BROWSER = [
    ("split()", "Parent: N", 100),
    ("decision()", "Target prior", 100),
    ("threshold(threshold=0.02)", "Threshold", 100),
    ("pruning()", "Pruning step", 100),
    ("grow()", "Cut", 100),
    ("remedies()", "Class weight", 300),
    ("remedies().set(depth=8, resample='over')", "Class weight", 300),
]
STOPWATCH = """() => {
    window.laps = [];
    let start;
    addEventListener("keydown", () => { start = performance.now(); }, true);
    const painted = () => setTimeout(() => laps.push(performance.now() - start));
    new MutationObserver(() => requestAnimationFrame(painted)).observe(
        document.querySelector(".board").closest(".widget-html-content"), {childList: true});
}"""


def report(call, control, laps, budget):
    middle, worst = statistics.median(laps), max(laps)
    print(f"{call:<46}{control:<14}{middle:7.0f}{worst:7.0f}{budget or '':>8}", flush=True)


def in_kernel():
    for call, name, values, budget in CASES:
        explorer, values, laps = eval(f"tl.explore.{call}", {"tl": tl}), list(values), []
        for move in range(MOVES):
            start = time.process_time()
            explorer.set(**{name: values[move % len(values)]})
            laps.append(1000 * (time.process_time() - start))
        report(call, name, laps, budget)


def page_cpu(metrics):
    """Milliseconds that the page has spent on scripts, layout and painting."""
    measured = metrics.send("Performance.getMetrics")["metrics"]
    return 1000 * next(each["value"] for each in measured if each["name"] == "TaskDuration")


def in_browser():
    from playwright.sync_api import sync_playwright

    harness = runpy.run_path(str(Path(__file__).parents[1] / "tests/browser/conftest.py"))
    with (
        tempfile.TemporaryDirectory() as home,
        harness["serving"](Path(home)) as server,
        sync_playwright() as driver,
    ):
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport=harness["LAPTOP"])
        page.set_default_timeout(1000 * harness["PATIENCE"])
        lab = harness["Lab"](server, page)
        metrics = page.context.new_cdp_session(page)
        metrics.send("Performance.enable", {"timeDomain": "threadTicks"})
        for call, label, budget in IN_BROWSER:
            lab.run(f"tl.explore.{call}")
            lab.slider(label).focus()
            page.evaluate(STOPWATCH)
            before = page_cpu(metrics)
            for move in range(MOVES):
                page.keyboard.press("ArrowLeft" if move % 2 else "ArrowRight")
                page.wait_for_function(f"laps.length > {move}", polling=200)
            report(call, label, page.evaluate("laps"), budget)
            each = (page_cpu(metrics) - before) / MOVES
            print(f"{'  of which CPU in the page, mean':<60}{each:7.0f}")
            lab.stop_kernels()


if __name__ == "__main__":
    print(f"{'Milliseconds of CPU in the kernel':<60} median  worst  budget")
    in_kernel()
    if "--browser" in sys.argv:
        print("\nMilliseconds from key press to paint")
        in_browser()
