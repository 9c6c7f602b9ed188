"""Methods refitted without the people they are then tried on, and the fit sets in harder conditions."""

import zlib
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache

from facefolio.arrays import Pixels
from facefolio.matchers import METHODS, Matcher, matcher_named
from facefolio.pictures import read_picture
from facefolio.scoring import read_query
from fitting import curves, edges, geometry
from fitting.data import Sample, samples

FOLDS = 4
FITTED = {"edges": edges, "geometry": geometry, "curves": curves}
_LONG_SIDE = 500


def fold_of(person: str) -> int:
    return zlib.crc32(person.encode()) % FOLDS


@cache
def unseen_matchers() -> list[dict[str, Matcher]]:
    """For each fold, every method as it would be had that fold's people not been in the data."""
    people = {sample.person for name in ("lfw", "london", "cufs/photos") for sample in samples(name)}
    folds = [{person for person in people if fold_of(person) == fold} for fold in range(FOLDS)]
    return [
        {
            name: FITTED[name].fitted_without(fold) if name in FITTED else matcher_named(name)
            for name in METHODS
        }
        for fold in folds
    ]


def restyled(
    originals: Iterable[Sample], style: Callable[[Pixels], Pixels], sketch: bool = False
) -> list[Sample]:
    """Each picture changed, and then read as a query is."""
    pictures = ((sample, style(read_picture(sample.path).resized(_LONG_SIDE))) for sample in originals)
    found = ((sample, read_query(pixels, sketch=sketch)) for sample, pixels in pictures)
    return [replace(sample, face=faces[0] if faces else None) for sample, faces in found]
