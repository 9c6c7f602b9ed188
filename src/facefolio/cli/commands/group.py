"""`facefolio group`"""

from collections.abc import Iterator
from itertools import count
from typing import TYPE_CHECKING, Annotated

import typer

from facefolio.cli.options import GalleryOption, JsonOption, open_gallery
from facefolio.cli.output import print_json, print_table, progress_bars, say
from facefolio.cli.records import show_faces

if TYPE_CHECKING:
    from facefolio import Gallery
    from facefolio.search.results import Group

PAGE = 1_000  # Groups in memory at once.
IN_TABLE = 50
FACES_SHOWN = 6


def command(
    min_size: Annotated[
        int, typer.Option(min=1, help="Leave out smaller groups, unless they resemble a known person.")
    ] = 2,
    limit: Annotated[
        int | None,
        typer.Option(min=1, help=f"The largest groups only. A table shows {IN_TABLE} unless told."),
    ] = None,
    show: Annotated[int | None, typer.Option(metavar="GROUP", help="List every face of one group.")] = None,
    gallery: GalleryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Gather unnamed faces by person, and suggest known people."""
    with open_gallery(gallery) as opened:
        if show is not None:
            faces = opened.records(opened.group_faces(show))
            print_json(faces) if as_json else show_faces(faces)
            return
        shown = limit or IN_TABLE
        with progress_bars() as progress:
            groups = opened.group(min_size=min_size, limit=shown + 1, progress=progress)
        if as_json:
            print_json(groups[:limit] if limit else _all_groups(opened, min_size))
        elif groups:
            print_table(["Group", "Faces", "Resembles", "Face ids", "First photo"], map(_row, groups[:shown]))
            say()
            if len(groups) > shown:
                say(f"These are the {shown} largest groups. --limit shows more.")
            say(f"To see a group's photos: facefolio group --show {groups[0].group}")
            say(f'To name it: facefolio name --group {groups[0].group} "Their Name"')
        else:
            say("No unnamed faces resemble each other, or a known person.")


def _all_groups(gallery: "Gallery", min_size: int) -> Iterator["Group"]:
    for offset in count(0, PAGE):
        groups = gallery.group(min_size=min_size, limit=PAGE, offset=offset)
        yield from groups
        if len(groups) < PAGE:
            return


def _row(group: "Group") -> list[object]:
    ids = [str(face.id) for face in group.faces[:FACES_SHOWN]] + ["..."] * (len(group.faces) > FACES_SHOWN)
    known = "; ".join(suggestion.person for suggestion in group.suggestions)
    return [group.group, len(group.faces), known, " ".join(ids), group.faces[0].path]
