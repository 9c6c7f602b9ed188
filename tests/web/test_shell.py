"""What all pages share: adding photos, notices, messages, small screens and the lock."""

import ast
import io
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from types import SimpleNamespace

from playwright.sync_api import expect

import facefolio
from benchmarks.serving import serving
from facefolio import Gallery
from tests.add.collection import names_by_file, put, xmp_naming
from tests.web.browsing import Visitor, served

MEMORY = "/static/js/lib/memory.js"


def test_a_newcomer_gets_from_an_empty_gallery_to_names_and_sidecars(browser, orl, tmp_path):
    album = tmp_path / "Album"
    for number, photo in enumerate(orl["s1"][:3]):
        put(album / "1920" / f"{number}.jpg", photo)
    put(album / "1930" / "0.jpg", orl["s2"][0])
    (album / "1930" / "0.xmp").write_bytes(xmp_naming("Bo Day"))
    (album / "broken.jpg").write_bytes(b"\xff\xd8\xff")
    (album / "notes.csv").write_text("file,place\n1920/0.jpg,Salem\n")
    location = tmp_path / "new.db"
    with served(location) as server, Visitor(browser, server) as visitor:
        visitor.sees("Who is in your photographs?")
        visitor.finds_it_accessible()
        visitor.drop(album)
        visitor.sees("5 photos: ")
        visitor.click("Details")
        visitor.sees("broken.jpg")
        visitor.click("Close")
        visitor.click("Import notes.csv")
        visitor.sees("A trial run")
        visitor.click("Import")
        visitor.follow("Review")
        visitor.sees("Who is this?")
        visitor.page.get_by_label("Their name").fill("Ann Lee")
        visitor.click("Name 3 faces")
        visitor.sees("4 of 4 faces named")

        visitor.click("Export")
        visitor.page.get_by_role("radio", name="Sidecars as a download").check()
        with zipfile.ZipFile(io.BytesIO(visitor.download("Export"))) as sidecars:
            assert b"Ann Lee" in sidecars.read("Album/1920/0.jpg.xmp")
        visitor.click("Export")
        visitor.page.get_by_role("radio", name="Sidecars beside the photos").check()
        visitor.click("Export")
        visitor.sees("got their sidecars in the gallery's own folder")
        visitor.click("Add")
        visitor.click("From the camera")
        visitor.click("Take the photo")
        visitor.sees("4 of 5 faces named")
        visitor.click("Undo")
        visitor.sees("Took 1 photo out again")
        visitor.sees("4 of 4 faces named")
    with Gallery(location) as gallery:
        (face,) = gallery.list(["place=Salem"])
        assert (face.person, face.path.parts[-3:]) == ("Ann Lee", ("Album", "1920", "0.jpg"))
        assert [face.person for face in gallery.list(["folder=1930"])] == ["Bo Day"]
        gallery.forget(person="Bo Day")
    assert not list(Path(f"{location}-files").rglob("1930"))


def test_a_dropped_folder_gives_what_adding_it_gives(browser, orl, tmp_path):
    album, people = tmp_path / "Album", iter(orl.values())
    passed_over = "$RECYCLE.BIN/a.jpg", "Previews.lrdata/b.jpg", "My.photoslibrary/resources/c.jpg", "._d.jpg"
    for name in ("1920/e.jpg", "1930/f.jpg", "My.photoslibrary/originals/g.jpg", *passed_over):
        put(album / name, next(people)[0])
    put(album / "1920/e.jpg_original", next(people)[0], format="JPEG")
    (album / "film.mov").write_bytes(bytes(9))
    (album / ".picasa.ini").write_text("[Contacts2]\n1a=Ann Lee;;\n")
    (album / "contacts.xml").write_text('<contacts><contact id="2b" name="Bo Day"/></contacts>')
    (album / "1920/.picasa.ini").write_text("[e.jpg]\nfaces=rect64(4ccc4cccb333c000),1a\n")
    (album / "1930/Picasa.ini").write_text("[f.jpg]\nfaces=rect64(4ccc4cccb333c000),2b\n")
    sheets = [tmp_path / "place.csv", tmp_path / "date.csv"]
    for sheet, value in zip(sheets, ("Salem", 1920), strict=True):
        sheet.write_text(f"file,{sheet.stem}\ne.jpg,{value}\n")
    with served(tmp_path / "dropped.db") as server, Visitor(browser, server) as visitor:
        visitor.open("find")
        visitor.drop(album)
        visitor.sees("3 photos: 3 added. Passed over 6 files")
        visitor.drop(*sheets)
        for sheet in sheets:
            visitor.sees(f"Import {sheet.name}")
            visitor.click("Import")
        visitor.sees("Imported")
        expect(visitor.page.get_by_role("dialog")).to_have_count(0)
    with Gallery(tmp_path / "dropped.db") as dropped, Gallery(tmp_path / "added.db") as added:
        added.add(album)
        expected = {"e.jpg": ["Ann Lee"], "f.jpg": ["Bo Day"], "g.jpg": [None]}
        assert names_by_file(dropped) == names_by_file(added) == expected
        assert dropped.list(["place=Salem", "date=1920"])


