"""A face resampled as if seen from the front, by way of its mesh."""

import hashlib
from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np

from facefolio.arrays import Floats
from facefolio.faces.face import Face
from facefolio.faces.head import mean_head
from facefolio.models.catalogue import ReadOnlyCache, cache_folder, make_once

_NODE_SPACING = 4  # The warp is smooth, so it is computed every few pixels and interpolated between.
_STIFFNESS = 0.05


@dataclass(frozen=True)
class View:
    """A window on the frontal mean head, centred on its midline. Lengths are in crop pixels."""

    top: float
    step: float  # From one of the view's pixels to the next.
    size: tuple[int, int]  # Width and height in its own pixels.
    follows_landmarks: bool  # If not, only the turn of the head is undone, and its shape is kept.

    def of(self, face: Face) -> Floats:
        """(height, width) grey levels."""
        nodes = face.placement.apply(self._nodes)
        if self.follows_landmarks:
            departures = face.mesh - face.placement.apply(mean_head())
            nodes += self._spline @ departures.astype(np.float32)
        width, height = self.size
        grid = nodes[:, :2].astype(np.float32).reshape(height // _NODE_SPACING, width // _NODE_SPACING, 2)
        smooth = cv2.GaussianBlur(face.grey, (0, 0), 0.45 * self.step)
        places = cv2.resize(grid, self.size)
        pixels = cv2.remap(
            smooth, places[..., 0], places[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
        )
        return pixels.astype(np.float32)

    def centres(self, cell: int) -> Floats:
        """(rows, columns, 2): where the view's square cells lie on the mean head."""
        across, down = (np.arange(cell / 2, side, cell) * self.step for side in self.size)
        left = mean_head()[:, 0].mean() - self.size[0] * self.step / 2
        return np.stack(np.meshgrid(left + across, self.top + down), axis=-1)

    @property
    def _grid(self) -> Floats:
        return self.centres(_NODE_SPACING).reshape(-1, 2)

    @cached_property
    def _spline(self) -> Floats:
        """Kept on disk, since working it out would take a tenth of a search from the command line."""

        def worked_out() -> bytes:
            return _over_mean_head().weights(self._grid).tobytes()

        name = hashlib.sha256(f"{_STIFFNESS}".encode() + self._grid.tobytes() + mean_head().tobytes())
        try:
            content = make_once(
                cache_folder() / "prepared" / f"{name.hexdigest()[:16]}.spline", worked_out
            ).read_bytes()
        except ReadOnlyCache:
            content = worked_out()
        return np.frombuffer(content, np.float32).reshape(len(self._grid), -1)

    @cached_property
    def _nodes(self) -> Floats:
        """The grid draped over the mean head. Beyond the cheeks it runs on flat."""
        depths = mean_head()[:, 2]
        depth = np.minimum(self._spline @ depths, np.percentile(depths, 90))
        return np.column_stack([self._grid, depth])


class ThinPlate:
    """Spreads values that are known at some points smoothly over the plane (Bookstein, 1989)."""

    def __init__(self, anchors: Floats) -> None:
        self._unit_length = float(np.ptp(anchors[:, 0])) / 2.5
        self._anchors = anchors.astype(float) / self._unit_length
        count = len(anchors)
        system = np.zeros((count + 3, count + 3))
        system[:count] = self._basis(self._anchors) + _STIFFNESS * np.eye(count, count + 3)
        system[count:, :count] = system[:count, count:].T
        self._solved = np.linalg.inv(system)[:, :count]

    def weights(self, places: Floats) -> Floats:
        """The (places, anchors) matrix that takes the known values to those at `places`."""
        return np.asarray(self._basis(places / self._unit_length) @ self._solved, np.float32)

    def _basis(self, points: Floats) -> Floats:
        across, down = (np.subtract.outer(points[:, axis], self._anchors[:, axis]) for axis in (0, 1))
        squared = across * across + down * down
        return np.column_stack([squared * np.log(squared + 1e-18) / 2, np.ones(len(points)), points])


@cache
def _over_mean_head() -> ThinPlate:
    return ThinPlate(mean_head()[:, :2])
