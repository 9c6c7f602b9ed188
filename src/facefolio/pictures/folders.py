"""Walking folders: every file once, in a fixed order, without reading any.

Paths are plain strings here, because making a Path takes longer than the system needs to stat a file.
"""

# ruff: noqa: PTH114

import os
import re
import stat
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import product
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple, TypeVar

from facefolio.pictures.companions import (
    CONTACT_LISTS,
    PICASA,
    SUFFIXES,
    companions_of,
    contact_lists,
    sidecar_names,
    takeout_names,
)

Entry = TypeVar("Entry", Path, os.DirEntry[str])

# Told by its name, since opening one would make a cloud folder download it. THM is a video's thumbnail.
_RECORDING = re.compile(
    r"\.(3g[2p]|aac|aiff?|asf|avi|divx|dv|flac|flv|lrv|m2[tv]|m2?ts|m4[av]|mkv|mo[dv]|mp[34]|mpe?g|mxf|og[gv]"
    r"|thm|tod|vob|wav|webm|wm[av])\Z",
    re.I,
)
# Where systems and photo programs keep thumbnails, previews and deleted files. Hidden folders count too.
_CACHE = re.compile(
    r"\..*|@eaDir|@Recycle|__MACOSX|#recycle|#snapshot|\$RECYCLE\.BIN|RECYCLE[DR]|System Volume Information"
    r"|@__thumb|@Recently-Snapshot|.*\.lrdata",
    re.IGNORECASE,
)
_APPLE_LIBRARY = ".photoslibrary", ".photolibrary", ".aplibrary"  # Photos, iPhoto and Aperture.


class FolderContent(NamedTuple):
    """What one folder holds."""

    folder: str
    files: list[tuple[str, int, int]]  # Name, size and time of change in nanoseconds.
    sidecars: dict[str, str]  # For a file's name, a stamp that changes when its companion files do.
    skipped: list[tuple[str, str]]  # Name and reason.
    failed: list[tuple[str, str]]


def walk(top: Path, leave: Collection[str] = ()) -> Iterator[FolderContent]:
    """A folder and all below it, but for the paths in `leave`. Links to somewhere new are followed."""
    entered = [top.resolve()]
    waiting = [str(top)]
    while waiting:
        listing, subfolders = _list(waiting.pop(), leave)
        for entry in reversed(subfolders):
            if _is_cache(entry.name, listing.folder):
                listing.skipped.append((entry.name, "a hidden folder or a thumbnail cache"))
                continue
            if _is_link(entry):
                target = Path(entry.path).resolve()
                if any(target.is_relative_to(known) or known.is_relative_to(target) for known in entered):
                    listing.skipped.append(
                        (entry.name, "a link to a folder that is already being added, or above one")
                    )
                    continue
                entered.append(target)
            waiting.append(entry.path)
        yield listing


def photos_among(paths: Iterable[str]) -> dict[str, dict[str, str]]:
    """Those of these files that `add` would read, by their names alone, each with its sidecars.

    The paths are relative, with slashes, as a browser gives those of a dropped folder. A photo's sidecars
    map the names that `Gallery.upload` takes to their paths.
    """
    given = dict.fromkeys(paths)
    photos = {}
    for path in given:
        *folders, name = path.split("/")
        if _why_skipped(name) or any(map(_is_cache, folders[1:], folders)):
            continue
        places = {own: [*folders, own] for own in (*sidecar_names(name), *takeout_names(name))}
        for up, shared in product(range(len(folders) + 1), CONTACT_LISTS):
            places["../" * up + shared] = [*folders[: len(folders) - up], shared]
        photos[path] = {own: place for own, parts in places.items() if (place := "/".join(parts)) in given}
    return photos


def _is_cache(name: str, parent: str) -> bool:
    is_preview = parent.endswith(_APPLE_LIBRARY) and name not in ("originals", "Originals", "Masters")
    is_preview |= name == "Cache" and parent.endswith("CaptureOne")
    return is_preview or bool(_CACHE.fullmatch(name))


