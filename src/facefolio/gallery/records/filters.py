"""The faces and photos that fit `--where` and a full-text search, as SQL for others to build on."""

import difflib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from os.path import dirname
from pathlib import PurePath
from typing import Any, TypeAlias

from sqlalchemy import (
    BindParameter,
    ColumnElement,
    Connection,
    Select,
    Table,
    bindparam,
    except_,
    exists,
    func,
    or_,
    select,
    true,
    union_all,
)

from facefolio.errors import WrongCall
from facefolio.gallery.db.tables import (
    aliases,
    appearances,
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
)
from facefolio.gallery.records.conditions import Condition, number_fits, parse_condition, value_fits
from facefolio.gallery.records.fields import FOR_ITS_PAGE, FOR_PAGE, PERSON_FIELDS, PHOTO_FIELDS
from facefolio.gallery.records.people import current_id, only_one, people_called, people_spelled_like
from facefolio.gallery.records.shape_filters import faces_shaped, shape_names
from facefolio.gallery.records.text import UNSPACED, as_id, words_of

MOST_TERMS = 50
BUILT_IN = (
    "person",
    "alias",
    "appears",
    "person_id",
    "photo_id",
    "id",
    "folder",
    "file",
    "marks",
    "provisional",
    "missing",
    "copies",
    "page",
    "name_source",
    "named_by",
    "certainty",
)
_GROUNDS = {"name_source": names.c.source, "named_by": names.c.decided_by, "certainty": names.c.certainty}
_OTHER_WORDS = {"year": "date", "name": "person", "aliases": "alias"}
_PERSON = "person", "alias", "person_id"

_face, _name = faces.alias(), names.alias()
_HAS_A_FACE = (
    exists()
    .where(
        _face.c.photo_id == appearances.c.photo_id,
        _name.c.face_id == _face.c.id,
        _name.c.person_id == appearances.c.person_id,
        _name.c.confirmed,
        func.lower(func.coalesce(_name.c.certainty, "certain")).in_(
            ["certain", "sure", func.lower(appearances.c.certainty)]
        ),
    )
    .correlate_except(_face, _name)
)
_IS_PAGED = func.coalesce(appearances.c.source, "").contains(FOR_PAGE)
# For a row of `appearances` and one of `faces`: it is for that page, where no face has the name as surely.
WITHOUT_A_FACE_THERE = FOR_ITS_PAGE & ~_HAS_A_FACE.where(~_IS_PAGED | (_face.c.page == faces.c.page))
# For a row of `appearances`. It shows only while the photo, or a page that it is for, has no such face.
WITHOUT_A_FACE = ~_HAS_A_FACE | (
    _IS_PAGED
    & exists().where(faces.c.photo_id == appearances.c.photo_id, WITHOUT_A_FACE_THERE).correlate(appearances)
)

ITS_PAGE = (page_fields.c.photo_id == faces.c.photo_id) & (page_fields.c.page == func.abs(faces.c.page))

Ids: TypeAlias = Select[Any]


@dataclass
class Hits:
    """What one condition or word finds: some faces, and some photos and pages with all their faces."""

    faces: list[Ids] = field(default_factory=list)
    photos: list[Ids] = field(default_factory=list)
    pages: list[ColumnElement[bool]] = field(default_factory=list)  # Tests on a row of `page_fields`.
    overridden: str | None = None  # A field of the photos that does not hold on pages that have their own.
    negated: bool = False
    of_field: str | None = None  # The field that the first of `photos` tests, in `photo_fields`.

    def on_faces(self) -> ColumnElement[bool]:
        own = [~exists().where(ITS_PAGE, page_fields.c.field == self.overridden)] if self.overridden else []
        in_photos = [select(faces.c.id).where(faces.c.photo_id.in_(p), *own) for p in self.photos]
        on_pages = [select(faces.c.id).join(page_fields, ITS_PAGE).where(test) for test in self.pages]
        return self._among(faces, self.faces + in_photos + on_pages)

    def on_photos(self) -> ColumnElement[bool]:
        of_faces = [select(faces.c.photo_id).where(faces.c.id.in_(f)) for f in self.faces]
        of_pages = [select(page_fields.c.photo_id).where(test) for test in self.pages]
        return self._among(photos, self.photos + of_faces + of_pages)

    def _among(self, table: Table, found: list[Ids]) -> ColumnElement[bool]:
        # Set operations, because PostgreSQL answers OR and NOT IN over large subqueries row by row.
        found = [ids.correlate(None) for ids in found]
        return table.c.id.in_(
            except_(select(table.c.id).correlate(None), *found) if self.negated else union_all(*found)
        )


