"""The photos that a spreadsheet's `file` column means. Only the gallery is asked, never the disk."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from itertools import takewhile
from pathlib import PurePath

from sqlalchemy import Connection

from facefolio.records.text import plain
from facefolio.store.files import located


class Locator:
    """Finds a photo by a relative or full path, a name, or a name without its extension."""

    def __init__(self, connection: Connection, wanted: Iterable[str]) -> None:
        last_parts = {plain(parts[-1]) for text in wanted if (parts := _parts(text))}
        self._alike: dict[str, str | None] = dict.fromkeys(map(_bare, last_parts))
        self._files: dict[str, list[tuple[int, tuple[str, ...], int]]] = defaultdict(list)
        for row in connection.execute(located, execution_options={"yield_per": 10_000}):
            name = row.path.rpartition("/")[2]
            if (bare := _bare(name)) in self._alike:
                self._alike[bare] = row.path
            for key in last_parts.intersection((plain(name), plain(_stem(name)))):
                self._files[key].append(
                    (row.photo_id, _parts(str(PurePath(row.folder, row.path))), row.path.count("/") + 1)
                )

    def photos_for(self, text: str) -> dict[int, str]:
        """The photos that fit best, each with its path below the folder that was added."""
        wanted = _parts(text)
        fits: dict[tuple[bool, ...], dict[int, str]] = defaultdict(dict)
        for photo_id, parts, depth in self._files.get(plain(wanted[-1]), []) if wanted else []:
            above = zip(reversed(wanted[:-1]), reversed(parts[:-1]), strict=False)
            shared = 1 + len(list(takewhile(lambda pair: plain(pair[0]) == plain(pair[1]), above)))
            # A path from another machine has other folders above, but must hold the added folder's name.
            if shared == len(wanted) or shared > depth:
                whole_name = plain(wanted[-1]) == plain(parts[-1])
                rank = (
                    shared == len(wanted),
                    whole_name,
                    whole_name and len(wanted) == depth,
                    wanted == parts[-len(wanted) :],
                )
                fits[rank][photo_id] = "/".join(parts[-depth:])
        return fits[max(fits)] if fits else {}

    def nearest(self, text: str) -> str | None:
        """A file that differs only in its folder, its extension, or the zeros that spreadsheets drop."""
        return self._alike.get(_bare(parts[-1])) if (parts := _parts(text)) else None


def _bare(name: str) -> str:
    return _stem(name).casefold().lstrip("0")


def _parts(text: str) -> tuple[str, ...]:
    path = unicodedata.normalize("NFC", text).replace("\\", "/")
    return tuple(part.strip() for part in path.split("/") if part not in ("", ".", ".."))


def _stem(name: str) -> str:
    return name.rpartition(".")[0] or name
