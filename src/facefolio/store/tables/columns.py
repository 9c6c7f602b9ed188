"""The building blocks that the tables share."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Column,
    Dialect,
    Double,
    ForeignKey,
    Integer,
    MetaData,
    Table,
    Text,
    TypeDecorator,
)

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)

POINT_COLUMNS = [f"{point}_{axis}" for point in "abcdefg" for axis in "xy"]

# Python shows the undecodable bytes of a file name as lone surrogates, which no database takes.
_TO_PRIVATE_USE = {code: code + 0xF0000 for code in range(0xD800, 0xE000)}
_FROM_PRIVATE_USE = {private: code for code, private in _TO_PRIVATE_USE.items()}


class PathText(TypeDecorator[str]):
    """Any path that the system can hold, sorted by code point on both databases."""

    impl = Text().with_variant(Text(collation="C"), "postgresql")
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value if value is None or value.isascii() else value.translate(_TO_PRIVATE_USE)

    def process_result_value(self, value: str | None, dialect: Dialect) -> str | None:
        return value if value is None or value.isascii() else value.translate(_FROM_PRIVATE_USE)


def numbered(name: str, *parts: Any, many: bool = False) -> Table:
    """A table with an id that is never used twice, since scripts, indexes and the history hold ids."""
    number = BigInteger().with_variant(Integer, "sqlite") if many else Integer()
    return Table(name, metadata, Column("id", number, primary_key=True), *parts, sqlite_autoincrement=True)


def owner(name: str, table: str, **options: Any) -> Column[int]:
    """A link to the row that this one goes with, and is deleted with."""
    return Column(name, Integer, ForeignKey(f"{table}.id", ondelete="CASCADE"), nullable=False, **options)


def required(kind: Any, *names: str) -> list[Column[Any]]:
    return [Column(name, kind, nullable=False) for name in names]


def box() -> list[Column[Any]]:
    return required(Integer, "page", "x", "y", "w", "h")


def seven_points() -> list[Column[Any]]:
    return required(Double, *POINT_COLUMNS)
