"""The whole of `add`."""

import logging
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from facefolio.enrolment.adding.batching import Store, in_batches
from facefolio.enrolment.adding.reading import Reader, Reading
from facefolio.enrolment.adding.recording import Recorder
from facefolio.enrolment.adding.request import Request
from facefolio.enrolment.adding.survey import Errand, Survey, survey
from facefolio.enrolment.adding.vanished import Vanished, count_missing, mark_missing
from facefolio.enrolment.completing import complete_descriptors
from facefolio.enrolment.results import Added
from facefolio.enrolment.workers.pools import Workers, local_workers
from facefolio.matchers import computed_at_add
from facefolio.models import ensure_models
from facefolio.progress import Progress
from facefolio.records.from_files import NamesFromFiles
from facefolio.store.database import Database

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
        from facefolio.enrolment.workers.cluster import Cluster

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
