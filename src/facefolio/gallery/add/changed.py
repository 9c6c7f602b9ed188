"""A file whose content has changed: which of its faces are still there, and what was entered for them."""

from collections.abc import Mapping, Sequence

import numpy as np
from sqlalchemy import Connection, Table, delete, exists, func, insert, select, update

from facefolio.faces.alignment import invert, transform
from facefolio.faces.face import Face
from facefolio.gallery.db.face_writer import FaceWriter
from facefolio.gallery.db.faces import load_packed
from facefolio.gallery.db.packing import NewFace, PackedFace, Values
from facefolio.gallery.db.tables import (
    appearances,
    claims,
    entered_traits,
    faces,
    files,
    names,
    photo_fields,
    photos,
    ruled_out,
)
from facefolio.matchers import installed_methods, matcher_named
from facefolio.scoring import same_picture

# Above the first score a face is its former self, even scratched; between the two, only if its pixels fit.
# Among 40 studio portraits taken alike, strangers reach 0.64 with the embedding and 0.68 with edges.
_SURELY, _POSSIBLY = 0.75, 0.4

_OF_A_PHOTO = photo_fields, appearances
_OF_A_FACE = names, ruled_out, claims, entered_traits


def succeed(
    writer: FaceWriter, old_photo: int, old_file: int, photo: Values, found: Sequence[NewFace]
) -> tuple[int, int]:
    """Store the new content of a file. Returns its photo's id, and how many names were left behind.

    A retouched photo and its faces keep their ids, unless an untouched copy of the file still needs them.
    """
    writer.flush()
    connection = writer.connection
    old = _faces_of(connection, old_photo)
    pairs = _pair_up(old, dict(enumerate(new.packed for new in found)))
    is_retouched = bool(pairs) or not (old or found)
    has_copy = connection.scalar(
        select(exists().where(files.c.photo_id == old_photo, files.c.id != old_file))
    )
    gone = set() if has_copy else old.keys() - pairs.values()
    lost = connection.execute(select(func.count()).where(names.c.face_id.in_(gone))).scalar_one()
    connection.execute(delete(faces).where(faces.c.id.in_(gone)))
    if is_retouched and not has_copy:
        photo_id = old_photo
        connection.execute(update(photos).filter_by(id=photo_id).values(photo))
    else:
        photo_id = writer.add_photo(photo)
        _copy_rows(connection, _OF_A_PHOTO if is_retouched else (), "photo_id", old_photo, photo_id)
    for index, new in enumerate(found):
        if old_id := pairs.get(index):
            face_id = writer.add(photo_id, new) if has_copy else writer.replace(old_id, new)
            _carry_over(writer, old_id, old[old_id], face_id, new.packed)
        elif new.detected:
            writer.add(photo_id, new)
    return photo_id, lost


def release(writer: FaceWriter, photo_id: int, heir: int | None) -> None:
    """Delete a photo that has no file left. A retouched copy saved over it takes what was entered."""
    connection = writer.connection
    if connection.scalar(select(exists().where(files.c.photo_id == photo_id))):
        return
    if heir:
        old, new = _faces_of(connection, photo_id), _faces_of(connection, heir)
        pairs = _pair_up(old, new)
        _copy_rows(connection, _OF_A_PHOTO if pairs else (), "photo_id", photo_id, heir)
        for face_id, old_id in pairs.items():
            _carry_over(writer, old_id, old[old_id], face_id, new[face_id])
    connection.execute(delete(photos).filter_by(id=photo_id))


def _faces_of(connection: Connection, photo_id: int) -> dict[int, PackedFace]:
    return load_packed(connection, connection.scalars(select(faces.c.id).filter_by(photo_id=photo_id)))


def _pair_up(old: Mapping[int, PackedFace], new: Mapping[int, PackedFace]) -> dict[int, int]:
    """For the key of each new face that was there before, its old id. The most alike pair up first."""
    # The crops are equal if only tags were edited.
    by_crop = {packed.crop["jpeg"]: old_id for old_id, packed in old.items()}
    pairs = {key: old_id for key, packed in new.items() if (old_id := by_crop.pop(packed.crop["jpeg"], None))}
    before = {i: packed.unpack(as_found=True) for i, packed in old.items() if i not in pairs.values()}
    after = {key: packed.unpack(as_found=True) for key, packed in new.items() if key not in pairs}
    for _, key, old_id in sorted(_likely_pairs(before, after), reverse=True) if before and after else ():
        if key not in pairs and old_id not in pairs.values():
            pairs[key] = old_id
    return pairs


def _likely_pairs(before: Mapping[int, Face], after: Mapping[int, Face]) -> list[tuple[float, int, int]]:
    matcher = matcher_named("embedding" if "embedding" in installed_methods() else "edges")
    stored = np.stack([matcher.describe(face) for face in before.values()])
    return [
        (score, key, old_id)
        for key, face in after.items()
        for old_id, score in zip(before, matcher.score(matcher.describe(face), stored).tolist(), strict=True)
        if score >= _SURELY or (score >= _POSSIBLY and same_picture(before[old_id], face))
    ]


def _carry_over(writer: FaceWriter, old_id: int, old: PackedFace, face_id: int, new: PackedFace) -> None:
    if face_id != old_id:
        _copy_rows(writer.connection, _OF_A_FACE, "face_id", old_id, face_id)
    if new.face["marked"]:
        writer.enter_points(face_id, np.array(new.entered or new.points))
    elif old.entered and not new.entered:
        points = np.reshape(old.entered, (7, 2))
        if new.box != old.box:  # The picture was cropped, scaled or turned, and the two crops say how.
            points = transform(new.to_picture, transform(invert(old.to_picture), points))
        writer.enter_points(face_id, points)
    if old.entered or old.traits:
        writer.describe_again(face_id)


def _copy_rows(connection: Connection, tables: Sequence[Table], link: str, old: int, new: int) -> None:
    """Where the new owner has a row with the same key, that stays."""
    for table in tables:
        for row in connection.execute(select(table).where(table.c[link] == old)).mappings().all():
            copy = {**row, link: new}
            taken = exists().where(*(column == copy[column.name] for column in table.primary_key))
            if not connection.scalar(select(taken)):
                connection.execute(insert(table), copy)
