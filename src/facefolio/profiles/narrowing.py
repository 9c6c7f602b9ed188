"""The 1993 paper's ways to set most of a large gallery aside before anything is scored.

Each takes the rows still in the running, and gives those that stay: at least `keep`, if there are so many.
"""

import numpy as np

from facefolio.arrays import Floats, Ints
from facefolio.faces.face import Face
from facefolio.matchers.geometry import MEASUREMENTS, measure, norms, traits_of
from facefolio.profiles import codes
from facefolio.profiles.attributes import thirds
from facefolio.profiles.claims import evidence_table, is_among, lies_near
from facefolio.profiles.events import cluster
from facefolio.profiles.graphs import RandomGraphs
from facefolio.profiles.hierarchy import descend, grow

_CROSS_RATIO = MEASUREMENTS.index("cross ratio")
_TOLERANCE = 2  # Standard deviations of the difference between two photos of one person.
_CLUSTERS = 32


def code_of(face: Face) -> codes.Codes:
    return codes.stack([codes.pack(measure(face), traits_of(face), face.quality.marks)])


def _likeliest(rows: Ints, evidence: Floats, keep: int) -> Ints:
    """Ties stay, so a cluster is never cut in two."""
    return rows if keep >= len(rows) else rows[evidence >= np.partition(evidence, -keep)[-keep]]


def by_codes(face: Face, stored: codes.Codes, rows: Ints, keep: int) -> Ints:
    """Screening on the codes alone. An unknown value, on either side, counts neither for nor against."""
    claims = list(map(lies_near, MEASUREMENTS, codes.deviations(code_of(face))[0].tolist()))
    claims += [is_among(name, [value]) for name, value in traits_of(face).items() if value]
    return _likeliest(rows, codes.total(stored[rows], evidence_table(claims)), keep)


def by_cross_ratio(face: Face, stored: codes.Codes, rows: Ints, keep: int) -> Ints:
    """The threshold is widened if it would leave too few."""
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
