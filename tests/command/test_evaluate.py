import json

from typer.testing import CliRunner

from bowlsight.cli import app
from tests.builders import photo


def test_the_report_shows_a_dog_filed_under_two_names_and_keeps_names_as_text(tmp_path):
    folders = {"Mabel": ("Mabel", 0), "Rex": ("Rex", 0), "<script>Rex again": ("Rex", 4)}
    for folder, (dog, first) in folders.items():
        (tmp_path / "dogs" / folder).mkdir(parents=True)
        for number in range(first, first + 4):
            (tmp_path / "dogs" / folder / f"{number}.jpg").write_bytes(photo(dog, number))
    (tmp_path / "dogs" / "Rex" / "broken.jpg").touch()

    arguments = ["evaluate", str(tmp_path / "dogs"), "--json", "--report", str(tmp_path / "report.html")]
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    day, page = json.loads(result.stdout)["day"], (tmp_path / "report.html").read_text()
    assert day["found"] == 1
    assert day["frames"]["stranger_named"]["value"] > 0.3
    assert "broken.jpg is skipped: the file is empty" in result.stderr
    assert "was taken for" in page
    assert "&lt;script&gt;Rex again" in page
    assert "<script>" not in page
    assert "http" not in page.split("base64")[0]
