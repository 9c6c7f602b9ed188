"""The paper's qualitative features, and screening: the stored faces that resemble a query in each feature."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from facefolio.arrays import Bools, Floats, Ints
from facefolio.faces.face import Face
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


# A value's code is its position. The levels are the eye line (cut_1) and its parallel through E (cut_2):
# 0 misses the ear, 1 crosses it, and 2 crosses it with the larger part of the ear below.
QUALITIES = {"cut_1": ("0", "1"), "cut_2": ("0", "1", "2"), "nostrils": ("small", "medium", "large")}

_UNDER_NOSE = [48, 278, 4, 2]  # Mesh points: the two wings, the tip and the base.
_DARK = 0.55  # A nostril is darker than this share of the skin round it.
_SIZE_LIMITS = 0.135, 0.18  # These cut the London Set's faces into thirds.
_MOST_TURN = 25  # Degrees of yaw or pitch.
_LEAST_EYE_DISTANCE = 25  # Picture pixels. Below this a nostril is about one pixel high.


def faces_the_camera(face: Face) -> bool:
    """Whether the whole face is in view, near enough to the front for the shapes of its parts to show."""
    return max(abs(face.pose.yaw), abs(face.pose.pitch)) <= _MOST_TURN and "hidden" not in face.quality.marks


def nostril_area(face: Face) -> float:
    """The dark area under the tip of the nose, in squares of half the nose's width."""
    (left, _, _), (right, _, _), (_, tip, _), (_, base, _) = face.mesh[_UNDER_NOSE].tolist()
    green = face.crop[max(round(tip), 0) : round(base) + 2, max(round(left), 0) : round(right) + 1, 1]
    if not green.size:
        return 0.0
    skin = np.sort(green, axis=None)[green.size * 3 // 4]
    return float(np.count_nonzero(green < _DARK * skin) / (green.shape[1] / 2) ** 2)


@lru_cache(maxsize=1)  # `add` asks for the descriptor, and then for the traits.
def estimate_nostrils(face: Face) -> str | None:
    """Small, medium or large; None where the face is too small, turned or hidden to show them."""
    if not faces_the_camera(face) or face.quality.eye_distance < _LEAST_EYE_DISTANCE:
        return None
    area = nostril_area(face)
    return QUALITIES["nostrils"][sum(area > limit for limit in _SIZE_LIMITS)]


def qualitative_codes(face: Face) -> list[int]:
    """Cut_1, Cut_2 and nostril size. What a person entered wins, and only a person enters the ear codes."""
    values = {"nostrils": estimate_nostrils(face), **face.traits}
    return [
        allowed.index(value) if (value := values.get(name)) in allowed else UNKNOWN
        for name, allowed in QUALITIES.items()
    ]
