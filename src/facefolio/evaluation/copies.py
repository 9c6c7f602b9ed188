"""Which pictures are copies of which. A picture that finds its own copy proves nothing."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from facefolio.arrays import Bools, Floats, unit
from facefolio.evaluation.samples import Sample
from facefolio.scoring import same_picture

_SIDE = 24
_FACE = np.s_[64:224, 48:208]  # Brows to chin: whatever trimming a copy has had leaves this.
_ALIKE = 0.6  # Copies correlate well above this, however faded or small.
_PATIENCE = 3  # Look-alikes that may turn out to be no copies, before the rest are not asked about.


def copies(probes: Sequence[Sample], gallery: Sequence[Sample]) -> Bools:
    """(probes, gallery): the same file, a rescan, or a resized or mirrored copy, whoever it is filed under.

    This does not depend on the method under study, so every method meets the same trials.
    """
    found = np.zeros((len(probes), len(gallery)), bool)
    miniatures = np.array([_miniature(sample).ravel() for sample in gallery]).reshape(-1, _SIDE**2)
    paths = np.array([str(sample.path) for sample in gallery], str)
    for row, probe in zip(found, probes, strict=True):
        row[paths == str(probe.path)] = True
        own = _miniature(probe)
        likeness = np.maximum(miniatures @ own.ravel(), miniatures @ own[:, ::-1].ravel())
        alike, others = np.flatnonzero((likeness > _ALIKE) & ~row), 0
        for column in alike[np.argsort(-likeness[alike])]:
            row[column] = is_copy(probe, gallery[column])
            others += not row[column]
            if others == _PATIENCE:
                break
    return found


def is_copy(a: Sample, b: Sample) -> bool:
    return a.path == b.path or bool(a.face and b.face and same_picture(replace(a.face), replace(b.face)))


def _miniature(sample: Sample) -> Floats:
    """The face's coarse detail without its lighting, at length 1. All zeros if there is no face."""
    if sample.face is None:
        return np.zeros((_SIDE, _SIDE), np.float32)
    green = np.asarray(sample.face.crop[..., 1][_FACE], np.float32)
    small = cv2.resize(green, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
    return unit(np.asarray(small - cv2.GaussianBlur(small, (0, 0), 3), np.float32).ravel()).reshape(
        _SIDE, _SIDE
    )
