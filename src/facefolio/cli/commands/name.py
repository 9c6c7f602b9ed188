"""`facefolio name`"""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from facefolio.cli.options import GalleryOption, JsonOption, WhereOption, open_gallery
from facefolio.cli.output import print_json, print_table, say, warn
from facefolio.cli.records import ByOption, called, show_faces, show_people
from facefolio.errors import WrongCall

if TYPE_CHECKING:
    from facefolio import Gallery
    from facefolio.records.conflicts import Conflict
    from facefolio.records.history import Decision
    from facefolio.records.listing import FaceRecord


def _action(flag: str, text: str, **options: Any) -> Any:
    return typer.Option(flag, help=text, rich_help_panel="Instead of naming", **options)


def command(
    person: Annotated[str | None, typer.Argument(help="A name, an alias, or an id as '#7'.")] = None,
    face: Annotated[
        list[int] | None, typer.Option(metavar="ID", help="A face, as `list` shows it. Repeatable.")
    ] = None,
    group: Annotated[
        int | None, typer.Option(metavar="N", help="The faces of a group that `group` showed.")
    ] = None,
    where: WhereOption = None,
    new: Annotated[bool, typer.Option("--new", help="Make a new person, even if the name is taken.")] = False,
    source: Annotated[
        str | None, typer.Option(help="Why this is believed, as in 'inscription on the back'.")
    ] = None,
    certainty: Annotated[
        str | None, typer.Option(help="How sure it is, as in certain, probable or possible.")
    ] = None,
    by: ByOption = None,
    rule_out: Annotated[bool, _action("--not", "Record that the faces are not this person.")] = False,
    confirm: Annotated[bool, _action("--confirm", "Confirm the faces' provisional names.")] = False,
    remove: Annotated[
        bool, _action("--remove", "Take the name off the faces. Nothing else is lost.")
    ] = False,
    split: Annotated[
        bool, _action("--split", "Move the faces to a new person, by default a namesake.")
    ] = False,
    merge_into: Annotated[
        str | None, _action("--merge-into", "Make the person one with this one.", metavar="PERSON")
    ] = None,
    conflicts: Annotated[bool, _action("--conflicts", "List where a file and the gallery disagree.")] = False,
    keep: Annotated[
        str | None, _action("--keep", "Settle the faces' conflicts.", metavar="gallery|file")
    ] = None,
    history: Annotated[
        bool, _action("--history", "Show the last decisions, or those about one --face.")
    ] = False,
    undo: Annotated[bool, _action("--undo", "Take back the last step, or --step.")] = False,
    step: Annotated[int | None, _action("--step", "The step to undo, or to show the history before.")] = None,
    location: GalleryOption = None,
    json: JsonOption = False,
) -> None:
    """Name faces or a group; rule out, merge or split people; review conflicts; undo."""
    listing = conflicts and not keep
    if sum(map(bool, (new, rule_out, confirm, remove, split, merge_into, listing, keep, history, undo))) > 1:
        raise WrongCall("Ask for one thing at a time.")
    if step is not None and not (history or undo):
        raise WrongCall("--step goes with --undo or --history.")
    needs_person = not (confirm or remove or split or conflicts or keep or history or undo)
    if needs_person != bool(person) and not split:
        raise WrongCall(
            'Give a person, as in: facefolio name "Ann Lee" --face 12.'
            if needs_person
            else "This takes no person."
        )
    if (merge_into or undo) and (face or where or group is not None):
        raise WrongCall("--merge-into and --undo take no faces.")
    grounds = {"source": source, "certainty": certainty, "by": by}
    with open_gallery(location) as gallery:
        if history or undo:
            steps = (
                [gallery.undo(step)]
                if undo
                else gallery.history(before=step, face_id=face[0] if face else None)
            )
            return print_json(steps) if json else _show_steps(steps)
        if listing:
            return print_json(gallery.conflicts()) if json else _show_conflicts(gallery.conflicts())
        if merge_into:
            merged = [gallery.merge(str(person), merge_into, by=by)]
            return print_json(merged) if json else show_people(merged)
        faces = _chosen(gallery, face or [], group, where or [], None if rule_out else person, new or split)
        steps = gallery.history(limit=1)
        if keep:
            gallery.resolve_conflict(faces, keep, by=by)
        elif remove:
            gallery.unname(faces, by=by)
        elif confirm:
            gallery.confirm(faces, **grounds)
        elif split:
            gallery.split(faces, person, **grounds)
        elif rule_out:
            gallery.rule_out(faces, str(person), **grounds)
        else:
            gallery.name(faces, str(person), new=new, **grounds)
        records, changed = gallery.records(faces), gallery.history(limit=1) != steps
    if json:
        return print_json(records)
    show_faces(records[:20])
    if not changed:
        return say("That changed nothing.")
    return say(f"Decided for {len(records)} face(s). `facefolio name --undo` takes it back.")


def _chosen(
    gallery: "Gallery", faces: list[int], group: int | None, where: list[str], name: str | None, new: bool
) -> list[int]:
    """A `name` given in bulk passes over faces that are ruled out or not clearly meant; --face does not."""
    if not faces and group is None and not where:
        raise WrongCall("Say which faces, with --face ID, --group N or --where FIELD=VALUE.")
    bulk = [] if group is None else gallery.group_faces(group)
    if where:
        fitting = gallery.list(where)
        if group is not None:
            bulk = sorted({record.id for record in fitting}.intersection(bulk))
        else:
            bulk = _alone(fitting) if name else [record.id for record in fitting]
    chosen = [*faces, *(gallery.not_ruled_out(bulk, name) if name and not new else bulk)]
    if not chosen:
        raise WrongCall("No face fits.")
    return chosen


def _alone(faces: Sequence["FaceRecord"]) -> list[int]:
    """A filter on a folder or a date keeps everyone in a group photo, and they are not all one person."""
    people: dict[tuple[int, int], set[int]] = defaultdict(set)
    for face in faces:
        people[face.photo_id, face.page].add(face.person_id or -face.id)
    alone = [face.id for face in faces if len(people[face.photo_id, face.page]) == 1]
    if passed := len(faces) - len(alone):
        warn(f"{passed} faces stand beside another that fits, and are passed over. Name those with --face.")
    return alone


def _show_steps(steps: Sequence["Decision"]) -> None:
    if not steps:
        return say("Nothing has been decided yet.")
    rows = [
        (
            s.step,
            s.decided_at[:16].replace("T", " "),
            s.decided_by,
            s.action + " (undone)" * s.undone,
            s.faces,
            s.photos,
            "; ".join(map(called, s.people)),
            ", ".join(filter(None, (s.source, s.certainty))),
        )
        for s in steps
    ]
    return print_table(("Step", "When (UTC)", "By", "What", "Faces", "Photos", "People", "Grounds"), rows)


def _show_conflicts(conflicts: Sequence["Conflict"]) -> None:
    if not conflicts:
        return say("No file disagrees with the gallery.")
    rows = [(c.id, c.person or "no name", c.claimed or "no name", c.source, c.path) for c in conflicts]
    print_table(("Face", "The gallery says", "The file says", "From", "Photo"), rows)
    return say("Settle one with: facefolio name --face ID --keep gallery|file")
