"""Confirmed names into XMP sidecars, beside the photos or in a folder of their own."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from sqlalchemy import Connection, Row, exists, func, select, union

from facefolio.errors import BadInput
from facefolio.gallery.db.database import Database
from facefolio.gallery.db.files import IS_PRESENT, has_changed, located, path_of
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
from facefolio.gallery.forget.in_sidecars import clear_forgotten
from facefolio.gallery.names.name_words import turned_round
from facefolio.gallery.names.taken_off import names_taken_off
from facefolio.gallery.records.conflicts import NOT_FROM_FILES, note_claim
from facefolio.gallery.records.filters import WITHOUT_A_FACE, matching_photos
from facefolio.gallery.records.listing import FaceRecord, photo_records
from facefolio.gallery.records.namesakes import life_in_name
from facefolio.gallery.records.origins import (
    Placed,
    TaggedFile,
    orientation_of,
    place_regions,
    present_picture,
)
from facefolio.gallery.records.people import former_names, formerly_called, is_called
from facefolio.gallery.records.text import SURE, same_name, sureness, without_doubt
from facefolio.pictures import xmp, xmp_repeats, xmp_writing
from facefolio.pictures.companions import content_of, is_shared, sidecars_of
from facefolio.pictures.folders import is_in_apple_library
from facefolio.pictures.regions import Region, Source
from facefolio.pictures.tags import Tags, repeated_fields, sources_of_file
from facefolio.progress import Progress

_MAY_HOLD_NAMES = (
    "caption",
    "user comment",
    "keywords",
    "object name",
    "headline",
    "instructions",
    "categories",
)


@dataclass
class _Sidecar:
    """All that the gallery has to say about one file."""

    file: Row[Any]
    faces: Sequence[FaceRecord]
    former_faces: Sequence[FaceRecord]
    appears: Sequence[str]
    unplaced: list[Region]  # Named boxes in which no face was found.
    claims: Mapping[int, Sequence[Row[Any]]]  # What each source said of each face when it was last seen.
    # What a source says now, by face and source: the name, and the claim's state.
    now_says: dict[tuple[int, str], tuple[str | None, str]] = field(default_factory=dict)

    def news(self) -> list[tuple[tuple[int, str], tuple[str | None, str]]]:
        known = {
            (c.face_id, c.source): (c.name, c.state) for f in self.faces for c in self.claims.get(f.id, ())
        }
        return [(key, said) for key, said in self.now_says.items() if said != known.get(key)]

    def shows(self, name: str) -> bool:
        return any(same_name(name, known) for known in self.appears)

    def once_named_in(self, kind: str) -> set[int]:
        """The faces that had their present name in this source, unless its loss has been settled."""
        return {
            face.id
            for face in self.faces
            for claim in self.claims.get(face.id, ())
            if claim.source == kind
            if (same_name(claim.name, face.person or "") if claim.name else claim.state == "open")
        }

    @property
    def size(self) -> tuple[int, int]:
        return self.file.width, self.file.height


def write_sidecars(
    database: Database, out: Path | None, where: Sequence[str], text: str | None, progress: Progress
) -> Iterator[Exported]:
    with database.reading() as connection:
        named = select(faces.c.photo_id).join(names).where(names.c.confirmed)
        once_named = (
            select(faces.c.photo_id)
            .join(claims)
            .where(claims.c.source.not_in(NOT_FROM_FILES), claims.c.name.is_not(None))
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
                yield from _export(database, sidecar, target, beside=out is None)
            except (BadInput, OSError) as error:
                sidecar.now_says.clear()
                yield Exported(target, "failed", reason=f"it was left as it is: {error}")
        if out is None and (news := [item for sidecar in sidecars for item in sidecar.news()]):
            with database.writing() as connection:
                for (face_id, kind), (name, state) in news:
                    note_claim(connection, face_id, kind, name, state)
        progress("Writing sidecars", done := done + len(some), len(photo_ids))
    if out is None:
        yield from clear_forgotten(database)


def _sidecars(connection: Connection, photo_ids: list[int]) -> Iterator[_Sidecar]:
    records = photo_records(connection, photo_ids)
    said = select(claims).join(faces).where(claims.c.source.not_in(NOT_FROM_FILES))
    claimed = defaultdict(list)
    for row in rows_among(connection, said, faces.c.photo_id, photo_ids):
        claimed[row.face_id].append(row)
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
            yield _Sidecar(
                file,
                records[file.photo_id].faces,
                records[file.photo_id].former_faces,
                [one.person for one in records[file.photo_id].appears],
                unplaced[file.photo_id],
                claimed,
            )


def _export(database: Database, sidecar: _Sidecar, target: Path, *, beside: bool) -> Iterator[Exported]:
    """Beside the photo, it updates the sidecars that there are, and else writes `target`."""
    photo = Path(sidecar.file.folder, sidecar.file.path)
    matters = any(
        face.id in sidecar.claims or (face.person and not face.provisional) for face in sidecar.faces
    )
    in_library = beside and is_in_apple_library(photo)
    if (
        reason := "it lies in an Apple Photos library; give --out"
        if in_library
        else _changed(photo, sidecar.file)
    ):
        yield from [Exported(target, "skipped", reason=reason)] * matters
        return
    tags = sources_of_file(photo)
    # A raw file's short sidecar says whose it is, so a JPEG of the same name does not share it.
    short = next((source for source in tags.sources if source.kind == "xmp short"), None)
    has_short = short and ("sidecar for" in short.fields or not is_shared(photo))
    targets = {}
    for path in sidecars_of(photo) if beside else ():
        kind = "xmp" if path.stem == photo.name else "xmp short"
        if kind == "xmp" or has_short:
            targets[kind] = path
    for kind, path in (targets or {"xmp": target}).items():
        exported = _write(database, sidecar, tags, kind, path)
        if exported.status != "unchanged" or (matters and (exported.reason or os.path.isfile(path))):  # noqa: PTH113
            yield exported


def _write(database: Database, sidecar: _Sidecar, tags: Tags, kind: str, target: Path) -> Exported:
    """Every source's regions go in, since other programs read only the sidecar once there is one."""
    file = sidecar.file
    tagged = TaggedFile(file.photo_id, path_of(file), file.sha256, file.orientation, file.origins)
    picture = present_picture(file.pixels, tagged)
    is_new = not os.path.isfile(target)  # noqa: PTH113
    own = Source(kind) if is_new else xmp.read_packet(kind, content_of(target), file.orientation)
    # An erased name is not copied out again.
    others = [s for s in tags.sources if not file.forgotten and (s.kind != kind or s.packet != own.packet)]
    is_ours = is_new or xmp_repeats.is_sealed(own.packet)
    is_edited = not is_ours and any(s.kind == kind and s.packet == own.packet for s in tags.sources)
    kept: list[tuple[str, Placed]] = []
    stale: list[tuple[str, Placed]] = []
    with database.reading() as connection:
        for source in (source for source in (own, *others) if source.regions):
            for each in place_regions(connection, tagged, source):
                stale += [(source.kind, each)] * (each.fit in ("moved", "other", "void"))
                kept += [(source.kind, _in_place(each, sidecar.size, picture))] * (
                    each.fit not in ("other", "void")
                )
        # A name that another program has taken out of this sidecar is not put back unasked.
        lost = sidecar.once_named_in(kind) if is_edited and all(at != kind for at, _ in stale) else set()
        lost -= {each.face_id for at, each in kept if at == kind}
        kept = [(at, each) for at, each in kept if each.face_id not in lost]
        regions, disputed = _regions(connection, sidecar, kind, kept, lost)
        # In another program's sidecar, someone may have typed such a name since.
        outdated = _outdated_names(connection, sidecar, regions) if is_ours else {}
    if is_ours:  # While the photo's own name is in dispute, ours must not hide it or be copied over it.
        newer = {key for key, (_, state) in sidecar.now_says.items() if state == "open"}
        kept.sort(key=lambda one: one[0] != "xmp embedded" or (one[1].face_id, one[0]) not in newer)
    held = [each.region for _, each in kept]
    wanted = [replace(region, picture=picture) for region in regions]
    for region in (*held, *(replace(region, picture=picture) for region in sidecar.unplaced)):
        if region.w > 0 < region.h and not any(map(region.covers, wanted)):
            wanted.append(region)
    is_current = not any(at == kind for at, _ in stale) and all(_is_in(r, own.regions or ()) for r in wanted)
    # One that only repeats what some photo's tags once said is made anew. Any other may hold somebody's work.
    packet, fits = own.packet, {each.fit for at, each in (*kept, *stale) if at == kind}
    keywords = ""
    if is_ours and (regions or not is_new):
        fresh = _first_packet(others, tags, file)
        was_left = "other" in fits
        if packet and not was_left:  # It may be all that is left of tags that the photo has lost.
            fresh = xmp_repeats.with_lost(fresh, packet)
        now_said = xmp.read_packet(kind, fresh, 1)
        keywords = now_said.fields.get("keywords", "")
        if (
            not packet
            or was_left
            or xmp_repeats.is_behind(packet, fresh)
            or _names_differ(own, now_said, sidecar)
        ):
            packet, is_current = fresh, False
    # Only its regions show that a sidecar has not stayed behind from another picture.
    elif packet and fits and fits <= {"present", "moved"}:
        first_hand = [s for s in others if s.is_in_the_photo or not xmp_repeats.has_repeats(s.packet)]
        fresh = _first_packet(first_hand, tags, file)
        packet = xmp_repeats.with_new_people(
            xmp_repeats.with_corrections(packet, fresh), fresh, sidecar.shows
        )
        in_photo = next((s.packet for s in tags.sources if s.kind == "xmp embedded"), None)
        if (
            xmp_repeats.adds_only_regions(packet, in_photo)
            and (whole := xmp_repeats.with_lost(packet, fresh)) != packet
        ):
            packet = xmp_repeats.with_repeats_noted(whole)
        is_current = is_current and packet == own.packet
    unchanged = not regions if is_new else is_current and outdated.keys().isdisjoint(own.people)
    if not unchanged:
        content = xmp_writing.with_regions(
            packet, wanted, sidecar.size, file.orientation, [each.region for _, each in stale]
        )
        turns = {orientation_of(each.region.picture) for _, each in stale}
        content = xmp_writing.with_orientation(content, turns, file.orientation)
        now = outdated | {old.name: new.name for old in held for new in regions if new.covers(old)}
        now |= {each.region.name: "" for _, each in stale}
        in_use = {region.name for region in wanted}
        content = xmp_writing.with_names(content, {old: new for old, new in now.items() if old not in in_use})
        # A face that is cropped away loses its region. Should it return, that is not the file's doing.
        gone = (face.id for face in sidecar.former_faces if face.id in sidecar.claims)
        sidecar.now_says |= {(face_id, kind): (None, "agreed") for face_id in gone}
        with replacing(target) as stream:
            stream.write(xmp_repeats.sealed(content, keywords) if is_ours else content)
    status: Literal["conflict", "unchanged", "written"] = (
        "conflict" if disputed else "unchanged" if unchanged else "written"
    )
    return Exported(target, status, sum(bool(region.name) for region in regions), _notes(sidecar, disputed))


