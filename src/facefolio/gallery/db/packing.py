"""A face in the form in which it is stored. Workers import this, so it knows nothing of SQL."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from facefolio.arrays import Floats
from facefolio.description import codes
from facefolio.faces.alignment import invert, transform
from facefolio.faces.face import Box, Face, Pose, Quality
from facefolio.matchers import Matcher, computed_at_add, geometry, geometry_1993, matcher_named
from facefolio.pictures import decode_jpeg, encode_jpeg

Values: TypeAlias = dict[str, Any]  # Part of a row, by column name.

_POSE = "yaw", "pitch", "roll"
_QUALITY = "eye_distance", "sharpness", "presence"
FACE_COLUMNS = "page", *Box._fields, *_POSE, *_QUALITY, "marks", "marked"
_ESTIMATED_TRAITS = "nostrils", "chin", "nose", "eyes"
CROP_COLUMNS = "jpeg", "mesh", "to_picture"


class Place(NamedTuple):
    """Where something lies in a photo."""

    page: int
    box: Box

    @property
    def columns(self) -> Values:
        return {"page": self.page, **self.box._asdict()}

    def is_among(self, others: Iterable["Place"]) -> bool:
        """Whether one of the others is the same face, even if the picture's edge cuts it short."""
        return any(page == self.page and _is_same_face(self.box, box) for page, box in others)


def _is_same_face(a: Box, b: Box) -> bool:
    """They share 40% of the larger box, or one is a part of the other that keeps its width or height."""
    smaller, larger = sorted((a.w * a.h, b.w * b.h))
    is_cut_short = a.overlap(b) > 0.7 and (0.75 < a.w / b.w < 1.33 or 0.75 < a.h / b.h < 1.33)
    return is_cut_short or a.overlap(b) * smaller > 0.4 * larger


def place_of(row: Any) -> Place:
    """Of a row with a page and a box, from the database or as a dict."""
    values = row if isinstance(row, dict) else row._mapping
    return Place(values["page"], Box(*(values[side] for side in Box._fields)))


def to_blob(array: Floats) -> bytes:
    return np.asarray(array, "<f4").tobytes()


@dataclass(frozen=True)
class PackedFace:
    face: Values  # FACE_COLUMNS
    crop: Values  # CROP_COLUMNS
    points: tuple[float, ...]  # x and y of A to G in picture pixels, as found.
    entered: tuple[float, ...] | None = None
    traits: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, face: Face) -> "PackedFace":
        """A face as it was just found, or cut out by entered points."""
        values = {
            "page": face.page,
            **{side: int(value) for side, value in face.box._asdict().items()},
            **{name: float(getattr(face.pose, name)) for name in _POSE},
            **{name: float(getattr(face.quality, name)) for name in _QUALITY},
            "marks": " ".join(dict.fromkeys([*face.quality.marks, *["drawing"] * face.sketch])),
            "marked": face.entered,
        }
        crop = {
            "jpeg": encode_jpeg(face.crop),
            "mesh": to_blob(face.mesh),
            "to_picture": to_blob(face.to_picture),
        }
        return cls(values, crop, tuple(face.points.ravel().tolist()))

    @property
    def page(self) -> int:
        return int(self.face["page"])

    @property
    def box(self) -> Box:
        return Box(*(self.face[side] for side in Box._fields))

    @property
    def place(self) -> Place:
        return Place(self.page, self.box)

    @property
    def to_picture(self) -> Floats:
        return np.frombuffer(self.crop["to_picture"], "<f4").reshape(2, 3).astype(float)

    def unpack(self, *, as_found: bool = False) -> Face:
        """The face, realigned to its entered points unless it is wanted as found."""
        face = Face(
            box=self.box,
            page=self.page,
            crop=decode_jpeg(self.crop["jpeg"]),
            mesh=np.frombuffer(self.crop["mesh"], "<f4").reshape(-1, 3).copy(),
            corners=transform(invert(self.to_picture), np.reshape(self.points, (7, 2))),
            to_picture=self.to_picture,
            pose=Pose(*(self.face[name] for name in _POSE)),
            quality=Quality(tuple(self.face["marks"].split()), *(self.face[name] for name in _QUALITY)),
            sketch="drawing" in self.face["marks"],
            traits=self.traits,
        )
        if as_found or self.entered is None:
            return face
        if self.face["marked"] and np.allclose(self.entered, self.points, atol=0.01):
            return replace(face, entered=True)  # It was cut out by these very points.
        from facefolio.faces.entered import with_points

        return with_points(face, np.reshape(self.entered, (7, 2)))


class Descriptors(NamedTuple):
    vectors: dict[tuple[str, str], bytes]  # By method and version.
    measurements: Values | None


class NewFace(NamedTuple):
    packed: PackedFace
    descriptors: Descriptors
    main: bool = False


def describe(faces: Sequence[Face], matchers: Sequence[Matcher]) -> list[Descriptors]:
    """One method at a time, so that its weights stay in the processor's cache."""
    vectors = {(m.name, m.version): [to_blob(m.describe(face)) for face in faces] for m in matchers}
    # The measurements go with the `geometry` descriptor, since they rest on the same fitted parameters.
    measured = any(matcher.name == "geometry" for matcher in matchers)
    return [
        Descriptors({kind: each[at] for kind, each in vectors.items()}, _measure(face) if measured else None)
        for at, face in enumerate(faces)
    ]


def new_faces(faces: Sequence[Face], main: Face | None = None) -> list[NewFace]:
    """Ready to be stored."""
    return [
        NewFace(PackedFace.of(face), described, face is main)
        for face, described in zip(faces, describe(faces, computed_at_add()), strict=True)
    ]


def describe_stored(faces: Sequence[PackedFace], methods: Sequence[str | Matcher]) -> list[Descriptors]:
    matchers = [matcher_named(method) if isinstance(method, str) else method for method in methods]
    return describe([packed.unpack() for packed in faces], matchers)


def _measure(face: Face) -> Values:
    values, estimates = geometry.measure(face), geometry.estimate_traits(face)
    return {
        **geometry_1993.lengths_of(face),
        **{trait: estimates[trait] for trait in _ESTIMATED_TRAITS},
        "named": dict(zip(geometry.MEASUREMENTS, np.round(values.astype(float), 4).tolist(), strict=True)),
        "code": codes.pack(
            values, geometry.traits_of(face) if face.traits else estimates, face.quality.marks
        ),
    }
