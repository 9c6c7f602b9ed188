"""Scoring samples as a search does, and the outcome of each search."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

import numpy as np

from facefolio.arrays import Floats, Ints
from facefolio.errors import WrongCall
from facefolio.evaluation.metrics import Rate, rate
from facefolio.evaluation.samples import Sample
from facefolio.faces.face import Face
from facefolio.matchers import Matcher, matcher_named
from facefolio.progress import Progress, silent
from facefolio.scoring import Probe

Method: TypeAlias = str | Matcher


def name_of(method: Method) -> str:
    """A method's name. Refuses anything that is not a method."""
    if isinstance(method, str):
        return method if method == "best" else matcher_named(method).name
    if lacking := [member for member in ("name", "describe", "score") if not hasattr(method, member)]:
        raise WrongCall(f"{method!r} is not a matcher: it lacks {' and '.join(lacking)}.")
    return method.name


class Scorer:
    """Describes each face once, however often it is compared."""

    def __init__(self, method: Method) -> None:
        self.method = method
        self.name = name_of(method)
        self.used: dict[str, None] = {}  # The methods behind the scores so far, in order.
        self._described: dict[tuple[Face, str], Floats] = {}

    def probe(self, face: Face) -> Probe:
        probe = Probe(replace(face), self.method)
        if not probe.fused:  # A fused probe is described in a way of its own.
            probe.vectors = {matcher.name: self._describe(face, matcher) for matcher in probe.matchers}
        self.used.update(dict.fromkeys(probe.methods))
        return probe

    def stored(self, probe: Probe, faces: Sequence[Face], progress: Progress = silent) -> dict[str, Floats]:
        """The descriptors that this probe is scored against."""
        rows = []
        for done, face in enumerate(faces, 1):
            rows.append([self._describe(face, matcher) for matcher in probe.matchers])
            progress(f"Describing for {self.name}", done, len(faces))
        if len({tuple(vector.shape for vector in row) for row in rows}) > 1:
            raise WrongCall(f"The matcher {self.name!r} must describe every face with the same length.")
        return {matcher.name: np.stack([row[i] for row in rows]) for i, matcher in enumerate(probe.matchers)}

    def score(self, probe: Probe, stored: dict[str, Floats]) -> Floats:
        scores = np.asarray(probe.score(stored), float)
        if scores.shape != (len(stored[probe.methods[0]]),) or not np.isfinite(scores).all():
            raise WrongCall(f"The matcher {self.name!r} must give one finite score for each stored face.")
        return scores

    def _describe(self, face: Face, matcher: Matcher) -> Floats:
        key = face, matcher.name
        if key not in self._described:
            # A face keeps what is worked out from it. Describing a copy lets that go.
            self._described[key] = np.asarray(matcher.describe(replace(face)), np.float32)
        return self._described[key]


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
