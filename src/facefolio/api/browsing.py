"""Reading the records of a gallery."""

import builtins
import os
from collections.abc import Iterable, Iterator, Sequence

from facefolio.api.base import GalleryBase
from facefolio.records import browsing
from facefolio.records.browsing import Totals
from facefolio.records.filters import fields_in_use, matching_faces, matching_photos
from facefolio.records.listing import (
    FaceRecord,
    PersonRecord,
    PhotoRecord,
    face_records,
    person_records,
    photo_records,
)
from facefolio.records.people import resolve_person
from facefolio.store.chunks import chunks
from facefolio.store.faces import is_id
from facefolio.store.files import find_photo


class Browsing(GalleryBase):
    """`where` holds filters such as "date=1860..1870", and `text` words to find in records and paths.

    For the next page, pass the last id of this one as `after`.
    """

    def listing(
        self,
        where: Sequence[str] = (),
        text: str | None = None,
        limit: int | None = None,
        after: int | None = None,
    ) -> Iterator[FaceRecord]:
        """The faces that fit, by id, read bit by bit so that a slow reader holds up no writer."""
        with self.database.reading() as connection:
            ids = browsing.page_of(connection, matching_faces(connection, where, text), limit, after)
        for some in chunks(ids):
            with self.database.reading() as connection:
                records = face_records(connection, some)
            yield from (records[face_id] for face_id in some if face_id in records)

    def list(
        self,
        where: Sequence[str] = (),
        text: str | None = None,
        limit: int | None = None,
        after: int | None = None,
    ) -> builtins.list[FaceRecord]:
        """The faces that fit, by id."""
        return [*self.listing(where, text, limit, after)]

    def people(
        self, text: str | None = None, limit: int | None = None, after: int | None = None
    ) -> builtins.list[PersonRecord]:
        """People by name. The beginnings of words are enough to find them."""
        with self.database.reading() as connection:
            ids = browsing.page_of_people(connection, text, limit, after)
            return [*map(person_records(connection, ids).__getitem__, ids)]

    def photos(
        self,
        where: Sequence[str] = (),
        text: str | None = None,
        limit: int | None = None,
        after: int | None = None,
    ) -> builtins.list[PhotoRecord]:
        """The photos that fit, by id, also those without a face."""
        with self.database.reading() as connection:
            ids = browsing.page_of(connection, matching_photos(connection, where, text), limit, after)
            return [*map(photo_records(connection, ids).__getitem__, ids)]

    def records(self, faces: Iterable[int]) -> builtins.list[FaceRecord]:
        """The records of those of these faces that exist, by id."""
        with self.database.reading() as connection:
            return [record for _, record in sorted(face_records(connection, filter(is_id, faces)).items())]

    def person(self, person: str | int) -> PersonRecord:
        """One person, by name, alias or id."""
        with self.database.reading() as connection:
            person_id = resolve_person(connection, person)
            return person_records(connection, [person_id])[person_id]

    def photo(self, photo: int | str | os.PathLike[str]) -> PhotoRecord:
        """One photo, by id or path."""
        with self.database.reading() as connection:
            photo_id = find_photo(connection, photo)
            return photo_records(connection, [photo_id])[photo_id]

    def totals(self) -> Totals:
        """How many people, photos, faces, unnamed faces and open conflicts there are."""
        with self.database.reading() as connection:
            return browsing.totals(connection)

    def fields(self) -> builtins.list[str]:
        """The names of the free fields that some person or photo has."""
        with self.database.reading() as connection:
            return fields_in_use(connection)
