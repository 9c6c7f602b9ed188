"""Keeping the graph of clusters in step with the gallery.

It is made from the faces alone, so it is saved, and outlasts any naming.
"""

from dataclasses import dataclass, replace

import numpy as np
from sqlalchemy import exists, func, select

from facefolio.arrays import Bools, Floats, Ints, evenly, spans
from facefolio.faces.face import SEEN
from facefolio.gallery.db.faces import differences
from facefolio.gallery.db.rows import ids_in, is_among, number_columns
from facefolio.gallery.db.tables import descriptors, faces, names
from facefolio.gallery.search.index.space import Space
from facefolio.gallery.search.snapshot import Snapshot
from facefolio.gallery.search.suggestions.cluster_links import Graph, faces_around, link_faces, spliced
from facefolio.parameters import load_parameters
from facefolio.progress import Progress, silent
from facefolio.scoring import COHORT_SIZE, Fusion
from facefolio.scoring.clustering import ONE_CELL
from facefolio.scoring.keys import pair_keys
from facefolio.scoring.linking import PARAMETERS, Linker, can_link, is_poor, linking_matcher

FILE = "clusters.npz"
RULES = 6  # Raise this when the graph is made by other rules, so that a saved one is made again.
ONE_REMOVED_IN = 1_000  # Faces. A graph is used until more than that are gone.
# All faces are clustered again if more than so many came or went: since the last time, or at once.
ONE_CHANGED_IN = 50  # Catching up blurs the weak links, so all is clustered again once more have changed.
QUICKLY_MADE = 2_000  # Faces. Up to so many, a search waits for the graph.
_ANY_UNNAMED = select(faces.c.id).where(~exists().where(names.c.face_id == faces.c.id)).limit(1)


def last_graph(snapshot: Snapshot) -> Graph | None:
    """As the last grouping left it, whatever was added since."""
    if kept := snapshot.kept.get("graph"):
        graph: Graph = kept[1]
        return graph
    return snapshot.file(FILE).read(Graph)


def graph_at_hand(snapshot: Snapshot) -> Graph | None:
    """The present one, or else the last, unless that would slow a search. Named faces need none."""
    if snapshot.size() <= QUICKLY_MADE:
        with snapshot.database.reading() as connection:
            is_needed = connection.scalar(_ANY_UNNAMED)
        return snapshot.remember("graph", lambda: current_graph(snapshot)) if is_needed else None
    if "graph" in snapshot.kept:
        return last_graph(snapshot)
    return snapshot.remember(
        "last graph", lambda: last_graph(snapshot) if snapshot.size() <= ONE_CELL else None
    )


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
        if (graph := snapshot.file(FILE).read(Graph) or graph) and serves(graph):
            return graph
        reader = _Reader(snapshot, space, progress)
        if graph and graph.made_from.startswith(f"{rules} ") and stamp.size > ONE_CELL:
            graph = reader.caught_up(graph, made_from) or reader.whole(made_from)
        else:
            graph = reader.whole(made_from)
        snapshot.file(FILE).write(vars(graph))
        return graph

    return snapshot.keep("graph", made_from, make)


@dataclass(frozen=True)
class _Reader:
    snapshot: Snapshot
    space: Space
    progress: Progress

    def whole(self, made_from: str) -> Graph:
        face_ids, pictures, poor, linkable = self._faces()
        linker, vectors = self._linker(face_ids, linkable), self._descriptors(face_ids)
        return link_faces(linker, face_ids, vectors, pictures, poor, linkable, made_from, self.progress)

    def caught_up(self, graph: Graph, made_from: str) -> Graph | None:
        """An earlier graph, linked again where faces came or went. None if that would not serve."""
        size, newest = self.snapshot.size(), int(graph.made_from.split()[-1])
        since = select(descriptors.c.face_id).where(
            descriptors.c.id > newest, descriptors.c.kind_id.in_(self.space.kinds)
        )
        with self.snapshot.database.reading() as connection:
            outdated, fresh = differences(connection, graph.face_ids, ids_in(connection, since), size)
        changes = len(fresh) + np.count_nonzero(outdated)
        if graph.changes + changes > size // ONE_CHANGED_IN:
            return None
        linker = self._linker(graph.face_ids[~outdated], graph.linkable[~outdated])
        # A spot check, which catches a gallery that was restored from a backup and changed since.
        spots = evenly(np.flatnonzero(~outdated), 8)
        vectors = linker.vectors(self._descriptors(np.r_[graph.face_ids[spots], fresh]))
        if not np.allclose(vectors[: len(spots)], graph.vectors[spots], atol=1e-3):
            return None
        if not changes:
            return replace(graph, made_from=made_from)

        around = graph.face_ids[faces_around(graph, outdated, vectors[len(spots) :])]
        face_ids, pictures, poor, linkable = self._faces(np.r_[around, fresh])
        # Not all of an album page may be among these faces, so its prints are taken singly.
        rows, known = graph.rows_of(face_ids)
        in_album = np.zeros(len(face_ids), bool)
        in_album[known] = graph.in_album[rows]
        in_album = np.isin(pictures, pictures[in_album])
        pictures = np.where(in_album, -face_ids, pictures)
        part = link_faces(linker, face_ids, self._descriptors(face_ids), pictures, poor, linkable)
        return spliced(graph, outdated, replace(part, in_album=part.in_album | in_album), made_from)

    def _faces(self, only: Ints | None = None) -> tuple[Ints, Ints, Bools, Bools]:
        """Ascending ids, and for each face its picture, whether it is poor, and whether it can be linked."""
        wanted = [] if only is None else [is_among(faces.c.id, ids=only.tolist())]
        places = select(faces.c.id, faces.c.photo_id, func.abs(faces.c.page)).where(*wanted)
        flawed = select(*faces.c["id", "marks", "presence"]).where(
            (faces.c.marks != "") | (faces.c.presence < SEEN), *wanted
        )
        with self.snapshot.database.reading() as connection:
            face_ids, photo_ids, pages = number_columns(connection, places)
            order = np.argsort(face_ids, kind="stable")
            face_ids, pictures = face_ids[order].astype(np.int32), pair_keys(photo_ids, pages)[order]
            poor, linkable = np.zeros(len(face_ids), bool), np.ones(len(face_ids), bool)
            for face_id, marks, presence in connection.execute(flawed):
                row = face_ids.searchsorted(np.int32(face_id))
                poor[row], linkable[row] = is_poor(marks.split()), can_link(marks.split(), presence)
        return face_ids, pictures, poor, linkable

    def _descriptors(self, face_ids: Ints) -> Floats:
        vectors = np.empty((len(face_ids), self.space.width), np.float32)
        for span in spans(len(face_ids)):
            with self.snapshot.database.reading() as connection:
                vectors[span] = self.space.load(connection, face_ids[span])
            self.progress("Reading faces", span.stop, len(face_ids))
        return vectors

    def _linker(self, face_ids: Ints, linkable: Bools) -> Linker:
        sample = evenly(face_ids[linkable], COHORT_SIZE) if linkable.any() else face_ids[:1]
        with self.snapshot.database.reading() as connection:
            described = self.space.load(connection, sample)
        return Linker(Fusion(self.space.names[0]), described, self.snapshot.size())
