"""Weighs each person that each unnamed face may be, by looks, captions, dates and earlier decisions."""

from enum import IntFlag, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np

from facefolio.arrays import Bools, Floats, Ints
from facefolio.gallery.records.lifetimes import LONGEST_LIFE, Days
from facefolio.gallery.search.suggestions import looks
from facefolio.gallery.search.suggestions.captions import solve_captions
from facefolio.gallery.search.suggestions.evidence import NOBODY, Evidence
from facefolio.scoring.keys import (
    among,
    among_ids,
    distinct,
    first_highest,
    highest_by,
    highest_other,
    matches,
    means_by,
    pair_keys,
    split_keys,
)

FEW = 2_000  # Faces. If more are asked for, all are weighed, and once.
MARGIN = 0.1  # Of scores: by how much a face must favour one of two people in its cluster.
TOO_EARLY_FOR_SOME = 2.0  # Off the weight of a person who was born after another photo of the cluster.
YEAR = 366  # Days.
INFANCY = 2 * YEAR  # A twin who lived no longer is seldom in a picture.


class Against(IntFlag):
    """What can speak against a person. Any of it keeps a suggestion from being sure."""

    TOO_LATE = auto()  # The picture dates from after their life.
    BEFORE_BAPTISM = auto()  # Or from before their baptism, and their birth is not known.
    BEFORE_BY_CAPTION = auto()  # Or it is undated, and its caption has only years before their birth.
    A_LIFE_APART = auto()  # Or from more than a life before or after their dated pictures.
    NEVER_MET = auto()  # They did not live at one time with those named in the picture.
    APART = auto()  # The face was told apart from others of its cluster.
    UNMENTIONED = auto()  # The photo has a name for each face, and theirs is not among them.
    UNCAPTIONED = auto()  # So it is with the names in the text of its caption.
    UNLAID = auto()  # Its caption has names in their places, and this face may be at another's.
    SAME_SURNAME = auto()  # They are not said to be in the photo, and someone of their surname is.
    DENIED = auto()  # Its record has them as "not pictured", or as in "sister of Ann Lee".
    NOT_BOTH = auto()  # Another face of the picture would be sure of someone whom they cannot have met.
    BESIDE = auto()  # They are on another face of the picture, or as likely to be.
    RIVAL = auto()  # Someone else is named in the cluster, and is about as near.
    LIKE_RULED_OUT = auto()  # The face is nearer to ones that cannot be them.
    DOUBTED = auto()  # Their name in the cluster is itself in doubt.
    MISDATED = auto()  # Or it is on a picture from before their birth.
    TAKEN_OFF = auto()  # Someone took their name off the face, or off those who appear in the photo.
    RELATIVES = auto()  # A close relative fits as well.
    TWIN = auto()  # They have a twin, who has no named face.
    DETACHED = auto()  # The face is one of several that are far more like each other than like them.


_COSTS = {
    Against.TOO_LATE: 6,
    Against.A_LIFE_APART: 6,
    Against.NEVER_MET: 6,
    Against.APART: 6,
    Against.UNMENTIONED: 4,
}
_COST_OF_BESIDE = 3
_OBJECTIONS = {"others": Against.UNCAPTIONED, "places": Against.UNLAID}


class Weighed(NamedTuple):
    """Pairs of a face's row and a person."""

    rows: Ints
    people: Ints
    weights: Floats
    firm: Bools  # A named face in the cluster, or many captions, would make it sure.
    against: Ints

    @property
    def sure(self) -> Bools:
        return np.asarray(self.firm & (self.against == 0))

    def where(self, kept: Ints | Bools | slice) -> "Weighed":
        return Weighed._make(column[kept] for column in self)


