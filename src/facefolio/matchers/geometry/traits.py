"""Qualitative values: the 1993 system's, and a shape class for the chin, the nose and the eyes."""

from collections.abc import Mapping

import cv2

from facefolio.arrays import Floats
from facefolio.errors import WrongCall
from facefolio.faces.alignment import CROP
from facefolio.faces.face import Face
from facefolio.matchers.geometry.measurements import MEASUREMENTS, measure
from facefolio.matchers.geometry.shape import parameters
from facefolio.matchers.geometry_1993.screening import QUALITIES, estimate_nostrils, faces_the_camera

UNKNOWN = "unknown"
# In rising order of `class_indices`.
CLASSES = {
    "chin": ("pointed", "round", "square"),
    "nose": ("narrow", "medium", "broad"),
    "eyes": ("narrow", "almond", "round"),
}
TRAITS = QUALITIES | CLASSES


def class_indices(values: Floats) -> tuple[float, float, float]:
    """The number behind each class: the chin's squareness, the nose's breadth and the eyes' roundness."""
    of = dict(zip(MEASUREMENTS, values.tolist(), strict=True))
    return of["chin squareness"], of["nose width"] / of["nose length"], of["eye height"] / of["eye width"]


def estimate_traits(face: Face) -> dict[str, str | None]:
    """What the picture shows; None is unknown. The limits cut the fit sets' faces into thirds."""
    indices, limits = class_indices(measure(face)), parameters()["class_limits"].tolist()
    hidden = hidden_parts(face)
    classes = {
        part: None if part in hidden else names[(index > low) + (index > high)]
        for (part, names), index, (low, high) in zip(CLASSES.items(), indices, limits, strict=True)
    }
    return {"cut_1": None, "cut_2": None, "nostrils": estimate_nostrils(face), **classes}


def traits_of(face: Face) -> dict[str, str | None]:
    """Every trait; None is unknown. What a person entered wins, even if that is "unknown"."""
    entered = {name: None if value == UNKNOWN else value for name, value in face.traits.items()}
    return estimate_traits(face) | entered


def check_traits(traits: Mapping[str, object]) -> dict[str, str]:
    """Traits as typed, in the spelling that is stored. The paper's code −1 stands for unknown."""
    checked = {}
    for typed_name, typed in traits.items():
        name, value = typed_name.strip().lower().replace("-", "_"), str(typed).strip().lower()
        if name not in TRAITS:
            raise WrongCall(f"There is no trait {typed_name!r}. Choose from {', '.join(TRAITS)}.")
        checked[name] = UNKNOWN if value == "-1" else value
        if checked[name] not in (*TRAITS[name], UNKNOWN):
            raise WrongCall(f"{name} is {', '.join(TRAITS[name])} or {UNKNOWN}, not {typed!r}.")
    if (checked.get("cut_1"), checked.get("cut_2")) == ("1", "2"):
        raise WrongCall(
            "cut_2=2 is an ear that lies mostly below the nose, so the eye line misses it: cut_1=0."
        )
    return checked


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
