"""The 15 contours: parabolic arcs laid out by the projections, then drawn onto the thinned edges.

The figures are pixels of the aligned frame, and were set on the fitting data.
"""

import cv2
import numpy as np
from cv2.typing import MatLike

from facefolio.arrays import Bools, Floats
from facefolio.matchers.curves_2004.edges import distances_to
from facefolio.matchers.curves_2004.projections import Layout
from facefolio.matchers.curves_2004.templates import ALONG, deform, reaches, rejoin, strips

# For brows, lids, nose, lips and jaw: how many curves, how far each may move, and how hard edges pull it.
_COUNTS = 2, 4, 3, 4, 2
_REACH = np.repeat([11, 5.5, 4, 10, 22], _COUNTS)
_PULL = np.repeat([7, 3, 3, 2.1, 5.7], _COUNTS)
_STIFFNESS = np.array([[5.0, 4, 2]])
_TOO_FAR = 6.5  # An edge further off than this is another feature's.
_JAW_TOP = 119
_ON_EDGE, _NEARBY = 2, 4


def starting_arcs(layout: Layout) -> Floats:
    """(15, SAMPLES, 2): a parabola for each curve, through its start, its middle and its end."""
    arcs = []
    for (left, right, y), (first, last) in ((layout.left_brow, (3, 0.5)), (layout.right_brow, (0.5, 3))):
        arcs.append([(left, y + first), ((left + right) / 2, y - 2), (right, y + last)])

    for left, right, y in (layout.left_eye, layout.right_eye):
        arcs += [[(left, y + 1), ((left + right) / 2, y + lid), (right, y + 1)] for lid in (-7, 5)]

    left, right, y = layout.nose
    for x, inward in ((left, 1), (right, -1)):
        arcs.append([(x + 3 * inward, y - 17), (x - inward, y - 8), (x + 2 * inward, y)])
    arcs.append([(left + 2, y), ((left + right) / 2, y + 4), (right - 2, y)])

    left, right, y = layout.mouth
    middle = (left + right) / 2
    arcs.append([(left, y), ((left + middle) / 2, y - 7), (middle, y - 8)])
    arcs.append([(middle, y - 8), ((middle + right) / 2, y - 7), (right, y)])
    arcs += [[(left, y), (middle, y + depth), (right, y)] for depth in (1, 13)]

    left, right, y = layout.face
    for x in (left, right):
        arcs.append([(x, _JAW_TOP), (x + (middle - x) / 5, (3 * _JAW_TOP + 5 * y) / 8), (middle, y)])

    t = ALONG
    through_three = np.column_stack([(1 - t) * (1 - 2 * t), 4 * t * (1 - t), t * (2 * t - 1)])
    return np.asarray(through_three @ np.array(arcs))


def fit_arcs(thinned: Bools, arcs: Floats) -> Floats:
    """The arcs, moved to minimise their mean distance to edge pixels plus a penalty for moving."""
    across = reaches(arcs, _REACH)
    costs = strips(distances_to(thinned, _TOO_FAR), arcs, across) * _PULL[:, None, None]
    return rejoin(arcs, deform(arcs, across, costs, _STIFFNESS))


def confidence(thinned: Bools, contours: Floats) -> Floats:
    """For each contour, from 0 to 1, how much of it lies on edges that run its way.

    A feature with no edges scores 0. In the tangle of a beard, the edges that cross the contour cancel
    those that follow it.
    """
    normals = reaches(contours, np.ones(len(contours)))

    def along(image: MatLike) -> Floats:
        return strips(np.asarray(image, np.float32), contours, normals, np.zeros(1, np.float32))[..., 0]

    lines = cv2.GaussianBlur(thinned.astype(np.float32), (0, 0), 1)
    gx, gy = cv2.Sobel(lines, -1, 1, 0), cv2.Sobel(lines, -1, 0, 1)
    xx, xy, yy = (along(cv2.GaussianBlur(g, (0, 0), _NEARBY)) for g in (gx * gx, gx * gy, gy * gy))
    nx, ny = normals[..., 0], normals[..., 1]
    # The mean cosine of twice the angle between the contour and the edges nearby.
    agreement = ((xx - yy) * (nx**2 - ny**2) + 4 * xy * nx * ny) / (xx + yy + 1e-6)
    on_edge = along(distances_to(thinned, _TOO_FAR)) <= _ON_EDGE
    return np.asarray((on_edge * agreement).mean(axis=1).clip(0))
