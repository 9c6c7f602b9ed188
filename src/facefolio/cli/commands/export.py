"""`facefolio export`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from facefolio.cli.options import GalleryOption, JsonOption, WhereOption, open_gallery
from facefolio.cli.output import print_json, print_table, progress_bars, say
from facefolio.cli.records import TextOption, tally


def command(
    format: Annotated[
        str,
        typer.Option(
            metavar="csv|xmp|archive",
            help="The records as a spreadsheet, the confirmed names as sidecars, or the whole gallery.",
        ),
    ],
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH",
            help="A file; for xmp a folder. By default csv goes to standard output, "
            "and sidecars beside their photos.",
        ),
    ] = None,
    where: WhereOption = None,
    text: TextOption = None,
    location: GalleryOption = None,
    json: JsonOption = False,
) -> None:
    """Write names and records for other programs, or a lossless archive of the gallery."""
    with open_gallery(location) as gallery:
        if format == "csv" and out is None and not json:
            with open(
                sys.stdout.fileno(), "w", encoding="utf-8", errors="replace", newline="", closefd=False
            ) as stream:
                gallery.write_csv(stream, where=where or (), text=text)
            return
        with progress_bars() as progress:
            files = gallery.export(format, out, where=where or (), text=text, progress=progress)
    if json:
        print_json(files)
    elif format != "xmp":
        say(f"Wrote {files[0].count} {'rows' if format == 'csv' else 'faces'} to {files[0].path}.")
    else:
        if noteworthy := [(file.path, file.status, file.reason) for file in files if file.reason]:
            print_table(("Sidecar", "Status", "Reason"), noteworthy)
        if files:
            say(f"Sidecars: {tally(file.status for file in files)}.")
        else:
            say("No face that fits has a confirmed name, and provisional names are never exported.")
    raise typer.Exit(int(any(file.status in ("failed", "skipped") for file in files)))
