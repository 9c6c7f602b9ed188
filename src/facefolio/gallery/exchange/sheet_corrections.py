"""What a corrected sheet has taken back of its earlier names."""

from collections.abc import Iterator

from facefolio.gallery.db.tables import (
    appearances,
    claims,
)
from facefolio.gallery.records.journal import Step, read_row, rows_with
from facefolio.gallery.records.naming import name_row
from facefolio.gallery.records.people import name_of


def disputed_name(step: Step, source: str, face_id: int, named: set[int]) -> str | None:
    """A name that this sheet put on the row's face, and has since taken back, is a conflict."""
    connection, key = step.connection, {"face_id": face_id, "source": "sheet"}
    name = name_row(connection, face_id)
    if not name or name["person_id"] in named:
        return None
    claim = read_row(connection, claims, key)
    if not claim or name["source"] != source:
        return None
    if claim["name"] is not None:
        step.put(claims, **key, name=None, state="open")
    elif claim["state"] != "open":
        return None
    person = name_of(connection, name["person_id"])
    return f"face {face_id} is {person!r} by an earlier state of this row; see `facefolio name --conflicts`"


def no_longer_named(step: Step, source: str, photo_id: int, named: set[int]) -> Iterator[str]:
    """An import deletes nothing, so it points out whom only an earlier state of the sheet had here."""
    for row in rows_with(step.connection, appearances, photo_id=photo_id):
        if row["source"] == source and row["person_id"] not in named:
            name = name_of(step.connection, row["person_id"])
            undo = f"facefolio edit --photo {photo_id} --absent '#{row['person_id']}'"
            yield f"the sheet no longer names {name!r}; if they are not in it: {undo}"
