"""Regions that were made for another picture name the right face, or none."""

from dataclasses import replace

import pytest
from PIL import Image, ImageOps

from facefolio import Gallery
from facefolio.pictures.regions import Region
from facefolio.pictures.xmp import read_regions
from facefolio.pictures.xmp_writing import with_regions
from tests.records.collection import picture, save

NAMES = {"a.jpg": ["Ann", "Bea", "Cy"], "b.jpg": ["Di", "Ed", "Fay"]}


def shown(gallery):
    return {
        photo.path.name: [face.person for face in sorted(photo.faces, key=lambda face: face.box.x)]
        for photo in gallery.photos(["missing=no"])
    }


def in_sidecars(folder):
    return {
        sidecar.stem: [r.name for r in sorted(read_regions(sidecar.read_bytes(), 1), key=lambda r: r.x)]
        for sidecar in folder.glob("*.xmp")
    }


def tag(photo, names):
    """As another program would: with the size that they apply to, and no word of the picture."""
    size = Image.open(photo).size
    regions = [Region.from_box(name, (45 + 240 * at, 60, 155, 170), size) for at, name in enumerate(names)]
    photo.with_name(f"{photo.name}.xmp").write_bytes(with_regions(None, regions, size, 1))


def swap(folder):
    (folder / "a.jpg").rename(folder / "spare")
    (folder / "b.jpg").rename(folder / "a.jpg")
    (folder / "spare").rename(folder / "b.jpg")
    return {"a.jpg": NAMES["b.jpg"], "b.jpg": NAMES["a.jpg"]}


def mirror(folder):
    ImageOps.mirror(Image.open(folder / "a.jpg")).save(folder / "a.jpg")
    return NAMES | {"a.jpg": ["Cy", "Bea", "Ann"]}


def crop(folder):
    Image.open(folder / "a.jpg").crop((240, 0, 780, 400)).save(folder / "a.jpg")
    return NAMES | {"a.jpg": ["Bea", "Cy"]}


def crop_to_the_same_shape(folder):
    Image.open(folder / "a.jpg").crop((240, 0, 780, 277)).save(folder / "a.jpg")
    return NAMES | {"a.jpg": ["Bea", "Cy"]}


def mirror_by_its_tag(folder):
    exif = Image.Exif()
    exif[0x0112] = 2
    with Image.open(folder / "a.jpg") as image:
        image.load()
        image.save(folder / "a.jpg", exif=exif, quality="keep")
    return NAMES | {"a.jpg": ["Cy", "Bea", "Ann"]}


@pytest.fixture
def folder(tmp_path, orl):
    for at, file in enumerate(NAMES):
        save(tmp_path / "photos" / file, *(orl[f"s{3 * at + n}"][0] for n in (1, 2, 3)))
    return tmp_path / "photos"


def named_and_exported(gallery, folder):
    gallery.add(folder)
    for photo in gallery.photos():
        for face, name in zip(
            sorted(photo.faces, key=lambda face: face.box.x), NAMES[photo.path.name], strict=True
        ):
            gallery.name(face.id, name)
    gallery.export("xmp")


@pytest.mark.parametrize("change", [swap, mirror, mirror_by_its_tag, crop, crop_to_the_same_shape])
@pytest.mark.parametrize("writer", ["facefolio", "another program"])
def test_sidecars_stay_behind_and_the_next_export_puts_them_right(tmp_path, folder, change, writer):
    with Gallery(tmp_path / "g.db") as gallery:
        if writer == "facefolio":
            named_and_exported(gallery, folder)
        else:
            for file, names in NAMES.items():
                tag(folder / file, names)
            gallery.add(folder)
        expected = change(folder)
        gallery.add(folder)
        assert (shown(gallery), gallery.conflicts()) == (expected, [])
        assert not any(photo.appears for photo in gallery.photos())
        gallery.export("xmp")
        assert in_sidecars(folder) == (NAMES if change is mirror_by_its_tag else expected)  # As stored.
    with Gallery(tmp_path / "fresh.db") as fresh:
        fresh.add(folder)
        assert shown(fresh) == expected


@pytest.mark.parametrize(
    ("writer", "change"),
    [("facefolio", swap), ("facefolio", mirror), ("other", crop), ("other", crop_to_the_same_shape)],
)
def test_a_gallery_that_never_saw_the_earlier_picture_asks(tmp_path, folder, writer, change):
    if writer == "facefolio":
        with Gallery(tmp_path / "g.db") as gallery:
            named_and_exported(gallery, folder)
    else:
        tag(folder / "a.jpg", NAMES["a.jpg"])
    count = len(change(folder)["a.jpg"])
    with Gallery(tmp_path / "fresh.db") as fresh:
        fresh.add(folder / "a.jpg")
        assert (shown(fresh), fresh.people()) == ({"a.jpg": [None] * count}, [])
        assert fresh.conflicts()
        before = (folder / "a.jpg.xmp").read_bytes()
        fresh.export("xmp")
        assert (folder / "a.jpg.xmp").read_bytes() == before


