import json
from datetime import timedelta

from typer.testing import CliRunner

from bowlsight.cli import app
from bowlsight.households.fleet import Fleet
from bowlsight.intake import inbox
from bowlsight.settings import Settings
from tests.builders import Home, photo


def test_a_dry_run_an_import_and_the_quarantine(tmp_path, monkeypatch):
    def command(*arguments, status=0):
        result = CliRunner().invoke(app, list(map(str, arguments)), env={"BOWLSIGHT_HOME": str(tmp_path / "home")})
        assert result.exit_code == status, result.output
        return result.output

    monkeypatch.setattr(inbox, "SETTLING", timedelta(0))
    (archive := tmp_path / "archive").mkdir()
    (archive / "20260501T120000.jpg").write_bytes(photo("Rex"))
    options = ["import", archive, "--household", "home", "--bowl", "kitchen"]
    assert "--timezone" in command(*options, status=1)
    assert "2026-05-01 12:00:00+00:00" in command(*options, "--timezone", "UTC", "--dry-run")
    assert not (tmp_path / "home").exists()
    assert "imported: 1" in command(*options, "--timezone", "UTC")

    home = Home(Fleet.open(Settings(home=tmp_path / "home")), dogs=[])
    home.upload(0, b"corrupt"), home.ingest()
    refused = json.loads(command("quarantine", "list", "--json"))
    assert "Back in the inbox: 1" in command("quarantine", "retry", refused["id"])
    assert (home.objects("inbox/"), home.visits(), command("quarantine", "list")) == ([b"corrupt"], [(None, 1)], "")
