"""Fit faces/corners.npz: a ridge regression from the patch round a mesh point to the London Set's point."""

import numpy as np

from facefolio.arrays import Floats
from facefolio.evaluation.experiments.point_files import london_points
from facefolio.faces.alignment import CORNERS, POINT_NAMES, invert, transform
from facefolio.faces.corners import FACING, PARAMETERS, shifts, surroundings
from fitting.data import samples
from fitting.retakes import retake

RETAKES, FOLDS, RIDGE = 32, 5, 0.7
TWINS = [0, 3], [1, 2], [4], [5, 6]


def examples() -> tuple[Floats, Floats, Floats]:
    """Patches and wanted moves, by person and take (the photo itself first), and each outer eye distance."""
    random = np.random.default_rng(0)
    patches, moves, spans = [], [], []
    for sample in samples("london"):
        if sample.path.parent.name != "neutral_front":
            continue
        face = sample.face
        truth = transform(invert(face.to_picture), london_points(sample.path))
        takes = [(face.crop, face.mesh[CORNERS, :2], truth)]
        for _ in range(RETAKES):
            other, turn = retake(face, random)
            takes.append(
                (other.crop, other.mesh[CORNERS, :2], transform(invert(other.to_picture), truth + turn))
            )
        patches.append([surroundings(crop, start) for crop, start, _ in takes])
        moves.append([target - start for _, start, target in takes])
        spans.append(np.linalg.norm(truth[3] - truth[0]))
    return np.array(patches), np.array(moves), np.array(spans)


def fit(patches: Floats, moves: Floats) -> tuple[Floats, Floats]:
    size = patches.shape[-1]
    weights, bias = np.zeros((7, 2, size), np.float32), np.zeros((7, 2), np.float32)
    for twins in TWINS:
        seen, wanted = (
            patches[..., twins, :].reshape(-1, size),
            (moves * FACING)[..., twins, :].reshape(-1, 2),
        )
        centred = seen - seen.mean(axis=0)
        slopes = np.linalg.solve(centred.T @ centred + RIDGE * len(seen) * np.eye(size), centred.T @ wanted)
        weights[twins], bias[twins] = slopes.T, (wanted - seen @ slopes).mean(axis=0)
    return weights, bias


def main() -> None:
    patches, moves, spans = examples()
    left = moves[:, 0].copy()
    for fold in range(FOLDS):
        unseen = np.arange(len(spans)) % FOLDS == fold
        left[unseen] -= shifts(patches[unseen, 0], *fit(patches[~unseen], moves[~unseen]))
    print(f"Error on {len(spans)} people, in % of the outer eye distance, cross-validated by person")
    for name, offsets in {"mesh": moves[:, 0], "refined": left}.items():
        errors = 100 * (np.linalg.norm(offsets, axis=2) / spans[:, None]).mean(axis=0)
        each = "  ".join(f"{point} {error:.2f}" for point, error in zip(POINT_NAMES, errors, strict=True))
        print(f"{name:8} mean {errors.mean():.2f}  {each}")
    weights, bias = fit(patches, moves)
    np.savez(PARAMETERS, weights=weights, bias=bias)


if __name__ == "__main__":
    main()
