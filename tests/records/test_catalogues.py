"""Catalogues as they are really typed, into a gallery."""

import pytest
from sqlalchemy import update

from facefolio import Gallery
from facefolio.errors import BadInput
from facefolio.gallery.db.tables import files, person_fields, photo_links, sheet_ids
from facefolio.gallery.exchange import sheet_matching
from facefolio.gallery.records.fields import set_fields
from facefolio.gallery.records.journal import Step
from facefolio.gallery.records.people import TREE_ID, create_person
from tests.records.collection import face_in, rows_of, state_of


def rename(gallery, **paths):
    """Give the album's files other paths, without reading any picture again. Returns their photos' ids."""
    ids = [gallery.photos([f"file={old}"])[0].photo_id for old in paths]
    with gallery.database.writing() as connection:
        for photo_id, path in zip(ids, paths.values(), strict=True):
            connection.execute(update(files).filter_by(photo_id=photo_id).values(path=path))
    return ids


def records(gallery):
    return [(p.person, p.fields) for p in sorted(gallery.people(), key=lambda person: person.person_id)]


def test_doubts_and_descriptions_are_no_facts(local, sheet):
    rows = local.import_file(
        sheet(
            "file,person,certainty\n"
            "ann1,possibly Jean Roy,certain\nann2,Ann Lee or Bo Day,\nbob,Man in hat,\npair,Lee family,\n"
        )
    )
    assert [(f.person, f.certainty) for f in local.list(["person!="])] == [("Jean Roy", "possibly")]
    face = face_in(local, "ann2")
    assert [m.certainty for m in (*face.appears, *local.photo(face.photo_id).appears)] == ["possible"] * 4
    assert [name for name, _ in records(local)] == ["Jean Roy", "Ann Lee", "Bo Day"]
    assert rows[2].reason == "'Man in hat' is not taken for a name, and is kept under `names as written`"


def test_what_a_cell_says_besides_names_is_kept(local, sheet):
    file = sheet(
        "file,person\nann1,Ann Lee - teacher\nann2,ann lee\npair,Bo Day (groom)\npair,Man in hat\n"
        "bob,double exposure\n"
    )
    local.import_file(file)
    assert [name for name, _ in records(local)] == ["Ann Lee", "Bo Day"]
    assert [face_in(local, name).person for name in ("ann1", "ann2", "bob")] == ["Ann Lee", "Ann Lee", None]
    assert {p.path.stem: p.fields["names as written"] for p in local.photos() if p.fields} == {
        "ann1": "Ann Lee - teacher",
        "pair": "Bo Day (groom); Man in hat",
        "bob": "double exposure",
    }
    assert {row.status for row in local.import_file(file)} == {"unchanged"}
    local.forget(person="Bo Day")
    local.import_file(file)
    assert "Bo Day" not in str(state_of(local))


@pytest.mark.parametrize(
    ("first", "second", "status"),
    [
        ("(father)", "- son", "failed"),
        ("husband of Ann", "(husband of Di Orr)", "failed"),
        ("of Salem", "of Boston", "failed"),
        ("husband of Ann", "son of Di Lee", "named"),
    ],
)
def test_remarks_that_tell_namesakes_apart_make_no_one_person(local, sheet, first, second, status):
    rows = local.import_file(sheet(f"file,person\nann1,John Lee {first}\nbob,John Lee {second}\n"))
    assert [row.status for row in rows] == ["named", status]


def test_columns_for_the_parts_of_a_name_hold_a_name(local, sheet):
    rows = "ann1,Tamika,Street\nbob,Unknown,Lee\nann2,,Lee\npair,Wedding,Party\n"
    local.import_file(sheet(f"file,first name,last name\n{rows}"))
    assert [name for name, _ in records(local)] == ["Tamika Street"]


def test_a_lone_word_among_whole_names_is_a_name_only_if_the_gallery_has_it(local, sheet):
    file = sheet("file,person\n" + "pair,Ann Lee\n" * 5 + "ann1,Blackpool\nbob,Sukarno\n")
    local.name(face_in(local, "ann2").id, "Sukarno")
    *_, town, known = local.import_file(file)
    assert (town.people, "person_id" in town.reason, known.people) == ((), True, ("Sukarno",))
    assert {row.status for row in local.import_file(file)} == {"unchanged"}


