"""`forget`: erasing a person or a photo from the gallery and from all that the gallery made."""

import os
from pathlib import Path

from sqlalchemy import ColumnElement, Connection, delete, exists, select

from facefolio.enrolment.erasure.leaving_out import leave_out_appearances, leave_out_faces, leave_out_photos
from facefolio.enrolment.erasure.paths import erase_paths, files_spelling
from facefolio.enrolment.results import Forgotten
from facefolio.errors import GalleryError
from facefolio.records.erasure import erase_person
from facefolio.records.people import IN_USE, names_of, resolve_person
from facefolio.store.backups import drop_backed_up_tables
from facefolio.store.chunks import chunks, rows_among
from facefolio.store.database import Database, count_up
from facefolio.store.files import copies_of, find_photo
from facefolio.store.tables.computed import faces, files, folders, photos
from facefolio.store.tables.entered import appearances, names, people

_BEYOND_REACH = (
    "Not reached: your own photos and their sidecars, exports and reports, backups that you made, "
    "and faces of the same person that carry no name."
)
_ON_A_SERVER = " The PostgreSQL server's own files, logs and backups may still hold the data."


def forget_person(database: Database, person: str | int, dry_run: bool) -> Forgotten:
    with database.reading() if dry_run else database.writing() as connection:
        person_id = resolve_person(connection, person)
        theirs = faces.c.id.in_(select(names.c.face_id).where(names.c.person_id == person_id))
        photo_of = {row.id: row.photo_id for row in connection.execute(select(faces).where(theirs))}
        shown = {
            *photo_of.values(),
            *connection.scalars(select(appearances.c.photo_id).filter_by(person_id=person_id)),
        }
        shared = _with_others(connection, shown, person_id, ~theirs)
        alone = shown - shared
        spelling = [row for row in files_spelling(connection, person_id, shared) if row.photo_id not in alone]
        result = Forgotten(
            person=names_of(connection, person_id)[0],
            faces=len(photo_of),
            photos=_paths(connection, alone),
            kept_photos=_paths(connection, shared),
            erased_paths=tuple(Path(row.folder, row.path) for row in spelling),
            beyond_reach=_beyond_reach(database),
            erased=not dry_run,
        )
        if dry_run:
            return result
        leave_out_appearances(connection, person_id)
        erase_person(connection, person_id)
        for some in chunks(alone):
            leave_out_photos(connection, photos.c.id.in_(some))
        for some in chunks(photo_of):
            leave_out_faces(connection, faces.c.id.in_(some), forgotten=True)
        erase_paths(connection, spelling)
        _note_erasure(connection)
    _wipe(database, result)
    return result


def forget_photo(database: Database, photo: int | str | os.PathLike[str], dry_run: bool) -> Forgotten:
    with database.reading() if dry_run else database.writing() as connection:
        photo_id = find_photo(connection, photo)
        result = _whole_photos(database, connection, {photo_id}, dry_run)
        if dry_run:
            return result
        named = select(names.c.person_id).join(faces).where(faces.c.photo_id == photo_id)
        shown = connection.scalars(
            named.union(select(appearances.c.person_id).filter_by(photo_id=photo_id))
        ).all()
        leave_out_photos(connection, photos.c.id == photo_id)
        # Someone of whom nothing else is known goes with it.
        connection.execute(delete(people).where(people.c.id.in_(shown), ~IN_USE))
        _note_erasure(connection)
    _wipe(database, result)
    return result


def forget_missing(database: Database, dry_run: bool) -> Forgotten:
    """The photos of which `add` found no file. Should one turn up again, it is added as new."""
    with database.reading() if dry_run else database.writing() as connection:
        marked = set(connection.scalars(select(files.c.photo_id).where(files.c.missing)))
        gone = {
            photo_id
            for photo_id, paths in copies_of(connection, marked).items()
            if all(path.is_absolute() and not os.path.exists(path) for path in paths)  # noqa: PTH110
        }
        result = _whole_photos(database, connection, gone, dry_run)
        if dry_run:
            return result
        for some in chunks(gone):
            connection.execute(delete(photos).where(photos.c.id.in_(some)))
        _note_erasure(connection)
    _wipe(database, result)
    return result


def _whole_photos(
    database: Database, connection: Connection, photo_ids: set[int], dry_run: bool
) -> Forgotten:
    count = len(list(rows_among(connection, select(faces.c.id), faces.c.photo_id, photo_ids)))
    return Forgotten(None, count, _paths(connection, photo_ids), (), (), _beyond_reach(database), not dry_run)


def _with_others(
    connection: Connection, photo_ids: set[int], person_id: int, not_theirs: ColumnElement[bool]
) -> set[int]:
    """Those of the photos in which someone else has a face, or is said to appear."""
    others = exists().where(faces.c.photo_id == photos.c.id, not_theirs) | exists().where(
        appearances.c.photo_id == photos.c.id, appearances.c.person_id != person_id
    )
    return {
        row.id for row in rows_among(connection, select(photos.c.id).where(others), photos.c.id, photo_ids)
    }


def _paths(connection: Connection, photo_ids: set[int]) -> tuple[Path, ...]:
    return tuple(sorted(path for paths in copies_of(connection, photo_ids).values() for path in paths))


def _beyond_reach(database: Database) -> str:
    return _BEYOND_REACH + (_ON_A_SERVER if database.is_postgres else "")


def _note_erasure(connection: Connection) -> None:
    connection.execute(delete(folders).where(~exists().where(files.c.folder_id == folders.c.id)))
    drop_backed_up_tables(connection)
    count_up(connection, "erasures")


def _wipe(database: Database, forgotten: Forgotten) -> None:
    """What the deleted rows may have left behind, in the gallery's own files."""
    for path in (*forgotten.photos, *forgotten.erased_paths):
        if path.is_relative_to(database.folder):  # An upload, of which the gallery owns this copy.
            path.unlink(missing_ok=True)
    try:
        database.sweep("backups", "index")
    except GalleryError as error:
        raise GalleryError(
            f"The records are erased, but traces may remain until `facefolio rebuild` has run. {error}"
        ) from error
