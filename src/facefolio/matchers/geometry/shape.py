"""From a mesh to the shape that stays with the person."""

from pathlib import Path

import numpy as np

from facefolio.arrays import Floats
from facefolio.faces.face import Face
from facefolio.faces.head import mean_head
from facefolio.parameters import Parameters, load_parameters

PARAMETERS = Path(__file__).with_name("geometry.npz")


def parameters() -> Parameters:
    return load_parameters(PARAMETERS)


def identity_code(face: Face) -> Floats:
    fitted = parameters()
    return ((face.placement.undo(face.mesh) - mean_head()).ravel() - fitted["centre"]) @ fitted["to_code"]


def corrected_shape(face: Face) -> Floats:
    return mean_head() + np.reshape(identity_code(face) @ parameters()["to_shape"], (-1, 3))
