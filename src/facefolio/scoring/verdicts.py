"""The verdict on a list of candidates."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from facefolio.scoring.chance import STRONG, Chance

Verdict: TypeAlias = Literal["strong", "ambiguous", "weak", "no_face"]


def verdict(chances: Sequence[Chance], person_ids: Sequence[int | None]) -> Verdict:
    """For candidates in rank order. An unnamed face (None) may be anyone, so it contradicts nobody."""
    if not chances or chances[0].value > STRONG:
        return "weak"
    passing = {person for chance, person in zip(chances, person_ids, strict=True) if chance.value <= STRONG}
    return "ambiguous" if len(passing - {None}) > 1 else "strong"
