"""A modern form of the 1993 method: landmarks with the pose undone, weighted to tell people apart."""

from facefolio.matchers.geometry.matcher import Geometry
from facefolio.matchers.geometry.measurements import (
    MEASUREMENTS,
    Norms,
    Reading,
    measure,
    norms,
    percentiles,
    readings,
)
from facefolio.matchers.geometry.traits import TRAITS, check_traits, estimate_traits, traits_of

__all__ = [
    "MEASUREMENTS",
    "TRAITS",
    "Geometry",
    "Norms",
    "Reading",
    "check_traits",
    "estimate_traits",
    "measure",
    "norms",
    "percentiles",
    "readings",
    "traits_of",
]
