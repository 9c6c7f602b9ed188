"""The whole of `add`, database included, beside OpenCV and dlib on the same files and the same one core.

Models are loaded before the clock starts, for all three. Each figure is the best of the rounds. OpenCV runs
as its documentation has it, and tuned.
"""

import argparse
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

import psutil

from benchmarks import inputs
from benchmarks.peers import Dlib, OpenCV, TunedOpenCV
from facefolio import Gallery
from facefolio.faces import detection, finder

LATENCY = 0.008  # Seconds.
DLIB_PHOTOS = 60  # It is slow, so it gets the first photos of a long list.


@contextmanager
def one_core():
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    yield
    os.sched_setaffinity(0, cores)


def ours(paths):
    with TemporaryDirectory() as folder, Gallery(Path(folder) / "gallery.db") as gallery:
        gallery.database.create()
        start = time.perf_counter()
        faces = sum(added.faces for added in gallery.add(paths, jobs=1))
        return (time.perf_counter() - start) / len(paths), faces


def ours_upright_only(paths):
    """What `add` would take if it never looked for sideways or tilted faces."""
    scan = finder.scan
    with (
        mock.patch.object(detection, "_OTHER_SIDES", []),
        mock.patch.object(finder, "scan", lambda *view: [] if view[-1] else scan(*view)),
    ):
        return ours(paths)


def ours_with_latency(paths):
    """As from a network drive, where opening a file waits for the server."""
    photos, open_path = set(paths), Path.open

    def slowly(path, *arguments, **options):
        time.sleep(LATENCY * (path in photos))
        return open_path(path, *arguments, **options)

    with mock.patch.object(Path, "open", slowly):
        return ours(paths)


def theirs(peer, most=None):
    def run(paths):
        start = time.perf_counter()
        faces = sum(len(peer(path)) for path in paths[:most])
        return (time.perf_counter() - start) / len(paths[:most]), faces

    return run


def race(sets, runners, rounds):
    print("| Photos | Program | ms per photo | Faces | facefolio is |\n|---|---|--:|--:|--:|")
    for title, paths in sets.items():
        for run in runners.values():
            run(paths[:2])
        results = [{name: run(paths) for name, run in runners.items()} for _ in range(rounds)]
        best = {name: min(result[name] for result in results) for name in runners}
        for name, (seconds, faces) in best.items():
            ratio = seconds / best["facefolio"][0]
            print(
                f"| {len(paths)} {title} | {name} | {seconds * 1000:.1f} | {faces} | {ratio:.2f}x |",
                flush=True,
            )


def command(paths, jobs):
    """Seconds for the whole command, and the most memory that one of its processes held."""
    with TemporaryDirectory() as folder:
        arguments = ["add", *paths, "--gallery", Path(folder) / "gallery.db", "--jobs", str(jobs)]
        start, peak = time.perf_counter(), 0
        process = psutil.Popen([sys.executable, "-m", "facefolio", *arguments], stdout=subprocess.DEVNULL)
        while process.poll() is None:
            try:
                peak = max(peak, *(p.memory_info().rss for p in [process, *process.children()]))
            except psutil.NoSuchProcess:
                continue
            time.sleep(0.05)
        return time.perf_counter() - start, peak


def copies(paths, folder, times):
    """Each photo several times over, with other bytes at its end, so that none counts as a duplicate."""
    folder.mkdir(exist_ok=True)
    for path in paths:
        for number in range(times):
            (folder / f"{number}-{path.name}").write_bytes(path.read_bytes() + bytes([number]))
    return [folder]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="make the large photos here, or use those that are")
    parser.add_argument("--quick", action="store_true", help="only facefolio and OpenCV, on one core")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        portraits = inputs.portraits(folder := options.keep or Path(scratch))
        sets = {
            "12 MP portraits": portraits,
            "30 MP TIFF": inputs.enlarged(folder / "plain", 4, (4800, 6400), ".tif"),
            "30 MP TIFF, LZW": inputs.enlarged(
                folder / "lzw", 4, (4800, 6400), ".tif", compression="tiff_lzw"
            ),
            "group photos": inputs.groups(),
            "250 px photos": inputs.small(300),
        }
        with one_core():
            runners = {"facefolio": ours, "OpenCV": theirs(OpenCV()), "OpenCV, tuned": theirs(TunedOpenCV())}
            if not options.quick:
                runners |= {
                    "dlib": theirs(Dlib(), DLIB_PHOTOS),
                    "facefolio, upright only": ours_upright_only,
                    "facefolio, 8 ms of latency": ours_with_latency,
                }
            race(sets, runners, options.rounds)
        if options.quick:
            return
        folders = {
            "480 12 MP portraits": copies(portraits, Path(scratch) / "copies", 20),
            "40 30 MP TIFF scans": copies(sets["30 MP TIFF"], Path(scratch) / "scans", 10),
            "all of LFW": [inputs.data_folder() / "lfw"],
        }
        for title, paths in folders.items():
            (one, _), (two, peak) = command(paths, 1), command(paths, 2)
            print(f"{title}: {one:.1f} s with one worker, {two:.1f} s with two ({one / two:.2f}x);", end=" ")
            print(f"a process holds at most {peak / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
