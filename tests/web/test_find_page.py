import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.web.browsing import Visitor, served

# Fires the event with which a browser hands over a pasted file.
PASTE = """(target, bytes) => {
  const clipboardData = new DataTransfer();
  clipboardData.items.add(new File([new Uint8Array(bytes)], "given.pgm"));
  target.dispatchEvent(new ClipboardEvent("paste", { bubbles: true, clipboardData }));
}"""


@pytest.fixture
def candidates(page):
    return page.locator(".candidates > li")


@pytest.fixture
def first_name(candidates):
    return candidates.first.get_by_role("heading")


def test_a_chosen_photo_gets_a_short_list(visitor, page, candidates, first_name, orl):
    expect(page.get_by_label("What the face looks like")).to_be_hidden()
    visitor.finds_it_accessible()
    visitor.choose("Choose a photo", orl["s1"][3])
    expect(first_name).to_have_text("s1")
    for text in ("Strong candidate", "Relatives and children"):
        visitor.sees(text)
    expect(page.locator(".narrowing")).to_have_count(0)
    visitor.finds_it_accessible()
    page.goto(f"{page.url}&top=2")  # A report takes a second for each candidate.
    expect(candidates).to_have_count(2)
    assert b"s1" in visitor.download("Save the short list")
    page.go_back()
    expect(candidates).to_have_count(10)
    page.locator("summary", has_text="Method").click()
    visitor.click("Every face")
    visitor.click("More candidates")
    expect(candidates).to_have_count(20)
    page.get_by_label("Method").select_option("edges")
    visitor.sees("searched · Edges")
    candidates.nth(3).get_by_role("link").last.click()
    visitor.sees("← Photos")
    page.go_back()
    visitor.sees("searched · Edges")
    expect(candidates).to_have_count(20)
    page.reload()
    visitor.sees("The picture was not kept")


def test_a_photo_is_pasted_or_taken_with_the_camera(visitor, page, first_name, orl):
    page.locator(".dropzone").evaluate(PASTE, list(orl["s2"][3].read_bytes()))
    expect(first_name).to_have_text("s2")
    visitor.click("New search")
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
    left.hover()
    expect(left).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    visitor.click("Keep and confirm")
    visitor.sees("Confirmed as s3")
    visitor.waits()
    min(frames.all(), key=lambda frame: frame.bounding_box()["x"]).click()
    expect(first_name).to_have_text("s2")


def test_keeping_a_group_records_the_rule_outs_of_all_its_faces(visitor, page, api, first_name, group_photo):
    visitor.choose("Choose a photo", group_photo)
    frames = page.locator(".framed button")
    expect(frames).to_have_count(2)
    left, right = sorted(frames.all(), key=lambda frame: frame.bounding_box()["x"])
    left.click()
    expect(first_name).to_have_text("s2")
    visitor.press("x")
    visitor.sees("Not s2")
    right.click()
    expect(first_name).to_have_text("s3")
    left.click()
    visitor.sees("Not s2")
    right.click()
    expect(first_name).to_have_text("s3")
    visitor.click("Keep and confirm")
    visitor.sees("Confirmed as s3")
    kept = api.get("/api/faces", params={"where": "file=group"}).json()
    ruled_out = {face["person"]: [each["person"] for each in face["ruled_out"]] for face in kept}
    assert ruled_out == {None: ["s2"], "s3": []}


def test_a_description_is_refined_by_a_question_and_narrowed_by_a_filter(visitor, page, candidates):
    page.get_by_text("Describe the face").click()
    page.get_by_label("What the face looks like").fill("long face, thin lips")
    page.keyboard.press("Enter")
    visitor.sees("face length")
    page.get_by_text("Narrow it down").click()
    page.locator(".answer").first.click()
    expect(page.get_by_role("button", name="Remove the filter")).to_have_count(2)
    page.get_by_role("button", name="Remove the filter").last.click()

    visitor.waits()
    page.get_by_label("What the face looks like").fill("round face")
    candidates.nth(2).locator(".rank").click()
    expect(candidates.nth(2)).to_have_attribute("aria-current", "true")
    page.get_by_text("Narrow by the records").click()
    page.get_by_label("Field").select_option("person")
    page.get_by_label("Value").fill("s3")
    page.keyboard.press("Enter")
    page.reload()
    expect(candidates.get_by_role("heading")).to_have_text(["s3"])
    expect(page.get_by_label("What the face looks like")).to_have_value("round face")


def test_filters_are_shown_as_typed_and_stay_with_their_photo(visitor, page, first_name, orl):
    visitor.open("find?face=1&where=date>=1890")
    visitor.sees("date ≥ 1890")
    visitor.sees("Nobody fits")
    visitor.drop(orl["s2"][3])
    expect(first_name).to_have_text("s2")
    expect(page.locator(".chip")).to_have_count(0)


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
    expect(candidates.first).to_be_visible()
    visitor.sees("No strong candidate")


