"""What `geometry` learns from: the pose-free shape of each photo of the fit sets, and of retakes of it."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from facefolio.arrays import Floats, Ints
from facefolio.faces.head import mirror_order
from facefolio.faces.landmarks import PARAMETERS
from facefolio.matchers.geometry.shape import shape_features
from facefolio.models.catalogue import cache_folder
from facefolio.parameters import load_parameters
from fitting.data import samples
from fitting.disguises import disguised
from fitting.retakes import retake

SETS = "lfw", "london", "cufs/photos"
ENTERED = [False] * 5 + [True]  # One retake for each, and as many again in disguise.
ONE_PHOTO = 0.5  # How often a pair is two takes of one photo, though the person has others.
UNALTERED = 0.3  # How often a draw takes the photo itself and not a retake.
# People with several photos teach more, and London's are the only controlled smiles and turns.
SEVERAL_PHOTOS, LONDON = 3, 6


@dataclass(frozen=True, eq=False)
class Shapes:
    """One row per photo, sorted by person."""

    takes: Floats  # (photos, takes, features), the photo itself first.
    people: np.ndarray
    views: np.ndarray  # For the London Set, the photo's folder; empty for the others.

    def without(self, people: Collection[str]) -> "Shapes":
        kept = ~np.isin(self.people, list(people))
        return Shapes(self.takes[kept], self.people[kept], self.views[kept])

    def mapped(self, matrix: Floats, centre: Floats | float = 0.0) -> "Shapes":
        return Shapes((self.takes - centre) @ matrix.astype(np.float32), self.people, self.views)

    def view(self, name: str) -> Floats:
        return self.takes[self.views == name]

    @cached_property
    def by_person(self) -> tuple[Ints, Ints, Floats]:
        """Each person's first row, number of rows, and chance of being drawn."""
        _, first, count = np.unique(self.people, return_index=True, return_counts=True)
        weights = np.where(count > 1, SEVERAL_PHOTOS, 1) * np.where(self.views[first] != "", LONDON, 1)
        return first, count, weights / weights.sum()

    def photo_pairs(self, size: int, random: np.random.Generator, distinct: bool = False) -> Ints:
        """(2, size) rows: two photos of each person drawn, or one twice if there is no other."""
        first, count, chances = self.by_person
        drawn = random.choice(len(first), size, replace=not distinct, p=chances)
        first, count = first[drawn], count[drawn]
        one = random.integers(count)
        return first + np.array([one, (one + 1 + random.integers(np.maximum(count - 1, 1))) % count])

    def pairs(self, size: int, random: np.random.Generator, distinct: bool = False) -> Floats:
        """(2, size, features): two takes of each person drawn."""
        rows = self.photo_pairs(size, random, distinct)
        rows = np.where(random.random(size) < ONE_PHOTO, rows[0], rows)
        takes = random.integers(1, self.takes.shape[1], rows.shape) * (random.random(rows.shape) > UNALTERED)
        return self.takes[rows, takes]


def symmetric(features: Floats) -> Floats:
    """The mean of a face's features and their mirror image. A fit on these cannot tell left from right."""
    mesh, points = features[:-14].reshape(-1, 3), features[-14:].reshape(7, 2)
    twins = mesh[mirror_order()] * (-1, 1, 1), points[[3, 2, 1, 0, 4, 6, 5]] * (-1, 1)
    return (features + np.concatenate(twins, axis=None, dtype=np.float32)) / 2


def read_shapes() -> Shapes:
    plain, altered, rows = np.random.default_rng(0), np.random.default_rng(0), []
    for name in SETS:
        for sample in samples(name):
            if face := sample.face:
                retakes = [retake(face, plain, entered)[0] for entered in ENTERED]
                retakes += [retake(disguised(face, altered), altered, entered)[0] for entered in ENTERED]
                takes = np.array([symmetric(shape_features(take)) for take in (face, *retakes)])
                rows.append((takes, sample.person, sample.path.parent.name if name == "london" else ""))
    return Shapes(*map(np.array, zip(*sorted(rows, key=lambda row: row[1]), strict=True)))


@cache
def fit_shapes() -> Shapes:
    """The retakes take minutes, so they are kept in the cache folder. Delete the file after changing them."""
    key = load_parameters(PARAMETERS).digest
    kept = cache_folder() / "fitting" / f"shapes-{key}.npz"
    if not kept.exists():
        shapes = read_shapes()
        np.savez(kept, takes=shapes.takes, people=shapes.people, views=shapes.views)
    return Shapes(**np.load(kept))
