"""Filters on a face's qualitative values, named measurements and looks."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from sqlalchemy import LargeBinary, Select, exists, func, select

from facefolio.description.codes import by_byte
from facefolio.description.likelihood import contradiction_table
from facefolio.description.meaning import FIELD as LOOKS
from facefolio.description.meaning import PREFER, Description, parse_description
from facefolio.errors import WrongCall
from facefolio.gallery.db.tables import entered_traits, faces, measurements
from facefolio.gallery.records.conditions import Condition, number_fits, parse_condition
from facefolio.gallery.records.text import as_number
from facefolio.matchers import geometry


def shape_names() -> list[str]:
    return [*geometry.TRAITS, *geometry.MEASUREMENTS, LOOKS, PREFER]


def faces_shaped(condition: Condition, strict: bool) -> list[Select[Any]]:
    """The faces that fit, in parts; no parts if the field is not about shape.

    A value that no face can have is an error if `strict`, and else left to a free field of the same name.
    """
    if condition.field in geometry.TRAITS:
        allowed = [*geometry.TRAITS[condition.field], "unknown"]
        if condition.sign in ("=", "!=") and condition.value.lower() in (*allowed, ""):
            return _with_trait(condition.field, condition.value.lower())
        if strict:
            raise WrongCall(f"{condition} cannot be: {condition.field} is {', '.join(allowed)}.")
    elif condition.field in geometry.MEASUREMENTS and strict:
        value = measurements.c.named[condition.field].as_float()
        fits = number_fits(value, condition, lambda text: _measured(condition.field, text))
        return [select(measurements.c.face_id).where(fits)]
    elif condition.field == LOOKS and strict:
        if condition.sign not in ("=", "!="):
            raise WrongCall(f"{LOOKS} takes a description, as in {LOOKS}=long face.")
        return [looking_like(condition.value)]
    elif condition.field == PREFER and strict:
        if condition.sign != "=":
            raise WrongCall(f"{PREFER} takes a description, as in {PREFER}=long face.")
        parse_description(condition.value)
        return [select(faces.c.id)]
    return []


def described(where: Iterable[str], field: str) -> list[Description]:
    """The descriptions that these filters give for `looks` or `prefer`."""
    conditions = map(parse_condition, where)
    return [parse_description(c.value) for c in conditions if (c.field, c.sign) == (field, "=") and c.value]


def preferred(where: Iterable[str]) -> list[Description]:
    return described(where, PREFER)


def _with_trait(trait: str, value: str) -> list[Select[Any]]:
    """What a person entered wins over the estimate. An empty value asks for any that is known."""
    entered = select(entered_traits.c.face_id).where(entered_traits.c.trait == trait)
    not_entered = ~exists(entered.where(entered_traits.c.face_id == measurements.c.face_id))
    estimated = select(measurements.c.face_id).where(not_entered)
    parts = [entered.where(entered_traits.c.value == value if value else entered_traits.c.value != "unknown")]
    if (estimate := measurements.c.get(trait)) is not None:
        fits = (
            estimate.is_(None)
            if value == "unknown"
            else estimate == value
            if value
            else estimate.is_not(None)
        )
        return [*parts, estimated.where(fits)]
    return [*parts, estimated] if value == "unknown" else parts  # Ear codes are never estimated.


def _measured(name: str, text: str) -> float | None:
    """A value as measured, or the value at a percentile such as 75%."""
    if not text.endswith("%"):
        return as_number(text)
    if (percent := as_number(text[:-1].strip())) is None or not 0 <= percent <= 100:
        return None
    if percent in (0, 100):
        return 1e9 if percent else -1e9
    column, norms = list(geometry.MEASUREMENTS).index(name), geometry.norms()
    grid = norms.mean + norms.spread * np.linspace(-5, 5, 2001)[:, None]
    return float(grid[(geometry.percentiles(grid)[:-1, column] < percent).sum(), column])


def looking_like(description: str) -> Select[tuple[int]]:
    """The ids of the faces that contradict no phrase of the description."""
    query = select(measurements.c.face_id)
    for place, contradictions in enumerate(
        by_byte(contradiction_table(parse_description(description).conditions))
    ):
        if contradictions.any():
            byte = func.substr(measurements.c.code, place + 1, 1, type_=LargeBinary)
            query = query.where(byte.in_([bytes([value]) for value in np.flatnonzero(contradictions == 0)]))
    return query
