import ast
import json
import os
import resource
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest

from facefolio import Gallery
from facefolio.gallery.db.engines import PATIENCE
from facefolio.gallery.workers import ONE_THREAD
from tests.add.collection import contents, fill, running, without_privilege


def test_add_killed_at_fifty_random_moments_ends_as_a_clean_run_does(album, tmp_path, orl):
    fill(album, orl, 5)
    command = [sys.executable, "-m", "tests.add.killing", tmp_path, album, "50"]
    output = subprocess.check_output(
        command, cwd=Path(__file__).parents[2], env=os.environ | ONE_THREAD, text=True
    )
    photos_kept = list(map(int, output.split()))
    assert len(photos_kept) == 50
    assert len(set(photos_kept)) >= 3


def test_random_stories_lose_and_misplace_no_statement(location, tmp_path):
    steps, server = (120, [location]) if "://" in location else (200, [])
    command = [sys.executable, "-m", "tests.add.stories", tmp_path / "stories", str(steps), "0", *server]
    output = subprocess.check_output(
        command, cwd=Path(__file__).parents[2], env=os.environ | ONE_THREAD, text=True
    )
    counts = ast.literal_eval(output.partition(": ")[2])
    assert (counts["steps"], counts["statements"] > 0, counts["photos followed"] > 0) == (steps, True, True)


def test_an_interrupt_keeps_the_work_that_was_finished(local, album, orl):
    fill(album, orl, 6)

    def interrupt(task, done, total):
        if done == 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        local.add(album, progress=interrupt)
    assert local.check().photos >= 3


def test_ctrl_c_ends_the_wait_for_a_locked_gallery(local, album, orl):
    local.add(fill(album, orl, 1))
    with closing(sqlite3.connect(local.database.label)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with running("check", "--gallery", local.database.label) as check:
            while local.database.label not in [file.path for file in psutil.Process(check.pid).open_files()]:
                with suppress(subprocess.TimeoutExpired):
                    check.wait(0.05)
            check.send_signal(signal.SIGINT)
            assert check.wait(PATIENCE / 2) == 130


def test_two_writers_at_once_store_each_photo_once(location, album, orl):
    fill(album, orl, 10)
    command = "add", album, "--names", "folder", "--json", "--gallery", location
    with running(*command) as one, running(*command) as other:
        lines = [json.loads(line) for add in (one, other) for line in add.communicate()[0].splitlines()]
    assert sorted(line["status"] for line in lines) == ["added"] * 10 + ["unchanged"] * 10
    with Gallery(location) as gallery:
        assert (gallery.check().ok, len(gallery.list()), len(gallery.people())) == (True, 10, 5)


def test_a_full_disk_is_named_and_does_no_damage(local, album, orl):
    local.add(fill(album, orl, 8)[0])
    before, room = contents(local), Path(local.database.label).stat().st_size + 20_000

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    with running("add", album, "--gallery", local.database.label, preexec_fn=limit_files) as add:
        errors = add.communicate()[1]
    assert (add.returncode, "disk full" in errors, "Traceback" in errors) == (1, True, False)
    assert contents(local) == before
    assert sum(added.faces for added in local.add(album)) == 8


def test_a_read_only_gallery_answers_but_refuses_changes(album, tmp_path, orl):
    location = tmp_path / "shelf" / "gallery.db"
    with Gallery(location) as gallery:
        gallery.add(fill(album, orl, 2)[0])
    location.chmod(0o400)
    location.parent.chmod(0o500)
    before = location.read_bytes()
    with running("add", album, "--gallery", location, prefix=without_privilege()) as add:
        assert "read-only" in add.communicate()[1]
    with running(
        "search", orl["s1"][2], "--json", "--gallery", location, prefix=without_privilege()
    ) as search:
        assert len(json.loads(search.communicate()[0])["candidates"]) == 1
    location.parent.chmod(0o700)
    assert (add.returncode, location.read_bytes()) == (1, before)
