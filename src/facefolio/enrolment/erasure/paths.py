"""Paths that spell a forgotten name. Their photos stay, under a stand-in."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Row, exists, select, update

from facefolio.records.people import names_of, people_called
from facefolio.store.chunks import rows_among
from facefolio.store.files import folder_id, located, path_of
from facefolio.store.tables.computed import files, folders
from facefolio.store.tables.entered import names, people
from facefolio.store.words import words_of

ERASED_FOLDER = "(erased)"
_ERASED = select(files.c.path).join(folders).where(folders.c.path == ERASED_FOLDER)


def files_spelling(connection: Connection, person_id: int, own_photos: Iterable[int]) -> list[Row[Any]]:
    """A lone "May", or a name that a namesake has too, surely means this person only on their own photos."""
    own_files = list(rows_among(connection, located, files.c.photo_id, own_photos))
    added = connection.execute(select(folders)).all()
    found: dict[int, Row[Any]] = {}
    for name in names_of(connection, person_id):
        words = words_of(name)
        found |= {row.id: row for row in own_files if _spells(path_of(row), words)}
        if len(words.split()) > 1 and people_called(connection, name) == [person_id]:
            named = [folder.id for folder in added if _spells(Path(folder.path).name, words)]
            spelt = files.c.words.contains(words) | files.c.words.contains(_run_together(words))
            rows = connection.execute(located.where(spelt | files.c.folder_id.in_(named))).all()
            longer = _longer_names(connection, person_id, words)
            found |= {row.id: row for row in rows if _spells(path_of(row), words, longer)}
    return list(found.values())


def erase_paths(connection: Connection, spelling: Iterable[Row[Any]]) -> None:
    for row in spelling:
        place = {"folder_id": folder_id(connection, ERASED_FOLDER), "path": _stand_in_for(path_of(row))}
        connection.execute(update(files).filter_by(id=row.id).values(**place, words="", missing=True))


def erased_among(connection: Connection, paths: Iterable[str]) -> set[str]:
    by_stand_in = {_stand_in_for(path): path for path in paths}
    return {by_stand_in[row.path] for row in rows_among(connection, _ERASED, files.c.path, by_stand_in)}


def _stand_in_for(path: str) -> str:
    """Tells `add` that it has met this path before, and does not spell it."""
    return hashlib.sha256(os.fsencode(path)).hexdigest()[:16]


def _longer_names(connection: Connection, person_id: int, words: str) -> list[str]:
    """Of other people, as Mary Ann Lee is to Ann Lee. A provisional name may be no more than her file's."""
    confirmed = exists().where(names.c.person_id == people.c.id, names.c.confirmed)
    others = select(people.c.words).where(people.c.id != person_id, people.c.words.contains(words), confirmed)
    return list(connection.scalars(others))


def _spells(text: str, words: str, unless_within: Iterable[str] = ()) -> bool:
    """Word by word, or run together as in JaneDoe.jpg."""
    spelt = words_of(text)
    for longer in unless_within:
        spelt = spelt.replace(longer, " | ")
    return words in spelt or _run_together(words) in spelt


def _run_together(words: str) -> str:
    return f" {''.join(words.split())} "
