"""Points A to G, from the mesh and the picture."""

from facefolio.arrays import Floats, Pixels
from facefolio.faces.alignment import CORNERS


def find_corners(crop: Pixels, mesh: Floats) -> Floats:
    """(7, 2) in crop pixels."""
    return mesh[CORNERS, :2]
