"""What a spreadsheet's headers mean, and what one row says: about which photo, where in it, of whom."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace

from facefolio.errors import WrongCall
from facefolio.faces.face import Box
from facefolio.gallery.db.packing import Place
from facefolio.gallery.records.fields import PHOTO_FIELDS
from facefolio.gallery.records.text import (
    as_id,
    clean_name,
    clean_value,
    field_name,
    is_name,
    listed,
    plain,
    without_doubt,
)

# In the order in which `export` writes them.
RESERVED = (
    "file",
    "page",
    "box",
    "person",
    "person_id",
    "aliases",
    "name_source",
    "named_by",
    "certainty",
    "sha256",
)
IGNORED = "-"

_SYNONYMS = {
    "file": "filename, file name, file path, filepath, path",
    "person": "people, persons, sitter, person name",
    "person_id": "personid",
    "aliases": "alias, aka, also known as",
}
_PERSONAL = re.compile(
    r"born|died|(birth|death)( ?(date|year|place))?|(date|year|place) of (birth|death)|maiden name|occupation"
)
_MEANINGS = {name.replace("_", " "): name for name in RESERVED} | {
    synonym: meaning for meaning, synonyms in _SYNONYMS.items() for synonym in synonyms.split(", ")
}
_AND = r",? (?:and|&) "
_FORMULA = re.compile(r"'*[=+\-@＝＋－＠]")


def meaning_of(header: str) -> str:
    """A reserved column, `person.FIELD`, `photo.FIELD`, or a bare field whose owner the rows will show."""
    name = field_name(header)
    spaced = " ".join(re.split(r"[\s_-]+", name.rstrip(":* ")))
    return f"person.{name}" if _PERSONAL.fullmatch(spaced) else _MEANINGS.get(spaced, name)


def meanings_of(labels: list[str], mapping: Mapping[str, str]) -> list[str]:
    """Of a whole header. Beside a real `file` column, one called `path` is just a field."""
    meanings = [mapping.get(label) or meaning_of(label) for label in labels]
    outright = [label for label, meaning in mapping.items() if meaning == "file"] or {"file"} & {*labels}
    return [
        f"photo.{label}" if meaning == "file" and outright and label not in outright else meaning
        for label, meaning in zip(labels, meanings, strict=True)
    ]


def header_for(owner: str, field: str) -> str:
    """The shortest header that `import` reads as this field of a `person` or a `photo`."""
    full = f"{owner}.{field}"
    plain = (
        owner == "photo"
        and meaning_of(field) == field not in RESERVED
        and not field.startswith(("person.", "photo."))
    )
    return field if plain or meaning_of(field) == full else full


def escape_formula(text: str) -> str:
    """Spreadsheets run a cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{text}" if _FORMULA.match(text) else text


def unescape_formula(text: str) -> str:
    return text.removeprefix("'") if _FORMULA.match(text) else text


@dataclass(frozen=True)
class SheetRow:
    number: int
    cells: dict[str, str]  # By meaning, without the empty ones.
    fault: str | None = None


@dataclass(frozen=True)
class SheetPerson:
    """A person as a sheet gives them. With neither name nor id, someone whom it calls unknown."""

    name: str | None
    sheet_id: str | None = None
    certainty: str | None = None  # If the name has a question mark.

    @property
    def key(self) -> tuple[str, str]:
        return plain(self.name or ""), self.sheet_id or ""

    @property
    def known(self) -> bool:
        return any(self.key)


@dataclass(frozen=True, eq=False)
class Entry:
    number: int
    photo_id: int
    place: Place | None
    people: tuple[SheetPerson, ...]
    cells: dict[str, str]

    def fields_of(self, owner: str, personal: set[str]) -> dict[str, str]:
        """The fields of the `photo` or of the `person`, given which bare columns are about people."""
        fields = {}
        for column, value in self.cells.items():
            prefix, _, rest = column.partition(".")
            if prefix in ("person", "photo") and rest:
                if prefix == owner:
                    fields[rest] = value
            elif column not in RESERVED and (column in personal) == (owner == "person"):
                fields[column] = value
        return fields


def entry_of(row: SheetRow, photo_id: int) -> Entry:
    """Raises WrongCall for a cell that cannot be what its column says."""
    cells = {column: value for column, cell in row.cells.items() if (value := clean_value(cell))}
    if "box" not in cells:
        page_as_field = {"photo.page": cells["page"]} if "page" in cells else {}
        return Entry(row.number, photo_id, None, _people(cells), cells | page_as_field)
    page = as_id(_whole(cells.get("page", "1")))
    if not page:
        raise WrongCall(f"the page {cells['page']!r} is not a number from 1 up")
    return Entry(row.number, photo_id, Place(page, _box(cells["box"])), _people(cells), cells)


def personal_columns(entries: list[Entry]) -> set[str]:
    """A bare column is about people if it differs within some photo, but never within one person."""
    by_photo: dict[tuple[str, object], set[str]] = defaultdict(set)
    by_person: dict[tuple[str, object], set[str]] = defaultdict(set)
    for entry in entries:
        for column, value in entry.cells.items():
            if column not in RESERVED and column not in PHOTO_FIELDS:
                by_photo[column, entry.photo_id].add(value)
                by_person[column, tuple(s.key for s in entry.people if s.known) or entry].add(value)
    varying = [
        {column for (column, _), values in groups.items() if len(values) > 1}
        for groups in (by_photo, by_person)
    ]
    return varying[0] - varying[1]


def _people(cells: dict[str, str]) -> tuple[SheetPerson, ...]:
    text, sheet_id = cells.get("person", ""), _whole(cells.get("person_id", "")).removeprefix("#")
    if is_name(sheet_id):
        return (replace(_person(clean_name(text)), sheet_id=sheet_id),)
    people = [given for part in listed(text) for given in _people_in(part)]
    return tuple({given.key: given for given in people}.values())


def _people_in(text: str) -> list[SheetPerson]:
    """'Ann Lee, Bo Day' is two people, and 'Lee, Ann' one.

    'Mr and Mrs Lee' cannot be parted. It stays whole, with an unknown companion, so that it names no face.
    """
    parts = re.split(rf"{_AND}|, ", text)
    if all(" " in part.strip() or not is_name(part) for part in parts):
        return list(map(_person, parts))
    return [_person(text), SheetPerson(None)] if re.search(_AND, text) else [_person(text)]


def _person(text: str) -> SheetPerson:
    name, certainty = without_doubt(text)
    return SheetPerson(name if is_name(name) else None, None, certainty)


def _box(text: str) -> Box:
    numbers = [part for part in re.split(r"[\s,;()\[\]]+", text) if part]
    if len(numbers) == 4 and all(re.fullmatch(r"-?[0-9]{1,7}(\.[0-9]*)?", part) for part in numbers):
        box = Box(*(round(float(part)) for part in numbers))
        if box.w > 1 and box.h > 1:
            return box
    raise WrongCall(
        f"the box {text[:40]!r} is not x, y, width and height in pixels. "
        "For another kind of box: --column box=photo.box"
    )


def _whole(text: str) -> str:
    """Programs that hold a column with gaps as fractions write 7 as 7.0."""
    return re.sub(r"^([0-9]+)\.0+$", r"\1", text)
