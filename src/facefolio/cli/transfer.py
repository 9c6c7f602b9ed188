"""The commands `import` and `export`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from facefolio.cli.options import (
    ByOption,
    GalleryOption,
    JsonOption,
    TextOption,
    WhereOption,
    open_gallery,
    pairs_of,
)
from facefolio.cli.output import print_json, print_table, progress_bars, say, tally, warn


def import_command(
    file: Annotated[Path, typer.Argument(help="A spreadsheet, a GEDCOM tree (.ged, .gdz), or an archive.")],
    column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="HEADER=MEANING",
            help="What a header means: file, person, person_id, box, a field, person.FIELD, "
            "or - to leave it out. Repeatable.",
        ),
    ] = None,
    encoding: Annotated[
        str | None,
        typer.Option(help="Of a CSV file that is not UTF-8, UTF-16 or Windows-1252, such as cp1250."),
    ] = None,
    sheet: Annotated[
        str | None, typer.Option(help="The worksheet. By default, the first with a `file` column.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what would happen, and change nothing.")
    ] = False,
    by: ByOption = None,
    location: GalleryOption = None,
    json: JsonOption = False,
) -> None:
    """Read names and records from a spreadsheet or a family tree, or restore an archive into a new gallery."""
    columns = pairs_of(column, "HEADER=MEANING")
    with open_gallery(location) as gallery, progress_bars() as progress:
        rows = gallery.import_file(
            file, columns=columns, encoding=encoding, sheet=sheet, dry_run=dry_run, by=by, progress=progress
        )
    if json:
        print_json(rows)
    else:
        if noteworthy := [
            (row.row, row.person or row.file, row.status, row.reason) for row in rows if row.reason
        ]:
            print_table(
                ("Row", "Person" if all(row.person for row in rows) else "File", "Status", "Reason"),
                noteworthy,
            )
        counts = tally(row.status for row in rows)
        say(f"{counts or 'No rows under the header'}.{' This was a dry run: nothing has changed.' * dry_run}")
    raise typer.Exit(int(any(row.failed for row in rows)))


def export_command(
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
        if files[0].reason:
            warn(files[0].reason)
    else:
        if noteworthy := [(file.path, file.status, file.reason) for file in files if file.reason]:
            print_table(("Sidecar", "Status", "Reason"), noteworthy)
        if files:
            say(f"Sidecars: {tally(file.status for file in files)}.")
        else:
            say("No face that fits has a confirmed name, and provisional names are never exported.")
    raise typer.Exit(int(any(file.status in ("failed", "skipped") for file in files)))
