"""Keys, catalogues and IIIF: what they hold, and what they must not."""

import json
import re
import shutil
from datetime import date
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from facefolio import BadInput, Gallery, WrongCall
from facefolio.gallery.sharing.dublin_core import edtf
from facefolio.gallery.sharing.living import may_be_alive
from facefolio.gallery.sharing.public import without_folders
from tests.add.collection import put, row_of
from tests.sharing.reading import HOSTILE, all_text, catalogue_of, in_group, page_of

MIRADOR = Path(__file__).parents[1] / "web/node_modules/mirador/dist/mirador.min.js"
FORMATS = "questions", "key", "catalogue", "iiif"
YEAR = date.today().year


@pytest.fixture
def named(local, album):
    """The group, named out of order. Its second face stays unknown."""
    faces = in_group(local)
    local.name(faces[4].id, "Ed Poe", source="inscription", certainty="probable")
    local.name(faces[3].id, HOSTILE)
    local.name(faces[2].id, "Xanthe Quillon")
    local.name(faces[0].id, "=Ann Lee", source=f"{album}/Xanthe Quillon.csv", by="secretlogin")
    local.name(faces[0].id, "Mere Guess", certainty="possible")
    local.edit_person("Xanthe Quillon", aliases=["Zuzu"], fields={"born": "1945"})
    local.edit_person("Ed Poe", fields={"born": "1945", "died": "2001"})
    fields = {
        "caption": "@home: Zuzu & <i>Ed Poe</i>",
        "date": "c. 1950",
        "place": "Zürich",
        "note": "Divorced",
    }
    local.edit_photo(album / "group.jpg", fields=fields)
    return local


def test_a_key_numbers_by_row_and_leaves_blanks(named, tmp_path):
    page = page_of(named, "key", tmp_path)
    (article,) = page.findall(".//article")
    top, bottom = ([" ".join(li.text_content().split()) for li in row] for row in article.findall(".//ol"))
    assert top[0] == "1 =Ann Lee Source: [withheld].csv · no doubt stated"
    assert named.face_of_code(top[1].removeprefix("2 ")) == in_group(named)[1]
    assert top[2] == "3 Name withheld"
    assert bottom == [
        f"4 {HOSTILE} Source: typed · no doubt stated",
        "5 Ed Poe (probable) Source: inscription",
    ]
    across = [
        float(re.search(r"left: ([\d.]+)", badge.get("style"))[1]) for badge in page.find_class("badge")
    ]
    assert across == pytest.approx([100 / 6, 50, 500 / 6, 100 / 3, 200 / 3], abs=4)
    assert len(page_of(named, "key", tmp_path, where=["file=second"]).find_class("badge")) == 1


def test_a_catalogue_has_a_row_for_each_photo(named, tmp_path):
    rows = catalogue_of(named, tmp_path, base_url="https://example.org/my photos/")
    group = rows["group"]
    assert len(rows) == len({row["objectid"] for row in rows.values()}) == 5
    assert group["subject"] == f"'=Ann Lee; {HOSTILE}; Ed Poe (probable)"
    assert group["description"] == "'@home: [withheld] & <i>Ed Poe</i>"
    assert (group["date"], group["coverage"], group["location"]) == ("1950~", "Zürich", "Zürich")
    assert group["object_location"] == f"https://example.org/my%20photos/images/{group['objectid']}-1.jpg"
    assert (tmp_path / "catalogue.csv").read_bytes().startswith(b"objectid,")
    assert list(catalogue_of(named, tmp_path, where=["person=Ed Poe"])) == ["group"]


@pytest.mark.parametrize("format", FORMATS)
def test_nothing_private_is_shared(named, format, orl, tmp_path):
    named.add(put(tmp_path / "in" / "Ike Maybe.png", orl["s7"][0]), names="file", jobs=1)
    (out := tmp_path / "out").mkdir()
    summary = named.export(format, out)[0]
    assert (summary.left_out, summary.undated) == (1, 2)
    private = "Xanthe|Quillon|Zuzu|Mere Guess|Ike.Maybe|Divorced|secretlogin|Private Album|" + re.escape(
        str(tmp_path)
    )
    assert not re.search(private, all_text(out))
    assert named.export(format, out, living=True)[0].left_out == 0
    assert "Xanthe Quillon" in all_text(out)


