"""Bringing an older gallery up to this release's format. Only this package imports Alembic."""

from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from sqlalchemy import JSON, Connection, MetaData, Table, event

from facefolio.gallery.db.tables import PathText
from facefolio.gallery.db.views import create_views, drop_views


def configuration(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return config


def create_as_released(connection: Connection, version: str) -> list[Table]:
    """Make the empty tables of an earlier format, and return those that an archive holds."""
    command.upgrade(configuration(connection), version)
    reflected = MetaData()

    @event.listens_for(reflected, "column_reflect")
    def restore_type(inspector: object, table: Table, column: dict[str, Any]) -> None:
        """What these two types do in Python leaves no trace in the database."""
        if column["name"] == "path":
            column["type"] = PathText()
        elif isinstance(column["type"], JSON):
            column["type"] = JSON(none_as_null=True)

    reflected.reflect(connection)
    return [table for table in reflected.sorted_tables if table.name not in ("settings", "alembic_version")]


def upgrade(connection: Connection) -> None:
    """Views hold no data, so they are made anew instead of being migrated."""
    drop_views(connection)
    command.upgrade(configuration(connection), "head")
    create_views(connection)
