"""A sample of the faces searched, which shows how strangers score in this collection."""

from collections.abc import Mapping
from dataclasses import dataclass

from facefolio.arrays import Floats, Ints

COHORT_SIZE = 512  # More faces than this add little.
UNNAMED = -1


@dataclass(frozen=True, eq=False)
class Cohort:
    descriptors: Mapping[str, Floats]  # Method to (n, d), row for row the same faces.
    people: Ints  # (n,) person ids, or UNNAMED.
