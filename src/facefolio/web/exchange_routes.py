"""Routes for import and export."""

import logging
import shutil
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

from fastapi import Body, Depends, UploadFile
from fastapi.responses import FileResponse
from pydantic import Field

from facefolio import Exported, Imported, WrongCall, safe_file_name
from facefolio.web.forms import MULTIPART, Fields, Filters, OpenGallery, content_of, routes

router = routes("Import and export")
log = logging.getLogger("facefolio")


class Importing(Fields):
    file: UploadFile
    """A spreadsheet, a GEDCOM tree, or a file of answers."""
    sheet: str | None = None
    """Which sheet of a workbook."""
    encoding: str | None = None
    columns: tuple[str, ...] = ()
    """What a header means, such as Filename=file."""
    dry_run: bool = False


class Exporting(Filters):
    """All but the filters are for questions, key, catalogue and iiif."""

    base_url: str | None = None
    """Where the IIIF folder will be served."""
    living: bool = False
    """Keep the names of people who may be alive."""
    suggestions: bool = False
    """Show guesses beside the questions."""
    limit: int | None = Field(None, ge=1, lt=2**31)


def _scratch() -> Iterator[Path]:
    """A private folder that is gone once the answer has been sent."""
    with TemporaryDirectory() as folder:
        yield Path(folder)


Scratch = Annotated[Path, Depends(_scratch)]


@router.post("/import")
def import_sheet(
    gallery: OpenGallery, scratch: Scratch, form: Annotated[Importing, MULTIPART]
) -> list[Imported]:
    """Read a sheet, a tree or answers. An archive is refused, since it names folders of this machine."""
    path = scratch / safe_file_name(form.file.filename or "")  # The name is recorded as the source.
    path.write_bytes(content_of(form.file))
    columns = {header: meaning for header, _, meaning in (column.rpartition("=") for column in form.columns)}
    options = form.model_dump(include={"sheet", "encoding", "dry_run"})
    return gallery.import_file(path, columns=columns, archives=False, **options)


@router.post("/export/xmp")
def write_sidecars(
    gallery: OpenGallery, filters: Annotated[Filters, Body(default_factory=Filters)]
) -> list[Exported]:
    """Write confirmed names into XMP sidecars beside the photos."""
    written = gallery.export("xmp", **filters.model_dump())
    own_folder = gallery.database.folder.resolve()
    if any(file.path.is_relative_to(own_folder) for file in written):
        log.warning(
            "Photos that you dropped on the page got their sidecars in the gallery's own folder. "
            "To have them beside your originals, export “Sidecars as a download”."
        )
    return written


@router.post("/export/{format}", response_class=FileResponse)
def export(
    gallery: OpenGallery,
    scratch: Scratch,
    format: Literal["csv", "archive", "sidecars", "questions", "key", "catalogue", "iiif"],
    options: Annotated[Exporting, Body(default_factory=Exporting)],
) -> FileResponse:
    """Download an export. Sidecars and IIIF come as a zip file. What was left out is told in a warning."""
    is_folder = format in ("sidecars", "iiif")
    out = scratch / format if is_folder else scratch
    written = gallery.export("xmp" if format == "sidecars" else format, out, **options.model_dump())
    if format == "sidecars" and not out.exists():
        raise WrongCall(
            next((file.reason for file in written), None) or "There is no confirmed name to write."
        )
    if format == "csv" and gallery.list([*options.where, "provisional=yes"], options.text, limit=1):
        log.warning("Provisional names were left out. Confirm them to have them exported.")
    _warn_of_omissions(written)
    path = Path(shutil.make_archive(str(out), "zip", out)) if is_folder else written[0].path
    return FileResponse(path, filename=path.name)


def _warn_of_omissions(written: list[Exported]) -> None:
    if left_out := sum(file.left_out for file in written):
        log.warning(f"Names left out, since the people may be alive: {left_out}.")
    if undated := sum(file.undated for file in written):
        log.warning(f"People named who have no dates to tell whether they are alive: {undated}.")
    files_by_reason = defaultdict(list)
    for file in written:
        if file.reason:
            files_by_reason[file.reason].append(file.path.name)
    for reason, (first, *others) in files_by_reason.items():
        log.warning(f"{first}{f' and {len(others)} more' if others else ''}: {reason.rstrip('.')}.")