class Named(Hits):
    """Asked so often that it is read straight off the index, face by face."""

    def on_faces(self) -> ColumnElement[bool]:
        named = exists().where(names.c.face_id == faces.c.id).correlate(faces)
        return ~named if self.negated else named


def matching_faces(connection: Connection, where: Sequence[str] = (), text: str | None = None) -> Ids:
    """The ids of the faces that fit every condition and every word."""
    return select(faces.c.id).where(*(hits.on_faces() for hits in face_hits(connection, where, text)))


def face_hits(connection: Connection, where: Sequence[str], text: str | None) -> list[Hits]:
    """One for each condition and each word."""
    found = [
        Named([select(names.c.face_id)], negated=condition.negated)
        if condition.field == "person" and condition.sign in ("=", "!=") and not condition.value
        else _condition_hits(connection, condition)
        for condition in _conditions(where)
    ]
    return [*found, *_text_hits(connection, text)]


def matching_photos(connection: Connection, where: Sequence[str] = (), text: str | None = None) -> Ids:
    """The ids of the photos that fit, by their own record or by a face in them."""
    tests = [hits.on_photos() for hits in _text_hits(connection, text)]
    for condition in _conditions(where):
        hits = _condition_hits(connection, condition)
        if (
            condition.field in _PERSON and condition.value
        ):  # A photo shows them also if they are only said to be in it.
            hits.photos.append(
                select(appearances.c.photo_id).where(_is_person(connection, appearances, condition))
            )
        if condition.field == "appears" and condition.sign in ("=", "!="):  # Also in a photo with no face.
            said = _is_person(connection, appearances, condition)
            hits.photos.append(select(appearances.c.photo_id).where(said, WITHOUT_A_FACE))
        # "person=" wants an unnamed face, not the lack of a named one.
        if hits.negated and not (hits.photos or hits.pages):
            in_it = matching_faces(connection, [str(condition)]).where(faces.c.photo_id == photos.c.id)
            tests.append(in_it.exists())
        else:
            tests.append(hits.on_photos())
    return select(photos.c.id).where(*tests)


def people_with(pattern: str) -> list[Ids]:
    """The people whose name, aliases or fields fit a LIKE pattern over words."""
    named = select(people.c.id).where(people.c.words.like(pattern)).correlate(None)
    return [named, *(select(t.c.person_id).where(t.c.words.like(pattern)) for t in (aliases, person_fields))]


def patterns_of(text: str | None) -> list[str]:
    """A LIKE pattern for each word, "quoted phrase" or beginning* of a search."""
    terms = re.findall(r'["“”]([^"“”]*)["“”]|(\S+)', text or "")
    if len(terms) > MOST_TERMS or any(len(phrase + word) > 1000 for phrase, word in terms):
        raise WrongCall(f"A search may have {MOST_TERMS} words or phrases, of 1,000 characters each.")
    patterns = []
    for term in (phrase or word for phrase, word in terms):
        if (words := words_of(term)).strip():
            words = (
                words.strip() if UNSPACED.search(words) else words.rstrip() if term.endswith("*") else words
            )
            patterns.append(f"%{words}%")
    if terms and not patterns:
        raise WrongCall(f"There is no word to look for in {text!r}.")
    return patterns


def fields_in_use(
    connection: Connection, tables: Sequence[Table] = (person_fields, photo_fields, page_fields)
) -> list[str]:
    """The names of the free fields that some person, photo or page has."""
    found = set()
    for table in tables:
        # Each name is looked up in the index. DISTINCT would read every row.
        following, name = select(func.min(table.c.field)), ""
        while name := connection.scalar(following.where(table.c.field > name)) or "":
            found.add(name)
    return sorted(found)


