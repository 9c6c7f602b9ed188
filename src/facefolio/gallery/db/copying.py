"""One state of a gallery for a long read, without making writers wait for it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sqlalchemy import Connection, Table

from facefolio.gallery.db.database import Database
from facefolio.gallery.db.tables import (
    crops,
    descriptors,
    measurements,
    metadata,
    points,
    settings,
    thumbnails,
)

_ROWS_AT_ONCE = 2000
# Nearly all of a gallery's bytes. Rows of the first two are never updated, and whenever a row of the
# others changes, its face gets new descriptors.
_NEVER_UPDATED = descriptors, thumbnails
_OF_A_FACE = crops, points, measurements


@contextmanager
def steady_reading(database: Database, scratch: Path) -> Iterator[Connection]:
    """PostgreSQL's readers hold up nobody. A SQLite file is first copied, into a folder under `scratch`."""
    if database.is_postgres:
        with database.reading() as connection:
            yield connection
        return
    with (
        TemporaryDirectory(prefix=".facefolio-", dir=scratch) as folder,
        closing(Database(Path(folder, "copy.db"))) as copy,
    ):
        copy.create()
        with database.outside_transaction() as source:
            _copy(source.cursor(), copy.label)
        with copy.reading() as connection:
            yield connection


def _copy(cursor: Any, target: str) -> None:
    """The bulk in short transactions; then, in one, the small tables and what has changed meanwhile."""
    cursor.execute("PRAGMA foreign_keys = OFF")
    cursor.execute("ATTACH ? AS copy", [target])
    for setting in ("journal_mode = OFF", "synchronous = OFF", "secure_delete = OFF"):
        cursor.execute(f"PRAGMA copy.{setting}")
    first = {table: _last_key(cursor, table) for table in (*_NEVER_UPDATED, *_OF_A_FACE)}
    for table, last in first.items():
        for start in range(0, last, _ROWS_AT_ONCE):
            _copy_rows(
                cursor,
                table,
                f"{_key(table)} > {start} AND {_key(table)} <= {min(start + _ROWS_AT_ONCE, last)}",
            )
    cursor.execute("BEGIN")
    for table in metadata.sorted_tables:
        if table not in first and table is not settings:
            _copy_rows(cursor, table, "1")
    renewed = f"face_id IN (SELECT face_id FROM main.descriptors WHERE id > {first[descriptors]})"
    for table in _OF_A_FACE:
        cursor.execute(
            f"DELETE FROM copy.{table.name} WHERE {renewed} OR face_id NOT IN (SELECT id FROM main.faces)"
        )
        _copy_rows(cursor, table, renewed)
    for table in _NEVER_UPDATED:
        cursor.execute(
            f"DELETE FROM copy.{table.name} WHERE id IN ({_ids('copy', table)} EXCEPT {_ids('main', table)})"
        )
        _copy_rows(cursor, table, f"id IN ({_ids('main', table)} EXCEPT {_ids('copy', table)})")
    cursor.execute("DELETE FROM copy.sqlite_sequence")
    cursor.execute("INSERT INTO copy.sqlite_sequence SELECT * FROM main.sqlite_sequence")
    cursor.execute("COMMIT")


def _key(table: Table) -> str:
    return next(iter(table.primary_key)).name


def _ids(schema: str, table: Table) -> str:
    return f"SELECT id FROM {schema}.{table.name}"


def _last_key(cursor: Any, table: Table) -> int:
    return cursor.execute(f"SELECT max({_key(table)}) FROM main.{table.name}").fetchall()[0][0] or 0


def _copy_rows(cursor: Any, table: Table, which: str) -> None:
    """By name, since a migrated table has its columns in another order."""
    columns = ", ".join(f'"{column.name}"' for column in table.c)
    cursor.execute(
        f"INSERT OR REPLACE INTO copy.{table.name} ({columns}) "
        f"SELECT {columns} FROM main.{table.name} WHERE {which}"
    )
