"""The 15 contours of a face: started from the mesh, and drawn onto the picture's edges."""

from functools import cache

import numpy as np

from facefolio.arrays import Floats
from facefolio.faces.face import Face
from facefolio.faces.head import mean_head
from facefolio.matchers.curves_2004.bezier import control_points, points_along
from facefolio.matchers.curves_2004.templates import ALONG, deform, reaches, strips

MESH_LINES = (
    (70, 63, 105, 66, 107),
    (336, 296, 334, 293, 300),
    (33, 246, 161, 160, 159, 158, 157, 173, 133),
    (33, 7, 163, 144, 145, 153, 154, 155, 133),
    (362, 398, 384, 385, 386, 387, 388, 466, 263),
    (362, 382, 381, 380, 374, 373, 390, 249, 263),
    (209, 49, 129, 64, 98),
    (429, 279, 358, 294, 327),
    (98, 97, 2, 326, 327),
    (61, 185, 40, 39, 37, 0),
    (0, 267, 269, 270, 409, 291),
    (78, 191, 80, 81, 82, 13, 312, 311, 310, 415, 308),
    (61, 146, 91, 181, 84, 17, 314, 405, 321, 375, 291),
    (234, 93, 132, 58, 172, 136, 150, 149, 176, 148, 152),
    (454, 323, 361, 288, 397, 365, 379, 378, 400, 377, 152),
)
_INDICES = np.array([line + line[-1:] * (11 - len(line)) for line in MESH_LINES])


def contours(face: Face) -> Floats:
    start = points_along(face.mesh[_INDICES], ALONG)
    across = reaches(start[..., :2], np.full(15, 4.0))
    slopes = np.abs(np.gradient(strips(face.grey, start[..., :2], across), axis=2))
    costs = -4 * slopes / (slopes.mean(axis=(1, 2), keepdims=True) + 0.5)
    start[..., :2] = deform(start[..., :2], across, costs, np.full((15, 3), 4.0))
    return start


def fit_curves(face: Face) -> Floats:
    """(15, 4, 2) control points in crop pixels, in the order of CURVE_NAMES."""
    return control_points(contours(face)[..., :2])


@cache
def mean_curves() -> Floats:
    return control_points(mean_head()[_INDICES][..., :2])
