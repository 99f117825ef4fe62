"""Sort each column once. Every node, and every fold, then reuses that order.

An entry packs one cell into one integer: | rank of its value | mixed | class | row |.
`mixed` says that rows with this value differ in their target. Between two entries that
are unmixed and of one class, a cut is never the best: see `search`.
"""

from typing import Any

import numpy as np

from treelab.growing.compiler import compiled, inlined, shared
from treelab.tree.splits import Array

ROW_BITS, CLASS_BITS = 26, 10
MOST_ROWS, MOST_CLASSES = 1 << ROW_BITS, 1 << CLASS_BITS
ROW = MOST_ROWS - 1
CLASS = (MOST_CLASSES - 1) << ROW_BITS
MIXED = 1 << (ROW_BITS + CLASS_BITS)
RANK_SHIFT = ROW_BITS + CLASS_BITS + 1
RANK = np.int64(-1 << RANK_SHIFT)  # numba would compile a function again for each plain constant
MISSING = MOST_ROWS - 1  # the rank of a gap, above every value
LARGEST = np.iinfo(np.int64).max
STRIDE = 32
FIRST, FORWARD, BACK = np.int64(0), np.int64(1), np.int64(-1)


@inlined
def class_of(entry: int) -> int:
    """The class of an entry's row."""
    return (entry & CLASS) >> ROW_BITS


@shared
def stretch(entries: Array, at: int, limit: int, step: Any, bits: Any) -> int:
    """Walk from `at` towards `limit`; return the first place that differs in `bits`."""
    entry = entries[at]
    at += step
    if bits & RANK and at != limit and not (entries[at] ^ entry) & bits:
        # Equal values lie together, so a long tie can be crossed in strides.
        while (limit - at) * step > STRIDE and not (entries[at + step * STRIDE] ^ entry) & bits:
            at += step * STRIDE
    while at != limit and not (entries[np.uint64(at)] ^ entry) & bits:
        at += step
    return at


@shared
def sort_by(keys: Array, items: Array, count: int) -> bool:
    """Sort the first `count` items by key, then by item; return whether any moved.

    It is a Shell sort, because numba's own sorts allocate.
    """
    gap, moved = count, False
    while gap > 1:
        gap = max(gap * 4 // 9, 1)
        for place in range(gap, count):
            key, item = keys[place], items[place]
            while place >= gap and (keys[place - gap], items[place - gap]) > (key, item):
                keys[place], items[place] = keys[place - gap], items[place - gap]
                place, moved = place - gap, True
            keys[place], items[place] = key, item
    return moved


def sort_column(
    values: Array, classes: Array, n_classes: int, varied: int, is_codes: bool, entries: Array
) -> None:
    """Fill `entries` for one column. Rows of the class `varied` all count as mixed.

    Sorting integers is several times faster than an argsort, so each value gives up its
    last bits to carry its class and row. `_rank` then repairs the few orders that this blurs.
    """
    row_bits = len(values).bit_length()
    low_bits = row_bits + (n_classes - 1).bit_length()
    is_blurred = _pack(values.view(np.int64), classes, row_bits, low_bits, entries)
    entries.sort()
    spare = np.empty(len(values) if is_blurred else 0)
    _rank(values, row_bits, low_bits, varied, is_codes, entries, spare)


@compiled
def _pack(bits: Array, classes: Array, row_bits: int, low_bits: int, keys: Array) -> bool:
    low, lost = (1 << low_bits) - 1, 0
    for row in range(len(bits)):
        size = bits[row] & LARGEST
        key = -size if bits[row] < 0 else size  # floats order as these integers do; -0 is 0
        is_gap = size > 0x7FF0000000000000
        lost |= 0 if is_gap else key & low
        keys[row] = ((LARGEST if is_gap else key) & ~low) | (classes[row] << row_bits) | row
    return lost != 0


@compiled
def _rank(
    values: Array,
    row_bits: int,
    low_bits: int,
    varied: int,
    is_codes: bool,
    keys: Array,
    spare: Array,
) -> None:
    rows, low = (1 << row_bits) - 1, (1 << low_bits) - 1
    start, rank, untangled = FIRST, 0, 0
    while start < len(keys):
        first = keys[start]
        stop, is_gap = stretch(keys, start, len(keys), FORWARD, ~low), first | low == LARGEST
        if len(spare) and stop > start + 1 and not is_gap:
            if start >= untangled:  # these keys agree, but their values may not
                is_tangled = False
                for place in range(start, stop):
                    spare[place] = values[keys[place] & rows]
                    is_tangled |= spare[place] != spare[start]
                if is_tangled:
                    sort_by(spare[start:], keys[start:], stop - start)
                first, untangled = keys[start], stop
            stop = start + 1
            while stop < untangled and spare[stop] == spare[start]:
                stop += 1
        if is_gap:
            rank = MISSING
        elif is_codes:
            rank = int(values[first & rows])
        last_class = (keys[stop - 1] & low) >> row_bits
        is_mixed = ((first & low) >> row_bits != last_class) | (last_class == varied)
        common = (rank << RANK_SHIFT) | (MIXED * is_mixed)
        for at in range(np.uint64(start), np.uint64(stop)):
            keys[at] = common | ((keys[at] & low) >> row_bits << ROW_BITS) | (keys[at] & rows)
        start, rank = stop, rank + 1


@compiled
def repeat_rows(entries: Array, repeats: Array, chosen: Array) -> None:
    """Copy each entry as often as its row repeats: a fold or a resample, still sorted."""
    place = 0
    for entry in entries:
        for _ in range(repeats[entry & ROW]):
            chosen[place] = entry
            place += 1
