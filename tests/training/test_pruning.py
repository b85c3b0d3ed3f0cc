from dataclasses import replace

import pytest

torch = pytest.importorskip("torch", reason="needs the `train` extra")

from timm.models.vision_transformer import VisionTransformer  # noqa: E402

from bowlsight.datasets.formats import draw_dogs  # noqa: E402
from bowlsight.training.catalogue import find_recipe  # noqa: E402
from bowlsight.training.pruning import prune  # noqa: E402
from bowlsight.training.train import to_onnx, train  # noqa: E402
from bowlsight.vision.photos import encode  # noqa: E402

CPU = torch.device("cpu")


@pytest.mark.parametrize("seed", range(3))
def test_heads_and_units_that_repeat_others_or_do_nothing_are_the_ones_to_go(seed):
    torch.manual_seed(seed)
    network = VisionTransformer(img_size=32, patch_size=8, embed_dim=48, depth=3, num_heads=3, num_classes=0).eval()
    attention, mlp, later = network.blocks[0].attn, network.blocks[0].mlp, network.blocks[1].mlp
    with torch.no_grad():
        for layer in (attention.qkv, attention.proj, mlp.fc1, mlp.fc2, later.fc1, later.fc2):
            layer.weight.normal_(std=0.2)
        attention.proj.weight[:, 16 * seed : 16 * (seed + 1)] = 0
        mlp.fc1.weight[:16], mlp.fc1.bias[:16] = 0, 1
        later.fc1.weight[0], later.fc2.weight[:, :2] = later.fc1.weight[1], torch.randn(48, 2) / 5
    pixels = torch.randn(96, 3, 32, 32)
    before = network(pixels[64:])

    prune(network, [(2, 192 - 16), (3, 192 - 1)], (network(batch) for batch in pixels[:64].split(32)))
    assert [block.mlp.fc2.in_features for block in network.blocks] == [176, 191, 192]
    assert attention.qkv.out_features == 3 * 2 * 16
    assert (network(pixels[64:]) - before).norm() < 0.05 * before.norm()


@pytest.mark.parametrize(("cuts", "units"), [({}, 192), ({"patch": 32, "widths": ((1, 64), (2, 96))}, 64)])
def test_an_embedder_learns_from_its_parent_and_an_untuned_teacher_and_resumes(tmp_path, cuts, units):
    drawn = [*draw_dogs(range(6), 6, "train"), *draw_dogs(range(6, 9), 3, "val")]
    crops = [replace(example, photo=encode(example.image()[:, 40:280])) for example in drawn]
    parent = replace(find_recipe("embedder", "tiny", 1, "test_vit"), weights="int8")
    teacher = replace(find_recipe("embedder", "tiny"), epochs=0, dimensions=32)
    recipe = replace(parent, parent=parent, teacher=teacher, epochs=3, **cuts)
    task = train("embedder", recipe, crops, tmp_path, CPU)
    assert task.history[-1]["loss"] < task.history[0]["loss"]
    assert b"MatMulInteger" in to_onnx(task)
    assert task.network.backbone.blocks[0].mlp.fc1.out_features == units
    assert train("embedder", recipe, crops, tmp_path, CPU).validate() == task.validate()


def test_another_backbone_is_not_cut_to_the_widths_of_the_recipes_own():
    assert find_recipe("embedder", "pruned").widths
    assert not find_recipe("embedder", "pruned", backbone="resnet18").widths
