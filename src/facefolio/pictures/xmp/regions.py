"""A face region, and how the EXIF turn moves it."""

from dataclasses import dataclass, replace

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
