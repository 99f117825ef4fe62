"""Choose the kind of tree, and the settings that were left open."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from pandas.api.types import is_numeric_dtype

from treelab.analysis.problem import Problem, find_classes, holds_classes
from treelab.estimators.classifier import TreeClassifier
from treelab.estimators.regressor import TreeRegressor
from treelab.hand import inputs
from treelab.hand.costs import Costs, require_costs
from treelab.hand.inputs import listing

CLASS_CRITERIA, VALUE_CRITERIA = ["gini", "entropy", "cost"], ["squared_error", "poisson"]
COSTS = ["cost_fp", "cost_fn", "cost_tp", "cost_tn"]
CLASS_OPTIONS = ["positive", *COSTS, "costs", "priors", "class_weight", "resample"]
SIZE_OPTIONS = ["cp", "max_depth", "min_samples_split", "min_samples_leaf", "min_gain"]
OPTIONS = [*CLASS_OPTIONS, *SIZE_OPTIONS, "criterion", "shrink", "n_jobs"]


def choose_model(problem: Problem, options: dict[str, Any]) -> TreeClassifier | TreeRegressor:
    """An unfitted tree. The options decide between classes and numbers; else the target does."""
    criterion = options.get("criterion")
    inputs.one_of(criterion, "`criterion`", [None, *CLASS_CRITERIA, *VALUE_CRITERIA])
    for_classes = [name for name in CLASS_OPTIONS if name in options]
    for_classes += ["criterion"] * (criterion in CLASS_CRITERIA)
    for_counts = ["exposure"] * (problem.exposure is not None) + ["shrink"] * ("shrink" in options)
    for_numbers = for_counts + ["criterion"] * (criterion in VALUE_CRITERIA)
    if for_classes and for_numbers:
        raise ValueError(
            f"`{for_classes[0]}` asks for classes, but `{for_numbers[0]}` asks for a number. "
            "Leave one out."
        )
    if for_classes or (not for_numbers and holds_classes(problem.y)):
        return _classifier(problem, options)
    if for_counts and criterion == "squared_error":
        raise ValueError(f"`{for_counts[0]}` is for a Poisson tree. Leave `criterion` out.")
    return _regressor(problem, options | ({"criterion": "poisson"} if for_counts else {}))


def _regressor(problem: Problem, options: dict[str, Any]) -> TreeRegressor:
    y = problem.y
    if not is_numeric_dtype(y):
        raise ValueError(
            f"{y.name!r} holds words ({listing(y.unique(), 3)}), but this kind of tree needs a "
            "number. Leave out `exposure` and `criterion`, or choose another `target`."
        )
    if options.get("criterion") == "poisson" and y.min() < 0:
        raise ValueError(f"{y.name!r} goes down to {y.min():g}, but a count cannot be negative.")
    # Tiny leaves would be pruned anyway, and growing them is most of the work.
    leaf = max(_small_leaf(len(y) // 2), len(y) // 1000)
    # Claim counts are so noisy that one standard error would prune real rating factors away.
    cp = "min" if options.get("criterion") == "poisson" else "1se"
    return TreeRegressor(cp=cp, min_samples_leaf=leaf).set_params(**options)


def _classifier(problem: Problem, options: dict[str, Any]) -> TreeClassifier:
    options = dict(options)
    positive, costs = options.pop("positive", None), options.pop("costs", None)
    amounts = {name.removeprefix("cost_"): options.pop(name) for name in COSTS if name in options}
    if costs is not None and amounts:
        raise ValueError("Give either `costs`, or `cost_fp` and `cost_fn`, and not both.")
    if costs is not None and positive is None:
        positive = require_costs(costs).positive
    find_classes(problem, positive)
    classes = list(problem.counts)
    if problem.positive is None:
        problem.positive = inputs.positive_class(classes)
    if costs is not None and not require_costs(costs).is_table:
        amounts, costs = {name: getattr(costs, name) for name in ("fp", "fn", "tp", "tn")}, None
    if amounts and problem.positive is None:
        raise ValueError(
            f"The costs need to know which class is to be found: {listing(classes)}. "
            f"Name it with `positive`; the rarest is {classes[-1]!r}."
        )
    if problem.positive is None and len(classes) == 2:
        # With equal costs this only decides the wording: the rarer, unless it is a "not".
        is_denial = re.match(r"(?i)(no|not|non)\b", str(classes[1]))
        problem.positive = classes[0] if is_denial else classes[1]
        problem.notes.append(f"{problem.positive!r} is taken as the class to find; see `positive`.")
    if costs is not None:
        named = [problem.label(label, "costs") for label in costs.labels]
        rows = [dict(zip(named, row, strict=True)) for row in costs.loss]
        costs = Costs.from_table(dict(zip(named, rows, strict=True)), problem.positive)
    elif problem.positive is not None:
        costs = Costs(**{"fp": 1, "fn": 1} | amounts, positive=problem.positive)
    if "priors" in options:
        options["priors"] = _priors(problem, options["priors"])
    if isinstance(options.get("class_weight"), Mapping):
        options["class_weight"] = problem.by_label(options["class_weight"], "class_weight")
    leaf = _small_leaf(min(problem.counts.values()))
    return TreeClassifier(costs=costs, cp="1se", min_samples_leaf=leaf).set_params(**options)


def _small_leaf(rows: int) -> int:
    """rpart's 7 rows to a leaf, or fewer when there is little to learn from."""
    return min(max(rows // 10, 1), 7)


def _priors(problem: Problem, priors: Any) -> Any:
    """A lone number is the positive class's prior. One class left out takes the remainder."""
    if not inputs.is_labelled(priors):
        if priors == "equal":
            return priors
        if problem.positive is None:
            raise ValueError(f"`priors` needs a share for each of {listing(problem.counts)}.")
        priors = {problem.positive: priors}
    given = problem.by_label(dict(priors), "priors")
    shares = {label: inputs.probability(share, "`priors`") for label, share in given.items()}
    rest = [label for label in problem.counts if label not in shares]
    if len(rest) == 1 and sum(shares.values()) <= 1:
        shares[rest[0]] = Fraction(1) - sum(shares.values())
    return shares
