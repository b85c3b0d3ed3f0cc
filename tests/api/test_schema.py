import subprocess
import sys
from pathlib import Path

import pytest

from tests.builders import photo


def test_schemathesis_finds_no_server_error_and_no_undocumented_answer(served, admin, home, tmp_path):
    pytest.importorskip("schemathesis", reason="needs the `dev` extra")
    known = {"household": "home", "bowl": "kitchen", "pet": home.pets["Rex"], "visit": home.see(0, photo("Rex"))}
    (tmp_path / "schemathesis.toml").write_text(
        "[parameters]\n" + "".join(f'"path.{k}" = "{v}"\n' for k, v in known.items())
    )
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{served}/openapi.json", f"--checks={checks}"]
    command += [f"--header=Authorization: {admin.headers['authorization']}", "--phases=coverage,fuzzing"]
    command += ["--max-examples=10", "--generation-deterministic", "--no-color"]
    for selection in ("--exclude-method=DELETE", "--include-method=DELETE"):  # or the rest would meet an erased home
        done = subprocess.run(
            [*command, selection], cwd=tmp_path, capture_output=True, text=True, env={"NO_PROXY": "*"}
        )
        assert done.returncode == 0, done.stdout + done.stderr
