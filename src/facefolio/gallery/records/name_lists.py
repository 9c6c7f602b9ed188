"""The people in a typed list, whether it is a sheet's cell, a tag or a row of a caption.

Words become a name only if they are shaped like one. The others are a remark on a name, or stand for someone
who is not named, or else are `unread`.
"""

import re
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from facefolio.gallery.records import name_words as known
from facefolio.gallery.records.name_words import BRACKETS, GENERATION, PARTICLE, SUFFIX, SURNAME, is_title
from facefolio.gallery.records.text import DOUBT, LONGEST_NAME, is_name, unaccented, without_doubt, words_of

_NUMBERS = "one|two|three|four|five|six|seven|eight|nine|ten"
_ORDINALS = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth"
NUMBER, ORDINAL = rf"(?:{_NUMBERS}|\d\d?)", rf"(?:{_ORDINALS}|\d\d?(?:st|nd|rd|th|d))"
ABSENT = (
    "absent(?:ees?)?|missing|not (?:pictured|shown|present|photographed|in (?:the |this )?(?:photo|picture))"
)
# "Ann flanked by Bo" says that Bo is there, but not where.
NEAR = (
    r"(?:flanked|accompanied|surrounded|held|carried) by|(?:next|talking) to|between|beside|alongside|behind"
    r"|in front of|hugging|kissing|embracing|shaking hands with"
)

