"""Taking the names of people who may be alive out of text that is published.

Nobody can list all that a person is called. So near such a person, whatever may be a name goes, unless it is
known to be something else. Elsewhere, a name goes if it could be theirs.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from sqlalchemy import Connection, select

from facefolio.gallery.db.tables import person_fields, photo_fields
from facefolio.gallery.mentions.known_names import OF_SOMEONE, Likeness
from facefolio.gallery.mentions.runs import HER_TITLES, Run, Word, Words, blanked, is_cased, runs_in, words_in
from facefolio.gallery.mentions.words import is_initial
from facefolio.gallery.sharing.living import Living

WITHHELD = "[withheld]"

# A credit, such as a source, speaks of today however old the photo is. A label is a file's name or an
# identifier, and a number is a label of a series that other photos have too.
Channel: TypeAlias = Literal["text", "place", "creator", "credit", "label", "number"]
_LABELS = "label", "number"

_MAIL_ADDRESS = re.compile(
    r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
)  # It is of today, and may spell a name.
_BEFORE_A_BUILDING = re.compile(r"(?:\b(?:on|of|from|to|the|by|along|behind|opposite)|\d) $", re.IGNORECASE)
_OF_TODAY = re.compile(
    r"['’]s? (?:great|gran|nan+[ay]?\b|ancestor|album|collection)"
    r"| (?:has|owns|keeps|says|thinks|believes|remembers|recalls|lent|donated|scanned|collection)\b"
)
_TELLING_TODAY = re.compile(  # After these, a given name alone is of today.
    r"(?:grand(?:son|daughter|child|children)s?,?|\b(?:lent|donated|identified|scanned|info\w*) (?:by|from)"
    r"|\b(?:(?:grand|great|ancestor)[\w-]*|courtesy|gift|property|collection|possession) of"
    r"|\b(?:given|passed|belongs|thanks|according) to|\boriginal (?:is )?with"
    r"|\b(?:per|courtesy|(?:source|donor|owner|credit|info\w*):)) (?:\w+(?:, |,? (?:and|&) ))*$",
    re.IGNORECASE,
)
_ELDER = r"(?:father|mother|parents?|dad|daddy|mum|mummy|mom|uncle|aunt|auntie)\b"
_ELDER_OF = re.compile(rf"\b{_ELDER} (?:of|to) (?:\w+(?:, |,? (?:and|&) ))*$", re.IGNORECASE)
_THEIR_ELDER = re.compile(rf"(?: (?:and|&) \w+)?['’]s? (?:\w+ )?{_ELDER}", re.IGNORECASE)
_OLDEST_PARENT = 50  # So many years after a photo, those in it may still have a child.
_CREDITED = re.compile(
    r"(?:\b(?:by|from|thanks to|per|says|copyright|(?:source|donor|owner|credit):|original (?:is )?with"
    r"|(?:courtesy|gift|property|collection|possession|\w*(?:father|mother|parent|ancestor)s?) of)"
    r"|©|\(c\)) $",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Scene:
    """What is known of the photo that a text belongs to."""

    present: frozenset[int] = frozenset()  # All who are, or were ever said to be, in it.
    last_year: int | None = None  # In which it can have been taken.


class Withholder:
    def __init__(self, connection: Connection, living: Living) -> None:
        self._living, self._names, self._others = living, living.names, living.others
        self.left_out: set[int] = set()  # Those whose name has been taken out of something.
        self._places = _places_in_use(connection) if living.ids else set()

    def with_named(self, scene: Scene, texts: Iterable[str]) -> Scene:
        """The scene with those of the living whom these texts name."""
        if not self._living.ids:
            return scene
        named = {
            i for text in texts for i in self._named(self._suspects(text, words_in(text), scene, "text"))
        }
        return replace(scene, present=scene.present | self._born_by_then(named, scene))

    def blanked(self, text: str, scene: Scene, channel: Channel = "text") -> str:
        if not self._living.ids:
            return text
        if channel != "credit":
            text = _MAIL_ADDRESS.sub(WITHHELD, text)
        if not (words := words_in(text)):
            return text
        suspects = self._suspects(text, words, scene, channel)
        named = self._named(suspects)
        # The rest of an old photo's caption is about its own people, whoever lent it.
        near = named if channel == "credit" else self._born_by_then(named, scene)
        if near := near | self._living.ids.intersection(scene.present):
            suspects = self._suspects(text, words, scene, channel, near)
        going = []
        for run, meant in suspects:
            if not meant and not self._others.fitted_by([run.words], scene.present):
                meant = dict.fromkeys(self._names.fitted_by([run.words], named - near), Likeness.LIKE)
            if meant or (near and not self._is_something_else(run, scene, channel, near)):
                going.append(run)
                # One name is one person, however many it could mean.
                likeliest = max(
                    meant or near, key=lambda i: (i in near, meant.get(i, 0), i in self.left_out, i)
                )
                self.left_out.add(likeliest)
        return blanked(text, going, WITHHELD)

    def _suspects(
        self, text: str, words: list[Word], scene: Scene, channel: Channel, near: Iterable[int] = ()
    ) -> list[tuple[Run, dict[int, Likeness]]]:
        """Each run, and those of the living whom it may mean."""
        spelt, cased = self._names.spelt_in(words), channel not in _LABELS and is_cased(text, words)

        def is_sought(word: Word) -> bool:
            if word in spelt or (not word.kind and self._names.is_surname(word.key)):
                return True
            is_plain = word.kind and text[word.start].islower() and (cased or word.kind == "links")
            return not is_plain and any(self._names.could_be_called(i, word) for i in near)

        found = []
        for run in runs_in(text, words, is_sought, cased=cased):
            meant = self._names.meant_by(run)
            if channel in _LABELS:
                meant = self._run_together(run) | meant
            # "Birthday Ann" and "Ann L." have a given name alone, while Ann Young is someone else.
            given = [*run.unknown[:1], *(word for word in run.unknown[1:] if not is_initial(word))]
            if len(given) == 1 and not (cased and run.members[-1].kind):
                meant = dict.fromkeys(self._names.with_given_name(given[0]), Likeness.SURNAME) | meant
            meant |= {i: Likeness.SAME for word in run.members for i in spelt.get(word, ())}
            found.append((run, meant and self._not_ruled_out(run, meant, scene, channel)))
        return found

    def _born_by_then(self, people: set[int], scene: Scene) -> set[int]:
        return {i for i in people if not self._living.was_unborn(i, scene.last_year)}

    @staticmethod
    def _named(suspects: list[tuple[Run, dict[int, Likeness]]]) -> set[int]:
        return {i for _, meant in suspects for i, likeness in meant.items() if likeness >= Likeness.LIKE}

    def _run_together(self, run: Run) -> dict[int, Likeness]:
        """As in annielee and alee."""
        halves = (
            (word.key[:at], word.key[at:])
            for word in run.members
            if not word.kind
            for at in range(1, min(len(word.key), 20))
        )
        return {
            person_id: likeness
            for pair in halves
            if any(map(self._names.is_surname, pair))
            for person_id, likeness in self._names.like(pair).items()
            if likeness >= Likeness.LIKE
        }

    def _not_ruled_out(
        self, run: Run, meant: dict[int, Likeness], scene: Scene, channel: Channel
    ) -> dict[int, Likeness]:
        """Those whom it may still mean, given the photo's date and who else has the name."""
        readings = self._names.readings(run)
        known, namesakes = self._others.called(readings), self._names.called(readings)
        is_hers = not HER_TITLES.isdisjoint(run.titles)
        wives = {wife for one in known for wife in self._living.spouses.get(one, ()) if is_hers}
        is_theirs = self._is_of_someone_shown(run, scene)
        is_credited = _CREDITED.search(run.before) and (len(run.words) > 1 or run.has_a_title)
        is_of_today = is_credited or _speaks_of_today(run, channel)
        is_place = self._is_place(run, channel)
        is_younger = bool(_ELDER_OF.search(run.before) or _THEIR_ELDER.match(run.after))
        year = scene.last_year and scene.last_year + _OLDEST_PARENT * is_younger

        def may_mean(person_id: int, likeness: Likeness) -> bool:
            if known and person_id not in namesakes | wives:
                return False
            if person_id in scene.present:
                return likeness > Likeness.SURNAME or not (is_theirs and len(run.words) > 1)
            was_unborn = self._living.was_unborn(person_id, year)
            if likeness == Likeness.SAME:
                return not (known & scene.present or (known and was_unborn and not is_of_today))
            if likeness == Likeness.LIKE:
                return not is_theirs
            return not (is_theirs or is_place or (was_unborn and not is_of_today))

        return {person_id: likeness for person_id, likeness in meant.items() if may_mean(person_id, likeness)}

    def _is_something_else(self, run: Run, scene: Scene, channel: Channel, near: set[int]) -> bool:
        """Whether it is known not to be the name of one of the living who are `near`."""
        known = self._others.called(self._names.readings(run))
        if known & scene.present or (
            self._is_of_someone_shown(run, scene) and not self._names.fitted_by([run.words], near)
        ):
            return True
        telling = run.members[:1] if known and len(run.words) > 1 else run.members  # Tom Lee is not Ann Lee.
        if any(self._names.could_be_called(person_id, word) for person_id in near for word in telling):
            return False
        if channel == "number":
            return True
        if channel == "label":  # One letter may number it, as in P1010023, while two may be initials.
            return len("".join(run.unknown)) <= 1 and not run.has_a_title
        return bool(known or (run.is_ordinary and not run.has_a_title) or self._is_place(run, channel))

    def _is_of_someone_shown(self, run: Run, scene: Scene) -> bool:
        """As "Tom" and "Mr Day" are, of Tom Day in the photo. "Mrs Day" may be his wife."""
        is_fitting = self._others.fitted_by(self._names.readings(run), scene.present)
        return bool(is_fitting) and HER_TITLES.isdisjoint(run.titles)

    def _is_place(self, run: Run, channel: Channel) -> bool:
        """Or an institution."""
        if run.has_a_title or channel in _LABELS or all(map(is_initial, run.words)):
            return False
        if run.words[0] in ("st", "saint"):
            return True
        if run.is_possessive:
            return False
        is_building = len(run.words) > 1 and run.members[-1].kind == "places"
        return bool(
            run.stands_as_a_place
            or (is_building and (channel != "text" or _BEFORE_A_BUILDING.search(run.before)))
            or (channel == "place" and re.search(r"(?:^|[,(/>-]) ?$", run.before))
            or not self._places.isdisjoint(self._names.readings(run))
        )


def _speaks_of_today(run: Run, channel: Channel) -> bool:
    """Whether it stands for an owner, an informant or a descendant, however old the photo is."""
    return bool(channel == "credit" or _TELLING_TODAY.search(run.before) or _OF_TODAY.match(run.after))


def _places_in_use(connection: Connection) -> set[Words]:
    """Leeds and Yorkshire, if some photo or birth has the place "Leeds, Yorkshire"."""
    return {
        tuple(word.key for word in words_in(part))
        for table in (photo_fields, person_fields)
        for place in connection.scalars(select(table.c.value).where(table.c.field.like("place%")).distinct())
        for part in place.split(",")
        if not OF_SOMEONE.search(part)
    }
