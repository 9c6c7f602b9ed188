"""How a request says which face it means. Nothing that it sends is kept."""

from typing import Annotated, Any

from fastapi import Form, UploadFile
from pydantic import Field

from facefolio.api.gallery import Gallery
from facefolio.errors import BadInput, WrongCall
from facefolio.faces.face import Face
from facefolio.scoring import read_query, wording
from facefolio.web.routes.common import Coordinate, Fields, Id, face_record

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
    traits: tuple[str, ...] = ()
    """Qualitative values, such as nostrils=large."""

    def content(self) -> bytes | None:
        if self.image is None:
            return None
        self.image.file.seek(0)
        return self.image.file.read()

    def options(self) -> dict[str, Any]:
        """The keywords that `read_query` and a search share."""
        points = [self.points[at : at + 2] for at in range(0, len(self.points), 2)]
        traits = {name: value for name, _, value in (trait.partition("=") for trait in self.traits)}
        return {"face": self.face, "sketch": self.sketch, "points": points or None, "traits": traits}

    def read(self, gallery: Gallery) -> Face:
        if (self.image is None) == (self.face_id is None):
            raise WrongCall("Give either a picture or the id of a stored face.")
        source = gallery.face(self.face_id) if self.face_id else self.content() or b""
        if not (faces := read_query(source, **self.options())):
            raise BadInput(wording.of_search("no_face"))
        return faces[0]

    def label(self, gallery: Gallery) -> str:
        """The file's name."""
        if self.face_id:
            return face_record(gallery, self.face_id).path.name
        return (self.image and self.image.filename) or "Picture"


class Pair(Fields):
    """Two faces. The fields of each are those of a `Subject`."""

    a: UploadFile | None = None
    a_face_id: Id | None = None
    a_face: FaceChoice = "main"
    a_sketch: bool = False
    a_points: FlatPoints = ()
    a_traits: tuple[str, ...] = ()
    b: UploadFile | None = None
    b_face_id: Id | None = None
    b_face: FaceChoice = "main"
    b_sketch: bool = False
    b_points: FlatPoints = ()
    b_traits: tuple[str, ...] = ()

    def subjects(self) -> list[Subject]:
        named = Subject.model_fields.keys() - {"image"}
        return [
            Subject(image=getattr(self, side), **{name: getattr(self, f"{side}_{name}") for name in named})
            for side in "ab"
        ]
