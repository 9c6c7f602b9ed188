"""The commands `list`, `stats` and `group`."""

import shlex
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count, groupby
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from facefolio import WrongCall
from facefolio.cli.options import (
    GalleryOption,
    JsonOption,
    MethodOption,
    TextOption,
    WhereOption,
    open_gallery,
)
from facefolio.cli.output import (
    called,
    print_json,
    print_table,
    progress_bars,
    say,
    show_faces,
    show_people,
    show_photos,
    warn,
)
from facefolio.cli.suggest import standing

if TYPE_CHECKING:
    from facefolio import Count, Coverage, Gallery, Group, PersonRecord, PhotoRecord, Question, Statistics

TABLE_ROWS = 200
PAGE = 1_000  # Groups in memory at once.
IN_TABLE = 50
FACES_SHOWN = 6
FOLDERS_SHOWN = 15


def list_command(
    where: WhereOption = None,
    text: TextOption = None,
    people: Annotated[bool, typer.Option("--people", help="List people instead of faces.")] = False,
    photos: Annotated[bool, typer.Option("--photos", help="List photos, also those with no face.")] = False,
    tree_matches: Annotated[
        bool, typer.Option("--tree-matches", help="List a family tree's people who may be someone else here.")
    ] = False,
    rescans: Annotated[
        bool, typer.Option("--rescans", help="List photos that may be new scans of missing ones.")
    ] = False,
    captioned: Annotated[
        bool, typer.Option("--captioned", help="List photos whose caption could name more of their faces.")
    ] = False,
    sort: Annotated[
        Literal["id", "date", "path"],
        typer.Option(metavar="id|date|path", help="The order of faces or photos. The undated come last."),
    ] = "id",
    limit: Annotated[
        int | None,
        typer.Option(min=1, help=f"At most so many. A table stops at {TABLE_ROWS}; --json gives all."),
    ] = None,
    after: Annotated[int | None, typer.Option(metavar="ID", help="Go on after this id.")] = None,
    location: GalleryOption = None,
    json: JsonOption = False,
) -> None:
    """List faces with their names and records, or people, or photos."""
    if sort != "id" and (people or captioned or tree_matches or rescans):
        raise WrongCall("--sort orders the list of faces, or that of --photos.")
    if captioned and (people or where or text or tree_matches or rescans):
        raise WrongCall("--captioned goes alone, or with --limit and --after.")
    if tree_matches or rescans:
        if sum(map(bool, (tree_matches, rescans, people, photos, where, text, after))) > 1:
            raise WrongCall("--tree-matches and --rescans go alone, or with --limit.")
        with open_gallery(location) as gallery:
            (_list_rescans if rescans else _list_tree_matches)(gallery, limit, json)
        return
    if people and (photos or where):
        raise WrongCall("--people goes with --text, but not with --photos or --where.")
    page = text, limit if json else limit or TABLE_ROWS, after
    with open_gallery(location) as gallery:
        found: Iterable[Any]
        show: Callable[[Any], None]
        if people:
            found, show, key = gallery.people(*page), show_people, "person_id"
        elif captioned:
            found, show, key = gallery.captioned_photos(*page[1:]), _show_captioned, "photo_id"
        elif photos:
            found, show, key = gallery.photos(where or (), *page, sort=sort), show_photos, "photo_id"
        else:
            found, show, key = gallery.listing(where or (), *page, sort=sort), show_faces, "id"
        if json:
            print_json(found)
        elif rows := list[Any](found):
            show(rows)
            if len(rows) == page[1]:
                warn(f"There may be more: go on with --after {getattr(rows[-1], key)}.")
        else:
            say("Nothing fits." if where or text or after or captioned else "There is nothing to list yet.")


def _show_captioned(photos: Sequence["PhotoRecord"]) -> None:
    show_photos(photos)
    page = " --page N" * (photos[0].pages > 1)
    say(f"To see its names on the faces: facefolio name --photo {photos[0].photo_id}{page}")


