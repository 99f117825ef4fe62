import re
from collections import Counter

import pytest

from treelab import pages, questions
from treelab.explain.markup import plain
from treelab.questions.statements.bank import statements, subjects

ALL = [each for subject in subjects() for each in statements(subject)]


def test_there_are_enough_and_none_repeats():
    assert len({each.id for each in ALL}) == len({each.text for each in ALL}) == len(ALL) >= 120


@pytest.mark.parametrize("subject", subjects())
def test_half_are_true(subject):
    assert 2 * sum(each.true for each in statements(subject)) == len(statements(subject))


@pytest.mark.parametrize(
    "cue", ["always", "never", "every|all|only|must", "can|may", "usually|tends?|typically"]
)
def test_wording_does_not_give_the_key_away(cue):
    keys = [each.true for each in ALL if re.search(rf"\b({cue})\b", each.text)]
    assert 1 / 3 <= sum(keys) / len(keys) <= 2 / 3


def test_length_does_not_give_the_key_away():
    longer = sorted(ALL, key=lambda each: len(each.text))[len(ALL) // 2 :]
    assert 0.4 <= sum(each.true for each in longer) / len(longer) <= 0.6


def test_all_can_be_typeset_and_printed():
    for text in (text for each in ALL for text in (each.text, each.reason)):
        assert plain(text).isascii() and not re.search(r"[\\${}]", plain(text) + pages.html(text))


@pytest.mark.parametrize("level", [1, 2, 3])
@pytest.mark.parametrize("subject", subjects())
def test_the_key_names_exactly_the_true_statements(subject, level):
    truth = {each.text: each.true for each in statements(subject)}
    drawn = [questions.draw(f"statements-{subject}", seed, level) for seed in range(200)]
    for question in drawn:
        shown = re.findall(r"\*\*(I+)\.\*\* (.+)", question.prompt)
        named = re.findall(r"\bI+\b", question.choices[question.answer])
        assert named == [numeral for numeral, text in shown if truth[text]]
        assert question.mark(str(question.answer)).correct
        assert len(question.mistakes) == len(question.choices) - 1
        assert all(question.mark(c).mistake == name for name, c in question.mistakes.items())
    asked = {each for question in drawn for each in question.given["statements"].values()}
    assert asked == {each for each in statements(subject) if level == 3 or not each.advanced}
    assert len({question.stem for question in drawn}) >= 100


def test_no_letter_or_combination_wins_by_guessing():
    drawn = [questions.draw("statements-pruning", seed) for seed in range(1000)]
    assert max(Counter(q.answer for q in drawn).values()) < 240
    assert max(Counter(q.choices[q.answer] for q in drawn).values()) < 160
