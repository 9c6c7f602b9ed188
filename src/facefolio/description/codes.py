"""Mixed-mode codes: a face's measurements and qualitative values, unknowns included, at four bits each."""

from collections.abc import Collection, Mapping, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from facefolio.arrays import Floats
from facefolio.faces.face import Mark
from facefolio.matchers.geometry import MEASUREMENTS, TRAITS, norms

Codes: TypeAlias = NDArray[np.uint8]  # (n, size())
Levels: TypeAlias = NDArray[np.uint8]  # (n, len(ATTRIBUTES)): codes, unpacked

ATTRIBUTES = (*MEASUREMENTS, *TRAITS)
UNKNOWN = 15
_DOUBTFUL = 0.6
# A measurement's level counts steps from the mean. Rounding to a step adds far less than another photo does.
STEP, _MIDDLE = 0.4, 7
DEVIATIONS = STEP * (np.arange(UNKNOWN) - _MIDDLE)  # Each level's standard deviations from the mean.


def size() -> int:
    """Bytes per face."""
    return (len(ATTRIBUTES) + 1) // 2


def pack(values: Floats, traits: Mapping[str, str | None], marks: Collection[Mark] = ()) -> bytes:
    """The code of a face with these `MEASUREMENTS` (NaN if unknown), `TRAITS` and quality marks."""
    usual = norms()
    # A face that is seen badly has extreme values because they are wrong. It would head every description.
    trust = _DOUBTFUL if "hidden" in marks or "turned" in marks else 1
    steps = np.rint(trust * (values - usual.mean) / (STEP * usual.spread))
    levels = np.full(2 * size(), UNKNOWN, np.uint8)
    # Clipping keeps a NaN, and fmin then turns it into UNKNOWN.
    levels[: len(steps)] = np.fmin(steps.clip(-_MIDDLE, _MIDDLE) + _MIDDLE, UNKNOWN)
    for place, (name, allowed) in enumerate(TRAITS.items(), len(steps)):
        if (value := traits.get(name)) in allowed:
            levels[place] = allowed.index(value)
    return (levels[::2] << 4 | levels[1::2]).tobytes()


def stack(codes: Sequence[bytes]) -> Codes:
    return np.frombuffer(b"".join(codes), np.uint8).reshape(len(codes), size())


def unpack(codes: Codes) -> Levels:
    return np.stack([codes >> 4, codes & 15], axis=-1).reshape(len(codes), 2 * size())[:, : len(ATTRIBUTES)]


def deviations(codes: Codes) -> Floats:
    """(n, len(MEASUREMENTS)): standard deviations from the mean, and 0 where unknown."""
    return np.append(DEVIATIONS, 0).astype(np.float32)[unpack(codes)[:, : len(MEASUREMENTS)]]


def by_byte(table: Floats) -> Floats:
    """From a figure for each attribute and level, (attributes, 16), their sum for each byte and value."""
    padded = np.zeros((2 * size(), 16), np.float32)
    padded[: len(table)] = table
    return (padded[::2, :, None] + padded[1::2, None, :]).reshape(size(), 256)


def total(codes: Codes, table: Floats) -> Floats:
    """For each code, the sum over its attributes of `table[attribute, level]`, without unpacking it."""
    sums = np.zeros(len(codes), np.float32)
    for place, figures in enumerate(by_byte(table)):
        if figures.any():
            sums += figures.take(codes[:, place])
    return sums
