from dataclasses import replace

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="needs the `train` extra")

from bowlsight.datasets.formats import draw_dogs  # noqa: E402
from bowlsight.errors import BowlsightError  # noqa: E402
from bowlsight.release import PARTS  # noqa: E402
from bowlsight.training.catalogue import find_recipe  # noqa: E402
from bowlsight.training.export import check  # noqa: E402
from bowlsight.training.train import rehearse, to_onnx, train  # noqa: E402
from bowlsight.vision.geometry import rescale  # noqa: E402
from bowlsight.vision.photos import encode  # noqa: E402
from bowlsight.vision.pipeline import Pipeline  # noqa: E402
from tests.builders import drawing  # noqa: E402

CPU = torch.device("cpu")


class PowerCut(Exception):
    pass


@pytest.fixture(scope="module")
def examples():
    """Squares, so that they can stand in for crops too."""
    drawn = [*draw_dogs(range(8), 8, "train"), *draw_dogs(range(8, 11), 3, "val")]
    return [
        replace(
            e,
            photo=encode(rescale(e.image()[:, 40:280], 0.5)),
            landmarks=((np.array(e.landmarks) - (40, 0)) / 2).tolist(),
        )
        for e in drawn
    ]


def history(part, recipe, examples, folder):
    epochs = []
    return train(part, recipe, examples, folder, CPU, epochs.append), epochs


@pytest.mark.parametrize("part", PARTS)
def test_each_part_learns_and_its_export_runs_in_the_pipeline(part, examples, tmp_path, starter):
    task, epochs = history(part, find_recipe(part, "tiny", epochs=10), examples, tmp_path)
    assert epochs[-1].figures["loss"] < 0.9 * epochs[0].figures["loss"]
    assert task.validate()["error"] == pytest.approx(min(epoch.figures["error"] for epoch in epochs))
    pictures = task.pictures()
    assert len({picture.shape for picture in pictures}) == 1

    exported = to_onnx(task)
    assert b"site-packages" not in exported
    findings = Pipeline(starter.with_model(part, exported)).run(drawing("Rex").image)
    assert findings.faces or findings.rejected == "detection"

    for weights in task.network.parameters():
        weights.data *= 1.5
    with pytest.raises(BowlsightError, match="differs from torch"):
        check(task.network, exported, pictures, 0.02)


@pytest.mark.parametrize("backbone", ["test_vit", "vit_tiny_patch16_224"])
def test_a_transformer_is_exported_in_integers(examples, tmp_path, backbone):
    recipe = replace(find_recipe("embedder", "tiny", 1, backbone), weights="int8")
    exported = to_onnx(train("embedder", recipe, examples, tmp_path, CPU))
    assert b"MatMulInteger" in exported
    assert b"q_num_heads" in exported


@pytest.mark.parametrize("part", ["detector", "landmarks"])
def test_convolutions_are_exported_in_integers_with_their_pooling(examples, tmp_path, part):
    recipe = replace(find_recipe(part, "tiny", 1), weights="int8")
    exported = to_onnx(train(part, recipe, examples, tmp_path, CPU))
    assert b"QuantizeLinear" in exported
    assert b"GlobalAveragePool" in exported


def test_a_backbone_that_cannot_be_built_is_refused():
    with pytest.raises(BowlsightError, match="cannot be built on no_such_net"):
        rehearse("detector", find_recipe("detector", "tiny", backbone="no_such_net"))


def test_a_resumed_run_ends_exactly_where_an_unbroken_one_does(examples, tmp_path):
    def cut_power(epoch):
        if (epoch.task.name, epoch.number) == ("embedder", 1):
            raise PowerCut

    tiny = find_recipe("embedder", "tiny")
    recipe = replace(tiny, teacher=tiny)
    _, unbroken = history("embedder", recipe, examples, tmp_path / "unbroken")
    with pytest.raises(PowerCut):
        train("embedder", recipe, examples, tmp_path / "broken", CPU, cut_power)
    _, (resumed,) = history("embedder", recipe, examples, tmp_path / "broken")
    assert [epoch.task.name for epoch in unbroken] == ["embedder-teacher"] * 2 + ["embedder"] * 2
    assert (resumed.number, resumed.figures) == (2, unbroken[-1].figures)


def test_mixed_precision_computes_in_bfloat16_and_keeps_float32_weights(examples, tmp_path):
    recipe = replace(find_recipe("landmarks", "tiny", epochs=1), precision="bfloat16")
    task, _ = history("landmarks", recipe, examples, tmp_path)
    seen = []
    task.network.laterals[0].register_forward_hook(lambda _module, _inputs, output: seen.append(output.dtype))
    assert np.isfinite(task.validate()["error"])
    assert set(seen) == {torch.bfloat16}
    assert {weights.dtype for weights in task.parameters()} == {torch.float32}


def test_the_papers_recipe_favours_the_fleet_holds_out_two_photos_a_pet_and_validates_every_fifth_epoch(
    examples, tmp_path
):
    tiny = find_recipe("embedder", "tiny")
    recipe = replace(find_recipe("embedder", "everbowl", 6, tiny.backbone), size=tiny.size, batch=16, pretrained=False)
    crops = [replace(example, fleet=example.dog in "01") for example in examples]
    task, epochs = history("embedder", recipe, crops, tmp_path)
    assert task.samples_per_epoch == 64 - 2 * 2
    assert [epoch.number for epoch in epochs if "fleet_rank1" in epoch.figures] == [5, 6]
    assert epochs[-1].figures["error"] == 1 - epochs[-1].figures["fleet_rank1"]
    drawn = np.concatenate([task.order(np.random.default_rng(seed)) for seed in range(50)])
    assert np.mean(drawn < 12) == pytest.approx(4 * 12 / (4 * 12 + 48), abs=0.03)
