import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from bowlsight.cli import app
from bowlsight.vision.photos import decode, encode
from tests.builders import ENROLLED, empty_room, photo


@pytest.fixture(autouse=True)
def photos(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for dog, folder in {"Mabel": "メイベル [2]", "Rex": "Rex"}.items():
        (album := tmp_path / "gallery" / folder).mkdir(parents=True)
        for number in range(ENROLLED):
            (album / f"{number}.jpg").write_bytes(photo(dog, number))
    for dog in ("Mabel", "Rex", "Stranger"):
        (tmp_path / f"{dog}.jpg").write_bytes(photo(dog))
    (tmp_path / "room.jpg").write_bytes(encode(empty_room()))


def run(*arguments):
    result = CliRunner().invoke(app, [*arguments, "--json"], catch_exceptions=False)
    return result, [json.loads(line) for line in result.stdout.splitlines()]


def test_inspect_prints_a_line_for_each_photo_and_goes_on_after_an_error():
    result, (missing, rex, room) = run("inspect", "missing.jpg", "./Rex.jpg", "room.jpg")
    assert result.exit_code == 1
    assert missing == {"path": "missing.jpg", "error": "No such file or directory"}
    assert room == {"path": "room.jpg", "rejected": "detection", "faces": []}
    assert (rex["path"], rex["rejected"]) == ("./Rex.jpg", None)
    assert list(rex["faces"][0]) == ["box", "score", "rejected", "landmarks", "embedding"]


def test_identify_names_pets_by_their_folders():
    result, lines = run("identify", "--gallery", "gallery", "Mabel.jpg", "Rex.jpg", "Stranger.jpg")
    assert result.exit_code == 0
    assert [line["faces"][0]["pet"] for line in lines] == ["メイベル [2]", "Rex", None]
    assert list(lines[0]["faces"][0]) == ["box", "score", "rejected", "pet", "similarity"]


def test_the_threshold_can_be_overridden():
    _, (line,) = run("identify", "--gallery", "gallery", "--threshold", "1", "Rex.jpg")
    assert line["faces"][0]["pet"] is None


def test_nobody_is_named_while_a_dog_has_no_usable_photo(tmp_path):
    (tmp_path / "gallery" / "Twin").mkdir()
    (tmp_path / "room.jpg").rename("gallery/Twin/1.jpg")
    result, (line,) = run("identify", "--gallery", "gallery", "Rex.jpg")
    assert line["faces"][0]["pet"] is None
    assert "no usable photo of Twin" in result.stderr


def test_draw_keeps_namesakes_apart(tmp_path):
    run("inspect", "--draw", "drawn", "gallery")
    overlays = {path.read_bytes() for path in (tmp_path / "drawn").iterdir()}
    assert len(overlays) == 2 * ENROLLED
    assert decode(overlays.pop()).shape == (672, 896 + 224, 3)


def test_a_mistake_gets_one_line_and_no_traceback():
    command = [sys.executable, "-m", "bowlsight", "identify", "--gallery", "nowhere", "Rex.jpg"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "bowlsight: nowhere is not a folder\n")


def test_the_command_starts_without_the_heavy_libraries():
    heavy = {"torch", "ray", "prefect", "mlflow", "sqlalchemy", "pyarrow", "boto3", "av"}
    loaded = subprocess.check_output(
        [sys.executable, "-c", "import bowlsight.cli, sys; print(*sys.modules)"], text=True
    )
    assert not heavy & set(loaded.split())
