"""treelab beside scikit-learn, rpart and LightGBM, in one run.

    python benchmarks/trees.py [SECTION ...] [--data FOLDER]

Needs `pip install ".[benchmarks]"`. rpart is left out if Rscript is not on the PATH.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import tracemalloc
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from peers import Work, best_time, light_gbm, rpart, scikit_learn, treelab
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from workloads import public_tables, synthetic

import treelab as tl

EXACT = [scikit_learn, rpart]
KINDS = {"continuous": False, "integer-coded": True}


def race(name, work, peers=EXACT):
    """Print each library's seconds (leaves), and how many times faster treelab is."""
    seconds, leaves = treelab(work)
    cells = [f"treelab {seconds:.4f} ({leaves})"]
    for peer in peers:
        if peer is not rpart or shutil.which("Rscript"):
            theirs, leaves = peer(work)
            cells.append(f"{peer.__name__} {theirs:.4f} ({leaves}) {theirs / seconds:.1f}x")
    print(f"{name:44}", " | ".join(cells), flush=True)
    return seconds


def versus(name, ours, theirs):
    ours, theirs = best_time(ours)[0], best_time(theirs)[0]
    print(f"{name:44} treelab {ours:.4f} | scikit_learn {theirs:.4f} {theirs / ours:.1f}x")


def fit(sizes=(100_000, 1_000_000)):
    for kind, coded in KINDS.items():
        for depth in (6, 30):
            peers = [*EXACT, light_gbm] if depth == 6 else EXACT
            small, large = (
                race(
                    f"{n:,} x 20 {kind}, depth {depth}",
                    Work(*synthetic(n, coded=coded), depth),
                    peers,
                )
                for n in sizes
            )
            print(f"{'  ten times the rows':44} {large / small:.1f} times the time")


def small():
    for kind, coded in KINDS.items():
        for depth in (6, 30):
            race(f"1,000 x 20 {kind}, depth {depth}", Work(*synthetic(1000, coded=coded), depth))


def pruning():
    race("10-fold pruning, 100,000 x 20", Work(*synthetic(100_000), folds=10), [rpart])
    X, y = synthetic(50_000, 4, target="amount")
    model = tl.TreeRegressor()
    theirs = DecisionTreeRegressor()
    versus(
        "fit and pruning path, 50,000 leaves",
        lambda: model.fit(X, y).cp_table_,
        lambda: theirs.cost_complexity_pruning_path(X, y),
    )


def predict():
    for kind, coded in KINDS.items():
        train, (new, _) = synthetic(100_000, coded=coded), synthetic(10**6, coded=coded, seed=1)
        for depth in (6, 30):
            ours = tl.TreeClassifier(max_depth=depth).fit(*train)
            theirs = DecisionTreeClassifier(max_depth=depth).fit(*train)
            name = f"predict 1,000,000 {kind}, depth {depth}"
            versus(name, partial(ours.predict, new), partial(theirs.predict, new))


def memory():
    for kind, coded in KINDS.items():
        X, y = synthetic(1_000_000, coded=coded)
        tracemalloc.start()  # the compiled loops allocate nothing, so this sees it all
        tl.TreeClassifier(max_depth=30).fit(X, y)
        peak = tracemalloc.get_traced_memory()[1] / X.memory_usage().sum()
        tracemalloc.stop()
        print(f"{'extra memory, 1,000,000 x 20 ' + kind:44} {peak:.2f} times the input")


def start():
    def process(code, budget=5, **env):
        command, env = [sys.executable, "-c", code], os.environ | env
        return best_time(
            lambda: subprocess.run(command, env=env, capture_output=True, check=True), budget
        )[0]

    ours = "import treelab as tl; tl.TreeClassifier().fit([[0], [1]], [0, 1])"
    theirs = "from sklearn.tree import DecisionTreeClassifier as T; T().fit([[0], [1]], [0, 1])"
    with tempfile.TemporaryDirectory() as empty:
        print(f"{'first fit ever':44} {process(ours, 1e-9, NUMBA_CACHE_DIR=empty):.2f} s")
    later, peer = process(ours), process(theirs)
    print(
        f"{'first fit in a later process':44} {later:.2f} s, {later / peer:.2f} of scikit-learn's"
    )
    hand = process("import treelab as tl; tl.gini([90, 10])", 1)
    print(f"{'Python, treelab and a hand calculation':44} {hand:.3f} s")
    usage = process("import sys, treelab.cli; sys.argv[1:] = ['--help']; treelab.cli.main()", 1)
    print(f"{'treelab --help':44} {usage:.3f} s")


def wide():
    rng, n = np.random.default_rng(1), 100_000
    X, y = synthetic(n, seed=1)
    levels = pd.DataFrame({f"c{j}": pd.Categorical(rng.integers(0, 500, n)) for j in range(4)})
    race("entropy", Work(X, y, criterion="entropy"))
    race("cost criterion", Work(X, y, criterion="cost"), [])
    race("sample weights", Work(X, y, weights=rng.uniform(0.5, 2, n)))
    race("oversampling", Work(X, y, resample="over"), [scikit_learn])
    race("balanced classes", Work(*synthetic(n, target="balanced")))
    race("five classes", Work(*synthetic(n, target="five")))
    race("five classes, entropy", Work(*synthetic(n, target="five"), criterion="entropy"))
    race("squared error", Work(*synthetic(n, target="amount"), criterion="squared_error"))
    race("four columns of 500 levels", Work(X.iloc[:, :4].join(levels), y))
    race("a tenth of the cells missing", Work(X.mask(rng.random(X.shape) < 0.1), y))
    race("5,000 x 2,000", Work(*synthetic(5000, 2000)))


def tables(folder):
    for name, X, y, exposure in public_tables(folder):
        for depth in (6, 30):
            criterion = "gini" if exposure is None else "poisson"
            race(f"{name}, depth {depth}", Work(X, y, depth, criterion, exposure))


def main():
    sections = {f.__name__: f for f in (fit, small, pruning, predict, memory, start, wide)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(sections)}, tables")
    parser.add_argument("--data", type=Path, help="a folder with the tables in workloads.py")
    options = parser.parse_args()
    if options.data:
        sections["tables"] = partial(tables, options.data)
    warnings.simplefilter("ignore")
    tl.TreeClassifier().fit([[0], [1]], [0, 1]).predict([[0]])  # compile before timing
    for name in options.sections or sections:
        sections[name]()


if __name__ == "__main__":
    main()
