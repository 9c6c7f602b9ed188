"""`forget`: erasing a person or a photo from the gallery and from all that the gallery made."""

import html
import os
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, and_, delete, exists, false, insert, or_, select, union

from facefolio.errors import GalleryError
from facefolio.gallery.add.changed import renew_thumbnails
from facefolio.gallery.add.uploads import remove_empty_folders
from facefolio.gallery.db.added_folders import UPLOADS, drop_empty_folders
from facefolio.gallery.db.database import Database, count_up, drop_backed_up_tables
from facefolio.gallery.db.files import find_photo, located, path_of, paths_of
from facefolio.gallery.db.packing import place_of
from facefolio.gallery.db.rows import chunks, is_id, rows_among
from facefolio.gallery.db.tables import (
    GROUNDS,
    appearances,
    changes,
    faces,
    files,
    folders,
    left_out,
    names,
    people,
    photo_links,
    photos,
    proposals,
    statements,
    steps,
)
from facefolio.gallery.exchange.forgotten import leave_out_person
from facefolio.gallery.forget.mentions import Mentions
from facefolio.gallery.forget.traces import (
    Traces,
    erase_history,
    erase_links,
    erase_person,
    erase_rescans,
    texts_to_blank,
    traces_of,
)
from facefolio.gallery.records.journal import Step, rows_with
from facefolio.gallery.records.left_out import (
    keep_by_hash,
    leave_out_names,
    leave_out_photo,
    left_out_face,
    stored_thumbnails,
)
from facefolio.gallery.records.naming import name_row, photo_of
from facefolio.gallery.records.people import (
    IN_USE,
    create_person,
    find_person,
    name_of,
    resolve_person,
)
from facefolio.gallery.records.text import SURE, same_name, sureness
from facefolio.pictures.companions import SUFFIXES, companions_of, sidecars_of

_BEYOND_REACH = (
    "Not reached: your own photos, exports and reports, backups that you made, "
    "and faces of the same person that carry no name."
)
_SIDECARS = " The next `export --format xmp` takes the name out of the sidecars beside your photos."
_ON_A_SERVER = " The PostgreSQL server's own files, logs and backups may still hold the data."


@dataclass(frozen=True)
class ChangedText:
    """A caption, another field or a source from which `forget` blanks a name."""

    record: str  # A photo's path, a person's name, or "history".
    field: str
    before: str
    after: str


@dataclass(frozen=True)
class Forgotten:
    """What `forget` erased, or would erase."""

    person: str | None
    faces: int
    photos: tuple[Path, ...]  # These go whole.
    kept_photos: tuple[Path, ...]  # These stay, for the other people in them.
    erased_paths: tuple[Path, ...]  # Former paths of photos that stay, which spell the name.
    beyond_reach: str
    erased: bool
    spelling_paths: tuple[Path, ...] = ()  # These spell the name and stay, until you rename them.
    texts: tuple[ChangedText, ...] = ()
    named: tuple[str, ...] = ()  # The people who are named in photos that are forgotten as such.


