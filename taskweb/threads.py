"""The server's long-lived threads: how they run, how they fail and how they end."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# The threads are daemons, so one that waits on a silent database cannot hold up the exit for long.
JOIN_SECONDS = 5

logger = logging.getLogger(__name__)


class ServerThreads:
    def __init__(self) -> None:
        self.stopping = threading.Event()
        self.up: dict[str, bool] = {}  # A name maps to False from an error until its next success.
        self._running: set[threading.Thread] = set()

    def repeat(
        self,
        name: str,
        pause: float,
        work: Callable[[], None],
        until: threading.Event | None = None,
    ) -> threading.Thread:
        """Call `work` on a new thread, with a pause after each call, until the server stops."""
        stopping = until or self.stopping

        def run() -> None:
            while not stopping.is_set():
                with self.supervised(name):
                    work()
                stopping.wait(pause)
            self.up.pop(name, None)
            self._running.discard(thread)

        thread = threading.Thread(target=run, name=name, daemon=True)
        self.up[name] = True
        self._running.add(thread)
        thread.start()
        return thread

    @contextmanager
    def supervised(self, name: str) -> Iterator[None]:
        """Swallow an error, and mark the name as down. Only the first error in a row is logged."""
        try:
            yield
        except Exception:
            if self.up.get(name, True):
                logger.exception("The %s thread failed, and will keep trying", name)
            self.up[name] = False
        else:
            self.up[name] = True

    def all_up(self) -> bool:
        return False not in self.up.values()

    def join(self) -> None:
        deadline = time.monotonic() + JOIN_SECONDS
        for thread in list(self._running):
            if thread.is_alive():
                thread.join(deadline - time.monotonic())


threads = ServerThreads()
