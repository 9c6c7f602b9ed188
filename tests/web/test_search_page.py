import pytest
from playwright.sync_api import expect

# Fires the event with which a browser hands over a dropped or pasted file.
HAND_OVER = """(target, [kind, bytes]) => {
  const data = new DataTransfer();
  data.items.add(new File([new Uint8Array(bytes)], "given.pgm"));
  const Event = kind === "drop" ? DragEvent : ClipboardEvent;
  target.dispatchEvent(new Event(kind, { bubbles: true, dataTransfer: data, clipboardData: data }));
}"""


@pytest.fixture
def candidates(page):
    return page.locator(".candidates > li")


@pytest.fixture
def first_name(candidates):
    return candidates.first.get_by_role("heading")


def test_a_chosen_photo_gets_a_short_list(visitor, page, candidates, first_name, orl):
    visitor.sees("Start with a face")
    visitor.finds_it_accessible()
    visitor.choose("Choose a photo", orl["s1"][3])
    expect(first_name).to_have_text("s1")
    expect(candidates).to_have_count(10)
    for text in ("Strong candidate", "Relatives and children", "The best next question"):
        visitor.sees(text)
    visitor.finds_it_accessible()
    assert b"s1" in visitor.download("Save the short list")
    visitor.click("More candidates")
    expect(candidates).to_have_count(14)
    page.get_by_label("Method").select_option("edges")
    visitor.sees("searched · Edges")
    candidates.nth(3).get_by_role("link").last.click()
    visitor.sees("All photos")


@pytest.mark.parametrize("kind", ["drop", "paste"])
def test_a_photo_can_be_dropped_or_pasted(page, first_name, orl, kind):
    page.locator(".dropzone").evaluate(HAND_OVER, [kind, list(orl["s2"][3].read_bytes())])
    expect(first_name).to_have_text("s2")


def test_the_camera_takes_the_query(visitor, first_name):
    visitor.click("Camera")
    visitor.click("Take the photo")
    expect(first_name).to_have_text("s8")


def test_a_face_is_picked_in_a_group(visitor, page, first_name, group_photo):
    visitor.choose("Choose a photo", group_photo)
    frames = page.locator(".framed button")
    expect(frames).to_have_count(2)
    left, right = sorted(frames.all(), key=lambda frame: frame.bounding_box()["x"])
    left.click()
    expect(first_name).to_have_text("s2")
    right.click()
    expect(first_name).to_have_text("s3")


def test_a_description_is_refined_by_a_question_and_narrowed_by_a_filter(visitor, page, candidates):
    page.get_by_label("Describe the face").fill("long face, thin lips")
    page.keyboard.press("Enter")
    visitor.sees("30 faces searched")
    visitor.sees("face length")
    page.locator(".answer").first.click()
    visitor.sees("Searched 30 faces. Filters: prefer=")
    page.get_by_role("button", name="Remove the filter").click()
    page.get_by_label("Field").select_option("person")
    page.get_by_label("Value").fill("s3")
    page.keyboard.press("Enter")
    expect(candidates.get_by_role("heading")).to_have_text(["s3"])


def test_a_sketch_is_drawn_and_its_points_are_placed(visitor, page, candidates):
    visitor.click("Sketch")
    visitor.click("Search with this sketch")
    visitor.sees("Draw the outline")
    visitor.finds_it_accessible()
    pad = page.get_by_label("Sketch pad").bounding_box()
    page.mouse.move(pad["x"] + 150, pad["y"] + 250)
    page.mouse.down()
    page.mouse.move(pad["x"] + 330, pad["y"] + 250, steps=4)
    page.mouse.up()
    visitor.click("Search with this sketch")
    visitor.click("Mark the face")
    for letter in "ABCDEFG":
        visitor.sees(f"Click {letter}")
        expect(visitor.button("Fix it")).to_be_enabled()
        page.keyboard.press("Enter")
    visitor.click("Search with these points")
    expect(candidates).to_have_count(10)
    visitor.sees("No strong candidate")


def test_one_key_rules_out_and_one_confirms(visitor, page, candidates, first_name, faces_of, orl):
    visitor.choose("Choose a photo", orl["s5"][3])
    expect(first_name).to_have_text("s5")
    page.keyboard.press("x")
    visitor.sees("No strong candidate")
    assert len(faces_of("s5")) == 3
    page.get_by_role("button", name="Remove the filter Not s5").click()
    visitor.sees("Relatives and children")
    expect(first_name).to_have_text("s5")

    page.keyboard.press("c")
    visitor.sees("Confirmed as s5")
    kept = faces_of("s5")[-1]
    assert (kept["path"].endswith(orl["s5"][3].name), kept["provisional"]) == (True, False)

    expect(candidates.first).to_contain_text("Confirmed")
    page.keyboard.press("ArrowDown")
    expect(candidates.nth(1)).to_have_attribute("aria-current", "true")
    other = candidates.filter(has=page.locator("h3 a")).nth(1)
    name = other.get_by_role("heading").inner_text()
    other.locator(".rank").click()
    page.keyboard.press("x")
    visitor.sees("Ruled out earlier")
    assert [each["person"] for each in faces_of("s5")[-1]["ruled_out"]] == [name]
    visitor.click("Undo")
    visitor.sees("Undone")
    assert faces_of("s5")[-1]["ruled_out"] == []


def test_a_file_that_is_no_picture_is_explained(visitor, page):
    visitor.choose("Choose a photo", {"name": "notes.jpg", "mimeType": "image/jpeg", "buffer": b"words"})
    expect(page.get_by_role("alert")).to_contain_text("picture")
    visitor.finds_it_accessible()
    visitor.click("Remove the picture")
    visitor.sees("Start with a face")
    visitor.expects_refusals()
