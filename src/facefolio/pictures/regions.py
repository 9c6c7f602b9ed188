"""Named face regions, and the sidecar files that hold them."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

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


__all__ = ["Region", "regions_of", "sidecar_names", "sidecars_of"]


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
