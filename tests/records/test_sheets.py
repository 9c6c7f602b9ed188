import csv
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from facefolio import Gallery
from facefolio.errors import BadInput
from facefolio.gallery.exchange.sheets import read_sheet
from tests.records.collection import face_in, state_of

CLEAN = "file,person,date,born\nann1.jpg,Zoë Lee,c. 1880,1840\nZürich 1890/bob.jpg,Bo Day,12 Mar 1863,\n"
NAMED = {
    "ann1.jpg": ("Zoë Lee", {"date": "c. 1880", "born": "1840"}),
    "bob.jpg": ("Bo Day", {"date": "12 Mar 1863"}),
}


def named(gallery):
    return {face.path.name: (face.person, face.profile) for face in gallery.list(["person!="])}


def statuses(rows):
    return [row.status for row in rows]


def test_a_row_names_a_face_only_when_it_is_clear_which(gallery, sheet):
    x, y, w, h = face_in(gallery, "pair", 1).box
    file = sheet(
        "file,person,box,place\n"
        "ann1,Ann Lee,,Salem\n"
        "ann2.jpg,Ann Lee; Cy Fox,,\n"
        "pair.jpg,Di Roe,,\n"
        f'pair.jpg,Ed Poe,"{x - 9},{y - 9},{w + 18},{h + 18}",\n'
        "BOB.JPG,Unknown,,Bern\n"
        "Boston\\same.jpg,?,,\n"
        "same.jpg,Fay Orr,,\n"
        "nowhere.jpg,Gil Ray,,\n"
        "card.jpg,Hal Yu,wide,\n"
    )
    rows = gallery.import_file(file)
    assert statuses(rows) == [
        "named",
        "appears",
        "appears",
        "named",
        "updated",
        "unchanged",
        "ambiguous",
        "unmatched",
        "failed",
    ]
    assert (rows[6].row, "Boston/same.jpg" in rows[6].reason) == (8, True)
    assert named(gallery) == {"ann1.jpg": ("Ann Lee", {"place": "Salem"}), "pair.jpg": ("Ed Poe", {})}
    assert [mention.person for mention in face_in(gallery, "ann2").appears] == ["Ann Lee", "Cy Fox"]
    assert [p.person for p in gallery.people()] == ["Ann Lee", "Cy Fox", "Di Roe", "Ed Poe"]

    once = state_of(gallery), gallery.history()
    assert statuses(gallery.import_file(file))[:6] == ["unchanged"] * 6
    assert (state_of(gallery), gallery.history()) == once
    gallery.name(face_in(gallery, "pair").id, "Di Roe")
    assert face_in(gallery, "pair").appears == ()


def test_an_import_is_one_step_and_a_dry_run_none(gallery, sheet):
    before = state_of(gallery)
    assert statuses(gallery.import_file(sheet(CLEAN), dry_run=True)) == ["named", "named"]
    assert state_of(gallery) == before
    gallery.import_file(sheet(CLEAN))
    gallery.undo()
    assert state_of(gallery) == before


def test_a_sheets_own_ids_keep_namesakes_apart(gallery, sheet):
    file = sheet(
        "file,person,person_id,born\nann1,John Smith,2,1840\nbob,John Smith,1,1871\nann2,John Smith,2,\n"
    )
    for _ in range(2):
        gallery.import_file(file)
        assert [(p.person, p.faces, p.fields["born"]) for p in gallery.people()] == [
            ("John Smith", 2, "1840"),
            ("John Smith", 1, "1871"),
        ]
    assert set(statuses(gallery.import_file(gallery.export("csv", file)[0].path))) == {"unchanged"}
    (row,) = gallery.import_file(sheet("file,person\nBoston/same,John Smith\n"))
    assert (row.status, "person_id" in row.reason) == ("failed", True)


def test_a_column_that_differs_within_a_photo_is_about_its_people(local, sheet):
    local.import_file(
        sheet("file,person,unit,studio\npair,Di Roe,5th Ohio,Brady\npair,Ed Poe,2nd Maine,Brady\n")
    )
    assert [p.fields for p in local.people()] == [{"unit": "5th Ohio"}, {"unit": "2nd Maine"}]
    assert face_in(local, "pair").profile == {"studio": "Brady"}


