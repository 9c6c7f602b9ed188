"""The line-segment Hausdorff distance from many models to one test, as Numba kernels.

Angles are found once per segment, and only the nearest distances are rooted. What is left for each
pair of segments is free of branches, so the processor does several pairs at a time.
"""

import math

import numpy as np
from numba import njit

from facefolio.arrays import Floats, Ints
from facefolio.matchers.curves_2004.distance import PARALLEL, lengths

_LANES = 48  # The 45 segments, rounded up to a whole number of the processor's vectors.
_FAR = 1e30
_BATCH = 256  # Models between updates of the limit.


def distances(models: Floats, test: Floats, continuous: bool = False) -> Floats:
    """`distance.hausdorff` for (n, m, 4) models of up to 48 segments."""
    return _scan(models, test, continuous, len(models))


def nearest(models: Floats, test: Floats, k: int, continuous: bool = False) -> tuple[Ints, Floats]:
    """The rows of the k nearest models, nearest first, and their distances.

    A model is given up as soon as its running sum shows that it cannot be among them, so the result is
    exactly that of sorting all the distances.
    """
    found = _scan(models, test, continuous, k)
    rows = np.argsort(found, kind="stable")[:k]
    return rows, found[rows]


def _scan(models: Floats, test: Floats, continuous: bool, k: int) -> Floats:
    """Every distance that may be among the k least, and infinity for the rest."""
    if models.shape[1] > _LANES:
        raise ValueError(f"the kernel takes models of up to {_LANES} segments, not {models.shape[1]}")
    test = np.asarray(test, float)
    sizes = lengths(test)
    # The longest segments weigh most, so taking them first ends a hopeless comparison soonest.
    order = np.argsort(-sizes)[: np.count_nonzero(sizes)]
    test, sizes = test[order], sizes[order]
    tests = np.column_stack([test, _angles(test), np.degrees(1) ** 2 / sizes, sizes / sizes.sum()])
    found = np.full(len(models), np.inf)
    least = np.empty(0)
    for start in range(0, len(models) if k > 0 else 0, _BATCH):
        batch = np.ascontiguousarray(models[start : start + _BATCH], float)
        limit = least.max() if len(least) == k else _FAR
        found[start : start + _BATCH] = latest = _distances(batch, _angles(batch), tests, continuous, limit)
        if k < len(models):
            least = np.sort(np.concatenate([least, latest]))[:k]
    return np.where(found < _FAR, found, np.inf)


def _angles(segments: Floats) -> Floats:
    return np.asarray(np.arctan2(segments[..., 3] - segments[..., 1], segments[..., 2] - segments[..., 0]))


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _distances(models: Floats, angles: Floats, tests: Floats, continuous: bool, limit: float) -> Floats:
    """Each model's distance, or _FAR if its h_TM passes the limit."""
    found = np.full(len(models), _FAR)
    # One array for each quantity, so that the compiler knows that they do not overlap.
    x1, y1, x2, y2 = np.zeros(_LANES), np.zeros(_LANES), np.zeros(_LANES), np.zeros(_LANES)
    ux, uy, angle, size = np.zeros(_LANES), np.zeros(_LANES), np.zeros(_LANES), np.zeros(_LANES)
    to_test = np.empty(_LANES)
    for row in range(len(models)):
        for m in range(models.shape[1]):
            x1[m], y1[m], x2[m], y2[m] = models[row, m]
            angle[m] = angles[row, m]
        for m in range(_LANES):
            dx, dy = x2[m] - x1[m], y2[m] - y1[m]
            size[m] = math.sqrt(dx**2 + dy**2)
            ux[m], uy[m] = dx / max(size[m], 1 / _FAR), dy / max(size[m], 1 / _FAR)
            to_test[m] = _FAR

        h_tm = 0.0
        for t in range(len(tests)):
            t1x, t1y, t2x, t2y, test_angle, per_turn, share = tests[t]
            # Positive floats sort as their bits do, and the compiler vectorises only a least integer.
            to_model = np.float64(_FAR).view(np.int64)
            for m in range(_LANES):
                from_opposite = abs(abs(angle[m] - test_angle) - math.pi)
                turn, swap = min(from_opposite, math.pi - from_opposite), from_opposite < math.pi / 2
                px, py = (t2x if swap else t1x) - x1[m], (t2y if swap else t1y) - y1[m]
                qx, qy = (t1x if swap else t2x) - x2[m], (t1y if swap else t2y) - y2[m]
                shifts = _shifts(px, py, qx, qy, ux[m], uy[m], continuous | (turn <= PARALLEL))
                squared = (turn**2 * per_turn) ** 2 + shifts if size[m] > 0 else _FAR
                to_model = min(to_model, np.float64(squared).view(np.int64))
                to_test[m] = min(to_test[m], squared)
            h_tm += share * math.sqrt(np.int64(to_model).view(np.float64))
            if h_tm > limit:
                break
        else:
            found[row] = max(h_tm, (size * np.sqrt(to_test)).sum() / size.sum())
    return found


@njit(cache=True, nogil=True, fastmath=True)
def _shifts(px: float, py: float, qx: float, qy: float, ux: float, uy: float, at_right_angles: bool) -> float:
    """d_par² + d_per², from the gaps p and q between like ends and the model's direction u."""
    p_along, q_along = (px * ux + py * uy) ** 2, (qx * ux + qy * uy) ** 2
    p_across, q_across = (ux * py - uy * px) ** 2, (ux * qy - uy * qx) ** 2
    between_ends = min(p_along + p_across, q_along + q_across)
    return min(p_along, q_along) + (min(p_across, q_across) if at_right_angles else between_ends)
