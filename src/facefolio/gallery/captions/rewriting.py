"""The many ways to type a caption, rewritten as the few that its labels and lists are read in."""

import html
import re

from facefolio.gallery.captions.labels import (
    DEPTH,
    FROM,
    LABEL,
    LEFTWARDS,
    PLACE,
    RIGHTWARDS,
    ROW,
    WEAK,
    depth_of,
    has,
)
from facefolio.gallery.captions.lists import GROUND, LOW, WIVES_TITLE, is_list, is_names
from facefolio.gallery.captions.sides import NTH, SIDE
from facefolio.gallery.names.lexicon import is_plain_word, is_usual_given_name
from facefolio.gallery.names.name_lists import NEAR, with_spaces
from facefolio.gallery.names.name_words import (
    ABSENT,
    GIVEN,
    KIN,
    ONLY_GIVEN,
    RANKS,
    SOMEONE,
    is_title,
)
from facefolio.gallery.names.remarks import may_doubt
from facefolio.gallery.records.dates import parse_date
from facefolio.gallery.records.text import DOUBT, clean_value

_QUOTED = re.compile(r"""["“][^"“”]*["”]|(?<![^\s:])['‘](?=[A-Z]).*?['’](?!\w)""", re.S)
_TYPESET = str.maketrans("–—\t", "-- ")
_INITIALLED = r"(?:[A-Z] ){1,3}([A-Z][\w'’-]+)"  # A B Lee
_BEFORE_A_DATE = re.compile(r"\b[A-Z][\w.]+ [A-Z][\w'’-]+(?= ([A-Z]\w+\.? (?:\d\d?,? )?\d{4})\b)")
_BEFORE_A_FEAST = re.compile(
    r"(?i)\b[A-Z][\w.]+ [A-Z][\w'’-]+"
    r"(?= (?:Easter|Christmas|Xmas|Thanksgiving|Boxing|New Year['’]?s) (?:Day|Eve|[SM][uo]nday)\b| Halloween)"
)
_SERVICE_NUMBER = re.compile(r"(?:(?<=[,;:\n])|(?<=[,;:] )|^)(?:No\.? ?)?[A-Z]{0,3}/?\d{3,9}[A-Z]? (?=(\S+))")
_GRADE = re.compile(r"(?<![\w.])(?:[LCSTF]|Q\.M)\. ?(?=(?:Cpl|Sgt|Sjt|Sergt|Bdr)\b)")  # L. Cpl.
_PLAINER_RANKS = {
    re.compile(r"\b(Plt|Fl[tg]|Fg|Pilot|Flying|Warrant|Petty)\.? Offr?\b\.?"): r"\1 Officer",
    re.compile(r"\b(Pvt\.?|Private) (?:1st|First) Class"): "Pfc",
    re.compile(r"\bT/[345] (?=[A-Z]\S* [A-Z])"): "",
}
_APPOINTMENT = re.compile(
    r"\b(Lt|Lieut|Capt|Captain|Maj|Major)\.? (?:&|and) (?:Adj\w*|Q\.?M|Quartermaster)\b"
)
# Some such words are surnames, or titles of one.
_RANKS = rf"(?=[A-Z])(?i:(?!masters|majors|mrs|bros)(?:{'|'.join(sorted(RANKS - KIN))})s)"
_PLURAL_RANK = re.compile(rf"\b{_RANKS}(?=\.? (?:[A-Z]\.? ?)*[A-Z][\w'’])")
_OF_SURNAMES = re.compile(  # "Messrs. Lee, Day and Fox"
    rf"\b(?:[Tt]he )?(?P<title>Messrs|Misses|{_RANKS})(?P<stop>\.?) "
    r"(?P<surnames>(?:[A-Z][\w'’-]+, ){0,30}[A-Z][\w'’-]+,? (?:and|&) [A-Z][\w'’-]+)(?=[.,;\n]|$)"
)
# "Misses Ann, Eve and Ivy Lee"
_OF_ONE_SURNAME = re.compile(
    r"\b(?:[Tt]he )?(?P<title>Messrs|Misses|Brothers|Sisters|Masters|Drs|Revs|Profs)\.? "
    r"(?=(?P<given>(?:\w+, ){0,9}\w+,? (?:and|&) \w+) [A-Z])"
)
_INTRODUCTION = (  # "This photo shows", "Present were"
    "(?:(?:the|this) )?(?:(?:photo(?:graph)?|picture|image|group|pictured|shown|present|here|these) )?"
    "(?:includ(?:es|ing)|featur(?:es|ing)|show(?:s|ing)|depict(?:s|ing)|are|were)"
)
_ROW_ORDER = re.compile(
    rf"^(?P<before>(?:{LEFTWARDS}|{RIGHTWARDS}),? (?:and )?)?(?:rows )?"
    rf"(?:(?:from )?(?:the )?(?P<first>{DEPTH})(?: row)? to (?:the )?{DEPTH}(?: row)?"
    rf"|from (?:the )?(?P<only>{DEPTH}))"
    rf"(?P<after>,? (?:and )?(?:{LEFTWARDS}|{RIGHTWARDS}))?[:.] ",
    re.I,
)
_PRESS_CREDIT = re.compile(  # "(Ed Poe/Daily News)", or after a full stop "(Staff photo)".
    r"(?: (?=\([A-Z][^()/]* [^()/]+ ?/ ?[A-Z][^()/]+\))"
    r"|\. ?-* ?(?=\([A-Z][^()]*(?i:photo|press|news\w*|archives?|library|collection|submitted)\b))"
    r"\(([^()]+)\)\.?$"
)
_NAMES_THEN_ROW = re.compile(  # "Ann Lee, Bo Day. Behind them: Cy Fox"
    r"(?:^|(?<=[a-z]{3}\. )|(?<=\d\. ))(?P<names>(?:\b[^\W\d]{1,4}\.|[^:;.]){1,400})"
    r"(?=[.;] (?i:(?:standing |seated |sitting )?(?P<where>behind|in front of) them)\b)"
)
_NOTE_ON_DIRECTION = re.compile(
    rf"\((?:(?:all|names|rows|are|read|run|listed|given) )+({LEFTWARDS}|{RIGHTWARDS})\)", re.I
)
_GROUNDS = {"fore": "front", "back": "back"}
_CHOICE = re.compile(r"\([^()]*\)|([A-Z]\w*\.? [A-Z][\w'’-]+) ?/ ?(?=[A-Z][\w.]* [A-Z])")
_SHORT_ROWS = {"B": "Back row", "M": "Middle row", "C": "Middle row", "F": "Front row"}
_SHORT_SIDES = {"L": "left", "C": "centre", "R": "right"}
# "L.R." and "R L", where a label or a list begins. They may be initials, so the next words are looked at.
_TWO_LETTERS = re.compile(
    rf"(?P<before>(?:^|[:\n]|\d\.|\b(?i:{ROW}|{WEAK}),?) ?)(?P<open>\()?"
    r"(?P<first>[LR])\.? ?(?!(?P=first))(?P<last>[LR])\b\.?"
    r"(?P<end>(?(open)\):?|(?::|(?= (?P<next>[A-Z]\w+)\.? (?![JS]n?r\b|I+\b)[A-Z]))))"
)
_WITHIN_A_LIST = re.compile(
    rf"(?:^|(?<=; )|(?<=[a-z]{{3}}\. ))(?:and )?((?:\b\w{{1,4}}\.|[^,:;.]){{1,60}}), "
    rf"((?:(?:{ROW}|{WEAK}),? )?from (?:the )?(?:left|right)|{ROW}|{WEAK}), (?=[A-Z])"
)
# What a newspaper's list of people does.
_DOING = re.compile(
    r"((?:\band|&)(?: [A-Z][\w.'’-]*){2,6}(?: \([^()]*\))?),? "
    r"((?:pose|smile|laugh|cut|celebrate|attend|gather|meet|look|watch|listen|talk|chat|speak|discuss|share|show"
    r"|display|receive|accept|enjoy|prepare|work|examine|inspect|admire|shake|wave|perform|play|sing"
    r"|visit|wait|take|hold|stand|sit|(?:are|were) (?:shown|pictured|seen))\b[^.;:\n]*)"
)
_DIRECTION_BEFORE_PROSE = re.compile(
    rf"([^():;]+) \((?i:(?:pictured )?(?:{LEFTWARDS}|{RIGHTWARDS}))\)(?=,? (?:in|at|on|outside|during) )"
)
_SIDE_FIRST = re.compile(
    rf"(?:^|(?<=: )|(?P<stop>[.;\n] ?)|(?P<comma>, |,? and ))(?i:{SIDE}(?: is|[:,]| -)?) (?=[A-Z?])"
)
# A later line or clause of names, and then "absent". In brackets, that may be for the last name alone.
_ABSENT_AFTER = re.compile(
    r"(?:(?<=[\w.?)])(?<! and) ?[;\n]\s?|, (?=[^,;\n]{1,80} (?:and|&) [^,;\n]{1,80} \(?(?:are |were )?both ))"
    r"\(?(?P<names>(?:\b\w{1,4}\.|[^;:.()\n]){1,400}?)"
    rf"(?:,| -)? (?:\((?=both |all ))?(?:(?:are|were|both|all) )*(?:{ABSENT})(?: today| that day)?"
    r"\)?(?=[.;\n]|$)"
)


