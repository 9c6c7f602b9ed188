"""One list of a caption: its people in their order, and those whom it gives no place."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from facefolio.gallery.captions import Entry
from facefolio.gallery.captions.appositions import Appositions, without_appositions
from facefolio.gallery.captions.sides import (
    against_the_order,
    has_vague_place,
    may_move,
    ordered_by_sides,
    side_of,
    with_sides_in_brackets,
)
from facefolio.gallery.names.lexicon import is_only_given, may_be_a_mans
from facefolio.gallery.names.name_evidence import Setting, with_evidence
from facefolio.gallery.names.name_lists import NEAR, read_list
from facefolio.gallery.names.name_words import (
    ABSENT,
    BRACKETS,
    GIVEN,
    KIN,
    ONLY_GIVEN,
    PARTICLE,
    WIVES,
    as_spoken,
    first_key,
    masked,
    split_titles,
    word_key,
)
from facefolio.gallery.names.one_name import Listed, is_inverted, read_name
from facefolio.gallery.names.usual_forms import lent_in, may_end_sooner
from facefolio.gallery.records.dates import parse_date
from facefolio.gallery.records.text import UNCLEAR, words_of

LOW = "seated|sitting|kneeling|crouching|squatting|lying|reclining|[oi]n (?:the |a )?(?:chairs?|bench(?:es)?)"
GROUND = "on (?:the )?(?:floor|ground|grass|rug|mat|carpet)|cross[ -]?legged"
# Among other words, this may be said of the person or of another: "(son of Bo Day, not pictured)".
_MAY_BE_ABSENT = re.compile(
    rf"[(\[,;].*\b(?:(?!missing)(?:{ABSENT})|off sick|out of shot)\b|[(\[,;] ?(?:away|missing)(?:[,;)\]]|$)",
    re.I,
)
_SURNAME_ONLY = re.compile(r"(?:\(?\?+\)?|[_…-]+|(?i:unknown)) ?([^\W\d][\w'’-]+)(?: \(.*)?")  # ? Orr
_NUN = re.compile(r"(?:Sister|Sr\.?|Mother) M(?:ary|\.) [A-Z]")  # Her name in religion has no surname.
_DITTO = re.compile(r" (?:do|[Dd]itto|DITTO)\.?$")  # It may repeat a surname, or more.
_PLACING = re.compile(
    rf"\b(with|holding|standing|{LOW}|{GROUND}|from|row)\b|^\w+ of |^R\. \w+ \w.* L\. \w+ \w"
    rf"|(\band|&) ((his|her|their) \w+ (?-i:[A-Z])|({'|'.join(sorted(KIN))})s?\b)",
    re.I,
)
_AND_LAST = re.compile(r"(?:\band|&) [^,;?]+$", re.I)
_COMPANION = re.compile(rf"\b(?:{NEAR}) (?:(?:his|her|their) [a-z]+ )?[A-Z]")
# In "Seated: Ann Lee, with Bo Day and Cy Fox", the label may be for Ann alone.
_WITH_THE_REST = re.compile(r"[^,;]+(?:, with [^,;]+,|,? with [^,;]+ and) ")
# "1. Ann", "(2) Bo" and "3 Cy", but not "3 unknown".
_NUMBERED = re.compile(r"(?<![^\s,;])(?:[(\[#]|[Nn]o\. ?)?(\d{1,3})(?:[.):\]]|(?: ?[-=])? (?=[A-Z?]))\s*")
_LETTER = re.compile(r"(?:^|(?<=[,;] ))\(([a-z])\)(?= [A-Z?])")
WIVES_TITLE = re.compile(rf"(?:\b[Tt]he )?\b(?:{'|'.join(sorted(WIVES))})\b\.?:?\s", re.I)
_ONLY_A_GAP = re.compile(r"^\W*(?:\w+ )?(?:unknown|unidentified|unnamed)\W*$|^(?!.*[^\W\d_]{2})", re.I)


@dataclass
class ListReader:
    """Reads the lists of one caption, and gathers what they say on the side."""

    caseless: bool  # So capitals do not tell names from other words.
    faces: int | None  # In the photo, if that is known.
    is_bare: bool  # No word on rows or a direction says that it is a list of people.
    has_direction: bool
    setting: Setting
    appositions: Appositions
    absent: list[Entry] = field(default_factory=list)
    unplaced: list[Entry] = field(default_factory=list)
    met_prose: bool = False  # Something besides names stood among them.
    gives_sides: bool = False  # As "Ann Lee (right) and Bo Day (left)" does.
    problem: str | None = None
    _groups: int = 0
    _last_number: int = 0
    _met_wives: bool = False

    def names(self, text: str) -> list[Entry]:
        return [entry for entry in self.read(text) if entry.name or entry.text]

    def read(self, text: str, leftwards: bool = False) -> list[Entry]:
        """From the picture's left."""
        text = with_sides_in_brackets(_trimmed(text))
        if (
            "," not in text
            and ";" not in text
            and text.count(" - ") > 1
            and not re.search(" - [a-z]{4}(?!own)", text)
        ):
            text = text.replace(" - ", ";")
        pairs = re.findall(r"[^,]+, [^,]+", text)  # "Lee, Ann, Day, Bo"
        may_pair = self.appositions != "plain" and ",".join(pairs) == text
        if may_pair and all(_is_turned_round(pair.strip()) for pair in pairs):
            text = ";".join(pairs)
        text, written = self.without_appositions(text)
        before, *wives = WIVES_TITLE.split(text)
        text = "".join([before, *wives])
        numbered = self._numbered(text)
        alone = self.faces == 1 or bool(numbered) or (self.is_bare and _is_turned_round(text))
        groups = [
            g for one in numbered or [text] for g in read_list(one, alone=alone, caseless=self.caseless)
        ]
        if any(re.fullmatch(ABSENT, one.text, re.I) for group in groups for one in group):
            # In "Ann Lee, absent, Bo Day" it may be said of those before it, or after it.
            return [Entry(text=text, is_uncounted=True, is_unread=True)]
        listed = [one for group in groups for one in group]
        listed = self._with_wives(listed, before, "".join(wives), bool(numbered))
        written = {read_name(own).name or own: whole for own, whole in written.items()}
        judged = iter(with_evidence(listed, text, replace(self.setting, described=written)))
        written |= {one.name: words for one in listed if one.name and (words := lent_in(one.name, text))}
        groups = [[self._unless_ambiguous(next(judged)) for _ in group] for group in groups]
        if (
            groups
            and (name := groups[-1][-1].name)
            and may_end_sooner(name)
            and not self.setting.is_known(name)
        ):
            groups[-1][-1] = replace(groups[-1][-1], certainty=groups[-1][-1].certainty or UNCLEAR)
        self.met_prose |= bool(_PLACING.search(text))
        plain = BRACKETS.sub("", text)
        # "Al Lee and wife" has first whom the writer knew, wherever he stands.
        nameless = [one for group in groups for one in group if not (one.name or parse_date(one.text))]
        last = _AND_LAST.search(text)
        self.met_prose |= bool(last and nameless and nameless[0].text and nameless[0].text in last[0])
        if _COMPANION.search(plain) or (_WITH_THE_REST.match(plain) and not self.has_direction):
            groups = [[one for group in groups for one in group]]
        entries = [entry for group in groups for entry in self._placed(group, written)]
        if leftwards:
            entries.reverse()
        if by_sides := ordered_by_sides(entries, self.faces, self.is_bare, self.has_direction):
            self.gives_sides = True
            return by_sides
        if (sides := [side_of(entry.text) for entry in entries]) != sorted(sides):
            self.problem = 'The remarks "left" and "right" do not follow the order of the names.'
        if words := against_the_order(entries, self.is_bare):
            held = f'"{words}" may bear on who stands where. If the names are in order, leave the remark out.'
            return [replace(entry, held=held) for entry in entries]
        return entries

    def without_appositions(self, text: str) -> tuple[str, dict[str, str]]:
        return without_appositions(text, self.setting.is_known, _tells_where, self.appositions)

    def _with_wives(self, listed: list[Listed], before: str, after: str, is_numbered: bool) -> list[Listed]:
        """With "Mrs." for each name that it is meant for, since that name may be a husband's.

        `before` and `after` are the list's text on either side of "Mesdames". That holds up to another title,
        or to the name after "and". It may be meant for later names too, so they are in doubt.
        """

        def count(text: str) -> int:
            text = _trimmed(text.rstrip(" &"))
            return sum(map(len, read_list(text, alone=False, caseless=self.caseless))) if text else 0

        start = count(before) if after and not is_numbered else 0
        last = re.search(r" (?:and|AND|&) ", masked(after))
        end = count(before + after[: last.start()]) + 1 if last else len(listed) * bool(after)
        for at, one in enumerate(listed):
            self._met_wives |= bool(after) and at >= start
            name = as_spoken(one.name or "")
            is_titled = any(split_titles(each)[0] for each in (name, one.name or ""))
            if is_titled and at > start:
                end = min(end, at)
            if is_titled or not name:
                continue
            is_a_wife = re.search(r"\(Mrs\.?\)", one.text) and may_be_a_mans(first_key(name))
            if is_a_wife or (start <= at < end and not is_numbered):
                listed[at] = replace(one, name=f"Mrs. {name}", text=f"Mrs. {one.text}")
            elif self._met_wives and may_be_a_mans(first_key(name)):
                listed[at] = replace(one, certainty=one.certainty or UNCLEAR)
        return listed

    def _unless_ambiguous(self, one: Listed) -> Listed:
        """Unread, if they may be absent, or the name may end sooner, as in "Joe Bloggs Whitby 1932"."""
        name = one.name or ""
        if name and not one.is_absent and _MAY_BE_ABSENT.search(one.text):
            return Listed(one.text, is_uncounted=True, is_unread=True)
        middle = split_titles(as_spoken(name))[1][1:-1]
        may_be_surname = any(
            w[1:].isalpha() and not (w.lower() in GIVEN or PARTICLE.fullmatch(w)) for w in middle[-1:]
        )
        is_dated = name and re.fullmatch(r" (?:c\. ?)?\d{4}s?", one.text.rpartition(name)[2])
        if may_be_surname and is_dated and not self.setting.is_known(name):
            return Listed(one.text, is_unread=True)
        return one

    def _placed(self, group: list[Listed], written: Mapping[str, str]) -> list[Entry]:
        """Those who take a place in the row."""
        there = []
        for one in (one for one in group if one.name or not parse_date(one.text)):
            self.met_prose |= one.is_unread or bool(re.search(" (at|in|on) ", BRACKETS.sub("", one.text)))
            self.met_prose |= bool(one.name and re.match(" [a-z]", one.text.partition(one.name)[2]))
            self.met_prose |= has_vague_place(one.text)
            if not (one.is_absent or one.is_choice or re.search(r"[(\[,] ?inset", one.text, re.I)):
                there.append(one)
            else:
                (self.absent if one.is_absent else self.unplaced).append(_entry_of(one))
        there += [Listed("")] * any(one.is_choice for one in group)
        self._groups += 1
        unordered = self._groups if len(there) > 1 and any(one.name for one in there) else None
        return [
            replace(_entry_of(one), unordered=unordered, written=written.get(one.name or "", ""))
            for one in there
        ]

    def _numbered(self, text: str) -> list[str]:
        """The texts in the order of their numbers, with a gap for each number that is passed over."""
        before, *parts = _NUMBERED.split(_LETTER.sub(lambda key: f"({ord(key[1]) - ord('a') + 1})", text))
        given = dict(zip(map(int, parts[::2]), parts[1::2], strict=True))
        if before or not given or 2 * len(given) < len(parts):
            return []
        is_shuffled = [*given] != sorted(given)
        if (is_shuffled or "#" in text) and max(given) > self._last_number + len(given) > 1:
            return [*map(_trimmed, given.values())]  # They are on the shirts.
        if is_shuffled and self.has_direction:
            self.problem = "The numbers do not follow the order of the names. Leave out those of shirts."
        # Numbers go on from row to row, or begin anew.
        first = self._last_number + 1 if min(given) > self._last_number else 1
        if len(given) == 1 and min(given) != first:
            return []
        self._last_number = max(given)
        return [_trimmed(given.get(number, "")) or "?" for number in range(first, max(given) + 1)]


