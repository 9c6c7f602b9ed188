"""Average-linkage clustering that looks at similar pairs alone.

The average score between two clusters is the inner product of their means, so a cluster is one vector.
"""

import numpy as np

from facefolio.arrays import Floats, Ints
from facefolio.progress import Progress, silent
from facefolio.search.grouping.neighbours import similar_pairs

ROUNDS = 3  # Later rounds compare clusters, which joins what the short lists of neighbours left apart.


class _Forest:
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
    forest = _Forest(vectors, pictures)
    roots, means = forest.roots(), vectors
    for _ in range(ROUNDS):
        for first, second in roots[similar_pairs(means, threshold, progress)]:
            forest.join_if_alike(int(first), int(second), threshold)
        if len(remaining := forest.roots()) == len(roots):
            break
        roots, means = remaining, vectors[remaining]
    return np.array([forest.root(row) for row in range(len(vectors))], np.int32)
