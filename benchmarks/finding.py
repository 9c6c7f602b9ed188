"""How many faces are found in old, small and reversed prints, and how many where there are none.

    python -m benchmarks.finding [portraits scenes profiles negatives none]

Set FACEFOLIO_PACK=base for the base pack. With the hub pack, OpenCV's YuNet is measured too.
"""

import argparse
from functools import cache

import cv2
import numpy as np

from benchmarks.peers import OpenCV
from facefolio.evaluation.protocols import gallery_probes
from facefolio.faces.face import Box
from facefolio.faces.finder import find
from facefolio.models import has_embedding
from facefolio.pictures import read_picture
from fitting.data import data_folder, pictures_of, samples

SOURCES = "lfw", "fgnet", "congress"
_CONTEXT = 2.2  # A tile is this many face heights across.


def grey_scenes(count, photos=300):
    """Pairs of a scene and its faces' boxes. Faces are 16 to 64 px high, and a scene has 1 to 24."""
    random = np.random.default_rng(0)
    pools = [_located(name, photos) for name in SOURCES]
    for _ in range(count):
        pool = pools[random.integers(len(pools))]
        height = 16 * 4 ** random.random()
        columns, rows = [(1, 1), (2, 1), (3, 2), (4, 2), (6, 4)][random.integers(5)]
        side = round(_CONTEXT * height)
        scene, boxes = np.empty((rows * side, columns * side), np.float32), []
        for row, column in np.ndindex(rows, columns):
            tile, box = _tile(*pool[random.integers(len(pool))], side, height * random.uniform(0.9, 1.15))
            scene[row * side : (row + 1) * side, column * side : (column + 1) * side] = tile
            boxes.append(box._replace(x=box.x + column * side, y=box.y + row * side))
        yield _aged(scene, random), boxes


def _some(name, count):
    paths = pictures_of(name)
    return paths[:: len(paths) // count][:count]


def _located(name, count):
    """Pictures with their main face's box, as found at full size and before any ageing."""
    found = ((path, find(read_picture(path))) for path in _some(name, count))
    return [(path, faces[0].box) for path, faces in found if faces]


def _tile(path, found, side, height):
    x, y, w, h = found
    grey = cv2.cvtColor(read_picture(path).pixels(), cv2.COLOR_RGB2GRAY)
    span = round(side * h / height)
    tile = cv2.getRectSubPix(grey, (span, span), (x + w / 2, y + h / 2))
    width = w * height / h
    box = Box(*map(round, ((side - width) / 2, (side - height) / 2, width, height)))
    return cv2.resize(tile, (side, side), interpolation=cv2.INTER_AREA), box


def _aged(grey, random):
    """As a newspaper scan or a television still: soft, too dark or too light, flat and grainy."""
    grey = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), random.uniform(0.3, 0.9))
    contrast = random.uniform(0.35, 1)
    grey = 255 * (contrast * (grey / 255) ** (2 ** random.uniform(-1, 1)) + random.uniform(0, 1 - contrast))
    grey += random.normal(0, contrast * random.uniform(2, 14), grey.shape)
    return cv2.cvtColor(grey.clip(0, 255).astype(np.uint8), cv2.COLOR_GRAY2RGB)


def is_among(box, found):
    return any(box.overlap(other) > 0.5 and other.h < 2 * box.h for other in found)


@cache
def finders():
    """By name, functions from pixels to boxes."""
    peers = {f"OpenCV at {bar}": OpenCV(bar).boxes for bar in (0.9, 0.6)} if has_embedding() else {}
    return {"facefolio": lambda pixels: [face.box for face in find(read_picture(pixels))], **peers}


def portraits():
    paths = pictures_of("congress")
    for name, boxes in finders().items():
        missed = sum(not boxes(read_picture(path).pixels()) for path in paths)
        yield f"{name}: no face found in {missed} of {len(paths)}"


def scenes():
    made = list(grey_scenes(120))
    for name, boxes in finders().items():
        found = [is_among(box, seen) for scene, truth in made for seen in [boxes(scene)] for box in truth]
        yield f"{name}: {sum(found)} of {len(found)} found"


def profiles():
    fronts, sides = ([s for s in samples("cfp") if view in s.path.name] for view in ("frontal", "profile"))
    yield f"first among {len(fronts)} fronts: {gallery_probes(fronts, sides).top(1)}"


def negatives():
    for name in SOURCES:
        positives = [read_picture(path).pixels() for path in _some(name, 100)]
        reversed_ = [find(read_picture(255 - pixels)) for pixels in positives]
        marked = sum("negative" in face.quality.marks for faces in reversed_ for face in faces[:1])
        wrong = sum("negative" in f.quality.marks for pixels in positives for f in find(read_picture(pixels)))
        yield f"{name}: {marked} of {len(positives)} marked, and {wrong} of their positives"


def none():
    """Each picture whole and in quarters, in colour and in grey."""
    views = []
    for path in sorted(data_folder().glob("noface/*")):
        whole = read_picture(path).resized(1600)
        for part in [
            whole,
            *(q for half in np.array_split(whole, 2) for q in np.array_split(half, 2, axis=1)),
        ]:
            views += [part.copy(), cv2.cvtColor(cv2.cvtColor(part, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)]
    for name, boxes in finders().items():
        yield f"{name}: {sum(len(boxes(view)) for view in views)} false faces in {len(views)} pictures"


def main():
    parts = {part.__name__: part for part in (portraits, scenes, profiles, negatives, none)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", default=list(parts), help="all by default")
    for name in parser.parse_args().parts:
        for line in parts[name]():
            print(f"{name:10} {line}", flush=True)


if __name__ == "__main__":
    main()
