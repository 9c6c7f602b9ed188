"""Dates as historians write them, and the days that each can mean."""

import calendar
import re
from collections.abc import Callable
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from facefolio.gallery.records.text import RECENT, plain, unaccented

ROUGHLY = 5  # Years on either side of "c. 1880".
EARLIEST, LATEST = date.min.toordinal(), date.max.toordinal()


class Span(NamedTuple):
    """The first and the last day that a date can mean, as ordinals."""

    first: int
    last: int
    ambiguous: bool = False  # It has two readings, as 03/04/1863 and 1910-11 do. The span covers both.


# English, German, Dutch, Scandinavian, French, Spanish, Portuguese and Italian, without accents.
_MONTH_NAMES = (
    "january januar janner januari janvier enero janeiro gennaio",
    "february februar februari fevrier febrero fevereiro febbraio",
    "march marz maerz mrz maart mrt marts mars marzo marco",
    "april avril abril aprile",
    "may mai mei maj mayo maio maggio",
    "june juni juin junio junho giugno",
    "july juli juillet julio julho luglio",
    "august augustus augusti aout agosto",
    "september septembre septiembre setembro settembre",
    "october oktober octobre octubre outubro ottobre",
    "november novembre noviembre novembro",
    "december dezember desember decembre diciembre dezembro dicembre",
)
_MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, 5, None)
    if name[:length] != "jui"  # Both juin and juillet.
}
_ROMAN_MONTHS = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
_SEASONS = {"spring": (3, 5), "summer": (6, 8), "autumn": (9, 11), "fall": (9, 11)}
_SEASONS |= {"easter": (3, 4), "thanksgiving": (10, 11), "christmas": (12, 12), "xmas": (12, 12)}
_THIRDS = {None: (0, 10), "early": (0, 4), "mid": (3, 7), "late": (6, 10)}  # In tenths of the period.

_WEEKDAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?"
_NOISE = re.compile(rf"[\[\](),]|\b(?:{_WEEKDAY}|of|the|de|kia|killed(?: in action)?)\b")
_BESIDE = re.compile(r"(?<=\d{4})\.$|^(?:n\. ?d\.|undated),? ")  # "n.d. [ca. 1865]" has a cataloguer's date.
# GEDCOM's calendars that count years as we do, and its "INT 1880 (what the source says)".
_GEDCOM = re.compile(r"(?:@#d|\b)(?:gregorian|julian)\b@?|^int (.+?)(?: ?\(.*\))?$")
_DUAL_YEAR = re.compile(r"\b((?:jan|feb|mar)[a-z]*\.? (?:\d\d? )?)(\d{4})/(\d{1,2}|\d{4})\b")
_UNKNOWN_PARTS = re.compile(  # 1863-XX, 1863-03-00, 00.03.1863
    r"(?<=\d{4})([-/.:]\d\d)??(?:[-/.:](?:00|xx|uu|\?\?)){1,2}$|^(?:(?:00|xx|\?\?)[-/. ]){1,2}"
)
_TIME = re.compile(r"[ t]\d{1,2}:\d\d(:\d\d(\.\d+)?)? ?([ap]m|z|utc|[+-]\d\d:?\d\d)?$")
_ABOUT = (
    r"(?:circa|about|around|approx(?:imately)?|probably|possibly|abt|est(?:imated)?|cal|cir|ca|c"
    r"|um|etwa|omstreeks|omkring|vers|hacia|~)\.?"
)
_ROUGH = re.compile(rf"{_ABOUT} ?(\d.*?|[a-z]{{3}}.*?) ?\??|(.+?) ?(?:[?~%]|(?<![a-z]){_ABOUT})")
_OPEN = re.compile(r"([a-z]+)\b[. -]*(.+)")
_RANGE_START = re.compile(r"^(between|bet\.?|from|zwischen|von|entre) ")
_RANGE_JOINT = re.compile(r" ?(?:\.\.|-|/|\b(?:to|and|or|bis|und|et)\b) ?")
_PERIOD = re.compile(
    r"(?:(early|mid|late)[ -]?)?"
    r"(?:(\d{3})(?:0s|0er|[xu?-])"  # 1890s, 189-
    r"|(\d\d)(?:xx|uu|--|\?\?)"  # 18--
    r"|(\d\d?)(?:st|nd|rd|th)[ -]c(?:entury|\.)?"  # 19th century
    r"|(\d{4})(?:\.0)?)"  # 1863, also as a program that holds it as a fraction writes it
)
_USUAL_FORMS = {
    re.compile(r"^(?:<=|not (?:after|later than)) ?"): "by ",
    re.compile(r"^(?:>=|not (?:before|earlier than)) ?"): "since ",
    re.compile(r"^< ?(?!.*>)"): "before ",
    re.compile(r"^> ?"): "after ",
    re.compile(r"^(?:taken|dated) (?:in |on )?|^wft (?=est)"): "",
    re.compile(r"\b(\d\d)(\d0s ?[-/] ?)(\d0s)$"): r"\1\2\1\3",  # 1920s-30s
    # A register's quarter is numbered, or called after its last month.
    **{
        re.compile(rf"^(?:q{n}|{last}[a-z]*\.? (?:q|qtr|quarter)\.?) (?=\d{{4}}$)"): f"{first}-{last} "
        for n, (first, last) in enumerate([("jan", "mar"), ("apr", "jun"), ("jul", "sep"), ("oct", "dec")], 1)
    },
}
_PART = re.compile(r"[a-z]+|\d+")


