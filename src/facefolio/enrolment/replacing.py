"""A file whose content has changed: which of its faces are still there, and what was entered for them."""

from collections.abc import Mapping, Sequence

import numpy as np
from sqlalchemy import Connection, Table, delete, exists, func, insert, select, update

from facefolio.enrolment.analysis import NewFace
from facefolio.enrolment.face_writer import FaceWriter
from facefolio.faces.alignment import invert, transform
from facefolio.faces.face import Face
from facefolio.matchers import installed, matcher_named
from facefolio.store.faces import load_packed
from facefolio.store.packing import PackedFace, Values
from facefolio.store.tables import entered
from facefolio.store.tables.computed import faces, files, photos

# Above the first score a face is its former self, even scratched; between the two, only if its pixels fit.
# Among 40 studio portraits taken alike, strangers reach 0.64 with the embedding and 0.68 with edges.
_SURELY, _POSSIBLY = 0.75, 0.4


def succeed(
    writer: FaceWriter, old_photo: int, old_file: int, photo: Values, found: Sequence[NewFace]
) -> tuple[int, int]:
    """Store the new content of a file. Returns its photo's id, and how many names were left behind."""
    connection = writer.connection
    old = load_packed(connection, connection.scalars(select(faces.c.id).where(faces.c.photo_id == old_photo)))
    pairs = _pair_up(old, found)
    has_copy = connection.scalar(
        select(exists().where(files.c.photo_id == old_photo, files.c.id != old_file))
    )
    gone = old.keys() - pairs.values()
    lost = (
        0
        if has_copy
        else connection.scalar(select(func.count()).where(entered.names.c.face_id.in_(gone))) or 0
    )
    is_retouched = bool(pairs) or not (old or found)
    if is_retouched and not has_copy:
        photo_id = old_photo
        connection.execute(update(photos).where(photos.c.id == photo_id).values(photo))
        connection.execute(delete(faces).where(faces.c.id.in_(gone)))
    else:
        photo_id = writer.add_photo(photo)
        for table in (entered.photo_fields, entered.appearances) if is_retouched else ():
            _copy_rows(connection, table, "photo_id", old_photo, photo_id)
    for index, new in enumerate(found):
        if index in pairs:
            _carry_over(writer, pairs[index], old[pairs[index]], new, photo_id if has_copy else None)
        elif new.detected:
            writer.add(photo_id, new)
    return photo_id, lost


def _pair_up(old: Mapping[int, PackedFace], found: Sequence[NewFace]) -> dict[int, int]:
    """For the index of each new face that was there before, its old id. The most alike pair up first."""
    unchanged = {
        packed.crop["jpeg"]: face_id for face_id, packed in old.items()
    }  # Only the tags were edited.
    pairs = {
        i: unchanged.pop(new.packed.crop["jpeg"])
        for i, new in enumerate(found)
        if new.packed.crop["jpeg"] in unchanged
    }
    before = {
        face_id: packed.unpack(as_found=True)
        for face_id, packed in old.items()
        if face_id not in pairs.values()
    }
    after = {i: new.packed.unpack() for i, new in enumerate(found) if i not in pairs}
    for _, index, face_id in sorted(_likely_pairs(before, after), reverse=True) if before and after else ():
        if index not in pairs and face_id not in pairs.values():
            pairs[index] = face_id
    return pairs


def _likely_pairs(before: Mapping[int, Face], after: Mapping[int, Face]) -> list[tuple[float, int, int]]:
    from facefolio.scoring import same_picture

    matcher = matcher_named("embedding" if "embedding" in installed() else "edges")
    stored = np.stack([matcher.describe(face) for face in before.values()])
    return [
        (score, index, face_id)
        for index, face in after.items()
        for face_id, score in zip(before, matcher.score(matcher.describe(face), stored).tolist(), strict=True)
        if score >= _SURELY or (score >= _POSSIBLY and same_picture(before[face_id], face))
    ]


def _carry_over(
    writer: FaceWriter, old_id: int, old: PackedFace, new: NewFace, copy_into: int | None
) -> None:
    """A face keeps its id, unless an untouched copy of the file still needs the old one."""
    connection = writer.connection
    if copy_into is None:
        face_id = old_id
        writer.replace(face_id, new)
    else:
        face_id = writer.add(copy_into, new)
        for table in (entered.names, entered.ruled_out, entered.claims, entered.entered_traits):
            _copy_rows(connection, table, "face_id", old_id, face_id)
    if old.entered:
        points = np.reshape(old.entered, (7, 2))
        if new.detected and new.packed.box != old.box:  # It was cropped, scaled or turned; the crops say how.
            points = transform(new.packed.to_picture, transform(invert(old.to_picture), points))
        writer.enter_points(face_id, points if new.detected else np.array(new.packed.points))
    if old.entered or old.traits:
        writer.describe_again(face_id)


def _copy_rows(connection: Connection, table: Table, link: str, old: int, new: int) -> None:
    for row in connection.execute(select(table).where(table.c[link] == old)).mappings().all():
        connection.execute(insert(table), {**row, link: new})
