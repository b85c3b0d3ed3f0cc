"""The EverBowl paper's pipeline at its most favourable, for timing only: its weights are untrained."""

import os
import sys
import warnings
from pathlib import Path

import cv2
import numpy as np

import bowlsight  # noqa: F401  (turns off ONNX Runtime's telemetry)
from bowlsight.vision.geometry import Floats, Image

SIZES = {"detector": (640, 384), "landmarks": (384, 384), "embedder": (224, 224)}


class Reference:
    """It skips the paper's eye segmenter, its gates and the suppression of overlapping boxes."""

    def __init__(self, folder: Path) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        cv2.setNumThreads(1)
        self._models = {name: onnxruntime.InferenceSession(folder / f"{name}.onnx", options) for name in SIZES}

    def on_photo(self, photo: bytes) -> Floats:
        frame = cv2.imdecode(np.frombuffer(photo, np.uint8), cv2.IMREAD_COLOR)
        assert frame is not None
        return self.on_frame(frame)

    def on_frame(self, frame: Image) -> Floats:
        cv2.meanStdDev(cv2.Laplacian(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), cv2.CV_16S))
        self._run("detector", frame)
        self._run("landmarks", face := frame[160:560, 440:840])
        return self._run("embedder", face)

    def _run(self, name: str, image: Image) -> Floats:
        pixels = cv2.dnn.blobFromImage(image, 1 / 255, SIZES[name], swapRB=True)
        return np.asarray(self._models[name].run(None, {"images": pixels})[0])


def export(folder: Path) -> None:
    os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", YOLO_CONFIG_DIR=str(folder), YOLO_VERBOSE="false")
    import timm
    import torch
    from ultralytics.nn.tasks import DetectionModel

    detector = DetectionModel("yolov8n.yaml", verbose=False).eval().fuse(verbose=False)
    detector.model[-1].export, detector.model[-1].format = True, "onnx"
    networks = {
        "detector": detector,
        "landmarks": timm.create_model("mobilenetv3_large_100", num_classes=2 * 46),
        "embedder": timm.create_model("mobilenetv2_100", num_classes=512),
    }
    for name, network in networks.items():
        with warnings.catch_warnings(action="ignore"):
            example = torch.zeros(1, 3, *SIZES[name][::-1])
            torch.onnx.export(
                network.eval(), (example,), folder / f"{name}.onnx", input_names=["images"], verbose=False
            )


if __name__ == "__main__":
    export(Path(sys.argv[1]))
