"""From a mesh to a short code that pose and expression change little, and back to a frontal head."""

from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from facefolio.arrays import Floats
from facefolio.faces.alignment import CORNERS
from facefolio.faces.face import Face
from facefolio.faces.head import mean_head
from facefolio.parameters import Parameters, load_parameters

PARAMETERS = Path(__file__).with_name("geometry.npz")


def parameters() -> Parameters:
    return load_parameters(PARAMETERS)


def shape_features(face: Face) -> Floats:
    """How the mesh, turned to the front, differs from the mean head; then how A to G differ from the mesh."""
    frontal = face.placement.undo(face.mesh) - mean_head()
    return np.concatenate([frontal, face.corners - face.mesh[CORNERS, :2]], axis=None, dtype=np.float32)


@dataclass(frozen=True, eq=False)
class ShapeModel:
    """Two linear maps. A code keeps what differs between people and drops what differs between photos."""

    centre: Floats  # (features,)
    to_code: Floats  # (features, code)
    to_shape: Floats  # (code, 468 · 3)

    def code(self, features: Floats) -> Floats:
        return (features - self.centre) @ self.to_code

    def shape(self, code: Floats) -> Floats:
        """(468, 3): the frontal, symmetric head that a code stands for, at the mean head's size."""
        offsets = self.centre[: self.to_shape.shape[1]] + code @ self.to_shape
        return mean_head() + offsets.reshape(-1, 3)


@cache
def shipped_model() -> ShapeModel:
    fitted = parameters()
    return ShapeModel(fitted["centre"], fitted["to_code"], fitted["to_shape"])


@lru_cache(maxsize=1)  # `add` asks for the descriptor, and then for the measurements.
def code_of(face: Face, model: ShapeModel) -> Floats:
    return model.code(shape_features(face))