@pytest.mark.parametrize("change", [swap, mirror])
def test_regions_that_were_not_yet_read_when_the_picture_changed_name_no_stranger(tmp_path, folder, change):
    with Gallery(tmp_path / "g.db") as gallery:
        gallery.add(folder)
        tag(folder / "a.jpg", NAMES["a.jpg"])
        change(folder)
        gallery.add(folder)
        assert (gallery.people(), len(gallery.conflicts())) == ([], 3)


def test_regions_in_the_photo_follow_a_mirroring_that_the_gallerys_names_bear_out(tmp_path, folder):
    with Gallery(tmp_path / "g.db") as gallery:
        named_and_exported(gallery, folder)
        size, regions = (
            Image.open(folder / "a.jpg").size,
            read_regions((folder / "a.jpg.xmp").read_bytes(), 1),
        )
        packet = with_regions(None, [replace(region, picture=()) for region in regions], size, 1)
        (folder / "a.jpg.xmp").unlink()
        ImageOps.mirror(Image.open(folder / "a.jpg")).save(folder / "a.jpg", xmp=packet)
        gallery.add(folder)
        assert (shown(gallery)["a.jpg"], gallery.conflicts()) == (["Cy", "Bea", "Ann"], [])


@pytest.mark.parametrize("fate", ["taken off", "moved"])
def test_a_forgotten_name_leaves_a_sidecar_whatever_became_of_the_face_or_the_file(tmp_path, orl, fate):
    photo = save(tmp_path / "photos" / "a.jpg", orl["s1"][0])
    with Gallery(tmp_path / "g.db") as gallery:
        gallery.add(photo.parent)
        gallery.name(1, "Ann Lee")
        gallery.export("xmp")
        if fate == "taken off":
            gallery.unname(1)
        gallery.forget(person="Ann Lee")
        for file in list(photo.parent.iterdir()) if fate == "moved" else ():
            file.rename(file.with_name(f"b{file.name}"))
        gallery.add(photo.parent)
        gallery.export("xmp")
        assert (gallery.people(), list(in_sidecars(photo.parent).values())) == ([], [[]])


def test_another_programs_regions_still_fit_a_resized_photo(tmp_path, folder):
    tag(folder / "a.jpg", NAMES["a.jpg"])
    Image.open(folder / "a.jpg").resize((585, 300)).save(folder / "a.jpg")
    with Gallery(tmp_path / "g.db") as gallery:
        gallery.add(folder / "a.jpg")
        assert shown(gallery) == {"a.jpg": NAMES["a.jpg"]}


def test_a_sheet_from_before_a_mirroring_names_the_right_faces(tmp_path, folder):
    with Gallery(tmp_path / "g.db") as gallery:
        named_and_exported(gallery, folder)
        sheet = gallery.export("csv", tmp_path)[0].path
        for _ in range(6):
            gallery.undo()
        expected = mirror(folder)
        gallery.add(folder, names="none")
        gallery.import_file(sheet)
        assert shown(gallery) == expected


@pytest.mark.parametrize("alone", [True, False])
def test_a_forgotten_face_stays_away_from_a_resized_photo_and_leaves_its_sidecar(tmp_path, orl, alone):
    portraits = [orl["s1"][0], orl["s2"][0]][: 1 if alone else 2]
    photo = save(tmp_path / "photos" / "a.jpg", *portraits)
    with Gallery(tmp_path / "g.db") as gallery:
        gallery.add(photo.parent)
        for face, name in zip(
            sorted(gallery.list(), key=lambda face: face.box.x), ("Ann Lee", "Bo Day"), strict=False
        ):
            gallery.name(face.id, name)
        gallery.export("xmp")
        gallery.forget(person="Ann Lee")
        whole = picture(*portraits)
        whole.resize((whole.width * 3 // 4, whole.height * 3 // 4)).save(photo)
        gallery.add(photo.parent)
        stays = [] if alone else ["Bo Day"]
        assert ([face.person for face in gallery.list()], [p.person for p in gallery.people()]) == (
            stays,
            stays,
        )
        gallery.export("xmp")
        assert in_sidecars(photo.parent) == {"a.jpg": stays}
