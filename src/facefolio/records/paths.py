"""Finding photos by the names of their folders and files."""

from pathlib import PurePath
from typing import Any

from sqlalchemy import BindParameter, Connection, Select, bindparam, or_, select

from facefolio.store.tables.computed import files, folders
from facefolio.store.words import words_of


def photos_with_words(connection: Connection, pattern: str) -> Select[Any]:
    """Of a folder that was added, only its own name counts: what is above it says nothing of the photos."""
    roots = [i for i, name in _root_names(connection).items() if pattern.strip("%") in words_of(name)]
    return select(files.c.photo_id).where(or_(files.c.words.like(pattern), files.c.folder_id.in_(roots)))


def photos_at(connection: Connection, part: str, value: str) -> Select[Any]:
    """The photos in a folder of this name, or in a file of this name, with or without its extension."""
    wanted, roots = value.replace("\\", "/").strip("/"), _root_names(connection)
    by_root = [i for i, name in roots.items() if part == "folder" and words_of(name) == words_of(wanted)]
    # The words narrow it down quickly. They know no case or accents, but also not where a folder's name ends.
    near = select(files.c.photo_id, files.c.folder_id, files.c.path).where(
        files.c.words.like(f"%{words_of(PurePath(wanted).name)}%")
    )
    found = set()
    for row in connection.execute(near):
        path = PurePath(roots[row.folder_id], row.path)
        if any(
            _ends_with(whole, wanted)
            for whole in (path.parents if part == "folder" else (path, path.parent / path.stem))
        ):
            found.add(row.photo_id)
    # Written into the statement, since there may be too many to bind.
    listed: BindParameter[Any] = bindparam(None, sorted(found), expanding=True, literal_execute=True)
    return select(files.c.photo_id).where(or_(files.c.photo_id.in_(listed), files.c.folder_id.in_(by_root)))


def _ends_with(path: PurePath, ending: str) -> bool:
    parts = ending.split("/")
    return list(map(words_of, path.parts[-len(parts) :])) == list(map(words_of, parts))


def _root_names(connection: Connection) -> dict[int, str]:
    return {root.id: PurePath(root.path).name for root in connection.execute(select(folders))}
