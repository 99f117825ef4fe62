"""Choose the label that costs least, for one probability or for a whole node."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from treelab import formulas
from treelab.hand import inputs
from treelab.hand.costs import Costs, require_costs
from treelab.hand.inputs import ByClass, Label


class Decision(NamedTuple):
    """The cheapest call, the cost of every call, and whether another call is as cheap."""

    label: Label
    expected_costs: dict[Label, Fraction]
    tie: bool


def threshold(costs: Costs) -> Fraction:
    """The probability above which calling positive is cheaper: C_FP / (C_FP + C_FN).

    >>> threshold(Costs(fp=1, fn=5))
    Fraction(1, 6)
    """
    require_costs(costs)
    return formulas.threshold(costs.fp - costs.tn, costs.fn - costs.tp)


def decide(probability: Any, costs: Costs) -> Decision:
    """The call with the least expected cost. A tie goes to the negative, else the first, class.

    `probability` is that of the positive class, or one for each class.

    >>> decide(0.18, Costs(fp=2, fn=8)).label
    'N'
    """
    return cheapest(read_probabilities(probability, costs), costs)


def expected_costs(probability: Any, costs: Costs) -> dict[Label, Fraction]:
    """The expected cost of each call.

    >>> expected_costs(0.18, Costs(fp=2, fn=8))
    {'N': Fraction(36, 25), 'P': Fraction(41, 25)}
    """
    return decide(probability, costs).expected_costs


def risk(counts: ByClass, costs: Costs) -> Fraction:
    """The total cost of a node under its cheapest label.

    >>> risk([90, 10], Costs(fp=1, fn=5))
    Fraction(50, 1)
    """
    return _risk(read_node(counts, costs), costs)


def cost_reduction(children: Iterable[ByClass], costs: Costs) -> Fraction:
    """The parent's risk minus its children's, each child taking its own cheapest label.

    >>> cost_reduction([[80, 2], [10, 8]], Costs(fp=1, fn=5))
    Fraction(30, 1)
    """
    parent, nodes = read_split(children, costs)
    return _risk(parent, costs) - sum(_risk(node, costs) for node in nodes)


def cheapest(amounts: Mapping[Label, Fraction], costs: Costs) -> Decision:
    """The decision for checked counts or probabilities."""
    labels = list(amounts)
    loss = costs.matrix(labels)
    totals = {
        label: formulas.action_cost(list(amounts.values()), loss, call)
        for call, label in enumerate(labels)
    }
    least = min(totals.values())
    best = [label for label in labels if totals[label] == least]
    positive = costs.positive_among(labels)
    return Decision(min(best, key=lambda label: label == positive), totals, len(best) > 1)


def read_probabilities(probability: Any, costs: Costs) -> dict[Label, Fraction]:
    """Checked probabilities, on the classes of `costs`."""
    named = inputs.distribution(probability, "probability", _order(probability, costs))
    return _completed(named, costs)


def read_node(counts: ByClass, costs: Costs) -> dict[Label, Fraction]:
    """Checked counts, on the classes of `costs`."""
    return _completed(inputs.node_counts(counts, _order(counts, costs)), costs)


def read_split(
    children: Iterable[ByClass], costs: Costs
) -> tuple[dict[Label, Fraction], list[dict[Label, Fraction]]]:
    """Checked counts of a parent and its children, on the classes of `costs`."""
    listed = list(children) if inputs.is_collection(children) else []
    parent, nodes = inputs.split_counts(listed, _order(listed[0] if listed else {}, costs))
    return _completed(parent, costs), [_completed(node, costs) for node in nodes]


def _order(values: Any, costs: Costs) -> list[Label]:
    require_costs(costs)
    return [] if inputs.is_labelled(values) else costs.order()


def _completed(amounts: dict[Label, Fraction], costs: Costs) -> dict[Label, Fraction]:
    """A class with no rows is still a possible call, so a table's classes all appear."""
    if not costs.is_table:
        return amounts
    if unknown := [label for label in amounts if label not in costs.labels]:
        raise ValueError(
            f"costs has no row for {inputs.listing(unknown)}. "
            f"Use its labels: {inputs.listing(costs.labels)}."
        )
    return dict.fromkeys(costs.labels, Fraction(0)) | amounts


def _risk(counts: Mapping[Label, Fraction], costs: Costs) -> Fraction:
    return formulas.risk(list(counts.values()), costs.matrix(list(counts)))
