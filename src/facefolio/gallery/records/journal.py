"""Every change to a record goes through a step, which notes the row before and after so it can be undone."""

import getpass
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from typing import Any, NamedTuple, TypeAlias

from sqlalchemy import Connection, Delete, Insert, Select, Table, Update, bindparam, select

from facefolio.gallery.db.tables import changes, people, steps
from facefolio.gallery.records.text import clean_name

Row: TypeAlias = dict[str, Any]


class Step:
    """One decision, or one whole `add` or `import`. It enters the history with its first change."""

    def __init__(self, connection: Connection, action: str, by: str | None = None) -> None:
        self.connection = connection  # A long step is handed each new transaction.
        self.action = action
        self.by = clean_name(by) if by else _login_name()
        self.id: int | None = None
        self.changed = 0

    def put(self, table: Table, **values: Any) -> bool:
        """Insert the row with this key, or change these of its values. Returns whether anything changed."""
        before = read_row(self.connection, table, values)
        after = dict.fromkeys(table.c.keys()) | (before or {}) | values
        if after == before:
            return False
        write_row(self.connection, table, before, after)
        if before and before.get("person_id") != after.get("person_id"):
            # Each change concerns one person, so that erasing someone takes exactly their part of it.
            self._note(table, before, None)
            before = None
        self._note(table, before, after)
        return True

    def remove(self, table: Table, **match: Any) -> list[Row]:
        """Delete the rows with these values, and return them."""
        rows = [dict(row) for row in self.connection.execute(select(table).filter_by(**match)).mappings()]
        for row in rows:
            write_row(self.connection, table, row, None)
            self._note(table, row, None)
        return rows

    def new_person(self, **values: Any) -> int:
        person_id: int = self.connection.execute(people.insert().returning(people.c.id), values).scalar_one()
        self._note(people, None, {"id": person_id, **values})
        return person_id

    def _note(self, table: Table, before: Row | None, after: Row | None) -> None:
        if self.id is None:
            now = datetime.now(UTC).isoformat(timespec="seconds")
            step = {"action": self.action, "decided_at": now, "decided_by": self.by}
            self.id = self.connection.execute(steps.insert().returning(steps.c.id), step).scalar_one()
        row = after or before or {}
        links = {link: row.get(link) for link in ("person_id", "photo_id", "face_id")}
        if table is people:
            links["person_id"] = row["id"]
        change = {"step_id": self.id, "table_name": table.name, "before": before, "after": after}
        self.connection.execute(_statements(changes).insert, change | links)
        self.changed += 1


def read_row(connection: Connection, table: Table, key: Mapping[str, Any]) -> Row | None:
    row = connection.execute(_statements(table).read, _key(table, key)).mappings().first()
    return None if row is None else dict(row)


def write_row(connection: Connection, table: Table, before: Row | None, after: Row | None) -> None:
    statements = _statements(table)
    if before is None:
        connection.execute(statements.insert, after)
    elif after is None:
        connection.execute(statements.delete, _key(table, before))
    else:
        connection.execute(statements.update, after | _key(table, before))


class _Statements(NamedTuple):
    read: Select[Any]
    insert: Insert
    update: Update
    delete: Delete


@cache
def _statements(table: Table) -> _Statements:
    """Built once, since building a statement costs more than running it."""
    by_key = [column == bindparam(f"key_{column.name}") for column in table.primary_key]
    return _Statements(
        select(table).where(*by_key),
        table.insert(),
        table.update().where(*by_key),
        table.delete().where(*by_key),
    )


def _key(table: Table, row: Mapping[str, Any]) -> Row:
    return {f"key_{column.name}": row[column.name] for column in table.primary_key}


def _login_name() -> str | None:
    with suppress(KeyError, OSError):  # A container may run as a user without a name.
        return getpass.getuser()
    return None