def test_two_dropped_folders_of_one_name_stay_apart(browser, orl, tmp_path):
    hers, his = tmp_path / "hers/Scans", tmp_path / "his/Scans"
    put(hers / "1.jpg", orl["s1"][0])
    (hers / "1.xmp").write_bytes(xmp_naming("Ann Lee"))
    put(his / "1.png", orl["s2"][0])
    with served(tmp_path / "new.db") as server, Visitor(browser, server, "photos") as visitor:
        visitor.sees("0 photos in all")
        visitor.drop(hers)
        visitor.sees("1 photo in all")
        visitor.drop(his)
        visitor.sees("2 photos in all")
        put(his / "2.png", orl["s3"][0])
        visitor.drop(his)
        visitor.sees("3 photos in all")
        visitor.drop(put(tmp_path / "3.jpg", orl["s5"][0]), shutil.copy(hers / "1.xmp", tmp_path / "3.xmp"))
        visitor.sees("4 photos in all")
        visitor.drop(put(tmp_path / "3.png", orl["s6"][0]))
        visitor.sees("5 photos in all")
        faces = server.client.get("/api/faces").json()
    assert {face["path"].split("uploads/")[-1]: face["person"] for face in faces} == {
        "Scans/1.jpg": "Ann Lee",
        "Scans (2)/Scans/1.png": None,
        "Scans (2)/Scans/2.png": None,
        "Files/3.jpg": "Ann Lee",
        "3.png": None,
    }


def test_an_upload_that_is_cancelled_or_cut_off_says_so(browser, orl, tmp_path):
    folder = orl["s1"][0].parents[1]
    with served(tmp_path / "new.db") as server, Visitor(browser, server) as visitor:
        page, warned = visitor.page, []
        page.on("dialog", lambda dialog: (warned.append(dialog.type), dialog.accept()))
        visitor.waits()
        page.evaluate(
            "async (module) => (await import(module)).forgetEverything()", MEMORY
        )  # As Forget does.
        visitor.choose("Choose a folder", folder)
        expect(page.get_by_role("progressbar")).to_have_attribute("value", re.compile("[2-9]"))
        page.reload()
        visitor.sees("The upload stopped after")
        assert warned == ["beforeunload"]
        page.route("**/photos/choose", lambda _: None, times=1)  # Before the first photo is sent.
        with page.expect_request("**/photos/choose"):
            visitor.drop(folder)
        page.reload()
        visitor.sees("The upload stopped after 0 of")
        visitor.errors[:] = [error for error in visitor.errors if "does not answer" not in error]
        visitor.drop(folder)
        page.get_by_role("button", name="Cancel").click()
        visitor.sees("Cancelled after")


def test_files_after_a_cancelled_import_are_offered_again(visitor, orl, tmp_path):
    files = [tmp_path / "first.csv", tmp_path / "second.csv"]
    for file in files:
        file.write_text(f"file,place\n{orl['s1'][0]},Salem\n", encoding="utf-8")
    visitor.drop(*files)
    visitor.sees("Import first.csv")
    visitor.click("Cancel")
    visitor.click("Import second.csv")
    visitor.sees("A trial run of 1 row")


def test_the_notes_of_a_background_add_reach_the_page_once(browser, orl, tmp_path):
    gone = put(tmp_path / "photos" / "gone.jpg", orl["s2"][0])
    with Gallery(tmp_path / "g.db") as gallery:
        gallery.add(gone.parent)
    gone.unlink()
    put(gone.with_name("a.jpg"), orl["s1"][0]).with_name("a.jpg.xmp").write_text("<damaged")
    with served(tmp_path / "g.db", gone.parent) as server, Visitor(browser, server) as visitor:
        visitor.sees(
            "Files no longer found: 1. Their faces and names stay until you forget them under Photos"
        )
        visitor.click("Details")
        expect(visitor.page.get_by_role("dialog")).to_contain_text("a.jpg.xmp")
        visitor.page.reload()
        visitor.sees("faces named")
        expect(visitor.page.locator(".notice")).to_have_count(0)


