"""Answer every question from its printed prompt alone, without treelab's formulas.

Each solver runs twice: at full precision, where it must reproduce the key, and with `r` rounding
every step to four decimals, as a candidate would, where it must still be marked right.
"""

import re
from itertools import combinations, pairwise, product
from math import comb, exp, floor, log, sqrt
from statistics import fmean, pvariance

import numpy as np
import pytest
from sklearn import metrics

from treelab.explain.markup import plain

NUMBER = r"(-?\d+(?:\.\d+)?)"


class Paper:
    """What a candidate can see."""

    def __init__(self, question):
        self.text = plain(question.prompt)
        lines = [line for line in self.text.split("\n") if line.startswith("|")]
        cells = [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]
        self.header, self.cells = cells[0] if cells else [], cells[2:]
        self.rows = [numbers(" ".join(row)) for row in self.cells]
        self.choices = dict(re.findall(r"(?m)^- \((\w)\) (.*)$", self.text))

    def __contains__(self, words):
        return words in self.text

    def __call__(self, pattern, default=None):
        """The numbers that stand where `pattern` has a #."""
        found = re.search(re.escape(pattern).replace(r"\#", NUMBER), self.text)
        if not found:
            assert default is not None, pattern
            return default
        values = [float(value) for value in found.groups()]
        return values[0] if len(values) == 1 else values

    @property
    def nodes(self):
        return [row[1:] for row in self.rows]

    @property
    def node(self):
        return self("holds # low, # medium and # high", []) or self("holds # N and # P")

    @property
    def costs(self):
        return self("positive costs #"), self("negative costs #"), self("P still costs #", 0)

    @property
    def by_age(self):
        return list(zip(numbers(" ".join(self.header)), *self.rows, strict=True))

    @property
    def record(self):
        pairs = re.findall(r"(\w+) (\w+)(?=,| and|\?)", self.text.rpartition(" with ")[2])
        return {name: int(value) if value.isdigit() else value for name, value in pairs}


def numbers(text):
    return [float(value) for value in re.findall(NUMBER, text)]


def only(items):
    (item,) = items
    return item


def least(scores):
    best = min(scores.values())
    return only(key for key, score in scores.items() if score < best + 1e-9)


def mixed(p, r, counts):
    """The impurity that the prompt asks for."""
    shares = [r(count / sum(counts)) for count in counts if count]
    if "entropy" not in p:
        return r(1 - sum(r(share**2) for share in shares))
    base = 2 if "base-2" in p else exp(1)
    return r(-sum(r(share * r(log(share, base))) for share in shares))


def after(p, r, children):
    rows = sum(map(sum, children))
    return sum(r(r(sum(child) / rows) * mixed(p, r, child)) for child in children)


def fall(p, r, children):
    return mixed(p, r, np.sum(children, axis=0).tolist()) - after(p, r, children)


def labelled_cost(p, node):
    fp, fn, _ = p.costs
    return min(node[0] * fp, node[1] * fn)


def squares(values):
    return len(values) * pvariance(values)


def rate(p, r, tp, fp, fn, tn):
    asked = p.text.rpartition("hat is ")[2]
    precision, recall = r(tp / (tp + fp)), r(tp / (tp + fn))
    rates = {
        "precision": precision,
        "recall": recall,
        "specificity": tn / (tn + fp),
        "false positive rate": 1 - r(tn / (tn + fp)),
        "F1": 2 / (r(1 / precision) + r(1 / recall)),
    }
    return only(value for name, value in rates.items() if name in asked)


# Impurity and splits


def solve_gini(p, r):
    return mixed(p, r, p.node)


def solve_error_rate(p, r):
    return 1 - r(sum(map(max, p.nodes)) / np.sum(p.nodes))


def solve_deviance(p, r):
    total = -2 * sum(n * r(log(r(n / sum(leaf)))) for leaf in p.nodes for n in leaf)
    return total / (np.sum(p.nodes) - len(p.nodes)) if "mean deviance" in p else total


