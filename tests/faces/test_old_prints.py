from dataclasses import replace
from itertools import combinations

import cv2
import numpy as np
import pytest

from benchmarks.finding import grey_scenes, is_among
from facefolio.faces.contrast import FEATURES
from facefolio.faces.entered import face_from_points, with_points
from facefolio.faces.finder import find
from facefolio.matchers import computed_at_add, matcher_named
from facefolio.pictures import read_picture
from tests.faces.scenes import faces_at, faces_in, faded, page_of, print_of

SAME_PERSON = 0.363  # The cosine that SFace's makers give as its threshold.


def test_a_faint_face_is_marked_and_stays_so_when_its_points_are_moved(portrait, pack):
    (face,) = faces_in(faded(portrait, 0.15))
    assert "faint" in face.quality.marks
    assert "faint" in with_points(face, face.points + 1).quality.marks


def test_faint_prints_match_their_people_and_not_each_other(london):
    describe = matcher_named("embedding").describe
    clear = [faces_in(picture)[0] for picture in london]
    found_now = [faces_in(faded(picture))[0] for picture in london]
    stored_unstretched = [replace(face, crop=faded(face.crop)) for face in clear]
    for faint in (found_now, stored_unstretched):
        assert min(describe(a) @ describe(b) for a, b in zip(faint, clear, strict=True)) > 0.6
        assert max(describe(a) @ describe(b) for a, b in combinations(faint, 2)) < SAME_PERSON


def colour_film(pixels):
    """A negative under its orange mask."""
    return (255 * np.array([0.95, 0.62, 0.42]) * (1 - 0.85 * (pixels / 255) ** 0.8)).astype(np.uint8)


def glass_plate(pixels):
    return np.dstack([255 - cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)] * 3)


@pytest.mark.parametrize("reverse", [np.invert, colour_film, glass_plate])
def test_a_negative_is_marked_and_described_as_its_positive(portrait, pack, reverse):
    (positive,), (face,) = faces_in(portrait), faces_in(reverse(portrait))
    assert face.quality.marks == ("negative",)
    assert face.box.overlap(positive.box) > 0.9
    for matcher in computed_at_add()[:2]:
        assert matcher.describe(face) @ matcher.describe(positive) > 0.75


def test_a_face_marked_on_a_negative_is_inverted_too(portrait):
    (positive,) = faces_in(portrait)
    face = face_from_points(read_picture(255 - portrait), positive.points)
    assert face.quality.marks == ("negative",)
    assert np.corrcoef(face.grey.ravel(), positive.grey.ravel())[0, 1] > 0.9


def test_a_panorama_yields_its_faces(london):
    prints = [print_of(london[place % 6], 500 if place == 10 else 90) for place in range(21)]
    page, centres = page_of(prints, (20_000, 2000), columns=21)
    faces = faces_in(page)
    assert [len(faces_at(faces, centre)) for centre in centres] == [1] * 21
    assert len(faces) == 21


def test_small_faces_on_a_wide_plain_ground_keep_their_tones(london):
    page, _ = page_of([print_of(portrait, 150) for portrait in london], (20_000, 2000), columns=len(london))
    page[(page == page[0, 0]).all(axis=2)] = 255
    faces = faces_in(page)
    assert len(faces) == len(london)
    alone = [faces_in(print_of(portrait, 150))[0].crop[FEATURES].mean() for portrait in london]
    assert [f.crop[FEATURES].mean() for f in sorted(faces, key=lambda f: f.box.x)] == pytest.approx(
        alone, abs=10
    )


def test_both_curies_are_found(data):
    assert len(find(read_picture(data / "xmp" / "immich_portrait.jpg"))) == 2


@pytest.mark.parametrize(
    "number",
    ["001683", "002039", "007931", "002263", "002041", "007857", "002279", "010211"],
    ids=["beard", "engraving", "hatching", "dithered", "washed out", "profile", "blueprint", "full length"],
)
def test_a_hard_old_portrait_has_one_face(data, number):
    (face,) = find(read_picture(data / "congress" / f"{number}.jpg"))
    assert "negative" not in face.quality.marks


def test_small_grainy_grey_faces(data):
    scenes = [(truth, [face.box for face in faces_in(scene)]) for scene, truth in grey_scenes(30, photos=40)]
    found = [is_among(box, boxes) for truth, boxes in scenes for box in truth if box.h >= 20]
    assert len(found) > 100
    assert np.mean(found) >= 0.96


def test_grey_copies_of_pictures_without_faces(data, pack):
    greys = (
        cv2.cvtColor(read_picture(path).resized(800), cv2.COLOR_RGB2GRAY) for path in data.glob("noface/*")
    )
    assert [len(faces_in(grey)) for grey in greys] == [0] * 10
