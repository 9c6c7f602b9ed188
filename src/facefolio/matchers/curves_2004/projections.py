"""Where the features are, from the sums of a thinned edge map along its columns and rows.

Each search is steered by where the feature usually lies in the aligned frame, and ends there if the
edges say nothing.
"""

from typing import NamedTuple

import numpy as np

from facefolio.arrays import Bools, Floats
from facefolio.matchers.curves_2004.edges import WIDTH

MIDDLE = (WIDTH - 1) / 2
P = dict(
    side_w=8,
    side_s=3,
    brow_w=6,
    brow_s=3,
    eye_w=3,
    eye_s=3,
    nose_w=7,
    nose_s=2.5,
    mouth_w=8,
    mouth_s=4,
    chin_w=8,
    chin_s=3,
    power=4,
    floor=0.5,
    brow_e=4,
    eye_e=2,
    nose_e=3,
    mouth_e=5,
    end_s=3,
    chin_d=59,
    side_top=80,
    side_bot=130,
    brow_y=37,
    nose_y=115,
    mouth_d=31,
)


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


def locate(thinned: Bools) -> Layout:
    """Column sums bound the face, row sums give each feature's band, and column sums in a band its ends."""
    cheeks = thinned[P["side_top"] : P["side_bot"]].sum(axis=0)
    left, right = (_peak(cheeks, MIDDLE + side * 84, P["side_w"], P["side_s"]) for side in (-1, 1))
    brows = [
        _feature(thinned, Feature(x - 26, x + 26, P["brow_y"]), P["brow_w"], P["brow_s"], P["brow_e"])
        for x in (67, 156)
    ]
    eyes = [
        _feature(thinned, Feature(x - 17.5, x + 17.5, 63), P["eye_w"], P["eye_s"], P["eye_e"])
        for x in (71.5, 151.5)
    ]
    nose = _feature(
        thinned, Feature(MIDDLE - 24, MIDDLE + 24, P["nose_y"]), P["nose_w"], P["nose_s"], P["nose_e"]
    )
    mouth = _feature(
        thinned,
        Feature(MIDDLE - 33, MIDDLE + 33, nose.row + P["mouth_d"]),
        P["mouth_w"],
        P["mouth_s"],
        P["mouth_e"],
    )
    chin = _peak(thinned[:, 88:136].sum(axis=1), mouth.row + P["chin_d"], P["chin_w"], P["chin_s"])
    return Layout(Feature(left, right, chin), brows[0], brows[1], eyes[0], eyes[1], nose, mouth)


def _feature(
    thinned: Bools, usual: Feature, row_spread: float, thickness: float, end_spread: float
) -> Feature:
    rows = thinned[:, round(usual.left) : round(usual.right) + 1].sum(axis=1)
    row = _peak(rows, usual.row, row_spread, thickness)
    band = thinned[round(row) - 8 : round(row) + 9].sum(axis=0)
    rise = np.gradient(_smooth(band.clip(0, 2), P["end_s"])) * 20
    left, right = (
        _peak(rise.clip(0), usual.left, end_spread, 0.5),
        _peak((-rise).clip(0), usual.right, end_spread, 0.5),
    )
    return Feature(left, right, row)


def _peak(sums: Floats, usual: float, spread: float, thickness: float) -> float:
    """The centre of the highest peaks within about `spread` of the usual place."""
    places = np.arange(len(sums))
    weights = (_smooth(sums, thickness) + P["floor"]) ** P["power"] * np.exp(
        -(((places - usual) / spread) ** 2) / 2
    )
    return float(weights @ places / weights.sum())


def _smooth(sums: Floats, sigma: float) -> Floats:
    kernel = np.exp(-((np.arange(-12, 13) / sigma) ** 2) / 2)
    return np.convolve(sums, kernel / kernel.sum(), "same")
