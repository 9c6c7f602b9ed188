"""Which of the gallery's people a tree's people are. Where there is doubt, nobody is linked."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple, TypeVar

from facefolio.gallery.exchange.gedcom import TreePerson
from facefolio.gallery.exchange.tree_records import Known, TreeRecord
from facefolio.gallery.names.name_words import GENERATION, is_placeholder, is_short_for, plain_forms
from facefolio.gallery.records.dates import parse_date
from facefolio.gallery.records.fields import PERSON_FIELDS
from facefolio.gallery.records.namesakes import SLIP, LifeDates, life_in_name
from facefolio.gallery.records.text import is_gap, is_name, plain, words_of

T = TypeVar("T")
Someone = TypeVar("Someone", TreePerson, Known)
Key = TypeVar("Key", bound=Hashable)

MOST_NAMESAKES = 200  # A name that more people share leaves doubt, whatever the dates.

_ALIKE = 0.7  # Two spellings of a word share this much.
_SUFFIX = re.compile(rf",? {GENERATION}$")
_YEARS = re.compile(r",? \(?(?:[bd]\. ?|ca?\. ?)?\d{4}\b.*")
_is_placeholder = lru_cache(maxsize=2**16)(is_placeholder)
_span = lru_cache(maxsize=2**16)(parse_date)
_life_in_name = lru_cache(maxsize=2**16)(life_in_name)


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
        self._earlier = {
            key: r
            for key, r in self._earlier.items()
            if r.tree in self._same_tree or not _is_placeholder(r.name)
        }
        self._by_record(lambda r: [(r.life, r.family)] if r.family else [])
        self._keeps_ids = self._are_ids_kept()
        self._by_record(lambda r: [(r.xref, r.life, r.family)] if self._is_telling(r) else [])
        self._by_relatives()
        if self._same_tree:
            self._by_changed_record(pictured)
        self._by_name(pictured)
        self._by_relatives()

    def doubts(self) -> Iterator[tuple[TreePerson, list[Known]]]:
        """Whom else in the gallery each of the tree's people may be."""
        index: dict[Hashable, dict[Known, None]] = defaultdict(dict)
        for one in self._free_known():
            families = [r.family for r in one.records if r.family and r.tree in self._same_tree]
            for key in (*_loose_keys(one.names), *families, *(uid for r in one.records for uid in r.uids)):
                if len(index[key]) < MOST_NAMESAKES:
                    index[key][one] = None
        by_birth = _grouped(
            (key, (first, one))
            for one in self._free_known()
            for first, key in _births(one.names, _dates(one)[0])
        )
        for person, record in self._records.items() if index else ():
            match = self.matches.get(person)
            given = person.name.split()[0]
            married = [
                f"{given} {_surname(other.name)}"
                for kind, other in person.relatives
                if kind == "spouse" and not person.is_man
            ]
            keys = *_loose_keys([person.name, *person.aliases, *married]), record.family, *record.uids
            shortened = [  # Wm. Day and William Day, born in one year.
                one
                for ours, key in _births([person.name, *person.aliases], record.born)
                for theirs, one in by_birth.get(key, [])[:MOST_NAMESAKES]
                if is_short_for(ours, theirs) or is_short_for(theirs, ours)
            ]
            alike = [
                one
                for one in dict.fromkeys([*(one for key in keys for one in index.get(key, ())), *shortened])
                # Two people of trees are offered once; a namesake from the photos until it is settled.
                if (
                    self._was_merged(one, person)
                    if match and one.records
                    else not _are_apart(record, _dates(one), SLIP)
                )
            ]
            if alike:
                yield person, alike

    def _was_merged(self, one: Known, person: TreePerson) -> bool:
        """Whether the tree may have made the two one: it now lacks `one`, and `person` has their place."""
        if (before := self._record_before(one)) is None:
            return False
        now = self._records[person]
        family = {
            (kind, self.matches[other].known) for kind, other in person.relatives if other in self.matches
        }
        has_their_place = not family.isdisjoint(one.relatives) and not _are_apart(now, _dates(one), 0)
        return not {*before.uids}.isdisjoint(now.uids) or (
            has_their_place and _is_corrected(now.name, before.name)
        )

    def _is_telling(self, record: TreeRecord) -> bool:
        """Any tree may have an @I1@ called John Smith, and a new numbering gives his id to a namesake."""
        return self._keeps_ids and bool(record.family or record.born or record.died or self._same_tree)

    def _are_ids_kept(self) -> bool:
        """Whether most of those whom name and dates tell apart have their id still, and none another's."""
        earlier = [r for one in self._known.values() for r in one.records if r.tree in self._same_tree]
        ours = _grouped((r.life, r.xref) for r in self._records.values() if not _is_placeholder(r.name))
        theirs = _grouped((r.life, r.xref) for r in earlier)
        now = {life: xrefs[0] for life, xrefs in ours.items() if len(xrefs) == 1 and life in theirs}
        moved = {xref for life, xref in now.items() if xref not in theirs[life]}
        return 2 * len(moved) <= len(now) and moved.isdisjoint(r.xref for r in earlier)

    def _earlier_exports(self) -> set[int]:
        """The earlier imports that share most of their named people with this file, or it with them."""

        def keys(r: TreeRecord) -> list[Hashable]:
            return [
                *r.uids,
                (r.xref, r.name),
                *((r.name, said) for said in (r.born, r.died, r.family) if said),
            ]

        def named(records: Iterable[TreeRecord]) -> list[TreeRecord]:
            return [record for record in records if record.uids or not _is_placeholder(record.name)]

        def shape(records: Iterable[TreeRecord]) -> Counter[Hashable]:
            return Counter((r.life, r.family) for r in records)

        ours = named(self._records.values())
        here = {key for record in ours for key in keys(record)}
        called = Counter(record.name for record in self._records.values())
        trees = _grouped((r.tree, r) for one in self._known.values() for r in one.records)
        same, nameless = set(), set()
        for tree, records in trees.items():
            if not (earlier := named(records)):
                nameless.add(tree)
            fewer, more = sorted((len(earlier), len(ours)))
            shared = sum(not here.isdisjoint(keys(record)) for record in earlier)
            # Names alone say less, and placeholders only tip the balance.
            namesakes, with_placeholders = (
                (Counter(r.name for r in some) & called).total() for some in (earlier, records)
            )
            if 2 * shared > fewer or 2 * namesakes + (with_placeholders > namesakes) > max(more, 4):
                same.add(tree)
        # An import may have added nobody but the living, who have only placeholders.
        return same | {
            tree for tree in nameless if same or shape(trees[tree]) == shape(self._records.values())
        }

    def _by_changed_record(self, pictured: Mapping[TreePerson, set[int]]) -> None:
        """Of those who are left over from an earlier export, one thing may have been corrected."""
        self._earlier = {key: r for key, r in self._earlier.items() if r.tree in self._same_tree}
        self._by_record(lambda r: [r.life] if r.born or r.died or not r.family else [])
        self._by_record(lambda r: [(r.name, r.family)] if r.family else [])
        self._by_record(
            lambda r: [(r.born, r.died, r.family or _surname(r.name))] if r.born or r.died else [], alike=True
        )
        self._by_relatives()
        self._by_record(lambda r: [(r.xref, r.born, r.died)] if r.born or r.died else [], alike=True)
        if self._keeps_ids:
            self._by_record(lambda r: [(r.xref, r.name)], near=True)
            self._by_record(lambda r: [(r.xref, r.family)] if r.family else [], near=True, alike=True)
        self._by_relatives()
        self._by_order(pictured)

    def _by_order(self, pictured: Mapping[TreePerson, set[int]]) -> None:
        """Nothing but their pictures or their order tells two children called "Living Lee" apart."""
        theirs = _grouped(((r.life, r.family), entry) for entry, r in self._earlier.items())
        ours = _grouped(((r.life, r.family), person) for person, r in self._records.items() if theirs)
        for key, alike in ours.items():
            entries = [entry for entry in theirs.get(key, ()) if entry in self._earlier]
            people = [person for person in alike if person not in self.matches]
            shown = {
                p: [entry for entry in entries if entry[0].id in pictured[p]] for p in people if p in pictured
            }
            pairs = dict(_sole_pairs(shown))
            people, paired = [person for person in people if person not in pairs], set(pairs.values())
            left = [entry for entry in entries if entry not in paired]
            if len(left) != len(people) or any(person.pictures for person in people):
                left = [entry for entry in left if not entry[0].has_photos]
            for person, entry in (*pairs.items(), *zip(people, left, strict=False)):
                if person not in self.matches and entry in self._earlier:
                    self._take(person, entry[0], self._earlier[entry])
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
            if _is_named_after(now, before) and key not in now.uids:
                continue
            if not alike or _is_corrected(now.name, before.name):
                self._take(person, found[0][0], before)

    def _by_relatives(self, start: Iterable[TreePerson] | None = None) -> None:
        """The one parent, sibling, spouse or child of someone matched who can be the same person."""
        waiting = list(self.matches if start is None else start)
        for person in waiting:  # The list grows as it is read.
            known = self.matches[person].known
            ours, theirs = person.relatives, known.relatives
            if any(kind == "sibling" for kind, _ in (*ours, *theirs)):  # The other may have their parents.
                ours, theirs = _with_siblings(person), _with_siblings(known)
            ours = [(kind, other) for kind, other in ours if other not in self.matches]
            theirs = [(kind, one) for kind, one in theirs if one not in self._taken]
            if len(ours) * len(theirs) > MOST_NAMESAKES**2:
                continue
            # Mary and Mark must first find themselves.
            for fits in (self._has_same_id, self._may_be, self._is_respelled):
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

    def _has_same_id(self, person: TreePerson, one: Known, _kind: str) -> bool:
        """One export has "Living Lee", where another of the same tree has her name."""
        now = self._records[person]
        return bool(self._same_tree and self._keeps_ids) and any(
            r.xref == now.xref and not _are_apart(now, _dates(one), 0)
            for r in one.records
            if _lacks_given_name(now.name) or _lacks_given_name(r.name)
        )

    def _is_respelled(self, person: TreePerson, one: Known, _kind: str) -> bool:
        """Tom Gray is now Thomas Grey, or his wife has her own surname."""
        now, before = self._records[person], self._record_before(one)
        if before is None or not is_name(before.name) or _are_apart(now, (before.born, before.died), 0):
            return False
        if _are_alike(_surname(now.name), _surname(before.name)):
            return _is_corrected(now.name, before.name) or (
                _lacks_given_name(now.name) and not one.has_photos
            )
        has_given_name = words_of(now.name).split()[:1] == words_of(before.name).split()[:1]
        return (
            has_given_name
            and not _lacks_given_name(now.name)
            and now.born == before.born
            and bool(now.born or not one.has_photos)
        )

    def _may_be(self, person: TreePerson, one: Known, kind: str) -> bool:
        """For two who have the same place in a family."""
        now = self._records[person]
        if (before := self._record_before(one)) is None:
            return _spelling(now.name) in map(_spelling, one.names) and not (
                _is_placeholder(now.name) or _has_only_a_surname(person) or _are_apart(now, _dates(one), 0)
            )
        if _is_named_after(now, before):
            return False
        fewer, more = sorted((words_of(r.name).split() for r in (now, before)), key=len)
        is_longer = fewer[:1] == more[:1] and set(fewer) <= set(more)  # A middle name may have been added.
        has_surname = len(fewer) < 2 or _surname(now.name) == _surname(before.name)
        # With quite another given name a child may be a twin, and no face may get another man's name.
        is_adult = has_surname and kind in ("parent", "spouse")
        is_retyped = is_adult and self._keeps_ids and now.xref == before.xref and not one.has_photos
        if is_longer or is_retyped:
            return not _are_apart(now, (before.born, before.died), SLIP)
        is_telling = now.born and (now.died or is_adult)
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