def test_no_message_offers_a_command_a_flag_or_validator_text(visitor, page):
    """Every text of the source that holds one, as the page would word it."""
    messages = []
    for path in Path(facefolio.__file__).parent.rglob("*.py"):
        if path.parent.name in ("cli", "evaluation") or path.name in ("server.py", "guards.py"):
            continue  # These speak before the page is there, or not to it.
        tree = ast.parse(path.read_text(encoding="utf-8"))
        skipped = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}  # Docstrings.
        for node in ast.walk(tree):
            parts = node.values if isinstance(node, ast.JoinedStr) else [node]
            if isinstance(node, ast.JoinedStr | ast.Constant) and node not in skipped:
                messages.append("".join(str(p.value) if isinstance(p, ast.Constant) else "X" for p in parts))
                skipped.update(parts)
    command = re.compile(r"`(facefolio|add|export|forget)\b|(^|\s)--[a-z]|as in \w+=|FIELD=|set FACEFOLIO_")
    offending = [f"It failed. {text}" for text in messages if command.search(text)]
    assert len(offending) > 20
    reword = "async (texts) => texts.map((await import('/static/js/lib/cures.js')).forThePage)"
    assert [text for text in page.evaluate(reword, offending) if command.search(text)] == []
    examples = "It needs numbers or dates, such as 1863, 12 Mar 1863 or 1890s."
    assert page.evaluate(reword, ["It was read. The column `who` is kept as a field.", examples]) == [
        "It was read. The column “who” is kept as a field.",
        examples,
    ]

    visitor.open("photos?sort=size")
    expect(page.get_by_role("alert")).to_contain_text("The value for “sort” is missing or cannot be used")
    visitor.expects_refusals()


def test_every_page_fits_a_phone_in_the_dark(browser, site):
    phone = {"viewport": {"width": 360, "height": 740}, "color_scheme": "dark", "has_touch": True}
    pages = "review/strangers", "review/answers", "find?face=1", "people", "people/1", "photos", "photos/1"
    study = "study/compare?face=1&other=2", "study/points?face=2", "history"
    with Visitor(browser, site, **phone) as visitor:
        for address in (*pages, *study):
            visitor.open(address)
            visitor.finds_it_accessible()
            assert visitor.page.evaluate("document.documentElement.scrollWidth") == 360, address
            for tab in visitor.page.locator(".masthead nav a, .tabs a").all():
                expect(tab).to_be_in_viewport(ratio=0.99)
        visitor.click("Settings")
        visitor.click("Light or dark")
        visitor.page.reload()
        expect(visitor.page.locator("html")).to_have_css("color-scheme", "light")


def test_the_locked_page_is_styled_and_says_when_a_token_is_wrong(browser, site):
    page = browser.new_page()
    page.goto(site.origin)
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(page.locator(".card")).to_have_css("border-radius", "10px")
    for token, answer in (("wrong", "That is not the token"), (site.token, "faces named")):
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")
        expect(page.get_by_text(answer)).to_be_visible()
    page.close()


def test_the_base_pack_is_named(browser, monkeypatch, tmp_path):
    monkeypatch.setenv("FACEFOLIO_PACK", "base")
    with serving(tmp_path / "new.db") as server, Visitor(browser, server) as visitor:
        visitor.sees("Running on the base pack")


def test_the_demo_has_suggestions_and_a_sample(browser, monkeypatch, tmp_path):
    # A cache of its own, so that what the developer decided in the demo does not matter.
    (demo := tmp_path / "facefolio" / "demo").mkdir(parents=True)
    for kept in ("models", "prepared", "demo/photos", "demo/CREDIT.txt"):
        (demo.parent / kept).symlink_to(facefolio.cache_folder() / kept)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    command = [sys.executable, "-m", "facefolio", "demo", "--port=0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            link = next(line.split()[-1] for line in process.stdout if "token=" in line)
            with Visitor(browser, SimpleNamespace(link=link, origin=link.partition("/?")[0])) as visitor:
                visitor.sees("Is this s")
                visitor.follow("Find")
                visitor.click("Try the sample")
                expect(visitor.page.locator(".candidates h3").first).to_have_text("s1")
        finally:
            process.terminate()
