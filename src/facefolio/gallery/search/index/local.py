"""The index on this machine. It never changes: an update makes a new one, so threads can share it."""

from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from facefolio.arrays import Bools, Floats, Ints, evenly
from facefolio.gallery.search.index.space import Pool, Scan, Space
from facefolio.gallery.search.index.storage import RowFile
from facefolio.scoring.keys import among_ids

MOST_CELLS = 96  # Of four bits each.
BLOCK = 64  # Rows scanned together. It is a tenth faster than FAISS's 32.


def projections(sample: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Matrices S and Q with (row @ S) · (query @ Q) = row · query, laid out as (d, cells, width).

    They spend the bits where scores vary. Each principal direction is scaled by how much queries vary
    along it, and strong directions share a cell with weak ones (Ge et al., optimised product quantisation).
    `weights` has the weight in the score of each of the d columns.
    """
    root = np.sqrt(weights)
    scaled = sample * root
    variances, directions = np.linalg.eigh(scaled.T @ scaled / len(sample))
    spread = np.sqrt(np.maximum(variances / variances[-1], 1e-6))
    cells = min(MOST_CELLS, len(root))

    def laid_out(matrix: Floats) -> Floats:
        strongest_first = np.pad(matrix[:, ::-1], ((0, 0), (0, -len(root) % cells)))
        rounds = strongest_first.reshape(len(root), -1, cells)
        rounds[:, 1:] = rounds[:, 1:, ::-1]
        return np.ascontiguousarray(rounds.transpose(0, 2, 1), np.float32)

    return laid_out(root[:, None] * directions * spread), laid_out(directions / root[:, None] / spread)


def _faiss() -> Any:
    """Imported only once a gallery needs it. Untyped, as its stubs lack much of what it offers."""
    return import_module("faiss")


@dataclass(frozen=True, eq=False)
class Codes:
    """FAISS's 4-bit fast scan behind a projection."""

    for_rows: Floats
    for_queries: Floats
    scanner: Any

    @classmethod
    def fitted(cls, sample: Floats, weights: Floats) -> Self:
        faiss = _faiss()
        for_rows, for_queries = projections(sample, weights)
        length, cells, width = for_rows.shape
        scanner = faiss.IndexPQFastScan(cells * width, cells, 4, faiss.METRIC_INNER_PRODUCT, BLOCK)
        codes = cls(for_rows.reshape(length, -1), for_queries.reshape(length, -1), scanner)
        scanner.train(sample @ codes.for_rows)
        return codes

    def __len__(self) -> int:
        return int(self.scanner.ntotal)

    def add(self, rows: Floats) -> None:
        self.scanner.add(rows @ self.for_rows)

    def scan(self, query: Floats, depth: int, allowed: Bools | None) -> Ints:
        """About the `depth` allowed rows with the greatest inner product, best first. None allows all."""
        faiss, only = _faiss(), None
        if allowed is not None:
            bits = np.packbits(allowed, bitorder="little")
            only = faiss.SearchParameters(sel=faiss.IDSelectorBitmap(bits))
        rows: Ints = self.scanner.search(query[None] @ self.for_queries, depth, params=only)[1][0]
        return rows[rows >= 0]

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        scanner = _faiss().serialize_index(self.scanner)
        return {"for_rows": self.for_rows, "for_queries": self.for_queries, "scanner": scanner}

    @classmethod
    def from_arrays(cls, arrays: dict[str, NDArray[Any]]) -> Self:
        faiss = _faiss()
        packed = arrays["scanner"]
        scanner = faiss.read_index(faiss.ZeroCopyIOReader(faiss.swig_ptr(packed), packed.size))
        return cls(arrays["for_rows"], arrays["for_queries"], scanner)


GONE = 0  # In place of a face id: the face was deleted, or has a newer row.
SHORTLIST = 6  # Rows scored exactly for each one that is wanted.
LONG_SHORTLIST = 1_000  # The least for other methods than the embedding, whose best scores lie closer.
DEEPEST = 2_500  # For a longer list, the shortlist would take more memory than it saves time.
SURPLUS, LONGEST_SCAN = 1.25, 40_000  # Rows scanned for each that should pass a filter, and the most in all.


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

    def sample(self, count: int) -> dict[int, Floats]:
        """By id, ascending, the descriptors of faces from all over the gallery."""
        rows = evenly(np.argsort(self.face_ids, kind="stable")[len(self.face_ids) - self._size :], count)
        found = self.read(ascending := np.sort(rows))[ascending.searchsorted(rows)]
        return dict(zip(self.face_ids[rows].tolist(), found, strict=True))

    def allowed(self, pool: Pool | None) -> Bools:
        if pool is None:
            return self.present
        if self not in pool.rows:
            pool.rows[self] = among_ids(self.face_ids, pool.face_ids)
        return pool.rows[self]

    def count(self, pool: Pool | None) -> int:
        if pool is None:
            return self._size
        if self not in pool.counts:
            pool.counts[self] = int(np.count_nonzero(self.allowed(pool)))
        return pool.counts[self]

    def nearest(
        self, query: Floats, depth: int, pool: Pool | None, scan: Scan | None = None
    ) -> tuple[Ints, Floats] | None:
        """Ids and rows of faces among which the best `depth` almost surely are. None: score them all."""
        allowed, count, scan = self.allowed(pool), self.count(pool), scan or Scan(pool)
        size = max(SHORTLIST * depth, 0 if self.space.leader == "embedding" else LONG_SHORTLIST)
        if self.codes is None or count <= 4 * size or depth > DEEPEST:
            return None
        if scan.rows is None:
            # A filter inside the scan doubles its time. A longer list, filtered afterwards, costs less.
            longer = round(SURPLUS * size * len(allowed) / max(self.count(scan.pool), 1))
            scan.rows = self.codes.scan(query, longer if longer <= LONGEST_SCAN else size, None)
        if len(scanned := scan.rows.compress(allowed.take(scan.rows))[:size]) < size:
            scanned = self.codes.scan(query, size, allowed[: self.on_disk] if count < len(allowed) else None)
        rows = np.concatenate([np.sort(scanned), self.on_disk + np.flatnonzero(allowed[self.on_disk :])])
        return self.face_ids[rows], self.read(rows)
