"""People. A person is an id: a name may fit several, and one may have several names."""

from collections.abc import Iterable

from sqlalchemy import Connection, bindparam, exists, func, or_, select, union

from facefolio.errors import NotFound, WrongCall
from facefolio.gallery.db.rows import is_id
from facefolio.gallery.db.tables import (
    aliases,
    appearances,
    changes,
    merges,
    names,
    people,
    person_fields,
    relations,
    ruled_out,
    sheet_ids,
    statements,
)
from facefolio.gallery.names.name_words import is_placeholder
from facefolio.gallery.records.journal import Row, Step
from facefolio.gallery.records.text import as_id, clean_name, is_name, listed, same_name, words_of

TREE_ID = "GEDCOM ["  # How the `sheet_id` of someone from a family tree begins.
# What a person is to a relative of that kind. Siblings are linked only if they have no parent in common.
OTHER_SIDE = {"parent": "child", "spouse": "spouse", "sibling": "sibling"}

IS_FROM_TREE = exists().where(sheet_ids.c.person_id == people.c.id, sheet_ids.c.sheet_id.startswith(TREE_ID))
# Someone whose last face was renamed stays in the table for the history's sake, and is otherwise gone.
IN_USE = or_(
    exists().where(statements.c.person_id == people.c.id, statements.c.status == "alternative"),
    *(exists().where(t.c.person_id == people.c.id) for t in (names, appearances, person_fields, ruled_out)),
    IS_FROM_TREE,
)
# Their only names on faces come from folders or files, so their name may be no person's.
IS_PROVISIONAL = exists().where(names.c.person_id == people.c.id) & ~exists().where(
    names.c.person_id == people.c.id, names.c.confirmed
)
HAS_PHOTOS = or_(*(exists().where(t.c.person_id == people.c.id) for t in (names, appearances)))

_CALLED = (
    select(people.c.id, people.c.name, IN_USE.label("in_use"))
    .where(
        people.c.id.in_(
            union(
                select(people.c.id).where(people.c.words == bindparam("words")).correlate(None),
                select(aliases.c.person_id).where(aliases.c.words == bindparam("words")),
            )
        ),
        ~exists().where(merges.c.person_id == people.c.id),
    )
    .order_by(people.c.id)
)
_NAME = select(people.c.name).where(people.c.id == bindparam("id"))
_ALIASES = select(aliases.c.alias).where(aliases.c.person_id == bindparam("id")).order_by(aliases.c.alias)
_RENAMED = select(changes.c.before).where(
    changes.c.person_id == bindparam("id"), changes.c.table_name == people.name, changes.c.before.is_not(None)
)
_MERGED_INTO = select(merges.c.into_id).where(merges.c.person_id == bindparam("id"))


def people_called(connection: Connection, name: str) -> list[int]:
    """Everyone with this name or alias."""
    if not is_name(name):  # A tree has people who are called "Unknown".
        return []
    # A caption's Private Lee is not the tree's, whose name was only withheld.
    called = _CALLED.where(~IS_FROM_TREE | HAS_PHOTOS) if is_placeholder(name) else _CALLED
    fitting = [
        row
        for row in connection.execute(called, {"words": words_of(name)}).all()
        if same_name(row.name, name) or is_called(connection, row.id, name)
    ]
    return [row.id for row in fitting if row.in_use] or [row.id for row in fitting[:1]]


def people_spelled_like(connection: Connection, name: str) -> list[int]:
    """Everyone with this name or alias, whatever its accents and punctuation."""
    return [row.id for row in connection.execute(_CALLED, {"words": words_of(name)}) if row.in_use]


def people_nearly_called(connection: Connection, name: str) -> list[int]:
    """If nobody has this name: those whose name or alias differs only in accents, punctuation or spaces."""
    if not is_name(name) or people_called(connection, name):
        return []
    letters = words_of(name).replace(" ", "")
    alike = (
        select(owner).where(func.replace(owner.table.c.words, " ", "") == letters).correlate(None)
        for owner in (people.c.id, aliases.c.person_id)
    )
    return list(
        connection.scalars(select(people.c.id).where(people.c.id.in_(union(*alike)), IN_USE).order_by("id"))
    )


def name_of(connection: Connection, person_id: int) -> str:
    return str(connection.execute(_NAME, {"id": person_id}).scalar_one())


def names_of(connection: Connection, person_id: int) -> list[str]:
    """A person's name, then their aliases; nothing if there is no such person."""
    return [*connection.scalars(_NAME, {"id": person_id}), *connection.scalars(_ALIASES, {"id": person_id})]


def is_called(connection: Connection, person_id: int, name: str) -> bool:
    return any(same_name(known, name) for known in names_of(connection, person_id))


