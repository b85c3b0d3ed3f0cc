"""From the DogFACS variables of each clip to its condition."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBClassifier

from bowlsight.vision.geometry import Floats


def small_tree() -> DecisionTreeClassifier:
    return DecisionTreeClassifier(max_depth=3, min_impurity_decrease=0.01, random_state=0)


CLASSIFIERS: dict[str, Callable[[], Any]] = {
    "decision tree": small_tree,
    "random forest": lambda: RandomForestClassifier(50, random_state=0),
    "XGBoost": lambda: XGBClassifier(n_estimators=50, max_depth=3, n_jobs=1, random_state=0),
}


@dataclass(frozen=True)
class Ranked:
    variables: tuple[str, ...]
    accuracy: float


@dataclass(frozen=True)
class Clips:
    names: list[str]
    variables: list[str]
    present: Floats
    """By clip and variable."""
    labels: list[str]
    truth: Floats
    """Places in `labels`."""
    folds: Sequence[Floats]
    """Masks of the clips that each holds out."""

    def named(self, places: Floats) -> list[str]:
        return [self.labels[place] for place in places]

    def cross_validated(self, classifier: Callable[[], Any]) -> list[str]:
        said = np.zeros_like(self.truth)
        for unseen, model in self.models(classifier):
            said[unseen] = model.predict(self.present[unseen])
        return self.named(said)

    def models(self, classifier: Callable[[], Any]) -> Iterator[tuple[Floats, Any]]:
        for unseen in self.folds:
            yield unseen, classifier().fit(self.present[~unseen], self.truth[~unseen])

    def search(self, together: int) -> tuple[list[Ranked], float]:
        """Every set of so many variables, best first; and the accuracy of picking one without the dogs that score it.

        The top of a long ranking owes something to luck. The second figure does not.
        """
        sets = list(combinations(range(len(self.variables)), together))
        right = np.array([[self._right(columns, unseen) for unseen in self.folds] for columns in sets])
        in_training, held_out = right[..., 0], right[..., 1]
        ranking = [
            Ranked(tuple(self.variables[column] for column in columns), float(hits.sum() / len(self.truth)))
            for columns, hits in zip(sets, held_out, strict=True)
        ]
        picked = held_out[in_training.argmax(axis=0), np.arange(len(self.folds))]
        return sorted(ranking, key=lambda ranked: -ranked.accuracy), float(picked.sum() / len(self.truth))

    def _right(self, columns: Sequence[int], unseen: Floats) -> tuple[int, int]:
        """Among the clips trained on, and the others. A full tree on yes-or-no variables is a vote in each cell."""
        cells = self.present[:, columns] @ 2 ** np.arange(len(columns))
        votes = np.zeros((2 ** len(columns), len(self.labels)))
        np.add.at(votes, (cells[~unseen], self.truth[~unseen]), 1)
        right = votes.argmax(axis=1)[cells] == self.truth
        return right[~unseen].sum(), right[unseen].sum()
