"""Reading a file once, for its hash and, if the gallery has not seen that, for its faces."""

import hashlib
from collections.abc import Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

import numpy as np
from sqlalchemy import Connection, bindparam, exists, select

from facefolio.errors import BadInput, FacefolioError, NotAPicture
from facefolio.gallery.add.detect import Analysis, Spot, analyse
from facefolio.gallery.add.left_out import WHOLE_PHOTO
from facefolio.gallery.add.scan import FORGOTTEN, Added, Errand, Request
from facefolio.gallery.db.database import Database
from facefolio.gallery.db.faces import load_packed
from facefolio.gallery.db.rows import rows_among
from facefolio.gallery.db.tables import entered_points, faces, files, left_out, names, photos
from facefolio.gallery.workers import ORDINARY, PixelBudget, WorkerDied, Workers, once_more_if_killed
from facefolio.pictures import read_pages
from facefolio.pictures.formats import open_image
from facefolio.pictures.regions import Region, regions_of

_SMALL_FILE = 150_000  # Bytes. A PNG this small may still hold a huge scan; a JPEG cannot.
_FRAGILE = {"HEIF", "AVIF", "JPEG2000"}  # Their decoders are the likeliest to crash on a damaged file.
_PHOTO_WITH = select(photos.c.id).where(photos.c.sha256 == bindparam("sha256"))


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

    def __init__(
        self, database: Database, workers: Workers, request: Request, errands: Sequence[Errand]
    ) -> None:
        self._database, self._workers, self._request = database, workers, request
        self._budget = PixelBudget(workers.count)
        with database.reading() as connection:
            # A file of a size that the gallery has never met is new, which saves asking about most files.
            sizes = {errand.size for errand in errands}
            self._sizes = {
                row.size
                for row in rows_among(connection, select(files.c.size).distinct(), files.c.size, sizes)
            }
            forgotten = select(left_out.c.sha256).where(left_out.c.page == WHOLE_PHOTO)
            self._forgotten = set(() if request.bring_back else connection.scalars(forgotten))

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
        with Path(errand.path).open("rb") as file:
            pixels, kind = _weigh(file, errand)
            workers = self._workers.apart() if pixels > ORDINARY or kind in _FRAGILE else self._workers
            with self._budget.holding(pixels):
                if workers.closed:
                    raise CancelledError
                return self._read_whole(file, errand, workers)

    def _read_whole(self, file: IO[bytes], errand: Errand, workers: Workers) -> Reading | Added:
        file.seek(0)
        content, name = file.read(), Path(errand.path).name
        sha256 = hashlib.sha256(content).hexdigest()
        if sha256 in self._forgotten and errand.was_photo is None:
            return Added(errand.path, "skipped", reason=FORGOTTEN)
        known, spots = self._look_up(errand, sha256)
        if known and not self._request.looks_again:
            header = next(read_pages(content, name))
            return self._with_names(Reading(errand, sha256, known, None, header.xmp), header.orientation)
        result = workers.submit(analyse, content, name, self._request.min_face, spots)
        del content  # A huge scan is held by its worker alone.
        analysis = result()
        reading = Reading(errand, sha256, known, analysis, analysis.xmp)
        return self._with_names(reading, analysis.photo["orientation"])

    def _look_up(self, errand: Errand, sha256: str) -> tuple[int | None, list[Spot]]:
        """The photo with this content; failing that, where the faces were in what the path held before."""
        if errand.size not in self._sizes and errand.was_photo is None:
            self._sizes.add(errand.size)
            return None, []
        with self._database.reading() as connection:
            known = connection.scalar(_PHOTO_WITH, {"sha256": sha256})
            return known, [] if known or errand.was_photo is None else _spots(connection, errand.was_photo)

    def _with_names(self, reading: Reading, orientation: int) -> Reading:
        if not reading.has_xmp or self._request.names != "xmp":
            return reading
        try:
            return replace(reading, regions=regions_of(Path(reading.errand.path), reading.xmp, orientation))
        except BadInput as error:
            return replace(reading, note=str(error))


def _weigh(file: IO[bytes], errand: Errand) -> tuple[int, str | None]:
    """Its pixels and format, from the header alone. This also refuses a video before it is read whole."""
    if errand.size < _SMALL_FILE and file.read(2) == b"\xff\xd8":
        return 0, "JPEG"
    header = open_image(file, errand.path)
    return max(header.width * header.height, errand.size // 3), header.format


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
