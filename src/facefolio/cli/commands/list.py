"""`facefolio list`"""

from collections.abc import Callable, Iterable
from typing import Annotated, Any

import typer

from facefolio.cli.options import GalleryOption, JsonOption, WhereOption, open_gallery
from facefolio.cli.output import print_json, say, warn
from facefolio.cli.records import TextOption, show_faces, show_people, show_photos
from facefolio.errors import WrongCall

TABLE_ROWS = 200


def command(
    where: WhereOption = None,
    text: TextOption = None,
    people: Annotated[bool, typer.Option("--people", help="List people instead of faces.")] = False,
    photos: Annotated[bool, typer.Option("--photos", help="List photos, also those with no face.")] = False,
    limit: Annotated[
        int | None,
        typer.Option(min=1, help=f"At most so many. A table stops at {TABLE_ROWS}; --json gives all."),
    ] = None,
    after: Annotated[int | None, typer.Option(metavar="ID", help="Go on after this id.")] = None,
    location: GalleryOption = None,
    json: JsonOption = False,
) -> None:
    """List faces with their names and records, or people, or photos."""
    if people and (photos or where):
        raise WrongCall("--people goes with --text, but not with --photos or --where.")
    page = text, limit if json else limit or TABLE_ROWS, after
    with open_gallery(location) as gallery:
        found: Iterable[Any]
        show: Callable[[Any], None]
        if people:
            found, show, key = gallery.people(*page), show_people, "person_id"
        elif photos:
            found, show, key = gallery.photos(where or (), *page), show_photos, "photo_id"
        else:
            found, show, key = gallery.listing(where or (), *page), show_faces, "id"
        if json:
            print_json(found)
        elif rows := list[Any](found):
            show(rows)
            if len(rows) == page[1]:
                warn(f"There may be more: go on with --after {getattr(rows[-1], key)}.")
        else:
            say("Nothing fits." if where or text or after else "There is nothing to list yet.")
