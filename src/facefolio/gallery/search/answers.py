"""Answering one search: by a picture, by a description, or by both."""

from dataclasses import dataclass, field, replace

import numpy as np

from facefolio.arrays import Ints
from facefolio.description import codes
from facefolio.description.meaning import Description
from facefolio.gallery.search.index.local import LocalIndex
from facefolio.gallery.search.index.postgres import ServerIndex
from facefolio.gallery.search.index.space import Pool
from facefolio.gallery.search.large_gallery.narrowing import narrowed
from facefolio.gallery.search.large_gallery.pooling import POOLED_DEPTH, pooled
from facefolio.gallery.search.ranking import Ranking, by_picture, leading, screened
from facefolio.gallery.search.request import SearchOptions, SearchResult
from facefolio.gallery.search.shortlist import SPARE, Hit, Sieve, shortlist
from facefolio.gallery.search.snapshot import Snapshot, stored_codes
from facefolio.progress import Progress
from facefolio.scoring import STRONG, Chance, Probe, chances, verdict, wording

SHALLOWEST = 40  # Faces that are ranked, however few are shown.
DEEPEST_JUDGED = 4_000  # Strong faces that a verdict looks through for a second named person.
PATIENCE = 10  # Look-alikes that are examined in vain before the search for copies ends.
SWAYABLE = 2_000  # How far down a picture's ranking a description can reach.

BY_WORDS = "Ranked by how well the measurements fit the description. Words alone make no candidate strong."
BY_RECORDS = "These records match exactly. No faces were compared."
NOBODY = "There are no candidates: no stored face is left to list."


def answer_picture(
    snapshot: Snapshot,
    options: SearchOptions,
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
    pool = snapshot.pool(options.filters, options.text)
    if (space := snapshot.space(probe.matchers, probe.weights, progress)) is None:
        return nobody
    index = snapshot.index(space, progress)
    return _PictureSearch(
        snapshot, options, probe, description, index, pool, Sieve(own_id), progress
    ).fill_in(nobody)


@dataclass(frozen=True)
class _PictureSearch:
    snapshot: Snapshot
    options: SearchOptions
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
        found = shortlist(self.snapshot, self.options, self._rank, self.sieve, self._undecided)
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
        if self.options.pools:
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
        options, index, probe, pool = self.options, self.index, self.probe, self.pool
        depth = max(
            SPARE * wanted, SWAYABLE if self.description else SHALLOWEST, POOLED_DEPTH * options.pools
        )
        if options.screens and isinstance(index, LocalIndex):
            return screened(index, probe, pool, depth, wanted, options.why)
        if options.narrow:
            part = narrowed(
                self.snapshot, options.narrow, index.space, probe, pool, SPARE * wanted, self.progress
            )
            return by_picture(index, probe, part, depth).out_of(index.count(pool))
        return by_picture(index, probe, pool, depth)

    def _find_copies(self, ranking: Ranking) -> None:
        self.sieve.find_copies(self.snapshot.database, self.probe, ranking, max(self.options.top, PATIENCE))

    def _undecided(self, people: list[Hit]) -> bool:
        """Whether a second named person, further down, could still make the verdict ambiguous."""
        if sum(hit.person_id is not None for hit in people) > 1 or len(self.likeness) > DEEPEST_JUDGED:
            return False
        (last,) = self._chances([min(self.likeness.values())], self.index.count(self.pool))
        return last.value <= STRONG

    def _chances(self, scores: list[float], searched: int) -> list[Chance]:
        return chances(self.probe, scores, searched, self.snapshot.cohort(self.index)) if scores else []


def answer_words(
    snapshot: Snapshot, options: SearchOptions, description: Description | None, progress: Progress
) -> SearchResult:
    """A description ranks. Filters and text alone give the records that match, in the order stored."""
    pool = snapshot.pool(options.filters, options.text)

    def rank(wanted: int) -> Ranking:
        if description:
            return by_description(description, stored_codes(snapshot, progress), pool, SPARE * wanted)
        assert isinstance(pool, Pool)
        return leading(pool.face_ids, np.ones(len(pool.face_ids)), SPARE * wanted, len(pool.face_ids))

    found = shortlist(snapshot, options, rank, Sieve(None))
    summary = BY_WORDS if description else BY_RECORDS
    return SearchResult(
        query=options.describe or options.text or " ".join(options.filters),
        methods=("description",) if description else ("records",),
        verdict="weak",
        summary=summary if found.shown else NOBODY,
        searched=found.ranking.searched,
        candidates=found.candidates(),
    )


# The most that words can add to a picture's evidence, or take from it, in nats. Measurements never exclude.
SWAY = 3.0


def by_description(
    description: Description, stored: tuple[Ints, codes.Codes], pool: Pool | None, depth: int
) -> Ranking:
    face_ids, packed = stored
    kept = slice(None) if pool is None else np.isin(face_ids, pool.face_ids)
    scores = description.score(packed[kept])
    return leading(face_ids[kept], scores, depth, len(scores))


def swayed(
    ranking: Ranking, singly: list[Chance], description: Description, stored: tuple[Ints, codes.Codes]
) -> Ranking:
    """A picture's ranking, reordered by the evidence of picture and words together.

    `singly` holds each face's chance as if it alone had been searched.
    """
    face_ids, packed = stored
    rows = np.searchsorted(face_ids, ranking.face_ids).clip(max=len(face_ids) - 1)
    of_picture = -np.log(np.maximum([chance.value for chance in singly], 1e-300))
    scores = of_picture + SWAY * np.tanh(description.score(packed[rows]) / SWAY)
    order = np.argsort(-scores, kind="stable")
    return replace(ranking, face_ids=ranking.face_ids[order], scores=scores[order])
