"""Reading a photo's own file again."""

import hashlib
from contextlib import suppress

from sqlalchemy import select

from facefolio.errors import BadInput
from facefolio.pictures import Picture, read_picture
from facefolio.store.database import Database
from facefolio.store.files import copies_of, find_photo
from facefolio.store.tables.computed import photos


def open_photo(database: Database, photo_id: int, page: int) -> Picture:
    """From the first copy that still has the content that was added."""
    with database.reading() as connection:
        paths = copies_of(connection, [find_photo(connection, photo_id)])[photo_id]
        sha256 = connection.scalar(select(photos.c.sha256).filter_by(id=photo_id))
    for path in paths:
        with suppress(OSError):
            content = path.read_bytes()
            if hashlib.sha256(content).hexdigest() == sha256:
                return read_picture(content, page)
    raise BadInput(f"{paths[0]} is missing or has changed. Plug in its disk, or `add` its folder again.")
