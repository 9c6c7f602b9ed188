"""Pictures that arrive without a file. They are kept in a folder that the gallery owns."""

import hashlib
import re
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from tempfile import NamedTemporaryFile

from sqlalchemy import select

from facefolio.errors import GalleryError
from facefolio.gallery.add.run import add_files
from facefolio.gallery.add.scan import Added, Request
from facefolio.gallery.db.added_folders import UPLOADS, folder_id
from facefolio.gallery.db.database import Database
from facefolio.gallery.db.faces import count_faces
from facefolio.gallery.db.files import located, path_of
from facefolio.gallery.db.tables import files, versions
from facefolio.progress import silent

_UNSAFE = re.compile(r'[\x00-\x1f<>:"|?*\ud800-\udfff]')
_LONGEST_NAME = 180  # Bytes. File systems allow 255.


def upload(database: Database, name: str, content: bytes) -> Added:
    database.create()
    sha256 = hashlib.sha256(content).hexdigest()
    with database.reading() as connection:
        photo_id = connection.scalar(
            select(versions.c.photo_id).where(versions.c.sha256 == sha256, versions.c.to_present.is_(None))
        )
        present = located.where(files.c.photo_id == photo_id, ~files.c.missing).order_by(files.c.id)
        copies = [Path(path_of(file)) for file in connection.execute(present)]
        count = count_faces(connection, photo_id) if photo_id else 0
    if copy := next(filter(Path.exists, copies), None):
        return Added(str(copy), "duplicate", count, f"the gallery already has it as {copy.name}", photo_id)
    path = _keep(database, sha256[:12], safe_file_name(name), content)
    with database.writing() as connection:
        folder_id(connection, str(path.parents[1]))  # All uploads are stored under this one folder.
    (added,) = add_files(database, [path], Request(), silent, try_hub=False)
    if added.photo_id is not None:
        return added
    path.unlink(missing_ok=True)
    return replace(added, path=path.name)


def safe_file_name(name: str) -> str:
    """The last part of the name, with nothing that any file system minds."""
    plain = _UNSAFE.sub("_", PureWindowsPath(name).name)
    return plain.encode()[-_LONGEST_NAME:].decode(errors="ignore").strip(". ") or "upload"


def _keep(database: Database, subfolder: str, name: str, content: bytes) -> Path:
    try:
        folder = database.own_folder(UPLOADS).resolve() / subfolder
        folder.mkdir(mode=0o700, exist_ok=True)
        with NamedTemporaryFile(dir=folder, delete=False) as draft:
            draft.write(content)
        return Path(draft.name).replace(folder / name)
    except OSError as error:
        raise GalleryError(f"The upload cannot be kept in {database.folder}: {error.strerror}.") from error
