"""Edge orientations over the aligned face."""

import cv2
import numpy as np

from facefolio.arrays import Floats, unit
from facefolio.faces.face import Face
from facefolio.matchers.protocol import CosineMatcher, Evidence


class Edges(CosineMatcher):
    name = "edges"
    version = "0"

    def describe(self, face: Face) -> Floats:
        grey = cv2.resize(face.grey[48:240, 48:208], (64, 64), interpolation=cv2.INTER_AREA)
        down, across = np.gradient(grey.astype(np.float32))
        maps = np.abs(np.stack([down, across, down + across, down - across], axis=-1))
        cells = unit(np.asarray(cv2.resize(maps, (8, 8), interpolation=cv2.INTER_AREA), np.float32))
        return unit((cells - cells.mean(axis=-1, keepdims=True)).ravel())

    def explain(self, query: Face, stored: Face) -> Evidence:
        score = float(self.describe(query) @ self.describe(stored))
        return Evidence(self.name, score, "The edges of both faces were compared.")
