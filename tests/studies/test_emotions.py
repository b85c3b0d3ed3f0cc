"""Both routes, on drawn clips in which frustrated dogs mostly flatten their ears."""

import json
from dataclasses import replace

import pytest
from numpy.random import default_rng
from typer.testing import CliRunner

pytest.importorskip("torch", reason="needs the `train` extra")

from bowlsight.cli import app
from bowlsight.datasets.balance import balanced_for
from bowlsight.datasets.example import Example
from bowlsight.emotion.model import EmotionModel
from bowlsight.studies.detectors import pooled, recipe_for
from bowlsight.studies.validation import folds_of, scores
from bowlsight.training.catalogue import find_recipe

pytestmark = pytest.mark.xdist_group("studies")

SMALL = "--recipe tiny --backbone test_resnet --size 48"


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    runner = CliRunner(env={"BOWLSIGHT_HOME": str(tmp_path_factory.mktemp("home"))})
    runner.invoke(app, ["data", "draw", "drawn", "--dogs", "10", "--clips", "2"], catch_exceptions=False)

    def run(command):
        out = tmp_path_factory.mktemp("study")
        runner.invoke(app, ["study", *command.split(), "--out", str(out)], catch_exceptions=False)
        return json.loads((out / "figures.json").read_text()), out

    return run


def test_the_tree_finds_the_ears_flattener_in_the_codings_and_through_its_detector(study):
    figures, _ = study("facs --no-detectors")
    assert (
        figures["The tree"]["first question"]["variable"]
        == next(iter(figures["The best variable"]))
        == "Ears flattener"
    )
    assert min(figures["headlines"].values()) > 0.8
    assert "negative, because Ears flattener is present" in str(figures["Each prediction's rule"])

    figures, out = study(f"facs {SMALL} --epochs 10 --variables EAD103")
    assert figures["headlines"]["detected/decision-tree"] > 0.7
    assert EmotionModel.load(out / "detectors" / "01-ears-flattener").spec.labels == ("absent", "present")


def test_the_deep_route_finds_the_signal(study):
    figures, out = study(f"emotion {SMALL} --epochs 8 --folds 3")
    assert figures["headlines"]["clip_accuracy"] > 0.7
    assert 0 < figures["Where it looks"]["even heat"]["ears"] < 0.5
    assert (out / "report.html").read_text().count("taken for") == 8


@pytest.mark.parametrize("command", ["facs --no-detectors", f"emotion {SMALL} --epochs 3 --folds 2"])
def test_shuffled_labels_fall_to_chance(study, command):
    assert max(study(f"{command} --shuffled")[0]["headlines"].values()) < 0.68


def frames(clip, *codes):
    return [Example(f"{clip}@{at}", b"", clip=clip, seconds=at, codes=list(own)) for at, own in enumerate(codes)]


def test_a_variables_negatives_precede_its_first_onset():
    faces = balanced_for("a", frames("x", "", "a", "", "a", "a", "") + frames("y", "b"), default_rng(0))
    assert sorted(face.source for face in faces if face.label == "absent") == ["x@0", "y@0"]
    assert len(faces) == 4


def test_a_directional_variable_is_neither_flipped_nor_turned():
    recipe = find_recipe("facs", "default")
    assert [recipe_for(name, recipe).augmentation for name in ("Ears flattener", "Eyes up")] == ["turns", "none"]


def test_one_stray_frame_does_not_mark_a_clip():
    said = dict.fromkeys(["x@0", "x@2", "y@1", "y@2", "photo@0"], "present")
    assert pooled(frames("x", "", "", "") + frames("y", "", "", "") + frames("photo", ""), said) == {"y", "photo"}


@pytest.mark.parametrize(("dogs", "folds"), [(29, 29), (200, 10)])
def test_each_dog_is_held_out_once(dogs, folds):
    found = folds_of([replace(face, dog=str(dog)) for dog in range(dogs) for face in frames("x", "", "")], None)
    assert (len(found), sum(map(len, found)), len(set().union(*found))) == (folds, dogs, dogs)


def test_no_answer_is_a_wrong_answer():
    table = scores(["a", "a", "b", "b"], ["a", None, "a", "b"])
    assert table["all"] == pytest.approx({"accuracy": 0.5, "precision": 0.75, "recall": 0.5, "F1": (0.5 + 2 / 3) / 2})
