"""The mean head in three dimensions, and the rotation, scale and shift that fit it to a mesh."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from facefolio.arrays import Floats, Ints
from facefolio.parameters import load_parameters

PARAMETERS = Path(__file__).with_name("head.npz")


def mean_head() -> Floats:
    """(468, 3): a symmetric head seen from the front, in crop pixels."""
    return load_parameters(PARAMETERS)["mean"]


def mirror_order() -> Ints:
    """For each mesh point, the index of its twin on the other side."""
    return load_parameters(PARAMETERS)["mirror"]


@dataclass(frozen=True, eq=False)
class Placement:
    """mesh ≈ scale · head · rotationᵀ + shift."""

    rotation: Floats
    scale: float
    shift: Floats

    def apply(self, points: Floats) -> Floats:
        """(..., 3) points of the frontal head, as they lie in the crop."""
        return self.scale * points @ self.rotation.T + self.shift

    def undo(self, points: Floats) -> Floats:
        """(..., 3) points in the crop, turned to the front at the mean head's size."""
        return (points - self.shift) @ self.rotation / self.scale

    @property
    def angles(self) -> tuple[float, float, float]:
        """Yaw, pitch and roll within the crop, in degrees, with the signs of `Pose`."""
        r = self.rotation
        radians = np.arcsin(-r[2, 0]), -np.arctan2(r[2, 1], r[2, 2]), np.arctan2(r[1, 0], r[0, 0])
        yaw, pitch, roll = np.degrees(radians).tolist()
        return yaw, pitch, roll


def place(mesh: Floats, head: Floats | None = None) -> Placement:
    """Lay a head (the mean one by default) on a mesh by least squares (Umeyama, 1991)."""
    head = mean_head() if head is None else head
    mean = np.full(len(head), 1 / len(head))
    head_centre, mesh_centre = mean @ head, mean @ mesh
    centred = head - head_centre
    u, spread, vt = np.linalg.svd(mesh.T @ centred)
    signs = np.array([1, 1, np.sign(np.linalg.det(u @ vt))])
    rotation = u * signs @ vt
    scale = float(spread @ signs / np.vdot(centred, centred))
    return Placement(rotation, scale, mesh_centre - scale * rotation @ head_centre)
