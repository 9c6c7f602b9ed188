"""Parting a text into the runs of words that may each be a name."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from facefolio.gallery.mentions.words import is_initial, key_of, tokens_of
from facefolio.gallery.names.lexicon import Kind, kind_of
from facefolio.gallery.names.name_words import PARTICLE

Words: TypeAlias = tuple[str, ...]  # As `key_of` writes them.

HER_TITLES = frozenset({"mrs", "miss", "ms", "lady", "mme", "mlle", "frau"})
_TITLES = HER_TITLES | {"mr", "dr", "herr", "aunt", "auntie", "uncle"}  # What follows these is a name.
_NO_NAME = re.compile(
    r"\[(?:withheld|erased)\]|(?<=\w)['’](?i:s|t|d|ll|m|re|ve)\b|(?<=\d)(?i:[a-z]|st|nd|rd|th)\b"
    r"|(?i:\b(?:l ?(?:-|–|to|/) ?r|r ?(?:-|–|to|/) ?l)\b|\b(?:c|ca|b|d|p|pp|no)\.? ?(?=\d)|\b(?:e\.g|i\.e)\.)"
    r"|https?://(?:creativecommons|rightsstatements)\.org/[\w/.-]*|(?<=[^\s.])\.(?i:jpe?g|png|tiff?)\b"
    r"|(?i:(?:(?<=christmas )|(?<=year['’]s ))eve\b)"
    # These months are names too, unless they are part of a date.
    r"|(?i:\b(?:jan|mar|apr(?:il)?|may|june?|jul|aug(?:ust)?|dec)\b(?=\.?,? (?:of )?\d|\.?[-_]?\d)"
    r"|(?:(?<=\bin )|(?<=\d )|(?<=\d(?:st|nd|rd|th) ))(?:april|may|june|august)\b(?! [A-Z]|['’]))"
)
_NICKNAME = re.compile(r"(?<=\w )[\"“'‘(](\w+)[\"”'’)](?= \w)")
_WITHIN_A_NAME = re.compile(r"[ \t]{0,3}|[-_.'’]")
_WRAP = re.compile(r" *\r?\n *")
_DETERMINER = re.compile(r"\b(?:the|an?|her|his|their|its|some|this|these|two|three) $", re.IGNORECASE)
_NO_NOUN = re.compile(r"\w{3}(?:ing|ted|ked|hed|sed|ped|ned|ally|tion)$")
_PLURAL = re.compile(r".{5,}s$")
_AFTER_AN_ARTICLE = re.compile(r" (?:\d|(?![A-Z][a-z]|(?i:and|with|at|in|on|aged)\b)\w\w)")
_AND = re.compile(r",? (?:and|&|\+|und|et|y) ", re.IGNORECASE)
_NEE = re.compile(r",? \(?(?:n[ée]e|geb\.) ", re.IGNORECASE)
_AFTER_NEE = re.compile(_NEE.pattern + "$", re.IGNORECASE)
_BEFORE_A_PLACE = re.compile(
    r"(?:\b(?:in|at|near|outside|upon)|\b(?:trip|visit|holiday|excursion|outing|road|way|drove|moved) to"
    r"|\b(?:isle|city|bay|gulf|county|state|university|port|north|south|east|west) of)(?: the)? $",
    re.IGNORECASE,
)
_BEFORE_A_PERSON = re.compile(
    r"\b(?:look|smil|laugh|wav|point|star|gaz|glanc|grin|shout|stand|stood|sit|sat|seated)\w* "
    r"(?:up |down |back )?(?:at|near) $",
    re.IGNORECASE,
)
_POSSESSIVE = re.compile(r"(?: (?:and|&) \w+(?: \w+)?)?['’](?:s\b|(?!\w))", re.IGNORECASE)
_WITHOUT_APOSTROPHE = re.compile(r"\w+s (?:\d+\w\w|birthday|party|wedding|christening|house|home|flat|place)")
_LONGEST_NAME = 8  # Words.
_CONTEXT = 40  # Characters.


class Word(NamedTuple):
    start: int
    end: int
    key: str
    kind: Kind | None
    is_joined: bool  # Nothing that would end a name stands between it and the word before.
    is_wrapped: bool  # Only a line break does, which may lie within a name or between two.


@dataclass
class Run:
    """Words that stand together as those of a name do."""

    members: list[Word]  # Without the titles that lead them.
    titles: Words
    before: str  # Some of the text before any titles.
    after: str
    beside: list[Words] = field(default_factory=list)  # With a neighbour: "Lee, Ann", "Ann and Bob Lee".

    @property
    def words(self) -> Words:
        return tuple(word.key for word in self.members)

    @property
    def unknown(self) -> Words:
        return tuple(word.key for word in self.members if not word.kind)

    @property
    def is_ordinary(self) -> bool:
        return not self.unknown

    @property
    def has_a_title(self) -> bool:
        """Or follows "née", which also makes a name of any word."""
        return not _TITLES.isdisjoint(self.titles) or bool(_AFTER_NEE.search(self.before))

    @property
    def is_possessive(self) -> bool:
        return bool(
            _POSSESSIVE.match(self.after) or _WITHOUT_APOSTROPHE.match(" ".join(self.words) + self.after)
        )

    @property
    def stands_as_a_place(self) -> bool:
        """As in "at Leeds", but not "at Ann's" or "looking at Ann"."""
        is_someone = self.has_a_title or self.is_possessive or _BEFORE_A_PERSON.search(self.before)
        return bool(_BEFORE_A_PLACE.search(self.before)) and not is_someone

    def readings(self, is_surname: Callable[[str], bool]) -> list[Words]:
        """The names that it may be, also without ordinary words at its ends, as in "Ann Lee Wedding"."""
        words = self.words
        needed = [at for at, word in enumerate(self.members) if not word.kind or is_surname(word.key)]
        first, last = (needed[0], needed[-1]) if needed else (0, len(words) - 1)
        starts, ends = {0, first, max(first - 1, 0)}, {len(words), last + 1, min(last + 2, len(words))}
        if first < last and PARTICLE.fullmatch(words[first]):  # Abuelo de María García
            starts.add(first + 1)
        return [*(words[start:end] for start in sorted(starts) for end in sorted(ends)), *self.beside]


def words_in(text: str) -> list[Word]:
    """Without numbers and signs. McDonald is one word, and AnnLee two."""
    text = _NICKNAME.sub(r" \1 ", _NO_NAME.sub(lambda found: "|" * len(found[0]), text))
    words: list[Word] = []
    for start, end, letters, _ in tokens_of(text):
        if not letters[:1].isalpha():
            continue
        gap = text[words[-1].end : start] if words else "|"
        if not gap and PARTICLE.fullmatch(words[-1].key):
            words[-1] = words[-1]._replace(end=end, key=key_of(words[-1].key + letters), kind=None)
            continue
        is_joined = _WITHIN_A_NAME.fullmatch(gap) or (gap == ". " and _is_cut_short(words[-1]))
        kind = kind_of(letters)
        # Alone before a word in lower case, "A" and "I" are no initials.
        if is_initial(letters) and not _AFTER_AN_ARTICLE.match(text, end):
            kind = None
        words.append(Word(start, end, key_of(letters), kind, bool(is_joined), bool(_WRAP.fullmatch(gap))))
    return words


def runs_in(text: str, words: list[Word], is_sought: Callable[[Word], bool], *, cased: bool) -> list[Run]:
    """A word that `is_sought` counts in any case. `cased` says that the text gives names their capitals."""
    counts: list[bool] = []
    for at, word in enumerate(words):
        # Someone who gives most names a capital still misses one, as in "Ann and pip".
        before = words[at - 1]
        is_free = not word.is_joined or before.kind in ("links", "titles") or text[word.start - 1] != " "
        continues = word.is_joined and counts[-1] and not (before.kind or text[before.start].isupper())
        is_placed = not cased or is_free or continues
        counts.append(is_sought(word) or _may_be_in_a_name(text, word, cased, is_placed))
    groups: list[list[Word]] = []
    for at in reversed(range(len(words) - 1)):
        counts[at] |= counts[at + 1] and words[at + 1].is_joined and bool(PARTICLE.fullmatch(words[at].key))
    for at, word in enumerate(words):
        if counts[at] and word.is_joined and counts[at - 1]:
            groups[-1].append(word)
        elif counts[at]:
            groups.append([word])
    runs = [_run(text, group, is_sought) for group in groups]
    shared: Words = ()  # The surname that ends a list, as in "Ann, Jo and Bob Lee".
    for other, one in pairwise(reversed(runs)):
        gap = text[one.members[-1].end : other.members[0].start]
        if _AND.fullmatch(gap) and len(other.words) > 1:
            shared = other.words[-1:]
        elif gap != ", ":
            shared = ()
        if shared := shared if len(one.words) == 1 and not one.is_ordinary else ():
            one.beside.append((*one.words, *shared))
        if gap == ", " and _is_inverted(one, other):
            for run in (one, other):
                run.beside.append((*other.words, *one.words))
        elif _NEE.fullmatch(gap):
            for run in (one, other):
                run.beside.append((*one.words, *other.words))
    return runs


def is_cased(text: str, words: list[Word]) -> bool:
    """Whether a word's lack of a capital tells anything: some name has one, and not every word."""
    return not text.isupper() and any(not word.kind and text[word.start].isupper() for word in words)


