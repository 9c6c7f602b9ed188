from PIL import Image
from playwright.sync_api import expect

from facefolio import Gallery
from tests.add.collection import put
from tests.web.browsing import Visitor, served

MARKUP = "<img src=x onerror=alert(1)>"


def tick(page, *places):
    for place in places:
        page.locator(".cell input").nth(place).click()


def test_a_life_is_shown_in_order_with_ages_and_sources(visitor, page, faces_of):
    faces = faces_of("s1")
    visitor.open(f"people/{faces[0]['person_id']}")
    visitor.click("Confirm the name")
    visitor.sees("Confirmed as s1")
    visitor.click("Edit")
    page.get_by_label("Born").fill("1 Jan 1840")
    visitor.click("Add a field")
    page.get_by_label("New field").fill("regiment")
    page.get_by_label("Its value").fill("54th")
    visitor.click("Save")
    visitor.sees("54th")
    for face, date in zip(faces, ("1890", "3/4/1863", "1850"), strict=True):
        visitor.open(f"photos/{face['photo_id']}")
        visitor.press("e")
        page.get_by_role("textbox", name="Date").fill(date)
        page.keyboard.press("Enter")
        visitor.sees("could be day/month" if "/" in date else "The record was saved")
    visitor.follow("s1")
    expect(page.locator(".tile .title")).to_have_text(
        ["1850 · aged 10", "3/4/1863 · aged 23", "1890 · aged 50"]
    )
    visitor.finds_it_accessible()
    visitor.follow("Statements")
    expect(page.get_by_role("listitem").filter(has_text="Source: folder · Tess")).to_have_count(3)
    visitor.finds_it_accessible()


def test_faces_are_named_in_place_and_markup_stays_text(visitor, page, api, group_photo):
    added = api.post("/api/photos", files={"image": ("pair.png", group_photo.read_bytes())}).json()
    photo = f"photos/{added['photo_id']}"
    api.post("/api/photos", files={"image": ("pair_back.pgm", b"P5 99 99 255 " + bytes(99 * 99))})
    visitor.open(photo)
    expect(page.locator(".card", has_text="The other side")).to_contain_text("pair_back.pgm")
    visitor.finds_it_accessible()
    page.locator(".frames rect").first.click()
    with visitor.holding_up(f"**/api/{photo}"):
        with visitor.holding_up("**/api/names"):
            page.keyboard.type(f"{MARKUP}\nBo")
        visitor.sees(f"Named {MARKUP}")
        page.keyboard.type(" Day\n")
        visitor.sees("Named Bo Day.")
    visitor.click("Undo")
    page.get_by_label("Name of face 2").fill("2")  # A name, though there is a person with this id.
    page.reload()
    page.get_by_label("Name of face 2").press("Enter")
    visitor.sees("Named 2.")
    left, right = api.get(f"/api/{photo}").json()["faces"]
    assert (left["person"], right["person"]) == (MARKUP, "2")
    assert left["box"][0] < right["box"][0]

    for address in (
        "people",
        "history",
        f"people/{left['person_id']}",
        f"people/{right['person_id']}",
        photo,
    ):
        visitor.open(address)
        expect(page.get_by_role("main")).to_contain_text(MARKUP)
        expect(page.locator("[onerror]")).to_have_count(0)

    visitor.open("photos")
    for name in (MARKUP, "2"):
        page.get_by_label("With this person").fill(name)
        page.keyboard.press("Enter")
        expect(visitor.button(f"Remove the filter {name}")).to_be_visible()
    expect(page.locator(".tile .title")).to_have_text(["pair.png"])
    page.get_by_label("Find by record or folder").fill("pai")
    page.wait_for_url("**text=pai")
    expect(page.locator(".tile .title")).to_have_text(["pair.png"])


def test_people_are_split_merged_and_the_merge_undone(visitor, page, faces_of):
    visitor.open(f"people/{faces_of('s2')[0]['person_id']}")
    tick(page, 0)
    visitor.click("More")
    visitor.click("Split off as a new person")
    visitor.type_name("Twin")
    visitor.click("Split")
    expect(page.locator(".tile")).to_have_count(2)

    visitor.click("More for this person")
    visitor.click("Merge into someone else")
    visitor.type_name("Tw")
    page.get_by_role("option", name="Twin 1 face").click()
    visitor.finds_it_accessible()
    visitor.click("Merge")
    expect(page.get_by_role("heading", level=1)).to_have_text("Twin")
    assert len(faces_of("Twin")) == 3

    visitor.click("History")
    split = page.get_by_role("listitem").filter(has_text="Split: Twin, in place of s2")
    expect(split.get_by_role("link", name=".pgm").locator("img")).to_be_visible()
    page.get_by_role("listitem").filter(has_text="Merge").get_by_role("button", name="Undo").click()
    expect(page.locator(".notice")).to_contain_text("Undone.")
    visitor.finds_it_accessible()
    assert (len(faces_of("Twin")), len(faces_of("s2"))) == (1, 2)


