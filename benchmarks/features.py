"""Every other feature, on one core, with little and with much to do. The API is called without a network."""

import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from typing import Any

import cv2
from fastapi.testclient import TestClient
from sqlalchemy import text

from benchmarks.bench import KEY, Bench, Row, on_one_core, seconds
from bowlsight.catalog.tables import Visit
from bowlsight.households.fleet import Fleet
from bowlsight.settings import Settings
from bowlsight.vision.photos import decode, encode
from serving.app import create_app

HOME, HISTORY = "/v1/households/home", 20_000


def measure(bench: Bench) -> Iterator[Row]:
    fleet = Fleet.open(settings := bench.new_stores())
    api = TestClient(create_app(fleet, settings), headers={"Authorization": f"Bearer {KEY}"})
    bench.move_in(fleet, "home")

    def call(method: str, path: str, **options: Any) -> Any:
        return api.request(method, path, **options).raise_for_status()

    def timed(method: str, path: str, **options: Any) -> str:
        return f"{1000 * seconds(partial(call, method, path, **options), repeats=5):.0f}"

    album = f"{HOME}/pets/{call('POST', f'{HOME}/pets', json={'name': 'new'}).json()['id']}/photos"
    sizes = [bench.frames[5], encode(cv2.resize(decode(bench.frames[5]), (8000, 6000)))]
    with on_one_core():
        rows: dict[str, list[str]] = {"Enrolling a photo": [], "Its emotion and heat map": [], "Its thumbnail": []}
        for photo in sizes:
            enrolment, emotion, thumbnail = rows.values()
            enrolment.append(timed("POST", album, files={"photos": photo}))
            emotion.append(timed("POST", f"{HOME}/emotion?heat_map=true", content=photo))
            thumbnail.append(timed("GET", f"{album}/{call('GET', album).json()['photos'][0]['id']}/thumbnail"))
        yield from (
            (f"{name}, at 720p and at 48 megapixels", f"{' and '.join(own)} ms", "") for name, own in rows.items()
        )

        frames = f"{HOME}/bowls/kitchen/frames"
        yield "Recording a frame", f"{timed('POST', frames, content=bench.frames[0])} ms", ""
        visit = call("GET", f"{HOME}/visits").json()["visits"][0]["id"]
        yield "A visit's thumbnail", f"{timed('GET', f'{HOME}/visits/{visit}/thumbnail')} ms", ""
        _repeat_visit(fleet)
        for name, path in {
            "The console's page of visits": f"{HOME}/visits",
            "The console's Fleet page": "/v1/overview",
            "An export as CSV": f"{HOME}/visits.csv",
            "An export as Parquet": f"{HOME}/visits.parquet",
        }.items():
            yield f"{name}, with {HISTORY:,} visits", f"{timed('GET', path)} ms", ""
        yield "`import`", f"{1000 * _import_seconds(bench, settings) / len(bench.frames):.0f} ms a photo", ""


def _repeat_visit(fleet: Fleet) -> None:
    columns = [f'"{column.name}"' for column in Visit.__table__.columns]
    copies = f"SELECT {', '.join(columns)} FROM visits, generate_series(2, {HISTORY}) n".replace('"id"', "md5(n::text)")
    with fleet.catalog.writing() as session:
        session.execute(text(f"INSERT INTO visits ({', '.join(columns)}) {copies}; ANALYZE"))


def _import_seconds(bench: Bench, settings: Settings) -> float:
    (bowl := bench.folder / "archive" / "home" / "hall").mkdir(parents=True)
    for number, frame in enumerate(bench.frames):
        (bowl / f"{1_700_000_000 + 20 * number + 3600 * (number // 10)}.jpg").write_bytes(frame)
    stores = {"DATABASE_URL": settings.catalog_url, "STORAGE": settings.storage_location, "HOME": str(settings.home)}
    environment = os.environ | {f"BOWLSIGHT_{name}": value for name, value in stores.items()}
    command = [sys.executable, "-m", "bowlsight", "import", str(bowl.parents[1])]
    return seconds(partial(subprocess.run, command, env=environment, check=True, capture_output=True))
