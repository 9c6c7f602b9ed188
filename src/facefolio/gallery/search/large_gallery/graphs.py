"""Attributed and random graphs (Wong and You, 1985), over the descriptors of `geometry` and `curves`.

A face's attributed graph is its descriptor, turned so that each part (a vertex) and each relation between
parts (an arc) has coordinates of its own. Every graph has the same vertices, so none need matching up.
A random graph is several graphs merged: a normal distribution for each vertex and arc.
"""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np

from facefolio.arrays import Floats, Ints, unit
from facefolio.matchers.geometry import MEASUREMENTS

# Each with the measurements that mark out its share of a descriptor.
VERTICES = {
    "outline": ("face width", "face length", "forehead width", "jaw width"),
    "chin": ("chin width", "chin projection", "chin flatness", "chin squareness"),
    "eye": ("eye width", "eye height", "eye slant"),
    "eyebrow": ("eyebrow length", "eyebrow slant", "eyebrow curvature"),
    "nose": ("nose width", "nose projection", "nose tip lift"),
    "mouth": ("mouth width", "upper lip thickness", "lower lip thickness"),
}
ARCS = {
    ("eye", "eye"): ("eye spacing", "cross ratio"),
    ("eyebrow", "eyebrow"): ("eyebrow spacing",),
    ("eyebrow", "eye"): ("eyebrow height",),
    ("eye", "nose"): ("nose length", "eye depth"),
    ("nose", "mouth"): ("nose to mouth",),
    ("mouth", "chin"): ("chin height",),
}
_ELEMENTS = (*VERTICES.values(), *ARCS.values())
_MARKERS = [MEASUREMENTS.index(name) for element in _ELEMENTS for name in element]
_SIZES = [len(element) for element in _ELEMENTS]
_PRIOR = 200  # A part's own variance gets half the weight once it rests on this many numbers.


def graph_axes(descriptors: Floats, deviations: Floats) -> Floats:
    """The (d, d) rotation from descriptors to attributed graphs, learnt from faces with both.

    Each axis is the direction that goes with one measurement, less what the axes before it explain. So an
    arc holds a relation given its vertices, as the paper asks. The last axes hold the rest of the shape.
    """
    together = (descriptors - descriptors.mean(axis=0)).T @ deviations[:, _MARKERS]
    return np.asarray(np.linalg.qr(together, mode="complete").Q, np.float32)


def _elements(width: int) -> Floats:
    """(width, elements + 1): which vertex or arc each axis belongs to. The last is the rest."""
    return np.eye(len(_SIZES) + 1, dtype=np.float32)[
        np.searchsorted(np.cumsum(_SIZES), range(width), "right")
    ]


@dataclass(frozen=True, eq=False)
class RandomGraphs:
    """Several random graphs, held as sums, so that merging is adding."""

    counts: Floats  # (k,) faces in each.
    sums: Floats  # (k, d)
    squares: Floats  # (k, elements + 1)

    @classmethod
    def of(cls, graphs: Floats) -> "RandomGraphs":
        """One for each attributed graph."""
        return cls(np.ones(len(graphs), np.float32), graphs, graphs**2 @ _elements(graphs.shape[1]))

    def __getitem__(self, rows: Ints) -> "RandomGraphs":
        return RandomGraphs(self.counts[rows], self.sums[rows], self.squares[rows])

    def merged(self, groups: Ints) -> "RandomGraphs":
        """One for each distinct number in `groups`, in ascending order."""
        order = np.argsort(groups, kind="stable")
        starts = np.unique(groups[order], return_index=True)[1]
        return RandomGraphs(
            *(np.add.reduceat(a[order], starts) for a in (self.counts, self.sums, self.squares))
        )

    @cached_property
    def steadiness(self) -> Floats:
        """(k, elements + 1): the inverse of each one's variance, relative to the whole graph's."""
        elements = _elements(self.sums.shape[1])
        sizes = elements.sum(axis=0)
        scatter = np.maximum(self.squares - self.sums**2 @ elements / self.counts[:, None], 0)
        usual = sizes * scatter.sum(axis=1, keepdims=True) / sizes.sum()
        freedom = (self.counts[:, None] - 1) * sizes
        return np.asarray((_PRIOR + freedom) / (_PRIOR + freedom * (scatter + 1e-6) / (usual + 1e-6)))

    def score(self, graph: Floats) -> Floats:
        """The cosine between a graph and each mean, in which a steadier part counts for more.

        For a random graph of one face this is the method's own score, so the two can share a ranking.
        """
        elements = _elements(len(graph))
        products, own, theirs = (
            (pair @ elements * self.steadiness).sum(axis=1)
            for pair in (self.sums * graph, graph**2, self.sums**2)
        )
        return np.asarray(products / np.sqrt(np.maximum(own * theirs, 1e-12)))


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
