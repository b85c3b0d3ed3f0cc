"""Every fifteen minutes, and on a promotion."""

from prefect import State, flow
from prefect.artifacts import create_markdown_artifact, create_table_artifact
from prefect.states import Completed, Failed
from pydantic import PositiveInt

from bowlsight.evaluation.paired import as_markdown
from bowlsight.evaluation.replay import Replay, ReplayReport, reviewed_visits
from bowlsight.households.fleet import BUNDLES, Fleet
from bowlsight.households.live import live_state, switch_release
from bowlsight.households.rebuild import rejected_albums
from bowlsight.registry.gate import Verdict, judge_replay
from bowlsight.registry.versions import Registry, Version
from bowlsight.release import Kind
from bowlsight.settings import Settings
from bowlsight.storage.releases import is_whole, put_release
from flows.galleries import ROWS_SHOWN, rebuild_for
from flows.jobs import run_job


@flow
def rollout(
    model: Kind = "identification", version: PositiveInt | None = None, override: str | None = None, replay: bool = True
) -> State[None]:
    """Make MLflow's champion the live release, once its galleries are built and recent visits bear it out.

    Args:
        model: Each has its own champion. Galleries and the replay are for identification only.
        version: Make this the champion first.
        override: Why that version should go out although it failed the gate.
        replay: Stop if it does worse on the visits that owners have vouched for.
    """
    settings = Settings()
    fleet, registry = Fleet.open(settings), Registry(settings.mlflow_url, model)
    if (live := live_state(fleet.catalog, model)).pinned:
        held = f"a rollback holds release {live.digest}, until `bowlsight rollback --lift`"
        return Failed(message=held) if version else Completed(name="Held", message=held)
    if version:
        registry.promote(str(version), override)
    champion = registry.champion()
    if champion.digest != live.digest:
        champion.check_approved()
        if replay and not version and (earlier := champion.tags.get("replay", "")).startswith("failed"):
            return Failed(message=f"the replay of version {champion.number} {earlier}")
    if not is_whole(fleet.storage, BUNDLES[model], champion.digest):
        put_release(fleet.storage, registry.download(champion))
    if champion.digest == live.digest:
        return Completed(message=f"version {champion.number} is live already")

    fleet.load(model, champion.digest)  # models that do not load must fail here, and not in the API
    said = [f"version {champion.number} ({champion.digest}) is live"]
    if model == "identification":
        said += _build_galleries(fleet, champion)
        verdict = _replay(fleet, champion.digest, live.digest) if replay else Verdict(passed=True, reason="skipped")
        registry.tag(champion.number, "replay", str(verdict))
        if not verdict.passed:
            return Failed(message=f"the replay of version {champion.number} {verdict}")
    switch_release(fleet.catalog, live.digest, champion.digest, model)
    return Completed(message="; ".join(said))


def _build_galleries(fleet: Fleet, champion: Version) -> list[str]:
    report = rebuild_for(fleet, champion.digest)
    if rejected := rejected_albums(fleet.catalog, champion.digest):
        create_table_artifact([vars(album) for album in rejected[:ROWS_SHOWN]], "rejected-photos")
    return [str(report), f"pets with a photo that it rejects: {len(rejected)}"]


def _replay(fleet: Fleet, new: str, old: str) -> Verdict:
    if not reviewed_visits(fleet.catalog, limit=1):
        return Verdict(passed=True, reason="no visit has been confirmed lately")
    report = run_job("replay", Replay(new=new, old=old), ReplayReport)
    create_markdown_artifact(f"## {report.visits} visits replayed\n\n{as_markdown(report.differences)}", "replay")
    return judge_replay(report.differences)
