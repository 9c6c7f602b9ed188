"""The rows of a caption: its labels, and the list of names that each is for."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile
from typing import NamedTuple

from facefolio.errors import WrongCall
from facefolio.gallery.captions.lists import (
    NTH,
    Entry,
    ListReader,
    is_list,
    is_names,
    with_commas,
    with_plain_ranks,
)
from facefolio.gallery.names.name_evidence import Evidence, Setting
from facefolio.gallery.names.name_lists import sentences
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
from facefolio.gallery.records.text import DOUBT, DOUBT_BEFORE, clean_value

MOST_NAMES = 500
BACK, MIDDLE, FRONT = 0.0, 2.0, 4.0  # How far forward a row's label puts it.

_BACK, _MIDDLE, _FRONT = "back|rear|top|upper", "middle|cent(?:er|re)", "front|bottom|lower"
_SIDE = f"(?:{_BACK}|{_MIDDLE}|{_FRONT})"
_LOW = "seated|sitting|kneeling|crouching|squatting|lying|reclining"
_GROUND = "on (?:the )?(?:floor|ground|grass)|cross[ -]?legged"
_TO = " ?(?:to|2|-+>?|/|>|→) ?"
# But not "second from left".
_FROM = "(?:(?:starting|beginning) (?:at|on|from)|(?<!st |nd |rd |th )from) (?:the )?(?:far )?"
_LEFTWARDS = rf"(?:{_FROM})?(?:right|rt?\.?){_TO}(?:left|lt?\b\.?)|{_FROM}right"
_RIGHTWARDS = rf"(?:{_FROM})?(?:left|lt?\.?){_TO}(?:right|rt?\b\.?)|{_FROM}left"
_ROUND = f"(?:anti|counter)?-?clockwise(?: from(?: (?:the|far|left|right|{_SIDE}))+)?"
_ROW = (
    f"(?:(?:{_SIDE}|{ORDINAL}|last|next)[ -]?(?:row|line|tier|rank)|row ?{NUMBER}|{ORDINAL}(?=:))"
    f"(?: from (?:the )?{_SIDE})?|{ORDINAL} from (?:the )?{_SIDE}"
)
_STRONG = f"{_ROUND}|{_ROW}|{_LEFTWARDS}|{_RIGHTWARDS}"
# Back is a surname too, so after another word it needs a colon or a direction.
_WEAK = (
    rf"standing|{_LOW}|{_GROUND}|behind(?: them)?|in front of them|(?:in|at) (?:the )?{_SIDE}"
    rf"|(?<![^\W\d] ){_SIDE}|{_SIDE}(?=:| \(?(?:{_LEFTWARDS}|{_RIGHTWARDS}))"
)
_FILLER = "pictured|shown|reading|all(?= (?:from|left|right|l|r)\\b)"
_PART = rf"(?:(?:in|on|at) (?:the )?)?(?:{_STRONG}|{_WEAK}|{_FILLER})(?!\w)"
_JOINT = rf"(?:\)(?=,? (?:{_LEFTWARDS}|{_RIGHTWARDS})))?[ ,(/-]{{1,4}}(?:and )?"
_PLACE = rf"{_PART}(?:{_JOINT}(?:{_PART}|{_SIDE}(?= ?[:,)]))){{0,6}}"
_CREDIT = (
    "(?:photo(?:graph)?(?:ed)?|picture|image|taken|donated|submitted|provided|contributed) "
    r"(?:by|courtesy|credit|from|taken)\b|courtesy\b|copyright\b|©|taken (?:in|at|on)\b|played(?=:? \d)"
    r"|(?:^|(?<=[.;\n] )|(?<=\n))photo(?= ?:)"
    r"|(?:photographer|studio|source|credit|owner|donor|behind the camera)(?= ?:)"
)
_HEDGE = rf"(?:{DOUBT}|guess\w*|unsure|unverified|doubtful|tentative|not (?:sure|certain))"
_ALL_IN_DOUBT = (  # "Probably, left to right", "Names uncertain", "(all guesses)"
    rf"(?:^|[.;\n] ?)\(?{_HEDGE}\)?[,:]? \(?(?:{_LEFTWARDS}|{_RIGHTWARDS})"
    rf"|\b(?:names|identifications?|identities|all)(?: (?:are|is|all|only|just))* {_HEDGE}"
    r"(?= ?(?:[.,;:)\n]|$))"
)
_VERB = r" (?:are|is|was|were|includes?)\b"
_INTRODUCTION = (  # "This photo shows", "Present were"
    "(?:(?:the|this) )?(?:(?:photo(?:graph)?|picture|image|group|pictured|shown|present|here|these) )?"
    "(?:includ(?:es|ing)|featur(?:es|ing)|show(?:s|ing)|depict(?:s|ing)|are|were)"
)
_FOREIGN = r"v\.? ?[lr]\.? ?n\.? ?[lr]\b\.?|rechts|droite|derecha|destra|direita|höger|højre|høyre"
_FOREIGN_ROW = r"(?:[\w.]+ )?(?:reihe|rij|rang|rangée|fila|rad|række|rekke)(?: \d)?"
# What keeps a caption's order from being followed, wherever it stands.
_PROBLEMS = {
    _ROUND: '"Clockwise" does not say which face comes next. Give the names row by row.',
    r"\b(alphabetical(ly)?|unordered|(no|any|random|unknown)( in)?( \w+){0,2} order|not( \w+){0,4} order"
    r"|order (is )?(unknown|uncertain|not)|reversed|reverse order|mirror(ed| image)|flipped|backwards"
    r"|back to front|direction(?=[):])|swapped|switched|transposed|vice versa|(other|wrong) way|in order of"
    r"|by (age|height|rank|seniority)|among (those|them)|(their|own|stage) (left|right)"
    r"|(oldest|eldest|youngest|tallest|shortest) (to|first))\b|order ?\?|←|↔|<-": (
        "The caption says that its order may not be that of the faces. Give the names as they stand."
    ),
    rf"\b({_FOREIGN})(?= ?[:)]| (nach|naar|à|a|till?|para) )": 'Give the direction as "left to right:".',
}
_LABEL = re.compile(
    rf"(?<!\w)[(\[]?(?:(?P<place>{_PLACE})[)\]]?(?P<end> ?(?:[:=]|-(?=\s))|,?{_VERB}:?)?"
    rf"|(?P<absent>(?:{ABSENT})\b(?: (?:from|when|on|that)\b[^:.;]{{0,40}}(?=:))?)(?:{_VERB})?"
    rf"|(?P<credit>{_CREDIT})"
    rf"|(?!left:|right:)(?P<other>{_FOREIGN_ROW}|[^\W\d]+|\d{{4}}s?|{_FOREIGN})\)? ?:)",
    re.I,
)
# Words that may stand in a row's label and say nothing of its order, as in "Front row, on the bench:".
_IN_A_LABEL = "on|in|at|the|a|and|are|all|bench(es)?|chairs?|steps|stage|form|wall|they|with|ages"
_IS = "(?:is|are|was|were|be)"
_ON_ORDER = (
    rf"\b(left|right|positions?|sequence|random|somewhere|correction|mixed up|(is|be) ({ORDINAL}|last))\b"
    rf"|\b{_IS} {_PLACE}$"
)
# A sender's greeting or a firm's stamp. Either can be shaped like "Lee, Ann".
_NO_LIST = (
    r"^\W*(?:love|regards|greetings|cheers|yours|always|ever|\w+(?:ful|ing|ere|ate|ial|nd)ly), \w+\W*$"
    r"|^\W*(?:yours \w+ly|\w+ly yours|(?:\w+ ){1,2}(?:wishes|regards)|(?:with|much|my) love), [^,;&]+$"
    r"|^\W*(?:[\w.'’-]+ ){1,3}(?:&|and) (?-i:Sons?|SONS?|Co|CO)\b(?!'|’| \w)"
)
# At the end of a list in which initials come first, so that a surname must follow.
_ONLY_INITIALS = re.compile(r"(?::|\b[A-Z]\. ?[^\W\d][\w'’-]+[,;]) ?(?:[A-Z]\. ?)+$")
_SHORT_ROWS = {"B": "Back row", "M": "Middle row", "C": "Middle row", "F": "Front row"}
_SHORT_SIDES = {"L": "left", "C": "centre", "R": "right"}
_TYPESET = str.maketrans("–—\t", "-- ")


@dataclass
class Row:
    label: str = ""
    entries: list[Entry] = field(default_factory=list)  # From the picture's left.
    depth: float | None = None  # From BACK to FRONT, if the label tells.
    number: int | None = None  # Of "row 2".


@dataclass
class Caption:
    rows: list[Row]  # From the back, unless `may_be_reversed`.
    unplaced: list[Entry]  # In the photo, but it is not said where.
    absent: list[Entry]
    gives_order: bool
    problem: str | None = None  # Why its order cannot be followed.
    may_be_reversed: bool = False  # "Row 1" is the front row to some, and the back row to others.
    is_bare: bool = False  # Names alone, with no word on rows or a direction.
    passed_over: list[str] = field(default_factory=list)  # The texts that were not read as lists.

    @property
    def entries(self) -> list[Entry]:
        return [entry for row in self.rows for entry in row.entries]

    def fit(self, faces: int) -> None:
        """Pass over the words that may be a place, if the others are enough for the faces."""
        unclear = [entry for entry in self.entries if entry.is_unclear]
        if unclear and len(self.entries) - len(unclear) == faces > 0:
            self.passed_over += (entry.text or entry.name or "" for entry in unclear)
            for row in self.rows:
                row.entries = [entry for entry in row.entries if not entry.is_unclear]
            self.rows = [row for row in self.rows if row.entries]


class _Section(NamedTuple):
    kind: str  # A group of _LABEL. Empty for text that has no label.
    label: str
    text: str

    @property
    def words(self) -> str:
        """With its label. Empty if there is no more than a date."""
        whole = f"{self.label}{':' * (self.kind == 'other')} {self.text}"
        text = " ".join(whole.strip(" .,;:()\n").split())
        return text if _has(r"[^\W\d]", text) and not parse_date(text) else ""


def parse_caption(
    text: str,
    *,
    in_order: bool = False,
    of_one: bool = False,
    is_known: Callable[[str], bool] = Setting.is_known,
) -> Caption:
    """With `in_order`, a bare list of names runs from left to right. With `of_one`, "Lee, Ann" is one."""
    text = with_commas(text)
    text = with_plain_ranks(_spelled_out(re.sub(" +", " ", clean_value(text).translate(_TYPESET))))
    sections = list(_sections(text))
    places = [label for kind, label, _ in sections if kind == "place"]
    unlabelled = _LABEL.sub("", text)
    reader = ListReader(
        caseless=unlabelled.isupper() or (bool(places) and unlabelled.islower()),
        of_one=of_one,
        is_bare=not places,
        setting=Setting(
            best=Evidence.NOBODY if places or in_order else Evidence.NAME,
            takes_a_word=bool(places),
            is_known=is_known,
        ),
    )
    directions = [label for label in places if _has(f"{_LEFTWARDS}|{_RIGHTWARDS}", label)]
    # A direction holds until another is given. One that stands by itself holds for all, even at the end.
    direction = directions[0] if len(directions) == 1 and not _row_name(directions[0]) else ""
    turns = len({_has(_LEFTWARDS, label) for label in directions}) > 1
    if turns and _row_name(directions[-1]) and places[-1] != directions[-1]:
        reader.problem = "The rows run in different directions, so give each its own."
    is_after_a_name = _has(rf"[\w?] \((?:{_LEFTWARDS}|{_RIGHTWARDS})\) ?([.;]|$)", text)
    if is_after_a_name and len(places) > 2 and any(_has(_LEFTWARDS, label) for label in directions):
        reader.problem = "It is not clear which rows the direction is for. Put it before their names."
    if not directions and any(_has("include", label["end"] or "") for label in _LABEL.finditer(text)):
        reader.problem = '"Includes" does not say who stands where, as "left to right:" would.'
    if len(places) == 1 and _has("^on (the )?back$", places[0]):
        reader.problem = (
            f'"{places[0]}" may mean the back of the print. Write "back row:" or "left to right:".'
        )
    rows: list[Row] = []
    rest: list[_Section] = []  # A sentence each, of what no list has taken.
    for kind, label, following in sections:
        first, *others = sentences(following)  # What follows the names is a date, a place or a credit.
        listed = (
            ", ".join([first.rstrip(". \n"), *more]) if (more := [*takewhile(is_names, others)]) else first
        )
        left = others[len(more) :]
        if kind == "place":
            direction = label if label in directions else direction
            rows += _rows(reader, _row_name(label), listed, _has(_LEFTWARDS, direction))
        elif kind == "absent":
            reader.absent += reader.names(listed)
        elif _is_role(label):
            reader.unplaced += reader.names(listed)
        else:
            rest.append(_Section(kind, label, first))
            left = others
        rest += (_Section(kind, "", sentence) for sentence in left)
    opening = sentences(sections[0].text)[-1]
    if len(rows) == 1 and (rows[0].depth or 0) > MIDDLE and _has("; ?$", opening) and is_list(opening):
        rows[:0] = _rows(reader, "standing", opening, _has(_LEFTWARDS, direction))  # "Ann, Bo; seated: Cy"
        rest = [one for one in rest if one.text != opening]
    gives_order = any(entry.name for row in rows for entry in row.entries)
    if not gives_order:
        reader.unplaced += (entry for row in rows for entry in row.entries if entry.text)
        lists = _free_lists(rest)
        rest = [one for one in rest if one not in lists]
        rows = [row for one in lists for row in _rows(reader, "", one.text, leftwards=False)]
        if len(lists) > 1:
            reader.problem = 'Give the rows in English, as "back row:" and "front row:".'
        else:
            rest += (one._replace(text="") for one in lists)
        # A label that is not understood may be a direction or a row.
        is_plain = not (places or reader.met_prose or any(_has(r"^\D", one.label) for one in lists))
        gives_order = reader.gives_sides or (in_order and is_plain)
        if not gives_order:
            rows = [Row(entries=[replace(entry, unordered=0) for row in rows for entry in row.entries])]
    # Before a bare list, "probably" may be meant for all of it.
    opening_doubt = None if places else DOUBT_BEFORE.match(text)
    if opening_doubt or _has(_ALL_IN_DOUBT, text):
        doubt = opening_doubt[1].lower() if opening_doubt else "uncertain"
        for entries in (*(row.entries for row in rows), reader.unplaced):
            entries[:] = (replace(one, certainty=one.name and (one.certainty or doubt)) for one in entries)
    listed_twice = {entry.name for row in rows for entry in row.entries if entry.name}
    unplaced = [entry for entry in reader.unplaced if entry.name not in listed_twice]
    caption = Caption(rows, unplaced, reader.absent, gives_order, is_bare=not places)
    caption.passed_over = [words for one in rest if (words := one.words)]
    if len(caption.entries) + len(unplaced) + len(caption.absent) > MOST_NAMES:
        raise WrongCall(f"A caption may list {MOST_NAMES} people.")
    caption.problem = next((why for words, why in _PROBLEMS.items() if _has(words, text)), reader.problem)
    if not caption.problem and gives_order and (unread := _unread_on_order(text, caption.passed_over)):
        caption.problem = f'"{unread}" may bear on who stands where, and was not understood.'
    if len(rows) > 1:
        _put_back_row_first(caption)
    return caption


def _spelled_out(text: str) -> str:
    """With "BR:", "R:" and "back row, second from left:" in the forms that are read."""
    text = re.sub(rf"(?:^|(?<=\. ))(?i:{_INTRODUCTION})(?= [A-Z])", r"\g<0>:", text)
    short_row = r"\b([{}])[/.]?R\.?(?= ?[:(-]|,? [LR] ?(?:-|to|TO) ?[LR]\b)"
    # MR alone is a title, and beside TR or BL the B is for "bottom".
    if re.search(short_row.format("BF"), text) and not re.search(r"\b(T[LR]|BL) ?[:(-]", text):
        text = re.sub(short_row.format("BMCF"), lambda found: _SHORT_ROWS[found[1]], text)
    short_side = r"(?:^|[,;.\n] ?|(?<=\w{2})(?<!\bto)(?<!\bTO) )([LCR])(?: ?: ?| - (?![LR]\b))"
    if {"L", "R"} <= {*re.findall(short_side, text)}:
        text = re.sub(short_side, lambda found: f"; {_SHORT_SIDES[found[1]]}: ", text)
    text = re.sub(r"(?<=[,;:] )\.{2,} ?(?=[A-Z])", "? ", text)
    text = re.sub(  # "Back row: (l-r) Ann Lee" has one label.
        rf"\b({_ROW}|{_WEAK})(?: ?[:-]\s?|\n)[(\[]?({_LEFTWARDS}|{_RIGHTWARDS})(?!\w)[)\]]?(?:[,:]| -)?\s",
        r"\1, \2: ",
        text,
        flags=re.I,
    )
    # A newspaper's "Ann Lee, from left, Bo Day and Cy Fox".
    opening = re.match(r"([^,:;]+), (from (?:the )?(?:left|right)), ", text)
    if opening and is_names(opening[1]):
        text = f"{opening[2]}: {opening[1]}, {text[opening.end() :]}"
    place = rf"(?P<row>{_ROW}|standing|{_LOW}),? \(?(?P<nth>{NTH})\)?"
    name = r"(?P<name>(?:\b\w{1,4}\.(?= \w+\b(?! row|[:,] ))|[^,;:.(\n]){1,80})"
    for form in (rf"{place}(?::| is) {name}", rf"(?:^|(?<=; )){name}(?: \(|, | is in the ){place}(?=\.?$|;)"):
        text = re.sub(form, r"\g<row>: \g<name> (\g<nth>)", text, flags=re.I)
    return text


def _unread_on_order(text: str, passed_over: list[str]) -> str | None:
    """Words in a label that are not understood, or words on order that no list has taken."""
    masked = _LABEL.sub(
        lambda label: (
            "§" * len(label[0].rstrip(":")) + ":" * label[0].endswith(":") if label["place"] else label[0]
        ),
        text,
    )
    heads = r"§[^A-Z:;.\n]{0,80}(?:(?:(?<=\()|(?i:starting|beginning|from))[^:;.,]{0,40})?:"
    for head in re.finditer(heads, masked):
        words = set(re.findall(r"[^\W\d]+|\?", head[0].lower()))
        if not all(re.fullmatch(_IN_A_LABEL, word) for word in words - SEVERAL):
            return text[head.start() : head.end() - 1]
    several = re.search(r"\b(?i:right): [^,;:.]+(?:,| and) [A-Z][^:;.]*(?=[;.]|$)", masked)
    return several[0] if several else next((one for one in passed_over if _has(_ON_ORDER, one)), None)


def _free_lists(free: list[_Section]) -> list[_Section]:
    """The longest list, or else all that have a label, since those may be rows in another language."""
    free = [one for one in free if one.kind in ("", "other") and not _has(_NO_LIST, one.text)]
    longest = sorted(
        free, key=lambda one: (-len(re.findall("[,;\n]| and | & ", one.text)), not is_names(one.text))
    )[:1]
    labelled = [one for one in free if one.label and is_list(one.text) and is_names(one.text)]
    return labelled if longest and longest[0] in labelled else longest


def _is_role(label: str) -> bool:
    """Whether it heads people who are in the photo, as "Teachers:" does."""
    return is_title(label.removesuffix("s")) or label.lower() in {*SOMEONE, *SEVERAL, "inset", "also"}


def _has(pattern: str, text: str) -> bool:
    return bool(re.search(pattern, text, re.I))


def _sections(text: str) -> Iterator[_Section]:
    found = [label for label in _LABEL.finditer(text) if not _ends_a_remark(label)]
    places = [label for label in found if label["place"]]
    # As in "Ann Lee, Bo Day (back row); Cy Fox (front row)".
    are_behind = all(map(_follows_a_name, places)) and not any(
        _has("^(,|and )", _around(last)[1]) for last in places[-1:]
    )
    labels: list[re.Match[str]] = []
    has_rows = False
    for label in found:
        if _is_label(label, are_behind, has_rows):
            labels.append(label)
            has_rows |= bool(_row_name(label["place"] or ""))
    ends = [*(label.start() for label in labels), len(text)]
    waiting = _Section("", "", text[: ends[0]])
    for label, end in zip(labels, ends[1:], strict=True):
        kind = next(kind for kind in ("place", "absent", "credit", "other") if label[kind])
        section = _Section(kind, label[kind], text[label.end() : end])
        if kind == "place" and are_behind:
            *earlier, last = sentences(waiting.text)
            if earlier or waiting.label:
                yield waiting._replace(text="".join(earlier))
            yield section._replace(text=last)
            waiting = _Section("", "", section.text)
        elif (
            kind == "other"
            and waiting.kind == "place"
            and _has(r"^[ ,(]*(?-i:[a-z -]*)$", waiting.text)
            and label[kind].islower()
        ):
            waiting = waiting._replace(text=section.text)  # "Front row, on the bench: Ann Lee"
        else:
            yield waiting
            waiting = section
    yield waiting


def _around(label: re.Match[str]) -> tuple[str, str]:
    """The characters before and after it, spaces aside."""
    text = label.string
    return text[max(label.start() - 3, 0) : label.start()].rstrip(" "), text[label.end() :][:9].lstrip(" ")


def _ends_a_remark(label: re.Match[str]) -> bool:
    """As in "Ann Lee, Bo Day, Cy Fox. Bo is in the middle", where Bo is no further person."""
    before = label.string[: label.start()]
    if not (label["place"] and _has(rf"\w {_IS} $", before[-7:]) and _follows_a_name(label)):
        return False
    *earlier, subject = sentences(before)
    return any(subject.split()[0] in re.findall(r"\w+", one) and is_list(one) for one in earlier)


def _is_in_a_remark(label: re.Match[str]) -> bool:
    return _has(r"\w\.? [(\[][^()\[\]]*$", label.string[: label.start("absent")])


def _follows_a_name(label: re.Match[str]) -> bool:
    before, after = _around(label)
    goes_on = "|,|and " if label[0][0] in "([" and _row_name(label["place"]) else ""
    return not label["end"] and _has(r"[\w?.],?$", before) and _has(rf"^(\n*$|[;.]{goes_on})", after)


def _is_label(found: re.Match[str], are_behind: bool, has_rows: bool) -> bool:
    """Whether it heads a list, and is neither a remark on one person nor part of a name."""
    (before, after), words = _around(found), found["place"]
    begins, is_bracketed = not before or before[-1] in ".;:\n", found[0][0] in "(["
    if found["absent"]:
        if _has(r"^[^(\[]*[)\]][,;]? (?:and |& )?\w", found.string[found.end() :]) and _is_in_a_remark(found):
            return False  # "Ann Lee (teacher, absent), Bo Day"
        may_look_back = not begins and after[:1] in ",;.)]"  # "Ann Lee, absent; Bo Day"
        return after.startswith(":") or (
            not (is_bracketed or may_look_back) and (begins or before[-1] == ",")
        )
    if found["other"] and not _is_role(found["other"]):  # In "Ann Lee: teacher", Lee is no label.
        previous = re.split(r"\W", found.string[max(found.start() - 20, 0) : found.start()].rstrip(" "))[-1]
        is_remark = after[:1].islower() or _is_role(re.split(r"\W", after)[0])
        return not (is_remark and previous.lower() in GIVEN)
    if not words:
        return True
    is_one_of_three = _has(f"^({_MIDDLE})$", words) and _has(r"\b(left|right)[:)]", found.string)
    if _has(f"^({_FILLER})$", words) or is_one_of_three:
        return False
    is_surname = not found["end"] and words.isalpha() and _has(r"^([,;.\n]|$)", after)
    if is_surname and _ONLY_INITIALS.search(found.string[: found.start()][-60:]):
        return False  # "A. Lee, M. Back"
    if found["end"] or are_behind:
        return True
    if _has(r"\w \([^():;]+, $", found.string[: found.start()][-60:]) and not _has(_STRONG, words):
        return False  # "Ann Lee (teacher, standing at right)"
    if is_bracketed and _follows_a_name(found) and _row_name(words):
        return False
    return begins or _has(_STRONG, words) or (has_rows and before[-1] == "," and _has(r"^,? ?\w", after))


def _rows(reader: ListReader, label: str, text: str, leftwards: bool) -> list[Row]:
    """Without a label, lines or semicolons that part lists of several names part rows."""
    parts = [part for part in re.split(r"[;|]|(?<![,\s-]) ?\n", text) if part.strip(" .,\n")]
    lists = parts if not label and all(map(is_list, parts)) else [text]
    return [Row(label, entries, *_depth(label)) for one in lists if (entries := reader.read(one, leftwards))]


def _row_name(label: str) -> str:
    """A label without its direction."""
    bare = re.sub(f"{_ROUND}|{_LEFTWARDS}|{_RIGHTWARDS}|{_FILLER}", " ", label.lower())
    return re.sub("^(in|on|at) (the )?(?=.* row)", "", " ".join(re.findall(r"\w+", bare)))


def _depth(label: str) -> tuple[float | None, int | None]:
    """How far forward a row is, and its number."""
    found = re.search(rf"\b({ORDINAL})\b|row ?({NUMBER})\b", label)
    number = as_number(found[1] or found[2]) if found else None
    step = ((number or 1) - 1) / 10 if " from " in label else 0
    depths = {
        _BACK: BACK + step,
        _FRONT: FRONT - step,
        _GROUND: FRONT,
        _MIDDLE: MIDDLE,
        "behind": BACK + 0.5,
        "standing": MIDDLE - 1,
        _LOW: MIDDLE + 1,
    }
    return next((depth for words, depth in depths.items() if _has(rf"\b({words})", label)), None), number


def _put_back_row_first(caption: Caption) -> None:
    rows = caption.rows
    if all(row.number for row in rows):
        rows.sort(key=lambda row: row.number or 0)
    known = [(at, row.depth) for at, row in enumerate(rows) if row.depth is not None]
    if len({depth for _, depth in known}) > 1:
        is_front_first = known[0][1] > known[-1][1]
    elif len(known) == 1 and known[0][1] != MIDDLE and known[0][0] in (0, len(rows) - 1):
        is_front_first = (known[0][1] > MIDDLE) == (known[0][0] == 0)
    else:
        is_front_first, caption.may_be_reversed = False, True
    if is_front_first:
        rows.reverse()
    labels = [row.label for row in rows if row.label and row.label != "next row"]
    if len(known) == len(rows):
        rows.sort(key=lambda row: row.depth or 0)
    depths = [row.depth for row in rows if row.depth is not None]
    if len(set(labels)) < len(labels) or any(back > front for back, front in pairwise(depths)):
        caption.problem = "It is not clear which of the caption's rows stands behind which."
