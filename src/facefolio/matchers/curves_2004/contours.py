"""The 15 contours: parabolic arcs laid out by the projections, then drawn onto the thinned edges."""

import cv2
import numpy as np

from facefolio.arrays import Bools, Floats
from facefolio.matchers.curves_2004.projections import Layout
from facefolio.matchers.curves_2004.templates import ALONG, PLACES, deform, reaches, strips

Q = dict(
    brow_r=7,
    lid_r=4,
    nose_r=4,
    lip_r=5,
    jaw_r=14,
    brow_g=3,
    lid_g=3,
    nose_g=3,
    lip_g=3,
    jaw_g=3,
    far=4,
    shift=2,
    tilt=6,
    bend=6,
    jaw_top=90,
    jx=0.23,
    jy=0.67,
)
_GROUPS = ["brow"] * 2 + ["lid"] * 4 + ["nose"] * 3 + ["lip"] * 4 + ["jaw"] * 2
_ON_EDGE, _SURROUNDINGS = 1.5, 12.0  # Pixels.


def starting_arcs(layout: Layout) -> Floats:
    """(15, SAMPLES, 2): a parabola for each curve, through its start, its middle and its end."""
    arcs = []
    left, right, y = layout.left_brow
    arcs.append([(left, y + 5), ((left + right) / 2, y - 3), (right, y + 1)])
    left, right, y = layout.right_brow
    arcs.append([(left, y + 1), ((left + right) / 2, y - 3), (right, y + 5)])
    for left, right, y in (layout.left_eye, layout.right_eye):
        arcs += [[(left, y + 1), ((left + right) / 2, y + height), (right, y + 1)] for height in (-6, 6)]
    left, right, y = layout.nose
    arcs.append([(left + 3, y - 17), (left - 1, y - 8), (left + 2, y)])
    arcs.append([(right - 3, y - 17), (right + 1, y - 8), (right - 2, y)])
    arcs.append([(left + 2, y), ((left + right) / 2, y + 4), (right - 2, y)])
    left, right, y = layout.mouth
    middle = (left + right) / 2
    arcs.append([(left, y), ((left + middle) / 2, y - 7), (middle, y - 8)])
    arcs.append([(middle, y - 8), ((middle + right) / 2, y - 7), (right, y)])
    arcs += [[(left, y), (middle, y + height), (right, y)] for height in (1, 13)]
    left, right, y = layout.face
    for x in (left, right):
        arcs.append(
            [
                (x, Q["jaw_top"]),
                (x + Q["jx"] * (middle - x), Q["jaw_top"] + Q["jy"] * (y - Q["jaw_top"])),
                (middle, y),
            ]
        )
    t = ALONG
    return np.column_stack([(1 - t) * (1 - 2 * t), 4 * t * (1 - t), t * (2 * t - 1)]) @ np.array(arcs)


def fit_arcs(thinned: Bools, arcs: Floats) -> Floats:
    """The arcs, moved to minimise their mean distance to edge pixels plus a penalty for moving."""
    across = reaches(arcs, np.array([Q[g + "_r"] for g in _GROUPS], float))
    costs = strips(_distances(thinned).clip(0, Q["far"]), arcs, across)
    gains = np.array([Q[g + "_g"] for g in _GROUPS], np.float32)
    return deform(
        arcs, across, costs * gains[:, None, None], np.tile([Q["shift"], Q["tilt"], Q["bend"]], (15, 1))
    )


def _distances(thinned: Bools) -> Floats:
    return np.asarray(cv2.distanceTransform((~thinned).view(np.uint8), cv2.DIST_L2, 5), np.float32)


def confidence(thinned: Bools, contours: Floats) -> Floats:
    """For each contour, from 0 to 1, how clearly it lies on an edge.

    It is the share of the contour that is on an edge, discounted by the share of its surroundings that
    are too. So a feature with no edges scores 0, and one lost in the tangle of a beard scores little.
    """
    around = strips(_distances(thinned), contours, reaches(contours, np.full(len(contours), _SURROUNDINGS)))
    on_edge = (around <= _ON_EDGE).mean(axis=1)
    return np.asarray(on_edge[:, len(PLACES) // 2] * (1 - on_edge.mean(axis=1)))