def _list_tree_matches(gallery: "Gallery", limit: int | None, json: bool) -> None:
    def told(person: "PersonRecord") -> str:
        dates = (f"{name} {person.fields[name]}" for name in ("born", "died") if name in person.fields)
        family = (f"{one.relation} {one.person}" for one in person.relatives[:3])
        return ", ".join([called(person), *dates, *family])

    matches = gallery.tree_matches(limit if json else limit or TABLE_ROWS)
    if json or not matches:
        return print_json(matches) if json else say("Nobody is waiting for review.")
    rows = [(told(m.tree_person), told(m.gallery_person), m.gallery_person.faces) for m in matches]
    print_table(("In the tree", "May be", "Faces"), rows)
    one, other = matches[0].tree_person.person_id, matches[0].gallery_person.person_id
    say(f"If the first two are one: facefolio name '#{one}' --merge-into '#{other}'")
    return say(f"If not: facefolio edit --person '#{one}' --not-same-as '#{other}'")


def _list_rescans(gallery: "Gallery", limit: int | None, json: bool) -> None:
    found = gallery.possible_rescans(limit if json else limit or TABLE_ROWS)
    if json or not found:
        return print_json(found) if json else say("No photo seems to be a new scan of a missing one.")
    rows = [(r.photo.photo_id, r.photo.path, r.of.photo_id, r.of.path, r.reason) for r in found]
    print_table(("Id", "Photo", "Of id", "Missing photo", "Why"), rows)
    return say(f"To carry the records over: facefolio edit --photo {rows[0][0]} --rescan-of {rows[0][2]}")


