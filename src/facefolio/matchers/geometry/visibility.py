"""Which parts of a face the picture does not show well enough to class."""

from facefolio.faces.face import Face


def hidden_parts(face: Face) -> set[str]:
    return {"chin", "nose", "eyes"} if {"turned", "hidden"} & set(face.quality.marks) else set()