def _outdated_names(connection: Connection, sidecar: _Sidecar, regions: Sequence[Region]) -> dict[str, str]:
    """What the photo's tags may list though its regions were corrected, with the new names, if any."""
    written = {region.name for region in regions}
    named = {face.id: face.person or "" for face in sidecar.faces if face.person in written}
    once = names_taken_off(connection, sidecar.file.photo_id)
    for face in (face for face in sidecar.faces if face.id in named):
        once |= dict.fromkeys(
            set(former_names(connection, face.person_id or 0)) - {*sidecar.appears}, face.id
        )
    return {old: named.get(face_id or 0, "") for old, face_id in once.items() if old not in written}


def _names_differ(own: Source, fresh: Source, sidecar: _Sidecar) -> bool:
    """Whether the photo's people have changed since. A name that the gallery has not taken is no change."""
    added, dropped = set(fresh.people) - set(own.people), set(own.people) - set(fresh.people)
    return any(map(sidecar.shows, added)) or bool(dropped)


def _is_in(region: Region, listed: Sequence[Region]) -> bool:
    """A region without a name is in a list that names nobody there."""
    return {other.name for other in listed if other.covers(region)} == ({region.name} - {""})


def _first_packet(sources: Sequence[Source], tags: Tags, file: Row[Any]) -> bytes:
    """A new sidecar starts as a copy of the photo's other XMP, with what its older tags say."""
    fields = repeated_fields(tags.sources)
    if file.orientation != 1:  # Without one, other programs see at once when the photo is turned.
        fields["orientation"] = str(file.orientation)
    if file.forgotten:
        fields = {k: value for k, value in fields.items() if k not in _MAY_HOLD_NAMES}
    for packet in filter(None, (source.packet for source in sources)):
        with suppress(BadInput):  # It is XML, but not XMP.
            return xmp_writing.with_fields(packet, fields)
    return xmp_writing.with_fields(None, fields)


