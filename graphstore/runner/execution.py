"""One start of a program for an attempt: where it runs, how long it may take, and how it ended."""

import math
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Literal

from graphstore.runner.process import Process, Stream, describe
from graphstore.runner.transcript import Transcript
from graphstore.runner.watchdog import Watchdog

Outcome = Literal["completed", "failed", "aborted", "question", "review"]


class AttemptEnded(Exception):
    """How an attempt ends. It is raised to end one short of completion.

    An ending is `suspect` if its cause may lie outside the task, as a spent quota does.
    """

    def __init__(self, outcome: Outcome, reason: str | None = None, suspect: bool = False) -> None:
        self.outcome = outcome
        self.reason = reason
        self.suspect = suspect


class TimeLimits:
    """A limit on the whole, and one on silence. Neither counts time spent waiting for a person."""

    def __init__(self, timeout: float | None, idle_timeout: float | None = None) -> None:
        self._timeout = timeout or math.inf
        self._idle_timeout = idle_timeout or math.inf
        self._began = self._heard_at = time.monotonic()
        self._paused = False

    def heard(self) -> None:
        self._heard_at = time.monotonic()

    @contextmanager
    def paused(self) -> Iterator[None]:
        since, self._paused = time.monotonic(), True
        try:
            yield
        finally:
            self._began += time.monotonic() - since
            self._paused = False
            self.heard()

    def exceeded(self) -> str | None:
        """What the program has done wrong, if anything, as the end of a sentence."""
        now = time.monotonic()
        if self._paused:
            return None
        if now - self._began > self._timeout:
            return f"timed out after {self._timeout:g} s"
        if now - self._heard_at > self._idle_timeout:
            return f"was quiet for {self._idle_timeout:g} s, and was stopped"
        return None


@dataclass
class Execution:
    """Agents, plain commands, checks and setups all start through this."""

    watchdog: Watchdog
    mark: str
    folder: Path | None
    environment: Mapping[str, str]
    transcript: Transcript
    limits: TimeLimits
    stop_reason: Callable[[], AttemptEnded | None]  # why the whole attempt must end, if it must
    hurried: Callable[[], bool]
    superseded: Callable[[], bool] = lambda: False
    _given_up: str | None = field(default=None, init=False)

    def run(self, name: str, command: Sequence[str], prompt: str) -> str:
        """Run a command to success, and return the end of what it printed."""
        # A file, unlike a pipe, takes a prompt of any size whether or not the command reads it.
        with TemporaryFile() as source:
            source.write(prompt.encode(errors="replace"))
            source.seek(0)
            process = self.start(command, source, self._on_output)
        with process:
            status = process.wait(self.should_stop, self.hurried)
        output, errors = self.transcript.take_endings()
        if status == 0:
            return output or errors
        raise self.failure(name, None if status is None else describe(status), output, errors)

    def start(
        self,
        command: Sequence[str],
        stdin: IO[bytes],
        on_output: Callable[[Stream, bytes], None],
        stdout: IO[bytes] | None = None,
    ) -> Process:
        if stopped := self.stop_reason():
            raise stopped
        return Process(
            self.watchdog,
            command,
            self.mark,
            self.folder,
            self.environment,
            on_output,
            stdin,
            stdout,
        )

    def should_stop(self) -> bool:
        if not self._given_up:
            self._given_up = "was given up" if self.superseded() else self.limits.exceeded()
        return bool(self.stop_reason() or self._given_up)

    def failure(self, name: str, how: str | None, *details: str) -> AttemptEnded:
        """With no `how`, the program was stopped by us, for the reason that `should_stop` found."""
        reason = paragraphs(f"{name} {how or self._given_up}.", *details)
        return self.stop_reason() or AttemptEnded("failed", reason, suspect=True)

    def _on_output(self, stream: Stream, data: bytes) -> None:
        self.limits.heard()
        self.transcript.feed(stream, data)


def paragraphs(*texts: str | None) -> str:
    return "\n\n".join(filter(None, texts))
