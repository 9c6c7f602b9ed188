"""Storing a batch of files that were read: each is new, the same, a copy, moved or changed."""

import os
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection, Row, bindparam, delete, exists, func, insert, select, update

from facefolio.enrolment.analysis import Analysis, NewFace
from facefolio.enrolment.face_writer import FaceWriter
from facefolio.enrolment.leaving_out import (
    ERASED_FOLDER,
    FORGOTTEN,
    WHOLE_PHOTO,
    is_among,
    stand_in_for,
    still_there,
)
from facefolio.enrolment.reading import Reading
from facefolio.enrolment.replacing import succeed
from facefolio.enrolment.request import Request
from facefolio.enrolment.results import Added, Status
from facefolio.enrolment.vanished import Vanished
from facefolio.records.from_files import NamesFromFiles, claim_boxes
from facefolio.store.chunks import rows_among
from facefolio.store.files import folder_id, located, path_of, relative
from facefolio.store.tables.computed import faces, files, photos
from facefolio.store.tables.entered import left_out
from facefolio.store.words import words_of

_NEW_FILE = insert(files)
_CHANGE_FILE = update(files).where(files.c.id == bindparam("file_id"))
_FILE_AT = (
    select(files, photos.c.sha256)
    .join(photos)
    .where(files.c.folder_id == bindparam("folder_id"), files.c.path == bindparam("path"))
)
_FACE_COUNT = select(func.count()).where(faces.c.photo_id == bindparam("photo_id"))
# A picture may have thousands of copies. If one has gone, the walk has marked it or it is among the last.
_SOME_COPIES = (
    located.where(files.c.photo_id == bindparam("photo_id"))
    .order_by(files.c.missing.desc(), files.c.id.desc())
    .limit(8)
)


class _Outcome(NamedTuple):
    status: Status
    photo_id: int
    file_id: int | None  # The row that the file takes over.
    note: str | None = None


