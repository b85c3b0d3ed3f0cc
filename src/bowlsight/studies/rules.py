"""A decision tree on yes-or-no variables, as a drawing and in words."""

from dataclasses import dataclass

from matplotlib.figure import Figure
from sklearn.tree import DecisionTreeClassifier

from bowlsight.studies.trees import Clips
from bowlsight.vision.geometry import Floats


@dataclass(frozen=True)
class Node:
    label: str
    agreeing: int
    clips: int
    variable: str | None = None
    branches: tuple["Node", ...] = ()
    """For the variable's absence, and for its presence."""

    @classmethod
    def of(cls, model: DecisionTreeClassifier, clips: Clips, place: int = 0) -> "Node":
        """A question whose answers all lead to one label is left out."""
        tree = model.tree_
        shares, count = tree.value[place, 0], int(tree.n_node_samples[place])
        leaf = clips.labels[model.classes_[shares.argmax()]], round(shares.max() * count), count
        children = [child for child in (tree.children_left[place], tree.children_right[place]) if child >= 0]
        branches = tuple(cls.of(model, clips, child) for child in children)
        if all(not branch.branches and branch.label == leaf[0] for branch in branches):
            return cls(*leaf)
        return cls(*leaf, clips.variables[tree.feature[place]], branches)

    def rule(self, clips: Clips, present: Floats) -> str:
        node, reasons = self, []
        while node.variable:
            seen = int(present[clips.variables.index(node.variable)])
            reasons.append(f"{node.variable} is {'present' if seen else 'absent'}")
            node = node.branches[seen]
        because = f"because {' and '.join(reasons)}" if reasons else "since no variable tells the clips apart"
        return f"{node.label}, {because}: so were {node.agreeing} of {node.clips} such clips of other dogs"

    @property
    def depth(self) -> int:
        return max((1 + branch.depth for branch in self.branches), default=0)


def drawn(root: Node) -> Figure:
    figure = Figure((10, 1.2 * root.depth + 0.8), dpi=110, layout="constrained")
    axes = figure.subplots()
    axes.set(xlim=(-1, 1), ylim=(root.depth + 0.4, -0.4))
    axes.axis("off")

    def draw(node: Node, x: float, depth: int) -> None:
        words = f"{node.variable}?" if node.variable else f"{node.label}\n{node.agreeing} of {node.clips} clips"
        box = {"boxstyle": "round,pad=0.5", "facecolor": "white" if node.variable else "#dfeaf7"}
        axes.text(x, depth, words, ha="center", va="center", bbox=box, parse_math=False)
        for branch, side, answer in zip(node.branches, (-1, 1), ("absent", "present"), strict=False):
            step = side / 2 ** (depth + 1)
            axes.plot([x, x + step], [depth, depth + 1], color="grey")
            axes.text(x + step / 2, depth + 0.5, answer, ha="center", va="center", backgroundcolor="white")
            draw(branch, x + step, depth + 1)

    draw(root, 0, 0)
    return figure
