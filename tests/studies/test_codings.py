from pathlib import Path

import pytest

from bowlsight.datasets.codings import read_coding
from bowlsight.errors import Invalid

EARS, LIPS = "Ears flattener", "Lips part"
SOLOMON = "Time,Ears,Mouth\n0,,\n0.5,EAD103,\n1,Ears_Flattener,AU 25 - lips part\n1.5,,\n"
TABULAR = (
    "Observation id,first\n\nTime offset (s),0.0\n\nTime,Media file path,Subject,Behavior,Status\n"
    "0.5,C:\\dogs\\rex 1.mp4,Rex,EAD103,START\n0.7,C:\\dogs\\rex 1.mp4,Mabel,Blink,POINT\n"
    "1.2,C:\\dogs\\rex 1.mp4,Rex,AU25,POINT\n1.5,C:\\dogs\\rex 1.mp4,Rex,EAD103,STOP\n"
)
AGGREGATED = (
    "Observation id,Media file,Behavior,Start (s),Stop (s)\n1,rex 1.mp4,EAD103,00:00:00.5,1.5\n"
    "1,rex 1.mp4,AU25,1.1,1.4\n2,other.mp4,Blink,0,2\n"
)
SAVED = {
    "plain": str,
    "semicolons and decimal commas": lambda text: text.replace(",", ";").replace(".", ",").replace(",mp4", ".mp4"),
    "tabs, a BOM and a preamble": lambda text: "\ufeffcoded in May\r\n" + text.replace(",", "\t").replace("\n", "\r\n"),
}


def read(tmp_path, text, clip="Rex 1.MP4", dog="rex", start=None):
    (path := tmp_path / "coding.csv").write_bytes(text.encode())
    return read_coding(path, Path(clip), dog, start)


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("text", [SOLOMON, TABULAR, AGGREGATED], ids=["solomon", "tabular", "aggregated"])
def test_every_export_gives_the_same_codes(tmp_path, text, saved):
    coding = read(tmp_path, SAVED[saved](text))
    assert [coding.at(seconds, 0.1) for seconds in (0.2, 0.7, 1.2, 1.7)] == [[], [EARS], [EARS, LIPS], []]


def test_solomon_may_have_a_column_for_each_behaviour_and_says_nothing_past_its_last_row(tmp_path):
    coding = read(tmp_path, "Time;EAD103;Eyes up\n10;0;1\n10,2;1;0\n", start=10)
    assert [coding.at(seconds, 0.05) for seconds in (0.1, 0.3, 0.6)] == [["Eyes up"], [EARS], None]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (TABULAR.replace("START", "POINT"), {}, "line 9: EAD103 stops without a start"),
        (TABULAR.replace("STOP", "POINT"), {}, "never stops"),
        (TABULAR, {"dog": "scout"}, "codes mabel, rex"),
        (TABULAR, {"clip": "other.mp4"}, "no event in other.mp4"),
        (AGGREGATED.replace("2,other", "1,other"), {}, "across several clips"),
        (SOLOMON.replace("0.5", "soon"), {}, "line 3: 'soon'"),
        (SOLOMON.replace("0.5", "9"), {}, "should rise"),
        ("a,b\n1,2\n", {}, "no header"),
    ],
)
def test_what_would_put_codes_on_the_wrong_frames_is_refused(tmp_path, text, options, cause):
    with pytest.raises(Invalid, match=cause):
        read(tmp_path, text, **options)


@pytest.mark.parametrize(
    ("name", "clip", "dog", "start", "expected"),
    [
        ("solomon.csv", "any.mp4", "", None, {10.8: [], 10.9: ["Farcorridor", "Locomotion", "Off"]}),
        ("boris_tabular.csv", "video_test_25fps_360s.mp4", "subject2", None, {5: [], 40: ["S"]}),
        ("boris_flat.csv", "Video11.mp4", "", None, {6: ["Behavior1"], 10: [], 11.5: ["Behavior2"]}),
        ("boris_aggregated.tsv", "video_test_25fps_360s.mp4", "subject1", 180, {90: ["S"], 119.715: ["P"], 138: []}),
    ],
)
def test_real_exports(real_photos, name, clip, dog, start, expected):
    coding = read_coding(real_photos / "behaviour_codings" / name, Path(clip), dog, start)
    assert {seconds: coding.at(seconds, 0.01) for seconds in expected} == expected
