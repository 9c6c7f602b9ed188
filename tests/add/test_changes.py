"""A collection that changes between one `add` and the next."""

import shutil

import pytest
from PIL import Image, ImageEnhance, ImageFilter

from facefolio import BadInput
from tests.add.collection import contents, fill, names_by_file, put, row_of, statuses, xmp_naming


def name_all(gallery, *names):
    for face, name in zip(
        sorted(gallery.list(), key=lambda face: (face.path, face.box.x)), names, strict=True
    ):
        gallery.name(face.id, name)


def nudge(gallery, face_id):
    points = gallery.face(face_id).points + 1.5
    gallery.set_points(face_id, points)
    return points


def test_names_and_points_follow_a_collection_to_another_disk(gallery, album, tmp_path, orl):
    put(album / "box" / "a.png", orl["s1"][0])
    gallery.add(album)
    name_all(gallery, "Ann")
    points = nudge(gallery, 1)
    disk = album.rename(tmp_path / "other disk")
    (disk / "box").rename(disk / "crate")
    assert statuses(gallery.add(disk)) == {"a.png": "moved"}
    assert [(face.id, face.path, face.person) for face in gallery.list()] == [
        (1, disk / "crate" / "a.png", "Ann")
    ]
    assert gallery.face(1).points == pytest.approx(points, abs=0.01)
    assert not gallery.check().notes


def test_a_copy_is_one_hit_and_stands_in_for_a_deleted_original(gallery, album, orl):
    original = put(album / "a.png", orl["s1"][0])
    shutil.copy(original, album / "b.png")
    assert statuses(gallery.add(album)) == {"a.png": "added", "b.png": "duplicate"}
    assert len(gallery.search(orl["s1"][1], by="face")[0].candidates) == 1
    original.unlink()
    gallery.add(album)
    assert names_by_file(gallery) == {"b.png": [None]}


def test_another_picture_at_a_path_inherits_nothing_and_the_old_one_keeps_everything(gallery, album, orl):
    photo = put(album / "a.png", orl["s1"][0])
    gallery.add(album)
    name_all(gallery, "Ann")
    gallery.edit_photo(photo, fields={"caption": "At the seaside"})
    put(photo, orl["s2"][0])
    assert statuses(gallery.add(album)) == {"a.png": "updated"}
    assert [(face.path, face.missing, face.person, face.profile) for face in gallery.list()] == [
        (photo, True, "Ann", {"caption": "At the seaside"}),
        (photo, False, None, {}),
    ]
    assert (gallery.photo(photo).photo_id, [p.photo_id for p in gallery.photos(["missing=yes"])]) == (2, [1])
    assert gallery.export("xmp") == []
    assert gallery.forget(missing=True).faces == 1
    assert [face.missing for face in gallery.list()] == [False]


RETOUCHES = {
    "brightened": lambda image: ImageEnhance.Brightness(image).enhance(1.3),
    "softened": lambda image: image.filter(ImageFilter.GaussianBlur(1)),
    "cropped and enlarged": lambda image: image.crop((20, 30, 320, 190)).resize((600, 320)),
    "turned": lambda image: image.transpose(Image.Transpose.ROTATE_180),
}


@pytest.mark.parametrize("pack", ["hub", "base"])
@pytest.mark.parametrize("retouch", RETOUCHES)
def test_a_retouched_photo_keeps_the_faces_that_are_still_there(
    local, album, orl, retouch, pack, monkeypatch
):
    monkeypatch.setenv("FACEFOLIO_PACK", pack)
    photo = put(album / "a.png", orl["s1"][0], orl["s2"][0])
    local.add(album)
    name_all(local, "Ann", "Bea")
    (ann,) = local.list(["person=Ann"])
    RETOUCHES[retouch](row_of(orl["s1"][0], orl["s3"][0])).save(photo)
    assert statuses(local.add(album)) == {"a.png": "updated"}
    revised = local.photo(photo)
    assert {face.person: face.id == ann.id for face in revised.faces} == {"Ann": True, None: False}
    assert [(face.person, face.missing) for face in revised.former_faces] == [("Bea", True)]


def test_entered_points_move_with_a_cropped_photo(gallery, album, orl):
    photo = put(album / "a.png", orl["s1"][0])
    gallery.add(album)
    points = nudge(gallery, 1)
    row_of(orl["s1"][0]).crop((20, 30, 160, 200)).save(photo)
    gallery.add(album)
    assert gallery.face(1).entered
    assert gallery.face(1).points == pytest.approx(points - (20, 30), abs=1.5)


