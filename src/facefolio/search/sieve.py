"""From ranked faces to a short list: copies apart, people's decisions respected, each person once."""

from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select

from facefolio.scoring import Probe, may_be_copy, same_picture
from facefolio.search.ranking import Ranking
from facefolio.store.chunks import chunks
from facefolio.store.database import Database
from facefolio.store.faces import load_faces
from facefolio.store.tables.computed import faces
from facefolio.store.tables.entered import names, ruled_out

_PLACES = (
    select(faces.c.id, faces.c.photo_id, faces.c.page, names.c.person_id)
    .select_from(faces.outerjoin(names))
    .where(faces.c.id.in_(bindparam("ids", expanding=True)))
)


class Hit(NamedTuple):
    face_id: int
    photo_id: int
    page: int
    person_id: int | None
    score: float


def each_person_once(hits: list[Hit]) -> list[Hit]:
    """Their first hit. An unnamed face counts as a person."""
    first: dict[int, Hit] = {}
    for hit in hits:
        first.setdefault(hit.person_id or -hit.face_id, hit)
    return list(first.values())


def hits_of(connection: Connection, scores: dict[int, float]) -> list[Hit]:
    """For the faces that still exist, in the order given."""
    places = {
        row[0]: row for ids in chunks(scores) for row in connection.execute(_PLACES, {"ids": ids}).all()
    }
    return [Hit._make((*places[face_id], score)) for face_id, score in scores.items() if face_id in places]


class Sieve:
    """Knows which stored faces the query is: its copies, and itself if it is stored."""

    def __init__(self, own_id: int | None) -> None:
        self.copies: list[int] = []
        self._own = [] if own_id is None else [own_id]
        self._examined = set(self._own)

    def find_copies(self, database: Database, probe: Probe, ranking: Ranking) -> None:
        """`ranking` holds the picture's own scores. Only the plausible crops are decoded."""
        scored = ranking.by_face().items()
        if doubtful := [i for i, score in scored if i not in self._examined and may_be_copy(probe, score)]:
            self._examined.update(doubtful)
            with database.reading() as connection:
                stored = load_faces(connection, doubtful)
            self.copies += [i for i in doubtful if i in stored and same_picture(probe.face, stored[i])]

    def sift(self, connection: Connection, ranking: Ranking) -> tuple[list[Hit], list[Hit]]:
        """The candidates, and the faces that were ruled out. The query's own picture holds neither."""
        hits = hits_of(connection, ranking.by_face())
        if not (own_ids := self._own + self.copies):
            return hits, []
        own = hits_of(connection, dict.fromkeys(own_ids, 0.0))
        pictures = {(hit.photo_id, hit.page) for hit in own}
        hits = [hit for hit in hits if (hit.photo_id, hit.page) not in pictures]

        # "Not this person" holds both ways: for the query face, and for faces that are not its person.
        face_id, person_id = ruled_out.c.face_id, ruled_out.c.person_id
        known_as = [hit.person_id for hit in own if hit.person_id]
        other_people = set(connection.scalars(select(person_id).where(face_id.in_(own_ids))))
        other_faces = set(connection.scalars(select(face_id).where(person_id.in_(known_as))))
        decided = {hit for hit in hits if hit.person_id in other_people or hit.face_id in other_faces}
        return [hit for hit in hits if hit not in decided], [hit for hit in hits if hit in decided]
