"""What an interface needs to draw a face and to guide the entry of its points."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from facefolio.api.finding import FoundFace, found_face
from facefolio.faces.alignment import CORNERS, similarity, transform
from facefolio.faces.face import Face
from facefolio.faces.head import mean_head


@dataclass(frozen=True)
class Portrait:
    face: FoundFace
    # The similarity from the upright 256 px crop to the picture, in the order of SVG's matrix().
    to_picture: tuple[float, ...]


def portrait_of(face: Face) -> Portrait:
    return Portrait(found_face(face), tuple(face.to_picture.T.ravel().tolist()))


def expected_points(
    placed: Sequence[Sequence[float] | None], centre: Sequence[float], width: float
) -> list[list[float]]:
    """Points A to G, with a guess for each that is not placed yet: where the mean head has it.

    The head is laid on the placed points. Until there are two, it is upright, `width` across and at `centre`.
    """
    head = mean_head()[:, :2]
    expected = (head[CORNERS] - head.mean(axis=0)) * width / np.ptp(head[:, 0]) + np.array(centre)
    known = [index for index, point in enumerate(placed) if point]
    given = np.array([placed[index] for index in known]).reshape(-1, 2)
    if len(known) == 1:
        expected += given - expected[known]
    elif known:
        expected = transform(similarity(head[CORNERS][known], given), head[CORNERS])
    expected[known] = given
    return list(expected.tolist())
