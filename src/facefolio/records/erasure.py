"""Taking a person out of the records and the history. Most rows go with theirs; this finds the rest."""

import re
from typing import Any

from sqlalchemy import Connection, Row, select

from facefolio.records.fields import searchable
from facefolio.records.journal import write_row
from facefolio.records.people import names_of, people_called
from facefolio.store.chunks import chunks
from facefolio.store.tables.computed import faces
from facefolio.store.tables.entered import (
    appearances,
    changes,
    claims,
    merges,
    names,
    people,
    person_fields,
    photo_fields,
    ruled_out,
)
from facefolio.store.words import words_of

ERASED = "[erased]"


def erase_person(connection: Connection, person_id: int) -> None:
    """Erase a person's record and history, and their name from others' text. Call it while their faces exist."""
    selves = [person_id]
    for self_id in selves:  # The list grows as it is read.
        selves += connection.scalars(select(merges.c.person_id).where(merges.c.into_id == self_id))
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
        namesakes = people_called(connection, name)
        if not namesakes:
            _erase_claims(connection, name)
        # A lone "May", a namesake's name or a corrected one surely means this person only on their own photos.
        unmistakable = name in called and not namesakes and len(words_of(name).split()) > 1
        _erase_mentions(connection, name, None if unmistakable else own_photos)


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
    for table in (photo_fields, person_fields) if only_on is None else (photo_fields,):
        mentioning = select(table).where(table.c.words.like(f"%{words}%"), table.c.first_day.is_(None))
        for row in connection.execute(mentioning).all():
            if only_on is None or row.photo_id in only_on:
                write_row(connection, table, row._asdict(), searchable(_blanked(row.value, words)))
    if only_on is None:
        for table in (names, ruled_out, appearances):
            for source in connection.scalars(select(table.c.source).distinct()).all():
                if source and words in words_of(source):
                    connection.execute(
                        table.update().where(table.c.source == source).values(source=_blanked(source, words))
                    )
    past = select(changes).where(changes.c.table_name.not_in(("people", "aliases", "merges")))
    holding = [
        change.id
        for change in connection.execute(past, execution_options={"yield_per": 5000})
        if (only_on is None or change.photo_id in only_on or change.table_name == claims.name)
        and _holds(change, words)
    ]
    for some in chunks(holding):
        connection.execute(changes.delete().where(changes.c.id.in_(some)))


def _holds(change: Row[Any], words: str) -> bool:
    texts = (
        row.get(key) for row in (change.before, change.after) if row for key in ("value", "name", "source")
    )
    return any(text and words in words_of(text) for text in texts)


def _blanked(text: str, words: str) -> str:
    """The text without that run of words, however it is spelt, spaced or accented."""
    tokens, size = list(re.finditer(r"[^\W_]+", text)), len(words.split())
    runs = [(first.start(), last.end()) for first, last in zip(tokens, tokens[size - 1 :], strict=False)]
    for start, end in reversed(runs):
        if words_of(text[start:end]) == words:
            text = text[:start] + ERASED + text[end:]
    return ERASED if words in words_of(text) else text
