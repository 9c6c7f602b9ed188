"""Describing stored faces in bulk, on all cores."""

from collections.abc import Sequence
from contextlib import closing
from functools import partial

from sqlalchemy import Connection, delete, select

from facefolio.enrolment.analysis import Descriptors, describe_stored
from facefolio.enrolment.face_writer import FaceWriter
from facefolio.enrolment.workers.pools import Workers, local_workers, once_more_if_killed
from facefolio.errors import GalleryError
from facefolio.matchers import METHODS, Matcher, matcher_named
from facefolio.progress import Progress
from facefolio.store.chunks import chunks
from facefolio.store.database import Database
from facefolio.store.descriptors import register_kind
from facefolio.store.faces import load_packed
from facefolio.store.packing import PackedFace
from facefolio.store.tables.computed import descriptors, faces, measurements

_PER_JOB, _JOBS_PER_COMMIT = 8, 8
_REPAYS_A_WORKER = 100  # Faces.

_Work = dict[int, tuple[PackedFace, Descriptors]]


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
    workers = local_workers(jobs, len(face_ids) // _REPAYS_A_WORKER) if built_in else Workers()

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
