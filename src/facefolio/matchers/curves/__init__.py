"""The 2004 idea at its best: 15 Bezier curves on real edges, with the pose undone and fitted weights."""

from facefolio.matchers.curves.matcher import Curves
from facefolio.matchers.curves.tracing import fit_curves
from facefolio.matchers.curves_2004.bezier import CURVE_NAMES

__all__ = ["CURVE_NAMES", "Curves", "fit_curves"]
