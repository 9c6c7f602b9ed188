"""Who may be alive: by their own dates or, failing those, by their photos' and their relatives'."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from functools import cache
from itertools import groupby
from typing import Any

from sqlalchemy import Connection, func, literal, select, union_all

from facefolio.gallery.db.tables import (
    aliases,
    appearances,
    changes,
    faces,
    names,
    page_fields,
    people,
    person_fields,
    photo_fields,
    relations,
)
from facefolio.gallery.mentions.known_names import OF_SOMEONE, Likeness, Names, name_words
from facefolio.gallery.records.dates import EARLIEST, parse_date
from facefolio.gallery.records.people import IN_USE, IS_PROVISIONAL
from facefolio.gallery.records.text import SURE, is_name, sureness, words_of

_Page = tuple[int, int]  # A photo and its page, or 0 for all of it.

# In years.
LONGEST_LIFE = 110
RECENT = 70  # Whoever is in a photo of these last years may well be alive.
_GENERATION = 30
_USUAL_LIFE = 75

_BIRTH = (
    "born",
    "baptised",
    "baptized",
    "christened",
    "birth",
    "birth date",
    "birth year",
    "birthdate",
    "birthday",
    "year of birth",
    "date of birth",
    "dob",
)
_LEAST_AGE = dict.fromkeys(_BIRTH, 0) | {"married": 15}  # At the date in each of these fields.
_DEATH = "died", "buried", "death", "death date", "death year", "date of death", "year of death"
_PLACES_OF_DEATH = "place of death", "place of burial"
_LIFE = (*_LEAST_AGE, *_DEATH, *_PLACES_OF_DEATH, "living")
_STILL_LIVING = {"living", "alive", "private"}  # What family trees put in place of their dates.
_LAST_KNOWN = re.compile(r" (?:alive|living|lebte?|still|last|fl|not|aft|after(?! an? )) ")
_SHORT_DATE = re.compile(
    r"(?:\d\d?[./-]\d\d?[./-]|(?i:xmas|christmas|easter|spring|summer) '?|[^\d']*')(\d\d)"
)
_YES = {"y", "yes", "true", "dead", "deceased"}


def may_be_alive(fields: Mapping[str, str]) -> bool | None:
    """By a person's fields. None if they have no dates."""
    said = {name: words_of(value).strip() for name, value in fields.items()}
    if said.get("living") in ("y", "yes", "true") or {said.get("born"), said.get("died")} & _STILL_LIVING:
        return True
    has_died = any(said.get(name) in _YES or _year_of_death(fields.get(name, "")) for name in _DEATH)
    has_died |= said.get("living") in ("n", "no", "false")
    if has_died or any(is_name(fields.get(name, "")) for name in _PLACES_OF_DEATH):
        return False
    if (born := _born_by(fields)) is not None:
        return date.today().year - born <= LONGEST_LIFE
    return _tell_of_recent_years([fields.get("died", "")]) or None  # They were last known to be alive then.


def _year_of_death(text: str) -> int | None:
    """None for "after 2010" and "alive in 2010", and for a year that has not come."""
    year = last_year(text)
    return year if year and year <= date.today().year and not _LAST_KNOWN.search(words_of(text)) else None


def last_year(text: str) -> int | None:
    """The latest year that a date allows, or that any other text holds."""
    if text and (span := parse_date(text)):
        return date.fromordinal(span.last).year
    return max(_years_in(text), default=None)


def _tell_of_recent_years(texts: Iterable[str]) -> bool:
    """As "School trip, 2004" does, and "Taken in 1890, given in 2004" does not."""
    now = date.today().year
    years = [year for text in texts for year in _years_in(text) if year <= now]
    return bool(years) and min(years) >= now - LONGEST_LIFE and max(years) >= now - RECENT


def _years_in(text: str) -> list[int]:
    """The year of 12/5/85 or Xmas 85 is taken for the last such year."""
    if short := _SHORT_DATE.fullmatch(text):
        return [date.today().year - (date.today().year - int(short[1])) % 100]
    return [*map(int, re.findall(r"(?<!\d)[12]\d{3}(?!\d)", text))]