def _conditions(where: Sequence[str]) -> list[Condition]:
    texts = [where] if isinstance(where, str) else where
    if len(texts) > MOST_TERMS:
        raise WrongCall(f"At most {MOST_TERMS} filters can be combined.")
    return [parse_condition(text) for text in texts]


def _text_hits(connection: Connection, text: str | None) -> Iterator[Hits]:
    for pattern in patterns_of(text):
        someone = union_all(*people_with(pattern))
        yield Hits(
            [select(names.c.face_id).where(names.c.person_id.in_(someone))],
            [
                select(appearances.c.photo_id).where(appearances.c.person_id.in_(someone)),
                select(photo_fields.c.photo_id).where(photo_fields.c.words.like(pattern)),
                photos_with_words(connection, pattern),
            ],
            [page_fields.c.words.like(pattern)],
        )


def _condition_hits(connection: Connection, condition: Condition) -> Hits:
    """A free field may share its name with something built in. Then either can fit."""
    hits = Hits(negated=condition.negated)
    for table in (person_fields, photo_fields):
        has_field = table.c.field == condition.field
        standard = PERSON_FIELDS if table is person_fields else PHOTO_FIELDS
        if condition.field in standard or connection.scalar(select(exists().where(has_field))):
            fitting = select(table.c[0]).where(has_field, value_fits(table, condition))
            if table is person_fields:
                hits.faces.append(select(names.c.face_id).where(names.c.person_id.in_(fitting)))
            else:
                hits.photos.append(fitting)
                hits.of_field = condition.field
    if connection.scalar(select(exists().where(has_field := page_fields.c.field == condition.field))):
        hits.pages.append(has_field & value_fits(page_fields, condition))
        hits.overridden = condition.field
    free = bool(hits.faces or hits.photos or hits.pages)
    if condition.field == "page":
        # A catalogue may have a field of this name, for the page of an album that a loose scan shows.
        if not free or all(map(as_id, [end for _, end in condition.bounds] or [condition.value])):
            of_several = select(faces.c.id).join(photos).where(photos.c.pages > 1 if free else true())
            hits.faces.append(of_several.where(number_fits(faces.c.page, condition)))
    elif condition.field in BUILT_IN:
        _add_built_in(connection, condition, hits)
    else:
        hits.faces += faces_shaped(condition, strict=not free)
    if hits.faces or hits.photos or hits.pages:
        return hits
    known = [*PERSON_FIELDS, *PHOTO_FIELDS, *fields_in_use(connection), *BUILT_IN, *shape_names()]
    meant = words_of(_OTHER_WORDS.get(condition.field, condition.field))
    for name in known:
        if name != condition.field and words_of(name) == meant:
            return _condition_hits(connection, replace(condition, field=name))
    near = difflib.get_close_matches(condition.field, dict.fromkeys(known), n=5, cutoff=0.5)
    near = near or ["person", *PHOTO_FIELDS]
    raise WrongCall(f"No record has a field {condition.field!r}. Did you mean {', '.join(near)}?")


