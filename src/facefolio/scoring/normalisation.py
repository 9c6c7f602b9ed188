"""Score normalisation: how a query scores against strangers, estimated from a cohort of stored faces."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from facefolio.arrays import Floats, Ints
from facefolio.matchers import METHODS, CosineMatcher, Matcher
from facefolio.scoring.calibration import Strangers, bulk_of
from facefolio.scoring.fusion import Probe

COHORT_SIZE = 512  # More faces than this add little.
UNNAMED = -1
ENOUGH_PEOPLE = 20  # To know a collection better than the shipped calibration does.
_FEWEST_PEOPLE = 5  # To be better than no calibration at all.
_PAIRED = 48  # Faces that are scored against all the others.


@dataclass(frozen=True, eq=False)
class Cohort:
    descriptors: Mapping[str, Floats]  # Method to (n, d), row for row the same faces.
    people: Ints  # (n,) person ids, or UNNAMED.
    _bulks: dict[str, tuple[float, float]] = field(default_factory=dict, repr=False)

    def expectation(self, probe: Probe, shipped: Strangers) -> Strangers | None:
        """How this collection's people score against each other, if enough are known to be different."""
        rows = self._named
        if not probe.familiar and len(rows) < _FEWEST_PEOPLE and len(self._distinct) >= ENOUGH_PEOPLE:
            rows = self._distinct  # Some of these may be one person, which errs toward weak verdicts.
        if len(rows) < (ENOUGH_PEOPLE if probe.familiar else _FEWEST_PEOPLE):
            return None
        if probe.key not in self._bulks:
            self._bulks[probe.key] = bulk_of(self._between(probe, rows))
        mean, spread = self._bulks[probe.key]
        pairs = len(rows) * (len(rows) - 1) / 2
        return replace(shipped, mean=mean, spread=spread, spread_weight=min(shipped.spread_weight, pairs / 2))

    def scores(self, probe: Probe) -> Floats:
        """The probe against each named person once, and against every unnamed face."""
        return unbounded(probe.matchers[0], probe.score(self.descriptors)[self._distinct])

    @cached_property
    def _named(self) -> Ints:
        people, first_rows = np.unique(self.people, return_index=True)
        return np.asarray(first_rows[people != UNNAMED])

    @cached_property
    def _distinct(self) -> Ints:
        return np.concatenate([self._named, np.flatnonzero(self.people == UNNAMED)])

    def _between(self, probe: Probe, rows: Ints) -> Floats:
        faces = {name: self.descriptors[name][rows] for name in probe.methods}
        scores = [
            np.delete(probe.score_row(row, faces), row)
            for row in range(0, len(rows), math.ceil(len(rows) / _PAIRED))
        ]
        return unbounded(probe.matchers[0], np.concatenate(scores))


def unbounded(matcher: Matcher, scores: Floats) -> Floats:
    """Scores on a scale without a ceiling, where their spread does not depend on their level."""
    scores = np.asarray(scores, np.float64)
    if isinstance(matcher, CosineMatcher):
        return np.asarray(np.arctanh(np.clip(scores, -0.9999, 0.9999)))
    if matcher.name in METHODS:  # The published methods score a distance, negated.
        return np.asarray(-np.log(np.maximum(-scores, 1e-9)))
    return scores
