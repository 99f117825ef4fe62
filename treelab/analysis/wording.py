"""Say in words what was fitted, on what assumptions, and whether it is any good."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from treelab.analysis.choices import COSTS
from treelab.analysis.layout import WARNINGS, Block, Listing, Sections, Table
from treelab.evaluation import Estimate
from treelab.explain.markup import decimals, rounded
from treelab.hand.decisions import threshold

if TYPE_CHECKING:
    from treelab.analysis.result import Analysis

DATA, ASSUMPTIONS, RULES, TESTED = "The data", "Assumptions", "The rules", "On unseen rows"
RARE = 1 / 3
MEASURES = {"poisson": "deviance", "squared_error": "squared error"}


def title(result: Analysis) -> str:
    """A heading for the whole account."""
    return f"A tree for {result.problem.y.name}, from {result.source}"


def sections(result: Analysis) -> Sections:
    """The whole account."""
    rules = str(result.rules).replace("; why_root() says why", ": no split was worth keeping")
    first: Sections = {WARNINGS: [found]} if (found := warnings(result)) else {}
    return first | {
        DATA: _data(result),
        ASSUMPTIONS: [assumptions(result)],
        RULES: [Listing(rules)],
        TESTED: _tested(result),
    }


def notes(result: Analysis) -> list[str]:
    """What was left out or assumed in reading the table."""
    left_out = [f"Left out {name!r}, which {why}." for name, why in result.left_out.items()]
    if any("identifier" in why for why in result.left_out.values()):
        left_out.append("To use a column that only looks like an identifier, name it in `keep`.")
    return result.problem.notes + left_out


def _data(result: Analysis) -> list[Block]:
    problem, tree = result.problem, result.model.tree_
    size = f"{result.rows:,} rows and {_several(problem.X.shape[1], 'predictor')}."
    blocks: list[Block] = [size]
    if problem.counts:
        rows = [
            [f"{label}{' (positive)' * (label == problem.positive)}", f"{n:,}"]
            + [_percent(n / result.rows)]
            for label, n in problem.counts.items()
        ]
        blocks.append(Table([["class", "rows", "share"], *rows]))
    elif problem.exposure is not None:
        total = f"{tree.claims[0]:,.0f} over an exposure of {tree.weight[0]:,.0f}"
        blocks = [f"{size} {problem.y.name!r} totals {total}: a rate of {_figure(tree.mean[0])}."]
    else:
        blocks = [f"{size} The mean of {problem.y.name!r} is {_figure(tree.mean[0])}."]
    return blocks + ([found] if (found := notes(result)) else [])


def assumptions(result: Analysis) -> list[str]:
    """Each choice that shaped the tree, whether it was asked for or a default."""
    problem, model = result.problem, result.model
    said = _class_assumptions(result) if problem.counts else [_value_assumption(result)]
    if problem.weight is not None:
        said.append(f"Each row counts in proportion to {problem.weight.name!r}.")
    limits = f"at least {_several(model.min_samples_leaf, 'row')} to a leaf"
    limits += f", {model.min_samples_split} to a split" * (model.min_samples_split > 2)
    limits += f", a gain of {_typed(model.min_gain)}" if model.min_gain else ""
    limits += f", to depth {model.max_depth} at most" * (model.max_depth is not None)
    by = {"gini": "Gini impurity", **MEASURES}.get(model.criterion, model.criterion)
    tested = f"by {model.cv}-fold cross-validation"
    pruning = {
        None: "not pruned",
        "min": f"pruned to the size that does best {tested}",
        "1se": f"pruned to the smallest size within one standard error of the best, {tested}",
    }.get(model.cp, f"pruned at cp = {model.cp}")
    return [
        *said,
        f"The tree is grown by {by}, with {limits}, and {pruning}.",
        "Rows are independent of one another, and new cases will be like them.",
    ]


def _value_assumption(result: Analysis) -> str:
    problem, name = result.problem, repr(result.problem.y.name)
    if result.model.criterion != "poisson":
        return f"{name} is an amount: each leaf predicts its mean."
    per = "row" if problem.exposure is None else f"unit of {problem.exposure.name!r}"
    pull = ", pulled towards the overall rate where it has little data" * bool(result.model.shrink)
    return f"{name} is a count: each leaf predicts its rate per {per}{pull}."


def _class_assumptions(result: Analysis) -> list[str]:
    problem, model, said = result.problem, result.model, []
    costs, positive = model.costs, problem.positive
    if len(problem.counts) > 2 and problem.y.dtype.kind in "iu":
        said.append(
            f"The values of {problem.y.name!r} are classes. If they are counts or amounts, "
            "set `criterion` to poisson or squared_error."
        )
    if not _has_costs(result):
        said.append(
            "No costs were given, so every mistake costs 1."
            if model.class_weight is None
            else "No costs were given, so a mistake costs the weight of its true class."
        )
    elif positive is None:
        table = "; ".join(
            f"{truth!r} called {call!r}, {_typed(cost)}"
            for truth, row in zip(costs.labels, costs.loss, strict=True)
            for call, cost in zip(costs.labels, row, strict=True)
            if cost
        )
        said.append(f"The costs are: {table}.")
    else:
        right = f"a right flag {_typed(costs.tp)} and a right pass {_typed(costs.tn)}"
        said.append(
            f"A false alarm costs {_typed(costs.fp)} and a missed {_named(result, positive)} costs "
            f"{_typed(costs.fn)}; {right if costs.tp or costs.tn else 'right calls cost nothing'}."
        )
    if model.class_weight == "balanced":
        said.append("Class weights make each class count equally, in the costs below too.")
    elif model.class_weight:
        weights = ", ".join(f"{k!r} {_typed(w)}" for k, w in model.class_weight.items())
        said.append(f"Class weights multiply the cost of missing a class: {weights}.")
    if model.resample:
        said.append(
            f"The classes are balanced by {model.resample}sampling, inside each fold. "
            "Probabilities are adjusted back; labels are not."
        )
    elif positive is not None and not model.class_weight:
        cut = _percent(threshold(costs))
        said.append(
            f"A leaf is flagged when its chance of {_named(result, positive)} is above {cut}."
        )
    if model.priors is None:
        return [*said, "New cases will have the class shares of these rows; if not, set `priors`."]
    shares = zip(model.tree_.classes, model.tree_.probabilities[0], strict=True)
    listed = ", ".join(f"{label!r} {_percent(share)}" for label, share in shares)
    return [*said, f"The class shares of new cases are {listed}. The figures are for those shares."]


def _has_costs(result: Analysis) -> bool:
    return bool(result.given & {"costs", *COSTS})


def warnings(result: Analysis) -> list[str]:
    """What could make the figures mislead, and what to do about it."""
    problem, model, found = result.problem, result.model, list(result.problem.warnings)
    if problem.counts and not (_has_costs(result) or model.class_weight or model.resample):
        found += _accuracy_trap(result)
    if result.n_leaves == 1 and len(found) == len(problem.warnings):
        found.append(_why_root(result))
    return found


def _accuracy_trap(result: Analysis) -> list[str]:
    tree, matrix = result.model.tree_, result.held_out.confusion
    rare = tree.probabilities[0].argmin()
    label, share = tree.classes[rare], tree.probabilities[0, rare]
    recall = matrix.shares.diagonal()[matrix.classes.index(label)]
    if share > RARE or recall >= 0.5:
        return []
    finds = f"finds only {_percent(recall)} of the {_named(result, label)} cases"
    accuracy = matrix.accuracy
    if rare not in tree.calls[tree.leaves()]:
        finds = f"never predicts {_named(result, label)}"
        if len(tree.classes) == 2:  # the folds' trees may differ, but this one's is known
            accuracy = 1 - share
    cure = "Say what missing each class costs, with `class_weight` or `costs`."
    if label == result.problem.positive:
        cure = (
            "Say what a false alarm and a miss really cost. For a first look, `cost_fp` 1 and "
            f"`cost_fn` {(1 - share) / share:.0f} would flag every group that is riskier than "
            "average."
        )
    return [
        f"This tree {finds}, though it is right {_percent(accuracy)} of the time. That "
        f"class is {_percent(share)} of cases, and with no costs given, a leaf takes its label "
        f"only where it is the likeliest class. {cure}"
    ]


def _why_root(result: Analysis) -> str:
    model = result.model
    if model.tree_.unpruned().n_leaves == 1:
        why = "none within the limits gains anything. Check `min_samples_leaf`, and any cost of 0."
    elif len(model.tree_.unpruned().pruning_path().cp) == 1:
        why = "at these costs, no split changes which label is cheapest."
    elif model.cp == "1se" and (larger := model.prune("min").n_leaves_) > 1:
        why = (
            f"a tree of {larger} leaves did a little better in cross-validation, but by less than "
            "one standard error. To see it, set `cp` to min."
        )
    elif isinstance(model.cp, str):
        why = "no larger tree did better in cross-validation. More rows or other columns may help."
    else:
        why = "no split is worth its penalty. Try a smaller `cp`."
    return f"The tree has no splits: {why}"


def verdict(result: Analysis) -> str:
    """Whether the tree beats the best rule that needs no tree."""
    held = result.held_out
    saving, measure = held.saving, MEASURES.get(result.model.criterion, "cost")
    rule = repr(held.baseline) if result.class_counts else held.baseline
    if not math.isfinite(saving.value):
        return (
            "A leaf with a rate of 0 met a claim, so the deviance is infinite. Set `shrink` to 1."
        )
    baseline = result.baseline_cost_per_case
    if not saving.value:
        return f"The tree does no better than {rule}."
    by = f"{_figure(abs(saving.value))} +/- {_figure(saving.margin, saving.value)} a case"
    by += f" ({_percent(abs(saving.value) / baseline)})" if baseline > 0 else ""
    doubt = "" if saving.differs_from_zero else " A difference that small could be luck."
    change = "lowers" if saving.value > 0 else "raises"
    return f"Against {rule}, the tree {change} the {measure} by {by}.{doubt}"


def _tested(result: Analysis) -> list[Block]:
    held, model = result.held_out, result.model
    measure = MEASURES.get(model.criterion, "cost")
    costs: dict[str, Estimate] = {"the tree": held.cost, **held.baselines}
    rows = [
        [name, _figure(cost.value), _figure(cost.margin, cost.value)]
        for name, cost in costs.items()
    ]
    low, high = min(held.n_leaves), max(held.n_leaves)
    sizes = _several(low, "leaf", "leaves") if low == high else f"{low} to {high} leaves"
    how = (
        f"Each of {model.cv} folds was predicted by a tree grown and pruned without it. "
        f"Those trees had {sizes}; the one above, from all the rows, has {result.n_leaves}."
    )
    said = verdict(result)
    if result.class_counts:
        matrix = held.confusion
        if matrix.positive is None:
            said += f" It is right {_percent(matrix.accuracy)} of the time."
        elif matrix.tp + matrix.fp:
            said += (
                f" It finds {_percent(matrix.sensitivity)} of the "
                f"{_named(result, matrix.positive)} cases, "
                f"and {_percent(matrix.precision)} of its flags are right."
            )
    return [how, Table([["rule", f"{measure} per case", "95% margin"], *rows]), said]


def _named(result: Analysis, label: Any) -> str:
    """A bare 1 would read as an amount."""
    return repr(label if isinstance(label, str) else f"{result.problem.y.name} = {label}")


def _figure(value: float, beside: float = 0) -> str:
    """A number, to as many places as suit the larger one that it stands `beside`."""
    size = max(abs(value), abs(beside))
    if not math.isfinite(value):
        return "infinite"
    return rounded(value) if size < 10 else f"{value:,.{0 if size >= 1e4 else 2}f}"


def _percent(share: Any) -> str:
    return f"{decimals(100 * share, 1 if share >= 0.001 or not share else 3)}%"


def _typed(value: Any) -> str:
    return f"{float(value):,.10g}"


def _several(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"
