"""Opening, creating and migrating a gallery, and its transactions."""

import hashlib
import logging
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

from platformdirs import user_data_path
from sqlalchemy import (
    Column,
    Connection,
    Engine,
    Integer,
    MetaData,
    String,
    Table,
    Text,
    cast,
    func,
    insert,
    inspect,
    select,
    update,
)

from facefolio.errors import GalleryError, NotFound
from facefolio.gallery.db import engines
from facefolio.gallery.db.added_folders import UPLOADS, folder_id, move_files, upload_folders
from facefolio.gallery.db.tables import files, metadata, settings
from facefolio.gallery.db.views import create_views

# Each format is a migration. They are numbered, so that a current gallery is opened without Alembic.
VERSIONS = [file.name[:4] for file in (Path(__file__).parent / "migrations" / "versions").glob("[0-9]*.py")]
VERSION = max(VERSIONS)
SCRATCH = "scratch"  # The gallery's own folder for copies of it that are in the making.

_SCHEMA = "facefolio_backup"
_version = Table("alembic_version", MetaData(), Column("version_num", String(32), primary_key=True))

log = logging.getLogger("facefolio")


class Database:
    """A SQLite file or a PostgreSQL database. Threads may share one.

    Writers take turns, on both. Keep transactions short and never nest them: on SQLite a commit
    waits for every reader.
    """

    def __init__(self, location: str | os.PathLike[str] | None = None) -> None:
        data = user_data_path("facefolio", appauthor=False)
        self.url = engines.url_of(location or os.environ.get("FACEFOLIO_GALLERY") or data / "gallery.db")
        self.is_postgres = self.url.get_backend_name() == "postgresql"
        self.label = engines.label_of(self.url)
        # The gallery's own folder, for uploads, indexes and backups. `own_folder` makes it.
        if self.is_postgres:
            self.folder = data.resolve() / "servers" / hashlib.sha256(self.label.encode()).hexdigest()[:16]
        else:
            self.folder = Path(f"{self.label}-files")
        self._engine = engines.engine_for(self.url)
        self._opened = False

    def own_folder(self, name: str) -> Path:
        """A subfolder of `folder` that only the owner can enter, made if need be."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (self.folder / name).mkdir(mode=0o700, exist_ok=True)
        return self.folder / name

    @property
    def exists(self) -> bool:
        """Whether a gallery is there. An older one is migrated; anything else is a GalleryError."""
        if not self._opened and (self.is_postgres or _has_content(Path(self.label))):
            version = self._version()
            if version and version < VERSION:
                self._migrate(version)
            self._opened = version is not None
            if version and (self.folder / UPLOADS).is_dir():
                with suppress(GalleryError):  # A read-only gallery goes on with the former paths.
                    self._follow_uploads()
        return self._opened

    def create(self) -> None:
        """Make the gallery, unless it is there. It appears whole or not at all."""
        if self.exists:
            return
        with self._alone():
            if self.exists:
                return
            if self.is_postgres:
                with self._transaction(self._engine) as connection:
                    create(connection)
            else:
                self._create_file()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """A transaction that sees one state of the gallery throughout."""
        self._require()
        options = {"isolation_level": "REPEATABLE READ"} if self.is_postgres else {}
        with self._transaction(self._engine, **options) as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction that has the gallery to itself, and is kept whole or not at all."""
        self._require()
        with self._transaction(self._engine) as connection:
            # Writing this row first is what makes other writers wait.
            count_up(connection, "revision")
            yield connection

    def settings(self) -> dict[str, str]:
        """Straight from the driver, as every search asks for them."""
        self._require()
        with (
            engines.explaining_errors(self.url, self._engine.dialect.loaded_dbapi.Error),
            closing(self._engine.raw_connection()) as connection,
        ):
            (cursor := connection.cursor()).execute("SELECT key, value FROM settings")
            return dict(cursor.fetchall())

    def sweep(self, *derived: str) -> None:
        """Delete these own folders, and rewrite a SQLite file, whose unused space may keep deleted rows."""
        for name in (*derived, SCRATCH):
            try:
                shutil.rmtree(self.folder / name)
            except FileNotFoundError:
                continue
            except OSError as error:
                raise GalleryError(f"Delete {self.folder / name} yourself: {error.strerror}.") from error
        if not self.is_postgres:
            engines.rewrite_file(self._engine, self.own_folder(SCRATCH) / "compact.db")

    def outside_transaction(self) -> AbstractContextManager[Any]:
        """The driver's own connection, for long work that must not hold the gallery's lock."""
        self._require()
        return engines.outside_transaction(self._engine)

    def close(self) -> None:
        self._engine.dispose()

    def _require(self) -> None:
        if not self.exists:
            raise NotFound(f"There is no gallery at {self.label}. `facefolio add` makes one.")

    @contextmanager
    def _transaction(self, engine: Engine, **options: str) -> Iterator[Connection]:
        with engines.explaining_errors(self.url), engine.connect() as connection:
            if options:
                connection.execution_options(**options)
            with connection.begin():
                yield connection

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """Keep other processes from creating or migrating this gallery at the same time."""
        if self.is_postgres:
            with self._transaction(self._engine) as connection:
                connection.execute(select(func.pg_advisory_xact_lock(func.hashtext("facefolio"))))
                yield
            return
        from filelock import FileLock

        try:
            with FileLock(self.own_folder("") / "lock", mode=0o600):
                yield
        except OSError as error:
            raise GalleryError(f"Cannot write the gallery {self.label}: {error.strerror}.") from error

    def _create_file(self) -> None:
        draft = self.folder / "draft.db"
        draft.unlink(missing_ok=True)
        draft.touch(mode=0o600)
        engine = engines.engine_for(engines.url_of(draft))
        with self._transaction(engine) as connection:
            create(connection)
        engine.dispose()
        # SQLite would play a journal that a deleted gallery left behind into the new one.
        Path(f"{self.label}-journal").unlink(missing_ok=True)
        draft.replace(self.label)

    def _migrate(self, version: str) -> None:
        from facefolio.gallery.db.migrations import upgrade

        # Without foreign keys, since SQLite alters a table by dropping it, and the drop would cascade.
        engine = engines.engine_for(self.url, foreign_keys=False)
        with self._alone():
            if self._version() == version:  # Unless another process was first.
                log.warning("Backing up %s, and bringing it to this release's format.", self.label)
                if not self.is_postgres:
                    back_up_file(engine, self.own_folder("backups") / f"format-{version}.db")
                with self._transaction(engine) as connection:
                    count_up(connection, "revision")
                    if self.is_postgres:
                        back_up_tables(connection)
                    upgrade(connection)
        engine.dispose()

    def _follow_uploads(self) -> None:
        """If the gallery was moved or copied together with its folder, its uploads are there now."""
        uploads = (self.folder / UPLOADS).resolve()
        with self.reading() as connection:
            moved = [
                file
                for folder in upload_folders(connection)
                if folder.path != str(uploads)
                for file in connection.execute(select(files).filter_by(folder_id=folder.id))
                if (uploads / file.path).is_file()
            ]
        if moved:
            with self.writing() as connection:
                move_files(connection, moved, folder_id(connection, str(uploads)))

    def _version(self) -> str | None:
        with self._transaction(self._engine) as connection:
            return version_of(connection, self.label)


