"""From ranked faces to a short list: duplicates apart, rule-outs respected, each person once."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import NamedTuple

from sqlalchemy import Connection, exists, select

from facefolio.gallery.db.database import Database
from facefolio.gallery.db.faces import load_faces
from facefolio.gallery.db.rows import is_among
from facefolio.gallery.db.tables import different_faces, faces, names, ruled_out
from facefolio.gallery.records.lifetimes import Days, dates_of, lives_of
from facefolio.gallery.records.listing import FaceRecord, Mention, face_records
from facefolio.gallery.search.ranking import Ranking
from facefolio.gallery.search.request import Candidate, SearchOptions
from facefolio.gallery.search.snapshot import Snapshot
from facefolio.scoring import Chance, Probe, may_be_copy, same_picture, wording
from facefolio.scoring.chance import NO_EVIDENCE, STRONG
from facefolio.scoring.linking import can_link

# Built once: building a statement takes longer than running it.
_NOT_THESE_FACES = select(ruled_out.c.person_id).where(is_among(ruled_out.c.face_id))
_TOLD_APART = (
    select(different_faces.c.face_id, different_faces.c.other_id, names.c.person_id)
    .outerjoin(names, names.c.face_id == different_faces.c.other_id)
    .where(is_among(different_faces.c.face_id))
)
_NOT_THESE_PEOPLE = select(ruled_out.c.face_id).where(is_among(ruled_out.c.person_id))
_NAMED = select(*names.c["face_id", "person_id"]).where(is_among(names.c.face_id)).order_by(names.c.face_id)
_REFUSED = select(*ruled_out.c["face_id", "person_id"]).where(is_among(ruled_out.c.face_id))
_PLACES = (
    select(
        *faces.c["id", "photo_id", "page"],
        names.c.person_id,
        *faces.c["marks", "presence"],
        exists().where(different_faces.c.face_id == faces.c.id),
    )
    .select_from(faces.outerjoin(names))
    .where(is_among(faces.c.id))
)


class Hit(NamedTuple):
    face_id: int
    photo_id: int
    page: int
    person_id: int | None
    marks: str
    presence: float
    told_apart: bool  # From some other face.
    score: float
    group: int | None = None  # The best face that seems to be the same person.
    linked: int | None = None  # For an unnamed face, a named one that seems to be.

    @property
    def drawing(self) -> bool:
        return "drawing" in self.marks

    @property
    def who(self) -> int:
        return self.person_id or -(self.group or self.face_id)


def each_person_once(hits: list[Hit]) -> list[Hit]:
    """Their first hit. A group of unnamed faces counts as a person."""
    first: dict[int, Hit] = {}
    for hit in hits:
        first.setdefault(hit.who, hit)
    return list(first.values())


def hits_of(connection: Connection, scores: dict[int, float]) -> list[Hit]:
    """For the faces that still exist, in the order given."""
    places = {row[0]: row for row in connection.execute(_PLACES, {"ids": list(scores)}).all()}
    return [
        Hit._make((*places[face_id], score, None, None))
        for face_id, score in scores.items()
        if face_id in places
    ]


def grouped(
    connection: Connection, hits: list[Hit], clusters_of: Callable[[list[Hit]], Mapping[int, int]]
) -> list[Hit]:
    """The hits, joined as `group` joins faces. `clusters_of` labels them by id, and maybe further faces."""
    linkable = [hit for hit in hits if can_link(hit.marks.split(), hit.presence)]
    if all(hit.person_id for hit in linkable):
        return hits
    labels = clusters_of(linkable)
    linked = _linked(connection, linkable, labels)
    best: dict[tuple[int, int | None], int] = {}
    groups = {
        hit.face_id: best.setdefault((labels[hit.face_id], linked.get(hit.face_id)), hit.face_id)
        for hit in linkable
        if not hit.person_id
    }
    if decided := [hit.face_id for hit in linkable if hit.told_apart and not hit.person_id]:
        for face_id, other_id, _ in connection.execute(_TOLD_APART, {"ids": decided}):
            if groups[face_id] == groups.get(other_id):
                groups[face_id] = face_id
    return [hit._replace(group=groups.get(hit.face_id), linked=linked.get(hit.face_id)) for hit in hits]


def _linked(connection: Connection, hits: list[Hit], labels: Mapping[int, int]) -> dict[int, int]:
    """By id of an unnamed hit, the best named face of its cluster whom no decision or birth rules out."""
    unnamed = [hit.face_id for hit in hits if not hit.person_id]
    wanted, ranked = {labels[i] for i in unnamed}, {hit.face_id for hit in hits}
    named = [(hit.face_id, hit.person_id) for hit in hits if hit.person_id]
    if further := [i for i, label in labels.items() if label in wanted and i not in ranked]:
        named += connection.execute(_NAMED, {"ids": further})
    known: dict[int, dict[int, int]] = defaultdict(dict)  # By label, a face of each person.
    for face_id, person_id in named:
        known[labels[face_id]].setdefault(person_id, face_id)
    if not (unnamed := [face_id for face_id in unnamed if known[labels[face_id]]]):
        return {}
    refused = {(row.face_id, row.person_id) for row in connection.execute(_REFUSED, {"ids": unnamed})}
    if apart := [hit.face_id for hit in hits if hit.told_apart]:
        refused.update(
            (row.face_id, row.person_id) for row in connection.execute(_TOLD_APART, {"ids": apart})
        )
    lives = lives_of(connection, {person_id for label in wanted for person_id in known[label]})
    dates = dates_of(connection, unnamed if lives else ())
    return {
        face_id: theirs
        for face_id in unnamed
        for person_id, theirs in reversed(known[labels[face_id]].items())
        if (face_id, person_id) not in refused
        and (person_id not in lives or lives[person_id].days.first <= dates.get(face_id, Days()).last)
    }


class Exclusions:
    """What is no candidate: the query itself, its duplicates, those beside it, and whoever was ruled out."""

    def __init__(self, own_id: int | None) -> None:
        self.copies: list[int] = []
        self.strong: set[int] = set()  # Faces that score high enough to be the query's person.
        self._own = [] if own_id is None else [own_id]
        self._examined = set(self._own)
        self._misses = 0

    @property
    def itself(self) -> list[int]:
        """The stored faces that are the query's picture."""
        return self._own + self.copies

    def find_copies(self, database: Database, probe: Probe, ranking: Ranking, most_misses: int) -> None:
        """Decode and compare the plausible crops, best first, until `most_misses` of them were no copies."""
        scored = takewhile(lambda item: may_be_copy(probe, item[1]), ranking.by_face().items())
        doubtful = (face_id for face_id, _ in scored if face_id not in self._examined)
        while batch := [*islice(doubtful, max(most_misses - self._misses, 0))]:
            with database.reading() as connection:
                stored = load_faces(connection, batch)
            copies = [i for i in batch if i in stored and same_picture(probe.face, stored[i])]
            self.copies += copies
            self._examined.update(batch)
            self._misses += len(batch) - len(copies)

    def apply(self, connection: Connection, ranking: Ranking) -> tuple[list[Hit], list[Hit]]:
        """The candidates, and the faces that were ruled out."""
        hits = hits_of(connection, ranking.by_face())
        if not (own_ids := self.itself):
            return hits, []
        own = hits_of(connection, dict.fromkeys(own_ids, 0.0))
        pictures = {(hit.photo_id, hit.page) for hit in own}
        known_as = [hit.person_id for hit in own if hit.person_id]

        def is_second_print(hit: Hit) -> bool:
            """Those who stand beside the query are other people, but an album page repeats a person."""
            named_apart = known_as and hit.person_id not in (None, *known_as)
            return hit.face_id in self.strong and hit.face_id not in own_ids and not named_apart

        hits = [hit for hit in hits if (hit.photo_id, hit.page) not in pictures or is_second_print(hit)]

        # "Not this person" holds both ways: for the query face, and for faces that are not its person.
        other_people = set(connection.scalars(_NOT_THESE_FACES, {"ids": own_ids}))
        other_faces = set(connection.scalars(_NOT_THESE_PEOPLE, {"ids": known_as}))
        for _, face_id, person_id in connection.execute(_TOLD_APART, {"ids": own_ids}):
            other_faces.add(face_id)
            other_people.update(filter(None, [person_id]))
        decided = {hit for hit in hits if hit.person_id in other_people or hit.face_id in other_faces}
        return [hit for hit in hits if hit not in decided], [hit for hit in hits if hit in decided]