def _sole_pairs(possible: Mapping[TreePerson, list[Key]]) -> Iterator[tuple[TreePerson, Key]]:
    wanted = Counter(one for found in possible.values() for one in found)
    return ((person, found[0]) for person, found in possible.items() if len(found) == 1 == wanted[found[0]])


def _spelling(name: str) -> tuple[str, ...]:
    """'Lee, Al, Jr.' is 'Al LEE Jr (1840-1912)'. An accent tells two people apart."""
    if " " not in (bare := _SUFFIX.sub("", name := plain(_life_in_name(name)[0]))):
        bare = name  # Wang, Jun
    return tuple(re.findall(r"[^\s.,]+", " ".join([*bare.split(",", 1)[::-1], name[len(bare) :]])))


def _spellings(called: Iterable[str]) -> set[tuple[str, ...]]:
    """Of the names that say enough: a first name alone does not."""
    return {words for name in called if len(words := _spelling(name)) > 1 and not _is_placeholder(name)}


def _loose_keys(called: Iterable[str]) -> Iterator[tuple[str, str]]:
    """The first and the last word of each name, without accents or years."""
    for name in called:
        words = words_of(" ".join(_spelling(_SUFFIX.sub("", _YEARS.sub("", name))))).split()
        if words and not (_lacks_given_name(name) or is_gap(words[-1])):
            yield words[0], words[-1]