def test_no_file_name_gives_a_name_away(orl, tmp_path):
    stems = "AnnL", "LeeAnn2001", "Ike Maybe", "Bo Day and friend", "IMG 0001", "picnic"
    for number, stem in enumerate(stems, 1):
        people = (f"s{number}", "s10") if "friend" in stem else (f"s{number}",)
        put(tmp_path / "in" / f"{stem}.png", *(orl[person][0] for person in people))
    with Gallery(tmp_path / "g.db") as gallery:
        gallery.add(
            [tmp_path / "in" / f"{stem}.png" for stem in ("Ike Maybe", "IMG 0001")], names="file", jobs=1
        )
        gallery.add(tmp_path / "in", jobs=1)
        for stem, name in zip(stems, ("Ann Lee", None, "Cy Roe", "Bo Day", "Cy Roe", "Ann Lee"), strict=True):
            if name:
                gallery.name(gallery.list([f"file={stem}"])[0].id, name)
        gallery.edit_person("Ann Lee", fields={"born": "2001"})
        gallery.edit_photo(tmp_path / "in" / "picnic.png", fields={"identifier": "alee-7"})
        gallery.forget(person="Bo Day")
        rows = catalogue_of(gallery, tmp_path)
    assert len(rows) == len(stems)
    assert {name for name in rows if not name.startswith("photo-")} == {"IMG 0001", "picnic"}
    assert {row["filename"] for row in rows.values()} == {"", "IMG 0001.png", "picnic.png"}


def test_no_file_name_gives_part_of_a_provisional_name_away(orl, tmp_path):
    for stem, picture in zip(("Edith at home", "Crowe_E_01", "picnic"), orl["s1"], strict=False):
        put(tmp_path / "in" / "Edith Crowe" / f"{stem}.png", picture)
    with Gallery(tmp_path / "g.db") as gallery:
        gallery.add(tmp_path / "in", names="folder", jobs=1)
        assert {row["filename"] for row in catalogue_of(gallery, tmp_path).values()} == {"", "picnic.png"}


@pytest.mark.parametrize("name", ['William "Bill" Lee', "William (Bill) Lee"])
def test_a_nickname_within_a_name_means_that_person(gallery, album, tmp_path, name):
    gallery.name(gallery.list(["file=first0"])[0].id, name)
    gallery.edit_person(name, fields={"born": "1990"})
    gallery.edit_photo(album / "second.png", fields={"caption": "Taken for Bill Lee"})
    laid = gallery.lay_caption(album / "group.jpg", "Back: Bill Lee, ?, ?; front: ?, ?", dry_run=True)
    assert [each.person for each in laid] == [name]
    gallery.name(in_group(gallery)[0].id, "Bill Lee", new=True)
    rows = catalogue_of(gallery, tmp_path)
    assert (rows["second"]["description"], rows["group"]["subject"]) == ("Taken for [withheld]", "")


