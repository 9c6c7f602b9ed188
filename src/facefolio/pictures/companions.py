"""The files beside a photo that speak of it: XMP sidecars, Picasa's lists and Google Takeout's records."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from configparser import ConfigParser, Error
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from itertools import count, takewhile
from pathlib import Path

from facefolio.errors import BadInput
from facefolio.pictures.code_pages import tag_text
from facefolio.pictures.regions import Region, Source

PICASA = ".picasa.ini", "Picasa.ini"
CONTACT_LISTS = *PICASA, "contacts.xml"  # Picasa's names may be in any folder above the photo.
SUFFIXES = ".xmp", ".XMP", ".json", *CONTACT_LISTS

_EXTENSIONS = (
    "jpg",
    "jpeg",
    "tif",
    "tiff",
    "png",
    "heic",
    "dng",
    "cr2",
    "cr3",
    "nef",
    "arw",
    "orf",
    "raf",
    "rw2",
)
_TAKEOUT_LONGEST = 46  # It cuts a record's name off here.
_TAKEOUT_NAME = re.compile(
    r"(.*?)(?:-(?:edited|bearbeitet|bewerkt|editado|modificato|modifié))?(\(\d+\))?(\.[^.]*)?\Z", re.DOTALL
)
_UNSAFE = re.compile(r"\W")
_PICASA_FACE = re.compile(r"rect64\(([0-9a-f]{1,16})\),([0-9a-f]+)", re.IGNORECASE)
_PICASA_NOBODY = "f" * 16, "0"
_FIRST_UPLOAD = "2002"  # An earlier date in Takeout was typed; a later one may be the day of upload.
_LARGEST = 64 * 2**20


def sidecar_names(name: str) -> tuple[str, ...]:
    """What the XMP sidecars of a photo with this file name would be called, the most believed first."""
    stem = name.rpartition(".")[0] or name
    return f"{name}.xmp", f"{name}.XMP", f"{stem}.xmp", f"{stem}.XMP"


def takeout_names(name: str) -> list[str]:
    """A photo that was uploaded without an extension gains one, and its record does not."""
    return list(dict.fromkeys([*_records_of(name), *_records_of(Path(name).stem)]))


def _records_of(name: str) -> tuple[str, ...]:
    """The record of photo(1).jpg is photo.jpg(1).json."""
    stem, counter, suffix = _TAKEOUT_NAME.findall(name)[0]
    forms = dict.fromkeys([(name, ""), (stem + suffix, counter)])
    endings = ".supplemental-metadata", ""
    return tuple(
        f"{(base + ending)[:_TAKEOUT_LONGEST]}{number}.json" for base, number in forms for ending in endings
    )


def sidecars_of(path: Path) -> list[Path]:
    """The XMP sidecars that a photo has."""
    return _beside(path, sidecar_names(path.name))


def is_shared(path: Path) -> bool:
    """Whether another picture differs from this one only in its extension, and so shares photo.xmp."""
    siblings = (
        f"{path.stem}.{case(extension)}" for extension in _EXTENSIONS for case in (str.lower, str.upper)
    )
    return any(each.name.casefold() != path.name.casefold() for each in _beside(path, tuple(siblings)))


def companions_of(path: Path) -> list[Path]:
    records = _beside(path, _records_of(path.name)) or _beside(path, _records_of(path.stem))
    stem, counter, suffix = _TAKEOUT_NAME.findall(path.name)[0]
    if len(stem + suffix) > _TAKEOUT_LONGEST:
        records = _record_by_title(path, stem, suffix, int(counter.strip("()") or 0), records)
    return [*_beside(path, (*sidecar_names(path.name), *PICASA)), *records]


def _record_by_title(path: Path, stem: str, suffix: str, nth: int, by_name: list[Path]) -> list[Path]:
    """Long names can be alike once they are cut, and then only a record's title tells whose it is."""
    start, wanted = (stem + suffix)[:_TAKEOUT_LONGEST], _UNSAFE.sub("_", stem)
    if not _beside(path, (f"{start}(1).json",)):
        return by_name
    is_cut = len(stem) > _TAKEOUT_LONGEST - 2  # The photo's own name is cut at about the same length.
    titled = _records_by_title(
        path.with_name(start), path.parent.stat().st_mtime_ns, len(wanted) if is_cut else None
    )
    return titled.get(wanted, [])[nth : nth + 1] if titled else by_name


@lru_cache(maxsize=256)  # Each of the photos that share a start asks for all its records.
def _records_by_title(start: Path, _stamp: int, length: int | None) -> Mapping[str, list[Path]]:
    """By the first `length` characters of their titles."""
    names = (f"{start.name}{f'({number})' * bool(number)}.json" for number in count())
    found = defaultdict(list)
    for record in takewhile(os.path.isfile, map(start.with_name, names)):
        found[_title_in(record)[:length]].append(record)
    return found


