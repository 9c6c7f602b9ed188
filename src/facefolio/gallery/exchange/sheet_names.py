"""The people whom one cell of a catalogue names."""

import re
from dataclasses import dataclass, replace

from facefolio.errors import WrongCall
from facefolio.gallery.records.name_lists import (
    ABSENT,
    Listed,
    is_likely_name,
    is_stray_word,
    read_list,
    sentences,
)
from facefolio.gallery.records.name_words import (
    COMMON,
    FAMILIAR,
    GENERATION,
    GIVEN,
    KIN,
    ONLY_GIVEN,
    RANKS,
    SURNAME,
    as_spoken,
)
from facefolio.gallery.records.text import DOUBT_BEFORE, clean_name, is_name, plain, without_doubt, words_of


def _any_of(words: str) -> str:
    return f"(?:{'|'.join(words.split())})"


# Where someone stands: "Front row, left to right:", "(seated)", "on the left".
_WHERE = _any_of(
    "left right cent(?:er|re) middle front back rear top bottom rows? standing seated sitting kneeling "
    r"clockwise foreground background pictured l\.?\s?(?:-|–|to|/)\s?r\.? r\.?\s?(?:-|–|to|/)\s?l\.?"
)
_LINK = _any_of(
    "from to the at on in far extreme last first second third fourth fifth sixth seventh eighth ninth tenth "
    r"\d\d?(?:st|nd|rd|th)?"
)
_PLACE = rf"(?:{_LINK}[ ,-]+){{0,4}}{_WHERE}(?:[ ,(-]+(?:{_WHERE}|{_LINK})){{0,8}}\)?"
_PLACE_LABEL = re.compile(
    rf"(?:\. )?\(?\b{_PLACE} ?(?::|[-–—] |\b(?:is|are) )"
    rf"|(?:\b{_PLACE}[ ,]+)?\(?\b(?:from )?(?:left to right|l-r)\b\)?"
    rf"|^[(\[]{_PLACE}[)\]] |(?<=\w) \({_PLACE}\) (?=(?-i:[A-Z])\S* (?-i:[A-Z]))"  # (back row) Ann Lee
    r"|(?:^|(?<= ))\(?\d\d?[.)] ",  # Numbered as in a key to the picture.
    re.IGNORECASE,
)
# Such a list runs on, past semicolons and lines, until the next row's label.
_ABSENTEES = re.compile(
    rf"(\((?:{ABSENT}) ?:[^()]*\)"
    rf"|(?:\b(?:{ABSENT}) ?:|(?:^|(?<=[;|\n.])) ?(?:{ABSENT}) (?:[-–—]|is|are|was|were) )"
    rf".*?(?=(?<!not )\b{_PLACE} ?:|\Z))",
    re.IGNORECASE | re.DOTALL,
)
_LABEL = re.compile(r"[^\W\d][\w'’-]*(?: [\w'’.-]+){0,2}[ _-]?(?<!\d)\d{1,3}|\w+_\w+|Person [A-Z]|\d+")
_NUMBERED_PEOPLE = {"person", "a", "c", "student", "pupil", "name", "id"}
_MARKUP = re.compile(r"[=@].+|[+-](?:\d|\w+[(|]).*|.*<[^<>]+>.*")
_CREDIT = re.compile(r"(?:photo\w*|studio|donor|source|credit|not \w+):.*", re.I | re.S)


@dataclass(frozen=True)
class SheetPerson:
    """A person as a sheet gives them. With neither name nor id, someone whom it does not name."""

    name: str | None
    sheet_id: str | None = None
    certainty: str | None = None  # If the cell doubts the name.
    text: str | None = None  # Their words in the cell, if those say more than the name.
    is_unread: bool = False  # Those words may yet be a name.
    cells: tuple[tuple[str, str], ...] = ()  # Their own, as `born 2` is beside `person 2`.

    @property
    def key(self) -> tuple[str, str]:
        return plain(self.name or ""), self.sheet_id or ""

    @property
    def known(self) -> bool:
        return any(self.key)


def people_in_cell(text: str, among_capitals: bool = False) -> tuple[SheetPerson, ...]:
    """Raises WrongCall if it is not clear where one name ends.

    `among_capitals` says that its typist gives names capitals, so that "double exposure" is none.
    """
    among_capitals |= not _PLACE_LABEL.sub("", text).islower()
    absentees, text = _ABSENTEES.findall(text), _ABSENTEES.sub(";", text)
    lines = (" ".join(line.split()) for line in re.split(r"[;|\n](?![^()]{0,80}\))", text))
    parts = [part.strip(" ,") for line in lines for part in _PLACE_LABEL.split(line)]
    people: dict[object, SheetPerson] = {}
    for given in (given for part in parts if part for given in _people(part, among_capitals)):
        key = given.key if given.known else given.text
        if people.get(key, given).text != given.text:
            raise WrongCall(
                f"{given.name!r} stands twice in the cell; give namesakes a row and a person_id each"
            )
        people[key] = given
    return (*people.values(), *(SheetPerson(None, text=each.strip()) for each in absentees))


def names_in_tag(tag: str) -> list[str]:
    """A tag for one person stays whole, since "John Lee (uncle)" is how its owner tells namesakes apart."""
    try:
        people = people_in_cell(tag)
    except WrongCall:
        return []
    if len(people) == 1 and (people[0].name or tag.partition(" ")[0].lower() in FAMILIAR):
        return [tag]
    return [one.name + " ?" * bool(one.certainty) for one in people if one.name]


