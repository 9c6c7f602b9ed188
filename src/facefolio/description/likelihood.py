"""What one statement about a face says of each level of one attribute.

A describer tells of the person, and the code holds one photo of them. The two correlate by the square root
of the measurement's repeatability. All values are in standard deviations from the mean.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from facefolio.arrays import Bools, Floats
from facefolio.description.codes import ATTRIBUTES, DEVIATIONS, STEP, UNKNOWN
from facefolio.matchers.geometry import TRAITS, norms

THIRD = NormalDist().inv_cdf(2 / 3)  # A third of all faces lie beyond this, on either side.
_STRIKING = 1.6  # One face in nine lies beyond this.
_MISTAKES = 0.02  # The share of statements that are simply wrong, so that no single one rules a face out.
_CLASS_AGREEMENT = 0.6  # How often a class is named as stored, rather than at random.

_below = np.vectorize(NormalDist().cdf, otypes=[float])


@dataclass(frozen=True, eq=False)
class Claim:
    attribute: int  # Its place in `ATTRIBUTES`.
    likelihood: Floats  # (16,): how probably a face at each level is described so. At UNKNOWN, any face.
    fitting: Bools  # (16,): the levels that do not contradict it, UNKNOWN among them.

    @property
    def evidence(self) -> Floats:
        """For each level, the log-likelihood ratio in nats against a face picked at random."""
        ratios: Floats = self.likelihood / self.likelihood[UNKNOWN]
        return np.log(_MISTAKES + (1 - _MISTAKES) * ratios)


def lies_between(measurement: str, low: float, high: float) -> Claim:
    """The measurement lies between these two standard deviations from the mean."""
    attribute = ATTRIBUTES.index(measurement)
    repeatability = float(norms().repeatability[attribute])
    noise = (1 - repeatability) ** 0.5
    # The outer levels hold everything beyond them.
    low, high = min(low, DEVIATIONS[-1]), max(high, DEVIATIONS[0])
    seen = repeatability**0.5 * DEVIATIONS
    likelihood = _below((high - seen) / noise) - _below((low - seen) / noise)
    margin = max(noise, STEP / 2)
    fitting = (low - margin <= DEVIATIONS) & (high + margin >= DEVIATIONS)
    return Claim(attribute, np.append(likelihood, _below(high) - _below(low)), np.append(fitting, True))


def lies_near(measurement: str, deviation: float) -> Claim:
    return lies_between(measurement, deviation - STEP / 2, deviation + STEP / 2)


def goes_unsaid(measurement: str, thoroughness: float) -> Claim:
    """The claim implied by not mentioning a measurement, if this share of striking ones is mentioned."""
    plain = lies_between(measurement, -_STRIKING, _STRIKING)
    return Claim(plain.attribute, 1 - thoroughness * (1 - plain.likelihood), np.ones(16, bool))


def is_among(trait: str, values: Collection[str]) -> Claim:
    named = np.isin(np.arange(16), [TRAITS[trait].index(value) for value in values])
    by_chance = len(values) / len(TRAITS[trait])
    likelihood = _CLASS_AGREEMENT * named + (1 - _CLASS_AGREEMENT) * by_chance
    likelihood[UNKNOWN], named[UNKNOWN] = by_chance, True
    return Claim(ATTRIBUTES.index(trait), likelihood, named)


def evidence_table(claims: Iterable[Claim]) -> Floats:
    """(attributes, 16): all the claims' evidence, as `codes.total` takes it."""
    table = np.zeros((len(ATTRIBUTES), 16))
    for claim in claims:
        table[claim.attribute] += claim.evidence
    return table


def contradiction_table(claims: Iterable[Claim]) -> Floats:
    """(attributes, 16): how many of the claims each level contradicts."""
    table = np.zeros((len(ATTRIBUTES), 16))
    for claim in claims:
        table[claim.attribute] += ~claim.fitting
    return table