def _title_in(record: Path) -> str:
    """Without its extension, and with the signs that a file's name may have."""
    with suppress(ValueError, TypeError, LookupError, RecursionError, BadInput, OSError):
        return _UNSAFE.sub("_", Path(json.loads(content_of(record))["title"].replace("/", "_")).stem)
    return ""


def content_of(path: Path) -> bytes:
    if path.stat().st_size > _LARGEST:
        raise BadInput(f"it is larger than {_LARGEST // 2**20} MiB")
    return path.read_bytes()


def read_takeout(record: Path, name: str) -> Source | None:
    content = content_of(record)
    if record.name not in _records_of(name) and b'"photoTakenTime"' not in content:
        return None  # Other programs write a photo.json too.
    try:
        said = json.loads(content)
        seconds = int(said.get("photoTakenTime", {}).get("timestamp", 0)) or 2**32  # 0 is no date.
        taken = (datetime.fromtimestamp(0, UTC) + timedelta(seconds=seconds)).date().isoformat()
        fields = {"caption": said.get("description") or "", "date": taken if taken < _FIRST_UPLOAD else ""}
        people = tuple(str(person["name"]) for person in said.get("people", ()))
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError) as error:
        raise BadInput(f"it is not a record of Google Takeout ({error})") from error
    return Source("takeout", None, people, {name: str(value) for name, value in fields.items() if value})


def read_picasa(listing: Path, name: str, orientation: int) -> Source:
    """Its rectangles refer to the stored pixels, and its names may be kept in a folder above."""
    entry = _picasa_sections(listing).get(name.casefold(), {})
    regions, lacks_names = [], False
    for rectangle, contact in _PICASA_FACE.findall(entry.get("faces", "")):
        left, top, right, bottom = (
            int(rectangle.zfill(16)[at : at + 4], 16) / 0xFFFF for at in (0, 4, 8, 12)
        )
        person = next(filter(None, (known.get(contact.lower()) for known in _contacts(listing.parent))), None)
        lacks_names |= not person and contact.lower() not in _PICASA_NOBODY
        if person and left < right and top < bottom:
            region = Region(person, (left + right) / 2, (top + bottom) / 2, right - left, bottom - top)
            regions.append(region.as_displayed(orientation))
    fields = {"caption": entry.get("caption", ""), "keywords": entry.get("keywords", "").replace(",", "; ")}
    filled = {key: value for key, value in fields.items() if value}
    return Source("picasa", tuple(regions) or None, (), filled, lacks_names=lacks_names)


def _beside(path: Path, names: tuple[str, ...]) -> list[Path]:
    # Unlike Path.is_file, this takes a name that is too long for the disk as absent.
    found = filter(os.path.isfile, map(path.with_name, names))
    # A disk that ignores case has one file under two of the names.
    return list({each.name.casefold(): each for each in reversed(list(found))}.values())[::-1]


def contact_lists(folder: Path) -> Iterator[Path]:
    """The files in which Picasa may keep the names for this folder, the nearest first."""
    for above in (folder, *folder.parents):
        yield from _beside(above / "contacts.xml", CONTACT_LISTS)


def _contacts(folder: Path) -> Iterator[Mapping[str, str]]:
    for listing in contact_lists(folder):
        if listing.suffix == ".xml":
            yield _contacts_file(listing, listing.stat().st_mtime_ns)
        else:
            entries = _picasa_sections(listing).get("contacts2", {})
            yield {contact: entry.partition(";")[0] for contact, entry in entries.items()}


def _picasa_sections(listing: Path) -> Mapping[str, Mapping[str, str]]:
    return _parsed_sections(listing, listing.stat().st_mtime_ns)


@lru_cache(maxsize=16)  # Every photo of a folder asks for the same few files.
def _parsed_sections(listing: Path, mtime_ns: int) -> Mapping[str, Mapping[str, str]]:
    parser = ConfigParser(strict=False, interpolation=None, delimiters="=", allow_no_value=True)
    try:
        parser.read_file(tag_text(line).lstrip("\ufeff") for line in content_of(listing).splitlines())
    except Error as error:
        raise BadInput("it is not a list of Picasa's") from error
    return {name.casefold(): {k: v or "" for k, v in parser[name].items()} for name in parser.sections()}


@lru_cache(maxsize=4)
def _contacts_file(path: Path, mtime_ns: int) -> Mapping[str, str]:
    from facefolio.pictures import rdf

    return {each.get("id", ""): each.get("name", "") for each in rdf.parse(content_of(path)).iter("contact")}