@lru_cache(RECENT)
def parse_date(text: str) -> Span | None:
    """The days that a text can mean, or None if it is no date."""
    if len(text) > 80 or not re.search(r"\d\d", text):
        return None
    text = _GEDCOM.sub(r"\1", _BESIDE.sub("", unaccented(plain(text)).replace("'", "")))
    text = _TIME.sub("", " ".join(_NOISE.sub(" ", text).split()))
    if not text.isascii():
        return None
    text = re.sub(r"^([a-z]+\.?) (\d\d? ?- ?\d\d?) ", r"\2 \1 ", text)  # July 1-3 1863
    text = _DUAL_YEAR.sub(_new_style, text)
    for form, usual in _USUAL_FORMS.items():
        text = form.sub(usual, text)
    return _single(text) or _range(text, _single) or _open(text)


def _new_style(dual: re.Match[str]) -> str:
    """While years began on 25 March, 11 Feb 1731/32 was written for a day of what we call 1732."""
    year = str(int(dual[2]) + 1)
    return dual[1] + year if year.endswith(dual[3]) else dual[0]


def _exact(text: str) -> Span | None:
    if years := _two_years(text):
        return years
    text = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", text)
    text = _UNKNOWN_PARTS.sub(r"\1", text)
    return _period(text) or _calendar_date(text)


def _two_years(text: str) -> Span | None:
    """1699/00; and 1910-11 and 1880-5, which may also be a month of the first year."""
    if not (found := re.fullmatch(r"(\d{4})[-/](0?\d|1[0-2])", text)):
        return None
    first, last = int(found[1]), int(found[1][: -len(found[2])] + found[2])
    if found[2] == "00" and first % 100 == 99:
        return _years(first, first + 1)
    span = _years(first, last) if first < last else None
    return span and span._replace(ambiguous=True)


def _single(text: str) -> Span | None:
    if exact := _exact(text):
        return exact
    if (rough := _ROUGH.fullmatch(text)) and (
        span := _exact(inner := rough[1] or rough[2]) or _range(inner, _exact)
    ):
        # A rough year is off by years, a rough day or month by about a month.
        if span.last - span.first < 364:
            return Span(max(span.first - 31, EARLIEST), min(span.last + 31, LATEST), span.ambiguous)
        first, last = date.fromordinal(span.first).year, date.fromordinal(span.last).year
        return _years(first - ROUGHLY, last + ROUGHLY)
    return None


def _range(text: str, read: Callable[[str], Span | None]) -> Span | None:
    text = _RANGE_START.sub("", text)
    for joint in _RANGE_JOINT.finditer(text):
        left, right = text[: joint.start()], text[joint.end() :]
        if re.fullmatch(r"\d\d?", right) and (year := re.search(r"\d{4}$", left)):
            right = year[0][: -len(right)] + right  # 1861-65
        start, end = read(left), read(right)
        if end and not start and re.fullmatch(r"\d\d?|(\d\d? )?[a-z]+\.?", left):
            start = read(f"{left} {' '.join(right.split()[len(left.split()) :])}")  # 1-3 July 1863
        if start and end and start.first <= end.last:
            return Span(start.first, end.last, start.ambiguous or end.ambiguous)
    return None


