"""Drawn dogs and a simulated bowl camera, for tests, the demo and augmentation."""
