"""Which of the gallery's people each name of a caption means."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from sqlalchemy import Connection, exists, select, union

from facefolio.gallery.captions import SOURCE
from facefolio.gallery.captions.lists import with_plain_ranks
from facefolio.gallery.db.tables import appearances, faces, names, relations
from facefolio.gallery.names.identities import BIRTH_SURNAME, WrittenName
from facefolio.gallery.names.name_parts import NameParts
from facefolio.gallery.names.name_words import (
    GIVEN,
)
from facefolio.gallery.records.anachronisms import anachronism, years
from facefolio.gallery.records.lifetimes import Days, days_of, lives_of, picture_dates
from facefolio.gallery.records.namesakes import without_lives

_YEAR = r"(?:1[789]|20)\d\d"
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


def meanings_of(all_written: Sequence[WrittenName], caption: str, present: Collection[int]) -> list[Meaning]:
    """`present` are known to be in the picture. No two of the names get one person."""
    given = [written.name for written in all_written]
    candidates = [_candidates(written, set(present)) for written in all_written]
    stated = re.findall(rf"\b{_YEAR}(?=s?\b)", without_lives(with_plain_ranks(caption)))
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

    def meaning(written: WrittenName, each: _Candidates, choice: set[int]) -> Meaning:
        name, told = written.name, written.told
        if len(choice) == 1 and claims[person := min(choice)] == 1 and person in each.same | each.fitting:
            if person not in present and (doubt := _doubt(written, person, stated)):
                return Meaning(note=f"It may not be {told(choice)}: {doubt}", is_ambiguous=True)
            return Meaning(
                person, "" if person in each.same else f"The caption has {name.removesuffix('.')}."
            )
        if choice & each.same:
            twice = " stands twice in the caption, and" * (len(choice) == 1)
            return Meaning(note=f"The name{twice} could mean {told(choice)}.", is_ambiguous=True)
        if each.other_years:
            note = f"The years or the age are not those of {told(each.other_years)}. Name the face yourself."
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

    return list(map(meaning, all_written, candidates, choices))


def _doubt(written: WrittenName, person_id: int, stated: list[str]) -> str | None:
    """Why someone who has the name may not be meant. The `stated` years may date an undated picture."""
    connection, name, taken = written.directory.connection, written.name, written.taken
    stated = [] if taken else stated
    if _is_born_otherwise(written, person_id):
        return "the birth name is not known as theirs. Add it as an alias, or name the face yourself."
    life = lives_of(connection, [person_id]).get(person_id) if stated else None
    if life and all(anachronism(days_of(year), life) for year in stated):
        return f"{stated[0]} is outside that life. Give the photo its date, or name the face yourself."
    if name.lower() in GIVEN and connection.scalar(_ONLY_IN_CAPTIONS.filter_by(person_id=person_id).limit(1)):
        return (
            "another caption has the same given name, and no more. Add a surname, or name the face yourself."
        )
    *given, _ = written.parts.words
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


def _is_born_otherwise(written: WrittenName, person_id: int) -> bool:
    """Whether "Ann Lee, née Gray" may be another than this Ann Lee, such as her brother's wife.

    So it is if an Ann Gray is known too, or if the tree has this one, and no spouse called Lee.
    """
    found = BIRTH_SURNAME.search(written.text)
    if not (found and found[1]):
        return False
    directory, words, born = written.directory, written.parts.words, NameParts.of(found[1]).words[-1]
    called = {one for one, known in directory.with_surname(born, words[0]) if known.words[0] == words[0]}
    if person_id in called:
        return False
    in_tree = exists().where((relations.c.person_id == person_id) | (relations.c.relative_id == person_id))
    is_married = any(one == person_id for one, _ in directory.married_to(words[-1], words[0]))
    return bool(called or (directory.connection.scalar(select(in_tree)) and not is_married))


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


def _candidates(written: WrittenName, present: set[int]) -> _Candidates:
    name, directory, found = written.parts, written.directory, _Candidates()
    for person_id, other in directory.names(directory.with_word(name.words[-1], name.words[0]) | present):
        known = NameParts.of(other)
        if name.is_same(known):
            found.same.add(person_id)
        elif person_id in present and name.fits(known):
            found.fitting.add(person_id)
            if known.shortens(name) and not name.shortens(known):
                found.vaguer.add(person_id)
        elif name.shortens(known):
            found.longer.add(person_id)
        elif name.kind[0] and (known.words, known.kind[1:]) == (name.words, name.kind[1:]):
            found.without_title.add(person_id)
    found.same = written.by_family(found.same) or found.same
    if not (found.same or found.without_title):
        found.similar = written.lookalikes()
    lives = written.lives(found.same | found.longer | found.fitting)
    not_alive = {one for one, life in lives.items() if anachronism(written.taken, life)} - present
    other_years = {one for one, life in lives.items() if written.objection(life)} - not_alive
    # Years that are not one person's do not speak for a namesake whose life is unknown.
    excluded = not_alive | other_years | (found.same - lives.keys() if found.same & other_years else set())
    same, longer, fitting = (some - excluded for some in (found.same, found.longer, found.fitting))
    return _Candidates(
        same if written.by_family(same) else same | written.rivals(same),
        longer,
        fitting,
        found.same & not_alive,
        found.same & other_years,
        found.without_title,
        found.vaguer - excluded,
        found.similar,
    )
