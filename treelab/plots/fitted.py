"""Pictures for choosing a tree: its size, its columns, and its remedy."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, NullLocator

from treelab.estimators.cross_validation import chosen_row
from treelab.evaluation import Comparison
from treelab.hand import inputs
from treelab.plots import cards, look
from treelab.plots.look import Picture, amount, words

MOST_BARS = 60


def pruning_curve(model: Any, *, mark: int | None = None, ax: Axes | None = None) -> Picture:
    """Cost against size for each best subtree of a model, a tree or a cp table.

    After cross-validation it adds xerror, one xstd either side, and both rules' choices.
    `mark` draws a line at that number of leaves.
    """
    if isinstance(model, pd.DataFrame):
        table = model
        if absent := [name for name in ("n_splits", "rel_error") if name not in table]:
            raise ValueError(f"The cp table lacks {inputs.listing(absent)}. Use model.cp_table_.")
    else:
        tree = cards.tree_of(model)
        table = pd.DataFrame(tree.pruning_path()._asdict()) if tree is model else model.cp_table_
    ax = look.axes(ax, "How far to prune", "Leaves", "Cost, relative to the root")
    leaves = table.n_splits.to_numpy() + 1
    marker: look.Style = {"marker": "o" if len(table) <= 30 else "", "ms": 5}
    ax.plot(leaves, table.rel_error, label="training", gid="training", **look.line(0) | marker)
    if "xerror" in table:
        xerror, xstd = table.xerror.to_numpy(), table.xstd.to_numpy()
        style = look.line(1) | marker
        ax.plot(leaves, xerror, label="cross-validated, ± 1 SE", gid="xerror", **style)
        spread = np.where(np.isfinite(xstd), xstd, np.nan)
        ax.fill_between(leaves, xerror - spread, xerror + spread, color=look.RED, alpha=0.15, lw=0)
        best, simple = (chosen_row(xerror, xstd, rule) for rule in ("min", "1se"))
        ax.axhline(xerror[best] + xstd[best], gid="1se limit", **look.reference())
        for row, rule, shape, size in [(best, "minimum", "o", 14), (simple, "1-SE rule", "D", 9)]:
            label = f"{rule}: {leaves[row]:,} {'leaf' if leaves[row] == 1 else 'leaves'}"
            style = look.dot(look.INK if shape == "o" else look.GREEN, shape) | {"ms": size}
            ax.plot(leaves[row], xerror[row], label=label, gid=rule, **style)
    if mark is not None:
        ax.axvline(mark, color=look.INK, lw=1, gid="mark")
    if leaves.max() > 25:  # the choice is among the small trees, so give them room
        ax.set_xscale("log")
        ticks = [k * 10**e for e in range(7) for k in ((1, 2, 5) if leaves.max() < 999 else (1,))]
        ax.set_xticks([tick for tick in ticks if tick <= leaves.max()])
        ax.xaxis.set_major_formatter("{x:,.0f}")
        ax.xaxis.set_minor_locator(NullLocator())
    else:
        ax.xaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
    ax.set_ylim(bottom=0)
    look.legend(ax, "lower left")
    return Picture(ax)


def importances(model: Any, *, top: int = 12, ax: Axes | None = None) -> Picture:
    """Each column's share of the impurity removed, from a model or a Series by column name."""
    if not isinstance(top, int | np.integer) or not 1 <= top <= MOST_BARS:
        raise ValueError(f"top must be from 1 to {MOST_BARS}; got {top!r}.")
    shares = model
    if not isinstance(model, pd.Series):
        tree = cards.tree_of(model)
        shares = pd.Series(tree.importances(), [column.name for column in tree.columns])
    used = shares[shares != 0].sort_values(ascending=False, kind="stable")
    shown = used.iloc[:top]
    notes = [f"{len(used) - top} more not shown"] * (len(used) > top)
    notes += [f"{len(shares) - len(used)} never used"] * (len(used) < len(shares))
    across = "Share of the total" + (f" ({'; '.join(notes)})" if notes else "")
    title = "Importance of each column" if len(used) else "No splits, so no column matters"
    ax = look.axes(ax, title, across, "", (6.4, 1.3 + 0.3 * max(3, len(shown))), grid="")
    bars = ax.barh(range(len(shown)), shown, 0.7, color=look.BLUE)
    labels = [f"{share:.1%}" for share in shown]
    ax.bar_label(bars, labels, padding=3, size=look.TEXT - 1, color=look.INK)
    ax.set_yticks(range(len(shown)), [words(name, 36) for name in shown.index])
    ax.tick_params(axis="y", length=0)
    ax.margins(x=0.14)
    ax.set(ylim=(max(3, len(shown)) - 0.4, -0.6), xlim=None if len(used) else (0, 1))
    look.percent(ax.xaxis)
    return Picture(ax)


def remedies(comparison: Comparison, show: str | None = None, *, ax: Axes | None = None) -> Picture:
    """`compare_remedies` with 95% intervals: cost, recall and Brier score side by side.

    `show` picks one panel: "cost", "recall", "brier", or "extra" for the paired differences.
    """
    if not isinstance(comparison, Comparison):
        raise ValueError("comparison must be the result of compare_remedies(X, y, costs).")
    best, as_good, names = comparison.cheapest, comparison.as_good, comparison.names
    measures: dict[str, tuple[str, str, Any]] = {
        "cost": ("Cost per case", "lower is better", comparison.cost),
        "recall": ("Recall", "share of positives found", comparison.recall),
        "brier": ("Brier score", "lower is better", comparison.brier),
        "extra": (
            "Cost above the cheapest",
            f"per case, paired with {best!r}",
            lambda n: comparison.difference(n, best),
        ),
    }
    inputs.one_of(show, "show", [None, *measures])
    shown = [show or "cost"] if show or ax else ["cost", "recall", "brier"]
    panels = [ax] if ax else look.panels(len(shown), size=(6.6 if show else 10.5, 4.4))
    for place, (figure, panel) in enumerate(zip(shown, panels, strict=True)):
        title, across, measure = measures[figure]
        look.axes(panel, title, across, "")
        for label, colour, shape, is_close in [
            ("cost within noise of the cheapest", look.BLUE, "o", True),
            ("dearer", look.GREY, "s", False),
        ]:
            group = [name for name in names if (name in as_good) == is_close]
            group = [name for name in group if figure != "brier" or name in comparison.results]
            rows, estimates = [names.index(name) for name in group], list(map(measure, group))
            values = np.array([estimate.value for estimate in estimates])
            margins = np.array([estimate.margin for estimate in estimates])
            panel.hlines(rows, values - margins, values + margins, color=colour, lw=2.4)
            style = look.dot(colour, shape) | {"clip_on": bool(not rows)}
            panel.plot(values, rows, label=label, gid=figure, **style)
        panel.set_yticks(range(len(names)), names if place == 0 else [""] * len(names))
        panel.set_ylim(len(names) - 0.5, -0.5)
        panel.tick_params(axis="y", length=0)
        panel.xaxis.set_major_formatter(lambda value, _: amount(value))
        if figure == "extra":
            panel.axvline(0, **look.reference())
        if figure == "recall":
            panel.set_xlim(-0.05, 1.05)
            look.percent(panel.xaxis)
    if ax:
        look.legend(ax)
    else:
        handles = panels[0].get_legend_handles_labels()[0]
        style = {"ncols": 2, "frameon": False, "fontsize": look.TEXT - 1, "labelcolor": look.INK}
        panels[0].figure.legend(handles=handles, loc="outside lower center", **style)
    return Picture(panels[0])