def test_the_living_are_left_out_of_captions_in_any_form(gallery, album, tmp_path):
    faces = in_group(gallery)
    people = {"Ann Mary Young": "1990", "Tom Young": "1850", "Rose Ann Young": "1850", "John Roe Jr.": "2000"}
    for face, (name, born) in zip(faces, people.items(), strict=False):
        gallery.name(face.id, name)
        gallery.edit_person(name, fields={"born": born})
    gallery.edit_person("Ann Mary Young", aliases=["Nan", "Annie Gray", "王小明", "Åse Müller"])
    gallery.edit_person("John Roe Jr.", aliases=["Zoë O'Hara", "Piet van Dyke"])
    gallery.name(faces[4].id, "Annie Grays")
    gallery.edit_person("Annie Grays", fields={"died": "1901"})
    gallery.name(gallery.list(["file=first0"])[0].id, "John Roe", new=True)
    gallery.edit_person(gallery.list(["file=first0"])[0].person_id, fields={"died": "1901"})
    gallery.name(gallery.list(["file=first2"])[0].id, "Mother of Ann Young")
    gallery.name(gallery.list(["file=first6"])[0].id, "Ann Mary Young", new=True)
    for photo, caption, expected in (
        ("group.jpg", "Ann, a young girl; Miss Young; Tom Young", "#, a young girl; Miss #; Tom Young"),
        ("second.png", "Young, Ann Mary; ANN YOUNG; Ann M. Young; A. Young", "#; #; #; #"),
        ("second.png", "annie_gray, AnnYoung2001, Nan's dog, 这是王小明", "#, #2001, #'s dog, #"),
        ("second.png", 'Ann "Pip" Young; Ann and Tom Young', "#; # and Tom Young"),
        ("second.png", "Ann Lou Young; the Youngs", "#; the #"),
        ("second.png", "Ann Youngs neuer Hund", "# neuer #"),
        ("second.png", "Annie Grays", "Annie Grays"),
        ("second.png", "Aase Mueller; A. Mueller", "#; #"),
        ("second.png", "Ann Young, Tom and Rose Ann Young", "#, Tom and Rose Ann Young"),
        ("second.png", "Ann Day, a young nanny", "Ann Day, a young nanny"),
        ("second.png", "John Roe", "#"),
        ("second.png", "A. M. Young", "#"),
        ("second.png", "Young, A.", "#."),
        ("group.jpg", "Young T., Young A.M.", "Young T., #."),
        ("second.png", "Sgt J Roe; van Dyke, P.", "Sgt #; #."),
        ("second.png", "By Z. O’Hara, of the O'Haras", "By #, of the #"),
        ("second.png", "P. van Dyke", "#"),
        ("group.jpg", "Ann (Mrs Young)", "# (Mrs #)"),
        ("first0.png", "John Roe", "John Roe"),
    ):
        gallery.edit_photo(album / photo, fields={"caption": caption})
        rows = catalogue_of(gallery, tmp_path)
        assert rows[Path(photo).stem]["description"] == expected.replace("#", "[withheld]")
    assert [rows[f"first{n}"]["subject"] for n in (0, 2, 6)] == ["John Roe", "Mother of [withheld]", ""]
    for place, expected in (("Leeds, Yorkshire",) * 2, ("Ann's house", "[withheld]'s house")):
        gallery.edit_photo(album / "group.jpg", fields={"place": place})
        assert catalogue_of(gallery, tmp_path)["group"]["location"] == expected
    gallery.name(faces[4].id, "Ann")
    assert catalogue_of(gallery, tmp_path)["group"]["subject"] == "Tom Young; Rose Ann Young; [withheld]"
    (tmp_path / "tree.ged").write_text(
        "0 HEAD\n0 @A@ INDI\n1 NAME Ann /Orr/\n1 BIRT\n2 DATE 1990\n0 @B@ INDI\n1 NAME Cy /Fox/\n"
        "0 @F@ FAM\n1 HUSB @B@\n1 WIFE @A@\n0 TRLR\n"
    )
    gallery.import_file(tmp_path / "tree.ged")
    for as_a_caption_has_it in (
        "Young A.M.",
        "Capt. Ann Young MC",
        "Mrs Ann Young",
        "Annie B. Gray",
        "Ann 'Pip' Young",
        "Bridesmaid Ann Young",
        "Mrs Ann Fox",
    ):
        gallery.name(faces[4].id, as_a_caption_has_it)
        gallery.edit_photo(album / "second.png", fields={"caption": as_a_caption_has_it})
        rows = catalogue_of(gallery, tmp_path)
        assert rows["group"]["subject"] == "Tom Young; Rose Ann Young"
        assert not re.search("Ann|Young|Gray|Fox", rows["second"]["description"])


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, None),
        ({"born": "unknown", "died": "?"}, None),
        ({"born": str(YEAR - 110)}, True),
        ({"born": str(YEAR - 111)}, False),
        ({"born": f"c. {YEAR - 112}"}, True),
        ({"born": "after 1850"}, True),
        ({"born": "Easter Sunday 1960, at home"}, True),
        ({"baptised": "1960"}, True),
        ({"date of birth": "1960"}, True),
        ({"married": "1995"}, True),
        ({"married": "1900"}, False),
        ({"born": "1960", "died": "no"}, True),
        ({"born": "1960", "died": "1999"}, False),
        ({"born": "1960", "died": "1999, after a fall"}, False),
        ({"born": "1960", "died": "last seen 2015"}, True),
        ({"born": "1960", "died": str(YEAR + 50)}, True),
        ({"died": "still alive in 2020"}, True),
        ({"died": "after 2010"}, True),
        ({"died": "after 1880"}, None),
        ({"born": "1960", "died": "Deceased"}, False),
        ({"born": "1960", "place of burial": "Ely"}, False),
        ({"living": "yes"}, True),
    ],
)
def test_who_may_be_alive(fields, expected):
    assert may_be_alive(fields) is expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("from /home/ann/Old Scans/a.tif, cropped", "from a.tif, cropped"),
        (r"C:\Users\Ann Lee\a.jpg and \\nas\photos\b.jpg", "a.jpg and b.jpg"),
        ("file:///Users/ann/a.jpg (~/scans/b.jpg)", "a.jpg (b.jpg)"),
        (r"C:\Users\jo\OneDrive - Acme, Inc\Scans 1.2\a.jpg", "a.jpg"),
        ("/Volumes/My Disk/Lee, Ann/a.jpg, 1/2 plate; smb://nas/jo/b.jpg", "a.jpg, 1/2 plate; b.jpg"),
        (r"in /home/jo and C:\Users\jo", "in  and "),
        ("Ann /Lee/ in /srv/scans, 1/2 plate", "Ann /Lee/ in scans, 1/2 plate"),
        (r"%USERPROFILE%\Pictures\a.jpg, Users/jo/Scans/b.jpg", "a.jpg, b.jpg"),
        ("ark:/13030/tf5p3 at https://example.org/ark:/13030/tf5p3 or https://example.org/#/item/12",) * 2,
        ("path:/home/ann/a.jpg", "path:a.jpg"),
        ("https://example.org/a/b, 1/2/1900, and/or MS 12/3/4 / box 2",) * 2,
    ],
)
def test_folders_are_left_out_of_text(text, expected):
    assert without_folders(text) == expected


