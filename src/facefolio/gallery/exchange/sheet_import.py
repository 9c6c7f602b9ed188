"""A spreadsheet's names and fields into the gallery, as one step of the history."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import select

from facefolio.gallery.db.database import Database
from facefolio.gallery.db.tables import (
    person_fields,
    photo_links,
)
from facefolio.gallery.exchange.outcomes import Imported
from facefolio.gallery.exchange.sheet_entries import Located, locate_all, person_entry, refuse_if_about_photos
from facefolio.gallery.exchange.sheet_matching import present_name
from facefolio.gallery.exchange.sheet_rows import Entry, SheetRow, knowing_names
from facefolio.gallery.exchange.sheet_writer import SheetWriter, noting
from facefolio.gallery.records.journal import Step, read_row
from facefolio.gallery.records.people import name_of, people_called
from facefolio.progress import Progress

log = logging.getLogger("facefolio")

_WEIGHTIEST_FIRST = "failed", "conflict", "named", "appears", "updated", "unchanged"


@contextmanager
def importing(database: Database, dry_run: bool, by: str | None, *, may_start: bool) -> Iterator[Step]:
    """The one step of an import, which a dry run takes back. What needs no photos `may_start` a gallery."""
    with ExitStack() as stack:
        if may_start:
            if dry_run and not database.exists:
                trial = Path(stack.enter_context(TemporaryDirectory()), "trial.db")
                database = stack.enter_context(closing(Database(trial)))
            database.create()
        with database.writing() as connection:
            yield Step(connection, "import", by)
            if dry_run:
                connection.rollback()


def import_rows(step: Step, rows: list[SheetRow], source: str, progress: Progress) -> list[Imported]:
    """What became of each row. `source` is what the names are credited to, unless a row says otherwise."""
    rows = knowing_names(rows, lambda name: bool(people_called(step.connection, name)))
    if rows and rows[0].about_people:
        return _import_people(step, rows, source, progress)
    located, links = locate_all(step.connection, rows, source)
    by_photo: dict[tuple[int, int | None], list[Entry]] = defaultdict(list)
    for entry in (entry for row in located.values() if isinstance(row, Located) for entry in row.entries):
        by_photo[entry.photo_id, entry.page].append(entry)
    writer = SheetWriter(step, [entry for entries in by_photo.values() for entry in entries], source)
    written: dict[int, list[Imported]] = defaultdict(list)
    for done, same_photo in enumerate(by_photo.values(), 1):
        for entry, outcome in zip(same_photo, writer.write_photo(same_photo), strict=True):
            written[entry.number].append(outcome)
        progress("Importing", done, len(by_photo))
    outcomes = [
        _finish_row(step, row, written[number]) if isinstance(row, Located) else row
        for number, row in located.items()
    ]
    links.bind(step.id)
    return outcomes


def _finish_row(step: Step, row: Located, outcomes: list[Imported]) -> Imported:
    """Link the front and back of a row's print, and give one outcome for all of its photos."""
    outcome = min(outcomes, key=lambda outcome: _WEIGHTIEST_FIRST.index(outcome.status))
    before = step.changed
    fronts, backs = (
        [entry.photo_id for entry in row.entries if entry.is_back == is_back] for is_back in (False, True)
    )
    for front, back in product(fronts, backs):
        link = {"photo_id": front, "other_id": back}
        if not read_row(step.connection, photo_links, link):
            step.put(photo_links, **link, kind="back")
    notes = [f"it covers {', '.join(scan.label for scan in row.scans)}"] if len(row.scans) > 1 else []
    if row.was_renamed:
        notes.append(f"it stays with the picture of its first import: {present_name(row.scans[0])}")
    for reason in sorted((other.reason or "" for other in outcomes), key=len, reverse=True):
        notes += [reason] * (reason not in "; ".join(notes))
    return replace(
        outcome,
        status="updated" if outcome.status == "unchanged" and step.changed > before else outcome.status,
        reason="; ".join(notes) or None,
        photos=tuple(scan.path for scan in row.scans),
        people=max((other.people for other in outcomes), key=len),
        created=tuple(name for other in outcomes for name in other.created),
    )


def _import_people(step: Step, rows: list[SheetRow], source: str, progress: Progress) -> list[Imported]:
    refuse_if_about_photos(step.connection, rows, source)
    log.warning(f"{source} has no `file` column, so it is read as a sheet of people.")
    read = [person_entry(row) for row in rows]
    writer = SheetWriter(step, [entry for entry in read if isinstance(entry, Entry)], source)
    outcomes = []
    for done, entry in enumerate(read, 1):
        outcomes.append(writer.write_person(entry) if isinstance(entry, Entry) else entry)
        progress("Importing", done, len(read))
    in_sheet = {outcome.person_id for outcome in outcomes}
    given = step.connection.scalars(select(person_fields.c.person_id).filter_by(source=source))
    if (dropped := sorted(set(given) - in_sheet)) and any(each.status == "added" for each in outcomes):
        some = ", ".join(f"{name_of(step.connection, person)} (#{person})" for person in dropped[:5])
        log.warning(
            f"{source} adds people, and no longer gives {len(dropped)} whom it gave before: {some}. "
            "Where a name was only corrected: facefolio name '#OLD' --merge-into '#NEW'"
        )
    if writer.in_gallery <= in_sheet:
        return outcomes
    return [noting(outcome, _other_namesakes(step, outcome, in_sheet)) for outcome in outcomes]


def _other_namesakes(step: Step, outcome: Imported, in_sheet: set[int | None]) -> Iterator[str]:
    """A date that was corrected by many years looks like a namesake's."""
    called = people_called(step.connection, outcome.person or "") if outcome.status == "added" else []
    for other in [person for person in called if person not in in_sheet][:3]:
        merge = f"facefolio name '#{other}' --merge-into '#{outcome.person_id}'"
        yield f"#{other} has this name too; if they are one: {merge}"