def _open(text: str) -> Span | None:
    text = re.sub(r"^\.\./?", "until ", re.sub(r"(.+?)/?\.\.$", r"since \1", text))  # ../1863, 1863/..
    if not ((found := _OPEN.fullmatch(text)) and (span := _single(found[2]))):
        return None
    # Before about 1900 may be as late as about 1900 is.
    before, after = (span.first - 1, span.last + 1) if _exact(found[2]) else (span.last, span.first)
    match found[1]:
        case "before" | "bef" | "pre" | "vor" | "voor" | "avant":
            return Span(EARLIEST, max(before, EARLIEST), span.ambiguous)
        case "by" | "until" | "to" | "bis":
            return Span(EARLIEST, span.last, span.ambiguous)
        case "since" | "from" | "seit":
            return Span(span.first, LATEST, span.ambiguous)
        case "after" | "aft" | "post" | "nach" | "na" | "apres":
            return Span(min(after, LATEST), LATEST, span.ambiguous)
    return None


def _period(text: str) -> Span | None:
    """A year, a decade or a century."""
    if not (found := _PERIOD.fullmatch(text)):
        return None
    third, decade, hundreds, century, year = found.groups()
    if year:
        return _years(int(year), int(year))
    if decade and (not decade.endswith("0") or decade >= "190"):  # The 1900s are a decade, the 1800s not.
        start, tenth = 10 * int(decade), 1
    else:
        start, tenth = 100 * (int(century) - 1 if century else int((decade or hundreds)[:2])), 10
    begin, end = _THIRDS[third]
    return _years(start + begin * tenth, start + end * tenth - 1)


def _calendar_date(text: str) -> Span | None:
    """A day, a month or a season, with its year in four digits."""
    text = re.sub(r"(?<=\d)(st|nd|rd|th|er)\b", "", text)
    if not re.fullmatch(r"[a-z\d][a-z\d ./:-]*", text) or ".." in text or " - " in text:
        return None
    parts = _PART.findall(text)
    years = [part for part in parts if re.fullmatch(r"\d{4}", part)]
    words = [part for part in parts if part.isalpha()]
    small = [int(part) for part in parts if part.isdigit() and len(part) <= 2]
    if len(years) != 1 or len(parts) != 1 + len(words) + len(small):
        return None
    year = int(years[0])
    match words, small:
        case [season], [] if season in _SEASONS:
            return _months(year, *_SEASONS[season])
        case ["winter"], []:
            return _years(year, year)
        case [month], [] if month in _MONTHS:
            return _months(year, _MONTHS[month], _MONTHS[month])
        case [month], [day] if month in _MONTHS:
            return _day(year, _MONTHS[month], day)
        case [month], [day] if month in _ROMAN_MONTHS and parts[1] == month:
            return _day(year, _ROMAN_MONTHS.index(month) + 1, day)
        case [], [month] if not re.fullmatch(r"\d{4}[./]\d", text):  # 1863.5 is a number.
            return _months(year, month, month)
        case [], [month, day] if parts[0] == years[0]:
            return _day(year, month, day)
        case [], [a, b] if parts[2] == years[0]:
            days = {span.first for span in (_day(year, a, b), _day(year, b, a)) if span}
            return Span(min(days), max(days), len(days) > 1) if days else None
    return None


def _years(first: int, last: int) -> Span | None:
    if not 1000 <= first <= last <= 2999:
        return None
    return Span(date(first, 1, 1).toordinal(), date(last, 12, 31).toordinal())


def _months(year: int, first: int, last: int) -> Span | None:
    if not (_years(year, year) and 1 <= first <= last <= 12):
        return None
    return Span(
        date(year, first, 1).toordinal(), date(year, last, calendar.monthrange(year, last)[1]).toordinal()
    )


def _day(year: int, month: int, day: int) -> Span | None:
    whole = _months(year, month, month)
    if whole is None or not 1 <= day <= whole.last - whole.first + 1:
        return None
    return Span(whole.first + day - 1, whole.first + day - 1)
