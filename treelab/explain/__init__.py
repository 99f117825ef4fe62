"""Each hand calculation with its working: the same names and arguments, and `.value`."""

from treelab.explain.decisions import cost_reduction, decide, expected_costs, risk, threshold
from treelab.explain.impurity import entropy, error_rate, gain, gini
from treelab.explain.priors import adjust_prior
from treelab.explain.working import Step, Working

__all__ = [
    "Step",
    "Working",
    "adjust_prior",
    "cost_reduction",
    "decide",
    "entropy",
    "error_rate",
    "expected_costs",
    "gain",
    "gini",
    "risk",
    "threshold",
]
