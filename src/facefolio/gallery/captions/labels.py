"""The labels in a caption, such as "Back row, left to right:", and the text that each is for."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from facefolio.gallery.captions.lists import GROUND, LOW, is_list, is_names
from facefolio.gallery.names.name_evidence import Evidence, evidence_of
from facefolio.gallery.names.name_lists import read_list, sentences
from facefolio.gallery.names.name_words import (
    ABSENT,
    GIVEN,
    NUMBER,
    ORDINAL,
    SEVERAL,
    SOMEONE,
    as_number,
    is_title,
)
from facefolio.gallery.records.dates import parse_date

BACK, MIDDLE, FRONT = 0.0, 2.0, 4.0  # How far forward a row's label puts it.

_BACK, _MIDDLE, _FRONT = "back|rear|top|upper", "middle|cent(?:er|re)", "front|bottom|lower"
DEPTH = f"(?:{_BACK}|{_MIDDLE}|{_FRONT})"
_TO = " ?(?:to|2|-+>?|/|>|→) ?"
# But not "second from left".
FROM = "(?:(?:starting|beginning) (?:at|on|from)|(?<!st |nd |rd |th )from) (?:the )?(?:far )?"
LEFTWARDS = rf"(?:{FROM})?(?:right|rt?\.?){_TO}(?:left|lt?\b\.?)|{FROM}right"
RIGHTWARDS = rf"(?:{FROM})?(?:left|lt?\.?){_TO}(?:right|rt?\b\.?)|{FROM}left"
ROUND = f"(?:anti|counter)?-?clockwise(?: from(?: (?:the|far|left|right|{DEPTH}))+)?"
ROW = (
    f"(?:(?:{DEPTH}|{ORDINAL}|last|next)[ -]?(?:row|line|tier|rank)|row ?{NUMBER}|{ORDINAL}(?=:))"
    f"(?: from (?:the )?{DEPTH})?|{ORDINAL} from (?:the )?{DEPTH}"
)
_STRONG = f"{ROUND}|{ROW}|{LEFTWARDS}|{RIGHTWARDS}"
# Back is a surname too, so after another word it needs a colon or a direction.
WEAK = (
    rf"standing|{LOW}|{GROUND}|behind(?: them)?(?! the camera)|in front of them|(?:in|at) (?:the )?{DEPTH}"
    rf"|(?<![^\W\d] ){DEPTH}|{DEPTH}(?=:| \(?(?:{LEFTWARDS}|{RIGHTWARDS}))"
)
_FILLER = "pictured|shown|reading|all(?= (?:from|left|right|l|r)\\b)"
_PART = rf"(?:(?:in|on|at) (?:the )?)?(?:{_STRONG}|{WEAK}|{_FILLER})(?!\w)"
_JOINT = rf"(?:\)(?=,? (?:{LEFTWARDS}|{RIGHTWARDS})))?[ ,(/-]{{1,4}}(?:and )?"
PLACE = rf"{_PART}(?:{_JOINT}(?:{_PART}|{DEPTH}(?= ?[:,)]))){{0,6}}"
_CREDIT = (
    "(?:photo(?:graph)?(?:ed)?|picture|image|taken|donated|submitted|provided|contributed) "
    r"(?:by|courtesy|credit|from|taken)\b|courtesy\b|copyright\b|©|taken (?:in|at|on)\b|played(?=:? \d)"
    r"|(?:^|(?<=[.;\n] )|(?<=\n))photo(?= ?[:/])"
    r"|(?:photographer|studio|source|credit|owner|donor|behind the camera)(?= ?:)"
)
_VERB = r" (?:are|is|was|were|includes?)\b"
FOREIGN = r"v\.? ?[lr]\.? ?n\.? ?[lr]\b\.?|rechts|droite|derecha|destra|direita|höger|højre|høyre"
_FOREIGN_ROW = r"(?:[\w.]+ )?(?:reihe|rij|rang|rangée|fila|rad|række|rekke)(?: \d)?"
_ON_WHAT = "(?:(?-i:On|In|At) (?:the |their |a )?)"
_ELSEWHERE = "(?:no (?:picture|photo) available|unable to attend|off sick|other members)(?=:)"
_FROM_WHAT = rf" (?:from|when|on|that|for|at)\b[^:.;]{{0,40}}(?=:|{_VERB} (?-i:[A-Z]))"
LABEL = re.compile(
    rf"(?<!\w)[(\[]?(?:(?P<place>{PLACE})[)\]]?(?P<end> ?(?:[:=]|-(?=\s))|,?{_VERB}:?)?"
    rf"|(?P<absent>(?:{ABSENT}|{_ELSEWHERE})\b(?:{_FROM_WHAT})?)(?:{_VERB})?"
    rf"|(?P<credit>{_CREDIT})"
    rf"|(?!left:|right:)(?P<other>{_FOREIGN_ROW}|{_ON_WHAT}?[^\W\d]+|\d{{4}}s?|{FOREIGN})\)? ?:)",
    re.I,
)
IS = "(?:is|are|was|were|be)"
_LEADS_IN = rf"{IS}|and|then|finally|lastly|those|stand\w*|{LOW}"
# At the end of a list in which initials come first, so that a surname must follow.
_ONLY_INITIALS = re.compile(r"(?::|\b[A-Z]\. ?[^\W\d][\w'’-]+[,;]) ?(?:[A-Z]\. ?)+$")


class Section(NamedTuple):
    kind: str  # A group of LABEL. Empty for text that has no label.
    label: str
    text: str

    @property
    def words(self) -> str:
        """With its label. Empty if there is no more than a date."""
        whole = f"{self.label}{':' * (self.kind == 'other')} {self.text}"
        text = " ".join(whole.strip(" .,;:()\n").split())
        return text if has(r"[^\W\d]", text) and not parse_date(text) else ""


def sections_of(text: str) -> Iterator[Section]:
    found = [label for label in LABEL.finditer(text) if not _ends_a_remark(label)]
    places = [label for label in found if label["place"]]
    # As in "Ann Lee, Bo Day (back row); Cy Fox (front row)".
    are_behind = all(map(_follows_a_name, places)) and not any(
        has("^(,|and )", _around(last)[1]) for last in places[-1:]
    )
    rows = [label for label in places if row_name(label["place"])]
    if len(rows) > 1 and not any(label["end"] for label in places):
        # If no names follow the last label, each has its names before it.
        is_open = has(r"^(\n|[.;]|$)", _around(rows[-1])[1])
        are_behind |= is_open and has(r"\w", sentences(text[: rows[0].start()])[-1])
    if are_behind and places:  # A title may stand before the first, and then names follow the last.
        before, after = sentences(text[: places[0].start()])[-1], text[places[-1].end() :].lstrip(".;,\n ")
        are_behind = has_a_name(before) or not has_a_name(sentences(after)[0])
    if are_behind and len(places) == 1 and _may_be_for_the_last(places[0]):
        found.remove(places[0])
    labels: list[re.Match[str]] = []
    has_rows = False
    for label in found:
        if _is_label(label, are_behind, has_rows):
            labels.append(label)
            has_rows |= bool(row_name(label["place"] or ""))
    ends = [*(label.start() for label in labels), len(text)]
    waiting = Section("", "", text[: ends[0]])
    for label, end in zip(labels, ends[1:], strict=True):
        kind = next(kind for kind in ("place", "absent", "credit", "other") if label[kind])
        section = Section(kind, label[kind], text[label.end() : end])
        if kind == "place" and are_behind:
            *earlier, last = sentences(waiting.text)
            if earlier or waiting.label:
                yield waiting._replace(text="".join(earlier))
            yield section._replace(text=re.sub(rf" (?:{IS}|sits?|stands?) $", "", last))
            waiting = Section("", "", section.text)
        elif (
            kind == "other"
            and waiting.kind == "place"
            and has(r"^[ ,(]*(?-i:[a-z -]*)$", waiting.text)
            and label[kind].islower()
        ):
            waiting = waiting._replace(text=section.text)  # "Front row, on the bench: Ann Lee"
        else:
            yield waiting
            waiting = section
    yield waiting


def has_names_before_its_label(text: str) -> bool:
    """As "Ann Lee and Bo Day in the front row, with Cy Fox" has."""
    rows = (label for label in LABEL.finditer(text) if row_name(label["place"] or ""))
    first = next((label for label in rows if _is_label(label, False, False)), None)
    before = text[: first.start()] if first and not first["end"] else "."
    return not has(r"[.:;\n] ?$", before) and any(map(is_names, re.split(", | and ", sentences(before)[-1])))


def phrase_unlike_a_row(sections: list[Section]) -> str | None:
    """Such as "Signed at top", "Nearest first" or "Not in the back row", but not "Boys at the back"."""
    for earlier, (kind, label, text) in pairwise(sections):
        *listed, before = "\n".join(sentences(earlier.text)).split("\n")
        ends_a_list = earlier.kind == "place" and not listed
        if kind != "place" or ends_a_list or not (has(r"[^\W\d] $", before) and has(r"\w", text)):
            continue
        is_of_people = any(map(heads_people, before.split()[-2:])) or has(rf"\b(?:{_LEADS_IN}) $", before)
        may_be_no_row = has(rf"^((on|at) (the )?{DEPTH}|first)$", label) and not is_of_people
        if may_be_no_row or has(r"\b(not|never|except|unplaced)( \w+){0,2} $", before):
            return before.lstrip() + label
    return None


def has_direction(label: str) -> bool:
    return has(f"{LEFTWARDS}|{RIGHTWARDS}", label)


def row_name(label: str) -> str:
    """A label without its direction."""
    bare = re.sub(f"{ROUND}|{LEFTWARDS}|{RIGHTWARDS}|{_FILLER}", " ", label.lower())
    return re.sub("^(in|on|at) (the )?(?=.* row)", "", " ".join(re.findall(r"\w+", bare)))


def depth_of(label: str) -> tuple[float | None, int | None]:
    """How far forward a row is, and its number."""
    found = re.search(rf"\b({ORDINAL})\b|row ?({NUMBER})\b", label)
    number = as_number(found[1] or found[2]) if found else None
    step = ((number or 1) - 1) / 10 if " from " in label else 0
    depths = {
        _BACK: BACK + step,
        _FRONT: MIDDLE - 0.5 if "standing" in label else FRONT - step,  # Others may sit before them.
        GROUND: FRONT,
        _MIDDLE: MIDDLE,
        "behind": BACK + 0.5,
        "standing": MIDDLE - 1,
        LOW: MIDDLE + 1,
    }
    return next((depth for words, depth in depths.items() if has(rf"\b({words})", label)), None), number


def heads_people(label: str) -> bool:
    """Whether it heads people who are in the photo, as "Teachers:" does."""
    return is_title(label.removesuffix("s")) or label.lower() in {*SOMEONE, *SEVERAL, "inset", "also"}


def has(pattern: str, text: str) -> bool:
    return bool(re.search(pattern, text, re.I))


def has_a_name(text: str, is_bare: bool = True) -> bool:
    listed = (one for group in read_list(text.strip(" .,;(\n"), alone=False, caseless=False) for one in group)
    names = (one.name for one in listed if one.name and not (is_bare and one.has_remark))
    return any(evidence_of(name) > Evidence.EITHER for name in names)


def _around(label: re.Match[str]) -> tuple[str, str]:
    """The characters before and after it, spaces aside."""
    text = label.string
    return text[max(label.start() - 3, 0) : label.start()].rstrip(" "), text[label.end() :][:9].lstrip(" ")


def _ends_a_remark(label: re.Match[str]) -> bool:
    """As in "Ann Lee, Bo Day, Cy Fox. Bo is in the middle", where Bo is no further person."""
    before = label.string[: label.start()]
    if not (label["place"] and has(rf"\w {IS} $", before[-7:]) and _follows_a_name(label)):
        return False
    *earlier, subject = sentences(before)
    return any(subject.split()[0] in re.findall(r"\w+", one) and is_list(one) for one in earlier)


def _may_be_for_the_last(label: re.Match[str]) -> bool:
    """As in "Ann Lee, Cy Fox and Bo Day (seated)", where Bo may sit between the two."""
    names = sentences(label.string[: label.start()])[-1]
    return bool(row_name(label["place"])) and not has_direction(label["place"]) and is_list(names)


def _is_in_a_remark(label: re.Match[str]) -> bool:
    return has(r"\w\.? [(\[][^()\[\]]*$", label.string[: label.start("absent")])


def _follows_a_name(label: re.Match[str]) -> bool:
    before, after = _around(label)
    goes_on = "|,|and " if label[0][0] in "([" and row_name(label["place"]) else ""
    return not label["end"] and has(r"[\w?.],?$", before) and has(rf"^(\n*$|[;.]{goes_on})", after)


def _lacks_a_surname(text: str) -> bool:
    """Whether its last words are like "A. Lee, M.", "John W." and "Capt. G.", and unlike "Lee, A." """
    begun = re.search(r"([^\W\d]+)\.? (?:[A-Z]\. ?)+$", text)
    return bool(_ONLY_INITIALS.search(text) or (begun and (begun[1].lower() in GIVEN or is_title(begun[1]))))


def _is_label(found: re.Match[str], are_behind: bool, has_rows: bool) -> bool:
    """Whether it heads a list, and is neither a remark on one person nor part of a name."""
    (before, after), words = _around(found), found["place"]
    begins, is_bracketed = not before or before[-1] in ".;:\n", found[0][0] in "(["
    if found["absent"]:
        if has(r"^[^(\[]*[)\]][,;]? (?:and |& )?\w", found.string[found.end() :]) and _is_in_a_remark(found):
            return False  # "Ann Lee (teacher, absent), Bo Day"
        may_look_back = not begins and after[:1] in ",;.)]"  # "Ann Lee, absent; Bo Day"
        return after.startswith(":") or (
            not (is_bracketed or may_look_back) and (begins or before[-1] == ",")
        )
    if found["other"] and not heads_people(found["other"]):  # In "Ann Lee: teacher", Lee is no label.
        previous = re.split(r"\W", found.string[max(found.start() - 20, 0) : found.start()].rstrip(" "))[-1]
        is_remark = after[:1].islower() or heads_people(re.split(r"\W", after)[0])
        return not (is_remark and previous.lower() in GIVEN)
    if not words:
        return True
    is_one_of_three = has(f"^({_MIDDLE})$", words) and has(r"\b(left|right)[:)]", found.string)
    if has(f"^({_FILLER})$", words) or (is_one_of_three and not (has_rows and begins)):
        return False
    is_surname = not found["end"] and words.isalpha() and has(r"^([,;.\n]|$)", after)
    if is_surname and _lacks_a_surname(found.string[: found.start()][-60:]):
        return False
    if found["end"] or are_behind:
        return True
    if has(r"\w \([^():;]+, $", found.string[: found.start()][-60:]) and not has(_STRONG, words):
        return False  # "Ann Lee (teacher, standing at right)"
    if is_bracketed and _follows_a_name(found) and row_name(words):
        return False
    return begins or has(_STRONG, words) or (has_rows and before[-1] == "," and has(r"^,? ?\w", after))
