"""Confirmed names into XMP sidecars, beside the photos or in a folder of their own."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Row, exists, func, select

from facefolio.errors import BadInput
from facefolio.gallery.db.database import Database
from facefolio.gallery.db.files import located
from facefolio.gallery.db.rows import chunks, rows_among
from facefolio.gallery.db.tables import (
    appearances,
    claims,
    faces,
    files,
    folders,
    left_out,
    names,
    people,
    photos,
)
from facefolio.gallery.exchange.outcomes import Exported, replacing
from facefolio.gallery.records.conflicts import note_claim
from facefolio.gallery.records.filters import matching_photos
from facefolio.gallery.records.listing import FaceRecord, photo_records
from facefolio.gallery.records.places import Place, pair_up, place_of, region_places
from facefolio.gallery.records.text import same_name
from facefolio.pictures import rdf, read_picture
from facefolio.pictures.regions import Region, regions_of, sidecars_of
from facefolio.pictures.xmp import read_regions, with_regions
from facefolio.progress import Progress


@dataclass
class _Sidecar:
    """All that the gallery has to say about one file."""

    file: Row[Any]
    faces: Sequence[FaceRecord]
    unplaced: list[Region]  # Named boxes in which no face was found.
    claims: dict[int, Row[Any]]  # What XMP said of each face when it was last read or written.
    now_says: dict[int, tuple[str | None, str]] = field(default_factory=dict)  # Name and state, by face.

    def news(self) -> list[tuple[int, tuple[str | None, str]]]:
        known = {face.id: (c.name, c.state) for face in self.faces if (c := self.claims.get(face.id))}
        return [(face_id, said) for face_id, said in self.now_says.items() if said != known.get(face_id)]

    @property
    def size(self) -> tuple[int, int]:
        return self.file.width, self.file.height


def write_sidecars(
    database: Database, out: Path | None, where: Sequence[str], text: str | None, progress: Progress
) -> Iterator[Exported]:
    with database.reading() as connection:
        named = select(faces.c.photo_id).join(names).where(names.c.confirmed)
        once_named = (
            select(faces.c.photo_id).join(claims).where(claims.c.source == "xmp", claims.c.name.is_not(None))
        )
        photo_ids = sorted(
            connection.scalars(
                matching_photos(connection, where, text).where(photos.c.id.in_(named.union(once_named)))
            )
        )
        one_folder = connection.scalar(select(func.count()).select_from(folders)) == 1
    done = 0
    for some in chunks(photo_ids, 500):
        with database.reading() as connection:
            sidecars = list(_sidecars(connection, some))
        for sidecar in sidecars:
            file = sidecar.file
            below = "" if one_folder else f"{Path(file.folder).name}-{file.folder_id}"
            target = (out / below if out else Path(file.folder)) / f"{file.path}.xmp"
            try:
                yield _write(sidecar, target)
            except (BadInput, OSError) as error:
                sidecar.now_says.clear()
                yield Exported(target, "failed", reason=f"it was left as it is: {error}")
        if out is None and (news := [item for sidecar in sidecars for item in sidecar.news()]):
            with database.writing() as connection:
                for face_id, (name, state) in news:
                    note_claim(connection, face_id, "xmp", name, state)
        progress("Writing sidecars", done := done + len(some), len(photo_ids))


def _sidecars(connection: Connection, photo_ids: list[int]) -> Iterator[_Sidecar]:
    records = photo_records(connection, photo_ids)
    said = select(claims).join(faces).where(claims.c.source == "xmp")
    claimed = {row.face_id: row for row in rows_among(connection, said, faces.c.photo_id, photo_ids)}
    unplaced: dict[int, list[Region]] = {photo_id: [] for photo_id in records}
    boxed = select(appearances, people.c.name).join(people).where(appearances.c.page == 1)
    for row in rows_among(connection, boxed, appearances.c.photo_id, photo_ids):
        unplaced[row.photo_id].append(
            Region.from_box(row.name, place_of(row).box, records[row.photo_id].size)
        )
    forgotten = exists().where(left_out.c.sha256 == photos.c.sha256, left_out.c.forgotten).label("forgotten")
    present = located.join(photos).add_columns(
        photos.c.width, photos.c.height, photos.c.orientation, photos.c.sha256, forgotten
    )
    for file in rows_among(connection, present.order_by(files.c.id), files.c.photo_id, photo_ids):
        # Of a lost file that has a copy, or of a path that was erased, there is nothing to report.
        if not file.missing or (
            Path(file.folder).is_absolute() and Path(file.folder, file.path) == records[file.photo_id].path
        ):
            yield _Sidecar(file, records[file.photo_id].faces, unplaced[file.photo_id], claimed)


def _write(sidecar: _Sidecar, target: Path) -> Exported:
    file = sidecar.file
    photo = Path(file.folder, file.path)
    if reason := _changed(photo, file):
        return Exported(target, "skipped", reason=reason)
    # A new photo.jpg.xmp hides photo.xmp and the photo's own packet from other programs, so it copies them.
    start = next(filter(os.path.isfile, [target, *sidecars_of(photo)]), None)
    packet = start.read_bytes() if start else None
    listed = read_regions(packet, file.orientation) if packet else None
    held = listed or ()
    if listed is None and not file.forgotten:  # An erased name is not copied out again.
        own = _embedded(photo)
        packet, held = packet or own, regions_of(photo, own, file.orientation) or ()
    regions, disputed = _regions(sidecar, held)
    count = sum(bool(region.name) for region in regions)
    notes = [
        f"face {face_id} has another name in the file; see `facefolio name --conflicts`"
        for face_id in disputed
    ]
    if any(face.page > 1 and face.person and not face.provisional for face in sidecar.faces):
        notes.append("XMP has no place for names after the first page")
    unchanged = not regions or (start == target and set(regions) <= set(listed or ()))
    if not unchanged:
        unplaced = [
            region
            for region in sidecar.unplaced
            if region.w > 0 < region.h and not any(map(region.covers, [*held, *regions]))
        ]
        others = [region for region in held if listed is None and not any(map(region.covers, regions))]
        content = with_regions(packet or None, regions + others + unplaced, sidecar.size, file.orientation)
        with replacing(target) as stream:
            stream.write(content)
    return Exported(
        target,
        "conflict" if disputed else "unchanged" if unchanged else "written",
        count,
        "; ".join(notes) or None,
    )


def _embedded(photo: Path) -> bytes | None:
    """The photo's own packet, unless it is of no use to build on."""
    with suppress(BadInput):
        if (packet := read_picture(photo).xmp) and rdf.first(rdf.parse(packet), "rdf:RDF") is not None:
            return packet
    return None


