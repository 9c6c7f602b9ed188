"""The doubts that a caption casts on several of its names, or on one of them from afar."""

import re
from itertools import pairwise

from facefolio.gallery.captions import Entry
from facefolio.gallery.captions.labels import (
    PLACE,
    has,
)
from facefolio.gallery.names.name_words import (
    ABSENT,
    GIVEN,
    KIN,
    ORDINAL,
    split_titles,
)
from facefolio.gallery.names.remarks import HEDGE, doubt_in, may_doubt
from facefolio.gallery.records.text import DOUBT, DOUBT_BEFORE, UNCLEAR

_HEDGE = rf"(?:{DOUBT}|guess\w*|unsure|unverified|doubtful|tentative|not (?:sure|certain))"
_ALL_IN_DOUBT = (  # "Probably, left to right", "Possibly in front", "Names uncertain", "(all guesses)"
    rf"(?:^|[.;\n] ?)\(?{_HEDGE}\)?[,:]? \(?{PLACE}"
    rf"|(?:^|[.;\n] ?|\bthe ){PLACE}(?:(?:,| are| were)+ {_HEDGE}[ :]| \((?:{_HEDGE}|\?)\):)"
    rf"|\b(?:names|identifications?|identities|all)(?: (?:are|is|all|only|just))* {_HEDGE}"
    r"(?= ?(?:[.,;:)\n]|$))"
)
_ON_THE_NAMES = (
    rf"\b(names?|identi\w+|ids?|caption\w*|label\w*|list\w*|correction|erratum|wrong|guess\w*|these|them"
    rf"|every|rows?|last|{ORDINAL}|the (\w+ )?(wo)?m[ae]n|the (\w+ )?(boy|girl|child|baby)s?)\b"
)
_CORRECTS = (
    r"\b(?:identified as|read|named as|now known|turn(?:s|ed) out|proved)\b"  # "For Ann Lee read Bo Day"
)
_ON_THE_PICTURE = (
    rf"\d\d|\b(dated?|year|taken|place|location|occasion|event|photo\w*|studio|{ABSENT})\b"
    r"|\b(at|in|near|outside) (the )?\w|(?-i:[a-z]+,? [A-Z][a-z])"
)
_OF_OTHER_PEOPLE = (  # "The wives of (left to right)", "Formerly misidentified as"
    rf"\b(?:wives|widows|children|(?:{'|'.join(sorted(KIN))})s) of,? \(?{PLACE}"
    rf"|^(?:the )?(?:wives|widows|children|(?:{'|'.join(sorted(KIN))})s) of (?-i:[A-Z])[^:;]*$"
    r"|\bmis(?:identified|labell?ed) as|\bcaption\W+(?:is )?(?:incorrect|wrong)"
)


def spread_doubts(text: str, has_places: bool, asides: list[str], lists: list[list[Entry]]) -> None:
    """From the words on all names, and from `asides`, the sentences that list nobody."""
    remarks = [
        one.text.replace(one.name or "", "") for row in lists for one in row if one.certainty or not one.name
    ]
    listed_at = min((text.find(one.name) for row in lists for one in row if one.name), default=0)
    afterthoughts = [
        *remarks,
        *(words for words in asides if text.rfind(words.split()[-1] if words else "") > listed_at),
    ]
    # A title's doubt may be of the date or the place, unless it runs on into the names or tells of them.
    lead_ins = [
        words for words in asides if words not in afterthoughts and has(rf"\b(?:{_HEDGE}|think\w*)", words)
    ]
    own = {word for row in lists for one in row for word in (one.name or "").split()}
    spoken_of = {  # "Tom Lee took it" says nothing of Ann Lee.
        word
        for words in (*(each for each in afterthoughts if doubt_in(each) or has(_CORRECTS, each)), *lead_ins)
        for before, word in pairwise(["", *re.findall(r"\w+", words)])
        if len(word) > 2 and (before in own or before.lower() not in GIVEN)
    }
    opening = DOUBT_BEFORE.match(text)  # It may be meant for all, unless it is for a title.
    if opening and has_places and not any(text.startswith(word, opening.end()) for word in own):
        opening = None
    of_all = opening[1].lower() if opening else "uncertain" if has(_ALL_IN_DOUBT, text) else None
    in_labels = re.findall(r"\(([^()]*)\):", text)
    prose = [*asides, *in_labels, *(one for one in remarks if len(one.split()) > 5)]
    prose += (footnotes := re.findall(r"\(([*†‡][^()]*)\)", text))
    # A doubt after the names is about them all, unless it says what else it is about.
    bare = [
        words for words in (*afterthoughts[len(remarks) :], *footnotes) if not has(_ON_THE_PICTURE, words)
    ]
    bare += (words for words in in_labels if not has(r"\d\d", words))
    if not of_all and (
        has(_OF_OTHER_PEOPLE, text)
        or any(
            has(rf"{re.escape(words)},? \(?{PLACE}", text) and not has(_ON_THE_PICTURE, words)
            for words in lead_ins
        )
        or any(may_doubt(words) and has(_ON_THE_NAMES, words) for words in prose)
        or any(
            HEDGE.search(words) and spoken_of.isdisjoint(own.intersection(words.split())) for words in bare
        )
    ):
        of_all = UNCLEAR

    def doubted(one: Entry) -> Entry:
        is_spoken_of = not spoken_of.isdisjoint(split_titles(one.name or "")[1])
        return one.doubted(of_all or (UNCLEAR if is_spoken_of else None))

    for entries in lists:
        entries[:] = map(doubted, entries)
