"""What the instructor's notes say of a picture or an explorer, which nbval cannot see."""

import re

import treelab as tl
from treelab.course import copying, sheets


def opened(number, explorer=0):
    """Run a lab as far as one of its explorers. Return that, and the lab's variables."""
    (path,) = copying.source().glob(f"exercises/labs/lab{number}_*.ipynb")
    cells = [cell for cell in sheets.read(path)["cells"] if cell["cell_type"] == "code"]
    lines = [line.rstrip() for cell in cells for line in cell["source"]]
    place = [i for i, line in enumerate(lines) if line.startswith("tl.explore.")][explorer]
    scope = {"__name__": "__main__"}
    exec("\n".join(line for line in lines[:place] if not line.startswith("tl.")), scope)
    return eval(lines[place], scope), scope


def numbers(explorer):
    return re.findall(r"\d+(?:\.\d+)?", explorer.scene.headline.replace(",", ""))


def test_screening_claims():
    explorer, lab = opened(1)
    tree = lab["model"].tree_
    assert [tree.label(leaf) for leaf in tree.leaves()].count("yes") == 1
    assert tree.counts[6].tolist() == [73, 9] and "theft" in tree.condition(6)
    explorer.buttons["from_costs"].click()
    assert {"140", "284", "1607"} <= set(numbers(explorer))
    assert all("1572" in numbers(explorer.set(threshold=cut)) for cut in (0.11, 0.3))


def test_first_question():
    explorer, _ = opened(2)
    assert "For A: Entropy. For B: Gini, Cost." in explorer.scene.headline
    assert "For A: Entropy, Cost. For B: Gini." in explorer.set(fn=9).scene.headline
    assert "For B: Gini, Entropy, Cost." in explorer.set(fn=5, a_p=1).scene.headline


def test_oversampled_study():
    explorer, lab = opened(3)
    assert lab["model"].tree_.counts[[4, 5]].tolist() == [[51, 63], [23, 299]]
    for chance, prior, call in [(0.72, 0.04, "N"), (0.73, 0.04, "P"), (0.55, 0.09, "P")]:
        assert f"Call {call}" in explorer.set(probability=chance, target_prior=prior).scene.headline


def test_wildfire_alerts():
    explorer, lab = opened(4)
    plain = tl.TreeClassifier(max_depth=2).fit(lab["X"], lab["y"]).tree_
    assert plain.counts[[1, 2, 6]].tolist() == [[9487, 5], [493, 15], [6, 3]]
    assert {plain.label(leaf) for leaf in plain.leaves()} == {"no"}
    assert "7 missed" in explorer.scene.headline
    by_weight = explorer.set(weight=100).scene.headline
    assert explorer.set(weight=1, use_costs=True).scene.headline == by_weight
    assert explorer.set(weight=100).scene.headline != by_weight


def test_caravan_mailing():
    explorer, _ = opened(5)
    assert "car_premium" not in explorer.scene.headline  # or it would open on the answer
    train = explorer.draft.train
    stump = tl.TreeClassifier(max_depth=1).fit(train.X, train.y).tree_
    assert stump.condition(1) == "car_premium < 5.5"


def test_size_of_the_rulebook():
    explorer, lab = opened(6, explorer=1)
    small = lab["small"]
    assert small.risk[[0, 1, 2, 6]].tolist() == [120, 40, 32, 16]
    assert small.pruning_path().alpha.tolist() == [48, 22, 7, 0]
    assert small.prune(alpha=10).n_leaves == small.prune(alpha=21.5).n_leaves == 3
    for button, leaves in [("min", "17"), ("1se", "3")]:
        explorer.buttons[button].click()
        assert numbers(explorer)[0] == leaves
