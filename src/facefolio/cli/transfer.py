"""The commands `import`, `export` and `answers`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from facefolio import WrongCall
from facefolio.cli.options import (
    ByOption,
    GalleryOption,
    JsonOption,
    TextOption,
    WhereOption,
    open_gallery,
    pairs_of,
)
from facefolio.cli.output import called, print_json, print_table, progress_bars, say, tally, warn

if TYPE_CHECKING:
    from facefolio import Exported, Imported, Proposal

_REHEARSED = 2000  # Rows that a dry run lists.
_OF_PEOPLE = {"linked": "linked to people in the gallery", "review": "for review", "conflict": "in conflict"}
_COUNTED = {"csv": "row", "archive": "face", "questions": "question"}  # Other formats count photos.


def import_command(
    file: Annotated[
        Path,
        typer.Argument(help="A spreadsheet, a GEDCOM tree (.ged, .gdz), a file of answers, or an archive."),
    ],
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
    """Read a spreadsheet, a family tree or someone's answers, or restore an archive into a new gallery."""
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
    queued = set(
        [row for row in rows if row.status == "review"][_REHEARSED:]
    )  # They have a list of their own.
    shown = [row for row in rows if row in first or (row.reason and row not in queued)]
    columns: dict[str, list[object]] = {
        "Row": [row.row for row in shown],
        "File": ["; ".join(map(str, row.photos if dry_run else ())) or row.file for row in shown],
        "Person": ["; ".join(row.people) or row.person for row in shown],
        "New": ["; ".join(row.created) for row in shown],
        "Status": [row.status for row in shown],
        "Reason": [row.reason for row in shown],
    }
    if filled := {heading: cells for heading, cells in columns.items() if any(cells)}:
        print_table(list(filled), zip(*filled.values(), strict=True))
    if more := len(queued) + sum(not row.reason for row in naming[_REHEARSED:]):
        say(f"And {more} more rows; --json shows them all.")
    say(_summary(rows) + " This was a dry run: nothing has changed." * dry_run)
    if not dry_run and any(row.status == "review" for row in rows):
        say("`facefolio list --tree-matches` lists those who may be in the gallery already.")
    if not dry_run and any(row.status == "proposed" for row in rows):
        say("`facefolio answers` lists the proposals. None names a face until you accept it.")


def _summary(rows: "list[Imported]") -> str:
    statuses = [row.status for row in rows]
    if not any(row.person_id for row in rows):
        created = sum(len(row.created) for row in rows if row.status != "added")
        return f"{tally(statuses) or 'It holds nothing to import'}." + f" New people: {created}." * bool(
            created
        )
    photos = {photo for row in rows for photo in row.photos}
    pictured = f" Photos linked to them: {len(photos)}." * bool(photos)
    return f"People: {len(rows)} ({tally(_OF_PEOPLE.get(status, status) for status in statuses)}).{pictured}"


def export_command(
    format: Annotated[
        str,
        typer.Option(
            metavar="FORMAT",
            help="csv (the records), xmp (sidecars), archive (everything); or, to share: "
            "questions, key, catalogue or iiif.",
        ),
    ],
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH",
            help="A file; for xmp and iiif a folder. By default csv goes to standard output, "
            "and sidecars beside their photos.",
        ),
    ] = None,
    where: WhereOption = None,
    text: TextOption = None,
    base_url: Annotated[
        str | None,
        typer.Option(metavar="URL", help="For iiif and catalogue: where the IIIF folder will be served."),
    ] = None,
    living: Annotated[
        bool, typer.Option("--living", help="Share the names of people who may be alive.")
    ] = False,
    suggestions: Annotated[
        bool, typer.Option("--suggestions", help="Show guesses beside the questions.")
    ] = False,
    limit: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Share at most so many questions (by default 50) or photos."),
    ] = None,
    location: GalleryOption = None,
    json: JsonOption = False,
) -> None:
    """Write records for other programs, questions for other people, or a lossless archive."""
    with open_gallery(location) as gallery:
        if format == "csv" and not (out or json or base_url or living or suggestions or limit):
            with open(
                sys.stdout.fileno(), "w", encoding="utf-8", errors="replace", newline="", closefd=False
            ) as stream:
                gallery.write_csv(stream, where=where or (), text=text)
            return
        with progress_bars() as progress:
            files = gallery.export(
                format,
                out,
                where=where or (),
                text=text,
                base_url=base_url,
                living=living,
                suggestions=suggestions,
                limit=limit,
                progress=progress,
            )
    if json:
        print_json(files)
    elif format != "xmp":
        _show_export(format, files)
    else:
        if noteworthy := [(file.path, file.status, file.reason) for file in files if file.reason]:
            print_table(("Sidecar", "Status", "Reason"), noteworthy)
        if files:
            say(f"Sidecars: {tally(file.status for file in files)}.")
        else:
            say("No face that fits has a confirmed name, and provisional names are never exported.")
    raise typer.Exit(int(any(file.status in ("failed", "skipped") for file in files)))