SPARE = 4  # Faces ranked for each one wanted, since people recur.


@dataclass(frozen=True)
class Shortlist:
    ranking: Ranking
    shown: list[Hit]
    people: list[Hit]  # The best face of each, also of those not shown.
    ruled_out: list[Hit]
    records: dict[int, FaceRecord]
    more: Mapping[int, list[int]]  # By `Hit.who`, the further faces that were ranked.
    resembled: Mapping[int, Mention]  # By face id, the named person whom an unnamed candidate is linked to.

    def candidates(
        self, odds: Sequence[Chance] = (), within: Sequence[Chance] = (), forbidden: Mapping[int, str] = {}
    ) -> tuple[Candidate, ...]:
        """`odds` and `within` are the shown faces' chances in the gallery, and among the filtered faces.

        `forbidden` says, by face id, why the dates do not allow a candidate.
        """
        candidates = []
        for place, hit in enumerate(self.shown):
            chance, why_not = odds[place] if odds else None, forbidden.get(hit.face_id)
            candidates.append(
                Candidate(
                    **vars(self.records[hit.face_id]),
                    rank=place + 1,
                    score=round(hit.score, 6),
                    chance=chance.value if chance else None,
                    chance_within=within[place].value if within else None,
                    strong=bool(chance and chance.value <= STRONG and not why_not),
                    forbidden=why_not,
                    resembles=self.resembled.get(hit.face_id),
                    more=tuple(self.more.get(hit.who, ())),
                    extrapolated=bool(chance and chance.extrapolated),
                    summary=wording.of_chance(chance.value, chance is NO_EVIDENCE, why_not) if chance else "",
                )
            )
        return tuple(candidates)


