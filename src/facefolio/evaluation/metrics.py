"""Rates, their confidence intervals, and thresholds.

A higher score is more alike. A score passes a threshold only by exceeding it, so a tie never passes.
A comparison that could not be made, because a face was missed, scores minus infinity.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from facefolio.arrays import Floats, Ints

Z = 1.959964  # Every interval is a 95% one.


@dataclass(frozen=True)
class Rate:
    """`count` of `total`, as a share from 0 to 1 with its interval."""

    count: int
    total: int
    value: float
    low: float
    high: float

    def __str__(self) -> str:
        if not self.total:
            return "no trials"
        return f"{self.value:.1%} ({self.count}/{self.total}; {100 * self.low:.1f} to {100 * self.high:.1f})"


def rate(hits: ArrayLike, people: ArrayLike | None = None) -> Rate:
    """The share of hits, with Wilson's score interval.

    Trials of one person tend to fail together. Given whose each trial is, the interval is that of the
    smaller number of independent trials that would vary as much (Kish's design effect).
    """
    hits = np.asarray(hits, bool)
    count, total = int(hits.sum()), len(hits)
    if not total:
        return Rate(0, 0, 0.0, 0.0, 1.0)
    share, worth = count / total, float(total)
    if people is not None and 0 < count < total:
        by_person = np.bincount(np.unique(people, return_inverse=True)[1], weights=hits - share)
        worth /= max(1.0, float(by_person @ by_person) / (total * share * (1 - share)))
    centre = (worth * share + Z**2 / 2) / (worth + Z**2)
    reach = Z * (worth * share * (1 - share) + Z**2 / 4) ** 0.5 / (worth + Z**2)
    return Rate(
        count, total, share, max(0.0, min(share, centre - reach)), min(1.0, max(share, centre + reach))
    )


def threshold_at(strangers: Floats, share: float) -> float:
    """The lowest threshold that lets at most this share of the strangers' scores pass."""
    place = len(strangers) - 1 - int(share * len(strangers) + 1e-9)
    return float(np.partition(strangers, place)[place])


def error_rates(same: Floats, different: Floats, thresholds: Floats) -> tuple[Floats, Floats]:
    """At each threshold, the share of `different` that passes and the share of `same` that does not."""
    passing = len(different) - np.searchsorted(np.sort(different), thresholds, side="right")
    failing = np.searchsorted(np.sort(same), thresholds, side="right")
    return passing / len(different), failing / len(same)


def equal_error_threshold(same: Floats, different: Floats) -> float:
    """Where the larger of the two error rates is least."""
    thresholds = np.unique(np.concatenate([same, different]))
    return float(thresholds[np.maximum(*error_rates(same, different, thresholds)).argmin()])


def fewest_errors_threshold(same: Floats, different: Floats) -> float:
    """The threshold that decides most pairs rightly, midway between the scores on either side of it."""
    scores = np.unique(np.concatenate([same, different]))
    thresholds = np.append((scores[:-1] + scores[1:]) / 2, scores[-1])
    false_match, false_non_match = error_rates(same, different, thresholds)
    return float(thresholds[(false_match * len(different) + false_non_match * len(same)).argmin()])


def rank_of(scores: Floats, people: Ints, person: int, *, by_person: bool = True) -> float:
    """The place of a person's best face, among people or among faces. Ties count against them."""
    best = scores[people == person].max(initial=-np.inf)
    if best == -np.inf:
        return np.inf
    ahead = people[(scores >= best) & (people != person)]
    return 1.0 + len(np.unique(ahead) if by_person else ahead)
