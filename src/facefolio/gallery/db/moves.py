"""Where boxes, points and crops lie after a photo was cropped, scaled, turned or mirrored."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from facefolio.arrays import Floats
from facefolio.faces.alignment import CROP, flip, transform
from facefolio.faces.face import Box
from facefolio.faces.head import mirror_order
from facefolio.gallery.db.packing import Place, Values, place_of, to_blob
from facefolio.gallery.db.tables import POINT_COLUMNS
from facefolio.pictures import decode_jpeg, encode_jpeg

_MIRRORED_POINTS = [3, 2, 1, 0, 4, 6, 5]  # A to G run from the picture's left.


@dataclass(frozen=True)
class Move:
    """For each page that is still there, its new number and the (3, 3) transform of its pixels.

    What was on any other page keeps its box, and gets the page's number below zero.
    """

    pages: Mapping[int, tuple[int, Floats]]

    @classmethod
    def from_json(cls, pages: list[Any]) -> "Move":
        return cls({old: (new, np.array(matrix)) for old, new, matrix in pages})

    def as_json(self) -> list[Any]:
        return [[old, new, matrix.tolist()] for old, (new, matrix) in self.pages.items()]

    def then(self, later: "Move") -> "Move":
        pages = {
            old: (later.page(new), later.matrix(new) @ matrix) for old, (new, matrix) in self.pages.items()
        }
        return Move(pages)

    def page(self, old: int) -> int:
        return self.pages[old][0] if old in self.pages else -abs(old)

    def matrix(self, page: int) -> Floats:
        return self.pages[page][1] if page in self.pages else np.eye(3)

    def place(self, place: Place) -> Place:
        """A box keeps its shape, so that it does not grow with every slight turn."""
        (x, y, w, h), matrix = place.box, self.matrix(place.page)
        centre = transform(matrix[:2], np.array([x + w / 2 - 0.5, y + h / 2 - 0.5])) + 0.5
        size = np.array([w, h]) * np.hypot(matrix[0, :2], matrix[1, :2])
        size = size[::-1] if abs(matrix[1, 0]) > abs(matrix[0, 0]) else size
        return Place(self.page(place.page), Box(*map(round, [*(centre - size / 2), *np.maximum(size, 1)])))

    def points(self, page: int, seven: Floats) -> Floats:
        moved = transform(self.matrix(page)[:2], seven)
        return moved[_MIRRORED_POINTS] if self._mirrors(page) else moved

    def row(self, row: Values, page: int) -> Values:
        """A row of any table, told by its columns. `page` is its face's, for a row that has none itself."""
        if row.get("x") is not None:
            turned = {"yaw": -row["yaw"]} if "yaw" in row and self._mirrors(row["page"]) else {}
            return row | self.place(place_of(row)).columns | turned
        if POINT_COLUMNS[0] in row:
            seven = self.points(page, np.reshape([row[name] for name in POINT_COLUMNS], (7, 2)))
            return row | dict(zip(POINT_COLUMNS, seven.ravel().tolist(), strict=True))
        if "to_picture" in row:
            return row | self._crop(row, page)
        return row | {"page": self.page(row["page"])} if row.get("page") else row

    def _crop(self, crop: Values, page: int) -> Values:
        to_picture = self.matrix(page)[:2] @ affine(np.frombuffer(crop["to_picture"], "<f4").reshape(2, 3))
        if not self._mirrors(page):
            return {"to_picture": to_blob(to_picture)}
        mesh = np.frombuffer(crop["mesh"], "<f4").reshape(-1, 3)[mirror_order()]
        mesh[:, 0] = CROP - 1 - mesh[:, 0]
        jpeg = encode_jpeg(np.ascontiguousarray(decode_jpeg(crop["jpeg"])[:, ::-1]))
        return {"jpeg": jpeg, "mesh": to_blob(mesh), "to_picture": to_blob(to_picture @ flip(CROP))}

    def _mirrors(self, page: int) -> bool:
        return bool(np.linalg.det(self.matrix(page)) < 0)


def affine(matrix: Floats) -> Floats:
    """A (2, 3) transform as (3, 3)."""
    return np.vstack([matrix, [0, 0, 1]])
