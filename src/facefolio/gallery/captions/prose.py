"""A newspaper's sentence, such as "Ann Lee, left, hands the cup to Bo Day", as a list of its people."""

import re
from collections.abc import Collection
from itertools import accumulate
from typing import NamedTuple

from facefolio.gallery.captions.labels import LABEL, has
from facefolio.gallery.captions.sides import SIDE, may_move
from facefolio.gallery.names.name_evidence import Evidence, evidence_of
from facefolio.gallery.names.name_lists import NEAR, sentences
from facefolio.gallery.names.name_words import ABSENT, GIVEN, as_spoken
from facefolio.gallery.names.one_name import read_name
from facefolio.gallery.records.text import DOUBT

_CAPITALISED = r"(?:[JS]r\.|[^\W\d_a-z](?:\w{0,3}\.(?= [A-Z])|[\w'’-]*))"
_PERSON = re.compile(
    rf"(?P<words>\b{_CAPITALISED}(?: (?:(?:van|von|de[rnl]?|d[aiu]|l[ae]|bin) )*{_CAPITALISED}){{1,7}})"
    rf"(?:, (?:\d\d?|[DR]-[\w.]+)(?=[,.]|$))?(?P<side>, {SIDE}(?=[,.]|$)| \({SIDE}\))?"
)
_VERBS = r"\b(?:is|are|stands|sits|poses|(?:is )?(?:pictured|shown|seen))\b"
_JOINS = rf"^,? ?(?:and|&|(?:{_VERBS} )?(?:with|{NEAR}))? $"
# Whoever follows one of these may be there, or may only be spoken of.
_MAY_JOIN = r"(?:\b(?:to|from|with|by|as|while|and|[a-z]{3,}s)|,)(?: (?:his|her|their))?(?: [a-z]+)?,? $"
_TELLS_OF = r"\b(?:of|about|for|at|in|on|outside|near|late|the|an?)(?: [a-z]+)? $"


# Words that may bear on who is shown, or that are part of a name that was not read whole.
_UNSAFE = rf"[?();]|\b(?:{DOUBT}|{ABSENT}|not|or|never|without|think\w*|wrong\w*|mrs?|miss)\b"


class Prose(NamedTuple):
    text: str
    inferred: Collection[str] = ()  # The names that only a verb puts in the picture.
    deed: str = ""  # The other words of the sentence.


class _Person(NamedTuple):
    words: str
    side: str
    before: str  # The words since the last person.
    is_joined: bool  # To the last person, by a comma, "and" or "with".


def with_prose_as_list(text: str) -> Prose:
    """Unchanged, unless one sentence gives a side, and has other words among its names."""
    found = [one for one in sentences(text) if any(person["side"] for person in _PERSON.finditer(one))]
    if len(found) != 1 or found[0] not in text:
        return Prose(text)
    people, rest = _people_in(sentence := found[0].rstrip(". \n"))
    among = [one.before for one in people[1:] if not one.is_joined or has(_VERBS, one.before)]
    opening = [one.before for one in people[:1]]
    deed = " … ".join(words for each in (*opening, *among, rest) if (words := each.strip(" ,")))
    # In "Ann Lee, left, Bo Day and Cy Fox" the first side gives the direction.
    is_in_order = len(people) > 2 and [one.side for one in people if one.side] == ["left"] == [people[0].side]
    has_given_name = any(word.lower() in GIVEN for word in re.findall(r"\b[A-Z]\w+\b(?! [A-Z]|\.? \d)", deed))
    is_unsafe = has_given_name or may_move(deed) or LABEL.search(deed) or has(_UNSAFE, deed)
    goes_on = len(people) > 1 and re.match(rf",? (?!and |with |holding |{NEAR})[a-z]", rest)
    if is_unsafe or not (among or is_in_order or goes_on):
        return Prose(text)
    listed = ", ".join(one.words + f" ({one.side})" * bool(one.side) for one in people)
    parties = [*accumulate(not one.is_joined for one in people)]
    placed = {party for party, one in zip(parties, people, strict=True) if one.side}
    inferred = {
        as_spoken(read_name(one.words).name or "")
        for party, one in zip(parties, people, strict=True)
        if party not in placed
    }
    return Prose(text.replace(sentence, "From left: " * (is_in_order and not among) + listed), inferred, deed)


def _people_in(sentence: str) -> tuple[list[_Person], str]:
    """With the words after the last."""
    people, end = list[_Person](), 0
    for found in _PERSON.finditer(sentence):
        before, name = sentence[end : found.start()], read_name(found["words"]).name
        side = re.sub(r"^, | ?[()]", "", found["side"] or "")
        is_joined = has(_JOINS, before) if people else not before
        may_be_there = people and has(_MAY_JOIN, before) and not has(_TELLS_OF, before)
        least = Evidence.EITHER if side else Evidence.UNKNOWN if is_joined else Evidence.NAME
        if name and evidence_of(name) >= least and (side or is_joined or may_be_there):
            people.append(_Person(found["words"], side, before, is_joined))
            end = found.end()
    return people, sentence[end:]
