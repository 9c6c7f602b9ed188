"""Searching only a likely part of the gallery, in the ways that the 1993 paper proposes."""

import numpy as np
from sqlalchemy import select

from facefolio.arrays import Ints
from facefolio.profiles.narrowing import EventClusters, GraphHierarchy, by_codes, by_cross_ratio
from facefolio.progress import Progress
from facefolio.scoring import Probe
from facefolio.search.describing import stored_codes
from facefolio.search.index.files import spans
from facefolio.search.index.space import Pool, Space
from facefolio.search.pooling import axes_of
from facefolio.search.snapshot import Snapshot
from facefolio.store.tables.entered import names

_SHARE = 0.25  # Of the faces that reach a stage, those that pass it.


def narrowed(
    snapshot: Snapshot,
    way: str,
    space: Space,
    probe: Probe,
    pool: Pool | None,
    least: int,
    progress: Progress,
) -> Pool:
    """The faces of the pool that are worth scoring: at least `least`, if it has so many."""
    face_ids, stored = stored_codes(snapshot, progress)
    rows: Ints = (
        np.arange(len(face_ids)) if pool is None else np.flatnonzero(np.isin(face_ids, pool.face_ids))
    )

    def keep() -> int:
        return max(int(_SHARE * len(rows)), least)

    if way == "codes":
        rows = by_codes(probe.face, stored, rows, keep())
    if way == "cascade":
        rows = by_cross_ratio(probe.face, stored, rows, least)
    if way in ("events", "cascade"):
        clusters = snapshot.remember("events", lambda: EventClusters(stored))
        rows = clusters.narrow(probe.face, rows, keep())
    if way in ("hierarchy", "cascade"):
        hierarchy = snapshot.remember(
            ("hierarchy", space), lambda: _hierarchy(snapshot, space, face_ids, progress)
        )
        graph = space.query(probe.vectors, probe.weights) @ axes_of(snapshot, space)
        rows = hierarchy.narrow(graph, rows, keep())
    return Pool(face_ids[rows])


def _hierarchy(snapshot: Snapshot, space: Space, face_ids: Ints, progress: Progress) -> GraphHierarchy:
    axes, graphs = axes_of(snapshot, space), np.empty((len(face_ids), space.width), np.float32)
    for span in spans(len(face_ids), 10_000):
        with snapshot.database.reading() as connection:
            graphs[span] = space.load(connection, face_ids[span]) @ axes
        progress("Reading the graphs", span.stop, len(face_ids))
    with snapshot.database.reading() as connection:
        person_of = dict(connection.execute(select(names.c.face_id, names.c.person_id)).all())
    return GraphHierarchy(graphs, np.array([person_of.get(face, -face) for face in face_ids.tolist()]))
