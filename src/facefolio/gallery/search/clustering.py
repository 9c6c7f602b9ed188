"""Average-linkage clustering that looks at similar pairs alone, and never at a matrix of all pairs.

The average score between two clusters is the inner product of their means, so a cluster is one vector.
"""

import math
from collections.abc import Iterator

import numpy as np

from facefolio.arrays import Floats, Ints, spans, unit
from facefolio.progress import Progress, silent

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
            rows, columns = _strongest(block, threshold)
            first, second = compared[span][rows], members[columns]
            keys.append(np.minimum(first, second) * len(vectors) + np.maximum(first, second))
            scores.append(block[rows, columns])
    distinct, at = np.unique(np.concatenate(keys), return_index=True)
    pairs = np.stack(
        np.divmod(distinct[np.argsort(-np.concatenate(scores)[at], kind="stable")], len(vectors)), 1
    )
    return np.asarray(pairs[pairs[:, 0] != pairs[:, 1]])


def _strongest(block: Floats, threshold: float) -> tuple[Ints, Ints]:
    """Where a block reaches the threshold: at most `LINKS` places in each row, the greatest."""
    rows, columns = np.divmod(np.flatnonzero(block >= threshold), block.shape[1])
    order = np.lexsort((-block[rows, columns], rows))
    kept = order[np.arange(len(rows)) - np.searchsorted(rows, rows) < LINKS]
    return rows[kept], columns[kept]


def _cells(vectors: Floats, progress: Progress) -> Iterator[tuple[Ints, Ints]]:
    """Each k-means cell's members, and the vectors near enough to be compared with them."""
    count = len(vectors)
    if count <= ONE_CELL:
        yield np.arange(count), np.arange(count)
        return
    centres = _centres(vectors, 2 * math.isqrt(count))
    homes, probed = np.empty(count, np.int32), np.empty((count, PROBES), np.int32)
    for span in spans(count, BLOCK // len(centres)):
        nearness = vectors[span] @ centres.T
        homes[span], probed[span] = nearness.argmax(axis=1), np.argpartition(nearness, -PROBES)[:, -PROBES:]
    cells = zip(
        places_by_label(homes, len(centres)), places_by_label(probed.ravel(), len(centres)), strict=True
    )
    for done, (members, probes) in enumerate(cells, 1):
        if len(members):
            yield members, probes // PROBES
        progress("Comparing faces", done, len(centres))


def places_by_label(labels: Ints, count: int) -> list[Ints]:
    """For each label from 0 to count - 1, where it occurs."""
    ends = np.cumsum(np.bincount(labels, minlength=count))
    return np.split(np.argsort(labels, kind="stable"), ends[:-1])


def _centres(vectors: Floats, count: int) -> Floats:
    """A few rounds of spherical k-means on a sample."""
    random = np.random.default_rng(0)
    sample = vectors[random.choice(len(vectors), min(30 * count, len(vectors)), replace=False)]
    centres = sample[:count]
    for _ in range(4):
        blocks = spans(len(sample), BLOCK // count)
        nearest = np.concatenate([(sample[span] @ centres.T).argmax(axis=1) for span in blocks])
        centres = unit(np.array([sample[places].sum(axis=0) for places in places_by_label(nearest, count)]))
    return centres


ROUNDS = 3  # Later rounds compare clusters, which joins what the short lists of neighbours left apart.


class _Clusters:
    """Union-find. A cluster's root is its first row, and holds its mean."""

    def __init__(self, means: Floats, pictures: Ints) -> None:
        self.means = means
        self.parents = list(range(len(means)))
        self.sizes = [1] * len(means)
        crowded = np.flatnonzero(np.bincount(pictures)[pictures] > 1)
        self.pictures = {row: {int(pictures[row])} for row in crowded.tolist()}

    def root(self, row: int) -> int:
        while (parent := self.parents[row]) != row:
            self.parents[row], row = self.parents[parent], parent
        return row

    def roots(self) -> Ints:
        return np.flatnonzero(np.equal(self.parents, np.arange(len(self.parents))))

    def join_if_alike(self, first: int, second: int, threshold: float) -> None:
        a, b = sorted((self.root(first), self.root(second)))
        if a == b or self.means[a] @ self.means[b] < threshold:
            return
        if b in self.pictures:
            if not self.pictures.setdefault(a, set()).isdisjoint(self.pictures[b]):
                return
            self.pictures[a] |= self.pictures.pop(b)
        self.parents[b] = a
        self.sizes[a] += self.sizes[b]
        self.means[a] += (self.means[b] - self.means[a]) * (self.sizes[b] / self.sizes[a])


def cluster(vectors: Floats, pictures: Ints, threshold: float, progress: Progress = silent) -> Ints:
    """For each vector, the first row of its cluster. Two rows of one picture never share a cluster.

    `vectors` is overwritten, which spares a copy of the largest thing in memory.
    """
    clusters = _Clusters(vectors, pictures)
    roots, means = clusters.roots(), vectors
    for _ in range(ROUNDS):
        for first, second in roots[similar_pairs(means, threshold, progress)]:
            clusters.join_if_alike(int(first), int(second), threshold)
        if len(remaining := clusters.roots()) == len(roots):
            break
        roots, means = remaining, vectors[remaining]
    return np.array([clusters.root(row) for row in range(len(vectors))], np.int32)
