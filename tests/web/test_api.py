import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from pathlib import Path
from urllib.parse import unquote

import psutil
import pytest
from PIL import Image

from benchmarks.serving import serving
from facefolio import AlreadyNamed, Gallery
from tests.web.browsing import served


@pytest.fixture
def api(server):
    return server.client


def search(api, photo, **fields):
    return api.post("/api/search", files={"image": (photo.name, photo.read_bytes())}, data=fields)


def test_it_listens_on_loopback_only(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


def test_a_search_answers_with_the_command_lines_record(api, run, gallery_file, orl):
    photo = orl["s1"][3]
    (printed,) = run("search", photo, "--top", 3, "--gallery", gallery_file, "--json").lines
    assert search(api, photo, top=3).json() == {**printed, "query": photo.name}
    assert printed["candidates"][0]["person"] == "s1"


def test_a_query_is_not_kept(api, gallery_file, orl):
    def files():
        return {path: path.read_bytes() for path in Path(gallery_file).parent.rglob("*") if path.is_file()}

    search(api, orl["s1"][3])
    before = files()
    for route in ("search", "find", "preview", "portrait"):
        assert api.post(f"/api/{route}", files={"image": orl["s2"][3].read_bytes()}).status_code == 200
    assert files() == before


def test_eight_searches_at_once_answer_as_one_by_one(api, orl):
    photos = [orl[f"s{number}"][3] for number in (1, 2, 3, 5, 6, 7, 8, 15)]
    singly = [search(api, photo).json() for photo in photos]
    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(lambda photo: search(api, photo).json(), photos * 3)) == singly * 3
    assert [answer["candidates"][0]["person"] for answer in singly] == [photo.parent.name for photo in photos]


def test_memory_levels_off_over_hundreds_of_searches(server, api, orl):
    photos, resident = cycle(photo for own in orl.values() for photo in own), []
    for _ in range(2):
        assert {search(api, photo).status_code for photo in islice(photos, 200)} == {200}
        resident.append(psutil.Process(server.process.pid).memory_info().rss)
    assert (resident[1] - resident[0]) / 200 < 10_000  # Bytes per search.


def test_changes_from_the_command_line_show_without_a_restart(api, run, gallery_file, orl):
    assert search(api, orl["s12"][1]).json()["candidates"][0]["person"] != "Ada"
    assert run("add", orl["s12"][0], "--person", "Ada", "--gallery", gallery_file).code == 0
    assert search(api, orl["s12"][1]).json()["candidates"][0]["person"] == "Ada"


@pytest.mark.parametrize(
    ("fields", "status", "cause"),
    [
        ({"method": "psychic"}, 400, "no method"),
        ({"points": [1, 2, 3]}, 400, "seven points"),
        ({"describe": "lnog face"}, 400, "long"),
        ({"date": "long ago"}, 400, "as a date"),
        ({"top": 0}, 422, "top"),
        ({"tpo": 3}, 422, "tpo"),
    ],
)
def test_a_wrong_search_names_its_cause(api, orl, fields, status, cause):
    answer = search(api, orl["s1"][3], **fields)
    assert answer.status_code == status
    assert cause in answer.json()["detail"]


def test_a_path_is_never_taken_for_a_picture(api, orl):
    assert api.post("/api/search", data={"image": str(orl["s1"][3])}).status_code == 422


def test_an_upload_stays_in_the_gallerys_folder_whatever_its_name(api, gallery_file, orl):
    added = api.post("/api/photos", files={"image": ("../../../out.pgm", orl["s13"][0].read_bytes())}).json()
    assert Path(added["path"]).resolve().is_relative_to(Path(f"{gallery_file}-files").resolve())


def test_an_import_opens_no_file_that_it_names(api, orl):
    before = api.get("/api/status").json()["totals"]
    sheet = f"file,person\n{orl['s14'][0]},Outsider\n".encode()
    (row,) = api.post("/api/import", files={"file": ("names.csv", sheet)}).json()
    archive = api.post("/api/export/archive").content
    assert row["status"] == "unmatched"
    assert api.post("/api/import", files={"file": ("all.zip", archive)}).status_code == 400
    assert api.get("/api/status").json()["totals"] == before


def test_a_tree_is_imported_and_its_people_can_be_left_out_of_a_list(api):
    tree = b"0 HEAD\n0 @I1@ INDI\n1 NAME Una /Seen/\n0 TRLR\n"
    (added,) = api.post("/api/import", files={"file": ("tree.ged", tree)}).json()
    for with_photos, expected in ((False, [added["person_id"]]), (True, [])):
        found = api.get("/api/people", params={"text": "una seen", "with_photos": with_photos}).json()
        assert [one["person_id"] for one in found] == expected
    api.post("/api/undo", json={})


def test_a_warning_comes_with_the_answer_that_caused_it(api):
    answer = api.patch("/api/photos/1", json={"fields": {"date": "3/4/1863"}})
    assert "day/month" in unquote(answer.headers["facefolio-notice"])
    assert "facefolio-notice" not in api.get("/api/photos/1").headers


def test_two_points_tell_where_the_others_are(api):
    face = api.post("/api/portrait", data={"face_id": 1}).json()["face"]
    a, b, c, d, e, f, g = face["points"].values()
    given = {"points": [a, None, None, d, None, None, None], "centre": [0, 0], "width": 1}
    for expected, found in zip(
        api.post("/api/points/expected", json=given).json(), [a, b, c, d, e, f, g], strict=True
    ):
        assert expected == pytest.approx(found, abs=(d[0] - a[0]) / 5)


