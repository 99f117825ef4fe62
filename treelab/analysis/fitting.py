"""The whole analysis in one call."""

import difflib
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from os import PathLike
from pathlib import Path
from time import monotonic
from typing import Any

import pandas as pd
from rich.console import Console
from rich.progress import Progress

from treelab.analysis import choices, problem, scoring
from treelab.analysis.result import Analysis
from treelab.evaluation import cross_validated_cost
from treelab.hand.inputs import listing
from treelab.tables import find_column
from treelab.tables.frame import as_list, read_table
from treelab.tables.sources import R_FILES

READING = ["text", "missing", "decimal", "header", "sheet", "encoding"]
MANY_ROWS = 20_000  # beyond this, five folds are as steady as ten, for a quarter of the work
LONG_WORK = 30_000_000  # cells, times the trees grown on them: a second or two
PATIENCE = 2  # seconds between lines of progress


def fit(
    data: str | PathLike[str] | pd.DataFrame,
    target: Any,
    *,
    drop: Any = (),
    keep: Any = (),
    weight: Any = None,
    exposure: Any = None,
    predict: str | PathLike[str] | pd.DataFrame | None = None,
    folds: int | None = None,
    seed: int = 0,
    progress: bool = True,
    **options: Any,
) -> Analysis:
    """Fit a pruned tree to a file or a DataFrame, and test it on rows that it has not seen.

    `drop` names columns to leave out, and `keep` any that only look like identifiers.
    `weight` and `exposure` name columns. `predict` is a table of new rows to score.

    For classes, `options` are `positive`, `cost_fp`, `cost_fn`, `cost_tp`, `cost_tn` (or
    `costs`), `priors`, `class_weight` and `resample`. For any tree, they are `criterion`, `cp`,
    `max_depth`, `min_samples_split`, `min_samples_leaf`, `min_gain`, `shrink` and `n_jobs`.
    For a file, they are also those of `read_table`.

    >>> table = pd.DataFrame({"age": [20] * 40 + [50] * 60, "claim": [1] * 20 + [0] * 80})
    >>> result = fit(table, "claim", cost_fp=1, cost_fn=5)
    >>> result.n_leaves, round(result.cost_per_case, 2), round(result.baseline_cost_per_case, 2)
    (2, 0.2, 0.8)
    """
    _require_known(options)
    options = {name: value for name, value in options.items() if value is not None or name == "cp"}
    reading = {name: options.pop(name) for name in READING if name in options}
    if progress and _is_slow_to_read(data):
        print("Reading the R file. A large one can take a minute...", file=sys.stderr)
    name, frame = _table(data, target, as_list(drop), reading)
    task = problem.set_up(frame, target, weight, exposure)
    model = choices.choose_model(task, options)
    if folds is None:
        folds = 10 if len(task.y) <= MANY_ROWS else 5
    if not isinstance(folds, int) or not 2 <= folds <= 100:
        raise ValueError(f"`folds` must be a whole number from 2 to 100; got {folds!r}.")
    folds = min(folds, max(task.counts.values(), default=len(task.y)))
    model.set_params(cv=folds, random_state=seed)
    with scoring.noting_warnings([]):  # the real fit will repeat them
        problem.screen(task, as_list(keep))
    new = None if predict is None else scoring.read_new(predict, task, reading)  # fail early

    extras = {"sample_weight": task.weight}
    extras |= {} if task.counts else {"exposure": task.exposure}
    with _progress(folds + 1, task.X.size * folds**2 > LONG_WORK, progress) as advance:
        with scoring.noting_warnings(task.notes):
            model.fit(task.X, task.y, **extras)
        advance()
        with scoring.noting_warnings([]):  # a fold often lacks a rare level; that is no news
            held_out = cross_validated_cost(
                model, task.X, task.y, cv=folds, random_state=seed, progress=advance, **extras
            )
    scored = None if new is None else scoring.scored(model, task, *new)
    return Analysis(name, task, model, held_out, set(options), reading, scored)


def _require_known(options: dict[str, Any]) -> None:
    known = [*choices.OPTIONS, *READING, "folds", "seed", "weight", "exposure", "drop", "keep"]
    for name in options.keys() - set(known):
        close = difflib.get_close_matches(name, known, n=1)
        cure = f"Did you mean {close[0]}?" if close else "See help(treelab.fit)."
        raise TypeError(f"fit has no option {name!r}. {cure}")


def _is_slow_to_read(data: Any) -> bool:
    """The library that reads R's files parses their text in pure Python."""
    is_r = isinstance(data, str | PathLike) and Path(data).suffix.lower() in R_FILES
    return is_r and Path(data).is_file() and Path(data).stat().st_size > 500_000


def _table(data: Any, target: Any, drop: list[Any], reading: dict[str, Any]) -> tuple[str, Any]:
    """The table's name, and the table without the dropped columns."""
    if isinstance(data, str | PathLike):
        name, frame = Path(data).name, read_table(data, drop=drop, **reading)
    elif not isinstance(data, pd.DataFrame):
        raise TypeError(f"data must be a file's path or a DataFrame; got {type(data).__name__}.")
    elif reading:
        raise ValueError(f"`{min(reading)}` is for reading a file, and data is a DataFrame.")
    elif not data.columns.is_unique:
        repeated = listing(data.columns[data.columns.duplicated()].unique())
        raise ValueError(f"More than one column is named {repeated}. Rename or remove one.")
    else:
        name, frame = "the table", data.drop(columns=[find_column(n, data) for n in drop])
    if target in drop:
        raise ValueError(f"{target!r} is the `target`, so it cannot also be in `drop`.")
    try:
        find_column(target, frame)
    except ValueError as error:  # a header that was missed, or a wrong sheet, would explain it
        raise ValueError(" ".join([str(error), *frame.attrs.get("notes", [])[:2]])) from None
    return name, frame


@contextmanager
def _progress(trees: int, is_long: bool, wanted: bool) -> Iterator[Any]:
    """A function to call after each tree. A terminal gets a bar; elsewhere long work gets lines."""
    has_bar = wanted and sys.stderr.isatty()
    has_lines = wanted and not has_bar
    if has_lines and is_long:
        print(f"Fitting and testing {trees} trees...", file=sys.stderr)
    due = monotonic() + PATIENCE * (1 if is_long else 5)
    bar = Progress(console=Console(stderr=True, force_jupyter=False), transient=True)
    task = bar.add_task("Fitting and testing", total=trees)

    def advance(*_: Any) -> None:
        nonlocal due
        bar.advance(task)
        if has_lines and monotonic() > due:
            print(f"Fitted {bar.tasks[0].completed} of {trees} trees.", file=sys.stderr)
            due = monotonic() + PATIENCE

    with bar if has_bar else nullcontext():
        yield advance
