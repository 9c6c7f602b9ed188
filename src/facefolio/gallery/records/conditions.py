"""The language of `--where`: FIELD=VALUE, FIELD!=VALUE, FIELD=LOW..HIGH, and <, <=, >, >=."""

import logging
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Table, and_, or_, true

from facefolio.errors import WrongCall
from facefolio.gallery.records.dates import Span, parse_date
from facefolio.gallery.records.text import as_number, clean_value, field_name, words_of

log = logging.getLogger("facefolio")

_CONDITION = re.compile(r"([^=<>]+?)(!=|<=|>=|=|<|>)(.*)", re.DOTALL)
_RANGE = re.compile(r"((?:[^.]|\.(?!\.))*)\.\.(?!\.)(.*)")  # Two dots, and not an ellipsis.
_COMPARE: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@dataclass(frozen=True)
class Condition:
    field: str
    sign: str
    value: str

    def __str__(self) -> str:
        return f"{self.field}{self.sign}{self.value}"

    @property
    def negated(self) -> bool:
        """`FIELD!=VALUE` keeps whatever does not have that value, and `FIELD=` whatever has none."""
        return self.sign in ("=", "!=") and (self.sign == "!=") == bool(self.value)

    @property
    def bounds(self) -> list[tuple[str, str]]:
        """A range as its signs and limits; nothing if this asks for one value."""
        if self.sign in _COMPARE:
            return [(self.sign, self.value)]
        if not (ends := _RANGE.fullmatch(self.value)) or not re.search(r"\d", self.value):
            return []
        return [(sign, end.strip()) for sign, end in ((">=", ends[1]), ("<=", ends[2])) if end.strip()]


def parse_condition(text: str) -> Condition:
    found = _CONDITION.fullmatch(text)
    if not found or not field_name(found[1]):
        raise WrongCall(
            f"{text!r} is not a filter. Write FIELD=VALUE, as in place=Boston or date=1860..1870."
        )
    return Condition(field_name(found[1]), found[2], clean_value(found[3]))


def value_fits(table: Table, condition: Condition) -> ColumnElement[bool]:
    """The test on a row of free fields. A date fits if any day that it can mean does."""
    if bounds := condition.bounds:
        tests = [*_as_dates(table, bounds), *_as_numbers(table.c.number, bounds)]
        if not tests:
            raise WrongCall(f"{condition} needs numbers or dates, such as 1863, 12 Mar 1863 or 1890s.")
        return or_(*tests)
    if not condition.value:
        return true()
    number, span, words = as_number(condition.value), parse_date(condition.value), words_of(condition.value)
    tests = [table.c.value == condition.value]
    if number is not None:
        tests.append(table.c.number == number)
    elif span and span.ambiguous:
        log.warning(
            f"{condition.value} could be day/month or month/day, or two years, "
            "so only that very text is looked for."
        )
    elif words.strip():
        tests.append(table.c.words == words)
    if span and not span.ambiguous:
        tests.append(and_(table.c.first_day <= span.last, table.c.last_day >= span.first))
    return or_(*tests)


def number_fits(
    column: ColumnElement[Any], condition: Condition, read: Callable[[str], float | None] = as_number
) -> ColumnElement[bool]:
    """The test on a column of numbers."""
    if not condition.value and not condition.bounds:
        return true()
    bounds = condition.bounds or [(">=", condition.value), ("<=", condition.value)]
    if tests := _as_numbers(column, bounds, read):
        return tests[0]
    raise WrongCall(f"{condition} needs a number, or a range of numbers.")


def _as_numbers(
    column: ColumnElement[Any], bounds: list[tuple[str, str]], read: Callable[[str], float | None] = as_number
) -> list[ColumnElement[bool]]:
    limits = [(sign, number) for sign, text in bounds if (number := read(text)) is not None]
    if len(limits) < len(bounds):
        return []
    if len(limits) == 2 and limits[0][1] > limits[1][1]:
        raise _backwards(bounds)
    return [and_(*(_COMPARE[sign](column, number) for sign, number in limits))]


def _as_dates(table: Table, bounds: list[tuple[str, str]]) -> list[ColumnElement[bool]]:
    spans: list[Span] = []
    for _, text in bounds:
        if (span := parse_date(text)) is None:
            return []
        if span.ambiguous:
            raise WrongCall(
                f"{text} could be day/month or month/day, or two years. "
                "Spell out the month or both years, as in 3 Apr 1863 or 1910-1911."
            )
        spans.append(span)
    if spans[0].first > spans[-1].last:
        raise _backwards(bounds)
    tests = (
        _COMPARE[sign](
            table.c.first_day if "<" in sign else table.c.last_day,
            span.first if sign in ("<", ">=") else span.last,
        )
        for (sign, _), span in zip(bounds, spans, strict=True)
    )
    return [and_(*tests)]


def _backwards(bounds: list[tuple[str, str]]) -> WrongCall:
    return WrongCall(f"The range {bounds[0][1]}..{bounds[1][1]} runs backwards.")