def _births(called: Iterable[str], born: str) -> Iterator[tuple[str, Hashable]]:
    """Each given name, with its surname and the year of birth."""
    for year in re.findall(r"\d{4}", born)[:1]:
        yield from ((first, (last, year)) for first, last in _loose_keys(called))


def _surname(name: str) -> str:
    return words_of(_SUFFIX.sub("", name).rpartition(" ")[2]).strip()


def _are_alike(a: str, b: str) -> bool:
    return SequenceMatcher(None, a, b).ratio() >= _ALIKE


def _is_corrected(name: str, old: str) -> bool:
    """Whether one name can be the other put right. A surname in common is not enough: a sister has that."""
    new, before = words_of(name).split(), words_of(old).split()
    a, b = "".join(new[:1]), "".join(before[:1])
    is_respelled = _are_alike(a, b) or is_short_for(a, b) or is_short_for(b, a)
    return is_respelled or _lacks_given_name(old) or set(before) <= set(new) or set(new) <= set(before)


def _lacks_given_name(name: str) -> bool:
    return _is_placeholder(name) and (not is_name(name) or _is_placeholder(name.split()[0]))


def _has_only_a_surname(person: TreePerson) -> bool:
    return any(words_of(person.name).strip() == _surname(other.name) for _, other in person.relatives)