def plain_text(typed: str) -> str:
    """Without markup or a typesetter's signs, and with the spaces and commas that the layout stood for."""
    text = clean_value(_with_commas(with_spaces(_unquoted(_without_markup(typed)))))
    return re.sub(" +", " ", text.translate(_TYPESET))


def _without_markup(text: str) -> str:
    """Catalogues on the web export their descriptions as HTML."""
    text = re.sub(r"(?i)\s*(?:(?:<br ?/?>|</?(?:p|div)\b[^<>]*>)\s*)+", "\n", text)
    text = re.sub(r"(?i)</?(?:[biu]|em|strong|span(?: [^<>]*)?)>", "", text)
    return re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]).replace("\xa0", " "), text)


def _unquoted(text: str) -> str:
    """Without the quotes round a transcribed list. Those round a nickname or a ship stay."""
    return _QUOTED.sub(lambda found: found[0][1:-1] if has(r"[,;:]| and ", found[0][:-2]) else found[0], text)


def _with_commas(caption: str) -> str:
    """With a comma for each tab, bullet or wide space that parts names, and between a name and a date."""

    def parted(stretch: re.Match[str]) -> str:
        run = re.fullmatch(rf" ?{_INITIALLED}(?: {_INITIALLED})+\.? ?", stretch[0])  # "A Lee B Day"
        if run and run[1].lower() not in ONLY_GIVEN and not is_plain_word(run[2].lower()):
            return re.sub(r"(?<=\S\S) (?=[A-Z] )", ", ", stretch[0])
        cells = re.split(r"(?<=[^\W\d]|[?)]) {2,}(?=[^\W\d]|\?)", stretch[0])
        is_meant = len(cells) > 2 or "   " in stretch[0].strip()  # One double space may be a slip.
        are_whole = all(len(cell.split()) > 1 or "?" in cell for cell in cells)
        return ", ".join(cells) if is_meant and are_whole else stretch[0]

    caption = re.sub(r"(?<=[^\W\d]|\?)(?:\t+| [•·] )(?=[^\W\d]|\?)", ", ", caption)
    caption = _BEFORE_A_FEAST.sub(r"\g<0>,", caption)
    caption = _BEFORE_A_DATE.sub(lambda name: name[0] + "," * bool(parse_date(name[1])), caption)
    return re.sub(r"[^,;:\n]+", parted, caption)