def forget_person(database: Database, person: str | int, dry_run: bool) -> Forgotten:
    with database.reading() as connection:
        is_unlisted = isinstance(person, str) and _is_only_in_answers(connection, person)
    with database.reading() if dry_run and not is_unlisted else database.writing() as connection:
        if is_unlisted:  # They are entered, to be erased like anyone else.
            person = create_person(Step(connection, "name"), str(person))
        person_id = resolve_person(connection, person)
        theirs = connection.execute(select(faces).join(names).where(names.c.person_id == person_id)).all()
        said_in = connection.execute(select(appearances).filter_by(person_id=person_id)).all()
        shown = {row.photo_id for row in (*theirs, *said_in)}
        rivals = [said for face in theirs for said in _rival_statements(connection, face, person_id)]
        shared = _with_others(connection, shown, person_id) | {said["photo_id"] for said in rivals}
        backs = _backs_of(connection, shown)
        # A print's back has the same row of the catalogue, and goes or stays with it.
        shared |= _with_others(connection, set(backs), person_id)
        shared |= {back for back, front in backs.items() if front in shared}
        shown |= backs.keys()
        alone, face_ids = shown - shared, {face.id for face in theirs}
        ever = select(changes.c.face_id).where(
            changes.c.person_id == person_id, changes.c.table_name == names.name
        )
        stated = select(statements.c.face_id).where(statements.c.person_id == person_id)
        once = select(faces.c.photo_id).where(faces.c.id.in_(union(ever, stated)))
        traces = traces_of(connection, person_id, shown.union(connection.scalars(once)))
        leaving = _files_of(connection, alone)
        spelling = [file for file in _files_spelling(connection, traces) if file.photo_id not in alone]
        former = [
            file
            for file in spelling
            if file.missing and rows_with(connection, files, photo_id=file.photo_id, missing=False)
        ]
        # A folder stays for the sake of the sidecars in it, unless it spells the name.
        with_sidecars = [file for file in leaving if sidecars_of(Path(path_of(file)))]
        needed = {file.folder_id for file in with_sidecars if not traces.in_own.within(file.folder)}
        unreached = [
            s for f in with_sidecars if f.folder_id not in needed for s in sidecars_of(Path(path_of(f)))
        ]
        result = Forgotten(
            person=name_of(connection, person_id),
            faces=len(theirs),
            photos=_paths(leaving),
            kept_photos=_paths(_files_of(connection, shared)),
            erased_paths=_paths(former),
            beyond_reach=_beyond_reach(database) + _SIDECARS,
            erased=not dry_run,
            spelling_paths=(*_paths(file for file in spelling if file not in former), *unreached),
            texts=tuple(_changed_texts(connection, traces, alone, face_ids)),
        )
        if dry_run:
            connection.rollback()
            return result
        for said in rivals:  # The face goes, and the word that it may be someone else stays with the photo.
            if not rows_with(connection, appearances, photo_id=said["photo_id"], person_id=said["person_id"]):
                connection.execute(insert(appearances), said)
        leave_out_person(connection, traces.selves, traces.in_own.names)
        erase_person(connection, traces)
        for photo_id in alone:
            leave_out_photo(connection, photo_id, traces.in_own.names)
        for photo_id in set(traces.own_photos) - alone:
            leave_out_names(connection, photo_id, traces.in_own.names)
        _erase_photos(connection, alone)
        _erase_faces(
            connection, [row for row in (*theirs, *said_in) if row.photo_id in shared and row.page], face_ids
        )
        for some in chunks(file.id for file in former):
            connection.execute(delete(files).where(files.c.id.in_(some)))
        _note_erasure(connection, {file.folder_id for file in (*leaving, *former)} - needed)
    _wipe(database, leaving, traces.in_own)
    return result


def forget_photo(database: Database, photo: int | str | os.PathLike[str], dry_run: bool) -> Forgotten:
    with database.reading() if dry_run else database.writing() as connection:
        photo_id = find_photo(connection, photo)
        leaving = _files_of(connection, [photo_id])
        result = _whole_photos(database, connection, leaving, dry_run)
        if dry_run:
            return result
        leave_out_photo(connection, photo_id)
        _erase_with_their_people(connection, [photo_id])
        _note_erasure(connection, {file.folder_id for file in leaving})
    _wipe(database, leaving)
    return result


def take_back(database: Database, photo_ids: Iterable[int]) -> list[int]:
    """Uploads go as if they had never come. Nothing is kept secret, so the backups stay."""
    with database.writing() as connection:
        asked, uploads = _files_of(connection, filter(is_id, photo_ids)), _uploads_of(database)
        going = {file.photo_id for file in asked}
        going -= {file.photo_id for file in asked if not Path(path_of(file)).is_relative_to(uploads)}
        going -= _decided_on(connection, going)
        if not going:
            return []
        leaving = [file for file in asked if file.photo_id in going]
        _erase_with_their_people(connection, going)
        _tidy_up(connection, {file.folder_id for file in leaving})
    _delete_uploads(uploads, leaving)
    return sorted(going)


def _decided_on(connection: Connection, photo_ids: set[int]) -> set[int]:
    """Those that a step concerns, other than the steps that read their tags or copied records to them."""
    decided = (
        select(changes.c.photo_id).join(steps).where(~steps.c.undone, steps.c.action.not_in(("add", "copy")))
    )
    of_faces = decided.join(faces, faces.c.id == changes.c.face_id).with_only_columns(faces.c.photo_id)
    return {
        row.photo_id
        for concerned in (decided, of_faces)
        for row in rows_among(connection, concerned.distinct(), concerned.selected_columns[0], photo_ids)
    }


