"""Routes for photos."""

import hashlib
from typing import Annotated

from fastapi import Query, UploadFile
from pydantic import Field

from facefolio import (
    Added,
    FaceRecord,
    Forgotten,
    PhotoRecord,
    Picture,
    encode_jpeg,
    photos_among,
    read_picture,
)
from facefolio.web.forms import (
    ANALYSING,
    MULTIPART,
    SHOWING,
    Fields,
    Id,
    Listing,
    OpenGallery,
    SevenPoints,
    Writing,
    content_of,
    face_record,
    routes,
)
from facefolio.web.responses import JpegResponse

router = routes("Photos")


class Uploading(Fields):
    image: UploadFile
    """Folders in its file name, as in Album/1920/a.jpg, are kept."""
    sidecars: tuple[UploadFile, ...] = ()
    """The XMP, Picasa and Takeout files that lay beside it."""
    bring_back: bool = False
    """Add it even if it was forgotten."""


class Dropped(Fields):
    paths: list[str]
    """Such as Album/1920/a.jpg."""


class FieldsEdit(Writing):
    fields: dict[str, str | None] = Field(default_factory=dict)
    """An empty value removes its field, and fields that are left out stay."""


class SomePhotos(Fields):
    photos: list[Id] = Field(min_length=1)


class PhotosEdit(FieldsEdit, SomePhotos):
    pass


class PhotoEdit(FieldsEdit):
    absent: tuple[Id, ...] = ()
    """People to take off "appears in this photo"."""
    page: Id | None = None
    """Set the fields of this page alone."""
    not_copy_of: Id | None = None
    """A photo that was linked as a copy in error."""


class Rescan(Fields):
    of: Id
    """The missing photo."""


class Marking(Fields):
    points: SevenPoints
    page: Id = 1


class Showing(Fields):
    page: Id = 1
    long_side: int = Field(2048, ge=16, le=8192)

    def of(self, picture: Picture) -> JpegResponse:
        width, height = picture.size
        jpeg = encode_jpeg(picture.resized(self.long_side))
        return JpegResponse(jpeg, headers={"Picture-Size": f"{width}x{height}"})


@router.get("/photos")
def list_photos(gallery: OpenGallery, listing: Annotated[Listing, Query()]) -> list[PhotoRecord]:
    return gallery.photos(**listing.model_dump())


@router.post("/photos", dependencies=ANALYSING)
def upload(gallery: OpenGallery, form: Annotated[Uploading, MULTIPART]) -> Added:
    """Add a photo. The gallery keeps it in a folder of its own."""
    sidecars = {sidecar.filename or "": content_of(sidecar) for sidecar in form.sidecars}
    name, content = form.image.filename or "", content_of(form.image)
    return gallery.upload(name, content, sidecars=sidecars, bring_back=form.bring_back)


@router.post("/photos/choose")
def choose_photos(dropped: Dropped) -> dict[str, dict[str, str]]:
    """The files that are worth uploading, each with its sidecars: the name to send one by, and its path."""
    return photos_among(dropped.paths)


@router.post("/photos/take-back")
def take_back(gallery: OpenGallery, uploaded: SomePhotos) -> list[int]:
    """Undo uploads, but for those of which something was decided since. Answers with the ids that went."""
    return gallery.take_back(uploaded.photos)


@router.patch("/photos")
def edit_photos(gallery: OpenGallery, edit: PhotosEdit) -> None:
    """Set the same fields of many photos, as one step."""
    gallery.edit_photos(edit.photos, edit.fields)


@router.get("/photos/{photo_id}")
def get_photo(gallery: OpenGallery, photo_id: Id) -> PhotoRecord:
    return gallery.photo(photo_id)


@router.get("/photos/{photo_id}/sha256")
def get_digest(gallery: OpenGallery, photo_id: Id) -> str | None:
    """Of the photo's file, or null if that cannot be read. It tells whether a file at hand is the same."""
    try:
        with gallery.photo(photo_id).path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


@router.patch("/photos/{photo_id}")
def edit_photo(gallery: OpenGallery, photo_id: Id, edit: PhotoEdit) -> PhotoRecord:
    return gallery.edit_photo(photo_id, **edit.model_dump())


@router.post("/photos/{photo_id}/rescan", dependencies=ANALYSING)
def link_rescan(gallery: OpenGallery, photo_id: Id, rescan: Rescan) -> PhotoRecord:
    """Say that this is a new scan of a missing photo. It takes that one's place, and all its records."""
    return gallery.link_rescan(photo_id, rescan.of)


@router.delete("/photos/{photo_id}")
def forget_photo(
    gallery: OpenGallery, photo_id: Id, dry_run: bool = False, writing: Writing | None = None
) -> Forgotten:
    """Erase all that the gallery holds of a photo. A dry run only says what would go."""
    return gallery.forget(photo=photo_id, dry_run=dry_run)


@router.delete("/missing")
def forget_missing(gallery: OpenGallery, dry_run: bool = False, writing: Writing | None = None) -> Forgotten:
    """The same for all photos whose files are missing."""
    return gallery.forget(missing=True, dry_run=dry_run)


@router.post("/photos/{photo_id}/faces", dependencies=ANALYSING)
def mark_face(gallery: OpenGallery, photo_id: Id, marking: Marking) -> FaceRecord:
    """Make a searchable face from points A to G, where none was found."""
    return face_record(gallery, gallery.mark_face(photo_id, marking.points, marking.page))


@router.get("/photos/{photo_id}/picture", dependencies=SHOWING, response_class=JpegResponse)
def picture(gallery: OpenGallery, photo_id: Id, showing: Annotated[Showing, Query()]) -> JpegResponse:
    """A page of the photo, upright. The header Picture-Size gives its full size."""
    return showing.of(gallery.picture(photo_id, showing.page))


@router.post("/preview", dependencies=ANALYSING, response_class=JpegResponse)
def preview(image: UploadFile, showing: Annotated[Showing, Query()]) -> JpegResponse:
    """The same for a picture that is not kept. Browsers cannot show TIFF, HEIC or PGM themselves."""
    return showing.of(read_picture(content_of(image), showing.page))
