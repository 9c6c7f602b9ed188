"""Scoring each named person by all their photos together, as one random graph."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
from sqlalchemy import select

from facefolio.arrays import Floats
from facefolio.description import codes
from facefolio.gallery.db.rows import rows_among
from facefolio.gallery.db.tables import measurements, names
from facefolio.gallery.search.index.space import Space
from facefolio.gallery.search.large_gallery.graphs import RandomGraphs, graph_axes
from facefolio.gallery.search.ranking import Ranking
from facefolio.gallery.search.snapshot import Snapshot
from facefolio.scoring import Probe

POOLED_DEPTH = 100  # People with a face this far up the ranking are scored again.
_AXES_FROM = 300  # Faces. The gallery's first, so that later ones change no score.


def axes_of(snapshot: Snapshot, space: Space) -> Floats:
    """The rotation from this gallery's descriptors to attributed graphs."""

    def make() -> Floats:
        first = (
            select(measurements.c.face_id, measurements.c.code)
            .order_by(measurements.c.face_id)
            .limit(_AXES_FROM)
        )
        with snapshot.database.reading() as connection:
            face_ids, packed = zip(*connection.execute(first), strict=True)
            return graph_axes(space.load(connection, face_ids), codes.deviations(codes.stack(packed)))

    return snapshot.remember(("axes", space), make)


def pooled(
    snapshot: Snapshot,
    space: Space,
    probe: Probe,
    ranking: Ranking,
    itself: Collection[int | None],
) -> Ranking:
    """The ranking with each named face's score moved halfway to that of its person's random graph.

    `itself` holds the stored faces that are the query. They must not speak for their person. Filters are
    not applied to a person's photos, so that they change no score.
    """
    named = select(names.c.face_id, names.c.person_id)
    with snapshot.database.reading() as connection:
        rows = rows_among(connection, named, names.c.face_id, ranking.face_ids.tolist())
        person_of = {row.face_id: row.person_id for row in rows}
        theirs = rows_among(connection, named, names.c.person_id, set(person_of.values()))
        others = [tuple(row) for row in theirs if row.face_id not in itself]
        face_ids, people = np.array(others, np.int32).reshape(-1, 2).T
        if not others:
            return ranking
        descriptors = space.load(connection, face_ids)
    axes = axes_of(snapshot, space)
    graphs = RandomGraphs.of(descriptors @ axes).merged(people)
    query = space.join(probe.vectors) @ axes
    score_of = dict(zip(np.unique(people).tolist(), graphs.score(query).tolist(), strict=True))
    scores = np.array(
        [(own + score_of.get(person_of.get(face), own)) / 2 for face, own in ranking.by_face().items()]
    )
    order = np.argsort(-scores, kind="stable")
    return replace(ranking, face_ids=ranking.face_ids[order], scores=scores[order])