_MOST_WORDS = 8  # In a name.
_WORD = re.compile(r"[(\[][^()\[\]]*[)\]],?|(?:[bd]\.|born|died) \d{4}\b\??|[^\s(\[]+|\S")
_LETTERS = re.compile(r"[\"“'‘]?[^\W\d_][^\d_:;=<>@#$%&*+!(){}\[\]\\|~^]*")
_LABEL = re.compile(r"(?:sitter|subject) (?:\d+|[a-z])\b.*|[a-z]\d+", re.I)  # Researchers number people.
# It stands in place of a surname: Catherine of Aragon, Ivan IV the Terrible, Prince Albert of Monaco.
_EPITHET = re.compile(
    rf"(?:\S+|(?!Earl ){known.NOBLE}(?: [A-Z]\S*){{1,3}}|(?:[A-Z]\S* ){{1,3}}[IVX]+)"
    r" (?:of|the)(?: [A-Z]\S*){1,3}"
)
_PEER = re.compile(
    rf"(?:[A-Z]\S* ){{0,3}}[A-Z][\w-]+, (?:{ORDINAL} )?{known.NOBLE} of(?: [A-Z][\w-]+){{1,2}}"
)
_VERB = re.compile(r"[a-z]+(?:ing|ed| the| an?| his| her)\b")
_OPENING = re.compile(
    r"^(?:[*†+] ?|-+ |\d{4}s?(?: -|:)? |\d\d? (?=[A-Z]\.|[A-Z]\S* [A-Z]\.)"
    r"|(?i:either |then |this is |(?:an? |the )?(?:\w+ )?"
    r"(?:portrait|photo(?:graph)?|picture|wedding|marriage|engagement|christening|baptism|birthday) of ))"
)
# Without brackets it needs lower case, since Missing is a surname too.
_NOT_THERE = re.compile(
    rf"(?:(?i:(?:[(\[]| - )(?:{ABSENT}|(?:the )?photographer|donor|took [\w ]+))|^ (?:is |was )?(?:{ABSENT}))"
    r"(?: today| that day)?(?:[)\]]|$)"
)
_NO_PERSON = re.compile(
    r"(?:[(\[]| - )(?:(?:the|an?|our|his|her) )?(?:dog|cat|horse|pony|pet|house|home|farm|grave\w*|headstone"
    r"|tombstone|obituary|funeral|letter|signature|certificate)(?:[)\]]|$)",
    re.I,
)
_ABOUT_ANOTHER = re.compile(
    r"(?:\b(?:(?<!front )of|by|per|to|at|later|married|mrs?|m|st)\b|\w/o|['’]s [a-z]+ )[^()]*", re.I
)
_HEDGE = re.compile(
    rf"\b(?:{DOUBT}|or|not|no|think|thinks|believe|guess|unsure|unverified|doubtful|according|wrong|check"
    r"|verify|attributed|tentative|sure|unclear|might|seems|resembles|assumed"
    r"|i\.e\.?|recte|actually|really|should be|in fact|incorrect|error|mis(?:ident|tak)\w+|disputed|tb[cd]"
    r"|question\w+|doubt\w*|dubious|unlikely|alleged|suspect\w*|to be confirmed|needs? \w+|\d\d ?%|evtl\.?"
    r"|vermutlich|vielleicht|peut-être)"
    r"(?!\w)",
    re.I,
)
_DENIAL = re.compile(r"(?i:(?<!if )\bnot (?:his |her )?)([A-Z]\.|\w\w+\.?)(?: [A-Z][a-z][\w'’-]*)*")
_GAP = re.compile(
    r"[?_*…-][?_.*…-]*|\.{2,}|x+|blank|unid(ent)?\.?|(name )?forgotten|n[./]k\.?|a\. ?n\. other", re.I
)
_COUNTED = re.compile(rf"[(\[]?({NUMBER})[)\]]? (?:x )?(.+)|(.+?) (?:[x×] ?|\()(\d\d?)\)?", re.I)
_AND = re.compile(
    r"(?:^|,? )(?:and|AND|And|&|\+|und|et(?! al)|och|og) | (?=et al\b|etc\b)"
    r"|(?<=\w) [ye] (?=[A-Z]\S+ [A-Z])"
)
_WITH = re.compile(rf"(?: (?:standing|seated|sitting))? (?:with|w/|holding|carrying|({NEAR})) ", re.I)
_OR = re.compile(r" (?:or|OR) | \((?:or|possibly|perhaps|maybe) (?=[A-Z])")
_BELONGING = "|".join(sorted(known.KIN - {"wife", "husband", "widow"} | {"children", "home", "house"}))
# An "and" within these joins nobody to the list.
_WHOLE = re.compile(
    rf"{BRACKETS.pattern}|(?:^|(?<=, ))\S+ (?:(?:and|&) [^,]*['’]s|[ye]) |\b\w+\.? (?:and|&) Mrs\b"
    rf"|\b(?:(?:{_BELONGING})s? of (?!the )|[sd]/o )[^,()]*",
    re.I,
)
_COMMA = re.compile(",")
_AGES = {"old", "young", "little", "late"}
_BUILDING = re.compile(r"\b(?:Hall|Park|Lake|Mount|Mt|Castle|Mill|Hill|Fort)\b")
_ROLES = known.SOMEONE | known.OFFICES | known.FAMILIAR
_ROLE_AND_NAME = re.compile(r"((?:[a-z]+ )?\S+) \(([A-Z][^()]*)\)")  # Mother (Ann Lee)
_NEVER_NAMES = known.COMMON - known.ALSO_NAMES
_COUPLE = re.compile(r"(\w+\.?) (?:and|&) (Mrs\.?) (.+)", re.I)
# As an index has them: "Lee, Mr. and Mrs. John", "Lee, John, Mr. and Mrs."
_INVERTED_COUPLE = re.compile(r"([^,]+), (?:([^,]+), )?(\w+\.? (?:and|&) Mrs\b\.?)( [^,]+)?")
_INITIALS = r"(?:[A-Z]\. ?){1,5}"
# A mount has its names side by side: "A. Lee B. Day (Capt.) C. Fox".
_BEFORE_NEXT_NAME = re.compile(rf"(\b{_INITIALS}[A-Z][\w'’-]+(?: \([^()]*\))?) (?={_INITIALS}[A-Z]\w)")
_PLAINER = {
    r"(?<= )/([^/\s][^/]*)/(?!\w)": r"\1",  # A family tree's Ann /Lee/.
    r"(\w\.? [^\W\d][\w'’-]+) ?/ ?(?=[^\W\d][\w.'’-]* \w)": r"\1 / ",  # Ann Lee/Bo Day, not Ann Lee/Gray.
    r"^\[([A-Z]\w+)\](?= [A-Z])|(?<=[^\W\d])\[([a-z]+)\]": r"\1\2",  # What a cataloguer has supplied.
    r"(?<=\d{4}) [-–] (?=\d{4})": "-",
    r" ?— ?| – |(?<=\w) ?-- ?(?=\w)": " - ",
    r"\(((?:with|holding|carrying) [^(),]*)\)": r"\1",
    r"(?<=,) ?(?=,)": " ?",
}
_WITHIN_A_NAME = re.compile(  # "Smith minor" is a younger brother at school.
    rf"{PARTICLE.pattern}|[yei]|(?:d|l|al|el)['’-]\w+|n[eé]e|geb\.|geborene|aka|a\.k\.a\.|alias"
    rf"|{GENERATION}|(?:ma|mi|min|major|minor|minimus)\.?"
)
# A full stop after one of these ends no sentence.
_SHORT_FORM = re.compile(
    r"\w|\d{2,3}|wm|geo|chas|thos|jas|jos|jno|robt|benj|saml|edwd?|richd|fredk|eliz|margt|alex|ste?|poss|prob"
    r"|no|co|ca|geb|dau|abt",
    re.I,
)


