"""The usual ways to write a name and a list. What is read from any other may be wrong, so it is not sure.

The reader makes what it can of any text. This asks the opposite: whether the text leaves nothing to guess.
"""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import TypeAlias

from facefolio.gallery.names.lexicon import (
    is_given_name,
    is_place,
    is_plain_word,
    is_surname,
    is_usual_given_name,
)
from facefolio.gallery.names.name_words import (
    ABSENT,
    BRACKETS,
    FAMILIAR,
    GENERATION,
    GIVEN,
    INITIALS,
    KIN,
    OFFICES,
    ONLY_GIVEN,
    OWNER,
    PARTICLE,
    ROLES,
    SUFFIX,
    THINGS,
    WHAT_KIND,
    as_spoken,
    first_key,
    is_married_name,
    is_short_for,
    split_titles,
    word_key,
    word_set,
)
from facefolio.gallery.names.one_name import Listed, has_comma_within, is_label
from facefolio.gallery.names.remarks import HEDGE, is_understood, without_credit, without_denial
from facefolio.gallery.records.dates import parse_date
from facefolio.gallery.records.text import DOUBT_BEFORE, without_doubt

Names: TypeAlias = dict[int, str]  # By their places in a list.

# A remark may name a relative, a saint or an owner, who is plainly not in the list.
_OF_ANOTHER = re.compile(
    rf"\b(?:(?:{'|'.join(sorted(KIN))})s?\.? of|[sdw]/o|n[ée]e|married|later|m\.|st\.?) [^(),]*"
    rf"|{OWNER}['’]s\b",
    re.I,
)
_BEFORE_A_GIVEN_NAME = FAMILIAR | word_set("sister sr father fr bro sir dame lady lord miss master")
_TWO_ITEMS = re.compile(r"([^,.(]+), ([^,(]+?)(?=,| and | & | \(|$)")
_JOINT_OWNERS = re.compile(r"(\S+ \S+) (?:and|&) (?:[A-Z]\S* )?[A-Z]\w*['’]s ")  # Ann Lee and Bo Day's son
_BUILDING = re.compile(r"(?:front of|behind|beside|next to) (\w+ (?:Hall|Church|House|Park|Castle|Temple))\b")
_OWN_KIN = re.compile(rf"(?:my|our|his|her|their) (?:{'|'.join(sorted(KIN))})", re.I)
_OF_SEVERAL = re.compile(r"\b(?:both|all|two|three|four|[2-9]|these|they|them|names|ids|pair|couple)\b", re.I)
_LONGEST_OWN_DOUBT = 4  # Words. After the last name, more may tell of the whole list.
_CAPITALISED = re.compile(r"\b[^\W\d_a-z]\w+")


def unusual(listed: list[Listed], text: str, is_known: Callable[[str], bool], is_caption: bool) -> set[int]:
    """The places of those names in the list `text` that rest on a guess."""
    names = {at: one.name for at, one in enumerate(listed) if one.name}
    if not all(is_understood(one.text) for one in listed if one.is_unread and not one.name):
        return set(names)
    guessed = {at for at, name in names.items() if not (_is_usual(name, is_caption) and _begins(listed[at]))}
    guessed.update(_parted_by_a_guess(listed, names, text, is_caption), _lent_by_a_guess(listed, names, text))
    if others := _JOINT_OWNERS.findall(text) + _BUILDING.findall(text):
        guessed |= {at for at, name in names.items() if name.endswith(tuple(others))}
    # That the gallery has a name shows it to be one, but not that it is shown, nor where.
    found = {at for at in guessed if not is_known(names[at])} | set(_within_prose(listed, names, text))
    found.update(_under_anothers_doubt(listed, names, text))
    # Words that may be a remark on a neighbour take a place of their own, and so may move all later names.
    places = (at for at, one in enumerate(listed) if is_caption and not one.name and _may_be_a_remark(one))
    first = next(places, len(listed))
    return found | {at for at in names if at > first}


def may_be_several(name: str) -> bool:
    """Whether a comma may be missing in it."""
    words = [word.lower() for word in name.split() if word[0].isupper() and len(word.strip(".")) > 1]
    if len(words) > 5 or not {"mr", "mrs", "miss"}.isdisjoint(word.strip(".") for word in words[1:]):
        return True
    if re.match(r"(?:[A-Z]\b\.? ?)+[A-Z]\w[\w'’-]* (?:[A-Z]\b\.? ?)+[A-Z]\w", name):  # "A. Lee B. Day"
        return True
    return any(a not in GIVEN and b in GIVEN for a, b in pairwise(words[1:-1]))


