"""What a detector reports, before any landmarks are known."""

import cmath
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from facefolio.arrays import Floats, Pixels


@dataclass(frozen=True)
class Sighting:
    """Positions are complex numbers, x + iy, so that a turn is a multiplication."""

    centre: complex
    width: float  # Across the face, whichever way it lies.
    height: float
    across: complex  # Length 1, from one eye to the other: 1 for an upright face.
    score: float

    @cached_property
    def size(self) -> float:
        return (self.width + self.height) / 2

    @property
    def quarter_turns(self) -> int:
        return round(cmath.phase(self.across) / (cmath.pi / 2)) % 4

    def moved(self, factor: complex, shift: complex) -> "Sighting":
        """As seen in a frame whose positions are factor · position + shift."""
        scale = abs(factor)
        across = self.across * factor / scale
        return Sighting(
            self.centre * factor + shift, self.width * scale, self.height * scale, across, self.score
        )

    def turned(self, quarter_turns: float) -> "Sighting":
        return replace(self, across=self.across * 1j**quarter_turns)

    def frame(self, side: int, context: float) -> tuple[complex, complex]:
        """Factor and shift from an upright square patch, `context` face sizes wide, to the picture."""
        factor = self.across * self.size * context / side
        return factor, self.centre - factor * (side - 1) * (0.5 + 0.5j)

    def meets(self, other: "Sighting") -> bool:
        """Whether both are the same face, or one is a part of the other."""
        return abs(self.centre - other.centre) < 0.42 * max(self.size, other.size)

    def is_on_head_of(self, other: "Sighting") -> bool:
        return self.size < other.size / 2 and abs(self.centre - other.centre) < 0.8 * other.size


def as_matrix(factor: complex, shift: complex) -> Floats:
    return np.array([[factor.real, -factor.imag, shift.real], [factor.imag, factor.real, shift.imag]])


def direction(eyes: complex, eyes_to_mouth: complex) -> complex:
    """Which way is across. The line to the mouth keeps this steady in profile, where the eyes close up."""
    across = eyes + eyes_to_mouth * -1j * 0.5
    return across / abs(across) if across else 1


def distinct(sightings: Iterable[Sighting]) -> list[Sighting]:
    """The surest sighting at each place and size, surest first."""
    kept: list[Sighting] = []
    for sighting in sorted(sightings, key=lambda s: -s.score):
        if not any(sighting.meets(other) and 0.5 < sighting.size / other.size < 2 for other in kept):
            kept.append(sighting)
    return kept


class Detector(Protocol):
    smallest: int  # It finds faces from this size ...
    largest: int  # ... to this one, in the pixels that it is given.
    tile: int  # The largest side that it is given at once.
    overlap: int  # It sees what is left of a larger face at a tile's edge.
    patch_side: int  # The size of a close-up ...
    patch_context: float  # ... and how many face sizes that spans.
    hint: float  # The score that is worth a close look.
    doubtful: float  # The score in a rough close-up that is worth a sharp one.
    likely: float  # The close-up score that counts, if the landmarks agree.
    sure: float  # The close-up score that counts alone.
    plain: float  # The close-up score that no face reaches upside down.

    def scan(self, pixels: Pixels) -> list[Sighting]:
        """Whatever scores at least `hint` in one tile."""

    def close_up(self, patch: Pixels) -> list[Sighting]:
        """The same, for a patch with one face in its middle."""
