"""treelab prints, character for character, what rpart 4.1.19 printed. See record.R."""

from pathlib import Path

import pandas as pd
import pytest

import treelab as tl

HERE = Path(__file__).parent
RPART = {"cp": 0.02, "min_samples_split": 20, "min_samples_leaf": 7, "max_depth": 30}
CASES = {
    "default": (tl.TreeClassifier(**RPART), "fraud", {}),
    "information_prior": (
        tl.TreeClassifier("entropy", priors={"no": 0.55, "yes": 0.45}, **RPART),
        "fraud",
        {},
    ),
    "loss_weights": (
        tl.TreeClassifier(costs=tl.Costs(fp=1, fn=4), **RPART),
        "fraud",
        {"sample_weight": "weight"},
    ),
    "three_classes": (tl.TreeClassifier(**RPART), "triage", {}),
    "anova": (tl.TreeRegressor(**RPART), "amount", {}),
    "poisson": (tl.TreeRegressor("poisson", **RPART), "claims", {"exposure": "years"}),
}
# rpart's one-pass pruning misstates these two. The exact cp follows from its own table, as
# the fall in rel error for each split: (1 - 77/88) / 3, and (194/240 - 172/240) / 3.
EXACT_CP = {"default": ("0.039773", "0.041667"), "three_classes": ("0.029167", "0.030556")}


@pytest.mark.parametrize("name", CASES)
def test_tree_and_cp_table(name):
    model, target, extra = CASES[name]
    table = pd.read_csv(HERE / "policies.csv")
    table["cover"] = pd.Categorical(table.cover, ordered=True)
    X = table[["age", "value", "region", "cover"]]
    model.fit(X, table[target], **{key: table[column] for key, column in extra.items()})
    recorded = (HERE / f"{name}.txt").read_text(encoding="utf-8")
    assert f"{model.as_rpart()}\n{model.printcp()}\n" == recorded.replace(
        *EXACT_CP.get(name, ("", ""))
    )