def is_one_person(label: str) -> bool:
    """Whether a face's label is a name, as "Sitting Bull" and "Mother" are, but not "Man in hat"."""
    try:
        people = people_in_cell(label)
    except WrongCall:
        return True
    if label.lower() in KIN | {"me"} or (len(people) == 1 and people[0].is_unread and label.istitle()):
        return True
    return names_in_tag(label) == [label] or may_be_inverted(label)


def is_inverted(text: str) -> bool:
    """Whether it is like "Lee, Ann", and begins with a word that is no given name."""
    found = re.fullmatch(r"(\S+), [^,]+(?:, \d.*)?", text)
    return bool(found and GIVEN.isdisjoint(words_of(found[1]).split()))


def may_be_inverted(text: str) -> bool:
    """As "Marie, Clémence" and "García Márquez, Gabriel José" may be, and "Ann Lee, Bo Day" is not."""
    words = words_of(text).split()
    if not (re.fullmatch(r"\w+( \w+)?, \w+( \w+)?", text) and text.istitle() and COMMON.isdisjoint(words)):
        return False
    is_double = " " in text.partition(",")[0]
    return not is_double or (words[0] not in GIVEN and (len(words) == 3 or words[-1] in ONLY_GIVEN))


def may_be_surname(words: str, given: str) -> bool:
    """Whether neither shows that they are something other than a surname and a given name."""
    is_plain = given.isalpha() and given.istitle() and given.lower() not in COMMON and "." not in words
    return is_plain and GIVEN.isdisjoint(words_of(words).split()[:1])


def with_title(name: str, title: str) -> str:
    """A title joins the name where it says who is meant: Mrs. John Lee and Miss Lee, not Dr. Ann Lee."""
    words = set(words_of(title).split()) - {"and"}
    if not (name and words and words <= RANKS) or not words.isdisjoint(words_of(name).split()):
        return name
    titled = name.replace(", ", f", {title} ", 1) if is_inverted(name) else f"{title} {name}"
    return name if as_spoken(titled) == as_spoken(name) else titled


def person_with_id(text: str, sheet_id: str | None) -> SheetPerson:
    """Beside an id, a cell is one person's name, whatever it looks like."""
    name, certainty = without_doubt(clean_name(text))
    return SheetPerson(name if is_name(name) else None, sheet_id, certainty)


def _has_suffix_within(text: str) -> bool:
    """As "King Jr., Martin Luther" has, unlike "John Lee Jr., Ann Day"."""
    found = re.fullmatch(rf"(.+?),? {GENERATION}, ([\w .'’-]+)", text)
    return bool(
        found and SURNAME.fullmatch(found[1]) and found[2].istitle() and found[1].lower() not in ONLY_GIVEN
    )


def _is_label(text: str) -> bool:
    """Whether it is meant as typed, as "Person 3", Ann_Lee and a formula are. "Boy 2" is a gap."""
    words = set(words_of(text.replace("_", " ")).split())
    is_plain = words.isdisjoint(COMMON - _NUMBERED_PEOPLE) and all(
        is_name(w) for w in words if w[1:].isalpha()
    )
    return bool(_MARKUP.fullmatch(text) or (_LABEL.fullmatch(text) and is_plain))


def _people(text: str, among_capitals: bool) -> list[SheetPerson]:
    if _CREDIT.fullmatch(text):
        return [SheetPerson(None, text=text)]
    if is_likely_name(bare := without_doubt(text)[0]) or _is_label(bare) or _has_suffix_within(bare):
        return [person_with_id(text, None)]
    if len(parts := sentences(text)) > 1 and all(" " in part.strip() for part in parts):
        return [given for part in parts for given in _people(part.strip(), among_capitals)]
    is_like_a_name = not among_capitals or not GIVEN.isdisjoint(words_of(text).split())
    caseless = text.isupper() or (text.islower() and is_like_a_name)
    groups = read_list(text, alone=True, caseless=caseless)
    listed = [one for group in groups for one in group]
    is_pair = len(groups) == 2 and re.fullmatch(r"\w+, \w+", text) and listed[1].name  # "Ann, Jim"
    if is_pair or (len(groups) > 2 and is_stray_word(listed[0].name or " ") and "," in text):
        raise WrongCall(
            f"it is not clear how many people {text[:60]!r} names; part them with semicolons, "
            "or write one name without the comma"
        )
    # "Cy Fox, Ann Lee or Bo Day" and "possibly Ann Lee and Bo Day" doubt all.
    is_choice = any(one.is_choice for one in listed)
    doubt = "possible" if is_choice else without_doubt(text)[1] if DOUBT_BEFORE.match(text) else None
    others = [SheetPerson(None)] * any(one.name and one.is_uncounted for one in listed)
    return others + [
        _person(replace(one, certainty=doubt or one.certainty), len(listed) > 1) for one in listed
    ]


def _person(one: Listed, has_company: bool) -> SheetPerson:
    if not one.name or one.is_absent or (has_company and is_stray_word(one.name) and not one.has_remark):
        return SheetPerson(None, text=one.text, is_unread=one.is_unread)
    return SheetPerson(clean_name(one.name), None, one.certainty, one.text if one.has_remark else None)
