"""Points A to G as people type them."""

import re
from typing import Annotated

import typer

from facefolio.errors import WrongCall

_NAMES = "ABCDEFG"
_EXAMPLE = '"100,100 130,100 170,100 200,100 150,145 125,170 175,170"'

PointsOption = Annotated[
    str | None,
    typer.Option(
        "--points",
        metavar='"X,Y X,Y ..."',
        help="Points A to G in picture pixels, from the picture's left: "
        "the four eye corners, the base of the nose, and the two mouth corners.",
    ),
]


def parse_points(text: str) -> list[tuple[float, float]]:
    """Seven pairs in order, or labelled (A=100,100) in any order. JSON from `faces` reads as either."""
    words = re.findall(r"[^\s,;:=()\[\]{}\"']+", text)
    if any(word.upper() in _NAMES for word in words):
        labelled = {word.upper(): words[at + 1 : at + 3] for at, word in enumerate(words)}
        if missing := [name for name in _NAMES if name not in labelled]:
            raise WrongCall(f"Point {missing[0]} is missing.")
        pairs, expected = [labelled[name] for name in _NAMES], 21
    else:
        pairs, expected = [words[at : at + 2] for at in range(0, 14, 2)], 14
    points = [_point(name, pair) for name, pair in zip(_NAMES, pairs, strict=True)]
    if len(words) > expected:
        raise WrongCall(f"There are more than seven points. Give A to G, as in {_EXAMPLE}.")
    return points


def _point(name: str, pair: list[str]) -> tuple[float, float]:
    try:
        x, y = map(float, pair)
    except ValueError:
        raise WrongCall(f"Point {name} needs two numbers. Give A to G, as in {_EXAMPLE}.") from None
    return x, y
