"""The descriptors that one method needs, side by side in one row per face."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

import numpy as np
from sqlalchemy import Connection

from facefolio.arrays import Bools, Floats, Ints
from facefolio.gallery.db.descriptors import kind_id, load_vectors
from facefolio.matchers import CosineMatcher, Matcher

EXACT_UP_TO = 20_000  # Faces. An index of no more is searched exactly.


@dataclass(frozen=True, eq=False)
class Pool:
    """The faces that a search is limited to."""

    face_ids: Ints  # Ascending.
    rows: dict[object, Bools] = field(default_factory=dict)  # The same, as a mask of each index's rows ...
    counts: dict[object, int] = field(default_factory=dict)  # ... and how many those are.


@dataclass(eq=False)
class Scan:
    """One query's pass over the codes, which serves both the whole gallery and the pool."""

    pool: Pool | None
    rows: Ints | None = None  # Best first.


@dataclass(frozen=True)
class Space:
    names: tuple[str, ...]
    kinds: tuple[int, ...]  # Ids in `descriptor_kinds`, so that a space never mixes two versions.
    widths: tuple[int, ...]
    weights: tuple[float, ...]  # Rough: they only say where an index should be most precise.
    linear: bool  # The score is an inner product, which is what codes and pgvector can search for.

    @property
    def key(self) -> str:
        """Names this space's files and tables."""
        parts = zip(self.kinds, self.weights, strict=True)
        return "_".join(f"{kind}w{round(10 * weight)}" for kind, weight in parts)

    @property
    def leader(self) -> str:
        return self.names[self.weights.index(max(self.weights))]

    @property
    def width(self) -> int:
        return sum(self.widths)

    @property
    def column_weights(self) -> Floats:
        return np.repeat(np.array(self.weights, np.float32), self.widths)

    def load(self, connection: Connection, face_ids: Sequence[int] | Ints) -> Floats:
        """(n, width), from the gallery itself."""
        parts = [load_vectors(connection, kind, face_ids) for kind in self.kinds]
        return np.hstack(parts).reshape(len(face_ids), self.width)

    def split(self, rows: Floats) -> dict[str, Floats]:
        parts = zip(self.names, self.widths, accumulate(self.widths), strict=True)
        return {name: rows[..., end - width : end] for name, width, end in parts}

    def join(self, vectors: Mapping[str, Floats]) -> Floats:
        """One face's vectors as one row. The inverse of `split`."""
        return np.concatenate([vectors[name] for name in self.names], dtype=np.float32)


def space_of(
    connection: Connection, matchers: Sequence[Matcher], weights: Mapping[str, float], face_id: int
) -> Space:
    """`face_id` is any face that has these descriptors."""
    kinds = tuple(kind_id(connection, matcher) or 0 for matcher in matchers)
    return Space(
        names=tuple(matcher.name for matcher in matchers),
        kinds=kinds,
        widths=tuple(load_vectors(connection, kind, [face_id]).size for kind in kinds),
        weights=tuple(max(round(weights[matcher.name], 1), 0.1) for matcher in matchers),
        linear=all(isinstance(matcher, CosineMatcher) for matcher in matchers),
    )
