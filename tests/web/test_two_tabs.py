"""Nothing typed is lost: not to another tab, a closed dialog, or a second spelling of a name."""

import pytest
from playwright.sync_api import expect


@pytest.fixture
def stale(visitor, page):
    """A tab that hears of no change by itself, as one in the background."""
    page.evaluate("Object.defineProperty(document, 'hidden', {value: true})")
    yield visitor
    visitor.expects_refusals()


def test_a_stale_tab_touches_no_name_that_it_never_showed(stale, page, api, faces_of):
    face = faces_of("s1")[0]
    stale.open(f"photos/{face['photo_id']}")
    for number, action in enumerate(
        ("Confirm the name", "Take the name off", "Not this person", "Not a face")
    ):
        api.post("/api/names", json={"faces": [face["id"]], "person": (name := f"Ann {number}")})
        page.locator(".face").get_by_role("button").first.click()
        stale.click(action)
        stale.sees(f"you had not seen this: the face in {face['path'].split('/')[-1]} is now named {name}.")
        expect(page.locator(".face h3")).to_have_text(name)
        assert len(faces_of(name)) == 1

    page.locator(".face").get_by_role("button").first.click()
    stale.click("Change the name")
    api.post("/api/names", json={"faces": [face["id"]], "person": "Bo Day"})
    stale.type_name("Cy Fox")
    stale.click("Save the name")
    stale.sees("is now named Bo Day")
    assert api.get("/api/people?text=Cy").json() == []
    stale.click("Save the name")
    stale.sees("Named Cy Fox")


def test_a_stale_tab_replaces_no_person_field_or_points(stale, page, api, faces_of):
    first, second, _ = faces_of("s2")
    stale.open(person := f"people/{first['person_id']}")
    api.patch(f"/api/{person}", json={"name": "Eve"})
    stale.click("More for this person")
    stale.click("Remove, as entered by mistake")
    stale.sees("this person is now called Eve")
    assert len(faces_of("Eve")) == 3

    api.patch(photo := f"/api/photos/{first['photo_id']}", json={"fields": {"place": "Salem"}})
    stale.open(f"photos?where=person_id={first['person_id']}")
    stale.click("Select all")
    stale.click("Edit these")
    page.get_by_role("textbox", name="Place").fill("Boston")
    stale.click("Save")
    stale.sees("“place” is now “Salem”")
    assert api.get(photo).json()["fields"] == {"place": "Salem"}
    stale.click("Save")
    stale.sees("Saved for 3 photos")

    stale.open(f"study/points?face={second['id']}")
    page.get_by_role("button", name="small", exact=True).click()
    api.patch(f"/api/faces/{second['id']}", json={"traits": {"cut_1": "1"}})
    page.reload()
    stale.click("Save")
    stale.sees("have been set anew")
    assert api.get("/api/history").json()[0]["decided_by"] != "Tess"


def test_a_dialog_keeps_what_was_typed(visitor, page, api, faces_of):
    page.on("dialog", lambda warning: warning.accept())
    visitor.open(person := f"people/{faces_of('s3')[0]['person_id']}")
    visitor.click("Edit")
    page.get_by_label("Born").fill("1840")
    page.get_by_label("Other names").fill("Nan")
    visitor.click("Add a field")
    page.get_by_label("Its value").fill("54th")
    visitor.click("Save")
    visitor.sees("Under New field, say what “54th” is")
    page.get_by_label("New field").fill("regiment")
    for leave in (
        lambda: page.keyboard.press("Escape"),
        lambda: (page.go_back(), page.go_forward()),
        page.reload,
    ):
        leave()
        expect(page.get_by_role("dialog")).to_have_count(0)
        visitor.click("Edit")
        expect(page.get_by_label("Its value")).to_have_value("54th")
    page.keyboard.press("Escape")
    api.patch(f"/api/{person}", json={"fields": {"born": "1839"}})
    page.reload()
    visitor.click("Edit")
    visitor.sees("Born is now “1839”")
    visitor.click("Save")
    visitor.sees("The record was saved")
    assert api.get(f"/api/{person}").json()["fields"] == {"born": "1840", "regiment": "54th"}

    visitor.click("Edit")
    page.get_by_label("Died").fill("1901")
    visitor.click("Cancel")
    visitor.click("Edit")
    expect(page.get_by_label("Died")).to_have_value("")
    visitor.click("Cancel")
    visitor.click("History")
    visitor.sees("alias: 'Nan'")


def test_a_second_spelling_makes_no_second_person_unasked(visitor, page, api, faces_of):
    known, *strangers = faces_of("")
    api.post("/api/names", json={"faces": [known["id"]], "person": "José J. McCoy"})
    for face, typed in zip(strangers, ("josé  j. mccoy", "Jose J McCoy?", "José J. Mc Coy"), strict=False):
        visitor.open(f"photos/{face['photo_id']}")
        page.get_by_label("Name of face 1").fill(typed)
        page.keyboard.press("Enter")
        if "Mc Coy" in typed:
            page.get_by_role("radio", name="a new person").check()
        if typed != typed.lower():
            visitor.click("Continue")
        expect(page.locator(".face h3")).to_be_visible()
    assert [face["certainty"] for face in faces_of("José J. McCoy")] == [None, None, "uncertain"]
    assert len(faces_of("José J. Mc Coy")) == 1
