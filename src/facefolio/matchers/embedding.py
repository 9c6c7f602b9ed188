"""The neural descriptor: SFace, or the user's own ArcFace-style network."""

from functools import cache

import cv2
import numpy as np

from facefolio.arrays import Floats, unit
from facefolio.faces.alignment import EMBEDDING_WINDOW
from facefolio.faces.contrast import stretch_if_faint
from facefolio.faces.face import Face
from facefolio.matchers.protocol import CosineMatcher, Evidence
from facefolio.models.catalogue import SFACE
from facefolio.models.packs import embedding_name, own_embedding
from facefolio.models.runtime import OwnEmbedding, network

_load_own = cache(OwnEmbedding)


class Embedding(CosineMatcher):
    name = "embedding"

    @property
    def version(self) -> str:
        return f"2-{embedding_name()}"

    def describe(self, face: Face) -> Floats:
        crop = stretch_if_faint(face.crop)  # Older galleries hold faint crops as they were cut.
        window = cv2.resize(crop[EMBEDDING_WINDOW], (112, 112), interpolation=cv2.INTER_AREA)
        pixels = np.asarray(window, np.uint8)
        own = own_embedding()
        return unit(_load_own(own)(pixels) if own else network(SFACE)(pixels)[0])

    def explain(self, query: Face, stored: Face) -> Evidence:
        score = float(self.describe(query) @ self.describe(stored))
        return Evidence(self.name, score, f"The network's two descriptions have a cosine of {score:.2f}.")
