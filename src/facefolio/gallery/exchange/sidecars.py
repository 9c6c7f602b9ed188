"""Confirmed names into XMP sidecars, beside the photos or in a folder of their own."""

import hashlib
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from sqlalchemy import Connection, Row, exists, func, select, union

from facefolio.errors import BadInput
from facefolio.gallery.db.database import Database
from facefolio.gallery.db.files import IS_PRESENT, located
from facefolio.gallery.db.packing import place_of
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
    versions,
)
from facefolio.gallery.exchange.outcomes import Exported, replacing
from facefolio.gallery.records.conflicts import note_claim
from facefolio.gallery.records.filters import WITHOUT_A_FACE, matching_photos
from facefolio.gallery.records.left_out import are_noted, path_hash
from facefolio.gallery.records.listing import FaceRecord, photo_records
from facefolio.gallery.records.people import formerly_called
from facefolio.gallery.records.regions import Placed, place_regions
from facefolio.gallery.records.text import SURE, same_name, sureness, without_doubt
from facefolio.pictures import rdf, read_picture
from facefolio.pictures.folders import walk
from facefolio.pictures.regions import Region, regions_of, sidecars_of
from facefolio.pictures.xmp import read_regions, with_regions, without_regions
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
        # Their sidecars may hold a forgotten name, or the names of the picture that had the path before.
        forgotten = select(left_out.c.photo_id).where(left_out.c.forgotten)
        with_regions_read = select(files.c.photo_id).where(files.c.origins != "")
        concerned = photos.c.id.in_(union(named, once_named, forgotten, with_regions_read))
        photo_ids = sorted(connection.scalars(matching_photos(connection, where, text).where(concerned)))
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
                if exported := _write(database, sidecar, target):
                    yield exported
            except (BadInput, OSError) as error:
                sidecar.now_says.clear()
                yield Exported(target, "failed", reason=f"it was left as it is: {error}")
        if out is None and (news := [item for sidecar in sidecars for item in sidecar.news()]):
            with database.writing() as connection:
                for face_id, (name, state) in news:
                    note_claim(connection, face_id, "xmp", name, state)
        progress("Writing sidecars", done := done + len(some), len(photo_ids))
    if out is None:
        yield from _clear_forgotten(database)


def _clear_forgotten(database: Database) -> Iterator[Exported]:
    """Take a forgotten person's name out of the sidecars of photos that left the gallery with them.

    The gallery knows those paths and names only by their hashes, so it looks through the folders.
    """
    with database.reading() as connection:
        any_noted = connection.scalar(select(exists().where(left_out.c.outline.is_not(None))))
        tops = connection.scalars(select(folders.c.path)).all() if any_noted else []
    listings = (listing for top in map(Path, tops) if top.is_absolute() for listing in walk(top))
    paths = {
        path_hash(str(path)): path for at in listings for path in (Path(at.folder, n) for n in at.sidecars)
    }
    with database.reading() as connection:
        noted = sorted(paths[key] for key in are_noted(connection, paths))
    for photo, sidecar in [(path, each) for path in noted for each in sidecars_of(path)]:
        try:
            packet = sidecar.read_bytes()
            listed = {
                path_hash(str(photo), region.name): region.name for region in read_regions(packet, 1) or ()
            }
            with database.reading() as connection:
                erased = [listed[key] for key in are_noted(connection, listed)]
            if erased:
                with replacing(sidecar) as stream:
                    stream.write(without_regions(packet, erased))
                yield Exported(
                    sidecar, "written", len(listed) - len(erased), "a forgotten name was taken out"
                )
        except (BadInput, OSError) as error:
            yield Exported(sidecar, "failed", reason=f"it was left as it is: {error}")


def _sidecars(connection: Connection, photo_ids: list[int]) -> Iterator[_Sidecar]:
    records = photo_records(connection, photo_ids)
    said = select(claims).join(faces).where(claims.c.source == "xmp")
    claimed = {row.face_id: row for row in rows_among(connection, said, faces.c.photo_id, photo_ids)}
    unplaced: dict[int, list[Region]] = {photo_id: [] for photo_id in records}
    boxed = select(appearances, people.c.name).join(people).where(appearances.c.page == 1, WITHOUT_A_FACE)
    for row in rows_among(connection, boxed, appearances.c.photo_id, photo_ids):
        photo, box = records[row.photo_id], place_of(row).box
        if sureness(row.certainty) == SURE and not any(
            box.overlap(face.box) > 0.5 for face in (*photo.faces, *photo.former_faces)
        ):
            unplaced[row.photo_id].append(Region.from_box(row.name, box, photo.size))
    forgotten = exists().where(left_out.c.photo_id == photos.c.id, left_out.c.forgotten).label("forgotten")
    present = (
        located.join(photos)
        .outerjoin(versions, IS_PRESENT)
        .add_columns(photos.c.width, photos.c.height, photos.c.pixels, versions.c.orientation, forgotten)
    )
    for file in rows_among(connection, present.order_by(files.c.id), files.c.photo_id, photo_ids):
        # Of a lost file that has a copy, or of a path that is another picture's, there is nothing to report.
        if not file.missing or (
            not file.replaced
            and Path(file.folder).is_absolute()
            and Path(file.folder, file.path) == records[file.photo_id].path
        ):
            yield _Sidecar(file, records[file.photo_id].faces, unplaced[file.photo_id], claimed)