class Recorder:
    """For one writing transaction. It looks everything up again, since another `add` may have written."""

    def __init__(
        self, connection: Connection, request: Request, names: NamesFromFiles, vanished: Vanished
    ) -> None:
        self._connection, self._request, self._names, self._vanished = connection, request, names, vanished
        self._writer = FaceWriter(connection)
        self._folder_id = cache(partial(folder_id, connection))
        self._photos: dict[str, int] = {}
        self._left_out: defaultdict[str, list[Row[Any]]] = defaultdict(list)

    def record(self, readings: Sequence[Reading]) -> list[Added]:
        connection, hashes = self._connection, [reading.sha256 for reading in readings]
        if self._request.bring_back:
            connection.execute(delete(left_out).where(left_out.c.sha256.in_(hashes)))
        self._photos.update(
            list(rows_among(connection, select(photos.c.sha256, photos.c.id), photos.c.sha256, hashes))
        )
        for row in rows_among(connection, select(left_out), left_out.c.sha256, hashes):
            self._left_out[row.sha256].append(row)
        results = [self._record(reading) for reading in readings]
        self._writer.flush()
        # Only now, since a picture that one path has lost may have turned up under another.
        released = {reading.errand.was_photo for reading in readings} - {None}
        for photo_id in released:
            connection.execute(
                delete(photos).where(photos.c.id == photo_id, ~exists().where(files.c.photo_id == photo_id))
            )
        return results

    def _record(self, reading: Reading) -> Added:
        connection, errand = self._connection, reading.errand
        place = {"folder_id": self._folder_id(errand.folder), "path": relative(errand.path, errand.folder)}
        before = connection.execute(_FILE_AT, place).first()
        if any(row.page == WHOLE_PHOTO for row in self._left_out[reading.sha256]):
            return Added(errand.path, "skipped", reason=FORGOTTEN)
        if photo_id := self._photos.get(reading.sha256):
            outcome = self._known_content(reading, photo_id, before)
        elif reading.analysis:
            outcome = self._new_content(reading, reading.analysis, before)
        else:
            return Added(errand.path, "failed", reason="the gallery changed meanwhile; run `add` again")
        if outcome.status == "skipped":
            return Added(errand.path, "skipped", reason=outcome.note)
        values = {**place, **self._file_values(reading, outcome, before), "words": words_of(place["path"])}
        connection.execute(
            _CHANGE_FILE if outcome.file_id else _NEW_FILE, values | {"file_id": outcome.file_id}
        )
        attached = self._names.attach(connection, outcome.photo_id, Path(errand.path), reading.regions)
        count = connection.execute(_FACE_COUNT, {"photo_id": outcome.photo_id}).scalar_one()
        reason = "; ".join(filter(None, (outcome.note, reading.note, attached.note))) or None
        return Added(
            errand.path, outcome.status, count, reason, outcome.photo_id, attached.names, attached.conflicts
        )

    def _file_values(self, reading: Reading, outcome: _Outcome, before: Row[Any] | None) -> dict[str, Any]:
        sources = {
            self._request.names,
            *(before.names_read.split() if before and outcome.status == "unchanged" else ()),
        }
        if not reading.has_xmp:
            sources.add("xmp")  # There is none, so asking for it later need not read the file.
        errand = reading.errand
        return {
            "photo_id": outcome.photo_id,
            "size": errand.size,
            "mtime_ns": errand.mtime_ns,
            "sidecars": errand.sidecars,
            "names_read": " ".join(sorted(sources - {"none"})),
            "missing": False,
        }

    def _known_content(self, reading: Reading, photo_id: int, before: Row[Any] | None) -> _Outcome:
        gained = (
            self._request.looks_again
            and reading.analysis
            and self._add_missed(reading, reading.analysis, photo_id)
        )
        if before and before.photo_id == photo_id:
            changed = gained or before.sidecars != reading.errand.sidecars
            return _Outcome("updated" if changed else "unchanged", photo_id, before.id)
        copies = self._connection.execute(_SOME_COPIES, {"photo_id": photo_id}).all()
        erased = stand_in_for(reading.errand.path)
        if not self._request.bring_back and any(
            (c.folder, c.path) == (ERASED_FOLDER, erased) for c in copies
        ):
            return _Outcome(
                "skipped", photo_id, None, "its path spells a forgotten name; rename it to add it"
            )
        intact = None
        for copy in copies:
            if (state := _state_of(copy)) == "gone":
                if before:
                    self._connection.execute(delete(files).where(files.c.id == copy.id))
                return _Outcome("moved", photo_id, (before or copy).id, f"from {path_of(copy)}")
            intact = copy if state == "there" else intact
        file_id = before.id if before else None
        if intact is None:  # Its former path holds another picture now.
            return _Outcome("moved", photo_id, file_id)
        return _Outcome(
            "updated" if before else "duplicate", photo_id, file_id, f"a copy of {path_of(intact)}"
        )

    def _add_missed(self, reading: Reading, analysis: Analysis, photo_id: int) -> bool:
        """A second look at a photo adds faces, and never takes one away."""
        stored = self._connection.execute(select(faces).where(faces.c.photo_id == photo_id)).all()
        has_main = any(row.main for row in stored)
        missed = [
            new
            for new in analysis.faces
            if not is_among(new.packed, [*stored, *self._left_out[reading.sha256]])
        ]
        for new in missed:
            self._writer.add(photo_id, new._replace(main=new.main and not has_main))
        claim_boxes(self._connection, photo_id)
        return bool(missed)

    def _new_content(self, reading: Reading, analysis: Analysis, before: Row[Any] | None) -> _Outcome:
        photo = {"sha256": reading.sha256, **analysis.photo}
        earlier = before or self._vanished.with_the_pixels_of(self._connection, analysis)
        found = self._wanted(reading.sha256, analysis.faces, earlier)
        if earlier:
            self._writer.flush()
            photo_id, lost = succeed(self._writer, earlier.photo_id, earlier.id, photo, found)
            if photo_id == earlier.photo_id:
                self._photos.pop(earlier.sha256, None)
            note = f"named faces that are no longer in it: {lost}" if lost else None
            outcome = _Outcome("updated", photo_id, earlier.id, note)
        else:
            outcome = _Outcome("added", self._writer.add_photo(photo), None)
            for new in found:
                if new.detected:
                    self._writer.add(outcome.photo_id, new)
        self._photos[reading.sha256] = outcome.photo_id
        return outcome

    def _wanted(self, sha256: str, found: list[NewFace], earlier: Row[Any] | None) -> list[NewFace]:
        """Without the faces that are left out of this content, or were out of the file before it changed."""
        places = self._left_out[sha256]
        if earlier and not self._request.bring_back:
            former = self._connection.execute(
                select(left_out).where(left_out.c.sha256 == earlier.sha256)
            ).all()
            for row in still_there(former, [new.packed for new in found]):
                kept = {name: value for name, value in row._asdict().items() if name != "id"}
                self._connection.execute(insert(left_out), kept | {"sha256": sha256})
                places.append(row)
        return [new for new in found if not is_among(new.packed, places)]


def _state_of(copy: Row[Any]) -> Literal["gone", "there", "changed"]:
    try:
        status = os.stat(path_of(copy))  # noqa: PTH116
    except OSError:
        return "gone"
    return "there" if (status.st_size, status.st_mtime_ns) == (copy.size, copy.mtime_ns) else "changed"
