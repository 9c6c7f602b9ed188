"""Pairs of similar vectors, found a block at a time and never as a matrix of all pairs."""

import math
from collections.abc import Iterator

import numpy as np

from facefolio.arrays import Floats, Ints, unit
from facefolio.progress import Progress, silent
from facefolio.search.index.files import spans

ONE_CELL = 15_000  # Up to this many vectors, every pair is looked at.
PROBES = 12  # The cells that each vector is compared with.
LINKS = 8  # The most that a vector keeps in one cell, so that a much photographed person costs no more.
BLOCK = 2**21  # Scores in memory at once.


def similar_pairs(vectors: Floats, threshold: float, progress: Progress = silent) -> Ints:
    """(m, 2) rows whose inner product reaches the threshold, most similar first."""
    keys: list[Ints] = []
    scores: list[Floats] = []
    for members, visitors in _cells(vectors, progress):
        inside = vectors[members]
        for span in spans(len(visitors), BLOCK // len(members) + 1):
            block = vectors[visitors[span]] @ inside.T
            rows, columns = _strongest(block, threshold)
            first, second = visitors[span][rows], members[columns]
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
    homes, visited = np.empty(count, np.int32), np.empty((count, PROBES), np.int32)
    for span in spans(count, BLOCK // len(centres)):
        nearness = vectors[span] @ centres.T
        homes[span], visited[span] = nearness.argmax(axis=1), np.argpartition(nearness, -PROBES)[:, -PROBES:]
    cells = zip(
        places_by_label(homes, len(centres)), places_by_label(visited.ravel(), len(centres)), strict=True
    )
    for done, (members, visits) in enumerate(cells, 1):
        if len(members):
            yield members, visits // PROBES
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
