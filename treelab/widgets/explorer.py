"""What the explorers share: controls above a board, redrawn once for each change."""

import base64
import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from typing import Any, Self

import ipywidgets as widgets
from IPython.display import display

from treelab import pages
from treelab.explain import Working
from treelab.explain.markup import text
from treelab.hand import inputs
from treelab.widgets import board, controls
from treelab.widgets.board import Note, Scene

STYLE = pages.STYLE + files(__package__).joinpath("style.css").read_text(encoding="utf-8")


@contextmanager
def _collecting_afterwards() -> Iterator[None]:
    """Free a drawing's figures in one quick pass at its end.

    Collected midway, they would count as long-lived, and every tenth move or so would stall
    for a sweep of the whole kernel's memory.
    """
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.collect(0)
            gc.enable()


class Explorer:
    """`controls` are by name, `scene` is what they now show, and `widget` holds both."""

    title: str

    def __init__(self, *rows: dict[str, Any]) -> None:
        everything = {name: control for row in rows for name, control in row.items()}
        self.buttons = {n: c for n, c in everything.items() if isinstance(c, widgets.Button)}
        self.controls = {n: c for n, c in everything.items() if n not in self.buttons}
        self._board, self._is_changing = board.Board(), False
        self.view = widgets.HTML()
        style = widgets.HTML(f"<style>{STYLE}</style>", layout={"display": "none"})
        bars = [widgets.HBox(list(row.values())).add_class("treelab-controls") for row in rows]
        self.widget = widgets.VBox([style, *bars, self.view]).add_class("treelab-explorer")
        self._show(self._scene(**self.values))  # bad arguments raise here, in the user's cell
        for name, control in self.controls.items():
            control.observe(lambda _, name=name: self._moved(name), "value")

    @property
    def values(self) -> dict[str, Any]:
        """Where each control stands."""
        return {name: control.value for name, control in self.controls.items()}

    def set(self, **values: Any) -> Self:
        """Move controls from code, in the order given."""
        with self._changing():
            for name, value in values.items():
                inputs.one_of(name, "The control", self.controls)
                controls.put(self.controls[name], name, value)
                self._follow(name)
        return self

    def png(self) -> bytes:
        """The present scene as an image."""
        return board.png(self.scene)

    def _scene(self, *_: Any, **values: Any) -> Scene:
        raise NotImplementedError

    def _follow(self, moved: str) -> None:
        """Update any controls whose choices depend on the one that moved."""

    def _moved(self, name: str) -> None:
        if not self._is_changing:
            with self._changing():
                self._follow(name)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """However many controls move inside this block, draw once at its end."""
        self._is_changing = True
        try:
            yield
        finally:
            self._is_changing = False
            try:
                self._show(self._scene(**self.values))
            except ValueError as error:  # such as costs that make a mistake the cheaper call
                why = Working("There is nothing to draw", [("Reason", text(error))])
                self._show(
                    Scene("**Move that control back.**", notes=[Note((0, 0, 960, 500), why)])
                )

    def _show(self, scene: Scene) -> None:
        self.scene = scene
        with _collecting_afterwards():
            self.view.value = self._board.html(scene)

    def _ipython_display_(self) -> None:
        # Only the sentence is compared when notebooks are checked, so it never varies.
        live = {**self.widget._repr_mimebundle_(), "text/plain": repr(self)}
        image = board.png(self.scene, repr(self))
        still = {"image/png": base64.b64encode(image).decode("ascii")}
        if "JPY_SESSION_NAME" in os.environ:
            # Reopening a notebook that it has run, JupyterLab ignores a widget's fallback.
            # So there the picture is an output of its own, which the live widget hides.
            self.widget.add_class("has-still")
            display(live, still, raw=True)
        else:
            display(live | still, raw=True)

    def __repr__(self) -> str:
        return f"{self.title} explorer: run this cell in Jupyter to move its controls."
