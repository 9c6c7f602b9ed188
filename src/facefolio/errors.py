"""What can go wrong. Each message names the cause and, where there is one, the cure."""


class FacefolioError(Exception):
    """Base of every error that facefolio raises on purpose."""


class WrongCall(FacefolioError, ValueError):
    """The request itself makes no sense: an unknown method, a name that fits two people."""


class NotFound(WrongCall):
    """The request names a gallery, face, photo or person that does not exist."""


class AlreadyNamed(WrongCall):
    """A face has a confirmed name, and the caller asked to replace none."""


class TooFewFaces(WrongCall):
    """A face was chosen by its number, and the picture does not show so many."""


class BadInput(FacefolioError):
    """A file that was given cannot be used."""


class NotAPicture(BadInput):
    """A file that is no picture, and does not claim to be one."""


class ModelError(FacefolioError):
    """A network file is missing or damaged."""


class GalleryError(FacefolioError):
    """The gallery cannot be read or written: locked, read-only, full, foreign or too new."""
