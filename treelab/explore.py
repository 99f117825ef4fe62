"""Explorers: controls, a picture and its working. Open one as the last line of a cell."""

from treelab.widgets.decisions import decision
from treelab.widgets.growing import grow
from treelab.widgets.imbalance import remedies
from treelab.widgets.splits import split
from treelab.widgets.thresholds import threshold
from treelab.widgets.weakest_links import pruning

__all__ = ["decision", "grow", "pruning", "remedies", "split", "threshold"]