def shortlist(
    snapshot: Snapshot,
    options: SearchOptions,
    rank: Callable[[int], Ranking],
    exclusions: Exclusions,
    undecided: Callable[[list[Hit]], bool] = lambda people: False,
    group: Callable[[Connection, Ranking, list[Hit]], list[Hit]] | None = None,
) -> Shortlist:
    """`rank(n)` ranks enough faces for about n candidates. `undecided` can ask for more.

    `group` joins the hits of one person.
    """
    wanted = options.top
    while True:
        ranking = rank(wanted)
        with snapshot.database.reading() as connection:
            hits, ruled_out = exclusions.apply(connection, ranking)
            if group:
                hits = group(connection, ranking, hits)
            people = each_person_once(hits)
            shown = (people if options.by == "person" else hits)[: options.top]
            is_full = len(shown) == options.top
            ruled_out = [
                hit for hit in each_person_once(ruled_out) if not is_full or hit.score >= shown[-1].score
            ]
            linked = {hit.face_id: hit.linked for hit in people + shown if hit.linked}
            listed = [*(hit.face_id for hit in shown + ruled_out), *exclusions.copies, *linked.values()]
            records = face_records(connection, listed if is_full or ranking.complete else ())
        if ranking.complete or (is_full and not undecided(people)):
            theirs = defaultdict(list)
            for hit in hits if options.by == "person" else ():
                theirs[hit.who].append(hit.face_id)
            more = {who: face_ids[1:] for who, face_ids in theirs.items()}
            resembled = {
                face_id: Mention(one.person, one.person_id)
                for face_id, named in linked.items()
                if (one := records.get(named)) and one.person and one.person_id
            }
            return Shortlist(ranking, shown, people, ruled_out, records, more, resembled)
        wanted *= 2
