"""Match names and labels as a person would, whatever their case and spacing."""

import difflib
import unicodedata
from collections.abc import Iterable
from typing import Any

from treelab.hand.inputs import listing


def fold(name: Any) -> str:
    """The form in which two spellings of one name are equal.

    >>> fold("  Not   FIRE ")
    'not fire'
    """
    return " ".join(unicodedata.normalize("NFKC", str(name)).casefold().split())


def matches(name: Any, names: Iterable[Any]) -> list[Any]:
    """Those of `names` that `name` could mean. An exact match beats all others."""
    names = list(names)
    for form in (lambda n: n, fold, lambda n: fold(str(n).replace("_", " "))):
        if found := [n for n in names if form(n) == form(name)]:
            break
    return found


def find_column(name: Any, columns: Iterable[Any]) -> Any:
    """The column that `name` means, or an error that suggests one.

    >>> find_column("claim amount", ["Age", "Claim Amount"])
    'Claim Amount'
    """
    columns = list(columns)
    found = matches(name, columns)
    if len(found) == 1:
        return found[0]
    if found:
        raise ValueError(f"{name!r} could mean any of {listing(found)}. Type one exactly.")
    folded = {fold(column): column for column in columns}
    close = difflib.get_close_matches(fold(name), folded, n=1)
    hint = f" Did you mean {folded[close[0]]!r}?" if close else ""
    raise ValueError(f"There is no column {name!r}.{hint} The columns are {listing(columns, 40)}.")
