"""All that a search asks, apart from its picture."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from numpy.typing import ArrayLike

from facefolio.errors import WrongCall
from facefolio.matchers import Matcher, matcher_named

MOST = 10_000  # Candidates in one answer.
NARROWINGS = ("codes", "events", "hierarchy", "cascade")
GRAPH_METHODS = ("geometry", "curves")


@dataclass(frozen=True)
class Question:
    """`Gallery.search` documents the fields."""

    method: str | Matcher = "best"
    sketch: bool = False
    describe: str | None = None
    where: Sequence[str] = ()
    text: str | None = None
    top: int = 10
    by: str = "person"
    face: str | int = "main"
    points: ArrayLike | None = None
    traits: Mapping[str, str] | None = None
    screening: bool = True
    why: Sequence[int] = ()
    narrow: str | None = None
    graphs: bool = True

    def __post_init__(self) -> None:
        if not 1 <= self.top <= MOST:
            raise WrongCall(f"Ask for 1 to {MOST:,} candidates, not {self.top}. `list` gives any number.")
        if self.by not in ("person", "face"):
            raise WrongCall(f"Candidates are listed by person or by face, not by {self.by!r}.")
        if isinstance(self.method, str) and self.method != "best":
            matcher_named(self.method)
        if self.why and not self.screens:
            raise WrongCall("Only the screening of geometry-1993 removes faces, so only it can say why.")
        if self.narrow not in (None, *NARROWINGS):
            raise WrongCall(f"A search is narrowed by {', '.join(NARROWINGS)}, not by {self.narrow!r}.")
        if self.narrow and self.method not in GRAPH_METHODS:
            raise WrongCall("Narrowing goes by shape, so it goes with the methods geometry and curves.")

    @property
    def pools(self) -> bool:
        """Whether a named person is scored by all their photos together."""
        return self.graphs and self.by == "person" and self.method in GRAPH_METHODS

    @property
    def screens(self) -> bool:
        return self.screening and getattr(self.method, "name", self.method) == "geometry-1993"

    @property
    def filters(self) -> tuple[str, ...]:
        return (self.where,) if isinstance(self.where, str) else tuple(self.where)

    def check_without_picture(self) -> None:
        if self.sketch or self.points is not None or self.traits or self.why:
            raise WrongCall("A sketch, points and qualitative values need a picture to go with them.")
        if self.narrow:
            raise WrongCall("Narrowing needs a picture to go by.")
        if self.describe is None and not self.filters and not self.text:
            raise WrongCall("Give a picture, a description, a filter or some text to search for.")
