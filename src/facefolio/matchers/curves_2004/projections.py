"""Where the features are, from the sums of a thinned edge map along its columns and rows.

Each search is steered by where the feature usually lies in the aligned frame, and ends there if the
edges say nothing. The figures are pixels of that frame, and were set on the fitting data.
"""

from typing import NamedTuple

import numpy as np

from facefolio.arrays import Bools, Floats
from facefolio.matchers.curves_2004.edges import EYE_CENTRES, WIDTH

_MIDDLE = (WIDTH - 1) / 2
_CHEEK_ROWS, _CHIN_COLUMNS = np.s_[80:130, :], np.s_[:, 88:136]
_BAND = 8  # Rows on each side of a feature that tell where it ends.


class Feature(NamedTuple):
    """The ends of a feature, and the row on which it lies."""

    left: float
    right: float
    row: float


class Layout(NamedTuple):
    face: Feature  # From cheek to cheek, and the row of the chin.
    left_brow: Feature
    right_brow: Feature
    left_eye: Feature
    right_eye: Feature
    nose: Feature
    mouth: Feature


class _Usual(NamedTuple):
    half_width: float
    half_height: float
    row_spread: float  # How far its row commonly strays,
    end_spread: float  # and how far its ends do.


_BROW = _Usual(half_width=26, half_height=3, row_spread=10, end_spread=10)
_EYE = _Usual(half_width=17.5, half_height=3, row_spread=5, end_spread=5)
_NOSE = _Usual(half_width=24, half_height=4, row_spread=3.5, end_spread=12)
_MOUTH = _Usual(half_width=33, half_height=6, row_spread=3.5, end_spread=2.5)


def locate(thinned: Bools) -> Layout:
    """Column sums bound the face, row sums give each feature's band, and column sums in a band its ends."""
    cheeks = _smooth(thinned[_CHEEK_ROWS].sum(axis=0), 3)
    left, right = (_peak(cheeks, _MIDDLE + side, spread=7) for side in (-84, 84))
    left_brow, right_brow = (_feature(thinned, _BROW, _MIDDLE + side, 39) for side in (-44.5, 44.5))
    left_eye, right_eye = (_feature(thinned, _EYE, x, y - 1) for x, y in EYE_CENTRES)
    nose = _feature(thinned, _NOSE, _MIDDLE, 115)
    mouth = _feature(thinned, _MOUTH, _MIDDLE, nose.row + 31)
    chin = _peak(_smooth(thinned[_CHIN_COLUMNS].sum(axis=1), 5), mouth.row + 62, spread=3)
    return Layout(Feature(left, right, chin), left_brow, right_brow, left_eye, right_eye, nose, mouth)


def _feature(thinned: Bools, usual: _Usual, x: float, y: float) -> Feature:
    left, right = x - usual.half_width, x + usual.half_width
    rows = thinned[:, round(left) : round(right) + 1].sum(axis=1)
    row = _peak(_smooth(rows, usual.half_height), y, usual.row_spread)
    columns = thinned[max(round(row) - _BAND, 0) : round(row) + _BAND + 1].sum(axis=0)
    # A feature begins where the sums rise to its outline's two edges, and ends where they fall.
    rise = 20 * np.gradient(_smooth(columns.clip(0, 2), 7))
    return Feature(
        _peak(rise.clip(0), left, usual.end_spread), _peak((-rise).clip(0), right, usual.end_spread), row
    )


def _peak(sums: Floats, usual: float, spread: float) -> float:
    """The centre of the highest sums within about `spread` of the usual place."""
    places = np.arange(len(sums))
    weights = (sums + 0.5) ** 2.5 * _bell(places - usual, spread)
    return float(weights @ places / weights.sum())


def _smooth(sums: Floats, sigma: float) -> Floats:
    kernel = _bell(np.arange(-12.0, 13), sigma)
    return np.convolve(sums, kernel / kernel.sum(), "same")


def _bell(offsets: Floats, sigma: float) -> Floats:
    return np.asarray(np.exp(-((offsets / sigma) ** 2) / 2))
