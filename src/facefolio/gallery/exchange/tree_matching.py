"""Which of the gallery's people a tree's people are. Where there is doubt, nobody is linked."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple, TypeVar

from facefolio.gallery.exchange.gedcom import TreePerson
from facefolio.gallery.exchange.tree_records import Known, TreeRecord
from facefolio.gallery.records.dates import Span, parse_date
from facefolio.gallery.records.fields import PERSON_FIELDS
from facefolio.gallery.records.name_words import GENERATION, is_short_for, plain_forms
from facefolio.gallery.records.text import is_name, plain, words_of

T = TypeVar("T")
Key = TypeVar("Key", bound=Hashable)

YEAR = 366  # Days.
ROUGH = 11 * YEAR  # The span of "about 1840".
SLIP = 5 * YEAR  # Two records of one person may be this far apart.
MOST_NAMESAKES = 200  # A name that more people share leaves doubt, whatever the dates.

_ALIKE = 0.7  # Two spellings of a word share this much.
_SUFFIX = re.compile(rf",? {GENERATION}$")
_STAND_INS = {"baby", "infant", "child", "son", "daughter", "boy", "girl", "living", "private"}
_span = lru_cache(maxsize=2**16)(parse_date)


class PersonMatch(NamedTuple):
    known: Known
    record: TreeRecord | None  # The earlier state of the same record, if that is how they were found.
    why: str = ""  # Otherwise.


class TreeMatcher:
    """Matches by the surest evidence first. Each test must fit just one person on either side.

    `pictured` holds, for a tree's person, whoever is already known in the pictures that are linked to them.
    """

    def __init__(
        self,
        records: Mapping[TreePerson, TreeRecord],
        known: Mapping[int, Known],
        pictured: Mapping[TreePerson, set[int]],
    ) -> None:
        self.matches: dict[TreePerson, PersonMatch] = {}
        self._records, self._known = records, known
        self._taken: set[Known] = set()
        # The records of earlier imports that are still free. Merged people have several.
        self._earlier = {(one, r.sheet_id): r for one in known.values() for r in one.records}
        self._same_tree: set[int] = set()
        self._by_record(lambda r: r.uids)
        self._same_tree = self._earlier_exports()
        self._by_record(lambda r: [(r.xref, r.life, r.family)] if self._is_telling(r) else [])
        self._by_record(lambda r: [(r.life, r.family)] if r.family else [])
        self._by_relatives()
        if self._same_tree:
            self._by_changed_record()
        self._by_name(pictured)
        self._by_relatives()

    def doubts(self) -> Iterator[tuple[TreePerson, list[Known]]]:
        """Whom else in the gallery each of the tree's people may be."""
        index: dict[Hashable, dict[Known, None]] = defaultdict(dict)
        for one in self._free_known():
            families = [r.family for r in one.records if r.family and r.tree in self._same_tree]
            for key in (*_loose_keys(one.names), *families):
                if len(index[key]) < MOST_NAMESAKES:
                    index[key][one] = None
        for person, record in self._records.items() if index else ():
            match = self.matches.get(person)
            given = person.name.split()[0]
            married = [
                f"{given} {_surname(other.name)}"
                for kind, other in person.relatives
                if kind == "spouse" and not person.is_man
            ]
            keys = *_loose_keys([person.name, *person.aliases, *married]), record.family
            alike = [
                one
                for one in dict.fromkeys(one for key in keys for one in index.get(key, ()))
                # Two people of trees are offered once; a namesake from the photos until it is settled.
                if not (match and one.records) and not _are_apart(record, _dates(one), SLIP)
            ]
            if alike:
                yield person, alike

    def _is_telling(self, record: TreeRecord) -> bool:
        """Any tree may have an @I1@ who is called John Smith."""
        return bool(record.family or record.born or record.died or self._same_tree)

    def _earlier_exports(self) -> set[int]:
        """The earlier imports that share most of their people with this file, or this file with them."""

        def keys(r: TreeRecord) -> list[Hashable]:
            return [
                *r.uids,
                (r.xref, r.name),
                *((r.name, said) for said in (r.born, r.died, r.family) if said),
            ]

        here = {key for record in self._records.values() for key in keys(record)}
        called = Counter(record.name for record in self._records.values())
        same = set()
        for tree, earlier in _grouped(
            (r.tree, r) for one in self._known.values() for r in one.records
        ).items():
            fewer, more = sorted((len(earlier), len(self._records)))
            shared = sum(not here.isdisjoint(keys(record)) for record in earlier)
            namesakes = (Counter(record.name for record in earlier) & called).total()
            if 2 * shared > fewer or 2 * namesakes > max(more, 4):  # Names alone say less.
                same.add(tree)
        return same

    def _by_changed_record(self) -> None:
        """Of those who are left over from an earlier export, one thing may have been corrected."""
        self._earlier = {key: r for key, r in self._earlier.items() if r.tree in self._same_tree}
        self._by_record(lambda r: [r.life] if r.born or r.died or not r.family else [])
        self._by_record(lambda r: [(r.name, r.family)] if r.family else [])
        self._by_record(
            lambda r: [(r.born, r.died, r.family or _surname(r.name))] if r.born or r.died else [], alike=True
        )
        self._by_relatives()
        self._by_record(lambda r: [(r.xref, r.name)], near=True)
        self._by_record(lambda r: [(r.xref, r.born, r.died)] if r.born or r.died else [], alike=True)
        self._by_record(lambda r: [(r.xref, r.family)] if r.family else [], near=True, alike=True)
        self._by_relatives()
        # Nothing but their order tells two infants called "Son" apart.
        twins = _grouped(
            ((r.life, r.family), key) for key, r in reversed(self._earlier.items()) if not key[0].has_photos
        )
        for person in self._free_people():
            waiting = twins.get((self._records[person].life, self._records[person].family), [])
            while waiting and waiting[-1] not in self._earlier:
                waiting.pop()
            if waiting:
                self._take(person, waiting[-1][0], self._earlier[waiting[-1]])
                self._by_relatives([person])

    def _by_record(
        self, keys_of: Callable[[TreeRecord], Iterable[Hashable]], near: bool = False, alike: bool = False
    ) -> None:
        theirs = _grouped((key, entry) for entry, record in self._earlier.items() for key in keys_of(record))
        ours = _grouped((key, p) for p in self._free_people() if theirs for key in keys_of(self._records[p]))
        for key, (person, *others) in ours.items():
            if others or len(found := theirs.get(key, [])) != 1 or person in self.matches:
                continue
            now, before = self._records[person], self._earlier.get(found[0])
            if before is None or (near and _are_apart(now, (before.born, before.died), SLIP)):
                continue
            if not alike or _is_corrected(now.name, before.name):
                self._take(person, found[0][0], before)

    def _by_relatives(self, start: Iterable[TreePerson] | None = None) -> None:
        """The one parent, spouse or child of someone matched who can be the same person."""
        waiting = list(self.matches if start is None else start)
        for person in waiting:  # The list grows as it is read.
            ours = [(kind, other) for kind, other in person.relatives if other not in self.matches]
            theirs = [(k, one) for k, one in self.matches[person].known.relatives if one not in self._taken]
            if len(ours) * len(theirs) > MOST_NAMESAKES**2:
                continue
            for fits in (self._may_be, self._is_respelled):  # Mary and Mark must first find themselves.
                possible = {
                    other: [
                        one
                        for k, one in theirs
                        if k == kind and one not in self._taken and fits(other, one, kind)
                    ]
                    for kind, other in ours
                    if other not in self.matches
                }
                for other, one in _sole_pairs(possible):
                    self._take(
                        other, one, self._record_before(one), f"the name, as a relative of {person.name}"
                    )
                    waiting.append(other)

    def _is_respelled(self, person: TreePerson, one: Known, _kind: str) -> bool:
        """Tom Gray is now Thomas Grey, or his wife has her own surname."""
        now, before = self._records[person], self._record_before(one)
        if before is None or not is_name(before.name) or _are_apart(now, (before.born, before.died), 0):
            return False
        if _are_alike(_surname(now.name), _surname(before.name)):
            return _is_corrected(now.name, before.name)
        has_given_name = words_of(now.name).split()[:1] == words_of(before.name).split()[:1]
        return has_given_name and now.born == before.born and bool(now.born or not one.has_photos)

    def _may_be(self, person: TreePerson, one: Known, kind: str) -> bool:
        """For two who have the same place in a family."""
        now = self._records[person]
        if (before := self._record_before(one)) is None:
            is_called = is_name(now.name) and _spelling(now.name) in map(_spelling, one.names)
            return is_called and not _are_apart(now, _dates(one), 0)
        fewer, more = sorted((words_of(r.name).split() for r in (now, before)), key=len)
        is_longer = fewer[:1] == more[:1] and set(fewer) <= set(more)  # A middle name may have been added.
        has_surname = len(fewer) < 2 or _surname(now.name) == _surname(before.name)
        # With quite another given name a child may be a twin, and no face may get another man's name.
        is_retyped = has_surname and kind != "child" and now.xref == before.xref and not one.has_photos
        if is_longer or is_retyped:
            return not _are_apart(now, (before.born, before.died), SLIP)
        is_telling = now.born and (now.died or (has_surname and kind != "child"))
        return bool(is_telling) and (now.born, now.died) == (before.born, before.died)

    def _record_before(self, one: Known) -> TreeRecord | None:
        return next((record for record in one.records if record.tree in self._same_tree), None)

    def _by_name(self, pictured: Mapping[TreePerson, set[int]]) -> None:
        """Namesakes who share a picture, or whose dates agree."""
        index = _grouped((spelling, one) for one in self._free_known() for spelling in _spellings(one.names))
        possible: dict[TreePerson, list[Known]] = {}
        for person in self._free_people() if index else ():
            called = person.name, _SUFFIX.sub("", person.name), *plain_forms(person.name), *person.aliases
            namesakes = [index.get(spelling, []) for spelling in _spellings(called)]
            if sum(map(len, namesakes)) <= MOST_NAMESAKES:
                possible[person] = [
                    one
                    for one in dict.fromkeys(one for some in namesakes for one in some)
                    if not _are_apart(self._records[person], _dates(one), 0)
                ]
        together = {p: [one for one in possible.get(p, ()) if one.id in ids] for p, ids in pictured.items()}
        for person, one in _sole_pairs(together):
            self._take(person, one, None, "the name, in a linked picture")
        for person, one in _sole_pairs(possible):
            if (
                one not in self._taken
                and _dates_agree(self._records[person], one)
                and not _have_other_parents(person, one)
            ):
                self._take(person, one, None, "name and dates")

    def _take(self, person: TreePerson, one: Known, record: TreeRecord | None, why: str = "") -> None:
        self.matches[person] = PersonMatch(one, record, why)
        self._taken.add(one)
        if record:
            self._earlier.pop((one, record.sheet_id), None)

    def _free_people(self) -> Iterator[TreePerson]:
        return (person for person in self._records if person not in self.matches)

    def _free_known(self) -> Iterator[Known]:
        return (one for one in self._known.values() if one not in self._taken)


