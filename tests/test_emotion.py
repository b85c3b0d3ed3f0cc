import json

import numpy as np
import pytest
from typer.testing import CliRunner

from bowlsight.cli import app
from bowlsight.datasets.example import Example
from bowlsight.datasets.labelled import read_labelled
from bowlsight.emotion.heat import heat_map, shares
from bowlsight.emotion.model import EmotionModel, Spec
from bowlsight.emotion.reader import EmotionReader, majority, whole_face
from bowlsight.errors import Invalid
from bowlsight.evaluation.emotions import calibrated, differences
from bowlsight.households.emotions import Emotions, EmotionsReport, emotions
from bowlsight.households.live import roll_back, switch_release
from bowlsight.registry.gate import judge
from bowlsight.spread import in_process
from bowlsight.storage.releases import put_release
from bowlsight.vision import scheme
from bowlsight.vision.photos import decode, encode
from tests.builders import clip, drawing, empty_room, photo

CROP, LANDMARKS = whole_face(drawing("Rex").image, drawing("Rex").landmarks)


def starter_with(**changes):
    model = EmotionModel.load()
    return EmotionModel(Spec(**model.spec.model_dump() | changes), model.onnx)


@pytest.mark.parametrize("sign", [1, -1])
def test_the_heat_is_where_the_activations_stand_out(sign):
    rng = np.random.default_rng(0)
    activations, (column, row) = rng.normal(0, 0.05, (14, 14, 8)), (LANDMARKS[scheme.NOSE].mean(0) // 16).astype(int)
    activations[row, column] += sign * rng.uniform(2, 3, 8)
    assert shares(heat_map(activations, len(CROP)), LANDMARKS)["muzzle"] > 0.6


@pytest.mark.parametrize(
    ("labels", "winner"), [(["a", "b", "a"], "a"), (["a", "b"], None), (["a", None, None], None), ([], None)]
)
def test_a_label_needs_most_of_the_frames(labels, winner):
    assert majority(labels) == winner


def test_a_model_that_is_mostly_wrong_abstains_and_fails_the_gate():
    model = starter_with(min_confidence=0)
    shifted = starter_with(min_confidence=0, labels=np.roll(model.spec.labels, 1).tolist())
    said = EmotionReader(model).read(decode(encode(CROP)))
    faces = [Example(str(number), encode(CROP), label=said.label) for number in range(5)]
    assert calibrated(model, faces).spec.min_confidence == max(0.5, *said.scores.values())
    assert EmotionReader(calibrated(shifted, faces)).read(CROP).label is None
    assert "accuracy 0.000 against 1.000" in judge(list(differences(shifted, model, faces))).reason


def test_labelled_clips_keep_each_dog_in_one_split(tmp_path):
    rows = [f"{dog}-{label}.mp4;Dog {dog};{label}" for dog in range(10) for label in ("Positive", "negative")]
    for row in rows:
        (tmp_path / row.split(";")[0]).write_bytes(clip([empty_room(64, 64)] * 10, rate=25))
    (tmp_path / "manifest.csv").write_text("\n".join(["Path;Dog;Condition", *rows]), encoding="utf-8-sig")
    examples = list(read_labelled(tmp_path, None, pytest.fail))
    assert [(e.seconds, e.label) for e in examples[:3]] == [(0, "positive"), (0.2, "positive"), (0, "negative")]
    assert (len({(e.dog, e.split) for e in examples}), len({e.split for e in examples})) == (10, 3)

    (tmp_path / "manifest.csv").write_text("path,dog,condition\n1.mp4,Rex,")
    with pytest.raises(Invalid, match="line 2 has no condition"):
        list(read_labelled(tmp_path, None, pytest.fail))


def test_inspect_gives_scores_and_draws_the_heat(tmp_path):
    (path := tmp_path / "rex.jpg").write_bytes(photo("Rex"))
    said = CliRunner().invoke(app, ["inspect", "--json", "--emotion", "--draw", str(tmp_path), str(path)]).stdout
    (face,) = json.loads(said)["faces"]
    assert (sum(face["emotion"].values()), list(face["heat"])) == (
        pytest.approx(1, abs=0.01),
        ["ears", "eyes", "muzzle"],
    )
    assert decode((tmp_path / "rex.png").read_bytes())[224:448, -224:].any()


def test_ended_visits_are_labelled_once_by_the_live_model_which_rolls_back_alone(fleet, home, starter):
    first = fleet.live_release("emotion")
    sure = starter_with(labels=[f"new {label}" for label in "abcd"], min_confidence=0)
    switch_release(fleet.catalog, first, put_release(fleet.storage, sure), "emotion")
    home.see(0, photo("Rex")), home.see(100, encode(empty_room())), home.see_now(photo("Mabel"))
    assert [emotions(fleet, Emotions(), in_process) for _ in range(2)] == [
        EmotionsReport(labelled=1, unsure=1),
        EmotionsReport(),
    ]
    assert [visit.emotion and visit.emotion[:3] for visit in home.rows()] == ["new", None, None]
    assert (roll_back(fleet, "emotion"), fleet.live_release()) == (first, starter.digest)
