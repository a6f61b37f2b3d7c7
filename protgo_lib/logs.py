"""Job logs."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from protgo_lib.errors import ProtgoError
from protgo_lib.files import StrPath


@contextmanager
def log_to(path: StrPath) -> Iterator[None]:
    """Send a job's log to a file. Progress bars, warnings and the reason for a failure stay on screen."""
    to_file = logging.FileHandler(path, mode="w", encoding="utf-8")
    to_file.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    to_screen = logging.StreamHandler()
    to_screen.setLevel(logging.WARNING)
    logger = logging.getLogger("protgo_lib")
    logger.setLevel(logging.INFO)
    logger.addHandler(to_file)
    logger.addHandler(to_screen)
    try:
        yield
    except ProtgoError as error:
        logger.error("Error: %s", error)
        sys.exit(1)
    except Exception:
        logger.exception("The job failed")
        sys.exit(1)
