"""Which face is which of the people said to be in a photo, solved for all photos at once.

Within a photo, each name goes to at most one face and each face takes at most one name. Across photos, the
faces of a cluster are one person. The two demands are met in turn (iterative proportional fitting), so that
where the captions cannot tell two people apart, the odds between them stay what their looks made them.
"""

import math
from typing import NamedTuple

import numpy as np

from facefolio.arrays import Bools, Floats, Ints
from facefolio.gallery.search.suggestions import looks
from facefolio.gallery.search.suggestions.evidence import Evidence
from facefolio.scoring.keys import (
    among,
    among_ids,
    distinct,
    highest_by,
    matches,
    pair_keys,
    split_keys,
    sums_by,
)

MISSED = 0.01  # The odds that someone who is said to be in a photo is none of its faces.
LONGEST = 150  # Names in a photo. The work grows with its names times its faces.
# Captions alone make a cluster sure if it meets the name in so many prints, has so large a share of it, and
# holds so much of all that is given to those faces and those names.
SURE_PRINTS, SURE_SHARE, SURE_SOLE = 3, 0.7, 0.95
# A name's odds on a cluster grow with the prints in which they meet, but not so far that this alone is sure.
MOST_TOGETHER = 8
ROUNDS_APART, ROUNDS = 3, 12  # Of each photo by itself, and then of all together.


class Captions(NamedTuple):
    """A share, from 0 to 1, says how far the solution gives a name to a face or a cluster."""

    faces: Ints  # Ascending keys of a face's row and someone said to be in its photo.
    face_shares: Floats
    clusters: Ints  # Ascending keys of a cluster and such a person.
    shares: Floats
    agreed: Ints  # Those of these keys that the captions make sure by themselves.
    complete: Bools  # For each face, that its photo has as many names left as it has unnamed faces.
    complete_in_text: Bools  # Likewise, counting the names in the text of its caption.


def solve_captions(evidence: Evidence) -> Captions:
    graph, context, unnamed = evidence.graph, evidence.context, evidence.unnamed
    # Where a file's pages have their own captions, each page counts as a photo.
    by_page = among(context.photos, split_keys(context.paged)[0])
    photo_of = np.where(by_page, context.photos.max() + 1 + context.pictures, context.photos)
    photos, people, doubted, in_text = _mentions(evidence, photo_of)
    size = int(photo_of.max()) + 1
    open_faces = np.bincount(photo_of[unnamed], minlength=size)
    complete = (
        (np.bincount(photos[kept], minlength=size) >= open_faces)[photo_of] for kept in (~doubted, in_text)
    )
    captioned = unnamed[
        among(photo_of[unnamed], photos) | among(context.prints[unnamed], split_keys(context.mentions)[0])
    ]
    clusters = graph.clusters[captioned]
    faces, mentions = matches(photo_of[captioned], photos)
    allowed = evidence.allows(captioned[faces], people[mentions])
    faces, mentions = faces[allowed], mentions[allowed]
    keys, pairs = np.unique(pair_keys(clusters[faces], people[mentions]), return_inverse=True)

    in_print = pair_keys(clusters, context.prints[captioned])
    _, prints, copies = np.unique(in_print, return_inverse=True, return_counts=True)
    once = 1 / copies[prints]  # Copies of a print count once.
    resembled, weights = looks.resembled(evidence, distinct(clusters))
    listed = np.zeros(len(keys))
    listed[among(keys, resembled)] = np.exp(weights[among(resembled, keys)])
    anyone = sums_by(split_keys(resembled)[0], np.exp(weights), len(graph.alike))
    together = sums_by(pairs, once[faces] * ~doubted[mentions], len(keys)).round()
    odds = np.maximum(listed, np.exp(looks.weights_for(evidence, keys))) * together.clip(1, MOST_TOGETHER)
    face_shares, shares = fitted_shares(
        faces,
        mentions,
        pairs,
        counts=(once / sums_by(clusters, once)[clusters])[faces],
        odds=odds[pairs],
        others=1 + (anyone[clusters] - sums_by(faces, listed[pairs], len(captioned))).clip(0),
        missed=np.where(doubted, 1, MISSED) * math.exp(evidence.prior),
    )
    contested = sums_by(faces, face_shares)[faces] + sums_by(mentions, face_shares)[mentions] - face_shares
    sole = sums_by(pairs, face_shares) >= SURE_SOLE * sums_by(pairs, contested)
    # Where one face's name is uncertain, so is the name that it leaves for the face beside it.
    uncertain = photo_of[among_ids(graph.clusters, split_keys(evidence.weak_anchors)[0])]
    firmly = sums_by(pairs, once[faces] * (~doubted & ~among_ids(photos, uncertain))[mentions], len(keys))
    agreed = (firmly.round() >= SURE_PRINTS) & (shares >= SURE_SHARE) & sole
    of_faces = pair_keys(captioned[faces], people[mentions])
    return Captions(of_faces, face_shares, keys, shares, keys[agreed], *complete)


