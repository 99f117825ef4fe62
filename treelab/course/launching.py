"""Start JupyterLab on a working folder, with this Python as its kernel."""

import json
import os
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from treelab.course.copying import STATE, write

FIRST_PAGE = "notebooks/00_start_here.ipynb"

# Run while the student reads the first page, so that neither the first fit (which compiles
# the split search) nor the first picture (which lists the fonts) keeps a class waiting.
WARM_UP = """
import matplotlib.pyplot, treelab
treelab.TreeClassifier().fit([[0.5], [1.5]], [0, 1]).predict([[0.5]])
"""


def launch(folder: Path, options: Sequence[str] = ()) -> None:
    """Serve `folder` until Ctrl-C. `options` are JupyterLab's own."""
    if find_spec("jupyterlab") is None:
        raise ValueError(
            "JupyterLab is not installed. Install treelab with its extra, as treelab[course], "
            f"or open {folder / FIRST_PAGE} in another notebook editor."
        )
    folder = folder.resolve()
    _use_this_python(folder / STATE)
    _skip_the_news(folder / STATE)
    quiet = subprocess.DEVNULL
    warm_up = subprocess.Popen(
        [sys.executable, "-P", "-c", WARM_UP], stdin=quiet, stdout=quiet, stderr=quiet
    )
    try:
        from jupyterlab.labapp import LabApp

        # In this process, so that whatever stops the command stops the server too.
        LabApp.launch_instance(
            [
                f"--ServerApp.root_dir={folder}",
                f"--LabApp.default_url=/lab/tree/{FIRST_PAGE}",
                "--allow-root",
                "-y",  # one Ctrl-C is enough
                *options,
            ]
        )
    finally:
        warm_up.kill()
        warm_up.wait()


def _use_this_python(state: Path) -> None:
    """Outrank any kernel called python3 that another environment has registered."""
    kernel = {
        "argv": [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"],
        "display_name": "Python 3 (treelab)",
        "language": "python",
        "metadata": {"debugger": True},
    }
    write(state / "kernels" / "python3" / "kernel.json", json.dumps(kernel).encode())
    _put_first("JUPYTER_PATH", str(state))
    _put_first("PATH", sysconfig.get_path("scripts"))  # for `treelab` in JupyterLab's terminal


def _skip_the_news(state: Path) -> None:
    """Or every new student's first page opens under a question about Jupyter's news."""
    defaults = {"@jupyterlab/apputils-extension:notification": {"fetchNews": "false"}}
    write(state / "labconfig" / "default_setting_overrides.json", json.dumps(defaults).encode())
    _put_first("JUPYTER_CONFIG_PATH", str(state))


def _put_first(variable: str, folder: str) -> None:
    os.environ[variable] = os.pathsep.join(filter(None, [folder, os.environ.get(variable)]))
