"""Agglomerative clustering over the similar pairs alone."""

import numpy as np

from facefolio.arrays import Floats, Ints
from facefolio.progress import Progress, silent
from facefolio.search.grouping.neighbours import similar_pairs

ROUNDS = 3  # Later rounds compare clusters, which joins what the short lists of neighbours left apart.
POWER = 1.0


def cluster(vectors: Floats, pictures: Ints, threshold: float, progress: Progress = silent) -> Ints:
    """For each unit vector, the first row of its cluster. Two rows of one picture never share a cluster.

    `vectors` is used as working space.
    """
    shared = np.bincount(pictures)[pictures] > 1 if len(pictures) else pictures
    holds = {row: {int(pictures[row])} for row in np.flatnonzero(shared).tolist()}
    parents, sizes = list(range(len(vectors))), [1] * len(vectors)
    norms = [1.0] * len(vectors)

    def root(row: int) -> int:
        while parents[row] != row:
            parents[row] = row = parents[parents[row]]
        return row

    roots = np.arange(len(vectors))
    for _ in range(ROUNDS):
        among = vectors if len(roots) == len(vectors) else vectors[roots]
        for pair in roots[similar_pairs(among, threshold, progress)]:
            a, b = sorted((root(int(pair[0])), root(int(pair[1]))))
            if (
                a == b
                or vectors[a] @ vectors[b] < threshold
                or not holds.get(a, set()).isdisjoint(holds.get(b, ()))
            ):
                continue
            total = norms[a] * vectors[a] + norms[b] * vectors[b]
            parents[b], sizes[a] = a, sizes[a] + sizes[b]
            norms[a] = sizes[a] ** (1 - POWER) * float(total @ total) ** (POWER / 2)
            vectors[a] = total / norms[a]
            if b in holds:
                holds.setdefault(a, set()).update(holds.pop(b))
        remaining = np.flatnonzero(np.equal(parents, np.arange(len(parents))))
        if len(remaining) == len(roots):
            break
        roots = remaining
    return np.array([root(row) for row in range(len(parents))], np.int32)