def _parted_by_a_guess(listed: list[Listed], names: Names, text: str, is_caption: bool) -> Iterator[int]:
    """A comma may part two people, or the two parts of one name, or a name from its town."""
    lone = [at for at, name in names.items() if _is_a_lone_word(name)]
    for at in lone if 2 * len(lone) <= len(listed) else ():  # "Ward, Aunt Mary"
        yield from (at, at + 1) if f"{names[at]}, {names.get(at + 1)}" in text else (at,)
    for at, name in names.items() if ";" in text else ():  # "Mary Cole, Florence; Bo Day"
        if " " not in name and " " in names.get(at - 1, "") and f", {name}" in text:
            yield at
    inverted = [at for at, name in names.items() if _given_part(name)]
    as_typed = [name for name in names.values() if name in text]
    if is_caption and 2 * len(inverted) <= len(as_typed):  # A caption keeps to one order.
        yield from inverted
    for part in () if is_caption else re.split(r"[;|\n] ?", text):
        if (both := _may_be_inverted(part)) and not any(both in name for name in names.values()):
            yield from (at for at, name in names.items() if name.split()[0] in both)


def lent_in(name: str, text: str) -> str | None:
    """The words "Tom, Sam and Joe Cole" of a list, if the name is Tom Cole or Sam Cole."""
    if name in text or not (found := re.fullmatch(r"(\w+) (\w+)", name)):
        return None
    phrase = re.search(rf"\b{found[1]}(?:,| and| &) .*? {found[2]}\b", text)
    return phrase[0] if phrase else None


def _lent_by_a_guess(listed: list[Listed], names: Names, text: str) -> Iterator[int]:
    """In "Tom and John Henry" both may lack a surname, and a remark may tell of another family.

    So may Tom be of another in "Ann Lee, Tom, Sam and Joe Cole", where a comma parts families too.
    """
    has_remarks = any(one.has_remark for one in listed)
    lent = {at: phrase for at, name in names.items() if (phrase := lent_in(name, text))}
    for at, phrase in lent.items():
        is_after_others = "," in phrase and not lent.keys() >= set(range(at))
        if has_remarks or is_after_others or word_key(names[at].split()[-1]) in GIVEN:
            yield at


def _under_anothers_doubt(listed: list[Listed], names: Names, text: str) -> Iterator[int]:
    """Those whom a doubt beside someone else may be meant for too."""

    def is_paired_with_next(at: int) -> bool:
        first, second = (re.escape(as_spoken(names.get(each, "")).partition(" ")[0]) for each in (at, at + 1))
        return bool(first and second and re.search(rf"\b{first}[^,;]* (?:and|&) [^,;]*{second}", text, re.I))

    doubted = {at: one for at, one in enumerate(listed) if one.certainty and not one.is_choice}
    lent = {at for at in names if doubted and lent_in(names[at], text)}
    for at, one in doubted.items():
        remark = re.sub(rf".*(?:{ABSENT}).*", "", one.text.replace(one.name or "", ""))
        is_worded, is_before = bool(HEDGE.search(remark)), bool(DOUBT_BEFORE.match(one.text))
        is_opening = is_before and at == 0 and ";" not in text
        is_apart = len(remark.split()) > _LONGEST_OWN_DOUBT or re.fullmatch(r"(?:, | -)[^(]*", remark)
        is_closing = is_apart and at == len(listed) - 1
        if is_opening or (is_worded and (is_closing or _OF_SEVERAL.search(remark))):
            yield from names
            return
        surname = names.get(at, "").rpartition(" ")[2]
        kin = [each for each in names if names[each].endswith(f" {surname}")]
        if is_before:
            yield from (each for each in kin if each > at and at in lent)
            yield from [at + 1] * is_paired_with_next(at)
        else:
            yield from (each for each in kin if each < at and each in lent)
            is_for_both = is_worded and (len(listed) == 2 or at - 1 in kin)
            yield from [at - 1] * (is_for_both and is_paired_with_next(at - 1))


def _within_prose(listed: list[Listed], names: Names, text: str) -> Iterator[int]:
    """Prose may run on up to a semicolon: through any name if it has one, or else through a firm's."""
    for start, one in enumerate(listed):
        word = _name_in_prose(one)
        if word or (";" in text and one.name and "," in one.text.rpartition(one.name)[2]):
            rest = re.split(r"[;|\n]", text.partition(word or one.name or "")[2])[0].split()
            later = (at for at in names if at > start and names[at].split()[0] in rest)
            yield from (start, *later) if word else (at for at in later if first_key(names[at]) not in GIVEN)


def _may_be_a_remark(one: Listed) -> bool:
    """As "Managing Director" and "my grandfather" may be, and "a boy" is not."""
    last = word_key(one.text.rpartition(" ")[2])
    return not one.is_uncounted and (one.is_unread or last in OFFICES or bool(_OWN_KIN.fullmatch(one.text)))


def _name_in_prose(one: Listed) -> str | None:
    """A word that may be of a further name, as in "guests of Ann Lee", or of this one: "John Stands In"."""
    if one.is_unclear or (one.name and not one.has_remark):
        return None
    after = BRACKETS.sub("", one.text.rpartition(one.name or "\0")[2])
    if one.name and (found := re.match(" ([A-Z][a-z]+) [A-Z]", after)):
        return found[1]
    prose = _OF_ANOTHER.sub("", without_credit(without_denial(re.split(" ?-[- ]", after)[0])))
    return next((w for w in _CAPITALISED.findall(prose, 0 if one.name else 1) if word_key(w) in GIVEN), None)


