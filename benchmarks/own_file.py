"""Time reading a table, and the whole of `treelab fit`, beside pandas and scikit-learn.

Run `python benchmarks/own_file.py`. Figures are CPU seconds, after imports.
"""

import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import make_scorer
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.tree import DecisionTreeClassifier

import treelab as tl
from treelab import tables


def best(work, repeats=3):
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        seconds.append(time.process_time() - start)
    return min(seconds)


def row(task, ours, peer=None, name=""):
    beside = "" if peer is None else f"{peer:8.3f}  {name} ({peer / ours:.1f} times as long)"
    print(f"{task:<46}{ours:8.3f}{beside}", flush=True)


def reading(folder):
    for rows in (1_000, 1_000_000):
        frame, path = tl.datasets.claims(rows).frame, folder / "claims.csv"
        frame.to_csv(path, index=False)
        ours = best(lambda path=path: tl.read_table(path))
        row(f"CSV, {rows:,} rows", ours, best(lambda path=path: pd.read_csv(path)), "pandas")
    with path.open("a", encoding="utf-8") as file:
        file.write("Source: our own records\n")
    row("the same, with a footnote", best(lambda: tl.read_table(path), 1))
    amount = frame.select_dtypes("number").columns[0]
    frame[amount] = frame[amount].map("${:,.2f}".format)
    frame.to_csv(path, index=False)
    row("the same, with amounts as $1,234.50", best(lambda: tl.read_table(path)))

    book = folder / "claims.xlsx"
    tl.datasets.claims(50_000).frame.to_excel(book, index=False)
    ours = best(lambda: tl.read_table(book))
    row(
        "xlsx, 50,000 rows", ours, best(lambda: pd.read_excel(book, engine="openpyxl"), 1), "pandas"
    )
    row("the same", ours, best(lambda: pd.read_excel(book, engine="calamine")), "with calamine")

    tables.write_csv(path, ["Student", "ID"], [[f"Doe, J{k}", f"{k:06}"] for k in range(300)])
    row("roster of 300, as text", best(lambda: tables.read_cells(path)))


def nested_in_scikit_learn(path, folds):
    """The same job, though over only ten penalties where treelab tries every subtree."""
    frame = pd.read_csv(path)
    X, y = pd.get_dummies(frame.drop(columns="fraud")), frame.fraud == "yes"
    tree = DecisionTreeClassifier(class_weight={False: 1, True: 10}, min_samples_leaf=7)
    cost = make_scorer(lambda truth, call: -((truth != call) * (1 + 9 * truth)).mean())
    search = GridSearchCV(tree, {"ccp_alpha": np.logspace(-5, -1, 10)}, scoring=cost, cv=folds)
    search.fit(X, y)
    cross_val_predict(search, X, y, cv=folds)


def fitting(folder):
    path, options = folder / "claims.csv", {"cost_fn": 10, "progress": False}
    tl.fit(tl.datasets.claims(500).frame, "fraud", **options)  # loads the compiled search
    for rows in (5_000, 100_000, 1_000_000):
        tl.datasets.claims(rows).frame.to_csv(path, index=False)
        start = time.process_time()
        result = tl.fit(path, "fraud", **options)
        ours = time.process_time() - start
        peer = best(lambda: nested_in_scikit_learn(path, 10), 1) if rows == 5_000 else None
        row(f"read, fit and test, {rows:,} rows", ours, peer, "scikit-learn")
    row("score a file of 1,000,000 rows", best(lambda: result.predict(path), 1))
    row("write the report", best(lambda: result.save_report(folder / "report.html"), 1))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        reading(Path(name))
        fitting(Path(name))
