"""A face's named measurements, how they stand among other faces', and how well they repeat."""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from facefolio.arrays import Floats
from facefolio.faces.face import Face
from facefolio.matchers.geometry.measurements import MEASUREMENTS, measure_shape
from facefolio.matchers.geometry.shape import code_of, parameters, shipped_model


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
