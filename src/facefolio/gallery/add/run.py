"""The whole of `add`."""

import logging
import time
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from facefolio.errors import FacefolioError
from facefolio.gallery.add.names import NamesFromFiles
from facefolio.gallery.add.read import Reader, Reading
from facefolio.gallery.add.scan import Added, Errand, Request, Survey, survey
from facefolio.gallery.add.write import Recorder, Vanished, count_missing, mark_missing
from facefolio.gallery.db.database import Database
from facefolio.gallery.maintenance import complete_descriptors
from facefolio.gallery.workers import Workers, local_workers
from facefolio.matchers import computed_at_add
from facefolio.models import ensure_models
from facefolio.progress import Progress

Store: TypeAlias = Callable[[list[Reading]], list[Added]]


BATCH_SECONDS, BATCH_FILES = 1.0, 500


_REPAYS_A_WORKER = 40  # Small photos.
_BYTES_PER_SMALL_PHOTO = 500_000  # So much more file takes about as long as one more small photo.

log = logging.getLogger("facefolio")


def add_files(
    database: Database, paths: Sequence[Path], request: Request, progress: Progress, *, try_hub: bool = True
) -> Generator[Added, None, bool]:
    """Each file's result, once it is stored. Returns whether any descriptor may be new."""
    names = NamesFromFiles(request.names, request.person)
    database.create()
    with database.reading() as connection:
        names.check(connection)
    ensure_models(try_hub)
    found = survey(database, paths, request)
    if not request.dry_run:
        _mark_missing(database, found)
    errands = [file for file in found.files if isinstance(file, Errand)]
    if errands:
        vanished = Vanished(found.vanished, errands)
        store = (
            _rehearsing(database, request, vanished)
            if request.dry_run
            else _storing(database, request, names, vanished)
        )
        with closing(_workers_for(errands, request)) as workers:
            reader = Reader(database, workers, request, errands)
            readings = _counted(workers.map(reader, errands), len(errands), progress)
            outcomes = (next(readings) if isinstance(file, Errand) else file for file in found.files)
            yield from in_batches(outcomes, errands, store)
    else:
        yield from (file for file in found.files if isinstance(file, Added))
    if request.dry_run:
        return False
    completed = complete_descriptors(database, computed_at_add(), progress, request.jobs)
    with database.reading() as connection:
        if missing := count_missing(connection, found.vanished):
            log.warning(
                "Files no longer found: %d. Their faces and names stay until `facefolio forget --missing`.",
                missing,
            )
    return bool(errands or completed)


def _mark_missing(database: Database, found: Survey) -> None:
    if found.vanished or found.returned:
        with database.writing() as connection:
            mark_missing(connection, found.vanished, True)
            mark_missing(connection, found.returned, False)


def _workers_for(errands: Sequence[Errand], request: Request) -> Workers:
    if request.cluster:
        from facefolio.gallery.cluster import Cluster

        return Cluster(request.cluster)
    work = len(errands) + sum(errand.size for errand in errands) // _BYTES_PER_SMALL_PHOTO
    return local_workers(
        request.jobs and min(request.jobs, len(errands)), min(len(errands) // 2, work // _REPAYS_A_WORKER)
    )


def _counted(
    readings: Iterable[Reading | Added], total: int, progress: Progress
) -> Iterator[Reading | Added]:
    progress("Reading photos", 0, total)
    for done, reading in enumerate(readings, start=1):
        progress("Reading photos", done, total)
        yield reading


def _storing(database: Database, request: Request, names: NamesFromFiles, vanished: Vanished) -> Store:
    def store(readings: list[Reading]) -> list[Added]:
        with database.writing() as connection:
            return Recorder(connection, request, names, vanished).record(readings)

    return store


def _rehearsing(database: Database, request: Request, vanished: Vanished) -> Store:
    """A dry run does the real thing, and takes each batch back."""
    seen: set[str] = set()

    def rehearse(readings: list[Reading]) -> list[Added]:
        names = NamesFromFiles(request.names, request.person)
        with database.writing() as connection:
            results = Recorder(connection, request, names, vanished).record(readings)
            connection.rollback()
        for index, (reading, result) in enumerate(zip(readings, results, strict=True)):
            is_copy = result.status == "added" and reading.sha256 in seen
            results[index] = replace(result, status="duplicate" if is_copy else result.status, photo_id=None)
            seen.add(reading.sha256)
        return results

    return rehearse


def in_batches(
    outcomes: Iterable[Reading | Added], errands: Sequence[Errand], store: Store
) -> Iterator[Added]:
    batch: list[Reading | Added] = []
    held: list[Reading] = []
    may_have_moved = _may_have_moved(errands)

    def stored() -> list[Added]:
        # Emptied first: a batch that Ctrl-C cuts off in the middle is not tried again.
        taken, batch[:] = batch[:], []
        readings = [item for item in taken if isinstance(item, Reading)]
        results = iter(store(readings) if readings else ())
        return [next(results) if isinstance(item, Reading) else item for item in taken]

    due = time.monotonic() + BATCH_SECONDS
    try:
        for outcome in outcomes:
            if isinstance(outcome, Reading) and outcome.replaces and outcome.errand.path in may_have_moved:
                held.append(outcome)
            else:
                batch.append(outcome)
            if len(batch) >= BATCH_FILES or time.monotonic() >= due:
                yield from stored()
                due = time.monotonic() + BATCH_SECONDS
    except (KeyboardInterrupt, FacefolioError):
        yield from stored()
        raise
    yield from stored()
    # Together, and known pictures first, so that each finds its new path before its old one is reused.
    batch += sorted(held, key=lambda reading: reading.photo_id is None)
    yield from stored()


def _may_have_moved(errands: Sequence[Errand]) -> set[str]:
    """The changed paths whose former picture may turn up under another, as when files are renumbered."""
    sizes = Counter(errand.size for errand in errands)
    return {e.path for e in errands if e.was_size is not None and sizes[e.was_size] > (e.size == e.was_size)}
