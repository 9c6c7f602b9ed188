"""Measurements against figures whose answers are known, and against edited faces."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from facefolio.errors import WrongCall
from facefolio.faces.alignment import CORNERS
from facefolio.faces.head import mean_head
from facefolio.matchers.geometry import (
    MEASUREMENTS,
    TRAITS,
    Geometry,
    check_traits,
    measure,
    percentiles,
    readings,
    traits_of,
)
from facefolio.matchers.geometry.measurements import fourier_descriptor, mean_curvature, measure_shape
from facefolio.matchers.geometry_1993 import Geometry1993, estimate_nostrils
from facefolio.scoring import read_query

HALF_TURN = np.linspace(0, np.pi, 400)
BOWL = np.column_stack([-np.cos(HALF_TURN), np.sin(HALF_TURN)])  # Left to right, through the lowest point.


@pytest.fixture(scope="module")
def face(astronaut):
    return read_query(astronaut)[0]


def test_an_arc_bends_by_the_inverse_of_its_radius():
    arch = 20 * BOWL[100:300] * (1, -1)
    assert mean_curvature(arch) == pytest.approx(1 / 20, rel=0.01)


def test_fourier_descriptor_tells_flat_square_and_pointed_from_round():
    assert fourier_descriptor(7 * BOWL + (3, 4)) == pytest.approx((0, 0), abs=1e-4)
    assert fourier_descriptor(BOWL * (1, 0.6))[0] > 0.1
    # The harmonics of a square fall off as 1/n².
    box, wedge = np.array([(-1, 0), (-1, 1), (1, 1), (1, 0)]), np.array([(-1, 0), (0, 1), (1, 0)])
    assert fourier_descriptor(box) == pytest.approx((0, 1 / 9), abs=0.005)
    assert fourier_descriptor(wedge) == pytest.approx((0, -1 / 9), abs=0.005)


def test_a_wider_head_has_greater_widths_and_the_same_heights():
    ratios = dict(
        zip(MEASUREMENTS, measure_shape(mean_head() * (1.1, 1, 1)) / measure_shape(mean_head()), strict=True)
    )
    for name in "face width", "jaw width", "eye spacing", "nose width", "mouth width":
        assert ratios[name] == pytest.approx(1.1)
    for name in "face length", "nose length", "eyebrow height", "cross ratio":
        assert ratios[name] == pytest.approx(1)


@pytest.mark.parametrize(("stretch", "name"), [((1.08, 1), "face width"), ((1, 1.08), "face length")])
def test_stretching_the_photo_raises_the_measurement(astronaut, face, stretch, name):
    (stretched,) = read_query(cv2.resize(astronaut, None, fx=stretch[0], fy=stretch[1]))
    assert readings(stretched)[name].value > 1.005 * readings(face)[name].value


def test_percentiles_rise_with_the_value(face):
    low, middle, high = percentiles(measure(face) + np.array([[-1], [0], [1]]))
    assert (low < 1).all() and (high > 99).all()
    assert np.count_nonzero((middle > 1) & (middle < 99)) > 0.8 * len(MEASUREMENTS)


def test_descriptor_ignores_pixels_mirroring_and_a_turn_of_the_mesh(face):
    describe = Geometry().describe
    assert describe(replace(face, crop=np.zeros_like(face.crop))) == pytest.approx(describe(face))
    assert describe(face.mirrored()) == pytest.approx(describe(face), abs=2e-3)
    mesh = (face.mesh @ cv2.Rodrigues(np.radians([15.0, 30, 5]))[0].T).astype(np.float32)
    turned = replace(face, mesh=mesh, corners=face.corners + (mesh - face.mesh)[CORNERS, :2])
    assert describe(turned) == pytest.approx(describe(face), abs=2e-3)


def test_ear_codes_are_unknown_until_entered_and_entered_values_win(face):
    estimated = traits_of(face)
    assert (estimated["cut_1"], estimated["cut_2"]) == (None, None)
    assert all(estimated[part] in TRAITS[part] for part in ("chin", "nose", "eyes", "nostrils"))
    assert Geometry1993().describe(face)[5:7].tolist() == [-1, -1]

    corrected = replace(face, traits={"cut_1": "0", "cut_2": "2", "chin": "square", "nostrils": "unknown"})
    assert traits_of(corrected) == estimated | {
        "cut_1": "0",
        "cut_2": "2",
        "chin": "square",
        "nostrils": None,
    }
    assert Geometry1993().describe(corrected)[5:].tolist() == [0, 2, -1]


def test_larger_dark_spots_are_larger_nostrils(face):
    sizes = []
    for radius in 1, 5:
        crop = np.full_like(face.crop, 180)
        middle = face.mesh[[4, 2], :2].mean(axis=0)
        for side in -10, 10:
            cv2.circle(
                crop, np.round(middle + np.array([side, 0])).astype(int).tolist(), radius, (20, 20, 20), -1
            )
        sizes.append(estimate_nostrils(replace(face, crop=crop)))
    assert sizes == ["small", "large"]


def test_points_out_of_order_still_give_a_descriptor(face):
    assert np.isfinite(
        Geometry1993().describe(replace(face, corners=face.corners[[0, 2, 1, 3, 4, 5, 6]]))
    ).all()


def test_traits_are_read_as_people_type_them():
    assert check_traits({"Cut-1": -1, " Chin": "Square "}) == {"cut_1": "unknown", "chin": "square"}


@pytest.mark.parametrize(
    ("traits", "message"),
    [
        ({"ears": "big"}, "no trait 'ears'"),
        ({"cut_1": "2"}, "cut_1 is 0, 1 or unknown"),
        ({"cut_1": "1", "cut_2": "2"}, "the eye line misses it"),
    ],
)
def test_impossible_traits_are_refused(traits, message):
    with pytest.raises(WrongCall, match=message):
        check_traits(traits)
