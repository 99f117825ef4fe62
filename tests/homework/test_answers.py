"""What counts as a student's answer, however the notebook has been treated."""

import copy
import json
from random import Random

import pytest


def only(course, notebook):
    (row,) = course.grade({"a.ipynb": notebook})
    return row


def add(notebook, source, cell_type="code"):
    notebook["cells"].append({"cell_type": cell_type, "metadata": {}, "source": source})


@pytest.mark.parametrize(
    "typed",
    [
        *["4/7", "0.5714", ".5714", "1 - 3/7", "(2/7**0.5)**2", "'4/7'", "'57.14%'", "'0,5714'"],
        *["57.14%", "0,5714", "\u201c4/7\u201d", "2^2/7", "(3-1)^2/7", "4_000/7_000", "[0.5714]"],
        *["value=4/7", "\n    4/7,  # by Bayes\n", "..., 4/7", "4/7); print(1", "'1 \u2212 3/7'"],
        *["...4/7", "0.5714...", "... '4/7'", "\u20264/7"],
    ],
)
def test_a_literal_or_arithmetic_counts_without_being_run(course, typed):
    row = only(course, course.notebook("s1", q3=typed))
    assert (row["status"], row["score"], row["note"]) == ("graded", "10", "")


@pytest.mark.parametrize("before, after, points", [("0.9", "4/7", "3"), ("4/7", "0.9", "0")])
def test_a_literal_outranks_its_stale_output(course, before, after, points):
    notebook = course.run(course.notebook("s1", q3=before))
    course.cell(notebook, "answer-3")["source"] = f"hw.answer(3, {after})"
    assert only(course, notebook)["q3"] == points


@pytest.mark.parametrize(
    "expression",
    [
        "tl.adjust_prior(0.25, sample_prior=0.2, target_prior=0.5)",
        "tl.explain.adjust_prior(0.25, sample_prior=0.2, target_prior=0.5)",
        "__import__('numpy').array([4 / 7], dtype='float32')",
        "round(4 / 7, 4)",
        "4 / 7 * 0.99999999**365",
    ],
)
def test_any_other_expression_counts_by_its_saved_output(course, expression):
    assert only(course, course.run(course.notebook("s1", q3=expression)))["score"] == "10"


@pytest.mark.parametrize("right", [True, False])
def test_a_label_without_its_quotes_counts(course, right):
    (word,) = [w for w in ("left", "right") if (repr(w) == course.right("s1")[2]) == right]
    row = only(course, course.notebook("s1", q2=word.title()))
    assert (row["q2"], row["note"]) == (str(int(right)), "")


def test_a_variable_is_not_taken_for_the_label_that_it_spells(course):
    answer = course.right("s1")[2]
    name = "left" if answer == "'right'" else "right"
    notebook = course.notebook("s1", q2=name)
    course.cell(notebook, "question-2")["source"] = f"size, {name} = 1, {answer}"
    assert only(course, notebook)["note"] == "could not read question 2"
    assert only(course, course.run(notebook))["score"] == "10"


def test_working_beside_the_dots_is_shown_to_the_instructor(course):
    notebook = course.notebook("s1")
    course.cell(notebook, "answer-3")["source"] = "p = 4/7\nhw.answer(3, ...)"
    assert only(course, notebook)["note"] == "could not read question 3"
    assert "p = 4/7" in course.page("report.html")


def test_cleared_outputs_lose_only_the_expression_and_say_so(course):
    row = only(course, course.notebook("s1", q3="round(4 / 7, 4)"))
    assert (row["status"], row["score"], row["note"]) == (
        "graded",
        "7",
        "could not read question 3",
    )
    assert "value was not saved" in course.page(row["feedback"])
    assert "round(4 / 7, 4)" in course.page("report.html")


def test_a_paper_with_nothing_readable_is_not_a_zero(course):
    row = only(course, course.notebook("s1", q1="a", q2="b", q3="c", q4="..."))
    assert (row["status"], row["score"], row["q1"]) == ("unreadable", "", "")


def test_a_blank_paper_is_a_zero_that_is_pointed_out(course):
    row = only(course, course.notebook("s1", q1="...", q2="...", q3="'...'", q4="None"))
    assert (row["status"], row["score"]) == ("graded", "0")
    assert "every answer is blank" in row["note"]


def test_a_submission_is_never_run(course):
    witness = course.folder / "ran"
    notebook = course.notebook("s1", q1=f"open({str(witness)!r}, 'w')", q4="9**9**9")
    add(notebook, "while True: pass")
    assert only(course, notebook)["score"] == "4"
    assert not witness.exists()


def test_order_and_metadata_do_not_matter(course):
    notebook = course.run(course.notebook("s1", q3="round(4 / 7, 4)"))
    notebook["cells"] += copy.deepcopy(notebook["cells"])
    for seed in range(5):
        Random(seed).shuffle(notebook["cells"])
        row = only(course, notebook)
        assert (row["score"], row["note"]) == ("10", "")


@pytest.mark.parametrize(
    "copied, points, noted",
    [("...", "3", False), ("4/7", "3", False), ("0.9", "0", True), ("unsaved", "3", True)],
)
def test_of_copied_cells_the_last_with_a_value_counts(course, copied, points, noted):
    notebook = course.notebook("s1")
    add(notebook, f"hw.answer(3, {copied})")
    row = only(course, notebook)
    assert (row["q3"], "different answers to question 3" in row["note"]) == (points, noted)


