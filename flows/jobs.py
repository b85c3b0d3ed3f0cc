"""Hands work to Ray through the Jobs API, and waits for it."""

import re
import time
from collections.abc import Mapping, Sequence
from itertools import count

from prefect import get_run_logger, task
from prefect.cache_policies import NO_CACHE
from prefect.runtime import deployment, flow_run
from pydantic import BaseModel
from ray.job_submission import JobDetails, JobStatus, JobSubmissionClient

from bowlsight.settings import Settings
from bowlsight.storage import open_storage
from bowlsight.storage.jobs import Mailbox, Message

PROGRESS = re.compile(r"\[bowlsight\] (.*)\n")
POLL_SECONDS = 1
LOG_TAIL = 4000


def run_job(name: str, request: BaseModel, reply: type[Message]) -> Message:
    """Run `ray_jobs.<name>`. The id comes from the flow run, so a retry finds its job again."""
    job = f"{name}-{flow_run.id}"
    mailbox = Mailbox(open_storage(Settings().storage_location), job)
    mailbox.ask(request)
    _see_through.with_options(name=name)(name, job)
    return mailbox.reply(reply)


@task(retries=1, retry_delay_seconds=5, cache_policy=NO_CACHE)
def _see_through(name: str, job: str) -> None:
    client = JobSubmissionClient(Settings().ray_url)
    submission = _attach(client, f"python -m ray_jobs.{name} {job}", job)
    try:
        status = _follow(client, submission)
    except BaseException as error:
        if not isinstance(error, Exception):  # cancelled or shut down; after a mere error, the retry re-attaches
            client.stop_job(submission)
        raise
    if status != JobStatus.SUCCEEDED:
        raise RuntimeError(f"the Ray job {submission} {status.lower()}:\n{client.get_job_logs(submission)[-LOG_TAIL:]}")


def _attach(client: JobSubmissionClient, entrypoint: str, job: str) -> str:
    """An attempt that is live or has succeeded, or else a new one: Ray takes each id only once."""
    jobs, owner = client.list_jobs(), {"deployment": str(deployment.id), "run": str(flow_run.id)}
    _stop_orphans(client, jobs, owner)
    known = {details.submission_id: details.status for details in jobs}
    attempts = (f"{job}-{attempt}" for attempt in count(1))
    submission = next(name for name in attempts if known.get(name) not in (JobStatus.FAILED, JobStatus.STOPPED))
    if submission not in known:
        client.submit_job(entrypoint=entrypoint, submission_id=submission, metadata=owner)
    return submission


def _stop_orphans(client: JobSubmissionClient, jobs: Sequence[JobDetails], owner: Mapping[str, str]) -> None:
    """A deployment has one run at a time, so a live job of another of its runs has lost that run."""
    for details in jobs:
        theirs = details.metadata or {}
        ours = theirs.get("deployment") == owner["deployment"]
        if ours and theirs.get("run") != owner["run"] and details.submission_id and not details.status.is_terminal():
            get_run_logger().warning("stopping %s, whose flow run has died", details.submission_id)
            client.stop_job(details.submission_id)


def _follow(client: JobSubmissionClient, submission: str) -> JobStatus:
    shown = 0
    while True:
        status: JobStatus = client.get_job_status(submission)
        lines = PROGRESS.findall(client.get_job_logs(submission))
        for line in lines[shown:]:
            get_run_logger().info(line)
        shown = len(lines)
        if status.is_terminal():
            return status
        time.sleep(POLL_SECONDS)
