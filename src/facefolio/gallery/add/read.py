"""Reading a file once, for its hash and, if the gallery has not seen that, for its faces."""

import hashlib
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

from sqlalchemy import bindparam, select

from facefolio.errors import BadInput, FacefolioError, NotAPicture
from facefolio.gallery.add.changed import load_stored
from facefolio.gallery.add.detect import Analysis, analyse
from facefolio.gallery.add.same_photo import StoredPhoto
from facefolio.gallery.add.scan import Added, Request, Task
from facefolio.gallery.db.database import Database
from facefolio.gallery.db.rows import rows_among
from facefolio.gallery.db.tables import files, left_out, versions
from facefolio.gallery.workers import ORDINARY, PixelBudget, WorkerDied, Workers, once_more_if_killed
from facefolio.pictures.formats import ONLY_TEXT, format_of, open_image, whole
from facefolio.pictures.tags import Tags, read_sources

_SMALL_FILE = 150_000  # Bytes. A PNG this small may still hold a huge scan; a JPEG cannot.
# Their decoders are the likeliest to crash on a damaged file.
_FRAGILE = {"HEIF", "AVIF", "JPEG2000", "PDF", "RAW"}
_BULKY_FILE, _HUGE_SCAN = 8_000_000, 100_000_000  # Bytes, and pixels.
_VERSION = select(versions).where(versions.c.sha256 == bindparam("sha256"))


@dataclass(frozen=True)
class FileRead:
    """What was found in a file."""

    task: Task
    sha256: str
    analysis: Analysis | None  # None if the gallery knows these bytes.
    tags: Tags


class _Header(NamedTuple):
    kind: str
    pixels: int  # Of all pages, roughly.
    is_bulky: bool = False  # One page of a TIFF that is hardly compressed, as scanners write it.


class _Opened(NamedTuple):
    header: _Header
    content: tuple[bytes, str] | None  # With its hash. A very large file is read once there is room for it.


class Reader:
    """Called from several threads."""

    def __init__(self, database: Database, workers: Workers, request: Request, tasks: Sequence[Task]) -> None:
        self._database, self._workers, self._request = database, workers, request
        self._budget = PixelBudget(workers.count)
        self.texts: set[tuple[int, int]] = set()  # Sizes and times of the PDFs that showed no picture.
        with database.reading() as connection:
            # A file of a size that the gallery has never met is new, which saves asking about most files.
            sizes = {task.size for task in tasks}
            self._sizes = {
                row.size
                for row in rows_among(connection, select(files.c.size).distinct(), files.c.size, sizes)
            }
            forgotten = select(left_out.c.sha256).where(left_out.c.page == 0)
            self._forgotten = set(() if request.bring_back else connection.scalars(forgotten))

    def read(self, tasks: Iterable[Task]) -> Iterator[FileRead | Added]:
        """For each file what is to be stored, or why nothing is."""
        return self._workers.map(lambda each: self._outcome(*each), self._workers.ahead(_opened, tasks))

    def _outcome(self, task: Task, opened: Callable[[], _Opened]) -> FileRead | Added:
        """Only errors that every file would meet are raised."""
        try:
            return once_more_if_killed(partial(self._read, task), opened())
        except NotAPicture as error:
            if str(error) == ONLY_TEXT:
                self.texts.add((task.size, task.mtime_ns))
            return Added(task.path, "skipped", reason=str(error))
        except (BadInput, WorkerDied) as error:
            return Added(task.path, "failed", reason=str(error))
        except OSError as error:
            return Added(task.path, "failed", reason=f"cannot be read ({error.strerror})")
        except (FacefolioError, CancelledError):
            raise
        except Exception as error:
            return Added(task.path, "failed", reason=f"an unexpected error: {error!r}")

    def _read(self, task: Task, opened: _Opened) -> FileRead:
        workers = self._workers_for(opened.header)
        with self._budget.holding(opened.header.pixels):
            if self._workers.closed:
                raise CancelledError
            return self._analysed(task, opened.content or _hashed(Path(task.path).read_bytes()), workers)

    def _workers_for(self, header: _Header) -> Workers:
        if header.is_bulky:  # Sending it to a process takes twice as long as the work, and more memory.
            return self._workers.in_process()
        is_risky = header.pixels > ORDINARY or header.kind in _FRAGILE
        return self._workers.apart() if is_risky else self._workers

    def _analysed(self, task: Task, hashed: tuple[bytes, str], workers: Workers) -> FileRead:
        (content, sha256), name = hashed, Path(task.path).name
        if sha256 in self._forgotten and task.compare_with is None:
            return FileRead(task, sha256, None, Tags())
        version, stored = self._look_up(task, sha256)
        is_known = version is not None and version.to_present is None
        analysis = None
        if not (is_known and version.pixels) or self._request.looks_again:
            detect = not is_known or self._request.looks_again
            analysis = workers.submit(analyse, content, name, self._request.min_face, stored, detect)()
        tags = read_sources(Path(task.path), content, beside=bool(task.sidecars), submit=workers.submit)
        return FileRead(task, sha256, analysis, tags)

    def _look_up(self, task: Task, sha256: str) -> tuple[Any, StoredPhoto | None]:
        """The version with this content, and the photo to compare the file with unless it is that one."""
        if task.size not in self._sizes and task.compare_with is None:
            self._sizes.add(task.size)
            return None, None
        with self._database.reading() as connection:
            version = connection.execute(_VERSION, {"sha256": sha256}).first()
            if version and version.to_present is None:
                return version, None
            photo_id = version.photo_id if version else task.compare_with
            stored = load_stored(connection, photo_id) if photo_id else None
        # Without its hash, the faces are looked for even if only the tags have changed.
        return version, replace(stored, pixels=None) if stored and self._request.looks_again else stored


def _opened(task: Task) -> _Opened:
    with Path(task.path).open("rb") as file:
        header = _header_of(file, task)
        return _Opened(header, None if header.pixels > ORDINARY else _hashed(whole(file)))


def _hashed(content: bytes) -> tuple[bytes, str]:
    return content, hashlib.sha256(content).hexdigest()


def _header_of(file: IO[bytes], task: Task) -> _Header:
    """This also refuses a video before it is read whole."""
    if task.size < _SMALL_FILE and file.read(2) == b"\xff\xd8":
        return _Header("JPEG", 0)
    kind = format_of(file, task.path)
    # Only the worker opens these. Either has about a byte for each pixel, or less.
    if kind in ("PDF", "RAW"):
        return _Header(kind, task.size)
    page = math.prod(open_image(file, kind, task.path).size)
    is_bulky = kind == "TIFF" and page < _HUGE_SCAN and max(page / 2, _BULKY_FILE) < task.size < 9 * page
    return _Header(kind, max(page, task.size // 3), is_bulky)
