"""Whom of the gallery a name means, by its other forms, the words beside it, the date and the family tree.

Sheets, tags and captions all ask here.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from functools import cached_property, partial

from facefolio.errors import WrongCall
from facefolio.gallery.db.tables import appearances, names
from facefolio.gallery.mentions.words import is_near, key_of
from facefolio.gallery.names.directory import Directory
from facefolio.gallery.names.lexicon import contradicts_title, may_be_a_womans
from facefolio.gallery.names.name_parts import NameParts
from facefolio.gallery.names.name_words import BRACKETS, OWNER, is_short_for, plain_forms
from facefolio.gallery.records.anachronisms import Misfit, anachronism, misfit
from facefolio.gallery.records.dates import Span
from facefolio.gallery.records.journal import rows_with
from facefolio.gallery.records.lifetimes import Days, Life, days_of, lives_of
from facefolio.gallery.records.namesakes import SLIP, YEAR, LifeDates, life_in_remark
from facefolio.gallery.records.people import name_of
from facefolio.gallery.records.text import plain
from facefolio.gallery.records.tree_review import offer_matches

# "Ann Lee, née Gray" and "Ann (Gray) Lee". The second may be a nickname.
BIRTH_SURNAME = re.compile(r"\b(?:n[ée]e|geb\.) ([^\W\d][^(),;]*)|\((\w+)\) \w", re.I)

_KIN = "(son|daughter|dau|child|wife|husband|widow)"
_RELATIVE = re.compile(rf"\b{_KIN}\.? of ((?-i:[A-Z])[^(),;]*)|({OWNER})['’]s {_KIN}\b", re.I)
_AGE = re.compile(
    r"(?:\baged? |\b(?=\d\d? ?(?:yrs?|years? old)\b)|(?:, |\((?![12]\)))(?=\d\d?(?:\)|$)))(\d{1,3})", re.I
)
_OF_A_CHILD = {  # The most years.
    re.compile(
        r"(?:^|[(,] ?|\ban? )(?:baby|infant|toddler)\b(?! on| in)|\b\d\d? ?(?:mos?|months?|weeks?|days?)\b",
        re.I,
    ): 3,
    re.compile(r"^(?:[Mm]aster|little) "): 16,
}
_GROWN = re.compile(
    r"(?:(?:his|her|their|my|our) )?(?:great[- ])*"
    r"(?:wife|husband|widow|(?:grand)?(?:mother|father|ma|pa)|granny),? ",
    re.I,
)
_SPAN = re.compile(r"\b\d{4}[-–]\d{4}\b")
_YEARS_OFF = 2 * YEAR  # By this much a remark and a record may differ on a birth or a death.
_BRIDE = 16 * YEAR
_FEW = 3
_PHOTOGRAPHY = Days(date(1839, 1, 1).toordinal())


@dataclass
class WrittenName:
    """One name, as a sheet, a tag or a caption gives it."""

    directory: Directory
    name: str
    text: str = ""  # With the remarks on it.
    taken: Days | None = None  # The picture's date.
    is_label: bool = False  # The remarks tell namesakes apart, as in a tag "John Lee (uncle)".
    age: str = ""  # From a column of its own.

    @cached_property
    def parts(self) -> NameParts:
        return NameParts.of(BRACKETS.sub("", (plain_forms(self.name) or [self.name])[0]) or self.name)

    def meant(self, called: Collection[int]) -> list[int]:
        """Of those who are `called` so, or else have the name in another form. Empty for someone new.

        Raises WrongCall if the remarks speak against all of them.
        """
        # After an undo, someone may have the name and be otherwise gone.
        called = self.directory.in_use(called) or self._with_other_title() or set(called)
        if by_family := self.by_family(called):
            return sorted(by_family)
        lives = self.lives(called)
        objections = {one: why for one, life in lives.items() if (why := self.objection(life))}
        if called and called <= objections.keys():
            raise WrongCall(f"{objections[min(called)]} those of {self.told(called)}")
        called -= objections.keys()
        alive = called - {one for one, life in lives.items() if anachronism(self.taken, life)}
        if alive < called and all(map(self.directory.is_inferred, alive)):
            # A date that rules out one does not choose a relative whose life is unknown.
            return sorted(called)
        return sorted(alive | self.rivals(alive))

    def by_family(self, called: set[int]) -> set[int]:
        """Whom the tree shows to be "wife of Bo Day", "Bo's son" or "Ann Lee, née Gray"."""
        born, kin = BIRTH_SURNAME.search(self.text or self.name), _RELATIVE.search(self.text)
        if born:
            surname = NameParts.of(born[1] or born[2]).words[-1]
            return {one for one, known in self._wives if known.words[-1] == surname}
        if not kin:
            return set()
        kind = "spouse" if (kin[1] or kin[4]).lower() in ("wife", "husband", "widow") else "parent"
        said = NameParts.of(re.split(" and | & ", kin[2] or kin[3])[0])
        wives = {one for one, _ in self._wives} if (kin[1] or kin[4]).lower() in ("wife", "widow") else set()
        return {
            one
            for one in called | wives
            for _, name in self.directory.names(self.directory.relatives(one, kind))
            if said.fits(NameParts.of(name))
        }

    def rivals(self, called: set[int]) -> set[int]:
        """A tree has a wife's birth name, and a picture the married one, which others were born with."""
        if (
            not called
            or re.search(r"\bMiss\b", f"{self.name} {self.text}")
            or not self.directory.has_families
        ):
            return set()
        wives = {one for one, _ in self._wives if may_be_a_womans(self.parts.words[0])} - called
        return wives - {one for one, life in self.lives(wives).items() if not self._may_be(life, _BRIDE)}

    def objection(self, life: Life) -> str | None:
        """What a remark says that cannot be said of this life."""
        own = self._own_words
        recorded, stated = LifeDates.of(life.born or "", life.died or ""), life_in_remark(own)
        spans = [] if any(stated) else _SPAN.findall(own)  # A time in office, or at school.
        if stated.differs(recorded, _YEARS_OFF) or any(anachronism(days_of(span), life) for span in spans):
            return "The years are not"
        if life.died and life.born and life.days.last - life.days.first < _BRIDE and _GROWN.match(own):
            return "The relationship and the years are not"
        if self.birth_by_age:
            return "The age and date are not" if self.birth_by_age.differs(recorded, SLIP) else None
        is_too_old = self._ages and life.days.first + self._ages[0] * YEAR > life.days.last + _YEARS_OFF
        return "The age and years are not" if is_too_old else None

    @cached_property
    def birth_by_age(self) -> LifeDates | None:
        if not (self.taken and self._ages):
            return None
        least, most = self._ages
        return LifeDates(Span(self.taken.first - (most + 1) * YEAR, self.taken.last - least * YEAR))

    @property
    def is_of_a_child(self) -> bool:
        return bool(self._ages and self._ages[1] * YEAR <= _BRIDE)

    @cached_property
    def _own_words(self) -> str:
        """What follows "son of" is said of another."""
        return re.split(r" of |['’]s ", self.text)[0]

    @cached_property
    def _ages(self) -> tuple[int, int] | None:
        """The least and the most, in years."""
        text = f"aged {self.age}" if self.age else self._own_words or self.name.partition(" (")[0]
        if most := next((most for words, most in _OF_A_CHILD.items() if words.search(text)), None):
            return 0, most
        return (int(found[1]),) * 2 if (found := _AGE.search(text)) else None

    def misfit(self, person_id: int) -> Misfit | None:
        """Who died before photography is not meant by a name alone, until they have a painted portrait."""
        connection = self.directory.connection
        found = misfit(self.lives([person_id]).get(person_id), self.taken or _PHOTOGRAPHY)
        if self.taken or not found:
            return found
        is_pictured = any(rows_with(connection, each, person_id=person_id) for each in (names, appearances))
        return None if is_pictured or any(life_in_remark(self.text or self.name)) else found

    def lookalikes(self) -> set[int]:
        """Who may have this name in another form: Wm. for William, a birth name, a married one, a slip."""
        (first, *_), surname = self.parts.words, self.parts.words[-1]
        directory, has_given = self.directory, len(self.parts.words) > 1
        is_alike = partial(_are_alike, key_of(first)) if has_given and not self.parts.kind[0] else None
        bearers = directory.with_surname(surname, first, is_alike)
        others = bearers + directory.married_to(surname, first) * (has_given or self.parts.kind[0] is True)
        if born := BIRTH_SURNAME.search(self.text or self.name):
            others += directory.with_surname(NameParts.of(born[1] or born[2]).words[-1], first)
        found = {one for one, known in others if not has_given or _is_given_alike(first, known)}
        letters = sorted(key_of("".join(self.parts.words)))  # Lee Ann, and Mc Lee.
        ids = directory.with_word(first, surname) if has_given else set()
        with_first = directory.names(directory.sifted(ids, first, set(letters).issuperset))
        found |= {
            one for one, name in with_first if sorted(key_of("".join(NameParts.of(name).words))) == letters
        }
        if self.parts.kind[0]:  # Mrs John Lee is his wife, and Mrs Leslie Lee may be either.
            called = (one for one, known in bearers if self.parts._replace(kind=known.kind).shortens(known))
            for one in list(called):
                found |= directory.relatives(one, "spouse")
                if contradicts_title(first, {"miss"}):
                    found.discard(one)
        if generation := self.parts.kind[1:]:  # Jr. is not Sr.
            found -= {one for one, known in bearers if known.kind[1:] not in ((), generation)}
        if not has_given and len(by_given := directory.with_word(first, first)) <= _FEW:  # Aunt Olga
            found |= {one for one, _ in directory.names(by_given)}
        return found - {one for one, life in self.lives(found).items() if not self._may_be(life)}

    def introduce(self, person_id: int, *, may_recur: bool = True) -> str | None:
        """Say who the new person of this name may be. Where they `may_recur`, later names may be theirs."""
        others = self.lookalikes() - {person_id}
        offer_matches(self.directory.connection, others, person_id)
        if may_recur:
            self.directory.add(person_id, self.name)
        if not others:
            return None
        merge = f"facefolio name '#{person_id}' --merge-into '#{min(others)}'"
        return f"{self.name!r} is new, and could be {self.told(others)}; if so: {merge}"

    def lives(self, person_ids: Collection[int]) -> dict[int, Life]:
        """Trees have many ancestors without dates, whose names recur."""
        dated = lives_of(self.directory.connection, person_ids)
        inferred = {one: self.directory.life_by_relatives(one) for one in person_ids if one not in dated}
        return dated | {one: life for one, life in inferred.items() if life}

    def told(self, person_ids: Collection[int]) -> str:
        shown = [f"{name_of(self.directory.connection, one)} (#{one})" for one in sorted(person_ids)[:3]]
        return " or ".join(shown + ["others"] * (len(person_ids) > 3))

    def _may_be(self, life: Life, age: int = 0) -> bool:
        days = Days(life.days.first + age * bool(life.born), life.days.last)
        return not (anachronism(self.taken, life._replace(days=days)) or self.objection(life))

    def _with_other_title(self) -> set[int]:
        """Dr. Ann Lee is "Lee, Ann". But Sgt. Al Lee need not be Pte. Al Lee, and an accent counts."""
        mine, directory = self.parts, self.directory
        if len(mine.words) < 2 or self.is_label or re.search(r"[\d(\[]", self.name):
            return set()
        ids = directory.with_word(mine.words[-1], mine.words[0]) & directory.with_word(
            mine.words[0], mine.words[-1]
        )
        called = [(one, name, NameParts.of(name)) for one, name in directory.names(ids)]
        same = [
            (one, known)
            for one, name, known in called
            if mine.is_same(known) and _accents(name) == _accents(self.name)
        ]
        return {one for one, _ in same} - {one for one, known in same if mine.has_other_title(known)}

    @cached_property
    def _wives(self) -> list[tuple[int, NameParts]]:
        """Who has the first name, and a spouse with the surname."""
        first, surname = self.parts.words[0], self.parts.words[-1]
        return [
            (one, name) for one, name in self.directory.married_to(surname, first) if name.words[0] == first
        ]


def relatives_in(text: str) -> list[str]:
    """Bo Day, in "Ann, wife of Bo Day" and in "Bo Day's daughter Ann"."""
    return [(kin[2] or kin[3]).strip() for kin in _RELATIVE.finditer(text)]


def _is_given_alike(given: str, other: NameParts) -> bool:
    return len(other.words) > 1 and _are_alike(key_of(given), key_of(other.words[0]))


def _are_alike(one: str, two: str) -> bool:
    is_respelled = len(one) > 4 and one[0] == two[:1] and is_near(one, two)
    return is_respelled or is_short_for(one, two) or is_short_for(two, one)


def _accents(name: str) -> list[str]:
    return [letter for letter in sorted(plain(name)) if letter.isalpha() and not letter.isascii()]
