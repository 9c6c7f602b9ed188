"""A sidecar, catalogue or tree that is read again after the files have changed keeps to its picture."""

import random
import shutil
import subprocess

import pytest
from PIL import Image

from facefolio import Gallery, NotFound, WrongCall
from facefolio.pictures.xmp import read_packet
from facefolio.pictures.xmp_writing import with_fields
from tests.records.collection import picture, save
from tests.records.test_stale_regions import NAMES, mirror, shown, swap, tag

NOBODY = [None] * 3


@pytest.fixture
def folder(tmp_path, orl):
    for at, file in enumerate(NAMES):
        save(tmp_path / "photos" / file, *(orl[f"s{3 * at + n}"][0] for n in (1, 2, 3)))
    return tmp_path / "photos"


@pytest.fixture
def gallery(tmp_path):
    with Gallery(tmp_path / "g.db") as gallery:
        yield gallery


def fields(gallery, name):
    return {photo.path.name: photo.fields.get(name) for photo in gallery.photos(["missing=no"])}


def exiftool(path, *changes):
    if not shutil.which("exiftool"):
        pytest.skip("exiftool is not installed")
    subprocess.run(["exiftool", "-q", "-overwrite_original", *changes, path], check=True)


def imported(gallery, path, text):
    path.write_text(text)
    return [row.status for row in gallery.import_file(path)]


@pytest.mark.parametrize("relocate", [shutil.move, shutil.copytree])
@pytest.mark.parametrize(("change", "add_between"), [(swap, False), (swap, True), (mirror, True)])
def test_stale_regions_stay_stale_in_another_folder(gallery, folder, tmp_path, change, add_between, relocate):
    tag(folder / "a.jpg", NAMES["a.jpg"])
    gallery.add(folder)
    change(folder)
    if add_between:
        gallery.add(folder)
    gallery.add(relocate(folder, tmp_path / "elsewhere"))
    expected = ["Cy", "Bea", "Ann"] if change is mirror else NAMES["a.jpg"]
    assert [[face.person for face in sorted(p.faces, key=lambda f: f.box.x)] for p in gallery.photos()] == [
        expected,
        NOBODY,
    ]


def test_a_resized_copy_takes_the_names_of_its_copied_sidecar(gallery, folder, tmp_path):
    tag(folder / "a.jpg", NAMES["a.jpg"])
    gallery.add(folder)
    web = shutil.copytree(folder, tmp_path / "web")
    Image.open(folder / "a.jpg").resize((585, 300)).save(web / "a.jpg")
    gallery.add(web)
    assert [len(gallery.list([f"person={name}"])) for name in NAMES["a.jpg"]] == [2, 2, 2]


def test_captions_stay_with_their_pictures_through_two_exports(gallery, folder, orl):
    for at, file in enumerate(NAMES):
        picture(orl[f"s{at + 1}"][0]).save(
            folder / file, xmp=with_fields(None, {"caption": f"It was {file}"})
        )
    gallery.add(folder)
    for face in gallery.list():
        gallery.name(face.id, NAMES[face.path.name][0])
    gallery.export("xmp")
    swap(folder)
    expected = {"a.jpg": "It was b.jpg", "b.jpg": "It was a.jpg"}
    for _ in range(2):
        gallery.add(folder)
        assert fields(gallery, "caption") == expected
        gallery.export("xmp")
        sidecars = {f: read_packet("xmp", (folder / f"{f}.xmp").read_bytes(), 1) for f in NAMES}
        assert {file: sidecar.fields["caption"] for file, sidecar in sidecars.items()} == expected


SHEET = 'file,person,box\na.jpg,Ann,"45,60,155,170"\n'
TREE = (
    "0 HEAD\n1 GEDC\n2 VERS 7.0\n0 @I1@ INDI\n1 NAME Ann\n1 OBJE @M1@\n2 CROP\n3 LEFT 45\n3 TOP 60\n"
    "3 WIDTH 155\n3 HEIGHT 170\n0 @M1@ OBJE\n1 FILE a.jpg\n2 FORM image/jpeg\n0 TRLR\n"
)


@pytest.mark.parametrize("change", [swap, mirror])
@pytest.mark.parametrize(("file", "text"), [("c.csv", SHEET), ("t.ged", TREE)], ids=["sheet", "tree"])
def test_importing_again_names_no_stranger(gallery, folder, tmp_path, file, text, change):
    gallery.add(folder)
    imported(gallery, tmp_path / file, text)
    (ann,) = gallery.list(["person=Ann"])
    change(folder)
    gallery.add(folder)
    assert imported(gallery, tmp_path / file, text) == ["unchanged"]
    assert [face.id for face in gallery.list(["person=Ann"])] == [ann.id]


