"""How often would an unrelated stranger score this high against at least one of the faces searched?"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from facefolio.faces.face import SEEN, Face
from facefolio.matchers import METHODS
from facefolio.scoring.calibration import DEVIATES, Calibration, calibration_of, key_of
from facefolio.scoring.fusion import Probe
from facefolio.scoring.normalisation import Cohort, unbounded

POOR = {"small", "blurred", "hidden"}
_UNFAMILIAR_WEIGHTS = {"mean_weight": 1.0, "spread_weight": 15.0}


@dataclass(frozen=True)
class Chance:
    value: float
    extrapolated: bool  # Beyond the gallery sizes, or the models, that the calibration has measured.


def chances(
    probe: Probe,
    scores: Iterable[float],
    searched: int,
    cohort: Cohort | None = None,
    other: Face | None = None,
) -> list[Chance]:
    """One for each score. `other` is the face compared with, if there is just one."""
    levels = unbounded(probe.matchers[0], np.fromiter(scores, float))
    qualities = [face.quality for face in (probe.face, other) if face]
    calibration = _calibration(probe)
    measured = cohort.expectation(probe, calibration.strangers) if cohort else None
    on_known_scale = measured or probe.methods[0] in METHODS
    # Two blank cards have equal descriptors, so without a visible face no score means anything.
    if not on_known_scale or any(quality.presence < SEEN for quality in qualities):
        return [Chance(1.0, not on_known_scale)] * len(levels)

    strangers = measured or calibration.strangers
    if cohort:
        strangers = strangers.among(cohort.scores(probe))
    surprises = strangers.surprise(levels)
    if any(POOR.intersection(quality.marks) for quality in qualities):
        surprises /= calibration.poor_faces
    extrapolated = searched > calibration.measured_to or not (probe.familiar or measured)
    deviates = np.interp(surprises, calibration.surprises, DEVIATES).tolist()
    return [Chance(_at_least_once(deviate, searched), extrapolated) for deviate in deviates]


def _calibration(probe: Probe) -> Calibration:
    """An unfamiliar method borrows the heavy tail of `edges`, and lets the gallery soon overrule the rest."""
    if probe.familiar:
        return calibration_of(probe.key)
    cautious = calibration_of(key_of("edges", sketch=False))
    namesake = probe.methods[0] if probe.methods[0] in METHODS else "edges"
    nearest = calibration_of(key_of(namesake, sketch=False))
    surprises = np.maximum(nearest.surprises, cautious.surprises)
    return replace(nearest, surprises=surprises, strangers=replace(nearest.strangers, **_UNFAMILIAR_WEIGHTS))


def _at_least_once(deviate: float, tries: int) -> float:
    tail = math.erfc(deviate / math.sqrt(2)) / 2
    return float(f"{-math.expm1(max(tries, 1) * math.log1p(-tail)):.4g}")
