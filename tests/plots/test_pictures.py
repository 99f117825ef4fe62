import subprocess
import sys
from itertools import combinations

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb

import treelab as tl
from treelab import plots
from treelab.plots import look

COSTS = tl.Costs(fp=1, fn=5)
TYPED = tl.Split("claim < 5000", [80, 2], tl.Split("age < 25", [4, 6], [6, 2]))
Y = np.repeat(["N", "P", "N", "P"], [80, 2, 10, 8])
P = np.repeat([2 / 82, 8 / 18], [82, 18])
CALLS = np.where(P > 0.2, "P", "N")
X_CLAIMS, Y_CLAIMS = tl.datasets.claims(2000)


def drawn(picture, gid):
    (artist,) = [a for a in picture.ax.get_children() if a.get_gid() == gid]
    return artist


def said(picture, gid):
    return drawn(picture, gid).get_text()


def points(picture, label):
    (line,) = [line for line in picture.ax.lines if line.get_label().startswith(label)]
    return line.get_xydata()


def legend(picture):
    return [text.get_text() for text in picture.ax.get_legend().get_texts()]


def everything_said(picture):
    return "\n".join(text.get_text() for text in picture.ax.texts)


@pytest.fixture(scope="module")
def pruned():
    return tl.TreeClassifier(costs=COSTS, cp="1se", cv=5).fit(X_CLAIMS, Y_CLAIMS)


@pytest.fixture(scope="module")
def comparison():
    return tl.compare_remedies(X_CLAIMS, Y_CLAIMS, COSTS, cv=2, repeats=1)


def test_every_plot_uses_the_given_axes_and_changes_no_setting(pruned, comparison):
    arguments = {
        "tree": [pruned],
        "partition": [tl.tree_from_counts(TYPED)],
        "pruning_curve": [pruned],
        "importances": [pruned],
        "remedies": [comparison],
        "impurity_curves": [],
        "lines": [pd.DataFrame({"cost": [3, 2]})],
        "action_costs": [0.18, COSTS],
        "confusion_matrix": [Y, CALLS],
        "cost_curve": [Y, P, COSTS],
    } | dict.fromkeys(["roc", "precision_recall", "gain", "lift", "calibration"], [Y, P])
    assert set(arguments) == set(plots.__all__) - {"Picture", "panels"}
    settings = matplotlib.rcParams.copy()
    for name, given in arguments.items():
        left, right = plots.panels(2)
        picture = getattr(plots, name)(*given, ax=right)
        assert picture.ax is right and right.has_data() and not left.has_data(), name
        assert picture.axes == [left, right]
        assert picture.png().startswith(b"\x89PNG")
    assert dict.items(matplotlib.rcParams) == dict.items(settings)


