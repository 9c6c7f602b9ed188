"""The command `suggest`."""

from collections.abc import Iterator
from itertools import count
from typing import TYPE_CHECKING, Annotated

import typer

from facefolio import WrongCall
from facefolio.cli.options import ByOption, GalleryOption, JsonOption, TextOption, WhereOption, open_gallery
from facefolio.cli.output import called, print_json, print_table, progress_bars, say

if TYPE_CHECKING:
    from facefolio import Gallery, SuggestedFace, Suggestion

IN_TABLE, PAGE = 50, 2_000


def suggest_command(
    person: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only the faces whose first suggestion is this person.")
    ] = None,
    where: WhereOption = None,
    text: TextOption = None,
    face: Annotated[
        list[int] | None, typer.Option(metavar="ID", help="Only this face, with all its reasons. Repeatable.")
    ] = None,
    limit: Annotated[
        int | None,
        typer.Option(min=1, help=f"The most certain faces only. A table shows {IN_TABLE} unless told."),
    ] = None,
    accept: Annotated[
        bool,
        typer.Option("--accept", help="With --person: name the listed faces that are sure, as one step."),
    ] = False,
    by: ByOption = None,
    location: GalleryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Propose names for unnamed faces, from their looks, dates, captions and the family tree."""
    if accept and person is None:
        raise WrongCall("Suggestions are accepted for one person at a time. Say whom, with --person.")
    with open_gallery(location) as gallery:

        def page(size: int, offset: int = 0) -> "list[SuggestedFace]":
            with progress_bars() as progress:
                return gallery.suggest(
                    person=person,
                    where=where or (),
                    text=text,
                    faces=face,
                    limit=size,
                    offset=offset,
                    progress=progress,
                )

        def listed() -> "Iterator[SuggestedFace]":
            for offset in count(0, PAGE) if limit is None else range(0, limit, PAGE):
                yield from (faces := page(PAGE if limit is None else min(PAGE, limit - offset), offset))
                if len(faces) < PAGE:
                    return

        if accept and person is not None:
            named = gallery.accept(person, [each.id for each in listed() if each.suggestions[0].sure], by=by)
            if as_json:
                print_json(gallery.records(named))
            elif named:
                who = called(gallery.person(person))
                say(f"Faces named as {who}: {len(named)}. `facefolio name --undo` takes it back.")
            else:
                say("None of these is sure, so nothing was named. `facefolio name --face` names one.")
        elif as_json:
            print_json(listed())
        elif face:
            _show_reasons(page(len(face)))
        else:
            shown = limit or IN_TABLE
            _show_faces(faces := page(shown + 1), shown)
            if not (where or text):
                _show_people(gallery, person)
            elif any(each.suggestions[0].sure for each in faces if each.suggestions):
                say(f"To accept these sure ones, add {'--person NAME ' * (not person)}--accept.")


def standing(suggestion: "Suggestion") -> str:
    return "sure" if suggestion.sure else "likely" if suggestion.likely else "weak"


def _show_faces(faces: "list[SuggestedFace]", shown: int) -> None:
    rows = [_row(face) for face in faces[:shown] if face.suggestions or face.forbidden]
    if not rows:
        say(
            "There is nobody to suggest yet. Name a face or two first: `facefolio group` shows who recurs, "
            "and `facefolio list --captioned` the captions that can name faces."
            if faces
            else "No unnamed face fits."
        )
        return
    print_table(("Face", "Suggestion", "How sure", "Photo", "Why", "Or"), rows)
    say()
    if len(faces) > shown:
        say(f"These are the {shown} most certain. --limit shows more.")
    if faces[0].suggestions:
        say(f"To see the faces that link one: facefolio suggest --face {faces[0].id}")


def _row(face: "SuggestedFace") -> tuple[object, ...]:
    if not face.suggestions:
        return face.id, "Nobody", "", face.path, face.forbidden, ""
    first, *others = face.suggestions
    why = " ".join(first.reasons)
    return face.id, called(first), standing(first), face.path, why, "; ".join(map(_alternative, others))


def _alternative(one: "Suggestion") -> str:
    return f"{called(one)} ({'relative' if one.is_relative else standing(one)})"


def _show_people(gallery: "Gallery", person: str | None) -> None:
    wanted = None if person is None else gallery.person(person).person_id
    people = [each for each in gallery.suggested_people() if each.sure and wanted in (None, each.person_id)]
    if people:
        counts = ", ".join(f"{each.person} {each.sure}" for each in people[:5])
        say(f"Sure in all: {counts}{f', and {len(people) - 5} more' * (len(people) > 5)}.")
        say(f"To accept one person's: facefolio suggest --person '#{people[0].person_id}' --accept")


def _show_reasons(faces: "list[SuggestedFace]") -> None:
    for face in faces:
        say(f"Face {face.id}, in {face.path}")
        for suggestion in face.suggestions:
            say(f"  {called(suggestion)}: {standing(suggestion)}")
            for reason in suggestion.reasons:
                say(f"    {reason}")
            if suggestion.through:
                say(f"    Linked by faces: {', '.join(map(str, suggestion.through))}")
        if not face.suggestions:
            say(f"  There is nobody to suggest. {face.forbidden or ''}".rstrip())
    if not faces:
        say("No unnamed face fits.")
