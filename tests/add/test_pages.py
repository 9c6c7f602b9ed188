"""PDF and raw files in a gallery, and the fields of one page."""

import csv
import io
import subprocess

import pytest

from facefolio import Gallery, SearchOptions, WrongCall
from facefolio.gallery.add import read
from tests.add.collection import names_by_file, put, row_of, statuses, xmp_naming
from tests.pictures.files import camera_raw, encrypted, scanned_pdf, typeset_pdf


@pytest.fixture(scope="module")
def book_archive(tmp_path_factory, orl):
    """A PDF with one portrait on each of two pages and a blank third, and a loose photo."""
    folder = tmp_path_factory.mktemp("book")
    pages = row_of(orl["s1"][0]), row_of(orl["s2"][0]), row_of(orl["s2"][0]).point(lambda _: 230)
    (folder / "book.pdf").write_bytes(scanned_pdf(*pages))
    with Gallery(folder / "gallery.db") as gallery:
        gallery.add([folder / "book.pdf", put(folder / "loose.png", orl["s3"][0])])
        return gallery.export("archive", folder / "book.zip")[0].path


@pytest.fixture
def book(gallery, book_archive):
    gallery.import_file(book_archive)
    return gallery


def pages_with(gallery, *where, text=None):
    return [face.page for face in gallery.list(["file=book", *where], text)]


def test_a_pages_own_field_takes_the_place_of_the_photos(book):
    book.edit_photo(1, fields={"date": "1900", "place": "Salem"})
    book.edit_photo(1, page=3, fields={"studio": "Brady"})
    photo = book.edit_photo(1, page=2, fields={"date": "1875", "caption": "The mill"})
    assert photo.page_fields == {2: {"caption": "The mill", "date": "1875"}, 3: {"studio": "Brady"}}
    assert [(face.profile["date"], face.profile["place"]) for face in photo.faces] == [
        ("1900", "Salem"),
        ("1875", "Salem"),
    ]
    filters = "date=1900", "date<1880", "date!=1875", "place=Salem", "caption=", "page=2", "studio=Brady"
    assert [pages_with(book, where) for where in filters] == [[1], [2], [1], [1, 2], [1], [2], []]
    assert pages_with(book, text="mill") == [2]
    assert [[p.photo_id for p in book.photos([w])] for w in ("studio=Brady", "studio=")] == [[1], [2]]
    assert "studio" in book.fields()
    book.undo()
    assert list(book.photo(1).page_fields) == [3]
    with pytest.raises(WrongCall, match="no page 4"):
        book.edit_photo(1, page=4, fields={"date": "1880"})


def test_a_sheet_tells_of_pages_and_an_export_comes_back_unchanged(book, book_archive, tmp_path):
    (sheet := tmp_path / "index.csv").write_text(
        "file,page,person,date,photo.owner\nbook.pdf,1,Ann Lee,1870,Bo Day\nbook.pdf,2,Cy Roy,1880,\n"
        "book.pdf,3,,1890,\nbook.pdf,9,Di Fox,1900,\nloose.png,12v,,1910,\n"
    )
    assert [row.status for row in book.import_file(sheet)] == [
        "named",
        "named",
        "updated",
        "failed",
        "updated",
    ]
    photos = book.photos()
    assert [face.person for face in photos[0].faces] == ["Ann Lee", "Cy Roy"]
    assert photos[0].page_fields == {1: {"date": "1870"}, 2: {"date": "1880"}, 3: {"date": "1890"}}
    assert [photo.fields for photo in photos] == [{"owner": "Bo Day"}, {"date": "1910", "page": "12v"}]
    assert [face.path.name for w in ("page=12v", "page=1") for face in book.list([w])] == [
        "loose.png",
        "book.pdf",
    ]
    (exported,) = book.export("csv", tmp_path / "out.csv")
    rows = csv.DictReader(io.StringIO(exported.path.read_text("utf-8-sig")))
    assert [row["page.date"] for row in rows] == ["1870", "1880", "1890", ""]
    assert {row.status for row in book.import_file(exported.path)} == {"unchanged"}
    with Gallery(tmp_path / "other.db") as other:
        other.import_file(book_archive)
        other.import_file(exported.path)
        assert [(p.fields, p.page_fields) for p in other.photos()] == [
            (p.fields, p.page_fields) for p in photos
        ]


def test_a_report_names_the_page(local, book_archive, orl):
    local.import_file(book_archive)
    answers = local.ask(SearchOptions(top=1), scanned_pdf(row_of(orl["s2"][1])))
    assert "book.pdf, page 2" in local.search_report(answers)


