"""Gathering unnamed faces by person.

Clusters are made from the faces alone, so they are saved and outlast any naming. Names and rule-outs then
cut them into the groups that are shown.
"""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from sqlalchemy import Connection, func, select

from facefolio.arrays import Bools, Floats, Ints, evenly, spans
from facefolio.faces.face import SEEN
from facefolio.gallery.db.database import Database
from facefolio.gallery.db.faces import all_face_ids, count_all_faces
from facefolio.gallery.db.rows import ids_in, rows_among
from facefolio.gallery.db.tables import descriptors, faces, names, people, ruled_out
from facefolio.gallery.records.listing import FaceRecord, face_records
from facefolio.gallery.search.clustering import cluster
from facefolio.gallery.search.index.space import Space
from facefolio.gallery.search.index.storage import read_arrays, write_arrays
from facefolio.gallery.search.index.updates import FOLDER
from facefolio.gallery.search.snapshot import Snapshot
from facefolio.matchers import Matcher, installed_methods, matcher_named
from facefolio.models import own_embedding
from facefolio.progress import Progress
from facefolio.scoring import COHORT_SIZE, UNNAMED, Cohort, Fusion
from facefolio.scoring.chance import POOR, strong_scores
from facefolio.scoring.normalisation import ENOUGH_PEOPLE

FILE = "clusters.npz"
RULES = 2  # Raise this when faces are joined by other rules, so that saved clusters are made again.
FEWEST = 1_000  # A smaller gallery is treated as this large: one wrong pair would weigh too much in it.


@dataclass(frozen=True)
class Suggestion:
    """A known person whom a group resembles."""

    person: str
    person_id: int
    face_id: int  # One of their faces that the group resembles.
    faces: int  # How many of their faces it resembles.


@dataclass(frozen=True)
class Group:
    """Unnamed faces that are likely one person."""

    group: int  # Its lowest face id, so that naming other groups does not change it.
    faces: tuple[FaceRecord, ...]
    suggestions: tuple[Suggestion, ...] = ()


@dataclass(frozen=True, eq=False)
class Clusters:
    face_ids: Ints  # Ascending.
    labels: Ints  # For each of them, the row of its cluster's first face.
    made_from: str = ""


def last_clusters(snapshot: Snapshot) -> Clusters | None:
    """As the last grouping left them, whatever was added since."""
    saved = read_arrays(snapshot.database.folder / FOLDER / FILE)
    if not saved or str(saved.get("lineage")) != snapshot.lineage:
        return None
    return Clusters(saved["face_ids"], saved["labels"], str(saved["made_from"]))


def current_clusters(snapshot: Snapshot, progress: Progress) -> Clusters:
    database = snapshot.database
    with database.reading() as connection:
        count = count_all_faces(connection)
    matcher = _matcher_for(count)
    space = snapshot.space([matcher], {matcher.name: 1}, progress)
    if space is None:
        return Clusters(np.empty(0, np.int32), np.empty(0, np.int32))
    with database.reading() as connection:
        newest = connection.scalar(select(func.max(descriptors.c.id)))
    made_from = f"{RULES} {matcher.version} {count} {newest}"
    if (last := last_clusters(snapshot)) and last.made_from == made_from:
        return last

    clusters = Clusters(*_clustered(database, space, progress), made_from)
    with suppress(OSError):  # A gallery that cannot be written can still be looked at.
        write_arrays(database.own_folder(FOLDER) / FILE, {"lineage": snapshot.lineage, **vars(clusters)})
    return clusters


def _matcher_for(count: int) -> Matcher:
    """How strangers score with a user's own network is learnt from the gallery, which takes some faces."""
    trusted = "embedding" in installed_methods() and (count >= ENOUGH_PEOPLE or not own_embedding())
    return matcher_named("embedding" if trusted else "edges")


def _clustered(database: Database, space: Space, progress: Progress) -> tuple[Ints, Ints]:
    with database.reading() as connection:
        face_ids = all_face_ids(connection)
    vectors = np.empty((len(face_ids), space.width), np.float32)
    pages = np.empty(len(face_ids), np.int64)
    poor, usable = np.empty((2, len(face_ids)), bool)
    query = select(faces.c.photo_id, faces.c.page, faces.c.marks, faces.c.presence).order_by(faces.c.id)
    for span in spans(len(face_ids)):
        with database.reading() as connection:
            vectors[span] = space.load(connection, face_ids[span])
            rows = connection.execute(
                query.where(faces.c.id.between(*face_ids[span][[0, -1]].tolist()))
            ).all()
        pages[span] = [photo_id << 32 | page for photo_id, page, _, _ in rows]
        poor[span] = [not POOR.isdisjoint(marks.split()) for *_, marks, _ in rows]
        usable[span] = [
            presence >= SEEN and {"drawing", "toneless"}.isdisjoint(marks.split())
            for *_, marks, presence in rows
        ]
        progress("Reading faces", span.stop, len(face_ids))

    scale_for_joining(Fusion(space.names[0]), vectors, poor, usable)
    return face_ids, cluster(vectors, np.unique(pages, return_inverse=True)[1], 1, progress)


