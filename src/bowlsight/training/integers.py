"""Makes an exported graph compute in eight-bit integers."""

import io
import tempfile
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper
from onnxruntime.quantization import CalibrationMethod, QuantType, quantize_dynamic, quantize_static
from onnxscript.optimizer import remove_unused_nodes

from bowlsight.vision.geometry import Image

WEIGHTS = {"per_channel": True, "reduce_range": True}
"""Seven bits, since with eight the sums overflow on a processor without VNNI."""
OPERATORS = ["Conv", "Relu", "Add", "Mul", "Resize", "GlobalAveragePool"]
FLOAT_CONVOLUTIONS = 3
"""The first have few channels, and so would gain the least and lose the most."""


def in_integers(model: onnx.ModelProto, samples: Sequence[Image]) -> onnx.ModelProto:
    """A transformer's matrix products, scaled as it runs; or else the convolutions, scaled to hold the samples."""
    model.graph.ClearField("value_info")
    _pool_in_place_of_means(model)
    names = [node.name for node in model.graph.node]
    convolutions = [place for place, node in enumerate(model.graph.node) if node.op_type == "Conv"]
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(io.StringIO()):  # the calibrator chatters
        path = Path(folder, "int8.onnx")
        if len(convolutions) <= FLOAT_CONVOLUTIONS + 1:
            quantize_dynamic(model, path, op_types_to_quantize=["MatMul"], **WEIGHTS)
        else:
            # The last convolution gives coordinates, which eight bits cannot hold.
            exact = names[: convolutions[FLOAT_CONVOLUTIONS]] + names[convolutions[-1] :]
            quantize_static(
                model, path, _Feed(samples), op_types_to_quantize=OPERATORS,
                nodes_to_exclude=exact, activation_type=QuantType.QUInt8, calibrate_method=CalibrationMethod.Percentile,
                extra_options={"CalibPercentile": 99.999, "CalibTensorRangeSymmetric": False}, **WEIGHTS,
            )  # fmt: skip
        return onnx.load(path)


def _pool_in_place_of_means(model: onnx.ModelProto) -> None:
    """The two are the same over a whole map, but only pooling runs in integers."""
    constants = {tensor.name: tensor for tensor in model.graph.initializer}
    for node in model.graph.node:
        if node.op_type == "ReduceMean" and node.input[-1] in constants:
            axes = sorted(numpy_helper.to_array(constants[node.input[-1]]) % 4)
            if axes == [2, 3] and all(option.i for option in node.attribute if option.name == "keepdims"):
                node.op_type = "GlobalAveragePool"
                del node.input[1:], node.attribute[:]
    remove_unused_nodes(model)


class _Feed:
    def __init__(self, images: Sequence[Image]) -> None:
        self._images = iter(images)

    def get_next(self) -> dict[str, Image] | None:
        return next(({"images": image[np.newaxis]} for image in self._images), None)
