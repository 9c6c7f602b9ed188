"""What `evaluate` returns."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

from facefolio.evaluation.metrics import Rate

Protocol: TypeAlias = Literal["hold-one-out", "gallery", "pairs"]


@dataclass(frozen=True)
class RankRate:
    """A point of the CMC curve: how often the right person is at this rank or before it."""

    rank: int
    found: Rate


@dataclass(frozen=True)
class PairErrors:
    """A point of the DET curve."""

    threshold: float
    false_match: Rate  # Pairs of two people that score above the threshold.
    false_non_match: Rate  # Pairs of one person that do not.


@dataclass(frozen=True)
class OpenSet:
    threshold: float | None  # None where the verdict decides, since its threshold differs by query.
    strangers_passed: Rate  # Searches for someone absent whose first candidate passes.
    members_found: Rate  # Searches for someone present who comes first, and passes.


@dataclass(frozen=True)
class Mistake:
    """The scores are None where there was no face to score."""

    kind: Literal["missed face", "wrong person first", "false match", "false non-match"]
    person: str
    path: Path
    rank: int | None = None
    own: Path | None = None  # The best-scoring other picture of the same person.
    own_score: float | None = None
    rival_person: str | None = None
    rival: Path | None = None
    rival_score: float | None = None


@dataclass(frozen=True)
class Evaluation:
    """One method under one protocol. What the protocol or the number of pictures cannot give is empty."""

    method: str
    methods: tuple[str, ...]  # Those that `method` used.
    protocol: Protocol
    people: int
    pictures: int
    trials: int  # Searches for a member, or pairs.
    missed: int  # Pictures in which no face was found.
    unreadable: tuple[Path, ...]  # The files among those that are damaged.
    copies: int  # Probes that were kept from their own copy, or pairs left out as copies.
    first_place: Rate | None = None
    accuracy: Rate | None = None  # Pairs decided rightly.
    cmc: tuple[RankRate, ...] = ()
    equal_error: PairErrors | None = None
    det: tuple[PairErrors, ...] = ()
    open_set: tuple[OpenSet, ...] = ()
    verdicts: OpenSet | None = None  # What passes as a strong candidate.
    mistakes: tuple[Mistake, ...] = ()  # The worst first.
