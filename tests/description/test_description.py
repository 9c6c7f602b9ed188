import contextlib
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from facefolio import WrongCall
from facefolio.description import codes, vocabulary
from facefolio.description.meaning import parse_description
from facefolio.description.parser import KNOWN
from facefolio.matchers.geometry import MEASUREMENTS, TRAITS, measure, norms
from facefolio.scoring import read_query


def code(traits=None, **deviations):
    shifts = np.array([deviations.get(name.replace(" ", "_"), 0) for name in MEASUREMENTS])
    return codes.pack(norms().mean + shifts * norms().spread, traits or {})


def meanings(text):
    return [phrase.meaning for phrase in parse_description(text).phrases]


@given(st.lists(st.floats(-2.8, 2.8), min_size=len(MEASUREMENTS), max_size=len(MEASUREMENTS)))
def test_a_code_keeps_each_measurement_to_half_a_step(deviations):
    packed = codes.pack(norms().mean + np.array(deviations) * norms().spread, {})
    assert len(packed) <= 20
    assert codes.deviations(codes.stack([packed]))[0] == pytest.approx(deviations, abs=0.201)


def test_a_code_keeps_classes_unknowns_and_extremes():
    packed = code({"chin": "square", "nose": None, "eyes": "unknown"}, face_width=np.nan, face_length=40)
    levels = dict(zip(codes.ATTRIBUTES, codes.unpack(codes.stack([packed]))[0], strict=True))
    assert TRAITS["chin"][levels["chin"]] == "square"
    assert levels["nose"] == levels["eyes"] == levels["face width"] == codes.UNKNOWN
    assert levels["face length"] == codes.UNKNOWN - 1


def test_a_face_that_is_seen_badly_does_not_head_the_list():
    def long_face(deviation, marks):
        return codes.pack(norms().mean + deviation * norms().spread, {}, marks)

    hidden, clear = parse_description("long face").score(
        codes.stack([long_face(2.8, ["hidden"]), long_face(2, [])])
    )
    assert 0 < hidden < clear


def test_scores_rise_with_the_named_measurement_and_unknown_says_nothing():
    stored = codes.stack([code(face_length=z) for z in (-2, -1, 0, 1, 2, np.nan)])
    *known, unknown = parse_description("long face").score(stored)
    assert known == sorted(set(known))
    assert known[0] < unknown == 0 < known[-1]


def test_a_number_favours_the_faces_near_it():
    place = MEASUREMENTS.index("nose width")
    stored = codes.stack([code(nose_width=z) for z in (-2.4, -0.8, 0.8, 2.4)])
    value = norms().mean[place] - 0.8 * norms().spread[place]
    for number in (f"about {value:.3f}", f"{value:.3f}".replace(".", ","), f"{90 * value:.1f} mm", "21%"):
        assert parse_description(f"nose width {number}").score(stored).argmax() == 1


def test_a_thorough_description_counts_unmentioned_striking_features_against_a_face():
    stored = codes.stack([code(), code(eyebrow_height=2.8)])
    assert np.ptp(parse_description("long face, wide-set eyes, thin lips").score(stored)) == 0
    plain, striking = parse_description("long face, wide-set eyes, thin lips, wide jaw").score(stored)
    assert 0 < plain - striking < 1


@pytest.mark.parametrize(
    "text",
    [
        "long, narrow face and wide-set eyes",
        "A LONG NARROW FACE with wide–set eyes.",
        "long narrow face wide set eyes",
        "His face is long and narrow; eyes are far apart",
        "face_length: high\nface width: low\neye spacing above average",
    ],
)
def test_ways_of_saying_the_same(text):
    assert meanings(text) == [
        "face length in the highest 33% of faces",
        "face width in the lowest 33% of faces",
        "eye spacing in the highest 33% of faces",
    ]


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("very short nose", r"nose length in the lowest 10%"),
        ("not a long nose", r"nose length in the lowest 67%"),
        ("not a square chin", r"chin classed as pointed or round"),
        ("jaw width between 20% and 40%", r"jaw width between .*percentile 20.*percentile 40"),
        ("jaw width 20-40%", r"jaw width between .*percentile 20.*percentile 40"),
        ("jaw width over the 90th percentile", r"jaw width over .*percentile 90"),
        ("eyebrow slant about -0.02", r"eyebrow slant near -0.020"),
    ],
)
def test_each_phrase_says_how_it_was_understood(text, meaning):
    assert re.match(meaning, *meanings(text))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("lnog face", r"'lnog' is not known \(nearest: long"),
        ("wide nostrels", r"nearest: nostrils"),
        ("arched chin", r"known words for it: wide"),
        ("long face, nose", r"Say what 'nose' is like"),
        ("eye spacing 63", r"Most lie between"),
        ("nose 5", r"name of a measurement"),
        ("", r"names no part"),
        ("long face, " * 100, r"at most 1,000 characters"),
    ],
)
def test_what_cannot_be_read_is_refused_with_help(text, cause):
    with pytest.raises(WrongCall, match=cause):
        parse_description(text)


def test_every_word_is_understood_and_documented():
    manual = (Path(__file__).parents[2] / "docs" / "descriptions.md").read_text(encoding="utf-8")
    for part, words in vocabulary.MEANINGS.items():
        (row,) = (line for line in manual.splitlines() if line.startswith(f"| {part} |"))
        for word in words:
            assert len(meanings(f"{word} {part}")) == 1
            assert re.search(rf"\b{word}\b", row), f"{word} {part}"


numbers = st.floats(-2, 120).map("{:.2f}".format) | st.integers().map(str)
near_sense = st.lists(st.sampled_from(sorted(KNOWN)) | st.sampled_from(MEASUREMENTS) | numbers, max_size=5)


@settings(max_examples=600)
@given(near_sense.map(" ".join) | near_sense.map("".join) | st.text(max_size=30))
def test_any_text_gives_finite_scores_or_a_clear_refusal(text):
    with contextlib.suppress(WrongCall):
        description = parse_description(text)
        assert description.phrases
        assert np.isfinite(
            description.score(np.arange(256, dtype=np.uint8).repeat(codes.size()).reshape(256, -1))
        ).all()


def test_the_filter_keeps_the_long_faces_and_drops_the_short(gallery):
    place = MEASUREMENTS.index("face length")
    kept = {face.id for face in gallery.list(["looks=long face"])}
    clear = [face.id for face in gallery.list() if not face.marks]
    lengths = {face_id: measure(gallery.face(face_id))[place] for face_id in clear}
    deviations = {i: (length - norms().mean[place]) / norms().spread[place] for i, length in lengths.items()}
    assert {i for i, z in deviations.items() if z > 0.3} <= kept
    assert not {i for i, z in deviations.items() if z < -1} & kept
    assert 0 < len(kept) < len(gallery.list())


def test_unusual_measurements_of_one_photo_find_the_person_in_others(gallery, people):
    found = 0
    for person, photos in people.items():
        values = measure(read_query(photos[3])[0])
        unusual = np.argsort(-abs(values - norms().mean) / norms().spread)[:5]
        words = ", ".join(f"{MEASUREMENTS[place]} about {values[place]:.3f}" for place in unusual)
        (result,) = gallery.search(describe=words, top=5)
        found += person in [candidate.person for candidate in result.candidates]
    assert found >= 0.7 * len(people)
