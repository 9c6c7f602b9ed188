"""First places, verdicts and copies on the public sets (see docs/research/evaluating.md), with either pack.

Each query is scored by methods and average faces refitted without its person. People of the other folds fill
the galleries. A missed face is an error. The weights of `best` and the tail of `chance` are the shipped ones.
"""

import argparse
import os
from collections import defaultdict
from dataclasses import replace
from functools import cache, partial
from itertools import combinations

import cv2
import numpy as np

from facefolio.arrays import evenly
from facefolio.cli.output import print_table
from facefolio.evaluation.metrics import rate
from facefolio.matchers import installed_methods
from facefolio.scoring import (
    COHORT_SIZE,
    NEAREST,
    STRONG,
    UNNAMED,
    ChanceModel,
    Cohort,
    Fusion,
    Probe,
    same_picture,
    verdict,
)
from facefolio.scoring.calibration import mean_embedding
from fitting import ageing
from fitting.calibration import by_artist, describe_folds
from fitting.data import samples
from fitting.duplicates import copy_styles
from fitting.face_types import TypeFit
from fitting.held_out import FOLDS, fold_of, restyled, unseen_matchers

DRAWS = 2  # Galleries per fold.


@cache
def descriptor(face, fold, name):
    return unseen_matchers()[fold][name].describe(face)


@cache
def type_fit():
    return TypeFit({"embedding": mean_embedding()})


@cache
def drawings():
    return [fold.faces for fold in describe_folds(by_artist(), {"embedding": mean_embedding()})]


@cache
def calibration_without(fold, method, sketch):
    """The shipped calibration, with average faces that hold nobody of this fold."""
    fusion = Fusion(method, sketch)
    if (shipped := fusion.calibration).types is None:
        return shipped
    drawn = drawings() if sketch else None
    return replace(shipped, types=type_fit().types(fusion.weights if fusion.fused else method, drawn, fold))


@cache
def probe_of(face, fold, method):
    probe = Probe(face, method)
    probe.matchers = [unseen_matchers()[fold][name] for name in probe.methods]
    probe.calibration = calibration_without(fold, method, face.sketch)
    return probe


class Searchable:
    """Some photos as a gallery would hold them. `unnamed` are further ones, which never have a name."""

    def __init__(self, photos, fold, method="best", named=True, unnamed=()):
        photos = [photo for photo in photos if photo.face]
        self.photos, self.fold, self.method = [*photos, *unnamed], fold, method
        self.people = np.full(len(self.photos), UNNAMED)
        if named:
            self.people[: len(photos)] = np.unique([p.person for p in photos], return_inverse=True)[1]
        self.stored = cache(self.stored)

    def descriptors(self, name):
        return np.array([descriptor(photo.face, self.fold, name) for photo in self.photos])

    def stored(self, methods):
        """All the faces, and the sample that a gallery takes of them."""
        everyone = Cohort({name: self.descriptors(name) for name in methods}, self.people)
        return everyone, everyone.rows(evenly(np.arange(len(self.people)), COHORT_SIZE))

    def search(self, query):
        """Whether the query's person is first; first with the verdict strong; and whether anyone passes."""
        if query.face is None:
            return False, False, False
        probe = probe_of(query.face, self.fold, self.method)
        everyone, cohort = self.stored(probe.methods)
        scores = probe.score(everyone.descriptors)
        leading = np.argsort(-scores)[:NEAREST]
        chances = ChanceModel(probe, len(scores), cohort, everyone.rows(leading)).chances(scores[leading])
        outcome = verdict(chances, [None if person == UNNAMED else person for person in self.people[leading]])
        first = leading[0] < len(self.photos) and self.photos[leading[0]].person == query.person
        return first, first and outcome == "strong", outcome != "weak"


def passes_in_compare(query, other):
    """For two people of one fold. `compare` takes the more cautious of both directions; this takes one."""
    fold = fold_of(query.person)
    probe = probe_of(query.face, fold, "best")
    alone, _ = Searchable([other], fold).stored(probe.methods)
    model = ChanceModel(probe, 1, nearest=alone, other=other.face.quality)
    return model.chances(probe.score(alone.descriptors))[0].value <= STRONG


def by_person(photos):
    people = defaultdict(list)
    for photo in photos:
        people[photo.person].append(photo)
    return list(people.values())


def in_fold(photos, fold):
    return [photo for photo in photos if fold_of(photo.person) == fold]


def among_lfw(queries, first_photos, size=500, **options):
    """(queries, 3) results. A query's person is in the gallery only if `first_photos` holds them."""
    rng, everyone = np.random.default_rng(0), [photos[0] for photos in by_person(read("lfw"))]
    results = []
    for fold in range(FOLDS):
        others = [photo for photo in everyone if fold_of(photo.person) != fold]
        for _ in range(DRAWS):
            gallery = in_fold(first_photos, fold)[:size]
            gallery += [others[i] for i in rng.permutation(len(others))[: size - len(gallery)]]
            results += map(Searchable(gallery, fold, **options).search, in_fold(queries, fold))
    return np.array(results)


