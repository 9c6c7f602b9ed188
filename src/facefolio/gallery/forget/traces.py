"""A person's traces in text and in the history."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, and_, bindparam, exists, false, func, or_, select

from facefolio.gallery.db import tables
from facefolio.gallery.db.rows import chunks, rows_among
from facefolio.gallery.db.tables import aliases, changes, claims, faces, merges, people, photos, steps
from facefolio.gallery.forget.mentions import (
    ERASED,
    Likenesses,
    Mentions,
    in_latin_letters,
    is_distinctive,
    short_forms,
    with_initial,
)
from facefolio.gallery.mentions.known_names import Names
from facefolio.gallery.records.fields import searchable
from facefolio.gallery.records.journal import Row, rewrite_history, write_row
from facefolio.gallery.records.people import IN_USE, IS_PROVISIONAL, names_of, people_called
from facefolio.gallery.records.proposals import QUESTIONNAIRE
from facefolio.gallery.records.text import words_of

_FIELDS = tables.photo_fields, tables.page_fields, tables.person_fields
_WITH_TEXT = (
    *_FIELDS,
    tables.relations,
    tables.names,
    tables.statements,
    tables.ruled_out,
    tables.different_faces,
    tables.appearances,
    tables.proposals,
    claims,
    steps,
)
_TEXTS = "value", "field", "source", "decided_by", "certainty", "remark", "name"
_PROSE = {"value", "source", "certainty", "remark"}


@dataclass(frozen=True)
class Traces:
    """Where a person's names are looked for."""

    selves: list[int]  # They, and whoever was merged into them.
    everywhere: Mentions  # The names that can mean nobody else.
    in_own: Mentions  # All their names, past and present, in the records of their own photos.
    own_photos: Collection[int]
    own_faces: Mapping[int, int]  # Every face in those photos, and its photo.
    unshared: Mentions  # Their names that nobody else has, however short.
    in_own_texts: Mentions  # Also "A. Lee", which is too common to know them by anywhere else.
    likenesses: Likenesses

    def own_photo_of(self, row: Row) -> int | None:
        photo_id = row.get("photo_id") or self.own_faces.get(row.get("face_id", 0))
        return photo_id if photo_id in self.own_photos else None

    def mentions_for(self, row: Row) -> Mentions:
        is_own = self.own_photo_of(row) is not None
        # An answer is their own if it gives their name, or if they gave it.
        if row.get("source") == QUESTIONNAIRE:
            is_own |= self.unshared.within(row.get("name")) or self.unshared.within(row["decided_by"])
        return self.in_own_texts if is_own else self.everywhere

    def blanked(self, table: Table, row: Row) -> Row:
        mentions = self.mentions_for(row)
        texts = {
            name: mentions.blanked(row[name]) for name in _TEXTS if row.get(name) and table is not claims
        }
        if photo_id := self.own_photo_of(row):
            prose = texts.keys() & _PROSE if row.get("field") != "place" else ()
            texts |= {name: self.likenesses.blanked(texts[name], photo_id) for name in prose}
        if table in _FIELDS and row["first_day"] is not None:
            del texts["value"]  # May 1880 is a date.
        if texts.get("name") not in (None, row.get("name")):  # The whole answer is about them.
            return row | texts | {"status": "erased", "name": ERASED, "remark": row["remark"] and ERASED}
        if texts.get("value") not in (None, row.get("value")):
            # Without a source it counts as typed, so that the photo's tags do not bring the name back.
            return row | texts | searchable(texts["value"]) | {"source": None}
        return row | texts


def traces_of(connection: Connection, person_id: int, own_photos: Collection[int]) -> Traces:
    selves = _with_merged(connection, [person_id])
    called = {name for self_id in selves for name in names_of(connection, self_id)}
    called |= {form for name in called for form in in_latin_letters(name)}
    earlier = select(changes.c.before).where(
        changes.c.person_id.in_(selves), changes.c.table_name.in_((people.name, aliases.name))
    )
    former = {row.get("name") or row["alias"] for row in connection.scalars(earlier) if row}
    former |= _answered_as(connection, selves)
    # A namesake's name, or one that was corrected, means this person only on their own photos.
    unshared = [name for name in called if set(people_called(connection, name)) <= set(selves)]
    shorter = {
        form for name in called | former for form in short_forms(name) if not people_called(connection, form)
    }
    initialled = {
        form for name in called for form in with_initial(name) if not people_called(connection, form)
    }
    others = _similar_names(connection, called | former | shorter | initialled, selves)
    own_faces = dict(rows_among(connection, select(*faces.c["id", "photo_id"]), faces.c.photo_id, own_photos))
    return Traces(
        selves,
        Mentions(tuple(filter(is_distinctive, unshared)), others, strict=True),
        Mentions((*called, *former, *shorter), others),
        own_photos,
        own_faces,
        Mentions((*unshared, *shorter), others, strict=True),
        Mentions((*called, *former, *shorter, *initialled), others),
        _likenesses(connection, selves, called, own_photos, others),
    )


