"""What every job does around its work."""

import logging
import sys
from collections.abc import Callable

from pydantic import BaseModel

from bowlsight.errors import BowlsightError
from bowlsight.settings import Settings
from bowlsight.storage import open_storage
from bowlsight.storage.jobs import Mailbox, Message


def drive(kind: type[Message], work: Callable[[Settings, Message], BaseModel]) -> None:
    """A refusal is an answer, and is not retried. Any other error fails the job."""
    show_progress()
    settings = Settings()
    mailbox = Mailbox(open_storage(settings.storage_location), sys.argv[1])
    try:
        mailbox.answer(work(settings, mailbox.request(kind)))
    except BowlsightError as refusal:
        mailbox.answer(refusal)


def show_progress() -> None:
    """The flow copies the lines with this mark into its own log."""
    handler = logging.StreamHandler(sys.stdout)
    handler.setFormatter(logging.Formatter("[bowlsight] %(message)s"))
    logger = logging.getLogger("bowlsight")
    logger.handlers, logger.propagate = [handler], False
    logger.setLevel(logging.INFO)
