import threading

import treelab as tl
from treelab.study.drill_view import DrillView
from treelab.study.mock_view import MockView
from treelab.study.writing_view import WritingView


def test_a_typed_answer_is_diagnosed_then_worked(scores):
    view = DrillView(drill := tl.practice("cost-threshold", seed=4))
    trap = drill.question.key.mistakes[0]
    view.entry.value = "<b>"
    view.check.click()
    assert "could not read" in view.verdict.value and scores() == []
    view.entry.value = trap.answer
    view.check.click()
    assert trap.advice[:12] in view.verdict.value and not view.help.value
    view.entry.value = str(drill.question.answer)
    view.check.click()
    assert "Correct" in view.verdict.value and "<math" in view.help.value
    assert "(04_costs_and_thresholds.ipynb)" in str(view.lesson.outputs)
    view.next.click()
    assert view.entry.value == view.help.value == "" and scores() == [0]


def test_a_choice_is_clicked(scores):
    view = DrillView(drill := tl.practice("statements-costs"))
    view.answers.children["ABCDE".index(drill.question.answer)].click()
    assert scores() == [1]


def test_a_mock_hides_its_answers_until_it_is_handed_in(scores):
    view = MockView(mock := tl.exam(seed=1, questions=2))
    view.start.click()
    view.letters["ABCDE".index(mock.questions[0].answer)].click()
    view.finish.click()
    assert "Unanswered: question 2." in view.verdict.value and not view.working.value
    view.finish.click()
    assert "1 of 2" in view.top.value and "Not answered" in view.verdict.value
    assert "Answer:" in view.working.value and scores() == [1]


def test_the_clock_hands_a_mock_in():
    view = MockView(tl.exam(seed=1, questions=1, minutes=0.001))
    reviewed = threading.Event()
    view.working.observe(lambda _: reviewed.set(), "value")
    view.start.click()
    assert reviewed.wait(30) and "Time is up" in view.top.value


def test_a_written_task_counts_its_ticks():
    view = WritingView(tl.practice("written-cutoff"))
    assert not view.model.value
    view.reveal.click()
    view.ticks[0].value = view.ticks[3].value = True
    assert "2 of 5" in view.score.value
