"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from facefolio import Gallery

GalleryOption = Annotated[
    str | None,
    typer.Option(
        "--gallery",
        envvar="FACEFOLIO_GALLERY",
        metavar="FILE|URL",
        help="A gallery file or a PostgreSQL URL. By default, a file in your data folder.",
    ),
]
# Scripts pass the same --gallery to every command, also to those that have no use for it.
UnusedGalleryOption = Annotated[str | None, typer.Option("--gallery", hidden=True)]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON Lines instead of a table.")]
JobsOption = Annotated[
    int | None, typer.Option(metavar="N", min=1, help="Worker processes. By default, one per core.")
]
MethodOption = Annotated[
    str,
    typer.Option("--method", help="best, embedding, edges, geometry, curves, geometry-1993 or curves-2004."),
]
WhereOption = Annotated[
    list[str] | None,
    typer.Option("--where", metavar="FIELD=VALUE", help="Keep what fits, as in date=1860..1870. Repeatable."),
]
PortOption = Annotated[
    int | None,
    typer.Option("--port", min=0, max=65535, help="By default 8093, or a free one if that is taken."),
]
BrowserOption = Annotated[bool, typer.Option("--browser/--no-browser", help="Open the page.")]


def _checked_report(path: Path | None) -> Path | None:
    if path:
        from facefolio.reports.page import check_report_path

        check_report_path(path)
    return path


ReportOption = Annotated[
    Path | None, typer.Option(metavar="FILE", callback=_checked_report, help="Also write a printable page.")
]


def open_gallery(location: str | None) -> "Gallery":
    from facefolio import Gallery

    return Gallery(location)