def test_one_key_rules_out_and_one_confirms(visitor, page, api, candidates, first_name, faces_of, orl):
    visitor.choose("Choose a photo", orl["s5"][3])
    expect(first_name).to_have_text("s5")
    visitor.press("x")
    visitor.sees("No strong candidate")
    assert len(faces_of("s5")) == 3
    page.get_by_role("button", name="Remove the filter Not s5").click()
    expect(first_name).to_have_text("s5")

    before = api.get("/api/photos", params={"limit": 1000}).json()
    visitor.click("Keep and confirm")
    visitor.sees("Confirmed as s5")
    visitor.click("Undo")
    visitor.sees("Took 1 photo out again")
    assert api.get("/api/photos", params={"limit": 1000}).json() == before

    visitor.waits()
    visitor.button("Keep and confirm").dblclick(delay=400)
    expect(candidates.first).to_contain_text("Confirmed")
    kept = faces_of("s5")[-1]
    assert kept["path"].endswith(orl["s5"][3].name)
    assert (kept["provisional"], kept["ruled_out"], kept["decided_by"]) == (False, [], "Tess")

    visitor.press("ArrowDown")
    expect(candidates.nth(1)).to_have_attribute("aria-current", "true")
    other = candidates.filter(has=page.locator("h3 a")).nth(1)
    name = other.get_by_role("heading").inner_text()
    other.locator(".rank").click()
    visitor.press("x")
    visitor.sees("Ruled out earlier")
    assert [each["person"] for each in faces_of("s5")[-1]["ruled_out"]] == [name]
    visitor.press("z")
    expect(page.locator(".notice")).to_contain_text("Undone.")
    assert faces_of("s5")[-1]["ruled_out"] == []


def test_rule_outs_outlast_a_restart(browser, own_gallery, orl):
    def rule_out(candidate):
        candidate.locator(".rank").click()
        visitor.press("x")

    stranger = {face.id for face in own_gallery.list(["folder=s10"])}
    with served(own_gallery.location) as server, Visitor(browser, server, "find") as visitor:
        candidates = visitor.page.locator(".candidates > li")
        visitor.waits()
        visitor.drop(orl["s10"][3])
        visitor.sees("Strong candidate")
        rule_out(candidates.first)
        visitor.sees("Rule-outs are recorded if you keep the photo")
        visitor.sees("No strong candidate")  # The stranger's other faces went too.
        visitor.click("Keep the photo")
        visitor.sees("is now in the collection.")
        visitor.click("Undo")
        visitor.sees("Took 1 photo out again")
        visitor.click("Keep the photo")
        visitor.sees("is now in the collection.")

        visitor.waits()
        visitor.drop(orl["s1"][0])  # It is stored already.
        visitor.sees("The same picture is in the collection")
        rule_out(candidates.filter(has_text="s2"))
        visitor.sees("Recorded: not s2")
        visitor.waits()
        rule_out(candidates.filter(has_text="s1").first)
        visitor.sees("Take the name s1 off?")
        visitor.click("Cancel")
    (result,) = own_gallery.search(face_id=own_gallery.list()[-1].id, by="face")
    assert {face.id for face in result.ruled_out} >= stranger
    assert [one.person for one in own_gallery.list(["file=s1/1"])[0].ruled_out] == ["s2"]


def test_a_doubtful_name_keeps_its_doubt_wherever_it_goes(visitor, page, api, faces_of):
    face, other, *_ = faces_of("")
    api.post("/api/names", json={"faces": [face["id"]], "person": "Ann Lee", "certainty": "possible"})
    visitor.open(f"study/points?face={face['id']}")
    expect(page.locator(".badge", has_text="possible")).to_be_visible()
    visitor.open("photos?text=s10")
    visitor.sees("possible · Ann Lee")
    visitor.open("people")
    visitor.sees("possible · 1 face")
    visitor.open("find")
    visitor.drop(face["path"])
    expect(page.locator(".aside")).to_contain_text("Ann Lee possible")
    visitor.open(f"find?face={other['id']}")
    candidate = page.get_by_role("listitem").filter(has_text="Ann Lee").first
    expect(candidate).to_contain_text("possible")
    candidate.locator(".rank").click()
    visitor.press("c")
    visitor.sees("Named Ann Lee (possible).")
    assert [each["certainty"] for each in faces_of("Ann Lee")] == ["possible"] * 2


def test_a_confirmed_name_is_replaced_only_on_asking(visitor, page, api, candidates, faces_of, orl):
    face = faces_of("s6")[0]
    api.post("/api/names/confirm", json={"faces": [face["id"]]})
    visitor.drop(face["path"])
    candidates.filter(has_text="s7").locator(".rank").click()
    visitor.press("c")
    visitor.sees("This face is confirmed as s6")
    visitor.click("Cancel")
    assert faces_of("s6")[0]["id"] == face["id"]


def test_a_cancelled_confirmation_keeps_no_photo(visitor, api, orl):
    before = api.get("/api/status").json()["totals"]
    visitor.drop(orl["s11"][3])
    visitor.sees("Strong candidate")
    visitor.press("c")
    visitor.type_name("Unknown")
    visitor.click("Save the name")
    visitor.sees("is not a name")
    visitor.click("Cancel")
    assert api.get("/api/status").json()["totals"] == before
    visitor.expects_refusals()


def test_points_stay_on_their_page(visitor, page, first_name, orl, tmp_path):
    first, second = (Image.open(orl[person][3]) for person in ("s1", "s7"))
    first.save(scan := tmp_path / "scan.tif", save_all=True, append_images=[second])
    visitor.drop(scan)
    page.get_by_label("Which face").select_option(label="Face 2 · page 2")
    expect(first_name).to_have_text("s7")
    page.locator(".question").get_by_label("More for this face").click()
    visitor.click("Points")
    visitor.sees("Cross ratio")
    visitor.press("ArrowLeft")
    visitor.click("Search with these points")
    visitor.sees("Strong candidate")
    expect(first_name).to_have_text("s7")


def test_a_file_that_is_no_picture_is_explained(visitor, page):
    visitor.choose("Choose a photo", {"name": "notes.jpg", "mimeType": "image/jpeg", "buffer": b"words"})
    expect(page.get_by_role("alert")).to_contain_text("notes.jpg cannot be read")
    visitor.finds_it_accessible()
    visitor.click("Remove the picture")
    visitor.sees("Drop or paste")
    visitor.expects_refusals()
