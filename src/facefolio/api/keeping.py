"""Turning a query into a stored face, so that it can be named."""

from facefolio.api.gallery import Gallery
from facefolio.errors import BadInput
from facefolio.faces.face import Face

_SAME_FACE = 0.5  # Least overlap of two boxes round one face.


def keep_face(gallery: Gallery, name: str, content: bytes, face: Face) -> int:
    """Upload the picture that `face` was read from, with what was entered for it. Returns the face's id."""
    added = gallery.upload(name, content)
    if added.photo_id is None:
        raise BadInput(f"{name} was not kept: {added.reason}")
    stored = gallery.photo(added.photo_id).faces
    overlaps = {each.id: each.box.overlap(face.box) for each in stored if each.page == face.page}
    if max(overlaps.values(), default=0) < _SAME_FACE:
        face_id = gallery.mark_face(added.photo_id, face.points, face.page)
    else:
        face_id = max(overlaps, key=overlaps.__getitem__)
        if face.entered:
            gallery.set_points(face_id, face.points)
    if face.traits:
        gallery.set_traits(face_id, face.traits)
    return face_id
