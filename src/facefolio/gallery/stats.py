"""Statistics of a gallery's faces: exact counts, and the details of a bounded sample."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
from sqlalchemy import Connection, Select, func, select

from facefolio.arrays import Ints
from facefolio.description import codes
from facefolio.description.meaning import FIELD, Description, combined
from facefolio.gallery.db.rows import rows_among
from facefolio.gallery.db.tables import faces, measurements, names, person_fields, photo_fields
from facefolio.gallery.records.shape_filters import described, preferred
from facefolio.statistics.attributes import FieldValue
from facefolio.statistics.overview import FEW, UNNAMED, FaceSet, Statistics, summarise

SAMPLE = 4000  # A share of that many faces is right to within 1.6 points, 95 times in 100.


def statistics_of(
    connection: Connection, matching: Select[Any], where: Sequence[str], skip: Iterable[str]
) -> Statistics:
    """`matching` selects the ids of the faces that pass `where`. `skip` names what not to ask about."""
    preferences = preferred(where)
    told = (claim for each in [*described(where, FIELD), *preferences] for claim in each.conditions)
    settled = {*skip, *(codes.ATTRIBUTES[claim.attribute] for claim in told)}
    if (preference := combined(preferences)) is None:
        return summarise(_read(connection, matching), settled)
    statistics = summarise(_read(connection, matching), settled, preference.claims)
    return replace(statistics, best_fitting=_best_fitting(connection, matching, preference))


def _best_fitting(connection: Connection, matching: Select[Any], preference: Description) -> tuple[int, ...]:
    query = select(measurements.c.face_id, measurements.c.code).where(measurements.c.face_id.in_(matching))
    rows = connection.execute(query.order_by(measurements.c.face_id)).all()
    scores = preference.score(codes.stack([code for _, code in rows]))
    return tuple(rows[place].face_id for place in np.argsort(-scores, kind="stable")[:FEW].tolist())


def _read(connection: Connection, matching: Select[Any]) -> FaceSet:
    columns = faces.c.id, faces.c.photo_id, func.coalesce(names.c.person_id, UNNAMED)
    query = matching.with_only_columns(*columns).select_from(faces.outerjoin(names))
    found = np.fromiter(chain.from_iterable(connection.execute(query)), np.int64).reshape(-1, 3)
    ids, photos, people = found[found[:, 0].argsort()].T
    sample = np.sort(np.random.default_rng(0).choice(len(ids), min(len(ids), SAMPLE), replace=False))
    details = select(faces.c.id, faces.c.marks, measurements.c.code).outerjoin(measurements)
    rows = sorted(rows_among(connection, details, faces.c.id, ids[sample].tolist()))
    unknown = b"\xff" * codes.size()
    levels = codes.unpack(codes.stack([row.code or unknown for row in rows]))
    marks = Counter(mark for row in rows for mark in row.marks.split())
    return FaceSet(
        ids, photos, people, sample, levels, marks, _fields(connection, photos[sample], people[sample])
    )


def _fields(connection: Connection, photos: Ints, people: Ints) -> dict[str, list[FieldValue | None]]:
    """For each free field, each face's entry: its photo's, or else its person's."""
    fields: dict[str, list[FieldValue | None]] = defaultdict(lambda: [None] * len(photos))
    for table, owners in ((person_fields, people), (photo_fields, photos)):
        places = defaultdict(list)
        for place, owner in enumerate(owners.tolist()):
            places[owner].append(place)
        query = select(table.c[0], table.c.field, *(table.c[name] for name in FieldValue._fields))
        for row in rows_among(connection, query, table.c[0], places):
            for place in places[row[0]]:
                fields[row.field][place] = FieldValue._make(row[2:])
    return dict(fields)
