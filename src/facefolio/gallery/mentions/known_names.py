"""Whom a run of words may mean, among some of the gallery's people."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import cached_property, lru_cache

from anyascii import anyascii

from facefolio.gallery.mentions.runs import Run, Word, Words, spans_in, words_in
from facefolio.gallery.mentions.words import (
    is_initial,
    is_near,
    key_of,
    may_stand_for,
    nicknames_of,
    slips_of,
)
from facefolio.gallery.names.lexicon import kind_of
from facefolio.gallery.names.name_parts import NameParts, names_within
from facefolio.gallery.names.name_words import PARTICLE
from facefolio.gallery.names.one_name import without_role
from facefolio.gallery.records.text import UNSPACED, is_name, unaccented

OF_SOMEONE = re.compile(r"\bof\b|['’]s\b")  # "Mother of Ann Lee" names Ann Lee.
_ASIDE = re.compile(r"[,( ]+(?:\w{1,4}\. ?)?\d{4}.*| \(.*?\)")


class Likeness(IntEnum):
    """How like a name is to Ann Mary Lee's."""

    SURNAME = 1  # Mrs Lee, Pip Lee, the Lees
    LIKE = 2  # Annie Lee, A. M. Lee, Ann Lea, or an alias of one word
    SAME = 3  # Ann Lee; LEE, Ann M.; AnnLee


