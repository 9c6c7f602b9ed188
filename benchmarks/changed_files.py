"""How often `add` knows a file that was saved over, and how often it takes another picture for it.

Needs london, lfw, congress, fgnet and cufs in FACEFOLIO_DATA. The limits in `same_photo.py` were chosen on
these sets; a few photos are the same. Each photo is named, saved over, and added again.
"""

import argparse
import logging
import os
import random
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageOps
from skimage.data import coffee

from facefolio import Gallery

DICE = random.Random(20)
SETS = "london/neutral_front/*.jpg", "lfw/*/*.jpg", "congress/*.jpg", "fgnet/*/*.JPG"


def opened(path):
    image = Image.open(path).convert("RGB")
    image.thumbnail((700, 700))
    return image


def cropped(image, *shares):
    return image.crop([round(share * side) for share, side in zip(shares, image.size * 2, strict=True)])


def poor(image):
    return ImageOps.contain(image, (150, 150)).filter(ImageFilter.GaussianBlur(1.3))


def grainy(image):
    grain = np.random.default_rng(DICE.randrange(999)).normal(0, 5, image.size[::-1])[..., None]
    return Image.fromarray(np.clip(np.asarray(image) + grain, 0, 255).astype(np.uint8))


def scratched(image):
    image = image.copy()
    for _ in range(3):
        ends = [DICE.random() * side for side in image.size * 2]
        ImageDraw.Draw(image).line(ends, "white", max(1, image.width // 200))
    return image


def rescanned(image):
    bordered = ImageOps.expand(image, image.width // 15, "white")
    return grainy(bordered.rotate(-3, Image.Resampling.BICUBIC, fillcolor="white"))


def before_a_backdrop(image):
    scene = Image.fromarray(coffee())
    scene.paste(image.resize((100, 125)), (250, 100))
    return scene


EDITS = {
    "A negative made positive": lambda image: (ImageOps.invert(image), image),
    "A good scan over a small, blurred one": lambda image: (poor(image), cropped(image, 0.02, 0.01, 1, 0.97)),
    "Levels that clip a fifth at each end": lambda image: (image, ImageOps.autocontrast(image, 20)),
    "Mirrored and cropped": lambda image: (image, ImageOps.mirror(cropped(image, 0.1, 0, 0.95, 0.85))),
    "A faded print scanned again, askew": lambda i: (
        grainy(ImageEnhance.Contrast(i).enhance(0.4)),
        rescanned(i),
    ),
    "Three scratches repaired": lambda image: (scratched(image), image),
}


def keeps_its_name(before, after):
    """None if the first picture shows no face to name."""
    with TemporaryDirectory() as folder, Gallery(Path(folder, "gallery.db")) as gallery:
        before.save(photo := Path(folder, "photo.jpg"), quality=85)
        if not gallery.add(photo)[0].faces:
            return None
        gallery.name(1, "Ann Lee")
        after.save(photo, quality=85)
        gallery.add(photo)
        return any(face.person for face in gallery.photo(photo).faces)


def report(title, pairs):
    outcomes = [kept for pair in pairs if (kept := keeps_its_name(*pair)) is not None]
    print(f"| {title} | {sum(outcomes)} of {len(outcomes)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=int, default=40)
    count, data = parser.parse_args().photos, Path(os.environ["FACEFOLIO_DATA"])
    logging.disable()

    def some(pattern, count):
        return [opened(path) for path in sorted(data.glob(pattern))[-count:]]

    photos = [
        opened(path) for pattern in SETS for path in DICE.sample(sorted(data.glob(pattern)), count // 4)
    ]
    print("| Saved over a named photo | Keeps the name |\n|---|--:|")
    for title, edit in EDITS.items():
        report(title, map(edit, photos))
    london, students = some(SETS[0], count // 2 + 1), some("cufs/photos/*", count // 2 + 1)
    strangers = [*pairwise(london), *pairwise(students)]
    report("Another sitter in the same studio", strangers)
    report("The same, over a small, blurred scan", ((poor(a), b) for a, b in strangers))
    report(
        "Another sitter before the very same backdrop",
        pairwise(map(before_a_backdrop, london + students[1:])),
    )
    smiling = some("london/smiling_front/*.jpg", count // 2)
    report("The next shot of the same sitter, from a tripod", zip(london[1:], smiling, strict=True))


if __name__ == "__main__":
    main()
