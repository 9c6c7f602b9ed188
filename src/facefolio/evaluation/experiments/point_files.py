"""Points A to G as the makers of two public sets placed them, in picture pixels."""

from pathlib import Path

import numpy as np

from facefolio.arrays import Floats

_LONDON_ROWS = [18, 22, 23, 27, 55, 87, 93]
_IMM_ROWS = [16, 20, 28, 24, 39, 46, 52]


def london_points(photo: Path) -> Floats:
    """From the .tem file beside a photo: a count, then x and y on each line."""
    return np.loadtxt(photo.with_suffix(".tem"), skiprows=1, max_rows=max(_LONDON_ROWS) + 1)[_LONDON_ROWS]


def imm_points(photo: Path, size: tuple[int, int]) -> Floats:
    """From the photo's .asf file, whose third and fourth columns are shares of the picture's size."""
    lines = (photo.parent / "asf" / f"{photo.stem}.asf").read_text(encoding="latin-1").splitlines()
    rows = [fields for line in lines if not line.startswith("#") and len(fields := line.split()) >= 7]
    return np.asarray(np.array([rows[row][2:4] for row in _IMM_ROWS], float) * size)