def test_one_row_with_a_birth_shows_the_others_to_have_a_name(local, sheet):
    rows = local.import_file(sheet("file,person,born\nann1,Tamika Street,\nann2,Tamika Street,1970\n"))
    assert [row.people for row in rows] == [("Tamika Street",)] * 2


def test_a_birthplace_and_a_maiden_name_are_kept_as_a_tree_has_them(local, sheet):
    rows = "ann1,Ann Lee,Salem,Gray\nann2,Mrs. John Lee,,Orr\nbob,Bo Day,,n/a\n"
    local.import_file(sheet(f"file,person,Birth Place,Maiden name\n{rows}"))
    ann = local.person("Ann Gray")
    assert (ann.person, ann.fields) == ("Ann Lee", {"birthplace": "Salem", "maiden name": "Gray"})
    assert not local.person("Mrs. John Lee").aliases and not local.person("Bo Day").aliases


def test_a_column_with_surnames_first_has_one_person_for_each_comma(local, sheet):
    single = ["Lee, Ann", "Day, Bo", "Fox, Cy", "Orr, Di", "Marie, Clémence", "García Márquez, Gabriel José"]
    single += ["Tam, Ed", "Poe, Tom", "Urn, Al", "Vik, Jo", "Da Silva Santos, Joaquim", "Lloyd George, David"]
    cells = [*single, "Kaleb Poe, Al Roy"]
    rows = local.import_file(sheet("file,person\n" + "".join(f'pair,"{cell}"\n' for cell in cells)))
    assert [list(row.people) for row in rows] == [*([name] for name in single), ["Kaleb Poe", "Al Roy"]]


def test_given_names_after_a_double_surname_are_no_second_person(local, sheet):
    single = ["García López, María del Carmen", "Pérez Ruiz, Juan Carlos", "Martínez Soto, Ana"]
    cells = [*single, "Bonham Carter, Helen Violet", "Zhang Wei, Paul Martin"]
    rows = local.import_file(sheet("file,person\n" + "".join(f'pair,"{cell}"\n' for cell in cells)))
    assert [list(row.people) for row in rows] == [*([n] for n in single), [], ["Zhang Wei", "Paul Martin"]]
    assert "person_id" in rows[3].reason


def test_each_column_that_may_name_people_is_pointed_out(local, sheet, caplog):
    local.import_file(sheet("file,Subject,Personal names\nann1,Weddings,Ann Lee\n"))
    assert "'subject=person'" in caplog.text and "'personal names=person'" in caplog.text


def test_two_names_with_one_birth_are_not_guessed(local, sheet):
    (row,) = local.import_file(sheet('file,person,born\nann1,"Ann Lee, Bo Day",1927\n'))
    assert (row.status, "person_id" in row.reason, local.people()) == ("failed", True, [])


def test_a_rare_given_name_after_a_double_surname_is_no_town(local, sheet):
    local.import_file(sheet('person,born\n"García López, Xiomara",1901\n"García López, Nuria",1903\n'))
    assert [one.person for one in local.people()] == ["García López, Nuria", "García López, Xiomara"]


def test_an_archives_box_is_a_field(local, sheet):
    local.import_file(sheet('file,Box,person,born\nann1,12,"Van Dyke, Mary Ann",1840\nbob,"3, folder 2",,\n'))
    assert face_in(local, "ann1").profile == {"box": "12", "born": "1840"}
    assert face_in(local, "bob").profile == {"box": "3, folder 2"}


@pytest.mark.parametrize(
    ("master", "access", "back"),
    [
        ("PH-001_r.tif", "PH-001_r.jpg", "PH-001_v.tif"),
        ("Masters/PH-001.tif", "Access/PH-001.jpg", "Masters/PH-001 back.tif"),
        ("PH-001.tif", "PH-001 (front).jpg", "PH-001 (back).tif"),
        ("PH-001/front.tif", "PH-001/front_access.jpg", "PH-001/back.jpg"),
    ],
)
def test_an_id_covers_every_scan_of_its_print(gallery, sheet, master, access, back):
    *fronts, back_id, other = rename(gallery, ann1=master, ann2=access, card=back, bob="PH-0011_r.tif")
    before, file = state_of(gallery), sheet("file,person,date\nPH-001,Ann Lee,1880\n")
    (row,) = gallery.import_file(file)
    assert (row.status, len(row.photos), row.created) == ("named", 3, ("Ann Lee",))
    assert [photo.photo_id for photo in gallery.photos(["person=Ann Lee"])] == sorted(fronts)
    assert [gallery.photo(i).fields for i in (*fronts, back_id, other)] == [{"date": "1880"}] * 3 + [{}]
    assert rows_of(gallery)["photo_links"] == [
        {"photo_id": front, "other_id": back_id, "kind": "back"} for front in sorted(fronts)
    ]
    assert (gallery.photo(back_id).other_side, gallery.photo(back_id).copies) == (tuple(sorted(fronts)), ())
    assert [row.status for row in gallery.import_file(file)] == ["unchanged"]
    gallery.undo()
    assert state_of(gallery) == before


