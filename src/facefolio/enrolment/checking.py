"""`check`: is the gallery whole? It changes nothing."""

import os
from collections.abc import Iterator, Sequence

from sqlalchemy import Connection, exists, func, select

from facefolio.enrolment.results import Checked
from facefolio.matchers import computed_at_add
from facefolio.progress import Progress
from facefolio.store.chunks import chunks
from facefolio.store.database import Database
from facefolio.store.descriptors import faces_lacking, kind_id
from facefolio.store.faces import damaged_crops
from facefolio.store.files import located, path_of
from facefolio.store.tables.computed import crops, descriptors, faces, files, measurements, photos, points
from facefolio.store.tables.computed import descriptor_kinds as kinds


def check(database: Database, progress: Progress) -> Checked:
    with database.reading() as connection:
        if damage := () if database.is_postgres else tuple(_file_damage(connection)):
            return Checked(False, 0, 0, damage, ())
        photo_count = connection.execute(select(func.count()).select_from(photos)).scalar_one()
        face_ids = list(connection.scalars(select(faces.c.id).order_by(faces.c.id)))
        problems = [*_missing_rows(connection), *_odd_descriptors(connection)]
        notes = list(_waiting_descriptors(connection))
        paths = [path_of(row) for row in connection.execute(located)]
    problems += _damaged_crops(database, face_ids, progress)
    if missing := [path for path in paths if not os.path.exists(path)]:  # noqa: PTH110
        notes.append(f"Files not found, whose faces and names are kept: {_some(missing)}")
    return Checked(not problems, photo_count, len(face_ids), tuple(problems), tuple(notes))


def _file_damage(connection: Connection) -> Iterator[str]:
    for finding in connection.exec_driver_sql("PRAGMA integrity_check(10)").scalars():
        if finding != "ok":
            yield f"The file is damaged, and should be restored from a backup: {finding}"
    for table, parent in {(row[0], row[2]) for row in connection.exec_driver_sql("PRAGMA foreign_key_check")}:
        yield f"Rows of {table} point to {parent} that do not exist."


def _missing_rows(connection: Connection) -> Iterator[str]:
    wanted = (
        ("Photos without a file", photos, files.c.photo_id),
        ("Faces without a crop", faces, crops.c.face_id),
        ("Faces without points", faces, points.c.face_id),
        ("Faces without measurements, which `facefolio rebuild` mends", faces, measurements.c.face_id),
    )
    for problem, table, link in wanted:
        if ids := connection.scalars(select(table.c.id).where(~exists().where(link == table.c.id))).all():
            yield f"{problem}: {_some(ids)}"


def _odd_descriptors(connection: Connection) -> Iterator[str]:
    length = func.length(descriptors.c.vector)
    for kind in connection.execute(select(kinds)).all():
        has_it = exists().where(descriptors.c.face_id == faces.c.id, descriptors.c.kind_id == kind.id)
        if ids := connection.scalars(select(faces.c.id).where(faces.c.id <= kind.complete_to, ~has_it)).all():
            yield f"Faces without {kind.method}, which `facefolio rebuild` mends: {_some(ids)}"
    uneven = (
        select(kinds.c.method)
        .join(descriptors)
        .group_by(kinds.c.id)
        .having(func.min(length) != func.max(length))
    )
    for method in connection.scalars(uneven):
        yield f"The {method} descriptors differ in length, which `facefolio rebuild` mends."


def _waiting_descriptors(connection: Connection) -> Iterator[str]:
    for matcher in computed_at_add():
        if lacking := faces_lacking(connection, kind_id(connection, matcher)):
            yield f"Faces that the next `add` or search will describe with {matcher.name}: {len(lacking)}"


def _damaged_crops(database: Database, face_ids: list[int], progress: Progress) -> list[str]:
    damaged, done = [], 0
    for some in chunks(face_ids, 200):
        with database.reading() as connection:
            damaged += damaged_crops(connection, some)
        progress("Checking crops", done := done + len(some), len(face_ids))
    return (
        [f"Faces whose crop is damaged, which `facefolio add --again` mends: {_some(damaged)}"]
        if damaged
        else []
    )


def _some(items: Sequence[object]) -> str:
    return ", ".join(map(str, items[:5])) + (f" and {len(items) - 5} more" if len(items) > 5 else "")
