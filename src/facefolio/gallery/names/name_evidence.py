"""How much speaks for words being one person's name. Their shape alone is too little to make a new person."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from enum import IntEnum

from facefolio.gallery.mentions.words import nicknames_of
from facefolio.gallery.names import name_words as known
from facefolio.gallery.names.lexicon import (
    is_given_name,
    is_place,
    is_plain_word,
    is_role,
    is_surname,
    kind_of,
    may_be_given_names,
)
from facefolio.gallery.names.name_words import (
    SURNAME,
    as_spoken,
    is_stray_word,
    is_title,
    split_titles,
    word_key,
)
from facefolio.gallery.names.one_name import Listed
from facefolio.gallery.names.usual_forms import unusual
from facefolio.gallery.records.text import UNCLEAR, words_of

_BEGIN_A_PLACE = {"san", "santa", "sao", "los", "las", "saint", "st", "cape", "mt", "ft"}
_ONLY_IN_SURNAMES = {"van", "von", "bin", "binti", "ibn"}
_LABEL = re.compile(r"[_<=@+]|^-|(?<!\d)\d{1,3}$|^[Ss]itter (?:\d+|[A-Z])\b")
_SHORTEST_WORD = 4  # Shorter English words are names elsewhere: An, He, Do, Sun.
_LONGEST_SURNAME_WORD = 8
_CAPITALISED = re.compile(r"((?:(?:^| )[^\W\d_a-z][\w'’.-]*){1,5})(?:,? [^,]*\d{4}s?)?")  # With any date.
_AFTER_A_PLACE = re.compile(  # A date or a country.
    rf",? \(?(?:(?:[a-z.]+ ?|\d\d? \w+ )?\d{{4}}s?(?![-–])|{'|'.join(sorted(known.REGIONS))})\b", re.I
)
_SHORT_STATES = "Ala Ariz Ark Calif Cal Colo Conn Fla Ga Ill Ind Kan Ky La Md Mass Mich Minn Miss Mo Mont Neb"
_SHORT_STATES += " Nev Okla Ore Pa Tenn Tex Vt Va Wash Wis Wyo Ont CA CO CT FL IL MI MN OH PA TX VA WA"
_STATE = re.compile(
    rf", (?:(?i:(?:\w+ )?(?:{'|'.join(sorted(known.REGIONS))}|carolina|dakota|york|virginia|florida))"
    rf"|[NS]\.? ?[CDHJMY]|{'|'.join(_SHORT_STATES.split())})\.?(?=[,;]| \d|$)"
)
_SELDOM_A_PLACE = known.word_set("hill lane west north field church court mill mills page")
_ANIMAL = re.compile(
    r"\b(?:his|her|their|our|my) (?:\w+ )?(?:dog|cat|horse|pony|mule|puppy|kitten|pet|doll), "
)
_STOP = re.compile(r"[,.] ?")
_LONGEST_PLACE = 2  # Entries. A longer run is names.


class Evidence(IntEnum):
    """From the least to the most. The more a place is meant for one person, the less a name in it needs."""

    NOBODY = 0  # Summer Holiday, Victoria Station
    PLACE = 1  # Coney Island, New York, Tamika Street
    UNLIKELY = 2  # Sitting Bull, Golden Gate; "Jo Ray, Tom" as one person
    EITHER = 3  # Jisoo Park, Hyde Park
    UNKNOWN = 4  # Oluwaseun Adeyemi, Milton Keynes, Blackpool
    NAME = 5  # Ann Lee, J. Park, Miss Church, 山田太郎, Person 3


@dataclass(frozen=True)
class Setting:
    """What the place where a list stands says for its names."""

    least: Evidence = Evidence.EITHER  # What a name needs there.
    best: Evidence = Evidence.NOBODY  # What one of them needs, where the text need not be of people at all.
    takes_a_word: bool = False  # One unknown word that stands alone is a name.
    among_surnames: bool = False  # As most of its column are.
    is_ordered: bool = False  # It is a caption's row, in which unread words hold a place.
    described: Collection[str] = ()  # The names that an office or a home town shows to be someone's.
    is_known: Callable[[str], bool] = lambda name: False  # The gallery has someone of this name.


def with_evidence(listed: list[Listed], text: str, setting: Setting) -> list[Listed]:
    """The people of `text`, where a name that too little speaks for has become unread words."""
    # Among surnames, so are Park and Hopper.
    among_surnames = setting.among_surnames or (setting.is_ordered and are_surnames([e.text for e in listed]))
    if among_surnames:
        listed = [Listed(e.text, e.text) if e.is_unread and is_surname(e.text.lower()) else e for e in listed]
    names = {at: one.name for at, one in enumerate(listed) if one.name}
    has_one_comma = sum("," in name for name in names.values()) == 1 < len(names)
    grades = {at: _in_a_list(listed[at], has_one_comma, setting.described) for at in names}
    lone = {at for at, name in names.items() if " " not in name}
    if among_surnames:
        likely = (at for at in lone if grades[at] == Evidence.UNLIKELY or is_surname(word_key(names[at])))
        grades |= {at: max(grades[at], Evidence.UNKNOWN) for at in likely}
    best = max(grades.values(), default=Evidence.NAME)
    # As a team's list of surnames is. In "Ann Lee, Salem, Essex" they tell where she is from.
    is_of_words = 2 * len(lone) > len(names) > 1 + ("," in text)
    is_of_words = is_of_words and (
        min(names) in lone or known.first_key(names[min(names)]) not in known.GIVEN
    )
    is_of_words |= among_surnames and setting.is_ordered and len(lone) == len(names) > 1
    # A list often ends in a place or an occasion, so what commas add after its best names needs more.
    last_sure = max((at for at in names if grades[at] == best and (is_of_words or at not in lone)), default=0)
    tail = [at for at in names if at > last_sure]
    tail = [at for at in tail if len(tail) <= _LONGEST_PLACE and _follows(_STOP, names[at], text)]

    def fits(at: int) -> bool:
        is_placed = _AFTER_A_PLACE.match(text.rpartition(names[at])[2])
        if at not in lone:
            return at not in tail or (grades[at] == Evidence.UNKNOWN and not is_placed)
        if grades[at] == Evidence.NAME:
            return at not in tail or not (is_placed or is_stray_word(names[at]))
        if is_of_words:
            return at not in tail or any(_is_surname(names[n]) for n in names if n <= last_sure)
        return setting.takes_a_word and len(listed) == 1 and not is_placed

    def judged(at: int, one: Listed) -> Listed:
        if not one.name:
            return _judged_whole(one, setting if len(listed) == 1 else Setting(is_known=setting.is_known))
        if _follows(_ANIMAL, one.name, text):
            return Listed(one.text, is_unread=True, is_unclear=True)
        is_town = at > min(names) and _is_a_town(one.name, text, at == max(names), setting.is_ordered)
        if fits(at) and not is_town and grades[at] >= setting.least and best >= setting.best:
            usual = min(best, Evidence.UNKNOWN) if len(names) > 1 else Evidence.NAME
            return replace(
                one, is_unclear=(at in tail or grades[at] < usual) and not setting.is_known(one.name)
            )
        if setting.is_known(one.name):
            return one
        is_any_number = grades[at] < Evidence.EITHER and at not in lone
        return Listed(one.text, is_unread=True, is_unclear=True, is_uncounted=is_any_number)

    people = [judged(at, one) for at, one in enumerate(listed)]
    guessed = unusual(people, text, setting.is_known, setting.is_ordered)
    return [
        replace(one, certainty=one.certainty or UNCLEAR) if at in guessed and one.name else one
        for at, one in enumerate(people)
    ]


def are_surnames(names: Collection[str]) -> bool:
    """Whether most are a surname alone, and no other word."""
    lone = [word_key(name) for name in names if " " not in name]
    is_of_words = 2 * len(lone) > len(names)
    return is_of_words and 2 * sum(is_surname(key) and not _is_common(key) for key in lone) > len(names)


def is_no_first_name(word: str) -> bool:
    """Whether it is a word for a thing, an occasion, a relative or a group, and nobody's given name."""
    key = word.lower()
    if _is_given(key) or is_given_name(key) or is_title(key) or key in known.OFTEN_NAMES | known.FAMILIAR:
        return False
    return key in known.KIN or _is_thing(key)


