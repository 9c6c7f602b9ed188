"""The three methods that the 2004 paper compares itself with. All see the face as `curves-2004` aligns it."""

from facefolio.evaluation.baselines.edge_maps import EdgeMap, LineEdgeMap
from facefolio.evaluation.baselines.eigenfaces import Eigenfaces

__all__ = ["EdgeMap", "Eigenfaces", "LineEdgeMap"]
