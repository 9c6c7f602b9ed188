"""`check` and `rebuild`, and computing the descriptors that stored faces lack."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial

from sqlalchemy import Connection, delete, exists, func, select

from facefolio.errors import GalleryError
from facefolio.gallery.db.database import Database
from facefolio.gallery.db.descriptors import faces_lacking, incomplete, kind_id, mark_complete, register_kind
from facefolio.gallery.db.face_writer import FaceWriter
from facefolio.gallery.db.faces import damaged_crops, load_packed
from facefolio.gallery.db.files import located, path_of
from facefolio.gallery.db.packing import Descriptors, PackedFace, describe_stored
from facefolio.gallery.db.rows import chunks
from facefolio.gallery.db.tables import crops, descriptors, faces, files, measurements, photos, points
from facefolio.gallery.db.tables import descriptor_kinds as kinds
from facefolio.gallery.records.doubts import Doubt, doubtful_names, impossible_lives
from facefolio.gallery.workers import Workers, local_workers, once_more_if_killed
from facefolio.matchers import METHODS, ON_FIRST_USE, Matcher, computed_at_add, matcher_named
from facefolio.models import ensure_models
from facefolio.progress import Progress, silent

_PER_JOB, _JOBS_PER_COMMIT = 8, 8
_FACES_PER_WORKER = 100  # With fewer, starting a worker takes longer than it saves.

_Work = dict[int, tuple[PackedFace, Descriptors]]


@dataclass(frozen=True)
class Rebuilt:
    faces: int
    methods: tuple[str, ...]


@dataclass(frozen=True)
class Checked:
    ok: bool
    photos: int
    faces: int
    problems: tuple[str, ...]  # Damage. The gallery is `ok` when there is none.
    notes: tuple[str, ...]  # What is worth knowing, but no damage.
    doubts: tuple[Doubt, ...] = ()  # Names that are probably mistakes.


def check(database: Database, progress: Progress) -> Checked:
    with database.reading() as connection:
        if damage := () if database.is_postgres else tuple(_file_damage(connection)):
            return Checked(False, 0, 0, damage, ())
        photo_count = connection.execute(select(func.count()).select_from(photos)).scalar_one()
        face_ids = list(connection.scalars(select(faces.c.id).order_by(faces.c.id)))
        problems = [*_missing_rows(connection), *_odd_descriptors(connection)]
        notes = [*_waiting_descriptors(connection), *impossible_lives(connection)]
        doubts = tuple(doubtful_names(connection))
        paths = [(path_of(row), row.replaced) for row in connection.execute(located)]
    problems += _damaged_crops(database, face_ids, progress)
    if replaced := [path for path, replaced in paths if replaced]:
        notes.append(f"Missing photos whose paths hold other pictures now: {_some(replaced)}")
    if missing := [path for path, replaced in paths if not replaced and not os.path.exists(path)]:  # noqa: PTH110
        notes.append(f"Files not found, whose faces and names are kept: {_some(missing)}")
    return Checked(not problems, photo_count, len(face_ids), tuple(problems), tuple(notes), doubts)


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


def complete_descriptors(
    database: Database, matchers: Sequence[Matcher], progress: Progress = silent, jobs: int | None = None
) -> int:
    """Describe the faces that lack one of these methods, and count them. What is done is kept if it stops."""
    described = 0
    while True:
        with database.reading() as connection:
            doubtful = incomplete(connection, matchers)
            lacking = {m.name: faces_lacking(connection, kind_id(connection, m)) for m in doubtful}
        if not (face_ids := sorted(set().union(*lacking.values()))):
            break
        describe_faces(database, face_ids, [m for m in doubtful if lacking[m.name]], progress, jobs)
        described += len(face_ids)
    if doubtful:
        # The mark only saves time later, so a gallery that is read-only can do without.
        with suppress(GalleryError), database.writing() as connection:
            for matcher in doubtful:
                mark_complete(connection, register_kind(connection, matcher.name, matcher.version))
    return described


def rebuild(database: Database, progress: Progress = silent, jobs: int | None = None) -> Rebuilt:
    """Describe every face again, and drop what earlier versions of the methods made."""
    with database.reading() as connection:
        face_ids = list(connection.scalars(select(faces.c.id).order_by(faces.c.id)))
    ensure_models(try_hub=True)
    matchers = computed_at_add()
    describe_faces(database, face_ids, matchers, progress, jobs)
    methods = tuple(matcher.name for matcher in matchers)
    with database.writing() as connection:
        current = [register_kind(connection, matcher.name, matcher.version) for matcher in matchers]
        connection.execute(
            delete(kinds).where(kinds.c.method.in_([*methods, *ON_FIRST_USE]), kinds.c.id.not_in(current))
        )
    complete_descriptors(database, matchers, progress, jobs)
    database.sweep("index")
    return Rebuilt(len(face_ids), methods)


def describe_faces(
    database: Database,
    face_ids: Sequence[int],
    matchers: Sequence[Matcher],
    progress: Progress,
    jobs: int | None,
) -> None:
    # A worker can make the built-in methods from their names, but not a caller's own object.
    built_in = all(m.name in METHODS and m is matcher_named(m.name) for m in matchers)
    methods: Sequence[str | Matcher] = [m.name for m in matchers] if built_in else matchers
    workers = local_workers(jobs, len(face_ids) // _FACES_PER_WORKER) if built_in else Workers()

    def describe(some: list[int]) -> _Work:
        with database.reading() as connection:
            packed = load_packed(connection, some)
            if damaged := connection.scalar(
                select(faces.c.id).where(faces.c.id.in_(set(some) - packed.keys()))
            ):
                raise GalleryError(f"Face {damaged} has lost its crop. Run `facefolio check`.")
        described = workers.submit(describe_stored, list(packed.values()), methods)()
        return dict(zip(packed, zip(packed.values(), described, strict=True), strict=True))

    task, done = f"Describing faces ({', '.join(m.name for m in matchers)})", 0
    progress(task, done, len(face_ids))
    with closing(workers):
        results = workers.map(partial(once_more_if_killed, describe), chunks(face_ids, _PER_JOB))
        for batch in chunks(results, _JOBS_PER_COMMIT):
            work = {face_id: outcome for result in batch for face_id, outcome in result.items()}
            with database.writing() as connection:
                _store(connection, work, matchers)
            done += len(work)
            progress(task, done, len(face_ids))


def _store(connection: Connection, work: _Work, matchers: Sequence[Matcher]) -> None:
    """Leaves out any face that was forgotten, or given other points, while it was being described."""
    current = {i: work[i][1] for i, packed in load_packed(connection, work).items() if packed == work[i][0]}
    kinds = [register_kind(connection, matcher.name, matcher.version) for matcher in matchers]
    connection.execute(
        delete(descriptors).where(descriptors.c.face_id.in_(current), descriptors.c.kind_id.in_(kinds))
    )
    measured = [face_id for face_id, described in current.items() if described.measurements]
    connection.execute(delete(measurements).where(measurements.c.face_id.in_(measured)))
    writer = FaceWriter(connection)
    for face_id, described in current.items():
        writer.add_descriptors(face_id, described)
    writer.flush()
