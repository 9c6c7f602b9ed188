"""Writing faces and what was computed from them, with few statements."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, partial

from sqlalchemy import Connection, Table, delete, exists, insert, or_, select, update

from facefolio.gallery.db.descriptors import drop_descriptors, mark_complete, register_kind
from facefolio.gallery.db.faces import load_face
from facefolio.gallery.db.packing import Descriptors, NewFace, Values, describe
from facefolio.gallery.db.rows import insert_row
from facefolio.gallery.db.tables import (
    POINT_COLUMNS,
    crops,
    descriptors,
    entered_points,
    entered_traits,
    faces,
    measurements,
    photos,
    points,
)
from facefolio.matchers import computed_at_add


class FaceWriter:
    """For one transaction. A face's own row is written at once, and the rows that hang on it by `flush`."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self._kind = cache(partial(register_kind, connection))
        self._waiting: defaultdict[Table, list[Values]] = defaultdict(list)

    def add(self, photo_id: int, new: NewFace) -> int:
        face_id = insert_row(
            self.connection, faces, {"photo_id": photo_id, "main": new.main, **new.packed.face}
        )
        self._add_details(face_id, new)
        return face_id

    def replace(self, face_id: int, new: NewFace) -> None:
        """Give a stored face new pixels. Its id, and all that a person entered, stay."""
        self.flush()
        values = new.packed.face | {"main": new.main, "gone": False}
        self.connection.execute(update(faces).where(faces.c.id == face_id).values(values))
        for table in (crops, points):
            self.connection.execute(delete(table).where(table.c.face_id == face_id))
        self._clear(face_id, new.descriptors)
        self._add_details(face_id, new)
        entered = (exists().where(table.c.face_id == face_id) for table in (entered_points, entered_traits))
        if self.connection.scalar(select(or_(*entered))):
            self.describe_again(face_id)

    def mark_as_drawing(self, photo_id: int) -> None:
        """Its faces are then described as a sketch is, and never count as photographs."""
        self.flush()
        self.connection.execute(update(photos).filter_by(id=photo_id).values(drawing=True))
        unmarked = select(faces).where(faces.c.photo_id == photo_id, ~faces.c.marks.contains("drawing"))
        for face in self.connection.execute(unmarked).all():
            marks = f"{face.marks} drawing".strip()
            self.connection.execute(update(faces).filter_by(id=face.id).values(marks=marks))
            self.describe_again(face.id)

    def describe_again(self, face_id: int) -> None:
        """From its crop, after that or what was entered for it has changed."""
        self.flush()
        (described,) = describe([load_face(self.connection, face_id)], computed_at_add())
        self._clear(face_id, described)
        self.add_descriptors(face_id, described)
        self.flush()

    def add_descriptors(self, face_id: int, described: Descriptors) -> None:
        self._waiting[descriptors] += [
            {"face_id": face_id, "kind_id": self._kind(*kind), "vector": vector}
            for kind, vector in described.vectors.items()
        ]
        if described.measurements:
            self._waiting[measurements].append({"face_id": face_id, **described.measurements})

    def flush(self) -> None:
        for table, rows in self._waiting.items():
            if rows:
                self.connection.execute(insert(table), rows)
        for kind in {row["kind_id"] for row in self._waiting.get(descriptors, ())}:
            mark_complete(self.connection, kind)
        self._waiting.clear()

    def _add_details(self, face_id: int, new: NewFace) -> None:
        self._waiting[crops].append({"face_id": face_id, **new.packed.crop})
        self._waiting[points].append(_point_row(face_id, new.packed.points))
        self.add_descriptors(face_id, new.descriptors)

    def _clear(self, face_id: int, coming: Descriptors) -> None:
        drop_descriptors(self.connection, face_id, [self._kind(*kind) for kind in coming.vectors])
        self.connection.execute(delete(measurements).where(measurements.c.face_id == face_id))


def _point_row(face_id: int, coordinates: Iterable[float]) -> Values:
    return {"face_id": face_id, **dict(zip(POINT_COLUMNS, coordinates, strict=True))}
