"""A query face, described and ready to be scored against stored descriptors."""

from collections.abc import Collection, Mapping
from functools import cached_property

import numpy as np

from facefolio.arrays import Floats
from facefolio.faces.face import Face
from facefolio.matchers import Matcher, installed, matcher_named


def _weights(sketch: bool, available: Collection[str] | None) -> dict[str, float]:
    if "embedding" in (installed() if available is None else available):
        return {"embedding": 0.5, "edges": 0.5} if sketch else {"embedding": 0.9, "edges": 0.1}
    return {"edges": 1.0}


def methods_for(
    method: str | Matcher, sketch: bool = False, available: Collection[str] | None = None
) -> list[str]:
    """The methods whose descriptors a search by this name needs."""
    return (
        list(_weights(sketch, available))
        if method == "best"
        else [(matcher_named(method) if isinstance(method, str) else method).name]
    )


class Probe:
    def __init__(
        self, face: Face, method: str | Matcher = "best", available: Collection[str] | None = None
    ) -> None:
        self.face = face
        if method == "best":
            self.weights = _weights(face.sketch, available)
            self.matchers = [matcher_named(name) for name in self.weights]
        else:
            self.matchers = [matcher_named(method) if isinstance(method, str) else method]
            self.weights = {self.matchers[0].name: 1.0}
        self.methods = tuple(self.weights)

    @cached_property
    def vectors(self) -> dict[str, Floats]:
        return {matcher.name: matcher.describe(self.face) for matcher in self.matchers}

    def score(self, stored: Mapping[str, Floats]) -> Floats:
        parts = [self.weights[m.name] * m.score(self.vectors[m.name], stored[m.name]) for m in self.matchers]
        return np.asarray(np.sum(parts, axis=0))
