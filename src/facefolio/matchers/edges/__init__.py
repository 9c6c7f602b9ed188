"""Edge orientations over the frontal face. It needs no hub model, and it carries sketch search."""

from facefolio.matchers.edges.matcher import Edges

__all__ = ["Edges"]