def test_pdfs_of_text_are_skipped_and_not_opened_again(local, album, orl, monkeypatch):
    (album / "letter.pdf").write_bytes(typeset_pdf(None, None))
    (album / "history.pdf").write_bytes(typeset_pdf(None, row_of(orl["s1"][0])))
    (album / "locked.pdf").write_bytes(encrypted(scanned_pdf(row_of(orl["s2"][0]))))
    assert statuses(local.add(album)) == {
        "history.pdf": "added",
        "letter.pdf": "skipped",
        "locked.pdf": "failed",
    }
    assert [face.page for face in local.list()] == [2]
    (album / "locked.pdf").unlink()
    monkeypatch.delattr(read.Reader, "_read")
    assert statuses(local.add(album)) == {"history.pdf": "unchanged", "letter.pdf": "skipped"}


def test_a_pdf_brings_its_tags_but_not_those_of_the_scanning(local, album, orl):
    tags = {
        "typed.pdf": ["-XMP:Description=Lee album", "-PersonInImage=Ann Lee", "-XMP:DateCreated=1895"],
        "older.pdf": ["-PDF:Subject=Day album", "-PDF:Keywords=farm, Ohio"],
        "scanned.pdf": ["-XMP:Description=Scanned image", "-Title=scan0001", "-XMP:DateCreated=2019:03:04"],
    }
    for number, (name, given) in enumerate(tags.items(), 1):
        (album / name).write_bytes(scanned_pdf(row_of(orl[f"s{number}"][0])))
        subprocess.run(["exiftool", "-q", "-overwrite_original", *given, album / name], check=True)
    local.add(album)
    assert {photo.path.name: photo.fields for photo in local.photos()} == {
        "typed.pdf": {"caption": "Lee album", "date": "1895"},
        "older.pdf": {"caption": "Day album", "keywords": "farm; Ohio"},
        "scanned.pdf": {},
    }
    assert [one.person for one in local.photo(album / "typed.pdf").appears] == ["Ann Lee"]


def test_a_raw_file_brings_its_names_and_its_sidecar_is_updated(local, album, orl):
    shot = row_of(orl["s1"][0], orl["s2"][0])
    (album / "shot.dng").write_bytes(camera_raw(shot, xmp=xmp_naming("Ann Lee", of=2)))
    shot.save(album / "shot.jpg")
    subprocess.run(["exiftool", "-q", "-SidecarForExtension=DNG", album / "shot.xmp"], check=True)
    subprocess.run(["exiftool", "-q", "-IPTC:Caption-Abstract=Lees", album / "shot.dng"], check=True)
    local.add(album)
    assert local.photo(album / "shot.dng").fields == {"caption": "Lees"}
    assert names_by_file(local) == {"shot.dng": ["Ann Lee", None], "shot.jpg": [None, None]}
    local.name(local.photo(album / "shot.dng").faces[1].id, "Bo Day")
    assert [file.path.name for file in local.export("xmp")] == ["shot.xmp"]
    assert b"Bo Day" in (album / "shot.xmp").read_bytes()


def test_an_uploaded_pdf_can_be_shown_and_forgotten(local, orl):
    content = scanned_pdf(row_of(orl["s1"][0]), row_of(orl["s2"][0], orl["s3"][0]))
    added = local.upload("scan.pdf", content)
    assert (added.faces, local.picture(added.photo_id, 2).size) == (3, (320, 200))
    local.forget(photo=added.photo_id)
    assert local.upload("again.pdf", content).forgotten


def test_a_name_without_a_face_keeps_its_pages(book, tmp_path):
    (sheet := tmp_path / "index.csv").write_text(
        "file,page,person\nbook.pdf,1,Ann Lee; Bo Day\nbook.pdf,2,Ann Lee; Bo Day\n"
    )
    book.import_file(sheet)
    (exported,) = book.export("csv", tmp_path / "out.csv")
    rows = csv.DictReader(io.StringIO(exported.path.read_text("utf-8-sig")))
    assert {row["name_source"] for row in rows if row["person"]} == {
        "index.csv, for page 1; index.csv, for page 2"
    }
    for again in (sheet, exported.path):
        assert {row.status for row in book.import_file(again)} == {"unchanged"}


def test_a_name_for_one_page_is_offered_on_that_page_alone(book, tmp_path):
    (sheet := tmp_path / "index.csv").write_text("file,page,person\nbook.pdf,2,Ann Lee; ?\n")
    book.import_file(sheet)
    book.lay_caption(1, "L-R: Bo Day, ?", page=1)
    pages = {face.id: face.page for face in book.list(["file=book"])}
    offered = {face.page: [one.person for one in face.appears] for face in book.list(["file=book"])}
    suggested = {pages[f.id]: [one.person for one in f.suggestions] for f in book.suggest() if f.id in pages}
    assert offered == suggested == {1: ["Bo Day"], 2: ["Ann Lee"]}
