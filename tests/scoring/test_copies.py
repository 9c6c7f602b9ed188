from itertools import combinations

import cv2
import numpy as np
import pytest

from facefolio.pictures import decode_jpeg, encode_jpeg
from facefolio.scoring import Probe, may_be_copy, read_query, same_picture
from fitting import ageing


def rescan(pixels):
    turned = cv2.warpAffine(pixels, cv2.getRotationMatrix2D((256, 256), 4, 1.2), (512, 512))
    grain = np.random.default_rng(0).normal(0, 5, (512, 512, 1))
    return np.clip(255 * (turned / 255) ** 0.6 + grain, 0, 255).astype(np.uint8)


COPIES = {
    "resized": lambda pixels: cv2.resize(pixels, (256, 256), interpolation=cv2.INTER_AREA),
    "recompressed": lambda pixels: decode_jpeg(encode_jpeg(pixels, 20)),
    "trimmed": lambda pixels: pixels[60:190, 165:285].copy(),
    "grey": ageing.grey,
    "faded": lambda pixels: ageing.faded_print(pixels, np.random.default_rng(0)),
    "mirrored": lambda pixels: cv2.flip(pixels, 1),
    "rescanned": rescan,
}


@pytest.mark.parametrize("kind", COPIES)
def test_a_copy_is_the_same_picture(astronaut, kind):
    (original,), (copy,) = read_query(astronaut), read_query(COPIES[kind](astronaut))
    probe = Probe(copy)
    score = probe.score({matcher.name: matcher.describe(original)[None] for matcher in probe.matchers})
    assert may_be_copy(probe, score.item())
    assert same_picture(original, copy) and same_picture(copy, original)


def test_two_shots_of_one_sitting_are_not(sitters):
    pairs = [pair for faces in sitters for pair in combinations(faces, 2)]
    assert len(pairs) > 200
    assert not any(same_picture(a, b) for a, b in pairs)
