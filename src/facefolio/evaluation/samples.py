"""The pictures of an evaluation: whose each one is, its main face, and which are duplicates."""

import logging
import os
import re
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from facefolio.arrays import Bools, Floats, unit
from facefolio.errors import BadInput, NotAPicture, NotFound
from facefolio.faces.alignment import CROP
from facefolio.faces.face import Face
from facefolio.progress import Progress, silent
from facefolio.scoring import read_query, same_picture

_MOST_THREADS = 4  # Each may hold a large scan.


@dataclass(frozen=True, eq=False)
class Sample:
    person: str
    path: Path
    face: Face | None  # None: no face was found, which counts as an error.
    unreadable: str | None = None  # Why the file gave no picture.


def pictures_by_person(folder: Path) -> list[tuple[str, Path]]:
    """(person, file), with 2 before 10. A file's person is its subfolder, or else its own name."""
    if not folder.is_dir():
        raise NotFound(f"There is no folder {folder}.")
    files = []
    for entry in folder.iterdir():
        inside = entry.rglob("*") if entry.is_dir() else [entry]
        files += [path.relative_to(folder) for path in inside if path.is_file()]
    shown = [path for path in files if not any(part.startswith(".") for part in path.parts)]
    return [
        (path.parts[0] if len(path.parts) > 1 else path.stem, folder.absolute() / path)
        for path in sorted(shown, key=_natural_order)
    ]


def _natural_order(path: Path) -> str:
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), path.as_posix())


def read_samples(
    files: Sequence[tuple[str, Path]], progress: Progress = silent, *, sketch: bool = False
) -> list[Sample]:
    """Find the main face of each file, as a search would. Files that are no pictures are left out."""

    def read(place: int) -> Sample | None:
        person, path = files[place]
        try:
            faces = read_query(path, sketch=sketch)
        except NotAPicture:
            return None
        except BadInput as error:
            logging.getLogger("facefolio").warning("Counted as a missed face: %s", error)
            return Sample(person, path, None, str(error))
        if not faces:
            return Sample(person, path, None)
        crops[place] = faces[0].crop
        return Sample(person, path, replace(faces[0], crop=np.asarray(crops[place])))

    # The crops of a large set would fill the memory, so they lie in a temporary file.
    with tempfile.TemporaryFile() as spool:
        crops = np.memmap(spool, np.uint8, "w+", shape=(max(len(files), 1), CROP, CROP, 3))
    samples = []
    with ThreadPoolExecutor(min(_MOST_THREADS, os.cpu_count() or 1)) as pool:
        for done, sample in enumerate(pool.map(read, range(len(files))), 1):
            progress("Finding faces", done, len(files))
            if sample:
                samples.append(sample)
    return samples


_SIDE = 24
_FACE = np.s_[64:224, 48:208]  # Brows to chin: whatever trimming a copy has had leaves this.
_ALIKE = 0.6  # Copies correlate well above this, however faded or small.
_MOST_FALSE_ALARMS = 3  # After so many similar faces that are no copies, the less similar are skipped.


def copies(probes: Sequence[Sample], gallery: Sequence[Sample]) -> Bools:
    """(probes, gallery): the same file, a rescan, or a resized or mirrored copy, whoever it is filed under.

    This does not depend on the method under study, so every method meets the same trials.
    """
    found = np.zeros((len(probes), len(gallery)), bool)
    thumbnails = np.array([_thumbnail(sample).ravel() for sample in gallery]).reshape(-1, _SIDE**2)
    paths = np.array([str(sample.path) for sample in gallery], str)
    for row, probe in zip(found, probes, strict=True):
        row[paths == str(probe.path)] = True
        own = _thumbnail(probe)
        likeness = np.maximum(thumbnails @ own.ravel(), thumbnails @ own[:, ::-1].ravel())
        alike, others = np.flatnonzero((likeness > _ALIKE) & ~row), 0
        for column in alike[np.argsort(-likeness[alike])]:
            row[column] = is_copy(probe, gallery[column])
            others += not row[column]
            if others == _MOST_FALSE_ALARMS:
                break
    return found


def is_copy(a: Sample, b: Sample) -> bool:
    return a.path == b.path or bool(a.face and b.face and same_picture(replace(a.face), replace(b.face)))


def _thumbnail(sample: Sample) -> Floats:
    """The face's coarse detail without its lighting, at length 1. All zeros if there is no face."""
    if sample.face is None:
        return np.zeros((_SIDE, _SIDE), np.float32)
    green = np.asarray(sample.face.crop[..., 1][_FACE], np.float32)
    small = cv2.resize(green, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
    return unit(np.asarray(small - cv2.GaussianBlur(small, (0, 0), 3), np.float32).ravel()).reshape(
        _SIDE, _SIDE
    )
