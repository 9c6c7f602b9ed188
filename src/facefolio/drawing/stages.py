"""Every stage of the 2004 system as a picture, and all of them on one sheet."""

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from facefolio.arrays import Floats, Ints, Pixels
from facefolio.faces.alignment import transform
from facefolio.faces.face import Face
from facefolio.matchers.curves import fit_curves
from facefolio.matchers.curves_2004 import Trace
from facefolio.matchers.curves_2004.bezier import bezier
from facefolio.matchers.curves_2004.edges import HEIGHT, WIDTH, to_frame

_ZOOM = 2
_COLUMNS, _CAPTION, _GAP = 4, 40, 8
_YELLOW, _BLUE, _PINK = (255, 212, 0), (53, 224, 255), (255, 122, 217)
_SMOOTH = np.linspace(0, 1, 33)


def stages(face: Face) -> dict[str, Pixels]:
    """Eleven stages of `curves-2004` by title, and last, for comparison, what `curves` draws."""
    trace = Trace(face)
    photo, edges = _panel(trace.aligned), _panel(trace.thinned * 150)
    pictures = {
        "Aligned": photo,
        "Masked": _panel(trace.aligned * trace.mask),
        "Sobel": _panel(255 * np.sqrt(trace.gradient / max(trace.gradient.max(), 1))),
        "Equalised": _panel(255 * trace.equalised),
        "Binarised": _panel(trace.binary * 255),
        "Thinned": _panel(trace.thinned * 255),
        "Projections": _projections(edges, trace),
        "Starting templates": _lines(edges, trace.templates, _BLUE),
        f"Fitted, confidence {trace.confidence.mean():.2f}": _lines(edges, trace.contours, _YELLOW),
        "15 Bezier curves": _lines(photo, bezier(trace.controls, _SMOOTH), _YELLOW),
        "45 segments": _dots(_lines(photo // 3, trace.controls, _BLUE), trace.controls),
    }
    best = transform(to_frame(face), bezier(fit_curves(face), _SMOOTH))
    numbered = {f"{number}. {title}": picture for number, (title, picture) in enumerate(pictures.items(), 1)}
    return numbered | {'The method "curves"': _lines(photo, best, _YELLOW)}


def stage_sheet(face: Face) -> Pixels:
    pictures = stages(face)
    width, height = WIDTH * _ZOOM + _GAP, HEIGHT * _ZOOM + _CAPTION
    sheet = Image.new(
        "RGB", (_COLUMNS * width + _GAP, -(-len(pictures) // _COLUMNS) * height + _GAP), "white"
    )
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(24)
    for place, (title, picture) in enumerate(pictures.items()):
        x, y = place % _COLUMNS * width + _GAP, place // _COLUMNS * height + _CAPTION
        sheet.paste(Image.fromarray(picture), (x, y))
        pen.text((x, y - _GAP), title, "black", font, "ls")
    return np.asarray(sheet)


def _panel(grey: Floats | Ints) -> Pixels:
    enlarged = cv2.resize(grey.astype(np.uint8), None, fx=_ZOOM, fy=_ZOOM, interpolation=cv2.INTER_NEAREST)
    return np.dstack([enlarged] * 3).astype(np.uint8)


def _lines(panel: Pixels, lines: Floats, colour: tuple[int, int, int], thickness: int = 2) -> Pixels:
    """A copy of the panel under (n, points, 2) polylines."""
    sixteenths = np.rint(((lines + 0.5) * _ZOOM - 0.5) * 16).astype(np.int32)
    return np.asarray(cv2.polylines(panel.copy(), list(sixteenths), False, colour, thickness, cv2.LINE_AA, 4))


def _dots(panel: Pixels, points: Floats) -> Pixels:
    return _lines(panel, points.reshape(-1, 1, 2).repeat(2, axis=1), _PINK, thickness=5)


def _projections(edges: Pixels, trace: Trace) -> Pixels:
    """Column sums along the bottom, row sums down the left, and a bar where each feature was found."""
    columns, rows = trace.thinned.sum(axis=0), trace.thinned.sum(axis=1)
    panel = _lines(edges, np.column_stack([np.arange(WIDTH), HEIGHT - 1 - columns / 2])[None], _PINK, 1)
    panel = _lines(panel, np.column_stack([rows / 3, np.arange(HEIGHT)])[None], _PINK, 1)
    bars = [
        [(left, row - 4), (left, row), (right, row), (right, row - 4)] for left, right, row in trace.layout
    ]
    return _lines(panel, np.array(bars), _BLUE)
