import os
import re
import shutil
import zipfile
from sys import executable

import yaml

from bowlsight.households.objects import folders_by_id, folders_by_name
from tests.deploy.chart import IMAGE, ROOT, of_kind, render, tool


def test_the_cloud_resources_pass_the_providers_checks_and_their_output_installs_the_chart(tmp_path):
    def tofu(*command, given=""):
        return tool("tofu", *command, given=given, cwd=folder)

    # conda-forge files the provider under Terraform's registry.
    mirror, folder = tmp_path / "mirror", shutil.copytree(ROOT / "infra" / "aws", tmp_path / "aws")
    installed = f"{os.environ['DEPLOY_TOOLS']}/plugins/registry.terraform.io"
    shutil.copytree(installed, mirror / "registry.opentofu.org", copy_function=os.symlink)
    tofu("fmt", "-check", "-diff")
    tofu("init", "-backend=false", f"-plugin-dir={mirror}")
    said = tofu("test", "-verbose", "-no-color")
    assert "2 passed, 0 failed" in said

    rendered = render(IMAGE | yaml.safe_load(re.search(r"(?s)values = <<-EOT\n(.*?)EOT", said)[1]))
    with_roles = {
        found["metadata"]["name"] for found in of_kind(rendered, "ServiceAccount") if found["metadata"]["annotations"]
    }
    assert with_roles == {f"pets-{name}" for name in re.findall(r"serviceaccount:bowlsight:bowlsight-([\w-]+)", said)}


def test_the_apis_role_covers_all_that_an_erasure_clears():
    listed = re.search(r"households = (.*)", (ROOT / "infra" / "aws" / "roles.tf").read_text())[1]
    assert set(yaml.safe_load(listed)) == {folder.split("/")[0] for folder in folders_by_id("a") + folders_by_name("a")}


def test_what_the_dockerfile_copies_builds_a_whole_wheel(tmp_path):
    stage = (ROOT / "infra" / "Dockerfile").read_text().split("FROM")[1]
    for source in [source for line in re.findall("COPY (.*)", stage) for source in line.split()[:-1]]:
        assert f"!{source}\n" in (ROOT / "infra" / "Dockerfile.dockerignore").read_text()
        (shutil.copytree if (ROOT / source).is_dir() else shutil.copy)(ROOT / source, tmp_path / source)
    tool(executable, "-m", "build", "--wheel", "--no-isolation", cwd=tmp_path)
    (wheel,) = (tmp_path / "dist").iterdir()
    wanted = {"bowlsight/starter/embedder.onnx", "flows/metrics.py", "ray_jobs/train.py", "serving/console/index.html"}
    assert wanted <= set(zipfile.ZipFile(wheel).namelist())
    assert wheel.stat().st_size < 40 * 10**6
