"""The examples on the formula sheet, worked by other routes than the formulas beside them."""

import json
import math
from pathlib import Path

import numpy as np
import pytest
from sklearn import metrics

import treelab as tl
from treelab.explain.markup import decimals

NOTEBOOK = Path(__file__).parents[2] / "notebooks" / "18_formula_sheet.ipynb"
TRUTH, CALLS = [1] * 50 + [0] * 150, [1] * 30 + [0] * 20 + [1] * 10 + [0] * 140
COSTS = tl.Costs(fp=1, fn=5)
EXAMPLES = {
    "Gini": tl.gini([90, 10]),
    "Entropy": tl.entropy([90, 10], base=math.e),
    "Error rate": tl.error_rate([90, 10]),
    "Deviance": round(2 * metrics.log_loss([0] * 90 + [1] * 10, [0.1] * 100, normalize=False), 2),
    "Gain": tl.gain([[40, 0], [50, 10]]),
    "Class weights": tl.gini([90, 10], weights=[1, 9]),
    "Risk": tl.risk([90, 10], COSTS),
    "Saving": tl.cost_reduction([[80, 2], [10, 8]], COSTS),
    "Accuracy": metrics.accuracy_score(TRUTH, CALLS),
    "Recall": metrics.recall_score(TRUTH, CALLS),
    "Specificity": metrics.recall_score(TRUTH, CALLS, pos_label=0),
    "Precision": metrics.precision_score(TRUTH, CALLS),
    "F1": metrics.f1_score(TRUTH, CALLS),
    "AUC": metrics.roc_auc_score(TRUTH, CALLS),
    "Brier": metrics.brier_score_loss(TRUTH, [0.25] * 200),
    "Credibility": tl.poisson_rate(6, 40, overall_rate=0.1),
    "Leaf prediction": 3 * np.var([2, 4, 9]),
    "Fall in RSS": 3 * np.var([2, 4, 9]) - 2 * np.var([2, 4]),
    "Poisson deviance": metrics.mean_poisson_deviance([2], [1]),
    "Chance of being out of bag": 9**10 / 10**10,
    "Variance": (np.full((10, 10), 0.3) + 0.7 * np.eye(10)).mean(),
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_example(name):
    cells = json.loads(NOTEBOOK.read_text(encoding="utf-8"))["cells"]
    row = next(line for cell in cells for line in cell["source"] if line.startswith(f"| {name}"))
    assert decimals(EXAMPLES[name]).rstrip("0").rstrip(".") in row.split("|")[3].split()
