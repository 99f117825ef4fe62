"""Decide whether a column holds numbers or categories, and say when that is unclear."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from treelab.hand.inputs import listing
from treelab.tables.names import fold
from treelab.tables.numbers import GAPS, MARKS, number, units

SAMPLE = 1000  # different cells that are enough to show how a column is written


@dataclass
class TextColumn:
    """A column as written. Each different cell is held, and so read, only once."""

    name: str
    codes: np.ndarray  # for each row, its place in `cells`
    cells: list[str]
    where: Callable[[int], str]  # a row's place in the file, for messages

    @classmethod
    def of(
        cls, name: str, values: Any, missing: Collection[str], where: Callable[[int], str]
    ) -> "TextColumn":
        """From one text for each row. Words in `missing` become empty cells."""
        codes, distinct = pd.factorize(values)
        cells = [cell.strip() for cell in distinct.tolist()]
        if codes.min() < 0:  # pandas marks a gap with -1
            codes[codes < 0] = len(cells)
            cells.append("")
        if missing:
            cells = ["" if fold(cell) in missing else cell for cell in cells]
        return cls(name, codes, cells, where)

    @cached_property
    def counts(self) -> np.ndarray:
        """How many rows hold each of `cells`."""
        return np.bincount(self.codes, minlength=len(self.cells))

    @cached_property
    def readings(self) -> dict[str, list[float | None]]:
        """A sample of the cells as numbers, under each decimal mark."""
        return {mark: [number(cell, mark) for cell in self._sample] for mark in MARKS}

    @property
    def _sample(self) -> list[str]:
        return self.cells[:: 1 + len(self.cells) // SAMPLE]

    def decimal_mark(self) -> str | None:
        """The decimal mark that reads more of this column, if either does."""
        point, comma = (self.readings[mark].count(None) for mark in MARKS)
        if point == comma or 2 * min(point, comma) > len(self._sample):
            return None
        return "." if point < comma else ","

    def doubtful(self) -> str | None:
        """A cell such as 1.234, whose value depends on the decimal mark."""
        both = zip(self._sample, *self.readings.values(), strict=True)
        return next((cell for cell, a, b in both if a != b and None not in (a, b)), None)

    def place(self, cell: str) -> str:
        """Where `cell` first appears, to begin a message."""
        row = int(np.argmax(self.codes == self.cells.index(cell)))
        return f"{self.where(row)}, column {self.name!r}"

    def as_numbers(self, decimal: str, notes: list[str]) -> np.ndarray | None:
        """The column as numbers, or None if it holds categories."""
        if len(self.cells) > SAMPLE and self.readings[decimal].count(None) > SAMPLE * 0.4:
            return None
        values = np.array([number(cell, decimal) for cell in self.cells], dtype=float)
        is_number = ~np.isnan(values)
        unread = [k for k in np.flatnonzero(~is_number) if self.cells[k]]
        words = [k for k in unread if self.cells[k].lower() not in GAPS]
        if words:
            if self._are_strays(words, is_number):
                raise self._stray_error(words)
            return None
        if unread and not is_number.any():
            return None
        self._require_one_unit([self.cells[k] for k in np.flatnonzero(is_number & (values != 0))])
        if unread:
            gaps, rows = listing(self.cells[k] for k in unread), self.counts[unread].sum()
            notes.append(f"In {self.name!r}, {gaps} is read as missing ({_rows(rows)}).")
        return values[self.codes]

    def _are_strays(self, words: list[Any], is_number: np.ndarray) -> bool:
        """Words are strays if they are rare among the numbers, or few beside many amounts."""
        numbers, worded = self.counts[is_number].sum(), self.counts[words].sum()
        is_rare = worded * 19 <= numbers or (worded == 1 and numbers >= 3)
        return bool(is_rare or (len(words) <= 3 and is_number.sum() > 20))

    def _stray_error(self, words: list[Any]) -> ValueError:
        word, others = self.cells[words[0]], self.counts[words].sum() - 1
        more = f" (nor can {_rows(others)} more)" if others else ""
        return ValueError(
            f"{self.place(word)}: {word!r} cannot be read as a number{more}, though the rest of "
            f"the column can. Correct it; or, if it means no value, give it as `missing`; or "
            f"give the column as `text` if it holds categories, or `drop` it."
        )

    def _require_one_unit(self, cells: list[str]) -> None:
        found = units(cells)
        if "%" in found and (bare := next((cell for cell in cells if "%" not in cell), None)):
            raise ValueError(
                f"{self.place(bare)}: {bare!r} has no percent sign, but other cells do, so its "
                "scale is unclear. Write them all one way."
            )
        if len(found) > 1:
            raise ValueError(
                f"Column {self.name!r} mixes {listing(found)}. Convert it to one currency."
            )

    def as_categories(self, notes: list[str] | None) -> pd.Categorical:
        """The column as categories. Given `notes`, spellings that differ in case become one."""
        cells = self.cells if notes is None else self._one_spelling_each(notes)
        places, levels = pd.factorize(np.array([c or None for c in cells], dtype=object), sort=True)
        return pd.Categorical.from_codes(places[self.codes], levels)

    def _one_spelling_each(self, notes: list[str]) -> Sequence[str]:
        folded = list(map(fold, self.cells))
        if len(set(folded)) == len(set(self.cells)):
            return self.cells
        uses: Counter[str] = Counter()
        for cell, count in zip(self.cells, self.counts, strict=True):
            uses[cell] += count
        if 2 * len(uses) > len(self.codes) > 100:  # codes, in which case may well matter
            return self.cells
        usual = {fold(cell): cell for cell in sorted(uses, key=lambda cell: (uses[cell], cell))}
        changed = [cell for cell in uses if usual[fold(cell)] != cell]
        notes.append(
            f"In {self.name!r}, spellings that differ only in case or spacing are one category: "
            f"{changed[0]!r} is read as {usual[fold(changed[0])]!r}"
            + (f", and likewise {listing(changed[1:], 4)}." if changed[1:] else ".")
        )
        return [usual[key] for key in folded]


def _rows(count: int) -> str:
    return f"{count:,} row{'s' * int(count != 1)}"