def _may_be_inverted(part: str) -> str | None:
    """Its first two items, if they may be a surname and given names, as in "Van Dyke, Mary Ann, Boston"."""
    if (
        not (found := _TWO_ITEMS.match(part))
        or split_titles(found[1])[0]
        or is_usual_given_name(first_key(part))
    ):
        return None
    keys = [word_key(word) for word in found[2].split() if not word.islower()]
    is_given = (
        keys
        and found[2][0].isupper()
        and all(map(is_given_name, keys))
        and (len(keys) == 1 or keys[-1] in ONLY_GIVEN)
    )
    return found[0] if is_given else None


def _begins(one: Listed) -> bool:
    """Whether the name begins where it was taken to, as "Do Thi Lan" and "Infant Son Lee" may not."""
    before, name, _ = without_doubt(one.text)[0].partition(one.name or "")
    if not (name and (last := re.search(r"([^\W\d]+) $", before))):
        return True
    key = word_key(last[1])
    return not _is_a_lone_word(name) and (
        last[1].islower() or key in ROLES or key in WHAT_KIND or key.endswith("man")
    )


def _is_a_lone_word(name: str) -> bool:
    return name.isalpha() and name.lower() != name.upper() and word_key(name) not in GIVEN


def _given_part(name: str) -> str:
    """Of a name like "Lee, Ann". Else empty."""
    given = BRACKETS.sub("", name).partition(", ")[2]
    return "" if SUFFIX.fullmatch(given) else given


def _is_usual(name: str, is_caption: bool) -> bool:
    if is_label(name) or has_comma_within(name) or name.lower() == name.upper():
        return True
    if sum(map(name.count, '"“”')) % 2 or re.search(r"\.-|[^\W\d]-$", name):
        return False
    if given := _given_part(name):
        surname = name.partition(",")[0]
        return surname.isupper() or _is_usual_inverted(word_key(surname), given, is_caption)
    asides = (aside.split() for aside in BRACKETS.findall(name))
    if any(len(words) > 1 and word_key(words[0]) in GIVEN for words in asides) and not is_married_name(name):
        return False  # Either may be the person's: "Robin Hood (Ann Lee)".
    titles, words = split_titles(re.sub(rf" {GENERATION}$", "", as_spoken(name)))
    first = word_key(words[0]).partition("-")[0]
    if is_caption and all(re.fullmatch(rf"{INITIALS}|[A-Z]", word) for word in words):
        return False  # The rest may be cut off.
    if len(words) == 1 and "[" in name:  # "Tom [Jones]"
        return False
    if len(words) == 1:  # In "Dr. John and Mary Lee" his surname comes later.
        return (
            first not in ONLY_GIVEN
            or not titles
            or not _BEFORE_A_GIVEN_NAME.isdisjoint(map(word_key, titles))
        )
    if len(words) > 2 and re.fullmatch(r"[LR](?:HS)?", words[-1]):  # It may be a side.
        return False
    short, _, other = first.partition("/")  # Ann/Anne is one, but Will/Walter may be either.
    if (other and not is_short_for(short, other)) or may_be_several(" ".join(words)):
        return False
    if len(words) > 2 and first in ("dean", "elder"):  # They are titles too.
        return False
    if len(words) == 2 or first in GIVEN or re.fullmatch(rf"{INITIALS}|\w", words[0]):
        return True
    # Before a whole name, a word that is nobody's name may be a title.
    is_whole = is_usual_given_name(word_key(words[1])) or re.fullmatch(INITIALS, words[1])
    may_be_letters = words[0].isupper() and len(first) < 4 and not name.isupper()
    return not is_whole or ((is_given_name(first) or is_surname(first)) and not may_be_letters)


def may_end_sooner(name: str) -> bool:
    """Whether a town or an occasion may follow a surname without a comma, as in "Ann Lee Chicago"."""
    spoken = split_titles(as_spoken(name))[1] if "," not in name else []
    words = [word for word in spoken if not re.fullmatch(GENERATION, word)]
    for at, (before, word) in enumerate(pairwise(words[1:]), 2):
        key, is_last = word_key(word), at == len(words) - 1
        is_surname_before = before[0].isupper() and not (
            re.fullmatch(INITIALS, before)
            or PARTICLE.fullmatch(before)
            or is_usual_given_name(word_key(before))
        )
        if not (is_surname_before and word[0].isupper()) or (is_last and (key in GIVEN or is_surname(key))):
            continue
        is_letters = word[1:].isalpha() and word.isupper() and not before.isupper()
        is_word = key in THINGS or key in FAMILIAR or is_plain_word(key) or parse_date(f"{word} 1900")
        if is_letters or is_word or is_place(" ".join(words[at:])):
            return True
    return False


def _is_usual_inverted(surname: str, given: str, is_caption: bool) -> bool:
    """Unlike "Stroke, Ann Lee", where a whole name follows some other word, and "Anna, Rose"."""
    last = word_key((words := split_titles(given.partition(",")[0])[1])[-1])
    may_be_whole = len(words) > 1 and last[1:].isalpha() and last not in GIVEN
    if may_be_whole and (is_caption or is_plain_word(surname)):
        return False
    return surname not in ONLY_GIVEN or first_key(given) not in GIVEN
