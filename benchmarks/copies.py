"""How often `add` links another scan of a print, how often it links two pictures in error, and what it costs.

Needs london, lfw, congress, fgnet, cufs and noface in FACEFOLIO_DATA. The limits in `same_print.py` were
chosen on the first five.
"""

import logging
import os
import time
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
from PIL import Image, ImageOps

from benchmarks.changed_files import DICE, EDITS, SETS, before_a_backdrop, cropped, opened
from facefolio import Gallery, use_one_thread


def linked(pairs):
    """How many of these pairs are linked, and how many other links there are."""
    with TemporaryDirectory() as folder, Gallery(Path(folder, "gallery.db")) as gallery:
        (album := Path(folder, "album")).mkdir()
        for number, pair in enumerate(pairs):
            for side, image in zip("ab", pair, strict=True):
                image.save(album / f"{number}{side}.jpg", quality=85)
        gallery.add(album, jobs=1)
        photos = {photo.photo_id: photo for photo in gallery.photos()}
    links = [p.path.stem[:-1] == photos[i].path.stem[:-1] for p in photos.values() for i in p.copies]
    return sum(links) // 2, links.count(False) // 2


def report(title, pairs):
    pairs = list(pairs)
    found, others = linked(pairs)
    print(f"| {title} | {found} of {len(pairs)} |" + f" and {others} other links" * bool(others), flush=True)


def side_by_side(a, b):
    both = Image.new("RGB", (1000, 500))
    for left, image in ((0, a), (500, b)):
        both.paste(image.resize((500, 500)), (left, 0))
    return both


def hardly_moved(image):
    """Two small, close shots, between which the head has turned a little."""
    face = np.asarray(cropped(image, 0.3, 0.27, 0.7, 0.78).resize((276, 336)))
    y, x = np.indices(face.shape[:2], np.float32)
    turn = 3 * np.exp(-(((x - 138) / 69) ** 2) - ((y - 185) / 100) ** 2)
    turned = cv2.remap(face, x + turn, y, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    return [Image.fromarray(shot).resize((92, 112)) for shot in (face, turned)]


def share_of_time(paths):
    started = {}
    with TemporaryDirectory() as folder, Gallery(Path(folder, "gallery.db")) as gallery:
        gallery.add(paths, jobs=1, progress=lambda stage, *_: started.setdefault(stage, time.process_time()))
        now = time.process_time()
        links = sum(len(photo.copies) for photo in gallery.photos()) // 2
    share = (now - started["Looking for copies"]) / (now - started["Reading photos"])
    return f"{share:.0%} of the time for {len(paths)} photos, with {links} links"


def main():
    data = Path(os.environ["FACEFOLIO_DATA"])
    logging.disable()
    use_one_thread()

    def every(pattern):
        return [opened(path) for path in sorted(data.glob(pattern))]

    def access_copy(image):
        return image, ImageOps.scale(image, 0.6).convert("L")

    photos = [opened(path) for pattern in SETS for path in DICE.sample(sorted(data.glob(pattern)), 10)]
    print("| Added beside a photo | Linked |\n|---|--:|")
    report("A smaller, grey access copy", map(access_copy, photos))
    report("The same, of a picture without a face", map(access_copy, every("noface/*.*g")))
    for title, edit in EDITS.items():
        report(title, map(edit, photos))
    neutral, smiling = every(SETS[0]), every("london/smiling_front/*.jpg")
    report("The next shot of the same sitter, from a tripod", zip(neutral, smiling, strict=True))
    close = [
        [cropped(image, 0.3, 0.27, 0.7, 0.78).resize((92, 112)) for image in shots]
        for shots in (neutral, smiling)
    ]
    report("The same, both small and cropped to the face", zip(*close, strict=True))
    report("One such crop, and the same with its features a pixel aside", map(hardly_moved, neutral))
    report("One such crop, and a larger scan of it", ((one, ImageOps.scale(one, 1.4)) for one in close[0]))
    couples = (map(side_by_side, shots[::2], shots[1::2]) for shots in (neutral, smiling))
    report("The same, of two sitters", zip(*couples, strict=True))
    students = list(pairwise(map(before_a_backdrop, every("cufs/photos/*")[:40])))[::2]
    report("Another sitter before the very same backdrop", students)
    for name, pattern in (("Family prints", "fgnet/*/*.JPG"), ("Studio sittings", "london/*/*.jpg")):
        print(f"{name}: looking for copies takes {share_of_time(sorted(data.glob(pattern))[:200])}.")


if __name__ == "__main__":
    main()
