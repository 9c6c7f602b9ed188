"""What the text of a photo's caption or title says of who is in it, before anyone has laid it on faces."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from sqlalchemy import Connection, exists, false, or_, select, union

from facefolio.arrays import Ints
from facefolio.errors import WrongCall
from facefolio.gallery.db.rows import is_among
from facefolio.gallery.db.tables import aliases, appearances, page_fields, people, photo_fields
from facefolio.gallery.names.lexicon import contradicts_title, is_given_name, may_be_a_mans
from facefolio.gallery.names.name_lists import sentences
from facefolio.gallery.names.name_parts import NameParts
from facefolio.gallery.names.name_words import ABSENT, GIVEN, KIN, MARRIED, RANKS, WIVES
from facefolio.gallery.records.fields import AS_WRITTEN
from facefolio.gallery.records.people import IN_USE
from facefolio.gallery.records.text import words_of
from facefolio.scoring.keys import among, distinct, pair_keys, split_keys

# A caption lists others, who may be all or a relative; or it has places for names that are on no face yet.
Objection: TypeAlias = Literal["others", "places"]

_FEW_NAMES = 20  # Up to so many, it is quicker to let the database find them.
_FIELDS = "caption", "title"
# Where a photo is said to show someone, that is more exact than its caption.
_IS_HINT = photo_fields.c.field.in_(_FIELDS) & ~exists().where(
    appearances.c.photo_id == photo_fields.c.photo_id
)
_COLUMNS = photo_fields.c["photo_id", "value", "words"]
_TEXTS = select(*_COLUMNS, _IS_HINT.label("is_hint")).where(photo_fields.c.field.in_((*_FIELDS, AS_WRITTEN)))
_PAGE_TEXTS = select(*page_fields.c["photo_id", "page", "value"]).where(page_fields.c.field.in_(_FIELDS))
# The words before a name and after it that take it for another's.
_RELATIVE = rf"(?:(?:{'|'.join(sorted(KIN))})s?|\w*children|\w*parents|baby)(?: in law)?"
_TITLES = rf"(?: (?:{'|'.join(sorted(RANKS))}|the late))*$"
_RELATIVE_BEFORE = re.compile(rf"\b{_RELATIVE} (?:of|to){_TITLES}")
_RELATIVE_AFTER = re.compile(rf"s (?:\w+ )?{_RELATIVE}\b")
# A sentence with one of these shows only those whom it plainly lists.
_DENIAL = re.compile(
    rf" (?:{ABSENT}|not|(?<=n )t|never|without|except|but|away|wrong\w*|mis(?:identif|label|tak)\w+|formerly"
    r"|previously|funeral|grave\w*|(?:head|tomb)stone|memor\w+) "
)
_CREDIT_BEFORE = re.compile(
    r"\b(?:(?:taken|photo\w*|donated|lent|supplied|identified) by|courtesy(?: of)?"
    r"|(?:gift|bequest|collection|estate) of|(?:given|sent) (?:to|by))" + _TITLES
)
# The first group is the husband's title, in "Col. and Mrs. Al Lee".
_MARRIED_BEFORE = re.compile(
    rf"\b((?:{'|'.join(sorted(RANKS - MARRIED))}) (?:and )?)?(?:{'|'.join(sorted(MARRIED))})" + _TITLES
)
_YOUNGER = frozenset({"jr", "jnr", "junior", "ii", "iii", "iv"})
_PAIRED = re.compile(r"\b(?=([^\W\d_a-z][\w-]*)(?:[.,]? |\.)([^\W\d_a-z][\w-]*))")  # Two words with capitals.
_YEAR = re.compile(r"\b((?:18|19|20)\d\d)(s?)\b")
_NEAR = 6  # Words.


@dataclass(frozen=True, eq=False)
class CaptionText:
    """Both arrays have ascending keys of a print and a known person."""

    named: Ints = field(default_factory=lambda: np.zeros(0, np.int64))  # Their whole name is in it.
    denied: Ints = field(default_factory=lambda: np.zeros(0, np.int64))  # It has them only as not shown.
    called: Mapping[int, list[str]] = field(default_factory=dict)  # Each person's names, as words.
    # By print, the texts that may name someone. Reading one is slow, so it waits until it matters.
    texts: Mapping[int, list[str]] = field(default_factory=dict)
    page_texts: Mapping[int, list[str]] = field(default_factory=dict)  # Likewise, by `Context.pictures`.
    # By print, the last day of the latest year in its text. A later year than the picture's may be a gift's.
    last_days: Mapping[int, int] = field(default_factory=dict)

    @classmethod
    def read(cls, connection: Connection, print_of: Ints, pictures: Ints) -> "CaptionText":
        """`pictures` has the ascending keys of each photo and page that have faces."""
        texts, last_days = defaultdict(list), dict[int, int]()
        for row in connection.execute(_TEXTS.where(photo_fields.c.field.in_(_FIELDS))):
            print_id, text, words = int(print_of[row.photo_id]), row.value, row.words
            for year, decade in _YEAR.findall(text):
                last = date(int(year) + 9 * bool(decade), 12, 31).toordinal()
                last_days[print_id] = max(last, last_days.get(print_id, 0))
            if row.is_hint and (
                not GIVEN.isdisjoint(words.split()) or any(map(_may_be_in_a_name, _PAIRED.findall(text)))
            ):
                texts[print_id].append(text)
        page_texts = defaultdict(list)
        for photo_id, page, text in connection.execute(_PAGE_TEXTS):
            at = int(pictures.searchsorted(key := photo_id << 32 | page))
            if at < len(pictures) and pictures[at] == key:
                page_texts[at].append(text)
        return cls(texts=texts, page_texts=page_texts, last_days=last_days).with_people(connection, print_of)

    def with_people(self, connection: Connection, print_of: Ints, only: Ints | None = None) -> "CaptionText":
        """With everyone read anew, or `only` these people."""
        if not (self.page_texts or connection.scalar(select(_TEXTS.exists()))):
            return self
        wanted = [IN_USE] if only is None else [IN_USE, is_among(people.c.id, ids=only.tolist())]
        own, other = select(people.c.id, people.c.words), select(people.c.id, aliases.c.words).join(aliases)
        called = defaultdict(list)
        for person_id, words in connection.execute(union(own.where(*wanted), other.where(*wanted))):
            called[person_id].append(words)
        photo_ids, person_ids, denials = np.array([*_found(connection, called)], np.int64).reshape(-1, 3).T
        keys = pair_keys(print_of[photo_ids], person_ids)
        named, denied = (
            distinct(np.r_[kept[~np.isin(split_keys(kept)[1], [] if only is None else only)], found])
            for kept, found in ((self.named, keys[denials == 0]), (self.denied, keys[denials > 0]))
        )
        return replace(
            self, named=named, denied=denied[~among(denied, named)], called={**self.called, **called}
        )

    def objection(
        self, print_id: int, picture: int, person_id: int, faces: int, named: int
    ) -> Objection | None:
        """What the texts of a picture say against this person, where so many of its faces are `named`.

        They may mention the person all the same, as in "Ann Lee at the wedding of Bo Day".
        """
        texts = *self.texts.get(print_id, ()), *self.page_texts.get(picture, ())
        read, called = [*map(_read, texts)], self.called.get(person_id, ())
        listed = {name for each in read for name in each.named}
        theirs = {name for name in listed if any(_may_mean(name, own) for own in called)}
        is_shown = any(name.words in each.shown for name in theirs for each in read)
        others, is_done = listed - theirs, len(listed) <= named
        has_relative = not is_done and any(name.words[-1] in own.split() for name in others for own in called)
        if not is_shown and (len(others) >= faces or has_relative):
            return "others"
        has_places = not is_done and any(each.gives_order for each in read)
        return "places" if has_places and (has_relative or (others and not is_shown)) else None


def _may_be_in_a_name(pair: tuple[str, str]) -> bool:
    words = words_of(" ".join(pair)).split()
    return any(len(word) == 1 or word in RANKS or is_given_name(word) for word in words)


def _found(connection: Connection, called: Mapping[int, list[str]]) -> Iterator[tuple[int, int, bool]]:
    """A photo, someone whose whole name is in a text of it, and whether that says that they are not shown."""
    bearers: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for person_id, names in called.items():
        for name in (name for name in names if len(name.split()) > 1):
            bearers[tuple(name.split())].append(person_id)
    texts, starts, longest = _TEXTS, {name[0] for name in bearers}, max(map(len, bearers), default=0)
    if len(bearers) <= _FEW_NAMES:
        holds = (photo_fields.c.words.contains(" ".join(name), autoescape=True) for name in bearers)
        texts = texts.where(or_(false(), *holds))
    for row in connection.execute(texts):
        words = (*row.words.split(), "")
        has_denial = _DENIAL.search(row.words)
        for at in (at for at, word in enumerate(words) if word in starts):
            for end in range(at + 2, min(at + longest + 1, len(words))):
                if (written := words[at:end]) not in bearers:
                    continue
                before = " ".join(words[max(at - _NEAR, 0) : at])
                is_denied = bool(
                    (has_denial and _is_denied(written, row.value))
                    or _RELATIVE_BEFORE.search(before)
                    or _RELATIVE_AFTER.match(" ".join(words[end : end + _NEAR]))
                )
                is_hint = row.is_hint and WIVES.isdisjoint(words[:at])
                if is_denied or (is_hint and not _may_be_anothers(before, written[0], words[end])):
                    yield from ((row.photo_id, person_id, is_denied) for person_id in bearers[written])


def _is_denied(name: tuple[str, ...], text: str) -> bool:
    _, shown, absent, _ = _read(text)
    about = (words for words in map(words_of, sentences(text)) if f" {' '.join(name)} " in words)
    return name in absent or (name not in shown and any(map(_DENIAL.search, about)))


def _may_be_anothers(before: str, given: str, after: str) -> bool:
    """As are "Al Lee's house", "taken by Al Lee", "Al Lee Jr." and "Mrs. Al Lee", but not "Mrs. Ann Lee"."""
    married = _MARRIED_BEFORE.search(before)
    is_wife = married and not married[1] and may_be_a_mans(given)
    return bool(after == "s" or after in _YOUNGER or is_wife or _CREDIT_BEFORE.search(before))


class _Read(NamedTuple):
    named: Sequence[NameParts] = ()
    shown: Collection[tuple[str, ...]] = ()  # The words of those names that are beyond doubt.
    absent: Collection[tuple[str, ...]] = ()
    gives_order: bool = False


@lru_cache(2**17)
def _read(text: str) -> _Read:
    from facefolio.gallery.captions.parsing import parse_caption  # Its patterns are slow to compile.

    with suppress(WrongCall):
        caption = parse_caption(re.sub(r"^\[(.*)\]\.?$", r"\1", text))  # A cataloguer's title is in brackets.
        listed = (one for one in (*caption.entries, *caption.unplaced) if not one.is_unclear)
        named = [(NameParts.of(one.name), one.certainty) for one in listed if one.name]
        return _Read(
            [name for name, _ in named],
            [name.words for name, doubt in named if not doubt],
            [NameParts.of(one.name).words for one in caption.absent if one.name],
            caption.gives_order and not caption.problem,
        )
    return _Read()


def _may_mean(written: NameParts, words: str) -> bool:
    """As "Ann", "Mrs Lee", "A. Lee" and "Ann M. Lee" may mean Ann Lee. "Mrs John Lee" is not John Lee."""
    own, (is_married, *generations) = words.split(), written.kind
    is_wife = is_married and written.has_given_name and contradicts_title(written.words[0], {"miss"})
    is_son = not _YOUNGER.isdisjoint(generations)
    if (is_wife and MARRIED.isdisjoint(own)) or (is_son and _YOUNGER.isdisjoint(own)):
        return False
    is_part = all(any(word in (one, one[0]) for one in own) for word in written.words)
    return is_part or all(any(one in (word, word[0]) for word in written.words) for one in own)