def forget_missing(database: Database, dry_run: bool) -> Forgotten:
    """The photos of which `add` found no file. Should one turn up again, it is added as new."""
    with database.reading() if dry_run else database.writing() as connection:
        marked = _files_of(
            connection, set(connection.scalars(select(files.c.photo_id).where(files.c.missing)))
        )
        may_be_there = {
            file.photo_id
            for file in marked
            if not file.replaced and (os.path.exists(path_of(file)) or not os.path.isabs(file.folder))  # noqa: PTH110, PTH117
        }
        leaving = [file for file in marked if file.photo_id not in may_be_there]
        result = _whole_photos(database, connection, leaving, dry_run)
        if not result.erased:
            return result
        _erase_photos(connection, {file.photo_id for file in leaving})
        _note_erasure(connection, {file.folder_id for file in leaving})
    _wipe(database, leaving)
    return result


def _whole_photos(database: Database, connection: Connection, leaving: list[Any], dry_run: bool) -> Forgotten:
    shown = select(people.c.name).select_from(faces.outerjoin(names).outerjoin(people))
    rows = list(rows_among(connection, shown, faces.c.photo_id, {file.photo_id for file in leaving}))
    named = tuple(sorted({row.name for row in rows if row.name}))
    return Forgotten(
        None,
        len(rows),
        _paths(leaving),
        (),
        (),
        _beyond_reach(database),
        bool(leaving) and not dry_run,
        named=named,
    )


def _is_only_in_answers(connection: Connection, name: str) -> bool:
    """Whether an answer has this name, or came from it, while nobody in the gallery goes by it."""
    written = union(select(proposals.c.name), select(proposals.c.decided_by))
    return find_person(connection, name) is None and any(
        same_name(name, text) for text in connection.scalars(written).all() if text
    )


def _rival_statements(connection: Connection, face: Any, person_id: int) -> Iterator[dict[str, Any]]:
    """As rows of `appearances`, the other people that a face may still be. A corrected name is none."""
    is_sure = sureness((name_row(connection, face.id) or {}).get("certainty")) == SURE
    for said in rows_with(connection, statements, face_id=face.id):
        if said["person_id"] != person_id and said["status"] in (
            "alternative",
            *["replaced"] * (not is_sure),
        ):
            yield {"photo_id": face.photo_id, **{column: said[column] for column in ("person_id", *GROUNDS)}}


def _with_others(connection: Connection, photo_ids: set[int], person_id: int) -> set[int]:
    """Those of the photos in which someone else has a face, or is said to appear."""
    is_theirs = exists().where(names.c.face_id == faces.c.id, names.c.person_id == person_id)
    others = exists().where(faces.c.photo_id == photos.c.id, ~is_theirs) | exists().where(
        appearances.c.photo_id == photos.c.id, appearances.c.person_id != person_id
    )
    return {
        row.id for row in rows_among(connection, select(photos.c.id).where(others), photos.c.id, photo_ids)
    }


def _backs_of(connection: Connection, photo_ids: set[int]) -> dict[int, int]:
    """The front of each."""
    links = rows_among(
        connection, select(photo_links).filter_by(kind="back"), photo_links.c.photo_id, photo_ids
    )
    return {link.other_id: link.photo_id for link in links if link.other_id not in photo_ids}


def _files_of(connection: Connection, photo_ids: Iterable[int]) -> list[Any]:
    return list(rows_among(connection, located, files.c.photo_id, photo_ids))


def _paths(rows: Iterable[Any]) -> tuple[Path, ...]:
    return tuple(sorted({Path(path_of(file)) for file in rows}))


def _files_spelling(connection: Connection, traces: Traces) -> list[Any]:
    spelt = (and_(*map(files.c.words.contains, words)) for words in traces.everywhere.words)
    named = [
        folder.id for folder in connection.execute(select(folders)) if traces.everywhere.within(folder.path)
    ]
    likely = connection.execute(located.where(or_(false(), *spelt, files.c.folder_id.in_(named))))
    candidates = {file.id: file for file in (*likely, *_files_of(connection, traces.own_photos))}
    return [file for file in candidates.values() if traces.mentions_for(file._asdict()).within(path_of(file))]


