import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from facefolio.arrays import unit
from facefolio.matchers import METHODS, matcher_named
from facefolio.parameters import load_parameters
from facefolio.pictures import read_picture
from facefolio.scoring import (
    NEAREST,
    STRONG,
    UNNAMED,
    Chance,
    ChanceModel,
    Cohort,
    Probe,
    read_query,
    verdict,
    wording,
)
from facefolio.scoring.calibration import PARAMETERS, Strangers
from facefolio.scoring.comparison import compare_faces
from fitting import ageing

LOOK_ALIKES_MAY_PASS = 0.02  # The promise for strangers of one studio, age or kind of print.
POINTS = [(120, 150), (170, 150), (230, 150), (280, 150), (200, 230), (160, 280), (240, 280)]


def cohort_of(probe, faces, named=True):
    stored = {
        matcher.name: np.array([matcher.describe(face) for face in faces]) for matcher in probe.matchers
    }
    return Cohort(stored, np.arange(len(faces)) if named else np.full(len(faces), UNNAMED))


def first_chance(probe, cohort):
    scores = probe.score(cohort.descriptors)
    model = ChanceModel(probe, len(scores), cohort, cohort.rows(np.argsort(-scores)[:NEAREST]))
    return model.chances([scores.max()])[0]


def first_chances(sitters, method, named=True):
    """Of each later photo as a stranger and as a member, in a gallery of everyone's first photo."""
    everyone = cohort_of(Probe(sitters[0][0], method), [faces[0] for faces in sitters], named)
    strangers, members = [], []
    for person, faces in enumerate(sitters):
        without = everyone.rows(np.delete(np.arange(len(sitters)), person))
        for probe in (Probe(face, method) for face in faces[1:]):
            strangers.append(first_chance(probe, without).value)
            members.append(first_chance(probe, everyone).value)
    return np.array(strangers), np.array(members)


def passing(chances):
    return np.mean(chances <= STRONG)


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
    assert belief.deviations(scores) == pytest.approx(stats.norm.isf(predictive.sf(scores)), abs=0.02)
    assert belief.scores_at(belief.deviations(scores[2:])) == pytest.approx(scores[2:])


@given(scores=st.lists(st.floats(-1, 1), min_size=1, max_size=8), searched=st.integers(1, 10**8))
def test_chance_falls_with_the_score_and_rises_with_the_gallery(sitters, scores, searched):
    probe = Probe(sitters[0][0])
    others = cohort_of(probe, [faces[0] for faces in sitters[1:4]])
    model = ChanceModel(probe, 3, others, others)
    few, many = ([c.value for c in model.chances(sorted(scores), n)] for n in (searched, 10 * searched))
    assert few == sorted(few, reverse=True)
    assert all(0 <= low <= high <= 1 for low, high in zip(few, many, strict=True))


def test_only_large_galleries_are_extrapolated(sitters):
    probe = Probe(sitters[0][0])
    assert [ChanceModel(probe, n).chances([0.6])[0].extrapolated for n in (500, 1_000_000)] == [False, True]


@pytest.mark.parametrize("method", ["best", *METHODS])
def test_strangers_rarely_pass_on_grey_studio_portraits(sitters, method):
    assert passing(first_chances(sitters, method)[0]) <= LOOK_ALIKES_MAY_PASS


@pytest.mark.parametrize(("method", "floor"), [("best", 0.95), ("embedding", 0.95), ("edges", 0.7)])
def test_members_pass_on_grey_studio_portraits(sitters, method, floor):
    assert passing(first_chances(sitters, method)[1]) >= floor


@pytest.mark.parametrize("pack", ["hub", "base"])
def test_strangers_rarely_pass_on_faint_prints_and_members_still_do(orl, monkeypatch, pack):
    monkeypatch.setenv("FACEFOLIO_PACK", pack)
    rng = np.random.default_rng(0)
    prints = (
        [ageing.faint_print(read_picture(p).scaled(3), rng) for p in paths[:3]] for paths in orl.values()
    )
    people = [[face for pixels in own for face in read_query(pixels)] for own in prints]
    strangers, members = first_chances([faces for faces in people if len(faces) > 1], "best", named=False)
    assert len(strangers) >= 30
    assert passing(strangers) <= LOOK_ALIKES_MAY_PASS and passing(members) >= 0.5


