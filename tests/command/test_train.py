import pytest
from typer.testing import CliRunner

from bowlsight.cli import app
from bowlsight.release import Release


def test_a_trained_embedder_makes_a_calibrated_release_with_the_other_parts_of_its_base(tmp_path, starter):
    pytest.importorskip("torch", reason="needs the `train` extra")
    runner = CliRunner(env={"BOWLSIGHT_HOME": str(tmp_path / "home")})
    for command in (
        ["data", "draw", "lessons", "--dogs", "4", "--split", "train"],
        ["data", "draw", "exams", "--dogs", "5", "--seed", "2000", "--split", "val"],
        ["train", "embedder", "--recipe", "tiny", "--out", str(tmp_path / "new")],
    ):
        assert runner.invoke(app, command, catch_exceptions=False).exit_code == 0
    assert "exams: photos: 25 val; named dogs: 5" in runner.invoke(app, ["data", "list"]).stdout

    release = Release.load(tmp_path / "new")
    assert release.crop_digest == starter.crop_digest
    assert release.models["embedder"] != starter.models["embedder"]
    assert release.spec.thresholds != starter.spec.thresholds
