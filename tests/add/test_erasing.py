from pathlib import Path

import pytest

from facefolio import WrongCall
from tests.add.collection import contents, names_by_file, put, statuses, xmp_naming

NAME = "Wilhelmina Quarrie"


@pytest.fixture
def family(album, orl):
    """She sits alone, with someone else, and with someone else in a file that is named after her."""
    put(album / NAME / "alone.jpg", orl["s1"][0], xmp=xmp_naming(NAME))
    put(album / "pair.jpg", orl["s1"][1], orl["s2"][0], xmp=xmp_naming(NAME, of=2))
    put(album / "wilhelmina_quarrie and friend.jpg", orl["s1"][2], orl["s3"][0], xmp=xmp_naming(NAME, of=2))
    put(album / "other.jpg", orl["s4"][0], xmp=xmp_naming("Bea Low"))
    return album


def own_bytes(gallery):
    file = Path(gallery.database.label)
    paths = [*file.parent.glob(f"{file.name}*"), *gallery.database.folder.rglob("*")]
    return b"".join(path.read_bytes() for path in paths if path.is_file())


def test_no_byte_of_a_forgotten_person_remains(local, family, tmp_path, orl):
    put(family / NAME / "her friends.jpg", orl["s5"][0], orl["s6"][0])
    local.add(family)
    upload = local.upload(
        f"{NAME}.jpg", put(tmp_path / "up.jpg", orl["s1"][3], xmp=xmp_naming(NAME)).read_bytes()
    )
    local.edit_person(NAME, aliases=["Minnow Q"], fields={"born": "Ecclefechan"})
    local.edit_photo(family / "pair.jpg", fields={"caption": f"{NAME} at the fair"})
    local.search(orl["s1"][3])
    for derived in ("index", "backups"):
        (local.database.own_folder(derived) / "copy").write_bytes(own_bytes(local))
    hers, rows = {face.id for face in local.list([f"person={NAME}"])}, contents(local)
    traces = [word.encode() for word in ("Wilhelmina", "wilhelmina", "uarrie", "Minnow", "Ecclefechan")]
    # Short pieces, since a long value is spread over several pages of the file.
    traces += [vector[:16] for face_id, _, vector in rows["descriptors"] if face_id in hers]
    traces += [blob[700:716] for row in rows["crops"] if row.face_id in hers for blob in (row.jpeg, row.mesh)]
    before = own_bytes(local)
    assert sum(trace in before for trace in traces) > 0.9 * len(traces)
    assert local.forget(person=NAME).faces == len(hers) == 4
    after = own_bytes(local)
    assert [trace for trace in traces if trace in after] == []
    assert not Path(upload.path).exists()
    assert (family / NAME / "alone.jpg").exists()


def test_a_later_add_brings_nobody_back_unless_asked(gallery, family, orl):
    gallery.add(family)
    gallery.forget(person=NAME)
    put(family / "pair.jpg", orl["s1"][1], orl["s2"][0], xmp=xmp_naming(NAME, of=2), comment="tagged again")
    assert statuses(gallery.add(family, again=True)) == {
        "alone.jpg": "skipped",
        "pair.jpg": "updated",
        "wilhelmina_quarrie and friend.jpg": "skipped",
        "other.jpg": "unchanged",
    }
    assert sorted(face.person or "" for face in gallery.list()) == ["", "", "Bea Low"]
    assert "uarrie" not in str(contents(gallery))
    assert gallery.check().ok
    gallery.add(family, bring_back=True)
    assert len(gallery.list([f"person={NAME}"])) == 3
    assert names_by_file(gallery)["wilhelmina_quarrie and friend.jpg"] == [NAME, None]


def test_a_photo_can_be_forgotten_after_its_file_is_gone(gallery, family):
    gallery.add(family)
    moved = (family / "pair.jpg").rename(family / "moved.jpg")
    assert gallery.forget(photo=family / "pair.jpg").faces == 2
    assert statuses(gallery.add(moved)) == {"moved.jpg": "skipped"}
    assert len(gallery.list()) == 4
    gallery.forget(photo=family / "other.jpg")
    assert [person.name for person in contents(gallery)["people"]] == [NAME]


