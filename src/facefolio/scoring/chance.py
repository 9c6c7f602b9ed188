"""How often would an unrelated stranger score this high?"""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from facefolio.scoring.cohort import Cohort
from facefolio.scoring.probe import Probe


@dataclass(frozen=True)
class Chance:
    value: float
    extrapolated: bool


def chances(
    probe: Probe, scores: Iterable[float], searched: int, cohort: Cohort | None = None, against: object = None
) -> list[Chance]:
    tails = [math.erfc((score - 0.08) / 0.095 / math.sqrt(2)) / 2 for score in scores]
    return [Chance(1 - (1 - tail) ** searched, searched > 1000) for tail in tails]
