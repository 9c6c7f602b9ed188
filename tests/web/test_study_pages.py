"""Compare, Points and How it works."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.web.browsing import Visitor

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
    visitor.open("compare")
    visitor.choose("Choose a photo", orl["s1"][3])
    viewers = page.locator(".viewer")
    expect(viewers).to_have_count(1)
    page.get_by_label("Find a face in the collection").fill("s1")
    page.get_by_role("button", name="s1", exact=True).first.click()
    visitor.sees("Strong resemblance")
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
    assert second.evaluate("layer => layer.getCTM().a") < 0
    visitor.click("Blink")
    expect(viewers).to_have_count(1)
    for opacity in "01":
        second.evaluate(UNTIL_OPACITY, opacity)
    visitor.click("Overlay")
    expect(second).to_have_css("opacity", "0.5")
    assert b"data:image" in visitor.download("Save the report")


def test_the_points_of_a_stored_face_are_corrected(visitor, page, api, faces_of):
    face_id = faces_of("s2")[0]["id"]
    before = points_of(api, face_id)["points"]
    visitor.open(f"points/{face_id}")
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
    visitor.open(f"points/{faces_of('s3')[0]['id']}")
    visitor.sees("Cross ratio")
    page.keyboard.press("f")
    page.locator(".viewer").click(position={"x": 600, "y": 450})
    expect(page.get_by_role("alert")).to_contain_text("Point G must lie to the right of point F")
    expect(visitor.button("Save")).to_be_disabled()


def test_a_removed_face_is_marked_again_and_found(visitor, page, api, faces_of):
    face = faces_of("s6")[0]
    points = points_of(api, face["id"])["points"]
    visitor.open(f"points/{face['id']}")
    visitor.click("Not a face")
    visitor.click("Remove it")
    visitor.sees("None was found")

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
    visitor.click("Search")
    expect(page.locator(".candidates h3").first).to_have_text("s6")


def test_one_face_goes_through_every_stage(visitor, page):
    visitor.open("how-it-works")
    expect(page.get_by_role("figure")).to_have_count(5 + 12)
    expect(page.get_by_role("figure").filter(has_text="Thinned")).to_contain_text("one pixel wide")
    visitor.finds_it_accessible()
    visitor.button("Search with this method").first.click()
    visitor.sees("left after screening")


def test_every_page_fits_a_tablet_in_the_dark(browser, server):
    tablet = {"viewport": {"width": 768, "height": 1024}, "color_scheme": "dark", "has_touch": True}
    with Visitor(browser, server, **tablet) as visitor:
        for address, landmark in {
            "search": "Start with a face",
            "compare/2/3": "Behind the verdict",
            "points/2": "Cross ratio",
            "collection": "provisional",
            "how-it-works": "Seven points",
        }.items():
            visitor.open(address)
            visitor.sees(landmark)
            visitor.finds_it_accessible()
            assert visitor.page.evaluate("document.documentElement.scrollWidth") == 768
        visitor.click("Switch between light and dark")
        visitor.page.reload()
        expect(visitor.page.locator("html")).to_have_css("color-scheme", "light")


def test_without_its_file_a_face_is_shown_from_its_crop(visitor, page, api, orl):
    added = api.post("/api/photos", files={"image": ("gone.pgm", orl["s1"][4].read_bytes())}).json()
    Path(added["path"]).unlink()
    (face,) = api.get(f"/api/photos/{added['photo_id']}").json()["faces"]
    visitor.open(f"compare/{face['id']}/1")
    visitor.sees("is missing or has changed")
    visitor.sees("Behind the verdict")
    expect(page.locator(".viewer image").first).to_have_attribute(
        "href", f"/api/faces/{face['id']}/thumbnail"
    )
    visitor.expects_refusals()
