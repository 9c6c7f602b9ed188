"""Taking a person out of the records and the history. Most rows go with theirs; this finds the rest."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from sqlalchemy import Connection, Row, exists, select, union

from facefolio.records.fields import searchable
from facefolio.records.journal import write_row
from facefolio.records.people import IN_USE, names_of, people_called
from facefolio.store.chunks import chunks
from facefolio.store.tables.computed import faces
from facefolio.store.tables.entered import (
    aliases,
    appearances,
    changes,
    claims,
    merges,
    names,
    people,
    person_fields,
    photo_fields,
    ruled_out,
    steps,
)
from facefolio.store.words import words_of

ERASED = "[erased]"
_GROUNDS = ("source", "decided_by", "certainty")


def erase_person(connection: Connection, person_id: int) -> None:
    """Erase a person's record and history, and their name from other text. Call it before the faces go."""
    selves = _with_merged(connection, [person_id])
    called = {name for self_id in selves for name in names_of(connection, self_id)}
    former = _former_names(connection, selves)
    own_photos = set(
        connection.scalars(select(faces.c.photo_id).join(names).where(names.c.person_id == person_id))
    )
    own_photos.update(
        connection.scalars(select(appearances.c.photo_id).where(appearances.c.person_id == person_id))
    )
    connection.execute(people.delete().where(people.c.id.in_(selves)))
    for name in sorted(called | former, key=len, reverse=True):
        _erase_unused(connection, name)
        namesakes = people_called(connection, name)
        if not namesakes:
            _erase_claims(connection, name)
        # A lone "May", a namesake's name or a corrected one means this person only on their own photos.
        unmistakable = name in called and not namesakes and len(words_of(name).split()) > 1
        _erase_mentions(connection, name, None if unmistakable else own_photos)


def _with_merged(connection: Connection, person_ids: list[int]) -> list[int]:
    for person_id in person_ids:  # The list grows as it is read.
        person_ids += connection.scalars(select(merges.c.person_id).where(merges.c.into_id == person_id))
    return person_ids


def _erase_unused(connection: Connection, name: str) -> None:
    """People whom only the history remembers, such as a file's name that was corrected, may spell it too."""
    words = words_of(name)
    spelling = people.c.words.like(f"%{words}%") if len(words.split()) > 1 else people.c.words == words
    unused = select(people.c.id).where(spelling, ~IN_USE, ~exists().where(merges.c.person_id == people.c.id))
    for some in chunks(_with_merged(connection, list(connection.scalars(unused)))):
        connection.execute(people.delete().where(people.c.id.in_(some)))


def _former_names(connection: Connection, selves: list[int]) -> set[str]:
    earlier = select(changes.c.before).where(
        changes.c.person_id.in_(selves), changes.c.table_name.in_(("people", "aliases"))
    )
    return {row.get("name") or row["alias"] for row in connection.scalars(earlier) if row}


def _erase_claims(connection: Connection, name: str) -> None:
    """Files may have given this name to others' faces."""
    words = words_of(name)
    for claim in connection.execute(select(claims).where(claims.c.name.is_not(None))).all():
        if words_of(claim.name) == words:
            write_row(connection, claims, claim._asdict(), None)


def _erase_mentions(connection: Connection, name: str, only_on: set[int] | None) -> None:
    """Blank the name out of captions, notes and sources, and drop the past versions that hold it."""
    words = words_of(name)
    blanked = partial(_blanked, words=words, longer=_longer_names(connection, words))
    for table in (photo_fields, person_fields) if only_on is None else (photo_fields,):
        mentioning = select(table).where(table.c.words.like(f"%{words}%"), table.c.first_day.is_(None))
        for row in connection.execute(mentioning).all():
            if only_on is None or row.photo_id in only_on:
                write_row(connection, table, row._asdict(), searchable(blanked(row.value)))
    past = select(changes).where(changes.c.table_name.not_in(("people", "aliases", "merges")))
    if only_on is None:
        _erase_grounds(connection, blanked)
    else:
        past = past.where(changes.c.table_name.in_((photo_fields.name, claims.name)))
    holding = [
        change.id
        for change in connection.execute(past, execution_options={"yield_per": 5000})
        if (only_on is None or change.photo_id in only_on or change.table_name == claims.name)
        and _holds(change, words)
    ]
    for some in chunks(holding):
        connection.execute(changes.delete().where(changes.c.id.in_(some)))


def _longer_names(connection: Connection, words: str) -> list[str]:
    """Other people's names that hold this one, as Mary Ann Lee holds Ann Lee."""
    holding = (
        select(t.c.words).where(t.c.words.like(f"%{words}%"), t.c.words != words) for t in (people, aliases)
    )
    return list(connection.scalars(union(*holding)))


def _erase_grounds(connection: Connection, blanked: Callable[[str], str]) -> None:
    """A source may be "letter from Ann Lee", and she may have made decisions herself."""
    for table in (names, ruled_out, appearances, steps):
        for column in (column for column in table.c if column.name in _GROUNDS):
            for text in connection.scalars(select(column).distinct()).all():
                if text and (erased := blanked(text)) != text:
                    connection.execute(table.update().where(column == text).values({column: erased}))


def _holds(change: Row[Any], words: str) -> bool:
    rows = filter(None, (change.before, change.after))
    texts = (row.get(key) for row in rows for key in ("value", "name", *_GROUNDS))
    return any(text and words in words_of(text) for text in texts)


def _blanked(text: str, words: str, longer: list[str]) -> str:
    """The text without that name, except where it is part of a longer one."""
    spared = [run for other in longer for run in _runs(text, other)]
    for start, end in reversed(_runs(text, words)):
        if not any(first <= start and end <= last for first, last in spared):
            text = text[:start] + ERASED + text[end:]
    rest = words_of(text)
    for other in longer:
        rest = rest.replace(other.strip(), "-")
    return ERASED if words in rest else text


def _runs(text: str, words: str) -> list[tuple[int, int]]:
    """Where these words stand in a text, however they are spelt, spaced or accented."""
    tokens, size = list(re.finditer(r"[^\W_]+", text)), len(words.split())
    runs = ((first.start(), last.end()) for first, last in zip(tokens, tokens[size - 1 :], strict=False))
    return [(start, end) for start, end in runs if words_of(text[start:end]) == words]
