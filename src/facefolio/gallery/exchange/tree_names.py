"""How a name in a tree compares with another: the same, only alike, or put right."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from functools import lru_cache

from facefolio.gallery.names import name_words
from facefolio.gallery.names.name_words import GENERATION, as_spoken, is_short_for
from facefolio.gallery.records.namesakes import life_in_name
from facefolio.gallery.records.text import is_gap, is_name, plain, words_of

_ALIKE = 0.7  # Two spellings of a word share this much.
_SUFFIX = re.compile(rf",? {GENERATION}$")
_cached = lru_cache(maxsize=2**17)  # Names recur. This holds those of two large trees.
is_placeholder = _cached(name_words.is_placeholder)


def without_suffix(name: str) -> str:
    return _SUFFIX.sub("", name)


@_cached
def given_name(name: str) -> str:
    return "".join(words_of(name).split()[:1])


@_cached
def surname(name: str) -> str:
    return words_of(without_suffix(name).rpartition(" ")[2]).strip()


def lacks_given_name(name: str) -> bool:
    return is_placeholder(name) and (not is_name(name) or is_placeholder(name.split()[0]))


@_cached
def spelling(name: str) -> tuple[str, ...]:
    """'Lee, Al, Jr.' is 'Al LEE Jr (1840-1912)'. An accent tells two people apart."""
    if " " not in (bare := without_suffix(name := plain(life_in_name(name)[0]))):
        bare = name  # Wang, Jun
    return tuple(re.findall(r"[^\s.,]+", " ".join([*bare.split(",", 1)[::-1], name[len(bare) :]])))


def spellings(called: Iterable[str]) -> set[tuple[str, ...]]:
    """Of the names that say enough: a first name alone does not."""
    return {words for name in called if len(words := spelling(name)) > 1 and not is_placeholder(name)}


@_cached
def bare_words(name: str) -> tuple[str, ...]:
    """Given names first, without accents, titles, years, remarks or suffix."""
    return tuple(words_of(without_suffix(as_spoken(life_in_name(name)[0]))).split())


def first_and_last(called: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Of each name that has both. What is in brackets may be a remark, or another surname."""
    return (ends for name in called for ends in _ends(name))


@_cached
def _ends(name: str) -> tuple[tuple[str, str], ...]:
    forms = bare_words(name), words_of(" ".join(spelling(without_suffix(name)))).split()
    is_whole = all(words and not is_gap(words[-1]) for words in forms) and not lacks_given_name(name)
    return tuple(dict.fromkeys((words[0], words[-1]) for words in forms)) if is_whole else ()


@_cached
def are_alike(a: str, b: str) -> bool:
    in_common = min(sum(letter in b for letter in a), len(b))  # Most pairs fail this far quicker test.
    return 2 * in_common >= _ALIKE * len(a + b) and SequenceMatcher(None, a, b).ratio() >= _ALIKE


@_cached
def are_one_given_name(a: str, b: str) -> bool:
    """As Catherine and Katherine are, or Wm. and William."""
    return are_alike(a, b) or is_short_for(a, b) or is_short_for(b, a)


def is_corrected(name: str, old: str) -> bool:
    """Whether one name can be the other put right. A surname in common is not enough: a sister has that."""
    new, before = set(words_of(name).split()), set(words_of(old).split())
    is_respelled = are_one_given_name(given_name(name), given_name(old))
    return is_respelled or lacks_given_name(old) or before <= new or new <= before
