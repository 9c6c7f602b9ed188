"""Storing a photo's picture: at first, and anew after its file was cropped, rescanned or retouched."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sqlalchemy import Connection, Table, delete, exists, insert, or_, select, update

from facefolio.faces.face import Box
from facefolio.gallery.add.detect import Analysis
from facefolio.gallery.add.same_photo import Match, StoredPhoto
from facefolio.gallery.db.face_writer import FaceWriter
from facefolio.gallery.db.faces import damaged_crops, load_packed
from facefolio.gallery.db.moves import Move
from facefolio.gallery.db.packing import NewFace, PackedFace, Place, Values, place_of
from facefolio.gallery.db.tables import (
    ENTERED_FOR_A_FACE,
    appearances,
    changes,
    crops,
    entered_points,
    faces,
    files,
    left_out,
    page_fields,
    photos,
    points,
    thumbnails,
    versions,
)
from facefolio.gallery.records.journal import rewrite_history, rows_with, write_row
from facefolio.gallery.records.left_out import left_out_places, stored_thumbnails
from facefolio.gallery.records.places import face_places
from facefolio.pictures import decode_jpeg
from facefolio.pictures.thumbnails import Thumbnail

_PLACED_IN_A_PHOTO = faces, appearances, left_out, page_fields
_PLACED_BY_A_FACE = crops, points, entered_points
_NEW_VERSION, _NEW_THUMBNAIL = insert(versions), insert(thumbnails)


def load_stored(connection: Connection, photo_id: int) -> StoredPhoto | None:
    """All that a changed file is compared with."""
    if (photo := connection.execute(select(photos).filter_by(id=photo_id)).first()) is None:
        return None
    face_ids = {row["id"] for row in rows_with(connection, faces, photo_id=photo_id)}
    return StoredPhoto(
        id=photo.id,
        sha256=photo.sha256,
        pixels=photo.pixels,
        size=(photo.width, photo.height),
        thumbnails={thumbnail.page: thumbnail for thumbnail in stored_thumbnails(connection, photo_id)},
        faces=load_packed(connection, face_ids.difference(damaged_crops(connection, face_ids))),
        forgotten=_forgotten(connection, photo_id),
    )


def note_version(connection: Connection, photo_id: int, sha256: str, analysis: Analysis) -> None:
    """Note a content that the gallery has not seen as one with the photo's present pixels."""
    described = {name: analysis.photo[name] for name in ("pixels", "width", "height", "orientation")}
    connection.execute(_NEW_VERSION, {"sha256": sha256, "photo_id": photo_id, **described})


def reclaim_versions(connection: Connection, photo_id: int, pixels: str, sha256: str) -> bool:
    """Earlier pixels have come back, as this photo's. Returns whether this very content was among them."""
    same = (versions.c.pixels == pixels) | (versions.c.sha256 == sha256)
    values = {"photo_id": photo_id, "pixels": pixels, "to_present": None}
    connection.execute(update(versions).where(same, versions.c.to_present.is_not(None)).values(values))
    return bool(rows_with(connection, versions, sha256=sha256))


def store_thumbnails(
    connection: Connection, photo_id: int, pages: Sequence[Thumbnail], hidden: Sequence[Place] = ()
) -> None:
    """With the `hidden` faces painted out."""
    for page in pages:
        boxes = [box for at, box in hidden if at == page.page]
        connection.execute(
            _NEW_THUMBNAIL, {"photo_id": photo_id, **(page.without(boxes) if boxes else page)._asdict()}
        )


def renew_thumbnails(connection: Connection, photo_id: int, pages: Sequence[Thumbnail]) -> None:
    """Replace them, with every forgotten face painted out."""
    connection.execute(delete(thumbnails).filter_by(photo_id=photo_id))
    store_thumbnails(connection, photo_id, pages, _forgotten(connection, photo_id))


def add_missed(writer: FaceWriter, photo_id: int, found: Sequence[NewFace]) -> list[int]:
    """Store those of these faces that the photo lacks, and that are not left out. Returns their ids."""
    stored = rows_with(writer.connection, faces, photo_id=photo_id, gone=False)
    taken = [*map(place_of, stored), *left_out_places(writer.connection, photo_id)]
    with_main = {row["page"] for row in stored if row["main"]}
    return [
        writer.add(photo_id, new._replace(main=new.main and new.packed.page not in with_main))
        for new in found
        if not new.packed.place.is_among(taken)
    ]


def renew_faces(writer: FaceWriter, photo_id: int, found: Sequence[NewFace]) -> bool:
    """Replace crops that are damaged, or that a second look sees otherwise. Returns whether it did."""
    stored = rows_with(writer.connection, faces, photo_id=photo_id, gone=False)
    damaged, renewed = damaged_crops(writer.connection, [row["id"] for row in stored]), False
    for row in stored:
        new = next((new for new in found if new.packed.place.is_among([place_of(row)])), None)
        is_as_found = not row["marked"] and "drawing" not in row["marks"]
        if new and (
            row["id"] in damaged or (is_as_found and _differs(writer.connection, row["id"], new.packed))
        ):
            writer.replace(row["id"], new._replace(main=row["main"]))
            renewed = True
    return renewed