def test_a_crowd_of_look_alikes_of_no_shipped_type_seldom_passes(sitters):
    """Random descriptors, of which 37 in 537 share a direction. Without the nearest faces most would pass."""
    rng, probe = np.random.default_rng(0), Probe(sitters[0][0], "edges")
    judged, unaware = [], []
    for _ in range(200):
        rows = unit(rng.standard_normal((537, 256)))
        rows[:37] = unit(rows[:37] + 0.6 * unit(rng.standard_normal(256)))
        probe.vectors, gallery = {"edges": rows[0]}, Cohort({"edges": rows[1:]}, np.arange(536))
        judged.append(first_chance(probe, gallery).value)
        unaware += [c.value for c in ChanceModel(probe, 536, gallery).chances([(rows[1:] @ rows[0]).max()])]
    assert passing(np.array(judged)) <= LOOK_ALIKES_MAY_PASS < passing(np.array(unaware))


def test_many_unnamed_photos_of_someone_else_make_no_stranger_strong(sitters):
    probe = Probe(sitters[0][0])
    everyone = cohort_of(probe, [faces[0] for faces in sitters[1:]] + sitters[0], named=False)
    others = len(sitters) - 1
    many = others + np.arange(200) % len(sitters[0])
    strangers = [
        first_chance(
            Probe(face), everyone.rows(np.append(np.delete(np.arange(others), person)[:20], many))
        ).value
        for person, faces in enumerate(sitters[1:])
        for face in faces[1:]
    ]
    assert passing(np.array(strangers)) <= LOOK_ALIKES_MAY_PASS


@pytest.mark.parametrize("method", ["best", "edges"])
def test_unnamed_photos_of_the_person_are_not_taken_for_strangers(sitters, method):
    query, *own = person = max(sitters, key=len)
    probe, others = Probe(query, method), [faces[0] for faces in sitters if faces is not person][:20]
    gallery = cohort_of(probe, own + others, named=False)
    rows = np.append(np.arange(200) % len(own), len(own) + np.arange(len(others)))
    assert first_chance(probe, gallery.rows(rows)).value <= STRONG


@pytest.mark.parametrize("named", [True, False])
def test_an_own_model_is_calibrated_by_the_gallery(sitters, own_model, named):
    probe = Probe(sitters[0][1], "embedding")
    cohort = cohort_of(probe, [faces[0] for faces in sitters], named)
    assert probe.score(cohort.descriptors).min() > 0.9
    assert not first_chance(probe, cohort).extrapolated
    assert ChanceModel(probe, 1).chances([0.5])[0].extrapolated
    strangers, members = first_chances(sitters, "embedding", named)
    assert passing(strangers) <= 0.03 and passing(members) > 0.1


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


@pytest.mark.parametrize(
    ("style", "pattern", "mark"),
    [
        (ageing.halftone, "lfw/[A-F]*/*_0001.jpg", "grainy"),
        (ageing.photocopy, "lfw/[A-F]*/*_0001.jpg", "toneless"),
        (np.copy, "cufs/sketches/*", "toneless"),  # Read as photos, as `add` does.
    ],
)
def test_strangers_in_one_style_of_printing_do_not_pass(data, style, pattern, mark):
    pictures = (style(read_picture(path).resized(250)) for path in sorted(data.glob(pattern))[:16])
    faces = [face for picture in pictures for face in read_query(picture)]
    assert sum(mark in face.quality.marks for face in faces) >= 12
    verdicts = [
        compare_faces(a, b).verdict
        for a, b in zip(faces * 4, np.repeat(faces[:4], len(faces)), strict=True)
        if a is not b
    ]
    assert verdicts.count("strong") <= LOOK_ALIKES_MAY_PASS * len(verdicts)


def test_a_halftone_is_nearest_to_the_photo_that_it_was_printed_from(data):
    photos = [read_picture(path).resized(250) for path in sorted(data.glob("lfw/A*/*_0001.jpg"))[:6]]
    faces = [read_query(pixels)[0] for pixels in photos]
    for place, pixels in enumerate(photos):
        probe = Probe(read_query(ageing.halftone(pixels))[0], "best")
        assert probe.score(cohort_of(probe, faces).descriptors).argmax() == place
