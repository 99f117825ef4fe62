"""Check what a person typed, and turn it into exact fractions matched to class labels."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from numbers import Integral
from typing import Any, TypeAlias

Label: TypeAlias = Hashable
ByClass: TypeAlias = Sequence[Any] | Mapping[Any, Any]  # (N, P), or {label: number}

PAIRS = [("0", "1"), ("-1", "1"), ("false", "true"), ("no", "yes"), ("n", "p")]


def exact(value: Any, name: str) -> Fraction:
    """The number that was meant: 0.18 is 18/100, and the float `1 / 3` is one third.

    >>> exact(0.18, "p"), exact(1 - 0.82, "p"), exact(1 / 3, "p"), exact("4/7", "p")
    (Fraction(9, 50), Fraction(9, 50), Fraction(1, 3), Fraction(4, 7))
    """
    if isinstance(value, Fraction):
        return value
    if isinstance(value, Integral):
        return Fraction(int(value))
    try:
        if isinstance(value, str) and "/" in value:
            return Fraction(value)
        number = float(str(value))  # through text, so that a float32 0.18 is also 0.18
        written = Fraction(repr(number))
    except (ValueError, ZeroDivisionError):
        raise ValueError(
            f"{name} must be a finite number, such as 3, 0.25 or '1/4'; got {value!r}."
        ) from None
    if float(f"{number:.12g}") == number:
        return written
    simple = written.limit_denominator(10**6)
    return simple if math.isclose(simple, number, rel_tol=1e-14) else written


def non_negative(value: Any, name: str) -> Fraction:
    """An exact number that is 0 or more."""
    number = exact(value, name)
    if number < 0:
        raise ValueError(f"{name} cannot be negative; got {value}. Use 0 or more.")
    return number


def probability(value: Any, name: str) -> Fraction:
    """An exact number from 0 to 1."""
    number = exact(value, name)
    if not 0 <= number <= 1:
        cure = f" For {value}%, write {float(number / 100):g}." if 1 < number <= 100 else ""
        raise ValueError(f"{name} must lie between 0 and 1; got {value}.{cure}")
    return number


def is_labelled(values: Any) -> bool:
    """Whether `values` names its classes, as a dict or a pandas Series does."""
    return hasattr(values, "keys")


def is_collection(values: Any) -> bool:
    """Whether `values` holds several numbers rather than being one."""
    return isinstance(values, Iterable) and not isinstance(values, str | bytes | set)


def default_labels(n_classes: int) -> list[Label]:
    """Names for classes that were given by position."""
    return ["N", "P"] if n_classes == 2 else [f"class {k + 1}" for k in range(n_classes)]


def by_class(values: ByClass, name: str, labels: Sequence[Label] = ()) -> dict[Label, Fraction]:
    """Non-negative numbers by label. A plain sequence takes `labels`, or else N and P."""
    if not is_collection(values):
        raise TypeError(
            f"{name} needs one number for each class, such as [90, 10] or "
            f"{{'N': 90, 'P': 10}}; got {values!r}."
        )
    if is_labelled(values):
        named = dict(values)
    else:
        listed = list(values)
        labels = labels or default_labels(len(listed))
        if len(labels) != len(listed):
            raise ValueError(
                f"{name} needs one number for each of the {len(labels)} classes "
                f"({listing(labels)}); got {len(listed)}."
            )
        named = dict(zip(labels, listed, strict=True))
    return {label: non_negative(value, f"{name}[{label!r}]") for label, value in named.items()}


def for_classes(values: ByClass, name: str, labels: Sequence[Label]) -> list[Fraction]:
    """One number for each of `labels`, in their order, matched by label."""
    if is_collection(values) and not is_labelled(values):
        return [by_class(values, name, negative_first(labels, name))[label] for label in labels]
    named = by_class(values, name)
    require_same_classes(named, labels, name)
    return [named[label] for label in labels]


def require_same_classes(given: Iterable[Label], labels: Sequence[Label], name: str) -> None:
    """Refuse a label that is not a class, and a class that was left out."""
    given = list(given)
    if unknown := [label for label in given if label not in labels]:
        raise ValueError(
            f"{name} names {listing(unknown)}, but the classes here are {listing(labels)}. "
            "Use exactly those labels."
        )
    if absent := [label for label in labels if label not in given]:
        raise ValueError(f"{name} leaves out {listing(absent)}. Give a value for every class.")


def node_counts(counts: ByClass, labels: Sequence[Label] = ()) -> dict[Label, Fraction]:
    """The class counts of a node that holds at least one row."""
    named = by_class(counts, "counts", labels)
    if not any(named.values()):
        raise ValueError("counts are all zero. Give a node with at least one row.")
    return named


def split_counts(
    children: Iterable[ByClass], labels: Sequence[Label] = ()
) -> tuple[dict[Label, Fraction], list[dict[Label, Fraction]]]:
    """The parent and its children, all on the same labels. A class left out counts 0."""
    listed = list(children) if is_collection(children) and not is_labelled(children) else []
    if len(listed) < 2 or not all(map(is_collection, listed)):
        raise ValueError(
            "children needs the class counts of two or more children, such as [[40, 0], [50, 10]]."
        )
    if len(set(map(is_labelled, listed))) > 1:
        raise ValueError("children mixes lists with labelled counts. Write every child one way.")
    nodes = []
    for number, child in enumerate(listed):
        nodes.append(by_class(child, f"children[{number}]", labels))
        labels = list(nodes[0])
    labels = list(dict.fromkeys(label for node in nodes for label in node))
    nodes = [{label: node.get(label, Fraction(0)) for label in labels} for node in nodes]
    parent = {label: sum((node[label] for node in nodes), Fraction(0)) for label in labels}
    if not any(parent.values()):
        raise ValueError("children are all zero. Give a split with at least one row.")
    return parent, nodes


def distribution(values: Any, name: str, labels: Sequence[Label] = ()) -> dict[Label, Fraction]:
    """Probabilities by class. A lone number is the probability of the positive class."""
    if not is_collection(values):
        p = probability(values, name)
        if len(labels) > 2:
            raise ValueError(f"{name} needs a probability for each of {listing(labels)}.")
        values = [1 - p, p]
    named = by_class(values, name, labels)
    total = sum(named.values())
    if not math.isclose(total, 1):
        raise ValueError(
            f"{name} must sum to 1, not {float(total):.10g}. Divide each value by the total."
        )
    return {label: value / total for label, value in named.items()}


def positive_class(labels: Iterable[Label]) -> Label | None:
    """The positive one of 0/1, -1/1, false/true, no/yes or N/P; otherwise None."""
    labels = list(labels)
    spelled = {spelling(label): label for label in labels}
    if len(labels) == 2:
        for negative, positive in PAIRS:
            if set(spelled) == {negative, positive}:
                return spelled[positive]
    return None


def spelling(label: Label) -> str:
    """A label as `PAIRS` spells it."""
    return str(label).strip().lower().removesuffix(".0")


def negative_first(labels: Sequence[Label], name: str) -> list[Label]:
    """The order in which a plain sequence lists `labels`: (N, P) when there are two."""
    if len(labels) != 2:
        return list(labels)
    positive = positive_class(labels)
    if positive is None:
        raise ValueError(
            f"{name} does not say which of {listing(labels)} each number is for. "
            f"Name the classes: {{{labels[0]!r}: ..., {labels[1]!r}: ...}}."
        )
    return sorted(labels, key=lambda label: label == positive)


def listing(labels: Iterable[Any], most: int = 8) -> str:
    """Labels for a message, cut short when there are many."""
    shown = [repr(label) for label in labels]
    more = f" and {len(shown) - most} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + more


def one_of(value: Any, name: str, choices: Iterable[Any]) -> None:
    """Refuse an option that is not among `choices`."""
    choices = list(choices)
    if is_collection(value) or value not in choices:
        raise ValueError(f"{name} must be one of {listing(choices)}; got {value!r}.")
