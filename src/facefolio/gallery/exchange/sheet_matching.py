"""Which of the gallery's photos and people a sheet's `file`, `person` and `person_id` mean."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from difflib import SequenceMatcher
from itertools import takewhile
from pathlib import PurePath

from sqlalchemy import Connection, func, select

from facefolio.errors import WrongCall
from facefolio.gallery.db.files import located
from facefolio.gallery.db.tables import names, sheet_ids
from facefolio.gallery.exchange.sheet_rows import Entry, SheetPerson
from facefolio.gallery.records.dates import Span, parse_date
from facefolio.gallery.records.journal import Step
from facefolio.gallery.records.people import (
    create_person,
    current_id,
    formerly_called,
    names_of,
    people_called,
    rename_person,
)
from facefolio.gallery.records.text import as_id, plain

_ALIKE = 0.7  # Two spellings of a name share this much.


class PhotoFinder:
    """Finds a photo by a relative or full path, a name, or a name without its extension."""

    def __init__(self, connection: Connection, wanted: Iterable[str]) -> None:
        last_parts = {plain(parts[-1]) for text in wanted if (parts := _parts(text))}
        self._alike: dict[str, str | None] = dict.fromkeys(map(_bare, last_parts))
        self._files: dict[str, list[tuple[int, tuple[str, ...], int, bool]]] = defaultdict(list)
        for row in connection.execute(located, execution_options={"yield_per": 10_000}):
            name = row.path.rpartition("/")[2]
            if (bare := _bare(name)) in self._alike:
                self._alike[bare] = row.path
            for key in last_parts.intersection((plain(name), plain(_stem(name)))):
                self._files[key].append(
                    (
                        row.photo_id,
                        _parts(str(PurePath(row.folder, row.path))),
                        row.path.count("/") + 1,
                        not row.replaced,
                    )
                )

    def photos_for(self, text: str) -> dict[int, str]:
        """The photos that fit best, each with its path below the folder that was added."""
        wanted = _parts(text)
        fits: dict[tuple[bool, ...], dict[int, str]] = defaultdict(dict)
        for photo_id, parts, depth, has_path in self._files.get(plain(wanted[-1]), []) if wanted else []:
            above = zip(reversed(wanted[:-1]), reversed(parts[:-1]), strict=False)
            shared = 1 + len(list(takewhile(lambda pair: plain(pair[0]) == plain(pair[1]), above)))
            # A path from another machine has other folders above, but must hold the added folder's name.
            if shared == len(wanted) or shared > depth:
                whole_name = plain(wanted[-1]) == plain(parts[-1])
                rank = (
                    shared == len(wanted),
                    whole_name,
                    whole_name and len(wanted) == depth,
                    wanted == parts[-len(wanted) :],
                    has_path,
                )
                fits[rank][photo_id] = "/".join(parts[-depth:])
        return fits[max(fits)] if fits else {}

    def nearest(self, text: str) -> str | None:
        """A file that differs only in its folder, its extension, or the zeros that spreadsheets drop."""
        return self._alike.get(_bare(parts[-1])) if (parts := _parts(text)) else None


def _bare(name: str) -> str:
    return _stem(name).casefold().lstrip("0")


def _parts(text: str) -> tuple[str, ...]:
    path = unicodedata.normalize("NFC", text).replace("\\", "/")
    return tuple(part.strip() for part in path.split("/") if part not in ("", ".", ".."))


def _stem(name: str) -> str:
    return name.rpartition(".")[0] or name


class PersonFinder:
    """A `person_id` may be this gallery's, or any label of the sheet's own that keeps namesakes apart.

    So an id counts as the gallery's only if the name beside it agrees, or that person is at the row's place.
    """

    def __init__(self, step: Step, people: Iterable[SheetPerson]) -> None:
        self._step = step
        self._settled: dict[tuple[str, str], int] = {}
        self._births: dict[tuple[str, str], tuple[int, Span]] = {}  # The first row that gives one.
        self._ids_of_name: dict[str, set[str]] = defaultdict(set)
        self._names_of_id: dict[str, Counter[str]] = defaultdict(Counter)
        for name, sheet_id in (given.key for given in people if given.sheet_id):
            self._ids_of_name[name].add(sheet_id)
            self._names_of_id[sheet_id][name] += 1

    def find(self, given: SheetPerson, present: list[int]) -> int | None:
        """The person, or None if they are new. `present` holds whoever is known at the row's place."""
        connection = self._step.connection
        if given.key in self._settled:
            return self._settled[given.key]
        if given.sheet_id:
            return self._by_id(given, given.sheet_id, present)
        fitting = people_called(connection, given.name or "")
        here = [person for person in fitting if person in present]
        fitting = here or formerly_called(connection, given.name or "", present) or fitting
        if len(fitting) > 1:
            raise WrongCall(f"{given.name!r} fits the people with the ids {fitting}; add a person_id column")
        return fitting[0] if fitting else None

    def correct_name(self, given: SheetPerson, present: list[int]) -> str | None:
        """Rename a person whose name was corrected in an exported sheet. Returns the name that they had."""
        connection, person_id = self._step.connection, self._own(given.sheet_id or "")
        if not (given.name and given.sheet_id and person_id) or person_id not in present:
            return None
        if people_called(connection, given.name) or formerly_called(connection, given.name, [person_id]):
            return None
        old, rows = names_of(connection, person_id)[0], self._names_of_id[given.sheet_id]
        is_alike = SequenceMatcher(None, plain(old), given.key[0]).ratio() >= _ALIKE
        if len(rows.keys() - {""}) > 1:
            if is_alike:  # A spelling, or a sister?
                raise WrongCall(
                    f"other rows give #{person_id} another name; correct it in all of them, "
                    "or empty the person_id of a row that means someone else"
                )
            return None
        # Quite another name may be meant for these faces alone.
        named = connection.execute(select(func.count()).where(names.c.person_id == person_id)).scalar_one()
        if not is_alike and rows.total() < named:
            return None
        rename_person(self._step, person_id, given.name)
        return old

    def check_birth(self, given: SheetPerson, entry: Entry) -> None:
        """Without an id, one name with two births is most likely two people."""
        if given.sheet_id or not (born := parse_date(entry.cells.get("person.born", ""))):
            return
        number, first = self._births.setdefault(given.key, (entry.number, born))
        if born.last < first.first or first.last < born.first:
            raise WrongCall(
                f"row {number} gives {given.name!r} another birth; for namesakes, add a person_id column"
            )

    def settle(self, given: SheetPerson, person_id: int | None) -> int:
        """Note who a given turned out to be, making the person if they are new."""
        person_id = person_id or create_person(self._step, given.name or "")
        if given.sheet_id and given.key not in self._settled:
            self._settled[given.key] = person_id
            if self._own(given.sheet_id) != person_id:
                self._step.put(sheet_ids, person_id=person_id, sheet_id=given.sheet_id)
        return person_id

    def _by_id(self, given: SheetPerson, sheet_id: str, present: list[int]) -> int | None:
        connection = self._step.connection
        labelled = list(
            connection.scalars(select(sheet_ids.c.person_id).where(sheet_ids.c.sheet_id == sheet_id))
        )
        own = [person] if (person := self._own(sheet_id)) else []
        if given.name is None:
            if len(meant := set(labelled or own)) != 1:
                raise WrongCall(f"the person_id {sheet_id!r} fits {len(meant)} people; add the name")
            return meant.pop()
        if renamed := formerly_called(connection, given.name, [p for p in labelled + own if p in present]):
            return renamed[0]
        ids = self._ids_of_name[given.key[0]]
        taken = {self._settled.get((given.key[0], other)) for other in ids}
        called = [person for person in people_called(connection, given.name) if person not in taken]
        here = [person for person in called if person in present]
        for choice in (
            [p for p in labelled + own if p in here],
            [p for p in labelled + own if p in called],
            here,
        ):
            if choice:
                return choice[0]
        # A lone person of that name is meant, unless this sheet or an earlier one knows a namesake.
        known_otherwise = select(sheet_ids.c.sheet_id).where(sheet_ids.c.person_id.in_(called))
        return called[0] if len(called) == len(ids) == 1 and not connection.scalar(known_otherwise) else None

    def _own(self, sheet_id: str) -> int | None:
        return current_id(self._step.connection, as_id(sheet_id) or 0)
