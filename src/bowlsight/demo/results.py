"""The demo's visits, beside the truth."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from bowlsight.demo.script import BETWEEN_MEALS, Event
from bowlsight.vision.face import Stage

Visit = dict[str, Any]


def show_results(console: Console, events: Sequence[Event], visits: Sequence[Visit]) -> None:
    table, outcomes = Table("Time (UTC)", "Truth", "Visit", "Confidence", "Frames", "Outcome"), Counter[str]()
    for event in events:
        time, truth = f"{event.start:%H:%M}", Text(event.truth)
        during = [v for v in visits if event.start <= datetime.fromisoformat(v["start"]) < event.start + BETWEEN_MEALS]
        for visit in reversed(during):
            outcome = "right" if visit["pet"] == event.pet else "WRONG" if visit["pet"] else "not named"
            outcomes[outcome] += 1
            confidence = f"{visit['confidence']:.2f}" if visit["pet"] else ""
            table.add_row(time, truth, Text(visit["pet"] or "unknown"), confidence, str(visit["frames"]), outcome)
        if not during:
            table.add_row(time, truth, "none", "", "", "quarantined")
    rejections = sum((Counter(visit["rejections"]) for visit in visits), Counter[str]())
    console.print(table)
    console.print(f"Visits: {outcomes['right']} right, {outcomes['not named']} not named, {outcomes['WRONG']} wrong")
    console.print("Frames rejected, by stage: " + ", ".join(f"{stage} {rejections[stage]}" for stage in Stage))
