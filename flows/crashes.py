"""A run whose machine died would stay `Running` for ever, and hold its deployment's only slot."""

from datetime import timedelta

from prefect import get_client
from prefect.client.schemas import StateType
from prefect.events import AutomationCore, ChangeFlowRunState, EventTrigger, Posture
from prefect.settings import get_current_settings

NAME = "Mark silent flow runs as crashed"
MISSED_HEARTBEATS = 4


def mark_silent_runs_crashed() -> None:
    """Safe to repeat."""
    heartbeat = timedelta(seconds=get_current_settings().flows.heartbeat_frequency or 180)
    signs_of_life = {"heartbeat", "Completed", "Skipped", "Held", "Failed", "Cancelled", "Crashed"}
    trigger = EventTrigger(
        after={"prefect.flow-run.heartbeat"},
        expect={f"prefect.flow-run.{event}" for event in signs_of_life},
        for_each={"prefect.resource.id"},
        posture=Posture.Proactive,
        within=MISSED_HEARTBEATS * heartbeat,
    )
    crash = ChangeFlowRunState(name=None, state=StateType.CRASHED, message="its heartbeats stopped", force=False)
    with get_client(sync_client=True) as client:
        automation = AutomationCore(name=NAME, trigger=trigger, actions=[crash])
        if known := client.read_automations_by_name(NAME):
            client.update_automation(known[0].id, automation)
        else:
            client.create_automation(automation)
