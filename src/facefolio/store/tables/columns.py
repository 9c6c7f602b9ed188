"""The building blocks that the tables share."""

from typing import Any

from sqlalchemy import Column, Double, ForeignKey, Integer, MetaData, Table

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)


def numbered(name: str, *parts: Any) -> Table:
    """A table with an id that is never used twice, since scripts, indexes and the history hold ids."""
    return Table(name, metadata, Column("id", Integer, primary_key=True), *parts, sqlite_autoincrement=True)


def owner(name: str, table: str, **options: Any) -> Column[int]:
    """A link to the row that this one goes with, and is deleted with."""
    return Column(name, Integer, ForeignKey(f"{table}.id", ondelete="CASCADE"), nullable=False, **options)


def required(kind: Any, *names: str) -> list[Column[Any]]:
    return [Column(name, kind, nullable=False) for name in names]


def box() -> list[Column[Any]]:
    return required(Integer, "page", "x", "y", "w", "h")


def seven_points() -> list[Column[Any]]:
    return required(Double, *(f"{point}_{axis}" for point in "abcdefg" for axis in "xy"))
