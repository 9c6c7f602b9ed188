"""Which of the gallery's photos and people a sheet's `file`, `person` and `person_id` mean."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from itertools import takewhile
from pathlib import PurePath

from sqlalchemy import Connection, select

from facefolio.errors import WrongCall
from facefolio.gallery.db.files import located
from facefolio.gallery.db.tables import sheet_ids
from facefolio.gallery.exchange.sheet_rows import Entry, Sitter
from facefolio.gallery.records.dates import Span, parse_date
from facefolio.gallery.records.journal import Step
from facefolio.gallery.records.people import create_person, current_id, people_called
from facefolio.gallery.records.text import as_id, plain


class Locator:
    """Finds a photo by a relative or full path, a name, or a name without its extension."""

    def __init__(self, connection: Connection, wanted: Iterable[str]) -> None:
        last_parts = {plain(parts[-1]) for text in wanted if (parts := _parts(text))}
        self._alike: dict[str, str | None] = dict.fromkeys(map(_bare, last_parts))
        self._files: dict[str, list[tuple[int, tuple[str, ...], int]]] = defaultdict(list)
        for row in connection.execute(located, execution_options={"yield_per": 10_000}):
            name = row.path.rpartition("/")[2]
            if (bare := _bare(name)) in self._alike:
                self._alike[bare] = row.path
            for key in last_parts.intersection((plain(name), plain(_stem(name)))):
                self._files[key].append(
                    (row.photo_id, _parts(str(PurePath(row.folder, row.path))), row.path.count("/") + 1)
                )

    def photos_for(self, text: str) -> dict[int, str]:
        """The photos that fit best, each with its path below the folder that was added."""
        wanted = _parts(text)
        fits: dict[tuple[bool, ...], dict[int, str]] = defaultdict(dict)
        for photo_id, parts, depth in self._files.get(plain(wanted[-1]), []) if wanted else []:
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


class Sitters:
    """A `person_id` may be this gallery's, or any label of the sheet's own that keeps namesakes apart.

    So an id counts as the gallery's only if the name beside it agrees.
    """

    def __init__(self, step: Step, sitters: Iterable[Sitter]) -> None:
        self._step = step
        self._settled: dict[tuple[str, str], int] = {}
        self._births: dict[tuple[str, str], tuple[int, Span]] = {}  # The first row that gives one.
        self._ids_of_name: dict[str, set[str]] = defaultdict(set)
        for name, sheet_id in (sitter.key for sitter in sitters if sitter.sheet_id):
            self._ids_of_name[name].add(sheet_id)

    def find(self, sitter: Sitter, present: list[int]) -> int | None:
        """The person, or None if they are new. `present` holds whoever is known at the row's place."""
        connection = self._step.connection
        if sitter.key in self._settled:
            return self._settled[sitter.key]
        if sitter.sheet_id:
            return self._by_id(sitter, sitter.sheet_id, present)
        fitting = people_called(connection, sitter.name or "")
        fitting = [person for person in fitting if person in present] or fitting
        if len(fitting) > 1:
            raise WrongCall(f"{sitter.name!r} fits the people with the ids {fitting}; add a person_id column")
        return fitting[0] if fitting else None

    def check_birth(self, sitter: Sitter, entry: Entry) -> None:
        """Without an id, one name with two births is most likely two people."""
        if sitter.sheet_id or not (born := parse_date(entry.cells.get("person.born", ""))):
            return
        number, first = self._births.setdefault(sitter.key, (entry.number, born))
        if born.last < first.first or first.last < born.first:
            raise WrongCall(
                f"row {number} gives {sitter.name!r} another birth; for namesakes, add a person_id column"
            )

    def settle(self, sitter: Sitter, person_id: int | None) -> int:
        """Note who a sitter turned out to be, making the person if they are new."""
        person_id = person_id or create_person(self._step, sitter.name or "")
        if sitter.sheet_id and sitter.key not in self._settled:
            self._settled[sitter.key] = person_id
            if self._own(sitter.sheet_id) != person_id:
                self._step.put(sheet_ids, person_id=person_id, sheet_id=sitter.sheet_id)
        return person_id

    def _by_id(self, sitter: Sitter, sheet_id: str, present: list[int]) -> int | None:
        connection = self._step.connection
        labelled = list(
            connection.scalars(select(sheet_ids.c.person_id).where(sheet_ids.c.sheet_id == sheet_id))
        )
        own = [person] if (person := self._own(sheet_id)) else []
        if sitter.name is None:
            if len(meant := set(labelled or own)) != 1:
                raise WrongCall(f"the person_id {sheet_id!r} fits {len(meant)} people; add the name")
            return meant.pop()
        ids = self._ids_of_name[sitter.key[0]]
        taken = {self._settled.get((sitter.key[0], other)) for other in ids}
        called = [person for person in people_called(connection, sitter.name) if person not in taken]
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