def _write(database: Database, sidecar: _Sidecar, target: Path) -> Exported | None:
    """None if there is nothing to say of this file."""
    file = sidecar.file
    photo, picture = Path(file.folder, file.path), tuple(filter(None, (file.pixels, file.sha256)))
    named = [face for face in sidecar.faces if face.person and not face.provisional]
    matters = named or any(face.id in sidecar.claims for face in sidecar.faces)
    if reason := _changed(photo, file):
        return Exported(target, "skipped", reason=reason) if matters else None
    # A new photo.jpg.xmp hides photo.xmp and the photo's own packet from other programs, so it copies them.
    start = next(filter(os.path.isfile, [target, *sidecars_of(photo)]), None)
    packet = start.read_bytes() if start else None
    listed = read_regions(packet, file.orientation) if packet else None
    held = listed or ()
    if listed is None and not file.forgotten:  # An erased name is not copied out again.
        own = _embedded(photo)
        packet, held = packet or own, regions_of(photo, own, file.orientation) or ()
    with database.reading() as connection:
        placed = place_regions(connection, file.photo_id, str(photo), held, file.origins)
        dropped = [each.region for each in placed if each.fit in ("moved", "other", "void")]
        kept = [
            _in_place(each, sidecar.size, picture) for each in placed if each.fit not in ("other", "void")
        ]
        regions, disputed = _regions(connection, sidecar, {each.face_id: each.region for each in kept})
    notes = [f"face {i} has another name in the file; see `facefolio name --conflicts`" for i in disputed]
    if any(face.page > 1 for face in named):
        notes.append("XMP has no place for names after the first page")
    if doubtful := sum(sureness(face.certainty) < SURE for face in named):
        notes.append(f"XMP cannot express doubt, so {doubtful} name(s) that are not certain were left out")
    is_stale = bool(dropped) and start is not None
    unchanged = not is_stale and (not regions or (start == target and set(regions) <= set(listed or ())))
    if unchanged and not matters:
        return None
    if not unchanged:
        others = [each.region for each in kept if not any(map(each.region.covers, regions))]
        unplaced = [
            region
            for region in sidecar.unplaced
            if region.w > 0 < region.h and not any(map(region.covers, [*others, *regions]))
        ]
        ours = [replace(region, picture=picture) for region in regions + unplaced]
        content = with_regions(packet or None, ours + others, sidecar.size, file.orientation, dropped)
        with replacing(target) as stream:
            stream.write(content)
    status: Literal["conflict", "unchanged", "written"] = (
        "conflict" if disputed else "unchanged" if unchanged else "written"
    )
    return Exported(target, status, sum(bool(region.name) for region in regions), "; ".join(notes) or None)


def _in_place(placed: Placed, size: tuple[int, int], picture: tuple[str, ...]) -> Placed:
    """With its region where it belongs on the present picture."""
    if placed.fit != "moved":
        return placed
    moved = Region.from_box(placed.region.name, placed.place.box, size)
    return placed._replace(region=replace(moved, picture=picture))


def _embedded(photo: Path) -> bytes | None:
    """The photo's own packet, unless it is of no use to build on."""
    with suppress(BadInput):
        if (packet := read_picture(photo).xmp) and rdf.first(rdf.parse(packet), "rdf:RDF") is not None:
            return packet
    return None


def _regions(
    connection: Connection, sidecar: _Sidecar, marked: Mapping[int | None, Region]
) -> tuple[list[Region], list[int]]:
    """The regions to write, and the faces to leave alone because the file names them otherwise."""
    regions, disputed = [], []
    for face in (face for face in sidecar.faces if face.page == 1):
        is_fact = not face.provisional and sureness(face.certainty) == SURE
        name = face.person or "" if is_fact else ""
        old, claim = marked.get(face.id), sidecar.claims.get(face.id)
        decided = claim is not None and claim.state != "open"
        if old and without_doubt(old.name)[1] and not is_fact:
            continue  # The file has its own question mark.
        is_renamed = old and formerly_called(connection, old.name, filter(None, [face.person_id]))
        is_settled = old and claim and decided and same_name(claim.name or "", without_doubt(old.name)[0])
        if old and not (same_name(old.name, name) or is_renamed or is_settled):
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
    if file.orientation is None:  # It has other pixels than its photo has now.
        return "the photo has changed; run `facefolio add` on it first"
    status = photo.stat()
    if (status.st_size, status.st_mtime_ns) != (file.size, file.mtime_ns):
        with photo.open("rb") as stream:
            if hashlib.file_digest(stream, "sha256").hexdigest() != file.sha256:
                return "the photo has changed; run `facefolio add` on it first"
    return None
