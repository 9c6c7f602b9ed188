"""Filling the list: rank, sift, and ask for a longer ranking until it is full."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from facefolio.records.listing import FaceRecord, face_records
from facefolio.scoring import Chance, wording
from facefolio.search.question import Question
from facefolio.search.ranking import Ranking
from facefolio.search.results import Candidate
from facefolio.search.sieve import Hit, Sieve, each_person_once
from facefolio.search.snapshot import Snapshot

SPARE = 4  # Faces ranked for each one wanted, since people recur.


@dataclass(frozen=True)
class Shortlist:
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


def shortlist(
    snapshot: Snapshot,
    question: Question,
    rank: Callable[[int], Ranking],
    sieve: Sieve,
    undecided: Callable[[list[Hit]], bool] = lambda people: False,
) -> Shortlist:
    """`rank(n)` ranks enough faces for about n candidates. `undecided` can ask for more."""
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
                return Shortlist(ranking, shown, people, ruled_out, records)
        wanted *= 2
