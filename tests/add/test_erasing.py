import base64
import io
import os
import re
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from facefolio import WrongCall
from tests.add.collection import contents, names_by_file, put, running, statuses, xmp_naming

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
    (family / "wilhelmina_quarrie and friend.jpg").rename(family / "friend.jpg")  # A path that stays is kept.
    local.add(family)
    upload = local.upload(
        f"{NAME}.jpg", put(tmp_path / "up.jpg", orl["s1"][3], xmp=xmp_naming(NAME)).read_bytes()
    )
    local.edit_person(NAME, aliases=["Minnow Q"], fields={"born": "Ecclefechan"})
    local.edit_photo(family / "pair.jpg", fields={"caption": f"{NAME} at the fair"})
    local.export("xmp")
    removed = local.list(["file=friend", f"person={NAME}"])[0].id
    local.search(orl["s1"][3])
    for derived in ("index", "backups"):
        (local.database.own_folder(derived) / "copy").write_bytes(own_bytes(local))
    hers, rows = {face.id for face in local.list([f"person={NAME}"])}, contents(local)
    traces = [word.encode() for word in ("Wilhelmina", "wilhelmina", "uarrie", "Minnow", "Ecclefechan")]
    # Short pieces, since a long value is spread over several pages of the file.
    traces += [vector[:16] for face_id, _, vector in rows["descriptors"] if face_id in hers]
    traces += [blob[700:716] for row in rows["crops"] if row.face_id in hers for blob in (row.jpeg, row.mesh)]
    traces += [row.jpeg[-100:-84] for row in rows["thumbnails"] if row.photo_id == upload.photo_id]
    in_history = base64.b64encode(local.thumbnail(removed))[1000:1024]
    local.remove_face(removed)
    traces.append(in_history)
    before = own_bytes(local)
    assert in_history in before
    assert sum(trace in before for trace in traces) > 0.9 * len(traces)
    assert local.forget(person=NAME).faces == len(hers) - 1 == 3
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
        "wilhelmina_quarrie and friend.jpg": "unchanged",
        "other.jpg": "unchanged",
    }
    assert sorted(face.person or "" for face in gallery.list()) == ["", "", "Bea Low"]
    assert "uarrie" not in str(contents(gallery) | {"files": None})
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
    assert added["alone.jpg"] == ("skipped", 0)
    assert added["wilhelmina_quarrie and friend.jpg"][1] == added["mailed.jpg"][1] == 1
    assert "uarrie" not in str(contents(gallery) | {"files": None})
    assert statuses(gallery.add(family / NAME, bring_back=True)) == {"alone.jpg": "added"}
    put(family / NAME / "alone.jpg", orl["s1"][0], xmp=xmp_naming(NAME), comment="and again")
    assert statuses(gallery.add(family / NAME)) == {"alone.jpg": "updated"}


def test_the_path_of_someone_with_a_longer_name_stays(local, family, orl):
    niece = put(family / f"{NAME} Low.jpg", orl["s5"][0], xmp=xmp_naming(f"{NAME} Low"))
    local.add(family)
    assert niece not in local.forget(person=NAME).spelling_paths
    assert names_by_file(local)[niece.name] == [f"{NAME} Low"]


def test_a_forgotten_photo_that_is_saved_over_another_leaves_that_one_missing(run, local, family):
    local.add(family)
    local.forget(photo=family / "pair.jpg")
    (family / "pair.jpg").replace(family / "other.jpg")
    assert "Skipped since `forget`: 1" in run("add", family, "--gallery", local.database.label).out
    assert [face.missing for face in local.list(["person=Bea Low"])] == [True]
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


