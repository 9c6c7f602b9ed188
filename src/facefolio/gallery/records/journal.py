"""Every change to a record goes through a step, which notes the row before and after so it can be undone."""

import getpass
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from datetime import UTC, datetime
from functools import cache
from typing import Any, NamedTuple, TypeAlias

from sqlalchemy import Connection, Delete, Insert, Select, Table, Update, bindparam, event, select

from facefolio.gallery.db.dumps import as_json, from_json
from facefolio.gallery.db.rows import insert_row
from facefolio.gallery.db.tables import changes, faces, metadata, people, photos, steps
from facefolio.gallery.records.text import clean_name

Row: TypeAlias = dict[str, Any]

LINKS = {"person_id": people, "photo_id": photos, "face_id": faces}  # What a change can concern.
EDITS = select(steps.c.id).where(steps.c.action == "edit", ~steps.c.undone)  # Those that stand.
# Rows as they were before a person, or a sheet of theirs, changed or removed them.
CHANGED_BY_HAND = (
    select(changes.c.before)
    .join(steps)
    .where(changes.c.before.is_not(None), steps.c.action != "add", ~steps.c.undone)
)
_REMOVED_BY_HAND = CHANGED_BY_HAND.where(
    changes.c.photo_id == bindparam("id"),
    changes.c.table_name == bindparam("table"),
    changes.c.after.is_(None),
)

_deciding: ContextVar[tuple[str | None, list[int]]] = ContextVar("deciding")


@contextmanager
def deciding(by: str | None = None) -> Iterator[list[int]]:
    """Collect the ids of the steps that this thread or task stores meanwhile, for `Gallery.undo`.

    `by` is who decides, wherever a call does not say.
    """
    made: list[int] = []
    token = _deciding.set((by, made))
    try:
        yield made
    finally:
        _deciding.reset(token)


class Step:
    """One decision, or one whole `add` or `import`. It enters the history with its first change."""

    def __init__(
        self, connection: Connection, action: str, by: str | None = None, *, automatic: bool = False
    ) -> None:
        self.connection = connection  # A long step is handed each new transaction.
        self.action = action
        someone, self._made = _deciding.get((None, []))
        self.by = clean_name(by or someone or "") or _login_name()
        self.automatic = automatic  # Nobody asked for it, so a plain undo passes over it.
        self.at = datetime.now(UTC).isoformat(timespec="seconds")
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

    def insert(self, table: Table, **values: Any) -> int:
        """Add a row to a table that numbers its rows, and return its id."""
        values.pop("id", None)
        return self.insert_numbered(table, [values])[0]

    def insert_numbered(self, table: Table, rows: Sequence[Row]) -> list[int]:
        """The same for many rows."""
        ids = [insert_row(self.connection, table, row) for row in rows]
        empty = dict.fromkeys(table.c.keys())
        self._note_all(table, [(None, empty | row | {"id": i}) for row, i in zip(rows, ids, strict=True)])
        return ids

    def insert_all(self, table: Table, rows: Sequence[Row]) -> None:
        """Add many whole rows whose keys are new. Far quicker than one by one."""
        if rows:
            self.connection.execute(_statements(table).insert, rows)
            self._note_all(table, [(None, row) for row in rows])

    def remove(self, table: Table, **match: Any) -> list[Row]:
        """Delete the rows with these values, and return them."""
        rows = rows_with(self.connection, table, **match)
        for row in rows:
            write_row(self.connection, table, row, None)
            self._note(table, row, None)
        return rows

    def note_inserted(self, table: Table, **match: Any) -> None:
        """Make rows that were just inserted in another way part of the step."""
        for row in rows_with(self.connection, table, **match):
            self._note(table, None, row)

    def rely_on(self, table: Table, **match: Any) -> None:
        """Note these rows as they are, so that the steps which made them cannot be undone before this one."""
        self._note_all(table, [(row, row) for row in rows_with(self.connection, table, **match)])

    def _note(self, table: Table, before: Row | None, after: Row | None) -> None:
        self._note_all(table, [(before, after)])

    def _note_all(self, table: Table, pairs: Sequence[tuple[Row | None, Row | None]]) -> None:
        if not pairs:
            return
        if self.id is None:
            step = {
                "action": self.action,
                "decided_at": self.at,
                "decided_by": self.by,
                "automatic": self.automatic,
            }
            self.id = step_id = insert_row(self.connection, steps, step)
            event.listen(self.connection, "commit", lambda _: self._made.append(step_id), once=True)
        links = {link: "id" if table is owner else link for link, owner in LINKS.items()}
        noted = [
            {
                "step_id": self.id,
                "table_name": table.name,
                "before": before and as_json(before),
                "after": after and as_json(after),
                **{link: (after or before or {}).get(column) for link, column in links.items()},
            }
            for before, after in pairs
        ]
        self.connection.execute(_statements(changes).insert, noted)
        self.changed += len(noted)


def rows_with(connection: Connection, table: Table, **match: Any) -> list[Row]:
    return [dict(row) for row in connection.execute(_matching(table, *match), match).mappings()]


@cache
def _matching(table: Table, *columns: str) -> Select[Any]:
    return (
        select(table)
        .where(*(table.c[name] == bindparam(name) for name in columns))
        .order_by(*table.primary_key)
    )


def rewrite_history(connection: Connection, change: Any, rewrite: Callable[[Table, Row], Row]) -> None:
    """Alter the rows in a change as the present rows were altered, so that it can still be undone."""
    table = metadata.tables[change.table_name]
    rows = {
        side: row and as_json(rewrite(table, from_json(table, row)))
        for side, row in (("before", change.before), ("after", change.after))
    }
    if (rows["before"], rows["after"]) != (change.before, change.after):
        connection.execute(changes.update().filter_by(id=change.id), rows)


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


def removed_by_hand(connection: Connection, photo_id: int, table: Table) -> Sequence[Row]:
    """The rows that were taken from a photo, as they were."""
    return connection.scalars(_REMOVED_BY_HAND, {"id": photo_id, "table": table.name}).all()
