"""Which networks this machine has, and downloading and converting the missing ones."""

import logging
import os
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Literal

from facefolio.errors import ModelError, WrongCall
from facefolio.models import downloads
from facefolio.models.catalogue import (
    BASE_PACK,
    HUB_PACK,
    MEDIAPIPE,
    SFACE,
    ModelFile,
    ReadOnlyCache,
    cache_folder,
    download_path,
    locate,
    make_once,
    sha256_of,
    verified,
)

_CONVERSION_VERSION = 1  # Raise this when the output of conversion.py changes.

log = logging.getLogger("facefolio")


@dataclass(frozen=True)
class ModelState:
    """A model file: its purpose and origin, and whether this machine has an intact copy."""

    name: str
    pack: str
    job: str
    state: Literal["ready", "missing", "damaged"]
    path: Path | None
    source: str
    licence: str


def _hub_wanted() -> bool:
    pack = os.environ.get("FACEFOLIO_PACK") or "hub"
    if pack not in ("base", "hub"):
        raise WrongCall(f"FACEFOLIO_PACK is base or hub, not {pack!r}.")
    return pack == "hub"


def has(model: ModelFile) -> bool:
    """Whether the file is on this machine, and FACEFOLIO_PACK allows its use."""
    return (model.pack == "base" or _hub_wanted()) and locate(model) is not None


def own_embedding() -> Path | None:
    """The user's own ArcFace-style network, if they named one."""
    if not (named := os.environ.get("FACEFOLIO_EMBEDDING")):
        return None
    path = Path(named).expanduser().absolute()
    if not path.is_file():
        raise ModelError(f"FACEFOLIO_EMBEDDING names {path}, which is not a file.")
    return path


def has_embedding() -> bool:
    return own_embedding() is not None or has(SFACE)


def embedding_name() -> str:
    """A name for the embedding in use, made from the hash of its file."""
    own = own_embedding()
    return f"own-{sha256_of(own)[:16]}" if own else f"sface-{SFACE.sha256[:8]}"


def models_signature() -> str:
    """Equal on two machines only if they find and describe faces with the same networks."""
    hub = [model.name for model in HUB_PACK if has(model)]
    return " ".join([*hub, embedding_name() if has_embedding() else "no embedding"])


def ensure_models(try_hub: bool) -> None:
    """Download and convert what is missing. If the hub pack cannot be had, warn and go on without it."""
    _fetch_base()
    try:
        if try_hub:
            _fetch_hub()
    except ModelError as error:
        log.warning(
            "Using the base models only, as %s: faces are found more slowly and matched much less "
            "reliably. Run `facefolio models` when online, or see FACEFOLIO_MODELS in the manual.",
            error,
        )
    for model in filter(has, BASE_PACK + HUB_PACK):
        with suppress(ReadOnlyCache):
            _prepared(model)


def _fetch_hub() -> None:
    for model in HUB_PACK:
        if _hub_wanted() and not has(model):
            make_once(download_path(model), partial(downloads.from_hub, model))


def _fetch_base() -> None:
    wheel = cache(partial(downloads.from_wheel, MEDIAPIPE))

    def unpack(model: ModelFile) -> bytes:
        return wheel().read(f"{model.source}/{model.name}")

    for model in BASE_PACK:
        try:
            if not has(model):
                make_once(download_path(model), partial(unpack, model))
        except ModelError as error:
            raise ModelError(
                f"{model.name} is missing, and {error}. Run `facefolio models` with a network "
                "connection, or put the model files in a folder and name that in FACEFOLIO_MODELS."
            ) from error


def runnable(model: ModelFile) -> tuple[Path, bytes]:
    """The path and the bytes of the network in LiteRT's format, after its hash was checked."""
    try:
        path = _prepared(model)
        return path, path.read_bytes()
    except ReadOnlyCache:  # Then each process prepares its own.
        return verified(model), _converted(model)


def _prepared(model: ModelFile) -> Path:
    if model.pack == "base":
        _fetch_base()
        return verified(model)
    verified(model)
    path = cache_folder() / "prepared" / f"{model.sha256[:16]}-{_CONVERSION_VERSION}.tflite"
    return make_once(path, partial(_converted, model))


def _converted(model: ModelFile) -> bytes:
    from facefolio.models.conversion import convert

    return convert(verified(model), integers=model is SFACE)


def fetch_models() -> None:
    """Download the model files that are missing or damaged, or raise `ModelError`.

    The folder in FACEFOLIO_MODELS is never changed. With FACEFOLIO_PACK=base, the hub pack is left out.
    """
    for state in model_states():
        if state.state == "damaged" and state.path and state.path.is_relative_to(cache_folder()):
            state.path.unlink()
    _fetch_base()
    try:
        _fetch_hub()
    except ModelError as error:
        raise ModelError(
            f"The hub pack is missing, as {error}. Try again, put its files in a folder and name that in "
            "FACEFOLIO_MODELS, or set FACEFOLIO_PACK=base to do without it."
        ) from error
    ensure_models(try_hub=False)


def model_states() -> list[ModelState]:
    """The state of each pinned model file, and of your own embedding if FACEFOLIO_EMBEDDING names one."""
    states = [_state_of(model) for model in BASE_PACK + HUB_PACK]
    if own := own_embedding():
        states.append(
            ModelState(own.name, "own", "the embedding", "ready", own, "FACEFOLIO_EMBEDDING", "yours")
        )
    return states


def _state_of(model: ModelFile) -> ModelState:
    path = locate(model)
    state: Literal["ready", "missing", "damaged"] = "missing"
    if path:
        state = "ready" if sha256_of(path) == model.sha256 else "damaged"
    source = f"PyPI {MEDIAPIPE.requirement}" if model.pack == "base" else f"huggingface.co/{model.source}"
    return ModelState(model.name, model.pack, model.job, state, path, source, model.licence)
