"""The emotion paper's DogFACS route: variables for each clip, and a tree that people can read."""

import re
from collections.abc import Container, Mapping, Sequence
from pathlib import Path

import numpy as np

from bowlsight.datasets.dogfacs import PAPERS_VARIABLES, variable_named
from bowlsight.datasets.example import Example, labels_of
from bowlsight.errors import Invalid
from bowlsight.studies.detectors import FOLDS, detect
from bowlsight.studies.findings import Findings, Section
from bowlsight.studies.plots import curves
from bowlsight.studies.request import Study
from bowlsight.studies.rules import Node, drawn
from bowlsight.studies.trees import CLASSIFIERS, Clips, small_tree
from bowlsight.studies.validation import folds_of, sampled, scores
from bowlsight.training.recipes import ClassifierRecipe

RANKS_SHOWN = 5


def study_facs(study: Study, frames: Sequence[Example], checkpoints: Path) -> Findings:
    if not (coded := [frame for frame in frames if frame.codes is not None]):
        raise Invalid("no frame is coded: the data set's manifest needs a column `coding`")
    variables = _variables(study.variables, {code for frame in coded for code in frame.codes or ()})
    # A clip's codes count even in frames where no face was found.
    chosen = sampled(study, [Example(clip, b"", dog=dog, label=label) for clip, dog, label in _recordings(coded)])
    by_coders = {name: {frame.recording for frame in coded if name in (frame.codes or ())} for name in variables}
    clips = _tabled(chosen, by_coders, study.folds)
    findings = Findings(
        "Emotion from DogFACS" + ", with shuffled labels" * study.shuffled,
        f"{len(chosen)} clips, balanced within each dog, in {len(clips.folds)} folds that hold out whole dogs. "
        f"Chance is {1 / len(clips.labels):.2f}. A condition is no welfare verdict.",
    )
    _compare(findings, clips, "coded")
    _search(findings, clips)
    _draw_tree(findings, clips)
    if study.detectors and (by_detectors := _train_detectors(findings, study, variables, coded, checkpoints)):
        _compare(findings, _tabled(chosen, by_detectors, study.folds), "detected")
    _give_rules(findings, clips)
    return findings


def _recordings(frames: Sequence[Example]) -> list[tuple[str, str | None, str | None]]:
    return list(dict.fromkeys((frame.recording, frame.dog, frame.label) for frame in frames))


def _variables(wanted: str, coded: set[str]) -> list[str]:
    names = {"paper": PAPERS_VARIABLES.values(), "all": sorted(coded)}.get(wanted, wanted.split(","))
    chosen = list(dict.fromkeys(map(variable_named, names)))
    if coded.isdisjoint(chosen) or (wanted != "paper" and not coded.issuperset(chosen)):
        raise Invalid(f"the variables {wanted!r} are not among those coded: {', '.join(sorted(coded)) or 'none'}")
    return chosen


def _tabled(clips: Sequence[Example], showing: Mapping[str, Container[str]], folds: int | None) -> Clips:
    labels = labels_of(clips)
    return Clips(
        names=[clip.source for clip in clips],
        variables=list(showing),
        present=np.array([[clip.source in found for found in showing.values()] for clip in clips], dtype=int),
        labels=labels,
        truth=np.array([labels.index(clip.label or "") for clip in clips]),
        folds=[np.array([clip.group in dogs for clip in clips]) for dogs in folds_of(clips, folds)],
    )


def _compare(findings: Findings, clips: Clips, source: str) -> None:
    truth = clips.named(clips.truth)
    table = {name: scores(truth, clips.cross_validated(kind))["all"] for name, kind in CLASSIFIERS.items()}
    findings.headlines.update({f"{source}/{_slug(name)}": row["accuracy"] for name, row in table.items()})
    findings.sections.append(Section(f"From the {source} variables", ", ".join(clips.variables) + ".", table))


def _search(findings: Findings, clips: Clips) -> None:
    for together, kind in enumerate(["variable", "pair"][: len(clips.variables)], 1):
        ranking, accuracy = clips.search(together)
        table = {" and ".join(ranked.variables): {"accuracy": ranked.accuracy} for ranked in ranking[:RANKS_SHOWN]}
        findings.headlines[f"coded/best-{kind}"] = accuracy
        text = f"Picked without the dog that scores it, the best gets {accuracy:.3f}."
        findings.sections.append(Section(f"The best {kind}", text, table))


def _draw_tree(findings: Findings, clips: Clips) -> None:
    root = Node.of(small_tree().fit(clips.present, clips.truth), clips)
    table = {"first question": {"variable": root.variable or ""}}
    findings.sections.append(Section("The tree", "Fitted on every clip.", table, drawn(root)))


def _train_detectors(
    findings: Findings, study: Study, variables: Sequence[str], frames: Sequence[Example], checkpoints: Path
) -> dict[str, set[str]]:
    """Returns the clips in which each variable is detected."""
    recipe, detected = study.chosen, {}
    assert isinstance(recipe, ClassifierRecipe)
    for place, name in enumerate(variables, 1):
        folder = f"{place:02}-{_slug(name)}"
        if found := detect(name, recipe, frames, checkpoints / folder):
            detected[name], findings.models[f"detectors/{folder}"] = found, found.model
    rare = ", ".join(name for name in variables if name not in detected) or "none"
    text = f"On balanced frames of unseen dogs, in {FOLDS} folds. With too few frames to learn from: {rare}."
    findings.sections.append(Section("Detectors", text, {name: found.scores for name, found in detected.items()}))
    findings.sections.extend(Section(name, plot=curves(found.histories)) for name, found in detected.items())
    return {name: found.clips for name, found in detected.items()}


def _give_rules(findings: Findings, clips: Clips) -> None:
    rules = {
        clips.names[place]: {
            "condition": clips.labels[clips.truth[place]],
            "prediction": Node.of(model, clips).rule(clips, clips.present[place]),
        }
        for unseen, model in clips.models(small_tree)
        for place in np.flatnonzero(unseen)
    }
    findings.sections.append(Section("Each prediction's rule", "By the tree that never saw that dog.", rules))


def _slug(name: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", name.lower()))[:40]