def stats_command(
    image: Annotated[Path | None, typer.Argument(help="Sum up the candidates for this picture.")] = None,
    describe: Annotated[str | None, typer.Option(help="Keep the faces that fit this description.")] = None,
    where: WhereOption = None,
    text: TextOption = None,
    method: MethodOption = "best",
    sketch: Annotated[bool, typer.Option("--sketch", help="The picture is a sketch.")] = False,
    top: Annotated[int, typer.Option(min=1, help="How many candidates for the picture to start from.")] = 50,
    ask: Annotated[
        bool, typer.Option("--ask", help="Answer question after question, to narrow and reorder the list.")
    ] = False,
    location: GalleryOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show how much is named, sum up a gallery or a result, and find the question that splits it best."""
    from facefolio import parse_description

    if ask and as_json:
        raise WrongCall("--ask is for a person. A script adds an answer's `where` to its next call.")
    filters = list(where or ())
    if describe is not None:
        for phrase in parse_description(describe).phrases:
            (warn if as_json else say)(f"{phrase.text}: {phrase.meaning}")
        filters.append(f"looks={describe}")
    with open_gallery(location) as gallery:
        face_ids = None
        if image:
            (result,) = gallery.search(image, method=method, sketch=sketch, top=top)
            face_ids = [candidate.id for candidate in result.candidates]
            if result.verdict == "no_face":
                warn(f"No face was found in {image}.")
        statistics = gallery.stats(filters, text, face_ids)
        coverage = None if image or ask else gallery.coverage(filters, text)
        if as_json:
            print_json([vars(statistics) | {"coverage": coverage}])
            return
        if coverage and coverage.faces:
            _print_coverage(coverage)
            if gallery.captioned_photos(limit=1):
                say("Captions could name more faces: facefolio list --captioned\n")
        if ask:
            statistics = _refine(
                statistics, lambda more, skip: gallery.stats(filters + more, text, face_ids, skip)
            )
        else:
            _print_statistics(statistics)
        if statistics.best_fitting:
            say("\nThese fit your answers about looks best. Nobody was left out for their looks.")
            records = {record.id: record for record in gallery.records(statistics.best_fitting)}
            show_faces([records[face_id] for face_id in statistics.best_fitting if face_id in records])
        elif statistics.face_ids:
            say()
            show_faces(gallery.records(statistics.face_ids))


def _refine(
    statistics: "Statistics", narrowed: Callable[[list[str], list[str]], "Statistics"]
) -> "Statistics":
    answers: list[str] = []
    skipped: list[str] = []
    while (question := statistics.question) and (statistics.faces > 1):
        say(f"\n{_totals(statistics)}")
        _print_question(question)
        choices = {str(number): answer.where for number, answer in enumerate(question.answers, 1)}
        reply = typer.prompt(
            "A number, ? if you cannot tell, or Enter to stop", "", show_default=False
        ).strip()
        if not reply:
            break
        if reply == "?":
            skipped.append(question.about)
        elif reply in choices:
            answers.append(choices[reply])
        statistics = narrowed(answers, skipped)
    say(f"\n{_totals(statistics)}")
    if answers:
        say(f"Your answers, for search: {' '.join(map(_option, answers))}")
    return statistics


def _print_coverage(coverage: "Coverage") -> None:
    def percent(named: int, faces: int) -> str:
        return f"{100 * named // faces}%"  # Rounded down, so that 100% means all.

    waiting = f", and {coverage.provisional:,} more provisionally" * bool(coverage.provisional)
    share = percent(coverage.named, coverage.faces)
    say(f"Named: {coverage.named:,} of {coverage.faces:,} faces ({share}){waiting}.")
    for heading, shares in (("Decade", coverage.by_decade), ("Folder", coverage.by_folder[:FOLDERS_SHOWN])):
        rows = [(s.name, f"{s.faces:,}", f"{s.named:,}", percent(s.named, s.faces)) for s in shares]
        print_table([heading, "Faces", "Named", "Share"], rows, " ")
    if coverage.folders > FOLDERS_SHOWN:
        say(f"Of {coverage.folders:,} folders, these have the most faces left to name.")
    say()


def _print_statistics(statistics: "Statistics") -> None:
    say(_totals(statistics))
    if not statistics.faces:
        return
    if statistics.sampled < statistics.faces:
        say(f"The figures below are estimated from {statistics.sampled:,} of them, picked at random.")
    if statistics.marks:
        say(f"Quality marks: {_counts(statistics.marks)}.")
    spreads = [s for s in (*statistics.fields, *statistics.traits) if any(count.faces for count in s.values)]
    rows = [(spread.name, _counts(spread.values), f"{spread.other:,}") for spread in spreads]
    print_table(["Field", "Faces by value", "Other or unknown"], rows, " ")
    print_table(
        ["Measurement", "Low", "Average", "High", "Quartiles"],
        [
            (m.name, *(f"{count.faces:,}" for count in m.values), "  ".join(f"{q:.3f}" for q in m.quartiles))
            for m in statistics.measurements
        ],
        " ",
    )
    if statistics.dependencies:
        found = [(d.first, d.second, d.observed, d.expected) for d in statistics.dependencies]
        print_table(["This", "goes with", "Together", "Expected by chance"], found, " ")
    else:
        say("\nNo values go together more often than chance would explain in so many people.")
    say()
    if statistics.question:
        _print_question(statistics.question)
    else:
        say("No question would split these faces further.")


def _print_question(question: "Question") -> None:
    rows = [(n, a.text, f"{a.favoured:,}", _option(a.where)) for n, a in enumerate(question.answers, 1)]
    effect = "Faces left" if all(a.faces == a.favoured for a in question.answers) else "Faces moved up"
    print_table(["", "Answer", effect, "As an option"], rows, f"Best next question: {question.text}")


def _totals(statistics: "Statistics") -> str:
    return (
        f"Faces: {statistics.faces:,} ({statistics.unnamed:,} unnamed). "
        f"Named people: {statistics.people:,}. Photos: {statistics.photos:,}."
    )


def _counts(counts: Sequence["Count"]) -> str:
    return ", ".join(
        f"{shorten(count.value, 40, placeholder='...')}: {count.faces:,}" for count in counts if count.faces
    )


def _option(where: str) -> str:
    """Ready to paste into a shell, whatever a record holds."""
    return f"--where {shlex.quote(where)}"


def group_command(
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
            headings = "Group", "Faces", "Resembles", "Related groups", "Face ids", "First photo"
            print_table(headings, map(_row, groups[:shown]))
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
    known = "; ".join(f"{called(each)}: {standing(each)}" for each in group.suggestions)
    related = "; ".join(
        f"{question} {', '.join(str(each.group) for each in asked)}"
        for question, asked in groupby(group.related, lambda each: each.reason)
    )
    return [group.group, len(group.faces), known, related, " ".join(ids), group.faces[0].path]