def with_plain_ranks(caption: str) -> str:
    """Each rank as a title of one person: without a service number, a grade, a plural's s, or "& Adjt."."""
    caption = _OF_SURNAMES.sub(_with_each_surname, re.sub(r"\bU\. ?S\. (?=(?i:sen|rep))", "", caption))
    caption = _OF_ONE_SURNAME.sub(_unless_before_given_names, caption)
    caption = re.sub(r"\b(?:Messrs|MESSRS)\b", "Mr", WIVES_TITLE.sub("Mesdames ", caption))
    caption = re.sub(r"(\bSir [^,;]+,?) Bart\b(?! [A-Z])\.?", r"\1 Bt.", caption)  # A baronet.
    caption = re.sub(r"(?<![Tt]he )\bMisses(?= [A-Z]\S* [A-Z])", "Miss", caption)
    for rank, plainer in _PLAINER_RANKS.items():
        caption = rank.sub(plainer, caption)
    caption = re.sub(r"(?<=[tT.]) \((?i:j\.? ?g)\.?\)", "", caption)
    caption = _APPOINTMENT.sub(r"\1", _PLURAL_RANK.sub(lambda rank: rank[0][:-1], _GRADE.sub("", caption)))
    return _SERVICE_NUMBER.sub(lambda number: "" if is_title(f"{number[1]} Lt") else number[0], caption)


