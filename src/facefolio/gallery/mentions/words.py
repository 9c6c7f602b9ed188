"""The words of a text, and whether two may be the same name."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from anyascii import anyascii
from nicknames import NickNamer

from facefolio.gallery.records.text import UNSPACED, words_of

_SPELT_OUT = re.compile(r"(?<=[aou])e(?=.)|(?<=a)a")  # Mueller is Müller, and Aase is Åse.
_remembered = lru_cache(maxsize=2**14)


class Token(NamedTuple):
    start: int
    end: int
    letters: str  # Without case and accents.
    word: int  # Tokens of one word share this, as in AnnLee.


def tokens_of(text: str) -> Iterator[Token]:
    """Words, parted again where the case rises. A number is a word, as is each Chinese character."""
    start, word, kind = 0, 0, ""
    for at, sign in enumerate(text + " "):
        if (new := _category(sign)) == "M":
            continue
        ends_word = new != kind or new == "sign"
        if ends_word or (sign.isupper() and text[at - 1].islower()):
            if kind:
                yield Token(start, at, _letters(text[start:at]), word)
            start, word, kind = at, word + ends_word, new


@_remembered
def key_of(letters: str) -> str:
    """The same for the spellings of one name in any alphabet."""
    return (
        letters
        if UNSPACED.match(letters)
        else _SPELT_OUT.sub("", re.sub(r"\W", "", anyascii(letters).lower()))
    )


@_remembered
def slips_of(key: str) -> frozenset[str]:
    """Two words share one of these if they differ by one slip in typing or, if long, in their ending."""
    shorter = (key[:at] + key[at + 1 :] for at in range(len(key) if 2 < len(key) < 30 else 0))
    return frozenset((key, *shorter, key[: max(len(key) - 2, 6)], key[: max(len(key) - 3, 6)]))


def is_initial(key: str) -> bool:
    return len(key) == 1 and not UNSPACED.match(key)


def is_near(one: str, other: str) -> bool:
    return not slips_of(one).isdisjoint(slips_of(other))


def may_stand_for(called: str, given: str) -> bool:
    """Whether someone of this given name may be called so: A., Anne, Annie or Nan for Ann."""
    short, long = sorted((called, given), key=len)
    return (
        (len(short) != 2 and long.startswith(short[:4]))
        or ((short[:1] == long[:1] or len(short) > 3) and is_near(short, long))
        or (len(short) > 3 and long.endswith(short[-4:] if short[0] == long[0] else short))  # Beth, Pippa
        or called in nicknames_of(given)
    )


def nicknames_of(key: str) -> Collection[str]:
    return _nicknames().get(key, ())


@cache
def _nicknames() -> dict[str, set[str]]:
    """Both ways round, since a gallery may have Bob where a caption has Robert."""
    table: dict[str, set[str]] = {}
    for name, short in NickNamer.default_lookup().items():
        for pair in ((key_of(name), key_of(each)) for each in short):
            for one, other in (pair, pair[::-1]):
                table.setdefault(one, set()).add(other)
    return table


@_remembered
def _category(sign: str) -> str:
    category = unicodedata.category(sign)[0]
    if category != "M" and UNSPACED.match(sign):
        return "sign"
    return category if category in "LMNS" else ""


@_remembered
def _letters(word: str) -> str:
    return "".join(words_of(word).split())
