"""The saved copies of columns must give what the database gives, whatever was changed since."""

import random
import shutil
from contextlib import suppress

import pytest

from facefolio import Gallery, WrongCall
from facefolio.gallery.db import tables
from facefolio.gallery.search import snapshot
from facefolio.gallery.search.index import columns

FILTERS = [
    ["date=1880..1899"],
    ["date="],
    ["person="],
    ["studio!=Hill", "date<1900", "person!="],
]


@pytest.fixture(autouse=True)
def _saving_small_galleries_too(monkeypatch):
    monkeypatch.setattr(snapshot, "EXACT_UP_TO", 0)


def found(gallery, **options):
    return [(face.id, face.score) for face in gallery.search(by="face", top=99, **options)[0].candidates]


def assert_filters_agree(gallery):
    for where in FILTERS:
        by_tables = sorted(face.id for face in gallery.list(where, sort="path"))
        assert [face_id for face_id, _ in found(gallery, where=where)] == by_tables
        after = next(iter(by_tables), None)
        assert [face.id for face in gallery.list(where, limit=2, after=after)] == by_tables[1:3]


def test_filters_follow_edits_removals_undo_and_redo(location, sitters, monkeypatch):
    monkeypatch.setattr(columns, "MOST_LISTED", 2)  # So that they are also read anew on the way.
    chance, photos = random.Random(0), [photo for some in sitters.values() for photo in some[:1]]
    with Gallery(location) as gallery:
        gallery.add(photos[:8], names="folder", jobs=1)
        gallery.edit_photo(8, fields={"studio": "Hill"})
        gallery.edit_photo(1, fields={"studio": "Hill"})
        gallery.edit_photos([2, 3, 4], fields={"studio": "Dale", "date": "1885"})

        def edit():
            values = {"date": ["1885", "c. 1890", "1920", None], "studio": ["Hill", "Dale"]}
            name = chance.choice(list(values))
            gallery.edit_photo(chance.randint(1, 7), fields={name: chance.choice(values[name])})

        def add():
            gallery.add([photo := photos.pop()], jobs=1)
            gallery.edit_photo(photo, fields={"date": "1885"})

        def remove():
            gallery.remove_face(chance.choice(gallery.list()).id)

        def name():
            gallery.name(chance.choice(gallery.list(["person="])).id, "Ada")

        def unname():
            gallery.unname(chance.choice(gallery.list(["person!="])).id)

        undo, redo = gallery.undo, gallery.redo
        changes = edit, undo, undo, redo, edit, add, remove, undo, edit, remove, edit, edit, undo, add
        for change in *changes, unname, undo, redo, name, undo, unname, edit:
            assert_filters_agree(gallery)
            with suppress(WrongCall):
                change()
        with Gallery(location) as newly_opened:
            assert_filters_agree(newly_opened)


def test_a_value_is_still_found_once_a_photo_that_had_it_is_gone(gallery):
    gallery.edit_photos([2, 3, 4], fields={"studio": "Hill", "date": "1885"})
    assert_filters_agree(gallery)
    with gallery.database.writing() as connection:
        connection.execute(tables.photos.delete().filter_by(id=4))
    assert_filters_agree(gallery)


def test_a_description_follows_corrected_points_and_removed_faces(gallery, tmp_path):
    before = found(gallery, describe="wide mouth")
    gallery.remove_face(before[1][0])
    gallery.set_traits(before[-1][0], {"chin": "pointed"})
    gallery.set_points(before[0][0], gallery.face(before[0][0]).points * 0.5 + 5)
    words = "wide mouth, pointed chin"
    with Gallery(shutil.copyfile(gallery.location, tmp_path / "bare.db")) as bare:
        expected = found(bare, describe=words)
    with Gallery(gallery.location) as newly_opened:
        assert found(gallery, describe=words) == found(newly_opened, describe=words) == expected


def test_a_gallery_restored_from_a_backup_does_not_use_later_columns(gallery, tmp_path):
    gallery.edit_photo(1, fields={"studio": "Dale"})
    shutil.copyfile(gallery.location, tmp_path / "backup.db")
    gallery.edit_photos([2, 3], fields={"studio": "Hill"})
    assert_filters_agree(gallery)
    gallery.close()
    with Gallery(shutil.copyfile(tmp_path / "backup.db", gallery.location)) as restored:
        restored.edit_photos([4, 5], fields={"studio": "Hill"})
        assert_filters_agree(restored)
