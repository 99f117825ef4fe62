"""What `fit` returns: figures to use, and an account to read."""

import math
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from treelab.analysis import layout, scoring, wording
from treelab.analysis.problem import Problem
from treelab.evaluation import HeldOut
from treelab.hand.inputs import Label

JSON_VERSION = 1


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """A tree fitted to every row (`model`), and how such trees do on unseen rows (`held_out`)."""

    source: str
    problem: Problem
    model: Any
    held_out: HeldOut
    given: set[str]  # the options that were not left to their defaults
    reading: dict[str, Any]
    scored: pd.DataFrame | None = None  # the rows given to `fit` as `predict`

    @property
    def rows(self) -> int:
        """How many rows were used."""
        return len(self.problem.y)

    @property
    def class_counts(self) -> dict[Label, int]:
        """Rows by class, commonest first. Empty for a numeric target."""
        return self.problem.counts

    @property
    def n_leaves(self) -> int:
        """The size of the pruned tree."""
        return self.model.n_leaves_

    @property
    def cost_per_case(self) -> float:
        """Cost on unseen rows; for a numeric target, the squared error or Poisson deviance."""
        return self.held_out.cost.value

    @property
    def baseline_cost_per_case(self) -> float:
        """The same for the best rule that ignores the predictors."""
        return self.held_out.baselines[self.held_out.baseline].value

    @property
    def rules(self) -> str:
        """The tree as text."""
        return self.model.rules()

    @property
    def left_out(self) -> dict[str, str]:
        """The columns that were left out unasked, each with its reason."""
        return self.problem.left_out

    @property
    def warnings(self) -> list[str]:
        """What to read before trusting the tree."""
        return wording.warnings(self)

    def predict(self, new: str | PathLike[str] | pd.DataFrame) -> pd.DataFrame:
        """A file's or a DataFrame's rows, with predictions added. Other columns pass through.

        Anything unusual, such as a level never seen before, is in the result's `attrs["notes"]`.
        """
        given, X = scoring.read_new(new, self.problem, self.reading)
        return scoring.scored(self.model, self.problem, given, X)

    def as_dict(self) -> dict[str, Any]:
        """The figures and sentences, ready for `json.dumps`. An infinite figure is None."""

        def finite(value: float) -> float | None:
            return value if math.isfinite(value) else None

        held, positive = self.held_out, self.problem.positive
        return {
            "version": JSON_VERSION,
            "target": str(self.problem.y.name),
            "criterion": self.model.criterion,
            "rows": self.rows,
            "class_counts": {str(label): rows for label, rows in self.class_counts.items()},
            "positive": None if positive is None else str(positive),
            "predictors": list(map(str, self.problem.X)),
            "left_out": {str(name): why for name, why in self.left_out.items()},
            "n_leaves": self.n_leaves,
            "cp": None if self.model.cp_ is None else float(self.model.cp_),
            "cost_per_case": finite(self.cost_per_case),
            "cost_standard_error": finite(held.cost.standard_error),
            "baseline": held.baseline,
            "baseline_cost_per_case": finite(self.baseline_cost_per_case),
            "baselines": {name: finite(cost.value) for name, cost in held.baselines.items()},
            "rules": str(self.rules),
            "verdict": wording.verdict(self),
            "assumptions": wording.assumptions(self),
            "warnings": self.warnings,
            "notes": wording.notes(self),
        }

    def save_report(self, path: str | PathLike[str], spell: layout.Spell = str) -> None:
        """Write one self-contained web page, with pictures. `spell` rewrites options' names."""
        from treelab.analysis import report  # only this needs matplotlib

        Path(path).write_text(report.page(self, spell), encoding="utf-8")

    def as_text(self, spell: layout.Spell = str, width: int = 88) -> str:
        """The account that `treelab fit` prints."""
        return layout.as_text(wording.title(self), wording.sections(self), spell, width)

    def __repr__(self) -> str:
        return self.as_text()

    def _repr_html_(self) -> str:
        return layout.for_notebook(wording.title(self), wording.sections(self))
