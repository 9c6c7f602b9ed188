"""Hashes by which a tree or a sheet of people leaves out someone who was forgotten.

Each joins a name to something that tells namesakes apart: a year of birth, or a place in the tree.
"""

from collections.abc import Collection, Iterable, Iterator
from datetime import date

from sqlalchemy import Connection, insert, select

from facefolio.gallery.db.tables import changes, left_out, person_fields
from facefolio.gallery.exchange.tree_records import TreeRecord, tree_records
from facefolio.gallery.names.name_words import turned_round
from facefolio.gallery.records.dates import parse_date
from facefolio.gallery.records.left_out import WHOLE_PHOTO, keyed_hash

LEFT_OUT = "this is someone who was forgotten, and was left out"


def leave_out_person(connection: Connection, person_ids: Collection[int], names: Iterable[str]) -> None:
    """With every birth that they were given, since a sheet may still have one that was corrected here."""
    stored = select(person_fields.c.value).where(person_fields.c.person_id.in_(person_ids))
    earlier = select(changes.c.before).where(changes.c.person_id.in_(person_ids))
    births = {"", *connection.scalars(stored.filter_by(field="born"))} | {
        row["value"]
        for row in connection.scalars(earlier.filter_by(table_name=person_fields.name))
        if row and row["field"] == "born"
    }
    hashes = {
        hash_of_row(form, born) for name in names for form in (name, turned_round(name)) for born in births
    }
    hashes.update(
        key for _, record in tree_records(connection, person_ids) for key in hashes_of_record(record)
    )
    note = insert(left_out).values(forgotten=True, outline="", **WHOLE_PHOTO.columns)
    connection.execute(note, [{"sha256": key} for key in sorted(hashes)])


def has_forgotten(connection: Connection) -> bool:
    """Most galleries have forgotten nobody, and need no hashes looked up."""
    return bool(connection.scalar(select(left_out.c.id).filter_by(page=0).limit(1)))


def hash_of_row(name: str, born: str) -> str:
    """Without a birth the name alone counts, as it does for the people of a sheet."""
    span = parse_date(born)
    return keyed_hash(f"born {date.fromordinal((span.first + span.last) // 2).year if span else ''}", name)


def hashes_of_record(record: TreeRecord) -> Iterator[str]:
    """Never of the name alone, since a tree has many a Mary without dates."""
    yield from (keyed_hash(f"uid {uid}") for uid in record.uids)
    if record.family:
        yield keyed_hash(f"family {record.family}", record.name)
    if parse_date(record.born):
        yield hash_of_row(record.name, record.born)
    else:
        yield keyed_hash(f"record {record.xref}", record.name)
