"""Answering one question, with a picture or without."""

from dataclasses import dataclass, field, replace

import numpy as np

from facefolio.profiles.description import Description
from facefolio.progress import Progress
from facefolio.scoring import STRONG, Chance, Probe, chances, verdict, wording
from facefolio.search.describing import by_description, stored_codes, swayed
from facefolio.search.index.local import LocalIndex
from facefolio.search.index.server import ServerIndex
from facefolio.search.index.space import Pool
from facefolio.search.narrowing import narrowed
from facefolio.search.pooling import POOLED_DEPTH, pooled
from facefolio.search.question import Question
from facefolio.search.ranking import Ranking, by_picture, leading, screened
from facefolio.search.results import SearchResult
from facefolio.search.shortlist import SPARE, shortlist
from facefolio.search.sieve import Hit, Sieve
from facefolio.search.snapshot import Snapshot

SHALLOWEST = 40  # Faces that are ranked, however few are shown.
DEEPEST_JUDGED = 4_000  # Strong faces that a verdict looks through for a second named person.
PATIENCE = 10  # Look-alikes that are examined in vain before the search for copies ends.
SWAYABLE = 2_000  # How far down a picture's ranking a description can reach.

BY_WORDS = "Ranked by how well the measurements fit the description. Words alone make no candidate strong."
BY_RECORDS = "These records match exactly. No faces were compared."
NOBODY = "There are no candidates: no stored face is left to list."


def answer_picture(
    snapshot: Snapshot,
    question: Question,
    probe: Probe,
    description: Description | None,
    own_id: int | None,
    progress: Progress,
) -> SearchResult:
    """`own_id` is the query face's id, if it is stored."""
    nobody = SearchResult(
        box=probe.face.box,
        page=probe.face.page,
        id=own_id,
        methods=probe.methods + (("description",) if description else ()),
        verdict="weak",
        summary=NOBODY,
    )
    pool = snapshot.pool(question.filters, question.text)
    if (space := snapshot.space(probe.matchers, probe.weights, progress)) is None:
        return nobody
    index = snapshot.index(space, progress)
    return _PictureSearch(
        snapshot, question, probe, description, index, pool, Sieve(own_id), progress
    ).fill_in(nobody)


@dataclass(frozen=True)
class _PictureSearch:
    snapshot: Snapshot
    question: Question
    probe: Probe
    description: Description | None
    index: LocalIndex | ServerIndex
    pool: Pool | None
    sieve: Sieve
    progress: Progress
    likeness: dict[int, float] = field(default_factory=dict)  # Scores before a description sways them.

    def fill_in(self, result: SearchResult) -> SearchResult:
        if self.pool is not None:  # What was decided about a copy holds even if the filters leave it out.
            self._find_copies(by_picture(self.index, self.probe, None, SHALLOWEST))
        found = shortlist(self.snapshot, self.question, self._rank, self.sieve, self._undecided)
        named = [hit for hit in found.people if hit.person_id]
        judged = found.people[:1] + sorted(named, key=lambda hit: -self.likeness[hit.face_id])[:2]
        odds = self._chances(
            [self.likeness[hit.face_id] for hit in found.shown + judged], found.ranking.searched
        )
        outcome = verdict(odds[len(found.shown) :], [hit.person_id for hit in judged])
        return replace(
            result,
            verdict=outcome,
            summary=wording.of_search(outcome) if found.shown else NOBODY,
            caution=wording.CAUTION if any(chance.value <= STRONG for chance in odds) else None,
            searched=found.ranking.searched,
            extrapolated=any(chance.extrapolated for chance in odds),
            same_picture=tuple(found.records[i] for i in self.sieve.copies if i in found.records),
            candidates=found.candidates(odds),
            ruled_out=tuple(found.records[hit.face_id] for hit in found.ruled_out),
            screening=found.ranking.screening,
            narrowed_to=found.ranking.narrowed_to,
        )

    def _rank(self, wanted: int) -> Ranking:
        ranking = self._nearest(wanted)
        self._find_copies(ranking)
        if self.question.pools:
            ranking = pooled(
                self.snapshot, self.index.space, self.probe, ranking, self.pool, self.sieve.itself
            )
        self.likeness.update(ranking.by_face())
        if self.sieve.itself:
            odds = self._chances(ranking.scores.tolist(), ranking.searched)
            self.sieve.strong.update(ranking.face_ids[[chance.value <= STRONG for chance in odds]].tolist())
        if self.description is None:
            return ranking
        singly = self._chances(ranking.scores.tolist(), 1)
        return swayed(ranking, singly, self.description, stored_codes(self.snapshot, self.progress))

    def _nearest(self, wanted: int) -> Ranking:
        question, index, probe, pool = self.question, self.index, self.probe, self.pool
        depth = max(
            SPARE * wanted, SWAYABLE if self.description else SHALLOWEST, POOLED_DEPTH * question.pools
        )
        if question.screens and isinstance(index, LocalIndex):
            return screened(index, probe, pool, depth, wanted, question.why)
        if question.narrow:
            part = narrowed(
                self.snapshot, question.narrow, index.space, probe, pool, SPARE * wanted, self.progress
            )
            return by_picture(index, probe, part, depth).out_of(index.count(pool))
        return by_picture(index, probe, pool, depth)

    def _find_copies(self, ranking: Ranking) -> None:
        self.sieve.find_copies(self.snapshot.database, self.probe, ranking, max(self.question.top, PATIENCE))

    def _undecided(self, people: list[Hit]) -> bool:
        """Whether a second named person, further down, could still make the verdict ambiguous."""
        if sum(hit.person_id is not None for hit in people) > 1 or len(self.likeness) > DEEPEST_JUDGED:
            return False
        (last,) = self._chances([min(self.likeness.values())], self.index.count(self.pool))
        return last.value <= STRONG

    def _chances(self, scores: list[float], searched: int) -> list[Chance]:
        return chances(self.probe, scores, searched, self.snapshot.cohort(self.index)) if scores else []


def answer_words(
    snapshot: Snapshot, question: Question, description: Description | None, progress: Progress
) -> SearchResult:
    """A description ranks. Filters and text alone give the records that match, in the order stored."""
    pool = snapshot.pool(question.filters, question.text)

    def rank(wanted: int) -> Ranking:
        if description:
            return by_description(description, stored_codes(snapshot, progress), pool, SPARE * wanted)
        assert isinstance(pool, Pool)
        return leading(pool.face_ids, np.ones(len(pool.face_ids)), SPARE * wanted, len(pool.face_ids))

    found = shortlist(snapshot, question, rank, Sieve(None))
    summary = BY_WORDS if description else BY_RECORDS
    return SearchResult(
        query=question.describe or question.text or " ".join(question.filters),
        methods=("description",) if description else ("records",),
        verdict="weak",
        summary=summary if found.shown else NOBODY,
        searched=found.ranking.searched,
        candidates=found.candidates(),
    )