def solve_gini_backwards(p, r):
    rows, pure = int(p("among the # rows")), p("pure node of #", 0)
    shown = p("impurity is #", 0) or p("impurity #")
    gaps = {k: abs(2 * k * (rows - k) / rows / (rows + pure) - shown) for k in range(rows // 2)}
    return least(gaps)


def solve_gini_gain(p, r):
    return fall(p, r, p.nodes)


def solve_split_impurity(p, r):
    return after(p, r, p.nodes)


def solve_rpart_improve(p, r):
    return np.sum(p.nodes) * fall(p, r, p.nodes)


def candidates(p):
    return {cells[0]: [row[:2], row[2:]] for cells, row in zip(p.cells, p.rows, strict=True)}


def solve_best_split(p, r):
    return least({name: after(p, r, children) for name, children in candidates(p).items()})


def cuts(rows):
    for low, high in pairwise(sorted(age for age, _ in rows)):
        sides = [[y for age, y in rows if age <= low], [y for age, y in rows if age >= high]]
        yield (low + high) / 2, sides


def solve_best_cut(p, r):
    rows = list(zip(map(float, p.header[1:]), p.cells[0][1:], strict=True))
    counted = {c: [[s.count("N"), s.count("P")] for s in sides] for c, sides in cuts(rows)}
    return least({cut: after(p, r, children) for cut, children in counted.items()})


def solve_best_regression_cut(p, r):
    return least({cut: sum(map(squares, sides)) for cut, sides in cuts(p.by_age)})


def solve_count_splits(p, r):
    levels = range(int(p("region with #")))
    groups = sum(len(list(combinations(levels, size))) for size in levels[1:]) / 2
    return p("have # numeric", 1) * (p("# distinct") - 1) + groups + p("grade with #", 1) - 1


# Priors


def sample_and_leaf(p, r):
    if "sample has" not in p:
        return p("up # of the training sample, and # of")
    return [r(rare / (rest + rare)) for rest, rare in (p("has # N and # P"), p.node)]


def solve_prior_adjustment(p, r):
    sample, leaf, target = (r(x / (1 - x)) for x in [*sample_and_leaf(p, r), p("# of the target")])
    odds = r(leaf * target / sample)
    return odds / (1 + odds)


def solve_prior_decision(p, r):
    chance, (fp, fn, _) = solve_prior_adjustment(p, r), p.costs
    return "P" if (1 - chance) * fp < chance * fn else "N"


def solve_prior_to_flip(p, r):
    sample, leaf, cut = (r(x / (1 - x)) for x in [*sample_and_leaf(p, r), p("is above #")])
    odds = r(cut * sample / leaf)
    return odds / (1 + odds)


def solve_three_class_prior(p, r):
    joint = [r(leaf * r(new / old)) for leaf, old, new in zip(*p.rows, strict=True)]
    band = only(k for k, name in enumerate(p.header[1:]) if f"of {name} severity" in p)
    return joint[band] / sum(joint)


# Costs


def call_costs(p, chance):
    fp, fn, tp = p.costs
    return {"N": chance * fn, "P": (1 - chance) * fp + chance * tp}


def crossing(gap):
    """Where a straight line is 0."""
    return gap(0) / (gap(0) - gap(1))


def solve_cost_threshold(p, r):
    return crossing(lambda x: call_costs(p, x)["P"] - call_costs(p, x)["N"])


def solve_cost_decision(p, r):
    return least(call_costs(p, p("of P is #")))


def solve_expected_cost(p, r):
    return min(call_costs(p, p("of P is #")).values())


def solve_cost_to_flip(p, r):
    x, tp = r(p.node[1] / sum(p.node)), p("calling P costs #", 0)
    return crossing(
        lambda c: (1 - x) * p("positive costs #", c) + x * (tp - p("negative costs #", c))
    )


def solve_three_class_decision(p, r):
    loss = np.array(p.rows) if p.header[1].startswith("Call") else np.array(p.rows).T
    costs = p("are # for low, # for medium and # for") @ loss
    return least(dict(zip(["low", "medium", "high"], costs, strict=True)))


def solve_node_risk(p, r):
    return sum(labelled_cost(p, node) for node in p.nodes or [p.node])


def solve_cost_reduction(p, r):
    children = p.nodes
    if not children:
        child = p("gets # N and # P")
        children = [child, np.subtract(p("with # N and # P"), child)]
    return labelled_cost(p, np.sum(children, axis=0)) - sum(labelled_cost(p, c) for c in children)


def solve_best_cost_split(p, r):
    return least({k: sum(labelled_cost(p, c) for c in both) for k, both in candidates(p).items()})


# Rare classes


def solve_accuracy_trap(p, r):
    rows, rare = p("Of # rows, # are")
    flagged, caught = p("calls # rows P, and #", [0, 0])
    accuracy = r(1 - (flagged - caught + rare - caught) / rows)
    return r(1 - rare / rows) - accuracy if "exceed" in p else accuracy


def solve_balancing_weight(p, r):
    rows, rare = p("Of # rows, # are")
    x, share = r(rare / rows), p("makes P # of", 0.5)
    return crossing(lambda w: x * w - share * (x * w + (1 - x) * p("N has weight #")))


def weighed(p, node):
    return [node[0] * p("N has weight #"), node[1] * p("P has weight #")]


def solve_weighted_impurity(p, r):
    return mixed(p, r, weighed(p, p.node))


def solve_weighted_gain(p, r):
    return fall(p, r, [weighed(p, node) for node in p.nodes])


def solve_resampled_size(p, r):
    rows, rare = np.multiply(p("Of # rows, # are"), 0.8 if "fifth" in p else 1)
    per_p = p("# N for each P")
    return (rows - rare) * (1 + 1 / per_p) if "oversampled" in p else rare * (1 + per_p)


def solve_undo_resampling(p, r):
    odds = r(r(p.node[1] / p.node[0]) / p("1 in #", 1) / p("appears #", 1))
    return odds / (1 + odds)


# Trees


class Outline:
    """An indented tree, in the course's layout or in R's."""

    def __init__(self, p):
        self.test, self.counts, self.children, above = {}, {}, {}, []
        ours = re.findall(r"(?m)^( *)\[(\d+)\] (.*?): .*?\((\d+), (\d+)\)", p.text)
        for indent, node, test, *counts in ours:
            del above[len(indent) // 2 :]
            self.add(int(node), above[-1] if above else None, test, map(int, counts))
            above.append(int(node))
        for node, test, rows, share in re.findall(
            r"(\d+)\) (.*?) (\d+) +\d+ \w+ \(\S+ (\S+)\)", p.text
        ):
            yes = round(int(rows) * float(share))
            self.add(int(node), int(node) // 2, test, [int(rows) - yes, yes])
        self.root, self.fn = min(self.counts), p("and # for a false negative", 1)

    def add(self, node, parent, test, counts):
        self.test[node], self.counts[node], self.children[node] = test, list(counts), []
        self.children.get(parent, []).append(node)

    def subtrees(self, node):
        """The leaves of every way to prune the branch at `node`; the unpruned one comes last."""
        ways = [self.subtrees(child) for child in self.children[node]]
        return [[node], *(left + right for left, right in product(*ways))] if ways else [[node]]

    def risk(self, leaves):
        return sum(min(self.counts[leaf][0], self.fn * self.counts[leaf][1]) for leaf in leaves)


def passes(test, record):
    name, sign, value = re.fullmatch(r"(\w+) ?(<|>=|in|not in) ?(.*)", test).groups()
    if "in" in sign:
        return (record[name] in value) == (sign == "in")
    return (record[name] < float(value)) == (sign == "<")


def solve_cost_complexity(p, r):
    tree, node = Outline(p), p("node # is made", -1)
    ways = tree.subtrees(0)
    leaves = max((way for way in ways if node in way), key=len, default=ways[-1])
    return tree.risk(leaves) + p("alpha = #") * len(leaves)


def solve_weakest_link(p, r):
    tree = Outline(p)
    *smaller, whole = tree.subtrees(0)
    return min((tree.risk(way) - tree.risk(whole)) / (len(whole) - len(way)) for way in smaller)


def solve_prune_at_alpha(p, r):
    tree = Outline(p)
    ways = {tuple(way): tree.risk(way) + p("alpha = #") * len(way) for way in tree.subtrees(0)}
    return tree.risk(least(ways))


def solve_validation_pruning(p, r):
    tree, held = Outline(p), {row[0]: row[1:] for row in p.rows}

    def errors(node):
        wrong = int(np.argmin(tree.counts[node]))
        return sum(held[leaf][wrong] for leaf in tree.subtrees(node)[-1])

    return min(sum(map(errors, way)) for way in tree.subtrees(0))


def solve_subtree_for_alpha(p, r):
    alpha = p("alpha = #", 0) or p("cp = #") * p.rows[0][0]
    return least({size: rss + alpha * size for size, rss in p.by_age})


def solve_alpha_to_prune(p, r):
    rss, size = dict(p.by_age), p("with # leaves")
    best = [a for a in range(200) if all(rss[size] + a * size <= rss[k] + a * k for k in rss)]
    return best[-1 if "largest" in p else 0] / (rss[1] if "cp" in p else 1)


def solve_cp_and_alpha(p, r):
    rest, rare = p("on # N and # P")
    root = min(rest, rare * p("and # for a false negative", 1))
    return p("cp = #", 0) * root or p("alpha = #") / root


def solve_route_record(p, r):
    tree = Outline(p)
    node = tree.root
    while tree.children[node]:
        node = only(child for child in tree.children[node] if passes(tree.test[child], p.record))
    return tree.counts[node][1] / sum(tree.counts[node])


def solve_rpart_counts(p, r):
    counts, node, k = Outline(p).counts, int(p("in node #")), int("are Yes?" in p)
    return counts[node][k] if node in counts else counts[node // 2][k] - counts[node ^ 1][k]


def solve_rpart_measure(p, r):
    tree = Outline(p)
    leaves = [tree.counts[leaf] for leaf in tree.subtrees(1)[-1]]
    fp, tp = np.sum([leaf for leaf in leaves if leaf[1] > leaf[0]], axis=0)
    return rate(p, r, tp, fp, tree.counts[1][1] - tp, tree.counts[1][0] - fp)


def solve_importance(p, r):
    removed = [np.prod(row[1:]) for row in p.rows]
    own = [x for x, cells in zip(removed, p.cells, strict=True) if f"that of {cells[1]}?" in p]
    return sum(own) / sum(removed)


def cp_rows(p):
    return [numbers(line)[1:] for line in re.findall(r"(?m)^\d+ 0\..*$", p.text)]


def solve_cp_table_choice(p, r):
    *_, xerror, xstd = min(cp_rows(p), key=lambda row: row[3])
    limit = xerror + xstd * ("one-standard-error" in p)
    return 1 + min(row[1] for row in cp_rows(p) if row[3] <= limit)


def solve_cp_table_error(p, r):
    if "prune(" in p:
        row = min(cp_rows(p), key=lambda row: row[2] + p("cp = #") * row[1])
    else:
        row = only(row for row in cp_rows(p) if row[1] + 1 == p("with # leaves"))
    root, rows = p("error: #/#")
    return round(row[2 if "training" in p else 3] * root) / rows


def predicted(tree, record):
    while match := re.search(r"\(?if (\w+ < \d+) then (\d) else (\d)(?:\)|$)", tree):
        tree = tree.replace(match[0], match[2] if passes(match[1], record) else match[3], 1)
    return tree


def mapped(tree, down, across):
    def inside(band):
        return numbers(band)[0] - bool(re.match(r"\w+ < ", band))

    return [
        [predicted(tree, {"age": inside(x), "mileage": inside(y)}) for x in across] for y in down
    ]


def solve_tree_to_partition(p, r):
    bands = re.search(r"rows are (.*?)\. Its columns are (.*?)\.", p.text).groups()
    cells = mapped(p.text.split("\n")[2], *(re.split(", | and ", axis) for axis in bands))
    return only(k for k, text in p.choices.items() if text == " / ".join(map(" ".join, cells)))


def solve_partition_to_tree(p, r):
    down, cells = [row[0] for row in p.cells], [row[1:] for row in p.cells]
    return only(k for k, tree in p.choices.items() if mapped(tree, down, p.header[1:]) == cells)


# Evaluation


def solve_confusion_measure(p, r):
    cell = {}
    for cells, row in zip(p.cells, p.rows, strict=True):
        for name, count in zip(p.header[1:], row, strict=True):
            cell["".join(words[-1] for words in sorted([cells[0], name]))] = count  # call, truth
    return rate(p, r, cell["PP"], cell["PN"], cell["NP"], cell["NN"])


def solve_precision_from_rates(p, r):
    alarms, hits = p("= (#, #)", []) or (1 - p("specificity #"), p("sensitivity #"))
    caught = r(p("makes up #") * hits)
    return caught / (caught + r((1 - p("makes up #")) * alarms))


def scored(p):
    truth = np.repeat([0, 1] * len(p.rows), np.array(p.nodes, int).ravel())
    return truth, np.repeat([row[0] for row in p.rows], np.array(p.nodes, int).sum(axis=1))


def solve_cutoff(p, r):
    truth, score = scored(p)
    tn, fn, fp, tp = np.bincount(truth + 2 * (score > p("strictly above #")), minlength=4)
    return rate(p, r, tp, fp, fn, tn)


def solve_auc(p, r):
    x, y, _ = metrics.roc_curve(*scored(p))
    corners = pairwise((r(across), r(up)) for across, up in zip(x, y, strict=True))
    return sum(r((x1 - x0) * (y0 + y1) / 2) for (x0, y0), (x1, y1) in corners)


def solve_lift(p, r):
    truth, score = scored(p)
    return r(truth[np.argsort(-score)[: int(p("The # rows"))]].mean()) / r(truth.mean())


def solve_held_out_cost(p, r):
    (truth, score), (fp, fn, _) = scored(p), p.costs
    flagged = (1 - score) * fp < score * fn
    return r(np.mean(flagged * (1 - truth))) * fp + r(np.mean(~flagged * truth)) * fn


# Regression and ensembles


def leaf_of(p, age):
    return [row[1:] for row in p.by_age if (row[0] < p("age < #")) == (age < p("age < #"))]


def solve_leaf_mean(p, r):
    return np.mean(leaf_of(p, p("at age #")))


def solve_split_rss(p, r):
    def shortcut(values):
        return np.sum(np.square(values)) - np.size(values) * r(r(np.mean(values)) ** 2)

    left = shortcut(leaf_of(p, 0)) + shortcut(leaf_of(p, 99))
    return shortcut(p.rows[0]) - left if "reduce" in p else left


def solve_poisson_rate(p, r):
    _, years, claims = np.sum(p.rows, axis=0)
    if "shrunk" in p:  # a credibility-weighted mean
        overall = p("has # claims a year")
        credibility = r(years / (years + 1 / overall))
        return credibility * r(claims / years) + (1 - credibility) * overall
    return r(claims / years) * p("for # months", 12) / 12


def solve_poisson_deviance(p, r):
    def likelihood(claims, mean):
        return (claims * r(log(mean)) if claims else 0) - mean

    return 2 * sum(likelihood(y, y) - likelihood(y, t * p("predicts #")) for t, y in p.rows)


def solve_vote_against_average(p, r):
    chances = numbers(re.search(r"of P: (.*?)\. The", p.text)[1])
    calls = (np.median(chances) > 0.5, r(fmean(chances)) > 0.5)
    return {(1, 1): "both", (1, 0): "vote only", (0, 1): "average only", (0, 0): "neither"}[calls]


def solve_out_of_bag_prediction(p, r):
    mean = r(fmean(row[-1] for row in p.rows if p("for policy #") not in row[1:-1]))
    return (p("really cost #") - mean) ** 2 if "squared" in p else mean


def solve_out_of_bag_count(p, r):
    chance = 1
    for _ in range(int(p("on # draws"))):
        chance = r(chance * r(1 - 1 / p("from # policies")))
    return chance * p("Each of #")


def solve_forest_candidates(p, r):
    total, strong = map(int, p("has # predictors, of which #"))
    tried = int(p("considers # of", floor(sqrt(total))))
    ways = [comb(strong, k) * comb(total - strong, tried - k) for k in range(1, tried + 1)]
    return sum(r(way / comb(total, tried)) for way in ways)


def solve_bagged_variance(p, r):
    trees = int(p("averages #"))
    correlations = np.where(np.eye(trees), 1, p("correlation #"))
    return r(correlations.mean()) * (p("has variance #", 0) or p("deviation #") ** 2)


def solve_boosting_step(p, r):
    claim, fit = only(row[1:] for row in p.by_age if row[0] == p("aged #"))
    fit += r(p("shrinkage #") * r(fmean(y - so_far for y, so_far in leaf_of(p, p("aged #")))))
    return claim - fit if "what is the residual" in p else fit


def solve_boosted_prediction(p, r):
    leaves = [yes if passes(test, p.record) else no for _, test, yes, no in p.cells]
    return p("starts from #") + sum(p("shrinkage #") * float(leaf) for leaf in leaves)


solve_entropy, solve_information_gain = solve_gini, solve_gini_gain
solve_rpart_route = solve_route_record


def test_the_prompt_alone_leads_to_the_key(drawn):
    solve = globals()["solve_" + drawn[0].kind.replace("-", "_")]
    for question in drawn:
        paper = Paper(question)
        exact, carried = solve(paper, lambda x: x), solve(paper, lambda x: round(x, 4))
        if question.form == "number":
            assert exact == pytest.approx(float(question.answer), abs=1e-9), question
            carried = f"{carried:.4f}"
        else:
            assert exact == question.answer, question
        assert question.mark(carried).correct, (question, carried, float(exact))
