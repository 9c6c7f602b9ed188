from xml.etree import ElementTree

import cv2
import numpy as np
import pytest

from facefolio.errors import WrongCall
from facefolio.faces.face import Box
from facefolio.faces.finder import find, main_face
from facefolio.matchers import matcher_named
from facefolio.pictures import read_picture
from tests.faces.scenes import faces_at, faces_in, page_of, print_of, tilted


def likeness(a, b):
    edges = matcher_named("edges")
    return float(edges.describe(a) @ edges.describe(b))


def test_the_astronauts_eyes_and_mouth_are_where_they_can_be_seen(astronaut, pack):
    (face,) = faces_in(astronaut)
    a, _, _, d, _, f, g = face.points
    seen = [(195, 101), (256, 105), (202, 139), (246, 142)]
    assert np.abs(np.array([a, d, f, g]) - seen).max() < 5
    assert face.quality.marks == ()


@pytest.mark.parametrize("degrees", [30, 45, 90, 180, 270, 315])
def test_a_tilted_or_sideways_face_is_found_and_set_upright(portrait, pack, degrees):
    upright = print_of(portrait, 120, context=2)
    (plain,), (face,) = faces_in(upright), faces_in(tilted(upright, degrees))
    assert abs((face.pose.roll - plain.pose.roll - degrees + 180) % 360 - 180) < 6
    assert likeness(face, plain) > 0.7


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_sideways_print_among_upright_ones(london, pack, turns):
    prints = [print_of(picture, 180) for picture in london]
    prints[4] = np.rot90(prints[4], -turns)
    page, centres = page_of(prints, (2000, 1500), columns=3)
    faces = faces_in(page)
    assert [len(faces_at(faces, centre)) for centre in centres] == [1] * 6
    assert len(faces) == 6
    assert round(faces_at(faces, centres[4])[0].pose.roll / 90) % 4 == turns


def test_a_face_1500_pixels_wide_is_one_face(portrait, pack):
    (face,) = faces_in(print_of(portrait, 1900, context=1.3))
    assert face.box.w > 1200


def test_a_face_cropped_from_brow_to_chin_is_one_face(london, pack):
    crops = [print_of(picture, 200)[125:280, 105:255] for picture in london]
    assert [len(faces_in(crop)) for crop in crops] == [1] * 6


def test_a_face_cut_by_the_border_is_one_face_inside_the_picture(astronaut, pack):
    (face,) = faces_in(astronaut[:256, 199:450])
    assert face.box.x == 0
    assert "hidden" in face.quality.marks


def test_sixty_small_faces_on_a_large_sheet(london):
    heights = [32, 70] * 30
    prints = {(i, h): print_of(picture, h) for i, picture in enumerate(london) for h in set(heights)}
    page, centres = page_of([prints[i // 2 % 6, h] for i, h in enumerate(heights)], (6000, 4000), columns=10)
    faces = faces_in(page)
    assert len(faces) == 60
    marked = ["small" in faces_at(faces, centre)[0].quality.marks for centre in centres]
    assert marked == [height == 32 for height in heights]


def test_a_face_of_two_percent_is_found_beside_a_large_one(portrait, pack):
    page, centres = page_of([print_of(portrait, 480), print_of(portrait, 46)], (2000, 1500), columns=2)
    assert [len(faces_at(faces_in(page), centre)) for centre in centres] == [1, 1]
    assert len(faces_in(page, min_face=100)) == 1


def test_blur_is_marked(portrait):
    (face,) = faces_in(cv2.GaussianBlur(portrait, (0, 0), 4))
    assert "blurred" in face.quality.marks


def test_three_quarter_views_are_marked_as_turned_with_opposite_signs(data):
    left, right = (
        faces_in(read_picture(min(data.glob(f"london/neutral_{side}_3quarter/*.jpg"))).pixels())[0]
        for side in ("left", "right")
    )
    assert "turned" in left.quality.marks
    assert left.pose.yaw > 25 > -25 > right.pose.yaw


@pytest.mark.parametrize("shape", [(1, 1), (3, 4000), (500, 19), (600, 800)])
def test_noise_of_any_shape_has_no_face(pack, shape):
    assert faces_in(np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)) == []


def test_a_minimum_that_no_detector_reaches_is_refused(portrait):
    with pytest.raises(WrongCall, match="below 10 pixels"):
        faces_in(portrait, min_face=3)


def test_equally_prominent_faces_have_no_main_one(portrait):
    row, _ = page_of([print_of(portrait, 100)] * 3, (600, 300), columns=3)
    assert main_face(faces_in(row), (600, 300)) is None
    row, centres = page_of([print_of(portrait, h) for h in (50, 100, 50)], (600, 300), columns=3)
    faces = faces_in(row)
    assert [main_face(faces, (600, 300))] == faces_at(faces, centres[1])


def test_pictures_without_faces(data, pack):
    assert [path.name for path in data.glob("noface/*") if find(read_picture(path))] == []


def test_every_face_boxed_in_the_voc_groups_is_found(data, pack):
    folder = data / "groups" / "voc"
    images = [image for part in folder.glob("*.xml") for image in ElementTree.parse(part).iter("image")]
    assert len(images) == 9
    for image in images:
        faces = find(read_picture(folder / image.get("file")))
        boxes = [Box(*(int(b.get(k)) for k in ("left", "top", "width", "height"))) for b in image.iter("box")]
        assert [sum(box.overlap(face.box) > 0.6 for face in faces) for box in boxes] == [1] * len(boxes)


def test_a_bystander_cut_by_the_border_is_no_rival(portrait):
    row, centres = page_of([print_of(portrait, 100, context=1.3)] * 2, (270, 200), columns=2)
    picture = np.pad(row[:, 35:], ((0, 0), (0, 100), (0, 0)))
    faces = faces_in(picture)
    assert len(faces) == 2
    assert [main_face(faces, (335, 200))] == faces_at(faces, (centres[1][0] - 35, centres[1][1]))


def test_bear_cubs_are_not_people(data):
    assert find(read_picture(data / "xmp" / "IMG_9398-2.jpg")) == []
