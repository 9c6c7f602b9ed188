"""Linking photos that are scans of one print, from what the gallery holds. No file is read.

A photo is compared with the few that have the most alike faces or, if it shows none, the most alike
signature. The two thumbnails must then register, and the faces must be copies and not a second shot.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import cv2
import numpy as np
from sqlalchemy import Connection, exists, func, insert, select

from facefolio.arrays import Floats, Ints, evenly, spans
from facefolio.errors import BadInput
from facefolio.faces.alignment import CROP, flip
from facefolio.faces.face import Face
from facefolio.gallery.add.same_photo import FEATURES, MOST_DIFFERENCE, SAME_PICTURE, UNTOUCHED_FACE
from facefolio.gallery.db.database import Database
from facefolio.gallery.db.descriptors import from_blobs
from facefolio.gallery.db.faces import load_faces
from facefolio.gallery.db.moves import Move, affine
from facefolio.gallery.db.packing import Place, place_of, to_blob
from facefolio.gallery.db.rows import chunks, rows_among
from facefolio.gallery.db.tables import faces, photo_links, photos, signatures, thumbnails
from facefolio.gallery.records.fields import page_count
from facefolio.gallery.records.journal import read_row, rows_with
from facefolio.gallery.search.index.updates import IN_MEMORY
from facefolio.gallery.search.snapshot import Snapshot, Snapshots
from facefolio.pictures import Picture
from facefolio.pictures.registration import Fit, likeness, part_agreement, register, scaling, shift
from facefolio.pictures.thumbnails import Thumbnail
from facefolio.progress import Progress
from facefolio.scoring.duplicates import copy_misfit
from facefolio.scoring.fusion import Fusion

# `benchmarks.copies` measures what these limits link.
_ALIKE_FACE, _ALIKE_SIGNATURE = 0.7, 0.9  # Cosines.
_SAME_POSE = 8  # Degrees. This is free to test, and spares decoding most other photos of a person.
_SAME_PRINT, _SAME_WITHOUT_FACES = 0.85, 0.95  # Agreements of fine detail.
_ROUGHLY_ALIKE = 0.75  # A correlation of tones, which spares registering most faces.
_CLOSE_CROP = 0.4  # The share of the picture that the face fills.
_CLOSE_MISFIT = 0.0003  # Just above what is left between copies. A shift of one pixel mostly leaves more.
_REPAIRS = 0.001  # A `Fit.difference`. Scratches add detail to one picture, and a second shot to both.
_FACES_ASKED, _NEAREST = 3, 4  # So many of a photo's largest faces each bring so many others.
_SAMPLED = 6  # Faces of a page, and pages of a file, that are checked.
_BATCH, _SIGNATURES_AT_ONCE = 200, 25

_UNCOMPARED = select(thumbnails.c.id, thumbnails.c.photo_id).where(
    ~exists().where(signatures.c.thumbnail_id == thumbnails.c.id)
)
_SHOWN = select(*faces.c["id", "photo_id", "page", "yaw", "pitch"]).where(~faces.c.gone)
_LARGEST_FIRST = _SHOWN.order_by((faces.c.w * faces.c.h).desc(), faces.c.id)


def link_copies(database: Database, progress: Progress) -> int:
    """For each picture that was not compared yet. Returns how many links are new."""
    return Snapshots(database).use(lambda now: _CopyFinder(now, progress).link_all())


class _CopyFinder:
    def __init__(self, now: Snapshot, progress: Progress) -> None:
        self._now, self._database, self._progress = now, now.database, progress
        self._tried: set[tuple[int, int]] = set()  # Pairs of faces.
        self._signed: tuple[list[int], list[Floats]] | None = None  # Read when first needed.

    def link_all(self) -> int:
        waiting: dict[int, list[int]] = defaultdict(list)
        with self._database.reading() as connection:
            for thumbnail_id, photo_id in connection.execute(_UNCOMPARED):
                waiting[photo_id].append(thumbnail_id)
        done = linked = 0
        for some in chunks(sorted(waiting), _BATCH):
            self._progress("Looking for copies", done, len(waiting))
            largest: dict[int, list[int]] = defaultdict(list)
            with self._database.reading() as connection:
                for face in rows_among(connection, _LARGEST_FIRST, faces.c.photo_id, some):
                    largest[face.photo_id].append(face.id)
            pairs = self._by_faces([i for ids in largest.values() for i in ids[:_FACES_ASKED]])
            alike, vectors = self._by_signature([photo_id for photo_id in some if photo_id not in largest])
            rows = {thumbnail_id: b"" for photo_id in some for thumbnail_id in waiting[photo_id]}
            rows |= {waiting[photo_id][0]: vector for photo_id, vector in vectors.items()}
            with self._database.writing() as connection:
                linked += _store(connection, pairs | alike, rows)
            done += len(some)
            self._progress("Looking for copies", done, len(waiting))
        return linked

    def _by_faces(self, face_ids: Sequence[int]) -> set[frozenset[int]]:
        """The pairs of photos that are copies, and show one of these faces."""
        near = sorted({(max(pair), min(pair)) for pair in self._nearest(face_ids)} - self._tried)
        self._tried.update(near)
        with self._database.reading() as connection:
            rows = {row.id: row for row in rows_among(connection, _SHOWN, faces.c.id, {*chain(*near)})}
        found: set[frozenset[int]] = set()
        for one, other in ((rows[a], rows[b]) for a, b in near if a in rows and b in rows):
            pair = frozenset((one.photo_id, other.photo_id))
            turn = np.hypot(abs(one.yaw) - abs(other.yaw), one.pitch - other.pitch)  # Either may be mirrored.
            if len(pair) == 2 and pair not in found and one.page == other.page and turn <= _SAME_POSE:
                with self._database.reading() as connection:
                    alike = _copied_faces(connection, one.photo_id, one.id, other.id)
                    if alike and _are_copies(connection, one.photo_id, other.photo_id, alike):
                        found.add(pair)
        return found

    def _nearest(self, face_ids: Sequence[int]) -> Iterator[tuple[int, int]]:
        """Each face with each of the few that are most like it. It uses the index of the default search."""
        best = Fusion("best", sketch=False)
        if not face_ids or not (space := self._now.space(best.matchers, best.weights, self._progress)):
            return
        is_small = self._now.size() <= IN_MEMORY or not space.linear
        index = (self._now.local_index if is_small else self._now.index)(space, self._progress)
        with self._database.reading() as connection:
            queries = space.load(connection, face_ids)
        everyone: tuple[Ints, Floats] | None = None
        for face_id, query in zip(face_ids, queries, strict=True):
            if (found := index.nearest(query, _NEAREST + 1, None)) is None:
                local = self._now.local_index(space, self._progress)
                rows = np.flatnonzero(local.present)
                found = everyone = everyone or (local.face_ids[rows], local.read(rows))
            scores = space.split(found[1])[space.leader] @ space.split(query[None])[space.leader][0]
            near = np.flatnonzero((scores >= _ALIKE_FACE) & (found[0] != face_id))
            for other in found[0][near[np.argsort(-scores[near], kind="stable")[:_NEAREST]]].tolist():
                yield face_id, other

    def _by_signature(self, photo_ids: Sequence[int]) -> tuple[set[frozenset[int]], dict[int, bytes]]:
        """For photos without a face: the pairs that are copies, and each one's signature."""
        with self._database.reading() as connection:
            new = {i: page.signature for i in photo_ids if (page := _thumbnail(connection, i, 1))}
        if not new:
            return set(), {}
        known, earlier = self._signed or self._stored_signatures()
        ids, vectors = [*known, *new], np.vstack([*earlier, *new.values()], dtype=np.float32)
        self._signed = ids, [vectors]
        found = set()
        for span in spans(len(new), _SIGNATURES_AT_ONCE):
            start = len(known) + span.start
            for at, scores in enumerate(vectors[start : len(known) + span.stop] @ vectors.T, start):
                best = int(scores[:at].argmax()) if at else at  # Of those that came earlier.
                if scores[best] >= _ALIKE_SIGNATURE and ids[best] != ids[at]:
                    with self._database.reading() as connection:
                        if _are_copies(connection, ids[at], ids[best], None):
                            found.add(frozenset((ids[at], ids[best])))
        return found, {photo_id: to_blob(vector) for photo_id, vector in new.items()}

    def _stored_signatures(self) -> tuple[list[int], list[Floats]]:
        """The photos that have a signature, and those as at most one array."""
        signed = select(thumbnails.c.photo_id, signatures.c.vector).join(signatures)
        with self._database.reading() as connection:
            rows = connection.execute(signed.where(func.length(signatures.c.vector) > 0)).all()
        return [row.photo_id for row in rows], [from_blobs([row.vector for row in rows])] if rows else []