def texts_to_blank(connection: Connection, traces: Traces) -> Iterator[tuple[Table, Row, Row]]:
    """Each row of other people and of photos that spells the name, before and after."""
    for table in _WITH_TEXT:
        tests: list[ColumnElement[bool]] = [
            column.in_(
                [
                    text
                    for text in connection.scalars(select(column).distinct())
                    if traces.in_own_texts.within(text)
                ]
            )
            for column in table.c
            if column.name in _TEXTS[1:]
        ]
        if table in _FIELDS:
            tests += [and_(*map(table.c.words.contains, words)) for words in traces.in_own_texts.words]
        for link, ids in (("photo_id", traces.own_photos), ("face_id", traces.own_faces)):
            if link in table.c:
                tests.append(table.c[link].in_(bindparam(link, sorted(ids), literal_execute=True)))
        for row in map(dict, connection.execute(select(table).where(or_(false(), *tests))).mappings().all()):
            is_theirs = row.get("person_id") in traces.selves or row.get("relative_id") in traces.selves
            if not is_theirs and (after := traces.blanked(table, row)) != row:
                yield table, row, after


def erase_person(connection: Connection, traces: Traces) -> None:
    """Their record, their part of the history, and their name in all other text."""
    for table, before, after in list(texts_to_blank(connection, traces)):
        write_row(connection, table, before, after)
    theirs = select(changes.c.face_id).where(
        changes.c.person_id.in_(traces.selves), changes.c.table_name == "names"
    )
    removed = theirs.where(~exists().where(faces.c.id == changes.c.face_id))
    erase_history(connection, connection.scalars(removed).all(), ())
    connection.execute(people.delete().where(people.c.id.in_(traces.selves)))
    _erase_unused(connection, traces.in_own)
    for claim in map(
        dict, connection.execute(select(claims).where(claims.c.name.is_not(None))).mappings().all()
    ):
        if _gives_the_name(connection, traces, claim):
            write_row(connection, claims, claim, None)
    past = select(changes).where(changes.c.table_name.in_([table.name for table in _WITH_TEXT]))
    mentioning = [
        change
        for change in connection.execute(past, execution_options={"yield_per": 5000})
        if any(map(traces.own_photo_of, _sides(change)))
        or any(traces.in_own_texts.within(row.get(name)) for row in _sides(change) for name in _TEXTS)
    ]
    for change in mentioning:
        if change.table_name != claims.name:
            rewrite_history(connection, change, traces.blanked)
        elif any(_gives_the_name(connection, traces, row) for row in _sides(change)):
            connection.execute(changes.delete().filter_by(id=change.id))


def erase_history(connection: Connection, face_ids: Iterable[int], photo_ids: Iterable[int]) -> None:
    """All that the history has of these faces and photos. A rescan of them can then no longer be undone."""
    waiting = {changes.c.face_id: set(face_ids), changes.c.photo_id: set(photo_ids)}
    while any(waiting.values()):
        rows = select(*changes.c["id", "step_id", "table_name", "face_id", "photo_id"], steps.c.action).join(
            steps
        )
        found = [row for link, ids in waiting.items() for row in rows_among(connection, rows, link, ids)]
        found += rows_among(
            connection, rows, changes.c.step_id, {r.step_id for r in found if r.action == "rescan"}
        )
        for some in chunks({row.id for row in found}):
            connection.execute(changes.delete().where(changes.c.id.in_(some)))
        for some in chunks(waiting[changes.c.face_id]):  # A pair of faces is filed under each of the two.
            is_pair = changes.c.table_name == tables.different_faces.name
            connection.execute(changes.delete().where(is_pair, _noted("other_id").in_(some)))
        # What those steps removed lives on in the history alone.
        for link, table in ((changes.c.face_id, faces), (changes.c.photo_id, photos)):
            noted = {row._mapping[link.name] for row in found if row.table_name == table.name}
            waiting[link] = noted - {
                row.id for row in rows_among(connection, select(table.c.id), table.c.id, noted)
            }


