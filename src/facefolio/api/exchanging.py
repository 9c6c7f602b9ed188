"""Names and records in and out."""

import io
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from facefolio.api.base import GalleryBase
from facefolio.errors import BadInput, NotFound, WrongCall
from facefolio.exchange.outcomes import Exported, Imported
from facefolio.progress import Progress, silent
from facefolio.records.journal import Step
from facefolio.store.files import as_typed, find_photo

DEFAULT_NAMES = {"csv": "facefolio.csv", "archive": "facefolio-archive.zip"}


class Exchanging(GalleryBase):
    def import_file(
        self,
        path: str | os.PathLike[str],
        *,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
        sheet: str | None = None,
        dry_run: bool = False,
        archives: bool = True,
        by: str | None = None,
        progress: Progress = silent,
    ) -> list[Imported]:
        """Read names and fields from a CSV or xlsx file, or restore an archive into a new gallery.

        `columns` says what other headers mean, as in {"Image": "file"}. The files that a sheet names are
        looked up in the gallery, never opened. An archive brings its own folders; `archives` allows that.
        """
        from facefolio.exchange import archive, sheet_import, sheets

        path = as_typed(path)
        try:
            if archive.is_archive(path):
                if dry_run or not archives:
                    raise WrongCall(
                        f"{path.name} is an archive. `facefolio import` restores it into a new gallery."
                    )
                rows = archive.restore_archive(self.database, path, progress)
                self.prepare_search(progress)
                return [
                    Imported(None, path.name, "restored", f"{rows['photos']} photos, {rows['faces']} faces")
                ]
            table = sheets.read_sheet(path, columns or {}, encoding, sheet)
        except OSError as error:
            raise BadInput(f"Cannot read {path}: {error.strerror}.") from error
        with self.database.writing() as connection:
            outcomes = sheet_import.import_rows(Step(connection, "import", by), table, path.name, progress)
            if dry_run:
                connection.rollback()
        return outcomes

    def export(
        self,
        format: str,
        out: str | os.PathLike[str] | None = None,
        *,
        where: Sequence[str] = (),
        text: str | None = None,
        progress: Progress = silent,
    ) -> list[Exported]:
        """Write the records as "csv", confirmed names as "xmp" sidecars, or everything as an "archive".

        `out` is a file, by default in the working folder; for sidecars a folder, by default each photo's own.
        """
        from facefolio.exchange import archive, replacing, sidecars

        path = None if out is None else as_typed(out).absolute()
        if format == "xmp":
            return list(sidecars.write_sidecars(self.database, path, where, text, progress))
        if format not in DEFAULT_NAMES:
            raise WrongCall(f"There is no format {format!r}. Choose csv, xmp or archive.")
        path = path or Path.cwd()
        path = self._safe_target(path / DEFAULT_NAMES[format] if path.is_dir() else path)
        if format == "archive":
            if where or text:
                raise WrongCall("An archive holds the whole gallery, so it takes no filter.")
            return [Exported(path, "written", archive.write_archive(self.database, path, progress)["faces"])]
        with replacing.replacing(path) as file:
            # The byte order mark is what tells Excel that this is UTF-8.
            stream = io.TextIOWrapper(file, "utf-8-sig", errors="replace", newline="")
            count = self.write_csv(stream, where=where, text=text, progress=progress)
            stream.detach()
        return [Exported(path, "written", count)]

    def write_csv(
        self,
        stream: TextIO,
        *,
        where: Sequence[str] = (),
        text: str | None = None,
        progress: Progress = silent,
    ) -> int:
        """The CSV export, into an open stream. Returns the number of rows."""
        from facefolio.exchange.sheet_export import write_csv

        return write_csv(self.database, stream, where, text, progress)

    def _safe_target(self, path: Path) -> Path:
        with self.database.reading() as connection, suppress(NotFound):
            if path.resolve() == Path(self.database.label) or find_photo(connection, path):
                raise WrongCall(f"{path} is the gallery or one of its photos, and is not overwritten.")
        return path
