"""Names proposed for unnamed faces, from all that the gallery knows.

`cluster_links` clusters the faces by their looks alone, and `graph` keeps that up to date. `evidence`
adds what people have entered, and `weighing` weighs each face's people by `looks`, `captions` and dates.
`reasons` and `chains` explain the result.
"""

from typing import NamedTuple

import numpy as np

from facefolio.arrays import Ints
from facefolio.gallery.search.snapshot import Snapshot
from facefolio.gallery.search.suggestions.cluster_links import Graph
from facefolio.gallery.search.suggestions.evidence import read_evidence
from facefolio.gallery.search.suggestions.graph import current_graph
from facefolio.gallery.search.suggestions.reasons import Explainer
from facefolio.gallery.search.suggestions.weighing import Weighed, Weighing
from facefolio.progress import Progress
from facefolio.scoring.keys import among_ids


class Suggestions(NamedTuple):
    """Those of one revision of a gallery."""

    weighing: Weighing
    explainer: Explainer

    def rows(self, person_id: int | None, *kept: Ints | None, most: int | None = None) -> Ints:
        """Of unnamed faces, the most certain first. With a person, those who have them as their first.

        Each of `kept` that is not None holds the only face ids to give.
        """
        weighing, wanted = self.weighing, self.weighing.evidence.unnamed
        for face_ids in (each for each in kept if each is not None):
            wanted = wanted[np.isin(weighing.evidence.graph.face_ids[wanted], face_ids)]

        def chosen(best: Weighed) -> Ints:
            rows = best.rows if person_id is None else best.rows[best.people == person_id]
            return rows[among_ids(rows, wanted)]

        rows = chosen(weighing.promising.where(weighing.promising.weights > 0))
        if most is None or len(rows) < most:
            rows = chosen(weighing.best_among(wanted))
        if person_id is None:  # Those without a near person come last.
            rows = np.concatenate([rows, wanted[~among_ids(wanted, rows)]])
        return rows[:most]

    def sure_of(self, person_id: int) -> list[int]:
        """Face ids."""
        best = self.weighing.promising
        face_ids: list[int] = self.weighing.evidence.graph.face_ids[
            best.rows[best.sure & (best.people == person_id)]
        ].tolist()
        return face_ids


def suggestions_of(snapshot: Snapshot, progress: Progress, graph: Graph | None = None) -> Suggestions | None:
    """By the present graph, unless one is given. None if the gallery has no face."""
    if not (found := graph or snapshot.remember("graph", lambda: current_graph(snapshot, progress))):
        return None

    def make() -> Suggestions:
        weighing = Weighing(read_evidence(snapshot, found))
        return Suggestions(weighing, Explainer(weighing))

    return snapshot.remember(("suggestions", found.made_from), make)
