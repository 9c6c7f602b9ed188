"""Where model files are on this machine, and whether they are whole."""

import hashlib
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from facefolio.errors import ModelError
from facefolio.models.catalogue import ModelFile


class ReadOnlyCache(ModelError):
    """The cache folder is read-only or full."""


def cache_folder() -> Path:
    return user_cache_path("facefolio", appauthor=False)


def sha256_of(path: Path) -> str:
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
    path = locate(model)
    if path is None:
        raise ModelError(
            f"{model.name} is missing. Run `facefolio models` with a network connection, "
            "or put the file in a folder and name that in FACEFOLIO_MODELS."
        )
    if sha256_of(path) != model.sha256:
        raise ModelError(
            f"{path} is damaged or incomplete: its sha256 is not the pinned one. "
            "Delete it and run `facefolio models`, or replace it with a whole copy."
        )
    return path


def make_once(path: Path, content: Callable[[], bytes]) -> Path:
    """Create a cached file if it is not there. Processes take turns, and none sees half of it."""
    if os.path.exists(path):  # noqa: PTH110  Path.exists raises where the folder is closed to us.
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
