"""How much speaks for words being one person's name. Their shape alone is too little to make a new person."""

import re
from enum import IntEnum

from facefolio.gallery.mentions.words import kind_of, nicknames_of
from facefolio.gallery.records import name_words as known
from facefolio.gallery.records.name_words import SURNAME, as_spoken, split_titles, word_key

_BEGIN_A_PLACE = {"san", "santa", "sao", "los", "las", "saint", "st", "cape", "mt", "ft"}
_NOUN = re.compile(r"\w{3,}(?:[ts]ion|ment|ness|ship|ure|ity|ist)s?")
_LABEL = re.compile(r"[_<=@+]|^-|(?<!\d)\d{1,3}$")
_SHORTEST_WORD = 4  # Shorter English words are names elsewhere: An, He, Do, Sun.


class Evidence(IntEnum):
    """From the least to the most. The more a place is meant for one person, the less a name in it needs."""

    NOBODY = 0  # Summer Holiday, Victoria Station
    PLACE = 1  # Coney Island, New York, Tamika Street
    UNLIKELY = 2  # Sitting Bull, Golden Gate; "Jo Ray, Tom" as one person
    EITHER = 3  # Jisoo Park, Hyde Park
    UNKNOWN = 4  # Oluwaseun Adeyemi, Milton Keynes, Blackpool
    NAME = 5  # Ann Lee, J. Park, Miss Church, 山田太郎, Person 3


def evidence_of(name: str) -> Evidence:
    """By its own words."""
    if (name.lower() == name.upper() and not name.isdigit()) or _LABEL.search(name):
        return Evidence.NAME
    titles, words = split_titles(known.BRACKETS.sub("", name).replace(",", ""))
    has_initial = len(words) > 1 and any(re.fullmatch(rf"{known.INITIALS}|[A-Z]", word) for word in words)
    surname, comma, given = name.partition(", ")
    if comma and not known.SUFFIX.fullmatch(given):
        return Evidence.NAME if has_initial or surname.isupper() else _inverted(surname, given)
    # A word with an accent is no English one: Måns is not "mans".
    keys = [word_key(w) if w.isascii() or _is_given(word_key(w)) else w for w in as_spoken(name).split()]
    first, last = (keys[0], keys[-1]) if keys else ("", "")
    if is_thing(last) and last not in known.ALSO_NAMES | known.RARE_SURNAMES | known.OFTEN_NAMES:
        return Evidence.NOBODY
    if titles or has_initial or first in known.GIVEN:
        return Evidence.NAME
    ordinary = [key for key in keys if _is_ordinary(key)]
    strange = [key for key in ordinary if key not in known.OFTEN_NAMES]
    if (strange and all(key in ordinary or kind_of(key) for key in keys)) or last in known.SEVERAL:
        return Evidence.NOBODY
    if first in known.THINGS - known.OFTEN_NAMES or any(map(is_thing, strange)):
        return Evidence.UNLIKELY if _is_given(first) else Evidence.PLACE
    if _is_given(first):
        return Evidence.NAME
    if first in strange and first not in known.KIN:
        return Evidence.UNLIKELY
    return Evidence.EITHER if ordinary or first in _BEGIN_A_PLACE else Evidence.UNKNOWN


def _inverted(surname: str, given: str) -> Evidence:
    """Of "Lee, Ann". Two words before a given name may as well be someone else's whole name."""
    if (
        not SURNAME.fullmatch(re.sub(rf" {known.GENERATION}$", "", surname))
        and word_key(given) in known.GIVEN
    ):
        return Evidence.UNLIKELY
    return Evidence.NAME if _is_given(known.first_key(given)) else Evidence.UNKNOWN


def is_thing(key: str) -> bool:
    """Whether it is a word for a place, a thing or several people."""
    return len(key) >= 3 and (key in known.THINGS or key in known.SEVERAL or kind_of(key) == "places")


def _is_ordinary(key: str) -> bool:
    is_listed = key in known.COMMON or kind_of(key) is not None or bool(_NOUN.fullmatch(key))
    return len(key) >= _SHORTEST_WORD and is_listed and key not in known.GIVEN


def _is_given(key: str) -> bool:
    first = key.partition("-")[0]
    return first in known.GIVEN or (bool(nicknames_of(first)) and kind_of(first) is None)
