"""A photo is a picture, and not a path or a string of bytes."""

import shutil

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageOps
from skimage.data import coffee, rocket

from facefolio import WrongCall, find_faces
from tests.add.collection import names_by_file, put, row_of, statuses
from tests.records.collection import rows_of

ON_A_CUP = np.array(
    [(260, 100), (285, 100), (315, 100), (340, 100), (300, 135), (278, 160), (322, 160)], float
)


def from_the_left(faces):
    return sorted(faces, key=lambda face: face.box.x)


def records(gallery):
    """For each photo its file, whether that is missing, its caption, and its names from the left."""
    return sorted(
        (p.path.name, p.missing, p.fields.get("caption"), [face.person for face in from_the_left(p.faces)])
        for p in gallery.photos()
    )


def label(gallery, path, *names):
    gallery.edit_photo(path, fields={"caption": " and ".join(names) or "A cup"})
    for face, name in zip(from_the_left(gallery.photo(path).faces), names, strict=True):
        gallery.name(face.id, name)


def test_an_inbox_is_filed_and_used_again(gallery, tmp_path, orl):
    first = put(tmp_path / "inbox" / "1.jpg", orl["s1"][0])
    gallery.add(first.parent)
    label(gallery, first, "Ann")
    (tmp_path / "filed").mkdir()
    first.rename(tmp_path / "filed" / "ann.jpg")
    put(first, orl["s2"][0])
    gallery.add(first.parent)
    assert statuses(gallery.add(tmp_path / "filed")) == {"ann.jpg": "moved"}
    assert records(gallery) == [("1.jpg", False, None, [None]), ("ann.jpg", False, "Ann", ["Ann"])]


def test_two_disks_take_turns_at_one_mount_point(gallery, tmp_path, orl):
    mount, disks = tmp_path / "mount", {"Ann": "s1", "Bea": "s2"}
    for name, person in disks.items():
        gallery.add(photo := put(mount / "1.jpg", orl[person][0]))
        label(gallery, photo, name)
        mount.rename(tmp_path / name)
    for name in [*disks] * 2:
        (tmp_path / name).rename(mount)
        gallery.add(mount)
        assert {face.person: face.missing for face in gallery.list()} == {
            other: other != name for other in disks
        }
        mount.rename(tmp_path / name)
    assert gallery.check().ok


def test_files_are_renumbered_and_retagged_at_once(gallery, album, orl):
    names = {1: "Ann", 2: "Bea", 3: "Cy"}
    gallery.add([put(album / f"{n}.jpg", orl[f"s{n}"][0], comment="aaa") for n in names])
    for n, name in names.items():
        label(gallery, album / f"{n}.jpg", name)
    for n in names:
        put(album / f"{n + 1}.jpg", orl[f"s{n}"][0], comment="bbb")  # The size stays the same.
    put(album / "1.jpg", orl["s4"][0])
    gallery.add(album)
    shifted = [(f"{n + 1}.jpg", False, name, [name]) for n, name in names.items()]
    assert records(gallery) == [("1.jpg", False, None, [None]), *shifted]


