"""On request."""

from prefect import State, flow
from prefect.artifacts import create_link_artifact
from prefect.runtime import flow_run
from prefect.states import Completed

from bowlsight.registry.runs import Run
from bowlsight.settings import Settings
from bowlsight.studies.request import Headlines, Study, StudyJob
from flows.jobs import run_job


@flow
def study(asked: Study, gpu: bool = False) -> State[None]:
    """Run one of the papers' experiments, and keep its figures, report and models in MLflow.

    Args:
        asked: The options of `bowlsight study`.
        gpu: Train on a GPU.
    """
    with Run.start(Settings().mlflow_url, flow_run.name, asked.model_dump() | vars(asked.chosen)) as run:
        create_link_artifact(run.link, "The report is among this run's artifacts in MLflow")
        headlines = run_job("study", StudyJob(study=asked, gpu=gpu, mlflow_run=run.id), Headlines)
    return Completed(message=str(headlines))
