"""An index on disk: an append-only file of rows, and a header file that is replaced atomically.

The header says how many rows count, so a reader needs no lock and a killed writer spoils nothing.
"""

import os
import secrets
import sys
import zipfile
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from inspect import signature
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from facefolio.arrays import Floats, Ints, spans
from facefolio.errors import GalleryError
from facefolio.gallery.db.database import Database, lineage

T = TypeVar("T")
Arrays = dict[str, NDArray[Any]]

FOLDER = "index"  # In the gallery's own folder, from where `forget` deletes it.


class DamagedIndex(GalleryError):
    """An index file is gone, or does not hold what was written."""

    def __init__(self, path: Path) -> None:
        super().__init__(f"The index file {path} is missing or damaged. Its folder can be deleted.")
        self.path = path


def checksums(rows: Floats) -> Ints:
    return np.asarray(rows.view(np.uint32).sum(axis=1, dtype=np.uint32))


@dataclass(frozen=True, eq=False)
class RowFile:
    """Float32 rows. Mapped for one read at a time: memory stays flat, and Windows can delete the file."""

    path: Path
    width: int
    sums: Ints  # One per row.

    @classmethod
    def beside(cls, head: Path, width: int) -> Self:
        """A new one. Its name is never used again, since other processes may still be reading the last."""
        return cls(head.with_suffix(f".{secrets.token_hex(4)}.rows"), width, np.empty(0, np.uint32))

    def __len__(self) -> int:
        return len(self.sums)

    def read(self, rows: Ints) -> Floats:
        """Rows in ascending order."""
        found = np.empty((len(rows), self.width), np.float32)
        try:
            for span in spans(len(rows), 2**22 // self.width):
                self._read_into(found[span], rows[span])
        except (OSError, ValueError) as error:
            raise DamagedIndex(self.path) from error
        if not np.array_equal(checksums(found), self.sums[rows]):
            raise DamagedIndex(self.path)
        return found

    def _read_into(self, found: Floats, rows: Ints) -> None:
        first, size = int(rows[0]), 4 * self.width
        if (reach := int(rows[-1]) + 1 - first) <= 4 * len(rows):
            mapped = np.memmap(self.path, np.float32, "r", first * size, (reach, self.width))
            np.take(mapped, rows - first, axis=0, out=found, mode="clip")
            return
        # Touching scattered rows of a mapped file would draw up to 2 MB round each into this process.
        with self.path.open("rb", buffering=0) as file:
            starts = [row * size for row in rows.tolist()]
            if sys.platform == "linux":  # Rows that are not in memory then come from the disk together.
                for start in starts:
                    os.posix_fadvise(file.fileno(), start, size, os.POSIX_FADV_WILLNEED)
            for start, place in zip(starts, found, strict=True):
                file.seek(start)
                file.readinto(place)

    def extended(self, blocks: Iterable[Floats]) -> Self:
        sums = [self.sums]
        self.path.touch(mode=0o600)
        with self.path.open("r+b") as file:
            file.seek(4 * self.width * len(self))
            for block in blocks:
                file.write(block.tobytes())
                sums.append(checksums(block))
        return replace(self, sums=np.concatenate(sums))


def read_arrays(path: Path) -> Arrays | None:
    """None if the file is missing or damaged; the zip format's own checksums tell."""
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as stored:
            return dict(stored)
    except (OSError, ValueError, EOFError, NotImplementedError, zipfile.BadZipFile):
        return None


def write_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    draft = path.with_suffix(f".{secrets.token_hex(4)}.draft")
    try:
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            np.savez(file, allow_pickle=False, **arrays)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@dataclass(frozen=True)
class SavedArrays:
    """A file beside the index, which counts only for the lineage that it was made from."""

    database: Database
    lineage: str
    name: str

    def read(self, kind: Callable[..., T]) -> T | None:
        """`kind` takes the arrays by their names."""
        arrays = read_arrays(self.database.folder / FOLDER / self.name) or {}
        if str(arrays.pop("lineage", "")) != self.lineage or set(arrays) != set(signature(kind).parameters):
            return None
        return kind(**{name: array if array.ndim else array.item() for name, array in arrays.items()})

    def write(self, arrays: Mapping[str, Any]) -> None:
        with suppress(OSError):  # A gallery that cannot be written can still be looked at.
            write_arrays(
                path := self.database.own_folder(FOLDER) / self.name, {"lineage": self.lineage, **arrays}
            )
            if lineage(self.database) != self.lineage:  # Someone was forgotten meanwhile.
                path.unlink()