def test_forgetting_harms_nobody_else(gallery, album, tmp_path, orl):
    folder = album / "Ann Lee album"
    put(folder / "ann.jpg", orl["s1"][0], xmp=xmp_naming("Ann Lee"))
    other = put(folder / "bo.jpg", orl["s2"][0], xmp=xmp_naming("Bo Day"))
    gallery.add(folder)
    both = put(tmp_path / "up.jpg", orl["s1"][1], orl["s3"][0], xmp=xmp_naming("Ann Lee", of=2))
    upload = gallery.upload("Ann Lee and Cy.jpg", both.read_bytes())
    gallery.edit_photo(other, fields={"caption": "Bo, a friend of Ann Lee", "place": "Leeds"})
    preview = gallery.forget(person="Ann Lee", dry_run=True)
    assert [(text.record, text.after) for text in preview.texts] == [(str(other), "Bo, a friend of [erased]")]
    assert set(preview.spelling_paths) == {other, Path(upload.path)}
    assert replace(gallery.forget(person="Ann Lee"), erased=False) == preview
    assert [gallery.picture(photo.photo_id).size for photo in gallery.photos()] == [(160, 200), (320, 200)]
    (painted,) = [row for row in contents(gallery)["thumbnails"] if row.photo_id == upload.photo_id]
    halves = np.hsplit(np.asarray(Image.open(io.BytesIO(painted.jpeg)))[60:100, 48:208], [32, 128])
    assert (halves[0].max() < 20, halves[2].mean() > 60) == (True, True)
    gallery.undo()
    assert gallery.photo(other).fields == {}


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("Ann Lee", "Lee, Ann (1923)", "[erased] (1923)"),
        ("Lee, Ann", "With ANN LEE's dog", "With [erased]'s dog"),
        ("Ann Lee", "AnnLee1923, annlee_2, scanOfAnnLee", "[erased]1923, [erased]_2, scanOf[erased]"),
        ("Zoë Lee", "Zoe\u0308 Lee and zoe-lee", "[erased] and [erased]"),
        ("王小明", "这是王小明的照片", "这是[erased]的照片"),
        ("Ann Lee", "JoAnn Lee, Anna Lee, Ann Leeds", None),
        ("Ann Lee", "Bob Lee, Ann Day", None),
        ("Al Young", "A. Young, a young boy; Young A., Day B.", "[erased], a young boy; [erased]., Day B."),
        ("Ann Lee", "Bob Lee, A. Day", None),
        ("Jürgen Müller", "Juergen Mueller, or Herr Muller", "[erased], or Herr [erased]"),
        ("May", "May at Mayfair", "[erased] at Mayfair"),
    ],
)
def test_a_name_is_blanked_however_it_is_written(local, album, orl, name, text, expected):
    local.add(photo := put(album / "pair.jpg", orl["s1"][0], orl["s2"][0]))
    local.name(1, name)
    local.name(2, "Cy Fox", source=text)
    local.edit_photo(photo, fields={"caption": text})
    local.forget(person=name)
    assert [(face.source, face.profile["caption"]) for face in local.list()] == [(expected or text,) * 2]


def test_the_rewrite_stays_beside_the_gallery(local, family, tmp_path):
    if not shutil.which("strace"):
        pytest.skip("needs strace")
    local.add(family)
    with local.database.writing() as connection:  # More than SQLite would keep in memory.
        connection.exec_driver_sql("INSERT INTO settings VALUES ('padding', hex(zeroblob(15000000)))")
    (temporary := tmp_path / "temporary").mkdir()
    watch = "strace", "-f", "-e", "trace=open,openat", "-o", tmp_path / "opened"
    settings = os.environ | {"SQLITE_TMPDIR": str(temporary)}
    with running(
        "forget", "--person", NAME, "--yes", "--gallery", local.location, prefix=watch, env=settings
    ) as done:
        assert done.wait() == 0
    opened = (tmp_path / "opened").read_text()
    assert ("scratch/compact.db" in opened, f"{temporary}/" in opened) == (True, False)
    assert (local.check().ok, list(local.database.folder.glob("scratch/*"))) == (True, [])