def test_after_an_undo_a_sheet_goes_by_the_present_names(gallery, folder, tmp_path):
    gallery.add(folder)
    imported(gallery, tmp_path / "c.csv", SHEET)
    gallery.undo()
    swap(folder)
    gallery.add(folder)
    imported(gallery, tmp_path / "c.csv", SHEET)
    assert shown(gallery) == {"a.jpg": ["Ann", None, None], "b.jpg": NOBODY}


def test_a_sheet_may_follow_the_renaming_but_not_by_halves(gallery, folder, tmp_path):
    sheet, header = tmp_path / "c.csv", "file,person,date\n"
    gallery.add(folder)
    imported(gallery, sheet, header + "a.jpg,Ann,1901\nb.jpg,Ann,1902\n")
    swap(folder)
    gallery.add(folder)
    assert imported(gallery, sheet, header + "b.jpg,Ann,1901\na.jpg,Ann,1902\n") == ["unchanged"] * 2
    assert fields(gallery, "date") == {"a.jpg": "1902", "b.jpg": "1901"}
    imported(gallery, sheet, header + "a.jpg,Bea,1902\n")
    swap(folder)
    gallery.add(folder)
    assert imported(gallery, sheet, header + "a.jpg,Bea,1903\n") == ["ambiguous"]


@pytest.mark.parametrize("corrected", ["file,person\na.jpg,Anne\n", "file,person,donor\na.jpg,Ann,Lee\n"])
def test_a_row_that_is_corrected_after_a_renaming_is_asked_about(gallery, folder, tmp_path, corrected):
    gallery.add(folder)
    imported(gallery, tmp_path / "c.csv", "file,person\na.jpg,Ann\n")
    swap(folder)
    gallery.add(folder)
    assert imported(gallery, tmp_path / "c.csv", corrected) == ["ambiguous"]
    assert imported(gallery, tmp_path / "next batch.csv", "file,person\na.jpg,Di\n") == ["appears"]
    assert {p.path.name: [a.person for a in p.appears] for p in gallery.photos()} == {
        "a.jpg": ["Di"],
        "b.jpg": ["Ann"],
    }


def test_another_programs_sidecar_stays_whole_and_stale_though_it_is_edited(gallery, folder):
    for file in NAMES:
        tag(folder / file, NAMES[file])
        exiftool(
            folder / f"{file}.xmp",
            f"-Description=Was {file}",
            "-Description-de=War",
            f"-PersonInImage=Ann {file[0].upper()}. Roe",
        )
    gallery.add(folder)
    swap(folder)
    for edit in ("-Rating=3", "-Country=USA", "-Rating=4"):
        gallery.add(folder)
        gallery.export("xmp")
        exiftool(folder / "a.jpg.xmp", edit)
    gallery.add(folder)
    assert fields(gallery, "caption") == {"a.jpg": "Was b.jpg", "b.jpg": "Was a.jpg"}
    assert [a.person for a in gallery.photo(folder / "a.jpg").appears] == ["Ann B. Roe"]
    assert b">War<" in (folder / "a.jpg.xmp").read_bytes()


def test_a_caption_that_is_corrected_in_the_photo_shows_through_our_sidecar(gallery, folder):
    exiftool(folder / "a.jpg", "-Description=In Salem")
    gallery.add(folder)
    gallery.name(1, "Ann")
    gallery.export("xmp")
    exiftool(folder / "a.jpg", "-Description=In Boston")
    gallery.add(folder)
    assert fields(gallery, "caption")["a.jpg"] == "In Boston"
    gallery.export("xmp")
    assert b"In Boston" in (folder / "a.jpg.xmp").read_bytes()
    exiftool(folder / "a.jpg", "-Description=In Rome")
    exiftool(folder / "a.jpg.xmp", "-Rating=3")
    gallery.add(folder)
    assert fields(gallery, "caption")["a.jpg"] == "In Rome"
    exiftool(folder / "a.jpg", "-XMP:all=")
    gallery.add(folder)
    assert fields(gallery, "caption")["a.jpg"] == "In Rome"


def test_a_sidecar_that_stayed_behind_may_be_edited_before_the_next_add(gallery, folder):
    for file in NAMES:
        (folder / f"{file}.xmp").write_bytes(with_fields(None, {"caption": f"Was {file}"}))
    gallery.add(folder)
    swap(folder)
    exiftool(folder / "a.jpg.xmp", "-XMP-photoshop:DateCreated=1900")
    gallery.add(folder)
    assert fields(gallery, "caption") == {"a.jpg": "Was b.jpg", "b.jpg": "Was a.jpg"}


