"""The words of a text, what kind each is, and whether two may be the same name."""

import re
import tomllib
import unicodedata
from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from importlib.resources import files
from typing import Literal, NamedTuple, TypeAlias

from anyascii import anyascii
from nicknames import NickNamer

from facefolio.gallery.names.name_words import is_title
from facefolio.gallery.records.text import UNSPACED, words_of

Kind: TypeAlias = Literal["links", "titles", "places", "ordinary"]

_ENDINGS = (
    (re.compile(r"(?<=...)s$"), ""),
    (re.compile(r"(?<=...)ie[sd]$"), "y"),
    (re.compile(r"(?<=...)(?:(?<=[shx])es|ed|ing)$"), ""),
    (re.compile(r"(?<=..)(?:ed|ing)$"), "e"),
    (re.compile(r"(?<=..)(.)\1(?:ed|ing)$"), r"\1"),
)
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
def kind_of(letters: str) -> Kind | None:
    """None for a word that is not known, and so may be a name."""
    kinds = _vocabulary()
    if kinds.get(letters) != "links" and is_title(letters):
        return "titles"
    stems = (ending.sub(rest, letters) for ending, rest in _ENDINGS)
    return kinds.get(letters) or (
        "ordinary" if any(kinds.get(s, "links") != "links" for s in stems) else None
    )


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


@cache
def _vocabulary() -> dict[str, Kind]:
    lists = tomllib.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))
    order: tuple[Kind, ...] = "ordinary", "places", "titles", "links"
    return {word: kind for kind in order for word in lists[kind].split()}


@_remembered
def _category(sign: str) -> str:
    category = unicodedata.category(sign)[0]
    if category != "M" and UNSPACED.match(sign):
        return "sign"
    return category if category in "LMNS" else ""


@_remembered
def _letters(word: str) -> str:
    return "".join(words_of(word).split())
