"""Which parts of a face the picture does not show well enough to class."""

import cv2

from facefolio.faces.alignment import CROP
from facefolio.faces.face import Face
from facefolio.matchers.geometry_1993.qualitative import faces_the_camera

_CHIN, _CHEEKS = 199, (50, 280)  # Mesh points.
_UPPER_LID, _LOWER_LID = 159, 145
_CLOSED = 4.5  # Crop pixels between the lids; open eyes have about 9.
# A beard makes the chin much darker than the cheeks, or, if it is fair or grey, rougher.
_DARKER, _ROUGHER = 0.55, 0.02


def hidden_parts(face: Face) -> set[str]:
    if not faces_the_camera(face):
        return {"chin", "nose", "eyes"}
    hidden = {"chin": has_beard(face), "eyes": face.mesh[_LOWER_LID, 1] - face.mesh[_UPPER_LID, 1] < _CLOSED}
    return {part for part, holds in hidden.items() if holds}


def has_beard(face: Face) -> bool:
    """Also true of a hand, a scarf or a deep shadow, which hide the chin as well."""
    brightness, roughness = _skin(face, _CHIN, half_width=16)
    left, right = (_skin(face, cheek, half_width=7) for cheek in _CHEEKS)
    return brightness < _DARKER * (left[0] + right[0]) / 2 or roughness > (left[1] + right[1]) / 2 + _ROUGHER


def _skin(face: Face, point: int, half_width: int) -> tuple[float, float]:
    """The mean grey round a mesh point, and the mean step between neighbours as a share of it."""
    x, y = (min(max(round(at), half_width), CROP - half_width) for at in face.mesh[point, :2].tolist())
    patch = face.grey[y - 5 : y + 9, x - half_width : x + half_width]
    brightness = cv2.mean(patch)[0]
    return brightness, cv2.mean(cv2.absdiff(patch[:, 1:], patch[:, :-1]))[0] / (brightness + 5)