def test_a_cameras_place_is_left_out_and_so_is_its_date_of_a_copy(orl, tmp_path):
    packet = (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        '<rdf:Description xmlns:p="http://ns.adobe.com/photoshop/1.0/" p:City="{}"/></rdf:RDF></x:xmpmeta>'
    )
    camera = Image.Exif()
    camera[0x10F] = "Apple"
    camera.get_ifd(0x8769)[0x9003] = "2019:05:04 10:00:00"
    put(tmp_path / "in" / "phone.jpg", orl["s1"][0], xmp=packet.format("Ely").encode(), exif=camera)
    camera[0x10E] = "Lat 52.399500 Long 0.262400"
    put(tmp_path / "in" / "copy.jpg", orl["s4"][0], xmp=packet.format("Ely").encode(), exif=camera)
    put(tmp_path / "in" / "gps.jpg", orl["s2"][0], xmp=packet.format("52.3995, 0.2624").encode())
    put(tmp_path / "in" / "scan.jpg", orl["s3"][0], xmp=packet.format("Ely").encode())
    with Gallery(tmp_path / "g.db") as gallery:
        gallery.add(tmp_path / "in", jobs=1)
        gallery.edit_photo(tmp_path / "in" / "copy.jpg", fields={"date": "1910"})
        rows = catalogue_of(gallery, tmp_path)
        places = {name: row["location"] + row["description"] for name, row in rows.items()}
        assert places == {"phone": "", "copy": "", "gps": "", "scan": "Ely"}
        gallery.edit_photo(tmp_path / "in" / "copy.jpg", fields={"place": "Ely"})
        assert catalogue_of(gallery, tmp_path)["copy"]["location"] == "Ely"
        (face,) = gallery.list(["file=phone"])
        gallery.name(face.id, "Ann Lee")
        for caption, died, shown in (("", "", "2019-05-04"), ("About 1890", "", ""), ("", "1940", "")):
            gallery.edit_photo(face.path, fields={"caption": caption})
            gallery.edit_person("Ann Lee", fields={"died": died})
            assert catalogue_of(gallery, tmp_path, living=True)["phone"]["date"] == shown


@pytest.mark.parametrize("name", ["catalogue.csv", "key.html", "questions.html"])
def test_only_an_earlier_export_is_replaced(local, tmp_path, name):
    format, own = name.partition(".")[0], tmp_path / name
    for _ in range(2):
        local.export(format, tmp_path)
    own.write_text("file,caption\n")
    with pytest.raises(WrongCall, match="not overwritten"):
        local.export(format, tmp_path)
    assert own.read_text() == "file,caption\n"
    with pytest.raises(WrongCall, match=r"not \.pdf"):
        local.export(format, tmp_path / "new.pdf")


