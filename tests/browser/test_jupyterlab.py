"""The course as a student meets it. Run with `pytest -m browser`."""

import re

import nbformat
import pytest

import treelab as tl

pytestmark = pytest.mark.browser

CLIPPED = """() => [...document.querySelectorAll(
    ".headline, .working, .treelab-controls .widget-label, .treelab-controls button"
)].filter(e => e.scrollHeight > e.clientHeight + 1 || e.scrollWidth > e.clientWidth + 1)
  .map(e => e.innerText)"""
# Typeset, a fraction has its top above its bottom.
STACKED = """e => e.children[0].getBoundingClientRect().bottom
    <= e.children[1].getBoundingClientRect().top + 1"""
# Count the frames in which the board is blank or has changed size.
WATCH = """() => {
    const size = () => document.querySelector(".board svg")?.closest(".treelab").offsetHeight;
    const start = size(), look = () => {
        window.flickers += size() !== start;
        requestAnimationFrame(look);
    };
    window.flickers = 0;
    look();
}"""


@pytest.fixture
def explore(lab, expect):
    """Open an explorer; afterwards, check that it stayed whole, steady and on one screen."""

    def start(call):
        lab.run(f"tl.explore.{call}")
        expect(lab.headline).to_be_visible()
        assert lab.page.evaluate(CLIPPED) == []
        assert lab.output.locator(".working mfrac").first.evaluate(STACKED)
        lab.page.evaluate(WATCH)

    yield start
    assert lab.page.evaluate(CLIPPED) == []
    assert lab.page.evaluate("window.flickers") == 0
    box = lab.output.locator(".treelab-explorer").bounding_box()
    assert box["height"] < lab.page.locator(".jp-WindowedPanel-outer").bounding_box()["height"]
    expect(lab.output.locator("img:visible")).to_have_count(0)  # neither a still nor a stray figure
    assert lab.errors == []


def test_the_server_wants_its_token(lab):
    address = f"{lab.server.url}/api/contents"
    assert lab.page.request.get(address).status == 403
    assert lab.page.request.get(f"{address}?token={lab.server.token}").ok


def test_split_from_the_keyboard_alone(lab, explore, expect):
    explore("split()")
    expect(lab.headline).to_have_text("The criteria disagree. For A: Entropy. For B: Gini, Cost.")
    lab.slider("B left: P").press("Home")
    expect(lab.output.locator("svg text", has_text="B: (80, 0) and (10, 10)")).to_be_visible()
    expect(lab.headline).to_contain_text("No disagreement. For B: Gini, Entropy, Cost.")
    lab.button("Gini").focus()
    lab.page.keyboard.press("Tab")
    lab.page.keyboard.press("Space")
    expect(lab.output.locator(".working", has_text="entropy")).to_contain_text("0.0790")


def test_decision_flips_past_the_threshold(lab, explore, expect):
    explore("decision(0.2, costs=tl.Costs(fp=2, fn=8))")
    expect(lab.headline).to_contain_text("Call N (a tie).")
    lab.slider("Model's probability").press("ArrowRight")
    expect(lab.headline).to_contain_text(re.compile(r"Call P\..*0\.2100, is above"))
    lab.drag("Target prior", 1, 0)
    expect(lab.headline).to_contain_text(re.compile(r"Call N\..*0\.0011, is below"))


def test_threshold_recolours_leaves_and_moves_the_roc_point(lab, explore, expect):
    explore("threshold()")
    tree = lab.output.get_by_role("img", name="Tree")
    splits = tree.locator("text", has_text=re.compile("[<>{]"))
    point = lab.output.get_by_role("img", name="ROC curve").locator(".mark")
    before, start = splits.all_text_contents(), float(point.get_attribute("cy"))
    expect(lab.headline).to_contain_text("0 of 5 leaves labelled yes. 0 found")
    lab.button("Threshold from the costs").click()
    expect(lab.output.locator(".widget-readout").first).to_have_text("0.09091")
    lab.drag("Threshold", 1, 0)
    expect(lab.headline).to_contain_text(re.compile(r"5 of 5 leaves.* 0 missed"))
    expect(tree.locator("text", has_text=re.compile("^no$"))).to_have_count(1)  # in the key
    assert before and splits.all_text_contents() == before
    assert float(point.get_attribute("cy")) < start - 100