def evidence_of(name: str) -> Evidence:
    """By its own words."""
    if (name.lower() == name.upper() and not name.isdigit()) or _LABEL.search(name):
        return Evidence.NAME
    if known.MAY_JOIN_TWO.search(name):
        return Evidence.UNLIKELY
    titles, words = split_titles(known.BRACKETS.sub("", name).replace(",", ""))
    has_initial = len(words) > 1 and any(re.fullmatch(rf"{known.INITIALS}|[A-Z]", word) for word in words)
    surname, comma, given = name.partition(", ")
    if comma and not known.SUFFIX.fullmatch(given):
        return Evidence.NAME if has_initial or surname.isupper() else _inverted(surname, given)
    # A word with an accent is no English one: Måns is not "mans".
    keys = [word_key(w) if w.isascii() or _is_given(word_key(w)) else w for w in as_spoken(name).split()]
    first, last = (keys[0], keys[-1]) if keys else ("", "")
    if _is_thing(last) and last not in known.ALSO_NAMES | known.RARE_SURNAMES | known.OFTEN_NAMES:
        return Evidence.NOBODY
    if len(keys) > 2 and _ends_a_name(keys[-2]) and _is_no_surname(last):
        return Evidence.UNLIKELY  # John Lee Descendants
    if titles or has_initial or first in known.GIVEN:
        return Evidence.NAME
    if any(key in _ONLY_IN_SURNAMES for key in keys[1:-1]) and not is_plain_word(first):
        return Evidence.UNKNOWN
    ordinary = [key for key in keys if _is_ordinary(key)]
    strange = [key for key in ordinary if key not in known.OFTEN_NAMES]
    if last in known.SEVERAL or (last.endswith("s") and is_role(last)):
        return Evidence.NOBODY
    if strange and all(key in ordinary or kind_of(key) for key in keys):
        return Evidence.NOBODY if any(map(_is_common, strange)) else Evidence.UNLIKELY
    if first in known.THINGS - known.OFTEN_NAMES or any(map(_is_thing, strange)):
        return Evidence.UNLIKELY if _is_given(first) else Evidence.PLACE
    if len(keys) > 1 and _is_a_place(name, first, last):
        return Evidence.PLACE
    if _is_given(first) or (is_given_name(first) and is_surname(last) and not (strange or is_place(first))):
        return Evidence.NAME
    # Before a word that is not English, a rare one is a given name: Milt Heflin, Lech Walesa.
    if first in strange and first not in known.KIN and (_is_common(first) or is_plain_word(last)):
        return Evidence.UNLIKELY
    if last in strange and _is_common(last) and is_plain_word(last) and not any(map(is_given_name, keys)):
        return Evidence.UNLIKELY
    return Evidence.EITHER if ordinary or first in _BEGIN_A_PLACE else Evidence.UNKNOWN