def test_forgetting_spares_a_rival_name_and_text_that_only_looks_like_the_name(local, album, orl):
    local.add([put(album / "a.jpg", orl["s1"][0]), other := put(album / "b.jpg", orl["s2"][0])])
    for name in ("Bo Day", "Ann Lee"):
        local.name(1, name, certainty="possible")
    spared = {"caption": "Robert E. Lee, Ann Arbor. Lee Ann Womack sings"}
    local.edit_photo(other, fields=spared | {"gift of ann lee": "from Lee, Ann"})
    local.forget(person="Ann Lee")
    assert [([m.person for m in photo.appears], photo.fields) for photo in local.photos()] == [
        (["Bo Day"], {}),
        ([], spared | {"gift of [erased]": "from [erased]"}),
    ]
    assert [step.action for step in local.history()] == ["edit"]


def test_a_folder_that_is_renamed_as_advised_leaves_no_trace(local, tmp_path, orl):
    folder = put(tmp_path / f"{NAME} album" / "pair.jpg", orl["s1"][0], orl["s2"][0]).parent
    local.add(folder)
    local.name(1, NAME)
    local.forget(person=NAME)
    local.add(folder.rename(tmp_path / "renamed"))
    assert b"uarrie" not in own_bytes(local)


def test_a_short_form_that_is_someone_elses_name_stays(local, album, orl):
    local.add(put(album / "pair.jpg", orl["s1"][1], orl["s2"][0]))
    local.name(1, "John Henry Smith")
    local.name(2, "John Smith")
    local.edit_photo(1, fields={"caption": "John Henry Smith with John Smith"})
    local.forget(person="John Henry Smith")
    assert local.photo(1).fields == {"caption": "[erased] with John Smith"}


def test_short_forms_of_the_name_and_the_back_of_the_print_go_too(local, album, orl, tmp_path):
    put(album / "PH-1_r.jpg", orl["s1"][0])
    put(album / "PH-2.jpg", orl["s1"][1], orl["s2"][0])
    Image.linear_gradient("L").save(album / "PH-1_v.jpg")
    local.add(album)
    (tmp_path / "c.csv").write_text(
        "file,person,caption\nPH-1,Zelda Mary Quill,In the asylum\n"
        "PH-2,Zelda Mary Quill; Tom Marsh,Zelda Quill or Zelda M. Quill and Tom\n"
    )
    local.import_file(tmp_path / "c.csv")
    local.forget(person="Zelda Mary Quill")
    assert [photo.fields for photo in local.photos()] == [{"caption": "[erased] or [erased] and Tom"}]


def test_other_forms_of_the_name_go_from_their_own_photos_and_the_history(local, album, orl):
    local.add([put(album / "a.jpg", orl["s1"][1], orl["s2"][0]), put(album / "b.jpg", orl["s3"][0])])
    local.name(local.photo(album / "a.jpg").faces[0].id, "Robert Quill")
    local.name(local.photo(album / "a.jpg").faces[1].id, "Bobby Day", source="told by Bob Quill")
    texts = {
        "Bob Quill at the fair": "[erased] at the fair",
        "Quill, Rob, in Leeds": "[erased], in Leeds",
        "Picnic with Robert Quil": "Picnic with [erased]",
        "Robert's dog, with Mr Quill, in Robert Street": "[erased]'s dog, with Mr [erased], in Robert Street",
        "Robert Quill with Roberta Quill, Bobby and Pip": "[erased] with Roberta Quill, Bobby and Pip",
    }
    fields = {f"note {number}": text for number, text in enumerate(texts)}
    local.edit_photo(album / "a.jpg", fields={"note 0": "Robby Quill"})
    local.edit_photo(album / "a.jpg", fields=fields)
    local.edit_photo(album / "b.jpg", fields={"caption": "Robert and Mr Quill"})
    local.forget(person="Robert Quill")
    assert list(local.photo(album / "a.jpg").fields.values()) == list(texts.values())
    assert local.photo(album / "b.jpg").fields == {"caption": "Robert and Mr Quill"}
    assert not re.search(b"(Bob|Robby) Quill", own_bytes(local))
