"""Converts the two pinned ONNX networks to LiteRT, which runs them several times faster."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import flatbuffers
import numpy as np
import onnx
from ai_edge_litert import schema_py_generated as schema
from numpy.typing import NDArray

from facefolio.arrays import Floats

_TYPES = {
    "float32": schema.TensorType.FLOAT32,
    "int32": schema.TensorType.INT32,
    "int8": schema.TensorType.INT8,
}
_NO_PADDING = schema.Padding.VALID
_RELU = schema.ActivationFunctionType.RELU


class Writer:
    """Builds a LiteRT file. Tensors are referred to by index, and LiteRT infers their widths and heights."""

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
        # XNNPACK runs a layer only if its channel count is declared. A third input is a bias, which has it.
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


@dataclass(frozen=True)
class _Value:
    """gain · layer(tensor) + offset, written late so that later nodes can be folded into it."""

    tensor: int
    weights: Floats | None = None  # (out, height, width, in), or (out, in) for a dense layer.
    stride: int = 1
    gain: Any = 1.0
    offset: Any = 0.0

    def then(self, gain: Any, offset: Any) -> "_Value":
        return replace(self, gain=self.gain * gain, offset=self.offset * gain + offset)


def convert(path: Path, integers: bool) -> bytes:
    """The network as a LiteRT file. With `integers`, its wide layers multiply in eight bits."""
    graph = onnx.load(path).graph
    return _Converter(graph, integers).run()


class _Converter:
    """Translates an ONNX graph node by node, folding scales and shifts into the layers before them."""

    def __init__(self, graph: onnx.GraphProto, integers: bool) -> None:
        self.graph, self.integers, self.writer = graph, integers, Writer()
        self.values: dict[str, Any] = {t.name: onnx.numpy_helper.to_array(t) for t in graph.initializer}

    def run(self) -> bytes:
        picture = self.graph.input[0]
        side = picture.type.tensor_type.shape.dim[-1].dim_value
        source = self.writer.tensor((1, side, side, 3))
        self.values[picture.name] = _Value(source)
        for node in self.graph.node:
            settings = {a.name: onnx.helper.get_attribute_value(a) for a in node.attribute}
            step: Callable[..., Any] = getattr(self, f"_{node.op_type.lower()}")
            self.values[node.output[0]] = step(*(self.values[name] for name in node.input), **settings)
        return self.writer.finish(source, [self._write(self.values[out.name]) for out in self.graph.output])

    def _floats(self, values: Any) -> int:
        return self.writer.constant(np.atleast_1d(values).astype(np.float32))

    def _write(self, value: _Value, activation: int = 0) -> int:
        apply, x = self.writer.apply, value.tensor
        if value.weights is None:
            if np.any(value.gain != 1):
                x = apply("MUL", [x, self._floats(value.gain)], "MulOptions")
            return apply("ADD", [x, self._floats(value.offset)], "AddOptions") if np.any(value.offset) else x
        weights = (value.weights.T * value.gain).T
        bias = self._floats(np.broadcast_to(value.offset, len(weights)))
        layer = {"fusedActivationFunction": activation}
        if weights.ndim == 2 or (self.integers and weights.shape[1] == 1):
            # As a dense layer, a 1x1 convolution is rescaled pixel by pixel, which keeps it accurate.
            matrix = self.writer.integer_weights(weights.reshape(len(weights), -1))
            return apply(
                "FULLY_CONNECTED",
                [x, matrix, bias],
                "FullyConnectedOptions",
                keepNumDims=weights.ndim == 4,
                asymmetricQuantizeInputs=True,
                **layer,
            )
        if value.stride > 1:  # LiteRT's own padding would put the extra row below instead of above.
            margins = np.array([[0, 0], [1, 0], [1, 0], [0, 0]], np.int32)
            x = apply("PAD", [x, self.writer.constant(margins)], "PadOptions")
            layer["padding"] = _NO_PADDING
        layer |= {"strideW": value.stride, "strideH": value.stride}
        if weights.shape[3] == 1:
            inputs = [x, self._floats(weights.transpose(3, 1, 2, 0)), bias]
            return apply("DEPTHWISE_CONV_2D", inputs, "DepthwiseConv2DOptions", depthMultiplier=1, **layer)
        return apply("CONV_2D", [x, self._floats(weights), bias], "Conv2DOptions", **layer)

    # One method per ONNX operator that the two files use.

    def _dequantizelinear(self, codes: Any, scale: Any, zero: Any, axis: int, block_size: int) -> Any:
        blocks = np.arange(codes.shape[axis]) // block_size
        return (codes.astype(np.float32) - zero.take(blocks, axis)) * scale.take(blocks, axis)

    def _reshape(self, x: Any, shape: Any) -> Any:
        return x if isinstance(x, _Value) else x.reshape(shape)

    def _unchanged(self, x: Any = None, *_: Any, **__: Any) -> Any:
        return x

    _constant = _dropout = _flatten = _transpose = _unchanged

    def _sub(self, x: _Value, amount: Floats) -> _Value:
        return x.then(1, -amount)

    def _mul(self, x: _Value, factor: Floats) -> _Value:
        return x.then(factor, 0)

    def _batchnormalization(
        self,
        x: _Value,
        scale: Floats,
        shift: Floats,
        mean: Floats,
        variance: Floats,
        epsilon: float,
        **_: Any,
    ) -> _Value:
        gain = scale / np.sqrt(variance + epsilon)
        return x.then(gain, shift - mean * gain)

    def _conv(self, x: _Value, weights: Floats, bias: Any = 0.0, *, strides: list[int], **_: Any) -> _Value:
        return _Value(self._write(x), weights.transpose(0, 2, 3, 1), strides[0], offset=bias)

    def _gemm(self, x: _Value, weights: Floats, bias: Floats, **_: Any) -> _Value:
        channels_last = weights.reshape(len(weights), len(x.gain), -1).transpose(0, 2, 1)
        offset = bias + (channels_last @ x.offset).sum(axis=1)
        return _Value(x.tensor, (channels_last * x.gain).reshape(len(weights), -1), offset=offset)

    def _relu(self, x: _Value) -> _Value:
        return _Value(self._write(x, _RELU))

    def _prelu(self, x: _Value, slopes: Floats) -> _Value:
        return _Value(self.writer.apply("PRELU", [self._write(x), self._floats(slopes.ravel())]))

    def _sigmoid(self, x: _Value) -> _Value:
        return _Value(self.writer.apply("LOGISTIC", [self._write(x)]))

    def _add(self, a: _Value, b: _Value) -> _Value:
        return _Value(self.writer.apply("ADD", [self._write(a), self._write(b)], "AddOptions"))

    def _maxpool(self, x: _Value, **_: Any) -> _Value:
        halve = {"strideW": 2, "strideH": 2, "filterWidth": 2, "filterHeight": 2}
        return _Value(self.writer.apply("MAX_POOL_2D", [self._write(x)], "Pool2DOptions", **halve))

    def _resize(self, x: _Value, *_: Any, **__: Any) -> _Value:
        """Nearest-neighbour upsampling by 2, built from operators that need no fixed size."""
        copies = self.writer.apply("CONCATENATION", [self._write(x)] * 4, "ConcatenationOptions", axis=3)
        return _Value(self.writer.apply("DEPTH_TO_SPACE", [copies], "DepthToSpaceOptions", blockSize=2))
