"""What `import` and `export` report, and writing an exported file whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Literal, TypeAlias
from uuid import uuid4

from facefolio.errors import BadInput

ImportStatus: TypeAlias = Literal[
    "named",
    "appears",
    "updated",
    "unchanged",
    "conflict",
    "unmatched",
    "ambiguous",
    "failed",
    "restored",
    "added",
    "linked",
    "review",
    "proposed",
]


@dataclass(frozen=True)
class Imported:
    row: int | None  # As the spreadsheet numbers it, or the line of a tree; None for an archive.
    file: str
    status: ImportStatus
    reason: str | None = None
    person: str | None = None  # Whom a tree's record, or a row of a sheet of people, is about.
    person_id: int | None = None
    photos: tuple[Path, ...] = ()  # Those that a sheet's row is about, or that a tree links to the person.
    people: tuple[str, ...] = ()  # Whom it names, with any doubt in brackets.
    created: tuple[str, ...] = ()  # Those of them who are new to the gallery.

    @property
    def failed(self) -> bool:
        return self.status in ("unmatched", "ambiguous", "failed")


@dataclass(frozen=True)
class Exported:
    path: Path
    status: Literal["written", "unchanged", "conflict", "skipped", "failed"]
    count: int = 0  # Rows of a CSV file, names in a sidecar, faces in an archive; questions, or photos.
    reason: str | None = None
    left_out: int = 0  # People whose names were withheld, since they may be alive.
    undated: int = 0  # People who are named, though they have no dates to tell by.


@contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is complete, with the permissions that one had."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{uuid4().hex}.part"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        if os.path.lexists(draft):
            draft.unlink()
