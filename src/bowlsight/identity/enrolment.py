"""Which photos may stand for a pet."""

from bowlsight.errors import Invalid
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
