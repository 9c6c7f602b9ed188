"""Comparing two pictures, without a gallery."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from facefolio.faces.face import Face
from facefolio.matchers import Matcher
from facefolio.pictures import ImageLike
from facefolio.scoring import methods_for, path_of, read_query, wording
from facefolio.scoring.comparison import Comparison, compare_faces


@dataclass(frozen=True)
class Pair:
    """Two faces, or None where a picture shows none, and how they compare."""

    faces: tuple[Face | None, Face | None]
    comparison: Comparison

    def report(self, labels: Sequence[str] | None = None) -> str:
        from facefolio.reports.comparison import pair_report

        paths = self.comparison.a or "", self.comparison.b or ""
        return pair_report(self.comparison, self.faces, labels or paths)


def compare(
    a: ImageLike | Face, b: ImageLike | Face, method: str | Matcher = "best", *, sketch: bool = False
) -> Comparison:
    """How alike the main faces of two pictures are. With `sketch`, the first picture is a drawing."""
    return read_pair(a, b, method, sketch).comparison


def comparison_report(
    a: ImageLike | Face,
    b: ImageLike | Face,
    method: str | Matcher = "best",
    *,
    sketch: bool = False,
    labels: Sequence[str] | None = None,
) -> str:
    """`compare` as one self-contained, printable HTML page. `labels` are the two pictures' captions."""
    return read_pair(a, b, method, sketch).report(labels)


def read_pair(a: ImageLike | Face, b: ImageLike | Face, method: str | Matcher, sketch: bool) -> Pair:
    methods = tuple(methods_for(method, sketch))
    first, second = _main_face(a, sketch), _main_face(b, False)
    if first and second:
        comparison = compare_faces(first, second, method)
    else:
        comparison = Comparison(
            boxes=(first.box if first else None, second.box if second else None),
            pages=(first.page if first else None, second.page if second else None),
            methods=methods,
            verdict="no_face",
            summary=wording.of_pair("no_face"),
            warnings=tuple(
                f"No face was found in the {which} picture."
                for which, face in (("first", first), ("second", second))
                if not face
            ),
        )
    return Pair((first, second), replace(comparison, a=path_of(a), b=path_of(b)))


def _main_face(image: ImageLike | Face, sketch: bool) -> Face | None:
    return next(iter(read_query(image, sketch=sketch)), None)
