"""Faces clustered by person, and the clusters linked to those they resemble.

It is made from the faces alone, so it is saved, and outlasts any naming.
"""

from dataclasses import dataclass

import numpy as np
from sqlalchemy import func, select

from facefolio.arrays import Bools, Floats, Ints, evenly, spans, unit
from facefolio.faces.face import SEEN
from facefolio.gallery.db.rows import number_columns
from facefolio.gallery.db.tables import faces
from facefolio.gallery.search.index.space import Space
from facefolio.gallery.search.snapshot import Snapshot
from facefolio.parameters import load_parameters
from facefolio.progress import Progress, silent
from facefolio.scoring import COHORT_SIZE, Fusion
from facefolio.scoring.clustering import cluster, detached_cores, link_scales, nearest
from facefolio.scoring.keys import means_by, pair_keys
from facefolio.scoring.linking import PARAMETERS, Linker, can_link, is_poor, linking_matcher

FILE = "clusters.npz"
RULES = 5  # Raise this when the graph is made by other rules, so that a saved one is made again.
ONE_REMOVED_IN = 1_000  # Faces. A graph is used until more than that are gone.
CANDIDATES = 24  # The most alike clusters that each keeps.
# Set on FG-NET among old portraits. A neighbour weighs 1 if it could join, and 1/e of that SOFTNESS lower.
NEIGHBOURS, SOFTNESS, OWN_WEIGHT, STEPS = 8, 0.15, 0.4, 3


@dataclass(frozen=True, eq=False)
class Graph:
    made_from: str
    # One row per face.
    face_ids: Ints  # Ascending.
    vectors: Floats  # As float16.
    linkable: Bools
    clusters: Ints  # Its row below.
    cores: Ints
    detached: Bools  # Its core is far more alike within than it is like any other face of the cluster.
    in_album: Bools
    # One row per cluster.
    profiles: Floats  # Blended with their neighbours. An inner product is a likeness, 1 at the threshold.
    alike: Ints  # The clusters with the most alike profiles, best first ...
    likeness: Floats  # ... and how alike: infinitely, if only a shared picture keeps the two apart.

    def rows_of(self, face_ids: Ints) -> tuple[Ints, Bools]:
        """The rows of those of these faces that the graph has, and which of them those are."""
        rows = self.face_ids.searchsorted(face_ids).clip(max=len(self.face_ids) - 1)
        known = self.face_ids[rows] == face_ids
        return rows[known], known


def last_graph(snapshot: Snapshot) -> Graph | None:
    """As the last grouping left it, whatever was added since."""
    if kept := snapshot.kept.get("graph"):
        graph: Graph = kept[1]
        return graph
    return snapshot.file(FILE).read(Graph)


def current_graph(snapshot: Snapshot, progress: Progress = silent) -> Graph | None:
    """None if the gallery has no face."""
    matcher = linking_matcher(snapshot.size())
    if (space := snapshot.space([matcher], {matcher.name: 1}, progress)) is None:
        return None
    rules, stamp = f"{RULES} {load_parameters(PARAMETERS).digest} {matcher.version}", snapshot.stamp()
    made_from = f"{rules} {stamp.size} {stamp.newest}"

    def serves(graph: Graph) -> bool:
        """The evidence leaves out removed faces, so a few of them are not worth a large gallery's wait."""
        if not graph.made_from.startswith(f"{rules} "):
            return False
        size, newest = map(int, graph.made_from.split()[-2:])
        few_removed = 0 < size - stamp.size <= stamp.size // ONE_REMOVED_IN and stamp.newest <= newest
        return few_removed or graph.made_from == made_from

    def make() -> Graph:
        graph: Graph | None = snapshot.kept.get("graph", (None, None))[1]
        if graph and serves(graph):
            return graph
        if (graph := snapshot.file(FILE).read(Graph)) and serves(graph):
            return graph
        graph = _graph_of(snapshot, space, made_from, progress)
        snapshot.file(FILE).write(vars(graph))
        return graph

    return snapshot.keep("graph", made_from, make)


