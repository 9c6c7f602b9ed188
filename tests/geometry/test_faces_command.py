"""`facefolio faces` and `find_faces`."""

import json
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from facefolio import WrongCall, find_faces
from facefolio.analysis import construction_of
from facefolio.cli.options import parse_points

POINTS = [(100, 100), (130, 100), (170, 100), (200, 100), (150, 145), (125, 170), (175, 170)]
TYPED = " ".join(f"{x},{y}" for x, y in POINTS)
LABELLED = dict(zip("ABCDEFG", POINTS, strict=True))


@pytest.fixture
def card(tmp_path):
    Image.new("RGB", (300, 300), "white").save(path := tmp_path / "card.png")
    return path


def test_each_file_gets_a_line_and_a_bad_one_spoils_no_other(run, orl, card, tmp_path):
    (broken := tmp_path / "broken.jpg").write_text("no picture")
    result = run("faces", orl["s1"][0], broken, card, "--json")
    portrait, failed, blank = result.lines
    assert result.code == 1 and failed["reason"] and failed["faces"] == []
    assert (blank["size"], blank["faces"]) == ([300, 300], [])

    (face,) = portrait["faces"]
    assert list(face["points"]) == list("ABCDEFG")
    assert all(0 < x < 92 and 0 < y < 112 for x, y in face["points"].values())
    assert np.shape(list(face["curves"].values())) == (15, 4, 2)
    assert 0 < face["measurements"]["jaw width"]["percentile"] < 100
    assert 0 < face["measurements"]["eye spacing"]["repeatability"] < 1


def test_drawings_of_pictures_with_one_name_do_not_collide(run, orl, tmp_path):
    for person in "s1", "s2":
        (tmp_path / person).mkdir()
        (tmp_path / person / "face.pgm").write_bytes(orl[person][0].read_bytes())
    result = run("faces", "s1/face.pgm", "s2/face.pgm", "--draw", "drawn", cwd=tmp_path)
    assert result.code == 0 and "eye spacing" in result.out
    assert len(list((tmp_path / "drawn").iterdir())) == 6
    assert ElementTree.parse(tmp_path / "drawn/face(2)-1-curves.svg").getroot().tag.endswith("svg")
    with Image.open(tmp_path / "drawn/face-1-construction.png") as picture:
        assert np.ptp(np.asarray(picture), axis=2).max() > 200  # Coloured marks on a grey photo.


def test_entered_points_make_a_face_where_none_is_found(run, card):
    ((face,),) = (line["faces"] for line in run("faces", card, "--points", TYPED, "--json").lines)
    assert face["entered"] and list(map(tuple, face["points"].values())) == POINTS
    assert list(face["lengths_1993"].values()) == pytest.approx([70, 100, 50, 70, 45, 1.225], abs=1e-3)


def test_an_impossible_point_is_a_wrong_call_that_names_it(run, card):
    result = run("faces", card, "--points", TYPED.replace("175,170", "175,370"))
    assert result.code == 2 and "Point G" in result.err


def test_points_follow_the_picture_to_a_fraction_of_a_pixel(astronaut):
    small = find_faces(astronaut)[0]
    large = find_faces(Image.fromarray(astronaut).resize((1536, 1536), Image.Resampling.BICUBIC))[0]
    back = (np.array(list(large.points.values())) - 1) / 3
    assert np.linalg.norm(back - list(small.points.values()), axis=1).mean() < 0.6


def test_figure_holds_the_derived_points():
    figure = construction_of(POINTS)
    assert [figure.points[name] for name in "RSHM"] == [(150, 146.67), (150, 131.11), (150, 100), (150, 170)]


@pytest.mark.parametrize(
    "text",
    [
        TYPED,
        TYPED.replace(" ", ","),
        TYPED.replace(" ", "; ").replace(",", ", "),
        json.dumps(POINTS),
        json.dumps(LABELLED),
        " ".join(f"{name.lower()}={x},{y}" for name, (x, y) in reversed(LABELLED.items())),
    ],
)
def test_points_are_read_as_people_type_them(text):
    assert parse_points(text) == POINTS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TYPED[:-8], "Point G needs two numbers"),
        (TYPED.replace("145", "14S"), "Point E needs two numbers"),
        (f"{TYPED} 1,2", "more than seven"),
        ("A=1,2 B=3,4", "Point C is missing"),
    ],
)
def test_mistyped_points_are_named(text, message):
    with pytest.raises(WrongCall, match=message):
        parse_points(text)
