"""Routes that find, measure and compare faces without storing them."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import UploadFile
from fastapi.responses import HTMLResponse
from pydantic import Field

import facefolio
from facefolio import (
    Comparison,
    Figure,
    FoundFace,
    Portrait,
    Stage,
    WrongCall,
    construction_of,
    portrait_of,
    wording,
)
from facefolio.web.forms import (
    ANALYSING,
    MULTIPART,
    Coordinate,
    Fields,
    OpenGallery,
    Pair,
    Point,
    SevenPoints,
    StudiedSubject,
    Subject,
    content_of,
    routes,
)
from facefolio.web.responses import report_download

router = routes("Study")


class Comparing(Pair):
    method: str = "best"


@dataclass(frozen=True, kw_only=True)
class WordedComparison(Comparison):
    chance_in_words: str | None


class Points(Fields):
    points: SevenPoints


class SomePoints(Fields):
    points: list[Point | None] = Field(min_length=7, max_length=7)
    """A to G, with null for those that are not placed yet."""
    centre: Point
    """Roughly where the face is."""
    width: Coordinate


@dataclass(frozen=True)
class Construction:
    figure: Figure | None
    fault: str | None  # Why there is no figure.


@router.post("/find", dependencies=ANALYSING)
def find_faces(image: UploadFile) -> list[FoundFace]:
    """The faces in a picture, as a caption reads."""
    return facefolio.find_faces(content_of(image))


@router.post("/portrait", dependencies=ANALYSING)
def portrait(gallery: OpenGallery, subject: Annotated[StudiedSubject, MULTIPART]) -> Portrait:
    """One face's points, curves and measurements, and how to turn it upright."""
    return portrait_of(subject.read(gallery))


@router.post("/compare", dependencies=ANALYSING)
def compare(gallery: OpenGallery, form: Annotated[Comparing, MULTIPART]) -> WordedComparison:
    a, b = (subject.read(gallery) for subject in form.subjects())
    comparison = facefolio.compare(a, b, form.method)
    in_words = None if comparison.chance is None else wording.of_strangers(comparison.chance)
    return WordedComparison(**vars(comparison), chance_in_words=in_words)


@router.post("/compare/report", dependencies=ANALYSING, response_class=HTMLResponse)
def comparison_report(gallery: OpenGallery, form: Annotated[Comparing, MULTIPART]) -> HTMLResponse:
    """The comparison as a self-contained, printable page."""
    a, b = (subject.read(gallery) for subject in form.subjects())
    first, second = (subject.label(gallery) for subject in form.subjects())
    report = facefolio.comparison_report(a, b, form.method, labels=(first, second))
    return report_download(report, "comparison.html")


@router.post("/points/construction")
def construction(given: Points) -> Construction:
    """The lines and measurements of the 1993 method. If the points form no face, `fault` says why."""
    try:
        return Construction(construction_of(given.points), None)
    except WrongCall as fault:
        return Construction(None, str(fault))


@router.post("/points/expected")
def expected_points(given: SomePoints) -> list[list[float]]:
    """Where the points that are not placed yet will roughly be."""
    return facefolio.expected_points(given.points, given.centre, given.width)


@router.post("/stages", dependencies=ANALYSING)
def stages(gallery: OpenGallery, subject: Annotated[Subject, MULTIPART]) -> list[Stage]:
    """One face at each stage of the 2004 method."""
    return facefolio.stages_of(subject.read(gallery))
