"""Routes for stored faces and their groups."""

from typing import Annotated

from fastapi import Query
from pydantic import Field

from facefolio import FaceRecord, Group, WrongCall
from facefolio.web.forms import (
    ANALYSING,
    MULTIPART,
    Faces,
    Id,
    Listing,
    OffsetPaging,
    OpenGallery,
    SevenPoints,
    Subject,
    Writing,
    face_record,
    routes,
)
from facefolio.web.responses import JpegResponse

router = routes("Faces")


class Entered(Writing):
    """What is left out stays as it is."""

    points: SevenPoints | None = None
    """null goes back to the points that were found."""
    traits: dict[str, str | None] = Field(default_factory=dict)
    """A null value goes back to the estimate."""


class Keeping(Subject):
    bring_back: bool = False
    """Keep it even if it was forgotten."""


@router.get("/faces")
def list_faces(gallery: OpenGallery, listing: Annotated[Listing, Query()]) -> list[FaceRecord]:
    return gallery.list(**listing.model_dump())


@router.post("/faces", dependencies=ANALYSING)
def keep_query(gallery: OpenGallery, subject: Annotated[Keeping, MULTIPART]) -> FaceRecord:
    """Add a query's picture to the gallery, and answer with the stored face that the query meant."""
    if (content := subject.content()) is None:
        raise WrongCall("Give the picture to keep.")
    face = subject.read(gallery)
    kept = gallery.keep_face(subject.file_name(), content, face, bring_back=subject.bring_back)
    return face_record(gallery, kept)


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
def remove_face(gallery: OpenGallery, face_id: Id, writing: Writing | None = None) -> None:
    """Remove a detection that is no face. A later pass over the folders leaves it out."""
    gallery.remove_face(face_id)


@router.post("/faces/{face_id}/tell-apart")
def tell_apart(gallery: OpenGallery, face_id: Id, others: Faces) -> None:
    """Record that this face is not the person of those faces, who need have no name."""
    gallery.tell_apart(face_id, others.faces, by=others.by)


@router.get("/groups", dependencies=ANALYSING)
def groups(gallery: OpenGallery, paging: Annotated[OffsetPaging, Query()]) -> list[Group]:
    """Unnamed faces gathered by person, largest group first."""
    return gallery.group(**paging.model_dump())


@router.get("/groups/{group}", dependencies=ANALYSING)
def group_faces(gallery: OpenGallery, group: Id) -> list[FaceRecord]:
    return gallery.records(gallery.group_faces(group))
