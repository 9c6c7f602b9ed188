"""Options that several commands share."""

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


def open_gallery(location: str | None) -> "Gallery":
    from facefolio import Gallery

    return Gallery(location)