@pytest.mark.parametrize(
    ("typed", "expected"),
    {
        "1863": "1863",
        "Mar 1863": "1863-03",
        "12 March 1863": "1863-03-12",
        "c. 1880": "1880~",
        "ABT 4 JUL 1880": "1880-07-04~",
        "[1880?]": "1880?",
        "1880 ca.": "1880~",
        "circa 1880-85": "1880~/1885~",
        "1890s": "189X",
        "19th century": "18XX",
        "1861-65": "1861/1865",
        "summer 1914": "1914-06/1914-08",
        "before 1900": "../1899",
        "after 1900": "1901/..",
        "03/04/1863": "1863-03-04/1863-04-03",
        "Grandma's day": "",
    }.items(),
)
def test_dates_in_edtf(typed, expected):
    assert edtf(typed) == expected


@given(
    st.sampled_from(["", "c. ", "before ", "after ", "probably ", "early "]),
    st.dates(date(1800, 1, 1), date(2020, 1, 1)),
    st.sampled_from(["%Y", "%b %Y", "%d %B %Y", "%Y-%m-%d", "%d/%m/%Y", "%Y to 2021", "%Y?"]),
)
def test_any_date_is_valid_edtf(word, day, form):
    from edtf import parse_edtf

    if written := edtf(word + day.strftime(form)):
        parse_edtf(written)


def test_iiif_is_valid_and_its_pictures_say_nothing(named, album, tmp_path):
    prezi = pytest.importorskip("iiif_prezi3")
    named.export("iiif", out := tmp_path / "site", base_url="https://example.org/p")

    def read(address):
        return json.loads((out / address.removeprefix("https://example.org/p/")).read_bytes())

    items = read("collection.json")["items"]
    assert len(prezi.Collection(**read("collection.json")).items) == 5
    manifests = {item["label"]["none"][0]: read(item["id"]) for item in items}
    assert all(prezi.Manifest(**manifest).items for manifest in manifests.values())
    (canvas,) = manifests["group"]["items"]
    notes = [prezi.Annotation(**note) for note in canvas["annotations"][0]["items"]]
    assert (canvas["width"], canvas["height"]) == (1600, 1333)
    for note, at in zip(notes, (0, 3, 4), strict=True):
        region = note.target.removeprefix(canvas["id"] + "#xywh=").split(",")
        assert [int(side) * 1920 / 1600 for side in region] == pytest.approx(in_group(named)[at].box, abs=2)
    assert canvas["annotations"][0]["items"][2]["body"]["value"] == "Ed Poe (probable). Source: inscription"
    assert Image.open(album / "group.jpg").getexif().get_ifd(0x8825)
    picture = Image.open(out / canvas["items"][0]["items"][0]["body"]["id"].partition("/p/")[2])
    assert (picture.size, [name for name, _ in picture.applist]) == ((1600, 1333), ["APP0"])
    assert "comment" not in picture.info


def test_an_export_replaces_its_earlier_self_and_nothing_else(named, album, tmp_path):
    named.export("iiif", out := tmp_path / "site", living=True)
    (out / "index.html").write_text("mine")
    named.export("iiif", out, where=["file=second"])
    assert sorted(path.suffix for path in out.rglob("*.*")) == [".html", ".jpg", ".json", ".json"]
    (tmp_path / "papers").mkdir()
    stray = Path(shutil.copy(album / "first0.png", tmp_path / "papers" / "new.png"))
    stray.write_bytes(content := stray.read_bytes() + b"\0")
    (link := tmp_path / "link.html").symlink_to(stray)
    for format in FORMATS:
        for target in (album / "group.jpg", named.location, stray, link):
            with pytest.raises(WrongCall):
                named.export(format, target)
    for folder in (album, album.parent, tmp_path, stray.parent):
        with pytest.raises(WrongCall, match="Name a new folder"):
            named.export("iiif", folder)
    for url in (
        "example.org",
        "javascript:alert(1)",
        "https://ann:secret@example.org",
        "https://example.org/?a",
    ):
        with pytest.raises(WrongCall, match="base URL"):
            named.export("iiif", out, base_url=url)
    assert stray.read_bytes() == content


