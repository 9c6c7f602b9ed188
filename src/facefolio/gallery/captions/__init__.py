"""Captions into names: what a caption says, which face and which person each name is, and storing that."""

from dataclasses import dataclass, field, replace
from typing import Literal

from facefolio.gallery.records.text import UNCLEAR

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


@dataclass(frozen=True)
class Entry:
    """One place in a row. Without a name it is a gap."""

    name: str | None = None
    certainty: str | None = None
    is_uncounted: bool = False  # "Others" stands for any number of faces, and so do words that are unread.
    unordered: int | None = None  # Entries that share this number are named in no particular order.
    held: str = ""  # Why its row's order cannot be trusted.
    nth: int = 0  # Of someone who is alone in a list: 2 is second from the left, and -2 from the right.
    is_unread: bool = field(default=False, compare=False)
    is_unclear: bool = field(default=False, compare=False)  # It may be a place, and so have no face.
    text: str = field(default="", compare=False)  # Its words, if they say more than a name or "unknown".
    written: str = field(
        default="", compare=False
    )  # With an office, a town or the name that lends its surname.

    def doubted(self, certainty: str | None = UNCLEAR) -> "Entry":
        """Its own doubt stays, and a gap gets none."""
        return replace(self, certainty=self.name and (self.certainty or certainty))