def former_names(connection: Connection, person_id: int) -> list[str]:
    """What a person was called before they were renamed. Files that were written then still say so."""
    return [row["name"] for row in connection.scalars(_RENAMED, {"id": person_id})]


def formerly_called(connection: Connection, name: str, among: Iterable[int]) -> list[int]:
    return [
        person_id
        for person_id in dict.fromkeys(among)
        if any(same_name(former, name) for former in former_names(connection, person_id))
    ]


def current_id(connection: Connection, person_id: int) -> int | None:
    """The person that an id stands for after any merges; None if it stands for nobody."""
    if not is_id(person_id) or connection.scalar(_NAME, {"id": person_id}) is None:
        return None
    while (into := connection.scalar(_MERGED_INTO, {"id": person_id})) is not None:
        person_id = into
    return person_id


def find_person(connection: Connection, person: str | int) -> int | None:
    """The one person with this name, alias or id; None for a name that is new.

    Text is a name first, since a folder may be called 7. '#7' is always an id.
    """
    number = person if isinstance(person, int) else as_id(person)
    by_id = None if number is None else current_id(connection, number)
    if isinstance(person, int) or (number and person.strip().startswith("#")):
        if by_id is None:
            raise NotFound(f"There is no person with the id {number}.")
        return by_id
    return only_one(connection, person, people_called(connection, person)) or by_id


def only_one(connection: Connection, name: str, fitting: list[int]) -> int | None:
    """The person whom a name fits, if any. A name that fits two is an error."""
    if len(fitting) > 1:
        choices = ", ".join(_told_apart(connection, person_id) for person_id in fitting)
        raise WrongCall(
            f"{name!r} fits {len(fitting)} people: {choices}. Give the id, as in '#{fitting[0]}'."
        )
    return fitting[0] if fitting else None


def resolve_person(connection: Connection, person: str | int) -> int:
    if (found := find_person(connection, person)) is None:
        raise NotFound(f"Nobody in the gallery is called {person!r}.")
    return found


def create_person(step: Step, name: str) -> int:
    """A new person, even if the name is taken."""
    name = checked_name(name)
    return step.insert(people, name=name, words=words_of(name))


def rename_person(step: Step, person_id: int, name: str) -> None:
    if [name] != names_of(step.connection, person_id)[:1]:
        name = checked_name(name)
        step.put(people, id=person_id, name=name, words=words_of(name))


def add_aliases(step: Step, person_id: int, others: Iterable[str]) -> None:
    for alias in map(checked_name, listed(";".join(others))):
        if not is_called(step.connection, person_id, alias):
            step.put(aliases, person_id=person_id, alias=alias, words=words_of(alias))


def set_aliases(step: Step, person_id: int, others: Iterable[str]) -> None:
    wanted = listed(";".join(others))
    for alias in set(names_of(step.connection, person_id)[1:]).difference(wanted):
        step.remove(aliases, person_id=person_id, alias=alias)
    add_aliases(step, person_id, wanted)


def drop_aliases(step: Step, person_id: int, dropped: Iterable[str]) -> None:
    for name in dropped:
        fitting = [alias for alias in names_of(step.connection, person_id)[1:] if same_name(alias, name)]
        if not fitting:
            raise WrongCall(f"This person has no alias {name!r}.")
        step.remove(aliases, person_id=person_id, alias=fitting[0])


def is_tree_name(file: str | None) -> bool:
    """Whether a file, or the source of a value, is a family tree by its ending."""
    return (file or "").lower().endswith((".ged", ".gdz", ".gedcom"))


def relation(person_id: int, relative_id: int, kind: str) -> Row:
    """A family link's key. It is stored once: with the child, or else with the lower id."""
    if kind == "child" or (kind != "parent" and relative_id < person_id):
        person_id, relative_id = relative_id, person_id
    return {"person_id": person_id, "relative_id": relative_id, "kind": "parent" if kind == "child" else kind}


def remove_relations(step: Step, person_id: int) -> list[Row]:
    return [
        row for side in ("person_id", "relative_id") for row in step.remove(relations, **{side: person_id})
    ]


def checked_name(text: str) -> str:
    if not is_name(name := clean_name(text)):
        raise WrongCall(f"{text!r} is not a name. For a stranger who recurs, use a label such as 'Sitter A'.")
    return name


def _told_apart(connection: Connection, person_id: int) -> str:
    fields = select(person_fields.c.field, person_fields.c.value).where(
        person_fields.c.person_id == person_id
    )
    known = "; ".join(
        f"{field} {value[:30]}" for field, value in connection.execute(fields.order_by("field").limit(2))
    )
    return f"#{person_id} ({known})" if known else f"#{person_id}"
