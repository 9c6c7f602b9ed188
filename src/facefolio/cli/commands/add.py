"""facefolio add"""

import os
from collections import Counter
from typing import Annotated

import typer

from facefolio.cli.options import GalleryOption, JsonOption, open_gallery
from facefolio.cli.output import print_json, progress_bars, say, warn

JobsOption = Annotated[
    int | None, typer.Option(metavar="N", min=1, help="Worker processes. By default, one per core.")
]


def command(
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Photos, or folders to walk.")],
    names: Annotated[
        str,
        typer.Option(
            metavar="xmp|folder|file|none",
            help="Where to read names. Those of folders and files are provisional.",
        ),
    ] = "xmp",
    person: Annotated[
        str | None, typer.Option(metavar="NAME", help="Give this name to each photo's main face.")
    ] = None,
    jobs: JobsOption = None,
    min_face: Annotated[
        int | None, typer.Option(metavar="PX", min=1, help="The smallest face to look for.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would happen, and store nothing.")
    ] = False,
    again: Annotated[
        bool, typer.Option("--again", help="Read unchanged photos too, and add the faces missed before.")
    ] = False,
    bring_back: Annotated[
        bool, typer.Option("--bring-back", help="Also add what was forgotten or removed.")
    ] = False,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Work on the Dask cluster with this scheduler.")
    ] = None,
    gallery: GalleryOption = None,
    json: JsonOption = False,
) -> None:
    """Add photos to the gallery, or bring it up to date with them."""
    from facefolio.enrolment.workers import ONE_THREAD

    os.environ.update(ONE_THREAD | dict(os.environ))  # Before the libraries load.
    files: Counter[str] = Counter()
    faces = names_read = conflicts = 0
    with open_gallery(gallery) as opened, progress_bars() as progress:
        for added in opened.adding(
            paths,
            names=names,
            person=person,
            jobs=jobs,
            min_face=min_face,
            dry_run=dry_run,
            again=again,
            bring_back=bring_back,
            cluster=cluster,
            progress=progress,
        ):
            files[added.status] += 1
            faces += added.faces
            names_read += added.names
            conflicts += added.conflicts
            if json:
                print_json([added])
            elif added.reason and added.status not in ("skipped", "moved", "duplicate"):
                warn(f"{added.path}: {added.reason}")
    counts = ", ".join(f"{count:,} {status}" for status, count in files.most_common()) or "none"
    summary = f"Files: {counts}. Faces in them: {faces:,}. Names read: {names_read:,}."
    if conflicts:
        summary += f" Names in conflict with the gallery: {conflicts:,}; see `facefolio name --conflicts`."
    (warn if json else say)(f"Dry run, nothing was stored. {summary}" if dry_run else summary)
    raise typer.Exit(1 if files["failed"] else 0)
