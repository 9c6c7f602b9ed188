"""The index inside PostgreSQL: a pgvector table for each space, whose rows go when their descriptors do."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import sqlalchemy as sql
from sqlalchemy import Column, Connection, ForeignKey, Integer, Select, Table, func, select, text

from facefolio.arrays import Floats, Ints, evenly, spans
from facefolio.gallery.db.database import Database
from facefolio.gallery.db.faces import all_face_ids
from facefolio.gallery.db.rows import ids_in
from facefolio.gallery.db.tables import descriptors
from facefolio.gallery.search.index.space import EXACT_UP_TO, Pool, Scan, Space
from facefolio.progress import Progress

WIDEST_GRAPH = 2_000  # pgvector's limit for an HNSW index.
MOST_FROM_GRAPH = 1_000  # The most rows that it gives from one walk of that graph.
_IS_BUILT = "SELECT indisvalid FROM pg_index WHERE indexrelid = to_regclass(%s)"


@dataclass(frozen=True, eq=False)
class ServerIndex:
    database: Database
    space: Space
    face_ids: Ints

    def count(self, pool: Pool | None) -> int:
        return len(self.face_ids if pool is None else pool.face_ids)

    def sample(self, count: int) -> dict[int, Floats]:
        wanted = evenly(self.face_ids, count).tolist()
        with self.database.reading() as connection:
            return dict(zip(wanted, self.space.load(connection, wanted), strict=True))

    def nearest(
        self, query: Floats, depth: int, pool: Pool | None, scan: Scan | None = None
    ) -> tuple[Ints, Floats]:
        """The ids and rows of the `depth` faces that the server finds nearest."""
        table, count = _table(self.space), self.count(pool)
        distance = table.c.vector.max_inner_product(query / np.sqrt(self.space.column_weights))
        found: Ints = np.empty(0, np.int32)
        with self.database.reading() as connection:
            if count > EXACT_UP_TO:
                connection.execute(text(f"SET LOCAL hnsw.ef_search = {MOST_FROM_GRAPH}"))
                nearest = np.array(
                    connection.scalars(
                        select(table.c.face_id).order_by(distance).limit(MOST_FROM_GRAPH)
                    ).all()
                )
                found = (nearest if pool is None else nearest[np.isin(nearest, pool.face_ids)])[:depth]
            if len(found) < min(depth, count):
                # The filter left too few of those. Ordering by `distance + 0` bypasses the HNSW index,
                # so the server scores every face that passes.
                exact = select(table.c.face_id).order_by(distance + 0, table.c.face_id).limit(depth)
                if pool is not None:
                    exact = exact.where(table.c.face_id.in_(_ids_of(pool)))
                found = ids_in(connection, exact)
            return found, self.space.load(connection, found)


def _ids_of(pool: Pool) -> Select[Any]:
    """Sent as one array, since there may be more ids than a statement can have parameters."""
    return select(func.unnest(sql.literal(pool.face_ids.tolist(), sql.ARRAY(Integer))))


def server_index(database: Database, space: Space, progress: Progress) -> ServerIndex:
    """Create the pgvector table, or add the faces that it lacks. If none, nothing is written."""
    table = _table(space)
    graph = f"{table.name}_graph"
    with database.reading() as connection:
        face_ids = all_face_ids(connection)
        has_table = _exists(connection, table.name)
        has_graph = connection.exec_driver_sql(_IS_BUILT, (graph,)).scalar()
        lacking = ids_in(connection, _lacking(space)) if has_table else face_ids
    if not has_table:
        with database.writing() as connection:
            connection.execute(text("CREATE EXTENSION IF NOT EXISTS vector"))
            table.create(connection, checkfirst=True)
            connection.execute(text(f"ALTER TABLE {table.name} ALTER vector SET STORAGE MAIN"))
    for span in spans(len(lacking), 2048):
        with database.writing() as connection:
            _fill(connection, space, lacking[span])
        progress("Indexing", span.stop, len(lacking))
    if len(face_ids) > EXACT_UP_TO and space.width <= WIDEST_GRAPH and not has_graph:
        _build_graph(database, table, graph)
    return ServerIndex(database, space, face_ids)


def _build_graph(database: Database, table: Table, name: str) -> None:
    """Others go on writing meanwhile. If another program is building it, this one does without."""
    with database.outside_transaction() as connection:
        if not connection.execute("SELECT pg_try_advisory_lock(hashtext(%s))", [name]).fetchone()[0]:
            return
        connection.execute("SET lock_timeout = 0")  # It waits for older transactions, such as an export.
        if connection.execute(_IS_BUILT, [name]).fetchone() == (False,):
            connection.execute(f"DROP INDEX CONCURRENTLY {name}")  # What an interrupted build left.
        definition = f"{name} ON {table.name} USING hnsw (vector vector_ip_ops)"
        connection.execute(f"CREATE INDEX CONCURRENTLY IF NOT EXISTS {definition}")


@cache
def _table(space: Space) -> Table:
    from pgvector.sqlalchemy import Vector

    return Table(
        f"vectors_{space.key}",
        sql.MetaData(),
        # A face's descriptors are renewed together, so a link to the first is a link to all.
        Column("descriptor_id", ForeignKey(descriptors.c.id, ondelete="CASCADE"), primary_key=True),
        Column("face_id", Integer, nullable=False, unique=True),
        Column("vector", Vector(space.width), nullable=False),
    )


def _exists(connection: Connection, name: str) -> bool:
    return connection.scalar(select(func.to_regclass(name))) is not None


def _lacking(space: Space) -> Select[Any]:
    indexed = sql.exists().where(_table(space).c.descriptor_id == descriptors.c.id)
    return select(descriptors.c.face_id).where(descriptors.c.kind_id == space.kinds[0], ~indexed)


def _fill(connection: Connection, space: Space, face_ids: Ints) -> None:
    query = _lacking(space).add_columns(descriptors.c.id).where(descriptors.c.face_id.in_(face_ids.tolist()))
    if links := connection.execute(query).all():
        # Half the weight goes into the rows, so that the graph links the faces that score high together.
        rows = space.load(connection, [link.face_id for link in links]) * np.sqrt(space.column_weights)
        values = [
            {"descriptor_id": link.id, "face_id": link.face_id, "vector": row}
            for link, row in zip(links, rows, strict=True)
        ]
        connection.execute(_table(space).insert(), values)
