import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from facefolio.evaluation.metrics import equal_error_threshold, error_rates, rank_of, rate, threshold_at
from facefolio.evaluation.pairs import decided_rightly

tied_scores = st.lists(st.integers(-5, 5), min_size=1, max_size=40).map(lambda s: np.array(s, float))


@pytest.mark.parametrize(("count", "total"), [(0, 10), (14, 15), (15, 15), (81, 263)])
def test_interval_is_wilsons(count, total):
    found = rate(np.arange(total) < count)
    expected = binomtest(count, total).proportion_ci(method="wilson")
    assert (found.low, found.high) == pytest.approx(expected, abs=1e-6)


def test_ten_identical_trials_of_a_person_are_worth_one():
    hits = np.arange(20) < 15
    repeated, single = rate(np.repeat(hits, 10), np.repeat(np.arange(20), 10)), rate(hits)
    assert (repeated.low, repeated.high) == pytest.approx((single.low, single.high))


@given(tied_scores, st.floats(0, 0.99))
def test_threshold_is_the_lowest_that_keeps_strangers_within_the_share(scores, share):
    threshold = threshold_at(scores, share)
    assert np.mean(scores > threshold) <= share + 1e-9 < np.mean(scores >= threshold) + 1e-9


@given(tied_scores, tied_scores)
def test_error_rates_agree_with_counting(same, different):
    thresholds = np.arange(-6.0, 7)
    false_match, false_non_match = error_rates(same, different, thresholds)
    assert false_match == pytest.approx([np.mean(different > t) for t in thresholds])
    assert false_non_match == pytest.approx([np.mean(same <= t) for t in thresholds])


def test_equal_error_of_two_normals_lies_midway():
    random = np.random.default_rng(0)
    threshold = equal_error_threshold(random.normal(2, 1, 20_000), random.normal(0, 1, 20_000))
    assert threshold == pytest.approx(1, abs=0.05)


def test_ranks_count_people_or_faces_and_ties_go_against():
    scores, people = np.array([0.9, 0.8, 0.5, 0.5, 0.1, -np.inf]), np.array([1, 1, 2, 3, 3, 4])
    assert rank_of(scores, people, 1) == 1
    assert rank_of(scores, people, 3) == 3
    assert rank_of(scores, people, 3, by_person=False) == 4
    assert rank_of(scores, people, 4) == np.inf


def test_a_fold_never_chooses_its_own_threshold():
    scores = np.array([1.0, 0.0, 11.0, 10.0])
    right = decided_rightly(scores, np.array([True, False, True, False]), np.array([0, 0, 1, 1]))
    assert right.tolist() == [False, True, True, False]


def test_a_missed_face_is_wrong_even_in_a_pair_of_two_people():
    scores = np.array([1.0, 0.0, 1.0, 0.0, -np.inf])
    right = decided_rightly(scores, np.array([True, False, True, False, False]), np.array([0, 0, 1, 1, 1]))
    assert right.tolist() == [True, True, True, True, False]