def blurred_and_small(image):
    return image.resize((image.width // 2, image.height // 2)).filter(ImageFilter.GaussianBlur(1))


def scratched(image):
    image = image.copy()
    ImageDraw.Draw(image).line([(0, 60), (image.width, 140)], 255)
    return image


def same(image):
    return image


# The picture before and after, and where a point of the one lies in the other.
EDITS = {
    "a negative made positive": (ImageOps.invert, same, same),
    "a good scan over a poor one": (blurred_and_small, same, lambda p: 2 * p + 0.5),
    "strong levels": (same, lambda image: ImageOps.autocontrast(image, 15), same),
    "a scratch repaired": (scratched, same, same),
    "a trim": (same, lambda image: image.crop((8, 5, 312, 195)), lambda p: p - (8, 5)),
    "a mirror": (same, ImageOps.mirror, lambda p: p[[3, 2, 1, 0, 4, 6, 5]] * (-1, 1) + (319, 0)),
    "a quarter turn": (
        same,
        lambda image: image.rotate(90, expand=True),
        lambda p: p[:, ::-1] * (1, -1) + (0, 319),
    ),
}


@pytest.mark.parametrize("edit", EDITS)
def test_a_file_is_saved_over(local, album, orl, edit):
    before, after, moved = EDITS[edit]
    picture, photo = row_of(orl["s1"][0], orl["s2"][0]), album / "a.png"
    before(picture).save(photo)
    local.add(album)
    if not local.list():  # Not every negative shows its faces.
        plain = find_faces(np.asarray(picture))
        for face in plain:
            local.mark_face(photo, list(face.points.values()))
    label(local, photo, "Ann", "Bea")
    ann, bea = from_the_left(local.list())
    local.set_points(ann.id, points := local.face(ann.id).points + 1)
    after(picture).save(photo)
    assert statuses(local.add(album)) == {"a.png": "updated"}
    assert {face.id: face.person for face in local.photo(photo).faces} == {ann.id: "Ann", bea.id: "Bea"}
    assert [each.fields for each in local.photos()] == [{"caption": "Ann and Bea"}]
    assert local.face(ann.id).points == pytest.approx(moved(points), abs=1.5)
    x, y, w, h = local.records([ann.id])[0].box
    assert (abs(moved(points).mean(axis=0) - (x + w / 2, y + h / 2)) < w / 3).all()
    assert local.undo().action == "points"
    local.redo()
    assert local.face(ann.id).points == pytest.approx(moved(points), abs=1.5)


def test_a_marked_face_moves_with_a_trim_and_its_step_can_still_be_undone(gallery, album):
    Image.fromarray(coffee()).save(photo := album / "cup.jpg")
    gallery.add(album)
    face = gallery.mark_face(photo, ON_A_CUP)
    Image.fromarray(coffee()).crop((15, 10, 585, 390)).save(photo)
    gallery.add(album)
    assert gallery.face(face).points == pytest.approx(ON_A_CUP - (15, 10), abs=1)
    gallery.undo()
    ImageOps.mirror(Image.open(photo)).save(photo)
    assert [added.faces for added in gallery.add(album)] == [0]
    gallery.redo()
    mirrored = (ON_A_CUP - (15, 10))[[3, 2, 1, 0, 4, 6, 5]] * (-1, 1) + (569, 0)
    assert gallery.face(face).points == pytest.approx(mirrored, abs=1)


def test_a_removed_face_stays_away_from_a_brightened_and_cropped_photo(local, album, orl):
    photo = put(album / "a.png", orl["s1"][0], orl["s2"][0])
    local.add(album)
    false, true = from_the_left(local.list())
    local.remove_face(false.id)
    ImageEnhance.Brightness(Image.open(photo)).enhance(1.4).crop((20, 20, 320, 200)).save(photo)
    local.add(album)
    assert [face.id for face in local.list()] == [true.id]
    local.undo()
    assert local.records([false.id])[0].box.x == pytest.approx(false.box.x - 20, abs=1)


def test_a_photo_without_a_face_keeps_its_records_and_passes_them_to_no_other(local, album, orl):
    scene = Image.fromarray(rocket())
    scene.paste(Image.open(orl["s1"][0]).resize((37, 45)), (150, 250))
    scene.resize((128, 85)).save(better := album / "better.png")
    Image.fromarray(coffee()).save(other := album / "other.png")
    assert [added.faces for added in local.add(album)] == [0, 0]
    for photo in (better, other):
        label(local, photo)
    scene.save(better)
    Image.fromarray(rocket()[:, :300]).save(other)
    local.add(album)
    assert sorted(records(local), key=str) == [
        ("better.png", False, "A cup", [None]),
        ("other.png", False, None, []),
        ("other.png", True, "A cup", []),
    ]


def test_another_sitter_before_the_same_backdrop_is_another_photo(local, album, orl):
    for number, person in enumerate(("s1", "s2", "s3", "s4")):
        scene = Image.fromarray(rocket())
        scene.paste(Image.open(orl[person][0]), (100, 200))
        scene.save(photo := album / "1.jpg")
        local.add(album)
        assert [(face.person, face.profile) for face in local.photo(photo).faces] == [(None, {})]
        label(local, photo, f"Sitter {number}")


def test_someone_who_is_cropped_out_keeps_their_name_and_returns_with_the_original(gallery, album, orl):
    photo = put(album / "a.png", orl["s1"][0], orl["s2"][0], orl["s3"][0])
    gallery.add(album)
    label(gallery, photo, "Ann", "Bea", "Cy")
    original, before = photo.read_bytes(), gallery.photos()
    Image.open(photo).crop((160, 0, 480, 200)).save(photo)
    assert "no longer in it" in gallery.add(album)[0].reason
    assert (names_by_file(gallery), gallery.list(["person=Ann"])[0].missing) == (
        {"a.png": ["Bea", "Cy"]},
        True,
    )
    photo.write_bytes(original)
    gallery.add(album)
    assert gallery.photos() == before


def test_the_original_turns_up_elsewhere_after_its_file_was_edited(local, album, tmp_path, orl):
    photo = put(album / "a.png", orl["s1"][0], orl["s2"][0])
    local.add(album)
    label(local, photo, "Ann", "Bea")
    original = shutil.copy(photo, tmp_path)
    Image.open(photo).crop((150, 0, 320, 200)).save(photo)
    local.add(album)
    shutil.copy(original, album / "backup.png")
    local.add(album)
    assert records(local) == [
        ("a.png", False, "Ann and Bea", ["Bea"]),
        ("backup.png", False, "Ann and Bea", ["Ann", "Bea"]),
    ]
    assert [photo.copies for photo in local.photos()] == [(2,), (1,)]


def test_a_page_is_put_in_front(local, album, orl):
    pages = [row_of(orl[person][0]) for person in ("s3", "s1", "s2")]
    pages[1].save(book := album / "book.tif", save_all=True, append_images=pages[2:])
    local.add(album)
    for face, name in zip(local.list(), ("Ann", "Bea"), strict=True):
        local.name(face.id, name)
    pages[0].save(book, save_all=True, append_images=pages[1:])
    local.add(album)
    assert {face.page: face.person for face in local.list()} == {1: None, 2: "Ann", 3: "Bea"}


@pytest.mark.parametrize("edge", [60, 85, 95])
def test_a_face_that_a_crop_cuts_through_is_still_one_face_when_the_crop_is_taken_back(
    local, album, orl, edge
):
    photo = put(album / "a.png", orl["s1"][0], orl["s2"][0], orl["s3"][0])
    local.add(album)
    label(local, photo, "Ann", "Bea", "Cy")
    original, before = photo.read_bytes(), records(local)
    Image.open(photo).crop((edge, 0, 480, 200)).save(photo)
    local.add(album)
    photo.write_bytes(original)
    local.add(album)
    assert (records(local), len(local.list())) == (before, 3)


def test_the_back_of_another_card_from_the_same_studio_inherits_nothing(local, album):
    for inscription in ("Ann Lee, 1880", "Robert Stone, Ohio"):
        back = Image.new("L", (640, 1000), 215)
        draw = ImageDraw.Draw(back)
        draw.ellipse((120, 350, 520, 650), outline=0, width=6)
        draw.text((170, 450), "J. BRADY\nPhotographer", fill=0, font_size=50)
        draw.text((80, 100), inscription, fill=70, font_size=34)
        back.save(photo := album / "back.jpg")
        local.add(album)
        assert local.photo(photo).fields == {}
        local.edit_photo(photo, fields={"caption": inscription})
    back.crop((10, 20, 620, 990)).resize((900, 1431)).save(photo)
    local.add(album)
    assert local.photo(photo).fields == {"caption": inscription}


def test_a_forgotten_face_stays_away_from_a_page_that_is_moved_dropped_and_put_back(local, album, orl):
    pages, book = [row_of(orl[person][0]) for person in ("s1", "s2")], album / "book.tif"
    for order in ([0, 1], [1, 0], [0], [1, 0]):
        first, *rest = (pages[at] for at in order)
        first.save(book, save_all=True, append_images=rest)
        local.add(album)
        if order == [0, 1]:
            local.name(2, "Ann Lee")
            local.forget(person="Ann Lee")
        assert [(face.id, face.page) for face in local.list()] == [(1, order.index(0) + 1)]


def test_a_rescan_that_shows_someone_else_takes_no_name(local, album, orl, caplog):
    local.add(old := put(album / "old.png", orl["s1"][0]))
    label(local, old, "Ann")
    old.unlink()
    local.add([album, new := put(album / "new.png", orl["s2"][0])])
    assert [face.person for face in local.link_rescan(new, of=old).faces] == [None]
    assert "do not register" in caplog.text


def test_exiftools_backup_is_left_out(local, album, orl):
    photo = put(album / "p.jpg", orl["s1"][0])
    local.add(album)
    photo.rename(album / "p.jpg_original")
    put(photo, orl["s1"][0], comment="tagged")
    assert statuses(local.add(album)) == {"p.jpg": "updated", "p.jpg_original": "skipped"}
    assert [(face.id, face.photo_id, face.path) for face in local.list()] == [(1, 1, photo)]


@pytest.mark.parametrize("registers", [True, False])
def test_a_person_says_that_a_photo_is_a_rescan_of_a_missing_one(gallery, album, orl, registers):
    old = put(album / "old.png", orl["s1"][0], orl["s2"][0], orl["s3"][0])
    gallery.add(album)
    label(gallery, old, "Ann", "Bea", "Cy")
    new = album / "new.png"
    if registers:
        ImageOps.mirror(Image.open(old).crop((0, 0, 320, 200))).resize((480, 300)).save(new)
    else:
        put(new, orl["s2"][0], orl["s1"][0])
    gallery.add(album)
    with pytest.raises(WrongCall, match="missing"):
        gallery.link_rescan(new, of=old)
    old.unlink()
    gallery.add(album)
    before = gallery.photos()
    rescan = gallery.link_rescan(new, of=old)
    assert records(gallery) == [("new.png", False, "Ann and Bea and Cy", ["Bea", "Ann"])]
    assert ([face.person for face in rescan.former_faces], gallery.check().ok) == (["Cy"], True)
    assert gallery.undo().action == "rescan"
    assert (gallery.photos(), gallery.check().ok) == (before, True)
    gallery.redo()
    gallery.forget(photo=new)
    assert not any(
        rows for name, rows in rows_of(gallery).items() if name in ("changes", "thumbnails", "faces")
    )
