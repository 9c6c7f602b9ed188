"""The paper's qualitative features: nostril size, and where the ear lies against two levels."""

from functools import lru_cache

import numpy as np

from facefolio.faces.face import Face
from facefolio.matchers.geometry_1993.screening import UNKNOWN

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
