"""Storing a batch of files that were read: each is new, the same, a copy, moved or changed."""

import os
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection, Row, bindparam, delete, insert, select, update

from facefolio.gallery.add.changed import release, succeed
from facefolio.gallery.add.detect import Analysis
from facefolio.gallery.add.left_out import (
    ERASED_FOLDER,
    WHOLE_PHOTO,
    erased_among,
    is_among,
    left_out_by_box,
    left_out_by_crop,
    take_back,
)
from facefolio.gallery.add.names import NamesFromFiles, claim_boxes
from facefolio.gallery.add.read import Reading
from facefolio.gallery.add.scan import FORGOTTEN, SPELLS_A_NAME, Added, AddStatus, Errand, Request
from facefolio.gallery.db.face_writer import FaceWriter
from facefolio.gallery.db.faces import count_faces, damaged_crops
from facefolio.gallery.db.files import folder_id, hashed, located, path_of, relative
from facefolio.gallery.db.packing import NewFace, PackedFace, Values
from facefolio.gallery.db.rows import chunks, rows_among
from facefolio.gallery.db.tables import faces, files, left_out, photos
from facefolio.gallery.records.text import words_of

_NEW_FILE = insert(files)
_CHANGE_FILE = update(files).where(files.c.id == bindparam("file_id"))
_FILE_AT = hashed.where(files.c.folder_id == bindparam("folder_id"), files.c.path == bindparam("path"))
_ANY_LEFT_OUT = select(left_out.c.id).limit(1)


_SOME_COPIES = (
    located.where(files.c.photo_id == bindparam("photo_id"))
    .order_by(files.c.missing.desc(), files.c.id.desc())
    .limit(8)
)


_LOOKS = "page", "x", "y", "w", "h", "yaw", "pitch", "roll", "sharpness", "presence"


_FACES_OF_FILES = select(files.c.id, files.c.size, *faces.c[_LOOKS]).join_from(
    files, faces, faces.c.photo_id == files.c.photo_id
)


class Outcome(NamedTuple):
    status: AddStatus
    photo_id: int
    file_id: int | None = None  # The row of `files` that this path takes over.
    note: str | None = None


class Vanished:
    """Finds a file again that was both moved and re-tagged, so that its path and its hash are new."""

    def __init__(self, file_ids: Sequence[int], errands: Sequence[Errand]) -> None:
        self._file_ids, self._errands = file_ids, errands
        self._by_looks: dict[tuple[float, ...], int] | None = None

    def with_the_pixels_of(self, connection: Connection, analysis: Analysis) -> Row[Any] | None:
        if self._by_looks is None:
            sizes = {errand.size for errand in self._errands}  # A file of such a size may simply have moved.
            rows = rows_among(connection, _FACES_OF_FILES, files.c.id, self._file_ids)
            self._by_looks = {tuple(looks): file_id for file_id, size, *looks in rows if size not in sizes}
        for new in analysis.faces:
            if file_id := self._by_looks.get(tuple(new.packed.face[name] for name in _LOOKS)):
                return connection.execute(hashed.where(files.c.id == file_id, files.c.missing)).first()
        return None