def _notes(sidecar: _Sidecar, disputed: Sequence[int]) -> str | None:
    named = [face for face in sidecar.faces if face.person and not face.provisional]
    notes = [
        f"face {i} is named otherwise in the file, or no longer; see `facefolio name --conflicts`"
        for i in disputed
    ]
    if any(face.page > 1 for face in named):
        notes.append("XMP has no place for names after the first page")
    if doubtful := sum(sureness(face.certainty) < SURE for face in named):
        notes.append(f"XMP cannot express doubt, so {doubtful} name(s) that are not certain were left out")
    return "; ".join(notes) or None


def _in_place(placed: Placed, size: tuple[int, int], picture: tuple[str, ...]) -> Placed:
    """With its region where it belongs on the present picture."""
    if placed.fit != "moved":
        return placed
    moved = Region.from_box(placed.region.name, placed.place.box, size)
    return placed._replace(region=replace(moved, picture=picture))


def _regions(
    connection: Connection, sidecar: _Sidecar, kind: str, held: Sequence[tuple[str, Placed]], lost: set[int]
) -> tuple[list[Region], list[int]]:
    """The regions to write, and the faces to leave alone because a source names them otherwise."""
    regions, disputed = [], []
    for face in (face for face in sidecar.faces if face.page == 1):
        is_fact = not face.provisional and sureness(face.certainty) == SURE
        name = face.person or "" if is_fact else ""
        said = [(source, each.region) for source, each in held if each.face_id == face.id]
        if name and said and _is_with_years(connection, said[0][1].name, face):
            name = said[0][1].name  # Without them, other programs would make one person of two namesakes.
        claimed = sidecar.claims.get(face.id, ())
        if said and without_doubt(said[0][1].name)[1] and not is_fact:
            continue  # The file has its own question mark.
        settled = [claim.name for claim in claimed if claim.name and claim.state != "open"]
        unsettled = {
            source: old.name
            for source, old in said
            if not any(same_name(without_doubt(old.name)[0], known) for known in (name, *settled))
            and not formerly_called(connection, old.name, filter(None, [face.person_id]))
        }
        if face.id in lost and name:
            disputed.append(face.id)
            sidecar.now_says[face.id, kind] = None, "open"
        elif unsettled and name:
            disputed.append(face.id)
            sidecar.now_says |= {(face.id, source): (old, "open") for source, old in unsettled.items()}
        elif any(claim.state == "open" and not same_name(claim.name or "", name) for claim in claimed):
            disputed.append(face.id)
        elif not unsettled and (name or said or settled):
            regions.append(
                replace(said[0][1], name=name) if said else Region.from_box(name, face.box, sidecar.size)
            )
            # What the photo's own tags still say must not be taken for news later.
            sidecar.now_says |= {
                (face.id, at): (old.name, "overruled") for at, old in said if old.name != name
            }
            sidecar.now_says[face.id, kind] = name or None, "agreed"
    return regions, disputed


def _is_with_years(connection: Connection, label: str, face: FaceRecord) -> bool:
    """Whether a file calls this face's Ann Lee "Ann Lee (1840-1912)"."""
    bare, dates = life_in_name(label)
    is_spelled = any(same_name(face.person or "", form) for form in (bare, turned_round(bare)))
    return bool(dates) and is_spelled and is_called(connection, face.person_id or 0, label)


def _changed(photo: Path, file: Row[Any]) -> str | None:
    """Names must not land on a picture that is no longer the one they were given for."""
    if not photo.is_file():
        return "the photo is not there"
    if file.orientation is None or has_changed(file):  # The former: it has other pixels than its photo now.
        return "the photo has changed; run `facefolio add` on it first"
    return None
