"""The free fields of people, photos and pages."""

import re
from collections.abc import Mapping

from sqlalchemy import Connection, Table, Text, cast, func, or_, select

from facefolio.errors import WrongCall
from facefolio.gallery.db.tables import (
    appearances,
    changes,
    faces,
    page_fields,
    person_fields,
    photo_fields,
    photos,
)
from facefolio.gallery.records.dates import parse_date
from facefolio.gallery.records.journal import EDITS, Row, Step, rows_with
from facefolio.gallery.records.people import is_tree_name
from facefolio.gallery.records.text import as_number, clean_value, field_name, is_gap, words_of
from facefolio.pictures.tags import FILE_SOURCES

PERSON_FIELDS = ("born", "died")
PHOTO_FIELDS = ("date", "place", "caption")
AS_WRITTEN = "names as written"  # A sheet's cell that says more than names.
_LIKE_A_LIFE_DATE = re.compile(r"(?:date of )?(?:(birth)|death)(?: ?(?:date|year))?|(dob)|dod")
FOR_PAGE = ", for page "  # Someone appears in the whole file, so their source keeps the page.
# That an appearance is for the page of a face, or for no one page.
FOR_ITS_PAGE = or_(
    ~func.coalesce(appearances.c.source, "").contains(FOR_PAGE),
    (appearances.c.source + ";").contains(FOR_PAGE + cast(faces.c.page, Text) + ";"),
)


def set_fields(
    step: Step,
    table: Table,
    owner: Mapping[str, int],
    fields: Mapping[str, str | None],
    source: str | None = None,
    stored: Mapping[str, Row] | None = None,
) -> dict[str, str]:
    """Set these fields of one owner; an empty value removes one. Returns the values replaced.

    `stored` spares reading the owner's fields, if they were just read.
    """
    values = {field_name(name): clean_value(value or "") for name, value in fields.items()}
    if "" in values:
        raise WrongCall(f"The value {values['']!r} needs a field name, as in place=Boston.")
    if stored is None:
        stored = fields_with(step.connection, table, owner)
    replaced, new = {}, []
    for name, value in values.items():
        row = {**owner, "field": name, "source": source, **searchable(value)}
        if (old := stored.get(name)) and old["value"] != value:
            replaced[name] = old["value"]
        if not old:
            new += [row] * bool(value)
        elif not value:
            step.remove(table, **owner, field=name)
        elif name in replaced or follows_a_file(old["source"]) > follows_a_file(source):
            step.put(table, **row)
    step.insert_all(table, new)
    return replaced


def fields_with(connection: Connection, table: Table, owner: Mapping[str, int]) -> dict[str, Row]:
    return {row["field"]: row for row in rows_with(connection, table, **owner)}


def set_photo_fields(step: Step, photo_id: int, page: int | None, fields: Mapping[str, str | None]) -> None:
    """As typed: those of the whole photo, or of one `page`."""
    if page is None:
        set_fields(step, photo_fields, {"photo_id": photo_id}, fields)
    else:
        check_page(step.connection, photo_id, page)
        set_fields(step, page_fields, {"photo_id": photo_id, "page": page}, fields)


def check_page(connection: Connection, photo_id: int, page: int) -> None:
    count = page_count(connection, photo_id)
    if not 1 <= page <= count:
        raise WrongCall(f"There is no page {page}: the photo has {count}.")


def page_count(connection: Connection, photo_id: int) -> int:
    return int(connection.scalar(select(photos.c.pages).filter_by(id=photo_id)) or 0)


def corrected_values(connection: Connection) -> set[tuple[object, ...]]:
    """The values that a person replaced or removed, each as its table's name, its row's key, and itself."""
    tables = {table.name: table for table in (person_fields, photo_fields, page_fields)}
    before = select(changes.c.table_name, changes.c.before).where(
        changes.c.step_id.in_(EDITS), changes.c.table_name.in_(tables), changes.c.before.is_not(None)
    )
    return {
        (name, *(row[column.name] for column in tables[name].primary_key), row["value"])
        for name, row in connection.execute(before)
    }


def follows_a_file(source: str | None) -> bool:
    """Whether a value from this source changes when its photo's tags or its tree do."""
    return source in FILE_SOURCES or is_tree_name(source)


def is_vaguer(field: str, value: str, known: str) -> bool:
    """Whether this is a birth or death that only says less, as 1807 beside 18 Aug 1807."""
    if field not in ("born", "died") or not (wide := parse_date(value)) or not (exact := parse_date(known)):
        return False
    return wide[:2] != exact[:2] and wide.first <= exact.first and exact.last <= wide.last


def searchable(value: str) -> Row:
    """A value as typed, with the forms in which filters find it."""
    span = parse_date(value)
    return {
        "value": value,
        "words": words_of(value),
        "first_day": span and span.first,
        "last_day": span and span.last,
        "number": as_number(value),
    }


def doubts(fields: Mapping[str, str | None]) -> list[str]:
    """What the user should hear about dates that were kept, but not fully understood."""
    notes = []
    for name, value in fields.items():
        span = parse_date(value or "")
        if span and (event := _LIKE_A_LIFE_DATE.fullmatch(field_name(name))):
            meant = "born" if event[1] or event[2] else "died"
            notes.append(f"{name} is a plain field and rules nobody out; for that, call it `{meant}`")
        if span and span.ambiguous:
            readings = (
                "day/month or month/day" if span.last - span.first < 365 else "a month or several years"
            )
            notes.append(f"{name} {value!r} could be {readings}; filters allow both")
        elif value and not span and _needs_a_date(field_name(name), value):
            notes.append(
                f"{name} {value!r} is kept as text only and rules nobody out; write it like 12 Mar 1863"
            )
    return notes


def _needs_a_date(field: str, value: str) -> bool:
    """Words such as "in infancy" are usual for a life's dates. Under `date` they may be a shifted cell."""
    return not is_gap(value) if field == "date" else field in PERSON_FIELDS and any(map(str.isdigit, value))
