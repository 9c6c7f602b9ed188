"""Databases take a limited number of values in one statement."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import Any, TypeAlias, TypeVar

from sqlalchemy import ColumnElement, Connection, Select, bindparam

T = TypeVar("T")
Query: TypeAlias = "Select[*tuple[Any, ...]]"


def chunks(items: Iterable[T], size: int = 10_000) -> Iterator[list[T]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


def rows_among(
    connection: Connection,
    query: Query,
    column: ColumnElement[Any],
    values: Iterable[object],
    **parameters: object,
) -> Iterator[Any]:
    """The rows of a query whose `column` holds one of any number of values."""
    for chunk in chunks(values):
        yield from connection.execute(_among(query, column), {"among": chunk, **parameters}).all()


@lru_cache(maxsize=64)  # Building a statement costs more than running it on a few rows.
def _among(query: Query, column: ColumnElement[Any]) -> Query:
    return query.where(column.in_(bindparam("among", expanding=True)))
