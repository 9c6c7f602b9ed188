"""Kills `add` at random moments. Each victim is forked from this process, so that it starts in no time."""

import os
import random
import signal
import sys
import time
from pathlib import Path

from facefolio import Gallery
from facefolio.gallery.add import run
from tests.add.collection import contents


def add(location, album):
    with Gallery(location) as gallery:
        gallery.add(album, names="folder", jobs=1)
        return contents(gallery)


def killed_after(seconds, location, album):
    if not (victim := os.fork()):
        add(location, album)
        os._exit(0)
    time.sleep(seconds)
    os.kill(victim, signal.SIGKILL)
    return os.WIFSIGNALED(os.waitpid(victim, 0)[1])


def main(folder, album, kills):
    run.BATCH_FILES = 1  # So that many kills land inside a transaction.
    start = time.monotonic()
    clean = add(folder / "clean.db", album)
    chance, longest = random.Random(0), time.monotonic() - start
    while kills:
        location = folder / f"{chance.random()}.db"
        if not killed_after(chance.uniform(0, longest), location, album):
            longest *= 0.75
            continue
        # The waits settle just above the length of a whole run, however busy the machine is.
        kills, longest = kills - 1, longest * 1.08
        with Gallery(location) as gallery:
            checked = gallery.check() if location.exists() else None
        assert checked is None or checked.ok, checked
        assert add(location, album) == clean
        print(checked.photos if checked else 0)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
