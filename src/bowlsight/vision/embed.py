"""Step 7: the aligned crop becomes a unit vector."""

from bowlsight.vision.geometry import Floats, Image, rescale
from bowlsight.vision.runtime import Model


def embed(model: Model, crop: Image) -> Floats:
    return model(rescale(crop, model.size / len(crop)))
