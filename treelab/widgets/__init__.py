"""The explorers' controls and boards. `treelab.explore` lists the six."""

from importlib.util import find_spec

if find_spec("ipywidgets") is None:
    raise ModuleNotFoundError('The explorers need ipywidgets. Run: pip install "treelab[course]"')
