"""Which of the gallery's people each name of a caption means."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, exists, select, union

from facefolio.gallery.captions import SOURCE
from facefolio.gallery.captions.lists import Entry, with_plain_ranks
from facefolio.gallery.db.tables import aliases, appearances, faces, names, people, relations
from facefolio.gallery.names.name_words import (
    GIVEN,
    NICKNAME,
    is_married_name,
    is_short_for,
    plain_forms,
    split_titles,
    turned_round,
)
from facefolio.gallery.records.anachronisms import anachronism, years
from facefolio.gallery.records.lifetimes import Days, Life, days_of, lives_of, picture_dates
from facefolio.gallery.records.people import IN_USE, names_of
from facefolio.gallery.records.text import words_of

_GENERATIONS = {"jr", "sr", "ii", "iii", "iv"}
_INITIALS_LAST = re.compile(r"([^.]*\w\w) ((?:[A-Z]\. ?){0,3}[A-Z]\.?)")  # Lee A.M.
_NAMES = select(people.c.id, people.c.name, aliases.c.alias).outerjoin(aliases)
_YEAR = r"(?:1[789]|20)\d\d"
_LIFE_YEARS = re.compile(
    rf"\b(?:(?P<event>[bd]\.|born|died) ?(?:in |ca?\. ?)?(?P<year>{_YEAR})"
    rf"|(?P<first>{_YEAR})\?? ?[-–] ?(?P<last>{_YEAR}))\b"
)
# "Ann Lee, née Gray" and "Ann (Gray) Lee". The second may be a nickname.
_BIRTH_SURNAME = re.compile(r"\b(?:n[ée]e|geb\.) ([^\W\d][^(),;]*)|\((\w+)\) \w", re.I)
_SHORTEST_LIFE = 30  # Years. A shorter span may be a time in office or at school.
_SLIP = 2 * 366  # Days by which a caption and a record may differ on a birth or a death.
_GENERATION = 15 * 366  # Days after which a school or a regiment has other people of the same short name.
_ONLY_IN_CAPTIONS = select(appearances.c.person_id).where(
    appearances.c.source.startswith(SOURCE),
    ~exists().where(names.c.person_id == appearances.c.person_id, names.c.source != SOURCE),
)


@dataclass(frozen=True)
class Meaning:
    """Who a name is. With no `person_id` it is someone new, unless it `is_ambiguous`."""

    person_id: int | None = None
    note: str = ""  # What the user should know of it, as a sentence.
    is_ambiguous: bool = False  # It may mean someone in the gallery, or another.
    without_title: Collection[int] = ()  # Who is called Ann Lee, if it is "Mrs Ann Lee". Only her face tells.


class NameParts(NamedTuple):
    """A name, taken apart for comparing."""

    words: tuple[str, ...]  # The surname is the last.
    kind: tuple[object, ...]  # Whether married, and any generation: Mrs John Lee is not John Lee Jr.
    has_title: bool

    @classmethod
    def of(cls, name: str) -> "NameParts":
        rest = name.partition(", ")[2]
        if rest and not _GENERATIONS.issuperset(words_of(rest).split()):
            name = turned_round(name)
        titles, others = split_titles(NICKNAME.sub("", name))
        if found := _INITIALS_LAST.fullmatch(" ".join(others)):
            others = [*re.findall(r"\w", found[2]), found[1]]
        words = words_of(" ".join(others)).split()
        kind = is_married_name(name), *(word for word in words if word in _GENERATIONS)
        return cls(tuple(word for word in words if word not in _GENERATIONS) or ("",), kind, bool(titles))

    def shortens(self, other: "NameParts") -> bool:
        """As "J. Lee" and "John Lee" shorten "John A. Lee"."""
        (*given, surname), (*theirs, their_surname) = self.words, other.words
        return (
            (self.kind, surname) == (other.kind, their_surname)
            and len(given) <= len(theirs)
            and all(short in (long, long[0]) for short, long in zip(given, theirs, strict=False))
        )

    def fits(self, other: "NameParts") -> bool:
        """Within one photo it is enough that they do not disagree, or that a lone word is the first name."""
        is_first_name = self.kind == other.kind and self.words == other.words[:1] and not self.has_title
        return self.shortens(other) or other.shortens(self) or is_first_name


def names_within(name: str) -> list[str]:
    """William Lee and Bill Lee, where a tree has 'William "Bill" Lee' or 'William (Bill) Lee'."""
    if is_married_name(name) or " of " in name:  # The nickname may be her husband's, or her son's.
        return []
    return plain_forms(NICKNAME.sub(r' "\1"', name))


@dataclass
class _Candidates:
    same: set[int] = field(default_factory=set)
    longer: set[int] = field(default_factory=set)  # Whose name it shortens. That alone is not enough.
    fitting: set[int] = field(default_factory=set)  # Of those who are in the photo.
    not_alive: set[int] = field(default_factory=set)  # With the same name.
    other_years: set[int] = field(default_factory=set)  # The caption gives the name with another life.
    without_title: set[int] = field(default_factory=set)  # Of "Mrs Ann Lee": she herself, or a husband.
    vaguer: set[int] = field(default_factory=set)  # Of the fitting, whose own name says less.
    similar: set[int] = field(default_factory=set)  # Only to tell the user of.


def meanings_of(
    connection: Connection,
    entries: Sequence[Entry],
    caption: str,
    taken: Days | None,
    present: Collection[int],
) -> list[Meaning]:
    """`present` are known to be in the picture. No two of the entries get one person."""
    given = [entry.name or "" for entry in entries]
    candidates = [_candidates(connection, entry, taken, set(present)) for entry in entries]
    # Of an undated picture, these may be the date.
    stated = (
        [] if taken else re.findall(rf"\b{_YEAR}(?=s?\b)", _LIFE_YEARS.sub("", with_plain_ranks(caption)))
    )
    spelled_out = {person for each in candidates for person in each.same}
    choices = [
        each.same.intersection(present)
        # A "Baby Lee" in the photo may be the Ann Lee who is known elsewhere, or stand beside her.
        or (each.vaguer - spelled_out and each.same | each.fitting - spelled_out)
        or each.fitting - spelled_out
        or each.same
        or each.longer - spelled_out
        for each in candidates
    ]
    claims = Counter(person for choice in choices for person in choice)

    def told(ids: set[int]) -> str:
        shown = [f"{names_of(connection, person)[0]} (#{person})" for person in sorted(ids)[:3]]
        return " or ".join(shown + ["others"] * (len(ids) > 3))

    def meaning(entry: Entry, each: _Candidates, choice: set[int]) -> Meaning:
        name = entry.name or ""
        if len(choice) == 1 and claims[person := min(choice)] == 1 and person in each.same | each.fitting:
            if person not in present and (doubt := _doubt(connection, entry, person, taken, stated)):
                return Meaning(note=f"It may not be {told(choice)}: {doubt}", is_ambiguous=True)
            return Meaning(
                person, "" if person in each.same else f"The caption has {name.removesuffix('.')}."
            )
        if choice & each.same:
            twice = " stands twice in the caption, and" * (len(choice) == 1)
            return Meaning(note=f"The name{twice} could mean {told(choice)}.", is_ambiguous=True)
        if each.other_years:
            note = f"The years are not those of {told(each.other_years)}. Name the face yourself."
            return Meaning(note=note, is_ambiguous=True)
        if others := choice | (each.similar - claims.keys()):
            return Meaning(note=f"A new person, who could be {told(others)}.")
        if others := each.without_title - claims.keys():
            note = (
                f"A new person, as the name may be her husband's. If she is {told(others)}, drop the title."
            )
            return Meaning(note=note, without_title=others)
        if each.not_alive:
            return Meaning(note=f"A new person: {told(each.not_alive)} was not alive then.")
        return Meaning(note="The name is given again, and taken for a namesake's." * (given.count(name) > 1))

    return list(map(meaning, entries, candidates, choices))


def _doubt(
    connection: Connection, entry: Entry, person_id: int, taken: Days | None, stated: list[str]
) -> str | None:
    """Why someone who has the name may not be meant. `stated` are the years that the caption tells of."""
    name = entry.name or ""
    if _is_born_otherwise(connection, entry, person_id):
        return "the birth name is not known as theirs. Add it as an alias, or name the face yourself."
    life = lives_of(connection, [person_id]).get(person_id) if stated else None
    if life and all(anachronism(days_of(year), life) for year in stated):
        return f"{stated[0]} is outside that life. Give the photo its date, or name the face yourself."
    if name.lower() in GIVEN and connection.scalar(_ONLY_IN_CAPTIONS.filter_by(person_id=person_id).limit(1)):
        return (
            "another caption has the same given name, and no more. Add a surname, or name the face yourself."
        )
    *given, _ = NameParts.of(name).words
    if any(len(word) > 1 for word in given):
        return None
    dates = [days for days in (taken, *map(days_of, stated)) if days]
    gaps = [
        (max(a.first - b.last, b.first - a.last), b) for b in _pictured(connection, person_id) for a in dates
    ]
    if gaps and min(gaps)[0] > _GENERATION:
        why = f"their nearest photo dates from {years(min(gaps)[1])}"
    elif not (gaps or given) and connection.scalar(_ONLY_IN_CAPTIONS.filter_by(person_id=person_id).limit(1)):
        why = "another caption has the same short name, no date connects the two"
    else:
        return None
    return f"{why}, and no face here resembles them. Name the face yourself."


def _is_born_otherwise(connection: Connection, entry: Entry, person_id: int) -> bool:
    """Whether "Ann Lee, née Gray" may be another than this Ann Lee, such as her brother's wife.

    So it is if an Ann Gray is known too, or if the tree has this one, and no spouse called Lee.
    """
    found = _BIRTH_SURNAME.search(entry.text)
    if not (found and found[1]):
        return False
    words, born = NameParts.of(entry.name or "").words, NameParts.of(found[1]).words[-1]
    called = {one for one, known in _with_surname(connection, born) if known.words[0] == words[0]}
    if person_id in called:
        return False
    in_tree = exists().where((relations.c.person_id == person_id) | (relations.c.relative_id == person_id))
    is_married = any(one == person_id for one, _ in _married_to(connection, words[-1]))
    return bool(called or (connection.scalar(select(in_tree)) and not is_married))


def _called(connection: Connection, which: ColumnElement[bool]) -> Iterator[tuple[int, str]]:
    """Each name of these people, in each of its forms."""
    for person_id, *called in connection.execute(_NAMES.where(which)).all():
        yield from ((person_id, form) for one in called if one for form in (one, *names_within(one)))


def _has_word(word: str) -> ColumnElement[bool]:
    ids = union(*(select(t.c[0]).where(t.c.words.like(f"% {word} %")) for t in (people, aliases)))
    return people.c.id.in_(ids) & IN_USE


def _with_surname(connection: Connection, surname: str) -> list[tuple[int, NameParts]]:
    called = ((one, NameParts.of(name)) for one, name in _called(connection, _has_word(surname)))
    return [(one, known) for one, known in called if known.words[-1] == surname]


def _married_to(connection: Connection, surname: str) -> list[tuple[int, NameParts]]:
    """Those whose spouse has this surname."""
    named = select(people.c.id).where(people.c.words.like(f"% {surname} ")).correlate(None)
    ends = relations.c.person_id, relations.c.relative_id
    spouses = union(
        *(select(a).where(relations.c.kind == "spouse", b.in_(named)) for a, b in (ends, ends[::-1]))
    )
    return [(one, NameParts.of(name)) for one, name in _called(connection, people.c.id.in_(spouses) & IN_USE)]


def _similar(connection: Connection, entry: Entry, name: NameParts) -> set[int]:
    """Who may have this name in another form: Wm. or Bill for William, a birth name or a married one."""
    if len(name.words) < 2:
        return set()
    first, surname = name.words[0], name.words[-1]
    others = _with_surname(connection, surname) + _married_to(connection, surname)
    if born := _BIRTH_SURNAME.search(entry.text):
        others += _with_surname(connection, NameParts.of(born[1] or born[2]).words[-1])
    return {
        one
        for one, (words, *_) in others
        if len(words) > 1 and (is_short_for(first, words[0]) or is_short_for(words[0], first))
    }


def _pictured(connection: Connection, person_id: int) -> list[Days]:
    """The dates of the pictures that someone is named in, or said to be in."""
    said = select(appearances.c.photo_id).filter_by(person_id=person_id)
    others = faces.alias()
    theirs = union(
        select(names.c.face_id).filter_by(person_id=person_id),
        select(others.c.id).where(others.c.photo_id.in_(said)),
    )
    dated = connection.execute(picture_dates(faces.c.id.in_(theirs)))
    return [Days(row.first_day, row.last_day) for row in dated]


def _has_other_years(text: str, life: Life) -> bool:
    """Whether "b. 1850" or "1850-1910" beside a name cannot be said of this life.

    Those after "son of" are another's.
    """
    stated = []
    for found in _LIFE_YEARS.finditer(re.split(r" of |['’]s ", text)[0]):
        if found["event"]:
            stated.append((found["year"], life.born if found["event"][0] == "b" else life.died))
        elif int(found["last"]) - int(found["first"]) >= _SHORTEST_LIFE:
            stated += (found["first"], life.born), (found["last"], life.died)
        else:
            stated.append((f"{found['first']}-{found['last']}", None))
    pairs = ((days_of(year) or Days(), days_of(recorded) or life.days) for year, recorded in stated)
    return any(max(one.first - other.last, other.first - one.last) > _SLIP for one, other in pairs)


def _candidates(connection: Connection, entry: Entry, taken: Days | None, present: set[int]) -> _Candidates:
    text = entry.name or ""
    name, found = NameParts.of(text), _Candidates()
    for which in _has_word(name.words[-1]), people.c.id.in_(present):
        for person_id, other in _called(connection, which):
            known = NameParts.of(other)
            # "Capt. Lee" and "Miss Lee" are told apart by nothing but their titles.
            if words_of(other) == words_of(text) or (known[:2] == name[:2] and len(name.words) > 1):
                found.same.add(person_id)
            elif person_id in present and name.fits(known):
                found.fitting.add(person_id)
                if known.shortens(name) and not name.shortens(known):
                    found.vaguer.add(person_id)
            elif name.shortens(known):
                found.longer.add(person_id)
            elif name.kind[0] and (known.words, known.kind[1:]) == (name.words, name.kind[1:]):
                found.without_title.add(person_id)
    if not (found.same or found.without_title):
        found.similar = _similar(connection, entry, name)
    lives = lives_of(connection, found.same | found.longer | found.fitting | found.similar)
    not_alive = {one for one, life in lives.items() if anachronism(taken, life)} - present
    other_years = {one for one, life in lives.items() if _has_other_years(entry.text, life)} - not_alive
    # Years that are not one person's do not speak for a namesake whose life is unknown.
    excluded = not_alive | other_years | (found.same - lives.keys() if found.same & other_years else set())
    same, longer, fitting = (some - excluded for some in (found.same, found.longer, found.fitting))
    return _Candidates(
        same,
        longer,
        fitting,
        found.same & not_alive,
        found.same & other_years,
        found.without_title,
        found.vaguer - excluded,
        found.similar - excluded,
    )
