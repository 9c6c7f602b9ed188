"""Databases take a limited number of values in one statement."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Connection, Row, Select

T = TypeVar("T")


def chunks(items: Iterable[T], size: int = 10_000) -> Iterator[list[T]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


def rows_among(
    connection: Connection, query: Select[Any], column: ColumnElement[Any], values: Iterable[object]
) -> Iterator[Row[Any]]:
    """The rows of a query whose `column` holds one of any number of values."""
    for chunk in chunks(values):
        yield from connection.execute(query.where(column.in_(chunk))).all()
