"""The two projections of `edges`, from LFW, the London Set and the CUHK sketches.

Photos: whiten what varies between pictures of one person, then keep the 256 directions that vary most
between people. Too few people have several pictures to find those directions well, so SFace lends a
hand: the directions that predict its descriptors count extra. It is needed here only, never in use.

Drawings: learn what a drawing of a face with a given descriptor looks like, and match that pattern
against whatever else varies in drawings.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy import linalg

from facefolio.arrays import Bools, Floats
from facefolio.faces.face import Face
from facefolio.matchers import matcher_named
from facefolio.matchers.edges.features import features, folded, half_features
from facefolio.matchers.edges.matcher import FILES, Edges, Projection
from fitting.ageing import faded_print, inked, line_art, pencil_sketch
from fitting.data import samples

STUDIOS = "london", "cufs/photos"
LENGTH = 256
HALVES_WEIGHT = 0.3  # The two halves of a face differ by light and pose, as two pictures of it do.
FADING_WEIGHT = 0.3
ARTIST_WEIGHT = 0.3  # Of the real sketches, beside the drawings made from photos.
TEACHER_WEIGHT = 0.6


@dataclass(frozen=True)
class Examples:
    """Row for row, the features of each photo and of what was made from it."""

    people: np.ndarray
    sets: np.ndarray
    photos: Floats
    asymmetry: Floats
    faded: Floats
    drawn: Floats  # (styles, n, d)
    teacher: Floats
    sat_for_artist: Bools
    by_artist: Floats  # (styles, those who sat, d)

    def without(self, people: Collection[str]) -> "Examples":
        kept = ~np.isin(self.people, list(people))
        return Examples(
            *(rows[kept] for rows in (self.people, self.sets, self.photos, self.asymmetry, self.faded)),
            self.drawn[:, kept],
            self.teacher[kept],
            self.sat_for_artist[kept],
            self.by_artist[:, kept[self.sat_for_artist]],
        )


@cache
def examples() -> Examples:
    rng = np.random.default_rng(0)
    sets, found = zip(
        *((name, s) for name in ("lfw", *STUDIOS) for s in samples(name) if s.face), strict=True
    )
    faces = [sample.face for sample in found]
    sketches = {sample.person: sample.face for sample in samples("cufs/sketches") if sample.face}
    sat = [sketches[sample.person] for sample in found if sample.person in sketches]

    def restyled(faces: list[Face], style) -> Floats:
        return np.array([features(replace(face, crop=style(face.crop))) for face in faces])

    halves = np.array([half_features(face) for face in faces])
    return Examples(
        people=np.array([sample.person for sample in found]),
        sets=np.array(sets),
        photos=np.array(
            [folded(pair, face.placement.angles[0]) for pair, face in zip(halves, faces, strict=True)]
        ),
        asymmetry=(halves[:, 0] - halves[:, 1]) / 2,
        faded=restyled(faces, lambda crop: faded_print(crop, rng, grain_size=rng.uniform(1, 2))),
        drawn=np.array([restyled(faces, lambda crop, f=f: f(crop, rng)) for f in (pencil_sketch, line_art)]),
        teacher=np.array([matcher_named("embedding").describe(face) for face in faces]),
        sat_for_artist=np.array([sample.person in sketches for sample in found]),
        by_artist=np.array([restyled(sat, f) for f in (np.copy, inked, lambda crop: line_art(crop, rng))]),
    )


def moment(rows: Floats) -> Floats:
    rows = rows.reshape(-1, rows.shape[-1])
    return rows.T @ rows / len(rows)


def with_ridge(matrix: Floats, share: float) -> Floats:
    """A ridge of this share of the mean variance."""
    return matrix + np.eye(len(matrix), dtype=np.float32) * share * np.trace(matrix) / len(matrix)


def within_people(rows: Floats, people: np.ndarray) -> Floats:
    """The covariance between pictures of one person. People with many pictures count less for each."""
    groups = [rows[people == person] for person in np.unique(people)]
    contrasts = [linalg.helmert(len(g)) @ g * min(1, 4 / (len(g) - 1)) ** 0.25 for g in groups if len(g) > 1]
    return moment(np.concatenate(contrasts, dtype=np.float32))


def for_photos(known: Examples, within: Floats) -> Projection:
    mean = known.photos.mean(axis=0)
    noise = (
        within + HALVES_WEIGHT * moment(known.asymmetry) + FADING_WEIGHT * moment(known.faded - known.photos)
    )
    root = linalg.cholesky(with_ridge(noise, 0.4))
    white = linalg.solve_triangular(root, (known.photos - mean).T, trans="T").T

    # There are fewer photos than features, so both steps work on the photos' inner products.
    inner = white @ white.T
    lessons = linalg.solve(with_ridge(inner, 1.2), known.teacher - known.teacher.mean(axis=0), assume_a="pos")
    lessons *= TEACHER_WEIGHT * np.linalg.norm(white) / np.linalg.norm(inner @ lessons)
    taught = inner @ lessons
    strongest = len(inner) - LENGTH, len(inner) - 1
    variances, mixes = linalg.eigh(inner + taught @ taught.T, subset_by_index=strongest)
    directions = white.T @ ((mixes + lessons @ (taught.T @ mixes)) / np.sqrt(variances))
    matrix = linalg.solve_triangular(root, directions).T[::-1]

    # What all portraits of one studio share would make strangers from it look alike, so it counts half.
    studios = [known.photos[known.sets == name].mean(axis=0) - mean for name in STUDIOS]
    shared = linalg.orth(matrix @ np.transpose(studios))
    return Projection(mean, matrix - 0.5 * shared @ (shared.T @ matrix))


def for_drawings(known: Examples, within: Floats, photo: Projection) -> Projection:
    descriptors = (known.photos - photo.mean) @ photo.matrix.T
    drawn, by_artist = known.drawn - photo.mean, known.by_artist - photo.mean
    looks = np.linalg.solve(descriptors.T @ descriptors, descriptors.T @ drawn.mean(axis=0))
    sitters = descriptors[known.sat_for_artist]
    unexplained = by_artist - (sitters - sitters.mean(axis=0)) @ looks
    noise = within + moment(drawn - descriptors @ looks) + ARTIST_WEIGHT * moment(unexplained)
    matched = linalg.solve(with_ridge(noise, 1.0), looks.T, assume_a="pos")
    gains, axes = linalg.eigh(looks @ matched)
    mean = (known.drawn.mean(axis=(0, 1)) + known.by_artist.mean(axis=(0, 1))) / 2
    return Projection(mean, (axes / np.sqrt(gains)) @ axes.T @ matched.T)


def fit(known: Examples) -> dict[bool, Projection]:
    within = within_people(known.photos, known.people)
    photo = for_photos(known, within)
    return {False: photo, True: for_drawings(known, within, photo)}


def fitted_without(people: Collection[str]) -> Edges:
    return Edges(fit(examples().without(people)))


def main() -> None:
    for sketch, projection in fit(examples()).items():
        # Descriptors are scaled to length 1, so the matrix can be stored as whole numbers.
        matrix = np.round(projection.matrix * 127 / np.abs(projection.matrix).max()).astype(
            np.int8, order="C"
        )
        np.savez(FILES[sketch], mean=projection.mean.astype(np.float16), matrix=matrix)


if __name__ == "__main__":
    main()
