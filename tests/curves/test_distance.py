import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from facefolio.matchers.curves_2004 import fast_distance
from facefolio.matchers.curves_2004.bezier import segments
from facefolio.matchers.curves_2004.distance import directed_distances, hausdorff, lengths, segment_distances

MODEL = segments(np.array([(0, 0), (10, 10), (30, 10), (40, 0)], float))
TEST = segments(np.array([(1, 2), (12, 12), (30, 12), (43, 1)], float))


def fast(model, test, continuous=False):
    return fast_distance.distances(np.array([model]), np.array(test), continuous)[0]


@pytest.mark.parametrize(
    ("test", "published", "continuous"),
    [
        ((2, 3, 14, 3), 3.605551, 3.605551),
        ((14, 3, 2, 3), 3.605551, 3.605551),
        ((2, 3, 14, 3.001), 4.123106, 3.605551),
        ((2, 3, 14, 4), 4.533355, 4.068330),
        ((2, 3, 2, 13), 810.010494, 810.008025),
    ],
)
@pytest.mark.parametrize("distance", [segment_distances, fast])
def test_worked_segments(distance, test, published, continuous):
    pair = np.array([(0, 0, 10, 0)]), np.array([test])
    assert distance(*pair).item() == pytest.approx(published, abs=1e-5)
    assert distance(*pair, continuous=True).item() == pytest.approx(continuous, abs=1e-5)


def test_worked_directed_distances():
    distances = segment_distances(MODEL, TEST)
    for axis in (0, 1):
        assert distances.min(axis=axis) == pytest.approx([3.122496, 2, 2.788486], abs=1e-5)
    assert directed_distances(MODEL, TEST) == pytest.approx((2.559714, 2.603553), abs=1e-5)


@pytest.mark.parametrize("distance", [hausdorff, fast])
def test_worked_hausdorff(distance):
    assert distance(MODEL, TEST) == pytest.approx(2.603553, abs=1e-5)
    assert distance(TEST, MODEL) == pytest.approx(2.625777, abs=1e-5)
    assert distance(MODEL, TEST, continuous=True) == pytest.approx(2.191098, abs=1e-5)
    assert distance(np.array([(0, 0, 10, 0)]), np.array([(0, 0, 100, 0)])) == 0


@pytest.mark.parametrize("distance", [hausdorff, fast])
def test_segments_without_length_are_dropped(distance):
    model, test = np.vstack([MODEL, (1, 2, 1, 2)]), np.vstack([(0, 0, 0, 0), TEST])
    assert distance(model, test) == pytest.approx(2.603553, abs=1e-5)


# Small whole numbers make parallel, square, reversed and empty segments common.
figures = (
    st.integers(1, 48)
    .flatmap(lambda count: arrays(np.int64, (count, 4), elements=st.integers(-6, 6)))
    .filter(lambda figure: lengths(figure).any())
)


@given(figures, figures, st.booleans())
def test_the_kernel_agrees_with_the_plain_distance(model, test, continuous):
    assert fast(model, test, continuous) == pytest.approx(hausdorff(model, test, continuous), abs=1e-6)


@pytest.mark.parametrize("continuous", [False, True])
@pytest.mark.parametrize("k", [0, 1, 10, 300, 2000])
def test_the_early_exit_changes_nothing(k, continuous):
    random = np.random.default_rng(0)
    test = random.uniform(0, 200, (45, 4))
    models = (test + random.normal(0, 3, (1000, 45, 4))).astype(np.float32)
    models[700:] = models[:300]  # Ties.
    every = fast_distance.distances(models, test, continuous)
    assert every[:50] == pytest.approx(hausdorff(models[:50], test, continuous))
    rows, found = fast_distance.nearest(models, test, k, continuous)
    assert rows.tolist() == np.argsort(every, kind="stable")[:k].tolist()
    assert found.tolist() == np.sort(every)[:k].tolist()
