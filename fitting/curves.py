"""Fit the weights of `curves` on LFW and the London Set: python -m fitting.curves

This is linear discriminant analysis of the 120 frontal coordinates. Directions in which one person's
photos differ (a smile, a blink, a turn of the head) count little, and those in which people differ count
most. It prints first places for held-out people, then ships the fit on everyone.
"""

from collections import defaultdict
from collections.abc import Collection
from functools import cache

import numpy as np
from scipy.linalg import eigh

from facefolio.arrays import Floats
from facefolio.evaluation.protocols import gallery_probes
from facefolio.matchers.curves import PARAMETERS, Curves, frontal_curves, gaps
from facefolio.parameters import Parameters
from fitting.data import samples
from fitting.expressions import grimacing, rephotographed

DIMENSIONS = 96
FOLDS = 5
NOISE = 0.01  # Square pixels, added to the variance of every coordinate.
# How much each kind of change in one person's photos counts.
CHANGES = {"lfw": 0.5, "smiles": 0.25, "grimaces": 0.15, "turns": 0.1}
LONDON_SHARE = 0.25  # Of the mean face, and of the variation between people.

# For each curve its twin in a mirror, and which curves run across the face and so reverse there.
_TWINS = [1, 0, 4, 5, 2, 3, 7, 6, 8, 10, 9, 11, 12, 14, 13]
_ACROSS = [0, 1, 2, 3, 4, 5, 8, 9, 10, 11, 12]


@cache
def _measured() -> dict[str, dict[str, Floats]]:
    """For each kind of change, each person's (photos, 15, 4, 2) control points."""
    rng = np.random.default_rng(0)
    found = defaultdict(lambda: defaultdict(list))

    def note(kind, person, faces):
        found[kind][person] += map(frontal_curves, faces)

    for sample in samples("lfw"):
        if sample.face:
            note("lfw", sample.person, [sample.face])
    for sample in samples("london"):
        face, view = sample.face, sample.path.parent.name
        if face and view.startswith("neutral"):
            note("turns", sample.person, [face])
        if face and view.endswith("front"):
            copies = [copy for _ in range(4) for copy in rephotographed(face.grey, rng)]
            note("smiles", sample.person, [face, *copies])
        if face and view == "neutral_front":
            copies = [copy for _ in range(10) for copy in rephotographed(grimacing(face, rng), rng)]
            note("grimaces", sample.person, [face, *copies])
    return {kind: {person: np.array(c) for person, c in people.items()} for kind, people in found.items()}


def _covariance(deviations: Floats, freedom: int) -> Floats:
    """Over the deviations and their mirror images, which doubles the data."""
    mirrored = deviations[:, _TWINS] * (-1, 1)
    mirrored[:, _ACROSS] = mirrored[:, _ACROSS, ::-1]
    rows = np.concatenate([deviations, mirrored]).reshape(2 * len(deviations), -1)
    return rows.T @ rows / (2 * freedom)


def _within(people: list[Floats]) -> Floats:
    deviations = np.concatenate([photos - photos.mean(axis=0) for photos in people])
    return _covariance(deviations, len(deviations) - len(people))


def _total(controls: Floats) -> Floats:
    return _covariance(controls - controls.mean(axis=0), len(controls) - 1)


def fit(without: Collection[str] = ()) -> dict[str, Floats]:
    sets = {
        kind: [photos for person, photos in people.items() if person not in without]
        for kind, people in _measured().items()
    }
    lfw, london = np.concatenate(sets["lfw"]), np.array([photos.mean(axis=0) for photos in sets["smiles"]])
    within = sum(share * _within(sets[kind]) for kind, share in CHANGES.items())
    between = (1 - LONDON_SHARE) * (_total(lfw) - _within(sets["lfw"])) + LONDON_SHARE * _total(london)
    ratios, directions = eigh(between, within + NOISE * np.eye(len(within)))
    ratios, directions = ratios[-DIMENSIONS:].clip(0.01), directions[:, -DIMENSIONS:]
    pairs = np.array([photos[0] - photos[1] for photos in sets["lfw"] if len(photos) > 1])
    fitted = {
        "mean": (1 - LONDON_SHARE) * lfw.mean(axis=0) + LONDON_SHARE * london.mean(axis=0),
        # The share of each direction's variance that is the person's own, softened as it is uncertain.
        "weights": directions * (ratios / (1 + ratios)) ** 0.35,
        "usual_gaps": np.median(gaps(pairs), axis=0),
    }
    return {name: array.astype(np.float32) for name, array in fitted.items()}


def fitted_without(people: Collection[str]) -> Curves:
    """The method as it would be had these people not been in the data."""
    return Curves(Parameters(fit(people), "held-out"))


def main() -> None:
    london = samples("london")
    neutral = [sample for sample in london if sample.path.parent.name == "neutral_front"]
    people = np.random.default_rng(0).permutation([sample.person for sample in neutral])
    for views in ("smiling", "3quarter"):
        probes = [sample for sample in london if views in sample.path.parent.name]
        firsts = 0
        for held_out in np.array_split(people, FOLDS):
            theirs = [sample for sample in probes if sample.person in held_out]
            firsts += gallery_probes(neutral, theirs, fitted_without(set(held_out))).top(1).count
        published = gallery_probes(neutral, probes, "curves-2004").top(1).count
        print(f"London, {views} against neutral, first of {len(probes)}: {firsts} (curves-2004: {published})")
    np.savez(PARAMETERS, **fit())


if __name__ == "__main__":
    main()