def _differs(connection: Connection, face_id: int, new: PackedFace) -> bool:
    """By its marks, or by its brightness if the file used to be decoded otherwise."""
    old = load_packed(connection, [face_id])[face_id]
    brightness = [decode_jpeg(face.crop["jpeg"]).mean() for face in (old, new)]
    return bool(old.face["marks"] != new.face["marks"] or np.ptp(brightness) > 30)


def revise(writer: FaceWriter, photo_id: int, sha256: str, analysis: Analysis, match: Match) -> int:
    """Give a photo its new picture. All keeps its id. Returns how many faces are no longer in it."""
    connection = writer.connection
    writer.flush()
    # The thumbnail of a page that was dropped stays, in case the page comes back.
    dropped = {
        -abs(page.page): page._replace(page=-abs(page.page))
        for page in stored_thumbnails(connection, photo_id)
        if page.page not in match.move.pages
    }
    _move_rows(connection, photo_id, match.move)
    for version in rows_with(connection, versions, photo_id=photo_id):
        to_present = moved_version(version, match.move)
        connection.execute(update(versions).filter_by(sha256=version["sha256"]).values(to_present=to_present))
    if not reclaim_versions(connection, photo_id, analysis.photo["pixels"], sha256):
        note_version(connection, photo_id, sha256, analysis)
    connection.execute(update(photos).filter_by(id=photo_id).values(sha256=sha256, **analysis.photo))
    # Its other files were not there to be looked at. If one returns with the former pixels, it must be read.
    connection.execute(update(files).filter_by(photo_id=photo_id).values(mtime_ns=-1))
    renew_thumbnails(connection, photo_id, [*analysis.thumbnails, *dropped.values()])
    frames = {page.page: Box(0, 0, page.width, page.height) for page in analysis.thumbnails}
    lost, before = 0, rows_with(connection, faces, photo_id=photo_id)
    if len(before) > len(match.faces):
        connection.execute(update(photos).filter_by(id=photo_id).values(lost_faces=True))
    for face in before:
        page, box = place_of(face)
        if new := match.faces.get(face["id"]):
            writer.replace(
                face["id"], new._replace(main=new.main or (face["main"] and len(match.faces) == 1))
            )
        # One that was painted over stays too, so that an old sidecar's name for it goes to nobody else.
        elif is_worked_on(connection, face["id"]) or (page in frames and frames[page].overlap(box) > 0.5):
            connection.execute(update(faces).filter_by(id=face["id"]).values(gone=True, main=False))
            if not damaged_crops(connection, [face["id"]]):
                writer.describe_again(face["id"])
            lost += not face["gone"]
        else:
            connection.execute(delete(faces).filter_by(id=face["id"]))
    return lost


def moved_version(version: Values, move: Move) -> list[Any]:
    """A version's `to_present`, after its photo's present picture has moved on."""
    earlier = version["to_present"]
    return (move if earlier is None else Move.from_json(earlier).then(move)).as_json()


def is_worked_on(connection: Connection, face_id: int) -> bool:
    noted = (exists().where(table.c.face_id == face_id) for table in (*ENTERED_FOR_A_FACE, changes))
    return bool(connection.scalar(select(or_(*noted))))


def _forgotten(connection: Connection, photo_id: int) -> list[Place]:
    return [place for face_id, place in face_places(connection, photo_id).items() if face_id < 0]


def _move_rows(connection: Connection, photo_id: int, move: Move) -> None:
    """Every box and point of a photo, also those in its history."""
    pages = {face["id"]: face["page"] for face in rows_with(connection, faces, photo_id=photo_id)}
    present = [(t, row) for t in _PLACED_IN_A_PHOTO for row in rows_with(connection, t, photo_id=photo_id)]
    present += [
        (t, row) for t in _PLACED_BY_A_FACE for i in pages for row in rows_with(connection, t, face_id=i)
    ]
    damaged = damaged_crops(connection, pages)
    past = connection.execute(select(changes).filter_by(photo_id=photo_id)).all()
    removed = {c.face_id: (c.before or c.after)["page"] for c in past if c.table_name == faces.name}
    pages = removed | pages
    of_faces = select(changes).where(changes.c.face_id.in_(pages), changes.c.photo_id.is_(None))

    def moved(table: Table, row: Values) -> Values:
        if table not in (*_PLACED_IN_A_PHOTO, *_PLACED_BY_A_FACE) or (
            table is crops and row["face_id"] in damaged
        ):
            return row
        return move.row(row, pages.get(row.get("face_id", 0), 1))

    for table, row in present:
        write_row(connection, table, row, moved(table, row))
    for change in [*past, *connection.execute(of_faces)]:
        rewrite_history(connection, change, moved)
