"""Pages of ids, and totals. A page starts after a key, so the last page is as quick as the first."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Select, func, select, tuple_, union_all

from facefolio.errors import WrongCall
from facefolio.records.filters import patterns_of, people_with
from facefolio.records.people import IN_USE
from facefolio.store.tables.computed import faces, photos
from facefolio.store.tables.entered import claims, names, people


@dataclass(frozen=True)
class Totals:
    people: int
    photos: int
    faces: int
    unnamed: int
    conflicts: int


def page_of(connection: Connection, ids: Select[Any], limit: int | None, after: int | None) -> list[int]:
    """The lowest ids above `after`."""
    key = ids.selected_columns[0]
    return list(
        connection.scalars(
            ids.where(key > checked_number(after or 0)).order_by(key).limit(limit and checked_number(limit))
        )
    )


def page_of_people(
    connection: Connection, text: str | None, limit: int | None, after: int | None
) -> list[int]:
    """People by name, from the one after that id. A word need only begin theirs, as while typing."""
    ids = (
        select(people.c.id)
        .where(IN_USE)
        .order_by(people.c.words, people.c.id)
        .limit(limit and checked_number(limit))
    )
    for pattern in patterns_of(text):
        ids = ids.where(people.c.id.in_(union_all(*people_with(pattern.removesuffix(" %") + "%"))))
    if after and (
        last := connection.scalar(select(people.c.words).where(people.c.id == checked_number(after)))
    ):
        ids = ids.where(tuple_(people.c.words, people.c.id) > (last, after))
    return list(connection.scalars(ids))


def totals(connection: Connection) -> Totals:
    def count(rows: Select[Any]) -> int:
        return connection.execute(
            rows.with_only_columns(func.count(), maintain_column_froms=True)
        ).scalar_one()

    stored = count(select(faces))
    return Totals(
        people=count(select(people).where(IN_USE)),
        photos=count(select(photos)),
        faces=stored,
        unnamed=stored - count(select(names)),
        conflicts=count(select(claims).where(claims.c.state == "open")),
    )


def checked_number(number: int) -> int:
    if not 0 <= number < 2**31:
        raise WrongCall(f"{number} can be neither an id nor a count.")
    return number
