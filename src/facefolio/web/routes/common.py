"""What the routes share: the gallery, ids, filters, and turns at heavy work."""

from collections.abc import AsyncIterator
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request
from pydantic import BaseModel, ConfigDict, Field

from facefolio.api.gallery import Gallery
from facefolio.errors import NotFound
from facefolio.records.listing import FaceRecord
from facefolio.web.answers import ResultRoute

# How many pictures may be worked on at once, which bounds memory. Browsing never holds up a search.
TURNS = {"analysing": 4, "showing": 2}

Id = Annotated[int, Field(ge=1, lt=2**31)]
Coordinate = Annotated[float, Field(ge=-1e6, le=1e6)]
Point = Annotated[list[Coordinate], Field(min_length=2, max_length=2)]
SevenPoints = Annotated[
    list[Point], Field(min_length=7, max_length=7, description="A to G, in picture pixels.")
]


class Fields(BaseModel):
    """A misspelt field is refused, not ignored."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class Filters(Fields):
    where: tuple[str, ...] = ()
    """Conditions on the records, such as date=1860..1870."""
    text: str | None = None
    """Words to find in the records and paths."""


class Paging(Fields):
    limit: int = Field(100, ge=1, le=1000)
    after: Id | None = None
    """The last id of the page before."""


class Listing(Filters, Paging):
    pass


def routes(tag: str) -> APIRouter:
    return APIRouter(prefix="/api", tags=[tag], route_class=ResultRoute)


def turn_at(work: str) -> list[Any]:
    """Dependencies that make a route wait for one of the `TURNS`."""

    async def turn(request: Request) -> AsyncIterator[None]:
        async with request.state.turns[work]:
            yield

    return [Depends(turn, scope="function")]


def face_record(gallery: Gallery, face_id: int) -> FaceRecord:
    for record in gallery.list([f"id={face_id}"]):
        return record
    raise NotFound(f"There is no face {face_id}.")


async def _gallery(request: Request) -> Any:
    return request.state.gallery


OpenGallery = Annotated[Gallery, Depends(_gallery)]
ANALYSING, SHOWING = turn_at("analysing"), turn_at("showing")
