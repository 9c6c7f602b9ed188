"""Worker processes that crash, are interrupted or lose their parent."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import closing, suppress

import psutil
import pytest

from facefolio.gallery.workers import PixelBudget, Processes, WorkerDied
from tests.add.collection import fill, put, row_of, running


def workers_of(pid=None):
    """Its worker processes, without loky's resource trackers."""
    found = []
    for child in psutil.Process(pid).children():
        with suppress(psutil.Error):
            found += [child] * ("loky.backend.popen_loky_posix" in child.cmdline())
    return found


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def long_add(local, album, orl):
    """An `add` on two workers that has printed its first result, and is far from done."""
    picture = row_of(orl["s1"][0])
    for number in range(2000):
        picture.putpixel(divmod(number, 100), 0)  # Files with the same pixels would be one photo.
        picture.save(album / f"{number}.png", compress_level=1)
    command = "add", album, "--json", "--jobs", 2, "--gallery", local.location
    with running(*command, start_new_session=True) as add:
        assert add.stdout.readline()
        assert len(workers_of(add.pid)) == 2
        yield add


def test_ctrl_c_ends_the_command_and_its_workers_quietly(long_add, local):
    workers = workers_of(long_add.pid)
    os.killpg(long_add.pid, signal.SIGINT)
    reported, errors = 1 + len(list(long_add.stdout)), long_add.stderr.read()
    assert long_add.wait() == 130
    assert "Traceback" not in errors
    assert "Warning" not in errors
    assert not any(worker.is_running() for worker in workers)
    assert reported <= local.check().photos < 2000


def test_a_killed_parent_leaves_no_process_behind(long_add):
    children = psutil.Process(long_add.pid).children()
    long_add.kill()
    wait_until(lambda: all(map(has_ended, children)))


def test_closing_the_generator_stops_the_workers(local, album, orl):
    fill(album, orl, 4)
    results = local.adding(album, jobs=2)
    assert next(results).status == "added"
    assert workers_of()
    results.close()
    assert not workers_of()


def test_closing_cancels_a_running_job(tmp_path):
    started = tmp_path / "started"
    workers = Processes(1)
    with ThreadPoolExecutor() as threads:
        result = threads.submit(workers.submit(lambda: (started.touch(), time.sleep(60))))
        wait_until(started.exists)
        workers.close()
        with pytest.raises(CancelledError):
            result.result(10)


def test_a_killed_worker_loses_no_photo(local, album, orl):
    fill(album, orl, 30)

    def kill_a_worker(task, done, total):
        if done == 1:
            workers_of()[0].kill()

    assert [added.status for added in local.add(album, jobs=2, progress=kill_a_worker)] == ["added"] * 30


@pytest.mark.parametrize("count", [1, 2])
def test_a_job_that_crashes_fails_alone_and_quietly(count, capfd):
    def crash_on_some(number):
        time.sleep(0.05)  # The next job is queued meanwhile.
        return os.kill(os.getpid(), signal.SIGSEGV) if number in (2, 3, 6) else number

    def attempt(number):
        with suppress(WorkerDied):
            return workers.submit(crash_on_some, number)()

    with closing(Processes(count)) as workers:
        assert list(workers.map(attempt, range(9))) == [0, 1, None, None, 4, 5, None, 7, 8]
    assert capfd.readouterr().err == ""


def test_a_worker_that_dies_while_it_sends_its_result_is_noticed():
    def die_in_mid_message():
        from multiprocessing.connection import Connection

        Connection._send = lambda pipe, data: (os.write(pipe.fileno(), data[:6]), os._exit(1))

    with closing(Processes(1)) as workers:
        with pytest.raises(WorkerDied):
            workers.submit(die_in_mid_message)()
        assert workers.submit(pow, 2, 5)() == 32


def test_an_error_that_cannot_be_unpickled_is_not_taken_for_a_crash():
    def fail():
        class Odd(Exception):
            def __init__(self, code, text):
                super().__init__(text)

        raise Odd(1, "bad tile")

    with closing(Processes(1)) as workers, pytest.raises(RuntimeError, match="bad tile"):
        workers.submit(fail)()


def test_what_a_worker_prints_stays_out_of_standard_output(capfd):
    with closing(Processes(1)) as workers:
        workers.submit(os.write, 1, b"a remark")()
    assert capfd.readouterr() == ("", "a remark")


def test_a_fragile_decoder_cannot_end_a_run_that_has_no_workers(local, album, orl):
    put(album / "a.jp2", orl["s1"][0])
    put(album / "b.png", orl["s2"][0])
    with running("add", album, "--json", "--jobs", 1, "--gallery", local.location) as add:
        while add.poll() is None:
            with suppress(psutil.Error):
                for worker in workers_of(add.pid):
                    worker.kill()
            time.sleep(0.02)
        assert [json.loads(line)["status"] for line in add.stdout] == ["failed", "added"]


def test_a_script_needs_no_main_guard_and_the_current_folder_is_not_imported(album, tmp_path, orl):
    fill(album, orl, 4)
    (album / "signal.py").write_text("open('imported', 'w')")
    script = tmp_path / "script.py"
    script.write_text(
        "import facefolio\n"
        "print(sum(added.faces for added in facefolio.Gallery('../two.db').add('.', jobs=2)))"
    )
    done = subprocess.run([sys.executable, script], cwd=album, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("4\n", "")
    assert not (album / "imported").exists()


def test_huge_scans_take_turns_while_ordinary_photos_go_on():
    budget, entered = PixelBudget(workers=2), threading.Event()

    def second_scan():
        with budget.holding(100_000_000):
            entered.set()

    with ThreadPoolExecutor() as threads, budget.holding(100_000_000), budget.holding(12_000_000):
        threads.submit(second_scan)
        assert not entered.wait(0.2)
    assert entered.is_set()
