"""How often `suggest` is right: across a life, among strangers, and with captions.

    python -m benchmarks.suggestions

The sets are in FACEFOLIO_DATA. Each face is scored with nuisance directions fitted without its person. The
descriptors are real. The dates, and the photos that put several faces together under a caption, are made up.
"""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from facefolio.arrays import evenly
from facefolio.cli.output import print_table
from facefolio.gallery.records.lifetimes import Days
from facefolio.gallery.search.suggestions.caption_text import CaptionText
from facefolio.gallery.search.suggestions.cluster_links import link_faces
from facefolio.gallery.search.suggestions.evidence import Context, Evidence
from facefolio.gallery.search.suggestions.weighing import Weighing
from facefolio.scoring import COHORT_SIZE, Fusion
from facefolio.scoring.keys import distinct, pair_keys
from facefolio.scoring.linking import Linker, can_link, is_poor
from fitting.data import age_of
from fitting.held_out import FOLDS, fold_of
from fitting.linking import described, nuisance

NONE = np.zeros(0, np.int64)


@dataclass(frozen=True, eq=False)
class Collection:
    samples: list
    vectors: np.ndarray
    people: np.ndarray  # From 1.
    photos: np.ndarray  # From 1.

    @classmethod
    def of(cls, *sets):
        samples = [sample for name in sets for sample in described(name)[0]]
        people = np.unique([sample.person for sample in samples], return_inverse=True)[1] + 1
        return cls(
            samples, np.vstack([described(name)[1] for name in sets]), people, np.arange(len(people)) + 1
        )

    @cache  # noqa: B019
    def graph(self, fold):
        qualities = [sample.face.quality for sample in self.samples]
        sample = self.vectors[evenly(np.arange(len(qualities)), COHORT_SIZE)]
        return link_faces(
            Linker(Fusion("embedding"), sample, len(qualities), nuisance(fold)),
            np.arange(len(qualities)),
            self.vectors.copy(),
            self.photos,
            poor=np.array([is_poor(quality.marks) for quality in qualities]),
            linkable=np.array([can_link(quality.marks, quality.presence) for quality in qualities]),
        )

    def tally(self, named, asked=slice(None), taken=None, lives=None, mentions=NONE):
        """`named` are rows. Counts over the `asked` faces that are not named, of members and of strangers."""
        count, counts = len(self.people), Counter()
        known = np.zeros(count, np.int64)
        known[named] = self.people[named]
        context = Context(
            *(self.photos,) * 3,
            taken=np.tile(Days(), (count, 1)) if taken is None else taken,
            peers=np.ones(count, np.int64),
            print_of=NONE,
            mounted=NONE,
            lives=np.array([Days()]) if lives is None else lives,
            births=np.array([Days()]),
            baptisms=np.array([Days().first]),
            mentions=mentions,
            doubted=np.zeros(len(mentions), bool),
            absent=NONE,
            caption_text=CaptionText(),
            paged=NONE,
            on_pages=NONE,
            parents=NONE,
            siblings=NONE,
        )
        members = {*known.tolist(), *(mentions & 0xFFFFFFFF).tolist()}
        for fold in range(FOLDS):
            decided = np.zeros(count, bool), NONE, NONE, np.zeros((2, 0), int), np.zeros(count, int)
            weighing = Weighing(Evidence(self.graph(fold), context, known, *decided))
            for row in np.arange(count)[asked]:
                if not known[row] and fold_of(self.samples[row].person) == fold:
                    first, kind = weighing.of_faces(np.array([row]), 1), self.people[row] in members
                    right, sure = self.people[row] in first.people, first.sure.any()
                    likely = (first.weights > 0).any()
                    counts.update({(kind, "all"): 1, (kind, "first"): int(right), (kind, "sure"): int(sure)})
                    counts.update({"sure": int(sure), "sure right": int(sure and right)})
                    counts.update(
                        {
                            "likely": int(likely and not sure),
                            "likely right": int(likely and right and not sure),
                        }
                    )
        return counts

    def nearest_named(self, named, asked=slice(None)):
        """How often the named face with the highest plain score is the right person."""
        rows = np.setdiff1d(np.arange(len(self.people))[asked], named)
        rows = rows[np.isin(self.people[rows], self.people[named])]
        found = self.people[named][(self.vectors[rows] @ self.vectors[named].T).argmax(axis=1)]
        return share(np.sum(found == self.people[rows]), len(rows))


