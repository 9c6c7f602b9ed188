"""The index on this machine. It never changes: catching up makes a new one, so threads can share it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from facefolio.arrays import Bools, Floats, Ints
from facefolio.search.index.codes import Codes
from facefolio.search.index.files import RowFile
from facefolio.search.index.space import Pool, Space

GONE = 0  # In place of a face id: the face was deleted, or has a newer row.
SHORTLIST = 6  # Rows scored exactly for each one that is wanted.
LONG_SHORTLIST = 1_000  # The least for other methods than the embedding, whose best scores lie closer.
DEEPEST = 2_500  # For a longer list, the shortlist would take more memory than it saves time.


@dataclass(frozen=True, eq=False)
class LocalIndex:
    """The first rows are on disk. The latest, and all those of a small gallery, are in memory."""

    space: Space
    face_ids: Ints  # One per row.
    newest: int  # The last descriptor id that it has seen.
    recent: Floats
    saved: RowFile | None = None
    codes: Codes | None = None  # Of the saved rows.

    @classmethod
    def empty(cls, space: Space) -> Self:
        return cls(space, np.empty(0, np.int32), 0, np.empty((0, space.width), np.float32))

    @cached_property
    def present(self) -> Bools:
        return np.asarray(self.face_ids != GONE)

    @cached_property
    def _size(self) -> int:
        return int(np.count_nonzero(self.present))

    @property
    def on_disk(self) -> int:
        return len(self.face_ids) - len(self.recent)

    def read(self, rows: Ints) -> Floats:
        """The descriptors in some rows, which must be in ascending order."""
        cut = int(np.searchsorted(rows, self.on_disk))
        recent = self.recent[rows[cut:] - self.on_disk]
        if self.saved is None or not cut:
            return recent
        saved = self.saved.read(rows[:cut])
        return np.concatenate([saved, recent]) if len(recent) else saved

    def allowed(self, pool: Pool | None) -> Bools:
        if pool is None:
            return self.present
        if self not in pool.rows:
            pool.rows[self] = np.isin(self.face_ids, pool.face_ids)
        return pool.rows[self]

    def count(self, pool: Pool | None) -> int:
        return self._size if pool is None else int(np.count_nonzero(self.allowed(pool)))

    def nearest(self, query: Floats, depth: int, pool: Pool | None) -> tuple[Ints, Floats] | None:
        """Ids and rows of faces among which the best `depth` almost surely are. None: score them all."""
        allowed, count = self.allowed(pool), self.count(pool)
        size = max(SHORTLIST * depth, 0 if self.space.leader == "embedding" else LONG_SHORTLIST)
        if self.codes is None or count <= 4 * size or depth > DEEPEST:
            return None
        only = allowed[: self.on_disk] if count < len(allowed) else None
        scanned = np.sort(self.codes.scan(query, size, only))
        rows = np.concatenate([scanned, self.on_disk + np.flatnonzero(allowed[self.on_disk :])])
        return self.face_ids[rows], self.read(rows)
