"""Behaviour codings, as Solomon Coder and BORIS export them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath

from bowlsight.datasets.dogfacs import variable_named
from bowlsight.errors import Invalid
from bowlsight.sheets import Row, read_sheet

MEDIA_COLUMNS = ("media file name", "media file path", "media file")
NOBODY = ("", "no focal subject")


@dataclass(frozen=True)
class Event:
    variable: str
    start: float
    stop: float
    subject: str = ""
    media: str = ""
    observation: str = ""


@dataclass(frozen=True)
class Coding:
    events: Sequence[Event]
    watched: tuple[float, float] = (-math.inf, math.inf)
    """Outside this, nothing was coded."""
    start: float = 0.0
    """Where the clip begins, in the coding's time."""

    def at(self, seconds: float, reach: float) -> list[str] | None:
        """The variables present within reach of that moment of the clip, or None if nobody looked there."""
        early, late = self.start + seconds - reach, self.start + seconds + reach
        if late <= self.watched[0] or early >= self.watched[1]:
            return None
        near = (event for event in self.events if event.start < late and (event.stop > early or event.start >= early))
        return sorted({event.variable for event in near})


def read_coding(path: Path, clip: Path, dog: str, start: float | None = None) -> Coding:
    """What was coded for that dog in that clip. A BORIS file may hold other dogs and clips too."""
    rows = read_sheet(path, ["behavior", "start (s)", "stop (s)"], ["time"])
    if rows and "behavior" in rows[0].cells and {"status", "behavior type", "start (s)"} & rows[0].cells.keys():
        return Coding(_of_dog(path, _of_clip(path, list(_boris(rows)), clip, start), dog), start=start or 0)
    return replace(_solomon(rows), start=start or 0)


def seconds_in(row: Row, column: str) -> float:
    """From `12.5`, `12,5` or `00:00:12.5`."""
    try:
        parts = [float(part) for part in row.cells[column].replace(",", ".").split(":")]
        if len(parts) <= 3 and all(map(math.isfinite, parts)):
            return sum(part * 60**place for place, part in enumerate(reversed(parts)))
    except ValueError:
        pass
    raise Invalid(f"{row.place}: {row.cells[column]!r} in the column {column} is not a time in seconds")


def _solomon(rows: Sequence[Row]) -> Coding:
    """A row for each step in time. A channel's cell names what is going on, or a behaviour's cell is 1 or 0."""
    if not rows:
        return Coding([])
    times = [seconds_in(row, "time") for row in rows]
    if times != sorted(times):
        raise Invalid(f"{rows[0].place} and on: the times should rise")
    ends = [*times[1:], 2 * times[-1] - times[max(-2, -len(times))]]
    events = [
        Event(variable_named(column if cell == "1" else cell), start, end)
        for row, start, end in zip(rows, times, ends, strict=True)
        for column, cell in row.cells.items()
        if column != "time" and cell not in ("", "0")
    ]
    return Coding(events, watched=(times[0], ends[-1]))


def _boris(rows: Sequence[Row]) -> Iterator[Event]:
    """A row for each event, or one for its start and one for its stop."""
    begun: dict[tuple[str, ...], tuple[Event, Row]] = {}
    for row in rows:
        cells, aggregated = row.cells, "start (s)" in row.cells
        media = PureWindowsPath(next((cells[name] for name in MEDIA_COLUMNS if name in cells), "")).stem.casefold()
        start, stop = (seconds_in(row, name if aggregated else "time") for name in ("start (s)", "stop (s)"))
        subject, observation = cells.get("subject", "").casefold(), cells.get("observation id", "")
        event = Event(variable_named(cells["behavior"]), start, stop, subject, media, observation)
        key = (event.variable, subject, observation, *(cell for name, cell in cells.items() if "modifier" in name))
        match cells.get("status", cells.get("behavior type", "")).upper():
            case "START":
                begun.setdefault(key, (event, row))
            case "STOP" if key not in begun:
                raise Invalid(f"{row.place}: {cells['behavior']} stops without a start")
            case "STOP":
                yield replace(begun.pop(key)[0], stop=stop)
            case _:
                yield event
    for _, row in begun.values():
        raise Invalid(f"{row.place}: {row.cells['behavior']} starts and never stops")


def _of_clip(path: Path, events: Sequence[Event], clip: Path, start: float | None) -> list[Event]:
    media = {event.media for event in events}
    if media == {""} or (len(media) == 1 and start is not None):
        return list(events)
    if not (observations := {event.observation for event in events if event.media == clip.stem.casefold()}):
        raise Invalid(f"{path.name} has no event in {clip.name}; if it was renamed or cut, give its `start`")
    found = [event for event in events if event.observation in observations]
    if start is None and len({event.media for event in found}) > 1:
        raise Invalid(f"{path.name} counts its time across several clips: give this one's `start` in the manifest")
    return found


def _of_dog(path: Path, events: Sequence[Event], dog: str) -> list[Event]:
    subjects = {event.subject for event in events}.difference(NOBODY)
    if len(subjects) > 1 and dog not in subjects:
        raise Invalid(f"{path.name} codes {', '.join(sorted(subjects))}, and the manifest's dog is {dog}")
    return [event for event in events if len(subjects) == 1 or event.subject in (dog, *NOBODY)]