class Weighing:
    """All suggestions of one revision of a gallery. Most are weak, and those are weighed when asked for."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self._in_picture = evidence.named_in(evidence.context.pictures)
        self._in_core = evidence.named_in(evidence.graph.cores)
        self.captions = solve_captions(evidence)

    @cached_property
    def promising(self) -> Weighed:
        """`best_among` all faces, of the people who start out as likely. Above 0 the two agree."""
        return self._firsts(self.evidence.unnamed, 0)

    def best_among(self, rows: Ints) -> Weighed:
        """The first suggestion of these faces, and maybe of others. The most certain faces come first."""
        return self._best if len(rows) > FEW else self._firsts(self._weighed_with(rows), -np.inf)

    def of_faces(self, rows: Ints, most: int) -> Weighed:
        """The best people for each of these faces, by row and then best first."""
        found = self._weighed(self._weighed_with(rows), -np.inf)[0]
        afar = map(self._from_afar, rows[~among(rows, found.rows)].tolist())
        found = found.where(matches(rows, found.rows)[1])
        found = Weighed._make(map(np.concatenate, zip(found, *afar, strict=True)))
        found = found.where(np.lexsort((-found.weights, found.rows)))
        return found.where(np.arange(len(found.rows)) - found.rows.searchsorted(found.rows) < most)

    def born_too_late(self, rows: Ints) -> dict[int, int]:
        """By row, someone who is named in the face's cluster, and whom only their birth rules out."""
        evidence, (anchored, people) = self.evidence, split_keys(self.evidence.anchors)
        places, found = matches(evidence.graph.clusters[rows], anchored)
        barred = evidence.forbids_by_birth(rows[places], people[found])
        return dict(zip(rows[places[barred]].tolist(), people[found[barred]].tolist(), strict=True))

    def nearest_unborn(self, row: int) -> int:
        """Of those whom only their birth rules out, one said to be in the face's photo, or the nearest."""
        evidence, mentions = self.evidence, self.evidence.context.mentions
        own = int(evidence.context.prints[row])
        said = split_keys(mentions[slice(*mentions.searchsorted([own << 32, own + 1 << 32]))])[1]
        people = np.r_[said, split_keys(evidence.anchors)[1][np.argsort(-self._likeness_to_named(row))]]
        return int(next(iter(people[evidence.forbids_by_birth(np.full(len(people), row), people)]), NOBODY))

    def fitting_relatives(self, rows: Ints, people: Ints) -> tuple[Ints, Ints]:
        """Places in `rows`, each with a close relative of that person whom the face could be as well."""
        own, relatives = split_keys(self.evidence.context.relatives_of(people))
        places, found = matches(people, own)
        fits = self._could_be(rows[places], relatives[found])
        return places[fits], relatives[found[fits]]

    def _could_be(self, rows: Ints, people: Ints) -> Bools:
        context = self.evidence.context
        alive = context.lives_of(people)[:, 1] >= context.taken[rows, 0]
        return np.asarray(alive & self.evidence.allows(rows, people) & ~self._named_beside(rows, people))

    def _named_beside(self, rows: Ints, people: Ints) -> Bools:
        return among(pair_keys(self.evidence.context.pictures[rows], people), self._in_picture)

    @cached_property
    def _best(self) -> Weighed:
        return self._firsts(self.evidence.unnamed, -np.inf)

    def _weighed_with(self, rows: Ints) -> Ints:
        """A face is weighed against the others of its picture, and they against their clusters."""
        evidence, unnamed = self.evidence, self.evidence.unnamed
        for places in (evidence.context.pictures, evidence.graph.clusters):
            rows = unnamed[among_ids(places[unnamed], places[rows])]
        return rows

    def _firsts(self, rows: Ints, least: float) -> Weighed:
        pairs, first = self._weighed(rows, least)
        best = pairs.where(first)
        return best.where(np.lexsort((best.people, -best.weights, ~best.sure)))

    def _weighed(self, rows: Ints, least: float) -> tuple[Weighed, Ints]:
        """Ascending rows with the people who start above a weight, and the place of each row's first."""
        pairs = self._for_each_face(rows, least)
        allowed = self.evidence.allows(pairs.rows, pairs.people)
        self._weigh_shared_clusters(pairs, allowed)
        pairs = pairs.where(allowed)
        self._weigh_pictures(pairs)
        first = first_highest(pairs.rows, pairs.weights)
        pairs.firm[np.bincount(first, minlength=len(pairs.rows)) == 0] = False
        self._weigh_relatives(pairs, first)
        self._weigh_twins(pairs, first[pairs.sure[first]])
        self._weigh_namesakes(pairs, first[pairs.sure[first]])
        self._weigh_texts(pairs, first[pairs.sure[first]])
        self._weigh_years(pairs, first[pairs.sure[first]])
        self._weigh_lives(pairs, first[pairs.sure[first]])
        return pairs, first

    def _for_each_face(self, faces: Ints, least: float) -> Weighed:
        """What looks and captions say of clusters, given to their faces. Ordered by row."""
        evidence, captions, of_face = self.evidence, self.captions, self.evidence.graph.clusters
        keys, weights = looks.resembled(evidence, distinct(of_face[faces]), least)
        telling = captions.shares > 0.1
        keys, weights = highest_by(
            np.r_[keys, captions.clusters[telling]], np.r_[weights, _log_odds(captions.shares[telling])]
        )
        clusters, people = split_keys(keys)
        too_early = evidence.context.lives_of(people)[:, 0] > self._earliest[clusters]
        weights -= TOO_EARLY_FOR_SOME * (too_early & (weights < looks.IN_CLUSTER))

        places, found = matches(of_face[faces], clusters)
        rows, people, weights = faces[places], people[found], weights[found]
        odds = _log_odds(captions.face_shares)
        if (said := (odds > least) & among_ids(split_keys(captions.faces)[0], faces)).any():
            keys, weights = highest_by(
                np.r_[pair_keys(rows, people), captions.faces[said]], np.r_[weights, odds[said]]
            )
            rows, people = split_keys(keys)

        pairs = Weighed(rows, people, weights, np.zeros(len(rows), bool), np.zeros(len(rows), np.int32))
        likely = np.flatnonzero(weights > 0)
        keys = pair_keys(of_face[rows[likely]], people[likely])
        anchored = weights[likely] == looks.IN_CLUSTER
        pairs.firm[likely] = anchored | among(keys, captions.agreed)
        in_doubt = among(keys, evidence.anchors_in_doubt)
        pairs.against[likely[in_doubt]] |= Against.DOUBTED
        pairs.against[likely[among(keys, evidence.weak_anchors) & ~in_doubt]] |= Against.MISDATED
        return pairs

    @cached_property
    def _earliest(self) -> Ints:
        """For each cluster, the last day on which its earliest picture can have been taken."""
        earliest = np.full(len(self.evidence.graph.alike), Days().last, np.int32)
        np.minimum.at(earliest, self.evidence.graph.clusters, self.evidence.context.taken[:, 1])
        return earliest

    def _weigh_shared_clusters(self, pairs: Weighed, allowed: Bools) -> None:
        """Where a cluster is known to hold two people, each of its faces goes by whom it is nearer to."""
        evidence, graph = self.evidence, self.evidence.graph
        own, anchored = np.flatnonzero(pairs.weights == looks.IN_CLUSTER), split_keys(evidence.anchors)[0]
        is_shared = np.bincount(anchored, minlength=len(graph.alike)) > 1
        is_shared[graph.clusters[pairs.rows[own[~allowed[own]]]]] = True
        own = own[is_shared[graph.clusters[pairs.rows[own]]]]
        rows, barred = pairs.rows[own], ~allowed[own]
        keys = pair_keys(graph.clusters[rows], pairs.people[own])

        def mean_scores(others: Ints, their_keys: Ints) -> Floats:
            """Of each face against those of the others that have its key."""
            known, means = means_by(their_keys, graph.vectors[others])
            scores, found = np.full(len(keys), -1.0), among(keys, known)
            scores[found] = (graph.vectors[rows[found]] * means[known.searchsorted(keys[found])]).sum(axis=1)
            return scores

        named = evidence.named[is_shared[graph.clusters[evidence.named]]]
        scores = mean_scores(named, pair_keys(graph.clusters[named], evidence.people[named]))
        lead = scores - highest_other(rows, np.where(barred, -1, scores))
        pairs.against[own[lead < MARGIN]] |= Against.RIVAL
        pairs.against[own[mean_scores(rows[barred], keys[barred]) > scores + MARGIN]] |= (
            Against.LIKE_RULED_OUT
        )
        pairs.weights[own] *= (0.5 + lead / (4 * MARGIN)).clip(0, 1)

    def _weigh_pictures(self, pairs: Weighed) -> None:
        """What the date and the other people of each face's own picture say."""
        evidence, context = self.evidence, self.evidence.context
        rows, people, weights, _, against = pairs
        (born, died), pictures = context.lives_of(people).T, context.pictures[rows]
        against[context.taken[rows, 0] > died] |= Against.TOO_LATE
        against[context.taken[rows, 1] < context.baptisms.take(people, mode="clip")] |= Against.BEFORE_BAPTISM
        against[self._a_life_apart(rows, people) & (against & Against.TOO_LATE == 0)] |= Against.A_LIFE_APART
        against[evidence.apart[rows] > 0] |= Against.APART
        for places, taken_off in ((rows, evidence.withdrawn), (context.prints[rows], context.absent)):
            if len(taken_off):
                against[among(pair_keys(places, people), taken_off)] |= Against.TAKEN_OFF
        if len(denied := context.caption_text.denied):
            keys = pair_keys(context.prints[rows], people)
            against[among(keys, denied) & ~among(keys, context.mentions)] |= Against.DENIED
        for flag, is_complete in (
            (Against.UNMENTIONED, self.captions.complete),
            (Against.UNCAPTIONED, self.captions.complete_in_text),
        ):
            complete = np.flatnonzero(is_complete[rows])
            against[complete[~among(pair_keys(rows[complete], people[complete]), self.captions.faces)]] |= (
                flag
            )

        crowded = np.flatnonzero(
            (np.bincount(context.pictures) > 1)[pictures] & ~evidence.graph.in_album[rows]
        )
        first, last = (days[pictures[crowded]] for days in self._all_alive)
        against[crowded[(born[crowded] > last) | (died[crowded] < first)]] |= Against.NEVER_MET
        flagged = np.flatnonzero(against)
        weights[flagged] -= sum(cost * (against[flagged] & flag > 0) for flag, cost in _COSTS.items())

        beside = crowded[self._named_beside(rows[crowded], people[crowded])]
        # Of two faces that are both plainly like someone, the one that joined them may be the twin.
        firsts = np.bincount(first_highest(rows, weights), minlength=len(rows)) > 0
        likely = crowded[weights[crowded] > 0]
        claims = weights[likely].clip(max=np.where(firsts[likely], looks.AS_ALIKE, looks.AS_ALIKE - 1))
        beside = np.r_[
            beside, likely[highest_other(pair_keys(pictures[likely], people[likely]), claims) >= claims]
        ]
        against[beside] |= Against.BESIDE
        weights[beside] -= _COST_OF_BESIDE

    def _a_life_apart(self, rows: Ints, people: Ints) -> Bools:
        """For each face and person, that they have dated pictures, and none within a life of this one."""
        first, last = (days.take(people, mode="clip") for days in self._pictured)
        taken = self.evidence.context.taken.take(rows, axis=0)
        gaps = np.maximum(first - taken[:, 1], taken[:, 0] - last)
        return np.asarray((gaps > LONGEST_LIFE) & (first <= last))

    @cached_property
    def _pictured(self) -> tuple[Ints, Ints]:
        """By person id, the first and last day of their dated pictures. The last row stands for the rest."""
        evidence, taken = self.evidence, self.evidence.context.taken
        dated = evidence.named[(taken[evidence.named] != Days()).any(axis=1)]
        last, first = (np.full(evidence.people.max(initial=0) + 2, day, np.int32) for day in Days())
        np.minimum.at(first, evidence.people[dated], taken[dated, 0])
        np.maximum.at(last, evidence.people[dated], taken[dated, 1])
        return first, last

    @cached_property
    def _all_alive(self) -> tuple[Ints, Ints]:
        """For each picture, the first and last day on which all who are surely named in it were alive."""
        evidence = self.evidence
        rows = evidence.named[~evidence.doubted[evidence.named]]
        return self._alive_together(rows, evidence.people[rows])

    def _alive_together(self, rows: Ints, people: Ints) -> tuple[Ints, Ints]:
        """For each picture, the last birth and the first death, if these faces are these people."""
        context = self.evidence.context
        born, died = context.lives_of(people).T
        first, last = (np.full(context.pictures.max() + 1, day, np.int32) for day in Days())
        np.maximum.at(first, context.pictures[rows], born)
        np.minimum.at(last, context.pictures[rows], died)
        return first, last

    def _weigh_lives(self, pairs: Weighed, sure: Ints) -> None:
        """Of two people in one print who were never alive together, one is wrong."""
        context, sure = self.evidence.context, sure[~self.evidence.graph.in_album[pairs.rows[sure]]]
        rows, people = pairs.rows[sure], pairs.people[sure]
        first, last = (days[context.pictures[rows]] for days in self._alive_together(rows, people))
        born, died = context.lives_of(people).T
        pairs.against[sure[((born > last) | (died < first)) & (born <= died)]] |= Against.NOT_BOTH

    def _weigh_years(self, pairs: Weighed, sure: Ints) -> None:
        """A year in a caption need not be the picture's, so it rules nobody out."""
        context, last_days = self.evidence.context, self.evidence.context.caption_text.last_days
        undated = sure[(context.taken[pairs.rows[sure]] == Days()).all(axis=1)] if last_days else sure[:0]
        last = [last_days.get(each, Days().last) for each in context.prints[pairs.rows[undated]].tolist()]
        pairs.against[undated[context.lives_of(pairs.people[undated])[:, 0] > last]] |= (
            Against.BEFORE_BY_CAPTION
        )

    def _weigh_texts(self, pairs: Weighed, sure: Ints) -> None:
        """A caption may name a sister who is not in the gallery yet, or give this face to someone else."""
        context, text = self.evidence.context, self.evidence.context.caption_text
        prints, pictures = context.prints[pairs.rows[sure]], context.pictures[pairs.rows[sure]]
        has_text = np.isin(prints, [*text.texts]) | np.isin(pictures, [*text.page_texts])
        sure, prints, pictures = sure[has_text], prints[has_text], pictures[has_text]
        rows, people = pairs.rows[sure], pairs.people[sure]
        in_text = among(pair_keys(prints, people), text.named)
        is_mentioned = among(pair_keys(rows, people), self.captions.faces) & ~in_text
        named = np.bincount(split_keys(self._in_picture)[0], minlength=context.pictures.max() + 1)
        asked = np.c_[sure, prints, pictures, people, context.peers[rows], named[pictures]]
        for at, *question in asked[~is_mentioned].tolist():
            if objection := text.objection(*question):
                pairs.against[at] |= _OBJECTIONS[objection]

    def _weigh_namesakes(self, pairs: Weighed, sure: Ints) -> None:
        """Someone of their surname who is said to be in the photo, and has no face there, may be this one."""
        context = self.evidence.context
        if not len(context.mentions):
            return
        prints, people = context.prints[pairs.rows[sure]], pairs.people[sure]
        placed = distinct(np.r_[self.evidence.named_in(context.prints), pair_keys(prints, people)])
        said, faceless = split_keys(context.mentions[~among(context.mentions, placed)])
        surnames, theirs = (context.surnames.take(each, mode="clip") for each in (people, faceless))
        is_shared = among(pair_keys(prints, surnames), distinct(pair_keys(said, theirs))) & (surnames > 0)
        pairs.against[sure[is_shared & ~among(pair_keys(prints, people), context.mentions)]] |= (
            Against.SAME_SURNAME
        )

    def _weigh_twins(self, pairs: Weighed, sure: Ints) -> None:
        """No likeness is too close for a twin. Only a named face of theirs can tell the two apart."""
        evidence, context = self.evidence, self.evidence.context
        people, relatives = split_keys(context.relatives_of(distinct(pairs.people[sure])))
        born, died = context.lives_of(relatives).T
        births = np.stack([context.births.take(side, axis=0, mode="clip") for side in (people, relatives)])
        first, last = births[..., 0], births[..., 1]
        # One twin's birth may be known only by its year, or fall after midnight.
        close = (last.max(axis=0) - first.min(axis=0) <= YEAR) & (first.max(axis=0) <= last.min(axis=0) + 1)
        is_twin = (close | (first[0] == first[1]) & (first[0] != Days().first)) & (died - born > INFANCY)
        is_twin &= ~among_ids(relatives, evidence.people)
        places, found = matches(pairs.people[sure], people[is_twin])
        rows, twins = pairs.rows[sure[places]], relatives[is_twin][found]
        pairs.against[sure[places[self._could_be(rows, twins)]]] |= Against.TWIN

    def _weigh_relatives(self, pairs: Weighed, first: Ints) -> None:
        """Where it could be a relative, a face must be linked to a named one more closely than those are."""
        graph, sure = self.evidence.graph, first[pairs.sure[first]]
        if not len(self.evidence.context.parents) + len(self.evidence.context.siblings):
            sure = sure[graph.detached[pairs.rows[sure]]]
        rows, people = pairs.rows[sure], pairs.people[sure]
        is_loose = ~among(pair_keys(graph.cores[rows], people), self._in_core)
        loose, rows, people = sure[is_loose], rows[is_loose], people[is_loose]
        pairs.against[loose[self.fitting_relatives(rows, people)[0]]] |= Against.RELATIVES
        by_captions = among(pair_keys(rows, people), self.captions.faces)
        pairs.against[loose[graph.detached[rows] & ~by_captions]] |= Against.DETACHED

    @cached_property
    def _named_profiles(self) -> Floats:
        return self.evidence.graph.profiles[split_keys(self.evidence.anchors)[0]]

    def _likeness_to_named(self, row: int) -> Floats:
        """For each of `anchors`."""
        graph = self.evidence.graph
        return np.asarray(self._named_profiles @ graph.profiles[graph.clusters[row]])

    def _from_afar(self, row: int) -> Weighed:
        """The nearest person, for a face whose neighbours in the graph are all unnamed or ruled out."""
        evidence, people = self.evidence, split_keys(self.evidence.anchors)[1]
        allowed = np.flatnonzero(evidence.allows(np.full(len(people), row), people))
        likeness = self._likeness_to_named(row)[allowed]
        best = np.flatnonzero(likeness == likeness.max(initial=-np.inf))[:1]
        weights, none = looks.weight_of(evidence, likeness[best]).clip(max=0), np.zeros(len(best), np.int32)
        return Weighed(none + row, people[allowed[best]], weights, none > 0, none)


def _log_odds(shares: Floats) -> Floats:
    shares = shares.clip(1e-6, 0.995)
    return np.asarray(np.log(shares / (1 - shares)))
