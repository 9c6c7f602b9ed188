"""A name is a statement, and statements are kept."""

import csv

import pytest

from facefolio import Gallery, WrongCall, read_query
from facefolio.pictures.xmp import read_regions
from tests.records.collection import face_in, files_of, rows_of, save


def others(face):
    return [(said.status, said.person, said.certainty) for said in face.statements]


def edited(gallery, tmp_path, change):
    """The exported sheet, as it comes back from a spreadsheet."""
    path = gallery.export("csv", tmp_path / "out.csv")[0].path
    with path.open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    change(rows)
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


def names_in_sidecar(photo):
    return sorted(
        region.name for region in read_regions(photo.with_name(f"{photo.name}.xmp").read_bytes(), 1)
    )


@pytest.fixture
def own(tmp_path, orl):
    """A gallery of one photo, beside which sidecars may be written."""
    with Gallery(tmp_path / "own.db") as gallery:
        gallery.add(photo := save(tmp_path / "photos" / "pair.jpg", orl["s5"][0], orl["s6"][0]))
        yield gallery, photo


@pytest.mark.parametrize("file", ["pair", "ann1"])
def test_the_catalogues_word_outlives_the_naming_of_a_face(gallery, sheet, file):
    gallery.import_file(sheet(f"file,person\n{file},Di Roe\n"))
    face = face_in(gallery, file).id
    gallery.name(face, "Di Roe")
    assert (face_in(gallery, file).appears, gallery.list(["appears=Di Roe"])) == ((), [])
    gallery.unname(face)
    assert [mention.person for mention in face_in(gallery, file).appears] == ["Di Roe"]
    assert gallery.person("Di Roe").appears_in == 1


def test_a_face_keeps_every_statement(gallery):
    gallery.name(1, "Ann Gray", certainty="possible", source="guess", by="Mia")
    gallery.name(1, "Ann Lee", certainty="probable")
    gallery.unname(1)
    (face,) = gallery.records([1])
    assert others(face) == [("replaced", "Ann Gray", "possible"), ("withdrawn", "Ann Lee", "probable")]
    first = face.statements[0]
    assert (first.source, first.decided_by, first.decided_at) == (
        "guess",
        "Mia",
        gallery.history()[-1].decided_at,
    )


@pytest.mark.parametrize("doubt", ["possible", "Probable", "not certain", "vielleicht", "sure?"])
@pytest.mark.parametrize("standing", [None, "Certain"])
def test_doubt_does_not_displace_a_sure_name(local, caplog, standing, doubt):
    local.name(1, "Ann Lee", certainty=standing)
    local.name(1, "Bea Low", certainty=doubt)
    (face,) = local.records([1])
    assert (face.person, others(face)) == ("Ann Lee", [("alternative", "Bea Low", doubt)])
    assert "surer name" in caplog.text
    with pytest.raises(WrongCall, match="more surely"):
        local.rule_out(1, "Ann Lee", certainty=doubt)


def test_a_typed_question_mark_is_doubt_and_hides_no_sure_appearance(local, sheet):
    local.import_file(sheet("file,person\npair,Di Roe\n", "first.csv"))
    local.import_file(sheet("file,person\npair,Di Roe\n", "second.csv"))
    local.name(face_in(local, "pair").id, "Di Roe?")
    face = face_in(local, "pair")
    assert (face.person, face.certainty, len(face.appears)) == ("Di Roe", "uncertain", 1)
    assert [row["source"] for row in rows_of(local)["appearances"]] == ["first.csv; second.csv"]


def test_an_older_export_does_not_put_back_a_name_that_was_taken_off(local, tmp_path):
    local.name(1, "Ann Lee")
    local.name(2, "Bo Day")
    older = edited(local, tmp_path, list)
    local.unname(1)
    local.remove_person("Bo Day")
    local.import_file(older)
    assert (local.list(["person!="]), len(local.conflicts())) == ([], 2)


def test_a_sheets_doubt_stays_a_doubt(local, sheet):
    ann, bob = face_in(local, "ann1").id, face_in(local, "bob").id
    local.name([ann, bob], "Ann Lee")
    local.import_file(sheet("file,person\nann1,Ann Lee?\nbob,Bo Day (?)\n"))
    local.resolve_conflict(bob, "file")
    assert [(f.person, f.certainty) for f in map(face_in, [local] * 2, ["ann1", "bob"])] == [
        ("Ann Lee", None),
        ("Bo Day", "uncertain"),
    ]


def test_a_doubtful_name_is_no_fact_in_xmp(own):
    gallery, photo = own
    gallery.name(1, "Ann Lee")
    gallery.name(2, "Bo Day", certainty="possible")
    assert "not certain" in gallery.export("xmp")[0].reason
    assert names_in_sidecar(photo) == ["Ann Lee"]
    gallery.unname(1)
    gallery.name(1, "Ann Lee", certainty="possible")
    gallery.export("xmp")
    assert names_in_sidecar(photo) == []


