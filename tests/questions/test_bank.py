"""What must hold of every kind of calculation, over hundreds of draws."""

import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from treelab import questions
from treelab.explain.markup import decimals, plain

ROOT = Path(__file__).parents[2]


def test_answers_and_mistakes_are_told_apart(drawn):
    for question in drawn:
        assert question.mark(str(question.answer)).correct
        assert question.mistakes
        for name, value in question.mistakes.items():
            mark = question.mark(value if question.form != "number" else decimals(value))
            assert (mark.correct, mark.readable, mark.mistake) == (False, True, name), question
            assert question.mark(str(value)).mistake == name


def test_every_way_of_typing_an_answer_is_marked_right(drawn):
    for question in drawn[::5]:
        answer = question.answer
        if question.form == "number":
            shown, rest = decimals(answer), decimals(1 - answer)
            forms = [shown, shown.removeprefix("0"), shown.replace(".", ",")]
            forms += [f"{decimals(100 * answer, 2)}%", f"1 - {rest}", f"1 \u2212 {rest}"]
        else:
            forms = [answer.upper(), answer.lower(), f" {answer.title()} "]
        assert [form for form in forms if not question.mark(form).correct] == []
        assert not question.mark("9**9**9").readable


def test_there_are_many_questions_and_no_favourite_answer(drawn):
    # The working leaves the setting out, so a new story on the same numbers does not count.
    assert len({question.solution for question in drawn}) >= 100
    first = drawn[0]
    answers = Counter(decimals(q.answer, 3) if q.form == "number" else q.answer for q in drawn)
    fair = 0.08 if first.form == "number" else 1 / len(first.key.options)
    assert max(answers.values()) / len(drawn) < fair + 0.08


def test_five_choices_hold_the_answer_and_a_mistake_in_no_favourite_place(drawn):
    places = Counter()
    for question in drawn:
        form = question.five_choice()
        places[form.answer] += 1
        assert form.mark(form.answer.lower()).correct
        assert len(form.choices) == (len(question.key.options) or 5)
        if question.form == "number":
            marks = {letter: question.mark(text) for letter, text in form.choices.items()}
            assert [letter for letter, mark in marks.items() if mark.correct] == [form.answer]
            assert all(marks[letter].mistake == name for name, letter in form.mistakes.items())
            assert form.mistakes, form
    assert max(places.values()) / len(drawn) < 1 / len(places) + 0.13


@pytest.mark.parametrize(
    ("kind", "level"),
    [("entropy", 1), ("accuracy-trap", 1), ("cp-table-choice", 1), ("route-record", 2)],
)
def test_no_letter_wins_where_there_is_little_room_on_one_side(kind, level):
    letters = Counter(questions.draw(kind, seed, level).five_choice().answer for seed in range(300))
    assert max(letters.values()) / 300 < 0.3


def test_the_text_is_complete_and_prints_anywhere(drawn):
    for question in drawn[::10]:
        assert question.topic in questions.TOPICS
        assert re.fullmatch(r"\d\d_[a-z_]+", question.lesson)
        for text in (question.prompt, question.hint, question.solution):
            assert text and text.count("$") % 2 == 0
            assert not re.search(r"[\\$]|None|Fraction|np\.|\d{9}", plain(text)), plain(text)
            assert plain(text).isascii()
        assert all(not re.search(r"[\\$`]", slip.advice) for slip in question.key.mistakes)


def test_a_seed_fixes_the_question_and_its_key_survives_json(drawn):
    for question in drawn[::50]:
        again = questions.draw(question.kind, question.seed, question.level)
        assert again == question and again.five_choice() == question.five_choice()
        assert (
            questions.Key.from_data(json.loads(json.dumps(question.key.to_data()))) == question.key
        )


def test_the_manual_lists_every_kind(drawn):
    assert f"`{drawn[0].kind}`" in (ROOT / "docs" / "questions.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("kind", ["tree-to-partition", "partition-to-tree"])
def test_a_partition_picture_shows_the_map_in_the_text(kind):
    question = questions.draw(kind, seed=1, level=3)
    panels = question.picture().axes
    ax = panels["ABCDE".index(question.answer)] if len(panels) == 5 else panels[0]
    cells = [
        text.get_text()
        for y in (2.5, 1.5, 0.5)
        for x in (0.5, 1.5, 2.5)
        for box, text in zip(ax.patches, ax.texts, strict=True)
        if box.get_bbox().contains(x, y)
    ]
    written = question.choices[question.answer] if len(panels) == 5 else question.stem
    assert cells == re.findall(r"(?<![<=] )\b\d\b(?! <)", written)


def test_a_tree_picture_is_a_figure_of_that_tree():
    question = questions.draw("weakest-link", seed=1)
    words = " ".join(text.get_text() for text in question.picture().axes[0].texts)
    assert all(name in words for name in re.findall(r"\] (\w+) <", question.stem))


def test_questions_load_nothing_heavy_and_ignore_the_hash_seed(monkeypatch):
    script = (
        "import sys; from treelab import questions as q\n"
        "q.draw('gini-gain').mark('1'); assert 'numpy' not in sys.modules\n"
        "print([q.draw(kind, seed=1).five_choice().key for kind in q.kinds()])\n"
        "assert not {'numba', 'sklearn', 'pandas', 'matplotlib'} & set(sys.modules)"
    )
    printed = set()
    for hash_seed in "12":
        monkeypatch.setenv("PYTHONHASHSEED", hash_seed)
        printed.add(subprocess.check_output([sys.executable, "-c", script]))
    assert len(printed) == 1
