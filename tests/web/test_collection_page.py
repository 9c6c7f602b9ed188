import csv
import io
import re

from PIL import Image
from playwright.sync_api import expect

from benchmarks.serving import serving
from facefolio import Gallery
from tests.add.collection import put
from tests.web.browsing import Visitor

MARKUP = "<img src=x onerror=alert(1)>"


def type_name(page, name):
    page.get_by_role("dialog").get_by_label("Name", exact=True).fill(name)


def test_a_group_is_named_at_once_and_markup_stays_text(visitor, page, faces_of, orl):
    visitor.open("collection/groups")
    expect(page.locator(".tile")).to_have_count(2)
    page.locator(".tile").first.click()
    page.locator(".members button").last.click()
    type_name(page, MARKUP)
    page.get_by_label("Source").fill(MARKUP)
    visitor.finds_it_accessible()
    visitor.click("Save the name")
    visitor.sees(f"Named {MARKUP}")
    first, _ = faces_of(MARKUP)
    assert first["source"] == MARKUP
    for address in ("people", "history", f"people/{first['person_id']}", f"photos/{first['photo_id']}"):
        visitor.open(f"collection/{address}")
        expect(page.get_by_role("main")).to_contain_text(MARKUP)
        visitor.finds_it_accessible()
        expect(page.locator("[onerror]")).to_have_count(0)


def test_records_are_edited(visitor, page, faces_of):
    face = faces_of("s1")[0]
    visitor.open(f"collection/people/{face['person_id']}")
    visitor.click("Confirm the name")
    visitor.sees("Confirmed as s1")
    visitor.click("Edit the record")
    page.get_by_label("Born").fill("c. 1840")
    visitor.click("Add a field")
    page.get_by_label("New field").fill("regiment")
    page.get_by_label("Its value").fill("54th")
    visitor.click("Save")
    visitor.sees("54th")
    visitor.open(f"collection/photos/{face['photo_id']}")
    visitor.sees("Mark a missed face")
    visitor.click("Edit the record")
    page.get_by_label("Date").fill("3/4/1863")
    visitor.click("Save")
    visitor.sees("could be day/month")
    assert faces_of("s1")[0]["profile"] == {"born": "c. 1840", "regiment": "54th", "date": "3/4/1863"}
    assert not any(face["provisional"] for face in faces_of("s1"))


def test_people_are_split_merged_and_the_merge_undone(visitor, page, faces_of):
    visitor.open(f"collection/people/{faces_of('s2')[0]['person_id']}")
    page.locator("button.tile").first.click()
    visitor.click("Split off")
    type_name(page, "Twin")
    visitor.click("Split")
    expect(page.locator(".tile")).to_have_count(2)

    visitor.click("Merge")
    type_name(page, "Tw")
    page.get_by_role("button", name="Twin 1 face").click()
    visitor.click("Merge")
    expect(page.get_by_role("heading", level=1)).to_have_text("Twin")
    assert len(faces_of("Twin")) == 3

    visitor.open("collection/history")
    page.get_by_role("listitem").filter(has_text="Merge").get_by_role("button", name="Undo").click()
    visitor.sees("Undone.")
    assert (len(faces_of("Twin")), len(faces_of("s2"))) == (1, 2)


def test_a_sheet_is_imported_its_conflict_settled_and_all_exported(visitor, page, faces_of):
    sheet = f"file,person,place\n{faces_of('s3')[0]['path']},Grace,Boston\nlost.jpg,Nobody,\n"
    visitor.open("collection")
    visitor.choose("Import", {"name": "names.csv", "mimeType": "text/csv", "buffer": sheet.encode()})
    visitor.sees("Row 3")
    assert faces_of("Grace") == []
    visitor.click("Import")
    visitor.sees("Imported:")

    renamed = sheet.replace("Grace", "Hopper").encode()
    page.request.post(
        f"{visitor.origin}/api/names", data={"faces": [faces_of("Grace")[0]["id"]], "person": "G."}
    )
    visitor.choose("Import", {"name": "names.csv", "mimeType": "text/csv", "buffer": renamed})
    visitor.sees("A trial run")
    visitor.click("Import")
    page.get_by_role("link", name="Conflicts").click()
    visitor.click("Take the file's: Hopper")
    visitor.sees("No conflicts")

    visitor.click("Export")
    rows = csv.DictReader(io.StringIO(visitor.download("Export").decode("utf-8-sig")))
    assert [row["place"] for row in rows if row["person"] == "Hopper"] == ["Boston"]


