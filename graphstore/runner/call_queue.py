"""How the threads of a run reach the scheduler's thread, which makes every decision."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue

logger = logging.getLogger(__name__)

Call = Callable[[], object]


class CallQueue:
    def __init__(self) -> None:
        self.crash: BaseException | None = None  # the first error that a thread did not expect
        self._calls: SimpleQueue[Call] = SimpleQueue()

    def post(self, call: Call = lambda: None) -> None:
        """Wake the scheduler, and have it make this call. This is safe in a signal handler."""
        self._calls.put(call)

    def run_posted(self, seconds: float | None) -> None:
        """Sleep until a call is posted, and then make all that have been."""
        with suppress(Empty):
            self._calls.get(timeout=seconds)()
            while True:
                self._calls.get_nowait()()

    def spawn(self, target: Call, on_crash: Call = lambda: None) -> threading.Thread:
        """Start a thread. If it crashes, the scheduler calls `on_crash` and ends the run."""

        def guarded() -> None:
            try:
                target()
            except BaseException as error:
                logger.exception("A thread of the runner met an unexpected error.")
                self.crash = self.crash or error
                self.post(on_crash)

        thread = threading.Thread(target=guarded, daemon=True)
        thread.start()
        return thread
