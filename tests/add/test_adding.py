import json
import os
import shutil
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest
from PIL import Image

from facefolio import Gallery, WrongCall
from facefolio.gallery.add.scan import Added
from facefolio.serialisation import to_json
from tests.add.collection import (
    contents,
    fill,
    names_by_file,
    put,
    row_of,
    running,
    statuses,
    without_privilege,
    xmp_naming,
)


def test_bad_files_are_named_and_the_rest_is_kept(run, location, album, orl):
    whole = put(album / "whole.jpg", orl["s1"][0], orl["s2"][0]).read_bytes()
    (album / "half.jpg").write_bytes(whole[: len(whole) // 2])
    (album / "empty.jpg").touch()
    (album / "notes.txt").write_text("Aunt May, 1902")
    done = run("add", album, album / "absent.jpg", "--gallery", location, "--json")
    lines = {Path(line["path"]).name: line for line in done.lines}
    assert done.code == 1
    assert {name: (line["status"], line["faces"]) for name, line in lines.items()} == {
        "whole.jpg": ("added", 2),
        "half.jpg": ("failed", 0),
        "empty.jpg": ("failed", 0),
        "absent.jpg": ("failed", 0),
        "notes.txt": ("skipped", 0),
    }
    assert "cut-off" in lines["half.jpg"]["reason"]
    assert "1 skipped" in done.err
    assert done.out.splitlines() == [to_json(Added(**line)) for line in done.lines]
    assert lines["whole.jpg"].keys() == vars(Added("", "added")).keys()


def test_an_unchanged_file_is_not_read(gallery, album, orl):
    photo = put(album / "a.png", orl["s1"][0])
    gallery.add(album)
    before = photo.stat()
    photo.write_bytes(bytes(before.st_size))
    os.utime(photo, ns=(before.st_atime_ns, before.st_mtime_ns))
    for given in (album, photo, album.parent / "album" / ".." / "album"):
        assert [(added.status, added.faces) for added in gallery.add(given)] == [("unchanged", 1)]


def test_a_file_is_stored_once_whichever_folder_it_is_reached_by(gallery, album, orl):
    inner, outer = (
        put(album / "box" / "inner.png", orl["s1"][0]),
        put(album / "box 2" / "outer.png", orl["s2"][0]),
    )
    gallery.add(inner.parent)
    assert statuses(gallery.add([album, inner, album])) == {"inner.png": "unchanged", "outer.png": "added"}
    assert statuses(gallery.add(outer.parent)) == {"outer.png": "unchanged"}
    assert len(contents(gallery)["files"]) == 2
    assert not any(row.missing for row in contents(gallery)["files"])


def test_a_photo_is_opened_once_and_a_few_need_no_worker(album, tmp_path, orl):
    fill(album, orl, 3)
    script = f"""
import sys, facefolio
seen = []
sys.addaudithook(lambda event, args: event == "open" and seen.append(str(args[:2])))
facefolio.Gallery({str(tmp_path / "g.db")!r}).add({str(album)!r})
print(sum(".png" in event for event in seen))
print(*sorted({{"alembic", "loky", "scipy"}} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["3"]


def test_an_uncompressed_scan_is_not_sent_to_a_worker(local, album, tmp_path, orl):
    for number in (1, 2):
        row_of(orl[f"s{number}"][0]).convert("RGB").resize((1700, 1700)).save(album / f"{number}.tif")
    script = f"""
import sys, facefolio
facefolio.Gallery({str(tmp_path / "two.db")!r}).add({str(album)!r}, jobs=2)
print("loky" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
    assert [added.faces for added in local.add(album, jobs=1)] == [1, 1]
    with Gallery(tmp_path / "two.db") as two:
        assert contents(two) == contents(local)


def test_workers_store_what_one_process_does_even_from_an_unguarded_script(local, album, tmp_path, orl):
    fill(album, orl, 8)
    local.add(album, jobs=1)
    script = tmp_path / "script.py"
    script.write_text(
        f"import facefolio\nprint(len(facefolio.Gallery('two.db').add({str(album)!r}, jobs=2)))"
    )
    assert subprocess.check_output([sys.executable, script], cwd=tmp_path, text=True) == "8\n"
    with Gallery(tmp_path / "two.db") as two:
        assert contents(two) == contents(local)


def test_every_page_of_a_tiff_is_looked_at(local, album, orl):
    row_of(orl["s1"][0]).save(album / "book.tif", save_all=True, append_images=[row_of(orl["s2"][0])])
    local.add(album)
    assert [face.page for face in local.list()] == [1, 2]


def test_odd_names_come_back_as_they_are(gallery, album, orl):
    names = ["Zoë #1 'a' \"b\" 100%.png", unicodedata.normalize("NFD", "김철수 é.png"), "back\\slash\n.png"]
    names += [os.fsdecode(b"caf\xe9.png")] if sys.platform == "linux" else []
    paths = [put(album / name, photos[0]) for name, photos in zip(names, orl.values(), strict=False)]
    assert {added.status for added in gallery.add(album, names="file")} == {"added"}
    assert {face.path for face in gallery.list()} == set(paths)
    assert {added.status for added in gallery.add(album)} == {"unchanged"}
    assert gallery.forget(photo=album / unicodedata.normalize("NFC", names[1])).photos == (paths[1],)


def test_links_caches_and_the_gallery_itself_do_no_harm(album, tmp_path, orl):
    photo = put(album / "box" / "a.jpg", orl["s1"][0])
    for cache in ("@eaDir", ".thumbnails", "Catalog Previews.lrdata", "__MACOSX", "CaptureOne/Cache"):
        put(album / cache / "thumb.jpg", orl["s2"][0])
    put(tmp_path / "elsewhere" / "linked.jpg", orl["s3"][0])
    put(tmp_path / "outside.jpg", orl["s4"][0])
    (photo.parent / "._a.jpg").write_bytes(b"\0\5\26\7")
    for name, target in {
        "loop": album,
        "up": tmp_path,
        "self": "self",
        "disk": tmp_path / "elsewhere",
    }.items():
        (photo.parent / name).symlink_to(target)
    os.mkfifo(album / "pipe.jpg")
    with Gallery(album / "gallery.db") as gallery:
        found = statuses(gallery.add(album))
    assert {name for name, status in found.items() if status != "skipped"} == {"a.jpg", "linked.jpg"}
    assert "gallery.db" not in found


def test_an_unreadable_folder_is_named_and_the_walk_goes_on(album, tmp_path, orl):
    put(album / "locked" / "a.png", orl["s1"][0]).parent.chmod(0)
    put(album / "open" / "b.png", orl["s2"][0])
    with running("add", album, "--json", "--gallery", tmp_path / "g.db", prefix=without_privilege()) as add:
        lines = list(map(json.loads, add.communicate()[0].splitlines()))
    (album / "locked").chmod(0o700)
    assert [(Path(line["path"]).name, line["status"]) for line in lines] == [
        ("locked", "failed"),
        ("b.png", "added"),
    ]
    assert "Permission denied" in lines[0]["reason"]


def test_a_dry_run_foretells_the_real_one_and_stores_nothing(gallery, album, orl):
    first = put(album / "a.png", orl["s1"][0])
    assert statuses(gallery.add(album, dry_run=True)) == {"a.png": "added"}
    assert not gallery.database.exists
    gallery.add(album)
    first.rename(album / "b.png")
    shutil.copy(put(album / "c.png", orl["s2"][0]), album / "d.png")
    before = contents(gallery)
    foretold = gallery.add(album, names="file", dry_run=True)
    assert contents(gallery) == before
    assert (
        statuses(foretold)
        == statuses(gallery.add(album))
        == {"b.png": "moved", "c.png": "added", "d.png": "duplicate"}
    )


def test_names_can_be_asked_for_after_the_photos_were_added(local, album, orl):
    put(album / "Ann" / "a.jpg", orl["s1"][0])
    put(album / "Ann" / "b.jpg", orl["s2"][0], xmp=xmp_naming("Bea Low"))
    local.add(album, names="none")
    assert names_by_file(local) == {"a.jpg": [None], "b.jpg": [None]}
    assert sum(added.names for added in local.add(album)) == 1
    assert sum(added.names for added in local.add(album, names="folder")) == 1
    assert names_by_file(local) == {"a.jpg": ["Ann"], "b.jpg": ["Bea Low"]}


def test_a_new_or_edited_sidecar_is_a_change(gallery, album, orl):
    photo = put(album / "a.png", orl["s1"][0])
    gallery.add(album)
    (album / "a.xmp").write_bytes(xmp_naming("Ann Lee"))
    assert [(added.status, added.names) for added in gallery.add(photo)] == [("updated", 1)]
    assert statuses(gallery.add(album)) == {"a.png": "unchanged", "a.xmp": "skipped"}
    (album / "a.png.xmp").write_bytes(xmp_naming("Bea Low"))
    gallery.name(gallery.list()[0].id, "Ann Lee")
    assert [(added.status, added.conflicts) for added in gallery.add(photo)] == [("updated", 1)]


def test_a_second_look_adds_faces_and_keeps_the_old_ones(local, album, orl):
    sheet = Image.new("L", (520, 400), 70)
    sheet.paste(row_of(orl["s1"][0]).resize((320, 400)))
    sheet.paste(row_of(orl["s2"][0]), (340, 100))
    sheet.save(album / "a.png")
    local.add(album, min_face=130)
    (large,) = local.list()
    local.name(large.id, "Ann Lee")
    assert [(added.status, added.faces) for added in local.add(album, again=True)] == [("updated", 2)]
    assert names_by_file(local) == {"a.png": ["Ann Lee", None]}


def test_an_upload_is_kept_under_a_safe_name_and_only_once(local, album, orl):
    content = put(album / "a.png", orl["s1"][0]).read_bytes()
    added = local.upload("../../up:load.png", content)
    assert Path(added.path).is_relative_to(local.database.folder)
    assert (Path(added.path).name, Path(added.path).read_bytes()) == ("up_load.png", content)
    assert local.upload("again.png", content).status == "duplicate"
    assert local.upload("text.jpg", b"no picture").status == "failed"
    assert list(local.database.folder.glob("uploads/**/*")) == [Path(added.path)]


def test_a_folder_uploaded_again_matches_the_original_and_loses_nothing(local, album, orl, tmp_path):
    ann, bo, cy = (put(album / f"{who}.png", orl[who][0]).read_bytes() for who in ("s1", "s2", "s3"))
    local.upload("Scans/1.png", ann, sidecars={"1.xmp": xmp_naming("Ann Lee")})
    local.upload("Scans/2.png", bo, sidecars={"2.xmp": xmp_naming("Bo Day")})
    assert local.upload("Scans/1.png", b"damaged").status == "failed"
    assert Path(local.list(["person=Ann Lee"])[0].path).read_bytes() == ann
    assert "Earlier" in local.upload("Scans/1.png", bo).reason  # Renumbered.
    local.name(local.photo(local.upload("Scans/2.png", cy).photo_id).faces[0].id, "Cy Fox")
    local.export("xmp", out := tmp_path / "out")
    for file, name in {"Scans/1": "Bo Day", "Scans/2": "Cy Fox", "Earlier/Scans/1": "Ann Lee"}.items():
        assert name in (out / f"{file}.png.xmp").read_text(encoding="utf-8")
    assert not local.photos(["missing=yes"])


@pytest.mark.parametrize("options", [{"names": "guess"}, {"jobs": 0}, {"min_face": -1}])
def test_a_wrong_call_makes_no_gallery(local, album, options):
    with pytest.raises(WrongCall):
        local.add(album, **options)
    assert not local.database.exists


def test_a_name_may_begin_with_a_tilde_but_not_be_empty(local, album, orl, monkeypatch):
    monkeypatch.chdir(put(album / "~old.png", orl["s1"][0]).parent)
    with pytest.raises(WrongCall, match="empty"):
        local.add("")
    assert statuses(local.add("~old.png")) == {"~old.png": "added"}
    assert local.forget(photo="~old.png").faces == 1