def share(part, whole):
    return f"{part / whole:.1%} ({part}/{whole})" if whole else ""


def row_of(title, counts, plain=""):
    members = counts[True, "all"]
    return [
        title,
        plain,
        share(counts[True, "first"], members),
        share(counts[True, "sure"], members),
        share(counts["sure right"], counts["sure"]),
        share(counts["likely right"], counts["likely"]),
        share(counts[False, "sure"], counts[False, "all"]),
    ]


def oldest_of_each(family):
    ages = np.array([age_of(sample.path) for sample in family.samples])
    by_age = np.argsort(-ages, kind="stable")
    return by_age[np.unique(family.people[by_age], return_index=True)[1]], ages


def lifetimes():
    family = Collection.of("fgnet")
    oldest, ages = oldest_of_each(family)
    yield row_of("FG-NET, the oldest photo named", family.tally(oldest), family.nearest_named(oldest))

    born = 365 * np.random.default_rng(0).integers(1900, 1960, len(oldest) + 2)
    taken = (born[family.people] + 365 * ages)[:, None] + [0, 364]
    dated = family.tally(oldest, taken=taken, lives=np.c_[born, born + 365 * 80])
    yield row_of("... with dates, all born within 60 years", dated)
    yield row_of("... half of the people named", family.tally(oldest[::2]) + family.tally(oldest[1::2]))

    crowd, own = Collection.of("fgnet", "congress"), slice(len(ages))
    named = np.r_[oldest, len(ages) + np.arange(41)]
    yield row_of(
        "... among the old portraits, 41 named", crowd.tally(named, own), crowd.nearest_named(named, own)
    )


def strangers():
    for title, name in (("LFW", "lfw"), ("Old portraits", "congress"), ("Students", "cufs/photos")):
        faces = Collection.of(name)
        named = np.unique(faces.people, return_index=True)[1][::2]
        yield row_of(
            f"{title}, one photo of every other person", faces.tally(named), faces.nearest_named(named)
        )


def relatives():
    faces = Collection.of("relatives")
    firsts = np.unique(faces.people, return_index=True)[1]
    yield row_of("Relatives, one photo of each", faces.tally(firsts), faces.nearest_named(firsts))
    yield row_of("... half of the people named", faces.tally(firsts[::2]) + faces.tally(firsts[1::2]))


def captioned():
    """FG-NET's faces in groups of about three. One name in ten is left out; a few are wrong."""
    random, family = np.random.default_rng(0), Collection.of("fgnet")
    order, photos, present = random.permutation(len(family.people)), np.zeros_like(family.photos), set()
    for place, row in enumerate(order):
        if not place or family.people[row] in present or random.random() < 1 / 3:
            present = set()
        photos[row] = photos.max() + (not present)
        present.add(family.people[row])
    groups, oldest = replace(family, photos=photos), oldest_of_each(family)[0]
    said = pair_keys(photos, family.people)[random.random(len(photos)) > 0.1]
    wrong = np.flatnonzero(random.random(photos.max() + 1) < 0.1)
    said = distinct(np.r_[said, pair_keys(wrong, random.choice(family.people, len(wrong)))])
    for title, named in (("the oldest photo named", oldest), ("nobody named", NONE)):
        for captions, kept in (("no", 0), ("half with", 2), ("all with", 1)):
            mentions = said[(said >> 32) % kept == 0] if kept else NONE
            if len(mentions) or len(named):
                yield row_of(f"Groups, {title}, {captions} captions", groups.tally(named, mentions=mentions))


def main():
    headings = (
        "",
        "Nearest face",
        "Right first",
        "Sure",
        "Sure and right",
        "Likely and right",
        "Strangers sure",
    )
    print_table(headings, [*lifetimes(), *strangers(), *relatives(), *captioned()])


if __name__ == "__main__":
    main()
