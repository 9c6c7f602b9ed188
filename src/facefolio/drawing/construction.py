"""The 1993 construction as named segments and points, and as a picture."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw, ImageFont

from facefolio.arrays import Pixels
from facefolio.faces.alignment import CROP, POINT_NAMES
from facefolio.faces.face import Face
from facefolio.matchers.geometry_1993.construction import Line, as_complex, construct
from facefolio.matchers.geometry_1993.matcher import usable_corners

XY: TypeAlias = tuple[float, float]

_ZOOM, _SMOOTHING = 3, 2  # Pillow draws jagged lines, so they are drawn larger and reduced.
_GIVEN, _DERIVED, _LINE, _GUIDE = "#ffd400", "#ff7ad9", "#35e0ff", "#ffffff90"
# Where each label sits, from its point, in crop pixels.
_LABELS = {"A": -4 - 6j, "D": 4 - 6j, "E": -6 - 2j, "F": -5 + 5j, "G": 5 + 5j, "B": -6j, "C": -6j}
_LABELS |= {"H": 4 - 6j, "M": 5 + 6j, "R": 7 + 2j, "S": 7 - 1j}


@dataclass(frozen=True)
class Figure:
    """The construction, in the pixels that its points were given in."""

    points: dict[str, XY]  # A to G, then R, S, H and M.
    lines: dict[str, tuple[XY, XY]]  # D1, D2 and D3.
    guides: dict[str, tuple[XY, XY]]  # AG, DF, BG and CF, which cross at R and S.
    measurements: dict[str, float]  # AC′, AD′, FG′, HM, HE′ and the cross ratio.


def figure_of(points: ArrayLike) -> Figure:
    found = construct(points)
    at = dict(zip(POINT_NAMES, as_complex(points), strict=True))
    lines = {"D1": found.d1, "D2": found.d2, "D3": Line(found.h, found.m)}
    guides = {eye + mouth: (found.d1.foot(at[eye]), at[mouth]) for eye, mouth in ("AG", "DF", "BG", "CF")}
    at |= {"R": found.d3.start, "S": found.d3.end, "H": found.h, "M": found.m}
    names = "AC′", "AD′", "FG′", "HM", "HE′"
    return Figure(
        points={name: _xy(point) for name, point in at.items()},
        lines={name: (_xy(p + (p - q) / 4), _xy(q + (q - p) / 4)) for name, (p, q) in lines.items()},
        guides={name: (_xy(p), _xy(q)) for name, (p, q) in guides.items()},
        measurements={name: round(length, 2) for name, length in zip(names, found.vector, strict=True)}
        | {"cross ratio": round(found.ratio, 4)},
    )


def _xy(point: complex) -> XY:
    return round(point.real, 2), round(point.imag, 2)


def draw_construction(face: Face) -> Pixels:
    """The face's crop, enlarged, under points A to G, the three lines, and R, S, H and M."""
    scale = _ZOOM * _SMOOTHING
    figure = figure_of((usable_corners(face) + 0.5) * scale)
    canvas = Image.fromarray(face.crop).resize((CROP * scale,) * 2, Image.Resampling.BICUBIC)
    pen, font = ImageDraw.Draw(canvas, "RGBA"), ImageFont.load_default(7 * scale)

    def label(text: str, where: complex, colour: str) -> None:
        pen.text(_xy(where), text, colour, font, "mm", stroke_width=scale // 2, stroke_fill="black")

    for segment in figure.guides.values():
        pen.line(segment, _GUIDE, scale // 3)
    for name, segment in figure.lines.items():
        pen.line(segment, _LINE, scale // 2)
        start, end = as_complex(segment)
        label(name, end + 7 * scale * (end - start) / abs(end - start), _LINE)
    for name, point in figure.points.items():
        colour = _GIVEN if name in POINT_NAMES else _DERIVED
        pen.circle(point, 1.3 * scale, colour, "black", scale // 3)
        label(name, complex(*point) + scale * _LABELS[name], colour)
    return np.asarray(canvas.reduce(_SMOOTHING))
