"""Which seven points can be a face."""

from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from facefolio.errors import WrongCall
from facefolio.faces.alignment import POINT_NAMES
from facefolio.matchers.geometry_1993.construction import Line, as_complex, eye_line, symmetry_axis

_FARTHEST = 1e9
_LEAST_GAP = 1e-3  # As a share of AD. Anything nearer counts as touching.


def check_points(points: ArrayLike, size: tuple[int, int] | None = None) -> None:
    """Refuse points that no face has, or that lie outside a picture of this size, naming the point."""
    try:
        named = dict(zip(POINT_NAMES, as_complex(np.asarray(points, float).reshape(7, 2)), strict=True))
    except (TypeError, ValueError):
        raise WrongCall("Give seven points, A to G, each as two numbers: x and y.") from None
    for name, point in named.items():
        if not (abs(point.real) < _FARTHEST and abs(point.imag) < _FARTHEST):  # NaN fails this too.
            raise WrongCall(f"Point {name} is not a place in any picture.")
        if size and not (0 <= point.real <= size[0] and 0 <= point.imag <= size[1]):
            where = f"({point.real:g}, {point.imag:g})"
            raise WrongCall(f"Point {name} at {where} is outside the {size[0]} x {size[1]} picture.")
    if fault := first_fault(*named.values()):
        raise WrongCall(fault)


def first_fault(a: complex, b: complex, c: complex, d: complex, e: complex, f: complex, g: complex) -> str:
    """What is wrong with these points, in a sentence; empty if nothing is. The face may lie any way up."""
    d1 = eye_line(a, b, c, d)
    gap = _LEAST_GAP * abs(d1.end - d1.start)
    if not gap:
        return "Point D must lie apart from point A: they are the outer corners of the two eyes."
    # Along the eye line and down from it.
    at = dict(zip(POINT_NAMES, map(d1.locate, (a, b, c, d, e, f, g)), strict=True))

    for left, right in [*pairwise("ABCD"), "FG"]:
        if at[right].real - at[left].real < gap:
            order = "A, B, C, D run from left to right, and so do F, G"
            return f"Point {right} must lie to the right of point {left}: {order}."
    if all(at[name].imag < 0 for name in "EFG"):
        return "Point A must be on the picture's left and D on its right, when the face is upright."
    for name in "FGE":
        if at[name].imag < gap:
            return f"Point {name} must lie below the eye line."
    d2 = Line(f, g)
    if max(d2.locate(d1.start).imag, d2.locate(d1.end).imag) > -gap:
        return "Points F and G tilt the mouth so far that its line runs through the eyes."
    if d2.locate(e).imag > -gap:
        return "Point E, the base of the nose, must lie above the mouth line FG."
    if not -at["D"].real / 2 < at["E"].real < 1.5 * at["D"].real:
        return "Point E, the base of the nose, lies too far to the side of the eyes."

    d3 = symmetry_axis(a=d1.start, b=d1.foot(b), c=d1.foot(c), d=d1.end, f=f, g=g)
    if d3.locate(d1.foot(b)).imag * d3.locate(d1.foot(c)).imag >= 0:
        return "Points F and G put the middle of the face outside the gap between points B and C."
    return ""
