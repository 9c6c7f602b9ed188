"""The people of a family tree who may be someone else in the gallery. A person merges or declines them."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from sqlalchemy import Connection, select

from facefolio.errors import WrongCall
from facefolio.gallery.db.rows import checked_number, chunks, rows_among
from facefolio.gallery.db.tables import people, relations, tree_matches
from facefolio.gallery.records.journal import Step, rows_with
from facefolio.gallery.records.listing import PersonRecord, person_records
from facefolio.gallery.records.people import HAS_PHOTOS, IN_USE, IS_FROM_TREE

_IN_TREE = select(people.c.id).where(IS_FROM_TREE)
_MOST_OFFERED = 5


@dataclass(frozen=True)
class TreeMatch:
    """Two people whose names are alike, and whom no date parted."""

    tree_person: PersonRecord
    gallery_person: PersonRecord


def open_matches(connection: Connection, limit: int | None) -> list[TreeMatch]:
    """Those with photos first. A merge settles all the matches of the person who is merged away."""
    one, other = tree_matches.c["person_id", "other_id"]
    # Once a father has been merged, his son of the same name is no match any more.
    related = select(relations).where(
        relations.c.person_id.in_([one, other]), relations.c.relative_id.in_([one, other])
    )
    pairs = connection.execute(
        select(one, other)
        .join(people, people.c.id == other)
        .where(~tree_matches.c.declined, IN_USE, one.in_(select(people.c.id).where(IN_USE).correlate(None)))
        .where(~related.exists())
        .order_by(HAS_PHOTOS.desc(), one, other)
        .limit(limit and checked_number(limit))
    ).all()
    records = person_records(connection, (person_id for pair in pairs for person_id in pair))
    return [TreeMatch(records[one], records[other]) for one, other in pairs]


def decline_match(step: Step, first: int, second: int) -> None:
    offered = [
        row
        for one, other in ((first, second), (second, first))
        for row in rows_with(step.connection, tree_matches, person_id=one, other_id=other)
    ]
    if not offered:
        raise WrongCall(f"#{first} and #{second} were not offered as one person.")
    for row in offered:
        step.put(tree_matches, **row | {"declined": True})


def noted_matches(connection: Connection) -> dict[frozenset[int], bool]:
    """Each pair that was ever offered, and whether it was declined."""
    return {frozenset(pair): declined for *pair, declined in connection.execute(select(tree_matches))}


def note_matches(connection: Connection, pairs: Iterable[tuple[int, int]]) -> None:
    """Outside the history: an import that is undone leaves its people unused, which hides their matches."""
    for some in chunks({"person_id": one, "other_id": other, "declined": False} for one, other in pairs):
        connection.execute(tree_matches.insert(), some)


def offer_matches(connection: Connection, others: Collection[int], person_id: int) -> None:
    """Someone new, who may be one of these people of a tree."""
    if in_tree := [row.id for row in rows_among(connection, _IN_TREE, people.c.id, others)]:
        noted = {row["person_id"] for row in rows_with(connection, tree_matches, other_id=person_id)}
        note_matches(connection, [(one, person_id) for one in in_tree if one not in noted][:_MOST_OFFERED])