def test_one_number_in_two_folders_is_one_print_only_if_they_are_copies(local, sheet):
    one, other = rename(local, ann1="1890/001.tif", ann2="1950/001.jpg")
    file = sheet("file,person\n001,Ann Lee\n")
    assert [row.status for row in local.import_file(file)] == ["ambiguous"]
    with local.database.writing() as connection:
        connection.execute(photo_links.insert(), {"photo_id": other, "other_id": one, "kind": "copy"})
    assert [row.status for row in local.import_file(file)] == ["named"]


def test_the_work_of_finding_files_of_one_name_grows_with_their_number(local, monkeypatch):
    paths = [f"item{n}/front.jpg" for n in range(300)]
    file = rows_of(local)["files"][0]
    with local.database.writing() as connection:
        connection.execute(files.insert(), [file | {"id": 100 + n, "path": p} for n, p in enumerate(paths)])
    compared = []
    monkeypatch.setattr(sheet_matching, "plain", lambda text: compared.append(text) or text.lower())
    with local.database.reading() as connection:
        finder = sheet_matching.PhotoFinder(connection, paths)
        assert [list(finder.photos_for(path).values()) for path in paths] == [[path] for path in paths]
    assert len(compared) < 50 * len(paths)


def test_a_sheet_of_people_alone(gallery, sheet):
    gallery.name(face_in(gallery, "ann1").id, "Mary Van Dyke")
    file = sheet(
        'Name,Year of birth,regiment\n"Van Dyke, Mary",1840,\n'
        "John Smith,1840,5th Ohio\nJohn Smith,1871,\nBo Day,,\nLee family,1850,\n"
    )
    rows = gallery.import_file(file)
    assert [row.status for row in rows] == ["updated", "added", "added", "added", "failed"]
    assert records(gallery) == [
        ("Mary Van Dyke", {"born": "1840"}),
        ("John Smith", {"born": "1840", "regiment": "5th Ohio"}),
        ("John Smith", {"born": "1871"}),
        ("Bo Day", {"listed in": "names.csv"}),
    ]
    assert [row.status for row in gallery.import_file(file)][:4] == ["unchanged"] * 4
    gallery.import_file(sheet("file,person,born\nbob,John Smith,1871\n"))
    assert face_in(gallery, "bob").person_id == rows[2].person_id


@pytest.mark.parametrize("label", ["", "P7"])
def test_a_catalogue_finds_a_trees_person_and_leaves_their_namesake_alone(local, sheet, label):
    with local.database.writing() as connection:
        step = Step(connection, "import")
        for name in ("Ann Lee", "John Smith"):
            person_id = create_person(step, name)
            step.put(sheet_ids, person_id=person_id, sheet_id=f"{TREE_ID}{person_id}]")
            set_fields(step, person_fields, {"person_id": person_id}, {"born": "1840"})
    local.import_file(
        sheet(f"file,person,person_id,born\nann1,Ann Lee,{label},\nbob,John Smith,{label * 2},1920\n")
    )
    assert [fields["born"] for _, fields in records(local)] == ["1840", "1840", "1920"]
    assert [face_in(local, file).person_id for file in ("ann1", "bob")] == [1, 3]


def test_a_name_that_looks_like_a_doubt_comes_back_from_an_export_unchanged(local, tmp_path):
    local.name(face_in(local, "ann1").id, "Mary ? Lee")
    local.name(face_in(local, "bob").id, "Man in hat")
    local.edit_photo(face_in(local, "bob").photo_id, fields={"caption": "ditto"})
    (exported,) = local.export("csv", tmp_path / "out.csv")
    assert {row.status for row in local.import_file(exported.path)} == {"unchanged"}


