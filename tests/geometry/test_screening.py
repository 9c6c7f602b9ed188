"""Screening against a literal reading of the paper, which raises p one step at a time."""

import math

import numpy as np
import pytest

from facefolio.matchers.geometry_1993 import screen


def literal_class(query, stored, wanted):
    for p in range(math.ceil(2 * len(stored) / 3), len(stored) + 1):
        members = set(range(len(stored)))
        for column in range(5):
            gaps = [abs(row[column] - query[column]) for row in stored]
            members &= {row for row, gap in enumerate(gaps) if gap <= sorted(gaps)[p - 1]}
        for column in (5, 6):
            members &= {
                row for row in members if query[column] == -1 or stored[row, column] in (-1, query[column])
            }
        if len(members) >= wanted:
            break
    return p, members


@pytest.mark.parametrize("seed", range(40))
def test_class_and_p_are_those_of_the_literal_procedure(seed):
    random = np.random.default_rng(seed)
    count, wanted = random.integers(2, 60), int(random.integers(1, 12))
    coarse = random.integers(0, 12, (count, 5)) / 16  # So that there are ties.
    query, *rest = np.hstack([coarse, random.integers(-1, 2, (count, 3))]).astype(np.float32)
    stored = np.array(rest)
    screening = screen(query, stored, wanted)
    p, members = literal_class(query, stored, wanted)
    assert (screening.p, set(np.flatnonzero(screening.mask))) == (p, members)
    by_distance = sorted(members, key=lambda row: (np.abs(stored[row] - query)[:5].sum(), row))
    assert screening.ranking(wanted).tolist() == by_distance[:wanted]


def test_result_says_which_feature_removed_a_face():
    query = np.array([0, 0, 0, 0, 0, 1, -1, 2], np.float32)
    stored = np.array([query, query, query, query])
    stored[1, 2] = 0.5  # A wider mouth.
    stored[2, 5] = 0  # An ear that the eye line misses.
    stored[3, 5:] = -1, 2, 0  # Unknown on one side or the other, and other nostrils.
    screening = screen(query, stored, wanted=1)
    assert [screening.removed_by(row) for row in range(4)] == [(), ("FG",), ("cut_1",), ()]
    assert screening.sizes == {"AC": 4, "AD": 4, "FG": 3, "HM": 4, "HE": 4, "cut_1": 3, "cut_2": 4}
    assert screen(query, stored, wanted=1, nostrils=True).removed_by(3) == ("nostrils",)


def test_an_empty_gallery_gives_an_empty_class():
    assert screen(np.zeros(8, np.float32), np.zeros((0, 8), np.float32)).ranking(10).tolist() == []
