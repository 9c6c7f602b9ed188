"""The 2004 system as published. `Trace` names its stages in order; each is a plain function."""

from facefolio.matchers.curves_2004.bezier import CURVE_NAMES
from facefolio.matchers.curves_2004.matcher import Curves2004, Trace

__all__ = ["CURVE_NAMES", "Curves2004", "Trace"]
