"""`bowlsight up`, run as a user runs it. It is slow to start, so the tests share one."""

import os
import re
import signal
import subprocess
import sys

import psutil
import pytest

from bowlsight.local.ports import claim, loopback_client


class Up:
    def __init__(self, home):
        self.home, self.port, self._process = home, claim(0), None

    def start(self):
        self._process = self.popen("up", "--port", self.port)
        said = ""
        for line in self._process.stdout:
            said += line
            if "Logs" in line:
                break
        assert "Bowlsight is up" in said, said
        self.urls = dict(re.findall(r"(API|Prefect|MLflow) +(http\S+)", said))
        self.key = (self.home / "admin.key").read_text()
        self.api = loopback_client(self.urls["API"], headers={"Authorization": f"Bearer {self.key}"})
        self.prefect = loopback_client(f"{self.urls['Prefect']}/api", auth=("admin", self.key))

    def stop(self, how=signal.SIGINT):
        self._process.send_signal(how)
        self._process.communicate(timeout=120)
        return self._process.returncode

    def processes(self):
        """Found by ancestry, and by an environment that only they have."""
        found = set(psutil.Process(self._process.pid).children(recursive=True))
        return found | {
            process
            for process in psutil.process_iter(["environ"])
            if (process.info["environ"] or {}).get("BOWLSIGHT_HOME") == str(self.home)
        }

    def popen(self, *arguments, home=None):
        environment = os.environ | {"BOWLSIGHT_HOME": str(home or self.home), "BOWLSIGHT_SCHEDULES": "false"}
        command = [sys.executable, "-m", "bowlsight", *map(str, arguments)]
        return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)

    def command(self, *arguments, status=0, home=None):
        process = self.popen(*arguments, home=home)
        said, _ = process.communicate(timeout=900)
        assert process.returncode == status, said
        return said


@pytest.fixture(scope="module")
def up(tmp_path_factory):
    platform = Up(tmp_path_factory.mktemp("a home"))
    try:
        platform.start()
        yield platform
    finally:
        platform.stop()
