"""Labelled photos for training and evaluation: reading them, storing them and cropping them. No torch."""
