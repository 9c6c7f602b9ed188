"""A hierarchy of random graphs: like people merged, level upon level, to be descended."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np

from facefolio.arrays import Floats, Ints, unit
from facefolio.profiles.graphs import RandomGraphs

_BRANCHES = 32
_LEAF = 16  # People.
_ROUNDS = 8


@dataclass(frozen=True, eq=False)
class Branching:
    graphs: RandomGraphs  # One for each child.
    children: list["Branching | Ints"]  # A leaf is the rows of its people.


def grow(people: RandomGraphs, rows: Ints | None = None) -> "Branching | Ints":
    """Split the people into like groups by spherical k-means, and each group again."""
    rows = np.arange(len(people.counts)) if rows is None else rows
    if len(rows) <= _LEAF:
        return rows
    members = people[rows]
    means = unit(members.sums)
    centres = means[:: max(len(rows) // _BRANCHES, _LEAF // 4)]
    for _ in range(_ROUNDS):
        groups = (means @ centres.T).argmax(axis=1)
        merged = members.merged(groups)
        centres = unit(merged.sums)
    if len(centres) == 1:  # They are all alike.
        return rows
    return Branching(merged, [grow(people, rows[groups == group]) for group in np.unique(groups)])


def descend(top: "Branching | Ints", graph: Floats) -> Iterator[Ints]:
    """The leaves, likeliest first: always down the best branch not yet taken, at whatever level."""
    order = count()
    frontier = [(0.0, next(order), top)]
    while frontier:
        node = heapq.heappop(frontier)[2]
        if isinstance(node, Branching):
            for score, child in zip(node.graphs.score(graph).tolist(), node.children, strict=True):
                heapq.heappush(frontier, (-score, next(order), child))
        else:
            yield node
