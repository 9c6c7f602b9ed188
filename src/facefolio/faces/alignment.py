"""Similarity transforms, and the frame in which every face is cropped."""

import numpy as np

from facefolio.arrays import Floats

CROP = 256
POINT_NAMES = "ABCDEFG"
CORNERS = [33, 133, 362, 263, 2, 61, 291]  # Mesh indices of A to G.
EYES = [33, 133, 159, 145], [362, 263, 386, 374]
NOSE_TIP_AND_MOUTH = [1, 61, 291]

# Where embedding networks expect the mesh's eye centres, nose tip and mouth corners, at 112 px.
_EMBEDDING_FRAME = np.array([(37.35, 52.87), (73.10, 52.69), (55.20, 75.68), (40.18, 91.31), (71.04, 90.96)])
# The crop holds that frame at twice the size, with room for the ears and the chin.
EMBEDDING_WINDOW = np.s_[0:224, 16:240]
_CROP_FRAME = 2 * _EMBEDDING_FRAME + (16.5, 0.5)


def transform(matrix: Floats, points: Floats) -> Floats:
    """Apply a (2, 3) affine matrix to (..., 2) points."""
    return points @ matrix[:, :2].T + matrix[:, 2]


def invert(matrix: Floats) -> Floats:
    (a, b, x), (c, d, y) = matrix.tolist()
    return np.asarray(np.divide([[d, -b, b * y - d * x], [-c, a, c * x - a * y]], a * d - b * c))


def flip(side: int) -> Floats:
    """The (3, 3) matrix that mirrors a square."""
    return np.array([[-1.0, 0, side - 1], [0, 1, 0], [0, 0, 1]])


def scale_of(matrix: Floats) -> float:
    return float(np.hypot(matrix[0, 0], matrix[1, 0]))


def similarity(source: Floats, target: Floats) -> Floats:
    """The (2, 3) rotation, scale and shift that takes source nearest to target, by least squares."""
    p, q = source[:, 0] + 1j * source[:, 1], target[:, 0] + 1j * target[:, 1]
    p_mean, q_mean = p.sum() / len(p), q.sum() / len(q)
    turn = np.vdot(p - p_mean, q - q_mean) / np.vdot(p - p_mean, p - p_mean)
    shift = q_mean - turn * p_mean
    return np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])


def to_crop(mesh: Floats) -> Floats:
    """The similarity that takes a mesh, in any pixels, into the crop."""
    eyes = mesh[EYES, :2].sum(axis=1) / 4
    return similarity(np.concatenate([eyes, mesh[NOSE_TIP_AND_MOUTH, :2]]), _CROP_FRAME)
