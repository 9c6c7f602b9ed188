"""facefolio forget"""

import sys
from collections.abc import Callable
from typing import Annotated

import typer

from facefolio.cli.options import GalleryOption, JsonOption, open_gallery
from facefolio.cli.output import print_json, say, warn
from facefolio.enrolment.results import Forgotten

_SHOWN = 20


def command(
    person: Annotated[str | None, typer.Option(metavar="NAME", help="A person, by name or id.")] = None,
    photo: Annotated[str | None, typer.Option(metavar="PATH", help="A photo, with all its faces.")] = None,
    missing: Annotated[
        bool, typer.Option("--missing", help="The photos whose files `add` no longer found.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    gallery: GalleryOption = None,
    json: JsonOption = False,
) -> None:
    """Erase a person or a photo for good. To take back a wrong name, use `name` instead."""
    with open_gallery(gallery) as opened:
        if not yes:
            plan = opened.forget(person=person, photo=photo, missing=missing, dry_run=True)
            if not (plan.person or plan.photos):
                warn("No photo is missing, so there is nothing to erase.")
                return
            _show(plan, warn if json else say)
            warn("Erase this? It cannot be undone. [y/N]")
            if sys.stdin.readline().strip().lower() not in ("y", "yes"):
                warn("Nothing was erased.")
                raise typer.Exit(1)
        forgotten = opened.forget(person=person, photo=photo, missing=missing)
    if json:
        print_json([forgotten])
        return
    if yes:
        _show(forgotten, say)
    say("Erased.")


def _show(forgotten: Forgotten, tell: Callable[[str], None]) -> None:
    if forgotten.person:
        tell(f"Person: {forgotten.person}, with their record and history")
    tell(f"Faces, with their descriptors and thumbnails: {forgotten.faces:,}")
    for heading, paths in (
        ("Photos that leave the gallery", forgotten.photos),
        ("Photos that stay for the others in them", forgotten.kept_photos),
        ("Paths that are erased because they spell the name", forgotten.erased_paths),
    ):
        if paths:
            tell(f"{heading}: {len(paths):,}")
            for path in [*paths[:_SHOWN], *(["..."] if len(paths) > _SHOWN else [])]:
                tell(f"  {path}")
    tell(forgotten.beyond_reach)
