"""Who is this, and where else are they in my collection?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from facefolio.errors import BadInput, FacefolioError, WrongCall

if TYPE_CHECKING:
    from facefolio.api.comparing import compare
    from facefolio.api.finding import find_faces
    from facefolio.api.gallery import Gallery
    from facefolio.evaluation import evaluate

__all__ = ["BadInput", "FacefolioError", "Gallery", "WrongCall", "compare", "evaluate", "find_faces"]

_HOMES = {
    "Gallery": "api.gallery",
    "compare": "api.comparing",
    "evaluate": "evaluation",
    "find_faces": "api.finding",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `facefolio --help` loads no heavy library."""
    if name not in _HOMES:
        raise AttributeError(f"module 'facefolio' has no attribute {name!r}")
    return getattr(import_module(f"facefolio.{_HOMES[name]}"), name)
