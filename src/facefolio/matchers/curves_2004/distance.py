"""The line-segment Hausdorff distance, written plainly. `fast_distance.py` is the same thing made fast.

Segments are rows of x1, y1, x2, y2. The distance is not symmetric: stored faces are models, and the
query is the test.
"""

import numpy as np

from facefolio.arrays import Floats

PARALLEL = 1e-9  # The sine of the widest angle that counts as none.


def lengths(segments: Floats) -> Floats:
    return np.asarray(np.hypot(segments[..., 2] - segments[..., 0], segments[..., 3] - segments[..., 1]))


def segment_distances(model: Floats, test: Floats, continuous: bool = False) -> Floats:
    """The (..., m, t) distances from (..., m, 4) model segments to (t, 4) test segments.

    As published, the "perpendicular" distance of segments that are not parallel is measured between
    their ends, so it jumps at an angle of zero. `continuous` measures it at right angles throughout.
    A segment without length is infinitely far from everything.
    """
    model, test = np.asarray(model, float), np.asarray(test, float)
    m1x, m1y, m2x, m2y = np.moveaxis(model[..., None], -2, 0)
    t1x, t1y, t2x, t2y = test.T
    ax, ay, bx, by = m2x - m1x, m2y - m1y, t2x - t1x, t2y - t1y
    a, b = np.hypot(ax, ay), np.hypot(bx, by)
    dot, cross = ax * bx + ay * by, np.abs(ax * by - ay * bx)
    swap = dot < 0
    px, py = np.where(swap, t2x, t1x) - m1x, np.where(swap, t2y, t1y) - m1y
    qx, qy = np.where(swap, t1x, t2x) - m2x, np.where(swap, t1y, t2y) - m2y
    with np.errstate(divide="ignore", invalid="ignore"):
        ux, uy = ax / a, ay / a
        orientation = np.degrees(np.arctan2(cross, np.abs(dot))) ** 2 / b
    parallel = np.minimum((px * ux + py * uy) ** 2, (qx * ux + qy * uy) ** 2)
    across = (ux * py - uy * px) ** 2
    if continuous:
        perpendicular = np.minimum(across, (ux * qy - uy * qx) ** 2)
    else:
        between_ends = np.minimum(px**2 + py**2, qx**2 + qy**2)
        perpendicular = np.where(cross <= PARALLEL * a * b, across, between_ends)
    return np.where((a > 0) & (b > 0), np.sqrt(orientation**2 + parallel + perpendicular), np.inf)


def directed_distances(model: Floats, test: Floats, continuous: bool = False) -> tuple[Floats, Floats]:
    """h_MT and h_TM: how far each side's segments are from their nearest, averaged by length."""
    distances = segment_distances(model, test, continuous)
    return _mean_by_length(distances.min(axis=-1), model), _mean_by_length(distances.min(axis=-2), test)


def hausdorff(model: Floats, test: Floats, continuous: bool = False) -> Floats:
    """The distance from one (m, 4) model, or from each of (n, m, 4) models, to the test."""
    return np.maximum(*directed_distances(model, test, continuous))


def _mean_by_length(nearest: Floats, segments: Floats) -> Floats:
    weights = lengths(np.asarray(segments, float))
    return np.asarray((np.where(weights > 0, nearest, 0) * weights).sum(axis=-1) / weights.sum(axis=-1))
