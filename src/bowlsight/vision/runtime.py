"""Runs an exported model."""

from functools import cached_property

import cv2
import numpy as np
import onnxruntime

from bowlsight.errors import Invalid
from bowlsight.vision.geometry import Floats, Image

cv2.setNumThreads(1)  # as for the models
CUDA = "CUDAExecutionProvider"


def has_cuda() -> bool:
    """Whether `onnxruntime-gpu` is installed."""
    return CUDA in onnxruntime.get_available_providers()


class Model:
    """Takes uint8 RGB images; normalisation is part of the graph."""

    def __init__(self, onnx: bytes) -> None:
        options = onnxruntime.SessionOptions()
        # The models are small, so cores are better spent on separate frames.
        options.intra_op_num_threads = 1
        providers = [CUDA] * has_cuda() + ["CPUExecutionProvider"]
        try:
            self._session = onnxruntime.InferenceSession(onnx, options, providers=providers)
        except Exception as error:  # its errors share no base class
            raise Invalid(f"a model of the release cannot be loaded: {error}") from None

    @cached_property
    def size(self) -> int:
        """The side of the input, for a model that takes squares."""
        return int(self._session.get_inputs()[0].shape[1])

    def __call__(self, image: Image) -> Floats:
        return self.outputs(image)[0]

    def outputs(self, image: Image) -> list[Floats]:
        return [batch[0] for batch in self._session.run(None, {"images": image[np.newaxis]})]
