"""`facefolio edit`"""

from typing import TYPE_CHECKING, Annotated

import typer

from facefolio.cli.options import GalleryOption, JsonOption, open_gallery
from facefolio.cli.output import print_json, say
from facefolio.cli.points import PointsOption, parse_points
from facefolio.cli.records import ByOption, called, pairs_of, show_faces, show_people, show_photos
from facefolio.errors import WrongCall

if TYPE_CHECKING:
    from facefolio import Gallery

# The options that go with each thing that can be edited.
_TAKES = {
    "--face": {"--set", "--points", "--found-points", "--not-a-face"},
    "--photo": {"--set", "--absent"},
    "--photo with --points": {"--set", "--points", "--page"},
    "--person": {"--set", "--name", "--alias", "--drop-alias"},
}


def command(
    face: Annotated[
        int | None, typer.Option(metavar="ID", help="The face to edit, as `list` shows it.")
    ] = None,
    photo: Annotated[
        str | None,
        typer.Option(
            metavar="PATH", help="The photo to edit, or its id. With --points, mark a missed face in it."
        ),
    ] = None,
    person: Annotated[
        str | None, typer.Option(metavar="NAME", help="The person to edit, or their id as '#7'.")
    ] = None,
    values: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="FIELD=VALUE",
            help="A field of a person or photo, or a face's nostrils, cut_1, cut_2, chin, nose or eyes. "
            "No value removes it. Repeatable.",
        ),
    ] = None,
    points: PointsOption = None,
    page: Annotated[int | None, typer.Option(min=1, help="The page that the missed face is on.")] = None,
    found_points: Annotated[
        bool, typer.Option("--found-points", help="Drop the face's entered points.")
    ] = False,
    not_a_face: Annotated[bool, typer.Option("--not-a-face", help="Remove a false face.")] = False,
    name: Annotated[str | None, typer.Option(help="Rename the person.")] = None,
    alias: Annotated[list[str] | None, typer.Option(help="Another name of the person. Repeatable.")] = None,
    drop_alias: Annotated[list[str] | None, typer.Option(help="An alias to remove. Repeatable.")] = None,
    absent: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Someone who does not appear in the photo after all."),
    ] = None,
    by: ByOption = None,
    location: GalleryOption = None,
    json: JsonOption = False,
) -> None:
    """Show or set a face's points and qualitative values, or the record of a person or photo."""
    targets = {"--face": face, "--photo with --points" if points else "--photo": photo, "--person": person}
    chosen = [option for option, value in targets.items() if value is not None]
    if len(chosen) != 1:
        raise WrongCall("Say what to edit, with one of --face ID, --photo PATH and --person NAME.")
    (target,) = chosen
    given = {
        "--set": values,
        "--points": points,
        "--page": page,
        "--found-points": found_points,
        "--not-a-face": not_a_face,
        "--name": name,
        "--alias": alias,
        "--drop-alias": drop_alias,
        "--absent": absent,
    }
    if stray := [option for option, value in given.items() if value and option not in _TAKES[target]]:
        raise WrongCall(f"{stray[0]} does not go with {target}.")
    fields, seven = pairs_of(values, "FIELD=VALUE"), parse_points(points) if points else None
    with open_gallery(location) as gallery:
        if person is not None:
            kept = _without(gallery.person(person).aliases, drop_alias or [])
            someone = [
                gallery.edit_person(person, name=name, aliases=kept + (alias or []), fields=fields, by=by)
            ]
            return print_json(someone) if json else show_people(someone)
        if photo is not None:
            photo_id = gallery.photo(int(photo) if photo.isascii() and photo.isdigit() else photo).photo_id
            if seven is None:
                picture = [gallery.edit_photo(photo_id, fields=fields, absent=absent or (), by=by)]
                return print_json(picture) if json else show_photos(picture)
            _check_traits(fields)
            face, seven = gallery.mark_face(photo_id, seven, page or 1), None
        assert face is not None
        if not_a_face:
            records = gallery.records([face])
            gallery.remove_face(face)
            done = f"Face {face} is removed. Only `add --bring-back` finds it again."
            return print_json(records) if json else say(done)
        _check_traits(fields)
        if seven or found_points:
            gallery.set_points(face, seven)
        if fields:
            gallery.set_traits(face, {trait: value or None for trait, value in fields.items()})
        return _show_face(gallery, face, json)


def _without(aliases: tuple[str, ...], dropped: list[str]) -> list[str]:
    from facefolio.records.text import same_name

    for name in dropped:
        if not any(same_name(name, alias) for alias in aliases):
            raise WrongCall(f"This person has no alias {name!r}.")
    return [alias for alias in aliases if not any(same_name(name, alias) for name in dropped)]


def _check_traits(traits: dict[str, str]) -> None:
    """Before anything is changed, so that a wrong value leaves nothing half done."""
    from facefolio.matchers.geometry import check_traits

    check_traits({trait: value or "unknown" for trait, value in traits.items()})


def _show_face(gallery: "Gallery", face_id: int, json: bool) -> None:
    from facefolio.matchers.geometry import traits_of

    face, (record,) = gallery.face(face_id), gallery.records([face_id])
    points = dict(zip("ABCDEFG", face.points.astype(float).round(2).tolist(), strict=True))
    if json:
        return print_json(
            [vars(record) | {"points": points, "entered": face.entered, "traits": traits_of(face)}]
        )
    show_faces([record])
    if record.ruled_out:
        say(f"\nRuled out: {'; '.join(map(called, record.ruled_out))}")
    say(
        f"\n{'Entered' if face.entered else 'Found'} points: "
        + " ".join(f"{name}={x:g},{y:g}" for name, (x, y) in points.items())
    )
    shown = (
        f"{trait}={value or 'unknown'}{' (entered)' * (trait in face.traits)}"
        for trait, value in traits_of(face).items()
    )
    return say(f"Qualitative values: {', '.join(shown)}")
