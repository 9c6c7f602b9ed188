"""Pictures that arrive without a file. They are kept in a folder that the gallery owns."""

import hashlib
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path, PureWindowsPath

from sqlalchemy import select

from facefolio.errors import GalleryError
from facefolio.gallery.add.run import add_files
from facefolio.gallery.add.scan import Added, Request
from facefolio.gallery.db.added_folders import UPLOADS, folder_id
from facefolio.gallery.db.database import Database
from facefolio.gallery.db.faces import count_faces
from facefolio.gallery.db.files import located, path_of
from facefolio.gallery.db.tables import files, versions
from facefolio.gallery.exchange.outcomes import replacing
from facefolio.pictures.companions import CONTACT_LISTS, sidecar_names, takeout_names
from facefolio.progress import silent

_UNSAFE = re.compile(r'[\x00-\x1f<>:"|?*\ud800-\udfff]')
_LONGEST_NAME = 180  # Bytes. File systems allow 255.
_DEEPEST = 12  # Folders above an upload.


def upload(
    database: Database,
    name: str,
    content: bytes,
    sidecars: Mapping[str, bytes] | None = None,
    bring_back: bool = False,
) -> Added:
    database.create()
    sidecars = sidecars or {}
    sha256 = hashlib.sha256(content).hexdigest()
    with database.reading() as connection:
        photo_id = connection.scalar(
            select(versions.c.photo_id).where(versions.c.sha256 == sha256, versions.c.to_present.is_(None))
        )
        present = located.where(files.c.photo_id == photo_id, ~files.c.missing).order_by(files.c.id)
        copies = [Path(path_of(file)) for file in connection.execute(present)]
        face_count = count_faces(connection, photo_id) if photo_id else 0
    try:
        uploads = database.own_folder(UPLOADS).resolve()
        relative = _relative_path(name)
        set_aside = _make_room(uploads, relative, content)
        copy = None if set_aside else next(filter(Path.exists, copies), None)
        if copy and not (sidecars and copy.is_relative_to(uploads)):
            return Added(
                str(copy), "duplicate", face_count, f"the gallery already has it as {copy.name}", photo_id
            )
        path = copy or _keep_picture(uploads, relative, sha256[:12], content)
        beside = {place: text for given, text in sidecars.items() if (place := _place(given, path, uploads))}
        new = [sidecar for sidecar in beside if not sidecar.exists()]
        for sidecar, text in beside.items():
            if sidecar in new or sidecar.read_bytes() != text:
                with replacing(sidecar, 0o600) as file:
                    file.write(text)
    except OSError as error:
        raise GalleryError(f"The upload cannot be kept in {database.folder}: {error.strerror}.") from error
    with database.writing() as connection:
        folder_id(connection, str(uploads))  # All uploads are stored under this one folder.
    (added,) = add_files(database, [path], Request(bring_back=bring_back), silent, try_hub=False)
    if added.photo_id is None and not copy:
        for unused in (path, *new):
            unused.unlink(missing_ok=True)
        for old, aside in set_aside.items():
            aside.rename(old)
        remove_empty_folders(set_aside.get(path, path).parent, uploads)
        added = replace(added, path=path.name)
    if set_aside:
        place = set_aside[path] if added.photo_id else path
        (earlier,) = add_files(database, [place], Request(), silent, try_hub=False)
        if added.photo_id and (earlier.status == "moved" or not added.reason):  # It is no longer missing.
            return replace(added, reason=f"the earlier file is kept as {place.relative_to(uploads)}")
    return added


def safe_file_name(name: str) -> str:
    """The last part of the name, with nothing that any file system minds."""
    plain = _UNSAFE.sub("_", PureWindowsPath(name).name)
    return plain.encode()[-_LONGEST_NAME:].decode(errors="ignore").strip(". ") or "upload"


def _place(given: str, photo: Path, uploads: Path) -> Path | None:
    """Where a sidecar belongs, if it speaks of this photo. Picasa's may be given as "../.picasa.ini"."""
    sidecar = PureWindowsPath(given)
    if sidecar.name in CONTACT_LISTS:
        folders = [folder for folder in photo.parents if folder.is_relative_to(uploads)]
        return folders[min(sidecar.parts.count(".."), len(folders) - 1)] / sidecar.name
    name = safe_file_name(given)
    return photo.with_name(name) if name in (*sidecar_names(photo.name), *takeout_names(photo.name)) else None


def _relative_path(name: str) -> Path:
    given = PureWindowsPath(name)
    folders = [safe_file_name(part) for part in given.parent.parts if part not in (given.anchor, "..")]
    return Path(*folders[-_DEEPEST:], safe_file_name(name))


def _make_room(uploads: Path, relative: Path, content: bytes) -> dict[Path, Path]:
    """Move an earlier file of this folder and name to "Earlier", with its sidecars. Says what went where.

    The folder has to match the original as it is now, since exported sidecars are unpacked there.
    """
    path = uploads / relative
    if path.parent == uploads or not path.is_file() or path.read_bytes() == content:
        return {}
    places = (
        uploads / (f"Earlier ({number})" if number > 1 else "Earlier") / relative for number in count(1)
    )
    folder = next(place for place in places if not place.exists()).parent
    folder.mkdir(parents=True, exist_ok=True)
    own = map(path.with_name, (path.name, *sidecar_names(path.name), *takeout_names(path.name)))
    return {file: file.replace(folder / file.name) for file in own if file.exists()}


def _keep_picture(uploads: Path, relative: Path, spare_folder: str, content: bytes) -> Path:
    """If its place is taken, as by another loose file of that name, it goes in the spare folder."""
    try:
        return _create(uploads / relative, content, "xb")
    except (FileExistsError, NotADirectoryError):
        return _create(uploads / spare_folder / relative, content, "wb")


def _create(path: Path, content: bytes, mode: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open(mode) as file:
        path.chmod(0o600)
        file.write(content)
    return path


def remove_empty_folders(folder: Path, uploads: Path) -> None:
    """Remove a folder of uploads, and those above it, as far as they are empty."""
    with suppress(OSError):
        while folder != uploads:
            folder.rmdir()
            folder = folder.parent
