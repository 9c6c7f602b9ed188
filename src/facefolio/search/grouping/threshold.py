"""How alike two faces must be to be joined."""

import numpy as np

from facefolio.arrays import Floats


def joining_score(method: str, vectors: Floats) -> float:
    return 0.5 + 0.02 * float(np.log10(len(vectors)) - 3)