def _in_a_list(one: Listed, has_one_comma: bool, described: Collection[str]) -> Evidence:
    """A role speaks for a name: "her son Chidi". If no other has a comma, "Albany, N.Y." may be a place."""
    name = one.name or ""
    grade, others = evidence_of(name), words_of(one.text.replace(name, "")).split()
    if grade >= Evidence.EITHER and (name in described or not known.ROLES.isdisjoint(others)):
        return Evidence.NAME
    return (
        min(grade, Evidence.EITHER)
        if has_one_comma and re.fullmatch(r"\w+, [A-Z]\.[A-Z]\.?", name)
        else grade
    )


def _is_a_town(name: str, text: str, is_last: bool, is_caption: bool) -> bool:
    """Though it begins with a given name, as in "Ann Lee, Myrtle Beach, S.C." and "Ann Lee, Ann Arbor"."""
    if " " not in name or not _follows(_STOP, name, text):
        return False
    after, last = text.rpartition(name)[2], word_key(name.split()[-1])
    has_state = bool(_STATE.match(after))
    if is_caption and last not in _SELDOM_A_PLACE and (_is_thing(last) or _is_thing(last.removesuffix("s"))):
        town = re.match(r", ([^,.;]+)", after)  # "Victoria Park, Leeds" or "Victoria Park, 1934"
        is_dated = is_last and after[:1] == "," and _AFTER_A_PLACE.match(after)
        if has_state or is_dated or (town and is_stray_word(town[1]) and is_place(town[1])):
            return True
    return (has_state or (is_last and not is_surname(last))) and is_place(name)


