"""Drills and mocks in a real JupyterLab."""

import pytest

import treelab as tl

pytestmark = pytest.mark.browser


def test_enter_marks_an_answer_and_the_link_opens_the_lesson(lab, expect):
    question = tl.questions.draw("cost-threshold", seed=4)
    lab.run("tl.practice('cost-threshold', seed=4)")
    entry = lab.output.get_by_placeholder("Your answer")
    entry.press_sequentially(str(question.answer), delay=200)
    entry.press("Enter")
    expect(lab.output.first).to_contain_text("This drill: 1 of 1")
    expect(lab.output.locator(".treelab math").first).to_be_visible()
    lab.output.get_by_role("link", name="lesson 4").click()
    expect(lab.page.get_by_role("tab", name="04_costs_and_thresholds")).to_be_visible()


def test_a_mock_runs_its_clock_and_ends_in_a_review(lab, expect):
    right = tl.exam(seed=1, questions=2).questions[0].answer
    lab.run("tl.exam(seed=1, questions=2, minutes=0.25)")
    lab.output.get_by_role("button", name="Start", exact=True).click()
    lab.output.get_by_role("button", name=right, exact=True).click()
    expect(lab.output.first).to_contain_text("Time is up")
    expect(lab.output.first).to_contain_text("paper 1: 1 of 2")
    expect(lab.output.first).to_contain_text("Not answered.")
