"""What a method is. Anything with these members can be searched with, or handed to `evaluate`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

from facefolio.arrays import Floats
from facefolio.faces.face import Face


@dataclass(frozen=True)
class Evidence:
    """Why one method scored a pair as it did."""

    method: str
    score: float
    summary: str  # One plain sentence.
    parts: Mapping[str, float] = field(default_factory=dict)  # Named parts of the face, and their figures.
    unit: str = ""  # What those figures are, in plain words.


class Matcher(Protocol):
    """Safe to call from several threads. Loads nothing heavy until it first describes or scores."""

    @property
    def name(self) -> str: ...

    @property
    def version(self) -> str:
        """Changes with the code, options or parameters. Versions are never compared with each other."""

    def describe(self, face: Face) -> Floats:
        """A flat float32 array, always of the same length."""

    def score(self, query: Floats, stored: Floats) -> Floats:
        """One (d,) descriptor against (n, d) others. Higher is more alike."""

    def explain(self, query: Face, stored: Face) -> Evidence: ...


class CosineMatcher:
    """Base of the methods whose descriptors have length 1. These can be fused and indexed."""

    def score(self, query: Floats, stored: Floats) -> Floats:
        return stored @ query
