import io
from contextlib import suppress

import numpy as np
import PIL.Image
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from bowlsight.errors import Invalid, TooLarge, Unreadable
from bowlsight.vision.clips import frames_of
from bowlsight.vision.frame import Frame
from bowlsight.vision.geometry import similarity, warp
from bowlsight.vision.photos import albums_in, decode
from tests.builders import clip, drawing, photo

IMAGE = drawing("Rex").image
CLIP = clip([IMAGE] * 16)


def saved(image, kind, **options):
    image.save(buffer := io.BytesIO(), kind, **options)
    return buffer.getvalue()


LARGE = saved(PIL.Image.fromarray(IMAGE).resize((1283, 965)), "JPEG")
LONG_MKV = clip([IMAGE] * 24, rate=2, container="matroska")
PROGRESSIVE = saved(PIL.Image.fromarray(IMAGE), "JPEG", progressive=True)


def difference(one, other):
    return np.abs(one.astype(int) - other).mean()


@pytest.mark.parametrize(
    ("mode", "kind"),
    [("RGB", "JPEG"), ("CMYK", "JPEG"), ("RGBA", "PNG"), ("RGB", "WEBP"), ("RGB", "AVIF"), ("RGB", "HEIF")],
)
def test_ordinary_formats_give_the_same_picture(mode, kind):
    assert difference(decode(saved(PIL.Image.fromarray(IMAGE).convert(mode), kind)), IMAGE) < 5


def test_sixteen_bit_grey_is_not_clipped():
    grey = IMAGE[..., 1]
    assert difference(decode(saved(PIL.Image.fromarray(grey.astype(np.uint16) * 257), "PNG"))[..., 0], grey) == 0


@pytest.mark.parametrize(("orientation", "turns"), [(3, 2), (6, 1), (8, 3)])
def test_a_photo_is_turned_as_a_viewer_turns_it(orientation, turns):
    exif = PIL.Image.Exif()
    exif[0x0112] = orientation
    assert difference(decode(saved(PIL.Image.fromarray(np.rot90(IMAGE, turns)), "JPEG", exif=exif)), IMAGE) < 5


@pytest.mark.parametrize(
    ("data", "error", "cause"),
    [
        pytest.param(b"", Unreadable, "empty", id="empty"),
        pytest.param(b"hello", Unreadable, "neither a photo nor", id="text"),
        pytest.param(photo("Rex")[:3000], Unreadable, "damaged", id="cut photo"),
        pytest.param(CLIP[:5000], Unreadable, "whole clip", id="cut clip"),
        pytest.param(LONG_MKV[: len(LONG_MKV) // 3], Unreadable, "cut short", id="cut clip with a header"),
        pytest.param(PROGRESSIVE + b"\xff\xda" * 10**6, TooLarge, "scans", id="endless scans"),
        pytest.param(saved(PIL.Image.new("1", (9000, 8000)), "PNG"), TooLarge, "megapixels", id="huge"),
        pytest.param(clip([IMAGE[:16, :16]] * 602, rate=1), TooLarge, "seconds", id="long"),
    ],
)
def test_a_bad_file_names_its_cause(data, error, cause):
    with pytest.raises(error, match=cause):
        list(frames_of(data))


def test_a_playlist_cannot_pull_in_another_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "private.mp4").write_bytes(CLIP)
    with pytest.raises(Unreadable):
        list(frames_of(b"ffconcat version 1.0\nfile private.mp4\n"))


@pytest.mark.parametrize("container", ["mp4", "mov", "matroska", "avi"])
def test_a_clip_is_sampled_four_times_a_second(container):
    frames = list(frames_of(clip([IMAGE] * 16, container=container)))
    assert [offset.total_seconds() for offset, _ in frames] == [quarter / 4 for quarter in range(8)]
    assert difference(frames[0][1], IMAGE) < 5


@given(st.booleans(), st.integers(-900, 700), st.binary(min_size=1, max_size=4))
@example(True, -1, b"\x80")  # a title that is not UTF-8
@example(True, -557, b"\0")  # a stream with no codec
def test_damage_gives_frames_or_a_clear_error(is_clip, place, junk):
    damaged = bytearray(CLIP if is_clip else photo("Rex"))
    damaged[place : place + len(junk)] = junk
    with suppress(Invalid):
        assert all(frame.ndim == 3 and frame.dtype == np.uint8 for _, frame in frames_of(bytes(damaged)))


def test_albums_leave_out_what_desktops_leave_behind(tmp_path):
    for name in ("Rex [1]/a.JPG", "Rex [1]/._a.JPG", "Rex [1]/.DS_Store", ".Trash/b.jpg", "Nobody/notes.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert albums_in(tmp_path) == {"Rex [1]": [tmp_path / "Rex [1]/a.JPG"]}


@given(st.floats(0.05, 1.5), st.floats(-3, 3))
def test_a_piece_of_a_reduced_jpeg_is_the_piece_of_the_whole_one(scale, angle):
    transform = similarity(np.array([640, 480]), np.array([20, 20]), scale, angle)
    assert difference(Frame(LARGE).warp(transform, 40, 40), warp(decode(LARGE), transform, 40, 40)) < 3