def _follows(words: re.Pattern[str], name: str, text: str) -> bool:
    return any(text.startswith(name, found.end()) for found in words.finditer(text))


def _is_surname(name: str) -> bool:
    """As "Lee" and "Capt. Lee" are."""
    return is_stray_word(" ".join(split_titles(name)[1]))


def _judged_whole(one: Listed, setting: Setting) -> Listed:
    """Words that are not shaped like a name may yet be one, as "Sitting Bull" is on a face."""
    if one.is_unread and setting.is_known(one.text):
        return Listed(one.text, one.text)
    if not (one.is_unread and (found := _CAPITALISED.fullmatch(one.text))):
        return one
    grade = evidence_of(found[1])
    if found[1] == one.text and setting.least < Evidence.EITHER and setting.least <= grade:
        return Listed(one.text, one.text)
    return replace(one, is_unclear=grade < Evidence.NAME)


def _inverted(surname: str, given: str) -> Evidence:
    """Of "Lee, Ann". Two words before given names may as well be someone else's whole name."""
    first, keys = known.first_key(surname), [*map(word_key, split_titles(given)[1])]
    if not SURNAME.fullmatch(re.sub(rf" {known.GENERATION}$", "", surname)) and may_be_given_names(
        given, surname
    ):
        return Evidence.NAME if is_surname(first) and not is_given_name(first) else Evidence.UNLIKELY
    if _is_given(keys[0]):  # "Membership, Ann Lee" is a label and a name.
        is_label = keys[-1].isalpha() and not _is_given(keys[-1]) and is_plain_word(first)
        return Evidence.UNLIKELY if is_label else Evidence.NAME
    is_no_name = is_plain_word(keys[0]) or (not is_given_name(keys[0]) and is_place(given))
    return Evidence.UNLIKELY if is_no_name else Evidence.UNKNOWN


def _ends_a_name(key: str) -> bool:
    return is_surname(key) and key not in known.GIVEN and not known.PARTICLE.fullmatch(key)


def _is_no_surname(key: str) -> bool:
    """A rare surname may be an English word too, but hardly a long one, or one that captions are made of."""
    return is_plain_word(key) and (key in known.COMMON or len(key) > _LONGEST_SURNAME_WORD)


def _is_a_place(name: str, first: str, last: str) -> bool:
    """A town may be called after a person, as Benito Juárez is."""
    is_person = is_given_name(first) and first not in _BEGIN_A_PLACE and is_surname(last)
    return not is_person and is_place(name)


def _is_thing(key: str) -> bool:
    """Whether it is a word for a place, a thing or several people."""
    return len(key) >= 3 and (key in known.THINGS or key in known.SEVERAL or kind_of(key) == "places")


def _is_ordinary(key: str) -> bool:
    return len(key) >= _SHORTEST_WORD and key not in known.GIVEN and (_is_common(key) or is_plain_word(key))


def _is_common(key: str) -> bool:
    return key in known.COMMON or kind_of(key) is not None


def _is_given(key: str) -> bool:
    first = key.partition("-")[0]
    return first in known.GIVEN or (bool(nicknames_of(first)) and kind_of(first) is None)
