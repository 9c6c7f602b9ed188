"""Captions into names: what a caption says, which face and which person each name is, and storing that."""

from dataclasses import dataclass
from typing import Literal

SOURCE = "caption"
Status = Literal["named", "known", "appears", "skipped", "other"]


@dataclass(frozen=True)
class CaptionName:
    """A name of a caption, and what becomes of it."""

    person: str
    face: int | None
    reason: str
    # named: it goes on the face. known: it is there already. appears: it is kept for the photo, with no face.
    # skipped: nothing is stored. other: words that are no name, or a name that only an earlier caption had.
    status: Status
    person_id: int | None = None  # None for someone who is not in the gallery yet.
    certainty: str | None = None
    is_replaced: bool = False  # It is the earlier caption, or a name that only that one had.
