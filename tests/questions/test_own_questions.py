"""The fixed checks, and the questions and kinds that an instructor writes."""

from fractions import Fraction
from random import Random

import pytest

from treelab import questions
from treelab.questions import Kind, Mistake, mistake, registry


class LossRatio(Kind):
    id = "loss-ratio"

    def draw(self, rng, level):
        self.claims, self.premium = rng.randint(1, 3), rng.randint(1, 3)

    def prompt(self):
        return f"Claims are {self.claims} and premium is {self.premium}. What is the loss ratio?"

    def solve(self):
        return Fraction(self.claims, self.premium)

    @mistake("Claims go on top.")
    def upside_down(self):
        return 1 / self.solve()


@pytest.mark.parametrize(
    ("name", "right", "wrong", "slip"),
    [
        ("C1", "0", "0.32", "impurity-for-gain"),
        ("C2", "0.1800", "0.09", "two-forgotten"),
        ("C3", "0.5714", "0.5", "target-prior-given"),
        ("c4", "N", "P", "larger-cost-wins"),
        ("C4b", "0.25", "0.75", "swapped-costs"),
        ("C4c", "P", "N", "half-as-threshold"),
        ("C5", "0", "20", "risk-for-reduction"),
    ],
)
def test_the_checks(name, right, wrong, slip):
    question = questions.check(name)
    assert question.mark(right).correct and question.mark(wrong).mistake == slip
    assert question.hint and question.solution and question.lesson


def test_a_mistake_that_meets_the_answer_is_redrawn():
    assert 1 not in {questions.draw(LossRatio, seed).answer for seed in range(50)}


def test_redrawing_is_bounded():
    class Hopeless(LossRatio):
        def solve(self):
            return 1

    with pytest.raises(ValueError, match="no usable question"):
        questions.draw(Hopeless)


def test_a_registered_kind_joins_the_bank_but_replaces_nothing(monkeypatch):
    bank = dict(registry._bank())
    monkeypatch.setattr(registry, "_bank", lambda: bank)
    questions.register(LossRatio)
    assert questions.draw("loss-ratio", seed=1) == questions.draw(LossRatio, seed=1)
    with pytest.raises(ValueError, match="already called"):
        questions.register(type("Clash", (LossRatio,), {"id": "gini", "__module__": __name__}))


def test_an_unseeded_question_can_be_drawn_again():
    question = questions.draw("gini-gain")
    assert questions.draw("gini-gain", question.seed) == question


def test_fixed_questions_of_each_form():
    assert not questions.fixed("How many?", 3).mark("3.0001")
    assert questions.fixed("What share?", "1/3").mark("0.3333")
    assert questions.fixed("Which?", "lapse", labels=["renew", "lapse"]).mark("LAPSE")
    slip = Mistake("votes", "Bagging", "Bagged trees are grown apart.")
    chosen = questions.fixed("Which?", "Boosting", choices=["Bagging", "Boosting"], mistakes=[slip])
    assert (chosen.answer, chosen.mark("a").mistake) == ("B", "votes")


def test_any_number_can_be_put_as_five_choices():
    rng = Random(0)
    answers = [0, 1, 2, -1, 0.0, 0.5, 1.0, 0.9999, 0.00001, Fraction(1, 3), 10**9]
    answers += [rng.uniform(-1, 1) * 10 ** rng.randint(-5, 7) for _ in range(100)]
    for answer in answers:
        for tolerance in (None, 0, 0.3):
            question = questions.fixed("?", answer, tolerance=tolerance)
            form = question.five_choice()
            assert len(set(form.choices.values())) == 5
            assert float(form.choices[form.answer]) == pytest.approx(answer, abs=1e-4)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: questions.draw("cost-treshold"), "Did you mean 'cost-threshold'"),
        (lambda: questions.draw("gini", level=4), "level must be one of 1, 2, 3"),
        (lambda: questions.kinds(topic="trees"), "topic must be one of"),
        (lambda: questions.check("C6"), "'C1'"),
        (lambda: questions.fixed("?", "lapse"), "list the labels"),
        (lambda: questions.fixed("?", "x", labels=["N", "P"]), "cannot be read"),
        (lambda: questions.fixed("?", "x", choices=["y", "z"]), "not among the choices"),
        (lambda: questions.fixed("?", "y", choices=["y", "y"]), "different"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
