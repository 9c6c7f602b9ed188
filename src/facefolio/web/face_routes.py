"""Routes for stored faces and their groups."""

from typing import Annotated

from fastapi import Query
from pydantic import Field

from facefolio import FaceRecord, Group, WrongCall
from facefolio.web.forms import (
    ANALYSING,
    MULTIPART,
    Fields,
    Id,
    Listing,
    OpenGallery,
    SevenPoints,
    Subject,
    face_record,
    routes,
)
from facefolio.web.responses import JpegResponse

router = routes("Faces")


class Entered(Fields):
    """What is left out stays as it is."""

    points: SevenPoints | None = None
    """null goes back to the points that were found."""
    traits: dict[str, str | None] = Field(default_factory=dict)
    """A null value goes back to the estimate."""


class GroupPaging(Fields):
    limit: int = Field(100, ge=1, le=1000)
    offset: int = Field(0, ge=0, lt=2**31)


@router.get("/faces")
def list_faces(gallery: OpenGallery, listing: Annotated[Listing, Query()]) -> list[FaceRecord]:
    return gallery.list(**listing.model_dump())


@router.post("/faces", dependencies=ANALYSING)
def keep_query(gallery: OpenGallery, subject: Annotated[Subject, MULTIPART]) -> FaceRecord:
    """Add a query's picture to the gallery, and answer with the stored face that the query meant."""
    if (content := subject.content()) is None:
        raise WrongCall("Give the picture to keep.")
    face = subject.read(gallery)
    return face_record(gallery, gallery.keep_face(subject.label(gallery), content, face))


@router.get("/faces/{face_id}")
def get_face(gallery: OpenGallery, face_id: Id) -> FaceRecord:
    return face_record(gallery, face_id)


@router.get("/faces/{face_id}/thumbnail", response_class=JpegResponse)
def thumbnail(gallery: OpenGallery, face_id: Id) -> JpegResponse:
    """The upright crop, which is there even when the photo is out of reach."""
    return JpegResponse(gallery.thumbnail(face_id))


@router.patch("/faces/{face_id}", dependencies=ANALYSING)
def enter_points(gallery: OpenGallery, face_id: Id, entered: Entered) -> FaceRecord:
    """Enter points A to G, or qualitative values."""
    if "points" in entered.model_fields_set:
        gallery.set_points(face_id, entered.points)
    if entered.traits:
        gallery.set_traits(face_id, entered.traits)
    return face_record(gallery, face_id)


@router.delete("/faces/{face_id}")
def remove_face(gallery: OpenGallery, face_id: Id) -> None:
    """Remove a detection that is no face. A later pass over the folders leaves it out."""
    gallery.remove_face(face_id)


@router.get("/groups", dependencies=ANALYSING)
def groups(gallery: OpenGallery, paging: Annotated[GroupPaging, Query()]) -> list[Group]:
    """Unnamed faces gathered by person, largest group first."""
    return gallery.group(**paging.model_dump())
