"""A face's named measurements, how they stand among other faces', and how well they repeat."""

import cmath
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import accumulate, pairwise

import numpy as np

from facefolio.arrays import Floats
from facefolio.faces.alignment import CORNERS
from facefolio.faces.face import Face
from facefolio.matchers.geometry.shape import code_of, parameters, shipped_model
from facefolio.matchers.geometry_1993.construction import as_complex, cross_ratio

UNIT = 105  # Lengths are shares of this: the mean head's outer eye distance in crop pixels.
_ACROSS, _DOWN, _BACK = range(3)

# Each runs along one axis, from one mesh point to another. Paired parts are read on the picture's left.
_SPANS = {
    "face width": (_ACROSS, 234, 454),
    "face length": (_DOWN, 9, 152),
    "forehead width": (_ACROSS, 54, 284),
    "jaw width": (_ACROSS, 172, 397),
    "chin width": (_ACROSS, 149, 378),
    "chin height": (_DOWN, 17, 152),
    "chin projection": (_BACK, 199, 168),
    "eye spacing": (_ACROSS, 133, 362),
    "eye width": (_ACROSS, 33, 133),
    "eye height": (_DOWN, 159, 145),
    "eye slant": (_DOWN, 33, 133),
    "eye depth": (_BACK, 168, 159),
    "eyebrow height": (_DOWN, 52, 33),
    "eyebrow length": (_ACROSS, 70, 107),
    "eyebrow spacing": (_ACROSS, 55, 285),
    "eyebrow slant": (_DOWN, 46, 55),
    "nose length": (_DOWN, 168, 2),
    "nose width": (_ACROSS, 129, 358),
    "nose projection": (_BACK, 4, 129),
    "nose tip lift": (_DOWN, 4, 129),
    "nose to mouth": (_DOWN, 2, 0),
    "mouth width": (_ACROSS, 61, 291),
    "upper lip thickness": (_DOWN, 0, 13),
    "lower lip thickness": (_DOWN, 14, 17),
}
_AXES, _STARTS, _ENDS = np.array(list(_SPANS.values())).T
_EYEBROW = np.array([70, 63, 105, 66, 107])
_JAW = np.array([58, 172, 136, 150, 149, 176, 148, 152, 377, 400, 378, 379, 365, 397, 288])

MEASUREMENTS = (*_SPANS, "eyebrow curvature", "chin flatness", "chin squareness", "cross ratio")

_STEPS = (np.arange(16) + 0.5) / 16
_WAVES = np.exp(1j * np.pi * np.outer([1, -1, -3], _STEPS))


def mean_curvature(curve: Floats) -> float:
    """Turning angle per arc length along (n, 2) points, in radians per unit. Clockwise is positive."""
    steps = [end - start for start, end in pairwise(as_complex(curve))]
    return cmath.phase(steps[-1] / steps[0]) / sum(map(abs, steps))


def fourier_descriptor(contour: Floats) -> tuple[float, float]:
    """Flatness and squareness of a symmetric (n, 2) bowl, from left to right. A half circle has neither.

    The contour is resampled by arc length and closed by a half turn about the middle of its chord, which
    leaves odd harmonics only. These are harmonics −1 and −3 over the first, so size and roll drop out.
    """
    points = as_complex(contour)
    along = [0, *accumulate(abs(end - start) for start, end in pairwise(points))]
    even = np.interp(_STEPS * along[-1], along, points) - (points[0] + points[-1]) / 2
    first, flat, pointed = (_WAVES @ even).tolist()
    return (flat / first).real, -(pointed / first).real


def measure_shape(shape: Floats) -> Floats:
    """The `MEASUREMENTS`, in order."""
    spans = (shape[_ENDS, _AXES] - shape[_STARTS, _AXES]) / UNIT
    a, b, c, d = shape[CORNERS[:4], _ACROSS].tolist()
    curvature = mean_curvature(shape[_EYEBROW, :2]) * UNIT
    chin = fourier_descriptor(shape[_JAW, :2])
    return np.concatenate([spans, [curvature, *chin, cross_ratio(c - a, d - b, d - a)]])


@dataclass(frozen=True)
class Reading:
    value: float  # A length is a share of the outer eye distance of a mean head of the same size.
    percentile: float  # 0 to 100, among the faces of the fit sets.
    repeatability: float  # 0 to 1: the correlation between two photos of one person.


@dataclass(frozen=True, eq=False)
class Norms:
    """The fit sets' figures, each in the order of `MEASUREMENTS`."""

    mean: Floats
    spread: Floats  # The standard deviation over all photos.
    repeatability: Floats

    @property
    def noise(self) -> Floats:
        """The standard deviation over the photos of one person."""
        return self.spread * np.sqrt(1 - self.repeatability)


@cache
def norms() -> Norms:
    fitted = parameters()
    return Norms(fitted["mean"], fitted["spread"], fitted["repeatability"])


@lru_cache(maxsize=1)  # The shape classes ask again straight away.
def measure(face: Face) -> Floats:
    """The `MEASUREMENTS` of a face, in order, with pose and expression taken out."""
    model = shipped_model()
    values = measure_shape(model.shape(code_of(face, model)))
    values.flags.writeable = False
    return values


def percentiles(values: Floats) -> Floats:
    """For (..., m) measurements, the share of faces with a lower value, from 0 to 100."""
    quantiles = parameters()["quantiles"]
    return np.asarray(100 * ((values[..., None] > quantiles).sum(axis=-1) + 0.5) / (quantiles.shape[1] + 1))


def readings(face: Face) -> dict[str, Reading]:
    values = measure(face)
    rows = zip(
        MEASUREMENTS,
        values.tolist(),
        percentiles(values).tolist(),
        norms().repeatability.tolist(),
        strict=True,
    )
    return {
        name: Reading(round(value, 4), round(percentile, 1), round(repeatability, 2))
        for name, value, percentile, repeatability in rows
    }
