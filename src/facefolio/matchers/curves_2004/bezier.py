"""The 15 principal curves, and how each becomes a cubic Bezier curve and three line segments."""

import numpy as np

from facefolio.arrays import Floats

# Left and right are the picture's. Each curve runs from left to right, or from top to bottom.
CURVE_NAMES = (
    "left brow",
    "right brow",
    "left upper lid",
    "left lower lid",
    "right upper lid",
    "right lower lid",
    "left side of nose",
    "right side of nose",
    "base of nose",
    "left upper lip",
    "right upper lip",
    "line between lips",
    "lower lip",
    "left jaw",
    "right jaw",
)

# Solves B(¼) = p1 and B(¾) = p2 for b1 and b2. The columns weigh b0, p1, p2 and b3.
_FROM_QUARTER_POINTS = np.array([[9, 0, 0, 0], [-10, 24, -8, 3], [3, -8, 24, -10], [0, 0, 0, 9]]) / 9


def points_along(lines: Floats, shares: Floats) -> Floats:
    """On (..., n, d) polylines, the (..., len(shares), d) points at these shares of their length."""
    steps = lines[..., 1:, :] - lines[..., :-1, :]
    lengths = np.sqrt(np.einsum("...d,...d", steps, steps))[..., None, :]
    ends = lengths.cumsum(axis=-1)
    covered = (shares[:, None] * ends[..., -1:] - ends + lengths) / np.maximum(lengths, 1e-12)
    return np.asarray(lines[..., :1, :] + covered.clip(0, 1) @ steps)


def through_quarter_points(points: Floats) -> Floats:
    """Control points of the cubics that pass through (..., 4, d) points at t = 0, ¼, ¾ and 1."""
    return np.asarray(_FROM_QUARTER_POINTS @ points)


def control_points(lines: Floats) -> Floats:
    """(..., 4, d) control points for (..., n, d) polylines, from their ends and quarter points."""
    return through_quarter_points(points_along(lines, np.array([0, 0.25, 0.75, 1])))


def bezier(controls: Floats, t: Floats) -> Floats:
    """The (..., len(t), d) points of the cubics with these (..., 4, d) control points."""
    basis = np.column_stack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    return np.asarray(basis @ controls)


def segments(controls: Floats) -> Floats:
    """The three sides of each control polygon, as rows of x1, y1, x2, y2."""
    return np.concatenate([controls[..., :-1, :], controls[..., 1:, :]], axis=-1).reshape(-1, 4)
