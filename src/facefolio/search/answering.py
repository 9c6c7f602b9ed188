"""Answering one question: rank, sift, and ask for a longer ranking until the list is full."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from facefolio.profiles.description import Description
from facefolio.progress import Progress
from facefolio.records.listing import FaceRecord, face_records
from facefolio.scoring import STRONG, Chance, Probe, chances, verdict, wording
from facefolio.search.describing import by_description, stored_codes, swayed
from facefolio.search.index.local import LocalIndex
from facefolio.search.index.space import Pool
from facefolio.search.narrowing import narrowed
from facefolio.search.pooling import POOLED_DEPTH, pooled
from facefolio.search.question import Question
from facefolio.search.ranking import Ranking, by_picture, leading, screened
from facefolio.search.results import Candidate, SearchResult
from facefolio.search.sieve import Hit, Sieve, each_person_once
from facefolio.search.snapshot import Snapshot

SHALLOWEST = 40  # Faces that are ranked, however few are shown.
DEEPEST_JUDGED = 4_000  # Strong faces that a verdict looks through for a second named person.
SPARE = 4  # Faces ranked for each one wanted, since people recur.
PATIENCE = 10  # Look-alikes that are examined in vain before the search for copies ends.
SWAYABLE = 2_000  # How far down a picture's ranking a description can reach.

BY_WORDS = "Ranked by how well the measurements fit the description. Words alone make no candidate strong."
BY_RECORDS = "These records match exactly. No faces were compared."


@dataclass(frozen=True)
class _Shortlist:
    ranking: Ranking
    shown: list[Hit]
    people: list[Hit]  # The best face of each, also of those not shown.
    ruled_out: list[Hit]
    records: dict[int, FaceRecord]

    def candidates(self, odds: Sequence[Chance] = ()) -> tuple[Candidate, ...]:
        return tuple(
            Candidate(
                **vars(self.records[hit.face_id]),
                rank=place + 1,
                score=round(hit.score, 6),
                chance=odds[place].value if odds else None,
                extrapolated=bool(odds) and odds[place].extrapolated,
                summary=wording.of_chance(odds[place].value) if odds else "",
            )
            for place, hit in enumerate(self.shown)
        )


def _shortlist(
    snapshot: Snapshot,
    question: Question,
    rank: Callable[[int], Ranking],
    sieve: Sieve,
    undecided: Callable[[list[Hit]], bool] = lambda people: False,
) -> _Shortlist:
    wanted = question.top
    while True:
        ranking = rank(wanted)
        with snapshot.database.reading() as connection:
            hits, ruled_out = sieve.sift(connection, ranking)
            people = each_person_once(hits)
            shown = (people if question.by == "person" else hits)[: question.top]
            if ranking.complete or (len(shown) == question.top and not undecided(people)):
                lowest = shown[-1].score if len(shown) == question.top else -np.inf
                ruled_out = [hit for hit in each_person_once(ruled_out) if hit.score >= lowest]
                records = face_records(connection, [hit.face_id for hit in shown + ruled_out] + sieve.copies)
                return _Shortlist(ranking, shown, people, ruled_out, records)
        wanted *= 2


def answer_picture(
    snapshot: Snapshot,
    question: Question,
    probe: Probe,
    description: Description | None,
    own_id: int | None,
    progress: Progress,
) -> SearchResult:
    """`own_id` is the query face's id, if it is stored."""
    pool = snapshot.pool(question.filters, question.text)
    nobody = SearchResult(
        box=probe.face.box,
        page=probe.face.page,
        id=own_id,
        methods=probe.methods + (("description",) if description else ()),
        verdict="weak",
        summary=wording.of_search("weak"),
    )
    space = snapshot.space(probe.matchers, probe.weights, progress)
    if space is None:
        return nobody
    index = snapshot.index(space, progress)
    cohort = snapshot.cohort(index)
    sieve = Sieve(own_id)
    likeness: dict[int, float] = {}  # The picture's own scores, which a description does not change.

    def look_for_copies(ranking: Ranking) -> None:
        sieve.find_copies(snapshot.database, probe, ranking, max(question.top, PATIENCE))

    def rank(wanted: int) -> Ranking:
        depth = max(SPARE * wanted, SWAYABLE if description else SHALLOWEST, POOLED_DEPTH * question.pools)
        if question.screens and isinstance(index, LocalIndex):
            ranking = screened(index, probe, pool, depth, wanted, question.why)
        elif question.narrow:
            part = narrowed(snapshot, question.narrow, space, probe, pool, SPARE * wanted, progress)
            ranking = by_picture(index, probe, part, depth).out_of(index.count(pool))
        else:
            ranking = by_picture(index, probe, pool, depth)
        look_for_copies(ranking)
        if question.pools:
            ranking = pooled(snapshot, space, probe, ranking, pool, {own_id, *sieve.copies})
        likeness.update(ranking.by_face())
        if description is None:
            return ranking
        singly = chances(probe, ranking.scores, 1, cohort)
        return swayed(ranking, singly, description, stored_codes(snapshot, progress))

    def undecided(people: list[Hit]) -> bool:
        """Whether a second named person, further down, could still make the verdict ambiguous."""
        if sum(hit.person_id is not None for hit in people) > 1 or len(likeness) > DEEPEST_JUDGED:
            return False
        (last,) = chances(probe, [min(likeness.values())], index.count(pool), cohort)
        return last.value <= STRONG

    if pool is not None:  # What was decided about a copy holds even where the filters leave the copy out.
        look_for_copies(by_picture(index, probe, None, SHALLOWEST))
    found = _shortlist(snapshot, question, rank, sieve, undecided)
    named = sorted((hit for hit in found.people if hit.person_id), key=lambda hit: -likeness[hit.face_id])
    judged = found.people[:1] + named[:2]
    scores = [likeness[hit.face_id] for hit in found.shown + judged]
    odds = chances(probe, scores, found.ranking.searched, cohort) if scores else []
    outcome = verdict(odds[len(found.shown) :], [hit.person_id for hit in judged])
    return replace(
        nobody,
        verdict=outcome,
        summary=wording.of_search(outcome),
        caution=wording.caution(outcome),
        searched=found.ranking.searched,
        extrapolated=any(chance.extrapolated for chance in odds),
        same_picture=tuple(found.records[i] for i in sieve.copies if i in found.records),
        candidates=found.candidates(odds),
        ruled_out=tuple(found.records[hit.face_id] for hit in found.ruled_out),
        screening=found.ranking.screening,
        narrowed_to=found.ranking.narrowed_to,
    )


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

    found = _shortlist(snapshot, question, rank, Sieve(None))
    return SearchResult(
        query=question.describe or question.text or " ".join(question.filters),
        methods=("description",) if description else ("records",),
        verdict="weak",
        summary=BY_WORDS if description else BY_RECORDS,
        searched=found.ranking.searched,
        candidates=found.candidates(),
    )
