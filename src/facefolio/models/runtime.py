"""Runs the networks. Each uses one core, since the work is spread over photos."""

import base64
import os
import threading
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from facefolio.arrays import Floats, Pixels
from facefolio.errors import ModelError
from facefolio.models.catalogue import ModelFile
from facefolio.models.packs import runnable

_SHAPES_KEPT = 16
# A LiteRT file with one RELU on one number, as conversion.Writer writes it.
_SMALLEST_NETWORK = base64.b64decode(
    "GAAAAFRGTDMAAA4AFAAQAAwACAAAAAQADgAAABAAAAAcAAAA6AAAAAMAAAABAAAACAAAAAQABAAEAAAAAQAAABAAAAAMABQAEAAM"
    "AAgABAAMAAAAEAAAADwAAABAAAAARAAAAAEAAAAQAAAAAAAKAAwAAAAIAAQACgAAAAgAAAAMAAAAAQAAAAEAAAABAAAAAAAAAAEA"
    "AAABAAAAAQAAAAAAAAACAAAAPAAAAAQAAADY////CAAAAAwAAAAAAAAAAAAAAAQAAAABAAAAAQAAAAEAAAABAAAADAAMAAgAAAAA"
    "AAQADAAAAAgAAAAMAAAAAAAAAAAAAAAEAAAAAQAAAAEAAAABAAAAAQAAAAEAAAAQAAAADAAMAAsAAAAAAAQADAAAABMAAAAAAAAT"
)

_starting = threading.Lock()


@cache
def start_runtime() -> None:
    """Load LiteRT without its start-up message. This happens by itself when a network is first used.

    LiteRT prints one line per process from C++, and has no setting against it. So standard error is muted
    while a trivial network loads. A program whose threads write there should call this before it starts them.
    """
    from ai_edge_litert.interpreter import Interpreter

    interpreter = Interpreter(model_content=_SMALLEST_NETWORK, num_threads=1)
    with _starting, Path(os.devnull).open("wb") as nowhere:
        standard_error = os.dup(2)
        os.dup2(nowhere.fileno(), 2)
        try:
            interpreter.allocate_tensors()
        finally:
            os.dup2(standard_error, 2)
            os.close(standard_error)


class Network:
    """A pinned network on LiteRT. It is thread-safe, and runs one picture at a time."""

    def __init__(self, path: Path, content: bytes) -> None:
        self._path, self._content, self._lock = path, content, threading.Lock()
        # Setting up for another size of picture takes twice as long as running it.
        self._set_up_for = lru_cache(_SHAPES_KEPT)(self._set_up)

    def __call__(self, picture: NDArray[Any]) -> list[Floats]:
        """The network's outputs for one (h, w, 3) picture."""
        with self._lock:
            interpreter, source, results = self._set_up_for(picture.shape)
            interpreter.tensor(source)()[0] = picture
            interpreter.invoke()
            return [interpreter.get_tensor(result)[0] for result in results]

    def _set_up(self, shape: tuple[int, ...]) -> tuple[Any, int, list[int]]:
        from ai_edge_litert.interpreter import Interpreter

        start_runtime()
        try:
            interpreter = Interpreter(model_content=self._content, num_threads=1)
        except ValueError as error:
            raise ModelError(f"{self._path} is damaged. Delete it, and it will be made again.") from error
        source = interpreter.get_input_details()[0]["index"]
        interpreter.resize_tensor_input(source, (1, *shape))
        interpreter.allocate_tensors()
        return interpreter, source, [result["index"] for result in interpreter.get_output_details()]


@cache
def network(model: ModelFile) -> Network:
    """The network of a pinned file, loaded once per process."""
    return Network(*runnable(model))


class OwnEmbedding:
    """A user's ArcFace-style network on ONNX Runtime."""

    def __init__(self, path: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read at import.
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        try:
            self._session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
            self(np.zeros((112, 112, 3), np.uint8))
        except Exception as error:  # ONNX Runtime's errors share no narrower base.
            raise ModelError(
                f"{path} is not an ONNX network that takes a 1x3x112x112 face: {error}"
            ) from error

    def __call__(self, face: Pixels) -> Floats:
        planes = face.transpose(2, 0, 1)[None].astype(np.float32) / 127.5 - 1
        return np.ravel(self._session.run(None, {self._session.get_inputs()[0].name: planes})[0])
