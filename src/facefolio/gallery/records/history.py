"""Reading the history, and undoing and redoing its steps: wholly, or not at all."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from textwrap import shorten
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, exists, func, or_, select
from sqlalchemy.exc import IntegrityError

from facefolio.errors import NotFound, WrongCall
from facefolio.gallery.db import tables
from facefolio.gallery.db.dumps import as_json, from_json
from facefolio.gallery.db.files import paths_of
from facefolio.gallery.db.packing import place_of
from facefolio.gallery.db.rows import checked_number, is_id, rows_among
from facefolio.gallery.db.tables import changes, claims, faces, merges, metadata, people, photos, steps
from facefolio.gallery.records.journal import LINKS, Row, read_row, rows_with, write_row
from facefolio.gallery.records.listing import Mention

# Together these say who a face is.
_NAMING = tables.names, tables.ruled_out, tables.statements
# `add` keeps these up to date outside the history, so a step takes them as it finds them.
_UPDATED_BY_ADD = faces, tables.crops, tables.points, photos, tables.versions
_DESCRIBED_FROM = faces, tables.entered_points, tables.entered_traits
_FIRST_CHANGES = select(changes).order_by(changes.c.id).limit(3)
_EDITS = _FIRST_CHANGES.where(
    changes.c.table_name.in_((tables.photo_fields.name, tables.person_fields.name))
    | ((changes.c.table_name == people.name) & changes.c.before.is_not(None))
)
_FURTHER_EDITS = _FIRST_CHANGES.where(
    changes.c.table_name.in_((tables.aliases.name, tables.page_fields.name, tables.entered_traits.name))
)
PEOPLE_SHOWN = 5
PICTURES_SHOWN = 4


@dataclass(frozen=True)
class Concerned:
    """A photo that a step changed, or one of its faces."""

    photo_id: int
    path: Path
    face_id: int | None
    ruled_out: bool = False  # The step ruled someone out for this face, and gave it no name.


@dataclass(frozen=True)
class Decision:
    """One step of the history."""

    step: int
    # add, import, name, confirm, unname, rule out, merge, split, edit, points, values, resolve,
    # mark face, remove face, remove person, rescan, copy, tell apart, answer, accept or decline
    action: str
    decided_at: str  # ISO 8601, in UTC.
    decided_by: str | None
    faces: int
    photos: int  # Those whose own record changed.
    people: tuple[Mention, ...]  # The first few. Of a merge, who was merged and into whom.
    source: str | None  # Of the first name that it gave or ruled out.
    certainty: str | None
    undone: bool
    edits: tuple[str, ...]  # The first few fields and names of people that it changed, in words.
    concerns: tuple[Concerned, ...] = ()  # The first few that are still there.
    named: tuple[Mention, ...] = ()  # Those of `people` whose name it gave to a face ...
    unnamed: tuple[Mention, ...] = ()  # ... and those whose name it only took off.
    ruled_out: int = 0  # Those of `faces` for which it ruled someone out, and gave no name.
    further_edits: tuple[str, ...] = ()  # Like `edits`, for aliases, fields of pages, and values of faces.


def decisions(
    connection: Connection, limit: int | None = 20, before: int | None = None, face_id: int | None = None
) -> list[Decision]:
    """The newest steps, or those that concern one face."""
    newest = select(steps.c.id).order_by(steps.c.id.desc()).limit(limit and checked_number(limit))
    if before is not None:
        newest = newest.where(steps.c.id < checked_number(before))
    if face_id is not None:
        concerning = select(changes.c.step_id).where(changes.c.face_id == checked_number(face_id))
        newest = newest.where(steps.c.id.in_(concerning))
    return [decision(connection, step_id) for step_id in connection.scalars(newest).all()]


def decision(connection: Connection, step_id: int) -> Decision:
    step = read_row(connection, steps, {"id": step_id}) if is_id(step_id) else None
    if step is None:
        raise NotFound(f"The history has no step {step_id}.")
    own = changes.c.step_id == step_id
    if step["action"] == "remove face":  # The faces that it was told apart from stay as they are.
        own &= changes.c.table_name != tables.different_faces.name
    counts = select(func.count(changes.c.face_id.distinct()), func.count(changes.c.photo_id.distinct()))
    faces, photos = connection.execute(counts.where(own)).one()
    first = select(people.c.name, people.c.id).join(changes).where(own).order_by(changes.c.id).limit(200)
    named = list(dict.fromkeys(Mention(*row) for row in connection.execute(first)))[:PEOPLE_SHOWN]
    if step["action"] == "merge":  # It also rewrites the links of their relatives.
        named = _merged(connection, own) or named
    # A step may have a whole import's changes, so these queries stop early where they can.
    given = select(changes.c.after).where(own, changes.c.after.is_not(None)).order_by(changes.c.id).limit(1)
    grounds = (
        connection.scalar(given.where(changes.c.table_name.in_((tables.names.name, tables.ruled_out.name))))
        or connection.scalar(
            given.filter_by(table_name=tables.statements.name)
        )  # These keep their own source.
        or {}
    )
    naming = select(changes.c.person_id, func.count(changes.c.after)).where(
        own,
        changes.c.table_name == tables.names.name,
        changes.c.person_id.in_([one.person_id for one in named]),
    )
    times_given = dict(connection.execute(naming.group_by(changes.c.person_id)).all())
    marked = select(changes.c.face_id).where(own, changes.c.after.is_not(None))
    ruled, renamed = (marked.filter_by(table_name=table.name) for table in (tables.ruled_out, tables.names))
    if struck := set(connection.scalars(ruled)):
        struck.difference_update(connection.scalars(renamed))
    edits, further_edits = (
        tuple(_in_words(c) for c in connection.execute(some.where(own)) if c.before != c.after)
        for some in (_EDITS, _FURTHER_EDITS)
    )
    return Decision(
        step=step_id,
        faces=faces,
        photos=photos,
        people=tuple(named),
        concerns=_concerned(connection, own, struck),
        ruled_out=len(struck),
        named=tuple(one for one in named if times_given.get(one.person_id)),
        unnamed=tuple(one for one in named if times_given.get(one.person_id) == 0),
        source=grounds.get("source"),
        certainty=grounds.get("certainty"),
        edits=edits,
        further_edits=further_edits,
        **{name: step[name] for name in ("action", "decided_at", "decided_by", "undone")},
    )


def _merged(connection: Connection, own: ColumnElement[bool]) -> list[Mention]:
    """Who was merged, and into whom, if the step recorded that."""
    merged = (
        select(changes.c.after).where(own, changes.c.after.is_not(None)).filter_by(table_name=merges.name)
    )
    if not (merge := connection.scalar(merged.order_by(changes.c.id.desc()))):
        return []
    both = select(people.c.name, people.c.id).where(people.c.id.in_(merge.values()))
    return [Mention(*row) for row in connection.execute(both.order_by(people.c.id == merge["into_id"]))]


def _concerned(connection: Connection, own: ColumnElement[bool], struck: set[int]) -> tuple[Concerned, ...]:
    photo_id = func.coalesce(faces.c.photo_id, changes.c.photo_id)
    first = (
        select(photo_id, faces.c.id)
        .outerjoin_from(changes, faces, faces.c.id == changes.c.face_id)
        .where(own, photo_id.is_not(None))
        .order_by(changes.c.id)
        .limit(200)
    )
    pairs = list(dict.fromkeys(connection.execute(first)))[:PICTURES_SHOWN]
    paths = paths_of(connection, (photo for photo, _ in pairs))
    return tuple(
        Concerned(photo, paths[photo][0], face, face in struck) for photo, face in pairs if photo in paths
    )


def _in_words(change: Any) -> str:
    row = change.after or change.before
    key = {people.name: "name", tables.aliases.name: "alias"}.get(change.table_name, "value")
    links = ("face ", change.face_id), ("photo ", change.photo_id), ("#", change.person_id)
    owner = next(f"{kind}{row_id}" for kind, row_id in links if row_id)
    before, after = (
        repr(shorten(side[key], 40, placeholder="...")) if side else "nothing"
        for side in (change.before, change.after)
    )
    page = f" on page {abs(row['page'])}" if "page" in row else ""
    return f"{row.get('field') or row.get('trait', key)}{page} of {owner}: {before} to {after}"


def undo(connection: Connection, step_id: int | None = None) -> Decision:
    """Take back a step, by default the last one asked for. Raises WrongCall if a later step builds on it."""
    if step_id is None:
        live = select(func.max(steps.c.id)).where(
            ~steps.c.undone, steps.c.automatic.is_not(True), exists().where(changes.c.step_id == steps.c.id)
        )
        if (step_id := connection.scalar(live)) is None:
            raise WrongCall(
                "There is nothing to undo. What `add` did unasked is undone by its step's number."
            )
    step = decision(connection, step_id)
    if step.undone:
        raise WrongCall(f"Step {step_id} is undone already.")
    own = _changes_of(connection, step_id)
    if later := _steps_touching(connection, step_id, own, ~steps.c.undone, later=True):
        raise WrongCall(
            f"Step {step_id} cannot be undone, because {_named(connection, later)} came later and "
            f"concerns the same. Undo step {later[0]} first, or decide anew."
        )
    _apply(connection, step_id, own[::-1], "after", "before")
    order = (connection.scalar(select(func.max(steps.c.undone_order))) or 0) + 1
    marks = {"undone_order": order, "undone_after": connection.scalar(select(func.max(changes.c.id)))}
    connection.execute(steps.update().filter_by(id=step_id).values(undone=True, **marks))
    return replace(step, undone=True)


def redo(connection: Connection, step_id: int | None = None) -> Decision:
    """Make an undone step again, by default the last undone. Raises WrongCall if it no longer fits."""
    if step_id is None:
        last = select(steps.c.id).where(steps.c.undone, steps.c.undone_order.is_not(None))
        if (step_id := connection.scalar(last.order_by(steps.c.undone_order.desc()).limit(1))) is None:
            raise WrongCall("There is nothing to redo.")
    step = decision(connection, step_id)
    if not step.undone:
        raise WrongCall(f"Step {step_id} is not undone.")
    marks = connection.execute(select(steps).filter_by(id=step_id)).one()
    if marks.undone_order is None:
        raise WrongCall(f"Step {step_id} was undone by an earlier release, which kept too little to redo it.")
    own = _changes_of(connection, step_id)
    if since := _steps_touching(connection, step_id, own, changes.c.id > marks.undone_after, later=True):
        raise WrongCall(
            f"Step {step_id} cannot be redone, because {_named(connection, since)} took its place."
        )
    undone_since = steps.c.undone & (steps.c.undone_order > marks.undone_order)
    if earlier := _steps_touching(connection, step_id, own, undone_since, later=False):
        raise WrongCall(f"Step {step_id} builds on {_named(connection, earlier[::-1])}. Redo that first.")
    _apply(connection, step_id, own, "before", "after")
    connection.execute(steps.update().filter_by(id=step_id).values(undone=False))
    return replace(step, undone=False)


def _changes_of(connection: Connection, step_id: int) -> Sequence[Any]:
    return connection.execute(select(changes).filter_by(step_id=step_id).order_by(changes.c.id)).all()


def _named(connection: Connection, step_ids: list[int]) -> str:
    step = decision(connection, step_ids[0])
    about = "".join(f", {text}" for text in step.edits[:1] or [mention.person for mention in step.people[:2]])
    more = f", like {len(step_ids) - 1} more," if len(step_ids) > 1 else ""
    return f"step {step.step} ({step.action}{about}){more}"


def _steps_touching(
    connection: Connection, step_id: int, own: Sequence[Any], which: ColumnElement[bool], *, later: bool
) -> list[int]:
    """The other steps, newest first, that later or earlier changed or relied on what this one changes."""
    # For each thing, the first or last of the step's changes that writes it, and that needs it.
    writes: dict[Hashable, int] = {}
    needs: dict[Hashable, int] = {}
    for change in own[::-1] if later else own:
        writes |= dict.fromkeys(_written(change, is_earlier=later), change.id)
        needs |= dict.fromkeys(_needed(change), change.id)
    mine = changes.alias()
    near = (changes.c[link].in_(select(mine.c[link]).where(mine.c.step_id == step_id)) for link in LINKS)
    # A merge is linked to the person who was merged away, and concerns the other too.
    kept = [(change.after or {}).get("into_id", 0) for change in own if change.table_name == merges.name]
    others = select(changes).join(steps).where(which, steps.c.id != step_id)
    found = set()
    # So does a family link, which is filed under one of its two people.
    of_two = [merges.name, tables.relations.name] if kept else [merges.name]
    for other in connection.execute(
        others.where(or_(*near, changes.c.person_id.in_(kept), changes.c.table_name.in_(of_two)))
    ):
        written = list(_written(other, is_earlier=not later))
        met = [*map(writes.get, [*written, *_needed(other)]), *map(needs.get, written)]
        if any(change_id and (other.id > change_id) == later for change_id in met):
            found.add(other.step_id)
    return sorted(found, reverse=True)


def _written(change: Any, *, is_earlier: bool) -> Iterator[Hashable]:
    """What a change decides. A new person decides nothing, and nor does a note of what a file says."""
    table, row = metadata.tables[change.table_name], change.after or change.before
    if table in _NAMING:
        yield "name", change.face_id
    elif table is merges:
        yield "person_id", row["person_id"]
        if is_earlier:  # Whatever is said of the two after the merge may be meant for either.
            yield "person_id", row["into_id"]
    elif table is faces or table is photos:
        yield "face_id" if table is faces else "photo_id", row["id"]
    elif table is not claims and (table is not people or change.before):
        yield table.name, *(row[column.name] for column in table.primary_key)


def _needed(change: Any) -> Iterator[Hashable]:
    yield from ((link, row_id) for link in LINKS if (row_id := change._mapping[link]))
    if change.table_name == tables.relations.name:
        yield "person_id", (change.after or change.before)["relative_id"]


def _apply(connection: Connection, step_id: int, own: Sequence[Any], start: str, end: str) -> None:
    """Take each row from one side of its change to the other."""
    for change in own:
        table = metadata.tables[change.table_name]
        expected, wanted = (row and from_json(table, row) for row in map(change._mapping.get, (start, end)))
        present = read_row(connection, table, expected or wanted or {})
        if table is people and not change.before:
            continue  # The row stays, so that the history can name them. Unused, it is listed nowhere.
        if table in _UPDATED_BY_ADD and present and expected:
            connection.execute(changes.update().filter_by(id=change.id), {start: as_json(present)})
        elif present != expected and table is claims:
            continue  # The file has been read or written since.
        elif present != expected or _is_taken(connection, table, present, wanted):
            raise _changed_outside(step_id, change)
        try:
            write_row(connection, table, present, wanted)
        except IntegrityError:
            raise _changed_outside(step_id, change) from None
    if reshaped := {
        change.face_id for change in own if metadata.tables[change.table_name] in _DESCRIBED_FROM
    }:
        from facefolio.gallery.db.face_writer import FaceWriter  # Few steps need the matchers.

        for face in list(rows_among(connection, select(faces.c.id), faces.c.id, reshaped)):
            FaceWriter(connection).describe_again(face.id)


def _is_taken(connection: Connection, table: Table, present: Row | None, wanted: Row | None) -> bool:
    """Whether `add` has meanwhile found a face where this one would come back."""
    if table is not faces or present or not wanted or wanted["gone"]:
        return False
    there = rows_with(connection, faces, photo_id=wanted["photo_id"], gone=False)
    return place_of(wanted).is_among(place_of(row) for row in there if row["id"] > wanted["id"])


def _changed_outside(step_id: int, change: Any) -> WrongCall:
    thing = next(f"{link[:-3]} {row_id}" for link in reversed(LINKS) if (row_id := change._mapping[link]))
    return WrongCall(f"Step {step_id} no longer fits: `add` or `forget` has changed {thing} since.")