def _regions(sidecar: _Sidecar, held: Sequence[Region]) -> tuple[list[Region], list[int]]:
    """The regions to write, and the faces to leave alone because the file names them otherwise."""
    on_page = [face for face in sidecar.faces if face.page == 1]
    pairs = pair_up(region_places(held, sidecar.size), {face.id: Place(1, face.box) for face in on_page})
    marked = {face_id: region for region, face_id in pairs.items()}
    regions, disputed = [], []
    for face in on_page:
        name = "" if face.provisional else face.person or ""
        old, claim = marked.get(face.id), sidecar.claims.get(face.id)
        decided = claim is not None and claim.state != "open"
        if (
            old
            and not same_name(old.name, name)
            and not (claim and decided and same_name(claim.name or "", old.name))
        ):
            if name:
                disputed.append(face.id)
                sidecar.now_says[face.id] = old.name, "open"
        elif claim and not decided and not (old and same_name(old.name, name)):
            disputed.append(face.id)
        elif name or old or (claim and claim.name):
            regions.append(replace(old, name=name) if old else Region.from_box(name, face.box, sidecar.size))
            sidecar.now_says[face.id] = name or None, "agreed"
    return regions, disputed


def _changed(photo: Path, file: Row[Any]) -> str | None:
    """Names must not land on a picture that is no longer the one they were given for."""
    if not photo.is_file():
        return "the photo is not there"
    status = photo.stat()
    if (status.st_size, status.st_mtime_ns) != (file.size, file.mtime_ns):
        with photo.open("rb") as stream:
            if hashlib.file_digest(stream, "sha256").hexdigest() != file.sha256:
                return "the photo has changed; run `facefolio add` on it first"
    return None
