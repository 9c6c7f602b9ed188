"""All that differs between SQLite and PostgreSQL when connecting, and what their errors mean."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Self, TypeVar

from sqlalchemy import URL, Connection, Engine, QueuePool, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from facefolio.errors import GalleryError, WrongCall
from facefolio.pictures.folders import as_typed

T = TypeVar("T")

PATIENCE = 30  # Seconds that a transaction waits for its turn.
_MOMENT = 0.2
# Deleted rows are overwritten, and no row is ever written to the system's temporary folder.
_SETTINGS = "secure_delete = ON", "temp_store = MEMORY", "cache_size = -16000"

_BUSY = f"is busy: another program has held it for {PATIENCE} seconds. Try again when that has finished"
_READ_ONLY = "is read-only, so nothing was changed"
_FULL = "cannot grow, because the disk is full. What was stored before is safe: make room and run this again"
# By SQLite's primary result code, or PostgreSQL's SQLSTATE.
_CAUSES: dict[int | str, str] = {
    sqlite3.SQLITE_BUSY: _BUSY,
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_IOERR: "met a disk error: is the disk full or unplugged? What was stored before is safe",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened: check that it is a file, and its permissions",
    sqlite3.SQLITE_NOTADB: "is not a facefolio gallery, and was left as it is",
    sqlite3.SQLITE_CORRUPT: "is damaged. Restore it from a backup or an archive",
    "55P03": _BUSY,
    "25006": _READ_ONLY,
    "42501": "does not allow this to your database role, so nothing was changed",
    "53100": _FULL,
}


def url_of(location: str | os.PathLike[str]) -> URL:
    """The URL for a file path, a sqlite:/// URL or a postgresql:// URL."""
    text = os.fspath(location)
    if "://" not in text and not text.startswith(("postgres:", "postgresql:")):
        return URL.create("sqlite", database=os.path.realpath(as_typed(text)))
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        raise WrongCall("The gallery's URL should look like postgresql://USER@HOST:PORT/DATABASE.") from None
    if url.get_backend_name() == "sqlite" and url.database:
        return url_of(url.database)
    if url.get_backend_name() not in ("postgresql", "postgres"):
        raise WrongCall(f"A gallery is a file or a postgresql:// URL, not {url.drivername}://.")
    if "@" in f"{url.host}{url.database}":
        raise WrongCall("In the gallery's URL, write an @ in the password as %40.")
    return url.set(drivername="postgresql+psycopg")


def label_of(url: URL) -> str:
    """How the gallery is named in messages: never with a password."""
    if url.drivername == "sqlite":
        return str(url.database)
    return URL.create("postgresql", url.username, None, url.host, url.port, url.database).render_as_string()


def engine_for(url: URL, *, foreign_keys: bool = True) -> Engine:
    """Nothing is opened until the first transaction."""
    return _sqlite_engine(url, foreign_keys) if url.drivername == "sqlite" else _postgres_engine(url)


@contextmanager
def outside_transaction(engine: Engine) -> Iterator[Any]:
    """The driver's own connection, for statements that no transaction may hold. It is not used again."""
    with (
        explaining_errors(engine.url, engine.dialect.loaded_dbapi.Error),
        closing(engine.raw_connection()) as pooled,
    ):
        connection = pooled.driver_connection
        pooled.detach()
        if engine.dialect.name == "postgresql":
            connection.autocommit = True  # type: ignore[union-attr]
        yield connection


def copy_file(connection: sqlite3.Connection, copy: Path) -> None:
    """A compact copy of a SQLite database, which only its owner can read."""
    copy.unlink(missing_ok=True)
    copy.touch(mode=0o600)
    connection.cursor().execute("VACUUM INTO ?", [str(copy)])


def rewrite_file(engine: Engine, draft: Path) -> None:
    """VACUUM by way of `draft`. SQLite's own would copy the gallery to the system's temporary folder."""
    with outside_transaction(engine) as connection:
        # The lock is taken in the ordinary way, and then held until the connection closes.
        for statement in ("BEGIN EXCLUSIVE", "PRAGMA locking_mode = EXCLUSIVE", "COMMIT"):
            connection.cursor().execute(statement)
        try:
            copy_file(connection, draft)
            with closing(sqlite3.connect(draft)) as compact:
                compact.backup(connection)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def explaining_errors(url: URL, driver_error: type[Exception] = sqlite3.Error) -> Iterator[None]:
    try:
        yield
    except (DBAPIError, sqlite3.Error, driver_error) as error:
        cause = getattr(error, "orig", error)
        code = getattr(cause, "sqlstate", None) or getattr(cause, "sqlite_errorcode", 0) & 0xFF
        meaning = _CAUSES.get(code) or f"cannot be used: {str(cause).partition(chr(10))[0]}"
        raise GalleryError(f"The gallery {label_of(url)} {meaning}.") from cause


def _retry_while_locked(attempt: Callable[..., T], *arguments: Any) -> T:
    """Wait for a locked file a moment at a time, because SQLite's own wait is deaf to Ctrl-C."""
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            return attempt(*arguments)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise


class _WaitingCursor(sqlite3.Cursor):
    def execute(self, sql: str, parameters: Any = (), /) -> Self:
        return _retry_while_locked(super().execute, sql, parameters)


class _WaitingConnection(sqlite3.Connection):
    def cursor(self, factory: Any = _WaitingCursor) -> Any:
        return super().cursor(factory)

    def commit(self) -> None:
        _retry_while_locked(super().commit)


def _sqlite_engine(url: URL, foreign_keys: bool) -> Engine:
    """The file keeps SQLite's rollback journal: a write-ahead log is unsafe on a network drive."""

    def connect() -> sqlite3.Connection:
        connection = sqlite3.connect(
            str(url.database),
            _MOMENT,
            isolation_level=None,
            check_same_thread=False,
            factory=_WaitingConnection,
        )
        for setting in (f"foreign_keys = {foreign_keys}", *_SETTINGS):
            connection.cursor().execute(f"PRAGMA {setting}")
        return connection

    engine = create_engine(url, creator=connect, poolclass=QueuePool, max_overflow=-1)

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # Python's driver would leave reads and schema changes outside the transaction.
        connection.connection.cursor().execute("BEGIN")

    return engine


def _postgres_engine(url: URL) -> Engine:
    defaults = {"connect_timeout": "10", "options": f"-c lock_timeout={PATIENCE}s"}
    try:
        return create_engine(url.set(query=defaults | dict(url.query)), pool_pre_ping=True, max_overflow=40)
    except ImportError:
        raise GalleryError("PostgreSQL needs an extra: pip install 'facefolio[postgres]'.") from None
