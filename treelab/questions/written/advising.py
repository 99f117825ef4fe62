"""Tasks that ask for a judgement on a classifier, and the reasons for it."""

from fractions import Fraction
from random import Random

from treelab.explain.markup import decimals
from treelab.hand.costs import Costs
from treelab.hand.decisions import threshold
from treelab.hand.priors import adjust_prior
from treelab.questions.written.task import Task, percent


def accuracy(rng: Random) -> Task:
    """Critique a claim that rests on accuracy."""
    rows, frauds = rng.choice([2000, 4000, 5000]), rng.randrange(60, 130, 10)
    tp = rng.randint(frauds // 10, frauds // 4)
    fp = tp + rng.choice([-1, 1]) * rng.randint(2, 5)
    fn, tn = frauds - tp, rows - frauds - fp
    score, baseline = (decimals(Fraction(100 * right, rows), 2) for right in (tp + tn, tn + fp))
    recall, precision = percent(Fraction(tp, frauds)), percent(Fraction(tp, tp + fp))
    prompt = f"""A tree flags motor claims as fraud (yes) at a cutoff of 0.5. On the test set:

```
          Reference
Prediction    no   yes
       no  {tn:5d} {fn:5d}
       yes {fp:5d} {tp:5d}
```

Your assistant writes: "The tree is {score}% accurate, so it is ready for use."

Critique this conclusion, with figures, and recommend a next step."""
    answer = (
        f"Accuracy says little here, because only {frauds} of the {rows:,} claims are frauds. "
        f"Flagging nothing would be {baseline}% accurate, so the tree is "
        f"{'barely better' if tp > fp else 'slightly worse'} than no model on that measure.\n\n"
        f"Its sensitivity is {tp}/{frauds} = {recall}: it misses {fn} frauds. Its precision is "
        f"{tp}/{tp + fp} = {precision}, far above the fraud rate, so it has found a real signal."
        "\n\nA cutoff of 0.5 suits equal costs, but a missed fraud probably costs much more than "
        "an investigation. I would get both costs from the claims team, lower the cutoff to "
        "match, and compare the total cost with that of flagging nothing."
    )
    checklist = [
        "Says that the rarity of fraud makes accuracy misleading.",
        f"Compares with flagging nothing, which scores {baseline}%.",
        f"Gives the sensitivity, {recall}, and says what it means for the insurer.",
        f"Gives the precision, {precision}, or otherwise weighs the false alarms.",
        "Recommends a specific step, such as a lower cutoff chosen from the costs.",
    ]
    return Task("01_accuracy_trap", prompt, answer, checklist)


def cutoff(rng: Random) -> Task:
    """Choose between two cutoffs on cost."""
    lapses, stays = rng.randrange(150, 300, 10), rng.randrange(1700, 2400, 50)
    low, high = rng.choice([10, 15]), rng.choice([30, 40])  # per cent
    tp, fp = rng.randint(40, 60), rng.randint(20, 50)
    more_tp = rng.randint(40, 80)
    more_fp = rng.randint(3 * more_tp, 5 * more_tp)  # so their lapse rate lies between the cutoffs
    costs = Costs(fp=(alarm := rng.choice([10, 20, 25])), fn=(miss := alarm * rng.choice([2, 8])))
    cases = {high: (tp, fp), low: (tp + more_tp, fp + more_fp)}
    totals = {cut: alarm * f + miss * (lapses - t) for cut, (t, f) in cases.items()}
    best = min(totals, key=totals.__getitem__) / 100
    rows = [
        f"| {c / 100} | {t} | {f} | {lapses - t} | {stays - f} |" for c, (t, f) in cases.items()
    ]
    prompt = (
        "A tree estimates the probability that a policy will lapse (positive). Customers above "
        f"a cutoff get a call. A needless call costs {alarm}, a missed lapse costs {miss}, and "
        "correct decisions cost nothing. On a validation set:\n\n"
        "| Cutoff | True positives | False positives | False negatives | True negatives |\n"
        "|---|---|---|---|---|\n" + "\n".join(rows) + "\n\n"
        "Describe the trade-off between the two cutoffs, and recommend one. Explain what the "
        "choice does to the tree's AUC."
    )
    sensitivity = " to ".join(percent(Fraction(t, lapses)) for t, _ in cases.values())
    specificity = " to ".join(percent(Fraction(stays - f, stays)) for _, f in cases.values())
    sums = [
        f"at {cut / 100} it is ${f} \\times {alarm} + {lapses - t} \\times {miss} = {totals[cut]}$"
        for cut, (t, f) in cases.items()
    ]
    answer = (
        f"Lowering the cutoff from {high / 100} to {low / 100} finds {more_tp} more lapses, for "
        f"{more_fp} more needless calls. Sensitivity rises from {sensitivity}, and specificity "
        f"falls from {specificity}.\n\nTotal cost settles it: {sums[0]}, and {sums[1]}. I "
        f"recommend {best}. If the probabilities are well calibrated, the best cutoff of all is "
        f"${alarm}/({alarm} + {miss}) = {decimals(threshold(costs), 3)}$, so try that too."
        "\n\nThe AUC does not change. It measures how the tree ranks policies across all cutoffs, "
        "and a cutoff only picks one point on the ROC curve."
    )
    checklist = [
        f"Says that the lower cutoff raises sensitivity ({sensitivity}).",
        f"Says that it lowers specificity ({specificity}), or makes more needless calls.",
        f"Works out both costs: {totals[high]} at {high / 100}, {totals[low]} at {low / 100}.",
        f"Recommends {best}, because it costs less.",
        "Explains that the AUC covers all cutoffs, and so is unchanged.",
    ]
    return Task("11_judging_a_classifier", prompt, answer, checklist)


def resampling(rng: Random) -> Task:
    """Find the two errors in a workflow that oversamples."""
    prior, leaf = Fraction(rng.randint(2, 8), 100), Fraction(rng.randint(62, 88), 100)
    adjusted = percent(adjust_prior(leaf, sample_prior=0.5, target_prior=prior))
    prompt = (
        f"Of an insurer's claims, {100 * prior}% end in a lawsuit. Your assistant copied those "
        "claims at random until the classes were equal, then divided the rows at random into "
        "training and test sets, and grew a deep tree. The report says:\n\n"
        f'"Test sensitivity is {rng.randint(96, 99)}%. In the largest high-risk leaf, '
        f'{100 * leaf}% of rows are lawsuits, so that is the chance that such a claim ends in one."'
        "\n\nExplain why one might oversample. Identify the error behind each of the two figures, "
        "and say how to put it right."
    )
    answer = (
        "With so few lawsuits, a tree may predict none in any leaf. Oversampling gives the rare "
        "class more influence on splits and labels, though it adds no information.\n\n"
        "The sensitivity is too high to believe. Copies of one claim fell in both sets, so the "
        "tree was tested on rows that it had memorised. Divide the data first, oversample only "
        "the training set, and test on untouched rows.\n\n"
        f"The {100 * leaf}% describes data in which half of the claims are lawsuits. To return to "
        f"the real mix, multiply the leaf's odds, ${100 * leaf}/{100 - 100 * leaf}$, by the real "
        f"prior odds, ${100 * prior}/{100 - 100 * prior}$ (the sample's are 1). That gives a "
        f"probability of {adjusted}: above the average of {100 * prior}%, but less likely than not."
    )
    checklist = [
        "Says that oversampling makes the tree attend to the rare class.",
        "Spots that copies of a claim are in both sets, which inflates the sensitivity.",
        "Says to divide first, and to oversample the training set alone.",
        "Explains that the leaf's proportion reflects the artificial balance, and is too high.",
        f"Adjusts the odds to reach {adjusted}, or re-estimates the leaf on untouched rows.",
    ]
    return Task("07_resampling", prompt, answer, checklist)


def model_choice(rng: Random) -> Task:
    """Recommend a model for a stated purpose."""
    explained = rng.random() < 0.5
    tree = rng.randint(720, 780)
    best = tree + (rng.randint(8, 15) if explained else rng.randint(55, 80))
    forest_wins = rng.random() < 0.5
    forest, boosted = (best, best - 6) if forest_wins else (best - 6, best)
    aucs = {
        f"Pruned tree, {rng.randint(5, 9)} leaves": (tree + rng.randint(8, 20), tree),
        "Unpruned tree": (rng.randint(985, 999), tree - rng.randint(70, 120)),
        "Random forest": (rng.randint(970, 999), forest),
        "Boosted trees": (boosted + rng.randint(30, 60), boosted),
    }
    rows = [f"| {name} | 0.{train} | 0.{test} |" for name, (train, test) in aucs.items()]
    purpose = (
        "Underwriters must apply the model by hand, and explain each referral to the applicant."
        if explained
        else "The model will only rank applications for an internal audit, and the insurer "
        "wants the best ranking that it can get."
    )
    prompt = (
        "Four models predict whether an application for life cover hides a material fact.\n\n"
        "| Model | Training AUC | Test AUC |\n|---|---|---|\n" + "\n".join(rows) + "\n\n"
        f"{purpose}\n\nExplain the unpruned tree's results, and how each ensemble improves on a "
        "single tree. Recommend a model, and give one drawback of your choice."
    )
    winner = "the random forest" if forest_wins else "the boosted trees"
    choice = "the pruned tree" if explained else winner
    reason = (
        f"Its few rules can be applied and explained, and it gives up only {(best - tree) / 1000} "
        f"of test AUC to {winner}. Its drawback is instability: new data may give different splits."
        if explained
        else f"Only the ranking matters, and a test AUC of 0.{best} is the highest, against "
        f"0.{tree} for the pruned tree. The other ensemble is close enough to be defensible. The "
        "drawback is that no single set of rules can be read, so I would check the model with "
        "importance and partial dependence plots."
    )
    answer = (
        "The unpruned tree overfits. It has memorised noise, so it is nearly perfect on the "
        "training rows and the worst on new ones.\n\nA forest averages deep trees, each grown on "
        "a bootstrap sample with a random choice of predictors at each split, which reduces "
        "variance. Boosting adds small trees in turn, each correcting the errors so far, which "
        f"mainly reduces bias.\n\nI recommend {choice}. {reason}"
    )
    checklist = [
        "Names overfitting, citing the gap between the unpruned tree's two AUCs.",
        "Says that a forest averages many decorrelated trees, to reduce variance.",
        "Says that boosting fits trees in turn to the errors that remain.",
        f"Recommends {choice if explained else 'an ensemble'}, from the test AUC and the purpose.",
        "Gives a drawback of the chosen model.",
    ]
    return Task("15_bagging_forests_boosting", prompt, answer, checklist)
