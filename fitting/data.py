"""The public face sets in FACEFOLIO_DATA, each read once and then kept in the user's cache folder."""

import hashlib
import os
import pickle
from dataclasses import replace
from pathlib import Path

from filelock import FileLock

from facefolio import faces
from facefolio.evaluation.samples import Sample
from facefolio.faces.finder import find
from facefolio.faces.landmarks import find_corners
from facefolio.models import models_signature
from facefolio.models.catalogue import cache_folder
from facefolio.pictures import read_picture

# For each set: its pictures, and how a path names the person.
SETS = {
    "lfw": ("*/*.jpg", lambda path: path.parent.name),
    "london": ("*/*.jpg", lambda path: path.name[:3]),
    "cufs/photos": ("*.jpg", lambda path: path.stem),
    "cufs/sketches": ("*.jpg", lambda path: path.stem),
    "fgnet": ("*/*.JPG", lambda path: path.parent.name),
    "congress": ("*.jpg", lambda path: path.stem),
    "cfp": ("*/*.jpg", lambda path: path.parent.name),
    "relatives": ("*/*/*.jpg", lambda path: path.parent.name),
    "yale": ("subject*", lambda path: path.name[:9]),
    "orl": ("*/*.pgm", lambda path: path.parent.name),
    "imm": ("*.jpg", lambda path: path.name[:2]),
    "pointing04": ("*/*.jpg", lambda path: path.parent.name),
}


def data_folder() -> Path:
    if "FACEFOLIO_DATA" not in os.environ:
        raise SystemExit(
            "Set FACEFOLIO_DATA to the folder of public face sets (see docs/research/evaluating.md)."
        )
    return Path(os.environ["FACEFOLIO_DATA"])


def pictures_of(name: str) -> list[Path]:
    return sorted((data_folder() / name).glob(SETS[name][0]))


def age_of(path: Path) -> int:
    """FG-NET's file names end in the age, as in 007A23."""
    return int(path.name[4:6])


def samples(name: str) -> list[Sample]:
    """Every picture of a set, in path order. It is read again after a change to how faces are found."""
    _, person_of = SETS[name]
    finder = [path.read_text("utf-8") for path in sorted(Path(faces.__file__).parent.glob("*.py"))]
    key = hashlib.sha256(f"{data_folder()} {models_signature()} {finder}".encode()).hexdigest()[:12]
    kept = cache_folder() / "fitting" / f"{name.replace('/', '-')}-{key}.pickle"
    kept.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{kept}.lock"):
        if not kept.exists():
            paths = pictures_of(name)
            read = [
                Sample(person_of(path), path, next(iter(find(read_picture(path))), None)) for path in paths
            ]
            kept.write_bytes(pickle.dumps(read))
    return [_current(sample, sketch="sketch" in name) for sample in pickle.loads(kept.read_bytes())]


def _current(sample: Sample, sketch: bool) -> Sample:
    """Corners have fitted parameters of their own, so they are never taken from the cache."""
    if (face := sample.face) is None:
        return sample
    corners = find_corners(face.crop, face.mesh)
    return replace(sample, face=replace(face, corners=corners, sketch=sketch))
