"""A whole gallery as one zip file: a manifest, each table as JSON Lines, and the uploaded photos."""

import json
import shutil
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path, PurePath
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from sqlalchemy import Connection, Table, func, select
from sqlalchemy.exc import DataError, IntegrityError

from facefolio.errors import BadInput, WrongCall
from facefolio.gallery.db import dumps
from facefolio.gallery.db.database import VERSION, Database, count_up
from facefolio.gallery.db.tables import files, folders, left_out, metadata, people, photos, settings
from facefolio.gallery.exchange.outcomes import replacing
from facefolio.progress import Progress

MANIFEST = "facefolio.json"
UPLOADS = "uploads"
LONGEST_ROW = 16 * 2**20
# The settings say which database this is and how often it has changed, so each gallery keeps its own.
TABLES = [table for table in metadata.sorted_tables if table is not settings]
# What zipfile, json and the row checks raise for a file that is not as it was written.
_DAMAGE = (BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, OverflowError, RuntimeError)


def is_archive(path: Path) -> bool:
    """Told by its first member, so that half an archive is still known for what it is."""
    with path.open("rb") as stream:
        start = stream.read(30 + len(MANIFEST))
    if start.startswith(b"PK") and start.endswith(MANIFEST.encode()):
        return True
    try:
        with ZipFile(path) as repacked:
            return MANIFEST in repacked.namelist()
    except BadZipFile:
        return False


def write_archive(database: Database, out: Path, progress: Progress) -> dict[str, int]:
    """Returns how many rows each table has."""
    uploads = database.folder / UPLOADS
    with (
        database.reading() as connection,
        replacing(out, 0o600) as stream,
        ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive,
    ):
        counts = {
            t.name: connection.execute(select(func.count()).select_from(t)).scalar_one() for t in TABLES
        }
        upload_folder = connection.scalar(
            select(folders.c.id).where(folders.c.path == str(uploads.resolve()))
        )
        last_ids = {table.name: dumps.last_id(connection, table) for table in TABLES if "id" in table.c}
        manifest = {"format": VERSION, "rows": counts, "last_ids": last_ids, "uploads": upload_folder}
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
        done, total = 0, sum(counts.values())
        for table in TABLES:
            with archive.open(_member(table), "w", force_zip64=True) as member:
                for line in dumps.dump_rows(connection, table):
                    member.write(line)
                    if (done := done + 1) % dumps.BATCH == 0:
                        progress("Archiving", done, total)
        for file in connection.execute(
            select(files.c.id, files.c.path).where(files.c.folder_id == (upload_folder or 0))
        ):
            if (uploads / file.path).is_file():
                archive.write(uploads / file.path, f"{UPLOADS}/{file.id}")
    return counts


def restore_archive(database: Database, path: Path, progress: Progress) -> dict[str, int]:
    """Fill a new or empty gallery, wholly or not at all. Returns how many rows each table got."""
    try:
        with ZipFile(path) as archive:
            with archive.open(MANIFEST) as member:
                manifest = json.loads(member.read(LONGEST_ROW))
            if manifest["format"] != VERSION:
                raise BadInput(
                    f"{path.name} has format {manifest['format']}; this facefolio reads {VERSION}."
                )
            database.create()
            with ExitStack() as on_failure:
                with database.writing() as connection:
                    _clear(connection, database.label)
                    counts = _restore_tables(connection, archive, manifest, progress)
                    _restore_uploads(connection, archive, manifest["uploads"], database, on_failure)
                on_failure.pop_all()
            return counts
    except WrongCall:
        raise
    except _DAMAGE as error:
        raise BadInput(f"The archive {path.name} is damaged ({error}). Nothing was restored.") from error


def _member(table: Table) -> str:
    return f"tables/{table.name}.jsonl"


def _clear(connection: Connection, label: str) -> None:
    if any(connection.scalar(select(table.c.id).limit(1)) for table in (photos, people, left_out)):
        raise WrongCall(
            f"An archive is restored into a new gallery, and {label} is in use. Name another with --gallery."
        )
    for table in reversed(TABLES):
        connection.execute(table.delete())
    count_up(connection, "erasures")  # Ids are about to mean other things, so every cache must go.


def _restore_tables(
    connection: Connection, archive: ZipFile, manifest: dict[str, Any], progress: Progress
) -> dict[str, int]:
    counts = dict.fromkeys((table.name for table in TABLES), 0)
    for table in TABLES:
        try:
            for loaded in dumps.load_rows(connection, table, _rows(archive, table)):
                counts[table.name] += loaded
                progress("Restoring", sum(counts.values()), sum(manifest["rows"].values()))
            if "id" in table.c:
                dumps.continue_after(connection, table, int(manifest["last_ids"][table.name]))
        except (DataError, IntegrityError) as error:
            raise ValueError(f"the rows of {table.name} do not fit together") from error
        if counts[table.name] != manifest["rows"][table.name]:
            raise ValueError(f"{table.name} has another number of rows than the manifest says")
    return counts


def _rows(archive: ZipFile, table: Table) -> Iterator[dict[str, Any]]:
    with archive.open(_member(table)) as member:
        while line := member.readline(LONGEST_ROW):
            row = dumps.parse_row(table, line)
            if table is files and not _stays_inside(row["path"]):
                raise ValueError(f"the path {row['path']!r} leads out of its folder")
            yield row


def _stays_inside(path: str) -> bool:
    return bool(PurePath(path).parts) and not PurePath(path).anchor and ".." not in PurePath(path).parts


def _restore_uploads(
    connection: Connection, archive: ZipFile, folder_id: int | None, database: Database, on_failure: ExitStack
) -> None:
    """Uploads move to the new gallery's folder. Their paths come from the checked rows, not the zip."""
    if folder_id is None:
        return
    uploads = database.own_folder(UPLOADS).resolve()
    members = {info.filename: info for info in archive.infolist()}
    connection.execute(folders.update().where(folders.c.id == int(folder_id)).values(path=str(uploads)))
    for file in connection.execute(select(files).where(files.c.folder_id == int(folder_id))).all():
        if (info := members.get(f"{UPLOADS}/{file.id}")) is None:
            continue
        if info.file_size != file.size:
            raise ValueError(f"the upload {file.path} has another size than its record")
        with archive.open(info) as member, replacing(uploads / file.path, 0o600) as stream:
            shutil.copyfileobj(member, stream)
        on_failure.callback((uploads / file.path).unlink, missing_ok=True)
