"""Tasks that ask what a tree's output means."""

from fractions import Fraction
from random import Random

import treelab as tl
from treelab.explain.markup import decimals
from treelab.questions.bank.cp_tables import CpTableChoice
from treelab.questions.kind import draw_from
from treelab.questions.written.task import Task, percent


def printout(rng: Random) -> Task:
    """Explain an rpart printout to someone who will never read one."""
    months, rise = rng.choice([12, 18, 24, 36]), rng.choice([5, 8, 10, 15])
    sizes = [
        rng.randrange(1500, 2500, 50),
        rng.randrange(400, 700, 10),
        rng.randrange(120, 260, 10),
    ]
    rates = [rng.randint(4, 8), rng.randint(14, 24), rng.randint(56, 72)]
    lapses = [size * rate // 100 for size, rate in zip(sizes, rates, strict=True)]
    loyal, new, risky = ({"no": n - yes, "yes": yes} for n, yes in zip(sizes, lapses, strict=True))
    tree = tl.tree_from_counts(
        tl.Split(f"months < {months - 0.5}", tl.Split(f"rise < {rise}", new, risky), loyal)
    )
    low, middle, high = (percent(Fraction(*pair)) for pair in zip(lapses, sizes, strict=True))
    overall = percent(Fraction(sum(lapses), sum(sizes)))
    prompt = (
        "This rpart tree predicts whether a policy lapses, from the whole `months` that it has "
        f"been held and the per cent `rise` in its premium.\n\n```\n{tree.as_rpart()}\n```\n\n"
        "Describe the findings for a retention manager who knows no statistics. Say what the "
        "tree shows about the two predictors together, and recommend an action, with one caution."
    )
    answer = (
        f"Overall, {overall} of policies lapse, but the risk is uneven. It is highest among "
        f"customers of under {months} months whose premium rose by {rise}% or more: {high} of "
        f"these {sizes[2]} policies lapsed. Newer customers with a smaller rise lapsed at "
        f"{middle}, and those of {months} months or more at only {low}.\n\n"
        "The tree uses the rise only for newer customers. That suggests an interaction: a price "
        "rise matters more before a customer has settled in.\n\n"
        "I would contact newer customers who face a large rise before they renew. These rates "
        "come from the data that built the tree, so they should be confirmed on other data, and a "
        "trial is needed to show that contact changes anything."
    )
    checklist = [
        f"Describes the riskiest group: under {months} months, rise at least {rise}%.",
        f"Quotes its lapse rate, {high}, against the overall {overall} or another group's.",
        "Notes that the rise is used only among newer customers: an interaction.",
        "Recommends an action, in words that avoid jargon such as node, loss and yprob.",
        "Gives a caution, such as that these are training rates, or that they do not show cause.",
    ]
    return Task("13_reading_r_output", prompt, answer, checklist)


def cp_table(rng: Random) -> Task:
    """Choose a size of tree, and defend the choice."""
    table = CpTableChoice()
    vars(table).update(draw_from(CpTableChoice, rng.randrange(10**6), level=2).given)
    best, simplest = (table.splits[row] + 1 for row in (table.least, table.simplest))
    least, error = table.xerror[table.least], table.xstd[table.least]
    rate = percent(Fraction(table.held_out[table.simplest], table.rows))
    prompt = (
        f"{table.story()}Your assistant proposes the last row, because its `rel error` is lowest. "
        "The tree must be explained to senior managers.\n\nCritique the proposal. Compare two "
        "standard ways of choosing a row, recommend one, and estimate its error rate on new data."
    )
    answer = (
        "`rel error` is measured on the training rows, so it falls with every row and would "
        "always pick the largest tree. `xerror` is cross-validated. It rises after row "
        f"{table.least + 1}, which suggests that the later splits fit noise.\n\n"
        f"The minimum rule takes that row, with {best} leaves. The one-standard-error rule takes "
        f"the smallest tree whose `xerror` is at most ${decimals(least, 5)} + {decimals(error, 5)} "
        f"= {decimals(table.limit, 5)}$. That is row {table.simplest + 1}, with {simplest} leaves."
        f"\n\nI recommend the tree with {simplest} leaves. Its error cannot be told apart from "
        "the best, and it is easier to explain. Its `xerror` times the root node error gives an "
        f"estimated error rate of {rate}."
    )
    checklist = [
        "Says that `rel error` is a training error, which always favours the largest tree.",
        f"Finds the least `xerror`, in row {table.least + 1}: {best} leaves.",
        f"Applies the one-standard-error rule, to reach {simplest} leaves.",
        "Justifies a recommendation by both its error and the need to explain the tree.",
        f"Multiplies `xerror` by the root node error: {rate} for {simplest} leaves.",
    ]
    return Task("13_reading_r_output", prompt, answer, checklist)


def importance(rng: Random) -> Task:
    """Say what an importance table does and does not show."""
    top, surrogate = rng.choice(
        [("vehicle_value", "engine_size"), ("driver_age", "years_licensed")]
    )
    levels = rng.randrange(60, 200, 10)
    scores = [rng.randint(24, 29), rng.randint(14, 19), rng.randint(3, 9)]
    scores.insert(0, 100 - sum(scores))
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
        f"{decimals(Fraction(new_claims, new), 3)} claims per policy against "
        f'{decimals(Fraction(old_claims, old), 3)}. Imported cars need a large surcharge."\n\n'
        "Assess both statements, and recommend a change to the tree."
    )
    answer = (
        "Dividing by policies ignores how long each was on risk. New customers were observed "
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