@dataclass(frozen=True)
class Listed:
    """One place in a list. Without a name it is a gap."""

    text: str  # The words that it was read from.
    name: str | None = None  # As typed.
    certainty: str | None = None
    has_remark: bool = False  # The text says more than the name and its certainty.
    is_uncounted: bool = False  # "Others" stands for any number of faces.
    is_unread: bool = False  # It may be a name, several, or nobody.
    is_absent: bool = False
    is_choice: bool = False  # One of "Ann Lee or Bo Day".


def read_list(text: str, *, alone: bool, caseless: bool) -> list[list[Listed]]:
    """Each inner list is named in no order, as "Mr. and Mrs. Lee" are.

    `alone` says that the text is likely to be one person, and `caseless` that capitals do not mark names.
    """
    reader = _Reader(caseless)
    for pattern, plainer in _PLAINER.items():
        text = re.sub(pattern, plainer, text)
    text = re.sub(r"(?<=\w) - (?=(\w+) [A-Z])", lambda m: "; " if _starts_name(m) else m[0], text)
    if "," in text:  # A line break beside a lone word lies within a name.
        text = re.sub(r"(?<=,)( ?[^\s,]+) ?\n(?=[^\s,]+ ?(?:,|$))|(?<=\w)\n(?=[^\s,\d]+$)", r"\1 ", text)
    else:
        text = _BEFORE_NEXT_NAME.sub(r"\1, ", text)
    parts = [
        part for each in re.split(r"[;|\n、，；](?![^()]{0,80}\))| / ", text) if (part := each.strip(" ,"))
    ]
    pieces = (piece for part in parts for piece in reader.pieces(part, alone or len(parts) > 1))
    return [reader.people(piece) for piece in pieces]


def as_number(word: str) -> int:
    """Of a NUMBER or an ORDINAL."""
    for words in (_NUMBERS.split("|"), _ORDINALS.split("|")):
        if word.casefold() in words:
            return words.index(word.casefold()) + 1
    return int(re.sub(r"\D", "", word) or 1)


def without_role(text: str) -> str:
    """The name in "the bride Ann Lee"."""
    return _Reader(caseless=False).person(text).name or text


