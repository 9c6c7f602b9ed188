"""The remarks that put someone on the left, on the right or elsewhere, whatever the order of their list."""

import re
from dataclasses import replace

from facefolio.gallery.captions import Entry
from facefolio.gallery.names.name_words import (
    ORDINAL,
    as_number,
)
from facefolio.gallery.records.text import DOUBT

SIDE = "(?:(?:on|at|in) (?:the )?)?(?:far )?(left|right|cent(?:er|re)|middle)"
_SIDE_BEFORE = re.compile(rf"\b{SIDE}(?::| is) ([^,;]*)", re.I)
_POSITION = re.compile(rf"(?:[(\[]|[,-] ){SIDE}[,)\]]|(?:[,-] | (?=on |at |in )){SIDE}$", re.I)
# One of these alone may be a party or a rank.
_SHORT_SIDES = {side: re.compile(rf"[(\[]{side[0]}(?:t|hs)?\.?[)\]]", re.I) for side in ("left", "right")}
_REMARK_ON_PLACE = re.compile(
    rf"(?:[(\[]|[,-] ).*\b(?:left|right|cent(?:er|re)|middle|{ORDINAL}|last|behind|front|back|rear|top|bottom"
    r"|above|below|upper|lower|nearest|f[au]rthest|foreground|background|marked|circled"
    r"|(?:[lr](?:t|hs)?|c)(?=\.?[)\]]))\b",
    re.I,
)
NTH = rf"(?:({ORDINAL}) (?:from|on) (?:the )?|(?:far|extreme) )(left|right)"
# Straight after a name, unlike "(his son is far left)".
_OWN_PLACE = re.compile(rf"\W+(?:is )?(?:(?:{DOUBT}) )?(?:(?:at|on) (?:the )?)?{NTH}(?= ?[,;(\[)\]]|$)", re.I)
# In a remark, these may put someone elsewhere than the row has them.
_MOVES = re.compile(
    rf"\b(?:(?:left|right)(?:most|hand)?|[lr]hs|cent(?:er|re)|middle|(?:{ORDINAL}|last|end)(?! \w)|end of"
    r"|behind|(?:(?<!the )|(?<=in the ))front|back|rear|top|bottom|above|below|nearest|f[au]rthest|foreground"
    r"|background|row|side|hidden|obscured|visible|cut off|cropped|out of|position|order|reverse|which is"
    rf"|(?:far|extreme|{ORDINAL}|from|on|at) [lr]t?|next to|beside|between|before|after)\b",
    re.I,
)
_NO_PLACE = re.compile(  # Though it has such a word.
    r"\b(?:(?:left|right|cent(?:er|re)|full|half|wing|running|rear|front)[ -]"
    r"(?:back|half|wing|forward|field|guard|tackle|end|gunner)\w*|(?:in|out)side[ -](?:left|right)"
    r"|(?<=[a-z]{3} )(?<!the |ing |ted )(?-i:Cent(?:er|re))"
    r"|left (?:in|school)|(?:before|after) the war|^(?:1st|2nd|first|second) lt\b)",
    re.I,
)
_KEY = re.compile(r"(?:[(\[]|#|[Nn]o\. ?)(\d\d?|[a-z](?=[)\]]))\b(?! ?[-\w])|,? (\d\d?)$")  # Ann Lee (2)
_MARK = re.compile(r"[(\[](?:[A-Z*+]|[ivx]+)[)\]]|[¹²³⁴-⁹]")


def with_sides_in_brackets(text: str) -> str:
    text = _SIDE_BEFORE.sub(r"\2 (\1)", text)
    if all(short.search(text) for short in _SHORT_SIDES.values()) or re.search(r"\([lr]t?\.\)", text):
        for side, short in _SHORT_SIDES.items():
            text = short.sub(f"({side})", text)
    return text


def ordered_by_sides(
    entries: list[Entry], faces: int | None, is_bare: bool, has_direction: bool
) -> list[Entry]:
    """Empty, unless the remarks settle the order by themselves."""
    counted = [*map(_own_place, entries)]
    if all(counted) and (len(entries) == 1 or len(entries) < (faces or 0)):
        return [replace(one, nth=nth, unordered=None) for nth, one in zip(counted, entries, strict=True)]
    sides = [side_of(one.text) for one in entries]
    if len(entries) == 1 and entries[0].name and faces == 2 and sides != [1] and not has_direction:
        return [replace(entries[0], nth=1 - sides[0])]
    unmarked = [at for at, one in enumerate(entries) if not _POSITION.search(one.text)]
    if len(entries) == 3 and len(unmarked) == 1 and len(free := {0, 2}.difference(sides)) == 1:
        sides[unmarked[0]] = min(free)  # "Ann Lee, centre, with Bo Day, left, and Cy Fox"
    if (
        sides == [1, 1, 1] and unmarked in ([0, 1], [1, 2]) and is_bare
    ):  # "Ann Lee, centre, with Bo Day and Cy Fox"
        one, other = (replace(entries[at], unordered=-1) for at in unmarked)
        centre = replace(entries[0 if unmarked[0] else 2], unordered=None)
        return [one, centre, other] if centre.name else []
    if len(set(sides)) == len(sides) > 1:
        return [replace(entries[sides.index(side)], unordered=None) for side in sorted(sides)]
    return []


def has_vague_place(text: str) -> bool:
    return side_of(text) == 1 and bool(_REMARK_ON_PLACE.search(text))


def may_move(remark: str) -> bool:
    return bool(_MOVES.search(_NO_PLACE.sub("", remark)))


def side_of(text: str) -> int:
    """0 for "left", 2 for "right", or else 1."""
    found = _POSITION.search(text)
    return {"left": 0, "right": 2}.get((found[1] or found[2]).lower() if found else "", 1)


def against_the_order(entries: list[Entry], is_bare: bool) -> str | None:
    """The words for someone whose remark may give them another place than the list does."""
    count, keys = len(entries), {}
    for at, entry in enumerate(entries):
        remark = entry.text
        for word in (entry.name or "").split():
            remark = remark.replace(word, "", 1)
        if key := _KEY.search(remark):
            mark = key[1] or key[2]
            keys[at] = int(mark) if mark.isdecimal() else ord(mark) - ord("a") + 1
        if nth := _nth(remark):
            fits = nth in (at + 1, at - count)
        elif _POSITION.search(remark):
            fits = abs(at - (count - 1) * side_of(remark) / 2) < 1
        else:
            fits = not may_move(remark)
        if not fits or (is_bare and _MARK.search(entry.text or entry.name or "")):
            return entry.text
    # Ages and shirts have numbers too. In a row, those of a key count from 1, or run on without a break.
    numbers = [*keys.values()]
    is_run = len(numbers) == count > 2 and sorted(numbers) == [*range(min(numbers), min(numbers) + count)]
    is_misplaced = any(
        key != at + 1 and re.search(r"#|[Nn]o\.", entries[at].text) for at, key in keys.items()
    )
    is_key = is_bare or is_run or max(numbers, default=0) <= count
    if is_key and (is_misplaced or numbers != sorted(numbers)):
        return entries[min(keys)].text
    return None


def _own_place(entry: Entry) -> int:
    found = entry.name and _OWN_PLACE.match(entry.text.partition(entry.name)[2])
    return _nth(found[0]) if found else 0


def _nth(text: str) -> int:
    """Counted from the left, or below zero from the right. 0 if the text does not say."""
    found = re.search(rf"\b{NTH}\b", text, re.I)
    return as_number(found[1] or "1") * (1 if found[2].lower() == "left" else -1) if found else 0
