"""The tree-fitting kinds, answered from the student's notebook with scikit-learn alone."""

import re

import pytest
from sklearn.metrics import recall_score
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from treelab import homework


def probability(prompt, data, limits):
    X, y = data.iloc[:, :3], data.fraud == "yes"
    prior = int(re.search(r"(\d+)%", prompt)[1]) / 100
    weights = {False: (1 - prior) / sum(~y), True: prior / sum(y)}
    model = DecisionTreeClassifier(class_weight=weights, **limits).fit(X, y)
    return model.predict_proba(X)[row(prompt), 1]


def cost(prompt, data, limits):
    X, y = data.iloc[:, :3], data.fraud == "yes"
    fp, fn = map(int, re.search(r"(\d+) for a false alarm and (\d+)", prompt).groups())
    model = DecisionTreeClassifier(class_weight={False: fp, True: fn}, **limits).fit(X, y)
    flagged = model.predict(X)
    return fp * sum(flagged & ~y) + fn * sum(~flagged & y)


def recall(prompt, data, limits):
    X, y = data.iloc[:, :3], data.fraud == "yes"
    model = DecisionTreeClassifier(class_weight="balanced", **limits).fit(X, y)
    return recall_score(y, model.predict(X))


def pruning(prompt, data, limits):
    tree = DecisionTreeClassifier(**limits).fit(data.iloc[:, :3], data.fraud).tree_
    errors = (tree.value[:, 0].min(axis=1) * tree.n_node_samples).round()
    alpha = float(re.search(r"cp = ([\d.]+\d)", prompt)[1]) * errors[0]

    def best(node):
        leaf = errors[node] + alpha, 1
        if tree.children_left[node] < 0:
            return leaf
        left, right = best(tree.children_left[node]), best(tree.children_right[node])
        return min(leaf, (left[0] + right[0], left[1] + right[1]))

    return best(0)[1]


def claim_rate(prompt, data, limits):
    X = data[["age", "power"]]
    model = DecisionTreeRegressor(criterion="poisson", **limits)
    return model.fit(X, data.claims / data.years, data.years).predict(X)[row(prompt)]


def row(prompt):
    return int(re.search(r"in row (\d+)", prompt)[1])


@pytest.mark.parametrize("solve", [probability, cost, recall, pruning, claim_rate])
def test_the_key_agrees_with_scikit_learn(tmp_path, solve):
    kind = "your-data-" + solve.__name__.replace("_", "-")
    asked = [f"[[question]]\nkind = '{kind}'\ndifficulty = {level}\n" for level in (1, 2, 3)]
    (tmp_path / "hw.toml").write_text("variants = 4\n" + "".join(asked), encoding="utf-8")
    key = homework.build(tmp_path / "hw.toml", tmp_path, secret=0)
    posted = (tmp_path / "student" / "hw.ipynb").read_text(encoding="utf-8")
    assert "data3 = hw.data(3)" in posted
    pool = re.search(r'pool=\\"(.*?)\\"', posted)[1]
    for student_id in range(6):
        hw = homework.Paper(student_id, build=key.build, version=1, pool=pool)
        for number, variant in enumerate(key.paper(student_id), 1):
            prompt = hw.question(number)
            depth, least = re.search(r"at most (\d+), and at least (\d+)", prompt).groups()
            limits = {"max_depth": int(depth), "min_samples_leaf": int(least), "random_state": 0}
            assert variant.key.mark(solve(prompt, hw.data(number), limits)).correct


def test_a_quiz_leaves_out_questions_that_need_data_and_says_which(tmp_path):
    kinds = ["cost-threshold", "your-data-cost"]
    asked = "".join(f"[[question]]\nkind = '{kind}'\n" for kind in kinds)
    (tmp_path / "hw.toml").write_text("variants = 1\n" + asked, encoding="utf-8")
    homework.build(tmp_path / "hw.toml", tmp_path, secret=0)
    path, left_out = homework.export(tmp_path, "moodle")
    assert left_out == [2] and b"Question 2" not in path.read_bytes()
