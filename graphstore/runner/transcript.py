"""An attempt's output on its way to the store, in bounded memory and without secrets."""

import re
import threading
from collections.abc import Callable, Sequence
from typing import Any

from graphstore.display.text import cut_start
from graphstore.errors import TaskError
from graphstore.records.attempts import HEAD_BYTES, TAIL_BYTES, is_disk_full
from graphstore.redaction import Redactor
from graphstore.runner.process import Stream

RESULT_LENGTH = 4_000
_ESCAPES = re.compile(r"\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(\x07|\x1b\\)|[(-+].)")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Transcript:
    """One thread feeds it the command's output, and another sends that to the store."""

    def __init__(
        self,
        secrets: list[str],
        echoes: Sequence[Callable[[str], None]],
        on_full_disk: Callable[[TaskError], None],
    ) -> None:
        self._redactors: dict[Stream, Redactor] = {
            "out": Redactor(secrets),
            "err": Redactor(secrets),
        }
        self._endings = dict.fromkeys(self._redactors, "")
        self._echoes = echoes
        self._on_full_disk = on_full_disk
        self._given_up = False
        self._guard = threading.Lock()
        self._unsent = b""  # of the head
        self._offset = 0
        self._tail = b""
        self._overflow = 0  # bytes that did not fit in the head
        self._overflow_sent = 0

    def feed(self, stream: Stream, data: bytes, final: bool = False) -> None:
        if text := self._redactors[stream].feed(data, final):
            self._endings[stream] = (self._endings[stream] + text)[-4 * RESULT_LENGTH :]
            self._keep(text.encode())
            for echo in self._echoes:
                echo(text)

    def remark(self, message: str) -> None:
        """Add a line of the runner's own to the log."""
        self._keep(f"\n[taskweb] {message}\n".encode(errors="replace"))

    def take_endings(self) -> tuple[str, str]:
        """How the command's standard output and error ended. The next command starts afresh."""
        for stream in self._redactors:
            self.feed(stream, b"", final=True)
        endings, self._endings = self._endings, dict.fromkeys(self._redactors, "")
        return _ending(endings["out"]), _ending(endings["err"])

    def send(self, append: Callable[..., Any]) -> None:
        """Nothing is forgotten unless `append` returns. A full disk ends the log where it is."""
        with self._guard:
            head, overflow = self._unsent, self._overflow
            tail = self._tail.decode(errors="ignore") if overflow > self._overflow_sent else ""
        if (head or tail) and not self._given_up:
            omitted = overflow - len(tail.encode())
            try:
                append(offset=self._offset, text=head.decode(), tail=tail, omitted=omitted)
            except TaskError as error:
                if not is_disk_full(error):
                    raise
                self._given_up = True
                self._on_full_disk(error)
            with self._guard:
                self._unsent = self._unsent[len(head) :]
                self._offset += len(head)
                self._overflow_sent = overflow

    def _keep(self, data: bytes) -> None:
        with self._guard:
            room = 0 if self._overflow else HEAD_BYTES - self._offset - len(self._unsent)
            fitting = data[:room].decode(errors="ignore").encode()  # whole characters only
            self._unsent += fitting
            if rest := data[len(fitting) :]:
                self._tail = (self._tail + rest)[-TAIL_BYTES:]
                self._overflow += len(rest)


def plain(text: str) -> str:
    """Terminal output as it would be left on the screen, without colours or redrawn lines."""
    lines = _ESCAPES.sub("", text).split("\n")
    return _CONTROLS.sub("", "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines))


def _ending(text: str) -> str:
    return as_result(plain(text))


def as_result(text: str) -> str:
    """The end of a text, as much of it as a task's result holds."""
    return cut_start(text.strip(), RESULT_LENGTH)
