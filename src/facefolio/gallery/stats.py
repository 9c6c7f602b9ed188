"""Reading what statistics need of a set of faces: exact counts, and the details of a bounded sample."""

from collections import Counter, defaultdict
from typing import Any

import numpy as np
from sqlalchemy import Connection, Select, Text, cast, func, select

from facefolio.arrays import Ints
from facefolio.description import codes
from facefolio.gallery.db.rows import rows_among
from facefolio.gallery.db.tables import faces, measurements, names, person_fields, photo_fields
from facefolio.statistics.attributes import Entry
from facefolio.statistics.overview import UNNAMED, Census

SAMPLE = 4000  # A share of that many faces is right to within 1.6 points, 95 times in 100.


def take_census(connection: Connection, matching: Select[Any]) -> Census:
    """`matching` selects ids from the faces table."""
    # A million numbers arrive many times faster as one string than as rows.
    columns = faces.c.id, faces.c.photo_id, func.coalesce(names.c.person_id, UNNAMED)
    joined = matching.with_only_columns(*(func.aggregate_strings(cast(c, Text), " ") for c in columns))
    strings = connection.execute(joined.select_from(faces.outerjoin(names))).one()
    found = np.array([np.fromstring(text or "", np.int64, sep=" ") for text in strings])
    ids, photos, people = found[:, found[0].argsort()]
    sample = np.sort(np.random.default_rng(0).choice(len(ids), min(len(ids), SAMPLE), replace=False))
    details = select(faces.c.id, faces.c.marks, measurements.c.code).outerjoin(measurements)
    rows = sorted(rows_among(connection, details, faces.c.id, ids[sample].tolist()))
    unknown = b"\xff" * codes.size()
    levels = codes.unpack(codes.stack([row.code or unknown for row in rows]))
    marks = Counter(mark for row in rows for mark in row.marks.split())
    return Census(
        ids, photos, people, sample, levels, marks, _fields(connection, photos[sample], people[sample])
    )


def _fields(connection: Connection, photos: Ints, people: Ints) -> dict[str, list[Entry | None]]:
    """For each free field, each face's entry: its photo's, or else its person's."""
    fields: dict[str, list[Entry | None]] = defaultdict(lambda: [None] * len(photos))
    for table, owners in ((person_fields, people), (photo_fields, photos)):
        places = defaultdict(list)
        for place, owner in enumerate(owners.tolist()):
            places[owner].append(place)
        query = select(table.c[0], table.c.field, *(table.c[name] for name in Entry._fields))
        for row in rows_among(connection, query, table.c[0], places):
            for place in places[row[0]]:
                fields[row.field][place] = Entry._make(row[2:])
    return dict(fields)
