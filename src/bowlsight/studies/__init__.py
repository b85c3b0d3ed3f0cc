"""The papers' experiments, on the one trainer. Each ends in a report. Only `request` does without the `train` extra."""
