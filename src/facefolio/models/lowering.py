"""Rewrites the two pinned ONNX networks for LiteRT, which runs them several times faster.

Block-quantised weights are expanded, and each batch normalisation is folded into the layer beside it.
Pictures and results have their channels last, and results stay grids.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import onnx

from facefolio.arrays import Floats
from facefolio.models.tflite_writer import Writer

_VALID, _RELU = 1, 1  # LiteRT's codes for no padding, and for a rectifier built into a layer.


@dataclass(frozen=True)
class _Value:
    """gain · layer(tensor) + offset, not written yet because what follows may fold into it."""

    tensor: int
    weights: Floats | None = None  # (out, height, width, in), or (out, in) for a dense layer.
    stride: int = 1
    gain: Any = 1.0
    offset: Any = 0.0

    def then(self, gain: Any, offset: Any) -> "_Value":
        return replace(self, gain=self.gain * gain, offset=self.offset * gain + offset)


def lower(path: Path, integers: bool) -> bytes:
    """The network as a LiteRT file. With `integers`, its wide layers multiply in eight bits."""
    graph = onnx.load(path).graph
    return _Lowering(graph, integers).run()


class _Lowering:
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
            layer["padding"] = _VALID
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
        """Doubling by repetition, said in a way that needs no fixed size."""
        copies = self.writer.apply("CONCATENATION", [self._write(x)] * 4, "ConcatenationOptions", axis=3)
        return _Value(self.writer.apply("DEPTH_TO_SPACE", [copies], "DepthToSpaceOptions", blockSize=2))
