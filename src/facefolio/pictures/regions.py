"""Named face regions, and the sidecar files that hold them."""

import os
import zlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from facefolio.errors import BadInput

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


def sidecar_names(name: str) -> tuple[str, ...]:
    """What the sidecars of a photo with this file name would be called, the most believed first."""
    stem = name.rpartition(".")[0] or name
    return f"{name}.xmp", f"{name}.XMP", f"{stem}.xmp", f"{stem}.XMP"


def sidecars_of(path: Path) -> list[Path]:
    """The sidecars that a photo has."""
    # Unlike Path.is_file, this takes a name that is too long for the disk as absent.
    return list(filter(os.path.isfile, map(path.with_name, sidecar_names(path.name))))


def regions_of(path: Path, embedded: bytes | None, orientation: int) -> tuple[Region, ...] | None:
    """The named faces of the first sidecar that lists faces, else of the photo's own packet.

    None if nothing lists any. Raises BadInput for XMP that cannot be read.
    """
    for source in [*sidecars_of(path), *([path] if embedded else [])]:
        from facefolio.pictures.xmp import read_regions  # Most photos never need lxml.

        try:
            regions = read_regions(
                embedded if embedded and source == path else source.read_bytes(), orientation
            )
        except (BadInput, OSError) as error:
            raise BadInput(f"no names were read from {source.name}: {error}") from error
        if regions is not None:
            return regions
    return None
