"""What `import` and `export` report."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

ImportStatus: TypeAlias = Literal[
    "named", "appears", "updated", "unchanged", "conflict", "unmatched", "ambiguous", "failed", "restored"
]


@dataclass(frozen=True)
class Imported:
    row: int | None  # As the spreadsheet numbers it; None for an archive.
    file: str
    status: ImportStatus
    reason: str | None = None

    @property
    def failed(self) -> bool:
        return self.status in ("unmatched", "ambiguous", "failed")


@dataclass(frozen=True)
class Exported:
    path: Path
    status: Literal["written", "unchanged", "conflict", "skipped", "failed"]
    count: int = 0  # Rows of a CSV file, names in a sidecar, faces in an archive.
    reason: str | None = None