def sentences(text: str) -> list[str]:
    """At least one. Names that each end in a full stop are one sentence."""
    stops = re.finditer(r"(?<!\w)(\w*)(?:([)\]?]*)\.\s+(?!and |& |\()|\n\n)", text)
    cuts = [s.end() for s in stops if s[2] != "" or not _is_short_form(s)]
    parts = [text[start:end] for start, end in pairwise([0, *cuts, len(text)])]
    parts = [part for part in parts if part.strip(" .,:;\n")] or [""]
    is_one_list = len(parts) > 2 and "," not in text and all(len(part.split()) < 4 for part in parts)
    return [";".join(part.strip(" .\n") for part in parts)] if is_one_list else parts


def _is_short_form(stop: re.Match[str]) -> bool:
    """Whether a full stop ends a word and no sentence, as it does in "Ann Lee, Alph. Day"."""
    before, after = stop.string[max(stop.start() - 2, 0) : stop.start()], stop.string[stop.end() :][:30]
    is_cut = before in (", ", ": ") and len(stop[1]) < 5 and _key(stop[1]) not in known.GIVEN
    is_cut &= stop[1].istitle() and after[:1].isupper() and _first(after) not in known.COMMON
    return bool(is_cut or _SHORT_FORM.fullmatch(stop[1]) or is_title(stop[1]))


def is_likely_name(text: str) -> bool:
    """Whether it is one name if it stands alone where a name is expected, though in a list it may not be."""
    words = text.split()
    if _PEER.fullmatch(text):
        return known.COMMON.isdisjoint(map(_key, text.partition(",")[0].split()))
    common = [key for key in map(_key, words) if key in known.COMMON]
    is_shaped = all(word[0].isupper() and re.fullmatch(r"[^\W\d]+(?:-[^\W\d]+)?", word) for word in words)
    return is_shaped and len(common) == 1 < len(words) < 4 and common[0] in known.OFTEN_NAMES


def is_stray_word(name: str) -> bool:
    """Whether it is one word that may as well be a town as a person."""
    return " " not in name and name.lower() != name.upper() and _key(name) not in known.GIVEN


def _key(word: str) -> str:
    """As the word lists have it. An initial is in none."""
    key = unaccented(word).strip(",:\"“”'").removesuffix("-in-law").removeprefix("great-")
    return key if len(key) == 2 else key.rstrip(".")


def _first(text: str) -> str:
    return _key(text.partition(" ")[0])


def _starts_name(dash: re.Match[str]) -> bool:
    """Whether it stands between two names, and not before a remark or after a role."""
    return _key(dash[1]) in known.GIVEN and _key(dash.string[: dash.start()].split()[-1]) not in known.COMMON


def _without_denial(remark: str) -> str:
    """As "not Bo Day", which casts no doubt on the name before it, and is no second face."""

    def unless_someone(found: re.Match[str]) -> str:
        key = _key(found[1])
        return (
            "" if key in known.GIVEN | known.KIN or is_title(key) or len(key.rstrip(".")) == 1 else found[0]
        )

    return _DENIAL.sub(unless_someone, remark)


def _split(pattern: re.Pattern[str], text: str, whole: re.Pattern[str] = BRACKETS) -> list[str]:
    cuts = [cut.span() for cut in pattern.finditer(whole.sub(lambda found: "x" * len(found[0]), text))]
    spans = pairwise([(0, 0), *cuts, (len(text), 0)])
    return [part for (_, start), (end, _) in spans if (part := text[start:end].strip(" ,"))]


