"""The socket's messages about runners and attempts, and the requests that ask for them."""

from collections.abc import Callable, Iterator
from typing import Annotated

import msgspec
from msgspec import Meta
from msgspec.structs import asdict, replace

from graphstore import Store, TaskError
from graphstore.records.attempts import Attempt, Tail
from graphstore.records.runners import RunnerRecord
from taskweb.live.messages import MESSAGE_BYTES

LOG_PIECE = 64_000  # characters, each of which may take six bytes in JSON


class WatchRunners(msgspec.Struct, tag="watch_runners", forbid_unknown_fields=True):
    pass


class WatchTask(msgspec.Struct, tag="watch_task", forbid_unknown_fields=True):
    """It replaces the one before. With no attempt, it follows whichever is the latest."""

    task_id: Annotated[str, Meta(max_length=200)] | None
    attempt: Annotated[int, Meta(ge=1, le=10**9)] | None = None


_requests = msgspec.json.Decoder(WatchRunners | WatchTask)


def parse_request(text: str) -> WatchRunners | WatchTask:
    try:
        request: WatchRunners | WatchTask = _requests.decode(text)
    except (msgspec.DecodeError, RecursionError) as error:
        message = f"Send ping, watch_runners or watch_task. {error!s:.200}."
        raise TaskError("invalid_arguments", message) from None
    return request


def error(cause: TaskError, **fields: object) -> str:
    return _message("error", **fields, **cause.to_wire())


def runners(records: list[RunnerRecord]) -> str:
    """If they do not all fit, the newest are left out, and `total` tells."""
    shown = records
    while len(encoded := msgspec.json.encode(shown)) > MESSAGE_BYTES:
        shown = shown[: len(shown) // 2]
    return _message("runners", runners=msgspec.Raw(encoded), total=len(records))


class TaskReader:
    """Remembers what one socket has been sent of one task's attempt, and reads what follows."""

    def __init__(self, task_id: str, attempt: int | None) -> None:
        self.task_id = task_id
        self.more = False
        self._wanted = attempt
        self._said = ""  # the last `attempt` or `error` message
        self._start(None)

    def read(self, open_store: Callable[[], Store]) -> list[str]:
        self.more, texts = False, []
        try:
            for text in self._messages(open_store()):
                texts.append(text)  # What was read before an error counts as sent.
        except TaskError as cause:
            texts += self._say_once(error(cause, task_id=self.task_id))
        return texts

    def _start(self, attempt: Attempt | None) -> None:
        self._identity = attempt and (attempt.number, attempt.started_at)
        self._activity_offset = self._log_offset = 0
        self._tail: Tail | None = None
        self._reset = True

    def _messages(self, store: Store) -> Iterator[str]:
        attempts = store.list_attempts(self.task_id).attempts
        chosen = (one for one in reversed(attempts) if self._wanted in (None, one.number))
        attempt = next(chosen, None)
        if self._identity != (attempt and (attempt.number, attempt.started_at)):
            self._start(attempt)
        # These two texts can each take a megabyte, and `gist` has the reason in short.
        brief = attempt and replace(attempt, reason=None, result=None)
        state = {"task_id": self.task_id, "attempt": brief, "attempts": len(attempts)}
        if self._reset:
            self._reset, self._said = False, _message("attempt", **state)
            yield _message("attempt", **state, reset=True)
        if attempt:
            yield from self._activity(store, attempt.number)
            yield from self._log(store, attempt.number)
        if not self.more:  # An attempt is seen to end only after its last words.
            yield from self._say_once(_message("attempt", **state))

    def _activity(self, store: Store, number: int) -> Iterator[str]:
        activity = store.read_activity(self.task_id, number, self._activity_offset)
        self._activity_offset, self.more = activity.offset, activity.more
        if activity.entries:
            yield _message("activity", task_id=self.task_id, **asdict(activity))

    def _log(self, store: Store, number: int) -> Iterator[str]:
        log = store.read_log(self.task_id, number, self._log_offset)
        self._log_offset = log.offset
        for start in range(0, len(log.text), LOG_PIECE):
            text = log.text[start : start + LOG_PIECE]
            yield _message("log", task_id=self.task_id, attempt=number, text=text)
        if log.tail and log.tail != self._tail:
            self._tail = log.tail
            yield _message("log", task_id=self.task_id, attempt=number, text="", tail=log.tail)

    def _say_once(self, text: str) -> list[str]:
        said, self._said = self._said, text
        return [] if text == said else [text]


def _message(kind: str, **fields: object) -> str:
    return msgspec.json.encode({"type": kind, **fields}).decode()