def test_the_history_tells_which_face_or_file_got_what(browser, own_gallery, tmp_path):
    right, wrong, *_ = (face for face in own_gallery.list() if not face.person)
    with served(own_gallery.location) as server, Visitor(browser, server, "find") as visitor:
        own_gallery.accept("s1", [right.id], refuse=[wrong.id])
        own_gallery.set_traits(right.id, {"nostrils": "large"})
        own_gallery.tell_apart(false := own_gallery.list(["person=s2"])[0].id, wrong.id)
        own_gallery.remove_face(false)
        assert own_gallery.history(1)[0].faces == 1
        assert wrong.id not in [one.face_id for one in own_gallery.history(1)[0].concerns]
        own_gallery.edit_person("s5", fields={"born": "1840"})
        own_gallery.merge("s5", "s3")
        (sheet := tmp_path / "dates.csv").write_text(f"file,date\n{right.path},1901\n{wrong.path},1902\n")
        visitor.waits()
        visitor.drop(sheet)
        visitor.click("Import")
        visitor.sees("Imported")
        visitor.click("History")
        visitor.sees("2 faces, 1 of them ruled out")
        visitor.sees(f"{wrong.path.name} (ruled out)")
        visitor.sees("nostrils: 'large'")
        visitor.sees("Remove face · s2")
        visitor.sees("Merged s5 into s3")
        visitor.sees("born of s3: '1840'")
        expect(visitor.page.get_by_text("to nothing")).to_have_count(0)
        visitor.sees(f"date of {wrong.path.name}: '1902'")


def test_an_edit_saves_over_nothing_unasked(visitor, page, api, faces_of):
    person = f"/api/people/{faces_of('s5')[0]['person_id']}"
    visitor.open(person.removeprefix("/api/"))
    visitor.click("Edit")
    api.patch(person, json={"name": "Eve", "aliases": ["Evie"], "fields": {"died": "1901"}})
    page.get_by_label("Died").fill("1902")
    visitor.click("Save")
    visitor.sees("“died” is now “1901”")
    held = []
    page.route(
        f"**{person}",
        lambda route: held.append(route) if route.request.method == "PATCH" else route.continue_(),
    )
    with page.expect_request(lambda request: request.method == "PATCH"):
        visitor.click("Save")
    expect(visitor.button("Cancel")).to_be_disabled()
    held[0].continue_()
    visitor.sees("The record was saved")
    saved = api.get(person).json()
    assert (saved["person"], saved["aliases"], saved["fields"]) == ("Eve", ["Evie"], {"died": "1902"})

    visitor.click("Edit")
    visitor.type_name("s6")
    visitor.click("Save")
    visitor.sees("Someone else is called s6")
    assert api.get(person).json()["person"] == "Eve"
    visitor.expects_refusals()


def test_a_person_is_forgotten_after_seeing_what_goes(visitor, api, faces_of):
    face = faces_of("s7")[0]
    visitor.open(f"people/{face['person_id']}")
    for answer, left in (("Cancel", 3), ("Forget for good", 0)):
        visitor.click("More for this person")
        visitor.click("Forget for good")
        visitor.sees("This erases 3 faces")
        visitor.click(answer)
        expect(visitor.page.get_by_role("dialog")).to_have_count(0)
        assert len(faces_of("s7")) == left
    visitor.sees("Forgotten.")

    other = faces_of("s8")[0]
    visitor.open(f"photos/{other['photo_id']}")
    api.delete(f"/api/photos/{other['photo_id']}")
    visitor.sees("That photo is no longer in the collection")
    expect(visitor.page.locator(".viewer")).to_have_count(0)
    visitor.expects_refusals()


def test_a_long_list_keeps_its_place_and_selection(browser, orl, album, tmp_path):
    count, small = len(list(album.glob("*/*"))), {"width": 1000, "height": 600}
    with served(tmp_path / "all.db", album) as server, Visitor(browser, server, viewport=small) as visitor:
        page, cells = visitor.page, visitor.page.locator(".cell")
        visitor.open("find")
        visitor.drop(orl["s7"][0])  # Searched for while the gallery is still filling.
        visitor.sees("Adding finished")
        visitor.sees("The same picture is in the collection")

        visitor.open("photos?sort=id")
        while page.evaluate("scrollY") < 9500:
            page.mouse.wheel(0, 1200)
            visitor.waits()
            assert cells.count() < count / 3
        visitor.waits()
        first = int(cells.nth(9).get_attribute("data-id"))
        assert first > 90  # Beyond what was fetched at first.

        def cell(offset):
            return page.locator(f".cell[data-id='{first + offset}']")

        cell(0).locator("input").click()
        cell(2).click(modifiers=["Shift"])
        place = cell(0).bounding_box()

        def is_as_it_was():
            expect(page.locator(".cell input:checked")).to_have_count(3)
            assert cell(0).bounding_box() == place

        visitor.press("e")
        page.get_by_role("textbox", name="Date").fill("1912")
        visitor.click("Save")
        expect(cell(2)).to_contain_text("1912")
        is_as_it_was()
        page.reload()
        is_as_it_was()
        expect(page.locator(".notice")).to_have_count(0)

        visitor.press("Escape")
        cell(0).click()
        visitor.press("ArrowRight")
        page.wait_for_url(f"**/photos/{first + 1}")
        page.go_back()
        expect(cell(0)).to_be_visible()
        visitor.waits()
        assert cell(0).bounding_box() == place
        (step,) = server.client.get("/api/history").json()
        assert step["photos"] == 3


