"""Whatever is done to a good file, each parser gives a result or names a cause. FUZZ=20000 looks for longer."""

import os
from contextlib import suppress
from datetime import UTC
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bowlsight.datasets.codings import read_coding
from bowlsight.datasets.schemes import Scheme
from bowlsight.datasets.sources import Source
from bowlsight.errors import Invalid
from bowlsight.intake.archive import Assumed, survey
from bowlsight.intake.inbox import bowl_and_time
from bowlsight.storage import open_storage
from bowlsight.storage.objects import Entry
from bowlsight.vision.photos import encode
from tests.builders import NOON, empty_room
from tests.studies.test_codings import AGGREGATED, SOLOMON, TABULAR
from tests.training.test_keypoints import CVAT, coco

PIECES = [
    *',;"\t\n\r\0/\\:.-+_[]{}<>&²٣',
    "",
    "\\u0000",
    "\\ud800",
    "..",
    "nan",
    "inf",
    "1e999",
    "9" * 30,
    "null",
    "true",
    "[]",
    "-1",
    "Z",
]
EDITS = st.lists(st.tuples(st.integers(0, 499), st.integers(0, 12), st.sampled_from(PIECES)), min_size=1, max_size=3)


def labels(path):
    return list(Source(path.parent, labels=path).read(None, lambda *_: None)[1])


def coding(path):
    return read_coding(path, Path("rex 1.mp4"), "rex").at(1, 0.1)


def manifest(path):
    return survey(open_storage(str(path.parent)), path, Assumed(None, None, UTC))


def recordings(path):
    return list(Source(path.parent, "emotion").read(None, lambda *_: None)[1])


def key(path):
    return bowl_and_time(Entry("inbox/" + path.read_text(), 1, NOON))[1].astimezone(UTC)


PARSERS = {
    "solomon.csv": (coding, SOLOMON),
    "tabular.csv": (coding, TABULAR),
    "aggregated.csv": (coding, AGGREGATED),
    "coco.json": (labels, coco()),
    "cvat.xml": (labels, '<?xml version="1.0" encoding="utf-8"?>' + CVAT),
    "scheme.json": (Scheme.load, '{"points": ["a", "b"], "pairs": [[0, 1]], "regions": {"c": [0]}}'),
    "archive.csv": (manifest, "path,household,bowl,time,pet\na.jpg,home,hall,2026-05-01 12:00:00,Rex\n"),
    "manifest.csv": (recordings, "path,dog,condition,coding,start\na.jpg,Rex,calm,solomon.csv,0.5\n"),
    "iso": (key, "home/hall/2026-05-01T12:00:00.25+02:00_left.jpg"),
    "epoch": (key, "home/hall/1777636800.5.jpg"),
}


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    ((folder := tmp_path_factory.mktemp("parsers")) / "a.jpg").write_bytes(encode(empty_room()))
    return folder


@pytest.mark.parametrize("name", PARSERS)
@settings(max_examples=int(os.environ.get("FUZZ", 60)))
@given(edits=EDITS)
@example(edits=[(36, 0, "\\ud800")])  # in COCO's file name
@example(edits=[(36, 0, "\\u0000")])
@example(edits=[(33, 0, "\0")])  # in the manifest's path
def test_damage_gives_a_result_or_a_cause(scratch, name, edits):
    parse, text = PARSERS[name]
    for start, length, piece in edits:
        place = start % (len(text) or 1)
        text = text[:place] + piece + text[place + length :]
    (scratch / name).write_text(text)
    with suppress(Invalid):
        parse(scratch / name)
