import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from facefolio.matchers.curves_2004.bezier import (
    bezier,
    control_points,
    points_along,
    segments,
    through_quarter_points,
)

CUBIC = np.array([(0, 0), (10, 30), (50, 40), (80, 0)], float)
DENSE = np.linspace(0, 1, 1001)


def test_control_points_from_the_points_at_a_quarter_and_three_quarters():
    points = np.array([(0, 0), (12.5, 18.28125), (56.25, 21.09375), (80, 0)])
    assert through_quarter_points(points) == pytest.approx(CUBIC, abs=1e-5)


def test_sampling_by_length_moves_the_control_points_but_hardly_the_curve():
    curve = bezier(CUBIC, DENSE)
    controls = control_points(curve)
    assert controls[1:3] == pytest.approx(np.array([(10.79, 37.54), (63.53, 29.22)]), abs=0.01)
    apart = np.linalg.norm(bezier(controls, DENSE)[:, None] - curve, axis=2)
    assert apart.min(axis=1).max() == pytest.approx(1.29, abs=0.01)


def test_a_polyline():
    line = np.array([(0, 0), (30, 40), (60, 40), (76, 28)], float)
    assert points_along(line, np.array([0.25, 0.75])) == pytest.approx(np.array([(15, 20), (55, 40)]))
    expected = np.array([(0, 0), (16.444444, 27.111111), (48.888889, 57.777778), (76, 28)])
    assert control_points(line) == pytest.approx(expected, abs=1e-5)


@given(arrays(float, (4, 2), elements=st.floats(-300, 300)))
def test_any_cubic_is_recovered_from_its_quarter_points(controls):
    points = bezier(controls, np.array([0, 0.25, 0.75, 1]))
    assert through_quarter_points(points) == pytest.approx(controls, abs=1e-9)


def test_a_contour_without_length_is_one_point():
    assert control_points(np.full((5, 2), 7.0)) == pytest.approx(np.full((4, 2), 7))


def test_the_segments_are_the_sides_of_the_control_polygon():
    assert segments(CUBIC).tolist() == [[0, 0, 10, 30], [10, 30, 50, 40], [50, 40, 80, 0]]
