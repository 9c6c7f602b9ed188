"""The methods, by name. Adding one takes a module and a line here."""

from functools import cache
from importlib import import_module

from facefolio.errors import WrongCall
from facefolio.matchers.protocol import CosineMatcher, Evidence, Matcher
from facefolio.models import has_embedding

__all__ = [
    "METHODS",
    "CosineMatcher",
    "Evidence",
    "Matcher",
    "computed_at_add",
    "installed_methods",
    "matcher_named",
]

METHODS = {
    "embedding": "embedding.Embedding",
    "edges": "edges.Edges",
    "geometry": "geometry.Geometry",
    "curves": "curves.Curves",
    "geometry-1993": "geometry_1993.Geometry1993",
    "curves-2004": "curves_2004.Curves2004",
}
ON_FIRST_USE = {"curves-2004"}


def matcher_named(name: str) -> Matcher:
    if name not in METHODS:
        raise WrongCall(f"There is no method {name!r}. Choose from best, {', '.join(METHODS)}.")
    if not _is_installed(name):
        raise WrongCall(f"The {name} method needs the hub pack. Run `facefolio models` when online.")
    return _made(name)


@cache
def _made(name: str) -> Matcher:
    module, _, kind = METHODS[name].rpartition(".")
    matcher: Matcher = getattr(import_module(f"{__name__}.{module}"), kind)()
    return matcher


def installed_methods() -> list[str]:
    """The methods that can run with the model files on this machine."""
    return list(filter(_is_installed, METHODS))


def _is_installed(name: str) -> bool:
    return name != "embedding" or has_embedding()


def computed_at_add() -> list[Matcher]:
    return [matcher_named(name) for name in installed_methods() if name not in ON_FIRST_USE]