def _graph_of(snapshot: Snapshot, space: Space, made_from: str, progress: Progress) -> Graph:
    places = select(faces.c.id, faces.c.photo_id, func.abs(faces.c.page))
    flawed = select(*faces.c["id", "marks", "presence"]).where(
        (faces.c.marks != "") | (faces.c.presence < SEEN)
    )
    with snapshot.database.reading() as connection:
        face_ids, photo_ids, pages = number_columns(connection, places)
        order = np.argsort(face_ids, kind="stable")
        face_ids, pictures = face_ids[order].astype(np.int32), pair_keys(photo_ids, pages)[order]
        poor, linkable = np.zeros(len(face_ids), bool), np.ones(len(face_ids), bool)
        for face_id, marks, presence in connection.execute(flawed):
            row = face_ids.searchsorted(np.int32(face_id))
            poor[row], linkable[row] = is_poor(marks.split()), can_link(marks.split(), presence)
    vectors = np.empty((len(face_ids), space.width), np.float32)
    for span in spans(len(face_ids)):
        with snapshot.database.reading() as connection:
            vectors[span] = space.load(connection, face_ids[span])
        progress("Reading faces", span.stop, len(face_ids))
    sample = vectors[evenly(np.flatnonzero(linkable), COHORT_SIZE)] if linkable.any() else vectors[:1]
    linker = Linker(Fusion(space.names[0]), sample, len(vectors))
    return link_faces(linker, face_ids, vectors, pictures, poor, linkable, made_from, progress)


def link_faces(
    linker: Linker,
    face_ids: Ints,
    vectors: Floats,
    pictures: Ints,
    poor: Bools,
    linkable: Bools,
    made_from: str = "",
    progress: Progress = silent,
) -> Graph:
    """`vectors` holds their descriptors, and is overwritten."""
    margins = np.empty(len(vectors))
    for span in spans(len(vectors)):
        margins[span], vectors[span] = linker.margins(vectors[span]), linker.vectors(vectors[span])
    thresholds, kept = linker.thresholds(vectors, poor), vectors.astype(np.float16)
    labels, cores, in_album = cluster(
        vectors, np.where(linkable, thresholds, np.inf), margins, pictures, progress
    )
    first, clusters, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    means = means_by(clusters, kept)[1]
    thresholds = (np.bincount(clusters, thresholds) / sizes).astype(np.float32)
    scaled = means * (link_scales(means, thresholds) * linkable[first])[:, None]
    neighbours, links = nearest(scaled, NEIGHBOURS, progress)
    profiles = _blended(unit(means), neighbours, links) / np.sqrt(thresholds)[:, None]
    # What scores by its style must not seem as alike as a face that can be linked.
    profiles[~linkable[first]] /= 2
    alike, likeness = nearest(profiles, CANDIDATES, progress)
    rows, columns = np.nonzero(links >= 1)  # They would have joined, but that they share a picture.
    places, columns = np.nonzero(alike[rows] == neighbours[rows, columns, None])
    likeness[rows[places], columns] = np.inf
    clusters, detached = clusters.astype(np.int32), detached_cores(kept, labels, cores)
    return Graph(
        made_from, face_ids, kept, linkable, clusters, cores, detached, in_album, profiles, alike, likeness
    )


def _blended(means: Floats, neighbours: Ints, links: Floats) -> Floats:
    """Diffusion over the neighbours: the infant takes on some of the schoolgirl, and she of the bride."""
    weights = np.exp((links.clip(max=1) - 1) / SOFTNESS)
    totals = OWN_WEIGHT + weights.sum(axis=1, keepdims=True)
    blended = means
    for _ in range(STEPS):
        around = (
            blended[rows] * weight[:, None] for rows, weight in zip(neighbours.T, weights.T, strict=True)
        )
        blended = sum(around, OWN_WEIGHT * means) / totals
    return unit(blended)
