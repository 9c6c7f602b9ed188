"""Keeping the local index in step with the gallery, whichever process changed that."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
from sqlalchemy import Connection, func, select

from facefolio.arrays import Floats, Ints, evenly, spans
from facefolio.gallery.db.database import Database, lineage
from facefolio.gallery.db.faces import Stamp, all_face_ids, differences, stamp_of
from facefolio.gallery.db.rows import ids_in
from facefolio.gallery.db.tables import descriptors, faces
from facefolio.gallery.search.index.local import GONE, Codes, LocalIndex
from facefolio.gallery.search.index.space import EXACT_UP_TO, Space
from facefolio.gallery.search.index.storage import FOLDER, DamagedIndex, RowFile, read_arrays, write_arrays
from facefolio.progress import Progress

IN_MEMORY = 2_000  # Rows that may wait to be saved.
FITTED_ON = 8_000  # Rows that the codes are fitted to.

log = logging.getLogger("facefolio")


def current_index(
    database: Database, space: Space, known: LocalIndex | None, stamp: Stamp, progress: Progress
) -> LocalIndex:
    """The index of the gallery as it is now. `known` is an earlier one, which spares reading the disk."""
    if known and stamp == (known.count(None), known.newest):
        return known
    start = known or _read(database, space)
    index, fresh = _compared(database, start, stamp)
    # Saving also spares every later process from looking so far back.
    far_behind = index.saved and index.newest - start.newest > 10 * IN_MEMORY
    if len(index.recent) + len(fresh) > IN_MEMORY or far_behind:
        try:
            return _saved(database, space, progress)
        except OSError as error:
            log.warning(f"The search index cannot be saved ({error.strerror}), so it is kept in memory.")
    found: list[Ints] = []
    recent = np.concatenate([index.recent, *_fetched(database, space, fresh, found, progress)])
    return replace(index, face_ids=np.concatenate([index.face_ids, *found]), recent=recent)


def discard(path: Path) -> None:
    """Delete an index file. An index whose rows are gone is made again."""
    with suppress(OSError):
        path.unlink()


def _compared(database: Database, index: LocalIndex, stamp: Stamp | None = None) -> tuple[LocalIndex, Ints]:
    """The index with its outdated rows struck out, and the ids of the faces that it then lacks."""
    with database.reading() as connection:
        size, newest = stamp or stamp_of(connection)
        if len(index.face_ids):
            outdated, fresh = differences(
                connection, index.face_ids, _described_anew(connection, index), size
            )
            kept = replace(index, face_ids=np.where(outdated, GONE, index.face_ids), newest=newest)
            if kept.count(None) > len(outdated) / 2 and _agrees(connection, kept):
                return kept, fresh
        return replace(LocalIndex.empty(index.space), newest=newest), all_face_ids(connection)


def _described_anew(connection: Connection, index: LocalIndex) -> Ints:
    face_id, kinds = descriptors.c.face_id, index.space.kinds
    touched = select(face_id).where(descriptors.c.id > index.newest)
    older = select(face_id).where(descriptors.c.id <= index.newest, descriptors.c.kind_id.in_(kinds))
    intact = older.where(face_id.in_(touched)).group_by(face_id).having(func.count() == len(kinds))
    return ids_in(connection, touched.except_(intact))


def _agrees(connection: Connection, index: LocalIndex) -> bool:
    """A spot check, which catches a gallery that was restored from a backup and changed since."""
    rows = evenly(np.flatnonzero(index.present), 8)
    try:
        return index.read(rows).tobytes() == index.space.load(connection, index.face_ids[rows]).tobytes()
    except DamagedIndex:
        return False


def _fetched(
    database: Database, space: Space, face_ids: Ints, found: list[Ints], progress: Progress
) -> Iterator[Floats]:
    """Rows in blocks, each read in a short transaction. The ids of those that still exist go to `found`."""
    for span in spans(len(face_ids)):
        with database.reading() as connection:
            found.append(
                ids_in(connection, select(faces.c.id).where(faces.c.id.in_(face_ids[span].tolist())))
            )
            block = space.load(connection, found[-1])
        yield block
        if len(face_ids) > IN_MEMORY:
            progress("Indexing", span.stop, len(face_ids))


def _saved(database: Database, space: Space, progress: Progress) -> LocalIndex:
    """Bring the index on disk up to date, unless another process has just done so."""
    from filelock import FileLock

    head = _head(database, space)
    with FileLock(database.own_folder("") / f"{FOLDER}.lock", mode=0o600):
        began = lineage(database)
        index, fresh = _compared(database, _read(database, space))
        found: list[Ints] = []
        database.own_folder(FOLDER)
        saved = index.saved or RowFile.beside(head, space.width)
        is_new = index.saved is None
        try:
            saved = saved.extended(_fetched(database, space, fresh, found, progress))
            index = replace(index, face_ids=np.concatenate([index.face_ids, *found]), saved=saved)
            index = replace(index, codes=_coded(index, progress))
            _write(head, index, saved, began)
        except BaseException:
            if is_new:  # Half a file would only fill the disk.
                discard(saved.path)
            raise
        finally:
            if lineage(database) != began:  # Someone was forgotten meanwhile, and may be in these files.
                shutil.rmtree(head.parent, ignore_errors=True)
    return index


def _coded(index: LocalIndex, progress: Progress) -> Codes | None:
    """Codes for every row. They are fitted anew whenever the count passes a power of two."""
    rows, codes = np.arange(len(index.face_ids)), index.codes
    if not index.space.linear or len(rows) <= EXACT_UP_TO:
        return None
    if codes is None or len(codes).bit_length() < len(rows).bit_length():
        codes = Codes.fitted(index.read(evenly(rows, FITTED_ON)), index.space.column_weights)
    uncoded = rows[len(codes) :]
    for span in spans(len(uncoded), 32_768):
        codes.add(index.read(uncoded[span]))
        progress("Compacting the index", span.stop, len(uncoded))
    return codes


def _head(database: Database, space: Space) -> Path:
    return database.folder / FOLDER / f"{space.key}.npz"


def _write(head: Path, index: LocalIndex, saved: RowFile, made_for: str) -> None:
    facts = {"lineage": made_for, "newest": index.newest, "rows": saved.path.name}
    codes = index.codes.to_arrays() if index.codes else {}
    write_arrays(head, {**facts, "face_ids": index.face_ids, "sums": saved.sums, **codes})
    for outdated in set(head.parent.glob(f"{head.stem}.*")) - {head, saved.path}:
        discard(outdated)


def _read(database: Database, space: Space) -> LocalIndex:
    """The index as last saved; an empty one if that is missing, damaged or another gallery's."""
    head, empty = _head(database, space), LocalIndex.empty(space)
    arrays = read_arrays(head)
    if not arrays:
        return empty
    if str(arrays.get("lineage")) != lineage(database):
        # It may hold someone who was forgotten from elsewhere.
        shutil.rmtree(head.parent, ignore_errors=True)
        return empty
    return replace(
        empty,
        face_ids=arrays["face_ids"],
        newest=int(arrays["newest"]),
        saved=RowFile(head.with_name(str(arrays["rows"])), space.width, arrays["sums"]),
        codes=Codes.from_arrays(arrays) if "scanner" in arrays else None,
    )
