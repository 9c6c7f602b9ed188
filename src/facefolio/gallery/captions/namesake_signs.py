"""Why a caption's name may be a namesake's, when nothing but the name connects it with a known person."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from sqlalchemy import Connection, exists, select, union

from facefolio.errors import WrongCall
from facefolio.gallery.captions import SOURCE, Entry
from facefolio.gallery.captions.parsing import parse_caption
from facefolio.gallery.captions.rewriting import with_plain_ranks
from facefolio.gallery.db.tables import appearances, faces, names, page_fields, photo_fields, relations
from facefolio.gallery.names.identities import BIRTH_SURNAME, WrittenName
from facefolio.gallery.names.name_parts import NameParts
from facefolio.gallery.names.name_words import BRACKETS, GIVEN
from facefolio.gallery.names.one_name import read_name
from facefolio.gallery.records.anachronisms import anachronism, years
from facefolio.gallery.records.lifetimes import Days, days_of, lives_of, picture_dates
from facefolio.gallery.records.namesakes import YEAR, without_lives
from facefolio.gallery.records.people import names_of

# After so long, a school has other people of the same short name, and a family of the whole one.
_SHORT_NAME_LASTS, _WHOLE_NAME_LASTS = 15 * YEAR, 50 * YEAR
_GREAT_AGE = 95  # Years. A tree often lacks the death of an ancestor whose name recurs.
_INFANCY = 3 * YEAR
_AS_A_WIFE = re.compile(r"(?i)\b(?:wife|widow|(?:grand)?mother|grandma|granny)\b(?!['’]s)")
_CAPTIONS_READ = 8  # For each person.
_ONLY_IN_CAPTIONS = select(appearances.c.person_id).where(
    appearances.c.source.startswith(SOURCE),
    ~exists().where(names.c.person_id == appearances.c.person_id, names.c.source != SOURCE),
)


def years_in(caption: str) -> list[str]:
    """Those that may date the picture."""
    return re.findall(r"\b(?:1[789]|20)\d\d(?=s?\b)", without_lives(with_plain_ranks(caption)))


def why_not_then(written: WrittenName, person_id: int, stated: list[str], is_present: bool) -> str | None:
    """What keeps them from an undated picture, whichever of the `stated` years it dates from.

    If something else shows that they are there, a year after their death may be that of a gift or a copy.
    """
    life = None if written.taken else written.lives([person_id]).get(person_id)
    dates = [days for year in stated if (days := days_of(year))]
    if not (life and dates) or (is_present and any(days.first > life.days.last for days in dates)):
        return None
    within = [days for days in dates if not anachronism(days, life)]
    if not all(replace(written, taken=days).objection(life) for days in within):
        return None
    why = f"the age does not fit {years(within[0])}" if within else f"{stated[0]} is outside that life"
    return f"{why}. Give the photo its date, or name the face yourself."


def why_another(written: WrittenName, person_id: int, stated: list[str]) -> str | None:
    """None if there is no reason. The `stated` years may date an undated picture."""
    connection, taken = written.directory.connection, written.taken
    stated = [] if taken else stated
    if _is_born_otherwise(written, person_id):
        return "the birth name is not known as theirs. Add it as an alias, or name the face yourself."
    if (
        _AS_A_WIFE.search(written.text)
        and not written.by_family({person_id})
        and _was_born_so(written, person_id)
    ):
        return "the tree has that as a birth name, and this may be a married one. Name the face yourself."
    life = lives_of(connection, [person_id]).get(person_id)
    dates = [days for days in (taken, *map(days_of, stated)) if days]
    if life and life.born and not life.died and dates:
        age = (min(days.first for days in dates) - (days_of(life.born) or Days()).last) // YEAR
        if age > _GREAT_AGE:
            return f"they would be {age}, and no face here is plainly theirs. Name the face yourself."
    if life and not dates and life.days.last - life.days.first < _INFANCY and not written.is_of_a_child:
        return "they died in infancy, and the name may have been given again. Name the face yourself."
    if not (taken or stated) and (found := written.misfit(person_id)) and found.is_namesake:
        return f"{found.reason}. Name the face yourself."
    is_only_captioned = connection.scalar(_ONLY_IN_CAPTIONS.filter_by(person_id=person_id).limit(1))
    if written.name.lower() in GIVEN and is_only_captioned:
        return (
            "another caption has the same given name, and no more. Add a surname, or name the face yourself."
        )

    captions = _captions_of(connection, person_id)
    theirs = [*_pictured(connection, person_id), *(days_of(y) for text in captions for y in years_in(text))]
    gaps = [(max(a.first - b.last, b.first - a.last), b) for b in theirs if b for a in dates]
    is_whole = written.parts.has_given_name
    lasts = _WHOLE_NAME_LASTS if is_whole else _SHORT_NAME_LASTS
    if other := _written_otherwise(written, [*names_of(connection, person_id)], captions):
        why = f'they are known as "{other}"'
    elif gaps and min(gaps)[0] > lasts and not (is_whole and life and life.born):
        why = f"their nearest photo dates from {years(min(gaps)[1])}"
    elif not gaps and len(written.parts.words) == 1 and is_only_captioned:
        why = "another caption has the same short name, no date connects the two"
    else:
        return None
    return f"{why}, and no face here is plainly theirs. Name the face yourself."


def _written_otherwise(written: WrittenName, called: list[str], captions: list[str]) -> str | None:
    """How the person was written before, if always with another title, or another name in brackets."""
    entries = (entry for text in captions for entry in _entries(text))
    earlier = [one.text for one in entries if one.name and written.parts.is_same(NameParts.of(one.name))]
    own, forms = as_typed(written.text or written.name), [*map(as_typed, (*called, *earlier))]
    titled = [form for form in forms if NameParts.of(form).titles]
    if titled and all(NameParts.of(own).has_other_title(NameParts.of(form)) for form in titled):
        return titled[0]
    mine, further = _further_names(own), [form for form in forms if _further_names(form)]
    if mine and further and all(mine.isdisjoint(_further_names(form)) for form in further):
        return further[0]
    return None


def as_typed(text: str) -> str:
    """With its titles and the names in brackets, but no remark."""
    return read_name(text).name or ""


def _further_names(name: str) -> set[str]:
    """Jones, in "Mary Smith (Jones)" and in "Mary Smith née Jones"."""
    parts = [*BRACKETS.findall(name), *(born for born, _ in BIRTH_SURNAME.findall(name))]
    return {word.lower() for part in parts for word in part.split() if word.istitle()}


@lru_cache(maxsize=256)
def _entries(caption: str) -> list[Entry]:
    with suppress(WrongCall):
        parsed = parse_caption(caption, in_order=True)
        return [*parsed.entries, *parsed.unplaced]
    return []


def _captions_of(connection: Connection, person_id: int) -> list[str]:
    """Of the last photos in which a caption has named someone."""
    named_in = select(appearances.c.photo_id).where(
        appearances.c.person_id == person_id, appearances.c.source.contains(SOURCE)
    )
    last = [*connection.scalars(named_in.order_by(appearances.c.photo_id.desc()).limit(_CAPTIONS_READ))]
    return [
        text
        for table in (photo_fields, page_fields)
        for text in connection.scalars(
            select(table.c.value).where(table.c.field == "caption", table.c.photo_id.in_(last))
        )
    ]


def _is_born_otherwise(written: WrittenName, person_id: int) -> bool:
    """Whether "Ann Lee, née Gray" may be another than this Ann Lee, such as her brother's wife.

    So it is if an Ann Gray is known too, or if this one was born a Lee.
    """
    found = BIRTH_SURNAME.search(written.text)
    if not (found and found[1]):
        return False
    first, born = written.parts.words[0], NameParts.of(found[1]).words[-1]
    called = {one for one, known in written.directory.with_surname(born, first) if known.words[0] == first}
    return person_id not in called and bool(called or _was_born_so(written, person_id))


def _was_born_so(written: WrittenName, person_id: int) -> bool:
    """Whether the tree has this Ann Lee, and no spouse of hers called Lee."""
    directory, words = written.directory, written.parts.words
    in_tree = exists().where((relations.c.person_id == person_id) | (relations.c.relative_id == person_id))
    is_married = any(one == person_id for one, _ in directory.married_to(words[-1], words[0]))
    return bool(directory.connection.scalar(select(in_tree))) and not is_married


def _pictured(connection: Connection, person_id: int) -> list[Days]:
    """The dates of the pictures that someone is named in, or said to be in."""
    said = select(appearances.c.photo_id).filter_by(person_id=person_id)
    others = faces.alias()
    theirs = union(
        select(names.c.face_id).filter_by(person_id=person_id),
        select(others.c.id).where(others.c.photo_id.in_(said)),
    )
    dated = connection.execute(picture_dates(faces.c.id.in_(theirs)))
    return [Days(row.first_day, row.last_day) for row in dated]
