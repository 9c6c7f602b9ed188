"""Routes for the gallery as a whole: status, history, import and export."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal

from fastapi import Depends, Query, Request, UploadFile
from fastapi.responses import FileResponse
from pydantic import Field

from facefolio import Decision, Exported, Imported, Totals, installed_methods, safe_file_name
from facefolio.web.background import Adding, BackgroundAdd
from facefolio.web.forms import MULTIPART, Fields, Id, OpenGallery, routes
from facefolio.web.guards import MAX_UPLOAD

router = routes("Collection")


@dataclass(frozen=True)
class Status:
    totals: Totals
    last_step: int | None  # Of the history.
    adding: Adding | None  # None if the server was given no folder.
    methods: tuple[str, ...]
    max_upload: int  # Bytes.


class HistoryPaging(Fields):
    limit: int = Field(50, ge=1, le=1000)
    before: Id | None = None
    face_id: Id | None = None


class Undoing(Fields):
    step: Id | None = None
    """By default the last that was made, or for a redo the last that was undone."""


class Importing(Fields):
    file: UploadFile
    """A spreadsheet, or a GEDCOM tree."""
    sheet: str | None = None
    """Which sheet of a workbook."""
    encoding: str | None = None
    columns: tuple[str, ...] = ()
    """What a header means, such as Filename=file."""
    dry_run: bool = False


async def _background(request: Request) -> Any:
    return request.state.background


def _scratch() -> Iterator[Path]:
    """A private folder that is gone once the answer has been sent."""
    with TemporaryDirectory() as folder:
        yield Path(folder)


Background = Annotated[BackgroundAdd, Depends(_background)]
Scratch = Annotated[Path, Depends(_scratch)]


@router.get("/status")
def status(gallery: OpenGallery, background: Background) -> Status:
    adding = background.latest  # Read first: once it says "finished", the totals are final.
    last_step = next((decision.step for decision in gallery.history(limit=1)), None)
    return Status(gallery.totals(), last_step, adding, ("best", *installed_methods()), MAX_UPLOAD)


@router.post("/adding")
def start_adding(background: Background) -> Adding | None:
    """Pass over the folders that the server was started with again, for new and changed photos."""
    return background.start()


@router.delete("/adding")
def cancel_adding(background: Background) -> Adding | None:
    """Stop that pass. What it has finished stays."""
    background.cancel()
    return background.latest


@router.get("/fields")
def fields(gallery: OpenGallery) -> list[str]:
    """The names of the free fields that some person or photo has."""
    return gallery.fields()


@router.get("/history")
def history(gallery: OpenGallery, paging: Annotated[HistoryPaging, Query()]) -> list[Decision]:
    """Decisions, newest first."""
    return gallery.history(**paging.model_dump())


@router.post("/undo")
def undo(gallery: OpenGallery, undoing: Undoing) -> Decision:
    return gallery.undo(undoing.step)


@router.post("/redo")
def redo(gallery: OpenGallery, undoing: Undoing) -> Decision:
    return gallery.redo(undoing.step)


@router.post("/import")
def import_sheet(
    gallery: OpenGallery, scratch: Scratch, form: Annotated[Importing, MULTIPART]
) -> list[Imported]:
    """Read a sheet or a family tree. An archive is refused, since it names folders of this machine."""
    path = scratch / safe_file_name(form.file.filename or "")  # The name is recorded as the source.
    path.write_bytes(form.file.file.read())
    columns = {header: meaning for header, _, meaning in (column.rpartition("=") for column in form.columns)}
    options = form.model_dump(include={"sheet", "encoding", "dry_run"})
    return gallery.import_file(path, columns=columns, archives=False, **options)


@router.post("/export/xmp")
def write_sidecars(gallery: OpenGallery) -> list[Exported]:
    """Write confirmed names into XMP sidecars beside the photos."""
    return gallery.export("xmp")


@router.post("/export/{format}", response_class=FileResponse)
def export(gallery: OpenGallery, scratch: Scratch, format: Literal["csv", "archive"]) -> FileResponse:
    """Download every face's record as CSV, or the whole gallery as an archive."""
    (written,) = gallery.export(format, scratch)
    return FileResponse(written.path, filename=written.path.name)
