"""The report on one pair, and the details that a short list shows for each of its pairs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from facefolio.arrays import Floats, Pixels
from facefolio.faces.alignment import CROP
from facefolio.faces.face import Face
from facefolio.matchers import Matcher, installed_methods, matcher_named
from facefolio.matchers.curves import fit_curves
from facefolio.matchers.geometry import Reading, readings
from facefolio.reports.page import render
from facefolio.scoring.comparison import Comparison, pair_warnings

_HEAT = np.array([255, 90, 0])
_FULL_HEAT = 0.05  # A smaller fall is noise, and is not stretched to full colour.


@dataclass(frozen=True)
class Measurement:
    name: str
    readings: tuple[Reading, Reading]
    gap: float  # In units of the usual difference between two photos of one person.

    @property
    def strangers_gap(self) -> float:
        """The usual difference between two strangers, in the same units."""
        return float((1 - self.readings[0].repeatability) ** -0.5)


@dataclass(frozen=True, eq=False)
class Details:
    faces: tuple[Face, Face]
    warnings: tuple[str, ...]
    measurements: list[Measurement]
    curves: list[Floats]
    heat: list[Pixels]  # Empty without an embedding.
    largest_fall: float


def pair_report(comparison: Comparison, faces: tuple[Face | None, Face | None], labels: Sequence[str]) -> str:
    a, b = faces
    details = details_of(a, b) if a and b else None
    return render(
        "comparison.html",
        title="Two faces compared",
        comparison=comparison,
        faces=faces,
        labels=labels,
        details=details,
    )


def details_of(a: Face, b: Face) -> Details:
    gaps = matcher_named("geometry").explain(a, b).parts
    of_a, of_b = readings(a), readings(b)
    pairs = [(a, b), (b, a)] if "embedding" in installed_methods() else []
    falls = [score_falls(matcher_named("embedding"), face, other) for face, other in pairs]
    largest = max((float(fall.max()) for fall in falls), default=0.0)
    return Details(
        faces=(a, b),
        warnings=pair_warnings(a, b),
        measurements=[Measurement(name, (of_a[name], of_b[name]), gap) for name, gap in gaps.items()],
        curves=[fit_curves(a), fit_curves(b)],
        heat=[
            _heated(face, fall / max(largest, _FULL_HEAT)) for face, fall in zip((a, b), falls, strict=False)
        ],
        largest_fall=largest,
    )


def _heated(face: Face, heat: Floats) -> Pixels:
    tint = 0.75 * np.clip(cv2.resize(heat, (CROP, CROP), interpolation=cv2.INTER_CUBIC), 0, 1)[..., None]
    return np.asarray(face.grey[..., None] * (1 - tint) + _HEAT * tint, np.uint8)


GRID = 8
_REACH = 0.8 * CROP / GRID  # The covers overlap, and have soft rims: a hard one is an edge of its own.


def score_falls(matcher: Matcher, face: Face, other: Face) -> Floats:
    """(GRID, GRID) over the crop of `face`: the score that is lost when that region is covered."""
    target = matcher.describe(other)
    centres = (np.arange(GRID) + 0.5) * CROP / GRID
    bands = np.exp(-(((np.arange(CROP) - centres[:, None]) / _REACH) ** 4)).astype(np.float32)
    pixels = face.crop.astype(np.float32)
    to_plain = pixels.mean(axis=(0, 1)) - pixels
    covered = (pixels + np.outer(down, across)[..., None] * to_plain for down in bands for across in bands)
    descriptors = [matcher.describe(replace(face, crop=crop.astype(np.uint8))) for crop in covered]
    whole, *scores = matcher.score(target, np.array([matcher.describe(face), *descriptors]))
    return np.reshape(whole - np.array(scores), (GRID, GRID))
