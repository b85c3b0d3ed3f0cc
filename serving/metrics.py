"""Prometheus metrics: this replica's own timings, and the whole fleet's figures from the catalog."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from typing import Annotated

from fastapi import Depends, Request
from prometheus_client import CollectorRegistry, Counter, Histogram
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from bowlsight.catalog.base import new_id, now
from bowlsight.households.fleet import Fleet
from bowlsight.households.overview import Tally, recent_tallies
from bowlsight.households.rebuild import count_stale
from bowlsight.intake.inbox import backlog
from bowlsight.vision.face import Findings
from bowlsight.vision.pipeline import Pipeline

SECONDS = (0.001, 0.002, 0.004, 0.008, 0.016, 0.032, 0.064, 0.125, 0.25, 0.5, 1, 2, 4)
BY_RELEASE: dict[str, tuple[str, Callable[[Tally], float]]] = {
    "visits": ("Visits in the last day", lambda tally: tally.visits),
    "frames": ("Their frames", lambda tally: tally.frames),
    "unknown_ratio": ("The share of them with no name", lambda tally: tally.unknown / tally.visits),
    "correction_ratio": ("The share that owners corrected", lambda tally: tally.corrected / tally.visits),
}


class Metrics:
    """A scrape reaches any one replica, so each labels its own series."""

    def __init__(self, fleet: Fleet) -> None:
        self.registry, self._replica = CollectorRegistry(), new_id()[:8]
        self.registry.register(FleetFigures(fleet))
        self._seconds = Histogram(
            "bowlsight_step_seconds", "Time in each step", ["replica", "step"], registry=self.registry, buckets=SECONDS
        )
        self._frames = Counter(
            "bowlsight_live_frames", "By the stage that refused them", ["replica", "rejected"], registry=self.registry
        )

    def timed(self, step: str) -> AbstractContextManager[object]:
        return self._seconds.labels(self._replica, step).time()

    def examine(self, pipeline: Pipeline, photo: bytes) -> Findings:
        findings = pipeline.run(photo, self.timed)
        self._frames.labels(self._replica, findings.rejected or "no").inc()
        return findings


class FleetFigures(Collector):
    def __init__(self, fleet: Fleet) -> None:
        self._fleet = fleet

    def collect(self) -> Iterator[GaugeMetricFamily]:
        fleet = self._fleet
        tallies, waiting, live = recent_tallies(fleet.catalog), backlog(fleet.storage), fleet.live_release()
        age = (now() - waiting.oldest).total_seconds() if waiting.oldest else 0
        yield _gauge("live_release", "The release that names dogs now", ["release"], {(live,): 1})
        yield _gauge("inbox_uploads", "Waiting for ingestion, up to 10,000", [], {(): waiting.uploads})
        yield _gauge("inbox_oldest_seconds", "The age of the oldest of them", [], {(): age})
        yield _gauge("stale_galleries", "Households changed since their gallery", [], {(): count_stale(fleet, live)})
        for name, (meaning, value) in BY_RELEASE.items():
            yield _gauge(name, meaning, ["release"], {(tally.release,): value(tally) for tally in tallies})
        rejected = GaugeMetricFamily("bowlsight_rejected_frames", "Of the last day", labels=["release", "stage"])
        for tally in tallies:
            for stage, count in tally.rejections.items():
                rejected.add_metric([tally.release, stage], count)
        yield rejected


def _gauge(name: str, meaning: str, labels: list[str], values: dict[tuple[str, ...], float]) -> GaugeMetricFamily:
    family = GaugeMetricFamily(f"bowlsight_{name}", meaning, labels=labels)
    for label_values, value in values.items():
        family.add_metric(label_values, value)
    return family


async def _metrics(request: Request) -> Metrics:
    metrics: Metrics = request.app.state.metrics
    return metrics


TheMetrics = Annotated[Metrics, Depends(_metrics)]