def test_a_deleted_cell_costs_one_question(course):
    notebook = course.notebook("s1")
    for name in ("answer-1", "setup", "start"):
        notebook["cells"].remove(course.cell(notebook, name))
    row = only(course, notebook)
    assert (row["status"], row["score"], row["note"]) == ("graded", "8", "no cell for question 1")


@pytest.mark.parametrize(
    "cell_type, source",
    [
        ("code", "hw.answer( 3 ,4/7 )"),
        ("code", "%%time\n!ls\nhw.answer(\n3, 4/7)"),
        ("code", "  hw.answer(value=4/7, number=3)"),
        ("code", "x = = 1\r\nhw.answer(3, 4/7)  # (sure)\r\n# hw.answer(3, 0.9)"),
        ("code", "hw.answer(3, 4/7"),
        ("code", "hw.answer('3', 4/7)"),
        ("code", "x = '" + "a" * 30_000 + "'\nhw.answer(3, 4/7)"),
        ("markdown", "I think it is\n\n`hw.answer(3, 4/7)`"),
        ("raw", "hw.answer(3, 4/7)"),
        ("code", "hw.answer(3 4/7)"),
        ("code", "hw.answer(3, ...)\n4/7"),
        ("code", "hw.answer(3, ...) = 4/7"),
        ("code", "hw.answer(3, ...)  # 0.5714"),
    ],
    ids=range(13),
)
def test_a_retyped_cell_counts(course, cell_type, source):
    notebook = course.notebook("s1")
    notebook["cells"].remove(course.cell(notebook, "answer-3"))
    add(notebook, source, cell_type)
    assert only(course, notebook)["q3"] == "3"


def test_a_remark_in_text_does_not_outrank_code(course):
    notebook = course.notebook("s1")
    add(notebook, "At first I had\nhw.answer(3, 0.25)", "markdown")
    assert only(course, notebook)["q3"] == "3"


def test_answers_given_in_a_loop_count_by_their_outputs(course):
    notebook = course.notebook("s1", q3="...")
    add(notebook, "for n, value in {3: 4 / 7}.items():\n    hw.answer(n, value)")
    assert only(course, course.run(notebook))["score"] == "10"


@pytest.mark.parametrize("editor", ["colab", "vscode"])
def test_notebooks_saved_by_other_editors(course, editor):
    notebook = course.run(course.notebook("s1", q3="round(4 / 7, 4)"))
    for k, cell in enumerate(notebook["cells"]):
        del cell["id"]
        cell["metadata"] = {"id": f"x{k}", "colab": {}} if editor == "colab" else {}
        cell["source"] = "".join(cell["source"])
        for output in cell.get("outputs", []):
            output["text"] = "".join(output["text"]).replace("\n", "\r\n")
    notebook |= {"metadata": {"colab": {"provenance": []}}, "nbformat_minor": 0}
    text = json.dumps(notebook, indent=2, sort_keys=True).replace("\n", "\r\n")
    saved = text.encode("utf-8-sig" if editor == "vscode" else "utf-8")
    assert only(course, saved)["score"] == "10"


@pytest.mark.parametrize(
    "line", ['" 00 412 "', "412", "000412", "'412'  # me", "\u201c412\u201d", '"412', '""412']
)
def test_ways_of_typing_an_id(course, line):
    notebook = course.notebook("412")
    course.cell(notebook, "student-id")["source"] = f"STUDENT_ID = {line}"
    assert course.statuses({"a.ipynb": notebook}, "id\n412") == [("412", "graded", "10")]


def test_a_deleted_id_is_recovered_from_the_outputs(course):
    notebook = course.run(course.notebook("s1"))
    notebook["cells"].remove(course.cell(notebook, "student-id"))
    assert course.statuses({"a.ipynb": notebook}) == [("s1", "graded", "10")]


def test_an_id_changed_after_answering_is_pointed_out(course):
    notebook = course.run(course.notebook("s1"))
    course.cell(notebook, "student-id")["source"] = 'STUDENT_ID = "s2"'
    row = only(course, notebook)
    assert row["id"] == "s2" and float(row["score"]) < 10
    assert "the paper of s1, where it scores 10" in row["note"]


def test_no_damage_stops_the_batch_or_loses_a_file(course):
    rng, whole = Random(0), course.content(course.run(course.notebook("s1")))
    junk = [None, 7, "x", [], {}, [[]], [None], {"text": 1}, ["hw.answer(1, '\ud800')"], True]
    files = {}
    for k in range(150):
        notebook = json.loads(whole.replace(b"s1", b"t%d" % k))
        for cell in rng.sample(notebook["cells"], 3):
            cell[rng.choice(list(cell))] = rng.choice(junk)
        odd = "".join(rng.choices("()[]{}'\",.*/-19e%\\\n\0#:=x\ud800", k=rng.randint(1, 9)))
        add(notebook, f"hw.answer({rng.choice(['1,', '2, ', ''])}{odd})")
        content = course.content(notebook)
        files[f"{k}.ipynb"] = content[: rng.randrange(len(content))] if k % 5 == 0 else content
    for k, huge in enumerate(["(" * 5000, "-" * 5000 + "1", "1+" * 5000 + "1", "0x" + "f" * 9000]):
        files[f"huge{k}.ipynb"] = course.notebook(f"h{k}", q1=huge)
    rows = course.grade(files)
    assert sorted(row["file"] for row in rows) == sorted(files)
    assert all(row["score"] == "" for row in rows if row["status"] == "unreadable")
    assert {row["score"] for row in rows if row["file"].startswith("huge")} == {"8"}
