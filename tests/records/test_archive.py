import io
import json
import random
import zipfile

import pytest

from facefolio import Gallery
from facefolio.errors import BadInput, WrongCall
from facefolio.gallery.db import copying, dumps
from tests.records.collection import face_in, picture, rows_of


def repacked(archive, target, change):
    with zipfile.ZipFile(archive) as source, zipfile.ZipFile(target, "w") as copy:
        members = {name: source.read(name) for name in source.namelist()}
        change(members)
        for name, content in members.items():
            copy.writestr(name, content)
    return target


def test_a_gallery_moves_whole_in_either_direction(gallery, album, orl, sheet, tmp_path):
    gallery.import_file(sheet("file,person,date\nann1,Zoë Lee,c. 1880\npair,Di Roe,\n"))
    gallery.rule_out(face_in(gallery, "bob").id, "Zoë Lee")
    gallery.set_traits(face_in(gallery, "bob").id, {"cut_1": "1"})
    last = gallery.list()[-1].id
    gallery.remove_face(last)
    with Gallery(tmp_path / "copy.db") as copy:
        copy.import_file(gallery.export("archive", tmp_path / "all.zip")[0].path)
        assert rows_of(copy) == rows_of(gallery)
        there, here = ({c.id: c.score for c in g.search(orl["s1"][4])[0].candidates} for g in (copy, gallery))
        assert (len(there), there) == (6, pytest.approx(here, abs=1e-5))
        for each in (copy, gallery):
            assert [each.undo().action for _ in range(3)] == ["remove face", "values", "rule out"]
            each.add(orl["s7"][0], person="New Person", jobs=1)
            assert each.list(["person=New Person"])[0].id == last + 1


def test_uploads_travel_along(local, orl, tmp_path):
    content = io.BytesIO()
    picture(orl["s7"][0]).save(content, "PNG")
    local.upload("scan.png", content.getvalue())
    with Gallery(tmp_path / "copy.db") as copy:
        copy.import_file(local.export("archive", tmp_path / "all.zip")[0].path)
        path = face_in(copy, "scan").path
        assert (path.is_relative_to(copy.database.folder), path.read_bytes()) == (True, content.getvalue())


def test_nothing_in_use_is_overwritten(local, album, album_archive):
    with pytest.raises(WrongCall, match="new gallery"):
        local.import_file(album_archive)
    for target in (local.database.label, album / "ann1.jpg"):
        with pytest.raises(WrongCall, match="not overwritten"):
            local.export("archive", target)


def test_paths_in_an_archive_stay_inside(album_archive, tmp_path):
    def as_upload(members):
        members["facefolio.json"] = json.dumps(json.loads(members["facefolio.json"]) | {"uploads": 1})
        members["../stray.txt"] = members["uploads/../../stray.txt"] = b"stray"

    def climbing(members):
        as_upload(members)
        members["tables/files.jsonl"] = members["tables/files.jsonl"].replace(
            b'"ann1.jpg"', b'"../../stray.txt"'
        )

    with Gallery(tmp_path / "in" / "g.db") as gallery:
        with pytest.raises(BadInput, match="leads out of its folder"):
            gallery.import_file(repacked(album_archive, tmp_path / "a.zip", climbing))
        gallery.import_file(repacked(album_archive, tmp_path / "b.zip", as_upload))
    assert list(tmp_path.rglob("stray*")) == []


def test_a_damaged_archive_is_refused_whole(location, album_archive, tmp_path):
    dice, whole, broken = random.Random(7), album_archive.read_bytes(), tmp_path / "broken.zip"

    def mangle(members):
        name = dice.choice([name for name, content in members.items() if content and name.endswith("jsonl")])
        first, *rest = members[name].splitlines(keepends=True)
        row = json.loads(first)
        spoilt = row | {
            dice.choice([key for key in row if key != "named"]): dice.choice([[1], {"a": 1}, 2**2000])
        }
        members[name] = b"".join(
            [dice.choice([b"", b"[]\n", first[:9], first * 2, json.dumps(spoilt).encode() + b"\n"]), *rest]
        )

    with Gallery(location) as gallery:
        for attempt in range(40):
            if attempt % 4 == 0:
                at = dice.randrange(1000, len(whole) * 9 // 10)
                broken.write_bytes(whole[:at] + dice.choice([b"", bytes(300) + whole[at + 300 :]]))
            else:
                repacked(album_archive, broken, mangle)
            with pytest.raises(BadInput, match="damaged"):
                gallery.import_file(broken)
        assert not any(rows_of(gallery).values())


def test_uploads_follow_a_gallery_that_is_moved_with_its_folder(tmp_path, orl):
    with Gallery(tmp_path / "old" / "g.db") as gallery:
        gallery.upload("scan.pgm", orl["s7"][0].read_bytes())
        gallery.name(1, "Ann Lee")
    (tmp_path / "old").rename(tmp_path / "new")
    with Gallery(tmp_path / "new" / "g.db") as moved, Gallery(tmp_path / "copy.db") as copy:
        copy.import_file(moved.export("archive", tmp_path / "all.zip")[0].path)
        assert copy.list()[0].path.read_bytes() == orl["s7"][0].read_bytes()
        moved.forget(person="Ann Lee")
        assert list((tmp_path / "new").rglob("*.pgm")) == []
        copy.list()[0].path.unlink()
        assert "1 uploaded picture(s) were not found" in copy.export("archive", tmp_path)[0].reason


def test_writers_go_on_during_an_archive_which_holds_one_state(gallery, orl, tmp_path, monkeypatch):
    def write(*_):
        """From here a writer would wait in vain for any lock that the export holds."""
        gallery.add(orl[f"s{len(states) + 10}"][0], jobs=1)
        first, second = gallery.list()[:2]
        gallery.remove_face(first.id)
        gallery.set_points(second.id, gallery.face(second.id).points + 1)
        states.append(rows_of(gallery))

    def copy_rows(cursor, table, which):
        copy_some(cursor, table, which)
        if table.name in ("descriptors", "crops") and not cursor.connection.in_transaction:
            write()

    states, copy_some = [rows_of(gallery)], copying._copy_rows
    monkeypatch.setattr(copying, "_copy_rows", copy_rows)
    monkeypatch.setattr(dumps, "BATCH", 60)
    gallery.export("archive", tmp_path / "all.zip", progress=write)
    with Gallery(tmp_path / "copy.db") as copy:
        copy.import_file(tmp_path / "all.zip")
        assert states.index(rows_of(copy)) == (0 if gallery.database.is_postgres else 2) < len(states) - 1
