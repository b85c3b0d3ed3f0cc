"""The starter release on real photos. The floors are a little under the model card's figures."""

from xml.etree import ElementTree

import numpy as np
import pytest

from bowlsight.datasets.formats import read_folder
from bowlsight.emotion.model import EmotionModel
from bowlsight.emotion.reader import EmotionReader, whole_face
from bowlsight.evaluation.readings import read
from bowlsight.evaluation.scorecard import score
from bowlsight.release import STARTER
from bowlsight.vision import scheme
from bowlsight.vision.photos import decode, photos_in
from tests.builders import Home


def examples(folder):
    return read_folder(folder, "dogs", "test", lambda path, why: pytest.fail(f"{path}: {why}"))


def test_it_is_small_and_holds_no_path(starter):
    assert sum(path.stat().st_size for path in STARTER.iterdir()) < 40 * 10**6
    assert not any(b"site-packages" in model for model in starter.models.values())


def test_it_names_dogs_that_it_has_not_seen(real_photos, starter, pipeline):
    readings = [read(pipeline, example) for example in examples(real_photos / "dogfacenet" / "test")]
    scorecard = score(readings, starter.spec.thresholds)
    assert scorecard["day"].found >= 0.98
    assert scorecard["day"].rank1 >= 0.95
    for figures in scorecard.values():
        assert figures.visits.right.value >= 0.93
        assert figures.frames.wrong.value <= 0.005
        assert figures.frames.stranger_named.value <= 0.02


def test_it_finds_the_face_in_a_whole_photo(real_photos, pipeline):
    def found(path):
        label = ElementTree.parse(path.with_suffix(".xml"))
        head = np.array([float(label.findtext(f".//{edge}")) for edge in ("xmin", "ymin", "xmax", "ymax")])
        features = [scheme.eyes_and_nose(face.landmarks) for face in pipeline.run(decode(path.read_bytes())).faces]
        return any((points >= head[:2]).all() and (points <= head[2:]).all() for points in features)

    assert np.mean([found(path) for path in photos_in(real_photos / "whole_photos")]) >= 0.96


def test_cats_and_rooms_seldom_pass(real_photos, pipeline):
    photos = photos_in(real_photos / "no_dog" / "test")
    assert np.mean([not pipeline.run(decode(path.read_bytes())).rejected for path in photos]) <= 0.02


def test_it_reads_most_emotions(real_photos, pipeline):
    reader, right = EmotionReader(EmotionModel.load()), []
    for path in photos_in(real_photos / "emotion" / "test")[::3]:
        if faces := pipeline.run(image := decode(path.read_bytes())).faces:
            right.append(reader.read(whole_face(image, faces[0].landmarks)[0]).likeliest == path.parent.name)
    assert np.mean(right) >= 0.77


@pytest.mark.parametrize("name", ["feeding.mp4", "close_up.mp4"])
def test_a_clip_of_one_dog_is_one_visit(real_photos, fleet, name):
    home = Home(fleet, dogs=[])
    home.see(0, (real_photos / "videos" / name).read_bytes())
    (visit,) = home.rows()
    assert visit.frames > sum(visit.rejections.values())