def _grouped(pairs: Iterable[tuple[Key, T]]) -> dict[Key, list[T]]:
    groups: dict[Key, list[T]] = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return groups


def _sole_pairs(possible: Mapping[TreePerson, list[Known]]) -> Iterator[tuple[TreePerson, Known]]:
    wanted = Counter(one for found in possible.values() for one in found)
    return ((person, found[0]) for person, found in possible.items() if len(found) == 1 == wanted[found[0]])


def _spelling(name: str) -> tuple[str, ...]:
    """'Lee, Al, Jr.' is 'Al LEE Jr'. An accent tells two people apart."""
    if " " not in (bare := _SUFFIX.sub("", name := plain(name))):
        bare = name  # Wang, Jun
    return tuple(re.findall(r"[^\s.,]+", " ".join([*bare.split(",", 1)[::-1], name[len(bare) :]])))


def _spellings(called: Iterable[str]) -> set[tuple[str, ...]]:
    """Of the names that say enough: a first name alone does not."""
    return {words for name in called if len(words := _spelling(name)) > 1 and is_name(name)}


def _loose_keys(called: Iterable[str]) -> Iterator[Hashable]:
    """The first and the last word of each name, without accents."""
    for name in filter(is_name, called):
        if words := words_of(" ".join(_spelling(_SUFFIX.sub("", name)))).split():
            yield words[0], words[-1]


