"""Which of the gallery's people each name of a caption means."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from facefolio.gallery.captions.namesake_signs import as_typed, why_another, why_not_then, years_in
from facefolio.gallery.names.identities import WrittenName
from facefolio.gallery.names.lexicon import contradicts_title
from facefolio.gallery.names.name_parts import NameParts
from facefolio.gallery.records.anachronisms import anachronism
from facefolio.gallery.records.lifetimes import Life, lives_of


@dataclass(frozen=True)
class Meaning:
    """Who a name is. With no `person_id` it is someone new, unless it `is_ambiguous`."""

    person_id: int | None = None
    note: str = ""  # What the user should know of it, as a sentence.
    is_ambiguous: bool = False  # It may mean someone in the gallery, or another.
    without_title: Collection[int] = ()  # Who is called Ann Lee, if it is "Mrs Ann Lee". Only her face tells.


@dataclass
class _Candidates:
    same: set[int] = field(default_factory=set)
    longer: set[int] = field(default_factory=set)  # Whose name it shortens. That alone is not enough.
    fitting: set[int] = field(default_factory=set)  # Of those who are in the photo.
    not_alive: set[int] = field(default_factory=set)  # With the same name.
    other_years: set[int] = field(default_factory=set)  # The caption gives the name with another life.
    without_title: set[int] = field(default_factory=set)  # Of "Mrs Ann Lee": she herself, or a husband.
    vaguer: set[int] = field(default_factory=set)  # Of the fitting, whose own name says less.
    similar: set[int] = field(default_factory=set)  # Only to tell the user of.
    fuller: set[int] = field(default_factory=set)  # As John Henry Lee and John Lee Jr. are, for John Lee.


def meanings_of(all_written: Sequence[WrittenName], caption: str, present: Collection[int]) -> list[Meaning]:
    """`present` are known to be in the picture. No two of the names get one person."""
    given = [written.name for written in all_written]
    candidates = [_candidates(written, set(present)) for written in all_written]
    stated = years_in(caption)
    spelled_out = {person for each in candidates for person in each.same}
    choices = [
        each.same.intersection(present)
        # A "Baby Lee" in the photo may be the Ann Lee who is known elsewhere, or stand beside her.
        or (each.vaguer - spelled_out and each.same | each.fitting - spelled_out)
        or each.fitting - spelled_out
        or (each.same and each.same | each.fuller - spelled_out)
        or each.longer - spelled_out
        for each in candidates
    ]
    claims = Counter(person for choice in choices for person in choice)
    meant = [
        min(choice)
        for each, choice in zip(candidates, choices, strict=True)
        if len(choice & each.same) == len(choice) == 1
    ]
    lives = lives_of(all_written[0].directory.connection, {*meant, *present}) if all_written else {}

    def meaning(written: WrittenName, each: _Candidates, choice: set[int]) -> Meaning:
        name, told = written.name, written.told
        if len(choice) == 1 and claims[person := min(choice)] == 1 and person in each.same | each.fitting:
            doubt = why_not_then(written, person, stated, is_present=person in present)
            if person not in present:
                doubt = doubt or _never_met(person, lives) or why_another(written, person, stated)
            if doubt:
                return Meaning(note=f"It may not be {told(choice)}: {doubt}", is_ambiguous=True)
            if person not in each.same:
                return Meaning(person, f"The caption has {name.removesuffix('.')}.")
            if person in present:
                return Meaning(person)
            what = "name" if written.parts.has_given_name else "short name"
            return Meaning(
                person, f"Only the {what} shows that this is {told(choice)}{_years(lives.get(person))}."
            )
        if choice & each.same:
            twice = " stands twice in the caption, and" * (len(choice) == 1)
            return Meaning(note=f"The name{twice} could mean {told(choice)}.", is_ambiguous=True)
        if each.other_years:
            note = f"The years, the age or the relationship are not those of {told(each.other_years)}."
            return Meaning(note=f"{note} Name the face yourself.", is_ambiguous=True)
        if others := choice | (each.similar - claims.keys()):
            return Meaning(note=f"A new person, who could be {told(others)}.")
        if others := each.without_title - claims.keys():
            note = (
                f"A new person, as the name may be her husband's. If she is {told(others)}, drop the title."
            )
            return Meaning(note=note, without_title=others)
        if each.not_alive:
            return Meaning(note=f"A new person: {told(each.not_alive)} was not alive then.")
        return Meaning(note="The name is given again, and taken for a namesake's." * (given.count(name) > 1))

    return list(map(meaning, all_written, candidates, choices))


def _never_met(person_id: int, lives: Mapping[int, Life]) -> str | None:
    """`lives` are of everyone whom the picture may show. Which name is a namesake's, nothing tells."""
    if own := lives.get(person_id):
        for other in lives.values():
            if other is not own and (own.days.first > other.days.last or other.days.first > own.days.last):
                return f"they and {other.person} were never alive together. Name the face yourself."
    return None


def _years(life: Life | None) -> str:
    events = (("born", life.born), ("died", life.died)) if life else ()
    return "".join(f", {event} {typed}" for event, typed in events if typed)


def _candidates(written: WrittenName, present: set[int]) -> _Candidates:
    name, directory, found = written.parts, written.directory, _Candidates()
    titles = NameParts.of(as_typed(written.text)).titles
    for person_id, other in directory.names(directory.with_word(name.words[-1], name.words[0]) | present):
        known = NameParts.of(other)
        if name.is_same(known) and name.has_other_title(known) and not name.kind[0]:
            continue  # Miss J. Lee and Mr. J. Lee.
        if _is_part_of(name, known):
            found.fuller.add(person_id)
        if name.is_same(known):
            found.same.add(person_id)
        elif titles and not name.has_given_name and contradicts_title(known.words[0], titles):
            continue
        elif person_id in present and name.fits(known):
            found.fitting.add(person_id)
            if known.shortens(name) and not name.shortens(known):
                found.vaguer.add(person_id)
        elif name.shortens(known):
            found.longer.add(person_id)
        elif name.kind[0] and (known.words, known.kind[1:]) == (name.words, name.kind[1:]):
            found.without_title.add(person_id)
    found.same = written.by_family(found.same) or found.same
    lives = written.lives(found.same | found.longer | found.fitting | found.fuller)
    not_alive = {one for one, life in lives.items() if anachronism(written.taken, life)} - present
    other_years = {one for one, life in lives.items() if written.objection(life)} - not_alive
    # Years that are not one person's do not speak for a namesake whose life is unknown.
    excluded = not_alive | other_years | (found.same - lives.keys() if found.same & other_years else set())
    same, longer, fitting = (some - excluded for some in (found.same, found.longer, found.fitting))
    if not (same or found.without_title):
        found.similar = written.lookalikes() - found.same
    is_settled = bool(written.by_family(same))
    return _Candidates(
        same if is_settled else same | written.rivals(same),
        longer,
        fitting,
        found.same & not_alive,
        found.same & other_years,
        found.without_title,
        found.vaguer - excluded,
        found.similar,
        set() if is_settled else found.fuller.intersection(lives) - excluded,
    )


def _is_part_of(name: NameParts, known: NameParts) -> bool:
    """Whether the `known` one may be called so, as John Henry Lee is John Lee or Henry Lee."""
    *given, surname = name.words
    has_all = surname == known.words[-1] and set(given) <= set(known.words[:-1])
    return (
        has_all
        and name.has_given_name
        and name.kind in (known.kind, known.kind[:1])
        and not name.is_same(known)
    )
