"""One dog, saved in every way that people do, through the command, HTTP and the inbox."""

import io
import json
from fractions import Fraction

import av
import cv2
import numpy as np
import PIL.Image
import pytest
from PIL.ExifTags import IFD, Base
from PIL.Image import Transpose
from typer.testing import CliRunner

from bowlsight.cli import app
from tests.builders import ENROLLED, at, drawing, photo

pytestmark = pytest.mark.parametrize("fleet", [("sqlite", "folder")], indirect=True)

REX = PIL.Image.fromarray(drawing("Rex").image)
STORED_AS = {
    2: Transpose.FLIP_LEFT_RIGHT, 3: Transpose.ROTATE_180, 4: Transpose.FLIP_TOP_BOTTOM, 5: Transpose.TRANSPOSE,
    6: Transpose.ROTATE_90, 7: Transpose.TRANSVERSE, 8: Transpose.ROTATE_270,
}  # fmt: skip


def saved(image, kind="JPEG", **options):
    image.save(buffer := io.BytesIO(), kind, **options)
    return buffer.getvalue()


def tagged(orientation):
    exif = PIL.Image.Exif()
    exif[Base.Orientation] = orientation
    exif.get_ifd(IFD.GPSInfo)[27] = "at the secret kennel"
    return exif


def photos():
    points = drawing("Rex").landmarks
    deep = cv2.imencode(".png", np.asarray(REX)[..., ::-1].astype(np.uint16) * 257)[1].tobytes()
    return {
        **{f"exif {tag}.jpg": saved(REX.transpose(way), exif=tagged(tag)) for tag, way in STORED_AS.items()},
        **{f"turned ({angle}).JPG": saved(REX.rotate(angle, expand=True)) for angle in (90, 180, 270)},
        "phone.HEIC": saved(REX, "HEIF"),
        "a.avif": saved(REX, "AVIF"),
        "a.webp": saved(REX.transpose(STORED_AS[6]), "WEBP", exif=tagged(6)),
        "progressive.jpeg": saved(REX, progressive=True),
        "cmyk.jpg": saved(REX.convert("CMYK")),
        "grey.jpg": saved(REX.convert("L")),
        "alpha.png": saved(REX.convert("RGBA"), "PNG"),
        "palette.png": saved(REX.quantize(), "PNG"),
        "sixteen bits.png": deep,
        "large.jpg": saved(REX.resize((8000, 6000), PIL.Image.Resampling.NEAREST)),
        "tight.jpg": saved(REX.crop((*points.min(axis=0), *points.max(axis=0)))),
        "[собака] 犬 is a png.jpg": saved(REX, "PNG"),
    }


def filmed(container, rotation=0, times=range(0, 1000, 125)):
    with av.open(buffer := io.BytesIO(), "w", format=container) as output:
        stream, stored = output.add_stream("libx264", rate=30), REX.rotate(-rotation, expand=True)
        (stream.width, stream.height), stream.codec_context.time_base = stored.size, Fraction(1, 1000)
        stream.set_display_rotation(rotation)
        for milliseconds in times:
            frame = av.VideoFrame.from_image(stored)
            frame.pts, frame.time_base = milliseconds, Fraction(1, 1000)
            output.mux(stream.encode(frame))
        output.mux(stream.encode())
    return buffer.getvalue()


def test_every_ordinary_file_is_the_same_dog_and_no_bad_one_stops_the_rest(tmp_path, home, owner):
    good, bad = photos(), {"empty.jpg": b"", "cut.jpg": photo("Rex")[:4000], "text.png": b"hello"}
    litter = {".DS_Store": b"junk", "._exif 2.jpg": b"junk"}
    albums = {f"pets/{dog}/{n}.jpg": photo(dog, n) for dog in ("Rex", "Mabel") for n in range(ENROLLED)}
    for name, data in ({f"today [1]/{name}": data for name, data in (good | bad | litter).items()} | albums).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    expected = dict.fromkeys(good, "Rex") | dict.fromkeys(bad)

    def pet_in(answer):
        return answer["faces"][0]["pet"] if "faces" in answer else None

    command = ["identify", "--json", "--gallery", str(tmp_path / "pets"), str(tmp_path / "today [1]")]
    lines = map(json.loads, CliRunner().invoke(app, command).stdout.splitlines())
    assert {line["path"].rpartition("/")[2]: pet_in(line) for line in lines} == expected
    assert {
        name: pet_in(owner.post("/identify", content=data).json()) for name, data in (good | bad).items()
    } == expected

    good |= {"a.mp4": filmed("mp4", 90), "b.MOV": filmed("mov", 180), "c.mp4": filmed("mp4", times=[0, 20, 700, 2900])}
    for minutes, (name, data) in enumerate((good | bad).items()):
        home.fleet.storage.put(f"inbox/home/kitchen/{at(60 * minutes):%Y%m%dT%H%M%SZ}_{name}", data)
    for name, data in litter.items():
        home.fleet.storage.put(f"inbox/home/kitchen/{name}", data)
    report = home.ingest()
    assert (report.recorded, report.quarantined) == (len(good), len(bad))
    assert [name for name, _ in home.visits()] == ["Rex"] * len(good)
    assert (home.rows()[-1].ended_at - home.rows()[-1].started_at).total_seconds() == pytest.approx(2.9, abs=0.05)


def test_where_a_photo_was_taken_reaches_no_thumbnail_and_no_crop(home, owner):
    located = saved(REX, exif=tagged(1))
    assert b"secret kennel" in located
    visit, album = home.see_now(located), f"/pets/{home.pets['Rex']}/photos"
    owner.patch(f"/visits/{visit}", json={"pet_id": home.pets["Rex"]}).raise_for_status()
    assert not any(b"secret kennel" in crop for crop in home.objects("photos/"))
    owner.post(album, files={"photos": located}).raise_for_status()
    addresses = [f"{album}/{found['id']}/thumbnail" for found in owner.get(album).json()["photos"]]
    pictures = [*map(owner.get, [*addresses, f"/visits/{visit}/thumbnail"]), owner.post("/overlay", content=located)]
    assert len(pictures) == ENROLLED + 4
    assert not any(b"secret kennel" in picture.raise_for_status().content for picture in pictures)
