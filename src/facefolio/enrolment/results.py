"""What the calls that fill, mend and empty a gallery answer with."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

Status: TypeAlias = Literal["added", "updated", "unchanged", "moved", "duplicate", "skipped", "failed"]

# Why a picture may be skipped.
FORGOTTEN = "forgotten earlier; `add --bring-back` adds it again"
SPELLS_A_NAME = "its path spells a forgotten name; rename it to add it"


@dataclass(frozen=True)
class Added:
    """What `add` did with one file."""

    path: str  # Not a Path: making one would take longer than all else that an unchanged file needs.
    status: Status
    faces: int = 0
    reason: str | None = None
    photo_id: int | None = None
    names: int = 0  # How many names were read for it.
    conflicts: int = 0  # How many of those differ from the gallery's, and wait for review.


@dataclass(frozen=True)
class Rebuilt:
    faces: int
    methods: tuple[str, ...]


@dataclass(frozen=True)
class Checked:
    ok: bool
    photos: int
    faces: int
    problems: tuple[str, ...]  # Damage. The gallery is `ok` when there is none.
    notes: tuple[str, ...]  # What is worth knowing, but no damage.


@dataclass(frozen=True)
class Forgotten:
    """What `forget` erased, or would erase."""

    person: str | None
    faces: int
    photos: tuple[Path, ...]  # These go whole.
    kept_photos: tuple[Path, ...]  # These stay, for the other people in them.
    erased_paths: tuple[Path, ...]  # These spell the name. Their photos stay, without a path.
    beyond_reach: str
    erased: bool