def lfw_rows():
    people = by_person(read("lfw"))
    firsts, seconds = zip(*(photos[:2] for photos in people if len(photos) > 1), strict=True)
    strangers = [photos[0] for photos in people if len(photos) == 1]

    def members(queries=seconds, **options):
        asked = [query.person for fold in range(FOLDS) for query in in_fold(queries, fold) * DRAWS]
        first, strong, _ = among_lfw(queries, firsts, **options).T
        return rate(first, asked), rate(strong, asked)

    def passing(**options):
        return rate(among_lfw(strangers, firsts, **options)[:, 2])

    for method in ("best", *installed_methods()):
        yield f"500 people, {method}", *members(method=method), passing(method=method)
    yield "500 unnamed faces", *members(named=False), passing(named=False)
    yield "50 people", "", "", passing(size=50)
    yield "500 people, mirrored queries", *members(restyled(seconds, partial(cv2.flip, flipCode=1))), ""


def studio_row(title, gallery, queries):
    """Each query is also asked as a stranger, of the gallery without its person."""
    members, strangers, alone = [], [], []
    for own in by_person(queries):
        fold, others = fold_of(own[0].person), [p for p in gallery if p.person != own[0].person and p.face]
        members += map(Searchable(gallery, fold).search, own)
        strangers += map(Searchable(others, fold).search, own)
        alone += [passes_in_compare(own[0], other) for other in in_fold(others, fold) if own[0].face]
    first, strong, _ = np.array(members).T
    asked = [query.person for own in by_person(queries) for query in own]
    found = ("", "") if queries is gallery else (rate(first, asked), rate(strong, asked))
    return title, *found, rate(np.array(strangers)[:, 2], asked), f"{np.mean(alone):.1%}"


def studio_rows():
    rng = np.random.default_rng(0)
    fade, trace = partial(ageing.faded_print, rng=rng), partial(ageing.line_art, rng=rng)
    neutral, smiling = (
        [s for s in read("london") if s.path.parent.name == f"{v}_front"] for v in ("neutral", "smiling")
    )
    turned = [photo for photo in read("london") if "quarter" in photo.path.parent.name]
    faded = restyled(smiling * 3, fade)
    yield studio_row("London, smiling", neutral, smiling)
    yield studio_row("London, three-quarter views", neutral, turned)
    yield studio_row("London, smiling and faded", neutral, faded)
    yield studio_row("London, gallery faded too", restyled(neutral, fade), faded)

    expressions = {".happy", ".sad", ".sleepy", ".surprised", ".wink"}
    normal = [photo for photo in read("yale") if photo.path.suffix == ".normal"]
    enrolled = {photo.path.read_bytes() for photo in normal}
    moods = [s for s in read("yale") if s.path.suffix in expressions and s.path.read_bytes() not in enrolled]
    yield studio_row("Yale, expressions", normal, moods)
    orl = by_person(read("orl"))
    yield studio_row("ORL", [photos[0] for photos in orl], [p for photos in orl for p in photos[1:]])

    students = read("cufs/photos")
    yield studio_row("CUHK photos", students, students)
    for title, style in (
        ("sketches", np.copy),
        ("sketches in ink", ageing.inked),
        ("sketches as line art", trace),
    ):
        yield studio_row(
            f"CUHK {title}", students + neutral[:12], restyled(read("cufs/sketches"), style, sketch=True)
        )


def copy_rows():
    originals = read("lfw")[::30] + read("london")[::4]
    for title, style in copy_styles(np.random.default_rng(0)).items():
        pairs = zip(originals, restyled(originals, style), strict=True)
        yield f"Copies, {title}", rate([same_picture(a.face, b.face) for a, b in pairs if a.face and b.face])
    for name in ("yale", "orl", "imm"):
        pairs = [pair for photos in by_person(read(name)) for pair in combinations(photos, 2)]
        shots = [(a.face, b.face) for a, b in pairs if a.path.read_bytes() != b.path.read_bytes()]
        yield f"Two shots of one person, {name}", rate([same_picture(a, b) for a, b in shots if a and b])


read = cache(samples)


def prepare():
    """Fitting needs the hub pack, so it comes before the pack is chosen."""
    type_fit()
    drawings()


def clear(*more):
    """Forget what depends on the pack."""
    for kept in (read, descriptor, probe_of, calibration_without, *more):
        kept.cache_clear()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("packs", nargs="*", default=["hub", "base"])
    packs = parser.parse_args().packs
    prepare()
    headings = ["First", "First and strong", "Strangers who pass"]
    for pack in packs:
        os.environ["FACEFOLIO_PACK"] = pack
        print_table(["LFW", *headings], lfw_rows(), f"\nThe {pack} pack\n")
        print_table(["Studio sets", *headings, "In compare"], studio_rows())
        print_table(["Pairs", "Taken for the same picture"], copy_rows())
        clear()


if __name__ == "__main__":
    main()