@dataclass(frozen=True)
class _Reader:
    caseless: bool

    def pieces(self, text: str, alone: bool) -> list[str]:
        """The text for each person, with their remarks in brackets."""
        if couple := _INVERTED_COUPLE.fullmatch(text):
            surname, before, titles, after = couple.groups("")
            own = (before + after).split()
            is_given = all(_key(each) in known.GIVEN or re.fullmatch(_INITIALS, each) for each in own[:1])
            if (
                is_given
                and not (before and after)
                and SURNAME.fullmatch(surname)
                and _first(surname) not in known.ONLY_GIVEN
            ):
                text = " ".join([titles, *own, surname])
        if alone and len(choices := _split(_OR, text)) > 1 and all(each.count(",") == 1 for each in choices):
            return [text]
        if re.fullmatch(r"\w+, \w+ (?:and|&) \w+ \w+", text) and _first(text) in known.GIVEN:
            alone = False  # "Thomas, Mary and John Lee" are three.
        lists = [self._at_commas(part, alone) for part in _split(_AND, text, _WHOLE)]
        for one, other in pairwise(lists):
            lone = [_key(each) for each in one if " " not in each]
            if len(lone) == 1 or known.GIVEN.issuperset(lone):
                start = max((at + 1 for at, each in enumerate(one) if " " in each), default=0)
                one[start:] = [self._with_surname(each, other[0]) for each in one[start:]]
            surname, _, given = one[-1].partition(", ")
            if _key(given) in known.GIVEN and _key(other[0]) in known.GIVEN:  # Lee, John and Mary
                other[0] = f"{surname}, {other[0]}"
        return [piece for pieces in lists for piece in pieces]

    def _with_surname(self, text: str, after: str) -> str:
        """In "John and Mary Lee", both are called Lee."""
        name = self.person(after).name or ""
        spoken = re.sub(rf" {GENERATION}$", "", known.as_spoken(name))
        surname, _, given = known.turned_round(spoken).partition(", ")
        is_plain = after.startswith(name) and given[:2].isalpha() and not is_title(_first(name))
        return f"{text} {surname}" if is_plain and text.isalpha() and self.person(text).name else text

    def _at_commas(self, text: str, alone: bool) -> list[str]:
        """A remark after a comma is put as "(, remark)"."""
        first, *others = _split(_COMMA, text) or [text]
        joined, in_remarks = [first], bool(others) and self.person(first).is_unread
        for at, piece in enumerate(others):
            last, bare, following = joined[-1], BRACKETS.sub("", piece), others[at + 1 : at + 4]
            if len(last) > LONGEST_NAME:
                joined.append(piece)
            elif self._is_given_name(last, bare, following if alone and not at else None) or (
                SUFFIX.fullmatch(bare) and "(, " not in last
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
        is_one_word = bool(SURNAME.fullmatch(surname)) and not _GAP.fullmatch(surname) and is_name(surname)
        if re.fullmatch(r"(?:[A-Z]\.? ?){1,3}", given) and given != "X" and is_name(given):
            return is_one_word
        if following is None or SUFFIX.fullmatch(given) or (is_title(given) and not is_one_word):
            return False
        others = (self.person(each).name for each in following if not SUFFIX.fullmatch(each))
        if not (given := (self.person(f"{surname}, {given}").name or "").partition(", ")[2]) or any(others):
            return False
        if surname.isupper() and not given.isupper():
            return True
        if is_one_word:  # "Di Maggio, Joe", but not "Di Orr, Ed Poe".
            return _first(surname) not in known.ONLY_GIVEN or (" " in surname and " " not in given)
        is_short = re.fullmatch(r".* \w\.?", given) or _key(given) in known.GIVEN
        return bool(is_short) and _first(surname) not in known.GIVEN and not surname.endswith(".")

    def _is_remark(self, last: str, text: str, following: list[str], alone: bool, goes_on: bool) -> bool:
        """Whether what follows a comma is about the last person, and is no other."""
        if not text or known.is_honour(text) or _HEDGE.fullmatch(text):
            return bool(text)
        (one, *others), first = self.people(text), _first(text)
        if others or not is_name(text) or _GAP.fullmatch(text):
            return False
        if re.fullmatch(r"(?:[A-Za-z]{1,2}\.){1,5}[A-Z]?", text):  # An order, or a player's position.
            return True
        if first in known.LINKS and not known.GIVEN.isdisjoint(
            words_of(_ABOUT_ANOTHER.sub("", text)).split()
        ):
            return False
        if one.name:
            is_placed = any(
                re.search(r"\d{4}", each) or _key(each) in known.REGIONS for each in following[:2]
            )
            goes_on |= bool(following) and _key(following[0]) in known.REGIONS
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
        masked, end = BRACKETS.sub(lambda remark: "x" * len(remark[0]), text), len(text)
        found: list[Listed] = []
        for joint in reversed([*_WITH.finditer(masked[:LONGEST_NAME])]):
            others = self._without_company(text[joint.end() : end])
            name = others[0].name or ""
            is_building = joint[1] and _BUILDING.search(name) and _first(name) not in known.GIVEN
            if not ((others[0].is_unread and not name) or is_building):
                end, found = joint.start(), others + found
        return self._without_company(text[:end]) + found

    def _without_company(self, text: str) -> list[Listed]:
        if couple := _COUPLE.fullmatch(text):
            return [self.person(f"{title} {couple[3]}") for title in couple.groups()[:2]]
        if len(choices := _split(_OR, text, re.compile(r"\((?!or |possibly |perhaps |maybe )[^()]*\)"))) > 1:
            choices = [each if "(" in each else each.removesuffix(")") for each in choices]
            choices[0] = self._with_surname(choices[0], choices[1])
            return [replace(self.person(each), certainty="possible", is_choice=True) for each in choices]
        return self._counted(text) or [self.person(text)]

    def _counted(self, text: str) -> list[Listed]:
        """The gaps of "two unidentified men" or "? ?"."""
        if all(map(_GAP.fullmatch, text.split())):
            return [Listed(text)] * len(text.split())
        if counted := _COUNTED.fullmatch(text):
            number, what = (counted[1], counted[2]) if counted[1] else (counted[4], counted[3])
            if not (one := self.person(what)).name and not one.is_unread:
                return [Listed(text)] * max(as_number(number), 1)
        return []

    def person(self, typed: str) -> Listed:
        text = re.sub(r"^[(\[\"“]([^()\[\]\"“”]*)[)\]\"”]$", r"\1", typed).rstrip("*†")
        text, certainty = without_doubt(re.sub(rf" \(, ({DOUBT})\)", r" (\1)", text))
        typed = re.sub(r" \(, ([^()]*)\)", r", \1", typed)
        if (role := _ROLE_AND_NAME.fullmatch(text)) and _key(role[1].split()[-1]) in _ROLES:
            text = f"{role[1]}: {role[2]}"
        if _LABEL.fullmatch(text):
            return Listed(typed, text, certainty)
        words = _WORD.findall(bare := _OPENING.sub("", text))
        if len(text) > 2 * LONGEST_NAME or not (found := self._name_among(words)):
            return _nobody(typed, bare)
        name = " ".join(words[found]).rstrip(",:")
        if re.fullmatch(_INITIALS, name) and certainty:  # "C. ?"
            return Listed(typed)
        if re.search(r"[a-z]{2}\.$", name) and not SUFFIX.fullmatch(name.split()[-1]):
            name = name[:-1]  # The end of a sentence.
        after = " ".join(["", *words[found.stop :]]).replace("(, ", "(")
        remark = " ".join(words[: found.start]) + after
        if _NO_PERSON.search(remark):
            return Listed(typed, is_uncounted=True, is_unread=True)
        is_absent = bool(_NOT_THERE.search(remark))
        is_hedged = _HEDGE.search(_without_denial(remark)) and not is_absent
        certainty = certainty or ("uncertain" if is_hedged else None)
        after = _without_denial(after)
        # "Ann Lee, on her lap is Bo" has a second face. "Ann Lee, wife of Bo" has none.
        said = words_of(re.sub(r"\S+['’]s (?!lap|knee|arm)", "", _ABOUT_ANOTHER.sub("", after))).split()
        has_more = not (known.GIVEN | {"lap", "knee", "arms"}).isdisjoint(said)
        has_remark = bool(remark) or bare != text
        return Listed(typed, name, certainty, has_remark, has_more, is_unread=has_more, is_absent=is_absent)

    def _name_among(self, words: list[str]) -> slice | None:
        start = self._after_role(words)
        titled = start + known.count_titles([*takewhile(lambda word: word[0] not in "([-", words[start:])])
        end = titled
        while end < len(words) and self._goes_on(words[titled:end], words[end], words[end + 1 :]):
            end += 1
        while titled < end < len(words) and words[end - 1].islower() and PARTICLE.fullmatch(words[end - 1]):
            end -= 1
        own, rest = [word for word in words[titled:end] if word[0] not in "(["], words[end:]
        keys, name = [*map(_key, own)], " ".join(words[start:end])
        is_common = all(key in known.COMMON for key in keys) and not (titled > start and keys)
        if (is_common and keys != ["young"]) or is_title(name) or _GAP.fullmatch(name):
            return None
        given = "".join("g" if key in known.GIVEN else "s" for key in keys)
        is_two = (
            given == "gsgs"
            and keys[2] in known.ONLY_GIVEN
            and "," not in name
            and all(len(k) > 2 for k in keys[1::2])
        )
        is_two &= not any(map(PARTICLE.fullmatch, keys[1::2])) and not SUFFIX.fullmatch(keys[-1])
        # Church and Park are surnames beside a given name, a title or an initial.
        is_scene = (
            any(len(key) > 3 and key in known.THINGS for key in keys) and name.isascii() and titled == start
        )
        is_scene &= not ("g" in given or "," in name or any(len(key.rstrip(".")) == 1 for key in keys))
        if is_two or is_scene or len(own) > _MOST_WORDS or not is_name(name):
            return None
        if is_stray_word(name) and rest and _key(rest[0].strip("(,) ")) in known.SOMEONE | known.REGIONS:
            return None  # "Lee, infant" is not called Lee alone, and "Portland, Maine" is nobody.
        if not rest or rest[0][0] in "([" or rest[0] == "-":
            return slice(start, end)
        is_owned = len(rest) > 2 and " " not in name and keys[0] not in known.GIVEN  # Gift of Ann Lee
        if known.THINGS.isdisjoint(map(_key, rest)) and _EPITHET.fullmatch(" ".join(words)) and not is_owned:
            return slice(0, len(words))
        if is_stray_word(name) or (" " not in name and _key(rest[0]) == "of"):  # "Picnic at the lake"
            return None
        # "John Lee daughter" may be his daughter, and "John Lee farm" is no person.
        role = [*takewhile(lambda key: key in known.WHAT_KIND | known.SOMEONE, map(_key, rest))]
        is_kin = role and _key("".join(rest[len(role) :][:1])) == "of"
        is_remark = (
            _key(rest[0]) in known.LINKS
            or (_key(rest[0]) in known.OFFICES | {"bride", "groom"} and keys[0] in known.GIVEN)
            or re.match(rf"\d|(?:[bdfm]|ca?)\.|{ORDINAL} |{ABSENT}", " ".join(rest))
            or (keys[0] in known.GIVEN and _key(rest[0]) not in known.COMMON and _VERB.match(" ".join(rest)))
            or own[-1].endswith(":")
        )
        return slice(start, end) if is_kin or is_remark else None

    def _after_role(self, words: list[str]) -> int:
        """Where the name begins in "the bride Ann Lee", "Ann's son Bo" or "Soviet pilot Ann Lee"."""
        keys = [*map(_key, words[:_MOST_WORDS])]
        for at in range(len(keys) - 1, 0, -1):
            last = at - 1 - (at > 1 and keys[at - 1] == "-")
            is_marked = words[at - 1][-1] in ":-" or (words[last].islower() and not self.caseless)
            is_plain = is_marked or keys[at] in known.GIVEN
            if keys[last] not in _ROLES and not (is_plain and keys[last] in known.SEVERAL | _AGES):
                continue
            owner = max((n + 1 for n in range(last) if re.search("['’]s$", keys[n])), default=0)
            before = re.sub(r" of (?=the\b|$)", " ", " ".join(keys[owner:last])).split()
            strange = [key for key in before if key not in _ROLES | known.WHAT_KIND]
            is_described = is_marked and len(strange) == 1 and strange[0] not in known.COMMON | known.GIVEN
            if "of" in keys[last - 1 : last] and not keys[last].startswith("hono"):
                continue
            if words[last][-1] == "," or (strange and not is_described) or keys[at] in known.COMMON:
                continue
            is_sure = last or keys[at] in known.GIVEN or keys[last] not in known.ALSO_NAMES
            is_whole = len(words) > at + 1 and self._goes_on(words[at : at + 1], words[at + 1], [])
            if is_marked or owner or before or (is_sure and is_whole and keys[last] not in known.RANKS):
                return at
        return 0

    def _goes_on(self, name: list[str], word: str, after: list[str]) -> bool:
        """Whether this is the next word of a name."""
        key = _key(word)
        if word[0] in "([":  # A nickname, a birth name or years stay, since they tell namesakes apart.
            inner = word.strip("()[],")
            is_word = all(w[0].isupper() and _key(w) not in known.COMMON for w in inner.split())
            is_own = len(inner) > 1 and is_word and not (is_title(_first(inner)) or _HEDGE.search(inner))
            return bool(
                name and word[1:2] != "," and (is_own or SUFFIX.fullmatch(inner) or inner in ("1", "2"))
            )
        if name and SUFFIX.fullmatch(" ".join([word, *after]).partition(" (")[0].replace(",", "")):
            return True
        if not _LETTERS.fullmatch(word.rstrip(":")) or re.search("['’]s$|s['’]$|[a-z]/[a-z]", word):
            return False
        if name and (name[-1].endswith(":") or (not word.endswith(",") and key in ("the", "of"))):
            return bool(after) and bool(re.fullmatch(GENERATION, f"{word} {after[0]}"))
        if word.islower() and not self.caseless:
            is_slip = len(name) == 1 and _key(name[0]) in known.GIVEN and not after  # "Ann lee"
            return bool(_WITHIN_A_NAME.fullmatch(word)) or (is_slip and key not in known.COMMON)
        if (surname := [*name, word][0]).isupper() and surname.endswith(",") and not self.caseless:
            # As in "JEWETT, Joshua Husband", a catalogue's form leaves no doubt.
            return key not in known.LINKS
        beside = [*map(_key, after[:1] if word.endswith(",") and not name else name)]
        if key in known.RARE_SURNAMES and beside and beside[0] in known.GIVEN:
            return all(each in known.GIVEN or len(each.rstrip(".")) == 1 for each in beside)
        if not {key, *re.split("[-/]", key)[1:]}.isdisjoint(_NEVER_NAMES):
            return False
        return not (self.caseless and len(name) > 1 and len(key) > 1 and key in known.LINKS | known.KIN)


def _nobody(typed: str, text: str) -> Listed:
    """A gap, if the words are for someone."""
    words = words_of(BRACKETS.sub("", text)).split()
    head = [*words[:1], *takewhile(lambda word: word not in known.LINKS - known.WHAT_KIND, words[1:])]
    is_kin = (
        head and head[0] in known.KIN and words[len(head) :][:2] not in ([], ["of", "the"]) and "of" in words
    )
    if is_kin and text[0].islower():  # After a name, "wife of Bo Day" may be that person or the next.
        return Listed(typed, is_uncounted=True, is_unread=True)
    if not known.SEVERAL.isdisjoint(head) or head == ["et", "al"]:
        return Listed(typed, is_uncounted=True)
    if (
        not is_name(" ".join(words))
        or _GAP.fullmatch(text)
        or head[-1] in known.SOMEONE
        or is_title(head[-1])
    ):
        return Listed(typed)
    return Listed(typed, is_uncounted=True, is_unread=True)