def _add_built_in(connection: Connection, condition: Condition, hits: Hits) -> None:
    name, value = condition.field, condition.value
    named = select(names.c.face_id)
    if name in ("id", "photo_id"):
        table, found = (faces, hits.faces) if name == "id" else (photos, hits.photos)
        one = as_id(value) if condition.sign in ("=", "!=") else None
        found.append(
            select(table.c.id).where(number_fits(table.c.id, condition) if one is None else table.c.id == one)
        )
    elif condition.sign not in ("=", "!="):
        raise WrongCall(f"{name} can be asked for with = and !=, not with {condition.sign}.")
    elif name == "appears":
        said = _is_person(connection, appearances, condition)
        in_photo = select(faces.c.id).join(appearances, appearances.c.photo_id == faces.c.photo_id)
        hits.faces.append(in_photo.where(said, WITHOUT_A_FACE_THERE))
    elif name in _PERSON:
        hits.faces.append(named.where(_is_person(connection, names, condition)))
    elif name in ("folder", "file"):
        hits.photos.append(photos_at(connection, name, value))
    elif name == "marks":
        hits.faces.append(
            select(faces.c.id).where(
                faces.c.marks != "", faces.c.marks.contains(value.lower(), autoescape=True)
            )
        )
    elif name == "provisional":
        hits.faces.append(named.where(names.c.confirmed != _is_yes(condition)))
    elif name == "missing":
        has_file = exists().where(files.c.photo_id == photos.c.id, ~files.c.missing)
        hits.photos.append(select(photos.c.id).where(~has_file if _is_yes(condition) else has_file))
    elif name == "copies":
        sides = photo_links.c["photo_id", "other_id"]
        is_linked = or_(
            *(exists().where(side == photos.c.id, photo_links.c.kind == "copy") for side in sides)
        )
        hits.photos.append(select(photos.c.id).where(is_linked if _is_yes(condition) else ~is_linked))
    else:
        hits.faces.append(named.where(_GROUNDS[name] == value if value else _GROUNDS[name].is_not(None)))


def _is_yes(condition: Condition) -> bool:
    if condition.value.lower() not in ("yes", "no", "true", "false"):
        raise WrongCall(f"{condition.field} is yes or no.")
    return condition.value.lower() in ("yes", "true")


def _is_person(connection: Connection, table: Table, condition: Condition) -> ColumnElement[bool]:
    value = condition.value
    if not value:
        return table.c.person_id.in_(select(aliases.c.person_id)) if condition.field == "alias" else true()
    if condition.field == "person_id" or (value.startswith("#") and as_id(value)):
        if (number := as_id(value)) is None:
            raise WrongCall(f"person_id needs an id, not {value!r}.")
        return table.c.person_id == (current_id(connection, number) or 0)
    fitting = people_called(connection, value) or people_spelled_like(connection, value)
    return table.c.person_id == (only_one(connection, value, fitting) or 0)


def photos_with_words(connection: Connection, pattern: str) -> Select[Any]:
    """Of a folder that was added, only its own name counts: what is above it says nothing of the photos."""
    roots = [i for i, name in _root_names(connection).items() if pattern.strip("%") in words_of(name)]
    return select(files.c.photo_id).where(or_(files.c.words.like(pattern), files.c.folder_id.in_(roots)))


def photos_at(connection: Connection, part: str, value: str) -> Select[Any]:
    """The photos in a folder of this name, or in a file of this name, with or without its extension."""
    wanted, roots = value.replace("\\", "/").strip("/"), _root_names(connection)
    by_root = [i for i, name in roots.items() if part == "folder" and words_of(name) == words_of(wanted)]
    # The words narrow it down quickly. They know no case or accents, but also not where a folder's name ends.
    near = select(files.c.photo_id, files.c.folder_id, files.c.path).where(
        files.c.words.like(f"%{words_of(PurePath(wanted).name)}%")
    )

    @cache  # Each folder is tried once, however many files it holds.
    def fits(folder_id: int, inner: str) -> bool:
        path = PurePath(roots[folder_id], inner)
        wholes = (path, *path.parents) if part == "folder" else (path, path.parent / path.stem)
        return any(_ends_with(whole, wanted) for whole in wholes)

    found = {
        photo_id
        for photo_id, folder_id, path in connection.execute(near)
        if fits(folder_id, dirname(path) if part == "folder" else path)  # noqa: PTH120
    }
    # Written into the statement, since there may be too many to bind.
    listed: BindParameter[Any] = bindparam(None, sorted(found), expanding=True, literal_execute=True)
    return select(files.c.photo_id).where(or_(files.c.photo_id.in_(listed), files.c.folder_id.in_(by_root)))


def _ends_with(path: PurePath, ending: str) -> bool:
    parts = ending.split("/")
    return list(map(words_of, path.parts[-len(parts) :])) == list(map(words_of, parts))


def _root_names(connection: Connection) -> dict[int, str]:
    return {root.id: PurePath(root.path).name for root in connection.execute(select(folders))}
