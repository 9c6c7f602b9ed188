"""The method `curves`: the 2004 paper's 15 Bezier curves, started from the mesh and drawn onto real edges.

The pose is undone, and control points are compared with fitted weights under which expressions count least.
"""

from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from facefolio.arrays import Floats, unit
from facefolio.faces.face import Face
from facefolio.matchers.curves_2004.bezier import CURVE_NAMES, bezier, control_points
from facefolio.matchers.curves_2004.templates import ALONG, PLACES, deform, reaches, strips
from facefolio.matchers.protocol import CosineMatcher, Evidence
from facefolio.parameters import Parameters, load_parameters

__all__ = ["CURVE_NAMES", "Curves", "fit_curves"]


class Contour(NamedTuple):
    """Where a curve starts and what it looks for. The figures were set on the London Set and LFW."""

    mesh: tuple[int, ...]
    # What the grey level does on the way down across the curve, or leftwards across an upright one.
    edge: Literal["darkens", "lightens", "changes", "dips"]
    reach: float  # How far it may move, in crop pixels.
    blur: float = 0.25  # The edge's width, as a share of the reach.
    stiffness: tuple[float, float, float] = (0.75, 0.75, 0.75)  # Against a shift, a tilt and a bend.


CONTOURS = (
    Contour((70, 63, 105, 66, 107), "darkens", 12, blur=0.35, stiffness=(2.5, 0.4, 1.2)),
    Contour((336, 296, 334, 293, 300), "darkens", 12, blur=0.35, stiffness=(2.5, 0.4, 1.2)),
    Contour((33, 246, 161, 160, 159, 158, 157, 173, 133), "dips", 5, stiffness=(0.75, 0.75, 0.25)),
    Contour((33, 7, 163, 144, 145, 153, 154, 155, 133), "lightens", 5),
    Contour((362, 398, 384, 385, 386, 387, 388, 466, 263), "dips", 5, stiffness=(0.75, 0.75, 0.25)),
    Contour((362, 382, 381, 380, 374, 373, 390, 249, 263), "lightens", 5),
    Contour((209, 49, 129, 64, 98), "lightens", 5),
    Contour((429, 279, 358, 294, 327), "darkens", 5),
    Contour((98, 97, 2, 326, 327), "lightens", 5, stiffness=(0.75, 0.75, 0.25)),
    Contour((61, 185, 40, 39, 37, 0), "changes", 5, blur=0.16),
    Contour((0, 267, 269, 270, 409, 291), "changes", 5, blur=0.16),
    Contour((78, 191, 80, 81, 82, 13, 312, 311, 310, 415, 308), "dips", 4, stiffness=(2, 0.75, 0.75)),
    Contour((61, 146, 91, 181, 84, 17, 314, 405, 321, 375, 291), "lightens", 5),
    Contour((234, 93, 132, 58, 172, 136, 150, 149, 176, 148, 152), "changes", 8, stiffness=(2, 0.75, 0.75)),
    Contour((454, 323, 361, 288, 397, 365, 379, 378, 400, 377, 152), "changes", 8, stiffness=(2, 0.75, 0.75)),
)
_PULL = 4
_GRAIN = 0.5  # Grey levels. A fainter edge than this hardly pulls.
_READ_AT = np.linspace(-1.5, 1.5, 25, dtype=np.float32)  # Beyond the reach, for the filters' sake.


def contours(face: Face) -> Floats:
    """(15, SAMPLES, 3) in crop pixels. A point keeps the depth of the mesh where it started."""
    lines: Floats = _BETWEEN @ face.mesh[_MESH]
    flat = lines[..., :2]
    across = reaches(flat, _REACH)
    edges = strips(face.grey, flat, across, _READ_AT) @ _FILTERS
    np.abs(edges, out=edges, where=_EITHER_WAY)
    # Against the contrast round each curve, so that a faded print pulls as hard as a crisp one.
    contrast = np.sqrt(np.einsum("nsp,nsp->n", edges, edges) / edges[0].size) + _GRAIN
    flat[:] = deform(flat, across, edges * (-_PULL / contrast[:, None, None]), _STIFFNESS)
    return lines


def fit_curves(face: Face) -> Floats:
    """(15, 4, 2) control points in crop pixels, in the order of CURVE_NAMES."""
    return control_points(contours(face)[..., :2])


def frontal_curves(face: Face) -> Floats:
    """(15, 4, 2) control points, with the head turned to the front and brought to the mean size."""
    return control_points(face.placement.undo(contours(face))[..., :2])


def _filter(contour: Contour) -> Floats:
    """From the grey levels read across a curve to how much each place looks like its kind of edge."""
    offsets = (_READ_AT[:, None] - PLACES) / contour.blur
    bell = np.exp(-(offsets**2) / 2)
    shape = {"dips": offsets**2 - 1, "darkens": -offsets}.get(contour.edge, offsets)
    weights = (shape - np.average(shape, axis=0, weights=bell)) * bell  # An even grey gives 0.
    return np.asarray(weights / np.abs(weights).sum(axis=0), np.float32)


def _between(count: int, padded: int) -> Floats:
    """(SAMPLES, padded): evenly spaced points on a line of `count` mesh points, as weights on those."""
    return np.asarray(np.maximum(1 - np.abs(ALONG[:, None] * (count - 1) - np.arange(padded)), 0))


# The table as arrays, so that all the curves are fitted at once.
_LONGEST = max(len(contour.mesh) for contour in CONTOURS)
_MESH = np.array([np.resize(contour.mesh, _LONGEST) for contour in CONTOURS])
_BETWEEN = np.array([_between(len(contour.mesh), _LONGEST) for contour in CONTOURS])
_FILTERS = np.array([_filter(contour) for contour in CONTOURS])
_EITHER_WAY = np.array([contour.edge == "changes" for contour in CONTOURS])[:, None, None]
_REACH = np.array([contour.reach for contour in CONTOURS])
_STIFFNESS = _PULL * np.array([contour.stiffness for contour in CONTOURS])


PARAMETERS = Path(__file__).with_name("curves.npz")


def gaps(difference: Floats) -> Floats:
    """How far apart two versions of each curve run, from the (..., 4, 2) difference of their controls."""
    return np.asarray(np.linalg.norm(bezier(difference, ALONG), axis=-1).mean(axis=-1))


class Curves(CosineMatcher):
    """`parameters` are the shipped ones by default. `fitting/curves.py` makes them."""

    name = "curves"

    def __init__(self, parameters: Parameters | None = None) -> None:
        self.parameters = parameters or load_parameters(PARAMETERS)

    @property
    def version(self) -> str:
        return f"1-{self.parameters.digest}"

    def describe(self, face: Face) -> Floats:
        return self.weigh(frontal_curves(face))

    def weigh(self, controls: Floats) -> Floats:
        centred = (controls - self.parameters["mean"]).ravel()
        return unit(centred.astype(np.float32) @ self.parameters["weights"])

    def explain(self, query: Face, stored: Face) -> Evidence:
        a, b = frontal_curves(query), frontal_curves(stored)
        apart = gaps(a - b) / self.parameters["usual_gaps"]
        return Evidence(
            self.name,
            float(self.weigh(a) @ self.weigh(b)),
            f"The curves are most alike at the {CURVE_NAMES[apart.argmin()]}, "
            f"and least alike at the {CURVE_NAMES[apart.argmax()]}.",
            dict(zip(CURVE_NAMES, apart.round(2).tolist(), strict=True)),
            "times the usual gap between two photos of one person",
        )
