"""From your own table to a pruned tree, its assumptions and an honest cost: `treelab fit`."""

from treelab.analysis.fitting import fit
from treelab.analysis.result import Analysis

__all__ = ["Analysis", "fit"]