class Living:
    """The gallery's people who may be alive, and the others. With `publish`, nobody is."""

    def __init__(self, connection: Connection, publish: bool) -> None:
        self._lives: dict[int, dict[str, str]] = defaultdict(dict)
        dates = select(*person_fields.c["person_id", "field", "value"])
        for person_id, field, value in connection.execute(dates.where(person_fields.c.field.in_(_LIFE))):
            self._lives[person_id][field] = value
        alive = {person_id: may_be_alive(fields) for person_id, fields in self._lives.items()}
        self.dated = {person_id for person_id, verdict in alive.items() if verdict is not None}
        self.provisional = set(connection.scalars(select(people.c.id).where(IS_PROVISIONAL)))
        self._born_from = cache(self._earliest_birth)
        self.ids: set[int] = set()
        self.spouses: dict[int, set[int]] = defaultdict(set)
        self.names = self.others = Names(())
        if publish:
            return
        named: dict[int, str] = dict(connection.execute(select(*people.c["id", "name"]).where(IN_USE)).all())
        undated = named.keys() - self.dated
        born_by, in_recent = self._seen_in_photos(connection)
        links = connection.execute(select(*relations.c["person_id", "relative_id", "kind"])).all()
        for one, other, kind in links:
            if kind == "spouse":
                self.spouses[one].add(other)
                self.spouses[other].add(one)
        guessed, oldest = self._births_by_relatives(links), date.today().year - LONGEST_LIFE
        self.ids = {person_id for person_id, verdict in alive.items() if verdict} | {
            person_id
            for person_id in undated
            if born_by.get(person_id, oldest) >= oldest
            and (person_id in in_recent or guessed.get(person_id, 0) >= oldest)
        }
        if self.ids:
            self._read_names(
                connection, named, {i: born_by.get(i, guessed.get(i)) for i in undated - self.ids}
            )

    def was_unborn(self, person_id: int, year: int | None) -> bool:
        return year is not None and year < self._born_from(person_id)

    def _earliest_birth(self, person_id: int) -> int:
        born = parse_date(self._lives[person_id].get("born", ""))
        first = date.fromordinal(born.first if born else EARLIEST).year
        return max(first, date.today().year - LONGEST_LIFE)

    def _read_names(
        self, connection: Connection, named: Mapping[int, str], undated: Mapping[int, int | None]
    ) -> None:
        """`undated` has the others without dates, each with a year by which they seem to have been born."""
        known_as = [*named.items(), *map(tuple, connection.execute(select(*aliases.c["person_id", "alias"])))]
        renamed = select(*changes.c["person_id", "before"]).where(
            changes.c.table_name == people.name, changes.c.before.is_not(None)
        )
        former = [(person_id, row["name"]) for person_id, row in connection.execute(renamed)]

        def of_the_living() -> Iterator[tuple[int, str]]:
            for person_id, whole in (*known_as, *former):
                name = whole.partition(" of ")[0]
                if person_id in self.ids and not OF_SOMEONE.search(name):
                    yield person_id, name
                    # A tree has a wife under the name of her birth, and a caption under her husband's.
                    for spouse in self.spouses.get(person_id, ()):
                        if len(own := name_words(name)) > 1 and (theirs := name_words(named.get(spouse, ""))):
                            yield person_id, " ".join((*own[:-1], theirs[-1]))

        self.names = Names(of_the_living())
        oldest = date.today().year - LONGEST_LIFE
        entered_twice = {
            person_id
            for person_id, year in undated.items()
            if (year or oldest) >= oldest
            if len(words := name_words(named[person_id])) > 1 and not OF_SOMEONE.search(named[person_id])
            for other, likeness in self.names.like(words).items()
            if likeness >= Likeness.LIKE and not self.was_unborn(other, year)
        }
        if entered_twice:
            self.ids |= entered_twice
            self.names = Names(of_the_living())
        withheld = self.ids | self.provisional
        self.others = Names(
            (person_id, name)
            for person_id, name in known_as
            if person_id in named and person_id not in withheld and not OF_SOMEONE.search(name)
            if person_id in self.dated or len(name_words(named[person_id])) > 1
        )

    def _seen_in_photos(self, connection: Connection) -> tuple[dict[int, int], set[int]]:
        """The year of each person's earliest sure photo, and those who are in a recent one."""
        years, by_date, by_caption = _ages_of_photos(connection)
        page = func.abs(faces.c.page)
        on_faces = select(faces.c.photo_id, page, *names.c["person_id", "certainty"]).join_from(names, faces)
        appearing = select(appearances.c.photo_id, literal(0), *appearances.c["person_id", "certainty"])
        died = {i: _year_of_death(life.get("died", "")) for i, life in self._lives.items()}
        long_dead = {i for i, year in died.items() if year and year < date.today().year - RECENT}
        earliest: dict[int, int] = {}
        recent: dict[_Page, set[int]] = defaultdict(set)
        for photo_id, number, person_id, certainty in connection.execute(
            union_all(on_faces.where(names.c.confirmed), appearing)
        ):
            for where in ((photo_id, 0), (photo_id, number)):
                if (year := years.get(where)) and sureness(certainty) == SURE:
                    earliest[person_id] = min(year, earliest.get(person_id, year))
                if where in by_date or where in by_caption:
                    recent[where].add(person_id)
        shown = (ids for where, ids in recent.items() if where in by_date or ids.isdisjoint(long_dead))
        return earliest, set[int]().union(*shown)

    def _births_by_relatives(self, links: Iterable[Sequence[Any]]) -> dict[int, int]:
        """Each year of birth, guessed where need be from the nearest relatives who have dates."""
        later: dict[int, list[tuple[int, int]]] = defaultdict(list)  # Relatives, and how much later born.
        for person_id, relative, kind in links:
            years = _GENERATION if kind == "parent" else 0
            later[relative].append((person_id, years))
            later[person_id].append((relative, -years))
        born, newest = dict[int, int](), dict[int, int]()
        for person_id in later.keys() & self._lives.keys():
            died = last_year(self._lives[person_id].get("died", ""))
            year = _born_by(self._lives[person_id]) or (died and died - _USUAL_LIFE)
            if year and year <= date.today().year:  # "After 1850" tells nothing of the relatives.
                newest[person_id] = year
        while newest:
            born |= newest
            reached = ((kin, year + years) for one, year in newest.items() for kin, years in later[one])
            newest = dict(
                sorted(pair for pair in reached if pair[0] not in born)
            )  # The latest of each stays.
        return born


