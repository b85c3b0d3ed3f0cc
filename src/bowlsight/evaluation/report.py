"""An evaluation as a page."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from matplotlib.figure import Figure

from bowlsight.datasets.example import Example
from bowlsight.evaluation.households import Household, households
from bowlsight.evaluation.mistakes import Mistake, mistakes, surest
from bowlsight.evaluation.pages import inlined, render
from bowlsight.evaluation.readings import CONDITIONS, Condition, Reading
from bowlsight.evaluation.scorecard import Scorecard
from bowlsight.evaluation.trials import trials
from bowlsight.release import Release, Thresholds


def report(
    title: str, release: Release, readings: Sequence[Reading], scorecard: Scorecard, example: Callable[[str], Example]
) -> str:
    """`example` fetches a photo by its source."""

    def pictures(mistake: Mistake) -> list[str]:
        return [inlined(image) for image in mistake.pictures(example)]

    homes, thresholds = list(households(readings)), release.spec.thresholds
    return render(
        "evaluation/report.html",
        title=f"Bowlsight on {title}",
        release=release,
        photos=len(readings),
        dogs=len({photo.dog for photo in readings}),
        scorecard=scorecard,
        rows=table(scorecard),
        curve=inlined(_curve(homes, thresholds)),
        mistakes=surest(mistakes(homes, thresholds)),
        pictures=pictures,
    )


def table(scorecard: Scorecard) -> list[list[str]]:
    """A row for each figure, and a column for each condition."""

    def cells(condition: Condition) -> Iterator[tuple[str, str]]:
        figures = scorecard[condition]
        for label, value in {
            "face found": figures.found,
            "rank-1": figures.rank1,
            "equal error rate": figures.eer,
        }.items():
            yield label, "-" if value is None else f"{value:.3f}"
        for unit, rates in {"frames": figures.frames, "visits": figures.visits}.items():
            for name, rate in rates:
                yield f"{unit}: {name.replace('look_', 'look-').replace('_', ' ')}", str(rate or "-")
        for stage in sorted({stage for other in scorecard.values() for stage in other.rejections}):
            yield f"rejected: {stage}", str(figures.rejections.get(stage, 0))

    columns = [dict(cells(condition)) for condition in scorecard]
    return [[label, *(column[label] for column in columns)] for label in columns[0]]


def _curve(homes: Sequence[Household], thresholds: Thresholds) -> Figure:
    steps, figure = np.linspace(0, 1, 101), Figure((11, 3.6), dpi=110, layout="constrained")
    anything_goes = thresholds.model_copy(update={"similarity": -1})
    for condition, axes in zip(CONDITIONS, figure.subplots(1, len(CONDITIONS), sharey=True), strict=True):
        tried = list(trials(homes, condition, anything_goes))
        for role, label in {
            "pet": "pets named right",
            "look_alike": "look-alikes named",
            "stranger": "strangers named",
        }.items():
            counted = [
                match.similarity if match.pet and (role != "pet" or match.pet == trial.photos[0].dog) else -1
                for trial in tried
                if trial.role == role
                for match in trial.matches
            ]
            if counted:
                axes.plot(steps, (np.array(counted)[:, None] >= steps).mean(axis=0), label=label)
        axes.axvline(thresholds.similarity, color="grey", linestyle="--", label="the release's threshold")
        axes.set(title=condition.replace("_", " "), xlabel="threshold", xlim=(0, 1), ylim=(0, 1))
        axes.grid(alpha=0.25)
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False)
    return figure
