"""The pinned network files: their sources and licences, and where they are on this machine."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from platformdirs import user_cache_path

from facefolio.errors import ModelError


@dataclass(frozen=True)
class Wheel:
    """A pinned wheel on the package index."""

    requirement: str
    sha256: str


@dataclass(frozen=True)
class ModelFile:
    """A pinned network file."""

    name: str
    pack: Literal["base", "hub"]
    job: str
    source: str  # The folder in the makers' wheel, or their repository on the hub.
    licence: str
    sha256: str


MEDIAPIPE = Wheel("mediapipe==0.10.21", "05dc4a9e593655a79558d05d6227d31018c2537a4bd3362b51e230cf22aecfe3")

LANDMARKS = ModelFile(
    "face_landmark.tflite",
    "base",
    "468 landmarks",
    "mediapipe/modules/face_landmark",
    "Apache-2.0",
    "1055cb9d4a9ca8b8c688902a3a5194311138ba256bcc94e336d8373a5f30c814",
)
BLAZEFACE_NEAR = ModelFile(
    "face_detection_short_range.tflite",
    "base",
    "finds large faces",
    "mediapipe/modules/face_detection",
    "Apache-2.0",
    "bbff11cebd1eb27a1e004cae0b0e63ec8c551cbf34a4451148b4908b8db3eca8",
)
BLAZEFACE_FAR = ModelFile(
    "face_detection_full_range_sparse.tflite",
    "base",
    "finds small faces",
    "mediapipe/modules/face_detection",
    "Apache-2.0",
    "2c3728e6da56f21e21a320433396fb06d40d9088f2247c05e5635a688d45dfe1",
)
YUNET = ModelFile(
    "face_detection_yunet_2023mar_int8bq.onnx",
    "hub",
    "finds faces",
    "opencv/face_detection_yunet",
    "MIT",
    "49f000ec501fef24739071fc7e68267d32209045b6822c0c72dce1da25726f10",
)
SFACE = ModelFile(
    "face_recognition_sface_2021dec_int8bq.onnx",
    "hub",
    "the embedding",
    "opencv/face_recognition_sface",
    "Apache-2.0",
    "fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
)

BASE_PACK = (LANDMARKS, BLAZEFACE_NEAR, BLAZEFACE_FAR)
HUB_PACK = (YUNET, SFACE)


class ReadOnlyCache(ModelError):
    """The cache folder is read-only or full."""


def cache_folder() -> Path:
    """The user's cache folder for facefolio, which holds the downloaded models and the demo."""
    return user_cache_path("facefolio", appauthor=False)


def sha256_of(path: Path) -> str:
    """The file's hash, computed again only when its size or time has changed."""
    status = path.stat()
    return _sha256(path, status.st_size, status.st_mtime_ns)


@cache
def _sha256(path: Path, size: int, modified: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def download_path(model: ModelFile) -> Path:
    return cache_folder() / "models" / model.name


def locate(model: ModelFile) -> Path | None:
    """The file in the user's own folder of models, else the downloaded one, else None."""
    own = os.environ.get("FACEFOLIO_MODELS")
    places = [Path(own).expanduser().absolute() / model.name] if own else []
    return next((path for path in [*places, download_path(model)] if os.path.isfile(path)), None)  # noqa: PTH113


def verified(model: ModelFile) -> Path:
    """The path of the file. Raises `ModelError` if it is missing or has another hash."""
    path = locate(model)
    if path is None:
        raise ModelError(
            f"{model.name} is missing. Run `facefolio models` with a network connection, "
            "or put the file in a folder and name that in FACEFOLIO_MODELS."
        )
    if sha256_of(path) != model.sha256:
        raise ModelError(
            f"{path} is damaged or incomplete: its sha256 is not the pinned one. "
            "Delete it and run `facefolio models`, or replace it with an intact copy."
        )
    return path


def make_once(path: Path, content: Callable[[], bytes]) -> Path:
    """Write `content()` to the path unless it exists. The write is atomic, and only one process does it."""
    if os.path.exists(path):  # noqa: PTH110  Path.exists raises if the folder is not readable.
        return path
    from filelock import FileLock

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_name(f"{path.name}.lock")):
            if not path.exists():
                partial = path.with_name(f"{path.name}.partial")
                with partial.open("wb") as file:
                    file.write(content())
                    file.flush()
                    os.fsync(file.fileno())
                partial.replace(path)
    except OSError as error:
        raise ReadOnlyCache(f"the cache folder {path.parent} cannot be written ({error.strerror})") from error
    return path
