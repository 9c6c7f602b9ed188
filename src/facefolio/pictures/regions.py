"""Named face regions, and all else that one source says about a photo."""

import re
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

FIRST_DIGITAL = "1990"  # No machine stamped an earlier date.
_UNDONE_BY = {6: 8, 8: 6}  # Every other orientation is its own inverse.


@dataclass(frozen=True)
class Region:
    """A name, and its rectangle by centre and size, in shares of the picture's width and height."""

    name: str
    x: float
    y: float
    w: float
    h: float
    # The hashes of the picture that facefolio wrote it for, and the size that its XMP says it applies to.
    picture: tuple[str, ...] = field(default=(), compare=False)
    applied_to: tuple[float, float] | None = field(default=None, compare=False)

    @property
    def area(self) -> tuple[float, float, float, float]:
        return self.x, self.y, self.w, self.h

    @classmethod
    def from_box(cls, name: str, box: tuple[float, float, float, float], size: tuple[int, int]) -> "Region":
        """The part of a pixel box that lies inside the picture."""
        (x, y, w, h), (width, height) = box, size
        left, right = max(x, 0) / width, min(x + w, width) / width
        top, bottom = max(y, 0) / height, min(y + h, height) / height
        return cls(name, (left + right) / 2, (top + bottom) / 2, right - left, bottom - top)

    def box(self, size: tuple[int, int]) -> tuple[int, int, int, int]:
        width, height = size
        left, top = self.x - self.w / 2, self.y - self.h / 2
        return round(left * width), round(top * height), round(self.w * width), round(self.h * height)

    def as_displayed(self, orientation: int) -> "Region":
        """From the stored pixels, to which XMP refers, to the picture after its EXIF turn."""
        x, y, w, h = (
            (self.y, self.x, self.h, self.w) if orientation >= 5 else (self.x, self.y, self.w, self.h)
        )
        x = 1 - x if orientation in (2, 3, 6, 7) else x
        y = 1 - y if orientation in (3, 4, 7, 8) else y
        return replace(self, x=x, y=y, w=w, h=h)

    def as_stored(self, orientation: int) -> "Region":
        return self.as_displayed(_UNDONE_BY.get(orientation, orientation))

    def covers(self, other: "Region") -> bool:
        """Whether both mark the same face. Programs draw it at different sizes, but around one centre."""
        return 2 * abs(self.x - other.x) < min(self.w, other.w) and 2 * abs(self.y - other.y) < min(
            self.h, other.h
        )


@dataclass(frozen=True)
class Source:
    """What one sidecar, one set of tags in the photo, or one program's own file says."""

    # xmp (photo.jpg.xmp), xmp short (photo.xmp), xmp embedded, iptc, exif, picasa or takeout
    kind: str
    regions: tuple[Region, ...] | None = None  # None if it has no list of them.
    people: tuple[str, ...] = ()  # Named without a box.
    fields: Mapping[str, str] = field(default_factory=dict)  # date is as in ISO 8601; see `tags.fields_of`.
    packet: bytes | None = None
    repeats: frozenset[str] = frozenset()  # The fields that facefolio copied into it from the photo.
    is_newer_than_the_photo: bool = False  # It was written or renamed after the photo last was.
    lacks_names: bool = False  # It has faces whose names are kept in a list that was not found.

    @property
    def label(self) -> str:
        """As the source of a name or a field."""
        return self.kind.split()[0]

    @property
    def is_in_the_photo(self) -> bool:
        return self.kind in ("xmp embedded", "iptc", "exif")


class Origin(NamedTuple):
    """Which picture a region was made for. A sidecar that stays behind would otherwise name a stranger."""

    picture: tuple[str, ...]  # Its hashes.
    name: str = ""  # A checksum of the region's name. Empty fits any, and so does an empty area.
    area: tuple[float, ...] = ()

    @classmethod
    def of(cls, region: Region, picture: tuple[str, ...]) -> "Origin":
        return cls(picture, _checksum(region.name), region.area)


def picture_of(region: Region, origins: Iterable[Origin]) -> tuple[str, ...]:
    """By the first origin that fits. Programs round an area when they save it again."""
    for picture, name, area in origins:
        if name in ("", _checksum(region.name)) and all(
            abs(a - b) < 0.002 for a, b in zip(area, region.area, strict=False)
        ):
            return picture
    return ()


def write_origins(origins: Iterable[Origin]) -> str:
    return ";".join(
        f"{' '.join(picture)}|{name}|{' '.join(f'{share:.6f}' for share in area)}"
        for picture, name, area in origins
    )


def read_origins(text: str) -> list[Origin]:
    origins = []
    for entry in text.split(";"):
        with suppress(ValueError):
            picture, name, area = entry.split("|")
            origins.append(Origin(tuple(picture.split()), name, tuple(map(float, area.split()))))
    return origins


def _checksum(name: str) -> str:
    return f"{zlib.crc32(' '.join(name.split()).encode()):08x}"


def is_early(date: str) -> bool:
    """Whether its first year is from before digital pictures, so that somebody must have typed it."""
    return (year := re.search(r"\d{4}", date)) is not None and "1800" <= year[0] < FIRST_DIGITAL
