"""Deformable templates: draw curves onto edges, without letting them stray from their starting shape.

A template moves across itself by a parabola, that is, by a shift of each end and a change of height.
So it keeps its single bend. Every such move on a grid is tried at once, as one matrix product, and
no local minimum can trap the fit.
"""

from functools import cache
from itertools import product

import cv2
import numpy as np

from facefolio.arrays import Floats, Pixels

SAMPLES = 16  # Points along a template.
PLACES = np.linspace(-1, 1, 17, dtype=np.float32)  # Where a point may move to, as a share of its reach.
ALONG = np.linspace(0, 1, SAMPLES)


def reaches(curves: Floats, reach: Floats) -> Floats:
    """For (n, SAMPLES, 2) curves, the normal at each point, as long as that curve's reach.

    It points down on a curve that runs to the right, and left on one that runs down.
    """
    tangents = _differences() @ curves
    lengths = np.maximum(np.hypot(tangents[..., :1], tangents[..., 1:]), 1e-6)
    return np.asarray(tangents[..., ::-1] * (-1, 1) * (reach[:, None, None] / lengths))


def strips(image: Floats | Pixels, curves: Floats, across: Floats, places: Floats = PLACES) -> Floats:
    """(n, SAMPLES, len(places)): the image, read across each curve at each of its points."""
    x, y = (
        np.stack([curves[..., axis].ravel(), across[..., axis].ravel()], axis=1, dtype=np.float32)
        @ np.stack([np.ones_like(places), places])
        for axis in (0, 1)
    )
    values = cv2.remap(image, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(values, np.float32).reshape(len(curves), SAMPLES, -1)


def deform(curves: Floats, across: Floats, costs: Floats, stiffness: Floats) -> Floats:
    """Move each curve to where its mean cost, plus a penalty for moving and bending, is least.

    `costs` is (n, SAMPLES, len(PLACES)), and `stiffness` is (n, 3): the penalties for a shift, a tilt
    and a bend. Moves are averaged with weights exp(-total), which resolves positions between the
    grid's, and keeps two nearly equal edges from making the result jump.
    """
    moves, visits, strains = _moves()
    totals = (
        costs.reshape(len(curves), -1).astype(np.float32, copy=False) @ visits
        + stiffness.astype(np.float32) @ strains
    )
    weights = np.exp(np.maximum(totals.min(axis=1, keepdims=True) - totals, -30))
    move = weights @ moves / weights.sum(axis=1, keepdims=True)
    return np.asarray(curves + move[..., None] * across)


def rejoin(before: Floats, after: Floats) -> Floats:
    """Curves whose ends met before they were moved are tilted to meet again, midway."""
    ends, moved = before[:, [0, -1]].reshape(-1, 2), after[:, [0, -1]].reshape(-1, 2)
    meet = np.abs(ends[:, None] - ends).sum(axis=2) < 1e-3
    gaps = meet @ moved / meet.sum(axis=1, keepdims=True) - moved
    return np.asarray(after + np.column_stack([1 - ALONG, ALONG]) @ gaps.reshape(-1, 2, 2))


@cache
def _differences() -> Floats:
    return np.asarray(np.gradient(np.eye(SAMPLES), axis=0))


@cache
def _moves() -> tuple[Floats, Floats, Floats]:
    """Each move on the grid: its offsets, its share of each place's cost, and its three strains."""
    first, middle, last = np.array(list(product(PLACES[::2], PLACES, PLACES[::2]))).T
    shift, tilt, bend = (first + 4 * middle + last) / 6, (last - first) / 2, middle - (first + last) / 2
    t = 2 * ALONG[:, None] - 1
    moves = (middle + tilt * t - bend * t**2).clip(-1, 1)
    visits = np.maximum(1 - np.abs(moves[:, None] - PLACES[:, None]) / (PLACES[1] - PLACES[0]), 0) / SAMPLES
    gentle = (np.abs(tilt) <= 0.75) & (np.abs(bend) <= 0.625)
    return (
        np.ascontiguousarray(moves.T[gentle], np.float32),
        np.ascontiguousarray(visits.reshape(-1, len(first))[:, gentle], np.float32),
        np.array([shift[gentle], tilt[gentle], bend[gentle]], np.float32) ** 2,
    )
