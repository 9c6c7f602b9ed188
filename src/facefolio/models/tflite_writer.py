"""Writes a LiteRT model, one operator at a time."""

from collections.abc import Sequence
from typing import Any

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from numpy.typing import NDArray

from facefolio.arrays import Floats

_TYPES = {
    "float32": schema.TensorType.FLOAT32,
    "int32": schema.TensorType.INT32,
    "int8": schema.TensorType.INT8,
}


class Writer:
    """Tensors are known by number. The runtime works out widths and heights from the input's."""

    def __init__(self) -> None:
        self._graph = schema.SubGraphT(tensors=[], operators=[])
        self._buffers = [schema.BufferT()]
        self._operators: list[int] = []

    def tensor(self, shape: Sequence[int], **details: Any) -> int:
        self._graph.tensors.append(schema.TensorT(shape=list(shape), name="", **details))
        return len(self._graph.tensors) - 1

    def constant(self, values: NDArray[Any], quantization: Any = None) -> int:
        self._buffers.append(schema.BufferT(data=np.frombuffer(values.tobytes(), np.uint8)))
        buffer = len(self._buffers) - 1
        return self.tensor(
            values.shape, type=_TYPES[values.dtype.name], buffer=buffer, quantization=quantization
        )

    def integer_weights(self, weights: Floats) -> int:
        """Eight bits a weight, scaled per output. The runtime then multiplies in integers."""
        scales = np.maximum(np.abs(weights).max(axis=1), 1e-12).astype(np.float32) / 127
        quantization = schema.QuantizationParametersT(scale=scales, zeroPoint=np.zeros(len(scales), np.int64))
        return self.constant(np.round(weights / scales[:, None]).astype(np.int8), quantization)

    def apply(self, operator: str, inputs: Sequence[int], options: str | None = None, **settings: Any) -> int:
        code = getattr(schema.BuiltinOperator, operator)
        if code not in self._operators:
            self._operators.append(code)
        # The fast back end takes a layer only if its channels are declared. A bias, third, tells them.
        like = self._graph.tensors[inputs[2 if len(inputs) == 3 else 0]]
        output = self.tensor((1, 1, 1, like.shape[-1]))
        step = schema.OperatorT(
            opcodeIndex=self._operators.index(code), inputs=list(inputs), outputs=[output]
        )
        if options:
            step.builtinOptionsType = getattr(schema.BuiltinOptions, options)
            step.builtinOptions = getattr(schema, f"{options}T")(**settings)
        self._graph.operators.append(step)
        return output

    def finish(self, source: int, results: Sequence[int]) -> bytes:
        self._graph.inputs, self._graph.outputs = [source], list(results)
        codes = [schema.OperatorCodeT(deprecatedBuiltinCode=c, builtinCode=c) for c in self._operators]
        model = schema.ModelT(version=3, operatorCodes=codes, subgraphs=[self._graph], buffers=self._buffers)
        builder = flatbuffers.Builder()
        builder.Finish(model.Pack(builder), b"TFL3")
        return bytes(builder.Output())