def scale_for_joining(fusion: Fusion, vectors: Floats, poor: Bools, usable: Bools) -> None:
    """Scale descriptors in place, so that two faces are a strong match from an inner product of 1 up.

    That is at the geometric mean of the scores that each needs. Faces that are not `usable` match nobody.
    """
    if usable.any():
        sample = vectors[evenly(np.flatnonzero(usable), COHORT_SIZE)]
        cohort = Cohort({fusion.methods[0]: sample}, np.full(len(sample), UNNAMED))
        vectors /= np.sqrt(strong_scores(fusion, vectors, poor, cohort, max(len(vectors), FEWEST)))[:, None]
    vectors[~usable] = 0


@dataclass(frozen=True, eq=False)
class _FacesByLabel:
    """Face ids, ordered by a label and then ascending."""

    labels: Ints
    face_ids: Ints

    @classmethod
    def of(cls, labels: Ints, face_ids: Ints) -> "_FacesByLabel":
        order = np.argsort(labels, kind="stable")
        return cls(labels[order], face_ids[order])

    def __getitem__(self, label: int) -> list[int]:
        start, stop = self.labels.searchsorted(np.array([label, label + 1], self.labels.dtype))
        face_ids: list[int] = self.face_ids[start:stop].tolist()
        return face_ids


class Groups:
    """Every group of one revision, largest first. Records are read only for those that are shown."""

    def __init__(self, connection: Connection, clusters: Clusters) -> None:
        named = np.isin(clusters.face_ids, ids_in(connection, select(names.c.face_id)))
        unnamed = ~named & np.isin(clusters.face_ids, all_face_ids(connection))
        face_ids, labels = clusters.face_ids[unnamed], _split_by_decisions(connection, clusters)[unnamed]
        _, first, which, sizes = np.unique(labels, return_index=True, return_inverse=True, return_counts=True)
        order = np.lexsort((first, -sizes))
        self._ids, self._sizes = face_ids[first[order]], sizes[order]
        self._clusters = clusters.labels[unnamed][first[order]]
        self._members = _FacesByLabel.of(face_ids[first[which]], face_ids)
        self._known = _FacesByLabel.of(clusters.labels[named], clusters.face_ids[named])
        # A face that was ruled out as every known person of its cluster has nobody to be suggested.
        self._suggesting = np.isin(labels[first[order]], self._known.labels)

    def faces_of(self, group: int) -> list[int]:
        return self._members[group]

    def page(self, connection: Connection, min_size: int, offset: int, limit: int | None) -> list[Group]:
        chosen = np.flatnonzero((self._sizes >= min_size) | self._suggesting)[offset:][:limit]
        members = [self._members[group] for group in self._ids[chosen].tolist()]
        known = [self._known[label] for label in self._clusters[chosen].tolist()]
        records = face_records(connection, (face_id for ids in members for face_id in ids))
        query = select(names.c.face_id, names.c.person_id, people.c.name).join_from(names, people)
        wanted = (face_id for ids in known for face_id in ids)
        persons = {row[0]: row[1:] for row in rows_among(connection, query, names.c.face_id, wanted)}
        groups = []
        for face_ids, known_ids in zip(members, known, strict=True):
            faces = tuple(records[face_id] for face_id in face_ids if face_id in records)
            refused = {mention.person_id for face in faces for mention in face.ruled_out}
            by_person = defaultdict(list)
            for face_id in filter(persons.__contains__, known_ids):
                by_person[persons[face_id]].append(face_id)
            suggestions = tuple(
                Suggestion(person, person_id, theirs[0], len(theirs))
                for (person_id, person), theirs in sorted(by_person.items(), key=lambda item: -len(item[1]))
                if person_id not in refused
            )
            groups.append(Group(face_ids[0], faces, suggestions))
        return groups


def _split_by_decisions(connection: Connection, clusters: Clusters) -> Ints:
    """The labels, but with faces that are not a known person of their cluster set apart from the rest."""
    decisions = connection.execute(select(ruled_out.c.face_id, ruled_out.c.person_id)).all()
    query = select(names.c.face_id, names.c.person_id).where(
        names.c.person_id.in_(select(ruled_out.c.person_id))
    )
    their_faces = connection.execute(query).all()
    concerned = np.flatnonzero(
        np.isin(clusters.face_ids, [face_id for face_id, _ in (*decisions, *their_faces)])
    )
    rows = dict(zip(clusters.face_ids[concerned].tolist(), concerned.tolist(), strict=True))
    known = {(clusters.labels[rows[face_id]], person) for face_id, person in their_faces if face_id in rows}
    refused = defaultdict(set)
    for face_id, person in decisions:
        if face_id in rows and (clusters.labels[rows[face_id]], person) in known:
            refused[rows[face_id]].add(person)
    labels, apart = clusters.labels.copy(), dict[tuple[int, frozenset[int]], int]()
    for row, persons in refused.items():
        labels[row] = apart.setdefault((labels[row], frozenset(persons)), len(labels) + len(apart))
    return labels
