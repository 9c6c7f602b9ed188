"""Scenes with faces at known places, built from portraits."""

import cv2
import numpy as np

from facefolio.faces.finder import find
from facefolio.pictures import read_picture


def faces_in(pixels, **options):
    return find(read_picture(np.ascontiguousarray(pixels)), **options)


def print_of(portrait, face_height, context=1.8):
    """A square print with the portrait's face in its middle, at the given size."""
    x, y, w, h = faces_in(portrait)[0].box
    side = round(h * context)
    square = cv2.getRectSubPix(portrait, (side, side), (x + w / 2, y + h / 2))
    wanted = round(face_height * context)
    return cv2.resize(
        square, (wanted, wanted), interpolation=cv2.INTER_AREA if wanted < side else cv2.INTER_CUBIC
    )


def page_of(prints, size, columns):
    """An album page, and the centre of each print on it."""
    page = np.full((size[1], size[0], 3), (228, 220, 200), np.uint8)
    rows = -(-len(prints) // columns)
    centres = []
    for index, picture in enumerate(prints):
        x, y = (
            int((index % columns + 0.5) * size[0] / columns),
            int((index // columns + 0.5) * size[1] / rows),
        )
        top, left = y - len(picture) // 2, x - len(picture) // 2
        page[top : top + len(picture), left : left + len(picture)] = picture
        centres.append((x, y))
    return page, centres


def faces_at(faces, centre):
    return [f for f in faces if 0 <= centre[0] - f.box.x <= f.box.w and 0 <= centre[1] - f.box.y <= f.box.h]


def faded(pixels, share=0.1, grain=2, seed=0):
    """A print that has kept this share of its contrast."""
    noise = np.random.default_rng(seed).normal(0, grain, (*pixels.shape[:2], 1))
    return ((pixels - pixels.mean()) * share + 170 + noise).clip(0, 255).round().astype(np.uint8)


def tilted(pixels, degrees):
    """Turned clockwise about the middle."""
    height, width = pixels.shape[:2]
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), -degrees, 1)
    return cv2.warpAffine(pixels, matrix, (width, height), borderValue=(228, 220, 200))
