"""Reading and writing many rows at once."""

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from itertools import islice
from typing import Any, TypeAlias, TypeVar

import numpy as np
from sqlalchemy import (
    ARRAY,
    BigInteger,
    Column,
    ColumnElement,
    CompoundSelect,
    Connection,
    Dialect,
    FunctionElement,
    Insert,
    Integer,
    Select,
    Table,
    Text,
    TypeDecorator,
    bindparam,
    cast,
    func,
    select,
)
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler

from facefolio.arrays import Ints
from facefolio.errors import WrongCall

T = TypeVar("T")
Query: TypeAlias = "Select[*tuple[Any, ...]]"


def chunks(items: Iterable[T], size: int = 10_000) -> Iterator[list[T]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


def rows_among(
    connection: Connection,
    query: Query,
    column: ColumnElement[Any],
    values: Iterable[object],
    **parameters: object,
) -> Iterator[Any]:
    """The rows of a query whose `column` holds one of any number of values."""
    for chunk in chunks(values):
        yield from connection.execute(_among(query, column), {"among": chunk, **parameters}).all()


@lru_cache(maxsize=64)  # Building a statement costs more than running it on a few rows.
def _among(query: Query, column: ColumnElement[Any]) -> Query:
    # SQLite would not carry the test for an array into a subquery.
    if isinstance(column, Column) and isinstance(column.type, Integer) and isinstance(column.table, Table):
        return query.where(is_among(column, "among"))
    return query.where(column.in_(bindparam("among", expanding=True)))


def is_among(
    column: ColumnElement[int], name: str = "ids", ids: list[int] | None = None
) -> ColumnElement[bool]:
    """IN, for a parameter that is a list of ids. It goes as one array, so the statement is prepared once."""
    return _IsAmong(column, bindparam(name, ids, _IdList, required=ids is None)).as_comparison(1, 2)


class _IdList(TypeDecorator[Any]):
    impl = Text().with_variant(ARRAY(BigInteger), "postgresql")
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> Any:
        return json.dumps(value, default=int) if dialect.name == "sqlite" else value


class _IsAmong(FunctionElement[bool]):
    inherit_cache = True


@compiles(_IsAmong)
def _is_among_as_sql(test: _IsAmong, compiler: SQLCompiler, **options: Any) -> str:
    form = "{} IN (SELECT value FROM json_each({}))" if compiler.dialect.name == "sqlite" else "{} = ANY({})"
    return form.format(*(compiler.process(part, **options) for part in test.clauses))


def is_id(number: int) -> bool:
    """Whether both databases can hold this number in an id column."""
    return 0 < number < 2**31


def ids_in(connection: Connection, query: Select[Any] | CompoundSelect[Any]) -> Ints:
    """The numbers in a query's first column, ascending."""
    ids = numbers_in(connection.execute(select(joined(query.subquery().c[0]))).scalar_one())
    return np.sort(ids.astype(np.int32))


def number_columns(connection: Connection, query: Query) -> list[Ints]:
    """A query's whole numbers. Each column comes as one text, which is five times as fast as rows."""
    return list(map(numbers_in, connection.execute(select(*map(joined, query.subquery().c))).one()))


def joined(column: ColumnElement[Any], separator: str = ",") -> ColumnElement[str]:
    """All values of a column as one text."""
    return func.coalesce(func.aggregate_strings(cast(column, Text), separator), "")


def numbers_in(text: str) -> Ints:
    return np.fromstring(text, np.int64, sep=",")


def insert_row(connection: Connection, table: Table, values: Mapping[str, Any]) -> int:
    """Returns the new id. Not by RETURNING, which SQLite lacks before 3.35."""
    key = connection.execute(_insert(table), values).inserted_primary_key
    assert key is not None
    return int(key[0])


@cache
def _insert(table: Table) -> Insert:
    return table.insert()


def checked_number(number: int) -> int:
    if not 0 <= number < 2**31:
        raise WrongCall(f"{number} can be neither an id nor a count.")
    return number