@pytest.mark.parametrize("export", [{}, {"out": "elsewhere"}])
def test_a_corrected_spelling_does_not_conflict_with_our_own_sidecar(own, tmp_path, export):
    gallery, photo = own
    gallery.name(1, "Ann Lea")
    written = gallery.export("xmp", **{key: tmp_path / value for key, value in export.items()})[0].path
    written.replace(f"{photo}.xmp")
    gallery.edit_person("Ann Lea", name="Ann Lee")
    gallery.add(photo)
    assert (gallery.conflicts(), [person.person for person in gallery.people()]) == ([], ["Ann Lee"])
    assert [file.status for file in gallery.export("xmp")] == ["written"]
    assert names_in_sidecar(photo) == ["Ann Lee"]


@pytest.fixture
def misspelt(gallery, sheet):
    gallery.import_file(sheet("file,person\nann1,Ann Lea\nann2,Ann Lea\npair,Ann Lea\n"))
    return gallery


def respell(rows, name, count=3):
    for row in [row for row in rows if row["person"] == "Ann Lea"][:count]:
        row["person"] = name


def test_a_spelling_that_is_corrected_in_the_exported_sheet_renames_the_person(misspelt, tmp_path):
    stale = edited(misspelt, tmp_path, list).rename(tmp_path / "stale.csv")
    misspelt.import_file(edited(misspelt, tmp_path, lambda rows: respell(rows, "Ann Lee")))
    assert {row.status for row in misspelt.import_file(stale)} == {"unchanged"}
    assert [(p.person_id, p.person, p.faces, p.appears_in) for p in misspelt.people()] == [
        (1, "Ann Lee", 2, 1)
    ]
    assert misspelt.conflicts() == []


@pytest.mark.parametrize(("name", "status"), [("Amy Lea", "failed"), ("Bo Day", "conflict")])
def test_a_name_that_is_changed_in_one_row_renames_nobody(misspelt, tmp_path, name, status):
    rows = misspelt.import_file(edited(misspelt, tmp_path, lambda rows: respell(rows, name, 1)))
    assert [row.status for row in rows if row.status != "unchanged"] == [status]
    assert [person.person for person in misspelt.people()] == ["Ann Lea"]


def test_a_correction_of_case_counts_and_one_in_a_part_of_the_rows_does_not(misspelt, tmp_path):
    def one_row(rows):
        rows[:] = [next(row for row in rows if row["person"] == "Ann Lea") | {"person": "Amy Lea"}]

    assert [row.status for row in misspelt.import_file(edited(misspelt, tmp_path, one_row))] == ["failed"]
    misspelt.import_file(edited(misspelt, tmp_path, lambda rows: respell(rows, "Ann LEA")))
    assert [person.person for person in misspelt.people()] == ["Ann LEA"]


def test_another_gallerys_sheet_renames_nobody(local, album_archive, tmp_path):
    local.name(1, "Ann Lee")
    with Gallery(tmp_path / "cousin.db") as cousin:
        cousin.import_file(album_archive)
        cousin.name(1, "Robert Stone")
        local.import_file(edited(cousin, tmp_path, list))
    assert [(c.person, c.claimed) for c in local.conflicts()] == [("Ann Lee", "Robert Stone")]


def test_a_sheets_hash_wins_over_its_file_name(local, tmp_path):
    def change(rows):
        ann, bob = (next(row for row in rows if row["file"].endswith(f)) for f in ("ann1.jpg", "bob.jpg"))
        ann.update(file=bob["file"], person="Ann Lee")
        bob.update(sha256="f" * 64, person="Stranger")

    rows = local.import_file(edited(local, tmp_path, change))
    assert [(face.path.name, face.person) for face in local.list(["person!="])] == [("ann1.jpg", "Ann Lee")]
    assert ["sha256" in row.reason for row in rows if row.status == "unmatched"] == [True]


def test_a_photo_shows_a_person_by_a_face_or_by_the_catalogues_word(gallery, sheet):
    gallery.import_file(sheet("file,person\nann1,Ann\ncard,Ann\nann2,Ann; Bo\n"))
    gallery.name(face_in(gallery, "pair").id, "Ann")
    gallery.name(face_in(gallery, "pair", 1).id, "Bo")
    assert files_of(gallery.photos(["person=Ann"])) == ["ann1.jpg", "ann2.jpg", "card.jpg", "pair.jpg"]
    assert files_of(gallery.photos(["person=Ann", "person!=Bo"])) == ["ann1.jpg", "card.jpg"]


def test_a_confirmed_drawing_is_kept_as_a_drawing(local, data):
    sketch = sorted((data / "cufs" / "sketches").iterdir())[0]
    (drawn,) = read_query(sketch, sketch=True)
    face_id = local.keep_face("sketch.jpg", sketch.read_bytes(), drawn)
    (face,) = local.list(["marks=drawing"])
    local.add(face.path, again=True)
    local.rebuild()
    photo = local.photo(face.photo_id)
    assert (photo.drawing, [face.id for face in photo.faces], local.face(face_id).sketch) == (
        True,
        [face_id],
        True,
    )