class Recorder:
    """For one writing transaction. It looks everything up again, since another `add` may have written."""

    def __init__(
        self, connection: Connection, request: Request, names: NamesFromFiles, vanished: Vanished
    ) -> None:
        self._connection, self._request, self._names, self._vanished = connection, request, names, vanished
        self._writer = FaceWriter(connection)
        self._folder_id = cache(partial(folder_id, connection))
        self._photo_ids: dict[str, int] = {}  # This and the next by content hash.
        self._left_out: defaultdict[str, list[Row[Any]]] = defaultdict(list)
        self._erased: set[str] = set()
        self._leaves_out = False  # Most galleries leave nothing out, which saves a query per photo.
        self._heirs: dict[int, int | None] = {}  # For each photo that lost a path, the one that has it now.

    def record(self, readings: Sequence[Reading]) -> list[Added]:
        connection, hashes = self._connection, [reading.sha256 for reading in readings]
        if self._request.bring_back:
            for reading in readings:
                take_back(connection, reading.sha256, _found_in(reading))
        else:
            self._erased = erased_among(connection, (reading.errand.path for reading in readings))
            self._leaves_out = bool(connection.scalar(_ANY_LEFT_OUT))
        for row in rows_among(connection, select(photos), photos.c.sha256, hashes):
            self._photo_ids[row.sha256] = row.id
        for row in rows_among(connection, select(left_out), left_out.c.sha256, hashes):
            self._left_out[row.sha256].append(row)
        results = [self._record(reading) for reading in readings]
        self._writer.flush()
        # Only now, since a picture that one path has lost may have turned up under another.
        for photo_id, heir in self._heirs.items():
            release(self._writer, photo_id, heir)
        return results

    def _record(self, reading: Reading) -> Added:
        connection, errand = self._connection, reading.errand
        if errand.path in self._erased:
            return Added(errand.path, "skipped", reason=SPELLS_A_NAME)
        path = relative(errand.path, errand.folder)
        place = {"folder_id": self._folder_id(errand.folder), "path": path}
        before = connection.execute(_FILE_AT, place).first()
        if self._is_forgotten(reading):
            if before:  # What the path held is overwritten all the same.
                connection.execute(delete(files).filter_by(id=before.id))
                self._heirs[before.photo_id] = None
            return Added(errand.path, "skipped", reason=FORGOTTEN)
        if reading.sha256 in self._photo_ids:
            outcome = self._known_content(reading, before)
        elif reading.analysis:
            outcome = self._new_content(reading, reading.analysis, before)
        else:
            return Added(errand.path, "failed", reason="the gallery changed meanwhile; run `add` again")
        status, photo_id, file_id, note = outcome
        if before and before.photo_id != photo_id:
            self._heirs[before.photo_id] = photo_id
        row = self._file_row(reading, before.names_read if before and status == "unchanged" else "")
        row |= {**place, "words": words_of(path), "photo_id": photo_id, "file_id": file_id}
        connection.execute(_CHANGE_FILE if file_id else _NEW_FILE, row)
        attached = self._names.attach(connection, photo_id, Path(errand.path), reading.regions)
        count = count_faces(connection, photo_id)
        reason = "; ".join(filter(None, (note, reading.note, attached.note))) or None
        return Added(errand.path, status, count, reason, photo_id, attached.names, attached.conflicts)

    def _is_forgotten(self, reading: Reading) -> bool:
        """Also notes what is left out of new content that has known pixels under other tags."""
        unwanted = self._left_out[reading.sha256]
        if self._leaves_out and not unwanted and reading.sha256 not in self._photo_ids:
            unwanted += left_out_by_crop(self._connection, reading.sha256, _found_in(reading))
        return any(row.page == WHOLE_PHOTO for row in unwanted)

    def _file_row(self, reading: Reading, names_read: str) -> Values:
        sources = {self._request.names, *names_read.split()} - {"none"}
        if not reading.has_xmp:
            sources.add("xmp")  # There is none, so asking for it later need not read the file.
        return {
            "size": reading.errand.size,
            "mtime_ns": reading.errand.mtime_ns,
            "sidecars": reading.errand.sidecars,
            "names_read": " ".join(sorted(sources)),
            "missing": False,
        }

    def _known_content(self, reading: Reading, before: Row[Any] | None) -> Outcome:
        request, photo_id = self._request, self._photo_ids[reading.sha256]
        gained = request.looks_again and self._add_missed(reading, photo_id)
        if before and before.photo_id == photo_id:
            changed = gained or before.sidecars != reading.errand.sidecars
            return Outcome("updated" if changed else "unchanged", photo_id, before.id)
        own_row = before.id if before else None
        return place_copy(self._connection, reading.errand.path, photo_id, own_row, request.bring_back)

    def _add_missed(self, reading: Reading, photo_id: int) -> bool:
        """A second look at a photo adds faces, and never takes one away."""
        stored = self._connection.execute(select(faces).filter_by(photo_id=photo_id)).all()
        taken, has_main = [*stored, *self._left_out[reading.sha256]], any(row.main for row in stored)
        found = reading.analysis.faces if reading.analysis else []
        self._mend_crops(stored, found)
        missed = [new for new in found if new.detected and not is_among(new.packed, taken)]
        for new in missed:
            self._writer.add(photo_id, new._replace(main=new.main and not has_main))
        claim_boxes(self._connection, photo_id)
        return bool(missed)

    def _mend_crops(self, stored: Sequence[Row[Any]], found: Sequence[NewFace]) -> None:
        damaged = damaged_crops(self._connection, [row.id for row in stored])
        for row in (row for row in stored if row.id in damaged):
            if new := next((new for new in found if is_among(new.packed, [row])), None):
                self._writer.describe_again(self._writer.replace(row.id, new))

    def _new_content(self, reading: Reading, analysis: Analysis, before: Row[Any] | None) -> Outcome:
        sha256, unwanted = reading.sha256, self._left_out[reading.sha256]
        photo = {"sha256": sha256, **analysis.photo}
        earlier = before or self._vanished.with_the_pixels_of(self._connection, analysis)
        if earlier and self._leaves_out:
            kept = [face for face in _found_in(reading) if not is_among(face, unwanted)]
            unwanted += left_out_by_box(self._connection, earlier.sha256, sha256, kept)
        found = [new for new in analysis.faces if not is_among(new.packed, unwanted)]
        if earlier:
            photo_id, lost = succeed(self._writer, earlier.photo_id, earlier.id, photo, found)
            if photo_id == earlier.photo_id:
                self._photo_ids.pop(earlier.sha256, None)
            note = f"named faces that are no longer in it: {lost}" if lost else None
            outcome = Outcome("updated", photo_id, earlier.id, note)
        else:
            outcome = Outcome("added", self._writer.add_photo(photo))
            for new in found:
                if new.detected:
                    self._writer.add(outcome.photo_id, new)
        self._photo_ids[sha256] = outcome.photo_id
        return outcome