@pytest.mark.parametrize("between", ["", "file,date\na.jpg,1950\n"])
def test_neither_a_twin_row_nor_another_sheet_gives_an_old_row_to_a_new_picture(
    gallery, folder, orl, tmp_path, between
):
    sheet = "file,person\na.jpg,Ann\nb.jpg,Ann\n"
    gallery.add(folder)
    imported(gallery, tmp_path / "c.csv", sheet)
    (folder / "b.jpg").rename(folder / "c.jpg")
    (folder / "a.jpg").rename(folder / "b.jpg")
    save(folder / "a.jpg", orl["s1"][0])
    gallery.add(folder)
    if between:
        assert imported(gallery, tmp_path / "dates.csv", between) == ["updated"]
    assert imported(gallery, tmp_path / "c.csv", sheet) == ["unchanged"] * 2
    assert shown(gallery)["a.jpg"] == [None]


def test_who_appears_outlasts_a_new_scan_whose_tags_do_not_say(gallery, folder):
    exiftool(folder / "a.jpg", "-PersonInImage=Bo Day")
    gallery.add(folder)
    Image.open(folder / "a.jpg").resize((1170, 600)).save(
        folder / "a.jpg", xmp=with_fields(None, {"caption": "Scan"})
    )
    gallery.add(folder)
    assert [said.person for said in gallery.photo(folder / "a.jpg").appears] == ["Bo Day"]


def test_two_folders_may_have_the_same_sidecar_for_the_same_name(gallery, folder):
    (folder / "a.jpg.xmp").write_bytes(with_fields(None, {"caption": "Wedding"}))
    (folder / "other").mkdir()
    shutil.copy2(folder / "a.jpg.xmp", folder / "other")
    (folder / "b.jpg").rename(folder / "other" / "a.jpg")
    gallery.add(folder)
    assert [photo.fields for photo in gallery.photos()] == [{"caption": "Wedding"}] * 2


@pytest.mark.parametrize("entry", ["typed", "imported"])
def test_a_value_that_someone_repeats_no_longer_follows_its_file(gallery, folder, tmp_path, entry):
    sidecar = folder / "a.jpg.xmp"
    sidecar.write_bytes(with_fields(None, {"date": "1880", "caption": "Wedding"}))
    gallery.add(folder)
    if entry == "typed":
        gallery.edit_photo(folder / "a.jpg", fields={"date": "1880"})
    else:
        imported(gallery, tmp_path / "c.csv", "file,date\na.jpg,1880\n")
    sidecar.write_bytes(with_fields(None, {"date": "1924", "caption": "Scan batch 12"}))
    gallery.add(folder)
    assert gallery.photo(folder / "a.jpg").fields == {"date": "1880", "caption": "Scan batch 12"}


@pytest.mark.parametrize("saved_over", [True, False])
def test_the_date_of_a_print_outlasts_a_phone_copy_of_it(gallery, folder, saved_over):
    old, exif = Image.open(folder / "a.jpg").copy(), Image.Exif()
    old.save(folder / "a.jpg", xmp=with_fields(None, {"date": "1880"}))
    gallery.add(folder)
    first = gallery.photo(folder / "a.jpg").photo_id
    (folder / "a.jpg").unlink()
    exif[0x010F], exif.get_ifd(0x8769)[0x9003] = "Apple", "2024:05:06 10:00:00"
    new = folder / ("a.jpg" if saved_over else "phone.jpg")
    old.resize((1170, 600)).save(new, exif=exif)
    gallery.add(folder)
    if not saved_over:
        assert gallery.photo(new).fields == {"date": "2024-05-06"}
        gallery.link_rescan(new, first)
    assert gallery.photo(new).fields == {"date": "1880"}


@pytest.mark.parametrize("seed", range(3))
def test_old_catalogues_keep_to_their_pictures_however_the_files_are_renumbered(gallery, tmp_path, orl, seed):
    """Rows repeat each other, three catalogues date from different times, and some rows get corrected."""
    rng, folder = random.Random(seed), tmp_path / "scans"
    contents = [save(folder / f"{n}.jpg", orl[f"s{n + 1}"][0]).read_bytes() for n in range(5)]
    gallery.add(folder)
    sheets, expected = {}, {photo.photo_id: {} for photo in gallery.photos()}
    for turn in range(12):
        if (column := rng.choice(["place", "caption", "shelf"])) not in sheets:
            sheets[column] = [
                [p.path.name, f"{column} {rng.choice('AB')}", p.photo_id] for p in gallery.photos()
            ]
        elif rng.random() < 0.4:
            rng.choice(sheets[column])[1] += f" corrected {turn}"
        text = f"file,{column}\n" + "".join(f"{file},{value}\n" for file, value, _ in sheets[column])
        for (_, value, photo_id), status in zip(
            sheets[column], imported(gallery, tmp_path / f"{column}.csv", text), strict=True
        ):
            if status != "ambiguous":
                expected[photo_id][column] = value
        assert {photo.photo_id: photo.fields for photo in gallery.photos()} == expected
        for n, content in enumerate(rng.sample(contents, len(contents))):
            (folder / f"{n}.jpg").write_bytes(content)
        gallery.add(folder)


