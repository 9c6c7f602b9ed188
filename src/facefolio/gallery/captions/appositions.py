"""The offices and home towns that stand beside the names of a list, and have no face of their own.

No list of words has them all, so the punctuation counts too: between two semicolons there is one person.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import dropwhile
from typing import Literal, NamedTuple, TypeAlias

from facefolio.gallery.names import name_words as known
from facefolio.gallery.names.lexicon import (
    is_english,
    is_given_name,
    is_place,
    is_role,
    is_surname,
    is_usual_given_name,
    kind_of,
)
from facefolio.gallery.names.name_evidence import Evidence, evidence_of
from facefolio.gallery.names.name_words import BRACKETS, first_key, is_title, masked, word_key
from facefolio.gallery.names.one_name import GAP, read_name
from facefolio.gallery.names.remarks import doubt_in
from facefolio.gallery.records.dates import parse_date
from facefolio.gallery.records.text import LONGEST_NAME, is_name

# Which words count as such: the plain ones, also doubtful ones if the list has several, or all that may.
Appositions: TypeAlias = Literal["plain", "repeated", "all"]

_JOINT = re.compile(r"[;,]? ?\n|[;,]? (?:and|&) |[;,] ?")
_WORDS = re.compile(r"[\w'’./ -]+")
_OF = re.compile(r" (?:of|at|for) ")
_AT_A_PLACE = re.compile(r"\w (?:(?:at|outside|near) (?:the )?\w|(?:in|on) (?:the )?[A-Z])[^()]*$")
_HOME = re.compile(r"(.+?) (?:of|from) ([A-Z][\w. ]+)")
# These have no ending such as -er or -ist that would show it.
_PLAIN_OFFICES = known.RANKS | known.word_set("dean elder member trustee agent warden guard cook yeoman")
_OF_OFFICES = (
    _PLAIN_OFFICES
    | known.OFFICES
    | known.word_set("at of up former past junior senior state song radio co tail waist")
)
_FOR_SOMEONE = (
    known.KIN
    | known.SEVERAL
    | known.FAMILIAR
    | known.MARRIED
    | known.word_set("man woman boy girl kid infant toddler")
)
_BEFORE_A_SURNAME = (known.RANKS | {"coach", "nurse"}) - known.word_set("chief staff general")
_NEVER_BEFORE_A_SURNAME = _OF_OFFICES - _BEFORE_A_SURNAME - {"dean"}
_MAY_STAND_ALONE = known.SOMEONE | {"officer"}
_NO_TOWN = known.SOMEONE | known.SEVERAL | known.WHAT_KIND
_NO_OFFICE = re.compile(r"[^s]s$|^(?:schooner|steamer|clipper|trawler|liner|cruiser|destroyer)$")
_NO_NAME = re.compile(r"(?:man|master|dor|ioner)$")
_YEARS = known.word_set("freshman sophomore")  # Beside these, "junior" and "senior" are no part of a name.
_FEWEST_PAIRS = 3
_PET_NAME = 6  # The most letters.
_LONGEST_OFFICE = 6  # Words.


@dataclass
class _Piece:
    at: int
    joint: str  # What parts it from the one before.
    text: str
    written: str  # With the words that were taken from it, or from beside it.

    @property
    def has_comma(self) -> bool:
        return self.joint.strip() == ","


class _Beside(NamedTuple):
    person: _Piece
    piece: _Piece  # It tells of that person ...
    is_doubtful: bool  # ... or else is someone.


def without_appositions(
    text: str, is_known: Callable[[str], bool], may_move: Callable[[str], bool], taken: Appositions
) -> tuple[str, dict[str, str]]:
    """Also what was written for each person whose words are now fewer. Words that `may_move` someone stay."""
    items, has_years = _items(text, is_known), not _YEARS.isdisjoint(_keys(text))
    is_of_items = len(items) > 1 and ";" in masked(text)
    found = [each for item in items for each in _beside_names(item, is_of_items, item is items[-1])]
    found += _towns_of_the_scene(items[-1])
    pairs = [item for item in items if len(item) == 2 and item[1].has_comma and _is_whole_name(item[0].text)]
    if taken == "all" and len(pairs) >= _FEWEST_PAIRS:  # A firm or a town may be called after a person.
        seen = {each.piece.at for each in found}
        found += (_Beside(a, b, True) for a, b in pairs if b.at not in seen and _is_harmless(b.text))
    found = [
        each
        for each in found
        if not (is_known(words := each.piece.text) or may_move(words))
        and (has_years or not re.fullmatch(known.GENERATION, words))
    ]
    dropped = set()
    for person, piece, is_doubtful in found:
        if not is_doubtful or taken == "all" or (taken == "repeated" and len(found) > 1):
            dropped.add(piece.at)
            if piece.at < person.at:
                person.joint, person.written = piece.joint, f"{piece.written}, {person.written}"
            else:
                person.written += piece.joint + piece.written
    kept = [piece for item in items for piece in item if piece.at not in dropped]
    written = {piece.text: " ".join(piece.written.split()) for piece in kept if piece.written != piece.text}
    return "".join(piece.joint + piece.text for piece in kept), written


def _items(text: str, is_known: Callable[[str], bool]) -> list[list[_Piece]]:
    """The pieces between each two semicolons or line ends."""
    cuts = [cut for cut in _JOINT.finditer(masked(text)) if not _joins_titles(cut)]
    starts, ends = [0, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), len(text)]
    items: list[list[_Piece]] = []
    for joint, start, end in zip(["", *(cut[0] for cut in cuts)], starts, ends, strict=True):
        if not items or ";" in joint or joint.strip(" ") == "\n":
            items.append([])
        words = text[start:end]
        own = words if is_known(words) else _without_home(_without_office(words))
        items[-1].append(_Piece(start, joint, own, words))
    return items


def _joins_titles(joint: re.Match[str]) -> bool:
    """As in "Dr. and Mrs. Lee", where the first is someone."""
    before = re.split("[,;] ?", joint.string[max(joint.start() - 40, 0) : joint.start()])[-1]
    is_and = joint[0].strip() in ("and", "&")
    return (
        is_and
        and is_title(first_key(joint.string[joint.end() :][:20]))
        and (is_title(before) or _is_office(before))
    )


def _beside_names(item: list[_Piece], is_of_items: bool, is_last: bool) -> Iterator[_Beside]:
    first, second = item[0], item[:2][-1]
    has_name_second = second.has_comma and _is_whole_name(second.text) and not _is_whole_name(first.text)
    if is_of_items and has_name_second and _may_be_an_office(first.text, is_alone=True):
        yield _Beside(second, first, not _is_office(first.text))
        item = item[1:]
    person, is_alone, goes_on = None, is_of_items, False
    for piece in item:
        text = piece.text
        # In the last item, "and" may be the list's own.
        is_near = piece.has_comma or (goes_on and not is_last)
        is_plain = ((is_near or goes_on) and _is_office(text)) or (is_near and is_alone and _is_town(text))
        if person and is_plain:
            goes_on = True
            yield _Beside(person, piece, not is_alone and _keys(text)[-1] in _MAY_STAND_ALONE)
        elif (
            person
            and is_near
            and (_may_be_an_office(text, is_alone) or (is_alone and _may_be_a_town(text, goes_on)))
        ):
            yield _Beside(person, piece, True)
        else:
            is_alone &= piece is item[0]
            person, goes_on = piece if _is_whole_name(text) else None, False


def _towns_of_the_scene(item: list[_Piece]) -> Iterator[_Beside]:
    """In "Ann Lee at the Town Hall, Leeds, 1936", where only places and dates follow."""
    scene = [*dropwhile(lambda piece: not _AT_A_PLACE.search(piece.text), item)]
    towns = [piece for piece in scene[1:] if not parse_date(piece.text)]
    if all(piece.has_comma and is_place(piece.text) for piece in towns):
        yield from (_Beside(scene[0], piece, False) for piece in towns)


def _without_office(text: str) -> str:
    """The name in "County Clerk Ann Lee" and "Dean of Women Ann Lee"."""
    words = text.split()
    for at in range(1, min(len(words) - 1, _LONGEST_OFFICE + 1)):
        office, name = " ".join(words[:at]), " ".join(words[at:])
        head, *what = _OF.split(office)
        if is_title(office) or is_usual_given_name(word_key(office)):
            continue
        if not (known.MARRIED | known.KIN).isdisjoint(_keys(office)):
            break
        is_own = all(_is_english_phrase(each) and not _is_office(each) for each in what)
        goes_on = _is_english_phrase(words[at]) if what else _is_office(f"{office} {words[at]}")
        may_be_given = (
            at == 1
            and office.istitle()
            and word_key(office) not in _OF_OFFICES
            and not _NO_NAME.search(office)
        )  # Goldsmith Fox Lee
        is_plain = is_given_name(word_key(words[at])) or re.fullmatch(known.INITIALS, words[at])
        begins = evidence_of(name) >= Evidence.UNKNOWN and not goes_on and (is_plain or not may_be_given)
        if begins and is_own and _is_office(head) and _is_whole_name(name) and not is_title(words[at]):
            return name
    return text


def _without_home(text: str) -> str:
    found = _HOME.fullmatch(text)
    is_from = found and is_place(found[2]) and not re.match(known.NOBLE, text)
    return found[1] if found and is_from and _is_whole_name(found[1]) else text


def _is_whole_name(text: str) -> bool:
    name = (len(text) <= LONGEST_NAME and read_name(text).name) or ""
    is_all = bool(name) and BRACKETS.sub("", text).endswith(BRACKETS.sub("", name))
    has_surname = " " in name and not re.fullmatch(known.INITIALS, name.split()[-1])
    return is_all and has_surname and evidence_of(name) >= Evidence.EITHER and not _is_office(text)


def _is_office(text: str) -> bool:
    """As "historian", "County Agent" and "director of nursing" are."""
    head = _OF.split(text)[0]
    if not (_is_english_phrase(head) and _is_harmless(text)) or re.fullmatch(known.GENERATION, text):
        return False
    *before, last = _keys(head.lower().removesuffix("-at-arms"))
    is_a_name = _has_a_surname(text) or (head[0].isupper() and not before and last in known.ALSO_NAMES)
    is_one = last in _PLAIN_OFFICES or (is_role(last) and not _NO_OFFICE.search(last))
    return is_one and not (is_a_name or last in _FOR_SOMEONE or (last in known.SOMEONE and not before))


def _may_be_an_office(text: str, is_alone: bool) -> bool:
    """As "trombone" and "first base" may be. Between commas, capitals make it a name."""
    if not (_is_english_phrase(text) and _is_harmless(text)):
        return _is_office(text)
    keys = _keys(text)
    is_for_someone = keys[-1] in _FOR_SOMEONE or keys[-1] in known.THINGS
    is_for_someone |= (
        (keys[-1] in known.SOMEONE and not is_alone) or bool(GAP.fullmatch(text)) or not is_name(text)
    )
    is_a_name = not text.islower() and (not is_alone or (len(keys) == 1 and is_surname(keys[0])))
    return _is_office(text) or not (is_for_someone or is_a_name or _has_a_surname(text))


def _has_a_surname(text: str) -> bool:
    """As "Miss Cook", "Judge Dean" and "Dutch Cook" have, unlike "Chief Clerk"."""
    *titles, last = _keys(text)
    if len(titles) == 1 and text.istitle() and (is_surname(last) or last in known.ALSO_NAMES):
        return titles[0] not in _NEVER_BEFORE_A_SURNAME
    return (
        bool(titles)
        and text.split()[-1][0].isupper()
        and set(titles) <= _BEFORE_A_SURNAME
        and last != "officer"
    )


def _is_town(text: str) -> bool:
    is_a_name = " " not in text and is_usual_given_name(word_key(text))
    return text[:1].isupper() and _is_harmless(text) and is_place(text) and not is_a_name


def _may_be_a_town(text: str, is_after_an_office: bool) -> bool:
    """Or a firm, or a regiment."""
    is_capitalised = all(word[0].isupper() for word in text.split())
    keys = _keys(text) or [""]
    has_name = not is_after_an_office and (is_given_name(keys[0]) or is_surname(keys[-1]))
    is_unlike_a_name = is_place(text) or (evidence_of(text) < Evidence.NAME and not has_name)
    return is_capitalised and _is_harmless(text) and is_unlike_a_name and keys[-1] not in _NO_TOWN


def _is_english_phrase(text: str) -> bool:
    """Without a given name, and without a word such as "the", "unknown" or "holding"."""

    def fits(key: str) -> bool:
        kind = kind_of(key)
        if len(key) < 2 or kind == "links" or key in known.LINKS:
            return False
        # Many short words are pet names, as in "Dot Cook".
        may_be_name = is_usual_given_name(key) or (not kind and (len(key) <= _PET_NAME or is_given_name(key)))
        return (is_english(key) or kind == "ordinary") and not (text[0].isupper() and may_be_name)

    keys = [key for key in _keys(text) if not re.fullmatch(known.ORDINAL, key)]
    return bool(keys) and all(key in _OF_OFFICES or fits(key) for key in keys)


def _is_harmless(text: str) -> bool:
    """It casts no doubt, and tells of nobody else."""
    of_another = any(key in known.GIVEN or is_title(key) for key in _keys(" ".join(_OF.split(text)[1:])))
    return bool(_WORDS.fullmatch(text) and _keys(text)) and not of_another and doubt_in(text) is None


def _keys(text: str) -> list[str]:
    return [word_key(word) for word in re.findall(r"[\w'’]+", text)]
