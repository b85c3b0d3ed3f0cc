"""Plots that several studies draw."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from bowlsight.training.task import Figures
from bowlsight.vision.geometry import Floats

LINES = {"loss": ("training", "C0"), "val_loss": ("held out", "C1"), "error": ("held out", "C1")}


def curves(histories: Sequence[Sequence[Figures]]) -> Figure:
    """A faint line for each run, and a strong one for their mean."""
    figure = Figure((10, 3.2), dpi=110, layout="constrained")
    losses, errors = figure.subplots(1, 2)
    for name, (label, colour) in LINES.items():
        if name in histories[0][-1]:
            axes, epochs = errors if name == "error" else losses, np.arange(len(histories[0])) + 1
            runs = np.array([[figures.get(name, np.nan) for figures in history] for history in histories])
            axes.plot(epochs, runs.T, color=colour, alpha=0.15)
            axes.plot(epochs, runs.mean(axis=0), ".-", color=colour, label=label)
    for axes, title in ((losses, "loss"), (errors, "error")):
        axes.set(title=title, xlabel="epoch", ylim=(0, None))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.legend(frameon=False)
    return figure


def line(points: Mapping[int, float], across: str, up: str) -> Figure:
    figure = Figure((6, 3.2), dpi=110, layout="constrained")
    axes = figure.subplots()
    axes.plot(list(points), list(points.values()), "o-")
    axes.set(xlabel=across, ylabel=up, xlim=(0, None), ylim=(0, None))
    return figure


def filters(weights: Floats) -> Figure:
    """A convolution's kernels, each stretched to its own range."""
    rows = -(-len(kernels := weights[:64]) // 12)
    figure = Figure((9, 0.75 * rows), dpi=110, layout="constrained")
    for place, kernel in enumerate(kernels, 1):
        axes = figure.add_subplot(rows, 12, place)
        axes.imshow((kernel.transpose(1, 2, 0) - kernel.min()) / max(np.ptp(kernel), 1e-9), cmap="gray")
        axes.axis("off")
    return figure