def _show_export(format: str, files: "list[Exported]") -> None:
    written = files[0]
    counted = _COUNTED.get(format, "photo") + "s" * (written.count != 1)
    say(f"Wrote {written.count} {counted} to {written.path}.")
    if written.left_out:
        say(f"Names left out, since the people may be alive: {written.left_out}. --living keeps them.")
    if written.undated:
        say(f"People who are named, with no dates to tell whether they are alive: {written.undated}.")
    for file in files:
        if file.reason:
            warn(f"{'Left out: ' * (file.status == 'skipped')}{file.reason}")


def answers_command(
    code: Annotated[
        list[str] | None,
        typer.Option(help="Type in an answer from paper, by its code. Add its further faces' after commas."),
    ] = None,
    person: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The name that was answered; with --accept, whom it means."),
    ] = None,
    certainty: Annotated[
        str | None, typer.Option(metavar="TEXT", help="How sure they were, such as probable.")
    ] = None,
    remark: Annotated[str | None, typer.Option(metavar="TEXT", help="What else they wrote.")] = None,
    accepted: Annotated[
        list[int] | None, typer.Option("--accept", metavar="ID", help="Name the face as this proposal says.")
    ] = None,
    new: Annotated[
        bool, typer.Option("--new", help="With --accept: a new person, though the name is taken.")
    ] = False,
    shown: Annotated[
        bool,
        typer.Option("--shown", help="With --accept: also name the further faces that the question showed."),
    ] = False,
    face: Annotated[
        list[int] | None, typer.Option(metavar="ID", help="With --accept: also name this face. Repeatable.")
    ] = None,
    declined: Annotated[
        list[int] | None, typer.Option("--decline", metavar="ID", help="Put this proposal aside.")
    ] = None,
    every: Annotated[bool, typer.Option("--all", help="List the accepted and declined ones too.")] = False,
    where: WhereOption = None,
    text: TextOption = None,
    by: Annotated[
        str | None,
        typer.Option(metavar="WHO", help="Who answered, or who decides. By default, your login name."),
    ] = None,
    location: GalleryOption = None,
    json: JsonOption = False,
) -> None:
    """List what other people have proposed, type in answers from paper, and accept or decline them."""
    if bool(code) + len(accepted or ()) + len(declined or ()) > 1:
        raise WrongCall("Give only one of --code, --accept and --decline, for one answer at a time.")
    accept, decline = (ids[0] if ids else None for ids in (accepted, declined))
    if code is None and (certainty or remark or (person and accept is None)):
        raise WrongCall("An answer needs its --code.")
    if accept is None and (new or shown or face):
        raise WrongCall("--new, --shown and --face go with --accept.")
    with open_gallery(location) as gallery:
        if accept is not None:
            asked = [one for one in gallery.proposals(status=None) if one.id == accept]
            faces = [*(face or ()), *(other.id for one in asked if shown for other in one.shown_with)]
            named = gallery.accept_proposal(accept, person=person, new=new, faces=faces, by=by)
            whom = called(named) + ", a new person" * (new or not (person or asked[0].people))
            print_json([named]) if json else say(
                f"Accepted for {whom}. `facefolio suggest` now finds their other photos."
            )
            return
        if code is not None:
            listed = [gallery.answer(",".join(code), person, certainty=certainty, remark=remark, by=by)]
        elif decline is not None:
            listed = [gallery.decline_proposal(decline, by=by)]
        else:
            listed = gallery.proposals(status=None if every else "open", where=where or (), text=text)
    if json:
        print_json(listed)
    elif listed:
        headings = (
            "Id",
            "Status",
            "Face",
            "Shown with",
            "Named now",
            "Proposed",
            "Certainty",
            "By",
            "Remark",
            "Photo",
        )
        print_table(headings, map(_proposal_row, listed))
        if any(one.shown_with and one.status == "open" for one in listed):
            say("`--accept ID --shown` names the faces under Shown with too.")
    else:
        say("No proposal waits. `facefolio export --format questions` makes a file to ask with.")


def _proposal_row(one: "Proposal") -> tuple[object, ...]:
    proposed = " or ".join(map(called, one.people)) or one.name
    said = proposed, one.certainty, one.answered_by, one.remark
    further = ", ".join(str(face.id) for face in one.shown_with)
    return one.id, one.status, one.face.id, further, called(one.face), *said, one.face.path
