"""`inspect` and `identify`: the pipeline on photos, with no server."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, count, zip_longest
from pathlib import Path
from typing import Annotated, Any

import PIL.Image
import typer

from bowlsight.emotion.explained import Explained
from bowlsight.emotion.model import EmotionModel
from bowlsight.emotion.reader import EmotionReader
from bowlsight.errors import Invalid
from bowlsight.identity.album import Portrait, choose
from bowlsight.identity.enrolment import enrolment_face
from bowlsight.identity.gallery import Gallery
from bowlsight.release import STARTER, Release
from bowlsight.spread import in_threads
from bowlsight.vision.face import Findings
from bowlsight.vision.frame import Frame
from bowlsight.vision.geometry import Image
from bowlsight.vision.overlay import overlay
from bowlsight.vision.photos import albums_in, photos_in, read_photo
from bowlsight.vision.pipeline import Pipeline

Paths = Annotated[list[str], typer.Argument(metavar="PATH...", help="Photos, or folders of them.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one line of JSON per photo.")]
ReleaseFolder = Annotated[Path, typer.Option(help="A release's folder.", show_default="the starter release")]
Fields = dict[str, Any]


def inspect(
    paths: Paths,
    as_json: AsJson = False,
    draw: Annotated[Path | None, typer.Option(help="Save an overlay of each photo in this folder.")] = None,
    release: ReleaseFolder = STARTER,
    emotion: Annotated[bool, typer.Option("--emotion", help="Also say how each face looks.")] = False,
    emotion_model: Annotated[Path, typer.Option(help="Its folder.", show_default="the starter")] = STARTER,
) -> None:
    """Find every face in each photo, with its landmarks, its embedding and any stage that rejects it."""
    reader = EmotionReader(EmotionModel.load(emotion_model)) if emotion else None

    def describe(path: Path, frame: Frame, findings: Findings) -> list[Fields]:
        looks = [Explained.of(reader, frame, face) for face in findings.faces] if reader else []
        if draw:
            _save_overlay(draw, path.stem, overlay(frame.whole(), findings, [look.picture() for look in looks]))
        return [
            face.measurements() | (look.summary() if look else {}) for face, look in zip_longest(findings.faces, looks)
        ]

    _report(Pipeline(Release.load(release)), paths, describe, as_json)


def identify(
    paths: Paths,
    gallery: Annotated[Path, typer.Option(help="A folder with one folder of photos per dog.")],
    as_json: AsJson = False,
    threshold: Annotated[float | None, typer.Option(min=-1, max=1, help="In place of the release's.")] = None,
    release: ReleaseFolder = STARTER,
) -> None:
    """Name the dogs in each photo."""
    pipeline = Pipeline(Release.load(release))
    thresholds, albums = pipeline.release.spec.thresholds, albums_in(gallery)
    pets = Gallery.of({dog: choose(list(_enrol(pipeline, album)), thresholds) for dog, album in albums.items()})
    if pets.unseen:
        _warn(f"no dog will be named, since there is no usable photo of {', '.join(pets.unseen)} to tell it from")
    if threshold is not None:
        thresholds = thresholds.model_copy(update={"similarity": threshold})

    def describe(_path: Path, _frame: Frame, findings: Findings) -> list[Fields]:
        return [{"pet": match.pet, "similarity": match.similarity} for match in pets.name(findings.faces, thresholds)]

    _report(pipeline, paths, describe, as_json)


def _enrol(pipeline: Pipeline, album: Sequence[Path]) -> Iterator[Portrait]:
    for path in album:
        try:
            face = enrolment_face(pipeline.run(read_photo(path)))
            yield Portrait(face.embedding, face.at_night)
        except Invalid as reason:
            _warn(f"{path} is left out of the gallery: {reason}")


def _report(
    pipeline: Pipeline, paths: Sequence[str], describe: Callable[[Path, Frame, Findings], list[Fields]], as_json: bool
) -> None:
    def result_for(path: str) -> Fields:
        try:
            findings = pipeline.run(frame := Frame(read_photo(Path(path))))
        except Invalid as error:
            return {"path": path, "error": str(error)}
        details = describe(Path(path), frame, findings)
        faces = [face.summary() | detail for face, detail in zip(findings.faces, details, strict=True)]
        return {"path": path, "rejected": findings.rejected, "faces": faces}

    failed = False
    for result in in_threads(lambda: result_for, list(_expanded(paths))):
        failed |= "error" in result
        typer.echo(json.dumps(result) if as_json else f"{typer.format_filename(result['path'])}: {_in_words(result)}")
    raise typer.Exit(failed)


def _expanded(paths: Sequence[str]) -> Iterator[str]:
    """A folder with no photos stands for itself, and so gets an error."""
    for path in paths:
        yield from (list(map(str, photos_in(Path(path)))) if Path(path).is_dir() else []) or [path]


def _in_words(result: Fields) -> str:
    if "error" in result:
        return f"error: {result['error']}"
    return "; ".join(map(_face_in_words, result["faces"])) or f"no face (rejected at {result['rejected']})"


def _face_in_words(face: Fields) -> str:
    where = f"at {[round(edge) for edge in face['box']]}"
    if "emotion" in face:
        where += f" that looks {face['looks']}" if face["looks"] else " with no clear look"
    if face["rejected"]:
        return f"a face {where} (rejected at {face['rejected']})"
    if face.get("similarity") is None:
        return f"a face {where} (score {face['score']:.2f})"
    return f"{face['pet'] or 'unknown'} {where} (similarity {face['similarity']:.2f})"


def _save_overlay(folder: Path, stem: str, picture: Image) -> None:
    """Never over another file: it may be the photo itself, or the overlay of a namesake."""
    names = chain([f"{stem}.png"], (f"{stem}-{number}.png" for number in count(2)))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name in names:
            with suppress(FileExistsError), (folder / name).open("xb") as file:
                return PIL.Image.fromarray(picture).save(file, "PNG", compress_level=1)
    except OSError as error:
        raise Invalid(f"cannot draw into {folder}: {error.strerror}") from None


def _warn(text: str) -> None:
    typer.echo(f"bowlsight: {text}", err=True)