def test_a_sheet_does_not_overrule_a_person(local, sheet):
    face = face_in(local, "ann1").id
    local.name(face, "Ann Gray")
    assert statuses(local.import_file(sheet(CLEAN))) == ["conflict", "named"]
    assert [(c.id, c.person, c.claimed) for c in local.conflicts()] == [(face, "Ann Gray", "Zoë Lee")]
    local.resolve_conflict(face, "gallery")
    local.import_file(sheet(CLEAN))
    assert (local.conflicts(), face_in(local, "ann1").person) == ([], "Ann Gray")


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace("1863,", "1863,#N/A") + CLEAN.partition("\n")[0],
        CLEAN.replace("c. 1880", "c.\u00a01880\0").replace("Bo Day", "bo day; Bo Day"),
        "The Lee album, 1990\n\n" + CLEAN.replace("\n", ",,\n,,,\n"),
        CLEAN.replace("file,person", "File Name , PERSON").replace(",Bo Day", ",  Bo\u00a0Day "),
        CLEAN.replace("ë", "e\u0308").replace("ü", "u\u0308"),
        CLEAN.replace("Zürich 1890/", "D:\\Scans\\Album\\Zürich 1890\\"),
    ],
)
def test_files_as_people_save_them(local, sheet, text):
    assert statuses(local.import_file(sheet(text))) == ["named", "named"]
    assert named(local) == NAMED


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_what_excel_saves_needs_no_option(local, sheet, encoding, caplog):
    file = sheet(CLEAN.replace("\n", "\r\n").replace(",", "\t"), encoding=encoding)
    assert statuses(local.import_file(file)) == ["named", "named"]
    assert named(local) == NAMED
    assert ("'Zoë Lee'" in caplog.text and "--encoding" in caplog.text) == (encoding == "cp1252")


