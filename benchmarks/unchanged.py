"""The whole `add` command on a folder that has not changed, against a plain walk that stats every file.

The folder is filled with small copies of the demo photos, 200 to a subfolder.
"""

import argparse
import io
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from facefolio.demo import demo_photos

PLAIN_WALK = """
import os, sys
for folder, _, names in os.walk(sys.argv[1]):
    for name in names:
        os.stat(os.path.join(folder, name))
"""


def fill(folder, count):
    contents = []
    for photo in sorted(demo_photos().glob("*/*")):
        Image.open(photo).save(jpeg := io.BytesIO(), "JPEG")
        contents.append(jpeg.getvalue())
    for number in range(count):
        path = folder / f"box {number // 200}" / f"IMG_{number:06}.jpg"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents[number % len(contents)])


def seconds(arguments):
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    return time.perf_counter() - start


def measure(folder, count, rounds):
    photos = folder / "photos"
    add = ["-m", "facefolio", "add", photos, "--gallery", folder / "gallery.db"]
    if not photos.exists():
        fill(photos, count)
    seconds(add)
    commands = {"plain walk": ["-c", PLAIN_WALK, photos], "add": add, "add --json": [*add, "--json"]}
    times = [{name: seconds(arguments) for name, arguments in commands.items()} for _ in range(rounds)]
    return {name: min(each[name] for each in times) for name in commands}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument(
        "--keep", type=Path, help="make the photos and the gallery here, or use those that are"
    )
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        best = measure(options.keep or Path(scratch), options.photos, options.rounds)
    for name, taken in best.items():
        print(f"{name:12}{taken:6.2f} s{taken / best['plain walk']:6.1f} times the walk")


if __name__ == "__main__":
    main()
