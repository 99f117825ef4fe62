"""One JupyterLab, started by `treelab lab` on loopback with its token on, and one Chromium.

Every wait is for a condition, with a limit generous enough for a slow and busy machine.
"""

import itertools
import os
import re
import shutil
import socket
import subprocess
import sys
import threading
from concurrent.futures import Future
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import nbformat
import pytest

PATIENCE = 240  # seconds; the first fit in a new environment compiles the split search
LAPTOP = {"width": 1366, "height": 768}
ADDRESS = re.compile(r"(http://127\.0\.0\.1:\d+)/\S*token=(\w+)")
OFFLINE = [
    "--LabApp.news_url=None",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
numbers = itertools.count()


class Server(NamedTuple):
    url: str
    token: str
    folder: Path


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("lab")) as server:
        yield server


@contextmanager
def serving(home):
    """Run `treelab lab`, keeping its files and settings under `home`."""
    private = {f"JUPYTER_{name}_DIR": str(home / name) for name in ("RUNTIME", "CONFIG", "DATA")}
    private |= {"IPYTHONDIR": str(home / "ipython"), "TREELAB_HOME": str(home / "history")}
    settings = home / "CONFIG/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True)  # or a question about news covers part of the page
    (settings / "notification.jupyterlab-settings").write_bytes(b'{"fetchNews": "false"}')
    command = [sys.executable, "-m", "treelab", "lab", str(home / "course"), "--no-browser"]
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]  # if it is taken meanwhile, JupyterLab tries the next
    process = subprocess.Popen(
        [*command, f"--port={port}", "--ip=127.0.0.1", *OFFLINE],
        env=os.environ | private,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    address = Future()
    threading.Thread(target=read_log, args=(process, address), daemon=True).start()
    try:
        yield Server(*address.result(PATIENCE), home / "course")
    finally:
        process.terminate()
        try:
            process.wait(60)
        finally:
            process.kill()


def read_log(process, address):
    """Find the address as a student would, and keep reading so that the pipe never fills."""
    log = []
    for line in process.stdout:
        log.append(line)
        if not address.done() and (found := ADDRESS.search(line)):
            address.set_result(found.groups())
    if not address.done():
        address.set_exception(RuntimeError("treelab lab stopped:\n" + "".join(log)))


@pytest.fixture(scope="session")
def chromium():
    from playwright.sync_api import expect, sync_playwright

    found = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    if found is None:
        pytest.fail("The browser tests need Chromium on PATH.")
    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=found)


@pytest.fixture
def expect(chromium):
    """Playwright's assertions, which retry until they hold."""
    from playwright.sync_api import expect

    return expect


@pytest.fixture
def lab(server, chromium):
    context = chromium.new_context(viewport=LAPTOP)
    context.set_default_timeout(1000 * PATIENCE)
    lab = Lab(server, context.new_page())
    yield lab
    lab.stop_kernels()
    context.close()


class Lab:
    """A student's browser tab."""

    def __init__(self, server, page):
        self.server, self.page = server, page
        self.errors = []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.headline = page.locator(".treelab-explorer .headline")
        self.output = page.locator(".jp-NotebookPanel:visible .jp-OutputArea")

    def open(self, path):
        """Open a notebook alone in a workspace of its own, and wait for its kernel."""
        url, token, _ = self.server
        self.page.goto(f"{url}/lab/workspaces/w{next(numbers)}/tree/{path}?token={token}")
        self.page.get_by_text("| Idle").wait_for()
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def write(self, source, outputs=()):
        """Put a notebook of one cell among the lessons, and return its path."""
        path = f"notebooks/try{next(numbers)}.ipynb"
        cell = nbformat.v4.new_code_cell(f"import treelab as tl\n{source}", outputs=list(outputs))
        notebook = nbformat.v4.new_notebook(cells=[cell], metadata=KERNEL)
        nbformat.write(notebook, self.server.folder / path)
        return path

    def run(self, source):
        """Run `source` as a new notebook's only cell, and return its path once it has finished."""
        self.open(path := self.write(source))
        self.page.locator(".jp-Cell .cm-content").click()
        self.page.keyboard.press("Control+Enter")
        self.page.locator(".jp-InputPrompt", has_text="[1]").wait_for()
        failure = self.output.locator("[data-mime-type='application/vnd.jupyter.stderr']")
        assert not failure.filter(has_text="Traceback").all_inner_texts()
        return path

    def slider(self, label):
        """The handle of the slider with this label."""
        return self.output.locator(".widget-slider", has_text=label).get_by_role("slider")

    def button(self, label):
        return self.output.get_by_role("button", name=label, exact=True)

    def drag(self, label, *shares):
        """Drag a slider's handle through places along its track: 0 is the left end, 1 the right."""
        self.slider(label).hover()
        slider = self.output.locator(".widget-slider", has_text=label)
        box = slider.locator(".noUi-base").bounding_box()
        self.page.mouse.down()
        for share in shares:
            self.page.mouse.move(box["x"] + share * box["width"], box["y"], steps=8)
        self.page.mouse.up()

    def stop_kernels(self):
        url, token, _ = self.server
        request, headers = self.page.request, {"Authorization": f"token {token}"}
        self.page.goto("about:blank")
        for session in request.get(f"{url}/api/sessions", headers=headers).json():
            request.delete(f"{url}/api/sessions/{session['id']}", headers=headers)
