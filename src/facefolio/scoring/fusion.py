"""Score fusion: which methods a search uses, and how their scores become one."""

from collections.abc import Mapping
from functools import cached_property
from typing import TypeAlias

import numpy as np

from facefolio.arrays import Floats, unit
from facefolio.faces.face import Face
from facefolio.matchers import METHODS, Matcher, installed_methods, matcher_named
from facefolio.models import own_embedding
from facefolio.scoring.calibration import (
    Calibration,
    borrowed_calibration,
    calibration_of,
    fusion_weights,
    key_of,
    mean_embedding,
)

Descriptors: TypeAlias = Mapping[str, Floats]  # By method: (d,) for one face, or (n, d).


def methods_for(method: str | Matcher, sketch: bool = False) -> list[str]:
    """The methods whose descriptors such a search needs."""
    return list(Fusion(method, sketch).methods)


def mirror_averaged(plain: Floats, mirrored: Floats, mean: Floats | None) -> Floats:
    """A query's descriptor for `best`: the average with its mirror image's, at right angles to the `mean`.

    The average is less noisy, and the same for a reversed plate. Without the direction that all faces
    share, an average-looking face has no head start.
    """
    both = plain + mirrored
    if mean is not None:
        both = both - np.multiply.outer(both @ unit(mean), unit(mean))
    return unit(both)


class Fusion:
    """The methods of one search, and their weights. The score is the weighted sum of the methods' scores."""

    def __init__(self, method: str | Matcher = "best", sketch: bool = False) -> None:
        self.fused = method == "best"
        if self.fused:
            self.key = _best_key(sketch)
            self.weights = fusion_weights(self.key)
            self.matchers = [matcher_named(name) for name in self.weights]
        else:
            self.matchers = [_matcher(method)]
            self.key = key_of(self.matchers[0].name, sketch)
            self.weights = {self.matchers[0].name: 1.0}
        self.methods = tuple(self.weights)
        # Whether the calibration has seen this very method, and not a variant or a user's own network.
        self.familiar = all(map(_is_shipped, self.matchers))

    @cached_property
    def calibration(self) -> Calibration:
        return calibration_of(self.key) if self.familiar else borrowed_calibration(self.methods[0])

    def query_vectors(self, plain: Descriptors, mirrored: Descriptors | None = None) -> dict[str, Floats]:
        """Descriptors made ready to be the query. They carry the weights, so their scores only add up."""
        if not self.fused:
            return dict(plain)
        means, mirrored = {"embedding": mean_embedding()} if self.familiar else {}, mirrored or plain
        return {
            name: weight * mirror_averaged(plain[name], mirrored[name], means.get(name))
            for name, weight in self.weights.items()
        }

    def score_vectors(self, vectors: Descriptors, stored: Descriptors) -> Floats:
        """One face's `query_vectors` against (n, d) descriptors for each method."""
        parts = [matcher.score(vectors[matcher.name], stored[matcher.name]) for matcher in self.matchers]
        return np.asarray(sum(parts[1:], parts[0]))


class Probe(Fusion):
    """A query face, described and ready to be scored against stored descriptors."""

    def __init__(self, face: Face, method: str | Matcher = "best") -> None:
        super().__init__(method, face.sketch)
        self.face = face

    @cached_property
    def vectors(self) -> dict[str, Floats]:
        return self.describe(self.face)

    def describe(self, face: Face) -> dict[str, Floats]:
        """A face's query vectors."""
        sides = (face, face.mirrored()) if self.fused else (face,)
        return self.query_vectors(*({m.name: m.describe(side) for m in self.matchers} for side in sides))

    def score(self, stored: Descriptors) -> Floats:
        """Against (n, d) descriptors for each method."""
        return self.score_vectors(self.vectors, stored)


def _best_key(sketch: bool) -> str:
    return key_of("best-hub" if "embedding" in installed_methods() else "best-base", sketch)


def _matcher(method: str | Matcher) -> Matcher:
    return matcher_named(method) if isinstance(method, str) else method


def _is_shipped(matcher: Matcher) -> bool:
    if matcher.name == "embedding" and own_embedding():
        return False
    return matcher.name in METHODS and matcher == matcher_named(matcher.name)
