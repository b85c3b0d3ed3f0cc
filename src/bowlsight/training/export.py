"""Export to ONNX, checked against torch."""

import copy
import logging
import warnings
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch.export import Dim

from bowlsight.errors import BowlsightError
from bowlsight.training import lean
from bowlsight.training.integers import in_integers
from bowlsight.training.networks import Network
from bowlsight.vision.detect import STRIDE
from bowlsight.vision.geometry import Image
from bowlsight.vision.runtime import Model

OPSET = 23
"""The first with attention as one operator."""
CHECKED = 8
TOLERANCES = {"float16": 0.02, "int8": 0.25}
"""Of the output's own spread. For a unit vector, a quarter is a cosine of 0.97."""


def export(network: Network, samples: Sequence[Image], weights: str) -> bytes:
    network = copy.deepcopy(network).to("cpu", memory_format=torch.contiguous_format).eval()  # type: ignore[call-overload]
    if lean.is_plain(network.backbone):
        lean.streamline(network.backbone)
    shape, trials = {0: Dim.DYNAMIC}, list(samples[:CHECKED])
    if network.takes_any_size:
        shape |= {1: Dim.DYNAMIC, 2: Dim.DYNAMIC}
        trials.append(np.pad(samples[0], [(0, STRIDE), (0, 3 * STRIDE), (0, 0)]))
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        example = torch.from_numpy(np.stack([trials[-1]] * 2))
        program = torch.onnx.export(
            network, (example,), input_names=["images"], dynamic_shapes=(shape,), opset_version=OPSET, verbose=False
        )
    assert program is not None
    model = program.model_proto
    _strip_origins(model)
    if weights == "int8":
        model = in_integers(model, samples)
    whole: bytes = model.SerializeToString()
    _store_weights_as_float16(model)
    with suppress(BowlsightError):  # a ResNet's smallest weights can be too small for it
        check(network, halved := bytes(model.SerializeToString()), trials, TOLERANCES[weights])
        return halved
    check(network, whole, trials, TOLERANCES[weights])
    return whole


@torch.no_grad()
def check(network: Network, exported: bytes, samples: Sequence[Image], tolerance: float) -> None:
    """Each output for itself, or a classifier's few logits would be lost among its activations."""
    model, expected = Model(exported), [network(torch.tensor(image)[None]) for image in samples]
    for place, truths in enumerate(zip(*(one if isinstance(one, tuple) else [one] for one in expected), strict=True)):
        spread = torch.cat([truth.ravel() for truth in truths]).std().item() + 1e-6
        for image, truth in zip(samples, truths, strict=True):
            if not (off := np.sqrt(np.mean((model.outputs(image)[place] - truth.numpy()) ** 2)) / spread) <= tolerance:
                raise BowlsightError(f"the ONNX export differs from torch by {off:.1%}; {tolerance:.0%} is allowed")


def _strip_origins(model: onnx.ModelProto) -> None:
    """The exporter records a stack trace for each node, with the paths of the machine that trained it."""
    graph = model.graph
    for holder in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer):
        holder.ClearField("metadata_props")


def _store_weights_as_float16(model: onnx.ModelProto) -> None:
    """Halves the file. The runtime folds the casts when it loads the model, and computes in float32."""
    casts = []
    for weights in model.graph.initializer:
        values, name = numpy_helper.to_array(weights), weights.name
        if values.dtype == np.float32 and values.size >= 4096 and np.abs(values).max() < np.finfo(np.float16).max:
            weights.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            casts.append(helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT))
    nodes = [*casts, *model.graph.node]
    model.graph.ClearField("node")
    model.graph.node.extend(nodes)
