"""One face's way through the 2004 system, stage by stage."""

from functools import cached_property

from facefolio.arrays import Bools, Floats, Pixels
from facefolio.faces.face import Face
from facefolio.matchers.curves_2004 import bezier, contours, edges, projections


class Trace:
    """Each stage is computed when it is first read. To change one, override it in a subclass.

    Only `aligned` and `mask` see the face and its landmarks. All that follows `thinned` sees that alone.
    """

    def __init__(self, face: Face) -> None:
        self.face = face

    @cached_property
    def aligned(self) -> Pixels:
        return edges.align(self.face)

    @cached_property
    def mask(self) -> Bools:
        return edges.mask(self.face)

    @cached_property
    def gradient(self) -> Floats:
        return edges.sobel(self.aligned, self.mask)

    @cached_property
    def equalised(self) -> Floats:
        return edges.equalise(self.gradient, self.mask)

    @cached_property
    def binary(self) -> Bools:
        return edges.binarise(self.equalised)

    @cached_property
    def thinned(self) -> Bools:
        from facefolio.matchers.curves_2004.thinning import thin  # Numba is slow to import.

        return thin(self.binary)

    @cached_property
    def layout(self) -> projections.Layout:
        return projections.locate(self.thinned)

    @cached_property
    def templates(self) -> Floats:
        return contours.starting_arcs(self.layout)

    @cached_property
    def contours(self) -> Floats:
        return contours.fit_arcs(self.thinned, self.templates)

    @cached_property
    def confidence(self) -> Floats:
        return contours.confidence(self.thinned, self.contours)

    @cached_property
    def controls(self) -> Floats:
        return bezier.control_points(self.contours)

    @cached_property
    def segments(self) -> Floats:
        return bezier.segments(self.controls)
