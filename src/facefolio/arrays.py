"""Type aliases for arrays, and small functions on them."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Pixels: TypeAlias = NDArray[np.uint8]  # (h, w, 3) RGB, or (h, w) grey


def unit(vectors: Floats) -> Floats:
    """Each vector (last axis) scaled to length 1, as float32. Zeros stay zeros."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-12), np.float32)


def evenly(values: Ints, count: int) -> Ints:
    """At most `count` of the values, evenly spaced from the first to the last."""
    return values.take(np.linspace(0, len(values) - 1, min(count, len(values))).round().astype(np.intp))


def spans(count: int, size: int = 8192) -> Iterator[slice]:
    """Consecutive slices of at most `size` that cover `count` items."""
    return (slice(start, min(start + size, count)) for start in range(0, count, size))