def test_remedies_regrow_the_tree(lab, explore, expect):
    explore("remedies()")
    expect(lab.headline).to_contain_text("0 found, 116 missed")
    lab.button("Yes").click()
    expect(lab.output.locator(".working")).to_contain_text("0.0909")
    expect(lab.headline).not_to_contain_text("116 missed")
    lab.button("Oversample").click()
    lab.drag("Depth", 1)
    expect(lab.output.get_by_role("img", name="Tree")).to_contain_text(re.compile(r"\d\d leaves"))
    lab.button("No remedy").click()
    expect(lab.output.locator(".working")).to_contain_text("0.5000")


def test_pruning_steps_to_the_root(lab, explore, expect):
    explore("pruning()")
    expected = tl.explore.pruning().set(step=1).scene.headline.replace("**", "")
    lab.button("Cut the weakest link").click()
    expect(lab.headline).to_have_text(expected)
    lab.drag("Pruning step", 1)
    expect(lab.headline).to_contain_text("1 leaf: training cost 1.0000")
    lab.button("1-SE rule").click()
    expect(lab.output.locator(".working")).to_contain_text("Weakest link")


def test_grow_undo_and_compare(lab, explore, expect):
    explore("grow()")
    tree, column = lab.output.get_by_role("img", name="Tree"), lab.output.get_by_label("Column")
    column.select_option("police_report")  # one cut, and then many: the slider must follow
    expect(lab.headline).to_contain_text("police_report in")
    column.select_option("policy_months")
    expect(lab.headline).to_contain_text("policy_months <")
    lab.slider("Cut").press("End")
    expect(lab.headline).to_contain_text(re.compile(r"policy_months < \d{3}"))
    lab.button("Split").press("Enter")
    expect(tree).to_contain_text("2 leaves")
    lab.button("Split").press("Enter")
    expect(tree).to_contain_text("3 leaves")
    lab.button("Undo").click()
    expect(tree).to_contain_text("2 leaves")
    lab.button("Greedy tree").click()
    expect(lab.headline).to_contain_text(re.compile(r"yours \d+, greedy \d+"))
    expect(tree).to_have_count(2)


def test_a_practice_question_is_marked_and_worked(lab, expect):
    question = tl.questions.draw("cost-threshold", seed=4)
    lab.run("tl.practice('cost-threshold', seed=4)")
    entry = lab.output.get_by_placeholder("Your answer")
    for answer, verdict in [("0.999", ".wrong"), (str(question.answer), ".right")]:
        entry.fill(answer)
        lab.button("Check").click()
        expect(lab.output.locator(verdict)).to_be_visible()
    assert lab.output.locator(".treelab mfrac").last.evaluate(STACKED)


def test_working_is_typeset_by_jupyter(lab, expect):
    lab.run("tl.explain.gini([90, 10])")
    expect(lab.output.locator("mjx-mfrac").first).to_be_visible()
    expect(lab.output).not_to_contain_text("\\frac")
    expect(lab.output.locator("mjx-merror")).to_have_count(0)


def test_a_lesson_shows_its_explorer_before_it_is_run(lab, expect, monkeypatch):
    monkeypatch.delenv("JPY_SESSION_NAME", raising=False)
    sent = []
    monkeypatch.setattr("treelab.widgets.explorer.display", lambda data, raw: sent.append(data))
    tl.explore.split()._ipython_display_()
    lab.open(lab.write("tl.explore.split()", [nbformat.v4.new_output("display_data", sent[0])]))
    expect(lab.output.locator("img")).to_have_js_property("naturalWidth", 960)
    expect(lab.output).not_to_contain_text("widget")


def test_the_picture_outlives_the_kernel(lab, expect):
    path = lab.run("tl.explore.split()")
    expect(lab.headline).to_be_visible()
    with lab.page.expect_response(
        lambda r: r.request.method == "PUT" and f"contents/{path}" in r.url
    ):
        lab.page.keyboard.press("ControlOrMeta+s")
    lab.stop_kernels()
    lab.open(path)
    expect(lab.output.locator("img")).to_be_visible()
