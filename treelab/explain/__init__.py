"""Each hand calculation with its working: the same names and arguments, and `.value`."""

from treelab.explain.decisions import cost_reduction, decide, expected_costs, risk, threshold
from treelab.explain.impurity import entropy, error_rate, gain, gini
from treelab.explain.measures import auc, deviance, lift, measure
from treelab.explain.priors import adjust_prior
from treelab.explain.regression import leaf_mean, poisson_deviance, poisson_rate, rss
from treelab.explain.working import Step, Working

__all__ = [
    "Step",
    "Working",
    "adjust_prior",
    "auc",
    "cost_reduction",
    "decide",
    "deviance",
    "entropy",
    "error_rate",
    "expected_costs",
    "gain",
    "gini",
    "leaf_mean",
    "lift",
    "measure",
    "poisson_deviance",
    "poisson_rate",
    "risk",
    "rss",
    "threshold",
]
