"""Suggestions as records, with their reasons in plain words."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import islice
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection, select

from facefolio.arrays import Ints
from facefolio.gallery.db.rows import rows_among
from facefolio.gallery.db.tables import people
from facefolio.gallery.records.anachronisms import anachronism, years
from facefolio.gallery.records.lifetimes import Days, Life, lives_of
from facefolio.gallery.records.listing import FaceRecord, face_records
from facefolio.gallery.search.suggestions.chains import Chains
from facefolio.gallery.search.suggestions.looks import AS_ALIKE, resembled
from facefolio.gallery.search.suggestions.weighing import Against, Weighing
from facefolio.scoring.keys import among, distinct, first_highest, pair_keys

LISTED, RELATIVES_LISTED = 3, 4  # People for each face: by their weight, and as relatives of the first.

_NAMES = select(*people.c["id", "name"])
_AGAINST = {
    Against.BEFORE_BAPTISM: "The picture dates from before {name} was baptised, and no birth is recorded.",
    Against.BEFORE_BY_CAPTION: "The caption or title has a year from before {name} was born.",
    Against.A_LIFE_APART: "This picture and those of {name} date from more than a life apart.",
    Against.NEVER_MET: "{name} did not live at the same time as those who are named in this picture.",
    Against.APART: "This face was told apart from others that resemble it.",
    Against.UNMENTIONED: "The record has a name for each face of this photo, and {name} is not among them.",
    Against.UNCAPTIONED: "The caption or title lists other people as shown, and not {name}.",
    Against.UNLAID: "The caption says who stands where, and may give this face to another. Lay it first.",
    Against.SAME_SURNAME: "Someone else with the surname of {name} is said to be here, and has no face yet.",
    Against.DENIED: "The record has {name} only as absent, mistaken, or a relative of someone shown.",
    Against.NOT_BOTH: "{name} did not live at the same time as someone whom another face here seems to be.",
    Against.BESIDE: "Another face of this picture is {name}, or may be. Few are twice in one print.",
    Against.RIVAL: "Someone else has a named face that is about as alike.",
    Against.LIKE_RULED_OUT: "It is more like a face that cannot be {name}, by a decision or by its date.",
    Against.DOUBTED: "The name on that face is itself in doubt.",
    Against.MISDATED: "That face's picture dates from before {name} was born, so its name may be wrong.",
    Against.TAKEN_OFF: "The name {name} was taken off this face or photo.",
    Against.RELATIVES: "The likeness is no closer than a relative's can be, and a relative fits the dates.",
    Against.TWIN: "{name} seems to have a twin. Name one face of the twin, to tell the two apart.",
    Against.DETACHED: "Other faces are far more like this one than {name} is. They may be a relative's.",
}


@dataclass(frozen=True)
class Suggestion:
    """A known person whom a face, or a group of faces, may be."""

    person: str
    person_id: int
    face_id: int | None  # The named face that it leads to. None if the person has none.
    faces: int  # How many of their named faces it is linked with.
    sure: bool  # Safe to accept in bulk.
    likely: bool  # More likely right than wrong, by a rough estimate.
    reasons: tuple[str, ...]
    through: tuple[int, ...]  # The faces that link the two, each like the last, up to the named one.
    is_relative: bool = False  # Of the first suggestion, and fits the dates too.


@dataclass(frozen=True, kw_only=True)
class SuggestedFace(FaceRecord):
    """An unnamed face and its record, with the people it may be, best first."""

    suggestions: tuple[Suggestion, ...]
    forbidden: str | None = None  # Whom the dates keep out of them, and why.


@dataclass(frozen=True)
class SuggestedPerson:
    """How many unnamed faces have this person as their first suggestion."""

    person: str
    person_id: int
    face_id: int | None  # One of their named faces.
    sure: int
    likely: int  # Those that are likely, but not sure.


class _Pair(NamedTuple):
    person: int
    weight: float = -math.inf
    sure: bool = False
    against: int = 0
    relative_of: int | None = None


class Explainer:
    """Puts the suggestions for some faces into words."""

    def __init__(self, weighing: Weighing) -> None:
        self._weighing, self._evidence = weighing, weighing.evidence
        self._graph, self._context = weighing.evidence.graph, weighing.evidence.context
        self._chains = lru_cache(64)(partial(Chains, weighing.evidence))
        self._mentioning = lru_cache(64)(self._find_mentioning)

    def faces(self, connection: Connection, rows: Ints) -> list[SuggestedFace]:
        ids = self._graph.face_ids[rows].tolist()
        records = face_records(connection, ids)
        return [
            SuggestedFace(**vars(records[face_id]), suggestions=suggestions, forbidden=forbidden)
            for face_id, (suggestions, forbidden) in zip(ids, self.explain(connection, rows), strict=True)
            if face_id in records
        ]

    def people(self, connection: Connection, limit: int | None) -> list[SuggestedPerson]:
        best = self._weighing.promising
        likely = np.bincount(best.people[best.weights > 0])
        sure = np.bincount(best.people[best.sure], minlength=len(likely))
        ids = np.lexsort((-likely, -sure))[: np.count_nonzero(likely)][:limit].tolist()
        called = _names(connection, ids)
        return [
            SuggestedPerson(
                called[person],
                person,
                next(iter(self._ids(self._evidence.faces_of[person][:1].tolist())), None),
                int(sure[person]),
                int(likely[person] - sure[person]),
            )
            for person in ids
            if person in called
        ]

    def explain(self, connection: Connection, rows: Ints) -> list[tuple[tuple[Suggestion, ...], str | None]]:
        """For each of these rows, its suggestions, and whom the dates keep out of them."""
        listed, alike = self._listed(rows), self._weighing.born_too_late(rows)
        unanswered = (row for row in rows.tolist() if not listed[row] and self._taken(row) != Days())
        unborn = {row: self._weighing.nearest_unborn(row) for row in unanswered} | alike
        ids = {pair.person for pairs in listed.values() for pair in pairs}.union(unborn.values())
        called, lives = _names(connection, ids), lives_of(connection, ids)
        forbidden = {
            row: f"By its looks it would be {life.person}. " * (row in alike) + why
            for row, person in unborn.items()
            if (life := lives.get(person)) and (why := anachronism(self._taken(row), life))
        }
        keys, weights = resembled(self._evidence, distinct(self._graph.clusters[rows]))
        by_looks = dict(zip(keys.tolist(), weights.tolist(), strict=True))
        explained = {
            row: tuple(self._explained(row, listed[row], by_looks, called, lives, forbidden.get(row)))
            for row in rows[np.argsort(self._graph.clusters[rows])].tolist()  # A cluster shares its chains.
        }
        return [(explained[row], forbidden.get(row)) for row in rows.tolist()]

    def _listed(self, rows: Ints) -> dict[int, list[_Pair]]:
        found, listed = self._weighing.of_faces(rows, LISTED), defaultdict(list)
        columns = found.rows, found.people, found.weights, found.sure, found.against
        for row, *pair in zip(*(column.tolist() for column in columns), strict=True):
            listed[row].append(_Pair(*pair))
        first = found.where(first_highest(found.rows, found.weights))
        likely = first.where(first.weights > 0)
        places, fitting = self._weighing.fitting_relatives(likely.rows, likely.people)
        # First come those who lived longest at the same time, as a twin did and a dead infant did not.
        lives = np.stack([self._context.lives_of(side) for side in (likely.people[places], fitting)])
        order = np.argsort(lives[..., 0].max(axis=0) - lives[..., 1].min(axis=0), kind="stable")
        relatives = defaultdict(list)
        for row, relative in zip(likely.rows[places[order]].tolist(), fitting[order].tolist(), strict=True):
            relatives[row].append(relative)
        for row, theirs in relatives.items():
            pairs, whose = {pair.person: pair for pair in listed[row]}, listed[row][0].person
            for relative in sorted(theirs, key=lambda person: person not in pairs)[:RELATIVES_LISTED]:
                pairs[relative] = pairs.get(relative, _Pair(relative))._replace(relative_of=whose)
            # Relatives come before the strangers who are merely nearest.
            listed[row] = sorted(pairs.values(), key=lambda pair: pair.weight <= 0 and not pair.relative_of)
        return listed

    def _explained(
        self,
        row: int,
        pairs: list[_Pair],
        by_looks: Mapping[int, float],
        called: Mapping[int, str],
        lives: Mapping[int, Life],
        forbidden: str | None,
    ) -> Iterator[Suggestion]:
        """`by_looks` has the weight that looks alone give, by the key of a cluster and a person."""
        cluster, taken = int(self._graph.clusters[row]), self._taken(row)
        for pair in filter(lambda pair: pair.person in called, pairs):
            name, reasons, chain, linked = called[pair.person], [], [], 0
            if pair.relative_of and pair.relative_of in called:
                whose = called[pair.relative_of]
                reasons.append(f"A close relative of {whose} who fits the dates. Relatives can look alike.")
            mentioning = self._mentioning(cluster, pair.person)
            if len(self._evidence.faces_of[pair.person]):
                looks = by_looks.get(cluster << 32 | pair.person, -math.inf)
                direct = looks <= 0 and (pair is not pairs[0] or bool(mentioning))
                chains = self._chains(cluster, pair.person, direct)
                chain, linked = chains.starting_at(row), chains.linked
                reasons += self._of_looks(row, looks, name, chain, linked > 0)
            if mentioning:
                reasons += self._of_captions(row, pair.person, name, mentioning, linked > 0)
            if pair.person in lives and taken != Days() and not pair.against & Against.BEFORE_BAPTISM:
                allowed = f"The picture dates from {years(taken)}, which the dates of {name} allow."
                reasons.append(anachronism(taken, lives[pair.person]) or allowed)
            if pair.against:
                reasons += (text.format(name=name) for flag, text in _AGAINST.items() if pair.against & flag)
            if forbidden and pair is pairs[0]:
                reasons.append(forbidden)
            through = self._ids(
                chain or [*islice((other for other in mentioning.values() if other != row), LISTED)]
            )
            face_id = through[-1] if chain else None
            likely = pair.weight > 0 and pair.sure == pairs[0].sure  # Beside a sure one, no other is.
            yield Suggestion(
                name,
                pair.person,
                face_id,
                linked,
                pair.sure,
                likely,
                tuple(reasons),
                through,
                bool(pair.relative_of),
            )

    def _of_looks(self, row: int, looks: float, name: str, chain: list[int], linked: bool) -> list[str]:
        named = f"{name} (face {self._graph.face_ids[chain[-1]]})"
        context, steps = self._context, len(chain) - 1
        if (
            linked
            and context.prints[row] == context.prints[chain[-1]]
            and context.photos[row] != context.photos[chain[-1]]
        ):
            return [f"This photo is a copy of one that shows {named}."]
        way = f"By way of {steps} unnamed face{'s' * (steps > 1)}, it" if steps else "It"
        if linked:
            album = ["This picture repeats people, as an album page does."] * bool(self._graph.in_album[row])
            return [f"{way} is more like {named} than strangers are.", *album]
        if not self._graph.linkable[row]:
            return [f"A drawing, or a face that is hard to see, cannot be compared well with {named}."]
        if looks >= AS_ALIKE:
            return [f"{way} is much like {named}, as a close relative can be."]
        if looks > 0:
            return [f"{way} is somewhat like {named}. A stranger can be as alike."]
        return [f"It is no more like {named} than a stranger can be."]

    def _find_mentioning(self, cluster: int, person: int) -> dict[int, int]:
        """The prints that are said to show the person and have a face of the cluster, each with its row."""
        if not len(mentions := self._weighing.captions.faces):
            return {}
        members = self._evidence.members[cluster]
        rows = members[among(pair_keys(members, np.full(len(members), person)), mentions)]
        return dict(zip(self._context.prints[rows].tolist(), rows.tolist(), strict=True))

    def _of_captions(
        self, row: int, person: int, name: str, mentioning: Mapping[int, int], linked: bool
    ) -> Iterator[str]:
        context, own = self._context, int(self._context.prints[row])
        keys = pair_keys(np.array([own, *mentioning]), np.full(len(mentioning) + 1, person))
        is_said, is_written = (among(keys, each) for each in (context.mentions, context.caption_text.named))
        if own in mentioning:
            where = "this photo, a copy or its back" if own in self._linked_prints else "this photo"
            if is_said[0]:
                in_doubt = context.doubted[context.mentions.searchsorted(keys[0])]
                yield f"{name} is said{', with doubt,' if in_doubt else ''} to be in {where}."
            elif is_written[0]:
                yield f"The name {name} is in the caption or title of {where}."
            elif not linked:
                yield f"{name} is named on a copy of this photo."
        if count := np.count_nonzero(is_said & (keys != keys[0])):
            photos = f"{count} other photos that are" if count > 1 else "another photo that is"
            yield f"The same face seems to be in {photos} said to show {name}."

    @cached_property
    def _linked_prints(self) -> set[int]:
        return set(self._context.prints[self._context.prints != self._context.photos].tolist())

    def _taken(self, row: int) -> Days:
        return Days(*self._context.taken[row].tolist())

    def _ids(self, rows: list[int]) -> tuple[int, ...]:
        return tuple(self._graph.face_ids[rows].tolist())


def _names(connection: Connection, ids: Iterable[int]) -> dict[int, str]:
    return dict(rows_among(connection, _NAMES, people.c.id, ids))