def _with_each_surname(found: re.Match[str]) -> str:
    title = {"Messrs": "Mr.", "Misses": "Miss"}.get(found["title"], found["title"][:-1] + found["stop"])
    return re.sub(r"[A-Z][\w'’-]+", lambda surname: f"{title} {surname[0]}", found["surnames"])


def _unless_before_given_names(title: re.Match[str]) -> str:
    """With its title, the first given name would not share the surname."""
    given = re.split(r",? (?:and|&) |, ", title["given"].lower())
    return "" if all(map(is_usual_given_name, given)) else title[0]


def without_row_order(text: str) -> tuple[str, float | None]:
    """Without an opening such as "Front to back:", and the depth at which that begins."""
    found = _ROW_ORDER.match(text)
    if not found:
        return text, None
    direction = re.sub(r"^,? (?:and )?|,? (?:and )?$", "", found["before"] or found["after"] or "")
    depth, _ = depth_of(found["first"] or found["only"])
    return f"{direction}: " * bool(direction) + text[found.end() :], depth


def spelled_out(text: str) -> str:
    """With "BR:", "R:" and "back row, second from left:" in the forms that are read."""
    text = re.sub(rf"(?:^|(?<=\. ))(?i:{_INTRODUCTION})(?= [A-Z])", r"\g<0>:", text)
    if "," in text:  # Among commas, a slash gives the choices for one place.
        text = _CHOICE.sub(lambda found: found[0] if found[1] is None else f"{found[1]} or ", text)
    text = _PRESS_CREDIT.sub(lambda found: found[0] if may_doubt(found[1]) else f". Credit: {found[1]}", text)
    text = re.sub(r"(?<=\w\w\.) ?-+ ?(?=\()", " ", text)
    text = re.sub(rf"(?i)(?<=\w) -+ ({LEFTWARDS}|{RIGHTWARDS})(?=\.?$)", r" (\1)", text)
    text = re.sub(
        r"(?i)\b(others|rest|remainder)(?: are)? not (?:identified|known|named)", r"\1 unknown", text
    )
    text = _NOTE_ON_DIRECTION.sub(r"(\1)", text)
    text = re.sub(rf"(?i)^({PLACE}) \((?:\?|{DOUBT})\):", r"Possibly, \1:", text)
    if re.search(r"\w[*†‡]", text):  # A footnote is a sentence of its own.
        text = re.sub(r"(?:\.? ?\n|(?<=[a-z]) )(?=[*†‡] ?\w)", ". ", text)
    text = _NAMES_THEN_ROW.sub(_with_first_row, text)
    if all(re.search(rf"(?i)\b{part}ground\b[^:.;]{{0,20}}:", text) for part in ("fore", "back")):
        text = re.sub(r"(?i)\b(fore|back)ground\b", lambda found: _GROUNDS[found[1].lower()], text)
    if has(ABSENT, text):
        text = _ABSENT_AFTER.sub(_as_absent, text)
    if any(map(_is_direction, _TWO_LETTERS.finditer(text))):
        text = _TWO_LETTERS.sub(r"\g<before> \g<first>-\g<last>:", text).lstrip()
    if has(rf"\b(?:{LEFTWARDS}|{RIGHTWARDS})", text):
        text = _DOING.sub(_as_sentence, text)
        if (found := _DIRECTION_BEFORE_PROSE.match(text)) and is_list(found[1]) and is_names(found[1]):
            text = f"{found[0]}.{text[found.end() :].lstrip(',')}"
    short_row = r"\b([{}])[/.]?R\.?(?= ?[:(-]|,? [LR] ?(?:-|to|TO) ?[LR]\b)"
    # MR alone is a title, and beside TR or BL the B is for "bottom".
    if re.search(short_row.format("BF"), text) and not re.search(r"\b(T[LR]|BL) ?[:(-]", text):
        text = re.sub(short_row.format("BMCF"), lambda found: _SHORT_ROWS[found[1]], text)
    text = re.sub(r"\b(?i:from) ([LR])\.? ?:", lambda found: f"from {_SHORT_SIDES[found[1]]}:", text)
    short_side = r"(?:^|[,;.\n] ?|(?<=\w{2})(?<!\bto)(?<!\bTO) )([LCR])(?: ?: ?| - (?![LR]\b))"
    if {"L", "R"} <= {*re.findall(short_side, text)}:
        text = re.sub(short_side, lambda found: f"; {_SHORT_SIDES[found[1]]}: ", text)
    # In "Left, Ann Lee, right, Bo Day" each side belongs to the next name, since the first one does.
    sides = [*_SIDE_FIRST.finditer(text)]
    if {"left", "right"} <= {side[3].lower() for side in sides} and not sides[0]["comma"]:
        start = sides[0].end("stop") if sides[0]["stop"] else 0
        text = text[:start] + _SIDE_FIRST.sub(r"; \3: ", text[start:])
    text = re.sub(
        rf"(?i)\b({ROW}|{WEAK}|{LEFTWARDS}|{RIGHTWARDS})[.:] ?-+ ?(?=\w)", r"\1: ", text
    )  # Old print.
    text = re.sub(r"(?<=[,;:] )\.{2,} ?(?=[A-Z])", "? ", text)
    text = re.sub(r"(?<=: )\.{2,}(?=,)", "?", text)
    text = re.sub(
        r"\b(Mrs?\.?|Miss) (?:_+|-+|\.{3,}|…|X)(?=[,;]| and |\.?$|\.?\n|\. [A-Z]\w* row)", r"\1 ?", text
    )
    text = re.sub(  # "Back row: (l-r) Ann Lee" has one label.
        rf"\b({ROW}|{WEAK})(?: ?[:-]\s?|\n)[(\[]?({LEFTWARDS}|{RIGHTWARDS})(?!\w)[)\]]?(?:[,:]| -)?\s",
        r"\1, \2: ",
        text,
        flags=re.I,
    )
    # A newspaper's "Ann Lee, from left, Bo Day and Cy Fox".
    if (first := _WITHIN_A_LIST.search(text)) and has(FROM, first[2]) and is_names(first[1]):
        text = _WITHIN_A_LIST.sub(lambda m: f"{m[2]}: {m[1]}, " if is_names(m[1]) else m[0], text)
    place = rf"(?P<row>{ROW}|standing|{LOW}),? \(?(?P<nth>{NTH})\)?"
    name = r"(?P<name>(?:\b\w{1,4}\.(?= \w+\b(?! row|[:,] ))|[^,;:.(\n]){1,80})"
    for form in (rf"{place}(?::| is) {name}", rf"(?:^|(?<=; )){name}(?: \(|, | is in the ){place}(?=\.?$|;)"):
        text = re.sub(form, r"\g<row>: \g<name> (\g<nth>)", text, flags=re.I)
    return re.sub(rf"^(?P<nth>{NTH})(?::| is) {name}\.?$", r"\g<name> (\g<nth>)", text, flags=re.I)


