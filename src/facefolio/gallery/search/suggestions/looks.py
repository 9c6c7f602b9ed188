"""Whom clusters look like. A weight, here and in `weighing`, is the logarithm of rough odds."""

import numpy as np

from facefolio.arrays import Floats, Ints, spans
from facefolio.gallery.search.suggestions.evidence import Evidence
from facefolio.scoring.keys import among_ids, highest_by, matches, means_by, pair_keys, split_keys

# A logistic fit on FG-NET, LFW and the old portraits, each with half of its people unnamed.
PER_LIKENESS, NO_LIKENESS = 4.7, -4.2
IN_CLUSTER = 8.0  # The weight of a person who has a named face in the same cluster.
AS_ALIKE = IN_CLUSTER - 1  # The most otherwise, as where only a shared picture keeps two clusters apart.
KEPT = 6  # Other named clusters that count for each cluster.


def weight_of(evidence: Evidence, likeness: Floats) -> Floats:
    return (PER_LIKENESS * likeness + NO_LIKENESS + evidence.prior).astype(float).clip(max=AS_ALIKE)


def resembled(evidence: Evidence, clusters: Ints, least: float = -np.inf) -> tuple[Ints, Floats]:
    """Ascending keys of one of these clusters and someone it resembles, and their weights above `least`."""
    graph, (anchored, people) = evidence.graph, split_keys(evidence.anchors)
    likeness = graph.likeness[clusters]
    places, columns = np.divmod(
        np.flatnonzero(likeness > _likeness_at(evidence, least)), likeness.shape[1] or 1
    )
    others = graph.alike[clusters[places], columns]
    known = np.flatnonzero(among_ids(others, anchored))
    kept = known[np.arange(len(known)) - places[known].searchsorted(places[known]) < KEPT]
    weights = np.r_[
        np.full(len(clusters), IN_CLUSTER), weight_of(evidence, likeness[places[kept], columns[kept]])
    ]
    left, right = matches(np.r_[clusters, others[kept]], anchored)
    return highest_by(pair_keys(np.r_[clusters, clusters[places[kept]]][left], people[right]), weights[left])


def _likeness_at(evidence: Evidence, weight: float) -> float:
    return (weight - NO_LIKENESS - evidence.prior) / PER_LIKENESS


def weights_for(evidence: Evidence, keys: Ints) -> Floats:
    """For keys of any cluster and person: by that person's average profile, if they have a face."""
    clusters, people = split_keys(keys)
    anchored, owners = split_keys(evidence.anchors[np.isin(split_keys(evidence.anchors)[1], people)])
    known, profiles = means_by(owners, evidence.graph.profiles[anchored])
    places, found = matches(people, known)
    weights = np.full(len(keys), evidence.prior)
    for span in spans(len(places)):
        pair = evidence.graph.profiles[clusters[places[span]]], profiles[found[span]]
        weights[places[span]] = weight_of(evidence, np.einsum("nd,nd->n", *pair))
    return weights
