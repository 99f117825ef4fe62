"""Carry a probability from a sample to a population with other class shares."""

from fractions import Fraction
from typing import Any

from treelab import formulas
from treelab.hand import inputs
from treelab.hand.inputs import Label


def adjust_prior(probability: Any, sample_prior: Any, target_prior: Any) -> Any:
    """The probability in the target population, by Bayes' rule.

    Target odds = sample odds * target prior odds / sample prior odds. This holds only if
    sampling depended on the class alone. Give three probabilities of the positive class,
    or one probability for each class in all three; the result takes the same form.

    >>> adjust_prior(0.25, sample_prior=0.2, target_prior=0.5)
    Fraction(4, 7)
    """
    posterior, sample, target = read_priors(probability, sample_prior, target_prior)
    ratios = [new / old for new, old in zip(target, sample, strict=True)]
    adjusted = formulas.reweighted(list(posterior.values()), ratios)
    if inputs.is_labelled(probability):
        return dict(zip(posterior, adjusted, strict=True))
    return adjusted if inputs.is_collection(probability) else adjusted[1]


def read_priors(
    probability: Any, sample_prior: Any, target_prior: Any
) -> tuple[dict[Label, Fraction], list[Fraction], list[Fraction]]:
    """The probabilities by class, then both priors in the same class order."""
    posterior = inputs.distribution(probability, "probability")
    sample = prior_for(sample_prior, "sample_prior", list(posterior))
    target = prior_for(target_prior, "target_prior", list(posterior))
    if not all(sample):
        raise ValueError(
            "sample_prior gives a class no share of the sample, so the sample says nothing "
            "about it. Every share must be above 0."
        )
    if not any(p * prior for p, prior in zip(posterior.values(), target, strict=True)):
        raise ValueError(
            "target_prior rules out every class that probability allows. Give one of them a share."
        )
    return posterior, sample, target


def prior_for(prior: Any, name: str, labels: list[Label]) -> list[Fraction]:
    """Class shares that sum to 1, in the order of `labels`."""
    order = () if inputs.is_labelled(prior) else inputs.negative_first(labels, name)
    return inputs.for_classes(inputs.distribution(prior, name, order), name, labels)
