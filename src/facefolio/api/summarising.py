"""Statistics of a gallery or of a result."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from sqlalchemy import BindParameter, bindparam

from facefolio.api.base import GalleryBase
from facefolio.enrolment.completing import complete_descriptors
from facefolio.matchers import matcher_named
from facefolio.profiles.census import take_census
from facefolio.profiles.codes import ATTRIBUTES
from facefolio.profiles.description import understand
from facefolio.profiles.filters import FIELD
from facefolio.profiles.statistics import Statistics, summarise
from facefolio.records.conditions import parse_condition
from facefolio.records.filters import matching_faces
from facefolio.store.tables.computed import faces


class Summarising(GalleryBase):
    def stats(
        self,
        where: Sequence[str] = (),
        text: str | None = None,
        face_ids: Iterable[int] | None = None,
        skip: Iterable[str] = (),
    ) -> Statistics:
        """Sum up the faces that fit, and name the question that would split them best.

        `face_ids` limits it to a result, such as a search's candidates. To answer the question, add the
        answer's `where` to `where`. To pass over it, add its `about` to `skip`.
        """
        where = [where] if isinstance(where, str) else where
        complete_descriptors(self.database, [matcher_named("geometry")])  # Codes are renewed with these.
        with self.database.reading() as connection:
            matching = matching_faces(connection, where, text)
            if face_ids is not None:
                # Written into the statement, since there may be too many to bind.
                listed: BindParameter[Any] = bindparam(
                    None, sorted(map(int, face_ids)), expanding=True, literal_execute=True
                )
                matching = matching.where(faces.c.id.in_(listed))
            census = take_census(connection, matching)
        return summarise(census, {*skip, *_described(where)})


def _described(where: Sequence[str]) -> Iterator[str]:
    """The measurements that the filters have already told of."""
    for condition in map(parse_condition, where):
        if condition.field == FIELD and condition.value:
            yield from (ATTRIBUTES[claim.attribute] for claim in understand(condition.value).conditions)
