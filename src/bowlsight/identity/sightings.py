"""What tracking knows of each face."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from bowlsight.identity.gallery import Match
from bowlsight.vision.face import SAME_PLACE
from bowlsight.vision.geometry import Floats, overlap

MOMENT = timedelta(seconds=0.6)
"""In a clip, too short for two dogs to change places."""
CLEAR = 0.5


@dataclass(frozen=True)
class Look:
    """A face that passed every gate, and how it was judged at the time."""

    embedding: Floats
    clarity: float
    release: str
    threshold: float
    margin: float
    match: Match

    @property
    def telling(self) -> bool:
        """A dim face is often unlike its own dog, so unless it has a name it is no sign of who is there."""
        return self.clarity >= CLEAR or bool(self.match.pet)


@dataclass(frozen=True, order=True)
class Label:
    """An owner's word. Later ones sort last."""

    given_at: datetime
    correction: str
    pet: str | None
    """None for a dog that is not theirs."""


@dataclass(frozen=True)
class Sighting:
    id: str
    capture: str
    at: datetime
    box: Floats | None
    look: Look | None
    """None for a rejected face, or a frame with no face: something was at the bowl, but there is no telling who."""
    label: Label | None = None

    @property
    def frame(self) -> tuple[datetime, str]:
        return self.at, self.capture

    def follows(self, earlier: "Sighting") -> bool:
        """In the same place, a moment later in the same clip."""
        if self.box is None or earlier.box is None or self.capture != earlier.capture:
            return False
        return self.at - earlier.at <= MOMENT and bool(overlap(self.box, earlier.box) >= SAME_PLACE)