@given(st.text("éñøÆßüÅ’£–€ aZ?,1", max_size=8), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
@settings(derandomize=True, deadline=None)
def test_a_short_unicode_file_is_not_misread(tmp_path_factory, text, encoding):
    file = tmp_path_factory.getbasetemp() / "short.csv"
    file.write_text(f'file,place\na,"x{text}x"\n', encoding)
    assert read_sheet(file, {}, None, None)[0].cells["place"] == f"x{text}x"


def test_other_headers_and_encodings_are_asked_for(local, sheet):
    file = sheet(CLEAN.replace("file,person", "Scan,Who"), encoding="cp850")
    with pytest.raises(BadInput, match="--encoding"):
        local.import_file(file, encoding="utf-8")
    with pytest.raises(BadInput, match="--column 'scan=file'"):
        local.import_file(file, encoding="cp850")
    with pytest.raises(BadInput, match=r"Line 2 .* quote"):
        local.import_file(sheet(CLEAN.replace("Zoë", '"Zoë'), "open.csv"))
    with pytest.raises(BadInput, match=r"Save old\.numbers as xlsx"):
        local.import_file(sheet("", "old.numbers"))
    local.import_file(file, encoding="cp850", columns={"Scan": "file", "who": "person"})
    assert named(local) == NAMED


@pytest.mark.parametrize(
    ("cell", "person", "appears"),
    [
        ("Lee, Ann", "Lee, Ann", []),
        ("Ann Lee (?)", "Ann Lee", []),
        ("Unknown young woman", None, []),
        ("Sitter not known", None, []),
        ("Mr. and Mrs. John Lee", None, ["Mr. John Lee", "Mrs. John Lee"]),
        ("Ann Lee & unknown", None, ["Ann Lee"]),
        ("Ann Lee, Bo Day, and Cy Fox", None, ["Ann Lee", "Bo Day", "Cy Fox"]),
    ],
)
def test_a_lone_face_takes_only_the_name_of_one_person(local, sheet, cell, person, appears):
    (row,) = local.import_file(sheet(f'file,person\nann1,"{cell}"\n'))
    face = face_in(local, "ann1")
    assert (face.person, [mention.person for mention in face.appears]) == (person, appears)
    assert bool(row.reason) == (person is None)


def test_one_name_with_two_births_is_not_one_person(local, sheet):
    rows = local.import_file(
        sheet("file,person,born\nann1,John Smith,1840\nbob,John Smith,1871\nann2,John Smith,c. 1842\n")
    )
    assert (statuses(rows), "person_id" in rows[1].reason) == (["named", "failed", "named"], True)
    (row,) = local.import_file(sheet("file,person,born\nann1,John Smith,1841\n"))
    assert row.reason == "born was '1840' before"


def test_a_near_miss_is_offered_and_not_taken(local, sheet):
    rows = local.import_file(sheet("file,person\nbob.tif,Bo Day\nBoston/bob.jpg,Bo Day\n0bob,Bo Day\n"))
    assert {(row.status, row.reason.endswith("Zürich 1890/bob.jpg")) for row in rows} == {("unmatched", True)}


def test_a_workbook_reads_as_it_shows(local, tmp_path):
    book = Workbook()
    book.active.append(["Read me first"])
    rows = [
        ["file", "person", "date", "plate"],
        ["pair.jpg", "Di Roe", date(1921, 3, 4), 12.0],
        [None, "Ed Poe"],
    ]
    names = book.create_sheet()
    for row in rows:
        names.append(row)
    names.merge_cells("A2:A3")
    names["D2"].number_format = "0000"
    book.save(tmp_path / "names.xlsx")
    assert statuses(local.import_file(tmp_path / "names.xlsx")) == ["appears", "appears"]
    assert face_in(local, "pair").profile == {"date": "1921-03-04", "plate": "0012"}


def test_csv_is_safe_to_open_and_comes_back_unchanged(gallery, album, album_archive, sheet, tmp_path):
    gallery.import_file(sheet("file,person\nann2,Cy Fox; Unknown\n"))
    gallery.name(face_in(gallery, "pair", 1).id, "=cmd|' /C calc'!A0", source="@letter", certainty="-1")
    gallery.name(face_in(gallery, "ann1").id, "John Smith")
    smith = gallery.name(face_in(gallery, "Boston/same").id, "John Smith", new=True).person_id
    gallery.edit_person(smith, aliases=["Jack", "Smith; J."], fields={"born": "c. 1840", "notes": "'=1"})
    gallery.edit_photo(
        album / "card.jpg", fields={"caption": '+1, "two"\nlines', "box": "12", "=sum": "김", "notes": "x"}
    )
    (exported,) = gallery.export("csv", tmp_path / "out.csv")
    with exported.path.open(encoding="utf-8-sig", newline="") as stream:
        assert [cell for row in csv.reader(stream) for cell in row if cell.startswith(tuple("=+-@"))] == []

    listed, steps = gallery.photos(), gallery.history()
    assert statuses(gallery.import_file(exported.path)) == ["unchanged"] * exported.count
    assert (gallery.photos(), gallery.history()) == (listed, steps)

    def without_ids(gallery):
        with gallery.export("csv", tmp_path / "again.csv")[0].path.open(
            encoding="utf-8-sig", newline=""
        ) as stream:
            return [row | {"person_id": None} for row in csv.DictReader(stream)], len(gallery.people())

    with Gallery(tmp_path / "fresh.db") as fresh:
        fresh.import_file(album_archive)
        fresh.import_file(exported.path)
        assert without_ids(fresh) == without_ids(gallery)


def test_what_was_typed_wins_over_a_sheet(local, sheet, tmp_path):
    path = sheet("file,person,born,date,place\nann1.jpg,Ann Lee,1840,1880,Salem\n")
    local.import_file(path)
    (exported,) = local.export("csv", tmp_path / "old.csv")
    photo_id = face_in(local, "ann1").photo_id
    local.edit_photo(photo_id, fields={"date": "1875", "place": None})
    local.edit_person("Ann Lee", fields={"born": "1841"})
    assert "date stays '1875', and the sheet says '1880'" in local.import_file(path)[0].reason
    local.import_file(exported.path)
    local.import_file(sheet("file,date\nann1.jpg,1890\n", "other.csv"))
    assert (local.photo(photo_id).fields, local.person("Ann Lee").fields) == (
        {"date": "1875"},
        {"born": "1841"},
    )


def test_a_sheet_does_not_bring_a_forgotten_person_back(local, sheet):
    path = sheet("file,person,caption\npair.jpg,Ann Lee/Bo Day,Ann Lee and her cousin\n")
    local.import_file(path)
    local.forget(person="Ann Lee")
    assert "forgotten" in local.import_file(path)[0].reason
    assert [person.person for person in local.people()] == ["Bo Day"]
    assert local.photos(text="Ann Lee") == []


def test_life_dates_after_a_name_make_no_second_person_and_keep_namesakes_apart(local, sheet):
    local.import_file(sheet("person,born\nBo Day,3 May 1807\n"))
    catalogue = sheet(
        "file,person\n"
        'ann1,"Lee, Ann, 1840-1912"\n'
        'pair,"Day, Bo, 1807-1886; Day, Bo (1835-1915)"\n'
        "bob.jpg,Cy Fox (1901-1905)\n"
    )
    assert statuses(local.import_file(catalogue)) == ["named", "appears", "named"]
    assert set(statuses(local.import_file(catalogue))) == {"unchanged"}
    assert statuses(local.import_file(sheet("person,born,trade\nAnn Lee,1840,nurse\n"))) == ["updated"]
    assert {person.person: person.fields for person in local.people()} == {
        "Lee, Ann, 1840-1912": {"born": "1840", "died": "1912", "trade": "nurse"},
        "Bo Day": {"born": "3 May 1807", "died": "1886"},
        "Day, Bo (1835-1915)": {"born": "1835", "died": "1915"},
        "Cy Fox (1901-1905)": {},
    }


def test_a_year_in_another_sheet_does_not_replace_the_day_of_a_birth(local, sheet):
    local.import_file(sheet("person,born,died\nBo Day,18 Aug 1807,21 Nov 1886\n", "register.csv"))
    local.import_file(sheet("file,person,born,died\nbob.jpg,Bo Day,1807,1887\n"))
    assert face_in(local, "bob").profile == {"born": "18 Aug 1807", "died": "1887"}
