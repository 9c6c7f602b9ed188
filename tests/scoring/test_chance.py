import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from facefolio.matchers import METHODS, matcher_named
from facefolio.parameters import load_parameters
from facefolio.scoring import STRONG, UNNAMED, Chance, Cohort, Probe, chances, read_query, verdict, wording
from facefolio.scoring.calibration import PARAMETERS, Strangers

POINTS = [(120, 150), (170, 150), (230, 150), (280, 150), (200, 230), (160, 280), (240, 280)]


def cohort_of(probe, faces, named=True):
    stored = {
        matcher.name: np.array([matcher.describe(face) for face in faces]) for matcher in probe.matchers
    }
    return Cohort(stored, np.arange(len(faces)) if named else np.full(len(faces), UNNAMED))


def first_chance(probe, cohort):
    scores = probe.score(cohort.descriptors)
    return chances(probe, [scores.max()], len(scores), cohort)[0]


def passing(sitters, method, named=True):
    """The shares of strangers, and of members, whose first candidate is strong."""
    everyone = cohort_of(Probe(sitters[0][0], method), [faces[0] for faces in sitters], named)
    strangers, members = [], []
    for person, faces in enumerate(sitters):
        others = {name: np.delete(rows, person, axis=0) for name, rows in everyone.descriptors.items()}
        without = Cohort(others, np.delete(everyone.people, person))
        for probe in (Probe(face, method) for face in faces[1:3]):
            strangers.append(first_chance(probe, without).value <= STRONG)
            members.append(first_chance(probe, everyone).value <= STRONG)
    return np.mean(strangers), np.mean(members)


def test_the_calibration_was_fitted_after_the_methods():
    fitted = dict(line.split() for line in load_parameters(PARAMETERS)["versions"])
    assert fitted == {name: matcher_named(name).version for name in fitted}, (
        "run python -m fitting.calibration"
    )


def test_with_no_prior_weight_the_belief_is_students_prediction():
    seen = np.random.default_rng(0).normal(0.3, 0.05, 12)
    belief = Strangers(0, 1, 1e-9, 1e-9).after(seen)
    predictive = stats.t(len(seen), seen.mean(), seen.std() * np.sqrt(1 + 1 / len(seen)))
    scores = np.array([0.25, 0.35, 0.45, 0.55])
    assert belief.surprise(scores) == pytest.approx(stats.norm.isf(predictive.sf(scores)), abs=0.02)


@given(scores=st.lists(st.floats(-1, 1), min_size=1, max_size=8), searched=st.integers(1, 10**8))
def test_chance_falls_with_the_score_and_rises_with_the_gallery(sitters, scores, searched):
    probe = Probe(sitters[0][0])
    few, many = ([c.value for c in chances(probe, sorted(scores), n)] for n in (searched, 10 * searched))
    assert few == sorted(few, reverse=True)
    assert all(0 <= low <= high <= 1 for low, high in zip(few, many, strict=True))


def test_only_large_galleries_are_extrapolated(sitters):
    probe = Probe(sitters[0][0])
    assert [chances(probe, [0.6], n)[0].extrapolated for n in (500, 1_000_000)] == [False, True]


@pytest.mark.parametrize("method", ["best", *METHODS])
def test_strangers_rarely_pass_on_grey_studio_portraits(sitters, method):
    strangers, members = passing(sitters, method)
    assert strangers <= 0.05
    assert members >= {"best": 0.95, "embedding": 0.95, "edges": 0.7}.get(method, 0)


def test_unnamed_photos_of_the_person_are_not_taken_for_strangers(sitters):
    query, *others = max(sitters, key=len)
    probe = Probe(query)
    assert first_chance(probe, cohort_of(probe, others * 15, named=False)).value <= STRONG


@pytest.mark.parametrize("named", [True, False])
def test_an_own_model_is_calibrated_by_the_gallery(sitters, own_model, named):
    probe = Probe(sitters[0][1], "embedding")
    cohort = cohort_of(probe, [faces[0] for faces in sitters], named)
    assert probe.score(cohort.descriptors).min() > 0.9
    assert not first_chance(probe, cohort).extrapolated
    assert chances(probe, [0.5], 1)[0].extrapolated
    strangers, members = passing(sitters, "embedding", named)
    assert strangers <= 0.03 and members > 0.1


@pytest.mark.parametrize("method", ["best", *METHODS])
@pytest.mark.parametrize("grain", [0, 8])
def test_points_on_a_blank_card_are_never_strong(sitters, method, grain):
    card = np.random.default_rng(0).normal(200, grain, (400, 400, 3)).astype(np.uint8)
    (blank,) = read_query(card, points=POINTS)
    probe = Probe(blank, method)
    assert first_chance(probe, cohort_of(probe, [blank, sitters[0][0]])).value > STRONG


@pytest.mark.parametrize(
    ("values", "people", "expected"),
    [
        ([], [], "weak"),
        ([0.011], [1], "weak"),
        ([0.01, 0.5], [1, 2], "strong"),
        ([0.001, 0.002], [1, 1], "strong"),
        ([0.001, 0.002, 0.003], [None, 1, None], "strong"),
        ([0.001, 0.002, 0.003], [None, 1, 2], "ambiguous"),
    ],
)
def test_verdicts(values, people, expected):
    assert verdict([Chance(value, False) for value in values], people) == expected


@pytest.mark.parametrize(
    ("chance", "words"),
    [(0, "under 1 in 10,000"), (0.0003, "1 in 3,000"), (0.0101, "1 in 90"), (0.9, "more often than not")],
)
def test_odds_in_words(chance, words):
    assert wording.odds(chance) == words
