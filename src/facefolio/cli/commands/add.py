"""facefolio add"""

from collections import defaultdict
from collections.abc import Iterable
from json.encoder import encode_basestring_ascii as quoted
from typing import Annotated, get_args

import typer

from facefolio.cli.options import GalleryOption, JobsOption, JsonOption, open_gallery
from facefolio.cli.output import progress_bars, say, warn
from facefolio.cli.threads import keep_libraries_to_one_thread
from facefolio.enrolment.results import FORGOTTEN, SPELLS_A_NAME, Added, Status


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
    keep_libraries_to_one_thread()
    tally = _Tally()
    with open_gallery(gallery) as opened, progress_bars() as progress:
        results = opened.adding(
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
        )
        try:
            _show(results, tally, json)
        except KeyboardInterrupt:
            warn(f"Stopped. Run the same command to go on. {tally}")
            raise
    (warn if json else say)(f"Dry run, nothing was stored. {tally}" if dry_run else str(tally))
    raise typer.Exit(1 if tally.files["failed"] else 0)


class _Tally:
    def __init__(self) -> None:
        self.files: defaultdict[str, int] = defaultdict(int)
        self.faces = self.names = self.conflicts = self.forgotten = 0

    def count(self, added: Added) -> None:
        self.files[added.status] += 1
        self.faces += added.faces
        self.forgotten += added.reason in (FORGOTTEN, SPELLS_A_NAME)
        self.names += added.names
        self.conflicts += added.conflicts

    def __str__(self) -> str:
        counts = ", ".join(
            f"{self.files[status]:,} {status}" for status in get_args(Status) if status in self.files
        )
        summary = f"Files: {counts or 'none'}. Faces in them: {self.faces:,}. Names read: {self.names:,}."
        if self.conflicts:
            summary += f" In conflict with the gallery: {self.conflicts:,}; see `facefolio name --conflicts`."
        if self.forgotten:
            summary += f" Skipped since `forget`: {self.forgotten:,}; `--bring-back` adds them."
        return summary


def _show(results: Iterable[Added], tally: _Tally, json: bool) -> None:
    lines: list[str] = []
    try:
        for added in results:
            tally.count(added)
            if json:
                lines.append(_json_line(added))
                # Unchanged files come by the thousand in an instant; any other is news.
                if added.status != "unchanged" or len(lines) == 1000:
                    text, lines = "".join(lines), []
                    print(text, end="", flush=True)
            elif added.reason and added.status not in ("skipped", "moved", "duplicate"):
                warn(f"{added.path}: {added.reason}")
    finally:
        print("".join(lines), end="")


def _json_line(added: Added) -> str:
    """What `to_json` gives, in a fraction of its time, which would be a third of an unchanged folder's."""
    reason = quoted(added.reason) if added.reason else "null"
    return (
        f'{{"path": {quoted(added.path)}, "status": "{added.status}", "faces": {added.faces}, '
        f'"reason": {reason}, "photo_id": {added.photo_id or "null"}, '
        f'"names": {added.names}, "conflicts": {added.conflicts}}}\n'
    )