@pytest.mark.parametrize(("file", "text"), [("c.csv", SHEET), ("t.ged", TREE)], ids=["sheet", "tree"])
@pytest.mark.parametrize("history", ["not added yet", "its photo is forgotten"])
def test_a_name_that_is_another_pictures_by_now_names_nobody(gallery, folder, tmp_path, file, text, history):
    gallery.add(folder)
    if history == "its photo is forgotten":
        imported(gallery, tmp_path / file, text)
    (folder / "b.jpg").replace(folder / "a.jpg")
    if history == "its photo is forgotten":
        gallery.add(folder)
        gallery.forget(missing=True)
    imported(gallery, tmp_path / file, text)
    imported(gallery, tmp_path / f"copy of {file}", text)
    assert not any(face.person for face in gallery.list())


def test_a_path_means_the_picture_that_is_there_now_even_before_the_next_add(gallery, folder, orl):
    gallery.add(folder)
    was_b = gallery.photo(folder / "b.jpg").photo_id
    swap(folder)
    assert gallery.edit_photo(folder / "a.jpg", fields={"date": "1900"}).photo_id == was_b
    save(folder / "a.jpg", orl["s1"][3])
    with pytest.raises(NotFound, match="has changed"):
        gallery.forget(photo=folder / "a.jpg")
    with pytest.raises(WrongCall):
        gallery.export("csv", folder / "a.jpg")


def test_a_catalogue_is_known_under_a_new_name_and_with_new_captions(gallery, folder, tmp_path):
    gallery.add(folder)
    imported(gallery, tmp_path / "c.csv", "file,person\na.jpg,Ann\n")
    swap(folder)
    gallery.add(folder)
    assert imported(gallery, tmp_path / "c2.csv", "file,person,caption\na.jpg,Ann,At home\n") == ["ambiguous"]


def test_our_sidecar_keeps_what_the_photo_has_lost(gallery, folder, tmp_path):
    exiftool(folder / "a.jpg", "-Description=At home", "-Title=Ann")
    gallery.add(folder)
    gallery.name(1, "Ann")
    gallery.export("xmp")
    exiftool(folder / "a.jpg", "-XMP:all=")
    gallery.add(folder)
    gallery.export("xmp")
    assert b"dc:title" in (folder / "a.jpg.xmp").read_bytes()
    with Gallery(tmp_path / "fresh.db") as fresh:
        fresh.add(folder)
        assert fields(fresh, "caption")["a.jpg"] == "At home"


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("c.csv", "file,person\na.jpg,Ann\n"),
        ("t.ged", "0 HEAD\n0 @I1@ INDI\n1 NAME Ann\n1 OBJE\n2 FILE a.jpg\n0 TRLR\n"),
    ],
    ids=["sheet", "tree"],
)
def test_a_name_without_a_box_does_not_fall_to_whoever_is_left_after_a_crop(
    gallery, folder, tmp_path, file, text
):
    gallery.add(folder)
    Image.open(folder / "a.jpg").crop((480, 0, 780, 400)).save(folder / "a.jpg")
    gallery.add(folder)
    imported(gallery, tmp_path / file, text)
    assert shown(gallery)["a.jpg"] == [None]
    assert [said.person for said in gallery.photo(folder / "a.jpg").appears] == ["Ann"]


def test_names_that_a_rescan_left_to_its_copy_cannot_be_undone_away(gallery, folder):
    shutil.copy(folder / "a.jpg", folder / "backup.jpg")
    gallery.add(folder)
    gallery.name(1, "Ann")
    Image.open(folder / "a.jpg").resize((1170, 600)).save(folder / "a.jpg")
    gallery.add(folder)
    (copy,) = (step for step in gallery.history() if step.action == "copy")
    (folder / "backup.jpg").unlink()
    gallery.add(folder)
    gallery.link_rescan(folder / "a.jpg", 1)
    with pytest.raises(WrongCall, match="rescan"):
        gallery.undo(copy.step)
    assert len(gallery.list(["person=Ann"])) == 1


@pytest.mark.parametrize("detail_is", ["a derivative", "a rescan"])
def test_nor_does_it_fall_to_the_face_in_a_detail_with_a_file_of_its_own(
    gallery, folder, tmp_path, detail_is
):
    Image.open(folder / "a.jpg").crop((480, 0, 780, 400)).save(folder / "a.png")
    gallery.add(folder)
    if detail_is == "a rescan":
        (folder / "a.jpg").unlink()
        gallery.add(folder)
        gallery.link_rescan(folder / "a.png", folder / "a.jpg")
    assert imported(gallery, tmp_path / "c.csv", "file,person\na,Ann\n") == ["appears"]
    assert shown(gallery)["a.png"] == [None]
