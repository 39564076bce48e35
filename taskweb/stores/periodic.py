"""Work that the server repeats in the background."""

import logging
import threading
import time
from collections.abc import Callable

logger = logging.getLogger(__name__)


class PeriodicThread:
    """Calls a function on a thread of its own, with a pause after each call."""

    def __init__(self, name: str, pause: float, work: Callable[[], None]) -> None:
        self._pause, self._work = pause, work
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)
        self._starting = threading.Lock()
        self.done_once = threading.Event()

    def start(self) -> None:
        """Any call after the first does nothing."""
        with self._starting:
            if self._thread.ident is None:
                self._thread.start()

    def _run(self) -> None:
        while True:
            try:
                self._work()
            except Exception:
                logger.exception("The %s thread failed, and will run again", self._thread.name)
            self.done_once.set()
            time.sleep(self._pause)
