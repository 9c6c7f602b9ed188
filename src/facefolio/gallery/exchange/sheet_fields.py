"""Writes the fields that a sheet gives to people, photos and pages. What was typed stays."""

import logging

from facefolio.gallery.db.tables import (
    page_fields,
    person_fields,
    photo_fields,
)
from facefolio.gallery.exchange.sheet_rows import Entry, personal_columns
from facefolio.gallery.records.fields import (
    corrected_values,
    doubts,
    fields_with,
    is_vaguer,
    set_fields,
)
from facefolio.gallery.records.journal import Step
from facefolio.gallery.records.text import is_gap

log = logging.getLogger("facefolio")

_FIELDS = {"person": person_fields, "photo": photo_fields, "page": page_fields}


class FieldWriter:
    def __init__(self, step: Step, entries: list[Entry], source: str) -> None:
        self.step, self.source = step, source
        self.personal = personal_columns(entries)
        for column in sorted(column for column in self.personal if "." not in column):
            log.warning(
                f"The column `{column}` is kept as a field of each person. "
                f"If it holds only for one photo, undo and add --column '{column}=-'."
            )
        # The first row and value that each field of each person, photo or page had.
        self.given: dict[tuple[object, ...], tuple[int, str]] = {}
        self.corrected = corrected_values(step.connection)

    def write(self, owner: str, key: dict[str, int], entry: Entry) -> list[str]:
        """Where rows disagree the first one holds, so that importing again changes nothing. Returns notes."""
        notes = []
        table, fields = _FIELDS[owner], entry.fields_of(owner, self.personal)
        for field, value in [item for item in fields.items() if not is_gap(item[1])]:
            number, first = self.given.setdefault((owner, *key.values(), field), (entry.number, value))
            if number != entry.number:
                del fields[field]
            if first != value:
                notes.append(f"{field} {value[:40]!r} was left out: row {number} says {first[:40]!r}")
        stored = fields_with(self.step.connection, table, key) if fields else {}
        is_exported = "sha256" in entry.cells  # Then only what was changed in the sheet is somebody's word.
        for field, value in list(fields.items()):
            old = stored.get(field)
            if old and old["value"] == value:
                if is_exported:
                    del fields[field]
            elif (table.name, *key.values(), field, value) in self.corrected or (
                old
                and not is_exported
                and (
                    old["source"] is None
                    or is_gap(value)
                    or (old["source"] != self.source and is_vaguer(field, value, old["value"]))
                )
            ):
                del fields[field]
                typed = f"stays {old['value'][:40]!r}" if old else "stays removed"
                notes.append(f"{field} {typed}, and the sheet says {value[:40]!r}")
        replaced = set_fields(self.step, table, key, fields, self.source, stored)
        notes += [f"{field} was {old[:40]!r} before" for field, old in replaced.items()]
        return notes + doubts(fields)
