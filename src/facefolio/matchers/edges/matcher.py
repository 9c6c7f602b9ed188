"""From edge features to a short descriptor, by one fitted projection for photos and one for drawings."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from facefolio.arrays import Floats, unit
from facefolio.faces.face import Face
from facefolio.matchers.edges.features import features, part_masks
from facefolio.matchers.protocol import CosineMatcher, Evidence, once_per_face
from facefolio.parameters import load_parameters

FILES = {False: Path(__file__).with_name("photo.npz"), True: Path(__file__).with_name("sketch.npz")}


@dataclass(frozen=True, eq=False)
class Projection:
    mean: Floats  # (d,)
    matrix: Floats  # (256, d)


@cache
def _shipped(sketch: bool) -> Projection:
    fitted = load_parameters(FILES[sketch])
    return Projection(fitted["mean"], fitted["matrix"].astype(np.float32))


class Edges(CosineMatcher):
    """Drawings land in the same space as photos, and a mirrored face gets the same descriptor."""

    name = "edges"

    def __init__(self, projections: Mapping[bool, Projection] | None = None) -> None:
        """`projections`, keyed by whether the face is drawn, replace the shipped ones."""
        self._projection = _shipped if projections is None else projections.__getitem__

    @property
    def version(self) -> str:
        return f"1-{load_parameters(FILES[False]).digest}"

    @once_per_face
    def describe(self, face: Face) -> Floats:
        projection = self._projection(face.sketch)
        return unit(projection.matrix @ (features(face) - projection.mean))

    def explain(self, query: Face, stored: Face) -> Evidence:
        """The projection is linear, so the score splits exactly over the parts of the query."""
        projection = self._projection(query.sketch)
        centred = features(query) - projection.mean
        length = np.linalg.norm(projection.matrix @ centred)
        shares = centred * (self.describe(stored) @ projection.matrix) / length
        parts = {name: float(shares[mask].sum()) for name, mask in part_masks().items()}
        ranked = sorted(parts, key=parts.__getitem__)
        summary = f"The edges agree most at the {ranked[-1]}, and least at the {ranked[0]}."
        return Evidence(self.name, float(shares.sum()), summary, parts, "part of the score")
