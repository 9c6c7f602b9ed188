"""Storing a batch of files that were read: each is new, the same, a copy, moved or changed."""

from collections.abc import Mapping, Sequence
from functools import cache, partial
from typing import Any

from sqlalchemy import Connection, Row, bindparam, delete, exists, insert, select, update

from facefolio.gallery.add.identify import Identifier, Outcome
from facefolio.gallery.add.names import Attached, NamesFromFiles
from facefolio.gallery.add.read import FileRead
from facefolio.gallery.add.scan import FORGOTTEN, Added, Request, Task
from facefolio.gallery.db.added_folders import drop_empty_folders, folder_id
from facefolio.gallery.db.face_writer import FaceWriter
from facefolio.gallery.db.faces import count_faces
from facefolio.gallery.db.files import relative
from facefolio.gallery.db.packing import Place, Values
from facefolio.gallery.db.rows import chunks, rows_among
from facefolio.gallery.db.tables import files, left_out, text_files, versions
from facefolio.gallery.records.left_out import noted_for, take_back, take_back_names
from facefolio.gallery.records.origins import TaggedFile
from facefolio.gallery.records.text import words_of
from facefolio.pictures.regions import write_origins

_NEW_FILE = insert(files)
_CHANGE_FILE = update(files).where(files.c.id == bindparam("file_id"))
_FILE_AT = select(files).filter_by(folder_id=bindparam("folder_id"), path=bindparam("path"), replaced=0)
# A backup has the regions of the file that it was made from. A picture may have thousands of copies.
_ORIGINS_OF_COPIES = (
    select(files.c.origins).where(files.c.photo_id == bindparam("photo_id"), files.c.origins != "").limit(8)
)
_ANY_LEFT_OUT = select(left_out.c.id).limit(1)
_VERSIONS = select(versions).where(
    (versions.c.sha256 == bindparam("sha256")) | (versions.c.pixels == bindparam("pixels"))
)


