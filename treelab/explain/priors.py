"""Working for a prior adjustment."""

from fractions import Fraction
from typing import Any

from treelab.explain.markup import number, ratio, result, rounded, text
from treelab.explain.working import Working
from treelab.hand import inputs
from treelab.hand import priors as hand
from treelab.hand.inputs import Label


def adjust_prior(probability: Any, sample_prior: Any, target_prior: Any) -> Working:
    """Work out a probability in the target population: by odds, or class by class."""
    value = hand.adjust_prior(probability, sample_prior, target_prior)
    posterior, sample, target = hand.read_priors(probability, sample_prior, target_prior)
    # A certain event has no finite odds, so it takes the class-by-class route.
    if inputs.is_collection(probability) or not (posterior["N"] and target[0]):
        steps = _by_class(posterior, sample, target)
    else:
        steps = _by_odds(posterior["P"], sample[1], target[1], value)
    return Working("Prior adjustment", steps, value)


def _by_odds(
    p: Fraction, sample: Fraction, target: Fraction, adjusted: Fraction
) -> list[tuple[str, str]]:
    def odds(q: Fraction) -> Fraction:
        return q / (1 - q)

    def worked(q: Fraction) -> str:
        return f"${ratio(q, 1 - q)} = {result(odds(q))}$"

    new = number(odds(adjusted))
    product = rf"{number(odds(p))} \times {number(odds(target))} \div {number(odds(sample))}"
    if target == sample:
        check = "The priors are equal, so the probability must stay as it was."
    else:
        share, move = ("commoner", "fall") if target > sample else ("rarer", "rise")
        check = f"The class is {share} in the target population, so its probability cannot {move}."
    return [
        (
            "Formula",
            r"$\text{target odds} = \text{sample odds} \times \text{target prior odds} "
            r"\div \text{sample prior odds}$",
        ),
        ("Sample odds", worked(p)),
        ("Target prior odds", worked(target)),
        ("Sample prior odds", worked(sample)),
        ("Target odds", f"${product} = {result(odds(adjusted))}$"),
        ("Back to a probability", rf"${new} \div \left(1 + {new}\right) = {result(adjusted)}$"),
        (
            "Conclusion",
            f"A probability of {rounded(p)} in the sample is {rounded(adjusted)} in the target "
            "population, provided that sampling depended on the class alone.",
        ),
        ("Check", check),
    ]


def _by_class(
    posterior: dict[Label, Fraction], sample: list[Fraction], target: list[Fraction]
) -> list[tuple[str, str]]:
    steps = [("Formula", "Multiply each probability by target prior over sample prior; rescale.")]
    scaled = {}
    for (label, p), old, new in zip(posterior.items(), sample, target, strict=True):
        scaled[label] = p * new / old
        line = rf"${number(p)} \times {ratio(new, old)} = {result(scaled[label])}$"
        steps.append((f"Scale {text(label)}", line))
    total = sum(scaled.values())
    steps.append(("Total", f"${' + '.join(map(number, scaled.values()))} = {result(total)}$"))
    for label, mass in scaled.items():
        line = rf"${number(mass)} \div {number(total)} = {result(mass / total)}$"
        steps.append((f"Rescale {text(label)}", line))
    shares = ", ".join(f"{text(label)} {rounded(mass / total)}" for label, mass in scaled.items())
    check = " + ".join(number(mass / total) for mass in scaled.values())
    return [
        *steps,
        ("Conclusion", f"In the target population: {shares}."),
        ("Check", f"The probabilities sum to one: ${check} = 1$."),
    ]