class _Copied(NamedTuple):
    face: Face
    other: Face
    repaired: bool  # They agree only if scratches or other levels are allowed for.


def _copied_faces(connection: Connection, photo_id: int, first: int, second: int) -> _Copied | None:
    """The two faces, if one is a copy of the other. The first is in that photo."""
    try:
        stored = load_faces(connection, [first, second])
    except BadInput:  # A damaged crop, which `check` reports.
        return None
    if len(stored) < 2:
        return None
    pair = stored[first], stored[second]
    # The surroundings help to tell a copy from a second shot, and a close crop has none.
    is_close = _is_close_crop(connection, photo_id, pair[0])
    if _fit_within(*pair, _CLOSE_MISFIT if is_close else math.inf):
        return _Copied(*pair, repaired=False)
    return _Copied(*pair, repaired=True) if not is_close and _is_repaired(*pair) else None


def _fit_within(face: Face, other: Face, limit: float) -> bool:
    """Whether they are one picture, as they are or but for scratches, and misfit by at most so much."""
    ways = [(face, other, False)]
    if _are_alike(face, other):
        ways += [(face, other, True), (other, face, True)]
    found = (copy_misfit(a, b, scratched=scratched) for a, b, scratched in ways)
    return any(misfit is not None and misfit <= limit for misfit in found)


