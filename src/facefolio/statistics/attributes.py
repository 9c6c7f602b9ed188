"""Anything known of a set of faces, cut into a few values that can be counted and asked about."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import NamedTuple

import numpy as np

from facefolio.arrays import Bools, Floats, Ints
from facefolio.description import codes
from facefolio.description.likelihood import THIRD, Claim, evidence_table
from facefolio.description.meaning import PREFER, parse_description
from facefolio.description.vocabulary import plain_phrase
from facefolio.matchers.geometry import MEASUREMENTS, TRAITS

_MOST_VALUES = 10
_STILL_LIKELY = 2.0  # Nats: a seventh as likely as the best.
_YEARS = (1, 5, 10, 25, 50, 100, 1000)
_THIRD_OF_LEVEL = np.append(np.digitize(codes.DEVIATIONS, [-THIRD, THIRD]), -1).astype(np.int8)


@dataclass(frozen=True, eq=False)
class Value:
    label: str
    where: str  # The filter that keeps the faces with this value, or for a measurement moves them up.
    kept: Bools  # (n,): the faces that do not contradict it.
    chance: float  # That this is the answer, and that it keeps the face sought.


@dataclass(frozen=True, eq=False)
class Attribute:
    name: str
    values: Sequence[Value]
    held: Ints  # (n,): each face's place in `values`; -1 if it is unknown or too rare to list.


class FieldValue(NamedTuple):
    """A free field's value as typed, and in the forms that filters see."""

    value: str
    words: str
    first_day: int | None
    last_day: int | None
    number: float | None


def thirds(levels: codes.Levels) -> Ints:
    """(n, measurements): 0 for low, 1 for average, 2 for high and -1 for unknown."""
    return _THIRD_OF_LEVEL[levels[:, : len(MEASUREMENTS)]]


def measured(levels: codes.Levels) -> Iterator[Attribute]:
    """Answers about a measurement overlap, since whoever answers saw the face on another day."""
    for name, level, held in zip(MEASUREMENTS, levels.T, thirds(levels).T, strict=False):
        values = []
        for phrase, claim in _answers(name).items():
            kept = claim.fitting[level]
            values.append(
                Value(phrase, f"{PREFER}={phrase}", kept, float(np.mean(claim.likelihood[level] * kept)))
            )
        yield Attribute(name, values, held)


def likely(levels: codes.Levels, claims: Sequence[Claim]) -> codes.Levels:
    """The faces that fit the answers so far nearly as well as the best, which the next one should split."""
    fit = evidence_table(claims)[np.arange(levels.shape[1]), levels].sum(axis=1)
    return levels.compress(fit >= fit.max() - _STILL_LIKELY, axis=0)


@cache
def _answers(measurement: str) -> dict[str, Claim]:
    phrases = (plain_phrase(measurement, direction) for direction in (-1, 0, 1))
    return {phrase: parse_description(phrase).claims[0] for phrase in phrases}


def classed(levels: codes.Levels) -> Iterator[Attribute]:
    for (name, allowed), level in zip(TRAITS.items(), levels.T[len(MEASUREMENTS) :], strict=True):
        held = np.where(level == codes.UNKNOWN, -1, level.astype(int))
        yield _exact(name, allowed, held, [held == place for place in range(len(allowed))])


def recorded(name: str, entries: Sequence[FieldValue | None]) -> Attribute:
    """A free field: dates by period, many numbers by range, and anything else by its commonest values."""
    known = [entry for entry in entries if entry]
    if 2 * sum(entry.first_day is not None for entry in known) > len(known) and not _has_plain_numbers(known):
        return _by_period(name, entries)
    if len({entry.number for entry in known} - {None}) > _MOST_VALUES:
        return _by_range(name, np.array([entry and entry.number for entry in entries], float))
    # Two dots would be read as a range.
    common = Counter(entry.words for entry in known if entry.words.strip() and ".." not in entry.value)
    places = {words: place for place, (words, _) in enumerate(common.most_common(_MOST_VALUES))}
    as_typed = {entry.words: entry.value for entry in reversed(known)}
    held = np.array([places.get(entry.words, -1) if entry else -1 for entry in entries])
    return _exact(name, [as_typed[words] for words in places], held, [held == p for p in places.values()])


def _has_plain_numbers(known: Sequence[FieldValue]) -> bool:
    """Catalogue numbers of four digits can be read as years, but their neighbours cannot."""
    return any(entry.number is not None and entry.first_day is None for entry in known)


def _by_period(name: str, entries: Sequence[FieldValue | None]) -> Attribute:
    def years(entry: FieldValue | None) -> tuple[float, float]:
        if not entry or not entry.first_day or not entry.last_day:
            return np.nan, np.nan
        return date.fromordinal(entry.first_day).year, date.fromordinal(entry.last_day).year

    first, last = np.array([years(entry) for entry in entries]).T
    # "Before 1860" is counted at 1860.
    middle = np.where(
        first == date.min.year, last, np.where(last == date.max.year, first, (first + last) / 2)
    )
    dated = middle[np.isfinite(middle)]
    width = next(width for width in _YEARS if len(np.unique(dated // width)) <= _MOST_VALUES)
    starts = (np.unique(dated // width) * width).astype(int).tolist()
    labels = [f"{start}..{start + width - 1}" if width > 1 else str(start) for start in starts]
    held = np.where(np.isfinite(middle), np.searchsorted(starts, middle, side="right") - 1, -1)
    return _exact(name, labels, held, [(first < start + width) & (last >= start) for start in starts])


def _by_range(name: str, numbers: Floats) -> Attribute:
    known = np.isfinite(numbers)
    starts = np.unique(np.quantile(numbers[known], [0, 0.25, 0.5, 0.75], method="lower"))
    held = np.where(known, np.searchsorted(starts, numbers, side="right") - 1, -1)
    kept = [held == place for place in range(len(starts))]
    ends = [(numbers[inside].min(), numbers[inside].max()) for inside in kept]
    labels = ["..".join(np.format_float_positional(end, trim="-") for end in both) for both in ends]
    return _exact(name, labels, held, kept)


def _exact(name: str, labels: Sequence[str], held: Ints, kept: Sequence[Bools]) -> Attribute:
    values = [
        Value(label, f"{name}={label}", kept[place], float(np.mean(held == place)))
        for place, label in enumerate(labels)
    ]
    return Attribute(name, values, held)


def recorded_fields(fields: Mapping[str, Sequence[FieldValue | None]]) -> Iterator[Attribute]:
    """Those of the free fields whose names a filter can spell."""
    return (
        recorded(name, entries) for name, entries in sorted(fields.items()) if not re.search("[=<>]", name)
    )


_WORTH_ASKING = 0.99  # A question must be expected to rule out some faces.


def expected_share(attribute: Attribute) -> float:
    """The share of the faces left after the answer, on average.

    Having no answer counts as leaving them all, and so does an answer that loses the face sought.
    """
    return 1 - sum(value.chance * (1 - float(value.kept.mean())) for value in attribute.values)


def best_question(attributes: Iterable[Attribute]) -> Attribute | None:
    best = min(attributes, key=expected_share, default=None)
    return best if best and expected_share(best) < _WORTH_ASKING else None
