"""One method's scores between samples, computed as a search computes them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from facefolio.arrays import Floats
from facefolio.errors import WrongCall
from facefolio.faces.face import Face
from facefolio.matchers import Matcher, matcher_named
from facefolio.progress import Progress, silent
from facefolio.scoring import Probe

Method: TypeAlias = str | Matcher


def name_of(method: Method) -> str:
    """A method's name. Refuses anything that is not a method."""
    if isinstance(method, str):
        return method if method == "best" else matcher_named(method).name
    if lacking := [member for member in ("name", "describe", "score") if not hasattr(method, member)]:
        raise WrongCall(f"{method!r} is not a matcher: it lacks {' and '.join(lacking)}.")
    return method.name


class Scorer:
    """Describes each face once, however often it is compared."""

    def __init__(self, method: Method) -> None:
        self.method = method
        self.name = name_of(method)
        self.used: dict[str, None] = {}  # The methods behind the scores so far, in order.
        self._described: dict[tuple[Face, str], Floats] = {}

    def probe(self, face: Face) -> Probe:
        probe = Probe(replace(face), self.method)
        if not probe.fused:  # A fused probe is described in a way of its own.
            probe.vectors = {matcher.name: self._describe(face, matcher) for matcher in probe.matchers}
        self.used.update(dict.fromkeys(probe.methods))
        return probe

    def stored(self, probe: Probe, faces: Sequence[Face], progress: Progress = silent) -> dict[str, Floats]:
        """The descriptors that this probe is scored against."""
        rows = []
        for done, face in enumerate(faces, 1):
            rows.append([self._describe(face, matcher) for matcher in probe.matchers])
            progress(f"Describing for {self.name}", done, len(faces))
        if len({tuple(vector.shape for vector in row) for row in rows}) > 1:
            raise WrongCall(f"The matcher {self.name!r} must describe every face with the same length.")
        return {matcher.name: np.stack([row[i] for row in rows]) for i, matcher in enumerate(probe.matchers)}

    def score(self, probe: Probe, stored: dict[str, Floats]) -> Floats:
        scores = np.asarray(probe.score(stored), float)
        if scores.shape != (len(stored[probe.methods[0]]),) or not np.isfinite(scores).all():
            raise WrongCall(f"The matcher {self.name!r} must give one finite score for each stored face.")
        return scores

    def _describe(self, face: Face, matcher: Matcher) -> Floats:
        key = face, matcher.name
        if key not in self._described:
            # A face keeps what is worked out from it. Describing a copy lets that go.
            self._described[key] = np.asarray(matcher.describe(replace(face)), np.float32)
        return self._described[key]