def test_each_page_has_its_own_faces_and_fields(local, orl, tmp_path):
    second = row_of(orl["s7"][0], orl["s8"][0])
    local.add(book := put(tmp_path / "in" / "book.tif", orl["s10"][0], save_all=True, append_images=[second]))
    local.name(local.photo(book).faces[2].id, "Xanthe Quillon")
    local.edit_person("Xanthe Quillon", fields={"born": "1985"})
    local.edit_photo(book, fields={"date": "1900s"})
    local.edit_photo(book, fields={"date": "1991", "caption": "With Xanthe"}, page=2)
    one, two = page_of(local, "key", tmp_path, where=["file=book"]).findall(".//article")
    assert [len(article.findall(".//li")) for article in (one, two)] == [1, 2]
    assert "1900s" in one.text_content()
    assert re.search(r"1991.*With \[withheld\]", two.text_content(), re.DOTALL)
    (written,) = local.export("catalogue", tmp_path, where=["file=book"])
    assert re.search(r"Page 2: .*With \[withheld\]", written.path.read_text(encoding="utf-8"))
    local.export("iiif", tmp_path / "site", where=["file=book"], living=True)
    canvases = json.loads(next(tmp_path.glob("site/manifests/*")).read_bytes())["items"]
    assert [("annotations" in canvas, "1991" in str(canvas.get("metadata"))) for canvas in canvases] == [
        (False, False),
        (True, True),
    ]


def test_a_photo_out_of_reach_is_named_and_the_rest_is_written(local, orl, tmp_path):
    local.add(gone := put(tmp_path / "in" / "gone.png", orl["s8"][0], orl["s7"][0]), jobs=1)
    gone.unlink()
    for format, count in (("iiif", 5), ("key", 1)):
        written, skipped = local.export(format, tmp_path / format)
        assert (written.count, skipped.status, "gone.png is missing" in skipped.reason) == (
            count,
            "skipped",
            True,
        )
    assert len(page_of(local, "questions", tmp_path, where=["file=gone"]).find_class("crops")) == 2


def test_mirador_shows_the_picture_and_its_names_as_text(named, browser, tmp_path):
    if not MIRADOR.exists():
        pytest.skip("needs `npm install --prefix tests/web --no-package-lock`")
    from playwright.sync_api import expect

    out = tmp_path / "site"
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=out)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        base = f"http://127.0.0.1:{server.server_port}"
        named.export("iiif", out, where=["file=group"], base_url=base)
        (out / "index.html").write_text('<!doctype html><meta charset="utf-8"><div id="viewer"></div>')
        manifest = json.loads((out / "collection.json").read_bytes())["items"][0]["id"]
        page = browser.new_page()
        page.route(lambda url: not url.startswith(base), lambda route: route.abort())
        page.goto(base)
        page.add_script_tag(path=MIRADOR)
        window = {"manifestId": manifest, "sideBarOpen": True, "sideBarPanel": "annotations"}
        with page.expect_response("**/images/*.jpg", timeout=60_000) as picture:
            settings = {"id": "viewer", "windows": [window | {"highlightAllAnnotations": True}]}
            page.evaluate("settings => { Mirador.viewer(settings) }", settings)
        assert picture.value.ok
        for text in ("Ed Poe (probable). Source: inscription", f"{HOSTILE}. Source: typed"):
            expect(page.get_by_text(text)).to_be_visible()
        server.shutdown()


@pytest.mark.parametrize("format", ["iiif", "key"])
def test_an_unplugged_disk_does_not_empty_an_earlier_export(orl, tmp_path, format):
    put(tmp_path / "disk" / "a.png", orl["s1"][0])
    (out := tmp_path / "out").mkdir()
    with Gallery(tmp_path / "g.db") as gallery:
        gallery.add(tmp_path / "disk", jobs=1)
        gallery.export(format, out)
        before = {path: path.read_bytes() for path in out.rglob("*.*")}
        (tmp_path / "disk").rename(tmp_path / "away")
        with pytest.raises(BadInput, match=r"left as it is.*a\.png is missing"):
            gallery.export(format, out)
    assert {path: path.read_bytes() for path in out.rglob("*.*")} == before
