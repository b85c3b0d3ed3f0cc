"""Registers the deployments, and runs them as they fall due. Given a work pool's name, it leaves that to its worker."""

import sys
from contextlib import suppress
from typing import Any

from prefect import Flow, get_client, serve
from prefect.client.schemas.actions import WorkPoolCreate
from prefect.exceptions import ObjectAlreadyExists
from prefect.schedules import Cron, Schedule
from prefect.types.entrypoint import EntrypointType
from prefect.workers.process import ProcessWorker

from bowlsight.settings import Settings
from flows.crashes import mark_silent_runs_crashed
from flows.emotions import emotions
from flows.erase import erase
from flows.galleries import galleries
from flows.ingest import ingest
from flows.reprocess import reprocess
from flows.retrain import retrain
from flows.rollout import rollout
from flows.study import study


def schedules(settings: Settings) -> dict[Flow[..., Any], list[Schedule]]:
    weekly = {"least_new_photos": settings.retrain_after_photos, "gpu": settings.batch_gpus > 0}
    return {
        ingest: [Cron("*/5 * * * *")],
        emotions: [Cron("3-59/15 * * * *")],
        galleries: [Cron("0 3 * * *")],
        retrain: [Cron("0 4 * * 0", parameters=weekly)],
        rollout: [Cron("*/15 * * * *"), Cron("8-59/15 * * * *", parameters={"model": "emotion"})],
        reprocess: [],
        erase: [Cron("7 * * * *")],
        study: [],
    }


def main(pool: str | None = None) -> None:
    settings = Settings()
    deployments: list[Any] = [
        flow.to_deployment(
            "bowlsight",
            schedules=times if settings.schedules else [],
            concurrency_limit=1,
            work_pool_name=pool,
            entrypoint_type=EntrypointType.MODULE_PATH,
        )
        for flow, times in schedules(settings).items()
    ]
    mark_silent_runs_crashed()
    if not pool:
        serve(*deployments, pause_on_shutdown=False, print_starting_message=False)
        return
    with get_client(sync_client=True) as client, suppress(ObjectAlreadyExists):
        template = ProcessWorker.get_default_base_job_template()
        client.create_work_pool(WorkPoolCreate(name=pool, type=ProcessWorker.type, base_job_template=template))
    for deployment in deployments:
        deployment.apply()


if __name__ == "__main__":
    main(*sys.argv[1:])
