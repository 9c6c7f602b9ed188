"""Reading a file once, for its hash and, if the gallery has not seen that, for its faces."""

import hashlib
from concurrent.futures import CancelledError
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

import numpy as np
from sqlalchemy import Connection, bindparam, exists, select

from facefolio.enrolment.analysis import Analysis, Spot, analyse
from facefolio.enrolment.budget import PixelBudget
from facefolio.enrolment.leaving_out import FORGOTTEN, WHOLE_PHOTO
from facefolio.enrolment.request import Request
from facefolio.enrolment.results import Added
from facefolio.enrolment.survey import Errand
from facefolio.enrolment.workers import WorkerDied, Workers, once_more_if_killed
from facefolio.errors import BadInput, FacefolioError, NotAPicture
from facefolio.pictures import read_pages
from facefolio.pictures.formats import open_image
from facefolio.pictures.xmp import Region, regions_of
from facefolio.store.database import Database
from facefolio.store.faces import load_packed
from facefolio.store.tables.computed import faces, photos
from facefolio.store.tables.entered import entered_points, left_out, names

_STANDING = select(
    select(photos.c.id).where(photos.c.sha256 == bindparam("sha256")).scalar_subquery(),
    exists().where(left_out.c.sha256 == bindparam("sha256"), left_out.c.page == WHOLE_PHOTO),
)


@dataclass(frozen=True)
class Reading:
    errand: Errand
    sha256: str
    photo_id: int | None  # If the gallery has this content already.
    analysis: Analysis | None
    xmp: bytes | None
    regions: tuple[Region, ...] | None = None
    note: str | None = None

    @property
    def replaces(self) -> bool:
        """Whether its path held another picture before."""
        return self.errand.was_photo not in (None, self.photo_id)

    @property
    def has_xmp(self) -> bool:
        return bool(self.xmp or self.errand.sidecars)


class Reader:
    """Called from several threads."""

    def __init__(self, database: Database, workers: Workers, request: Request) -> None:
        self._database, self._workers, self._request = database, workers, request
        self._budget = PixelBudget(workers.count)

    def __call__(self, errand: Errand) -> Reading | Added:
        """What is to be stored, or why nothing is. Only errors that every file would meet are raised."""
        try:
            return once_more_if_killed(self._read, errand)
        except NotAPicture as error:
            return Added(errand.path, "skipped", reason=str(error))
        except (BadInput, WorkerDied) as error:
            return Added(errand.path, "failed", reason=str(error))
        except OSError as error:
            return Added(errand.path, "failed", reason=f"cannot be read ({error.strerror})")
        except (FacefolioError, CancelledError):
            raise
        except Exception as error:
            return Added(errand.path, "failed", reason=f"an unexpected error: {error!r}")

    def _read(self, errand: Errand) -> Reading | Added:
        path, request = Path(errand.path), self._request
        with path.open("rb") as file, self._budget.holding(_weight(file, path, errand.size)):
            if self._workers.closed:
                raise CancelledError
            file.seek(0)
            content = file.read()
            sha256 = hashlib.sha256(content).hexdigest()
            with self._database.reading() as connection:
                known, forgotten = connection.execute(_STANDING, {"sha256": sha256}).one()
                spots = [] if known or not errand.was_photo else _spots(connection, errand.was_photo)
            if forgotten and not request.bring_back:
                return Added(errand.path, "skipped", reason=FORGOTTEN)
            if known and not request.looks_again:
                header = next(read_pages(content, path.name))
                return self._with_names(Reading(errand, sha256, known, None, header.xmp), header.orientation)
            result = self._workers.submit(analyse, content, path.name, request.min_face, spots)
            del content  # A huge scan is held by its worker alone.
            analysis = result()
        return self._with_names(
            Reading(errand, sha256, known, analysis, analysis.xmp), analysis.photo["orientation"]
        )

    def _with_names(self, reading: Reading, orientation: int) -> Reading:
        if not reading.has_xmp or self._request.names != "xmp":
            return reading
        try:
            return replace(reading, regions=regions_of(Path(reading.errand.path), reading.xmp, orientation))
        except BadInput as error:
            return replace(reading, note=str(error))


def _weight(file: IO[bytes], path: Path, size: int) -> int:
    """In pixels, from the header alone, so that a video is refused before it is read whole."""
    width, height = open_image(file, path.name).size
    return max(width * height, size // 3)


def _spots(connection: Connection, photo_id: int) -> list[Spot]:
    """The faces of a photo that someone has worked on, which must not be lost to a detector's whim."""
    worked_on = exists().where(names.c.face_id == faces.c.id) | exists().where(
        entered_points.c.face_id == faces.c.id
    )
    query = (
        select(faces.c.id, photos.c.width, photos.c.height)
        .join(photos)
        .where(photos.c.id == photo_id, worked_on)
    )
    sizes = {face_id: size for face_id, *size in connection.execute(query)}
    return [
        Spot(packed.page, np.reshape(packed.entered or packed.points, (7, 2)) / sizes[face_id])
        for face_id, packed in load_packed(connection, sizes).items()
    ]
