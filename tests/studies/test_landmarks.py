import json
from dataclasses import replace

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="needs the `train` extra")

from bowlsight.datasets.example import Example  # noqa: E402
from bowlsight.datasets.formats import draw_dogs  # noqa: E402
from bowlsight.datasets.labelling import label  # noqa: E402
from bowlsight.datasets.schemes import DOGFLW, IBUG, Scheme  # noqa: E402
from bowlsight.evaluation.landmarks import Errors, Placed  # noqa: E402
from bowlsight.studies.landmarks import study_landmarks  # noqa: E402
from bowlsight.studies.request import Study  # noqa: E402
from bowlsight.training.catalogue import find_recipe  # noqa: E402
from bowlsight.training.landmarks import LandmarkTask, landmark_network  # noqa: E402
from bowlsight.training.train import fitted, to_onnx  # noqa: E402
from tests.builders import drawing, photo  # noqa: E402


@pytest.fixture(scope="module")
def faces():
    drawn = [*draw_dogs(range(12), 4, "train"), *draw_dogs(range(12, 16), 2, "val")]
    return [replace(face, breed="<b>" + face.dog, ears="pointy", occluded=[32]) for face in drawn]


def small(name, **changes):
    return replace(find_recipe("landmarks", name), pretrained=False, **changes)


def test_the_nose_tip_net_learns_one_point_and_labels_new_photos(faces, tmp_path, pipeline):
    study = Study(topic="landmarks", recipe="three-layer", point=32, epochs=15, sweep=[0.1])
    (findings := study_landmarks(study, faces, DOGFLW, tmp_path)).save(tmp_path)
    figures, page = json.loads((tmp_path / "figures.json").read_text()), (tmp_path / "report.html").read_text()
    few, many = figures["By the size of the training set"].values()
    assert many["NME"] < few["NME"]
    assert (len(figures["By breed"]), "<b>" in page, page.count("<img")) == (4, False, 11)

    (tmp_path / "rex.jpg").write_bytes(photo("Rex"))
    (face,) = json.loads(label(tmp_path, pipeline, findings.models["model"], print))["annotations"]
    assert face["keypoints"] == pytest.approx([*drawing("Rex").landmarks[32], 2], abs=12)


@pytest.mark.parametrize(("name", "dense"), [("three-layer", (240, 32 * 4 * 7)), ("five-layer", (200, 320))])
def test_the_plain_nets_have_the_published_shapes(name, dense):
    assert landmark_network(small(name), IBUG).backbone[-2].weight.shape == dense


@pytest.mark.parametrize("name", ["tiny", "resnet18"])
def test_another_scheme_with_unlabelled_points_trains(faces, tmp_path, name):
    def relabelled(face, missing):
        points = np.resize(face.landmarks, (68, 2))
        points[missing] = np.nan
        return replace(face, landmarks=points.tolist())

    gappy = [relabelled(face, missing=30 + place % 9) for place, face in enumerate(faces)]
    task = fitted(LandmarkTask(small(name, size=64, epochs=2), gappy, IBUG, upright=False), tmp_path / "a.pt")
    assert np.isfinite([*task.history[-1].values()]).all()
    assert task.place(gappy[:1])[0].found.shape == (68, 2)


def test_an_ensembles_specialist_sees_both_ears_the_same_way_round(faces, tmp_path):
    scheme = DOGFLW.model_copy(update={"specialists": DOGFLW.specialists[:1]})
    recipe = small("ensemble", backbone="test_resnet", size=64, epochs=1)
    task, seen = fitted(LandmarkTask(recipe, faces, scheme), tmp_path / "a.pt"), []
    assert to_onnx(task)

    shape = torch.tensor([[12.0 + point % 7, 5 + point // 2] for point in range(46)])
    shape[1:14:2] = shape[0:14:2] * torch.tensor([-1, 1]) + torch.tensor([63, 0])
    task.network.start_from(shape)
    task.network.specialists[0].register_forward_pre_hook(lambda _, given: seen.append(given[0]))
    half = torch.randint(256, (1, 64, 32, 3), dtype=torch.uint8)
    assert torch.allclose(task.network(torch.cat([half, half.flip(2)], dim=2))[0], shape, atol=1e-3)
    assert torch.allclose(*seen[0], atol=0.1)


def test_the_errors_follow_their_formulas():
    scheme = Scheme(points=list("abc"), eye_corners=(0, 1))
    face = Example("", b"", landmarks=[[0, 0], [50, 0], [np.nan] * 2])
    errors = Errors([Placed(face, np.array([[3, 4], [50, 0], [9, 9]]), side=200)], scheme)
    assert errors.figures() == {"nme": 5, "nme_l1": 7, "mae": 1.75}
    assert errors.figures(np.array([False, False, True])) == {}
