"""`facefolio import`"""

from pathlib import Path
from typing import Annotated

import typer

from facefolio.cli.options import GalleryOption, JsonOption, open_gallery
from facefolio.cli.output import print_json, print_table, progress_bars, say
from facefolio.cli.records import ByOption, pairs_of, tally


def command(
    file: Annotated[Path, typer.Argument(help="A CSV or xlsx file with a `file` column, or an archive.")],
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
    """Read names and records from a spreadsheet, or restore an archive into a new gallery."""
    columns = pairs_of(column, "HEADER=MEANING")
    with open_gallery(location) as gallery, progress_bars() as progress:
        rows = gallery.import_file(
            file, columns=columns, encoding=encoding, sheet=sheet, dry_run=dry_run, by=by, progress=progress
        )
    if json:
        print_json(rows)
    else:
        if noteworthy := [(row.row, row.file, row.status, row.reason) for row in rows if row.reason]:
            print_table(("Row", "File", "Status", "Reason"), noteworthy)
        counts = tally(row.status for row in rows)
        say(f"{counts or 'No rows under the header'}.{' This was a dry run: nothing has changed.' * dry_run}")
    raise typer.Exit(int(any(row.failed for row in rows)))
