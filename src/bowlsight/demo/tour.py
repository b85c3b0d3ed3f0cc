"""Drives the platform as its users would: over HTTP, through the inbox and through Prefect."""

import tempfile
import time
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from rich.console import Console

from bowlsight.datasets.formats import draw_dogs
from bowlsight.datasets.store import register
from bowlsight.demo.results import show_results
from bowlsight.demo.script import Albums, Script, drawn_albums, folder_albums, write_script
from bowlsight.errors import BowlsightError
from bowlsight.households.objects import INBOX
from bowlsight.intake.inbox import SETTLING
from bowlsight.local.flow_names import FlowName
from bowlsight.local.platform import Platform, running
from bowlsight.local.ports import loopback_client
from bowlsight.settings import Settings
from bowlsight.storage import Storage, open_storage

HOUSEHOLD, BOWL = "demo", "kitchen"


def demo(console: Console, photos: Path | None) -> None:
    script, started = write_script(folder_albums(photos) if photos else drawn_albums()), time.monotonic()

    def step(text: str) -> None:
        console.print(f"[{time.monotonic() - started:4.0f} s] {text}", style="bold")

    with tempfile.TemporaryDirectory(prefix="bowlsight-demo-") as home:
        # Never the user's own catalog or bucket, whatever the environment says.
        settings = Settings(home=Path(home), database_url=None, storage=None, admin_key=None, schedules=False)
        with running(settings, 0, step) as platform:
            tour = Tour(console, platform, open_storage(settings.storage_location), script)
            step("Enrolling the household")
            tour.enrol(HOUSEHOLD, script.enrolment)
            step("Uploading captures and ingesting them")
            tour.upload()
            tour.run("ingest")
            step("Enrolling a dog next door, and rebuilding the galleries that changed")
            tour.enrol("next-door", script.next_door)
            tour.run("galleries")
            step("Retraining the embedder: a tiny network from scratch, on drawn dogs, for the gate to judge")
            tour.retrain()
            step("Identifying over HTTP")
            tour.identify()
            step("The visits" if photos else "The visits (of drawn dogs, which say nothing about real ones)")
            show_results(console, script.events, tour.call("GET", f"{HOUSEHOLD}/visits")["visits"])
            step("Stopping")


class Tour:
    def __init__(self, console: Console, platform: Platform, storage: Storage, script: Script) -> None:
        self._console, self._platform, self._storage, self._script = console, platform, storage, script
        self._api = loopback_client(platform.addresses.api, headers={"Authorization": f"Bearer {platform.admin_key}"})

    def enrol(self, household: str, albums: Albums) -> None:
        self.call("PUT", household)
        for name, photos in albums.items():
            path = f"{household}/pets/{self.call('POST', f'{household}/pets', json={'name': name})['id']}/photos"
            outcomes = [self.call("POST", path, files={"photos": photo})["photos"][0] for photo in photos]
            reasons = [outcome["reason"] for outcome in outcomes if not outcome["accepted"]]
            self._say("; ".join([f"{name}: {len(photos) - len(reasons)} of {len(photos)} photos accepted", *reasons]))

    def upload(self) -> None:
        for event in self._script.events:
            for name, data in event.uploads():
                self._storage.put(f"{INBOX}{HOUSEHOLD}/{BOWL}/{name}", data)
        time.sleep(SETTLING.total_seconds())

    def retrain(self) -> None:
        if not (find_spec("torch") and find_spec("timm") and find_spec("onnxscript")):
            self._say("skipped: it needs the `train` extra")
            return
        register(self._storage, "drawn", draw_dogs(range(100, 150), photos_each=5))
        self.run("retrain", recipe="tiny")

    def identify(self) -> None:
        for truth, frame in {event.truth: event.frames[0] for event in self._script.events[:-1]}.items():
            answer = self.call("POST", f"{HOUSEHOLD}/identify", content=frame)
            rejection = answer["rejected"] and f"rejected at {answer['rejected']}"
            self._say(f"{truth}: {rejection or answer['faces'][0]['pet'] or 'unknown'}")

    def run(self, flow: FlowName, **parameters: Any) -> None:
        self._say(self._platform.prefect.run(flow, parameters, self._say))

    def call(self, method: str, path: str, **request: Any) -> Any:
        response = self._api.request(method, f"/v1/households/{path}", **request)
        if response.is_error:
            raise BowlsightError(f"{method} {path} answered {response.status_code}: {response.text}")
        return response.json()

    def _say(self, text: str) -> None:
        self._console.print(f"         {text}")
