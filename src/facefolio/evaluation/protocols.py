"""Searching a gallery with probes. Copies never count, and a missed face is an error."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress
from typing import Literal

import numpy as np

from facefolio.arrays import Bools, Floats, Ints
from facefolio.evaluation.metrics import rank_of
from facefolio.evaluation.samples import Sample, copies
from facefolio.evaluation.trials import Hit, Method, PairScores, Scorer, Search, Trials
from facefolio.progress import Progress, silent
from facefolio.scoring import COHORT_SIZE, NEAREST, STRONG, ChanceModel, Cohort, Probe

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
        searches.append(Search(sample, bool(own.any()), rank, *best))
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
    """The gallery's side of the searches."""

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

    def best(self, probe: Probe | None, scores: Floats, among: Bools, searched: Bools) -> Hit | None:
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
        return Hit(self.samples[column], score, strong)

    def _described(self, probe: Probe) -> tuple[dict[str, Floats], Cohort]:
        if probe.methods not in self._stored:
            faces = [sample.face for sample in self.samples if sample.face]
            stored = self.scorer.stored(probe, faces, self._progress)
            rows = np.linspace(0, len(faces) - 1, min(len(faces), COHORT_SIZE)).astype(int)
            cohort = Cohort({name: v[rows] for name, v in stored.items()}, self.people[self.found][rows])
            self._stored[probe.methods] = stored, cohort
        return self._stored[probe.methods]