def erase_links(connection: Connection) -> None:
    """The history of links to people who are gone. It is filed under the person who stays."""
    for table, other in ((tables.relations, "relative_id"), (tables.tree_matches, "other_id")):
        is_gone = ~exists().where(people.c.id == _noted(other))
        connection.execute(changes.delete().where(changes.c.table_name == table.name, is_gone))


def erase_rescans(connection: Connection, photo_ids: Collection[int]) -> None:
    """The history's copies of the photos that these have replaced, whose thumbnails show everyone in them."""
    rescans = select(changes.c.step_id).join(steps).where(steps.c.action == "rescan", ~steps.c.undone)
    step_ids = {row.step_id for row in rows_among(connection, rescans, changes.c.photo_id, photo_ids)}
    replaced = select(changes.c.photo_id).where(changes.c.table_name == photos.name)
    erase_history(
        connection,
        (),
        [row.photo_id for row in rows_among(connection, replaced, changes.c.step_id, step_ids)],
    )


def _noted(column: str) -> ColumnElement[int]:
    """An id in the row that a change is about."""
    return func.coalesce(*(side[column].as_integer() for side in changes.c["before", "after"]))


def _sides(change: Any) -> list[Row]:
    return [row for row in (change.before, change.after) if row]


def _gives_the_name(connection: Connection, traces: Traces, claim: Row) -> bool:
    """A file may have given the name to another face. If a namesake has it, the file may mean them."""
    return traces.in_own.within(claim["name"]) and not people_called(connection, claim["name"])


def _with_merged(connection: Connection, person_ids: list[int]) -> list[int]:
    for person_id in person_ids:  # The list grows as it is read.
        person_ids += connection.scalars(select(merges.c.person_id).where(merges.c.into_id == person_id))
    return person_ids


def _answered_as(connection: Connection, selves: list[int]) -> set[str]:
    """What they were called in answers that were accepted for them, unless it is someone else's name."""
    answers, in_use = tables.proposals, select(people.c.id).where(IN_USE)
    return {
        name
        for said in (tables.names, tables.statements)
        for name in connection.scalars(
            select(answers.c.name)
            .join(said, and_(said.c.face_id == answers.c.face_id, said.c.source == answers.c.source))
            .where(said.c.person_id.in_(selves), answers.c.status == "accepted")
            .where(or_(said.c.decided_by == answers.c.decided_by, answers.c.decided_by.is_(None)))
        ).all()
        if name and not connection.scalar(in_use.where(people.c.id.in_(people_called(connection, name))))
    }


def _likenesses(
    connection: Connection,
    selves: list[int],
    called: set[str],
    own_photos: Collection[int],
    similar: Iterable[str],
) -> Likenesses:
    on_faces = select(faces.c.photo_id, *people.c["id", "name"]).select_from(
        faces.join(tables.names).join(people)
    )
    appearing = select(tables.appearances.c.photo_id, *people.c["id", "name"]).join(people)
    company: dict[int, set[int]] = defaultdict(set)
    others = [(-number, name) for number, name in enumerate(similar, 1)]
    for shown in (on_faces, appearing):
        for photo_id, other, name in rows_among(connection, shown, shown.selected_columns[0], own_photos):
            if other not in selves:
                company[photo_id].add(other)
                others.append((other, name))
    return Likenesses(selves[0], Names((selves[0], name) for name in called), Names(others), company)


def _similar_names(connection: Connection, own: Iterable[str], selves: list[int]) -> tuple[str, ...]:
    """Other people's names that share a word with these. A provisional one may be just a file's name."""
    words = {word for name in own for word in words_of(name).split()}
    real = select(people.c.id).where(people.c.id.not_in(selves), IN_USE, ~IS_PROVISIONAL).correlate(None)
    return tuple(
        name
        for column, owner in ((people.c.name, people.c.id), (aliases.c.alias, aliases.c.person_id))
        for name in connection.scalars(
            select(column).where(or_(false(), *map(column.table.c.words.contains, words)), owner.in_(real))
        )
    )


def _erase_unused(connection: Connection, mentions: Mentions) -> None:
    """People whom only the history remembers, such as a file's name that was corrected, may spell it too."""
    unused = select(people).where(~IN_USE, ~exists().where(merges.c.person_id == people.c.id))
    distinctive = Mentions(tuple(filter(is_distinctive, mentions.names)), mentions.others)
    spelling = [
        person.id
        for person in connection.execute(unused)
        if distinctive.within(person.name) or person.words.split() in mentions.words
    ]
    for some in chunks(_with_merged(connection, spelling)):
        connection.execute(people.delete().where(people.c.id.in_(some)))
