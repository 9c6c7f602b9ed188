"""What the routes share: the gallery, ids, filters, and how a request says which face it means."""

from collections.abc import AsyncIterator
from typing import Annotated, Any, Literal, cast

from fastapi import APIRouter, Depends, Form, Request, UploadFile
from pydantic import BaseModel, ConfigDict, Field

from facefolio import BadInput, Face, FaceRecord, Gallery, NotFound, WrongCall, read_query, wording
from facefolio.web.responses import ResultRoute
from facefolio.web.seen import Seen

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


class Limited(Fields):
    limit: int = Field(100, ge=1, le=1000)


class Paging(Limited):
    after: Id | None = None
    """The last id of the page before."""


class Listing(Filters, Paging):
    sort: Literal["id", "date", "path"] = "id"


class OffsetPaging(Limited):
    offset: int = Field(0, ge=0, lt=2**31)


class Writing(Fields):
    seen: tuple[Seen, ...] = Field((), exclude=True)
    """What the sender saw of the records. If any of it has changed, nothing is written: that is a 409."""


class Deciding(Writing):
    by: str | None = None
    """Who decided. By default the header Facefolio-By, or else the login name that the server runs under."""


class Faces(Deciding):
    faces: list[Id] = Field(min_length=1)


def routes(tag: str) -> APIRouter:
    return APIRouter(prefix="/api", tags=[tag], route_class=ResultRoute)


def turn_at(work: str) -> list[Any]:
    """Dependencies that make a route wait for one of the `TURNS`."""

    async def turn(request: Request) -> AsyncIterator[None]:
        async with request.state.turns[work]:
            yield

    return [Depends(turn, scope="function")]


def content_of(upload: UploadFile) -> bytes:
    """Without the copy that reading would make. Uploads are always in memory."""
    content: bytes = cast(Any, upload.file)._file.getvalue()
    return content


def face_record(gallery: Gallery, face_id: int) -> FaceRecord:
    for record in gallery.records([face_id]):
        return record
    raise NotFound(f"There is no face {face_id}.")


async def _gallery(request: Request) -> Any:
    return request.state.gallery


OpenGallery = Annotated[Gallery, Depends(_gallery)]
ANALYSING, SHOWING = turn_at("analysing"), turn_at("showing")


MULTIPART = Form(media_type="multipart/form-data")
FaceChoice = Annotated[str, Field(pattern=r"^(main|[1-9][0-9]{0,3})$")]
FlatPoints = Annotated[tuple[Coordinate, ...], Field(max_length=14)]


class Subject(Fields):
    """One face: in a picture that comes with the request, or in the gallery."""

    image: UploadFile | None = None
    face_id: Id | None = None
    """A stored face, instead of an image."""
    face: FaceChoice = "main"
    """Which face of the image: main, or a number from 1."""
    sketch: bool = False
    points: FlatPoints = ()
    """Points A to G in picture pixels, as 14 numbers: x, y, x, y..."""
    page: Id = 1
    """The page of the image on which those points lie."""
    traits: tuple[str, ...] = ()
    """Qualitative values, such as nostrils=large."""

    def content(self) -> bytes | None:
        return None if self.image is None else content_of(self.image)

    def options(self) -> dict[str, Any]:
        """The keywords that `read_query` and a search share."""
        points = [self.points[at : at + 2] for at in range(0, len(self.points), 2)]
        traits = {name: value for name, _, value in (trait.partition("=") for trait in self.traits)}
        return {"face": self.face, "sketch": self.sketch, "points": points or None, "traits": traits}

    def read(self, gallery: Gallery) -> Face:
        if (self.image is None) == (self.face_id is None):
            raise WrongCall("Give either a picture or the id of a stored face.")
        source = gallery.face(self.face_id) if self.face_id else self.content() or b""
        if not (faces := read_query(source, page=self.page, **self.options())):
            raise BadInput(wording.of_search("no_face"))
        return faces[0]

    def file_name(self) -> str:
        return (self.image and self.image.filename) or "Picture"


class StudiedSubject(Subject):
    mirror: bool = False
    """Reverse the face, as a daguerreotype or a tintype does."""

    def read(self, gallery: Gallery) -> Face:
        face = super().read(gallery)
        return face.mirrored() if self.mirror else face

    def label(self, gallery: Gallery) -> str:
        """Who it is, if that is known, and in which file."""
        label = self.file_name()
        if self.face_id:
            record = face_record(gallery, self.face_id)
            who = (record.person or "Unnamed") + wording.of_doubt(record.provisional, record.certainty)
            label = f"{who}, in {record.path.name}"
        return label + ", mirrored" * self.mirror


class Pair(Fields):
    """Two faces. The fields of each are those of a `StudiedSubject`."""

    a: UploadFile | None = None
    a_face_id: Id | None = None
    a_face: FaceChoice = "main"
    a_sketch: bool = False
    a_points: FlatPoints = ()
    a_page: Id = 1
    a_traits: tuple[str, ...] = ()
    a_mirror: bool = False
    b: UploadFile | None = None
    b_face_id: Id | None = None
    b_face: FaceChoice = "main"
    b_sketch: bool = False
    b_points: FlatPoints = ()
    b_page: Id = 1
    b_traits: tuple[str, ...] = ()
    b_mirror: bool = False

    def subjects(self) -> list[StudiedSubject]:
        named = StudiedSubject.model_fields.keys() - {"image"}
        return [
            StudiedSubject(
                image=getattr(self, side), **{name: getattr(self, f"{side}_{name}") for name in named}
            )
            for side in "ab"
        ]
