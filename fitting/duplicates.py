"""The limits within which two faces are one picture: the tightest that nearly all copies keep.

The copies are made from photos of the fit sets. No second shots take part, so ORL, Yale and IMM only measure.
"""

from functools import partial

import cv2
import numpy as np

from facefolio.pictures import decode_jpeg, encode_jpeg
from facefolio.scoring import Probe
from facefolio.scoring.duplicates import LIMITS, misfits
from fitting import ageing
from fitting.data import samples
from fitting.held_out import restyled

KEPT = 0.99  # Of the copies in the hardest style, by each limit.
MARGIN = 1.25  # A copy must keep all the limits, and real ones are worn in more ways than these.


def copy_styles(rng):
    def rescanned(pixels):
        size = pixels.shape[1::-1]
        turn = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), rng.uniform(-5, 5), rng.uniform(0.8, 1.2))
        toned = 255 * (cv2.warpAffine(pixels, turn, size) / 255) ** rng.uniform(0.6, 1.4)
        return np.clip(toned + rng.normal(0, 5, (*pixels.shape[:2], 1)), 0, 255).astype(np.uint8)

    return {
        "half size": partial(cv2.resize, dsize=None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA),
        "recompressed": lambda pixels: decode_jpeg(encode_jpeg(pixels, 20)),
        "trimmed": lambda pixels: pixels[len(pixels) // 5 : -len(pixels) // 6, len(pixels) // 4 :].copy(),
        "grey and mirrored": lambda pixels: cv2.flip(ageing.grey(pixels), 1),
        "rescanned": rescanned,
        "faded": partial(ageing.faded_print, rng=rng),
    }


def score(copy, original, method):
    probe = Probe(copy, method)
    return probe.score({matcher.name: matcher.describe(original)[None] for matcher in probe.matchers}).item()


def main() -> None:
    # Faces that lie in the middle, so that trimming leaves them whole. The benchmark copies other photos.
    originals = samples("lfw")[7::15] + samples("london")[1::4]
    limits = []
    for title, style in copy_styles(np.random.default_rng(1)).items():
        found, scores = [], []
        for original, copy in zip(originals, restyled(originals, style), strict=True):
            if original.face and copy.face and (both := list(misfits(copy.face, original.face))):
                found.append(min(both, key=lambda misfit: misfit.beyond_noise))
                scores.append(min(score(copy.face, original.face, method) for method in ("best", "edges")))
        limits.append([*np.quantile(found, KEPT, axis=0), np.quantile(scores, 1 - KEPT)])
        print(f"{title}: {len(found)} copies, misfits and least score {np.round(limits[-1], 4)}")
    most, least = MARGIN * np.max(limits, axis=0)[:-1], np.min(limits, axis=0)[-1]
    np.savez(LIMITS, most_misfit=most, least_score=least)


if __name__ == "__main__":
    main()
