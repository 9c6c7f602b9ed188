"""The people in a typed list, whether it is a sheet's cell, a tag or a row of a caption."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from facefolio.gallery.names import name_words as known
from facefolio.gallery.names.lexicon import (
    is_english,
    is_given_name,
    is_only_given,
    is_role,
    is_surname,
    is_usual_given_name,
    may_be_given_names,
)
from facefolio.gallery.names.name_evidence import Evidence, evidence_of
from facefolio.gallery.names.name_words import (
    BRACKETS,
    GENERATION,
    ILLEGIBLE,
    INITIALS,
    NUMBER,
    ORDINAL,
    SUFFIX,
    SURNAME,
    as_number,
    first_key,
    is_stray_word,
    is_title,
    masked,
    word_key,
)
from facefolio.gallery.names.one_name import ABOUT_ANOTHER, GAP, Listed, read_name
from facefolio.gallery.names.remarks import HEDGE
from facefolio.gallery.records.text import LONGEST_NAME, is_name, without_doubt, words_of

# "Ann flanked by Bo" says that Bo is there, but not where.
NEAR = (
    r"(?:flanked|accompanied|surrounded|held|carried) by|(?:next|talking) to|between|beside|alongside|behind"
    r"|in front of|hugging|kissing|embracing|shaking hands with"
)

_COUNTED = re.compile(
    rf"(?:(?:the )?next |then )?[(\[]?({NUMBER})[)\]]? (?:x )?(.+)|(.+?) (?:[x×] ?|\()(\d\d?)\)?",
    re.I,
)
_AND = re.compile(r"(?:^|,? )(?:and|AND|And|&|\+|und|et(?! al)|och|og) | (?=(?i:et al)\b|etc\b)")
_WITH = re.compile(rf"(?: (?:standing|seated|sitting))? (?:with|w/|holding|carrying|({NEAR})) ", re.I)
_OR = re.compile(r" (?:or|OR) | \((?:or|possibly|perhaps|maybe) (?=[A-Z])")
_BELONGING = "|".join(sorted(known.KIN - {"wife", "husband", "widow"} | {"children", "home", "house"}))
# In "Col. and Mrs. Al Lee" it stands for the husband, as one word does at the start of a list's item.
_HUSBAND = rf"(?:(?:^|(?<=, )|(?<= and )|(?<= & ))\w+|\b(?:{'|'.join(sorted(known.RANKS | known.OFFICES))}))"
# An "and" within these joins nobody to the list.
_WHOLE = re.compile(
    rf"{BRACKETS.pattern}|(?:^|(?<=, ))\S+ (?:and|&) [^,]*['’]s |{_HUSBAND}\.? (?:and|&) Mrs\b"
    rf"|\b(?:(?:{_BELONGING})s? of (?!the (?!late))|[sd]/o )[^,()]*",
    re.I,
)
_ROLE_FIRST = re.compile(r"(the |his |her |their |my |our )?((?:\w+[ -])?(\w+)), ([A-Z][^,]*)(?:, \d\d?)?$")
_COMMA = re.compile(",")
_PICTURE_OR_TITLE = re.compile(r"\b(?:photo\w*|portrait|picture) of |^['‘].*['’]$")  # Someone may hold one.
_PET = re.compile(r"\([^()]*\b(?:dog|cat|horse|pony)\)$", re.I)
_FIRM = re.compile(r"\w\.? (?:&|and) (?:Sons?|SONS?|Co|CO|Bros)\b(?!['’]| \w)")
_COUPLE = re.compile(r"((?:[\w-]+\.? ){0,2}[\w-]+\.?) (?:and|&) (Mrs\.?) (.+)", re.I)
# As an index has them: "Lee, Mr. and Mrs. John", "Lee, John, Mr. and Mrs."
_INVERTED_COUPLE = re.compile(r"([^,]+), (?:([^,]+), )?(\w+\.? (?:and|&) Mrs\b\.?)( [^,]+)?")
# A mount has its names side by side: "A. Lee B. Day (Capt.) C. Fox".
_BEFORE_NEXT_NAME = re.compile(rf"(\b{INITIALS}[A-Z][\w'’-]+(?: \([^()]*\))?) (?={INITIALS}[A-Z]\w)")
_UNSPACED = re.compile(r"(?<![\w.@/])(?:\w+[./])+[^\W\d][\w'’]*")  # Sgt.A.J.Lee
_ONE_WORD = re.compile(  # Degrees, states and others that have a full stop within.
    r"[A-Z]\.(?:Sc|Ed|Phil|Litt|Eng|Mus|Comm?|Arch|Tech|Div|Va|Dak|Mex)|(?:Ph|LL|Litt|Sc|Ed|Ch)\.[A-Z]"
    r"|(?:Mc|www)\..*"
)
_PLAINER = {
    r"\b([NSW]\.) (Va|Dak|Mex)\b": r"\1\2",
    r"(?<=[a-z])-\n(?=[a-z])": "",  # A word that a newspaper's line has parted.
    r"<br ?/?>": ";",
    r"(?<= )/([^/\s][^/]*)/(?!\w)": r"\1",  # A family tree's Ann /Lee/.
    r"(\w\.? [^\W\d][\w'’-]+) ?/ ?(?=[^\W\d][\w.'’-]* \w)": r"\1 / ",  # Ann Lee/Bo Day, not Ann Lee/Gray.
    # What a cataloguer has supplied.
    rf"(?!\[(?i:sic|{ILLEGIBLE})\])(?:^\[([A-Z]\w+)\](?= [A-Z])|(?<=[^\W\d])\[([a-z]+)\])": r"\1\2",
    r"(?<=\d{4}) [-–] (?=\d{4})": "-",
    r"(?<=, )approximately (?=\d{4}-)": "ca. ",
    r" ?— ?| – |(?<=\w) ?-- ?(?=\w)": " - ",
    r"\(((?:with|holding|carrying) [^(),]*)\)": r"\1",
    rf",? ({GENERATION} or {GENERATION})(?![\w.)])": r" (\1)",
    r"(?<=\w )\((or [A-Z]\w+)\)(?= [A-Z])": r"\1",  # Tom (or Sam) Hill
    r"(?<=[a-z]) \(Mrs\.? [A-Z][\w. ]*\)(?= [A-Z])": "",  # Ivy (Mrs. Frank) Cole
    r"(?<=\?)[x×](?=\d\b)": " x",
    r"(?<=[a-z]) ['’‘](\d\d)(?=[,;.]|$| and )": r" (class of \1)",
    r"(?<=,) ?(?=,)": " ?",
}
_ORDER = re.compile(r"(?:[A-Za-z]{1,2}\.){1,5}[A-Z]?")  # Or a degree, or a player's position.
_WHOLE_NAME = r"[A-Z]\w*\.? [A-Z][\w'’-]+"
# A full stop after one of these ends no sentence.
_SHORT_FORM = re.compile(
    rf"\w|\d{{2,3}}|{'|'.join(known.CUT_GIVEN)}|alex|hy|ma?c\w|ste?|poss|prob|no|co|ca|geb|dau|abt", re.I
)
_SPELLED_OUT = {title for title in known.OFFICES | known.RANKS if len(title) > 4} - known.word_set(
    "lieut sergt treas comdr commdr cllr"
)


def read_list(text: str, *, alone: bool, caseless: bool) -> list[list[Listed]]:
    """Each inner list is named in no order, as "Mr. and Mrs. Lee" are.

    `alone` says that the text is likely to be one person, and `caseless` that capitals do not mark names.
    """
    reader = _Reader(caseless)
    for pattern, plainer in _PLAINER.items():
        text = re.sub(pattern, plainer, text)
    text = known.MAY_JOIN_TWO.sub(lambda m: " and " if word_key(m[1]) in known.GIVEN else m[0], text)
    text = re.sub(r"(?<=\w) - (?=(\w+) [A-Z])", lambda m: "; " if _starts_name(m) else m[0], text)
    text = _unwrapped(text) if "," in text else _BEFORE_NEXT_NAME.sub(r"\1, ", text)
    parts = [
        part
        for each in re.split(r"(?:[;|\n、，；]| / )(?![^()]{0,80}\))", text)
        if (part := each.strip(" ,"))
    ]
    pieces = (piece for part in parts for piece in reader.pieces(part, alone or len(parts) > 1))
    return [reader.people(piece) for piece in pieces]


def with_spaces(text: str) -> str:
    """With the space that typists leave out after a title, an initial or a sentence."""

    def spaced(run: re.Match[str]) -> str:
        if _ONE_WORD.fullmatch(run[0]) or is_title(f"{run[0]}."):
            return run[0]
        return re.sub(r"(?<=\w\w\.)\w|(?<=\.)\w(?=[\w'’])", lambda at: " " * at[0].isupper() + at[0], run[0])

    text = re.sub(r"(?<=[)?]\.)(?=[A-Z])", " ", re.sub(r"(?<=\.)&(?=\w)", " & ", text))
    return _UNSPACED.sub(spaced, text)


def _unwrapped(text: str) -> str:
    """Without the line breaks that lie within a list, as they do in one that was copied from a page."""
    lines = [line.strip() for line in text.strip().split("\n")]
    if all(line.count(",") == 1 and SURNAME.fullmatch(line.partition(",")[0]) for line in lines):
        return text  # Each line is like "Lee, Ann".

    def joint(found: re.Match[str]) -> str:
        before, after = found[1].split(), found[2]
        if text.endswith("\n", 0, found.start()):  # The line has one name.
            return found[0]
        if before[-1].endswith("-"):
            return found[1].removesuffix("-" * after.islower())
        is_begun = all(word_key(w) in known.GIVEN or is_title(w) or re.fullmatch(INITIALS, w) for w in before)
        is_surname = word_key(after) not in known.ONLY_GIVEN
        return found[1] + (" " if is_surname and (is_begun or len(before) == 1) else ", ")

    before_a_lone_word = r"([^\s,;][^,;\n]{0,80}(?<=\S)) ?\n(?= ?([^\W\d][^\s,;]*) ?(?:[,;(]|and |& |$))"
    return re.sub(before_a_lone_word, joint, text)


def sentences(text: str) -> list[str]:
    """At least one. Names that each end in a full stop are one sentence."""
    stops = re.finditer(r"(?<!\w)(\w*)(?:([)\]?]*)\.\s+(?!and |or |& |\((?!(?:[^\s()]+ ){4}))|\n\n)", text)
    cuts = [s.end() for s in stops if s[2] != "" or not _is_short_form(s)]
    parts = [text[start:end] for start, end in pairwise([0, *cuts, len(text)])]
    parts = [part for part in parts if part.strip(" .,:;\n")] or [""]
    is_one_list = len(parts) > 2 and "," not in text and all(len(part.split()) < 4 for part in parts)
    return [";".join(part.strip(" .\n") for part in parts)] if is_one_list else parts


def _is_short_form(stop: re.Match[str]) -> bool:
    """Whether a full stop ends a word and no sentence."""
    word, following = stop[1].lower(), first_key(stop.string[stop.end() : stop.end() + 20])
    begins_a_rank = is_title(f"{word} {following}")  # Flt. Lt.
    if word.isdigit() and len(word) < 4 and stop.string.endswith(", ", 0, stop.start()):
        return len(re.findall(r"\b\d{1,3}\. ", stop.string)) > 1  # Else it is an age, and numbers no name.
    if re.fullmatch(GENERATION, word) and stop.string[stop.end() :][:1].islower():
        return True
    if following[:1].isdigit() and re.fullmatch("jan|feb|aug|sept?|oct|nov|dec", word):
        return True
    if word in _SPELLED_OUT and not begins_a_rank:  # "Ann Lee, coach. Taken in May"
        return (
            following in known.GIVEN
            or (is_surname(following) and not is_english(following))
            or len(following) < 3
        )
    return bool(_SHORT_FORM.fullmatch(stop[1]) or is_title(stop[1]) or begins_a_rank or _is_cut_name(stop))


def _is_cut_name(stop: re.Match[str]) -> bool:
    """As in "Ann Lee, Alph. Day"."""
    word, before = stop[1], stop.string[max(stop.start() - 40, 0) : stop.start()]
    after = stop.string[stop.end() : stop.end() + 30]
    if not (len(word) < 5 and word.istitle() and after[:1].isupper()) or first_key(after) in known.COMMON:
        return False
    begins_a_name = before.endswith((", ", ": "))
    if word_key(word) not in known.GIVEN:
        return begins_a_name
    # "Sam. Cole" among whole names, but not "Ann, Sam. Whitby".
    is_among_names = re.search(rf"{_WHOLE_NAME}, $", before) or re.match(rf"\w+, {_WHOLE_NAME}", after)
    if not is_among_names or not (begins_a_name or not before[-2:].strip()):
        return False
    return first_key(after) not in known.GIVEN and is_surname(first_key(after))


def _starts_name(dash: re.Match[str]) -> bool:
    """Whether it stands between two names, and not before a remark or after a role."""
    return (
        word_key(dash[1]) in known.GIVEN
        and word_key(dash.string[: dash.start()].split()[-1]) not in known.COMMON
    )


def _is_role_first(found: re.Match[str]) -> bool:
    """As in "the coach, Ed Poe" and "Secretary, Ann Lee", unlike "Nurse, Mary Ann" and "Al Child, Bo Day"."""
    owner, role, noun, name = found.groups()
    is_whole = " " in name and not _are_given_names(name)
    is_a_name = first_key(role) in known.GIVEN or word_key(noun) in known.ALSO_NAMES | known.RARE_SURNAMES
    return (is_role(word_key(noun)) or is_title(role)) and bool(
        owner or (is_whole and not (is_a_name or role.isupper()))
    )


def _follows_a_name(text: str) -> bool:
    """As "Jr.", "OBE" and "LL.D." do."""
    return bool(SUFFIX.fullmatch(text) or known.is_honour(text) or _ORDER.fullmatch(text))


def _are_given_names(text: str) -> bool:
    first, *others = BRACKETS.sub("", text).split() or [""]
    return word_key(first) in known.GIVEN and all(
        word_key(word) in known.ONLY_GIVEN or re.fullmatch(INITIALS, word) for word in others
    )


def _split(pattern: re.Pattern[str], text: str, whole: re.Pattern[str] = BRACKETS) -> list[str]:
    cuts = [cut.span() for cut in pattern.finditer(masked(text, whole))]
    spans = pairwise([(0, 0), *cuts, (len(text), 0)])
    return [part for (_, start), (end, _) in spans if (part := text[start:end].strip(" ,"))]


@dataclass(frozen=True)
class _Reader:
    caseless: bool

    def person(self, text: str) -> Listed:
        if text.lower().rstrip(".") == "et al":  # Al is a given name.
            return Listed(text, is_uncounted=True)
        return read_name(text, self.caseless)

    def pieces(self, text: str, alone: bool) -> list[str]:
        """The text for each person, with their remarks in brackets."""
        if couple := _INVERTED_COUPLE.fullmatch(text):
            surname, before, titles, after = couple.groups("")
            own = (before + after).split()
            is_given = all(word_key(each) in known.GIVEN or re.fullmatch(INITIALS, each) for each in own[:1])
            if (
                is_given
                and not (before and after)
                and SURNAME.fullmatch(surname)
                and first_key(surname) not in known.ONLY_GIVEN
            ):
                text = " ".join([titles, *own, surname])
        if _FIRM.search(text):
            return [text]
        if alone and len(choices := _split(_OR, text)) > 1 and all(each.count(",") == 1 for each in choices):
            return [text]
        if re.fullmatch(r"\w+, \w+ (?:and|&) \w+ \w+", text) and is_given_name(first_key(text)):
            alone = False  # "Thomas, Mary and John Lee" are three.
        *parts, last = _split(_AND, text, _WHOLE) or [text]
        if (role := _ROLE_FIRST.match(last)) and (alone or (parts and role[1])) and _is_role_first(role):
            last = last.replace(", ", ": ", 1)
        lists = [self._at_commas(part, alone) for part in (*parts, last)]
        for at, (one, other) in enumerate(pairwise(lists)):
            names = [re.sub(r"^Mr\.? (?=\w+$)", "", self.person(each).name or each) for each in one]
            lone = [word_key(name) for name in names if " " not in name]
            is_pair = len(lone) == 1 and f"{one[-1]}, and " not in text
            if is_pair or (len(lone) > 1 and all(map(is_given_name, lone))):
                # In "Bill and Betty, George and Helen Lee", Betty belongs with Bill.
                start = max(
                    (n + 1 for n, name in enumerate(names) if " " in name), default=int(at and len(one) > 1)
                )
                one[start:] = [self._with_surname(each, other[0]) for each in one[start:]]
            surname, _, given = one[-1].partition(", ")
            # "Lee, John and Mary", "Lee, John W. and Mary Ann (Gray)"
            if _are_given_names(given) and _are_given_names(other[0]):
                other[0] = f"{surname}, {other[0]}"
        return [piece for pieces in lists for piece in pieces]

    def _with_surname(self, text: str, after: str) -> str:
        """In "John and Mary Lee", both are called Lee."""
        name = self.person(after).name or ""
        spoken = re.sub(rf" {GENERATION}$", "", known.as_spoken(name))
        surname, _, given = known.turned_round(spoken).partition(", ")
        is_plain = after.startswith(name) and given[:2].isalpha() and not is_title(first_key(name))
        own = self.person(text).name or ""
        # Not so in "Tom and Mary Ann", "Davies and Al Lee" or "Bo Day, his wife Mary and Al Lee".
        is_given = re.sub(r"^Mr\.? ", "", own).lower() in known.ONLY_GIVEN or (
            own.isalpha() and (is_usual_given_name(word_key(own)) or not is_surname(word_key(own)))
        )
        is_alone = text.endswith(own) and known.KIN.isdisjoint(words_of(text).split())
        is_lent = is_plain and is_given and is_alone and not is_only_given(word_key(surname))
        return f"{text} {surname}" if is_lent else text

    def _at_commas(self, text: str, alone: bool) -> list[str]:
        """A remark after a comma is put as "(, remark)"."""
        first, *others = _split(_COMMA, text) or [text]
        joined, in_remarks = [first], bool(others) and self.person(first).is_unread
        for at, piece in enumerate(others):
            last, bare, following = joined[-1], BRACKETS.sub("", piece), others[at + 1 : at + 4]
            if len(last) > LONGEST_NAME:
                joined.append(piece)
            elif self._is_given_name(last, bare, following if alone and not at else None) or (
                SUFFIX.fullmatch(re.sub(r"(?<=\d{4}) - .*", "", bare)) and "(, " not in last
            ):
                joined[-1] += f", {piece}"
            elif re.match(rf"(?:or|with|holding|carrying|{NEAR}) ", piece):
                joined[-1] += f" {piece}"
            elif in_remarks := self._is_remark(last, bare, following, alone, in_remarks):
                joined[-1] += f" (, {bare})" + "".join(aside[0] for aside in BRACKETS.finditer(piece))
            else:
                joined.append(piece)
        return joined

    def _is_given_name(self, surname: str, given: str, following: list[str] | None) -> bool:
        """As in "Van Dyke, Mary Ann". Within a longer list, `following` is None and only initials count."""
        surname = without_doubt(surname)[0]
        is_one_word = bool(SURNAME.fullmatch(surname)) and not GAP.fullmatch(surname) and is_name(surname)
        if re.fullmatch(r"(?:[A-Z]\.? ?){1,3}", given) and given != "X" and is_name(given):
            is_word = self.caseless and (is_surname(given.lower()) or is_english(given.lower()))  # DAY, FOX
            if not (is_word and len(given) > 2):
                return is_one_word
        if following is None or SUFFIX.fullmatch(given) or (is_title(given) and not is_one_word):
            return False
        others = (self.person(each).name for each in following if not _follows_a_name(each))
        if not (given := (self.person(f"{surname}, {given}").name or "").partition(", ")[2]) or any(others):
            return False
        if surname.isupper() and not given.isupper():
            return True
        if is_one_word:  # "Di Maggio, Joe", but not "Di Orr, Ed Poe" or "Ben Cole, Austin".
            return first_key(surname) not in known.ONLY_GIVEN or (
                " " in surname and word_key(given) in known.GIVEN
            )
        is_short = re.fullmatch(r".* \w\.?", given) or may_be_given_names(given, surname)
        return bool(is_short) and first_key(surname) not in known.GIVEN and not surname.endswith(".")

    def _is_remark(self, last: str, text: str, following: list[str], alone: bool, goes_on: bool) -> bool:
        """Whether what follows a comma is about the last person, and is no other."""
        if not text or known.is_honour(text) or HEDGE.fullmatch(text):
            return bool(text)
        if following and re.fullmatch(rf".+, {INITIALS}, {INITIALS}", f"{last}, {following[0]}"):
            return False  # "Lee, A., Day, B."
        (one, *others), first = self.people(text), first_key(text)
        if others or not is_name(text) or GAP.fullmatch(text):
            return False
        if _ORDER.fullmatch(text):
            return True
        if first in known.LINKS and not known.GIVEN.isdisjoint(words_of(ABOUT_ANOTHER.sub("", text)).split()):
            return False
        if one.name:
            is_placed = any(
                re.search(r"\d{4}", each) or word_key(each) in known.REGIONS for each in following[:2]
            )
            goes_on |= bool(following) and word_key(following[0]) in known.REGIONS
            is_town = is_stray_word(one.name) and " " in last and (alone or is_placed)
            is_whole = first in known.GIVEN or is_title(first) or "." in first
            return is_town or (alone and goes_on and not is_whole)
        if "?" in text or first in {"a", "an", "the", "his", "her", "their", "my", "our"}:
            return alone and one.is_unread
        words = set(words_of(text).split())
        is_someone = not words.isdisjoint(known.SOMEONE | known.SEVERAL | known.FAMILIAR | {"unknown"})
        is_about_last = first in known.LINKS or re.match(rf"\d|{ORDINAL} |\w+\.? \d", text, re.I)
        is_several = one.is_uncounted and not one.is_unread
        return bool((is_about_last or is_title(text)) and not is_someone) or (alone and not is_several)

    def people(self, text: str) -> list[Listed]:
        """Those of one piece."""
        end = len(text)
        found: list[Listed] = []
        for joint in reversed([*_WITH.finditer(masked(text)[:LONGEST_NAME])]):
            others = self._without_company(text[joint.end() : end])
            name = others[0].name
            is_thing = bool(joint[1] and name and evidence_of(name) < Evidence.UNKNOWN)
            is_thing |= bool(_PICTURE_OR_TITLE.search(others[0].text))
            if _PET.search(others[0].text) or not ((others[0].is_unread and not name) or is_thing):
                end, found = joint.start(), others + found
        return self._without_company(text[:end]) + found

    def _without_company(self, text: str) -> list[Listed]:
        if (couple := _COUPLE.fullmatch(text)) and (" " not in couple[1] or is_title(couple[1])):
            hers = re.search(r" \((\w+)[^()]*\)$", couple[3])  # Mr. and Mrs. Tom Hill (Mary Orr)
            is_hers = hers and (word_key(hers[1]) in known.GIVEN or hers[1] in ("nee", "née"))
            his = couple[3].removesuffix(hers[0]) if hers and is_hers else couple[3]
            return [self.person(f"{couple[1]} {his}"), self.person(f"{couple[2]} {couple[3]}")]
        if len(choices := _split(_OR, text, re.compile(r"\((?!or |possibly |perhaps |maybe )[^()]*\)"))) > 1:
            choices = [each if "(" in each else each.removesuffix(")") for each in choices]
            choices[0] = self._with_surname(choices[0], choices[1])
            return [replace(self.person(each), certainty="possible", is_choice=True) for each in choices]
        return self._counted(text) or [self.person(text)]

    def _counted(self, text: str) -> list[Listed]:
        """The gaps of "two unidentified men" or "? ?"."""
        if all(map(GAP.fullmatch, text.split())):
            return [Listed(text)] * len(text.split())
        if counted := _COUNTED.fullmatch(text):
            number, what = (counted[1], counted[2]) if counted[1] else (counted[4], counted[3])
            if not (one := self.person(what)).name and not one.is_unread:
                return [Listed(text)] * max(as_number(number), 1)
        return []
