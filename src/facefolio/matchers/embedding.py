"""The neural descriptor: SFace, or the user's own ArcFace-style network."""

from functools import cache

import cv2
import numpy as np

from facefolio.arrays import Floats, Pixels, unit
from facefolio.faces.alignment import CROP, EMBEDDING_WINDOW, flip, similarity, transform
from facefolio.faces.contrast import stretch_if_faint
from facefolio.faces.detection import close_up
from facefolio.faces.detectors import Detection, YuNet
from facefolio.faces.face import PROFILE, SEEN, Face
from facefolio.matchers.protocol import CosineMatcher, Evidence, once_per_face
from facefolio.models.catalogue import SFACE, YUNET
from facefolio.models.packs import embedding_name, has, own_embedding
from facefolio.models.runtime import OwnEmbedding, network
from facefolio.pictures import Picture

_SIDE = 112
# Where the networks' training faces had a detector's five points.
_FIVE_POINTS = np.array([(38.29, 51.70), (73.53, 51.50), (56.03, 71.74), (41.55, 92.37), (70.73, 92.20)])
_FACE_IN_CROP = [Detection(127.5 + 135j, size, size, 1, 1) for size in (170, 220)]
_MIRROR_ORDER = [1, 0, 2, 4, 3]
# Degrees by which the mesh tilts a turned face. Set on CFP.
_YAWS, _TILTS = (-45, -30, 30, 45), (-7, 0, 0, 7)
_NOSE = 127, 146

_load_own = cache(OwnEmbedding)


class Embedding(CosineMatcher):
    name = "embedding"

    @property
    def version(self) -> str:
        return f"3-{embedding_name()}"

    @once_per_face
    def describe(self, face: Face) -> Floats:
        crop = stretch_if_faint(face.crop)  # Older galleries hold faint crops as they were cut.
        yaw = face.pose.yaw
        windows = [_aligned_by_mesh(crop, float(np.interp(yaw, _YAWS, _TILTS)))]
        if (abs(yaw) > PROFILE or face.quality.presence < SEEN) and has(YUNET):
            windows += _aligned_by_detector(crop)  # The mesh is unsure here, and the two err differently.
        own = own_embedding()
        return unit(np.sum([_load_own(own)(w) if own else network(SFACE)(w)[0] for w in windows], axis=0))

    def explain(self, query: Face, stored: Face) -> Evidence:
        score = float(self.describe(query) @ self.describe(stored))
        return Evidence(self.name, score, f"The network's two descriptors have a cosine of {score:.2f}.")


def _aligned_by_mesh(crop: Pixels, tilt: float) -> Pixels:
    return _reduced(
        (_warped(crop, cv2.getRotationMatrix2D(_NOSE, -tilt, 1)) if tilt else crop)[EMBEDDING_WINDOW]
    )


def _aligned_by_detector(crop: Pixels) -> list[Pixels]:
    """One mirrored window, or none if the detector sees no face in the crop."""
    mirrored = np.fliplr(crop).copy()
    readings = [transform(flip(CROP)[:2], points)[_MIRROR_ORDER] for points in _five_points(crop)]
    if not (readings := readings + _five_points(mirrored)):
        return []
    matrix = similarity(np.mean(readings, axis=0), 2 * _FIVE_POINTS + 0.5)
    return [_reduced(_warped(mirrored, matrix)[: 2 * _SIDE, : 2 * _SIDE])]


def _five_points(crop: Pixels) -> list[Floats]:
    """The detector's (5, 2) readings at two sizes. One alone is too rough to align by."""
    views = (close_up(Picture.of(crop), YuNet(), face) for face in _FACE_IN_CROP)
    return [np.array([(point.real, point.imag) for point in view.points]) for view in views if view]


def _warped(crop: Pixels, matrix: Floats | cv2.typing.MatLike) -> Pixels:
    return np.asarray(cv2.warpAffine(crop, matrix, crop.shape[:2], borderMode=cv2.BORDER_REPLICATE), np.uint8)


def _reduced(window: Pixels) -> Pixels:
    return np.asarray(cv2.resize(window, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA), np.uint8)
