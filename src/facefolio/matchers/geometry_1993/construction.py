"""From seven points to the five-vector, one function per step (Kamel, Shen, Wong and Campeanu, 1993).

From the picture's left, A and B are the corners of one eye and C and D of the other; E is the base of
the nose, and F and G are the corners of the mouth. A point is the complex number x + iy, with y running
down, so that `abs(p - q)` is the distance PQ.
"""

import cmath
import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from facefolio.arrays import Floats
from facefolio.errors import WrongCall
from facefolio.faces.alignment import POINT_NAMES

Rule: TypeAlias = Literal["table", "text", "none"]


class Line(NamedTuple):
    """The line through two points."""

    start: complex
    end: complex

    def locate(self, point: complex) -> complex:
        """How far along the line a point lies (real part), and how far clockwise off it (imaginary)."""
        return (point - self.start) * abs(self.end - self.start) / (self.end - self.start)

    def foot(self, point: complex) -> complex:
        """The orthogonal projection of a point on the line."""
        step = self.end - self.start
        return self.start + step * ((point - self.start) / step).real

    def meet(self, other: "Line") -> complex:
        before, after = self.locate(other.start).imag, self.locate(other.end).imag
        return other.start + (other.end - other.start) * before / (before - after)


def as_complex(points: ArrayLike) -> list[complex]:
    """(n, 2) coordinates as n points."""
    return [complex(x, y) for x, y in np.asarray(points).tolist()]


def eye_line(a: complex, b: complex, c: complex, d: complex) -> Line:
    """D1, from the foot of A to the foot of D. The regression is orthogonal, so roll has no effect."""
    centre = (a + b + c + d) / 4
    angle = cmath.phase(sum((corner - centre) ** 2 for corner in (a, b, c, d))) / 2
    fitted = Line(centre, centre + cmath.rect(1, angle))
    return Line(fitted.foot(a), fitted.foot(d))


def symmetry_axis(a: complex, b: complex, c: complex, d: complex, f: complex, g: complex) -> Line:
    """D3, from R = AG ∩ DF to S = BG ∩ CF. Lines between mirror twins cross on the axis in any view."""
    return Line(Line(a, g).meet(Line(d, f)), Line(b, g).meet(Line(c, f)))


def cross_ratio(ac: float, bd: float, ad: float) -> float:
    """ρ = AC·BD / (AD·BC), which perspective does not change."""
    return ac * bd / (ad * (ac + bd - ad))


def beta_from_ratio(ratio: float) -> float:
    """β1: the frontal HB/HA, as the root below 1 of ρ = (1 + β)² / 4β."""
    return 2 * ratio - 1 - 2 * math.sqrt(ratio**2 - ratio)


def beta_from_midpoint(ac: float, bd: float, ad: float, ah: float) -> float:
    """β2: the frontal HB/HA again, from the cross ratios that H makes on either side."""
    bc = ac + bd - ad
    bh, ch, dh = ah - (ad - bd), ac - ah, ad - ah
    left, right = ah * bc / (ac * bh), dh * bc / (bd * ch)
    return 1 / left + 1 / right - 1


def correct_yaw(ac: float, bd: float, ad: float, ah: float, beta: float, rule: Rule) -> tuple[float, float]:
    """AC′ and AD′, trusting the side that is nearer to the camera.

    The "table" rule reproduces the paper's Table 1; the "text" rule solves its printed equations.
    """
    near = max(ac, bd)
    match rule:
        case "table":
            width = 2 * near - (ac + bd - ad)
            return width * (1 + beta) / 2, width
        case "text":
            return near, (ah if ac >= bd else ad - ah) + near / (1 + beta)
        case "none":
            return ac, ad
    raise ValueError(f"the rule is 'table', 'text' or 'none', not {rule!r}")


def normalise(vector: tuple[float, ...]) -> Floats:
    """N = V / ‖V‖, with the Euclidean norm."""
    length = math.hypot(*vector)
    return np.array([component / length for component in vector])


def normalise_split(d1: Line, b: complex, c: complex, e: complex, f: complex, g: complex) -> Floats:
    """The paper's rejected alternative: widths and heights, each to unit length. Yaw cancels out of both."""
    ad = abs(d1.end - d1.start)
    widths = (ad + abs(c - b)) / 2, ad, abs(g - f)
    heights = abs(d1.locate((f + g) / 2).imag), abs(d1.locate(e).imag)
    return np.concatenate([normalise(widths), normalise(heights)])


def city_block(query: Floats, stored: Floats) -> Floats:
    """Σ|N1 − N2| from one five-vector to each of (n, 5). Smaller is more alike."""
    return np.asarray(component_gaps(query, stored).sum(axis=0))


def component_gaps(query: Floats, stored: Floats) -> Floats:
    """(5, n): |N1 − N2|, one row per component, since NumPy is slow along rows of five."""
    gaps = np.subtract(stored.T, query[:, None], order="C")
    return np.asarray(np.abs(gaps, out=gaps))


@dataclass(frozen=True, eq=False)
class Construction:
    """Everything that the steps produce, in the units of the points."""

    d1: Line  # The eye line, from A to D.
    d2: Line  # The mouth line, from F to G.
    d3: Line  # The symmetry axis, from R to S.
    h: complex  # The head's midpoint, D3 ∩ D1.
    m: complex  # The mouth's midpoint, D3 ∩ D2.
    ratio: float  # ρ
    betas: tuple[float, float]
    stretch: float  # k = AD′ / AD
    vector: tuple[float, ...]  # V = (AC′, AD′, FG′, HM, HE′)
    normalised: Floats  # N


def construct(points: ArrayLike, rule: Rule = "table", split: bool = False) -> Construction:
    """Run every step on (7, 2) points A to G that `check_points` accepts."""
    a, b, c, d, e, f, g = as_complex(points)
    d1, d2 = eye_line(a, b, c, d), Line(f, g)
    a, b, c, d = d1.start, d1.foot(b), d1.foot(c), d1.end
    d3 = symmetry_axis(a, b, c, d, f, g)
    h, m = d1.meet(d3), d2.meet(d3)

    ac, bd, ad, ah = abs(c - a), abs(d - b), abs(d - a), abs(h - a)
    ratio = cross_ratio(ac, bd, ad)
    betas = beta_from_ratio(ratio), beta_from_midpoint(ac, bd, ad, ah)
    frontal_ac, frontal_ad = correct_yaw(ac, bd, ad, ah, sum(betas) / 2, rule)
    stretch = frontal_ad / ad

    vector = frontal_ac, frontal_ad, stretch * abs(g - f), abs(m - h), abs(d3.foot(e) - h)
    normalised = normalise_split(d1, b, c, e, f, g) if split else normalise(vector)
    return Construction(d1, d2, d3, h, m, ratio, betas, stretch, vector, normalised)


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