def _are_alike(face: Face, other: Face) -> bool:
    x, y, w, h = FEATURES
    ours, theirs = (each.grey[y : y + h, x : x + w] for each in (face, other))
    return bool(likeness([ours], [theirs])[0, 0] >= _ROUGHLY_ALIKE)


def _is_repaired(face: Face, other: Face) -> bool:
    """Whether the two agree closely but for a few scratches, or for other levels."""
    if not _are_alike(face, other):
        return False
    x, y, w, h = FEATURES
    part, picture = face.crop[y : y + h, x : x + w], Picture.of(other.crop)
    return (part_agreement(part, shift(x, y), None, picture, np.eye(3)) or 0) >= UNTOUCHED_FACE


def _are_copies(connection: Connection, first: int, second: int, alike: _Copied | None) -> bool:
    """`alike` is a face of each, which are copies. Of several pages, most must register."""
    page = alike.face.page if alike else 1
    if (count := page_count(connection, first)) != page_count(connection, second):
        return False
    if not (fit := _fit(connection, first, second, page, _laid_on(alike.face, alike.other) if alike else [])):
        return False
    if alike:
        fits = (
            fit.agreement >= _SAME_PRINT
            and (fit.difference <= _REPAIRS or not alike.repaired)
            and _faces_agree(connection, first, second, page, fit.transform)
        )
    else:
        fits = fit.agreement >= _SAME_WITHOUT_FACES and fit.difference <= MOST_DIFFERENCE
    if not fits:
        return False
    sample = evenly(np.arange(1, count + 1), _SAMPLED).tolist()
    others = [_fit(connection, first, second, each, []) for each in sample if each != page]
    return 2 * sum(not other or other.agreement < SAME_PICTURE for other in others) <= len(others)


def _is_close_crop(connection: Connection, photo_id: int, face: Face) -> bool:
    page = _thumbnail(connection, photo_id, face.page)
    return not page or face.box.w * face.box.h > _CLOSE_CROP * page.width * page.height


def _laid_on(face: Face, other: Face) -> list[Floats]:
    """The transforms of the picture that lay one face on the other, also mirrored."""
    from_first = np.linalg.inv(affine(face.to_picture))
    return [affine(other.to_picture) @ side @ from_first for side in (np.eye(3), flip(CROP))]


def _fit(connection: Connection, first: int, second: int, page: int, guesses: list[Floats]) -> Fit | None:
    """From a page of one photo to that of another, in their full-size pixels."""
    old, new = (_thumbnail(connection, photo_id, page) for photo_id in (first, second))
    if not old or not new:
        return None
    grey, picture = old.grey, Picture.of(np.asarray(cv2.cvtColor(new.grey, cv2.COLOR_GRAY2RGB), np.uint8))
    to_small = scaling((new.width, new.height), picture.size)
    small = [to_small @ guess for guess in guesses]
    fit = register(grey, np.ones_like(grey), (old.width, old.height), picture, small, keypoints=False)
    return fit._replace(transform=np.linalg.inv(to_small) @ fit.transform)


def _faces_agree(connection: Connection, first: int, second: int, page: int, transform: Floats) -> bool:
    """Between two shots of a group, someone has moved."""
    ours, theirs = (_places(connection, photo_id, page) for photo_id in (first, second))
    move = Move({page: (page, transform)})
    moved = {face_id: move.place(place) for face_id, place in ours.items()}
    pairs = [(a, b) for a in moved for b in theirs if moved[a].is_among([theirs[b]])][:_SAMPLED]
    if len(pairs) < 2:
        return bool(pairs)
    return sum(bool(_copied_faces(connection, first, *pair)) for pair in pairs) > 0.6 * len(pairs)


def _places(connection: Connection, photo_id: int, page: int) -> dict[int, Place]:
    """Largest first."""
    rows = rows_with(connection, faces, photo_id=photo_id, page=page, gone=False)
    return {row["id"]: place_of(row) for row in sorted(rows, key=lambda row: -row["w"] * row["h"])}


def _thumbnail(connection: Connection, photo_id: int, page: int) -> Thumbnail | None:
    rows = rows_with(connection, thumbnails, photo_id=photo_id, page=page)
    return Thumbnail(*(rows[0][name] for name in Thumbnail._fields)) if rows else None


def _store(connection: Connection, pairs: Iterable[frozenset[int]], vectors: dict[int, bytes]) -> int:
    """Looks everything up again, since another program may have written. Counts the new links."""
    still = rows_among(connection, _UNCOMPARED, thumbnails.c.id, vectors)
    if rows := [{"thumbnail_id": row.id, "vector": vectors[row.id]} for row in still]:
        connection.execute(insert(signatures), rows)
    new = [
        {"photo_id": later, "other_id": earlier, "kind": "copy"}
        for earlier, later in sorted(map(sorted, pairs))
        if all(read_row(connection, photos, {"id": photo_id}) for photo_id in (earlier, later))
        and not read_row(connection, photo_links, {"photo_id": later, "other_id": earlier})
        and not read_row(connection, photo_links, {"photo_id": earlier, "other_id": later})
    ]
    if new:
        connection.execute(insert(photo_links), new)
    return len(new)