def _surname(name: str) -> str:
    return words_of(_SUFFIX.sub("", name).rpartition(" ")[2]).strip()


def _are_alike(a: str, b: str) -> bool:
    return SequenceMatcher(None, a, b).ratio() >= _ALIKE


def _is_corrected(name: str, old: str) -> bool:
    """Whether one name can be the other put right. A surname in common is not enough: a sister has that."""
    new, before = words_of(name).split(), words_of(old).split()
    a, b = "".join(new[:1]), "".join(before[:1])
    is_respelled = _are_alike(a, b) or is_short_for(a, b) or is_short_for(b, a)
    was_unnamed = not is_name(old) or b in _STAND_INS
    return is_respelled or was_unnamed or set(before) <= set(new) or set(new) <= set(before)


def _have_other_parents(person: TreePerson, one: Known) -> bool:
    """Cousins are often given one name, and in one year."""
    ours = set(_loose_keys(other.name for kind, other in person.relatives if kind == "parent"))
    theirs = set(
        _loose_keys(name for kind, other in one.relatives if kind == "parent" for name in other.names)
    )
    return bool(ours and theirs) and ours.isdisjoint(theirs)


def _dates(one: Known) -> list[str]:
    return [one.fields.get(name, ("", None))[0] for name in PERSON_FIELDS]


def _pairs(record: TreeRecord, dates: Iterable[str]) -> Iterator[tuple[Span, Span]]:
    for ours, theirs in zip((record.born, record.died), dates, strict=True):
        if (a := _span(ours)) and (b := _span(theirs)):
            yield a, b


def _are_apart(record: TreeRecord, dates: Iterable[str], slack: int) -> bool:
    """Whether a birth and a death rule out that the record is of the same person."""
    born, died = dates
    lives = (record.born, died), (born, record.died)
    return any(
        max(a.first - b.last, b.first - a.last) > slack for a, b in _pairs(record, (born, died))
    ) or any(
        (start := _span(birth)) and (end := _span(death)) and start.first - end.last > slack
        for birth, death in lives
    )


def _dates_agree(record: TreeRecord, one: Known) -> bool:
    """One date is known to the year on one side, and at least roughly on the other; or both say the same."""
    for a, b in _pairs(record, _dates(one)):
        narrow, wide = sorted(span.last - span.first for span in (a, b))
        if wide <= ROUGH and (narrow <= YEAR or a == b):
            return True
    return False