def spans_in(words: list[Word]) -> Iterator[list[Word]]:
    """Each stretch of joined or wrapped words that is short enough for a name, whatever they are."""
    for first in range(len(words)):
        for end in range(first + 1, min(first + _LONGEST_NAME, len(words)) + 1):
            if end > first + 1 and not (words[end - 1].is_joined or words[end - 1].is_wrapped):
                break
            yield words[first:end]


def blanked(text: str, runs: Iterable[Run], mark: str) -> str:
    """With the mark in place of each of the runs. "Lee, A." gets one."""
    parts, done, last = [], 0, None
    for run in runs:
        gap = text[done : run.members[0].start]
        if not (last and gap == ", " and set(last.beside) & set(run.beside)):
            parts += [gap, mark]
        done, last = run.members[-1].end, run
        done += is_initial(run.words[-1]) and bool(re.match(r"\.(?:[,;)]| [a-z(])", run.after))
    return "".join([*parts, text[done:]])


def _may_be_in_a_name(text: str, word: Word, cased: bool, is_placed: bool) -> bool:
    """An unknown word in lower case may be one only if it `is_placed` where a name can be."""
    is_lower = text[word.start].islower()
    if word.kind:
        return word.kind != "links" and (not is_lower if cased else not word.key.endswith("ing"))
    if not is_lower or (is_initial(word.key) and (not cased or text.startswith(".", word.end))):
        return True
    is_thing = _DETERMINER.search(text[max(word.start - 7, 0) : word.start]) or (
        cased and _PLURAL.match(word.key)
    )
    return is_placed and not (is_thing or is_initial(word.key) or _NO_NOUN.search(word.key))


def _run(text: str, group: list[Word], is_sought: Callable[[Word], bool]) -> Run:
    last = max((at for at, word in enumerate(group) if not is_initial(word.key)), default=0)
    lead = next(at for at, word in enumerate(group) if at == last or word.kind != "titles" or is_sought(word))
    start, end = group[0].start, group[-1].end
    titles = tuple(word.key for word in group[:lead])
    return Run(group[lead:], titles, text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT])


def _is_inverted(surname: Run, given: Run) -> bool:
    return (
        all(PARTICLE.fullmatch(word) for word in surname.words[:-1])
        and not (is_initial(surname.words[-1]) or surname.titles or given.is_ordinary)
        and len(given.words) <= 3
    )


def _is_cut_short(word: Word) -> bool:
    """As "A.", "Wm." and "Capt." are, while a sentence may end with "sister."."""
    is_short_title = word.kind == "titles" and len(word.key) <= 5
    return is_short_title or is_initial(word.key) or word.key in ("st", "wm", "geo", "chas", "thos", "robt")
