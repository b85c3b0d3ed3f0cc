"""Every fifteen minutes, and after a retrain that promotes."""

from prefect import State, flow
from prefect.states import Completed, Failed

from bowlsight.households.fleet import Fleet
from bowlsight.registry.versions import Registry
from bowlsight.settings import Settings
from bowlsight.storage.releases import put_release
from flows.galleries import rebuild_for


@flow
def rollout() -> State[None]:
    """Make MLflow's champion the live release, once its galleries are built."""
    settings = Settings()
    fleet, registry = Fleet.open(settings), Registry(settings.mlflow_url)
    live, champion = fleet.live_release(), registry.champion()
    if champion.digest == live:
        return Completed(message=f"version {champion.number} is live already")
    if not champion.approved:
        return Failed(message=f"version {champion.number} has not passed the gate, and has no `override` tag")
    digest = put_release(fleet.storage, registry.download(champion))
    fleet.pipeline(digest)  # models that do not load must fail here, and not in the API
    report = rebuild_for(fleet, digest)
    fleet.switch_release(live, digest)
    return Completed(message=f"version {champion.number} ({digest}) is live; {report}")