class Names:
    """People by their names. Accents, case and the alphabet do not count."""

    def __init__(self, names: Iterable[tuple[int, str]]) -> None:
        self._names: dict[int, list[str]] = defaultdict(list)
        self._words: dict[int, set[str]] = defaultdict(set)
        self._given: dict[int, set[str]] = defaultdict(set)
        self._surnames: dict[str, set[int]] = defaultdict(set)
        self._spelt: dict[str, set[int]] = defaultdict(set)  # Names of several words, without their gaps.
        self._short: dict[Words, set[int]] = defaultdict(set)  # Names of one word, or with only initials.
        for person_id, name in names:
            if is_name(name):
                self._names[person_id].append(name)
                for form in [name] if _is_plain(name) else dict.fromkeys((name, *names_within(name))):
                    self._add(person_id, form)
        self.words_of = lru_cache(maxsize=4096)(self._words_of)
        self.like = lru_cache(maxsize=256)(self._like)

    def __contains__(self, person_id: int) -> bool:
        return person_id in self._names

    def __iter__(self) -> Iterator[int]:
        return iter(self._names)

    def is_surname(self, key: str) -> bool:
        return bool(self._surnames_in(key))

    def readings(self, run: Run) -> list[Words]:
        return run.readings(self.is_surname)

    def called(self, readings: Iterable[Words]) -> set[int]:
        """Those whose whole name, of several words, is one of these."""
        return {
            person_id
            for words in readings
            if len(words) > 1
            for person_id in (*self._spelt.get(_joined(words), ()), *self._short.get(words, ()))
        }

    def spelt_in(self, words: list[Word]) -> dict[Word, set[int]]:
        """The words that spell whole names, in any case and however they are run together."""
        found: dict[Word, set[int]] = defaultdict(set)
        for span in spans_in(words):
            letters = _joined(word.key for word in span)
            for person_id in self._spelt.get(
                letters if letters in self._spelt else letters.removesuffix("s"), ()
            ):
                for word in span:
                    found[word].add(person_id)
        return found

    def meant_by(self, run: Run) -> dict[int, Likeness]:
        """Words such as Day and Young are a name only where they stand as one does."""
        is_family = re.match(" (?:family|children|girls|boys|sisters|brothers|twins)", run.after) or (
            run.before.lower().endswith("the ") and run.words[-1].endswith("s")
        )
        is_a_name = not run.is_ordinary or run.has_a_title or is_family
        found: dict[int, Likeness] = {}
        for words in self.readings(run) if is_a_name else run.beside:
            for person_id, likeness in self.like(words).items():
                found[person_id] = max(likeness, found.get(person_id, likeness))
        return found

    def with_given_name(self, key: str) -> set[int]:
        return {person_id for name in (key, *nicknames_of(key)) for person_id in self._by_given.get(name, ())}

    def could_be_called(self, person_id: int, word: Word) -> bool:
        """Whether it is a word of their names or, unless it is an ordinary word, nearly one."""
        own = self.words_of(person_id)
        if is_initial(word.key) or word.kind:
            return not is_initial(word.key) and not own.isdisjoint((word.key, word.key.removesuffix("s")))
        return any(is_near(word.key, each) for each in own) or self._is_given(person_id, word.key)

    def fitted_by(self, readings: Iterable[Words], among: Iterable[int]) -> set[int]:
        """Those in whose names are all the words of a reading, whole or as initials: "Tom", "T. Day"."""
        return {
            person_id
            for words in readings
            for person_id in among
            if person_id in self
            and not (own := self.words_of(person_id)).isdisjoint(w for w in words if not is_initial(w))
            and own.union(word[0] for word in own).issuperset(words)
        }

    def _add(self, person_id: int, name: str) -> None:
        words = name_words(name)
        if not words:
            return
        *given, surname = words
        self._words[person_id].update(words)
        self._given[person_id].update(
            word for at, word in enumerate(given or words) if not (at and PARTICLE.fullmatch(word))
        )
        if given:
            doubled = "-" in name.partition(",")[0].rpartition(" ")[2] and len(given) > 1
            particle = given[-1] if PARTICLE.fullmatch(given[-1]) or given[-1] in "od" else ""
            for key in (surname, particle + surname, *given[-1:] * doubled):
                self._surnames[key].add(person_id)
        if UNSPACED.match(surname) and len(surname) > 1 and not given:
            self._spelt[surname].add(person_id)
            self._spelt[key_of(anyascii(surname).lower())].add(person_id)
        elif not given or is_initial(words[0]) or is_initial(surname):
            self._short[words].add(person_id)
        else:
            for start in {tuple(given), (given[0], *(word[0] for word in given[1:])), (given[0],)}:
                self._spelt[_joined((*start, surname))].add(person_id)
                self._spelt[_joined((surname, *start))].add(person_id)

    def _like(self, words: Words) -> dict[int, Likeness]:
        """Those whom a name may mean."""
        found = dict.fromkeys(self._short.get(words, ()), Likeness.LIKE)
        last = max((at for at, word in enumerate(words) if not is_initial(word)), default=0)
        for at, word in enumerate(words):
            exact, rest = self._surnames_in(word), words[max(at - 5, 0) : at] + words[at + 1 : at + 6]
            # George Bloggs is not one of the Georges.
            stands_as_one = at == last or not nicknames_of(word)
            for surname in exact.union(*(self._by_slip.get(slip, ()) for slip in slips_of(word))):
                is_telling = surname in exact or min(len(surname), len(word)) > 5
                given = [each for each in rest if is_telling or not is_initial(each)]
                for person_id in self._surnames[surname]:
                    if any(self._is_given(person_id, each) for each in given):
                        found[person_id] = Likeness.LIKE
                    elif is_telling and stands_as_one:
                        found.setdefault(person_id, Likeness.SURNAME)
        if len(words) > 1:  # María García, for María García López.
            for person_id in self._by_given.get(words[0], ()):
                if self._words[person_id].issuperset(words) and not all(map(is_initial, words[1:])):
                    found[person_id] = Likeness.LIKE
        return found | dict.fromkeys(self._spelt.get(_joined(words), ()), Likeness.SAME)

    def _is_given(self, person_id: int, key: str) -> bool:
        return any(may_stand_for(key, given) for given in self._given[person_id])

    def _surnames_in(self, key: str) -> set[str]:
        forms = key, key.removesuffix("s"), key.removesuffix("es")
        return {form for form in forms if form in self._surnames and not is_initial(form)}

    def _words_of(self, person_id: int) -> frozenset[str]:
        written = (word for name in self._names.get(person_id, ()) for word in words_in(name))
        parts = self._words.get(person_id, ())
        return frozenset((*(word.key for word in written if word.kind not in ("links", "titles")), *parts))

    @cached_property
    def _by_slip(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for surname in self._surnames:
            for slip in slips_of(surname):
                found[slip].append(surname)
        return found

    @cached_property
    def _by_given(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for person_id, names in self._given.items():
            for name in names:
                found[name].append(person_id)
        return found


def name_words(name: str) -> Words:
    """Without titles, years and asides, and with the surname last."""
    if _is_plain(name):  # As most of a large tree's are.
        return tuple(map(key_of, unaccented(name).split()))
    words = NameParts.of(without_role(_ASIDE.sub("", name))).words
    return tuple(key for word in words if (key := key_of(word))[:1].isalpha())


def _is_plain(name: str) -> bool:
    """Given names and a surname, with nothing to take apart."""
    *given, surname = words = name.lower().split() or [""]
    is_bare = all(word.isalpha() and len(word) > 2 for word in words) and surname not in ("iii", "esq")
    return is_bare and (name.istitle() or name.islower()) and not any(map(kind_of, given))


def _joined(words: Iterable[str]) -> str:
    return key_of("".join(words))
