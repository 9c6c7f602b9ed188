"""A cache of what searches derive from a gallery, such as indexes. It lasts until the gallery changes."""

import logging
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial, reduce
from typing import Any, TypeVar

import numpy as np
from sqlalchemy import Connection, select

from facefolio.arrays import Bools, Floats, Ints
from facefolio.description.codes import Codes
from facefolio.errors import GalleryError, NotFound
from facefolio.gallery.db.database import Database, state_of
from facefolio.gallery.db.descriptors import incomplete
from facefolio.gallery.db.faces import Stamp, first_face, stamp_of
from facefolio.gallery.db.rows import checked_number, ids_in, rows_among
from facefolio.gallery.db.tables import faces, names, photo_fields
from facefolio.gallery.maintenance import complete_descriptors
from facefolio.gallery.records.filters import Hits, Named, face_hits, fields_in_use, matching_faces
from facefolio.gallery.records.sorting import page_of
from facefolio.gallery.search.index.columns import (
    FaceColumn,
    FieldColumn,
    NamedColumn,
    Reader,
    current_column,
    file_of_field,
    read_codes,
    read_photo_ids,
)
from facefolio.gallery.search.index.local import LocalIndex
from facefolio.gallery.search.index.postgres import ServerIndex, server_index
from facefolio.gallery.search.index.space import EXACT_UP_TO, Pool, Space, space_of
from facefolio.gallery.search.index.storage import DamagedIndex, SavedArrays
from facefolio.gallery.search.index.updates import current_index, discard
from facefolio.matchers import Matcher, matcher_named
from facefolio.progress import Progress
from facefolio.scoring import COHORT_SIZE, UNNAMED, Cohort, Probe
from facefolio.scoring.keys import among_ids

T = TypeVar("T")
C = TypeVar("C", FieldColumn, NamedColumn)

REMEMBERED = 32  # Things per snapshot. Filters are the only ones without a natural limit.
ATTEMPTS = 4

log = logging.getLogger("facefolio")


@dataclass
class _Entry:
    lock: threading.Lock = field(default_factory=threading.Lock)
    made: list[Any] = field(default_factory=list)


