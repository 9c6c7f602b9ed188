"""Which networks this machine has, and getting those that it lacks."""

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

LOWERING = 1  # Raise this when lowering.py writes something else.
log = logging.getLogger("facefolio")


@dataclass(frozen=True)
class ModelState:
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
    """Names the embedding by its content."""
    own = own_embedding()
    return f"own-{sha256_of(own)[:16]}" if own else f"sface-{SFACE.sha256[:8]}"


def models_signature() -> str:
    """Equal on two machines only if they find and describe faces with the same networks."""
    hub = [model.name for model in HUB_PACK if has(model)]
    return " ".join([*hub, embedding_name() if has_embedding() else "no embedding"])


def ensure_models(try_hub: bool) -> None:
    """Fetch and prepare what is missing. Without the hub pack, say what that costs and go on."""
    _fetch_base()
    if try_hub and _hub_wanted():
        try:
            for model in HUB_PACK:
                if not has(model):
                    make_once(download_path(model), partial(downloads.from_hub, model))
        except ModelError as error:
            log.warning(
                "Using the base models only, as %s: faces are found more slowly and matched much less "
                "surely. Run `facefolio models` when online, or see FACEFOLIO_MODELS in the manual.",
                error,
            )
    for model in filter(has, BASE_PACK + HUB_PACK):
        with suppress(ReadOnlyCache):
            _prepared(model)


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
    """The checked network in the form that LiteRT runs, and the file that it came from."""
    try:
        path = _prepared(model)
        return path, path.read_bytes()
    except ReadOnlyCache:  # Then each process prepares its own.
        return verified(model), _lowered(model)


def _prepared(model: ModelFile) -> Path:
    if model.pack == "base":
        _fetch_base()
        return verified(model)
    verified(model)
    path = cache_folder() / "prepared" / f"{model.sha256[:16]}-{LOWERING}.tflite"
    return make_once(path, partial(_lowered, model))


def _lowered(model: ModelFile) -> bytes:
    from facefolio.models.conversion import lower

    return lower(verified(model), integers=model is SFACE)


def fetch_models() -> None:
    """Download the model files that are missing or damaged. The user's own folder is never touched."""
    for state in model_states():
        if state.state == "damaged" and state.path and state.path.is_relative_to(cache_folder()):
            state.path.unlink()
    ensure_models(try_hub=True)


def model_states() -> list[ModelState]:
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
