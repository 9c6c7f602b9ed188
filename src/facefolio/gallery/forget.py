"""`forget`: erasing a person or a photo from the gallery and from all that the gallery made."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, delete, exists, select, union

from facefolio.errors import GalleryError
from facefolio.gallery.add.left_out import (
    erase_paths,
    files_spelling,
    leave_out_appearances,
    leave_out_faces,
    leave_out_photos,
)
from facefolio.gallery.db.database import Database, count_up, drop_backed_up_tables
from facefolio.gallery.db.files import copies_of, find_photo
from facefolio.gallery.db.rows import chunks, rows_among
from facefolio.gallery.db.tables import (
    aliases,
    appearances,
    changes,
    claims,
    faces,
    files,
    folders,
    merges,
    names,
    people,
    person_fields,
    photo_fields,
    photos,
    ruled_out,
    steps,
)
from facefolio.gallery.records.fields import searchable
from facefolio.gallery.records.journal import write_row
from facefolio.gallery.records.people import IN_USE, names_of, people_called, resolve_person
from facefolio.gallery.records.text import words_of

_BEYOND_REACH = (
    "Not reached: your own photos and their sidecars, exports and reports, backups that you made, "
    "and faces of the same person that carry no name."
)
_ON_A_SERVER = " The PostgreSQL server's own files, logs and backups may still hold the data."


@dataclass(frozen=True)
class Forgotten:
    """What `forget` erased, or would erase."""

    person: str | None
    faces: int
    photos: tuple[Path, ...]  # These go whole.
    kept_photos: tuple[Path, ...]  # These stay, for the other people in them.
    erased_paths: tuple[Path, ...]  # These spell the name. Their photos stay, without a path.
    beyond_reach: str
    erased: bool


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


ERASED = "[erased]"
_GROUNDS = ("source", "decided_by", "certainty")


def erase_person(connection: Connection, person_id: int) -> None:
    """Erase a person's record and history, and their name from other text. Call it before the faces go."""
    selves = _with_merged(connection, [person_id])
    called = {name for self_id in selves for name in names_of(connection, self_id)}
    former = _former_names(connection, selves)
    own_photos = set(
        connection.scalars(select(faces.c.photo_id).join(names).where(names.c.person_id == person_id))
    )
    own_photos.update(
        connection.scalars(select(appearances.c.photo_id).where(appearances.c.person_id == person_id))
    )
    connection.execute(people.delete().where(people.c.id.in_(selves)))
    for name in sorted(called | former, key=len, reverse=True):
        _erase_unused(connection, name)
        namesakes = people_called(connection, name)
        if not namesakes:
            _erase_claims(connection, name)
        # A lone "May", a namesake's name or a corrected one means this person only on their own photos.
        unmistakable = name in called and not namesakes and len(words_of(name).split()) > 1
        _erase_mentions(connection, name, None if unmistakable else own_photos)


def _with_merged(connection: Connection, person_ids: list[int]) -> list[int]:
    for person_id in person_ids:  # The list grows as it is read.
        person_ids += connection.scalars(select(merges.c.person_id).where(merges.c.into_id == person_id))
    return person_ids


def _erase_unused(connection: Connection, name: str) -> None:
    """People whom only the history remembers, such as a file's name that was corrected, may spell it too."""
    words = words_of(name)
    spelling = people.c.words.like(f"%{words}%") if len(words.split()) > 1 else people.c.words == words
    unused = select(people.c.id).where(spelling, ~IN_USE, ~exists().where(merges.c.person_id == people.c.id))
    for some in chunks(_with_merged(connection, list(connection.scalars(unused)))):
        connection.execute(people.delete().where(people.c.id.in_(some)))


def _former_names(connection: Connection, selves: list[int]) -> set[str]:
    earlier = select(changes.c.before).where(
        changes.c.person_id.in_(selves), changes.c.table_name.in_(("people", "aliases"))
    )
    return {row.get("name") or row["alias"] for row in connection.scalars(earlier) if row}


def _erase_claims(connection: Connection, name: str) -> None:
    """Files may have given this name to others' faces."""
    words = words_of(name)
    for claim in connection.execute(select(claims).where(claims.c.name.is_not(None))).all():
        if words_of(claim.name) == words:
            write_row(connection, claims, claim._asdict(), None)


def _erase_mentions(connection: Connection, name: str, only_on: set[int] | None) -> None:
    """Blank the name out of captions, notes and sources, and drop the past versions that hold it."""
    words = words_of(name)
    blanked = partial(_blanked, words=words, longer=_longer_names(connection, words))
    for table in (photo_fields, person_fields) if only_on is None else (photo_fields,):
        mentioning = select(table).where(table.c.words.like(f"%{words}%"), table.c.first_day.is_(None))
        for row in connection.execute(mentioning).all():
            if only_on is None or row.photo_id in only_on:
                write_row(connection, table, row._asdict(), searchable(blanked(row.value)))
    past = select(changes).where(changes.c.table_name.not_in(("people", "aliases", "merges")))
    if only_on is None:
        _erase_grounds(connection, blanked)
    else:
        past = past.where(changes.c.table_name.in_((photo_fields.name, claims.name)))
    holding = [
        change.id
        for change in connection.execute(past, execution_options={"yield_per": 5000})
        if (only_on is None or change.photo_id in only_on or change.table_name == claims.name)
        and _holds(change, words)
    ]
    for some in chunks(holding):
        connection.execute(changes.delete().where(changes.c.id.in_(some)))


def _longer_names(connection: Connection, words: str) -> list[str]:
    """Other people's names that hold this one, as Mary Ann Lee holds Ann Lee."""
    holding = (
        select(t.c.words).where(t.c.words.like(f"%{words}%"), t.c.words != words) for t in (people, aliases)
    )
    return list(connection.scalars(union(*holding)))


def _erase_grounds(connection: Connection, blanked: Callable[[str], str]) -> None:
    """A source may be "letter from Ann Lee", and she may have made decisions herself."""
    for table in (names, ruled_out, appearances, steps):
        for column in (column for column in table.c if column.name in _GROUNDS):
            for text in connection.scalars(select(column).distinct()).all():
                if text and (erased := blanked(text)) != text:
                    connection.execute(table.update().where(column == text).values({column: erased}))


def _holds(change: Row[Any], words: str) -> bool:
    rows = filter(None, (change.before, change.after))
    texts = (row.get(key) for row in rows for key in ("value", "name", *_GROUNDS))
    return any(text and words in words_of(text) for text in texts)


def _blanked(text: str, words: str, longer: list[str]) -> str:
    """The text without that name, except where it is part of a longer one."""
    spared = [run for other in longer for run in _runs(text, other)]
    for start, end in reversed(_runs(text, words)):
        if not any(first <= start and end <= last for first, last in spared):
            text = text[:start] + ERASED + text[end:]
    rest = words_of(text)
    for other in longer:
        rest = rest.replace(other.strip(), "-")
    return ERASED if words in rest else text


def _runs(text: str, words: str) -> list[tuple[int, int]]:
    """Where these words stand in a text, however they are spelt, spaced or accented."""
    tokens, size = list(re.finditer(r"[^\W_]+", text)), len(words.split())
    runs = ((first.start(), last.end()) for first, last in zip(tokens, tokens[size - 1 :], strict=False))
    return [(start, end) for start, end in runs if words_of(text[start:end]) == words]
