"""Fits the mean head, and each mesh point's mirror twin, on the London Set's neutral fronts."""

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from facefolio.faces import head
from facefolio.faces.alignment import to_crop
from facefolio.faces.detection import installed_detector, scan
from facefolio.faces.landmarks import moved, read_landmarks, square_around
from facefolio.pictures import read_picture
from fitting.data import data_folder


def both_readings(path):
    """One face's mesh in the crop's frame, as read plainly and as read in a mirror."""
    picture = read_picture(path)
    candidates = scan(picture, installed_detector(), picture.size[0] / 10, np.inf, 0)
    frame = square_around(
        read_landmarks(picture, max(candidates, key=lambda candidate: candidate.score)).mesh
    )
    plain, mirrored = (read_landmarks(picture, frame, mirrored).mesh for mirrored in (False, True))
    return moved(plain, to_crop(plain)), moved(mirrored, to_crop(plain))


def main():
    folder = data_folder() / "london"
    neutral, smiling = (
        np.array([both_readings(path) for path in sorted((folder / view).glob("*.jpg"))]).mean(axis=0)
        for view in ("neutral_front", "smiling_front")
    )
    # Twins land on the same spot in the two readings. Smiles part the lips, whose points otherwise touch.
    _, mirror = linear_sum_assignment(cdist(*neutral, "sqeuclidean") + cdist(*smiling, "sqeuclidean"))
    assert (mirror[mirror] == np.arange(468)).all()
    mean = neutral[0]
    mean = (mean + mean[mirror] * (-1, 1, 1)) / 2
    mean = moved(mean, to_crop(mean))
    mean[:, 0] = (mean[:, 0] - mean[mirror, 0]) / 2 + mean[:, 0].mean()
    np.savez_compressed(head.PARAMETERS, mean=mean.astype(np.float32), mirror=mirror.astype(np.int16))


if __name__ == "__main__":
    main()
