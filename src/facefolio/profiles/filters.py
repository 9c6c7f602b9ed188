"""A description as a filter, worked out by the database from the stored codes."""

import numpy as np
from sqlalchemy import LargeBinary, Select, func, select

from facefolio.profiles.claims import contradiction_table
from facefolio.profiles.codes import by_byte
from facefolio.profiles.description import understand
from facefolio.store.tables.computed import measurements

FIELD = "looks"


def looking_like(description: str) -> Select[tuple[int]]:
    """The ids of the faces that contradict no phrase of the description."""
    query = select(measurements.c.face_id)
    for place, contradictions in enumerate(by_byte(contradiction_table(understand(description).conditions))):
        if contradictions.any():
            byte = func.substr(measurements.c.code, place + 1, 1, type_=LargeBinary)
            query = query.where(byte.in_([bytes([value]) for value in np.flatnonzero(contradictions == 0)]))
    return query
