"""facefolio serve"""

from pathlib import Path
from typing import Annotated

import typer

from facefolio.cli.options import BrowserOption, GalleryOption, JsonOption, PortOption, open_gallery
from facefolio.results import to_json


def command(
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="[PATH]...", help="Photos or folders to add meanwhile.")
    ] = None,
    port: PortOption = None,
    browser: BrowserOption = True,
    public_url: Annotated[
        str | None, typer.Option(metavar="URL", help="The https address of a proxy in front of the server.")
    ] = None,
    gallery: GalleryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Open the workbench in the browser. Its token is FACEFOLIO_TOKEN, or else made anew."""
    from facefolio.web.server import Address, print_link, serve

    def print_record(address: Address) -> None:
        print(to_json(address), flush=True)

    with open_gallery(gallery) as opened:
        serve(opened, paths or (), port, browser, public_url, print_record if as_json else print_link)