def _tells_where(words: str) -> bool:
    return may_move(words) or bool(re.search(r"(?i)\binser?t\b", words))


def _entry_of(one: Listed) -> Entry:
    part = _SURNAME_ONLY.fullmatch(one.text)
    if part and part[1].istitle() and part[1].lower() not in ONLY_GIVEN:
        return Entry(text=one.text)
    if _DITTO.search(one.name or ""):
        return Entry(text=one.text)
    name = one.name and as_spoken(one.name)
    if _NUN.match(one.text) and all(
        word_key(word) in GIVEN or word[1:] == "." for word in (name or "?").split()
    ):
        name = f"{one.text.split()[0]} {name}"
    further = set(words_of(one.text).split()).difference(words_of(name or "").split())
    says_more = one.is_unread or (bool(further) and bool(name or not _ONLY_A_GAP.search(one.text)))
    text = one.text.replace("(, ", "(") * says_more
    return Entry(
        name,
        name and one.certainty,
        one.is_uncounted,
        is_unread=one.is_unread,
        is_unclear=one.is_unclear,
        text=text,
    )


def _is_turned_round(text: str) -> bool:
    """As "Lee, Ann J." is, and "Lee, Day" and "Hal, Ida" may not be."""
    if is_only_given(text.partition(",")[0].lower()):
        return False
    return is_inverted(text) and re.sub(r"( [A-Z]\.?)+$", "", text.partition(", ")[2]).lower() in GIVEN


def is_list(text: str) -> bool:
    return len(read_list(_trimmed(text), alone=True, caseless=False)) > 1


def is_names(text: str) -> bool:
    """Whether it is whole names and nothing else."""
    listed = [one for group in read_list(_trimmed(text), alone=False, caseless=False) for one in group]
    is_likely = len(listed) > 1 or text.partition(" ")[0].lower() in GIVEN
    return is_likely and all(" " in (one.name or "") and not one.has_remark for one in listed)


def _trimmed(text: str) -> str:
    """Without the signs round it, but for the full stop of an initial."""
    bare = text.lstrip(" ,;:.)\n").rstrip(" ,;:.(/\n")
    bare = re.sub(r"^- |^-+(?=[^\W\d_])| -$|[,;]? and$", "", bare)
    keeps_stop = re.search(r"\b([A-Z]|[JS]r)$", bare[-4:]) and f"{bare[-4:]}." in text
    return bare + "." * bool(keeps_stop) if bare.count(")") <= bare.count("(") else bare.removesuffix(")")
