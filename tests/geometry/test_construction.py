"""The 1993 steps against worked examples, and what must not change them."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from facefolio.errors import WrongCall
from facefolio.matchers.geometry_1993 import check_points, city_block, construct
from facefolio.matchers.geometry_1993.construction import (
    as_complex,
    beta_from_ratio,
    correct_yaw,
    cross_ratio,
    first_fault,
)

FRONTAL = np.array(
    [(100, 100), (130, 100), (170, 100), (200, 100), (150, 145), (125, 170), (175, 170)], float
)
TURNED = [(-45.580284, 0), (-17.673988, 0), (16.980890, 0), (41.239305, 0), (0, 45)]
TURNED += [(-22.205780, 71.794872), (21.122571, 68.292683)]
NOISY = [(100, 100), (130, 101), (164, 101), (185, 100), (157, 145), (126, 170), (169, 171)]


def near(expected):
    return pytest.approx(expected, abs=1e-5)


def distance_to_frontal(found):
    return city_block(construct(FRONTAL).normalised, found.normalised[None])[0]


def test_frontal_example():
    found = construct(FRONTAL)
    assert tuple(found.d3) == near((150 + 146.666667j, 150 + 131.111111j))
    assert (found.h, found.m) == near((150 + 100j, 150 + 170j))
    assert (found.ratio, *found.betas, found.stretch) == near((1.225, 0.4, 0.4, 1))
    assert found.vector == near((70, 100, 50, 70, 45))
    assert found.normalised == near([0.448819, 0.641171, 0.320585, 0.448819, 0.288527])


def test_flat_face_at_thirty_degrees():
    found = construct(TURNED)
    assert (found.h, found.m) == near((0, 70j))
    assert (found.ratio, *found.betas, found.stretch) == near((1.225, 0.4, 0.4, 1.042017))
    assert found.vector == near((63.327229, 90.467470, 45.296116, 70, 45))
    assert distance_to_frontal(found) == near(0.095302)
    assert construct(TURNED, "text").vector == near((62.561174, 90.266836, 45.195661, 70, 45))


def test_turned_example_with_noise():
    found = construct(NOISY)
    assert (found.h, found.m) == near((150.222939 + 100.505850j, 143.172229 + 170.399354j))
    assert found.betas == near((0.405428, 0.398798))
    assert found.vector == near((65.900770, 94.002084, 47.566880, 70.248234, 43.589266))
    assert distance_to_frontal(found) == near(0.045894)


def test_last_row_of_the_papers_table():
    ac, bd, ad, fg = 67.96, 59.18, 89.14, 44.18
    beta = beta_from_ratio(cross_ratio(ac, bd, ad))
    frontal_ac, frontal_ad = correct_yaw(ac, bd, ad, ad / 2, beta, "table")
    assert (beta, frontal_ac, frontal_ad, fg * frontal_ad / ad) == near(
        (0.431424, 70.082543, 97.92, 48.531586)
    )


def test_without_a_rule_the_widths_stay_as_seen():
    assert construct(TURNED, "none").vector[:2] == near((62.561174, 86.819589))


def test_split_normalisation_ignores_a_squeeze():
    expected = [*np.array([70, 100, 50]) / np.sqrt(17400), *np.array([70, 45]) / np.sqrt(6925)]
    assert construct(FRONTAL * (0.7, 1), split=True).normalised == near(expected)


def numbers(low, high):
    return st.floats(low, high, allow_subnormal=False)


faces = st.lists(numbers(-8, 8), min_size=14, max_size=14).map(
    lambda noise: FRONTAL + np.reshape(noise, (7, 2))
)
options = st.tuples(st.sampled_from(["table", "text", "none"]), st.booleans())
quick = settings(derandomize=True, deadline=None, max_examples=150)


@quick
@given(faces, options, numbers(-1e4, 1e4), numbers(-1e4, 1e4), numbers(0.01, 100), numbers(-np.pi, np.pi))
def test_shift_scale_and_roll_change_nothing(points, option, x, y, scale, roll):
    assume(not first_fault(*as_complex(points)))
    a, b, c, d = points[:4]
    assume(abs(np.linalg.norm(c - a) - np.linalg.norm(d - b)) > 2)  # The text rule jumps where AC = BD.
    turn = np.array([[np.cos(roll), -np.sin(roll)], [np.sin(roll), np.cos(roll)]])
    moved = scale * points @ turn.T + (x, y)
    check_points(moved)
    assert construct(moved, *option).normalised == near(construct(points, *option).normalised)


@quick
@given(faces, st.sampled_from(["table", "text"]), st.booleans())
def test_mirroring_changes_nothing_once_yaw_is_corrected(points, rule, split):
    assume(not first_fault(*as_complex(points)))
    a, b, c, d = points[:4]
    assume(abs(np.linalg.norm(c - a) - np.linalg.norm(d - b)) > 2)
    mirrored = points[[3, 2, 1, 0, 4, 6, 5]] * (-1, 1)
    assert construct(mirrored, rule, split).normalised == near(construct(points, rule, split).normalised)


@settings(quick, max_examples=500)
@given(st.lists(st.integers(-6, 6), min_size=14, max_size=14))
def test_points_are_refused_or_give_a_finite_vector(steps):
    points = FRONTAL + 5 * np.reshape(steps, (7, 2))
    try:
        check_points(points)
    except WrongCall as error:
        assert str(error).startswith("Point")
    else:
        assert np.linalg.norm(construct(points).normalised) == near(1)


def moved(**places):
    return [places.get(name, point) for name, point in zip("ABCDEFG", FRONTAL.tolist(), strict=True)]


@pytest.mark.parametrize(
    ("points", "message"),
    [
        (moved(B=(170, 100), C=(130, 100)), "Point C must lie to the right of point B"),
        (moved(B=(100, 100)), "Point B must lie to the right of point A"),
        (moved(F=(175, 170), G=(125, 170)), "Point G must lie to the right of point F"),
        (moved(F=(125, 100)), "Point F must lie below the eye line"),
        (moved(F=(150, 150), G=(160, 190)), "Points F and G tilt the mouth"),
        (moved(E=(150, 60)), "Point E must lie below the eye line"),
        (moved(E=(150, 190)), "Point E, the base of the nose, must lie above"),
        (moved(E=(290, 145)), "Point E, the base of the nose, lies too far"),
        (moved(G=(float("nan"), 170)), "Point G is not a place"),
        (moved(A=(-1e300, 100)), "Point A is not a place"),
        (moved(D=(400, 100)), r"Point D at \(400, 100\) is outside"),
        (FRONTAL[[3, 2, 1, 0, 4, 6, 5]], "Point A must be on the picture's left"),
        ([(5, 5)] * 7, "Point D must lie apart from point A"),
        (FRONTAL[:6], "Give seven points"),
    ],
)
def test_impossible_points_are_named(points, message):
    with pytest.raises(WrongCall, match=message):
        check_points(points, size=(300, 300))
