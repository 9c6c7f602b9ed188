"""Which of the gallery's people each name of a caption means."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlalchemy import Connection, select, union

from facefolio.gallery.db.tables import aliases, people
from facefolio.gallery.records.anachronisms import anachronism
from facefolio.gallery.records.lifetimes import Days, lives_of
from facefolio.gallery.records.name_words import (
    NICKNAME,
    is_married_name,
    plain_forms,
    split_titles,
    turned_round,
)
from facefolio.gallery.records.people import IN_USE, names_of
from facefolio.gallery.records.text import words_of

_GENERATIONS = {"jr", "sr", "ii", "iii", "iv"}
_INITIALS_LAST = re.compile(r"([^.]*\w\w) ((?:[A-Z]\. ?){0,3}[A-Z]\.?)")  # Lee A.M.
_NAMES = select(people.c.id, people.c.name, aliases.c.alias).outerjoin(aliases)


@dataclass(frozen=True)
class Meaning:
    """Who a name is. With no `person_id` it is someone new, unless it `is_ambiguous`."""

    person_id: int | None = None
    note: str = ""  # What the user should know of it, as a sentence.
    is_ambiguous: bool = False  # It is the whole name of several people.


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


def meanings_of(
    connection: Connection, names: Sequence[str], taken: Days | None, present: Collection[int]
) -> list[Meaning]:
    """`present` are known to be in the photo. No two of the names get one person."""
    candidates = [_candidates(connection, name, taken, set(present)) for name in names]
    spelled_out = {person for each in candidates for person in each.same}
    choices = [
        each.same.intersection(present)
        or each.fitting - spelled_out
        or each.same
        or each.longer - spelled_out
        for each in candidates
    ]
    claims = Counter(person for choice in choices for person in choice)

    def told(ids: set[int]) -> str:
        shown = [f"{names_of(connection, person)[0]} (#{person})" for person in sorted(ids)[:3]]
        return " or ".join(shown + ["others"] * (len(ids) > 3))

    def meaning(name: str, each: _Candidates, choice: set[int]) -> Meaning:
        if len(choice) == 1 and claims[person := min(choice)] == 1 and person in each.same | each.fitting:
            return Meaning(
                person, "" if person in each.same else f"The caption has {name.removesuffix('.')}."
            )
        if choice & each.same:
            twice = " stands twice in the caption, and" * (len(choice) == 1)
            return Meaning(note=f"The name{twice} could mean {told(choice)}.", is_ambiguous=True)
        if choice:
            return Meaning(note=f"A new person, who could be {told(choice)}.")
        if each.not_alive:
            return Meaning(note=f"A new person: {told(each.not_alive)} was not alive then.")
        return Meaning(note="The name is given again, and taken for a namesake's." * (names.count(name) > 1))

    return list(map(meaning, names, candidates, choices))


def _candidates(connection: Connection, text: str, taken: Days | None, present: set[int]) -> _Candidates:
    name, found = NameParts.of(text), _Candidates()
    with_surname = union(
        *(select(t.c[0]).where(t.c.words.like(f"% {name.words[-1]} %")) for t in (people, aliases))
    )
    for query in (
        _NAMES.where(people.c.id.in_(with_surname), IN_USE),
        _NAMES.where(people.c.id.in_(present)),
    ):
        for person_id, *called in connection.execute(query):
            for other in (form for one in called if one for form in (one, *names_within(one))):
                known = NameParts.of(other)
                # "Capt. Lee" and "Miss Lee" are told apart by nothing but their titles.
                if words_of(other) == words_of(text) or (known[:2] == name[:2] and len(name.words) > 1):
                    found.same.add(person_id)
                elif person_id in present and name.fits(known):
                    found.fitting.add(person_id)
                elif len(name.words) > 1 and name.shortens(known):
                    found.longer.add(person_id)
    lives = lives_of(connection, (found.same | found.longer) - present)
    excluded = {person_id for person_id, life in lives.items() if anachronism(taken, life)}
    return _Candidates(found.same - excluded, found.longer - excluded, found.fitting, found.same & excluded)