def count_up(connection: Connection, key: str) -> None:
    """`revision` tells any process that its caches are stale, and `erasures` that it must drop them."""
    following = cast(cast(settings.c.value, Integer) + 1, Text)
    connection.execute(update(settings).where(settings.c.key == key).values(value=following))


def _has_content(path: Path) -> bool:
    try:
        status = path.stat()
    except FileNotFoundError:
        return False
    except OSError as error:
        raise GalleryError(f"The gallery {path} cannot be opened: {error.strerror}.") from error
    if not stat.S_ISREG(status.st_mode):
        raise GalleryError(
            f"The gallery {path} cannot be opened: check that it is a file, such as gallery.db."
        )
    return status.st_size > 0


def version_of(connection: Connection, label: str) -> str | None:
    """The gallery's format, or None for an empty database."""
    tables = set(inspect(connection).get_table_names())
    if not tables:
        return None
    if not {_version.name, settings.name, "faces", "descriptor_kinds"} <= tables:
        raise GalleryError(f"{label} is not a facefolio gallery, and was left as it is.")
    version: str = connection.execute(select(_version.c.version_num)).scalar_one()
    if version > VERSION:
        raise GalleryError(
            f"{label} was made by a newer facefolio (format {version}; this one reads up to {VERSION}). "
            "It was left as it is: upgrade facefolio to open it."
        )
    return version


def create(connection: Connection) -> None:
    """The tables as the newest migration leaves them, made directly because that is quicker."""
    metadata.create_all(connection, checkfirst=False)
    create_views(connection)
    _version.create(connection)
    connection.execute(insert(_version).values(version_num=VERSION))
    first = {"revision": "0", "erasures": "0", "gallery_id": uuid4().hex, "identity": uuid4().hex}
    connection.execute(insert(settings), [{"key": key, "value": value} for key, value in first.items()])


def back_up_file(engine: Engine, backup: Path) -> None:
    draft = backup.with_suffix(".part")
    with engines.outside_transaction(engine) as connection:
        engines.copy_file(connection, draft)
    draft.replace(backup)


def back_up_tables(connection: Connection) -> None:
    drop_backed_up_tables(connection)
    connection.exec_driver_sql(f"CREATE SCHEMA {_SCHEMA}")
    for table in map(connection.dialect.identifier_preparer.quote, inspect(connection).get_table_names()):
        connection.exec_driver_sql(f"CREATE TABLE {_SCHEMA}.{table} AS TABLE {table}")


def drop_backed_up_tables(connection: Connection) -> None:
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(f"DROP SCHEMA IF EXISTS {_SCHEMA} CASCADE")


def state_of(database: Database) -> tuple[str, str]:
    """The lineage, which changes when nothing derived may be kept, and the revision."""
    values = database.settings()
    return f"{values['gallery_id']}/{values['erasures']}", values["revision"]


def identity(connection: Connection) -> str:
    """What tells this gallery from every other. Unlike its lineage, it goes along in an archive."""
    return str(connection.scalar(select(settings.c.value).filter_by(key="identity")))


def lineage(database: Database) -> str:
    return state_of(database)[0]