def _found_in(reading: Reading) -> list[PackedFace]:
    return [new.packed for new in reading.analysis.faces] if reading.analysis else []


# A picture may have thousands of copies. If one has gone, the walk has marked it or it is among the last.


def place_copy(
    connection: Connection, path: str, photo_id: int, own_row: int | None, bring_back: bool
) -> Outcome:
    """`own_row` is the path's row, if it held another picture before."""
    intact = None
    for copy in connection.execute(_SOME_COPIES, {"photo_id": photo_id}).all():
        if copy.folder == ERASED_FOLDER and not bring_back:
            continue  # Its file may well be there still.
        if (state := _state_of(copy)) == "gone":
            if own_row:
                connection.execute(delete(files).filter_by(id=copy.id))
            return Outcome("moved", photo_id, own_row or copy.id, f"from {path_of(copy)}")
        if state == "there":
            intact = path_of(copy)
    if intact is None:  # Its former path holds another picture now.
        return Outcome("moved", photo_id, own_row)
    return Outcome("updated" if own_row else "duplicate", photo_id, own_row, f"a copy of {intact}")


def _state_of(copy: Row[Any]) -> Literal["gone", "there", "changed"]:
    try:
        status = os.stat(path_of(copy))  # noqa: PTH116
    except OSError:
        return "gone"
    return "there" if (status.st_size, status.st_mtime_ns) == (copy.size, copy.mtime_ns) else "changed"


# Equal only where the pixels are.


def mark_missing(connection: Connection, file_ids: Sequence[int], missing: bool) -> None:
    for some in chunks(file_ids):
        connection.execute(update(files).where(files.c.id.in_(some)).values(missing=missing))


def count_missing(connection: Connection, file_ids: Sequence[int]) -> int:
    return sum(
        1 for _ in rows_among(connection, select(files.c.id).where(files.c.missing), files.c.id, file_ids)
    )
