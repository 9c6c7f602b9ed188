"""facefolio check"""

import typer

from facefolio.cli.options import GalleryOption, JsonOption, open_gallery
from facefolio.cli.output import print_json, progress_bars, say


def command(gallery: GalleryOption = None, json: JsonOption = False) -> None:
    """Look for damage in the gallery, and for photos that are missing."""
    with open_gallery(gallery) as opened, progress_bars() as progress:
        checked = opened.check(progress=progress)
    if json:
        print_json([checked])
    else:
        say(
            f"The gallery is sound. Photos: {checked.photos:,}. Faces: {checked.faces:,}."
            if checked.ok
            else "The gallery is damaged."
        )
        for finding in (*checked.problems, *checked.notes):
            say(finding)
    raise typer.Exit(0 if checked.ok else 1)
