"""Telling what a database holds, and making the tables in an empty one."""

from pathlib import Path
from uuid import uuid4

from sqlalchemy import Column, Connection, MetaData, String, Table, insert, inspect, select

from facefolio.errors import GalleryError
from facefolio.store.tables import metadata
from facefolio.store.tables.computed import settings
from facefolio.store.tables.views import create_views

# The newest migration. They are numbered, so that a current gallery is opened without importing Alembic.
VERSION = max(file.name[:4] for file in (Path(__file__).parent / "migrations" / "versions").glob("[0-9]*.py"))

_version = Table("alembic_version", MetaData(), Column("version_num", String(32), primary_key=True))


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
    first = {"revision": "0", "erasures": "0", "gallery_id": uuid4().hex}
    connection.execute(insert(settings), [{"key": key, "value": value} for key, value in first.items()])
