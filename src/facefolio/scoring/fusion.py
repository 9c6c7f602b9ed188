"""A query face, described and ready to be scored against stored descriptors."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from facefolio.arrays import Floats, unit
from facefolio.faces.face import Face
from facefolio.matchers import METHODS, Matcher, installed_methods, matcher_named
from facefolio.models import own_embedding
from facefolio.scoring.calibration import fusion_weights, key_of, mean_embedding


def methods_for(method: str | Matcher, sketch: bool = False) -> list[str]:
    """The methods whose descriptors such a search needs."""
    if method == "best":
        return list(fusion_weights(_best_key(sketch)))
    return [_matcher(method).name]


def steadied(plain: Floats, mirrored: Floats, common: Floats | float) -> Floats:
    """A query as `best` describes it.

    The mean of the face and its mirror image is steadier than either, and the same for a reversed plate.
    Without what all descriptors have in `common`, an average-looking face has no head start.
    """
    return unit(unit(plain + mirrored) - common)


class Probe:
    """Its score is the weighted sum of its methods' scores."""

    def __init__(self, face: Face, method: str | Matcher = "best") -> None:
        self.face = face
        self.fused = method == "best"
        if self.fused:
            self.key = _best_key(face.sketch)
            self.weights = fusion_weights(self.key)
            self.matchers = [matcher_named(name) for name in self.weights]
        else:
            self.matchers = [_matcher(method)]
            self.key = key_of(self.matchers[0].name, face.sketch)
            self.weights = {self.matchers[0].name: 1.0}
        self.methods = tuple(self.weights)
        # Whether the calibration has seen this very method, and not a variant or a user's own network.
        self.familiar = all(map(_is_shipped, self.matchers))

    @cached_property
    def vectors(self) -> dict[str, Floats]:
        return self.describe(self.face)

    def describe(self, face: Face) -> dict[str, Floats]:
        """A face as a query."""
        plain = {m.name: m.describe(face) for m in self.matchers}
        if not self.fused:
            return plain
        mirrored = face.mirrored()
        return self._steadied(plain, {m.name: m.describe(mirrored) for m in self.matchers})

    def score(self, stored: Mapping[str, Floats]) -> Floats:
        """Against (n, d) descriptors for each method."""
        return self._score(self.vectors, stored)

    def score_row(self, row: int, stored: Mapping[str, Floats]) -> Floats:
        """As if one of the stored faces were the query."""
        vectors = {name: stored[name][row] for name in self.methods}
        return self._score(self._steadied(vectors, vectors) if self.fused else vectors, stored)

    def _steadied(self, plain: dict[str, Floats], mirrored: dict[str, Floats]) -> dict[str, Floats]:
        common = {"embedding": mean_embedding()} if self.familiar else {}
        return {name: steadied(plain[name], mirrored[name], common.get(name, 0.0)) for name in plain}

    def _score(self, vectors: Mapping[str, Floats], stored: Mapping[str, Floats]) -> Floats:
        parts = [self.weights[m.name] * m.score(vectors[m.name], stored[m.name]) for m in self.matchers]
        return np.asarray(sum(parts[1:], parts[0]))


def _best_key(sketch: bool) -> str:
    return key_of("best-hub" if "embedding" in installed_methods() else "best-base", sketch)


def _matcher(method: str | Matcher) -> Matcher:
    return matcher_named(method) if isinstance(method, str) else method


def _is_shipped(matcher: Matcher) -> bool:
    if matcher.name == "embedding" and own_embedding():
        return False
    return matcher.name in METHODS and matcher == matcher_named(matcher.name)
