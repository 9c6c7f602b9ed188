"""Finding a person's name in text however it is written, and blanking it out."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from anyascii import anyascii

from facefolio.gallery.mentions.known_names import Likeness, Names
from facefolio.gallery.mentions.runs import Word, blanked, is_cased, runs_in, words_in
from facefolio.gallery.mentions.words import Token, tokens_of
from facefolio.gallery.records.text import UNSPACED, words_of

ERASED = "[erased]"

_BESIDE_A_NAME = re.compile(
    r"[,( ]+(?:\w{1,4}\. ?)?\d{4}.*| \(.*?\)| [\"“].*?[\"”]|,? n[ée]e .*|,? (?:[JS]r\.?|I{2,3}|IV)(?!\w)"
)


@dataclass(frozen=True)
class Mentions:
    """Ann Lee is also "Lee, Ann", ann_lee and AnnLee1923; but not Mary Ann Lee, if she is among `others`."""

    names: tuple[str, ...]
    others: tuple[str, ...] = ()
    strict: bool = False  # For text about anyone: the surname comes first only as in a list of names.
    capitals: bool = False  # Names that are words too, as Young is, need their capital in text that has any.

    def within(self, text: str | None) -> bool:
        return bool(text and self._spans(text))

    def blanked(self, text: str, mark: str = ERASED) -> str:
        parts, done = [], 0
        for start, end in sorted(self._spans(text), key=lambda span: (span[0], -span[1])):
            if start >= done:
                parts += [text[done:start], mark]
            done = max(done, end)
        return "".join([*parts, text[done:]])

    @cached_property
    def words(self) -> list[list[str]]:
        """For each name, the pieces that any text with it must hold, as `words_of` writes them."""
        return [words for name in self.names if (words := words_of(name).split())]

    def _spans(self, text: str) -> list[tuple[int, int]]:
        searchable = words_of(text)
        if not any(all(word in searchable for word in words) for words in self.words):
            return []
        tokens = list(tokens_of(text))
        spared = [span for other in self.others for span in _find(text, tokens, other, self.strict)]

        def needs_capitals(name: str) -> bool:
            # A. Young is not "a young girl".
            return (self.capitals and not text.islower()) or bool(
                re.match("[A-Z] ", name) and not self.strict
            )

        return [
            (start, end)
            for name in self.names
            for start, end in _find(text, tokens, name, self.strict)
            if not any(a < end and start < b and not start <= a < b <= end for a, b in spared)
            and not (needs_capitals(name) and _lacks_a_capital(text[start:end]))
        ]


@dataclass(frozen=True)
class Likenesses:
    """On Ann Lee's own photos, she is also "Ann", "Mrs Lee", "Annie Lee" and "Ann Lea"."""

    person_id: int
    names: Names  # Theirs.
    others: Names  # Of everyone who shares a word with them, or is in one of their photos.
    company: Mapping[int, set[int]]  # The others in each of their photos.

    def blanked(self, text: str, photo_id: int) -> str:
        words, names = words_in(text), self.names
        cased = is_cased(text, words)

        def is_theirs(word: Word) -> bool:
            return names.could_be_called(self.person_id, word)

        parts, alike = [], []
        for run in runs_in(text, words, lambda word: not word.kind and is_theirs(word), cased=cased):
            own = [at for at, word in enumerate(run.members) if not word.kind or is_theirs(word)]
            if not own or run.stands_as_a_place or self.others.called(names.readings(run)):
                continue
            if len(own) > 1 or not cased:  # Ann Day is someone else.
                run = replace(run, members=run.members[own[0] : own[-1] + 1])
            # "Mr Lee" may be any Lee in the gallery, and "Ann" any Ann in the photo.
            rivals = self.others if names.is_surname(run.words[0]) else self.company.get(photo_id, ())
            if self.others.fitted_by([run.words], rivals) and not run.beside:
                continue
            if run.beside or len(run.words) > 1:
                if names.meant_by(run).get(self.person_id, 0) >= Likeness.LIKE:
                    alike.append(run)
            elif names.fitted_by([run.words], names) and (cased or run.has_a_title or not run.is_ordinary):
                parts.append(run)
            elif self.person_id in names.with_given_name(run.words[0]):
                alike.append(run)
        # Beside their very name, or one of several, a similar name is someone else's.
        called = {run.beside[-1] if run.beside else run.words for run in alike}
        going = parts + alike * (len(called) == 1 and ERASED not in text)
        return blanked(text, sorted(going, key=lambda run: run.members[0].start), ERASED)


def in_latin_letters(name: str) -> set[str]:
    """Jürgen as Juergen, and Анна as Anna."""
    spelt_out = re.sub("(?<=[aouAOU])\u0308", "e", unicodedata.normalize("NFD", name))
    return {anyascii(name), anyascii(spelt_out)} if not name.isascii() else set()


def is_distinctive(name: str) -> bool:
    """A lone "May" can mean anything, and a full name hardly can."""
    words = words_of(name).split()
    return len(words) > 1 or len(UNSPACED.findall(name)) > 2


def short_forms(name: str) -> list[str]:
    """The name without years, asides and "Jr", and with the middle names as initials or left out."""
    surname, _, given = _BESIDE_A_NAME.sub("", name).partition(",")
    words = f"{given} {surname}".split()
    if len(words) < 2:
        return []
    first, *middle, last = words
    return [" ".join([first, *between, last]) for between in (middle, [m[0] for m in middle], [])]


def with_initial(name: str) -> list[str]:
    """A. Lee, A. M. Lee and A. Mary Lee, for Ann Mary Lee."""
    return [f"{form[0]} {form.partition(' ')[2]}" for form in short_forms(name)]


def spellings(name: str) -> list[str]:
    """Its letters without gaps, starting from each of its words in turn. The usual order comes first."""
    words = words_in_order(name)
    return ["".join(words[turn:] + words[:turn]) for turn in range(len(words))]


def words_in_order(name: str) -> list[str]:
    """As `words_of` writes them, with the surname of "Lee, Ann" last."""
    surname, _, given = name.partition(",")
    return words_of(f"{given} {surname}").split()


def _lacks_a_capital(name: str) -> bool:
    """Only at its ends, since "A. van Dyke" lacks none."""
    words = name.split()
    return words[0].islower() or words[-1].islower()


def _find(text: str, tokens: list[Token], name: str, strict: bool) -> Iterator[tuple[int, int]]:
    for turn, letters in enumerate(spellings(name)):
        for first, last in _runs(tokens, letters):
            start, end = tokens[first].start, tokens[last].end
            # In "Bob Lee, Ann Day", two other people's names meet.
            following = r"\.? [A-Z]\w" if len(tokens[last].letters) == 1 else r" [A-Z]\w"
            neighbours = re.search(r"\b[A-Z]\w*\.? $", text[:start]), re.match(following, text[end:])
            is_listed = "," in text[start:end] and not any(neighbours)
            if turn == 0 or is_listed or not (strict or all(neighbours)):
                yield start, end


def _runs(tokens: list[Token], letters: str) -> Iterable[tuple[int, int]]:
    """The runs of tokens that spell these letters: whole words, or a part of one word."""
    for first in range(len(tokens)):
        spelt, last = tokens[first].letters, first
        while letters.startswith(spelt) and spelt != letters and last + 1 < len(tokens):
            last += 1
            spelt += tokens[last].letters
        if spelt == letters:
            begins = first == 0 or tokens[first - 1].word != tokens[first].word
            ends = last + 1 == len(tokens) or tokens[last + 1].word != tokens[last].word
            if (begins and ends) or (first < last and tokens[first].word == tokens[last].word):
                yield first, last
