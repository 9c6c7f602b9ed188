"""Compact codes: a few dozen bytes a face, scanned to find the rows that deserve an exact score."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from facefolio.arrays import Bools, Floats, Ints

MOST_CELLS = 96  # Of four bits each.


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
        scanner = faiss.IndexPQFastScan(cells * width, cells, 4, faiss.METRIC_INNER_PRODUCT)
        codes = cls(for_rows.reshape(length, -1), for_queries.reshape(length, -1), scanner)
        scanner.train(sample @ codes.for_rows)
        return codes

    def __len__(self) -> int:
        return int(self.scanner.ntotal)

    def add(self, rows: Floats) -> None:
        self.scanner.add(rows @ self.for_rows)

    def scan(self, query: Floats, depth: int, allowed: Bools | None) -> Ints:
        """About the `depth` allowed rows with the greatest inner product. None allows all."""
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
