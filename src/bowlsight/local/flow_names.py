"""The deployments that `flows` registers. The command needs their names without importing Prefect."""

from typing import Literal

FlowName = Literal["ingest", "emotions", "galleries", "retrain", "rollout", "reprocess", "erase", "study"]
