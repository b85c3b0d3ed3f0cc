"""The frames of a capture, whether it is a photo or a clip."""

import io
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from bowlsight.errors import TooLarge, Unreadable
from bowlsight.vision.frame import Frame
from bowlsight.vision.geometry import Image
from bowlsight.vision.photos import NotAPhoto, decode, opened

MAX_CLIP_BYTES = 256 * 2**20
MAX_CLIP_SECONDS = 600
MAX_CLIP_FRAMES = 60 * MAX_CLIP_SECONDS
TOO_LONG = f"the clip is longer than {MAX_CLIP_SECONDS} seconds, or than {MAX_CLIP_FRAMES} frames"
MISSING_SECONDS = 2
MAX_CLIP_PIXELS = 4096 * 2304
FRAMES_PER_SECOND = 4
SUFFIXES = {".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi"}
# Left to itself, FFmpeg also opens playlists, and fetches the addresses in them.
CONTAINERS = {"format_whitelist": "mov,mp4,matroska,webm,avi"}


def read_capture(path: Path) -> bytes:
    try:
        check_size(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise Unreadable(error.strerror) from None


def check_size(size: int) -> None:
    if size > MAX_CLIP_BYTES:
        raise TooLarge(f"the file is larger than {MAX_CLIP_BYTES // 2**20} MiB")


def frames_of(data: bytes, rate: int = FRAMES_PER_SECOND) -> Iterator[tuple[timedelta, Image]]:
    """Each frame with its offset from the start."""
    return ((offset, Frame(shot).whole()) for offset, shot in shots_of(data, rate))


def shots_of(data: bytes, rate: int = FRAMES_PER_SECOND) -> Iterator[tuple[timedelta, Image | bytes]]:
    """The same, but a photo stays undecoded. The content says which kind it is, not the file's name."""
    try:
        with opened(data):
            return iter([(timedelta(0), data)])
    except NotAPhoto:
        return _sample_clip(data, rate)


def frame_at(data: bytes, offset: timedelta) -> Image:
    """The frame that `frames_of` gave with that offset."""
    try:
        return decode(data)
    except NotAPhoto:
        return next(_sample_clip(data, FRAMES_PER_SECOND, due=offset.total_seconds() - 1e-5))[1]


def _sample_clip(data: bytes, rate: int, due: float = 0.0) -> Iterator[tuple[timedelta, Image]]:
    start = None
    try:
        with av.open(io.BytesIO(data), "r", container_options=CONTAINERS, metadata_errors="ignore") as container:
            for number, frame in enumerate(_decoded(container)):
                start = frame.time if start is None else start
                if (offset := frame.time - start) > MAX_CLIP_SECONDS or number > MAX_CLIP_FRAMES:
                    raise TooLarge(TOO_LONG)
                if offset >= due:
                    due = (int(offset * rate + 1e-6) + 1) / rate - 1e-6
                    upright = np.rot90(frame.to_ndarray(format="rgb24"), round(frame.rotation / 90))
                    yield timedelta(seconds=offset), np.ascontiguousarray(upright)
    except av.FFmpegError as error:
        raise Unreadable(f"neither a photo nor a whole clip (MP4, MOV, MKV, WebM, AVI): {error.strerror}") from None
    if start is None:
        raise Unreadable("the clip has no frames")


def _decoded(container: InputContainer) -> Iterator[av.VideoFrame]:
    if not (stream := next((video for video in container.streams.video if video.codec_context), None)):
        raise Unreadable("the file has no video that can be decoded")
    if (promised := (container.duration or 0) / av.time_base) > MAX_CLIP_SECONDS or stream.frames > MAX_CLIP_FRAMES:
        raise TooLarge(TOO_LONG)
    if stream.width * stream.height > MAX_CLIP_PIXELS:
        raise TooLarge("the clip's frames are larger than 4K")
    stream.codec_context.options = {"max_pixels": str(2 * MAX_CLIP_PIXELS)}  # its header may understate them
    stream.codec_context.thread_count, reached = 1, 0.0
    for packet in container.demux():
        if packet.pts is not None and packet.time_base:
            reached = max(reached, float((packet.pts + (packet.duration or 0)) * packet.time_base))
        if packet.stream_index == stream.index:
            yield from (frame for frame in stream.decode(packet) if frame.pts is not None)
    if reached < promised - MISSING_SECONDS:
        raise Unreadable(f"the clip is cut short: it ends after {reached:.0f} of its {promised:.0f} seconds")