def may_hide_a_direction(text: str) -> bool:
    """As "R.L. Rollo Nash, Tom Hill" may, where the letters have been left as initials."""
    return any(found["first"] == "R" for found in _TWO_LETTERS.finditer(text))


def _with_first_row(found: re.Match[str]) -> str:
    names, is_first = found["names"], not has(PLACE, found.string[: found.end()])
    row = "In front" if found["where"].lower() == "behind" else "At the back"
    return f"{row}: {names}" if is_first and is_names(names) else names


def _is_direction(found: re.Match[str]) -> bool:
    """Unlike the initials of "R. L. Martin Smith"."""
    return not found["next"] or found["next"].lower() in ONLY_GIVEN or is_title(found["next"])


def _as_absent(found: re.Match[str]) -> str:
    names, before = found["names"], found.string[: found.start()][-80:]
    is_a_row = LABEL.search(names) or has(rf"\b{PLACE}\W*$", before)
    is_for_all = not is_a_row and is_list(names) and is_names(names)
    return f"; Absent: {names}" if is_for_all else found[0]


def _as_sentence(found: re.Match[str]) -> str:
    """What they do, parted from the last name, unless it tells of someone else or of a row."""
    names, doing = found.groups()
    has_person = any(word.lower() in GIVEN or is_title(word) for word in re.findall(r"\b[A-Z]\w*", doing))
    has_person |= not SOMEONE.isdisjoint(re.findall(r"\w+", doing))
    places = rf"\b(?:(?:with|{NEAR}) (?-i:[A-Z])|{ROW}|(?:in|at) (?:the )?{DEPTH}\b(?! of)|{GROUND})"
    return found[0] if has_person or has(places, doing) else f"{names}. {doing}"
