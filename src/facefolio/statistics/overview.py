"""How many faces fit, how their values spread, which values go together, and what to ask next."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from facefolio.arrays import Ints
from facefolio.description import codes
from facefolio.description.likelihood import Claim
from facefolio.matchers.geometry import MEASUREMENTS, norms
from facefolio.statistics import attributes
from facefolio.statistics.attributes import Attribute, FieldValue, best_question
from facefolio.statistics.events import associations

FEW = 10  # Up to this many faces are listed by id.
_MOST_DEPENDENCIES = 10
_MEASURED_CLASSES = {"chin", "nose", "eyes"}  # Estimated from measurements, so they always depend on those.
UNNAMED = 0


@dataclass(frozen=True, eq=False)
class FaceSet:
    """What is read of the faces to be summed up."""

    ids: Ints  # These three cover every face.
    photos: Ints
    people: Ints
    sample: Ints  # Places in those. The rest is known of the sample alone.
    levels: codes.Levels
    marks: Counter[str]
    fields: dict[str, list[FieldValue | None]]


@dataclass(frozen=True)
class Count:
    value: str
    faces: int


@dataclass(frozen=True)
class Spread:
    name: str
    values: tuple[Count, ...]
    other: int  # Faces whose value is unknown, or too rare to list.


@dataclass(frozen=True)
class MeasurementSpread(Spread):
    quartiles: tuple[float, ...]  # In the measurement's own unit, to the nearest level of the code.


@dataclass(frozen=True)
class Dependency:
    """Two values that occur together more often than chance would have it. Each person counts once."""

    first: str
    second: str
    observed: int
    expected: float
    residual: float  # How many standard deviations more.


@dataclass(frozen=True)
class Answer:
    text: str
    where: str  # Add this to `where` to give the answer.
    faces: int  # How many it leaves. An answer about looks leaves them all ...
    favoured: int  # ... and moves so many up. For an answer about the records, the two are equal.


@dataclass(frozen=True)
class Question:
    about: str
    text: str
    answers: tuple[Answer, ...]


@dataclass(frozen=True)
class Statistics:
    """The first four counts are exact. Where `sampled` is less than `faces`, the others are estimates."""

    faces: int
    photos: int
    people: int
    unnamed: int
    sampled: int
    marks: tuple[Count, ...] = ()
    fields: tuple[Spread, ...] = ()
    traits: tuple[Spread, ...] = ()
    measurements: tuple[MeasurementSpread, ...] = ()
    dependencies: tuple[Dependency, ...] = ()
    question: Question | None = None
    face_ids: tuple[int, ...] = ()  # Once they are few.
    best_fitting: tuple[int, ...] = ()  # After answers about looks: the few that fit them best, best first.


def summarise(found: FaceSet, settled: Collection[str], answers: Sequence[Claim] = ()) -> Statistics:
    """`settled` names what is not to be asked about, and `answers` are those given about looks."""
    total, sampled = len(found.ids), len(found.sample)
    if not total:
        return Statistics(0, 0, 0, 0, 0)
    scale = total / sampled
    fields = list(attributes.recorded_fields(found.fields))
    traits, measured = list(attributes.classed(found.levels)), list(attributes.measured(found.levels))
    # Classes are not asked about: another photo of the same person is too often classed otherwise.
    looks = attributes.measured(attributes.likely(found.levels, answers)) if answers else measured
    asked = best_question(a for a in (*fields, *looks) if a.name not in settled)
    if asked and asked.name in MEASUREMENTS:  # Its answers are counted over all the faces.
        asked = measured[MEASUREMENTS.index(asked.name)]
    related = [*fields, *(trait for trait in traits if trait.name not in _MEASURED_CLASSES), *measured]
    return Statistics(
        faces=total,
        photos=_distinct(found.photos),
        people=_distinct(found.people[found.people != UNNAMED]),
        unnamed=int(np.count_nonzero(found.people == UNNAMED)),
        sampled=sampled,
        marks=tuple(Count(mark, round(count * scale)) for mark, count in found.marks.most_common()),
        fields=tuple(Spread(*_counts(field, scale)) for field in fields),
        traits=tuple(Spread(*_counts(trait, scale)) for trait in traits),
        measurements=tuple(
            MeasurementSpread(*_counts(attribute, scale), _quartiles(place, found.levels))
            for place, attribute in enumerate(measured)
        ),
        dependencies=tuple(_dependencies(related, found.people[found.sample]))[:_MOST_DEPENDENCIES],
        question=_question(asked, total) if asked else None,
        face_ids=tuple(found.ids.tolist()) if total <= FEW else (),
    )


def _distinct(ids: Ints) -> int:
    return int(np.count_nonzero(np.diff(np.sort(ids), prepend=-1)))


def _counts(attribute: Attribute, scale: float) -> tuple[str, tuple[Count, ...], int]:
    other, *counts = np.rint(scale * np.bincount(attribute.held + 1, minlength=len(attribute.values) + 1))
    values = (Count(value.label, int(count)) for value, count in zip(attribute.values, counts, strict=True))
    return attribute.name, tuple(values), int(other)


def _quartiles(measurement: int, levels: codes.Levels) -> tuple[float, ...]:
    known = levels[levels[:, measurement] != codes.UNKNOWN, measurement]
    deviations = np.quantile(codes.DEVIATIONS[known], [0.25, 0.5, 0.75]) if len(known) else np.zeros(0)
    return tuple((norms().mean[measurement] + norms().spread[measurement] * deviations).round(3).tolist())


def _dependencies(related: Sequence[Attribute], people: Ints) -> Iterator[Dependency]:
    """The strongest pair of values for each pair of attributes that depend on each other."""
    once = people == UNNAMED
    once[np.unique(people, return_index=True)[1]] = True
    found = associations(np.stack([attribute.held[once] for attribute in related], axis=1))
    strongest = {(cell.first.attribute, cell.second.attribute): cell for cell in reversed(found)}

    def order(pair: tuple[int, int]) -> tuple[bool, float]:
        """Measurements depend on each other in any gallery, so what the records show comes first."""
        return related[pair[0]].name in MEASUREMENTS, -strongest[pair].residual

    def said(attribute: int, value: int) -> str:
        held = related[attribute].values[value]
        return held.label if related[attribute].name in MEASUREMENTS else held.where

    for cell in (strongest[pair] for pair in sorted(strongest, key=order)):
        if cell.residual > 0:
            figures = cell.observed, round(cell.expected, 1), round(cell.residual, 1)
            yield Dependency(said(*cell.first), said(*cell.second), *figures)


def _question(attribute: Attribute, total: int) -> Question:
    about_looks = attribute.name in MEASUREMENTS
    favoured = (round(total * float(value.kept.mean())) for value in attribute.values)
    answers = [
        Answer(value.label, value.where, total if about_looks else count, count)
        for value, count in zip(attribute.values, favoured, strict=True)
    ]
    if about_looks:
        text = "Which is nearest: {}, {} or {}?".format(*(answer.text for answer in answers))
    else:
        text = f"What should the record give as {attribute.name}?"
    return Question(attribute.name, text, tuple(answers))
