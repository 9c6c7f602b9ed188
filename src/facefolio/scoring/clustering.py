"""Clustering and nearest neighbours that never hold a matrix of all pairs.

The average score between two clusters is the inner product of their means, so a cluster is one vector.
"""

import math
from collections.abc import Iterator
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

from facefolio.arrays import Bools, Floats, Ints, spans, unit
from facefolio.progress import Progress, silent
from facefolio.scoring.keys import RowsByLabel, pair_keys, split_keys

ONE_CELL = 15_000  # Up to this many vectors, every pair is looked at.
PROBES = 12  # The cells that each vector is compared with.
LINKS = 8  # The most that a vector keeps in one cell, so that a much photographed person costs no more.
BLOCK = 2**21  # Scores in memory at once.


def similar_pairs(vectors: Floats, threshold: float, progress: Progress = silent) -> Ints:
    """(m, 2) rows whose inner product reaches the threshold, most similar first."""
    keys: list[Ints] = []
    scores: list[Floats] = []
    for members, compared in _cells(vectors, progress):
        inside = vectors[members]
        for span in spans(len(compared), BLOCK // len(members) + 1):
            block = vectors[compared[span]] @ inside.T
            rows, columns = np.divmod(np.flatnonzero(block >= threshold), len(members))
            first, second, found = compared[span][rows], members[columns], block[rows, columns]
            order = np.lexsort((-found, rows))
            kept = order[(np.arange(len(rows)) - rows.searchsorted(rows) < LINKS) & (first != second)[order]]
            keys.append(pair_keys(np.minimum(first, second), np.maximum(first, second))[kept])
            scores.append(found[kept])
    distinct, at = np.unique(np.concatenate(keys), return_index=True)
    return np.stack(split_keys(distinct[np.argsort(-np.concatenate(scores)[at], kind="stable")]), 1)


def nearest(vectors: Floats, count: int, progress: Progress = silent) -> tuple[Ints, Floats]:
    """For each vector, the rows of at most `count` others with the greatest inner products, and those."""
    best = _heaps(len(vectors), count := min(count, len(vectors) - 1))
    for members, compared in _cells(vectors, progress) if count else ():
        inside = vectors[members]
        for span in spans(len(compared), BLOCK // len(members) + 1):
            some = compared[span]
            block = vectors[some] @ inside.T
            block[np.intersect1d(some, members, assume_unique=True, return_indices=True)[1:]] = -np.inf
            best.add_result_subset(some, block, members)
    best.finalize()
    found, itself = best.I >= 0, np.arange(len(vectors))[:, None]
    return np.where(found, best.I, itself).astype(np.int32), np.where(found, best.D, -np.inf)


def nearest_among(queries: Floats, vectors: Floats, count: int) -> Ints:
    """For each query, the rows of at most `count` vectors with the greatest inner products. It is exact."""
    best = _heaps(len(queries), min(count, len(vectors)))
    for span in spans(len(vectors), BLOCK // len(queries) + 1) if len(queries) else ():
        best.add_result_subset(
            np.arange(len(queries)), queries @ vectors[span].T, np.arange(span.start, span.stop)
        )
    best.finalize()
    return np.asarray(best.I)


def _heaps(rows: int, count: int) -> Any:
    """They keep each row's `count` highest scores, several times as fast as `np.argpartition` finds them."""
    return import_module("faiss").ResultHeap(rows, count, keep_max=True)


def _cells(vectors: Floats, progress: Progress) -> Iterator[tuple[Ints, Ints]]:
    """Each k-means cell's members, and the vectors near enough to be compared with them."""
    count = len(vectors)
    if count <= ONE_CELL:
        yield np.arange(count), np.arange(count)
        return
    centres = _centres(vectors, 2 * math.isqrt(count))
    probed = np.empty((count, PROBES), np.int32)
    for span in spans(count, BLOCK // len(centres)):
        probed[span] = nearest_among(vectors[span], centres, PROBES)
    members, probes = RowsByLabel(probed[:, 0]), RowsByLabel(probed.ravel())
    for cell in range(len(centres)):
        if len(members[cell]):
            yield members[cell], probes[cell] // PROBES
        progress("Comparing faces", cell + 1, len(centres))


def _centres(vectors: Floats, count: int) -> Floats:
    """A few rounds of spherical k-means on a sample."""
    random = np.random.default_rng(0)
    sample = vectors[random.choice(len(vectors), min(30 * count, len(vectors)), replace=False)]
    centres = sample[:count]
    for _ in range(4):
        blocks = spans(len(sample), BLOCK // count)
        nearest = np.concatenate([(sample[span] @ centres.T).argmax(axis=1) for span in blocks])
        members = RowsByLabel(nearest)
        centres = unit(np.array([sample[members[cell]].sum(axis=0) for cell in range(count)]))
    return centres


ROUNDS = 3  # Later rounds compare clusters, which joins what the short lists of neighbours left apart.
# A mean of many photos is less noisy than one photo, so a lower average score shows as much. At 0 this is
# average linkage. At 1 it is the cosine between the means, which would also join many siblings.
NOISE_ALLOWANCE = 0.7
CLOSE = 1.25  # A link this strong is seldom one between relatives.
REPEATED = 1.1  # The least link between two faces of a picture that hints at an album page.
# Set on FG-NET and LFW: a person's other photos seldom reach less than this share of a core's own scores.
DETACHED = 2 / 3
NEAR_COPY = 0.9  # Faces that score more do not show how their person varies.


class Clusters(NamedTuple):
    """For each face, the first row of its cluster, and of the closely linked core that it has in there."""

    labels: Ints
    cores: Ints
    in_album: Bools  # Its picture repeats people, as an album page or a collage does.


def link_scales(means: Floats, thresholds: Floats) -> Floats:
    """What to multiply clusters' means by, so that an inner product of 1 is a link strong enough to join."""
    return np.asarray(_scale(np.einsum("nd,nd->n", means, means), thresholds), np.float32)


def _scale(squared_length: Any, threshold: Any) -> Any:
    return (squared_length + 1e-6) ** (-NOISE_ALLOWANCE / 2) * threshold**-0.5


class _Forest:
    """Union-find. A cluster's root is its first row, and holds its scaled mean."""

    def __init__(self, vectors: Floats, thresholds: Floats, margins: Floats) -> None:
        scales = link_scales(vectors, thresholds)
        self.vectors = np.multiply(vectors, scales[:, None], out=vectors)
        self.margins, self.scales, self.thresholds = margins, scales.tolist(), thresholds.tolist()
        self.parents = list(range(len(vectors)))
        self.sizes = [1] * len(vectors)
        self.pictures: dict[int, set[int]] = {}  # Of the faces that stand beside other people.

    def root(self, row: int) -> int:
        while (parent := self.parents[row]) != row:
            self.parents[row], row = self.parents[parent], parent
        return row

    def join(self, pairs: Ints, least: float) -> Ints:
        """In the order given. Returns each row's root."""
        for span in spans(len(pairs)):
            for first, second in pairs[span].tolist():
                if (a := self.root(first)) != (b := self.root(second)):
                    link = float(self.vectors[a].dot(self.vectors[b]))
                    if link >= least and self._may_join(a, b, link):
                        self._merge(min(a, b), max(a, b))
        roots = np.array(self.parents, np.int32)
        while ((higher := roots[roots]) != roots).any():
            roots = higher
        return roots

    def _may_join(self, a: int, b: int, link: float) -> bool:
        """Those who stand side by side are two people, unless they do so rarely and are very alike."""
        if self.sizes[a] + self.sizes[b] == 2 and link < min(self.margins[a], self.margins[b]):
            return False
        together = a in self.pictures and len(self.pictures[a] & self.pictures.get(b, set()))
        return not together or (link >= CLOSE and 4 * together <= min(self.sizes[a], self.sizes[b]))

    def _merge(self, a: int, b: int) -> None:
        if b in self.pictures:
            self.pictures.setdefault(a, set()).update(self.pictures.pop(b))
        self.parents[b] = a
        self.sizes[a] += self.sizes[b]
        share = self.sizes[b] / self.sizes[a]
        mean = self.vectors[a]
        mean *= (1 - share) / self.scales[a]
        mean += self.vectors[b] * (share / self.scales[b])
        self.thresholds[a] += share * (self.thresholds[b] - self.thresholds[a])
        self.scales[a] = _scale(float(mean.dot(mean)), self.thresholds[a])
        mean *= self.scales[a]


def cluster(
    vectors: Floats, thresholds: Floats, margins: Floats, pictures: Ints, progress: Progress = silent
) -> Clusters:
    """Join faces by person.

    Two single faces join at the geometric mean of their `thresholds`, times the lesser of their `margins`.
    `vectors` is overwritten, which spares a copy of the largest thing in memory.
    """
    forest = _Forest(vectors, thresholds, margins)
    if not len(pairs := similar_pairs(vectors, 1, progress)):
        return Clusters(np.arange(len(vectors)), np.arange(len(vectors)), np.zeros(len(vectors), bool))
    _, pictures, crowds = np.unique(pictures, return_inverse=True, return_counts=True)
    # One such pair may be twins. Two on one page are prints of the same people.
    beside = pairs[pictures[pairs[:, 0]] == pictures[pairs[:, 1]]]
    close = beside[np.einsum("nd,nd->n", *vectors[beside.T]) >= REPEATED, 0]
    in_album = np.bincount(pictures[close], minlength=len(crowds))[pictures] > 1
    crowded = np.flatnonzero((crowds[pictures] > 1) & ~in_album)
    forest.pictures = {row: {int(pictures[row])} for row in crowded.tolist()}

    cores = forest.join(pairs, CLOSE)
    labels, count = forest.join(pairs[cores[pairs[:, 0]] != cores[pairs[:, 1]]], 1), len(vectors)
    for _ in range(ROUNDS - 1):
        if len(roots := np.flatnonzero(labels == np.arange(len(labels)))) == count:
            break
        labels, count = forest.join(roots[similar_pairs(vectors[roots], 1, progress)], 1), len(roots)
    return Clusters(labels, cores, in_album)


def detached_cores(vectors: Floats, labels: Ints, cores: Ints) -> Bools:
    """For each face: its core's faces are far more like each other than like any other of their cluster.

    That is how the photos of a relative look, beside a single one of the person whom they resemble.
    """
    sizes, members = np.bincount(cores), RowsByLabel(labels)
    detached = np.zeros(len(sizes), bool)
    for core in np.flatnonzero((sizes > 1) & (sizes < np.bincount(labels)[labels[: len(sizes)]])).tolist():
        rows = members[labels[core]]
        inside = rows[cores[rows] == core]
        own = vectors[inside[:: 1 + len(inside) // 50]].astype(np.float32)
        within = (scores := own @ own.T)[np.tri(len(own), k=-1, dtype=bool) & (scores < NEAR_COPY)]
        link = (vectors[rows[cores[rows] != core]] @ own.mean(axis=0)).max()
        detached[core] = len(within) > 0 and link < DETACHED * within.mean()
    return detached[cores]
