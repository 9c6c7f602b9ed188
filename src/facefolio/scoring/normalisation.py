"""Score normalisation: how a query scores against strangers, estimated from a cohort of stored faces."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from facefolio.arrays import Bools, Floats, Ints
from facefolio.matchers import METHODS, CosineMatcher, Matcher
from facefolio.scoring.calibration import Strangers, bulk_of
from facefolio.scoring.fusion import Descriptors, Fusion

COHORT_SIZE = 512  # More faces than this add little.
UNNAMED = -1
ENOUGH_PEOPLE = 20  # To know a collection better than the shipped calibration does.
_FEWEST_PEOPLE = 5  # To be better than no calibration at all.
SAME_PERSON = 6.0  # Standard deviations. Unnamed faces that score so high together count as one person.
_PAIRED = 48  # Faces that are scored against all the others.


@dataclass(frozen=True, eq=False)
class Cohort:
    """Some of a gallery's faces: an even sample, or those nearest to a query."""

    descriptors: Descriptors  # Row for row the same faces.
    people: Ints  # (n,) person ids, or UNNAMED.
    _bulks: dict[str, tuple[float, float]] = field(default_factory=dict, repr=False)
    _once: dict[str, Descriptors] = field(default_factory=dict, repr=False)

    def rows(self, rows: Ints) -> "Cohort":
        return Cohort({name: stored[rows] for name, stored in self.descriptors.items()}, self.people[rows])

    def expectation(self, fusion: Fusion) -> Strangers | None:
        """How this collection's people score against each other, if enough are known to be different."""
        rows = self._named
        if not fusion.familiar and len(rows) < _FEWEST_PEOPLE and len(self._distinct) >= ENOUGH_PEOPLE:
            rows = self._distinct  # Some of these may be one person, which errs toward weak verdicts.
        if len(rows) < (ENOUGH_PEOPLE if fusion.familiar else _FEWEST_PEOPLE):
            return None
        if fusion.key not in self._bulks:
            self._bulks[fusion.key] = bulk_of(self.rows(rows)._pair_levels(fusion))
        (mean, spread), shipped = self._bulks[fusion.key], fusion.calibration.strangers
        pairs = len(rows) * (len(rows) - 1) / 2
        return replace(shipped, mean=mean, spread=spread, spread_weight=min(shipped.spread_weight, pairs / 2))

    def levels(self, fusion: Fusion, vectors: Descriptors) -> Floats:
        """A query's unbounded scores against each person once."""
        return unbounded(fusion.matchers[0], fusion.score_vectors(vectors, self.each_person_once(fusion)))

    def each_person_once(self, fusion: Fusion) -> Descriptors:
        """The first face of each person. Where a name is lacking, faces that are very alike are one person.

        Otherwise the many unnamed photos of one person would pass for a crowd of look-alikes.
        """
        if fusion.key not in self._once:
            self._once[fusion.key] = self.rows(np.flatnonzero(~self._repeats(fusion))).descriptors
        return self._once[fusion.key]

    def _repeats(self, fusion: Fusion) -> Bools:
        named = self.people != UNNAMED
        same = (self.people[:, None] == self.people) & named
        if (types := fusion.calibration.types) and not named.all():
            vectors = fusion.query_vectors(self.descriptors)
            means, spreads = types.strangers_like(vectors, np.zeros(len(named), bool))
            limits = np.tanh(means + SAME_PERSON * spreads)
            scores = fusion.score_vectors({name: v.T for name, v in vectors.items()}, self.descriptors)
            same |= (scores > (limits[:, None] + limits) / 2) & ~(named[:, None] & named)
        return np.asarray(np.tril(same, -1).any(axis=1))

    @cached_property
    def _named(self) -> Ints:
        people, first_rows = np.unique(self.people, return_index=True)
        return np.asarray(first_rows[people != UNNAMED])

    @cached_property
    def _distinct(self) -> Ints:
        return np.concatenate([self._named, np.flatnonzero(self.people == UNNAMED)])

    def _pair_levels(self, fusion: Fusion) -> Floats:
        vectors, count = fusion.query_vectors(self.descriptors), len(self.people)
        scores = [
            np.delete(fusion.score_vectors({n: v[row] for n, v in vectors.items()}, self.descriptors), row)
            for row in range(0, count, math.ceil(count / _PAIRED))
        ]
        return unbounded(fusion.matchers[0], np.concatenate(scores))


def unbounded(matcher: Matcher, scores: Floats) -> Floats:
    """Scores on a scale without a ceiling, where their spread does not depend on their level."""
    scores = np.asarray(scores, np.float64)
    if isinstance(matcher, CosineMatcher):
        return np.asarray(np.arctanh(np.clip(scores, -0.9999, 0.9999)))
    if matcher.name in METHODS:  # The published methods score a distance, negated.
        return np.asarray(-np.log(np.maximum(-scores, 1e-9)))
    return scores
