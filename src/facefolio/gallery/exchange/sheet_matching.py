"""Which of the gallery's photos a sheet's `file` means."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from sqlalchemy import Connection, Row, select

from facefolio.gallery.db.files import located
from facefolio.gallery.db.tables import files, photo_links
from facefolio.gallery.records.text import plain

Parts: TypeAlias = tuple[str, ...]

_BACK = "v|verso|back|reverse"
_SIDE = f"r|recto|front|obverse|{_BACK}"
_USE = r"masters?|access|preservation|originals?|derivatives?|web|thumb(?:nail)?s?|tiff?s?|jpe?gs?"
# PH-001_r, PH-001v, PH-001_back_master
_SCAN = re.compile(rf"(.*?)(?:(?:^|[ _.-]+|(?<=\d))({_SIDE}))?(?:[ _.-]+(?:{_USE}))?")
_DECIMAL = re.compile(r"\d+\.\d+")
_SORTING_FOLDER = re.compile(rf"(?:{_USE}|{_SIDE}|fronts|backs)(?:[ _-](?:copies|files|scans))?")


class PhotoFile(NamedTuple):
    """A file of the gallery."""

    photo_id: int
    path: Path
    depth: int  # Of its path below the folder that was added.
    row: Row[Any]  # Of `located`.

    @property
    def has_path(self) -> bool:
        """Whether no other picture has taken its place."""
        return not self.row.replaced

    @property
    def label(self) -> str:
        return "/".join(self.path.parts[-self.depth :])

    @property
    def is_back(self) -> bool:
        return bool(re.fullmatch(_BACK, _item_and_side(_stem(plain(self.path.name)))[1]))


class Found(NamedTuple):
    scans: list[PhotoFile]  # One for each photo, by path.
    is_one_print: bool  # They are its front and back, or its master and copies.


class PhotoFinder:
    """Finds photos by a relative or full path, a name, a name without its extension, or an item's id."""

    def __init__(self, connection: Connection, wanted: Iterable[str]) -> None:
        self._connection = connection
        texts = set(wanted)
        # A spreadsheet makes 1987.1 of the item 1987.10, unless it is seen to keep such zeros.
        numbers = set(filter(_DECIMAL.fullmatch, texts))
        self._may_lack_zero = set() if any(number.endswith("0") for number in numbers) else numbers
        texts |= {f"{number}0" for number in self._may_lack_zero}
        paths = {_plain(parts) for text in texts if (parts := _parts(text))}
        last_parts = {path[-1] for path in paths}
        self._alike: dict[str, str | None] = dict.fromkeys(map(_bare, last_parts))
        self._by_ending: dict[Parts, list[PhotoFile]] = defaultdict(list)
        self._by_whole: dict[Parts, list[PhotoFile]] = defaultdict(list)  # From the added folder's name down.
        self._found: dict[str, Found] = {}
        for row in connection.execute(located, execution_options={"yield_per": 10_000}):
            parts = _plain(tuple(row.path.split("/")))
            if (bare := _bare(parts[-1])) in self._alike:
                self._alike[bare] = row.path
            for below in {form for form in _forms(parts) if form and form[-1] in last_parts}:
                scan = scan_of(row)
                whole = _plain(_parts(row.folder)) + below
                self._by_whole[whole[-len(below) - 1 :]].append(scan)
                for ending in paths.intersection(_endings(whole)):
                    self._by_ending[ending].append(scan)

    def photos_for(self, text: str) -> dict[int, str]:
        """The photos that fit best, each with its path below the folder that was added."""
        return {scan.photo_id: scan.label for scan in self.scans_for(text).scans}

    def scans_for(self, text: str) -> Found:
        if text not in self._found:
            found = self._find(_parts(text))
            if found.scans and text in self._may_lack_zero and (others := self._find((f"{text}0",)).scans):
                found = Found(found.scans + others, False)
            self._found[text] = found
        return self._found[text]

    def nearest(self, text: str) -> str | None:
        """A file that differs only in its folder, its extension, or the zeros that spreadsheets drop."""
        return self._alike.get(_bare(plain(parts[-1]))) if (parts := _parts(text)) else None

    def _find(self, typed: Parts) -> Found:
        wanted = _plain(typed)
        # A path from another machine has other folders above, but must hold the added folder's name.
        scans = self._by_ending.get(wanted) or [
            scan for ending in _endings(wanted) for scan in self._by_whole.get(ending, [])
        ]
        fits: dict[tuple[bool, ...], dict[int, PhotoFile]] = defaultdict(dict)
        for scan in scans:
            parts = _parts(str(scan.path))
            whole_name = wanted[-1] == plain(parts[-1])
            rank = whole_name, whole_name and len(wanted) == scan.depth, typed == parts[-len(typed) :]
            fits[*rank, scan.has_path].setdefault(scan.photo_id, scan)
        if not fits:
            return Found([], False)
        best = sorted(fits[max(fits)].values(), key=lambda scan: scan.path)
        is_file_name = max(fits)[0]
        return Found(best, len(best) == 1 or (not is_file_name and self._is_one_print(best)))

    def _is_one_print(self, scans: list[PhotoFile]) -> bool:
        """Folders use the same numbers for other prints, so scans must lie together or be known as copies."""
        folders = {
            scan.photo_id: [
                part for part in _plain(scan.path.parts[:-1]) if not _SORTING_FOLDER.fullmatch(part)
            ]
            for scan in scans
        }
        front = min(scans, key=lambda scan: scan.is_back).photo_id
        one, other, kind = photo_links.c["photo_id", "other_id", "kind"]
        copies = (
            select(other)
            .where(one == front, kind == "copy")
            .union(select(one).where(other == front, kind == "copy"))
        )
        homes = [folders[i] for i in (front, *self._connection.scalars(copies)) if i in folders]
        return all(folder in homes for folder in folders.values())


def scan_of(file: Row[Any]) -> PhotoFile:
    """For a row of `located`."""
    return PhotoFile(file.photo_id, Path(file.folder, file.path), file.path.count("/") + 1, file)


def present_name(file: PhotoFile) -> str:
    return f"photo {file.photo_id}, " + ("which is missing" if file.row.missing else f"now {file.label}")


def first_scan(connection: Connection, photo_id: int) -> PhotoFile:
    first = located.where(files.c.photo_id == photo_id).order_by(files.c.missing, files.c.id).limit(1)
    return scan_of(connection.execute(first).one())


def _forms(parts: Parts) -> Iterator[Parts]:
    """A path with its file's name, its stem, and its item's id. The id of item1/front.jpg is item1."""
    stem = _stem(parts[-1])
    for name in (parts[-1], stem, _item_and_side(stem)[0]):
        yield (*parts[:-1], name) if name else parts[:-1]


def _item_and_side(stem: str) -> tuple[str, str]:
    found = _SCAN.fullmatch(re.sub(rf" ?[(\[]({_SIDE})[)\]]$", r"_\1", stem))  # PH-001 (back)
    return (found[1], found[2] or "") if found else (stem, "")


def _endings(parts: Parts) -> Iterator[Parts]:
    return (parts[at:] for at in range(len(parts)))


def _plain(parts: Parts) -> Parts:
    return tuple(map(plain, parts))


def _bare(name: str) -> str:
    return _stem(name).lstrip("0")


def _parts(text: str) -> Parts:
    path = unicodedata.normalize("NFC", text).replace("\\", "/")
    return tuple(part.strip() for part in path.split("/") if part not in ("", ".", ".."))


def _stem(name: str) -> str:
    return name.rpartition(".")[0] or name
