"""Runs the networks, each on one core: the work is spread over photos, not within one."""

import os
import threading
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from facefolio.arrays import Floats, Pixels
from facefolio.errors import ModelError
from facefolio.models.catalogue import ModelFile
from facefolio.models.packs import runnable

_loading = threading.Lock()


class Network:
    """A pinned network on LiteRT. Threads take turns."""

    def __init__(self, path: Path) -> None:
        from ai_edge_litert.interpreter import Interpreter

        self._lock = threading.Lock()
        try:
            self._interpreter = Interpreter(model_content=path.read_bytes(), num_threads=1)
        except ValueError as error:
            raise ModelError(f"{path} is damaged. Delete it, and it will be made again.") from error
        _allocate_quietly(self._interpreter)
        (source,) = self._interpreter.get_input_details()
        self._input, self._shape = source["index"], tuple(source["shape"][1:])
        self._outputs = [output["index"] for output in self._interpreter.get_output_details()]

    def __call__(self, picture: NDArray[Any]) -> list[Floats]:
        """The results for one (h, w, 3) picture."""
        with self._lock:
            interpreter = self._interpreter
            if picture.shape != self._shape:
                interpreter.resize_tensor_input(self._input, (1, *picture.shape))
                interpreter.allocate_tensors()
                self._shape = picture.shape
            interpreter.tensor(self._input)()[0] = picture
            interpreter.invoke()
            return [interpreter.get_tensor(output)[0] for output in self._outputs]


def _allocate_quietly(interpreter: Any) -> None:
    """LiteRT announces its back end on standard error, from C++, and has no setting to stop it."""
    with Path(os.devnull).open("wb") as nowhere:
        standard_error = os.dup(2)
        os.dup2(nowhere.fileno(), 2)
        try:
            interpreter.allocate_tensors()
        finally:
            os.dup2(standard_error, 2)
            os.close(standard_error)


def network(model: ModelFile, use: str = "") -> Network:
    """Each `use` has a copy of its own, since changing the size of the input takes time."""
    with _loading:
        return _load(model, use)


@cache
def _load(model: ModelFile, use: str) -> Network:
    return Network(runnable(model))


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
