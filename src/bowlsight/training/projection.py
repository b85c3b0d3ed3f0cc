"""Closed-form starts for the embedder's last layer. From a random one, the first steps would undo the backbone."""

import numpy as np
from numpy.random import default_rng

from bowlsight.vision.geometry import Floats

SHRINKAGE = 0.5
"""Of the mean variance, added to each: a few photos a dog say little about the quietest directions."""
RIDGE = 0.01


def separating(features: Floats, dogs: Floats, dimensions: int) -> Floats:
    """Shrinks the directions in which one dog's photos differ, and keeps those in which dogs differ most."""
    within = features.copy()
    for dog in np.unique(dogs):
        within[dogs == dog] -= features[dogs == dog].mean(axis=0)
    variances, directions = np.linalg.eigh(_scatter(within, SHRINKAGE))
    whitening = directions / np.sqrt(variances)
    _, axes = np.linalg.eigh(_scatter(features @ whitening, 0))
    strongest = axes[:, -dimensions:]
    # Batch normalisation follows, and would level the axes if each had an output to itself.
    turn, _ = np.linalg.qr(default_rng(0).standard_normal((dimensions, strongest.shape[1])))
    return _unit_rows(turn @ (whitening @ strongest).T)


def imitating(features: Floats, lessons: Floats) -> Floats:
    """Ridge regression from the student's features to the teacher's embeddings."""
    return _unit_rows(np.linalg.solve(_scatter(features, RIDGE), (features - features.mean(axis=0)).T @ lessons).T)


def turning(lessons: Floats, targets: Floats) -> Floats:
    """Carries one model's embeddings as near to another's as it can without changing any angle between them."""
    left, _, right = np.linalg.svd(lessons.T @ targets, full_matrices=False)
    return left @ right


def _scatter(rows: Floats, floor: float) -> Floats:
    covariance = np.cov(rows, rowvar=False)
    return covariance + (floor * covariance.diagonal().mean() + 1e-12) * np.eye(len(covariance))


def _unit_rows(weights: Floats) -> Floats:
    """On average, so that one learning rate suits every start."""
    return weights / max(np.linalg.norm(weights, axis=1).mean(), 1e-12)
