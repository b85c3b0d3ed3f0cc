"""The little of Prefect's REST API that the command needs. Its own client takes seconds to import."""

import time
from collections.abc import Callable, Mapping
from datetime import datetime
from logging import ERROR
from typing import Any
from uuid import uuid4

import httpx
from tenacity import retry, retry_if_exception_type, stop_after_delay, wait_exponential

from bowlsight.errors import BowlsightError
from bowlsight.local.flow_names import FlowName
from bowlsight.local.home import Home
from bowlsight.local.ports import loopback_client
from bowlsight.settings import Settings

ENDED = {"COMPLETED", "FAILED", "CANCELLED", "CRASHED"}
FLOW_LOGGERS = ("prefect.flow_runs", "prefect.task_runs")
CHATTER = ("Beginning ", "Finished in state", " > ")
SECONDS_OF_PATIENCE = 120


class Busy(BowlsightError):
    """Prefect's server answers 503 while its SQLite file is locked, and expects to be asked again."""


class PrefectApi:
    def __init__(self, url: str, password: str) -> None:
        self._client = loopback_client(f"{url}/api", auth=("admin", password))

    @classmethod
    def configured(cls, settings: Settings) -> "PrefectApi":
        """The one that the settings name, or else the one that `up` started."""
        if settings.prefect_url:
            return cls(settings.prefect_url, settings.prefect_password.get_secret_value())
        return cls((home := Home(settings)).addresses().prefect, home.admin_key())

    def run(self, flow: FlowName, parameters: Mapping[str, Any], say: Callable[[str], None]) -> str:
        """Run a deployment to its end, passing on its log. Returns its summary, or raises it."""
        deployment = self._call("GET", f"/deployments/name/{flow}/bowlsight")["id"]
        request = {"parameters": parameters, "idempotency_key": uuid4().hex}
        run = self._call("POST", f"/deployments/{deployment}/create_flow_run", request)["id"]
        shown = 0
        while True:
            time.sleep(1)
            state = self._call("GET", f"/flow_runs/{run}")["state"]
            lines = self._call("POST", "/logs/filter", {"logs": {"flow_run_id": {"any_": [run]}}, "offset": shown})
            shown += len(lines)
            for line in lines:
                # An error comes with its traceback, which is in Prefect's UI; the run's state has the cause.
                if line["name"] in FLOW_LOGGERS and line["level"] < ERROR and not line["message"].startswith(CHATTER):
                    say(line["message"])
            if state["type"] == "COMPLETED":
                return str(state["message"])
            if state["type"] in ENDED:
                raise BowlsightError(f"{flow} {state['type'].lower()}: {state['message']}")

    def last_ended(self, flow: FlowName, *states: str) -> float:
        """When a run last reached one of those states, in epoch seconds, or 0."""
        wanted = {"flows": {"name": {"any_": [flow]}}, "flow_runs": {"state": {"type": {"any_": states}}}}
        runs = self._call("POST", "/flow_runs/filter", wanted | {"sort": "EXPECTED_START_TIME_DESC", "limit": 1})
        return max((datetime.fromisoformat(run["state"]["timestamp"]).timestamp() for run in runs), default=0)

    def serves(self, flows: int) -> bool:
        """Whether so many deployments are registered, with a runner asking for their work."""
        return sum(found["status"] == "READY" for found in self._call("POST", "/deployments/filter", {})) >= flows

    def clear_leftovers(self) -> None:
        """A run that the last platform left unfinished would hold its deployment's only slot.

        And of the runs that fell due while it was down, each would only repeat the next.
        """
        crashed = {"state": {"type": "CRASHED", "message": "the platform stopped"}, "force": True}
        open_runs = {"flow_runs": {"state": {"type": {"any_": ["SCHEDULED", "PENDING", "RUNNING", "CANCELLING"]}}}}
        for run in self._call("POST", "/flow_runs/filter", open_runs):
            if run["state_type"] != "SCHEDULED":
                self._call("POST", f"/flow_runs/{run['id']}/set_state", crashed)
            elif run["auto_scheduled"]:
                self._call("DELETE", f"/flow_runs/{run['id']}")

    @retry(
        retry=retry_if_exception_type(Busy),
        wait=wait_exponential(0.1, max=3),
        stop=stop_after_delay(SECONDS_OF_PATIENCE),
        reraise=True,
    )
    def _call(self, method: str, path: str, body: Mapping[str, Any] | None = None) -> Any:
        try:
            response = self._client.request(method, path, json=body)
        except httpx.TransportError as error:
            raise BowlsightError(f"Prefect does not answer at {self._client.base_url}: {error}") from None
        if response.is_error:
            kind = Busy if response.status_code == httpx.codes.SERVICE_UNAVAILABLE else BowlsightError
            raise kind(f"Prefect answered {response.status_code}: {response.text}")
        return response.json() if response.content else None
