"""Registers the deployments and runs them as they fall due."""

from typing import Any

from prefect import Flow, serve
from prefect.types.entrypoint import EntrypointType

from bowlsight.settings import Settings
from flows.erase import erase
from flows.galleries import galleries
from flows.ingest import ingest
from flows.retrain import retrain
from flows.rollout import rollout

SCHEDULES: dict[Flow[..., Any], str | None] = {
    ingest: "*/5 * * * *",
    galleries: "0 3 * * *",
    retrain: None,
    rollout: "*/15 * * * *",
    erase: "7 * * * *",
}


def main() -> None:
    scheduled = Settings().schedules
    deployments: list[Any] = [
        flow.to_deployment(
            "bowlsight",
            cron=cron if scheduled else None,
            concurrency_limit=1,
            entrypoint_type=EntrypointType.MODULE_PATH,
        )
        for flow, cron in SCHEDULES.items()
    ]
    serve(*deployments, pause_on_shutdown=False, print_starting_message=False)


if __name__ == "__main__":
    main()
