"""A table's rows as JSON Lines and back, the same on every database."""

import base64
import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from sqlalchemy import JSON, Column, Connection, LargeBinary, Table, TypeDecorator, func, select, text

from facefolio.gallery.db.rows import chunks

BATCH = 500


def all_rows(connection: Connection, table: Table) -> Iterable[Any]:
    return connection.execute(
        select(table).order_by(*table.primary_key), execution_options={"yield_per": BATCH}
    )


def dump_rows(connection: Connection, table: Table) -> Iterator[bytes]:
    for row in all_rows(connection, table):
        yield json.dumps(as_json(row._asdict())).encode() + b"\n"


def as_json(row: Mapping[str, Any]) -> dict[str, Any]:
    """With binary columns in base64."""
    return {
        name: base64.b64encode(value).decode() if isinstance(value, bytes) else value
        for name, value in row.items()
    }


def from_json(table: Table, row: Mapping[str, Any]) -> dict[str, Any]:
    """The reverse. A row from the history of an earlier format lacks the newer columns, which are NULL."""
    return {column.name: _value(column, row.get(column.name)) for column in table.c}


def load_rows(connection: Connection, table: Table, rows: Iterable[dict[str, Any]]) -> Iterator[int]:
    """Insert rows that `parse_row` gave, and yield the size of each batch."""
    for batch in chunks(rows, BATCH):
        connection.execute(table.insert(), batch)
        yield len(batch)


def parse_row(table: Table, line: bytes) -> dict[str, Any]:
    """Raises ValueError for anything that the table could not have held: SQLite would take it all."""
    row = json.loads(line)
    if not isinstance(row, dict) or row.keys() != set(table.c.keys()):
        raise ValueError(f"a row of {table.name} has other columns than the table")
    return from_json(table, row)


def last_id(connection: Connection, table: Table) -> int:
    """The highest id that the table ever gave out."""
    if connection.dialect.name == "postgresql":
        return (
            connection.scalar(
                select(func.pg_sequence_last_value(func.pg_get_serial_sequence(table.name, "id")))
            )
            or 0
        )
    return (
        connection.scalar(text("SELECT seq FROM sqlite_sequence WHERE name = :name"), {"name": table.name})
        or 0
    )


def continue_after(connection: Connection, table: Table, last: int) -> None:
    """Make the table's new ids follow `last`, and every id that it holds."""
    if not (last := max(last, connection.scalar(select(func.max(table.c.id))) or 0)):
        return
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.setval(func.pg_get_serial_sequence(table.name, "id"), last)))
    else:
        connection.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), {"name": table.name})
        connection.execute(
            text("INSERT INTO sqlite_sequence VALUES (:name, :last)"), {"name": table.name, "last": last}
        )


def _value(column: Column[Any], value: object) -> object:
    if value is None or isinstance(column.type, JSON):
        return value
    if isinstance(column.type, LargeBinary) and isinstance(value, str):
        return base64.b64decode(value, validate=True)
    kind = str if isinstance(column.type, TypeDecorator) else column.type.python_type
    if type(value) is int and kind is float:
        return float(value)
    if type(value) is not kind:
        raise ValueError(f"{column} cannot hold {value!r:.40}")
    return value
