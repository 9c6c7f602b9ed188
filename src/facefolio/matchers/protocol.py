"""What a method is. Anything with these members can be searched with, or handed to `evaluate`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import wraps
from typing import Protocol, TypeVar
from weakref import WeakKeyDictionary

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


M = TypeVar("M", bound=Matcher)


class CosineMatcher:
    """Base of the methods whose descriptors have length 1. These can be fused and indexed."""

    def score(self, query: Floats, stored: Floats) -> Floats:
        return stored @ query


def once_per_face(describe: Callable[[M, Face], Floats]) -> Callable[[M, Face], Floats]:
    """For a slow `describe`. A comparison asks for each face's descriptor three times."""
    made: WeakKeyDictionary[Face, dict[tuple[M, str], Floats]] = WeakKeyDictionary()

    @wraps(describe)
    def remembered(matcher: M, face: Face) -> Floats:
        known, key = made.setdefault(face, {}), (matcher, matcher.version)
        if key not in known:
            known[key] = describe(matcher, face)
        return known[key].copy()

    return remembered
