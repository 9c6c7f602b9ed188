"""What one row of a spreadsheet says: about which photo, where in it, of whom."""

import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache

from facefolio.errors import WrongCall
from facefolio.faces.face import Box
from facefolio.gallery.db.packing import Place
from facefolio.gallery.exchange.sheet_headers import RESERVED
from facefolio.gallery.names.cells import (
    Column,
    SheetPerson,
    people_in_cell,
    person_with_id,
)
from facefolio.gallery.names.name_evidence import Evidence
from facefolio.gallery.records.fields import PHOTO_FIELDS
from facefolio.gallery.records.namesakes import life_in_name
from facefolio.gallery.records.text import (
    as_id,
    clean_value,
    is_name,
)

_FORMULA = re.compile(r"'*[=+\-@＝＋－＠]")
_NO_VALUE = re.compile(r"[-–—]+|n/a", re.IGNORECASE)
_IN_ONE_PHOTO = re.compile(r"\b(?:position|row|age|seat|order)\b")  # So no field of the person.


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
    about_people: bool = False  # Its sheet has no `file` column.
    in_name_columns: bool = False  # Such as First name and Last name.
    column: Column = field(default_factory=Column)
    # Each name that has columns of its own, as `person 2` has `born 2`, with what they mean.
    numbered: tuple[tuple[str, dict[str, str]], ...] = ()


@dataclass(frozen=True, eq=False)
class Entry:
    number: int
    photo_id: int  # 0 in a sheet of people, and until the photo is found.
    place: Place | None
    people: tuple[SheetPerson, ...]
    cells: dict[str, str]
    is_back: bool = False  # The back of a print takes the row's fields, and shows nobody.
    page: int | None = None  # The page that it tells of, in a photo that has several.

    def fields_of(self, owner: str, personal: set[str]) -> dict[str, str]:
        """The fields of the `photo`, `page` or `person`, given which bare columns are about people."""
        # A sheet that `export` wrote names the owner of each page's field.
        pictured = "page" if self.page and "sha256" not in self.cells else "photo"
        fields = {}
        for column, value in self.cells.items():
            prefix, _, rest = column.partition(".")
            if prefix in ("person", "photo", "page") and rest:
                if prefix == owner:
                    fields[rest] = value
            elif column not in RESERVED and owner == ("person" if column in personal else pictured):
                fields[column] = value
        return {name: value for name, value in fields.items() if not _NO_VALUE.fullmatch(value)}

    def about(self, given: SheetPerson) -> "Entry":
        """As a row with this person alone, if they have columns of their own."""
        return replace(self, people=(given,), cells=dict(given.cells)) if given.cells else self

    def with_life_dates(self, given: SheetPerson) -> "Entry | None":
        """For 'Lee, Ann, 1840-1912', as libraries write it: a row with her bare name, `born` and `died`."""
        name, dates = life_in_name(given.name or "")
        if given.sheet_id or not dates:
            return None
        cells = {f"person.{what}": date for what, date in dates.items()}
        return replace(self, people=(replace(given, name=name),), cells=cells)

    def in_photo(self, photo_id: int, pages: int) -> "Entry":
        """Beside a photo with one page, a `page` without a box is a field: the page of an album."""
        has_own_fields = any(column.startswith("page.") for column in self.cells)
        if "page" not in self.cells and has_own_fields:
            raise WrongCall("the row has a field of a page, but no `page`")
        if "page" in self.cells and (pages > 1 or has_own_fields):
            return replace(self, photo_id=photo_id, page=_page(self.cells))
        as_field = {"photo.page": self.cells["page"]} if "page" in self.cells and not self.place else {}
        return replace(self, photo_id=photo_id, cells=self.cells | as_field)


def entry_of(row: SheetRow) -> Entry:
    """Raises WrongCall for a cell that cannot be what its column says."""
    cells = {column: value for column, cell in row.cells.items() if (value := clean_value(cell))}
    place = Place(_page(cells), _box(cells["box"])) if "box" in cells else None
    people = list(_people(cells, row))
    for text, meanings in row.numbered:
        alone = {"person": clean_value(text), "person_id": cells.get("person_id", "") if text else ""}
        named = [given.key for given in _people(alone, row) if given.known]
        filled = {column: cells.pop(column) for column in meanings if column in cells}
        if len(named) != 1 or not (given := next((p for p in people if p.key == named[0]), None)):
            cells |= {f"photo.{column.removeprefix('person.')}": cell for column, cell in filled.items()}
        else:
            own = tuple((meanings[column], cell) for column, cell in filled.items())
            if given.cells not in ((), own):
                raise WrongCall(f"{given.name!r} stands twice; give namesakes a row and a person_id each")
            people[people.index(given)] = replace(given, cells=own)
    return Entry(row.number, 0, place, tuple(people), cells)


def knowing_names(rows: list[SheetRow], in_gallery: Callable[[str], bool]) -> list[SheetRow]:
    """So that unusual words count as a name if the gallery has it, or another row shows it to be one."""
    by_text = defaultdict(list)
    for row in rows:
        by_text[row.cells.get("person")].append(row)

    @cache
    def is_known(name: str) -> bool:
        with suppress(WrongCall):
            if any(given.name == name for row in by_text[name] for given in entry_of(row).people):
                return True
        return in_gallery(name)

    return [replace(row, column=replace(row.column, is_known=is_known)) for row in rows]


def personal_columns(entries: list[Entry]) -> set[str]:
    """A bare column is about people if it differs within some photo, but never within one person."""
    by_photo: dict[tuple[str, object], set[str]] = defaultdict(set)
    by_person: dict[tuple[str, object], set[str]] = defaultdict(set)
    for entry in entries:
        for column, value in entry.cells.items():
            if column not in RESERVED and column not in PHOTO_FIELDS and not _IN_ONE_PHOTO.search(column):
                by_photo[column, (entry.photo_id, entry.page)].add(value)
                by_person[column, tuple(s.key for s in entry.people if s.known) or entry].add(value)
    varying = [
        {column for (column, _), values in groups.items() if len(values) > 1}
        for groups in (by_photo, by_person)
    ]
    return varying[0] - varying[1]


def _people(cells: dict[str, str], row: SheetRow) -> tuple[SheetPerson, ...]:
    text, sheet_id = cells.get("person", ""), whole_number(cells.get("person_id", "")).removeprefix("#")
    if is_name(sheet_id):
        if ";" in text and "sha256" not in cells:
            raise WrongCall(f"one person_id cannot stand for {text[:60]!r}; give each person a row")
        return (person_with_id(text, sheet_id),)
    has_life = bool(cells.keys() & {"person.born", "person.died"})
    is_one = has_life or row.about_people or row.in_name_columns
    people = people_in_cell(text, row.column, Evidence.PLACE if is_one else Evidence.EITHER)
    is_pair = len(people) == 2 and ", ".join(given.name or "" for given in people) == text
    if is_pair and has_life:
        raise WrongCall(
            f"{text!r} reads as two people, but the row has one person's dates. "
            "For one person, add a person_id or leave out the comma; for two, use a semicolon"
        )
    return people


def _page(cells: dict[str, str]) -> int:
    if not (page := as_id(whole_number(cells.get("page", "1")))):
        raise WrongCall(f"the page {cells['page']!r} is not a number from 1 up")
    return page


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


def whole_number(text: str) -> str:
    """Programs that hold a column with gaps as fractions write 7 as 7.0."""
    return re.sub(r"^([0-9]+)\.0+$", r"\1", text)
