"""Fits the regression from the patch round a mesh point to the point itself.

It learns where the points are from the London Set, and to stay put in a retake from the many people of LFW.
"""

import numpy as np

from facefolio.arrays import Floats
from facefolio.evaluation.paper_1993 import london_points
from facefolio.faces.alignment import CORNERS, POINT_NAMES, invert, transform
from facefolio.faces.face import Face
from facefolio.faces.landmarks import FACING, PARAMETERS, corner_patches, shifts
from fitting.data import samples
from fitting.retakes import retake

RETAKES, FOLDS = 24, 5
RIDGE, STEADINESS = 0.7, 2
LARGEST_SLIP = 6  # Crop pixels. More than this is a misread mesh, which no patch can mend.
TWINS = [0, 3], [1, 2], [4], [5, 6]

Examples = tuple[Floats, Floats]  # (..., 7, 145) patches, and the (..., 7, 2) moves they should give.


def example(face: Face, target: Floats) -> Examples:
    return corner_patches(face.crop, face.mesh), target - face.mesh[CORNERS, :2]


def retaken_example(face: Face, target: Floats, random: np.random.Generator) -> Examples:
    other, turn = retake(face, random)
    return example(other, transform(invert(other.to_picture), target + turn))


def placed_examples(random: np.random.Generator) -> tuple[Floats, Floats, Floats]:
    """Examples by person and take (the photo itself first), and each person's outer eye distance."""
    people, spans = [], []
    for sample in samples("london"):
        if sample.path.parent.name == "neutral_front":
            truth = transform(invert(sample.face.to_picture), london_points(sample.path))
            retakes = [retaken_example(sample.face, truth, random) for _ in range(RETAKES)]
            people.append(list(zip(example(sample.face, truth), *retakes, strict=True)))
            spans.append(np.linalg.norm(truth[3] - truth[0]))
    patches, moves = map(np.array, zip(*people, strict=True))
    return patches, moves, np.array(spans)


def steady_examples(random: np.random.Generator) -> Examples:
    """How the patches change in a retake, and the move that would cancel the mesh's slip in it."""
    changes, slips = [], []
    for face in (sample.face for sample in samples("lfw") if sample.face):
        patches, slip = retaken_example(face, face.mesh[CORNERS, :2], random)
        changes.append(patches - corner_patches(face.crop, face.mesh))
        slips.append(slip.clip(-LARGEST_SLIP, LARGEST_SLIP))
    return np.array(changes), np.array(slips)


def fit(placed: Examples, steady: Examples) -> Floats:
    size = placed[0].shape[-1]
    weights = np.zeros((7, 2, size), np.float32)
    for twins in TWINS:
        scatter, pull = RIDGE * np.eye(size), np.zeros((size, 2))
        for (patches, moves), weight in (placed, 1), (steady, STEADINESS):
            seen = patches[..., twins, :].reshape(-1, size)
            scatter += weight * seen.T @ seen / len(seen)
            pull += weight * seen.T @ (moves * FACING)[..., twins, :].reshape(-1, 2) / len(seen)
        weights[twins] = np.linalg.solve(scatter, pull).T
    return weights


def main() -> None:
    random = np.random.default_rng(0)
    (patches, moves, spans), steady = placed_examples(random), steady_examples(random)
    left = moves[:, 0].copy()
    for fold in range(FOLDS):
        unseen = np.arange(len(spans)) % FOLDS == fold
        left[unseen] -= shifts(patches[unseen, 0], fit((patches[~unseen], moves[~unseen]), steady))
    print(f"Error on {len(spans)} people, in % of the outer eye distance, cross-validated by person")
    for name, offsets in {"mesh": moves[:, 0], "refined": left}.items():
        errors = 100 * (np.linalg.norm(offsets, axis=2) / spans[:, None]).mean(axis=0)
        each = "  ".join(f"{point} {error:.2f}" for point, error in zip(POINT_NAMES, errors, strict=True))
        print(f"{name:8} mean {errors.mean():.2f}  {each}")
    np.savez(PARAMETERS, weights=fit((patches, moves), steady))


if __name__ == "__main__":
    main()
