"""What a protocol leaves behind: the outcome of each search, and the scores of pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from facefolio.arrays import Floats, Ints
from facefolio.evaluation.metrics import Rate, rate
from facefolio.evaluation.samples import Sample


class Hit(NamedTuple):
    """The best-scoring picture among some."""

    sample: Sample
    score: float
    strong: bool | None  # Whether a search would call it a strong candidate. None: the method has no chances.


@dataclass(frozen=True, eq=False)
class Search:
    """One probe against the gallery. Left without its own person, it is also a stranger's search."""

    probe: Sample
    member: bool  # The gallery holds another picture of this person.
    rank: float  # Infinite if a face was missed, or for someone who is not a member.
    own: Hit | None
    rival: Hit | None  # The best of everybody else.


class PairScores(NamedTuple):
    scores: Floats
    people: Ints  # Whose probe gave each score.


@dataclass(frozen=True, eq=False)
class Trials:
    method: str
    methods: tuple[str, ...]  # Those that `method` used.
    searches: Sequence[Search]
    same: PairScores  # Two pictures of one person. A missed face scores minus infinity.
    different: PairScores
    copies: int  # Pictures whose own copy was kept from them.

    @property
    def members(self) -> list[Search]:
        return [search for search in self.searches if search.member]

    @property
    def ranks(self) -> Floats:
        return np.array([search.rank for search in self.members])

    def top(self, places: int) -> Rate:
        """How often the right person is within the first places."""
        return rate(self.ranks <= places, [search.probe.person for search in self.members])
