"""Compare, Points and How it works."""

import base64
import io
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from facefolio import Gallery
from tests.web.browsing import Visitor, served

# Watches every frame, since polling could fall into step with the blinking.
UNTIL_OPACITY = """async (layer, wanted) => {
  const end = performance.now() + 20000;
  while (getComputedStyle(layer).opacity !== wanted) {
    if (performance.now() > end) throw new Error(`the opacity never became ${wanted}`);
    await new Promise(requestAnimationFrame);
  }
}"""


def points_of(api, face_id):
    return api.post("/api/portrait", data={"face_id": face_id}).json()["face"]


def test_two_faces_are_compared(visitor, page, orl):
    visitor.open("study")
    visitor.choose("Choose a photo", orl["s1"][3])
    viewers = page.locator(".viewer")
    expect(viewers).to_have_count(1)
    page.get_by_label("Find a face in the collection").fill("s1")
    page.get_by_role("button", name="s1 (provisional)").first.click()
    visitor.sees("Strong resemblance")
    visitor.sees("A stranger would score this high")
    expect(page.get_by_label("A drawing")).to_be_visible()
    visitor.finds_it_accessible()

    home = viewers.first.get_attribute("viewBox")
    viewers.last.hover()
    page.mouse.wheel(0, -300)
    expect(viewers.first).not_to_have_attribute("viewBox", home)
    zoomed = viewers.first.get_attribute("viewBox")
    viewers.first.drag_to(viewers.last)
    assert viewers.first.get_attribute("viewBox") == viewers.last.get_attribute("viewBox") != zoomed
    page.keyboard.press("0")
    expect(viewers.last).to_have_attribute("viewBox", home)

    for switch, marks in (("Points", ".dot"), ("Curves", ".curve")):
        expect(page.locator(marks)).to_have_count(0)
        visitor.click(switch)
        expect(page.locator(marks)).to_have_count(2)
    second = page.locator(".viewer g:has(> image)").last
    visitor.click("Mirror the second")
    visitor.waits()
    assert second.locator("image").evaluate("picture => picture.getCTM().a") < 0
    visitor.click("Blink")
    expect(viewers).to_have_count(1)
    for opacity in "01":
        second.evaluate(UNTIL_OPACITY, opacity)
    visitor.click("Overlay")
    expect(second).to_have_css("opacity", "0.5")
    report = visitor.download("Save the report").decode()
    assert "s1 (provisional), in 1.pgm" in report
    assert "4.pgm, mirrored" in report


def test_the_points_of_a_stored_face_are_corrected(visitor, page, api, faces_of):
    face_id = faces_of("s2")[0]["id"]
    before = points_of(api, face_id)["points"]
    visitor.open(f"study/points?face={face_id}")
    mouth_width = page.get_by_role("row", name="FG′").get_by_role("cell")
    width = mouth_width.inner_text()
    visitor.finds_it_accessible()

    page.get_by_role("button", name="Mouth, right corner").click()
    expect(page.get_by_role("img", name="Where to find: Mouth, right corner")).to_be_visible()
    for _ in range(2):
        page.keyboard.press("Shift+ArrowRight")
    expect(mouth_width).not_to_have_text(width)
    visitor.click("large")
    visitor.click("both")
    page.keyboard.press("Enter")  # It fixes the point, though a button was clicked last.
    visitor.sees("Pick a point in the list")
    moved = mouth_width.inner_text()
    visitor.follow("People")
    page.go_back()
    page.reload()
    expect(mouth_width).to_have_text(moved)
    visitor.click("Save")
    visitor.sees("Saved")
    after = points_of(api, face_id)
    assert after["points"]["G"][0] > before["G"][0] + 1
    assert after["points"]["A"] == pytest.approx(before["A"], abs=0.1)
    assert [after["traits"][name] for name in ("nostrils", "cut_1", "cut_2")] == ["large", "1", "1"]

    visitor.click("Back to the found points")
    visitor.sees("The found points are back")
    assert points_of(api, face_id)["points"] == before


def test_points_that_are_no_face_cannot_be_saved(visitor, page, faces_of):
    visitor.open(f"study/points?face={faces_of('s3')[0]['id']}")
    visitor.sees("Cross ratio")
    page.keyboard.press("f")
    page.locator(".viewer").click(position={"x": 600, "y": 450})
    expect(page.get_by_role("alert")).to_contain_text("Point G must lie to the right of point F")
    expect(visitor.button("Save")).to_be_disabled()