class Recorder:
    """For one writing transaction. It looks everything up again, since another `add` may have written."""

    def __init__(
        self,
        connection: Connection,
        request: Request,
        names: NamesFromFiles,
        unhashed: Mapping[Place, Sequence[int]],
    ) -> None:
        self._connection, self._request, self._names = connection, request, names
        self._writer = FaceWriter(connection)
        self.identifier = Identifier(self._writer, request, names.step_for(connection), unhashed)
        self._folder_id = cache(partial(folder_id, connection))
        self._vacated: set[int] = set()  # Folders that a file has moved out of.
        # Most galleries leave nothing out, which saves a query per photo.
        self._leaves_out = bool(connection.scalar(_ANY_LEFT_OUT))

    def record(self, reads: Sequence[FileRead]) -> list[Added | Task]:
        """Each file's result, or a task if it must be read again and compared with another photo."""
        results = [self._record(read) for read in reads]
        self._writer.flush()
        if self._vacated:  # Its name may be one that a person was told to change.
            drop_empty_folders(self._connection, self._vacated)
        return results

    def _record(self, read: FileRead) -> Added | Task:
        connection, task = self._connection, read.task
        place = {"folder_id": self._folder_id(task.folder), "path": relative(task.path, task.folder)}
        before = connection.execute(_FILE_AT, place).first()
        pixels = read.analysis.photo["pixels"] if read.analysis else None
        known = connection.execute(_VERSIONS, {"sha256": read.sha256, "pixels": pixels}).all()
        unwanted = self._left_out(read, pixels) if self._leaves_out else []
        if not known and any(row.page == 0 for row in unwanted):
            if before:
                self._give_up(before)
            return Added(task.path, "skipped", reason=FORGOTTEN)
        outcome = self.identifier.identify(read, known, before, unwanted)
        if isinstance(outcome, Task):
            return outcome
        status, photo_id, file, note = outcome
        if before and before.photo_id != photo_id:
            self._give_up(before)
        if file and file.folder_id != place["folder_id"]:
            self._vacated.add(file.folder_id)
        attached, origins = self._attach_names(read, outcome, before)
        row = self._file_row(read, before.names_read if before and status == "unchanged" else "")
        row |= {**place, "words": words_of(str(place["path"])), "photo_id": photo_id, "origins": origins}
        connection.execute(_CHANGE_FILE if file else _NEW_FILE, row | {"file_id": file and file.id})
        warning = "; ".join(filter(None, (*read.tags.problems, attached.note))) or None
        reason = "; ".join(filter(None, (note, warning))) or None
        count = count_faces(connection, photo_id)
        return Added(
            task.path,
            status,
            count,
            reason,
            photo_id,
            attached.names,
            attached.conflicts,
            attached.fields,
            warning,
        )

    def _left_out(self, read: FileRead, pixels: str | None) -> list[Any]:
        found = [new.packed for new in (read.analysis and read.analysis.faces) or ()]
        outline = read.analysis.thumbnails[0].outline if read.analysis else None
        rows = noted_for(
            self._connection, read.task.path, filter(None, (read.sha256, pixels)), found, outline
        )
        if not self._request.bring_back:
            return rows
        take_back(self._connection, read.task.path, rows)
        return []

    def _attach_names(
        self, read: FileRead, outcome: Outcome, before: Row[Any] | None
    ) -> tuple[Attached, str]:
        """Also returns which picture each of the file's regions is for."""
        connection, sources = self._connection, read.tags.sources
        noted = [row.origins for row in (before, outcome.file) if row]
        if outcome.status != "added" and any(
            source.regions or not source.is_in_the_photo for source in sources
        ):
            noted += connection.scalars(_ORIGINS_OF_COPIES, {"photo_id": outcome.photo_id})
        origins = ";".join(dict.fromkeys(entry for text in noted for entry in text.split(";") if entry))
        is_present = (
            select(versions).filter_by(photo_id=outcome.photo_id).where(versions.c.to_present.is_(None))
        )
        has_changed = (
            sources and before and not connection.execute(is_present.filter_by(sha256=before.sha256)).first()
        )
        former = before.sha256 if before and has_changed else None
        file = TaggedFile(
            outcome.photo_id,
            read.task.path,
            read.sha256,
            read.tags.orientation,
            origins,
            former,
            read.task.sidecars,
        )
        if self._request.bring_back:
            regions = [region for source in sources for region in source.regions or ()]
            said = [
                *(region.name for region in regions),
                *(name for source in sources for name in source.people),
            ]
            take_back_names(
                connection,
                file.photo_id,
                {*file.keys, *(key for region in regions for key in region.picture)},
                said,
            )
        earlier = before or (outcome.file if outcome.status != "duplicate" else None)
        facts = self._names.facts_of(connection, file, earlier.origins if earlier else "")
        facts.sort(sources)
        is_upgrade = not read.task.reads_names and outcome.status == "unchanged"
        attached = self._names.attach(facts, is_copy=outcome.status == "duplicate", is_upgrade=is_upgrade)
        return attached, origins if read.tags.problems else write_origins(facts.origins)

    def _file_row(self, read: FileRead, names_read: str) -> Values:
        sources = {self._request.names, *names_read.split()} - {"none"}
        if not any(source.regions or source.people for source in read.tags.sources):
            sources.add("xmp")  # It has no names, so asking for them later need not read the file.
        return {
            "sha256": read.sha256,
            "size": read.task.size,
            "mtime_ns": read.task.mtime_ns,
            "sidecars": read.task.sidecars,
            "names_read": " ".join(sorted(sources)),
            "missing": False,
            "replaced": 0,
        }

    def _give_up(self, file: Row[Any]) -> None:
        """Its path holds another picture now. The last file of a photo stays, to say where that was."""
        has_other = exists().where(files.c.photo_id == file.photo_id, files.c.id != file.id, ~files.c.missing)
        if self._connection.scalar(select(has_other)):
            self._connection.execute(delete(files).filter_by(id=file.id))
        else:
            self._connection.execute(
                update(files).filter_by(id=file.id).values(replaced=file.id, missing=True)
            )


def mark_missing(connection: Connection, file_ids: Sequence[int], missing: bool) -> None:
    for some in chunks(file_ids):
        connection.execute(
            update(files).where(files.c.id.in_(some), files.c.replaced == 0).values(missing=missing)
        )


def note_texts(connection: Connection, stamps: set[tuple[int, int]]) -> None:
    """So that these PDF files are not opened again. They are known by size and time, and by no name."""
    if new := stamps - {(size, time) for size, time in connection.execute(select(text_files))}:
        connection.execute(insert(text_files), [{"size": size, "mtime_ns": time} for size, time in new])


def count_missing(connection: Connection, file_ids: Sequence[int]) -> int:
    return sum(
        1 for _ in rows_among(connection, select(files.c.id).where(files.c.missing), files.c.id, file_ids)
    )
