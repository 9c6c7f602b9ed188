import re
from dataclasses import replace

import numpy as np
import pytest
from lxml import html
from PIL import Image

import facefolio
from facefolio.analysis import comparison_report
from facefolio.faces.face import Pose
from facefolio.matchers import matcher_named
from facefolio.matchers.geometry import MEASUREMENTS
from facefolio.reports.pair_report import score_falls
from facefolio.scoring import read_query, wording
from tests.scoring.doodles import doodle


@pytest.fixture(scope="module")
def photos(orl):
    """Two photos of one person, and one of another."""
    return orl["s1"][0], orl["s1"][1], orl["s2"][0]


def test_one_person_is_strong_and_two_are_weak(run, photos):
    (same,), (different,) = (run("compare", photos[0], other, "--json").lines for other in photos[1:])
    assert (same["verdict"], same["caution"], same["same_picture"]) == ("strong", wording.CAUTION, False)
    assert (different["verdict"], different["caution"]) == ("weak", None)
    assert same["chance"] <= 0.01 < different["chance"] and same["score"] > different["score"]
    assert {"embedding", "edges", "geometry", "curves"} <= {item["method"] for item in same["evidence"]}


def test_the_order_of_the_pair_does_not_matter(photos):
    forward, backward = facefolio.compare(*photos[:2]), facefolio.compare(*photos[1::-1])
    assert (forward.score, forward.chance) == pytest.approx((backward.score, backward.chance), abs=1e-5)


def test_two_drawings_are_never_strong():
    first, second = (read_query(doodle(seed)[0], sketch=True)[0] for seed in (1, 5))
    comparison = facefolio.compare(first, second)
    assert comparison.score > 0.5
    assert (comparison.verdict, comparison.chance) == ("weak", 1)
    assert wording.TWO_DRAWINGS in comparison.warnings


def test_a_copy_is_called_a_copy(photos):
    comparison = facefolio.compare(photos[0], photos[0].read_bytes())
    assert comparison.same_picture and comparison.summary == wording.SAME_PICTURE


def test_no_face_is_an_answer_and_a_bad_file_is_an_error(run, photos, tmp_path):
    Image.new("RGB", (200, 200), "white").save(tmp_path / "card.png")
    (tmp_path / "notes.jpg").write_text("not a picture")
    blank = run("compare", photos[0], tmp_path / "card.png", "--json", "--report", tmp_path / "out.html")
    assert (blank.code, blank.lines[0]["verdict"], blank.lines[0]["score"]) == (0, "no_face", None)
    assert "second picture" in (tmp_path / "out.html").read_text("utf-8")
    broken = run("compare", photos[0], tmp_path / "notes.jpg")
    assert broken.code == 1 and "notes.jpg" in broken.err
    assert run("compare", *photos[:2], "--method", "guess").code == 2


def test_a_report_never_replaces_a_photo(run, photos, tmp_path):
    (precious := tmp_path / "grandmother.pgm").write_bytes(photos[2].read_bytes())
    assert run("compare", *photos[:2], "--report", precious).code == 2
    assert precious.read_bytes() == photos[2].read_bytes()


def test_the_report_is_whole_and_self_contained(photos):
    label = '<img src=x onerror="alert(1)">'
    page = html.fromstring(comparison_report(*photos[:2], labels=[label, "b"]))
    text = page.text_content()
    assert label in text and wording.CAUTION in text
    assert all(name in text for name in MEASUREMENTS)
    assert all(link.startswith("data:") for _, _, link, _ in page.iterlinks()) and not page.xpath("//script")
    overlaid = page.xpath("//svg[@aria-label='Both, overlaid']/path/@d")
    assert [len(re.findall("C", curves)) for curves in overlaid] == [15, 15]
    assert len(page.xpath("//img[starts-with(@alt, 'Where covering')]")) == 2


def test_without_an_embedding_the_report_says_so(photos, monkeypatch):
    monkeypatch.setenv("FACEFOLIO_PACK", "base")
    assert "No neural descriptor is installed" in comparison_report(*photos[:2])


def test_different_poses_bring_a_warning(astronaut):
    (face,) = read_query(astronaut)
    turned = replace(face, pose=Pose(face.pose.yaw + 25, face.pose.pitch, 0))
    assert facefolio.compare(face, face).warnings == ()
    assert "25° from side to side" in comparison_report(face, turned)


def test_covering_the_face_costs_more_than_covering_the_background(astronaut):
    (face,) = read_query(astronaut)
    falls = score_falls(matcher_named("embedding"), face, face)
    assert falls[2:6, 2:6].mean() > 5 * np.abs(falls[:, [0, -1]]).mean()


def test_a_short_list_shows_each_candidate_beside_the_query(run, photos, tmp_path):
    gallery = {"FACEFOLIO_GALLERY": str(tmp_path / "gallery.db")}
    run("add", *photos, "--person", "<b>Ann</b>", env=gallery)
    assert run("search", photos[0], "--by", "face", "--report", tmp_path / "list.html", env=gallery).code == 0
    page = html.parse(tmp_path / "list.html")
    assert page.xpath("//h2/text()") == [
        "The same picture",
        "Candidates",
        *(f"Candidate {n}: <b>Ann</b>" for n in (1, 2)),
    ]
    assert len(page.xpath("//section[@class='candidate']//table")) == 4