def _is_named_after(now: TreeRecord, before: TreeRecord) -> bool:
    """A child was often given the name of one who had died."""
    return any(
        (born := _span(a.born)) and (died := _span(b.died)) and 0 < born.first - died.last < 4 * SLIP
        for a, b in ((now, before), (before, now))
        if a.born != b.born and a.died != b.died
    )


def _with_siblings(person: Someone) -> list[tuple[str, Someone]]:
    parents = (parent for kind, parent in person.relatives if kind == "parent")
    by_parents = [("sibling", one) for parent in parents for kind, one in parent.relatives if kind == "child"]
    return list(dict.fromkeys(person.relatives + by_parents))


def _have_other_parents(person: TreePerson, one: Known) -> bool:
    """Cousins are often given one name, and in one year."""
    ours = set(_loose_keys(other.name for kind, other in person.relatives if kind == "parent"))
    theirs = set(
        _loose_keys(name for kind, other in one.relatives if kind == "parent" for name in other.names)
    )
    return bool(ours and theirs) and ours.isdisjoint(theirs)


def _dates(one: Known) -> list[str]:
    in_name = _life_in_name(one.names[0])[1]
    return [one.fields.get(name, (in_name.get(name, ""), None))[0] for name in PERSON_FIELDS]


def _are_apart(record: TreeRecord, dates: Iterable[str], slack: int) -> bool:
    return LifeDates.of(record.born, record.died).differs(LifeDates.of(*dates), slack)


def _dates_agree(record: TreeRecord, one: Known) -> bool:
    return LifeDates.of(record.born, record.died).agrees(LifeDates.of(*_dates(one)))
