"""Qualitative values: the 1993 system's, and a shape class for the chin, the nose and the eyes."""

from collections.abc import Mapping

from facefolio.arrays import Floats
from facefolio.errors import WrongCall
from facefolio.faces.face import Face
from facefolio.matchers.geometry.measurements import MEASUREMENTS
from facefolio.matchers.geometry.reading import measure
from facefolio.matchers.geometry.shape import parameters
from facefolio.matchers.geometry.visibility import hidden_parts
from facefolio.matchers.geometry_1993.qualitative import QUALITIES, estimate_nostrils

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
