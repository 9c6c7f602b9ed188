"""Faces, people and photos as records, a page at a time."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, groupby, permutations
from pathlib import Path
from typing import Any

from sqlalchemy import (
    Connection,
    Select,
    Table,
    Text,
    cast,
    exists,
    func,
    literal,
    select,
    tuple_,
    union_all,
)

from facefolio.faces.face import Box
from facefolio.faces.reading_order import rows_of
from facefolio.gallery.db.files import is_shown_file, paths_of
from facefolio.gallery.db.rows import checked_number, chunks, is_among, rows_among
from facefolio.gallery.db.tables import (
    GROUNDS,
    aliases,
    appearances,
    claims,
    faces,
    files,
    folders,
    names,
    page_fields,
    people,
    person_fields,
    photo_fields,
    photo_links,
    photos,
    relations,
    ruled_out,
    statements,
)
from facefolio.gallery.records.filters import (
    ITS_PAGE,
    WITHOUT_A_FACE,
    WITHOUT_A_FACE_THERE,
    patterns_of,
    people_with,
)
from facefolio.gallery.records.lifetimes import ages_of, date_bounds_of
from facefolio.gallery.records.people import HAS_PHOTOS, IN_USE, OTHER_SIDE
from facefolio.gallery.records.text import sureness


@dataclass(frozen=True)
class Mention:
    person: str
    person_id: int
    certainty: str | None = field(default=None, compare=False)  # Of "appears in this photo".


@dataclass(frozen=True)
class Statement:
    """Something that was said of a face, and does not stand."""

    person: str
    person_id: int
    status: str  # replaced, withdrawn, or alternative: less sure than the name that stands
    source: str | None
    decided_by: str | None
    certainty: str | None
    decided_at: str | None


@dataclass(frozen=True)
class Relative:
    person: str
    person_id: int
    relation: str  # What they are to the person: parent, sibling, spouse or child.
    source: str | None


@dataclass(frozen=True)
class FaceRecord:
    id: int
    photo_id: int
    path: Path
    page: int
    box: Box
    person: str | None
    person_id: int | None
    provisional: bool  # The name came from a folder or file name, and nobody has confirmed it.
    profile: dict[str, str]  # The fields of the photo and its page, and the person's fields and aliases.
    marks: tuple[str, ...]
    source: str | None
    decided_by: str | None
    certainty: str | None
    appears: tuple[Mention, ...]  # Who is said to be in the photo, but has no face in it yet.
    ruled_out: tuple[Mention, ...]
    decided_at: str | None
    statements: tuple[Statement, ...]  # The others, oldest first.
    missing: bool  # Its photo has no file, or no longer shows this face.
    age: int | None  # The likeliest, in whole years, if the photo's date and the person's birth are known.
    age_bounds: tuple[int, int] | None  # The least and the most that those dates allow.


@dataclass(frozen=True)
class PersonRecord:
    person_id: int
    person: str
    aliases: tuple[str, ...]
    fields: dict[str, str]
    faces: int
    face_id: int | None  # One face to show: of those named most surely, the first.
    provisional: bool  # None of their faces is confirmed.
    appears_in: int  # The photos in which they are said to be, without a face.
    relatives: tuple[Relative, ...]  # Parents, siblings, spouses, then children.
    sources: dict[str, str]  # The file that each field came from. A typed one has none.
    certainty: str | None = None  # Of the name on the face to show.


@dataclass(frozen=True)
class PhotoRecord:
    photo_id: int
    path: Path
    size: tuple[int, int]
    pages: int
    fields: dict[str, str]
    faces: tuple[FaceRecord, ...]  # In reading order: by page, by row, then from the left.
    appears: tuple[Mention, ...]
    missing: bool  # The last `add` found no file with this picture.
    drawing: bool
    former_faces: tuple[FaceRecord, ...]  # Cropped or painted out since.
    copies: tuple[int, ...]  # The ids of other photos of the same print.
    other_side: tuple[int, ...]  # The ids of the scans of its back or, for a back, of its front.
    rows: tuple[tuple[int, ...], ...]  # The ids of `faces` by row, top row first.
    # If it has no date: the first and last year that its people's lives allow. Inferred, and never exported.
    date_bounds: tuple[int | None, int | None] | None
    sources: dict[str, str]  # Where each field came from. A typed one has none.
    page_fields: dict[int, dict[str, str]]  # By page. On that page they take the place of the photo's.


def _detail(kind: str, key: Any, value: Any) -> Select[Any]:
    return select(faces.c.id, literal(kind).label("kind"), key.label("key"), value.label("value")).where(
        _WANTED
    )


# Built once, and only two, because every search ends here.
_WANTED = is_among(faces.c.id)
_FACES = (
    select(
        *faces.c["id", "photo_id", "page", "x", "y", "w", "h", "marks", "gone"],
        *names.c["person_id", "confirmed", *GROUNDS],
        people.c.name,
        folders.c.path.label("folder"),
        *files.c["path", "missing"],
        exists().where(statements.c.face_id == faces.c.id).label("has_others"),
    )
    .select_from(faces.join(files, is_shown_file(faces.c.photo_id)).join(folders))
    .outerjoin(names, names.c.face_id == faces.c.id)
    .outerjoin(people)
    .where(_WANTED)
)
_PLACES = select(*faces.c["photo_id", "gone", "page", "id", "roll"]).order_by(
    *faces.c["photo_id", "gone", "page", "id"]
)
_NAMED = faces.join(names)
_PAGE_FIELDS = select(page_fields).where(page_fields.c.page > 0).order_by(*page_fields.primary_key)
_STATEMENTS = select(statements, people.c.name).join(people).order_by(statements.c.id)
_DETAILS = union_all(
    _detail("photo", photo_fields.c.field, photo_fields.c.value).join_from(
        faces, photo_fields, photo_fields.c.photo_id == faces.c.photo_id
    ),
    _detail("page", page_fields.c.field, page_fields.c.value).join_from(faces, page_fields, ITS_PAGE),
    _detail("person", person_fields.c.field, person_fields.c.value).join_from(
        _NAMED, person_fields, person_fields.c.person_id == names.c.person_id
    ),
    _detail("aliases", aliases.c.alias, aliases.c.alias).join_from(
        _NAMED, aliases, aliases.c.person_id == names.c.person_id
    ),
    _detail("appears", cast(people.c.id, Text), people.c.name)
    .join_from(faces, appearances, appearances.c.photo_id == faces.c.photo_id)
    .join(people)
    .where(WITHOUT_A_FACE_THERE),
    _detail("doubts", cast(appearances.c.person_id, Text), appearances.c.certainty)
    .join_from(faces, appearances, appearances.c.photo_id == faces.c.photo_id)
    .where(appearances.c.certainty.is_not(None)),
    _detail("ruled_out", cast(people.c.id, Text), people.c.name).select_from(
        faces.join(ruled_out).join(people)
    ),
)


def face_records(connection: Connection, ids: Iterable[int]) -> dict[int, FaceRecord]:
    """The records of those of these faces that exist."""
    records, as_path = {}, cache(Path)
    for some in chunks(map(int, ids), 2000):
        rows = connection.execute(_FACES, {"ids": some}).all()
        details: dict[int, dict[str, dict[str, str]]] = defaultdict(dict)
        for face_id, kind, key, value in sorted(
            map(tuple, connection.execute(_DETAILS, {"ids": some}).all())
        ):
            details[face_id].setdefault(kind, {})[key] = value
        # Rows are read by place, which is ten times as fast as by name.
        others: dict[int, list[Statement]] = defaultdict(list)
        for said in rows_among(connection, _STATEMENTS, statements.c.face_id, (r[0] for r in rows if r[-1])):
            grounds = (said._mapping[column] for column in GROUNDS)
            others[said.face_id].append(Statement(said.name, said.person_id, said.status, *grounds))
        born = {r[0]: r.person_id for r in rows if "born" in details[r[0]].get("person", ())}
        ages = ages_of(connection, born) if born else {}
        for row in rows:
            face_id, photo_id, page, x, y, w, h, marks, gone, person_id, confirmed, *rest = row
            source, decided_by, certainty, decided_at, name, folder, path, missing, _ = rest
            known, age = details[face_id], ages.get(face_id)
            records[face_id] = FaceRecord(
                id=face_id,
                photo_id=photo_id,
                path=as_path(folder) / path,
                page=abs(page),
                box=Box(x, y, w, h),
                person=name,
                person_id=person_id,
                provisional=confirmed is False,
                profile=_profile(known),
                marks=tuple(marks.split()),
                source=source,
                decided_by=decided_by,
                certainty=certainty,
                appears=_mentions(known["appears"], known.get("doubts", {})) if "appears" in known else (),
                ruled_out=_mentions(known["ruled_out"], {}) if "ruled_out" in known else (),
                decided_at=decided_at,
                statements=tuple(others.get(face_id, ())),
                missing=missing or gone,
                age=age.years if age else None,
                age_bounds=age.bounds if age else None,
            )
    return records


def person_records(connection: Connection, ids: Iterable[int]) -> dict[int, PersonRecord]:
    ids = set(ids)
    others: dict[int, list[str]] = defaultdict(list)
    for row in rows_among(connection, select(aliases), aliases.c.person_id, ids):
        others[row.person_id].append(row.alias)
    fields, sources = (_fields(connection, person_fields, ids, column) for column in ("value", "source"))
    relatives = _relatives(connection, ids)
    counts: Counter[int] = Counter()
    shown = {}
    kinds = names.c["person_id", "confirmed", "certainty"]
    counting: Any = select(*kinds, func.count().label("faces"), func.min(names.c.face_id).label("face_id"))
    for row in sorted(
        rows_among(connection, counting.group_by(*kinds), names.c.person_id, ids),
        key=lambda row: (row.confirmed, sureness(row.certainty), not row.certainty, -row.face_id),
    ):
        counts[row.person_id] += row.faces
        shown[row.person_id] = row.face_id, not row.confirmed, row.certainty if row.confirmed else None
    appearing: Any = (
        select(appearances.c.person_id, func.count()).where(WITHOUT_A_FACE).group_by(appearances.c.person_id)
    )
    appears_in = dict(rows_among(connection, appearing, appearances.c.person_id, ids))
    records = {}
    for row in rows_among(connection, select(people), people.c.id, ids):
        face_id, provisional, certainty = shown.get(row.id, (None, False, None))
        called = tuple(sorted(others[row.id]))
        records[row.id] = PersonRecord(
            row.id,
            row.name,
            called,
            fields[row.id],
            counts[row.id],
            face_id,
            provisional,
            appears_in.get(row.id, 0),
            tuple(relatives[row.id]),
            sources[row.id],
            certainty,
        )
    return records


def _relatives(connection: Connection, ids: set[int]) -> dict[int, list[Relative]]:
    found: dict[int, list[Relative]] = defaultdict(list)
    for own, other in permutations(relations.c["person_id", "relative_id"]):
        linked: Any = select(own, *people.c["name", "id"], *relations.c["kind", "source"]).join_from(
            relations, people, other == people.c.id
        )
        for person_id, name, relative_id, kind, source in rows_among(connection, linked, own, ids):
            relation = kind if own is relations.c.person_id else OTHER_SIDE[kind]
            found[person_id].append(Relative(name, relative_id, relation, source))
    for some in found.values():
        some.sort(
            key=lambda one: (("parent", "sibling", "spouse", "child").index(one.relation), one.person_id)
        )
    return found


def photo_records(connection: Connection, ids: Iterable[int]) -> dict[int, PhotoRecord]:
    ids = set(ids)
    stored = list(rows_among(connection, _PLACES, faces.c.photo_id, ids))
    records = face_records(connection, (face.id for face in stored))
    gone: dict[int, list[FaceRecord]] = defaultdict(list)
    rows: dict[int, list[tuple[int, ...]]] = defaultdict(list)
    for (photo_id, is_gone, _), together in groupby(stored, key=lambda face: face[:3]):
        on_page = list(together)
        if is_gone:
            gone[photo_id] += (records[face.id] for face in on_page)
        else:
            found = rows_of([records[face.id].box for face in on_page], [face.roll for face in on_page])
            rows[photo_id] += (tuple(on_page[at].id for at in row) for row in found)
    appearing: dict[int, list[Mention]] = defaultdict(list)
    mentioned = (
        select(appearances.c.photo_id, appearances.c.certainty, people)
        .join(people)
        .where(WITHOUT_A_FACE)
        .order_by(people.c.id)
    )
    for row in rows_among(connection, mentioned, appearances.c.photo_id, ids):
        appearing[row.photo_id].append(Mention(row.name, row.id, row.certainty))
    linked: dict[tuple[int, str], set[int]] = defaultdict(set)
    for one, other in permutations(photo_links.c["photo_id", "other_id"]):
        for photo_id, other_id, kind in rows_among(
            connection, select(one, other, photo_links.c.kind), one, ids
        ):
            linked[photo_id, kind].add(other_id)
    fields, sources = (_fields(connection, photo_fields, ids, column) for column in ("value", "source"))
    of_pages: dict[int, dict[int, dict[str, str]]] = defaultdict(dict)
    for row in rows_among(connection, _PAGE_FIELDS, page_fields.c.photo_id, ids):
        of_pages[row.photo_id].setdefault(row.page, {})[row.field] = row.value
    paths, bounds = paths_of(connection, ids), date_bounds_of(connection, ids)
    return {
        row.id: PhotoRecord(
            photo_id=row.id,
            path=paths[row.id][0],
            size=(row.width, row.height),
            pages=row.pages,
            fields=fields[row.id],
            faces=tuple(records[face_id] for face_id in chain(*rows[row.id])),
            appears=tuple(appearing[row.id]),
            missing=paths[row.id][1],
            drawing=row.drawing,
            former_faces=tuple(gone[row.id]),
            copies=tuple(sorted(linked[row.id, "copy"])),
            other_side=tuple(sorted(linked[row.id, "back"])),
            rows=tuple(rows[row.id]),
            date_bounds=bounds.get(row.id),
            sources=sources[row.id],
            page_fields=of_pages[row.id],
        )
        for row in rows_among(connection, select(photos), photos.c.id, ids)
    }


def _fields(
    connection: Connection, table: Table, ids: set[int], column: str = "value"
) -> dict[int, dict[str, str]]:
    fields: dict[int, dict[str, str]] = defaultdict(dict)
    owner = table.c[0]
    filled = select(owner, table.c.field, table.c[column]).where(table.c[column].is_not(None))
    for owner_id, name, text in rows_among(connection, filled.order_by(owner, table.c.field), owner, ids):
        fields[owner_id][name] = text
    return fields


def _profile(known: dict[str, dict[str, str]]) -> dict[str, str]:
    profile = known.get("photo", {}) | known.get("page", {})
    own = {"aliases": "; ".join(known["aliases"])} if "aliases" in known else {}
    for name, value in (own | known.get("person", {})).items():
        profile[f"person.{name}" if name in profile else name] = value
    return profile


def _mentions(by_id: dict[str, str], doubts: dict[str, str]) -> tuple[Mention, ...]:
    return tuple(Mention(name, int(key), doubts.get(key)) for key, name in by_id.items())


@dataclass(frozen=True)
class Totals:
    people: int
    photos: int
    faces: int
    unnamed: int
    conflicts: int


def page_of_people(
    connection: Connection, text: str | None, limit: int | None, after: int | None, with_photos: bool = False
) -> list[int]:
    """People by name, from the one after that id. A word need only begin theirs, as while typing."""
    ids = (
        select(people.c.id)
        .where(HAS_PHOTOS if with_photos else IN_USE)
        .order_by(people.c.words, people.c.id)
        .limit(limit and checked_number(limit))
    )
    for pattern in patterns_of(text):
        ids = ids.where(people.c.id.in_(union_all(*people_with(pattern.removesuffix(" %") + "%"))))
    if after and (
        last := connection.scalar(select(people.c.words).where(people.c.id == checked_number(after)))
    ):
        ids = ids.where(tuple_(people.c.words, people.c.id) > (last, after))
    return list(connection.scalars(ids))


def totals(connection: Connection) -> Totals:
    def count(rows: Select[Any]) -> int:
        return connection.execute(
            rows.with_only_columns(func.count(), maintain_column_froms=True)
        ).scalar_one()

    stored = count(select(faces))
    return Totals(
        people=count(select(people).where(IN_USE)),
        photos=count(select(photos)),
        faces=stored,
        unnamed=stored - count(select(names)),
        conflicts=count(select(claims).where(claims.c.state == "open")),
    )