def test_a_removed_face_is_marked_again_and_found(visitor, page, api, faces_of):
    face = faces_of("s6")[0]
    points = points_of(api, face["id"])["points"]
    visitor.open(f"study/points?face={face['id']}")
    visitor.click("Not a face")
    visitor.sees("None was found")
    for address in ("find", "study/compare", "study/points", "study/how"):
        visitor.open(f"{address}?face={face['id']}")
        visitor.sees("That face is no longer in the collection")
        visitor.sees("Drop or paste")
    visitor.expects_refusals()

    visitor.open(f"photos/{face['photo_id']}")
    visitor.click("More for this photo")
    visitor.click("Mark a missed face")
    for letter, (x, y) in points.items():
        visitor.sees(f"Click {letter}")
        picture = page.locator(".viewer image").bounding_box()
        scale = picture["width"] / 92
        page.mouse.click(picture["x"] + (x + 0.5) * scale, picture["y"] + (y + 0.5) * scale)
    visitor.click("Add this face")
    visitor.sees("The face was added")
    (marked,) = api.get(f"/api/photos/{face['photo_id']}").json()["faces"]
    assert points_of(api, marked["id"])["points"]["E"] == pytest.approx(points["E"], abs=0.5)
    visitor.click("More for this face")
    visitor.click("Find this face")
    expect(page.locator(".candidates h3").first).to_have_text("s6")


def test_one_face_goes_through_every_stage(visitor, page):
    visitor.open("study/how?face=1")
    expect(page.get_by_role("figure")).to_have_count(5 + 12)
    expect(page.get_by_role("figure").filter(has_text="Thinned")).to_contain_text("one pixel wide")
    visitor.finds_it_accessible()
    visitor.button("Search with this method").first.click()
    visitor.sees("left after screening")


def test_a_face_marked_from_compare_leads_back_to_it(visitor, page, tmp_path):
    Image.new("L", (300, 300), 200).save(card := tmp_path / "card.png")
    visitor.open("study/compare?face=1")
    visitor.choose("Choose a photo", card)
    visitor.click("Mark the face")
    for letter in "ABCDEFG":
        visitor.sees(f"Click {letter}")
        expect(visitor.button("Fix it")).to_be_enabled()
        page.keyboard.press("Enter")
    visitor.click("Compare with these points")
    visitor.sees("No strong resemblance")
    visitor.expects_refusals()


def test_the_mirror_changes_the_pose_that_is_compared(api, data):
    turned = (data / "london/neutral_left_3quarter").glob("001*")
    files = dict.fromkeys("ab", next(turned).read_bytes())
    for mirror in (False, True):
        warnings = api.post("/api/compare", files=files, data={"b_mirror": mirror}).json()["warnings"]
        assert any("poses differ" in warning for warning in warnings) == mirror


def test_without_its_file_a_face_is_shown_from_its_crop(visitor, page, api, orl):
    added = api.post("/api/photos", files={"image": ("gone.pgm", orl["s1"][4].read_bytes())}).json()
    Path(added["path"]).unlink()
    (face,) = api.get(f"/api/photos/{added['photo_id']}").json()["faces"]
    lower = [[x, y + 4] for x, y in points_of(api, face["id"])["points"].values()]
    api.patch(f"/api/faces/{face['id']}", json={"points": lower})
    visitor.open(f"study/compare?face={face['id']}&other=1")
    visitor.sees("is missing or has changed")
    visitor.sees("Behind the verdict")
    visitor.expects_refusals()

    # The crop on show must lie where the photo would, or the points are drawn beside their features.
    crop = page.locator(".viewer image").first.get_attribute("href").partition(",")[2]
    a, b, c, d, e, f = api.post("/api/portrait", data={"face_id": face["id"]}).json()["to_picture"]
    expected = Image.open(orl["s1"][4]).transform((256, 256), Image.Transform.AFFINE, (a, c, e, b, d, f))
    shown = Image.open(io.BytesIO(base64.b64decode(crop))).convert("L")
    middles = [np.asarray(picture)[80:190, 70:190].ravel() for picture in (expected, shown)]
    assert np.corrcoef(middles)[0, 1] > 0.9


def test_a_face_that_was_cropped_out_is_not_shown_as_the_one_that_is_left(browser, group_photo, tmp_path):
    pair = shutil.copy(group_photo, tmp_path)
    with Gallery(tmp_path / "g.db") as gallery:
        gallery.add(pair)
        left = min(gallery.list(), key=lambda face: face.box[0])
        gallery.name(left.id, "Ann Lee")
        Image.open(group_photo).crop((220, 0, 520, 280)).save(pair)
        gallery.add(pair)
        (gone,) = gallery.photo(left.photo_id).former_faces
    with served(tmp_path / "g.db") as server, Visitor(browser, server, f"find?face={gone.id}") as visitor:
        shown = visitor.page.locator(".question img")
        expect(shown).to_have_attribute("src", re.compile(f"/faces/{gone.id}/thumbnail"))
        expect(visitor.page.get_by_label("Which face")).to_have_count(0)
        visitor.open(f"study/compare?face={gone.id}&other={gone.id}")
        visitor.sees("no longer shows this face")
