"""Bundles as MLflow models."""

from pathlib import Path

import mlflow.pyfunc

from bowlsight.emotion.model import EmotionModel
from bowlsight.registry import emotion_flavour, release_flavour
from bowlsight.release import Bundle

FILES = "data/release"
"""Where MLflow puts the bundle's own files."""


def save_model(bundle: Bundle, folder: Path) -> Path:
    """It loads wherever Bowlsight is installed. That is on no package index, so the model asks pip for nothing."""
    bundle.save(files := folder / Path(FILES).name)
    loader, model = emotion_flavour if isinstance(bundle, EmotionModel) else release_flavour, folder / "model"
    mlflow.pyfunc.save_model(model, loader.__name__, str(files), signature=loader.SIGNATURE, pip_requirements=[])
    return model
