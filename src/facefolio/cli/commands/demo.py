"""facefolio demo"""

from typing import Annotated

import typer

from facefolio.cli.options import BrowserOption, JsonOption, PortOption, open_gallery
from facefolio.cli.output import print_json, progress_bars, say, warn


def command(
    page: Annotated[bool, typer.Option(help="End in the workbench. --json leaves it out.")] = True,
    port: PortOption = None,
    browser: BrowserOption = True,
    as_json: JsonOption = False,
) -> None:
    """Try facefolio on a small public set of faces, in a gallery of its own."""
    from facefolio.cli.shortlist import print_result
    from facefolio.demo import CREDIT, demo_photos

    warn(f"Photos: {CREDIT}. The first run downloads them and the models.")
    photos = demo_photos()
    unknown = photos / "s1" / "1.pgm"
    known = sorted(path for path in photos.glob("*/*") if path != unknown)
    with open_gallery(str(photos.with_name("gallery.db"))) as gallery:
        with progress_bars() as progress:
            gallery.add(known, names="folder", progress=progress)
        results = gallery.search(unknown, top=5)
        if as_json:
            print_json(results)
            return
        say(f"Added {len(known)} photos, each named after its folder. Who is in the one that was left out?\n")
        print_result(results[0])
        if page:
            from facefolio.web.server import serve

            serve(gallery, port=port, browser=browser)
