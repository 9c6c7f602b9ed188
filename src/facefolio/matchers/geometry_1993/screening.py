"""Screening: the stored faces that resemble a query in every feature taken alone."""

import math
from dataclasses import dataclass

import numpy as np

from facefolio.arrays import Bools, Floats, Ints
from facefolio.matchers.geometry_1993.construction import component_gaps

# The columns of a descriptor: the normalised five-vector, then three codes.
FEATURES = ("AC", "AD", "FG", "HM", "HE", "cut_1", "cut_2", "nostrils")
UNKNOWN = -1


@dataclass(frozen=True, eq=False)
class Screening:
    p: int  # How many of the closest faces each measured feature keeps, ties aside.
    subgroups: dict[str, Bools]  # For each feature, the rows that it keeps.
    mask: Bools  # The resemblance class: the rows in every subgroup.
    distances: Floats  # City-block, for every row.

    @property
    def sizes(self) -> dict[str, int]:
        return {feature: int(np.count_nonzero(kept)) for feature, kept in self.subgroups.items()}

    def removed_by(self, row: int) -> tuple[str, ...]:
        """The features whose subgroups leave this row out; none for a member of the class."""
        return tuple(feature for feature, kept in self.subgroups.items() if not kept[row])

    def ranking(self, top: int) -> Ints:
        """The nearest rows of the class, nearest first."""
        rows = np.flatnonzero(self.mask)
        if len(rows) > top:
            distances = self.distances[rows]
            rows = rows[distances <= np.partition(distances, top - 1)[top - 1]]
        return rows[np.argsort(self.distances[rows], kind="stable")][:top]


def closest(gaps: Floats, p: int) -> Bools:
    """The subgroups of the measured features: in each row of (5, n) gaps the p least, and their ties."""
    if p >= gaps.shape[1]:
        return np.ones(gaps.shape, bool)
    return gaps <= np.partition(gaps, p - 1, axis=1)[:, p - 1 : p]


def agreeing(code: float, stored: Floats) -> Bools:
    """The subgroup of a code: the rows that equal it. An unknown, on either side, rules nothing out."""
    if code == UNKNOWN:
        return np.ones(len(stored), bool)
    return np.asarray((stored == code) | (stored == UNKNOWN))


def least_p(gaps: Floats, allowed: Bools, wanted: int) -> int:
    """The least p at which `wanted` of the allowed rows are in all five subgroups; n if there is none."""
    if np.count_nonzero(allowed) < wanted:
        return len(allowed)
    closer = [np.searchsorted(np.sort(feature), feature[allowed]) for feature in gaps]
    return int(np.sort(np.max(closer, axis=0))[wanted - 1]) + 1


def screen(query: Floats, stored: Floats, wanted: int = 10, *, nostrils: bool = False) -> Screening:
    """Screen (n, 8) descriptors against one. p starts at ⌈2n/3⌉ and rises until the class holds `wanted`.

    The paper defines nostril size but does not screen by it, so that is an option.
    """
    columns = (5, 6, 7) if nostrils else (5, 6)
    codes = {FEATURES[column]: agreeing(query[column], stored[:, column]) for column in columns}
    allowed = np.logical_and.reduce(list(codes.values()))
    gaps = component_gaps(query[:5], stored[:, :5])

    p = math.ceil(2 * len(stored) / 3)
    near = closest(gaps, p)
    if np.count_nonzero(near.all(axis=0) & allowed) < wanted:
        p = least_p(gaps, allowed, wanted)
        near = closest(gaps, p)
    subgroups = dict(zip(FEATURES[:5], near, strict=True)) | codes
    return Screening(p, subgroups, near.all(axis=0) & allowed, gaps.sum(axis=0))
