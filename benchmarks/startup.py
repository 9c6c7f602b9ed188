"""From typing the command to the result: `search` on 1,000 faces, against the `face_recognition` command
with one known and one unknown photo.

Its package asks for dlib's source, so install it with `pip install --no-deps face_recognition`.
"""

import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks import inputs
from facefolio import Gallery

ROUNDS = 9


def seconds(command):
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def main():
    programs = Path(sys.executable).parent
    unknown, *photos = inputs.small(1001)
    with TemporaryDirectory() as scratch, Gallery(location := Path(scratch, "gallery.db")) as gallery:
        gallery.add(photos, names="folder")
        (known := Path(scratch, "known")).mkdir()
        shutil.copy(photos[0], known)
        commands = {
            "face_recognition": [programs / "face_recognition", known, unknown],
            f"search, {gallery.totals().faces:,} faces": [
                programs / "facefolio",
                "search",
                unknown,
                "--gallery",
                location,
            ],
            "--help": [programs / "facefolio", "--help"],
        }
        rounds = [[seconds(command) for command in commands.values()] for _ in range(ROUNDS)]
    times = [median(column) for column in zip(*rounds, strict=True)]
    for name, taken in zip(commands, times, strict=True):
        print(f"{name:24}{taken:6.2f} s{taken / times[0]:6.2f} of face_recognition's time")


if __name__ == "__main__":
    main()
