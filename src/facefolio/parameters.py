"""Loads the fitted .npz files that ship with the package. The scripts in fitting/ make them."""

import hashlib
import io
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Parameters:
    arrays: dict[str, NDArray[Any]]
    digest: str  # Part of a matcher's version, so that a refit makes old descriptors out of date.

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.arrays[name]


@cache
def load_parameters(path: Path) -> Parameters:
    """Read an .npz file. Arrays stored as float16, to keep the file small, become float32."""
    content = path.read_bytes()
    with np.load(io.BytesIO(content)) as stored:
        arrays = {name: a.astype(np.float32) if a.dtype == np.float16 else a for name, a in stored.items()}
    return Parameters(arrays, hashlib.sha256(content).hexdigest()[:8])