def test_a_hand_plot_loads_neither_pyplot_nor_the_fitting_libraries():
    script = (
        "import sys, treelab as tl; tl.plots.impurity_curves().png();"
        "tl.plots.tree(tl.tree_from_counts([9, 1])).png();"
        "print({'matplotlib.pyplot', 'sklearn', 'numba'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"set()"


def test_a_picture_shows_itself_once_unless_pyplot_will(monkeypatch):
    shown = []
    monkeypatch.setattr("IPython.display.display", lambda bundle, raw: shown.append(bundle))
    picture = plots.impurity_curves()
    picture._ipython_display_()
    assert [(set(b), b["text/plain"]) for b in shown] == [
        ({"image/png", "text/plain"}, "<treelab picture>")
    ]
    picture.figure.canvas.manager = object()
    picture._ipython_display_()
    assert len(shown) == 1


def test_a_tree_shows_true_counts_with_weighted_mass_apart():
    picture = plots.tree(tl.tree_from_counts(TYPED, class_weight="balanced"))
    assert said(picture, "body 0") == "90 / 10 rows\np(P) 0.100\nweighted\n50 / 50"
    assert said(picture, "condition 1") == "claim < 5000"
    assert [said(picture, f"label {node}") for node in (1, 3, 4)] == ["call N", "call P", "call P"]
    assert "weighted" not in everything_said(plots.tree(tl.tree_from_counts(TYPED, costs=COSTS)))


def test_a_root_is_drawn_with_its_class_bar():
    picture = plots.tree(tl.tree_from_counts([90, 10]))
    assert "1 leaf: the root" in everything_said(picture)
    (boxes,) = picture.ax.collections
    blue, red = (np.ptp(path.vertices[:, 0]) for path in boxes.get_paths()[-2:])
    assert blue / red == pytest.approx(9)
    assert tuple(boxes.get_facecolor()[-1, :3]) == to_rgb(look.RED)


def test_the_positive_class_is_last_and_red_however_it_sorts():
    model = tl.TreeClassifier(costs=tl.Costs(fp=1, fn=5, positive="fraud"))
    picture = plots.tree(model.fit(P[:, None], np.where(Y == "P", "fraud", "ok")))
    assert said(picture, "body 2") == "10 / 8 rows\np(fraud) 0.444"
    assert look.class_colours(["fraud", "ok"], 0) == [look.RED, look.BLUE]


def test_a_claim_frequency_tree_shows_rates_and_exposure():
    model = tl.TreeRegressor("poisson", shrink=0).fit([[0], [1]], [1, 3], exposure=[10, 6])
    picture = plots.tree(model)
    assert (said(picture, "label 2"), said(picture, "body 2")) == ("rate 0.5", "1 row\nexposure 6")


def test_a_highlighted_route_is_drawn_over_the_other_branches():
    tree = tl.tree_from_counts(TYPED)
    branches, _ = plots.tree(tree, highlight=tree.path(3)).ax.collections
    lit = [tuple(colour[:3]) == to_rgb(look.INK) for colour in branches.get_colors()]
    assert lit == [False, False, True, True]


@pytest.mark.parametrize("depth", [2, 3, 6])
def test_long_names_neither_collide_nor_leave_the_page(depth):
    X = X_CLAIMS.rename(columns=lambda name: f"the policyholder's stated {name} at inception")
    model = tl.TreeClassifier(costs=COSTS, max_depth=depth, min_samples_leaf=5).fit(X, Y_CLAIMS)
    picture = plots.tree(model, numbers=True)
    renderer = FigureCanvasAgg(picture.figure).get_renderer()
    boxes = [text.get_window_extent(renderer) for text in picture.ax.texts]
    assert depth < 6 or model.n_leaves_ >= 30
    assert not any(a.fully_overlaps(b) for a, b in combinations(boxes, 2))
    assert all(picture.figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert picture.figure.get_figwidth() < 14
    assert min(text.get_size() for text in picture.ax.texts) == pytest.approx(10)


@pytest.mark.parametrize("layout", ["diagram", "outline"])
def test_a_cut_condition_keeps_its_sign(layout):
    levels = [f"a long level name, number {k}" for k in range(30)]
    X = pd.DataFrame({"very " * 60 + "long": levels * 20})
    model = tl.TreeClassifier().fit(X, np.arange(600) % 2)
    picture = plots.tree(model, layout=layout)
    tests = [" ".join(said(picture, f"condition {node}").split()) for node in (1, 2)]
    assert all(" in {" in test for test in tests)
    assert sum("not in" in test for test in tests) == 1


def test_a_trees_text_grows_with_its_axes():
    sizes = []
    for stretch in (1, 2):
        (ax,) = plots.panels(1, size=(4, 3))
        picture = plots.tree(tl.tree_from_counts(TYPED), ax=ax)
        picture.figure.set_size_inches(4 * stretch, 3 * stretch)
        picture.png()
        sizes.append(drawn(picture, "body 0").get_size())
    natural_height = plots.tree(tl.tree_from_counts(TYPED)).figure.get_figheight()
    assert sizes[0] == pytest.approx(10 * 3 / natural_height, rel=0.05)  # it fills the 3 inches
    assert sizes[1] / sizes[0] == pytest.approx(2, rel=0.05)


def test_a_huge_tree_is_cut_off_and_accounts_for_every_leaf():
    model = tl.TreeClassifier().fit(np.arange(1500)[:, None], np.arange(1500) % 2)
    picture = plots.tree(model, max_leaves=10)
    assert "1,500 leaves, cut off at 10 branches" in everything_said(picture)
    assert "(1,491 leaves below)" in everything_said(picture)


def test_dollars_and_underscores_stay_text(tmp_path):
    name, label = r"from $5 to $\frac", "_$a^$"
    X, y = pd.DataFrame({name: P}), np.where(Y == "P", label, "ok")
    costs = tl.Costs(fp=1, fn=5, positive=label)
    model = tl.TreeClassifier(costs=costs).fit(X, y)
    for picture, expected in [
        (plots.tree(model), name),
        (plots.tree(model, layout="outline"), name),
        (plots.partition(model, X, y), name),
        (plots.importances(model), name),
        (plots.confusion_matrix(y, model.predict(X), positive=label), label),
        (plots.roc(y, {"_" + name: P}, positive=label), name),
        (plots.action_costs(0.2, costs), label),
    ]:
        with matplotlib.rc_context({"svg.fonttype": "none"}):
            picture.save(tmp_path / "picture.svg")
        assert expected in (tmp_path / "picture.svg").read_text(encoding="utf-8")


def test_impurity_peaks_where_the_weighted_classes_balance():
    for weights, share in [(None, 0.5), ([1, 9], 0.1)]:
        picture = plots.impurity_curves(weights=weights)
        for criterion, height in [("gini", 0.5), ("entropy", 1), ("error", 0.5)]:
            curve = drawn(picture, criterion).get_xydata()
            assert curve[curve[:, 1].argmax()] == pytest.approx([share, height])


def test_the_gain_is_the_drop_to_the_chord():
    picture = plots.impurity_curves([{"P": 0, "N": 40}, {"P": 10, "N": 50}])
    assert drawn(picture, "gini children").get_xydata().ravel() == pytest.approx(
        [0, 0, 1 / 6, 5 / 18]
    )
    assert drawn(picture, "gini gain").get_xydata().ravel() == pytest.approx(
        [0.1, 0.18, 0.1, 1 / 6]
    )


@pytest.mark.parametrize(
    ("vary", "now", "crossing"),
    [("fn", 9, 17 / 3), ("fp", 1, 108 / 68), ("probability", 0.15, 0.1)],
)
def test_cost_lines_cross_at_the_break_even_point(vary, now, crossing):
    picture = plots.action_costs([68, 12], tl.Costs(fp=1, fn=9), vary=vary)
    lines = [drawn(picture, f"call {call}").get_xydata().T for call in (0, 1)]
    assert [np.interp(now, *line) for line in lines] == pytest.approx([108, 68])
    assert np.interp(crossing, *lines[0]) == pytest.approx(np.interp(crossing, *lines[1]))
    assert drawn(picture, "break-even").get_xdata()[0] == pytest.approx(crossing)
    assert picture.ax.get_title("left") == "Cheaper to call P"


@pytest.mark.parametrize("vary", ["probability", "fp", "fn"])
@pytest.mark.parametrize("leaf", [0, 1, [5, 0]])
def test_cost_lines_survive_pure_leaves_and_free_mistakes(leaf, vary):
    for costs in (tl.Costs(fp=0, fn=1), tl.Costs(fp=1, fn=0), tl.Costs(fp=1, fn=2, tp=-3, tn=1)):
        title = plots.action_costs(leaf, costs, vary).ax.get_title("left")
        assert title.endswith(tl.decide(0 if leaf == [5, 0] else leaf, costs).label)


@pytest.mark.parametrize(
    "columns", [["claim_amount", "policy_months"], ["claim_type", "driver_age"]]
)
def test_each_point_lies_in_a_region_of_its_predicted_colour(columns):
    X = X_CLAIMS[columns]
    model = tl.TreeClassifier(costs=tl.Costs(fp=1, fn=12), max_depth=4).fit(X, Y_CLAIMS)
    picture = plots.partition(model, X)
    mesh = picture.ax.collections[0]
    corners, (dots,) = mesh.get_coordinates(), picture.ax.lines
    across = np.searchsorted(corners[0, :, 0], dots.get_xdata(), "right") - 1
    up = np.searchsorted(corners[:, 0, 1], dots.get_ydata(), "right") - 1
    is_red = np.isclose(mesh.get_array()[up, across], look.tint(look.RED, 0.2)).all(axis=1)
    flagged = model.predict(X) == "yes"
    assert 0 < flagged.sum() < len(X)
    assert sorted(dots.get_ydata()[is_red]) == sorted(X[columns[1]][flagged])


def test_a_partition_counts_the_rows_it_cannot_place():
    X = pd.DataFrame({"claim": [1, np.nan, 9000], "age": [20, 30, 40]})
    picture = plots.partition(
        tl.tree_from_counts(TYPED), X, ["N", "N", "P"], columns=["age", "claim"]
    )
    assert "N\n(1 of 2)" in legend(picture)
    assert (picture.ax.get_xlabel(), said(picture, "leaf 3")) == ("age", "0.600")


def test_the_pruning_curve_marks_the_trees_that_the_rules_choose(pruned):
    picture = plots.pruning_curve(pruned)
    assert drawn(picture, "xerror").get_ydata().tolist() == pruned.cp_table_.xerror.tolist()
    assert drawn(picture, "1-SE rule").get_xdata() == pruned.n_leaves_
    assert drawn(picture, "minimum").get_xdata() == pruned.prune("min").n_leaves_
    typed = plots.pruning_curve(
        tl.tree_from_counts(tl.Split("x < 1", [80, 2], [10, 8]), costs=COSTS)
    )
    assert drawn(typed, "training").get_xydata().tolist() == [[1, 1], [2, 0.4]]


def test_lines_draws_each_column_against_the_index():
    frame = pd.DataFrame({"training": [5, 1], "held out": [6, 4]}, pd.Index([2, 8], name="depth"))
    picture = plots.lines(frame, "Overfitting", "Cost")
    assert points(picture, "held out").tolist() == [[2, 6], [8, 4]]
    assert (picture.ax.get_xlabel(), legend(picture)) == ("depth", ["training", "held out"])


def test_importances_are_sorted_and_say_what_is_left_out():
    picture = plots.importances(pd.Series({"a": 0.1, "b": 0.6, "c": 0, "d": 0.3}), top=2)
    assert [label.get_text() for label in picture.ax.get_yticklabels()] == ["b", "d"]
    assert [bar.get_width() for bar in picture.ax.patches] == [0.6, 0.3]
    assert "1 more not shown; 1 never used" in picture.ax.get_xlabel()
    root = plots.importances(tl.TreeClassifier(max_depth=0).fit(X_CLAIMS, Y_CLAIMS))
    assert root.ax.get_title("left").startswith("No splits")


def test_the_confusion_matrix_has_the_truth_in_rows():
    picture = plots.confusion_matrix(Y, CALLS)
    counts = {text.get_position(): text.get_text() for text in picture.ax.texts[::2]}
    assert counts == {(0, 0): "80", (1, 0): "10", (0, 1): "2", (1, 1): "8"}
    assert picture.ax.texts[3].get_text() == "false positives\n11.1% of row"
    assert picture.ax.get_title("left") == "Positive class: P"


def test_curves_pass_through_the_leaf_that_is_flagged():
    roc = plots.roc(Y, P, mark=tl.evaluation.confusion(Y, CALLS))
    assert points(roc, "AUC 0.844")[1] == pytest.approx([1 / 9, 0.8])
    assert points(roc, "these calls")[0] == pytest.approx([1 / 9, 0.8])
    assert points(plots.precision_recall(Y, P), "average")[1] == pytest.approx([0.8, 8 / 18])
    assert points(plots.gain(Y, P), "top 10% finds 44%")[1] == pytest.approx([0.18, 0.8])
    assert points(plots.lift(Y, P), "4.4")[[0, -1], 1] == pytest.approx([40 / 9, 1])
    doubled = plots.calibration(Y, {"right": P, "doubled": 2 * P})
    assert points(doubled, "doubled")[1] == pytest.approx([16 / 18, 8 / 18])


def test_the_cost_curve_steps_at_each_leaf():
    picture = plots.cost_curve(Y, P, COSTS, threshold=0.5)
    steps = picture.ax.lines[0].get_path().vertices[::-1]
    assert np.interp([0.01, 0.2, 0.5], *steps.T).tolist() == [90, 20, 50]
    assert {"least cost 20", "50 at 0.5", "flag nobody: 50", "flag everybody: 90"} < set(
        legend(picture)
    )


def test_remedies_put_each_figure_beside_its_name(comparison):
    picture = plots.remedies(comparison)
    names = [label.get_text() for label in picture.ax.get_yticklabels()]
    for ax, figure in zip(picture.axes, ["cost", "recall", "brier"], strict=True):
        shown = {names[int(row)]: value for line in ax.lines for value, row in line.get_xydata()}
        assert shown == comparison.table[figure].dropna().to_dict()
    assert [names[row] for row in picture.ax.lines[0].get_ydata()] == comparison.as_good


def test_bad_input_is_named(pruned):
    for call, message in [
        (lambda: plots.tree(tl.TreeClassifier()), "call fit first"),
        (lambda: plots.tree(pruned, max_leaves=10**6), "from 1 to 200"),
        (lambda: plots.partition(pruned.prune(None)), "room for two columns"),
        (lambda: plots.action_costs(25, COSTS), "write 0.25"),
        (lambda: plots.action_costs(0.2, COSTS, vary="tp"), "vary must be"),
        (lambda: plots.impurity_curves(criteria="cost"), "criterion must be"),
        (lambda: plots.impurity_curves([[1, 2, 3], [3, 2, 1]]), "two classes"),
        (lambda: plots.confusion_matrix(range(20), range(20)), "limit is 12"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
