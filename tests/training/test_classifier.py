from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="needs the `train` extra")

from bowlsight.datasets.balance import balanced_per_dog  # noqa: E402
from bowlsight.datasets.example import Example, in_split  # noqa: E402
from bowlsight.emotion.reader import EmotionReader, whole_face  # noqa: E402
from bowlsight.simulation.dogs import DrawnDog, Pose  # noqa: E402
from bowlsight.training.assemble import assemble_emotion  # noqa: E402
from bowlsight.training.catalogue import find_recipe  # noqa: E402
from bowlsight.training.train import to_onnx, train  # noqa: E402
from bowlsight.vision.photos import encode  # noqa: E402
from tests.builders import empty_room  # noqa: E402


@pytest.fixture(scope="module")
def faces():
    def face(dog, mouth):
        drawn = DrawnDog(dog).draw(empty_room(), Pose(mouth=mouth))
        crop, label = encode(whole_face(drawn.image, drawn.landmarks)[0]), "open" if mouth else "shut"
        return Example(f"{dog}/{label}", crop, "train" if dog < 60 else "val", dog=str(dog), label=label)

    return [face(dog, mouth) for dog in range(75) for mouth in (0, 1)]


def test_it_learns_a_planted_signal_and_its_export_reads_other_dogs(faces, tmp_path):
    task = train("emotion", replace(find_recipe("emotion", "tiny", epochs=15), augmentation="none"), faces, tmp_path)
    reader = EmotionReader(assemble_emotion(to_onnx(task), faces))
    assert np.mean([reader.read(face.image()).likeliest == face.label for face in in_split(faces, "val")]) > 0.85


def test_a_probe_on_a_transformer_trains_only_its_head_and_has_a_grid_for_the_heat(faces, tmp_path):
    recipe = replace(find_recipe("emotion", "dinov2", 20, "test_vit"), pretrained=False, size=64, learning_rate=0.01)
    epochs = []
    task = train("emotion", recipe, faces, tmp_path, on_epoch=epochs.append)
    assert epochs[-1].figures["loss"] < epochs[0].figures["loss"]
    assert set(torch.load(tmp_path / "emotion.pt")["weights"]) == {"1.weight", "1.bias"}
    said = EmotionReader(assemble_emotion(to_onnx(task), faces)).read(faces[0].image())
    assert said.activations.shape[:2] == (4, 4)


def test_each_dog_keeps_as_many_clips_of_each_label():
    counts = {("Rex", "a"): 3, ("Rex", "b"): 6, ("Mabel", "a"): 2, ("Mabel", "b"): 1}
    frames = [
        Example(f"{key}{clip}@{frame}", b"", dog=key[0], label=key[1], clip=f"{key}{clip}")
        for key, clips in counts.items()
        for clip in range(clips)
        for frame in range(2)
    ]
    kept = Counter((frame.dog, frame.label) for frame in balanced_per_dog(frames, np.random.default_rng(0)))
    assert list(kept.values()) == [6, 6, 2, 2]


def test_a_student_learns_unlabelled_faces_from_its_teacher(faces, tmp_path):
    small = replace(find_recipe("emotion", "tiny", 12, "test_resnet", 48), augmentation="none")
    unlabelled = [replace(face, source=f"{face.source}?", label=None) for face in faces[:120]]
    task = train("emotion", replace(small, epochs=1, teacher=small), faces + unlabelled, tmp_path)
    taught = [task.sample(120 + place, np.random.default_rng(0))["target"].argmax() for place in range(120)]
    assert task.samples_per_epoch == 240
    assert np.mean([task.labels[at] == face.label for at, face in zip(taught, faces, strict=False)]) > 0.85
