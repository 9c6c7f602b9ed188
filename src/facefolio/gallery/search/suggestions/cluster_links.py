"""Faces clustered by person, and the clusters linked to those they resemble."""

from dataclasses import dataclass

import numpy as np

from facefolio.arrays import Bools, Floats, Ints, spans, unit
from facefolio.progress import Progress, silent
from facefolio.scoring.clustering import cluster, detached_cores, link_scales, nearest, nearest_among
from facefolio.scoring.keys import among_ids, distinct, highest_by, means_by, pair_keys, split_keys
from facefolio.scoring.linking import Linker

CANDIDATES = 24  # The most alike clusters that each keeps.
AROUND = 16  # The nearest clusters that are linked again together with a new face.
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
    cores: Ints  # The lowest face id in its core.
    detached: Bools  # Its core is far more alike within than it is like any other face of the cluster.
    in_album: Bools
    # One row per cluster.
    profiles: Floats  # Blended with their neighbours. An inner product is a likeness, 1 at the threshold.
    alike: Ints  # The clusters with the most alike profiles, best first ...
    likeness: Floats  # ... and how alike: infinitely, if only a shared picture keeps the two apart.
    changes: int = 0  # Faces that came or went since all were clustered together.

    def rows_of(self, face_ids: Ints) -> tuple[Ints, Bools]:
        """The rows of those of these faces that the graph has, and which of them those are."""
        rows = self.face_ids.searchsorted(face_ids).clip(max=len(self.face_ids) - 1)
        known = self.face_ids[rows] == face_ids
        return rows[known], known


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
    cores = face_ids[cores]
    return Graph(
        made_from, face_ids, kept, linkable, clusters, cores, detached, in_album, profiles, alike, likeness
    )


def _blended(means: Floats, neighbours: Ints, links: Floats) -> Floats:
    """Diffusion over the neighbours: the infant takes on some of the schoolgirl, and she of the bride."""
    weights = np.exp((links.clip(max=1) - 1) / SOFTNESS)
    totals = OWN_WEIGHT + weights.sum(axis=1, keepdims=True)
    blended = means
    for _ in range(STEPS):
        around = [weights[span, None] @ blended[neighbours[span]] for span in spans(len(means), 512)]
        blended = (np.concatenate(around)[:, 0] + OWN_WEIGHT * means) / totals
    return unit(blended)


def faces_around(graph: Graph, outdated: Bools, vectors: Floats) -> Bools:
    """Those to link again with new faces, whose `vectors` these are, and without the outdated ones."""
    shrunk = distinct(graph.clusters[outdated])
    near = np.r_[nearest_among(vectors, graph.profiles, AROUND).ravel(), graph.alike[shrunk, :AROUND].ravel()]
    return among_ids(graph.clusters, np.r_[shrunk, near]) & ~outdated


def spliced(graph: Graph, outdated: Bools, part: Graph, made_from: str) -> Graph:
    """The graph less its outdated faces, with each cluster that changes taken from `part`.

    `part` links the new faces and the `faces_around` them.
    """
    rows, known = graph.rows_of(part.face_ids)
    former = np.full(len(known), -1)  # For each face of `part`, its cluster in the graph.
    former[known] = np.where(outdated[rows], -1, graph.clusters[rows])
    is_changed = np.zeros(len(graph.alike) + 1, bool)  # The last stands for the new faces.
    joined = former[among_ids(part.clusters, part.clusters[former < 0])]
    is_changed[np.r_[graph.clusters[outdated], joined]] = True
    kept, taken = ~is_changed[graph.clusters], is_changed[former]
    order = np.argsort(np.r_[graph.face_ids[kept], part.face_ids[taken]], kind="stable")
    of_faces = {
        name: np.concatenate([getattr(graph, name)[kept], getattr(part, name)[taken]])[order]
        for name in ("face_ids", "vectors", "linkable", "cores", "detached", "in_album")
    }

    # The clusters that stay come first, then the new ones.
    staying = np.flatnonzero(~is_changed[:-1])
    new, labels = np.unique(part.clusters[taken], return_inverse=True)
    profiles = np.concatenate([graph.profiles[staying], part.profiles[new]])
    # Where each cluster of the two went. One that changed leads to a cluster with some of its faces.
    from_graph, from_part = np.full(len(is_changed), -1), np.zeros(len(part.alike), np.int64)
    from_graph[former[taken]], from_graph[staying] = len(staying) + labels, np.arange(len(staying))
    from_part[part.clusters], from_part[new] = from_graph[former], len(staying) + np.arange(len(new))
    clusters = np.r_[from_graph[graph.clusters[kept]], len(staying) + labels][order].astype(np.int32)

    alike = np.tile(np.arange(len(profiles), dtype=np.int32)[:, None], graph.alike.shape[1])
    likeness = np.full(alike.shape, -np.inf, np.float32)
    stays = ~is_changed[listed := graph.alike[staying]]
    np.copyto(alike[: len(staying)], from_graph[listed], casting="unsafe", where=stays)
    np.copyto(likeness[: len(staying)], graph.likeness[staying], where=stays)
    # A new cluster is offered to its nearest, and to all that listed a cluster that it took faces from.
    found = nearest_among(part.profiles[new], profiles, CANDIDATES + 1)
    one = np.r_[np.repeat(from_part[new], found.shape[1]), np.nonzero(~stays)[0]]
    other = np.r_[found.ravel(), from_graph[listed[~stays]]]
    one, other = one[other >= 0], other[other >= 0]
    scores = np.einsum("nd,nd->n", profiles[one], profiles[other])
    beside, columns = np.nonzero(part.likeness[new] == np.inf)  # Only a shared picture keeps these apart.
    one, other = np.r_[one, from_part[new[beside]]], np.r_[other, from_part[part.alike[new[beside], columns]]]
    scores = np.r_[scores, np.full(len(beside), np.inf)]
    _offer(alike, likeness, np.r_[one, other], np.r_[other, one], np.r_[scores, scores])
    changes = graph.changes + int(np.count_nonzero(former < 0) + np.count_nonzero(outdated))
    return Graph(
        made_from,
        clusters=clusters,
        profiles=profiles,
        alike=alike,
        likeness=likeness,
        changes=changes,
        **of_faces,
    )


def _offer(alike: Ints, likeness: Floats, rows: Ints, others: Ints, scores: Floats) -> None:
    """Each row keeps the most alike of those that it lists and those that are offered to it."""
    offered, width = distinct(rows), alike.shape[1]
    keys, scores = highest_by(
        np.r_[pair_keys(offered[:, None], alike[offered]).ravel(), pair_keys(rows, others)],
        np.r_[likeness[offered].ravel(), scores],
    )
    rows, others = split_keys(keys)
    scores[rows == others] = -np.inf
    order = np.lexsort((-scores, rows))
    places = np.arange(len(rows)) - rows.searchsorted(rows)
    kept = order[places < width]
    alike[offered], likeness[offered] = offered[:, None], -np.inf
    at = rows[kept], places[places < width]
    alike[at], likeness[at] = others[kept], scores[kept]
