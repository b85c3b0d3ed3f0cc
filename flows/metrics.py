"""Tells Prometheus how each flow's runs have ended. The API cannot, since it does without Prefect."""

import sys
from collections.abc import Iterator
from typing import get_args
from wsgiref.simple_server import make_server

from prometheus_client import CollectorRegistry, make_wsgi_app
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from bowlsight.local.flow_names import FlowName
from bowlsight.local.prefect_api import PrefectApi
from bowlsight.settings import Settings


class Outcomes(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        prefect = PrefectApi.configured(Settings())
        failing = GaugeMetricFamily("bowlsight_flow_failing", "1 if its last run failed or crashed", labels=["flow"])
        success = GaugeMetricFamily("bowlsight_flow_last_success_seconds", "When one last completed", labels=["flow"])
        for flow in get_args(FlowName):
            completed = prefect.last_ended(flow, "COMPLETED")
            failing.add_metric([flow], prefect.last_ended(flow, "FAILED", "CRASHED") > completed)
            if completed:
                success.add_metric([flow], completed)
        yield from (failing, success)


if __name__ == "__main__":
    (registry := CollectorRegistry()).register(Outcomes())
    make_server("", int(sys.argv[1]), make_wsgi_app(registry)).serve_forever()
