"""Failures whose message is meant for the user. The command and the API print them as they are."""


class BowlsightError(Exception):
    """Something that the user can put right."""


class Invalid(BowlsightError):
    """The input is not what was expected."""


class Unreadable(Invalid):
    """A file is not a photo or a clip that can be decoded."""


class TooLarge(Invalid):
    """The input is over a stated limit."""


class NotFound(BowlsightError):
    """The thing named does not exist."""


class Erased(NotFound):
    """The household was there when the work began."""


class Conflict(BowlsightError):
    """The request clashes with the present state."""
