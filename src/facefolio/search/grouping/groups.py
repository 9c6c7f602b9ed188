"""From clusters to groups: their unnamed faces, and the known people among the rest."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from sqlalchemy import Connection, select

from facefolio.arrays import Ints
from facefolio.records.listing import face_records
from facefolio.search.grouping.clusters import Clusters
from facefolio.search.reading import all_face_ids, ids_in
from facefolio.search.results import Group, Suggestion
from facefolio.store.chunks import rows_among
from facefolio.store.tables.entered import names, people, ruled_out


@dataclass(frozen=True, eq=False)
class _Runs:
    """Face ids, ordered by a label and then ascending."""

    labels: Ints
    face_ids: Ints

    @classmethod
    def of(cls, labels: Ints, face_ids: Ints) -> "_Runs":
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
        self._members = _Runs.of(face_ids[first[which]], face_ids)
        self._known = _Runs.of(clusters.labels[named], clusters.face_ids[named])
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
