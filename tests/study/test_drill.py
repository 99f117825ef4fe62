from collections import Counter
from random import Random

import pytest

import treelab as tl
from treelab import questions
from treelab.study import history, schedule
from treelab.study.history import Attempt
from treelab.study.mastery import mastery, outstanding


def attempts(topic, *scores):
    return [Attempt("retired-kind", topic, "1", 2, score) for score in scores]


def test_only_the_first_readable_answer_counts(scores):
    drill = tl.practice("cost-threshold", seed=4)
    assert not drill.answer("about a sixth").readable and scores() == []
    name, wrong = next(iter(drill.question.mistakes.items()))
    assert drill.answer(wrong).mistake == name
    assert drill.answer(drill.question.answer).correct
    drill.working()
    assert scores() == [0] and history.load()[0].mistake == name


def test_a_hint_halves_the_score_and_giving_up_is_a_miss(scores):
    drill = tl.practice("cost-threshold")
    drill.hint()
    drill.answer(drill.question.answer)
    drill.answer(drill.next().answer)
    drill.next()  # skipped
    drill.next()
    assert drill.question.solution in drill.working()
    assert scores() == [0.5, 1, 0]


def test_the_checks_are_marked_in_place():
    drill = tl.practice("checks")
    for typed in ["0", "0.18", "4/7", "n", "1/4", "p"]:
        assert drill.answer(typed).correct
        drill.next()
    assert drill.answer("0").correct and not drill.has_next
    assert tl.practice("c2").answer("18%").correct
    assert tl.practice("C4b").answer("25%").correct


def test_a_question_of_your_own():
    assert tl.practice(questions.fixed("What is half of 3?", 1.5)).answer("3/2").correct


@pytest.mark.parametrize("name", [4, "04", "04_costs_and_thresholds", "04_costs.ipynb"])
def test_a_lesson_by_number_or_name(name):
    assert tl.practice(name).kinds == questions.kinds(lesson="04_costs_and_thresholds")


@pytest.mark.parametrize("name", [*range(19), *questions.TOPICS, "SRM", "concepts", "mistakes"])
def test_everything_has_a_drill(name):
    drill = tl.practice(name)
    assert drill.answer(drill.question.answer).correct


@pytest.mark.parametrize(
    "arguments, cure",
    [
        ({"what": "prunning"}, "Did you mean 'pruning'"),
        ({"what": 19}, "up to 18"),
        ({"what": "written-essay"}, "written-cutoff"),
        ({"what": ["written", "costs"]}, "by itself"),
        ({"level": 4}, "1, 2"),
        ({"seed": 0.5}, "whole number"),
    ],
)
def test_bad_input_names_the_cure(arguments, cure):
    with pytest.raises(ValueError, match=cure):
        tl.practice(**arguments)


@pytest.mark.parametrize("arguments", [(), ("costs",), ("costs", 3), ("C1",), ("written",)])
def test_what_a_notebook_stores_never_varies(arguments):
    def stored():
        bundle = tl.practice(*arguments)._repr_mimebundle_()
        return bundle["text/plain"], bundle["text/markdown"]

    first = stored()
    tl.practice("cost-threshold").working()
    assert stored() == first


@pytest.mark.parametrize("kind", ["cost-threshold", "statements-pruning"])
def test_a_mistake_comes_back_in_the_next_drill_until_it_is_put_right(kind):
    drill = tl.practice(kind, seed=1)
    name, wrong = next(iter(drill.question.mistakes.items()))
    drill.answer(wrong)
    assert kind in repr(tl.progress())
    drill = tl.practice()
    assert drill.question.kind == kind and name in drill.question.mistakes
    assert "missed before" in drill.heading
    drill.answer(drill.question.answer)
    assert outstanding(history.load()) == []


def test_a_mistake_comes_back_in_the_same_drill_after_a_gap():
    drill = tl.practice("concepts")
    missed = drill.question.kind
    drill.working()
    later = [drill.next().kind for _ in range(4)]
    assert missed not in later[:2] and missed in later[2:]


def test_weak_topics_come_up_more_often():
    past = attempts("priors", *[0] * 10) + attempts("pruning", *[1] * 10)
    kinds, rng = ["statements-priors", "statements-pruning", "statements-costs"], Random(0)
    asked = Counter(schedule.choose(kinds, past, ["x"], rng)[0].topic for _ in range(300))
    assert asked["priors"] > asked["costs"] > asked["pruning"] > 0


@pytest.mark.parametrize("past, level", [((), 2), ((1, 0, 0), 1), ((0, 1, 1, 1), 3), ((1, 0), 2)])
def test_the_level_follows_results(past, level):
    question, _ = schedule.choose(["cost-threshold"], attempts("costs", *past), ["x"], Random(0))
    assert question.level == level


@pytest.mark.parametrize(
    "past, status",
    [
        ([], "not started"),
        ([1, 1], "improving"),
        ([1, 0, 0], "weak"),
        ([1, 1, 0, 1, 1], "mastered"),
        ([0] * 50 + [1] * 8, "mastered"),
    ],
)
def test_mastery(past, status):
    assert mastery(attempts("costs", *past), "costs").status == status