def test_a_folder_is_added_in_the_background_while_searches_answer(own_gallery, album, orl):
    photos = {
        photo.read_bytes() for photo in (*album.glob("*/*"), *(face.path for face in own_gallery.list()))
    }
    (album / "broken.jpg").write_text("no picture")
    with serving(own_gallery.location, album) as server:
        api = server.client
        api.delete("/api/adding")
        assert server.wait_for_adding()["adding"]["state"] == "cancelled"
        search(api, orl["s1"][3])

        api.post("/api/adding")
        assert search(api, orl["s1"][3]).json()["candidates"][0]["person"] == "s1"
        assert api.get("/api/status").json()["adding"]["state"] == "running"

        status = server.wait_for_adding()
        assert status["totals"]["photos"] == len(photos)
        assert [Path(failure["path"]).name for failure in status["adding"]["failures"]] == ["broken.jpg"]


def test_the_report_on_a_pair_keeps_a_names_doubt(api, gallery_file):
    with Gallery(gallery_file) as gallery:
        gallery.name([1], "Ann Lee", certainty="possible")
    assert "Ann Lee (possible)" in api.post("/api/compare/report", data={"a_face_id": 1, "b_face_id": 2}).text


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows such file names")
def test_a_file_name_that_is_no_unicode_is_listed_and_reported(api, gallery_file, orl, tmp_path):
    with Gallery(gallery_file) as gallery:
        (added,) = gallery.add(shutil.copy(orl["s16"][0], tmp_path / os.fsdecode(b"caf\xe9.pgm")))
    (face,) = api.get(f"/api/photos/{added.photo_id}").json()["faces"]
    assert face["path"] == added.path
    assert "caf?.pgm" in api.post("/api/compare/report", data={"a_face_id": face["id"], "b_face_id": 1}).text


def test_a_call_tells_the_steps_that_it_made_and_takes_who_decides(api):
    headers = {"Facefolio-By": "Zo%C3%AB"}
    edit = {"photos": [2, 3], "fields": {"place": "Salem"}}
    answer = api.patch("/api/photos", json=edit, headers=headers)
    (step,) = api.get("/api/history", params={"limit": 1}).json()
    assert (answer.headers["facefolio-steps"], step["decided_by"]) == (str(step["step"]), "Zoë")
    assert [each["photo_id"] for each in step["concerns"]] == [2, 3]
    assert "facefolio-steps" not in api.patch("/api/photos", json=edit).headers
    sheet = {"file": ("names.csv", b"file,place\ns1/1.pgm,Boston\n")}
    assert "facefolio-steps" not in api.post("/api/import", files=sheet, data={"dry_run": True}).headers


def test_a_dry_run_that_is_not_understood_writes_nothing(api):
    before = api.get("/api/photos/2").json()
    assert api.post("/api/photos/2/caption?dry_run=true", json={"caption": "Ann Lee"}).status_code == 400
    assert api.delete("/api/photos/2?dryrun=true").status_code == 400
    assert api.delete("/api/photos/2?dry_run=true").status_code == 200
    assert api.get("/api/photos/2").json() == before


def test_uploads_of_one_name_keep_their_folders_and_their_own_bytes(api, orl):
    photos = orl["s1"][4:6]
    added = [api.post("/api/photos", files={"image": ("Album/a.pgm", p.read_bytes())}).json() for p in photos]
    added = [api.get(f"/api/photos/{each['photo_id']}").json() for each in added]
    assert [Path(each["path"]).parts[-2:] for each in added] == [("Album", "a.pgm")] * 2
    assert [Path(each["path"]).read_bytes() for each in added] == [photo.read_bytes() for photo in photos]


def test_all_that_was_said_of_a_person_is_listed(location, orl):
    with Gallery(location) as gallery:
        gallery.add(orl["s1"][:3])
        ann = gallery.name([1, 2], "Ann Lee", source="the back")
        gallery.name(2, "Bo Day")
        gallery.rule_out(3, "Ann Lee")
        said = {(one.face_id, one.status, one.source) for one in gallery.statements(ann.person_id)}
    assert said == {(1, "named", "the back"), (2, "replaced", "the back"), (3, "ruled out", "typed")}


def test_a_name_given_meanwhile_is_neither_replaced_nor_struck(own_gallery):
    with pytest.raises(AlreadyNamed, match="s1"):
        own_gallery.name([own_gallery.list(["person="])[0].id, 1], "Ann Lee", replace=False)
    own_gallery.accept("s1", [], refuse=[1])
    assert (own_gallery.people("Ann"), own_gallery.records([1])[0].person) == ([], "s1")


def test_a_namesake_who_is_split_off_keeps_the_doubt(own_gallery):
    faces = [face.id for face in own_gallery.list(["folder=s10"])]
    own_gallery.name(faces, "Ann Lee", certainty="possible")
    assert own_gallery.split(faces[0]).certainty == "possible"
    assert own_gallery.split(faces[1], "Bo Day").certainty is None


def test_a_download_gives_each_reason_for_what_it_left_out(tmp_path, orl):
    with Gallery(tmp_path / "g.db") as gallery:
        pages = [Image.open(orl[person][0]) for person in ("s1", "s2")]
        pages[0].save(scan := tmp_path / "scan.tif", save_all=True, append_images=pages[1:])
        gallery.add([scan, *orl["s3"][:2]])
        for face in gallery.list():
            gallery.name(face.id, "Ann Lee", certainty=None if face.path == scan else "possible")
    with served(tmp_path / "g.db") as server:
        notice = unquote(server.client.post("/api/export/sidecars").headers["facefolio-notice"])
    assert "after the first page" in notice
    assert "and 1 more: XMP cannot express doubt" in notice