def _why_skipped(name: str) -> str | None:
    if name.startswith("._"):
        return "macOS metadata"
    if name in (".DS_Store", "Thumbs.db", "desktop.ini"):
        return "the system's notes on the folder"
    if name.endswith("_original"):
        return "the backup that exiftool made of a file"
    if name.endswith(SUFFIXES):
        return "not a picture; if it is a sidecar, it is read with its photo"
    return "a video or a sound recording" if _RECORDING.search(name, len(name) - 5) else None


def list_files(folder: Path, names: Collection[str], leave: Collection[str] = ()) -> FolderContent:
    """Some files of one folder. The folder is not listed, since it may hold very many others."""
    listing = FolderContent(str(folder), [], {}, [], [])
    sidecars = {path.name: path for name in names for path in companions_of(folder / name)}
    _sort_into(listing, [path for name in names if str(path := folder / name) not in leave])
    _stamp_sidecars(listing, sidecars)
    return listing


def _list(folder: str, leave: Collection[str]) -> tuple[FolderContent, list[os.DirEntry[str]]]:
    listing = FolderContent(folder, [], {}, [], [])
    try:
        with os.scandir(folder) as scan:
            entries = sorted((entry for entry in scan if entry.path not in leave), key=attrgetter("name"))
    except OSError as error:
        listing.failed.append(("", f"the folder cannot be read ({error.strerror})"))
        return listing, []
    subfolders = _sort_into(listing, entries)
    _stamp_sidecars(listing, {entry.name: entry for entry in entries if entry.name.endswith(SUFFIXES)})
    return listing, subfolders


def _sort_into(listing: FolderContent, entries: Iterable[Entry]) -> list[Entry]:
    """Note each entry under its heading, and return those that are folders."""
    subfolders = []
    for entry in entries:
        name = entry.name
        try:
            status = entry.stat()
        except OSError as error:
            heading = listing.skipped if os.path.islink(entry) else listing.failed
            heading.append((name, f"cannot be read ({error.strerror})"))
            continue
        if not stat.S_ISREG(status.st_mode):
            if stat.S_ISDIR(status.st_mode):
                subfolders.append(entry)
            else:
                listing.skipped.append((name, "not a regular file"))
        elif reason := _why_skipped(name):
            listing.skipped.append((name, reason))
        else:
            listing.files.append((name, status.st_size, status.st_mtime_ns))
    return subfolders


def _stamp_sidecars(listing: FolderContent, sidecars: Mapping[str, Entry]) -> None:
    """An XMP sidecar is named after its photo, with or without the photo's extension."""
    stamps: dict[str, str] = {}
    for name, entry in sorted(sidecars.items()):
        with suppress(OSError):
            status, base = entry.stat(), name[:-4] if name.lower().endswith(".xmp") else f"/{name}"
            stamps[base] = f"{stamps.get(base, '')}{status.st_size}@{status.st_mtime_ns};"
    shared = ""
    with suppress(OSError):
        for path in contact_lists(Path(listing.folder)) if sidecars.keys() & PICASA else ():
            shared += f"{path.stat().st_size}@{path.stat().st_mtime_ns};"
    has_records = any(base.endswith(".json") for base in stamps)
    for name, _, _ in listing.files if stamps else ():
        records = (
            "".join(stamps.get(f"/{record}", "") for record in takeout_names(name)) if has_records else ""
        )
        if stamp := stamps.get(name, "") + stamps.get(name.rpartition(".")[0], "") + records + shared:
            listing.sidecars[name] = stamp


def _is_link(entry: os.DirEntry[str]) -> bool:
    """A symbolic link, or a junction on Windows."""
    return entry.is_symlink() or (
        os.name == "nt" and bool(getattr(entry.stat(follow_symlinks=False), "st_reparse_tag", 0))
    )


def is_in_apple_library(path: Path) -> bool:
    """Nothing may be written there."""
    return any(folder.name.endswith(_APPLE_LIBRARY) for folder in path.parents)


def as_typed(path: str | os.PathLike[str]) -> Path:
    """With ~ as the home folder. Path.expanduser would raise for a name such as ~$notes.docx."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def real_place(path: Path) -> Path:
    """Links are followed up to the last name, which is how a walk would meet the file."""
    return Path(os.path.realpath(path.parent), path.name)
