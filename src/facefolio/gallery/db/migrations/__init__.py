"""Bringing an older gallery up to this release's format. Only this package imports Alembic."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection

from facefolio.gallery.db.views import create_views, drop_views


def configuration(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return config


def upgrade(connection: Connection) -> None:
    """Views hold no data, so they are made anew instead of being migrated."""
    drop_views(connection)
    command.upgrade(configuration(connection), "head")
    create_views(connection)