def _mentions(evidence: Evidence, photo_of: Ints) -> tuple[Ints, Ints, Bools, Bools]:
    """Photos with unnamed faces, ascending; who is said to be in each but has no face; if with doubt; and
    if by the text of a caption, which is always in doubt, since it may name the giver or the photographer.

    What is said of a print holds for each copy. So does a name on a copy, with doubt: crops differ.
    And so, on each page that counts as a photo, does what is said of its whole file.
    """
    context, named, in_text = evidence.context, evidence.named, evidence.context.caption_text.named
    copied = named[among(context.prints[named], distinct(context.prints[context.prints != context.photos]))]
    said, sureness = highest_by(
        np.r_[context.mentions, in_text, pair_keys(context.prints[copied], evidence.people[copied])],
        np.r_[1.0 - context.doubted, np.zeros(len(in_text) + len(copied))],
    )
    prints, people = split_keys(said)
    rows = evidence.unnamed[among(context.prints[evidence.unnamed], prints)]
    rows = rows[np.unique(photo_of[rows], return_index=True)[1]]
    beside = named[among(context.photos[named], distinct(context.photos[rows]))]
    left, right = matches(context.prints[rows], prints)
    rows, people = rows[left], people[right]
    is_paged = among(pair_keys(context.photos[rows], people), context.paged)
    on_page, in_file = (
        among(pair_keys(places[rows], people), evidence.named_in(places, beside))
        for places in (context.pictures, context.photos)
    )
    kept = context.on_its_page(rows, people)
    kept &= (np.bincount(left, kept)[left] <= LONGEST) & ~np.where(is_paged, on_page, in_file)
    doubted = (sureness[right] == 0) | (~is_paged & (photo_of[rows] != context.photos[rows]))
    return photo_of[rows[kept]], people[kept], doubted[kept], among(said[right[kept]], in_text)


def fitted_shares(
    faces: Ints, mentions: Ints, pairs: Ints, counts: Floats, odds: Floats, others: Floats, missed: Floats
) -> tuple[Floats, Floats]:
    """The share of each entry, and of each pair of a cluster and a person.

    There is one entry for each face with each mention in its photo. `faces`, `mentions` and `pairs` number
    them from 0, and `counts` is what the face counts for in its cluster's total of 1. The rest are odds: that
    the face is that person, by its looks; for each face, that it is someone else; and for each mention, that
    it is none of the faces.
    """

    def one_each(owners: Ints, shares: Floats, rest: Floats) -> tuple[Floats, Floats]:
        totals = sums_by(owners, shares, len(rest)) + rest
        return shares / totals[owners], np.maximum(rest / totals, 1e-9)

    shares, others = one_each(faces, odds, others)
    for _ in range(ROUNDS_APART):
        shares, missed = one_each(mentions, shares, missed)
        shares, others = one_each(faces, shares, others)
    for _ in range(ROUNDS):
        shares = sums_by(pairs, shares * counts)[pairs]
        others = np.maximum(1 - sums_by(faces, shares, len(others)), 1e-9)
        shares = one_each(faces, one_each(mentions, shares, missed)[0], others)[0]
    return shares, sums_by(pairs, shares * counts)
