"""The 1993 paper's ways to set most of a large gallery aside before anything is scored."""

import numpy as np
from sqlalchemy import select

from facefolio.arrays import Floats, Ints, spans
from facefolio.description import codes
from facefolio.description.likelihood import evidence_table, is_among, lies_near
from facefolio.faces.face import Face
from facefolio.gallery.db.tables import names
from facefolio.gallery.search.index.space import Pool, Space
from facefolio.gallery.search.large_gallery.graphs import RandomGraphs, descend, grow
from facefolio.gallery.search.large_gallery.pooling import axes_of
from facefolio.gallery.search.snapshot import Snapshot
from facefolio.matchers.geometry import MEASUREMENTS, measure, norms, traits_of
from facefolio.progress import Progress
from facefolio.scoring import Probe
from facefolio.statistics.attributes import thirds
from facefolio.statistics.events import cluster

_CROSS_RATIO = MEASUREMENTS.index("cross ratio")
_TOLERANCE = 2  # Standard deviations of the difference between two photos of one person.
_CLUSTERS = 32


def code_of(face: Face) -> codes.Codes:
    return codes.stack([codes.pack(measure(face), traits_of(face), face.quality.marks)])


def _likeliest(rows: Ints, evidence: Floats, keep: int) -> Ints:
    """The `keep` rows with the most evidence. Ties stay, so a cluster is never cut in two."""
    return rows if keep >= len(rows) else rows[evidence >= np.partition(evidence, -keep)[-keep]]


def by_codes(face: Face, stored: codes.Codes, rows: Ints, keep: int) -> Ints:
    """Screening on the codes alone. An unknown value, on either side, counts neither for nor against."""
    claims = list(map(lies_near, MEASUREMENTS, codes.deviations(code_of(face))[0].tolist()))
    claims += [is_among(name, [value]) for name, value in traits_of(face).items() if value]
    return _likeliest(rows, codes.total(stored[rows], evidence_table(claims)), keep)


def by_cross_ratio(face: Face, stored: codes.Codes, rows: Ints, keep: int) -> Ints:
    """The rows whose cross ratio is near the query's. The threshold is widened if it leaves too few."""
    gaps = np.zeros((len(codes.ATTRIBUTES), 16))
    gaps[_CROSS_RATIO, : codes.UNKNOWN] = abs(
        codes.DEVIATIONS - codes.deviations(code_of(face))[0, _CROSS_RATIO]
    )
    threshold = _TOLERANCE * 2**0.5 * (norms().noise / norms().spread)[_CROSS_RATIO]
    return _likeliest(rows, -np.maximum(codes.total(stored[rows], gaps), threshold), keep)


class EventClusters:
    """A gallery clustered by the values that depend on each other in it."""

    def __init__(self, stored: codes.Codes) -> None:
        events = thirds(codes.unpack(stored))
        self._rules = cluster(events, _CLUSTERS)
        self._clusters = self._rules.assign(events)

    def narrow(self, face: Face, rows: Ints, keep: int) -> Ints:
        (evidence,) = self._rules.evidence(thirds(codes.unpack(code_of(face))))
        return _likeliest(rows, evidence[self._clusters[rows]], keep)


class GraphHierarchy:
    """A gallery as a hierarchy of random graphs, whose leaves are people."""

    def __init__(self, graphs: Floats, people: Ints) -> None:
        self._people = np.unique(people, return_inverse=True)[1]
        self._top = grow(RandomGraphs.of(graphs).merged(self._people))

    def narrow(self, graph: Floats, rows: Ints, keep: int) -> Ints:
        faces_of = np.bincount(self._people[rows], minlength=len(self._people))
        reached = np.zeros(len(faces_of), bool)
        for leaf in descend(self._top, graph):
            reached[leaf] = True
            if (keep := keep - int(faces_of[leaf].sum())) <= 0:
                break
        return rows[reached[self._people[rows]]]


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
    face_ids, stored = snapshot.codes(progress)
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
        graph = space.join(probe.vectors) @ axes_of(snapshot, space)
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