def test_a_person_is_forgotten_after_seeing_what_goes(visitor, page, api, faces_of):
    face = faces_of("s7")[0]
    visitor.open(f"collection/people/{face['person_id']}")
    visitor.click("Forget")
    visitor.sees("This erases 3 faces")
    visitor.click("Cancel")
    assert len(faces_of("s7")) == 3
    visitor.click("Forget")
    visitor.sees("This erases 3 faces")
    visitor.click("Forget for good")
    visitor.sees("Forgotten.")
    assert api.get(f"/api/faces/{face['id']}/thumbnail").status_code == 404


def test_a_new_gallery_is_filled_from_the_page(browser, orl, tmp_path):
    photos = [photo for own in orl.values() for photo in own]
    (broken := tmp_path / "broken.jpg").write_bytes(b"\xff\xd8\xff")
    with serving(tmp_path / "new.db") as server, Visitor(browser, server) as visitor:
        page = visitor.page
        visitor.click("Add photos")
        visitor.sees("The collection is empty")
        visitor.finds_it_accessible()
        visitor.choose("Choose photos", [photos[0], broken])
        visitor.click("Details")
        visitor.sees("broken.jpg")
        visitor.click("Close")
        visitor.click("Camera")
        visitor.click("Take the photo")
        expect(page.locator(".tile")).to_have_count(2)

        visitor.choose("Add photos", photos)
        expect(page.get_by_role("progressbar")).to_have_attribute("value", re.compile("[2-9]"))
        visitor.click("Cancel")
        visitor.sees("Cancelled after")
        assert 2 < server.client.get("/api/status").json()["totals"]["photos"] < len(photos)


def test_a_long_list_holds_only_what_is_on_screen(browser, orl, tmp_path):
    count = sum(map(len, orl.values()))
    with serving(tmp_path / "all.db", orl["s1"][0].parents[1]) as server, Visitor(browser, server) as visitor:
        page, tiles = visitor.page, visitor.page.locator(".tile")
        visitor.sees("Adding finished")
        visitor.open("collection/unnamed")
        last = server.client.get("/api/faces", params={"limit": 1000}).json()[-1]
        end = tiles.last.locator(f"img[src='/api/faces/{last['id']}/thumbnail']")
        tiles.first.wait_for()
        for _ in range(200):
            page.mouse.wheel(0, 600)
            assert tiles.count() < count / 2
            if end.count():
                break
            page.wait_for_timeout(50)
        expect(end).to_be_attached()


def test_a_dropped_folder_is_added(visitor, page, orl):
    visitor.open("collection")
    visitor.sees("Unnamed groups")
    folder = {"items": [], "files": [str(orl["s16"][0].parent)], "dragOperationsMask": 1}
    devtools = page.context.new_cdp_session(page)
    for step in ("dragEnter", "dragOver", "drop"):
        devtools.send("Input.dispatchDragEvent", {"type": step, "x": 600, "y": 120, "data": folder})
    visitor.sees(f"{len(orl['s16'])} added")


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
    with serving(tmp_path / "g.db") as server, Visitor(browser, server) as visitor:
        visitor.open("collection/photos/2")
        visitor.click("This is a rescan")
        visitor.finds_it_accessible()
        visitor.click("Carry the records over")
        visitor.sees("Cy Fox (alternative")
        visitor.open("collection/people/2")
        visitor.sees("Said to appear in 1 photo")
        visitor.sees("new.png")
        visitor.click("Forget")
        visitor.sees("becomes “[erased]'s friend”")
        visitor.click("Cancel")
        visitor.click("Remove")
        visitor.click("Undo")
        visitor.click("Redo")
        visitor.sees("Redone.")
        assert [person["person"] for person in server.client.get("/api/people").json()] == [
            "Ann Lee",
            "Cy Fox",
        ]
