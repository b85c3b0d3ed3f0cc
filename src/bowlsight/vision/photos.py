"""Photo files: finding, decoding and encoding them."""

import io
import struct
from collections.abc import Container, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath

import cv2
import numpy as np
import PIL.Image
import PIL.ImageOps
import pillow_heif

from bowlsight.errors import Invalid, TooLarge, Unreadable
from bowlsight.vision.geometry import Image

MAX_PHOTO_BYTES = 32 * 2**20
MAX_PIXELS = 64_000_000
MAX_SCANNED = 10**10
"""Pixels times scans. A small file can ask for minutes of passes over a large picture."""
START_OF_SCAN = b"\xff\xda"
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "BMP", "TIFF", "GIF")
SUFFIXES = {".jpg", ".jpeg", ".jfif", ".png", ".webp", ".avif", ".heic", ".heif", ".bmp", ".tif", ".tiff", ".gif"}

pillow_heif.register_heif_opener()


class NotAPhoto(Unreadable):
    """The bytes do not begin as any photo does."""


def decode(data: bytes, reduction: int = 1) -> Image:
    """The photo as a viewer shows it. A JPEG can come out 2, 4 or 8 times smaller, for much less work."""
    with opened(data) as photo:
        photo.draft(None, (max(1, photo.width // reduction), max(1, photo.height // reduction)))
        PIL.ImageOps.exif_transpose(photo, in_place=True)
        return _rgb(photo)


@contextmanager
def opened(data: bytes) -> Iterator[PIL.Image.Image]:
    """With only its header read, and within the limits."""
    if not data:
        raise Unreadable("the file is empty")
    too_many_pixels = TooLarge(f"the photo has more than {MAX_PIXELS // 10**6} megapixels")
    try:
        photo = PIL.Image.open(io.BytesIO(data), formats=FORMATS)
        _check_size(len(data))
        if photo.width * photo.height > MAX_PIXELS:
            raise too_many_pixels
        if photo.info.get("progressive") and data.count(START_OF_SCAN) * photo.width * photo.height > MAX_SCANNED:
            raise TooLarge("the progressive JPEG has too many scans")
        yield photo
    except PIL.UnidentifiedImageError:
        raise NotAPhoto(f"not a photo: expected one of {', '.join(FORMATS)}") from None
    except PIL.Image.DecompressionBombError:
        raise too_many_pixels from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, struct.error, TypeError) as error:
        raise Unreadable(f"the photo is damaged: {error}") from None


def read_photo(path: Path) -> bytes:
    try:
        _check_size(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise Unreadable(error.strerror) from None


def encode(image: Image, quality: int = 92) -> bytes:
    """A JPEG with no metadata."""
    _, data = cv2.imencode(".jpg", cv2.cvtColor(image, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, quality])
    return data.tobytes()


def photos_in(folder: Path, suffixes: Container[str] = SUFFIXES) -> list[Path]:
    """Photos at any depth, without the hidden files that desktops leave around."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in suffixes and path.is_file() and not is_hidden(path.relative_to(folder))
    )


def albums_in(folder: Path) -> dict[str, list[Path]]:
    """The photos of each dog, in a folder that has one folder per dog."""
    if not folder.is_dir():
        raise Invalid(f"{folder} is not a folder")
    dogs = sorted(dog for dog in folder.iterdir() if dog.is_dir() and not is_hidden(Path(dog.name)))
    albums = {dog.name: photos for dog in dogs if (photos := photos_in(dog))}
    if not albums:
        raise Invalid(f"{folder} should hold one folder of photos per dog, such as {folder / 'Mabel' / '1.jpg'}")
    return albums


def is_hidden(path: PurePath) -> bool:
    return any(part.startswith(".") for part in path.parts)


def _check_size(size: int) -> None:
    if size > MAX_PHOTO_BYTES:
        raise TooLarge(f"the photo is larger than {MAX_PHOTO_BYTES // 2**20} MiB")


def _rgb(photo: PIL.Image.Image) -> Image:
    if photo.mode.startswith("I;16"):  # Pillow would clip 16-bit grey to white
        photo = PIL.Image.fromarray((np.asarray(photo) >> 8).astype(np.uint8))
    if photo.has_transparency_data:
        layer, photo = (
            photo if photo.mode == "RGBA" else photo.convert("RGBA"),
            PIL.Image.new("RGB", photo.size, "white"),
        )
        photo.paste(layer, mask=layer)
    return np.asarray(photo if photo.mode == "RGB" else photo.convert("RGB"))
