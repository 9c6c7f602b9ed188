"""The 1993 steps, applied to a found face."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from facefolio.arrays import Floats
from facefolio.faces.alignment import CORNERS, scale_of
from facefolio.faces.face import Face
from facefolio.faces.head import mean_head
from facefolio.matchers.geometry_1993.construction import (
    Construction,
    Rule,
    as_complex,
    city_block,
    construct,
    first_fault,
)
from facefolio.matchers.geometry_1993.screening import qualitative_codes
from facefolio.matchers.protocol import Evidence

_IN_WORDS = (
    "outer to far inner eye corner (AC)",
    "outer eye corners (AD)",
    "mouth width (FG)",
    "eyes to mouth (HM)",
    "eyes to nose base (HE)",
)


def usable_corners(face: Face) -> Floats:
    """A to G in the crop. Near profile they can fall out of order; the mean head then stands in."""
    return mean_head()[CORNERS, :2] if first_fault(*as_complex(face.corners)) else face.corners


@lru_cache(maxsize=1)  # `add` asks for the descriptor, and then for the lengths.
def _constructed(face: Face, rule: Rule, split: bool) -> Construction:
    return construct(usable_corners(face), rule, split)


def lengths_of(face: Face) -> dict[str, float]:
    """The five-vector V in picture pixels, and the cross ratio."""
    found, scale = _constructed(face, "table", False), scale_of(face.to_picture)
    lengths = zip(("ac", "ad", "fg", "hm", "he"), found.vector, strict=True)
    return {name: length * scale for name, length in lengths} | {"cross_ratio": found.ratio}


@dataclass(frozen=True)
class Geometry1993:
    """As published. A descriptor is the normalised five-vector followed by the three qualitative codes."""

    rule: Rule = "table"
    split: bool = False
    name = "geometry-1993"

    @property
    def version(self) -> str:
        return f"1-{'split' if self.split else self.rule}"

    def describe(self, face: Face) -> Floats:
        found = _constructed(face, self.rule, self.split)
        return np.array([*found.normalised.tolist(), *qualitative_codes(face)], np.float32)

    def score(self, query: Floats, stored: Floats) -> Floats:
        """Minus the city-block distance. The codes play a part only in `screen`."""
        return -city_block(query[:5], stored[:, :5])

    def explain(self, query: Face, stored: Face) -> Evidence:
        gaps = np.abs(self.describe(query) - self.describe(stored))[:5]
        parts = dict(zip(_IN_WORDS, gaps.tolist(), strict=True))
        summary = f"The five-vectors are {gaps.sum():.3f} apart, most of all in {_IN_WORDS[gaps.argmax()]}."
        return Evidence(self.name, -float(gaps.sum()), summary, parts, "difference of normalised lengths")
