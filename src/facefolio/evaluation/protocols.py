"""Searching a gallery with probes, and the outcome of each search. A missed face counts as an error."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from facefolio.arrays import Bools, Floats, Ints
from facefolio.errors import WrongCall
from facefolio.evaluation.metrics import Rate, rank_of, rate
from facefolio.evaluation.samples import Sample, copies
from facefolio.faces.face import Face
from facefolio.matchers import Matcher, matcher_named
from facefolio.progress import Progress, silent
from facefolio.scoring import COHORT_SIZE, NEAREST, STRONG, ChanceModel, Cohort, Probe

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
            # A face caches its grey crop and pose. Describing a copy keeps that out of memory.
            self._described[key] = np.asarray(matcher.describe(replace(face)), np.float32)
        return self._described[key]


class BestPicture(NamedTuple):
    """The best-scoring picture among some."""

    sample: Sample
    score: float
    strong: bool | None  # Whether a search would call it a strong candidate. None: the method has no chances.


@dataclass(frozen=True, eq=False)
class Trial:
    """One probe against the gallery. Left without its own person, it is also a stranger's search."""

    probe: Sample
    member: bool  # The gallery holds another picture of this person.
    rank: float  # Infinite if a face was missed, or for someone who is not a member.
    own: BestPicture | None
    rival: BestPicture | None  # The best of everybody else.


class PairScores(NamedTuple):
    scores: Floats
    people: Ints  # Whose probe gave each score.


@dataclass(frozen=True, eq=False)
class Trials:
    method: str
    methods: tuple[str, ...]  # Those that `method` used.
    searches: Sequence[Trial]
    same: PairScores  # Two pictures of one person. A missed face scores minus infinity.
    different: PairScores
    copies: int  # Pictures whose own copy was kept from them.

    @property
    def members(self) -> list[Trial]:
        return [search for search in self.searches if search.member]

    @property
    def ranks(self) -> Floats:
        return np.array([search.rank for search in self.members])

    def top(self, places: int) -> Rate:
        """How often the right person is within the first places."""
        return rate(self.ranks <= places, [search.probe.person for search in self.members])


_MOST_STRANGER_PAIRS = 2_000_000  # Of more than this, a seeded sample is kept.


def split(samples: Sequence[Sample], enrol: int) -> tuple[list[Sample], list[Sample]]:
    """Each person's first pictures as the gallery, and the others as probes."""
    seen: Counter[str] = Counter()
    gallery: list[Sample] = []
    probes: list[Sample] = []
    for sample in samples:
        seen[sample.person] += 1
        (gallery if seen[sample.person] <= enrol else probes).append(sample)
    return gallery, probes


def gallery_probes(
    gallery: Sequence[Sample],
    probes: Sequence[Sample],
    method: Method = "best",
    *,
    by: Literal["person", "face"] = "person",
    hidden: Bools | None = None,
    progress: Progress = silent,
) -> Trials:
    """Each probe searches the gallery. `hidden` is `copies(probes, gallery)`, for a caller who has it."""
    hidden = copies(probes, gallery) if hidden is None else hidden
    numbers = np.unique([sample.person for sample in (*gallery, *probes)], return_inverse=True)[1]
    enrolled = _Enrolled(gallery, numbers[: len(gallery)], Scorer(method), progress)
    random, quota = np.random.default_rng(0), _MOST_STRANGER_PAIRS // max(len(probes), 1)
    searches, same, different, with_copies = [], [], [], 0
    for row, (sample, person) in enumerate(zip(probes, numbers[len(gallery) :], strict=True)):
        own = ~hidden[row] & (enrolled.people == person)
        others = ~hidden[row] & (enrolled.people != person) & enrolled.found
        probe, scores = enrolled.score(sample)
        scores[hidden[row]] = -np.inf
        rank = rank_of(scores, enrolled.people, person, by_person=by == "person")
        best = enrolled.best(probe, scores, own, own | others), enrolled.best(probe, scores, others, others)
        searches.append(Trial(sample, bool(own.any()), rank, *best))
        same.append((scores[own], person))
        different.append((random.permutation(scores[others & np.isfinite(scores)])[:quota].copy(), person))
        with_copies += any(copy.path != sample.path for copy in compress(gallery, hidden[row].tolist()))
        progress(f"Searching with {enrolled.scorer.name}", row + 1, len(probes))
    scorer = enrolled.scorer
    return Trials(scorer.name, tuple(scorer.used), searches, _joined(same), _joined(different), with_copies)


def _joined(parts: list[tuple[Floats, int]]) -> PairScores:
    people = np.repeat([person for _, person in parts], [len(scores) for scores, _ in parts])
    return PairScores(np.concatenate([scores for scores, _ in parts]), people)


class _Enrolled:
    """The enrolled samples, with their descriptors computed on first use."""

    def __init__(self, samples: Sequence[Sample], people: Ints, scorer: Scorer, progress: Progress) -> None:
        self.samples, self.people, self.scorer = samples, people, scorer
        self.found = np.array([sample.face is not None for sample in samples], bool)
        self._progress = progress
        self._stored: dict[tuple[str, ...], tuple[dict[str, Floats], Cohort]] = {}

    def score(self, sample: Sample) -> tuple[Probe | None, Floats]:
        scores = np.full(len(self.samples), -np.inf)
        if sample.face is None or not self.found.any():
            return None, scores
        probe = self.scorer.probe(sample.face)
        scores[self.found] = self.scorer.score(probe, self._described(probe)[0])
        return probe, scores

    def best(self, probe: Probe | None, scores: Floats, among: Bools, searched: Bools) -> BestPicture | None:
        column = int(np.where(among, scores, -np.inf).argmax())
        if probe is None or not among[column] or not self.found[column]:
            return None
        score, strong = float(scores[column]), None
        if isinstance(self.scorer.method, str):
            stored, cohort = self._described(probe)
            leading = np.argsort(-np.where(searched, scores, -np.inf)[self.found])[:NEAREST]
            nearest = Cohort(stored, self.people[self.found]).rows(leading[searched[self.found][leading]])
            (chance,) = ChanceModel(probe, int(searched.sum()), cohort, nearest).chances([score])
            strong = bool(chance.value <= STRONG)
        return BestPicture(self.samples[column], score, strong)

    def _described(self, probe: Probe) -> tuple[dict[str, Floats], Cohort]:
        if probe.methods not in self._stored:
            faces = [sample.face for sample in self.samples if sample.face]
            stored = self.scorer.stored(probe, faces, self._progress)
            rows = np.linspace(0, len(faces) - 1, min(len(faces), COHORT_SIZE)).astype(int)
            cohort = Cohort({name: v[rows] for name, v in stored.items()}, self.people[self.found][rows])
            self._stored[probe.methods] = stored, cohort
        return self._stored[probe.methods]
