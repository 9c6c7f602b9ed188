"""The commands `import` and `export`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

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

if TYPE_CHECKING:
    from facefolio import Imported

_REHEARSED = 2000  # Rows that a dry run lists.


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
        typer.Option(help="Of a text file, where it is not found or is misread, such as cp1250."),
    ] = None,
    sheet: Annotated[
        str | None, typer.Option(help="The worksheet. By default, the first with a `file` column.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show whom it would create, and on which photo. Change nothing.")
    ] = False,
    by: ByOption = None,
    location: GalleryOption = None,
    json: JsonOption = False,
) -> None:
    """Read names and records from a spreadsheet or family tree, or restore an archive into a new gallery."""
    columns = pairs_of(column, "HEADER=MEANING")
    with open_gallery(location) as gallery, progress_bars() as progress:
        rows = gallery.import_file(
            file, columns=columns, encoding=encoding, sheet=sheet, dry_run=dry_run, by=by, progress=progress
        )
    if json:
        print_json(rows)
    else:
        _show_import(rows, dry_run)
    raise typer.Exit(int(any(row.failed for row in rows)))


def _show_import(rows: "list[Imported]", dry_run: bool) -> None:
    """Every row with something to say; in a dry run, also the first rows that name someone."""
    naming = [row for row in rows if dry_run and row.status != "unchanged" and (row.people or row.person)]
    first = set(naming[:_REHEARSED])
    shown = [row for row in rows if row.reason or row in first]
    columns: dict[str, list[object]] = {
        "Row": [row.row for row in shown],
        "File": [row.photos[0] if dry_run and len(row.photos) == 1 else row.file for row in shown],
        "Person": ["; ".join(row.people) or row.person for row in shown],
        "New": ["; ".join(row.created) for row in shown],
        "Status": [row.status for row in shown],
        "Reason": [row.reason for row in shown],
    }
    if filled := {heading: cells for heading, cells in columns.items() if any(cells)}:
        print_table(list(filled), zip(*filled.values(), strict=True))
    if more := sum(not row.reason for row in naming[_REHEARSED:]):
        say(f"And {more} more rows; --json shows them all.")
    created = sum(len(row.created) for row in rows if row.status != "added")
    say(
        f"{tally(row.status for row in rows) or 'No rows under the header'}."
        + (f" New people: {created}." if created else "")
        + " This was a dry run: nothing has changed." * dry_run
    )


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
