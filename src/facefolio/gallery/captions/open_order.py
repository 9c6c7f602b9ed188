"""Why a caption's words leave the order of its names open, as a sentence that says what to write instead."""

import re

from facefolio.gallery.captions.labels import (
    FOREIGN,
    IS,
    LABEL,
    LEFTWARDS,
    PLACE,
    RIGHTWARDS,
    ROUND,
    Section,
    has,
    has_direction,
    phrase_unlike_a_row,
    row_name,
)
from facefolio.gallery.captions.rewriting import (
    may_hide_a_direction,
)
from facefolio.gallery.names.name_words import (
    ORDINAL,
    SEVERAL,
    word_set,
)

# Words that may stand in a row's label and say nothing of its order, as in "Front row, on the bench:".
_IN_A_LABEL = word_set(
    """on in at the a and are all bench benches chair chairs steps stage form wall they with ages only"""
)
# What keeps a caption's order from being followed, wherever it stands.
_PROBLEMS = {
    ROUND: '"Clockwise" does not say which face comes next. Give the names row by row.',
    r"\b(alphabetical(ly)?|unordered|(no|any|random|unknown)( in)?( \w+){0,2} order|not( \w+){0,4} order"
    r"|order (is )?(unknown|uncertain|not)|reversed|reverse order|in reverse|mirror(ed| image)"
    r"|flipped|backwards|back to front|direction(?=[):])|swapped|switched|transposed|vice versa"
    r"|(other|wrong) way|in order of|by (age|height|rank|seniority)|among (those|them)"
    r"|(their|own|stage) (left|right)|(oldest|eldest|youngest|tallest|shortest) (to|first))\b"
    r"|order ?\?|←|↔|<-|who(['’]s| is| was) who|which is which|not individually": (
        "The caption says that its order may not be that of the faces. Give the names as they stand."
    ),
    rf"\b({FOREIGN})(?= ?[:)]| (nach|naar|à|a|till?|para) )": 'Give the direction as "left to right:".',
}
_ON_ORDER = (
    rf"\b(left|right|positions?|sequence|random|somewhere|correction|mixed up|(is|be) ({ORDINAL}|last))\b"
    rf"|\b{IS} (?!pictured$|shown$){PLACE}$"
)


def stated_problem(text: str) -> str | None:
    return next((why for words, why in _PROBLEMS.items() if has(words, text)), None)


def problem_in_labels(text: str, sections: list[Section]) -> str | None:
    places = [label for kind, label, _ in sections if kind == "place"]
    directions = [*filter(has_direction, places)]
    if len(places) == 1 and has("^(in |at )?(the )?(middle|cent(er|re))$", places[0]):
        return f'"{places[0]}" may mean a place in a row. Write "middle row:" or "left to right:".'
    if len(places) == 1 and has("^on (the )?(back|front)$", places[0]):
        side = places[0].split()[-1].lower()
        return f'"{places[0]}" may mean the {side} of the print. Write "{side} row:" or "left to right:".'
    if phrase := phrase_unlike_a_row(sections):
        return f'"{phrase}" may not mean a row. Write "back row:" or "left to right:".'
    if not directions and may_hide_a_direction(text):
        return '"R. L." may be initials or a direction. Write "left to right:" or "right to left:".'
    if not directions and any(has("include", label["end"] or "") for label in LABEL.finditer(text)):
        return '"Includes" does not say who stands where, as "left to right:" would.'
    is_after_a_name = has(rf"[\w?] \((?:{LEFTWARDS}|{RIGHTWARDS})\) ?([.;]|$)", text)
    if is_after_a_name and len(places) > 2 and any(has(LEFTWARDS, label) for label in directions):
        return "It is not clear which rows the direction is for. Put it before their names."
    turns = len({has(LEFTWARDS, label) for label in directions}) > 1
    if turns and row_name(directions[-1]) and places[-1] != directions[-1]:
        return "The rows run in different directions, so give each its own."
    return None


def problem_in_unread(text: str, passed_over: list[str]) -> str | None:
    words = _unread_on_order(text, passed_over)
    return words and f'"{words}" may bear on who stands where, and was not understood.'


def _unread_on_order(text: str, passed_over: list[str]) -> str | None:
    """Words in a label that are not understood, or words on order that no list has taken."""
    masked = LABEL.sub(
        lambda label: (
            "§" * len(label[0].rstrip(":")) + ":" * label[0].endswith(":") if label["place"] else label[0]
        ),
        text,
    )
    heads = r"§[^A-Z:;.\n]{0,80}(?:(?:(?<=\()|(?i:starting|beginning|from))[^:;.,]{0,40})?:"
    for head in re.finditer(heads, masked):
        words = set(re.findall(r"[^\W\d]+|\?", re.sub(r"(same|\bin) order", "", head[0].lower())))
        if words - SEVERAL - _IN_A_LABEL:
            return text[head.start() : head.end() - 1]
    several = re.search(r"\b(?i:right): [^,;:.]+(?:,| and) [A-Z][^:;.]*(?=[;.]|$)", masked)
    return several[0] if several else next((one for one in passed_over if has(_ON_ORDER, one)), None)
