"""Taking forgotten names out of sidecars, as the last part of an XMP export."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sqlalchemy import Row, exists, select

from facefolio.errors import BadInput
from facefolio.gallery.db.database import Database
from facefolio.gallery.db.files import located, path_of, sha256_of
from facefolio.gallery.db.tables import (
    files,
    folders,
    left_out,
)
from facefolio.gallery.exchange.outcomes import Exported, replacing
from facefolio.gallery.records.left_out import has_forgotten_names, photo_key
from facefolio.gallery.records.origins import erased_names
from facefolio.pictures import xmp, xmp_writing
from facefolio.pictures.companions import content_of, sidecars_of
from facefolio.pictures.folders import walk


def clear_forgotten(database: Database) -> Iterator[Exported]:
    """Take a forgotten person's name out of their photos' sidecars, also those of erased photos.

    The gallery knows those names only by their hashes, so it looks through the folders.
    """
    with database.reading() as connection:
        if not connection.scalar(select(exists().where(left_out.c.outline == ""))):
            return
        tops = [Path(top) for top in connection.scalars(select(folders.c.path)) if os.path.isabs(top)]  # noqa: PTH117
        stored = {path_of(file): file for file in connection.execute(located.where(~files.c.missing))}
    paths = {Path(listing.folder, name) for top in tops for listing in walk(top) for name in listing.sidecars}
    for photo in sorted(paths):
        for sidecar in sidecars_of(photo):
            try:
                yield from _without_forgotten(database, photo, stored.get(str(photo)), sidecar)
            except (BadInput, OSError) as error:
                yield Exported(sidecar, "failed", reason=f"it was left as it is: {error}")


def _without_forgotten(
    database: Database, photo: Path, file: Row[Any] | None, sidecar: Path
) -> Iterator[Exported]:
    keys = {str(photo), *((file.sha256, photo_key(file.photo_id)) if file else [sha256_of(photo)])}
    with database.reading() as connection:
        if file and not has_forgotten_names(connection, keys):
            return
    source = xmp.read_packet("xmp", packet := content_of(sidecar), 1)
    regions = source.regions or ()
    said = [
        *(region.name for region in regions),
        *source.people,
        *source.fields.get("keywords", "").split("; "),
    ]
    keys.update(key for region in regions for key in region.picture)
    with database.reading() as connection:
        erased = erased_names(connection, file.photo_id if file else None, keys, filter(None, said))
    if erased:
        with replacing(sidecar) as stream:
            stream.write(xmp_writing.without_people(packet, sorted(erased)))
        count = sum(region.name not in erased for region in regions)
        yield Exported(sidecar, "written", count, "a forgotten name was taken out")