def test_a_retouched_copy_takes_the_names_and_the_original_keeps_them(gallery, album, orl):
    original = put(album / "a.png", orl["s1"][0])
    shutil.copy(original, album / "b.png")
    gallery.add(album)
    name_all(gallery, "Ann")
    gallery.edit_photo(original, fields={"place": "Leeds"})
    RETOUCHES["brightened"](Image.open(original)).save(album / "b.png")
    gallery.add(album)
    assert names_by_file(gallery) == {"a.png": ["Ann"], "b.png": ["Ann"]}
    assert [face.profile for face in gallery.list()] == [{"place": "Leeds"}] * 2


@pytest.mark.parametrize("name", ["a.jpg", "renamed.jpg"])
def test_a_retagged_photo_keeps_its_decisions(gallery, album, orl, name):
    photo = put(album / "a.jpg", orl["s1"][0], orl["s2"][0], orl["s3"][0])
    gallery.add(album)
    _, second, third = sorted(gallery.list(), key=lambda face: face.box.x)
    gallery.name(second.id, "Bea")
    gallery.remove_face(third.id)
    photo.unlink()
    put(album / name, orl["s1"][0], orl["s2"][0], orl["s3"][0], xmp=xmp_naming("Ann", of=3))
    assert statuses(gallery.add(album)) == {name: "updated"}
    assert names_by_file(gallery) == {name: ["Ann", "Bea"]}


def test_names_follow_their_pictures_when_files_are_renumbered_or_swapped(gallery, album, orl):
    one, two = put(album / "1.png", orl["s1"][0]), put(album / "2.png", orl["s2"][0])
    gallery.add(album)
    name_all(gallery, "Ann", "Bea")
    three = two.rename(album / "3.png")
    one.rename(two)
    put(one, orl["s3"][0])
    gallery.add(album)
    assert names_by_file(gallery) == {"1.png": [None], "2.png": ["Ann"], "3.png": ["Bea"]}
    spare = two.rename(album / "spare")
    three.rename(two)
    spare.rename(three)
    assert statuses(gallery.add(album)) == {"1.png": "unchanged", "2.png": "moved", "3.png": "moved"}
    assert names_by_file(gallery) == {"1.png": [None], "2.png": ["Bea"], "3.png": ["Ann"]}
    assert gallery.check().ok


def test_a_photo_that_was_damaged_keeps_its_faces(local, album, orl):
    photo = put(album / "a.png", orl["s1"][0])
    local.add(album)
    before = contents(local)
    photo.write_bytes(photo.read_bytes()[:2000])
    assert statuses(local.add(album)) == {"a.png": "failed"}
    assert contents(local) == before


def test_an_unplugged_disk_deletes_nothing(gallery, album, tmp_path, orl, caplog):
    put(album / "a.png", orl["s1"][0])
    gallery.add(album)
    name_all(gallery, "Ann")
    before = contents(gallery)
    away = album.rename(tmp_path / "away")
    assert statuses(gallery.add(album)) == {"album": "failed"}
    album.mkdir()  # An empty mount point.
    assert gallery.add(album) == []
    assert "no longer found: 1" in caplog.text
    (candidate,) = gallery.search(orl["s1"][1])[0].candidates
    assert (candidate.person, gallery.thumbnail(candidate.id)[:2]) == ("Ann", b"\xff\xd8")
    with pytest.raises(BadInput, match="missing"):
        gallery.picture(candidate.photo_id)
    assert gallery.check().ok
    away.replace(album)
    assert statuses(gallery.add(album)) == {"a.png": "unchanged"}
    assert contents(gallery) == before


def test_a_disk_unplugged_in_the_middle_of_a_run_loses_nothing(local, album, tmp_path, orl):
    fill(album, orl, 8)

    def unplug(task, done, total):
        if (task, done) == ("Reading photos", 2):
            album.rename(tmp_path / "away")

    statuses = [added.status for added in local.add(album, progress=unplug)]
    read = statuses.index("failed")  # Some were read ahead.
    assert read >= 2 and statuses == ["added"] * read + ["failed"] * (8 - read)
    (tmp_path / "away").rename(album)
    assert [added.status for added in local.add(album)] == ["unchanged"] * read + ["added"] * (8 - read)


def test_an_edited_copy_that_is_saved_over_its_original_takes_the_names(gallery, album, orl):
    original = put(album / "a.png", orl["s1"][0])
    RETOUCHES["softened"](Image.open(original)).save(album / "edit.png")
    gallery.add(album)
    gallery.name(1, "Ann")
    (album / "edit.png").replace(original)
    gallery.add(album)
    assert names_by_file(gallery) == {"a.png": ["Ann"]}
