"""The 1993 system as published: seven points, five measurements, screening, city-block distance."""

from facefolio.matchers.geometry_1993.construction import Construction, check_points, city_block, construct
from facefolio.matchers.geometry_1993.matcher import Geometry1993, lengths_of
from facefolio.matchers.geometry_1993.screening import FEATURES, Screening, estimate_nostrils, screen

__all__ = [
    "FEATURES",
    "Construction",
    "Geometry1993",
    "Screening",
    "check_points",
    "city_block",
    "construct",
    "estimate_nostrils",
    "lengths_of",
    "screen",
]
