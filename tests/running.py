"""`bowlsight up`, run as a user runs it."""

import os
import re
import signal
import socketserver
import subprocess
import sys
import threading
from contextlib import suppress

import psutil

from bowlsight.local.environment import NO_CALLS_OUT
from bowlsight.local.ports import claim, loopback_client
from tests.builders import ENROLLED, photo


class Proxy(socketserver.TCPServer):
    """Stands where a company's web proxy would, and notes each request for the outside world."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), None)
        self.url, self.requests = f"http://127.0.0.1:{self.server_address[1]}", []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def finish_request(self, request, _address):
        self.requests.append(request.recv(100))


class Up:
    def __init__(self, home, **environment):
        self.environment = {"BOWLSIGHT_REPLICAS": "2", "BOWLSIGHT_BATCH_CPUS": "2"} | environment
        self.proxy, self.schedules = Proxy(), False  # a scheduled ingest would take a test's captures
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

    def move_in(self, household):
        self.api.put(home := f"/v1/households/{household}").raise_for_status()
        self.enrol(home, "Mabel"), self.enrol(home, "Rex")
        return home

    def enrol(self, home, dog):
        pet = self.api.post(f"{home}/pets", json={"name": dog}).json()["id"]
        photos = [("photos", photo(dog, number)) for number in range(ENROLLED)]
        self.api.post(f"{home}/pets/{pet}/photos", files=photos).raise_for_status()

    def processes(self):
        """Found by ancestry, and by an environment that only they have."""
        found = set(psutil.Process(self._process.pid).children(recursive=True))
        return found | {
            process
            for process in psutil.process_iter(["environ"])
            if (process.info["environ"] or {}).get("BOWLSIGHT_HOME") == str(self.home)
        }

    def running(self, pattern):
        """Its processes whose command line matches."""
        found = []
        for process in self.processes():
            with suppress(psutil.Error):
                found += [process] if re.search(pattern, " ".join(process.cmdline())) else []
        return found

    def popen(self, *arguments, home=None):
        environment = {name: value for name, value in os.environ.items() if name not in NO_CALLS_OUT}
        environment |= {"BOWLSIGHT_HOME": str(home or self.home), "BOWLSIGHT_SCHEDULES": str(self.schedules)}
        environment |= self.environment
        environment |= dict.fromkeys(["http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"], self.proxy.url)
        command = [sys.executable, "-m", "bowlsight", *map(str, arguments)]
        return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)

    def command(self, *arguments, status=0, home=None):
        process = self.popen(*arguments, home=home)
        said, _ = process.communicate(timeout=900)
        assert status in (None, process.returncode), said
        return said