def _changed_texts(
    connection: Connection, traces: Traces, erased_photos: set[int], erased_faces: set[int]
) -> Iterator[ChangedText]:
    for _, before, after in texts_to_blank(connection, traces):
        photo_id = photo_of(connection, before["face_id"]) if "face_id" in before else before.get("photo_id")
        if photo_id in erased_photos or before.get("face_id") in erased_faces:
            continue
        if photo_id:
            record = str(paths_of(connection, [photo_id])[photo_id][0])
        else:
            record = name_of(connection, before["person_id"]) if "person_id" in before else "history"
        for column in ("field", "value", "source", "decided_by", "certainty", "remark", "name"):
            if after.get(column) not in (None, before.get(column)):
                yield ChangedText(
                    record, before["field"] if column == "value" else column, before[column], after[column]
                )


def _erase_with_their_people(connection: Connection, photo_ids: Collection[int]) -> None:
    """Someone of whom nothing else is known goes with the photos."""
    mentions = [(select(table.c.person_id).join(faces), faces.c.photo_id) for table in (names, statements)]
    mentions.append((select(appearances.c.person_id), appearances.c.photo_id))
    shown = {
        row.person_id for rows, link in mentions for row in rows_among(connection, rows, link, photo_ids)
    }
    _erase_photos(connection, photo_ids)
    for some in chunks(shown):
        connection.execute(delete(people).where(people.c.id.in_(some), ~IN_USE))


def _erase_photos(connection: Connection, photo_ids: Collection[int]) -> None:
    shown = [row.id for row in rows_among(connection, select(faces.c.id), faces.c.photo_id, photo_ids)]
    erase_history(connection, shown, photo_ids)
    for row in list(
        rows_among(connection, select(left_out.c.photo_id).distinct(), left_out.c.photo_id, photo_ids)
    ):
        keep_by_hash(connection, row.photo_id)
    for some in chunks(photo_ids):
        connection.execute(delete(photos).where(photos.c.id.in_(some)))


def _erase_faces(connection: Connection, placed: list[Any], face_ids: Collection[int]) -> None:
    """`placed` has the faces, and the boxes in which the person was said to be, of photos that stay."""
    photo_ids = {row.photo_id for row in placed}
    erase_rescans(connection, photo_ids)
    erase_history(connection, face_ids, ())
    for some in chunks(face_ids):
        connection.execute(delete(faces).where(faces.c.id.in_(some)))
    for row in placed:
        others = map(place_of, rows_with(connection, faces, photo_id=row.photo_id, gone=False))
        if not place_of(row).is_among(others):  # Unless someone else's face has turned out to be there.
            connection.execute(
                insert(left_out), left_out_face(connection, row.photo_id, place_of(row), forgotten=True)
            )
    for photo_id in photo_ids:
        renew_thumbnails(connection, photo_id, stored_thumbnails(connection, photo_id))


def _beyond_reach(database: Database) -> str:
    return _BEYOND_REACH + (_ON_A_SERVER if database.is_postgres else "")


def _note_erasure(connection: Connection, folder_ids: Iterable[int]) -> None:
    _tidy_up(connection, folder_ids)
    drop_backed_up_tables(connection)


def _tidy_up(connection: Connection, folder_ids: Iterable[int]) -> None:
    erase_links(connection)
    # A step of which only a new person is left decides nothing any more.
    decides = or_(changes.c.table_name != people.name, changes.c.before.is_not(None))
    connection.execute(delete(steps).where(~exists().where(changes.c.step_id == steps.c.id, decides)))
    drop_empty_folders(connection, folder_ids)
    count_up(connection, "erasures")


def _uploads_of(database: Database) -> Path:
    return (database.folder / UPLOADS).resolve()


def _delete_uploads(uploads: Path, leaving: list[Any]) -> None:
    for path in _paths(file for file in leaving if not file.replaced):
        if path.is_relative_to(uploads):
            for file in (path, *companions_of(path)):
                file.unlink(missing_ok=True)
            remove_empty_folders(path.parent, uploads)  # A folder's name may be a person's.


def _wipe(database: Database, leaving: list[Any], mentions: Mentions | None = None) -> None:
    """What the deleted rows leave behind in the gallery's own files: uploads, their sidecars, caches."""
    _delete_uploads(uploads := _uploads_of(database), leaving)
    for sidecar in [file for suffix in SUFFIXES for file in uploads.rglob(f"*{suffix}") if file.is_file()]:
        if mentions and mentions.within(html.unescape(sidecar.read_text("utf-8", "replace"))):
            sidecar.unlink()  # The next export writes the other names again.
    try:
        database.sweep("backups", "index")
    except GalleryError as error:
        raise GalleryError(
            f"The records are erased, but traces may remain until `facefolio rebuild` has run. {error}"
        ) from error