def test_forget_shows_what_will_go_and_asks(run, local, family):
    local.add(family)
    before, forget = contents(local), ("forget", "--person", NAME, "--gallery", local.database.label)
    refused = run(*forget)
    assert refused.code == 1
    assert "alone.jpg" in refused.out
    assert "Not reached" in refused.out
    assert contents(local) == before
    assert run(*forget, "--json", input="y\n").lines[0]["faces"] == 3
    assert len(local.list()) == 3


def test_namesakes_are_never_forgotten_together(local, album, orl):
    local.add(put(album / "pair.jpg", orl["s1"][0], orl["s2"][0]))
    local.name([1, 2], "John Smith")
    local.split(2)
    with pytest.raises(WrongCall, match="John Smith"):
        local.forget(person="John Smith")
    first, second = local.list()
    local.forget(person=second.person_id)
    assert [(face.id, face.person) for face in local.list()] == [(first.id, "John Smith")]


def test_missing_photos_go_only_when_asked_and_may_come_back(gallery, family, tmp_path):
    gallery.add(family)
    away = (family / "pair.jpg").rename(tmp_path / "pair.jpg")
    gallery.add(family)
    assert gallery.forget(missing=True).photos == (family / "pair.jpg",)
    assert "pair.jpg" not in names_by_file(gallery)
    assert statuses(gallery.add(away)) == {"pair.jpg": "added"}


def test_new_tags_bring_nobody_back(gallery, family, orl):
    gallery.add(family)
    gallery.forget(person=NAME)
    put(family / NAME / "alone.jpg", orl["s1"][0], xmp=xmp_naming(NAME), comment="tagged again")
    for name in ("wilhelmina_quarrie and friend.jpg", "mailed.jpg"):
        put(family / name, orl["s1"][2], orl["s3"][0], xmp=xmp_naming(NAME, of=2), comment=name)
    added = {Path(added.path).name: (added.status, added.faces) for added in gallery.add(family)}
    assert added["alone.jpg"] == added["wilhelmina_quarrie and friend.jpg"] == ("skipped", 0)
    assert added["mailed.jpg"] == ("added", 1)
    assert "uarrie" not in str(contents(gallery))
    assert statuses(gallery.add(family / NAME, bring_back=True)) == {"alone.jpg": "added"}
    put(family / NAME / "alone.jpg", orl["s1"][0], xmp=xmp_naming(NAME), comment="and again")
    assert statuses(gallery.add(family / NAME)) == {"alone.jpg": "updated"}


def test_the_path_of_someone_with_a_longer_name_stays(local, family, orl):
    niece = put(family / f"{NAME} Low.jpg", orl["s5"][0], xmp=xmp_naming(f"{NAME} Low"))
    local.add(family)
    assert niece not in local.forget(person=NAME).erased_paths
    assert names_by_file(local)[niece.name] == [f"{NAME} Low"]


def test_a_forgotten_photo_that_is_saved_over_another_ends_that_one(run, local, family):
    local.add(family)
    local.forget(photo=family / "pair.jpg")
    (family / "pair.jpg").replace(family / "other.jpg")
    assert "Skipped since `forget`: 1" in run("add", family, "--gallery", local.database.label).out
    assert "other.jpg" not in names_by_file(local)
    assert local.check().ok


def test_names_survive_when_a_forgotten_photo_swaps_paths_with_another(local, family, tmp_path):
    local.add(family)
    local.forget(photo=family / "pair.jpg")
    (bea,) = local.list(["person=Bea Low"])
    aside = (family / "other.jpg").rename(tmp_path / "aside.jpg")
    (family / "pair.jpg").rename(family / "other.jpg")
    aside.rename(family / "pair.jpg")
    local.add(family)
    assert [(face.id, face.path.name) for face in local.list(["person=Bea Low"])] == [(bea.id, "pair.jpg")]
