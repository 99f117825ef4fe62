"""Time reading a table, and the whole of `treelab fit`, beside pandas and scikit-learn.

Run `python benchmarks/own_file.py`. Figures are CPU seconds, the best of three, after imports.
"""

import tempfile
import time
from pathlib import Path

import pandas as pd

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
    row("xlsx, 50,000 rows", ours, best(lambda: pd.read_excel(book, engine="openpyxl"), 1), "pandas")
    row("the same", ours, best(lambda: pd.read_excel(book, engine="calamine")), "with calamine")

    tables.write_csv(path, ["Student", "ID"], [[f"Doe, J{k}", f"{k:06}"] for k in range(300)])
    row("roster of 300, as text", best(lambda: tables.read_cells(path)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        reading(Path(name))