class Snapshot:
    """One revision of a gallery. Each thing is made once, by the first thread to need it."""

    def __init__(self, database: Database, state: tuple[str, str], earlier: "Snapshot | None" = None) -> None:
        self.database = database
        self.state = state
        self.lineage = state[0]
        # The latest of each space, from any revision: a start for catching up.
        self.indexes: dict[Space, LocalIndex] = earlier.indexes if earlier else {}
        self.kept: dict[Hashable, tuple[Any, Any]] = earlier.kept if earlier else {}
        self._keeping: dict[Hashable, threading.Lock] = earlier._keeping if earlier else {}
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()
        self._lock = threading.Lock()

    def remember(self, key: Hashable, make: Callable[[], T]) -> T:
        with self._lock:
            entry = self._entries.setdefault(key, _Entry())
            self._entries.move_to_end(key)
            if len(self._entries) > REMEMBERED:
                self._entries.popitem(last=False)
        with entry.lock:
            if not entry.made:
                entry.made.append(make())
        made: T = entry.made[0]
        return made

    def keep(self, name: Hashable, made_from: Hashable, make: Callable[[], T]) -> T:
        """`remember`, for a thing that later revisions can use for as long as `made_from` is the same."""
        with self._keeping.setdefault(name, threading.Lock()):
            if name not in self.kept or self.kept[name][0] != made_from:
                self.kept[name] = made_from, make()
            made: T = self.kept[name][1]
        return made

    def space(
        self, matchers: Sequence[Matcher], weights: Mapping[str, float], progress: Progress
    ) -> Space | None:
        """These methods' space, once every face has their descriptors. None if there is no face."""

        def make() -> Space | None:
            self._complete(matchers, progress)
            with self.database.reading() as connection:
                face_id = first_face(connection)
                return space_of(connection, matchers, weights, face_id) if face_id else None

        return self.remember(tuple((m.name, m.version, round(weights[m.name], 1)) for m in matchers), make)

    def local_index(self, space: Space, progress: Progress) -> LocalIndex:
        def make() -> LocalIndex:
            known = self.indexes.get(space)
            self.indexes[space] = current_index(self.database, space, known, self.stamp(), progress)
            return self.indexes[space]

        return self.remember(("local", space), make)

    def index(self, space: Space, progress: Progress) -> LocalIndex | ServerIndex:
        """The server's index where there can be one."""

        def make() -> LocalIndex | ServerIndex:
            try:
                return self.keep(space, self.stamp(), partial(server_index, self.database, space, progress))
            except GalleryError as error:
                log.warning(f"{error} Its vectors are searched on this machine instead of in the server.")
                return self.local_index(space, progress)

        if self.database.is_postgres and space.linear:
            return self.remember(("server", space), make)
        return self.local_index(space, progress)

    def pool(self, where: tuple[str, ...], text: str | None) -> Pool | None:
        """The faces that pass the filters; None if there are no filters."""

        def make() -> Pool:
            with self.database.reading() as connection:
                found = face_hits(connection, where, text)
            column = self._column("photos", read_photo_ids)
            passes = np.ones(len(column.face_ids), bool)
            for hits in found:
                passes &= self._passing(hits, column)
            return Pool(column.face_ids.compress(passes))

        return self.remember(("pool", where, text), make) if where or text else None

    def listed(
        self, where: tuple[str, ...], text: str | None, limit: int | None, after: int | None, sort: str
    ) -> list[int]:
        """The ids of a page of faces. A large gallery filters faster by its columns than by its tables."""
        if (
            sort == "id"
            and (where or text)
            and self.size() > EXACT_UP_TO
            and (pool := self.pool(where, text))
        ):
            following = pool.face_ids[pool.face_ids.searchsorted(checked_number(after or 0), "right") :]
            face_ids: list[int] = following[: limit and checked_number(limit)].tolist()
            return face_ids
        with self.database.reading() as connection:
            return page_of(connection, matching_faces(connection, where, text), limit, after, sort)

    def codes(self, progress: Progress) -> tuple[Ints, Codes]:
        """Every face's id, ascending, and its mixed-mode code."""
        self.remember("measured", partial(self._complete, [matcher_named("geometry")], progress))
        return self._column("codes", read_codes)[:2]

    def cohort(self, index: LocalIndex | ServerIndex) -> Cohort:
        """An even sample of the gallery's faces."""

        def make() -> Cohort:
            rows = self.keep(("sample", index.space), index, partial(index.sample, COHORT_SIZE))
            with self.database.reading() as connection:
                people = people_of(rows_among(connection, _PEOPLE, faces.c.id, rows))
            return self.keep(
                ("cohort", index.space),
                (index, *people.items()),
                lambda: cohort_of(index.space, rows, people),
            )

        return self.remember(("cohort", index.space), make)

    def prepare(self, probe: Probe, progress: Progress) -> None:
        """Make and save what a search with such a probe would, and what its filters and words would."""
        if space := self.space(probe.matchers, probe.weights, progress):
            self.index(space, progress)
        if self.size() > EXACT_UP_TO:
            with self.database.reading() as connection:
                fields = fields_in_use(connection, [photo_fields])
                is_measured = not incomplete(connection, [matcher_named("geometry")])
            self._column("photos", read_photo_ids)
            self._named()
            for name in fields:
                self._field(name)
            if is_measured:
                self.codes(progress)

    def stamp(self) -> Stamp:
        def read() -> Stamp:
            with self.database.reading() as connection:
                return stamp_of(connection)

        return self.remember("stamp", read)

    def size(self) -> int:
        """How many faces the gallery holds."""
        return self.stamp().size

    def file(self, name: str) -> SavedArrays:
        return SavedArrays(self.database, self.lineage, name)

    def _complete(self, matchers: Sequence[Matcher], progress: Progress) -> None:
        if complete_descriptors(self.database, matchers, progress):
            with self._lock:
                self._entries.pop("stamp", None)

    def _passing(self, hits: Hits, photos: FaceColumn) -> Bools:
        """For each face. The database finds each part, and is spared joining them to the faces."""
        face_ids, photo_ids, _ = photos
        if isinstance(hits, Named):
            return np.asarray(self._named().take(face_ids, mode="clip") != hits.negated)
        column = self._field(hits.of_field) if hits.of_field else None
        with self.database.reading() as connection:
            if hits.pages:
                return among_ids(face_ids, ids_in(connection, select(faces.c.id).where(hits.on_faces())))
            parts = [among_ids(face_ids, ids_in(connection, query)) for query in hits.faces]
            queries = hits.photos
            if column and (fits := column[0].fitting(connection, column[1], queries[0])) is not None:
                parts, queries = [*parts, fits.take(photo_ids, mode="clip")], queries[1:]
            parts += [among_ids(photo_ids, ids_in(connection, query)) for query in queries]
        return np.asarray(reduce(np.logical_or, parts) != hits.negated)

    def _column(self, name: str, read: Reader) -> FaceColumn:
        file, stamp = self.file(f"{name}.npz"), self.stamp()

        def make() -> FaceColumn:
            known = self.kept[name][1] if name in self.kept else file.read(FaceColumn)
            with self.database.reading() as connection:
                column, is_new = current_column(connection, read, known, stamp)
            if is_new and stamp.size > EXACT_UP_TO:
                file.write(column._asdict())
            return column

        return self.keep(name, stamp, make)

    def _field(self, name: str) -> tuple[FieldColumn, Ints]:
        return self._with_changes(file_of_field(name), FieldColumn, partial(FieldColumn.read, field=name))

    def _named(self) -> Bools:
        """By face id."""
        column, changed = self._with_changes("named.npz", NamedColumn, NamedColumn.read)
        with self.database.reading() as connection:
            return column.fitting(connection, changed)

    def _with_changes(self, name: str, kind: type[C], read: Callable[[Connection], C]) -> tuple[C, Ints]:
        """A saved column, and the ids for which it is out of date."""
        file, is_large = self.file(name), self.size() > EXACT_UP_TO

        def make() -> tuple[C, Ints]:
            column: C | None = self.kept[name][1][0] if name in self.kept else file.read(kind)
            with self.database.reading() as connection:
                if column and (changed := column.changed(connection)) is not None:
                    return column, changed
                column = read(connection)
            if is_large:
                file.write(column._asdict())
            return column, np.empty(0, np.int64)

        return self.keep(name, self.state, make)


