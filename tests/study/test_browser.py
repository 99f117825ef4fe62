"""The controls in a real JupyterLab. Run with `pytest -m browser`; needs Playwright."""

import json
import os
import shutil
import subprocess
import sys
import time

import nbformat
import pytest

import treelab as tl

pytestmark = pytest.mark.browser
LESSON = "04_costs_and_thresholds.ipynb"


@pytest.fixture
def run_cell(tmp_path):
    """Run one cell in a private JupyterLab, and return the browser's page."""
    playwright = pytest.importorskip("playwright.sync_api")
    folders = ("RUNTIME", "CONFIG", "DATA")
    private = {f"JUPYTER_{name}_DIR": str(tmp_path / name) for name in folders}
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    command += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    server = subprocess.Popen(command, cwd=tmp_path, env=os.environ | private)

    def run(source):
        for name, cell in {"try.ipynb": source, LESSON: "'the lesson'"}.items():
            kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
            cells = [nbformat.v4.new_code_cell(cell)]
            nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), tmp_path / name)
        while not list((tmp_path / "RUNTIME").glob("jpserver-*.html")):
            assert server.poll() is None
            time.sleep(0.2)
        time.sleep(1)
        info = json.loads(next((tmp_path / "RUNTIME").glob("jpserver-*.json")).read_bytes())
        page.goto(f"{info['url']}lab/tree/try.ipynb?token={info['token']}")
        page.get_by_text("| Idle").wait_for()
        page.locator(".jp-Cell .cm-content").click()
        page.keyboard.press("Control+Enter")
        return page

    try:
        with playwright.sync_playwright() as driver:
            browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1200, "height": 1000})
            page.set_default_timeout(90_000)
            yield run
    finally:
        server.terminate()
        server.wait()


def test_enter_marks_an_answer_and_the_link_opens_the_lesson(run_cell, scores):
    question = tl.questions.draw("cost-threshold", seed=4)
    page = run_cell("import treelab as tl\ntl.practice('cost-threshold', seed=4)")
    entry = page.get_by_placeholder("Your answer")
    entry.press_sequentially(str(question.answer), delay=200)
    entry.press("Enter")
    page.get_by_text("Correct.").wait_for()
    page.locator(".treelab math").first.wait_for()
    assert scores() == [1]
    page.get_by_role("link", name="lesson 4").click()
    page.get_by_text("'the lesson'").wait_for()


def test_a_mock_runs_its_clock_and_ends_in_a_review(run_cell, scores):
    right = tl.exam(seed=1, questions=2).questions[0].answer
    page = run_cell("import treelab as tl\ntl.exam(seed=1, questions=2, minutes=0.25)")
    page.get_by_role("button", name="Start", exact=True).click()
    page.get_by_role("button", name=right, exact=True).click()
    page.get_by_text("Time is up").wait_for()
    page.get_by_text("Not answered.").wait_for()
    assert scores() == [1]
