"""Tasks that ask what a tree's output means."""

from fractions import Fraction
from random import Random

from treelab.explain.markup import decimals
from treelab.questions.written.task import Task


def importance(rng: Random) -> Task:
    """Say what an importance table does and does not show."""
    top, surrogate = rng.choice(
        [("vehicle_value", "engine_size"), ("driver_age", "years_licensed")]
    )
    levels = rng.randrange(60, 200, 10)
    scores = [rng.randint(38, 46), rng.randint(24, 29), rng.randint(14, 19)]
    scores.append(100 - sum(scores))
    names = [top, "postal_district", surrogate, "annual_mileage"]
    lines = ["".join(f"{cell:>16}" for cell in row) for row in (names, scores)]
    prompt = (
        "An rpart tree predicts whether a motor policy has a claim. Its summary includes:\n\n"
        "```\nVariable importance\n" + "\n".join(lines) + "\n```\n\n"
        f"`postal_district` has {levels} levels. `{surrogate}` is in none of the tree's splits. "
        f'A manager concludes that "a higher `{top}` causes {scores[0]}% of our claims".\n\n'
        "Explain what the figures measure, and assess that conclusion. Comment on the figures "
        f"for `{surrogate}` and `postal_district`."
    )
    answer = (
        "Each figure is a predictor's share of the fall in impurity credited across the tree, "
        f"scaled to total 100. So `{top}` does most to separate the training rows.\n\n"
        f"The conclusion does not follow. The {scores[0]} is not a share of claims, and it shows "
        "association, not cause. Nor does it give a direction: for that, read the splits or a "
        f"partial dependence plot.\n\n`{surrogate}` earns its credit as a surrogate: it can mimic "
        f"splits on a related predictor, most likely `{top}`.\n\nWith {levels} levels, "
        "`postal_district` offers so many splits that some fit noise, which inflates its figure. "
        "I would group the districts, and check on held-out data that they help."
    )
    checklist = [
        "Says that importance adds up falls in impurity, here scaled to 100.",
        "Rejects the reading as a cause, or as a share of claims.",
        "Says that importance gives no direction.",
        f"Explains `{surrogate}` as a surrogate for a related predictor.",
        "Warns that a predictor with many levels is favoured by chance.",
    ]
    return Task("13_reading_r_output", prompt, answer, checklist)


def frequency(rng: Random) -> Task:
    """Compare leaves of unequal exposure."""
    new, old = rng.randrange(800, 1600, 100), rng.randrange(3000, 6000, 100)
    new_years, old_years = new * rng.choice([35, 40]) // 100, old * 9 // 10
    new_claims = new_years * rng.randint(16, 20) // 100
    old_claims = old_years * rng.randint(10, 12) // 100
    few_years, few_claims = rng.randint(10, 14), 3
    leaves = {
        "New customers": (new, new_years, new_claims),
        "Renewals": (old, old_years, old_claims),
        "Imported cars": (few_years + rng.randint(2, 5), few_years, few_claims),
    }
    rows = [f"| {name} | {n} | {years} | {claims} |" for name, (n, years, claims) in leaves.items()]
    rates = [decimals(Fraction(claims, years), 3) for _, years, claims in leaves.values()]
    prompt = (
        "A Poisson tree for claim frequency has three leaves.\n\n"
        "| Leaf | Policies | Exposure in years | Claims |\n|---|---|---|---|\n"
        + "\n".join(rows)
        + '\n\nYour assistant writes: "New customers are safer than renewals, with '
        f"{decimals(Fraction(new_claims, new), 3)} claims a policy against "
        f'{decimals(Fraction(old_claims, old), 3)}. Imported cars need a large surcharge."\n\n'
        "Assess both statements, and recommend a change to the tree."
    )
    answer = (
        "Claims a policy ignores how long each policy was on risk. New customers were observed "
        f"for {decimals(Fraction(new_years, new), 2)} years on average, and renewals for 0.90. "
        f"The annual rates are ${new_claims}/{new_years} = {rates[0]}$ and "
        f"${old_claims}/{old_years} = {rates[1]}$, so new customers are the riskier.\n\n"
        f"Imported cars show {rates[2]} a year, but from just {few_claims} claims. The standard "
        f"error, $\\sqrt{{{few_claims}}}/{few_years}$, is about "
        f"{decimals(few_claims**0.5 / few_years, 2)}, so the rate could well be ordinary. It does "
        "not justify a large surcharge.\n\nI would require a larger minimum leaf size, or prune "
        "by cross-validation, and shrink small leaves towards the overall rate."
    )
    checklist = [
        "Says that claims must be divided by exposure, not by policies.",
        f"Gives the annual rates: {rates[0]} for new customers, {rates[1]} for renewals.",
        "Concludes that new customers are the riskier.",
        f"Says that {few_claims} claims are too few for the imported cars' rate to be credible.",
        "Recommends a minimum leaf size, pruning or shrinkage.",
    ]
    return Task("12_regression_and_claim_frequency", prompt, answer, checklist)
