"""The photos that a spreadsheet's `file` column means. Only the gallery is asked, never the disk."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePath

from sqlalchemy import Connection

from facefolio.store.files import located


class Locator:
    """Finds a photo by a relative or full path, a name, or a name without its extension."""

    def __init__(self, connection: Connection, wanted: Iterable[str]) -> None:
        last_parts = {_folded(parts[-1]) for text in wanted if (parts := _parts(text))}
        self._files: dict[str, list[tuple[int, tuple[str, ...], int]]] = defaultdict(list)
        for row in connection.execute(located, execution_options={"yield_per": 10_000}):
            name = row.path.rpartition("/")[2]
            for key in last_parts.intersection((_folded(name), _folded(_stem(name)))):
                self._files[key].append(
                    (row.photo_id, _parts(str(PurePath(row.folder, row.path))), row.path.count("/") + 1)
                )

    def photos_for(self, text: str) -> dict[int, str]:
        """The photos that fit best, each with its path below the folder that was added."""
        wanted = _parts(text)
        fits: dict[tuple[bool, ...], dict[int, str]] = defaultdict(dict)
        for photo_id, parts, depth in self._files.get(_folded(wanted[-1]), []) if wanted else []:
            shared = 1
            while shared < min(len(wanted), len(parts)) and _folded(wanted[-shared - 1]) == _folded(
                parts[-shared - 1]
            ):
                shared += 1
            # A path from another machine has other folders above, but must hold the added folder's name.
            if shared == len(wanted) or shared > depth:
                whole_name = _folded(wanted[-1]) == _folded(parts[-1])
                rank = (
                    shared == len(wanted),
                    whole_name,
                    whole_name and len(wanted) == depth,
                    wanted == parts[-len(wanted) :],
                )
                fits[rank][photo_id] = "/".join(parts[-depth:])
        return fits[max(fits)] if fits else {}


def _parts(text: str) -> tuple[str, ...]:
    path = unicodedata.normalize("NFC", text).replace("\\", "/")
    return tuple(part.strip() for part in path.split("/") if part not in ("", ".", ".."))


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def _stem(name: str) -> str:
    return name.rpartition(".")[0] or name