def test_a_missing_photo_is_rescanned_and_a_person_removed_and_redone(browser, orl, tmp_path):
    old, new = put(tmp_path / "photos" / "old.png", orl["s1"][0]), tmp_path / "photos" / "new.png"
    (tmp_path / "names.csv").write_text("file,person\nold,Ann Lee; Bo Day\n")
    with Gallery(tmp_path / "g.db") as gallery:
        gallery.add(old.parent)
        gallery.import_file(tmp_path / "names.csv")
        gallery.name(1, "Ann Lee")
        gallery.name(1, "Cy Fox", certainty="possible")
        gallery.edit_photo(old, fields={"caption": "Bo Day's friend"})
        Image.open(old).resize((240, 300)).save(new)
        old.unlink()
        gallery.add(old.parent)
    with served(tmp_path / "g.db") as server, Visitor(browser, server) as visitor:
        visitor.open("photos/2")
        visitor.click("More for this photo")
        visitor.click("This is a rescan")
        visitor.finds_it_accessible()
        visitor.click("Carry the records over")
        visitor.sees("Cy Fox (alternative")
        visitor.open("people/2/said")
        visitor.sees("new.png")
        visitor.click("More for this person")
        visitor.click("Forget for good")
        visitor.sees("becomes “[erased]'s friend”")
        visitor.click("Cancel")
        visitor.click("More for this person")
        visitor.click("Remove, as entered by mistake")
        visitor.click("Undo")
        visitor.click("Redo")
        visitor.sees("Redone.")
        people = server.client.get("/api/people").json()
        assert [person["person"] for person in people] == ["Ann Lee", "Cy Fox"]


def test_a_name_that_is_typed_at_the_page_is_not_taken_for_shortcuts(browser, own_gallery):
    face = next(face for face in own_gallery.list() if not face.person)
    with served(own_gallery.location) as server, Visitor(browser, server, "find") as visitor:
        for address, name in ((f"photos/{face.photo_id}", "Elise Ritz"), ("review/strangers", "Susan Lee")):
            visitor.open(address)
            expect(visitor.page.locator("main input[role=combobox]:placeholder-shown").first).to_be_visible()
            visitor.page.keyboard.type(name)
            visitor.press("Enter")
            visitor.sees(f"{name}.")
            assert own_gallery.person(name).faces
    assert "date" not in own_gallery.photo(face.photo_id).fields


def test_a_name_that_nothing_asks_for_decides_nothing(browser, own_gallery, group_photo):
    own_gallery.add([group_photo])
    named, unnamed = own_gallery.list(sort="id")[-2:]
    own_gallery.name(named.id, "Ann Lee")
    steps = own_gallery.history()
    with served(own_gallery.location) as server, Visitor(browser, server, "find") as visitor:
        page = visitor.page
        for address, target in (
            (f"photos/{named.photo_id}", f"li[data-face='{named.id}'] .rank"),
            ("review/unnamed", ".cell input"),
            ("review/suggestions", "h1"),
            (f"find?face={unnamed.id}", ".candidates > li"),
        ):
            visitor.open(address)
            page.locator(target).first.click()
            for name in ("Alice Lenox-Fitz", "alice lenox-fitz"):
                page.keyboard.type(f"{name}\n")
                visitor.sees("your typing was ignored")
                assert page.get_by_role("dialog").count() == 0, address
        assert own_gallery.history() == steps

        visitor.open(f"photos/{named.photo_id}")
        page.locator("main").dispatch_event("keydown", {"key": "Dead", "bubbles": True})
        expect(page.get_by_role("combobox")).to_be_focused()
        page.locator(f"li[data-face='{named.id}'] .rank").click()
        visitor.press("Shift+E", "Escape", "e")
        visitor.sees("Edit the record")


def test_a_folder_counts_the_faces_that_it_lists(browser, orl, tmp_path):
    for photo, place in zip(orl["s1"], ("a.png", "1950/b.png", "1950/c.png", "1950s/d.png"), strict=False):
        put(tmp_path / "Album" / place, photo)
    with Gallery(tmp_path / "new.db") as gallery:
        gallery.add([tmp_path / "Album"])
    with served(gallery.location) as server, Visitor(browser, server, "photos") as visitor:
        for folder, faces in {"Album": 4, "Album/1950": 2}.items():
            visitor.page.get_by_title(f"{folder}: 0 of {faces} faces named").click()
            expect(visitor.page.locator(".cell")).to_have_count(faces)
