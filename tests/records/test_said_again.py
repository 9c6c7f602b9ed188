"""A sidecar, catalogue or tree that is read again after the files have changed keeps to its picture."""

import shutil

import pytest
from PIL import Image

from facefolio import Gallery
from facefolio.pictures.xmp import read_packet, with_fields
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
