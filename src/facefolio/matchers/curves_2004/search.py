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
_BATCH = 256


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
    tests = np.column_stack([test, _angles(test), sizes, sizes / sizes.sum()])[order]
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
    found = np.full(len(models), _FAR)
    x1, y1, x2, y2 = np.zeros(_LANES), np.zeros(_LANES), np.zeros(_LANES), np.zeros(_LANES)
    ux, uy, angle, size = np.zeros(_LANES), np.zeros(_LANES), np.zeros(_LANES), np.zeros(_LANES)
    to_tests = np.empty(_LANES)
    for row in range(len(models)):
        for m in range(models.shape[1]):
            x1[m], y1[m], x2[m], y2[m] = (
                models[row, m, 0],
                models[row, m, 1],
                models[row, m, 2],
                models[row, m, 3],
            )
            angle[m] = angles[row, m]
        for m in range(_LANES):
            size[m] = math.sqrt((x2[m] - x1[m]) ** 2 + (y2[m] - y1[m]) ** 2)
            ux[m], uy[m] = (x2[m] - x1[m]) / (size[m] + 1 / _FAR), (y2[m] - y1[m]) / (size[m] + 1 / _FAR)
            to_tests[m] = _FAR
        h_tm = 0.0
        for t in range(len(tests)):
            t1x, t1y, t2x, t2y = tests[t, 0], tests[t, 1], tests[t, 2], tests[t, 3]
            t_angle, per_turn = tests[t, 4], math.degrees(1.0) ** 2 / tests[t, 5]
            least = np.float64(_FAR).view(np.int64)
            for m in range(_LANES):
                turn = abs(abs(angle[m] - t_angle) - math.pi)
                swap = turn < math.pi / 2
                turn = min(turn, math.pi - turn)
                px, py = (t2x if swap else t1x) - x1[m], (t2y if swap else t1y) - y1[m]
                qx, qy = (t1x if swap else t2x) - x2[m], (t1y if swap else t2y) - y2[m]
                p_along, q_along = (px * ux[m] + py * uy[m]) ** 2, (qx * ux[m] + qy * uy[m]) ** 2
                p_across, q_across = (ux[m] * py - uy[m] * px) ** 2, (ux[m] * qy - uy[m] * qx) ** 2
                true = continuous | (turn <= PARALLEL)
                perpendicular = (
                    min(p_across, q_across) if true else min(p_along + p_across, q_along + q_across)
                )
                squared = (turn * turn * per_turn) ** 2 + min(p_along, q_along) + perpendicular
                # Positive floats sort as their bits do, and only a least integer is vectorised.
                least = min(least, np.float64(squared if size[m] > 0 else _FAR).view(np.int64))
                to_tests[m] = min(to_tests[m], squared)
            h_tm += tests[t, 6] * math.sqrt(np.int64(least).view(np.float64))
            if h_tm > limit:
                break
        else:
            h_mt = total = 0.0
            for m in range(_LANES):
                h_mt += size[m] * math.sqrt(to_tests[m])
                total += size[m]
            found[row] = max(h_mt / total, h_tm)
    return found
