"""Through the whole running platform: real Ray, Prefect and MLflow."""

import ipaddress
import json
import os
import re
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import httpx
import psutil
import pytest

from bowlsight.intake.inbox import SETTLING
from tests.builders import at, clip, drawing, photo

pytestmark = [pytest.mark.platform, pytest.mark.xdist_group("platform")]


def upload(up, household, captures):
    (bowl := up.home / "objects" / "inbox" / household / "kitchen").mkdir(parents=True, exist_ok=True)
    for minute, data in enumerate(captures):
        (bowl / f"{at(60 * minute):%Y%m%dT%H%M%SZ}").write_bytes(data)
    time.sleep(SETTLING.total_seconds())


def named(up, home):
    return [visit["pet"] for visit in up.api.get(f"{home}/visits").json()["visits"]][::-1]


def survivors(processes, seconds=0):
    psutil.wait_procs(processes, timeout=seconds)
    everything = psutil.process_iter(["status"])
    return [process for process in everything if process in processes and process.info["status"] != "zombie"]


def test_captures_go_in_and_named_visits_come_out(up):
    home = up.move_in("home")
    upload(up, "home", [photo("Rex"), clip([drawing("Mabel").image] * 8), photo("Stranger"), b"corrupt"])
    assert "recorded: 3; repeated: 0; quarantined: 1" in up.command("run", "ingest")
    assert named(up, home) == ["Rex", "Mabel", None]
    assert up.api.post(f"{home}/identify", content=photo("Mabel")).json()["faces"][0]["pet"] == "Mabel"
    up.enrol(home, "Scout")
    assert re.search("rebuilt: [1-9][0-9]*; failed: 0", up.command("run", "galleries"))
    assert "\nbowlsight_stale_galleries 0.0" in up.api.get("/metrics").text
    assert "reprocessed: 3" in up.command("run", "reprocess", f"since={at(0)}", f"until={at(999)}", "household=home")
    assert named(up, home) == ["Rex", "Mabel", "Scout"]
    assert "deferred: 0" in up.command("run", "emotions")
    assert "version 1 is live already" in up.command("promote", 1, "--model", "emotion")


def test_the_examples_in_the_api_docs(up, tmp_path):
    blocks = re.findall(r"```sh\n(.*?)```", (Path(__file__).parents[2] / "docs" / "api.md").read_text(), re.DOTALL)
    for number in (1, 2, 3, 4):
        (tmp_path / f"rex-{number}.jpg").write_bytes(photo("Rex", number))
    environment = os.environ | {"API": up.urls["API"], "ADMIN": up.key, "no_proxy": "*"}
    said = subprocess.check_output(["sh", "-ec", "".join(blocks)], cwd=tmp_path, env=environment, text=True)
    for expected in ('"pet":"Rex"', ",Rex,", '"why_unknown":"not_ours"', '"review":"confirmed"', '"objects":1}'):
        assert expected in said


def test_a_taken_home_or_port_is_refused(up, tmp_path):
    assert "already running" in up.command("up", "--port", 0, status=1)
    assert f"port {up.port} cannot be used" in up.command("up", "--port", up.port, home=tmp_path, status=1)
    assert up.api.get("/readyz").is_success


def test_everything_stays_on_loopback_and_what_runs_code_wants_a_key(up):
    addresses = set()
    for process in up.processes():
        with suppress(psutil.NoSuchProcess):
            for connection in process.net_connections("tcp"):
                if connection.status in (psutil.CONN_LISTEN, psutil.CONN_ESTABLISHED, psutil.CONN_SYN_SENT):
                    addresses.add((process.name(), (connection.raddr or connection.laddr).ip.removeprefix("::ffff:")))
    assert addresses
    assert up.proxy.requests == []
    outward = {(name[:15], ip) for name, ip in addresses if not ipaddress.ip_address(ip).is_loopback}
    assert outward <= {("ray::ServeRepli", "::"), ("ray::HAProxyMan", "0.0.0.0")}  # Ray's own, behind its token
    ray = json.loads((up.home / "addresses.json").read_text())["ray"]
    assert httpx.get(f"{ray}/api/jobs/", trust_env=False).status_code == 401
    assert httpx.post(f"{up.urls['Prefect']}/api/deployments/filter", trust_env=False).status_code == 401


def test_a_kill_in_mid_ingest_leaves_no_process_and_a_restart_carries_on(up):
    home, key = up.move_in("restarted"), up.key
    upload(up, "restarted", [photo("Rex")])
    with up.popen("run", "ingest") as ingest:
        while not up.running("ray_jobs.ingest"):
            assert ingest.poll() is None
            time.sleep(0.2)
        processes = up.processes()
        up.stop(signal.SIGKILL)
        assert not survivors(processes, seconds=60)

    up.schedules = True
    up.start()
    up.command("run", "ingest")
    assert (named(up, home), up.key) == (["Rex"], key)
    deployments = up.prefect.post("/deployments/filter").json()
    crons = {
        found["entrypoint"].split(".")[1]: sorted(s["schedule"]["cron"] for s in found["schedules"])
        for found in deployments
    }
    assert crons == {
        "ingest": ["*/5 * * * *"],
        "galleries": ["0 3 * * *"],
        "retrain": ["0 4 * * 0"],
        "reprocess": [],
        "study": [],
        "rollout": ["*/15 * * * *", "8-59/15 * * * *"],
        "emotions": ["3-59/15 * * * *"],
        "erase": ["7 * * * *"],
    }
    processes = up.processes()
    assert up.stop() == 0
    assert not survivors(processes)