def _born_by(fields: Mapping[str, str]) -> int | None:
    years = (last - age for name, age in _LEAST_AGE.items() if (last := last_year(fields.get(name, ""))))
    return min(years, default=None)


def _ages_of_photos(connection: Connection) -> tuple[dict[_Page, int], set[_Page], set[_Page]]:
    """The last year that each date allows, the recent by their dates, and the recent by their captions."""
    rows = union_all(
        *(
            select(table.c.photo_id, page.label("page"), *table.c["field", "value"]).where(
                table.c.field.in_(("date", "title", "caption"))
            )
            for table, page in ((photo_fields, literal(0)), (page_fields, page_fields.c.page))
        )
    ).order_by("photo_id", "page")
    years, by_date, by_caption = dict[_Page, int](), set[_Page](), set[_Page]()
    for where, own in groupby(connection.execute(rows), lambda row: (row.photo_id, row.page)):
        texts = {row.field: row.value for row in own}
        written = texts.pop("date", "")
        if span := parse_date(written):
            years[where] = date.fromordinal(span.last).year
        if year := date.fromordinal(span.first).year if span else max(_years_in(written), default=None):
            if year >= date.today().year - RECENT:
                by_date.add(where)
        elif _tell_of_recent_years(texts.values()):
            by_caption.add(where)
    return years, by_date, by_caption
