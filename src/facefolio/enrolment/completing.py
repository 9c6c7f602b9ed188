"""Computing descriptors from the stored crops, without the photos."""

from collections.abc import Sequence
from contextlib import suppress

from sqlalchemy import delete, select

from facefolio.enrolment.results import Rebuilt
from facefolio.errors import GalleryError
from facefolio.matchers import ON_FIRST_USE, Matcher, computed_at_add
from facefolio.models import ensure_models
from facefolio.progress import Progress, silent
from facefolio.store.database import Database
from facefolio.store.descriptors import faces_lacking, incomplete, kind_id, mark_complete, register_kind
from facefolio.store.tables.computed import descriptor_kinds as kinds
from facefolio.store.tables.computed import faces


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
        from facefolio.enrolment.describing import describe_faces  # A search seldom gets this far.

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
    from facefolio.enrolment.describing import describe_faces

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
