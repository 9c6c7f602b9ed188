"""A name taken apart, so that its forms can be compared."""

import re
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from facefolio.gallery.names.name_words import (
    GENERATION,
    GIVEN,
    NICKNAME,
    is_honour,
    is_married_name,
    is_short_for,
    is_title,
    plain_forms,
    split_titles,
)
from facefolio.gallery.records.namesakes import life_in_name
from facefolio.gallery.records.text import words_of

_GENERATIONS = {"jr": "jr", "jnr": "jr", "sr": "sr", "snr": "sr", "ii": "ii", "iii": "iii", "iv": "iv"}
_INITIALS_LAST = re.compile(r"([^.]*\w\w) ((?:[A-Z]\. ?){0,3}[A-Z]\.?)")  # Lee A.M.


class NameParts(NamedTuple):
    words: tuple[str, ...]  # The surname is the last.
    kind: tuple[object, ...]  # Whether married, and any generation: Mrs John Lee is not John Lee Jr.
    titles: frozenset[str]

    @classmethod
    @lru_cache(maxsize=2**16)
    def of(cls, name: str) -> "NameParts":
        surname, *others = life_in_name(name)[0].split(", ")
        last = [part for part in others if re.fullmatch(GENERATION, part) or is_honour(part)]
        given = sorted((part for part in others if part not in last), key=is_title, reverse=True)
        name = " ".join([*given, surname, *last])
        titles, others = split_titles(NICKNAME.sub("", name))
        found = _INITIALS_LAST.fullmatch(" ".join(others))
        if found and not (found[2] in ("I", "V", "X") and found[1].lower() in GIVEN):  # Charles X
            others = [*re.findall(r"\w", found[2]), found[1]]
        words = words_of(" ".join(others)).split()
        kind = is_married_name(name), *(_GENERATIONS[word] for word in words if word in _GENERATIONS)
        return cls(
            tuple(word for word in words if word not in _GENERATIONS) or ("",),
            kind,
            frozenset(words_of(" ".join(titles)).split()),
        )

    @property
    def has_given_name(self) -> bool:
        """More than initials."""
        return any(len(word) > 1 for word in self.words[:-1])

    def has_other_title(self, other: "NameParts") -> bool:
        """Whether both have titles, and share none. Lt. is Lieut., but Mr is not Master."""
        pairs = product(self.titles - {"mr"}, other.titles - {"mr"})
        is_shared = self.titles & other.titles or any(is_short_for(*sorted(two, key=len)) for two in pairs)
        return bool(self.titles and other.titles and not is_shared)

    def is_same(self, other: "NameParts") -> bool:
        """But for titles, accents and punctuation. Only their titles tell Capt. Lee from Miss Lee."""
        return self[:2] == other[:2] and (len(self.words) > 1 or self.titles == other.titles)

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
        is_first_name = self.kind == other.kind and self.words == other.words[:1] and not self.titles
        return self.shortens(other) or other.shortens(self) or is_first_name


def names_within(name: str) -> list[str]:
    """William Lee and Bill Lee, where a tree has 'William "Bill" Lee' or 'William (Bill) Lee'."""
    if is_married_name(name) or " of " in name:  # The nickname may be her husband's, or her son's.
        return []
    return plain_forms(NICKNAME.sub(r' "\1"', name))
