from . import datasets as datasets
from . import evaluation as evaluation
from . import explain as explain
from . import plots as plots
from .evaluation.remedies import compare_remedies as compare_remedies
from . import questions as questions
from .hand.costs import Costs as Costs
from .hand.decisions import cost_reduction as cost_reduction
from .hand.decisions import decide as decide
from .hand.decisions import expected_costs as expected_costs
from .hand.decisions import risk as risk
from .hand.decisions import threshold as threshold
from .hand.impurity import entropy as entropy
from .hand.impurity import error_rate as error_rate
from .hand.impurity import gain as gain
from .hand.impurity import gini as gini
from .hand.priors import adjust_prior as adjust_prior
from .study.drill import practice as practice
from .study.mastery import progress as progress
from .study.mock import exam as exam
from .tables.frame import read_table as read_table

__version__: str
from .estimators.classifier import TreeClassifier as TreeClassifier
from .estimators.regressor import TreeRegressor as TreeRegressor
from .estimators.resampling import resample as resample
from .tree.by_hand import Split as Split
from .tree.by_hand import tree_from_counts as tree_from_counts