_PEOPLE = select(faces.c.id, faces.c.marks, names.c.person_id).select_from(faces.outerjoin(names))


def people_of(rows: Iterable[tuple[int, str, int | None]]) -> dict[int, int]:
    """From faces' ids, marks and people. Drawings are left out, as they do not show how strangers score."""
    return {face_id: person_id or UNNAMED for face_id, marks, person_id in rows if "drawing" not in marks}


def cohort_of(space: Space, rows: Mapping[int, Floats], people: Mapping[int, int]) -> Cohort:
    """Those of these faces that are among `people`, in the order given."""
    kept = [face_id for face_id in rows if face_id in people]
    descriptors = np.array([rows[face_id] for face_id in kept], np.float32).reshape(len(kept), space.width)
    return Cohort(space.split(descriptors), np.array([people[face_id] for face_id in kept], np.int64))


class Snapshots:
    """Hands out the snapshot of the present revision. Threads may share one."""

    def __init__(self, database: Database) -> None:
        self._latest = Snapshot(database, ("", ""))

    def use(self, work: Callable[[Snapshot], T]) -> T:
        """Run `work`, and again if an index was damaged or the gallery changed under it."""
        for _ in range(ATTEMPTS - 1):
            snapshot = self._current()
            try:
                return work(snapshot)
            except DamagedIndex as error:
                discard(error.path)
                self._latest = Snapshot(snapshot.database, snapshot.state)
            except NotFound:
                if state_of(snapshot.database) == snapshot.state:
                    raise
        return work(self._current())

    def _current(self) -> Snapshot:
        latest = self._latest
        state = state_of(latest.database)
        if state != latest.state:
            earlier = latest if state[0] == latest.lineage else None
            latest = self._latest = Snapshot(latest.database, state, earlier)
        return latest
