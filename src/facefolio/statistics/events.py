"""Event covering (Wong and Chiu, 1987): which values depend on each other, and clusters built on those.

An event is one value of one attribute. Data is (n, attributes): each value's number, or -1 if unknown.
"""

from dataclasses import dataclass
from itertools import combinations
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from facefolio.arrays import Bools, Floats, Ints

_FALSE_ALARM = 0.05  # The chance that unrelated attributes show any dependence at all.
_NOTABLE = 1.96  # An adjusted residual is a standard normal if the two events are independent.
_LEAST_EXPECTED = 2  # Below this it is not.
_ROUNDS = 12
_FITTED_ON = 20_000


class Event(NamedTuple):
    attribute: int
    value: int


@dataclass(frozen=True)
class Association:
    first: Event
    second: Event
    observed: int
    expected: float
    residual: float  # Negative if the two occur together less often than by chance.


def adjusted_residuals(table: Floats) -> tuple[Floats, Floats]:
    """Haberman's residual for each cell of a contingency table, and the count expected by chance."""
    total = max(table.sum(), 1)
    rows, columns = table.sum(axis=1, keepdims=True) / total, table.sum(axis=0, keepdims=True) / total
    expected = total * rows * columns
    variance = expected * (1 - rows) * (1 - columns)
    return (table - expected) / np.sqrt(np.maximum(variance, 1e-9)), expected


def associations(data: Ints) -> list[Association]:
    """The notable cells of every pair of attributes that passes a chi-squared test, strongest first."""
    pairs = list(combinations(range(data.shape[1]), 2))
    events, starts = _indicators(data, data.max(axis=0, initial=0) + 1)
    together = (events.T @ events).astype(float)
    found = []
    for a, b in pairs:
        table = together[starts[a] : starts[a + 1], starts[b] : starts[b + 1]]
        residuals, expected = adjusted_residuals(table)
        if _dependent(table, expected, _FALSE_ALARM / len(pairs)):
            for i, j in np.argwhere((abs(residuals) > _NOTABLE) & (expected >= _LEAST_EXPECTED)).tolist():
                figures = int(table[i, j]), float(expected[i, j]), float(residuals[i, j])
                found.append(Association(Event(a, i), Event(b, j), *figures))
    return sorted(found, key=lambda association: -association.residual)


def _dependent(table: Floats, expected: Floats, level: float) -> bool:
    """Pearson's test, with Wilson and Hilferty's approximation to its critical value."""
    freedom = (np.count_nonzero(table.any(axis=0)) - 1) * (np.count_nonzero(table.any(axis=1)) - 1)
    if freedom < 1:
        return False
    statistic = ((table - expected) ** 2 / np.maximum(expected, _LEAST_EXPECTED)).sum()
    spread = 2 / (9 * freedom)
    return bool(statistic > freedom * (1 - spread - NormalDist().inv_cdf(level) * spread**0.5) ** 3)


def _indicators(data: Ints, sizes: Ints) -> tuple[Floats, Ints]:
    """(n, events) of 0 and 1, and where each attribute's events start."""
    starts = np.concatenate([[0], np.cumsum(sizes)])
    attributes = np.repeat(np.arange(len(sizes)), sizes)
    return (data[:, attributes] == np.arange(starts[-1]) - starts[attributes]).astype(np.float32), starts


@dataclass(frozen=True, eq=False)
class ClusterRules:
    """Probabilistic rules: each event's weight of evidence for each cluster."""

    sizes: Ints  # Values per attribute.
    weights: Floats  # (events, clusters); 0 for an event that the covering left out.
    offsets: Floats

    def evidence(self, data: Ints) -> Floats:
        """(n, clusters)"""
        return _indicators(data, self.sizes)[0] @ self.weights + self.offsets

    def assign(self, data: Ints) -> Ints:
        blocks = np.array_split(data, len(data) // _FITTED_ON + 1)
        return np.concatenate([self.evidence(block).argmax(axis=1) for block in blocks])


def cluster(data: Ints, count: int) -> ClusterRules:
    """Cluster without labels, by the covered events alone: regroup by the rules, and renew the rules."""
    random = np.random.default_rng(0)
    sizes = data.max(axis=0, initial=0) + 1
    sample = data[random.permutation(len(data))[:_FITTED_ON]]
    events, starts = _indicators(sample, sizes)
    covered: Bools = np.zeros(starts[-1], bool)
    for found in associations(sample):
        covered[[starts[event.attribute] + event.value for event in (found.first, found.second)]] = True
    members = np.eye(len(sample), count, dtype=np.float32)  # Each cluster starts from one face.
    overall = (events.sum(axis=0)[:, None] + 1) / (len(sample) + 2)
    for _ in range(_ROUNDS):
        within = (events.T @ members + overall) / (members.sum(axis=0) + 1)
        absent = covered[:, None] * np.log((1 - within) / (1 - overall))
        rules = ClusterRules(sizes, covered[:, None] * np.log(within / overall) - absent, absent.sum(axis=0))
        members = np.eye(count, dtype=np.float32)[rules.assign(sample)]
    return rules
