"""Add rows up, and score a cut with the course's own formulas.

A node's `sums` are its weight by class. For regression they are its weight, and its
weighted total of (target - the node's mean), which keeps large targets accurate.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from treelab.formulas import (
    action_cost,
    entropy,
    explained_squares,
    gini,
    poisson_deviance,
    risk,
)
from treelab.growing.compiler import callable_when_compiled, inlined
from treelab.growing.entries import CLASS, FORWARD, MIXED, RANK, ROW, class_of, stretch
from treelab.tree.splits import Array

CRITERIA = ("gini", "entropy", "cost", "squared_error", "poisson")
GINI, ENTROPY, COST, SQUARED_ERROR, POISSON = range(len(CRITERIA))

for formula in (gini, entropy, action_cost, risk, explained_squares, poisson_deviance):
    inlined(formula)


class Task(NamedTuple):
    """Everything that stays the same from node to node."""

    criterion: int
    max_depth: int
    min_leaf: int
    min_split: int
    min_gain: float
    weight: Array  # by row; empty if every row weighs 1
    value: Array  # by row, for regression
    scale: Array  # by class: turns weight into mass
    loss: Any  # [truth, call] for each unit of mass


def gain_unit(criterion: str) -> float:
    """The search works in nats; users see bits."""
    return math.log(2) if criterion == "entropy" else 1.0


@inlined
def add_run(task: Task, entries: Array, start: int, limit: int, mean: float, sums: Array) -> int:
    """Add the rows from `start` that no good cut separates; return where they end."""
    entry = entries[start]
    stop = stretch(entries, start, limit, FORWARD, (RANK if entry & MIXED else 0) | MIXED | CLASS)
    weight = float(stop - start)
    if len(task.weight):
        weight = 0.0
        for at in range(np.uint64(start), np.uint64(stop)):
            weight += task.weight[entries[at] & ROW]
    if task.criterion < SQUARED_ERROR:
        sums[class_of(entry)] += weight
        return stop
    total = -weight * mean  # class 0 is the rows whose target is 0
    if class_of(entry):
        total = 0.0
        for at in range(np.uint64(start), np.uint64(stop)):
            row = entries[at] & ROW
            total += (task.weight[row] if len(task.weight) else 1.0) * (task.value[row] - mean)
    sums[0] += weight
    sums[1] += total
    return stop


@callable_when_compiled
def add_rows(task: Task, entries: Array, start: int, stop: int, mean: float, sums: Array) -> None:
    """Set `sums` to those of the rows from `start` to `stop`."""
    for k in range(len(sums)):
        sums[k] = 0
    while start < stop:
        start = add_run(task, entries, start, stop, mean, sums)


@inlined
def impurity_mass(task: Task, masses: Any) -> float:
    """A node's impurity times its mass. A split's children should have little of it."""
    if task.criterion == COST:
        return risk(masses, task.loss)
    mass = sum(masses)
    if mass <= 0:
        return 0.0
    return mass * (gini(masses) if task.criterion == GINI else entropy(masses))


@inlined
def deviance_explained(task: Task, weight: float, total: float, mean: float) -> float:
    """How much a child's own mean improves on its parent's."""
    if weight <= 0:
        return 0.0
    if task.criterion == SQUARED_ERROR:
        return explained_squares(weight, total)
    return poisson_deviance(weight * mean + total, weight * mean)


@inlined
def cut_gain(task: Task, node: Any, sums: Array, left: Array, spare: Array) -> float:
    """The gain, times the node's mass, of sending `left` one way and the rest the other."""
    if task.criterion >= SQUARED_ERROR:
        return deviance_explained(task, left[0], left[1], node.mean) + deviance_explained(
            task, sums[0] - left[0], sums[1] - left[1], node.mean
        )
    scale = task.scale
    if len(sums) == 2:  # a pair stays in the processor's registers, where an array cannot
        lower = (left[0] * scale[0], left[1] * scale[1])
        upper = ((sums[0] - left[0]) * scale[0], (sums[1] - left[1]) * scale[1])
        return node.impurity - impurity_mass(task, lower) - impurity_mass(task, upper)
    gain = node.impurity
    for side in range(2):
        for k in range(len(sums)):
            spare[k] = (sums[k] - left[k] if side else left[k]) * scale[k]
        gain -= impurity_mass(task, spare)
    return gain
