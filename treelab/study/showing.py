"""Show an activity as controls in a live notebook, and as text everywhere else."""

from functools import cached_property
from importlib.util import find_spec
from typing import Any

from treelab.study.text import as_text


class Interactive:
    """The preview is what a saved notebook keeps, so it must not vary from run to run."""

    def _preview(self) -> str:
        raise NotImplementedError

    def _widget(self) -> Any:
        raise NotImplementedError

    @cached_property
    def widget(self) -> Any:
        """The controls, to place in a layout of your own."""
        return self._widget()

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        if not find_spec("ipywidgets"):
            cure = 'The controls need ipywidgets: `pip install "treelab[course]"`.'
            return {"text/markdown": f"{self._preview()}\n\n{cure}"}
        bundle = self.widget._repr_mimebundle_()
        return {**bundle, "text/markdown": self._preview(), "text/plain": repr(self)}

    def __repr__(self) -> str:
        return as_text(self._preview())
