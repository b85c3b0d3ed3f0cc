"""Which photos may stand for a pet."""

from collections.abc import Mapping

from bowlsight.errors import Invalid
from bowlsight.identity.gallery import Gallery
from bowlsight.release import Thresholds
from bowlsight.vision.face import Face, Findings, Stage

REASONS = {
    Stage.QUALITY: "the photo is too blurred, too dark or too bright",
    Stage.DETECTION: "no dog's face can be made out",
    Stage.EYES: "both eyes need to be in clear view",
    Stage.STRUCTURE: "the dog needs to face the camera",
    Stage.ALIGNMENT: "too much of the face is outside the photo",
    Stage.POSE: "the head is turned too far to the side",
}


def enrolment_face(findings: Findings) -> Face:
    """Raises Invalid with a reason that an owner can act on."""
    if findings.rejected:
        raise Invalid(f"{REASONS[findings.rejected]} ({findings.rejected})")
    if not (face := findings.portrait()):
        raise Invalid("the photo shows more than one dog")
    return face


def warnings_about(
    findings: Findings, pet: str, gallery: Gallery, names: Mapping[str, str], thresholds: Thresholds
) -> list[str]:
    """What an owner should check in a photo that was accepted."""
    match, warnings = gallery.match(enrolment_face(findings).embedding, thresholds), []
    if match.nearest and match.nearest != pet and match.standing(match.nearest)[0] >= thresholds.similarity:
        warnings.append(f"this looks like {names[match.nearest]}")
    if sum(face.rejected != Stage.DETECTION for face in findings.faces) > 1:
        warnings.append("the photo shows another dog too; the clearest and largest face was used")
    return warnings