@pytest.mark.parametrize(("born", "births"), [("1841", ["1841"]), ("1900", ["1840", "1900"])])
def test_a_birth_is_corrected_and_one_far_off_is_a_namesakes(local, sheet, born, births):
    for year in ("1840", born):
        local.import_file(sheet(f"first name,surname,born\nJohn,Smith,{year}\n"))
    assert records(local) == [("John Smith", {"born": year}) for year in births]


@pytest.mark.parametrize(
    "text", ["Item,person\nann1,Ann Lee", "Ref,person\nx.tif,Ann Lee", "Scan,person\n7,Ann"]
)
def test_a_catalogue_of_photos_is_not_taken_for_a_sheet_of_people(local, sheet, text):
    with pytest.raises(BadInput, match="=file"):
        local.import_file(sheet(text))
    assert local.people() == []


def test_a_sheet_of_people_starts_a_gallery_also_as_text_named_xls(tmp_path):
    (file := tmp_path / "people.xls").write_text("name\tborn\nAnn Lee\t1840\n")
    with Gallery(tmp_path / "new.db") as gallery:
        assert [row.created for row in gallery.import_file(file, dry_run=True)] == [("Ann Lee",)]
        assert not (tmp_path / "new.db").exists()
        gallery.import_file(file)
        assert records(gallery) == [("Ann Lee", {"born": "1840"})]


def test_a_number_that_may_have_lost_its_zero_names_neither_item(gallery, sheet):
    rename(gallery, ann1="1987.1.jpg", bob="1987.10.jpg")
    assert gallery.import_file(sheet("file,person\n1987.1,Bo Day\n"))[0].status == "ambiguous"
    rows = gallery.import_file(sheet("file,person\n1987.1,Ann Lee\n1987.10,Bo Day\n"))
    assert [row.status for row in rows] == ["named", "named"]


def test_a_dry_run_shows_whom_it_would_create_and_where(run, local, sheet, album):
    local.name(face_in(local, "ann2").id, "Ann Lee")
    file = sheet("file,person\nann1,Ann Lee\nbob,possibly Bo Day\n")
    shown = run("import", file, "--dry-run", "--gallery", local.database.label).out
    lines = [" ".join(line.split()) for line in shown.splitlines()]
    assert lines[2:] == [
        f"2 {album / 'ann1.jpg'} Ann Lee named",
        f"3 {album / 'Zürich 1890' / 'bob.jpg'} Bo Day (possibly) Bo Day named",
        "2 named. New people: 1. This was a dry run: nothing has changed.",
    ]
    assert len(local.people()) == 1


@pytest.mark.parametrize("other", [1880, 1854])
def test_a_corrected_birth_among_namesakes_makes_no_third_person(local, sheet, other):
    first = local.import_file(sheet(f"name,born\nMary Hill,1850\nMary Hill,{other}\n"))
    again = local.import_file(sheet(f"name,born\nMary Hill,1851\nMary Hill,{other}\n"))
    assert [row.person_id for row in again] == [row.person_id for row in first]
    assert local.person(first[0].person_id).fields["born"] == "1851"


@pytest.mark.parametrize("births", [(1851, 1850), (1849, 1851)])
def test_a_namesake_takes_nobody_whom_another_row_may_mean(local, sheet, births):
    (first,) = local.import_file(sheet("name,born\nMary Hill,1850\n"))
    again = local.import_file(sheet("name,born\nMary Hill,{}\nMary Hill,{}\n".format(*births)))
    assert again[0].status == "added"
    assert local.person(first.person_id).fields["born"] == "1850"


def test_a_correction_that_adds_someone_points_to_the_earlier_person(local, sheet, caplog):
    tom, mary = local.import_file(sheet("name,born\nTom Hill,1820\nMary Hil,1850\n"))
    assert "no longer" not in caplog.text
    again, _ = local.import_file(sheet("name,born\nTom Hill,1830\nMary Hill,1850\n"))
    assert f"name '#{tom.person_id}' --merge-into '#{again.person_id}'" in again.reason
    assert f"Mary Hil (#{mary.person_id})" in caplog.text
