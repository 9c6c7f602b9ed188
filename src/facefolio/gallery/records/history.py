"""Reading the history, and taking a step of it back."""

from dataclasses import dataclass, replace

from sqlalchemy import Connection, Table, exists, func, select

from facefolio.errors import NotFound, WrongCall
from facefolio.gallery.db.rows import checked_number, chunks, is_id, rows_among
from facefolio.gallery.db.tables import aliases, changes, claims, merges, metadata, people, steps
from facefolio.gallery.records.journal import Row, read_row, write_row
from facefolio.gallery.records.listing import Mention
from facefolio.gallery.records.people import IN_USE, current_id

PEOPLE_SHOWN = 5


@dataclass(frozen=True)
class Decision:
    """One step of the history."""

    step: int
    action: str  # add, import, name, confirm, unname, rule out, merge, split, edit, points, values or resolve
    decided_at: str  # ISO 8601, in UTC.
    decided_by: str | None
    faces: int
    photos: int  # Those whose own record changed.
    people: tuple[Mention, ...]  # The first few.
    source: str | None  # Of the first name that it gave or ruled out.
    certainty: str | None
    undone: bool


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
    counts = select(func.count(changes.c.face_id.distinct()), func.count(changes.c.photo_id.distinct()))
    faces, photos = connection.execute(counts.where(own)).one()
    first = select(people.c.name, people.c.id).join(changes).where(own).order_by(changes.c.id).limit(200)
    named = list(dict.fromkeys(Mention(*row) for row in connection.execute(first)))[:PEOPLE_SHOWN]
    given = select(changes.c.after).where(
        own, changes.c.table_name.in_(("names", "ruled_out")), changes.c.after.is_not(None)
    )
    grounds = connection.scalar(given.order_by(changes.c.id).limit(1)) or {}
    return Decision(
        step=step.pop("id"),
        faces=faces,
        photos=photos,
        people=tuple(named),
        source=grounds.get("source"),
        certainty=grounds.get("certainty"),
        **step,
    )


def undo(connection: Connection, step_id: int | None = None) -> tuple[Decision, int]:
    """Take back a step, by default the last. Returns it, and how many of its changes had to stay."""
    if step_id is None:
        live = select(func.max(steps.c.id)).where(
            ~steps.c.undone, exists().where(changes.c.step_id == steps.c.id)
        )
        if (step_id := connection.scalar(live)) is None:
            raise WrongCall("There is nothing to undo.")
    step = decision(connection, step_id)
    if step.undone:
        raise WrongCall(f"Step {step_id} is undone already.")
    connection.execute(steps.update().where(steps.c.id == step_id).values(undone=True))
    own = connection.scalars(
        select(changes.c.id).where(changes.c.step_id == step_id).order_by(changes.c.id.desc())
    ).all()
    created, left = [], 0
    for some in chunks(own):
        for change in rows_among(
            connection, select(changes).order_by(changes.c.id.desc()), changes.c.id, some
        ):
            table = metadata.tables[change.table_name]
            if table is people and change.before is None:
                created.append(change.person_id)
            elif not _revert(connection, table, change.before, change.after):
                left += table is not claims
    _drop_unused(connection, created)
    return replace(step, undone=True), left


def _revert(connection: Connection, table: Table, before: Row | None, after: Row | None) -> bool:
    """Put one row back, unless a later decision has changed it."""
    if table is not merges:
        before, after = _after_merges(connection, before), _after_merges(connection, after)
    if read_row(connection, table, after or before or {}) != after:
        return False
    write_row(connection, table, after, before)
    return True


def _after_merges(connection: Connection, row: Row | None) -> Row | None:
    """A row that was written for someone who has since been merged now belongs to the other."""
    return (
        row | {"person_id": current_id(connection, row["person_id"])} if row and "person_id" in row else row
    )


def _drop_unused(connection: Connection, created: list[int]) -> None:
    """Remove the people that a step brought in, unless something else has come to rest on them."""
    needed = (
        IN_USE,
        exists().where(aliases.c.person_id == people.c.id),
        exists().where(merges.c.into_id == people.c.id),
        exists().where(changes.c.person_id == people.c.id, changes.c.step_id == steps.c.id, ~steps.c.undone),
    )
    for some in chunks(created):
        connection.execute(people.delete().where(people.c.id.in_(some), *(~need for need in needed)))
