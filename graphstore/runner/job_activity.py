"""What a job reports of its work and its cost, and where it finds people's messages."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any, Literal

from msgspec.structs import replace

from graphstore.display.text import cut, valid_unicode
from graphstore.operations.activity import BATCH_ENTRIES, ActivityBatch
from graphstore.records.conversations import (
    TEXT_LENGTH,
    TITLE_LENGTH,
    ActivityEntry,
    EntryKind,
    ToolOutcome,
    merge,
)
from graphstore.records.runners import DOING_LENGTH, Instruction, JobPhase, RunningJob
from graphstore.records.usage import Usage
from graphstore.redaction import Redactor, redact
from graphstore.results import TaskView
from graphstore.runner.transcript import plain

PIECE_LENGTH = TEXT_LENGTH // 2
OUTPUT_LENGTH = 4_000  # of a tool call
UNSENT_LENGTH = 1_000_000  # While the store is slow or away, older entries are dropped past this.
TOOLS_KEPT = 200
_OVERHEAD = 100  # about what an entry takes beside its text
_UNREAD = "The agent ended without reading this, so the task keeps it as a note."

StreamedKind = Literal["message", "thought"]


class Outbox:
    """Entries on their way to the store, in bounded memory. Its owner does the locking."""

    def __init__(self) -> None:
        self._entries: deque[list[ActivityEntry]] = deque()  # Each is a cell that holds one.
        self._latest: dict[str, list[ActivityEntry]] = {}  # the last cell for each id
        self._length = 0
        self.dropped = 0

    def __bool__(self) -> bool:
        return bool(self._entries)

    def add(self, entry: ActivityEntry) -> None:
        cell = self._latest.get(entry.id)
        if cell and len(cell[0].text) < PIECE_LENGTH:
            self._length -= _length(cell[0])
            cell[0] = merge(cell[0], entry)
        else:
            cell = self._latest[entry.id] = [entry]
            self._entries.append(cell)
        self._length += _length(cell[0])
        while self._length > UNSENT_LENGTH:
            self._pop()
            self.dropped += 1

    def take(self, length: int) -> list[ActivityEntry]:
        taken: list[ActivityEntry] = []
        while self._entries and length > 0 and len(taken) < BATCH_ENTRIES - 1:
            taken.append(self._pop())
            length -= _length(taken[-1])
        return taken

    def _pop(self) -> ActivityEntry:
        [entry] = cell = self._entries.popleft()
        if self._latest[entry.id] is cell:
            del self._latest[entry.id]
        self._length -= _length(entry)
        return entry


class JobActivity:
    """Any thread may call it. No call waits for the store, and every text is redacted here."""

    def __init__(
        self, task: TaskView, attempt: int, secrets: list[str], changed: Callable[[], None]
    ) -> None:
        self.usage: Usage | None = None  # None until the agent or the command has been started
        self._secrets = secrets
        self._changed = changed
        self._guard = threading.RLock()
        self._job = RunningJob(task.id, attempt, now := _now(), "starting", "", now, now)
        self._batch = ActivityBatch(task.id, attempt, task.claim or "")  # the one to send next
        self._outbox = Outbox()
        self._ids = map(str, count(1))
        self._streams: dict[StreamedKind, tuple[ActivityEntry, Redactor]] = {}
        self._tools: dict[str, ActivityEntry] = {}
        self._line = ""  # the end of the text that `doing` comes from
        self._shown: str | None = None  # the id of the entry that `doing` comes from
        self._messages: list[Instruction] = []
        self._closed = False
        self._usage_sent: Usage | None = None
        self._usage_due = 0

    def begin(self, phase: JobPhase, doing: str = "") -> None:
        """The job goes on to something else, such as its check."""
        with self._guard:
            if phase == "working":
                self.usage = self.usage or Usage()
            self._line, self._shown = "", None
            self._update(phase=phase, doing=_last_line(self._hide(doing)), since=_now())

    @contextmanager
    def during(self, phase: JobPhase, doing: str = "") -> Iterator[None]:
        former = self._job.phase
        self.begin(phase, doing)
        try:
            yield
        finally:
            self.begin(former)

    def printed(self, text: str) -> None:
        """A command's output, already redacted. An agent's entries say more than its output."""
        with self._guard:
            if not self._job.takes_messages or self._job.phase != "working":
                self._show(None, self._line + text)

    def open_conversation(self, agent_name: str, conversation_id: str | None = None) -> None:
        """An agent is at work, and takes people's messages until `close_conversation`."""
        with self._guard:
            name, given = cut(agent_name, 200), conversation_id or ""
            known = given if 0 < len(given) <= 200 else None  # Part of an id resumes nothing.
            self.usage = replace(self.usage or Usage(), agent_name=name, conversation_id=known)
            self._update(agent_name=name, takes_messages=True)

    def close_conversation(self) -> None:
        with self._guard:
            self.end_turn()
            if self._messages and not self._closed:
                self.remark(_UNREAD)
            self._closed = True
            self._update(takes_messages=False)

    def say(self, kind: StreamedKind, chunk: str) -> None:
        """A piece of the agent's message or thought, which goes on until a new entry begins."""
        with self._guard:
            if kind not in self._streams:
                self._streams[kind] = self._new_entry(kind), Redactor(self._secrets)
            entry, redactor = self._streams[kind]
            self._stream(entry, redactor.feed(chunk.encode(errors="replace")))

    def end_turn(self) -> None:
        """Let out the last letters of a message, which were held in case they began a secret."""
        with self._guard:
            streams, self._streams = self._streams, {}
            for entry, redactor in streams.values():
                self._stream(entry, redactor.feed(b"", final=True))

    def tool_call(
        self,
        call_id: str,
        title: str | None = None,
        tool: str | None = None,
        outcome: ToolOutcome | None = None,
        output: str | None = None,
    ) -> None:
        """A new tool call, or news of one. What is left out stays as it was."""
        with self._guard:
            known = self._tools.pop(call_id, None)
            if known is None:
                self.end_turn()
                known = replace(self._new_entry("tool"), outcome="pending")
            entry = self._tools[call_id] = replace(
                known,
                title=cut(self._hide(title), TITLE_LENGTH) if title else known.title,
                tool=cut(self._hide(tool), TITLE_LENGTH) if tool else known.tool,
                outcome=outcome or known.outcome,
                text=known.text if output is None else _both_ends(self._hide(output)),
            )
            if len(self._tools) > TOOLS_KEPT:
                del self._tools[next(iter(self._tools))]
            if entry.outcome in ("pending", "running"):  # Its output may stop inside a secret.
                entry = replace(entry, text=Redactor(self._secrets).feed(entry.text.encode()))
            self._outbox.add(entry)
            self._show(entry.id, " ".join((entry.title or "").split()))

    def remark(self, text: str) -> None:
        """Add a sentence of the runner's own to the conversation."""
        self._add("remark", text)

    def spend(self, cost_usd: float | None = None, tokens: int | None = None) -> None:
        """This attempt's own totals so far. None leaves a total as it was."""
        with self._guard:
            usage = self.usage or Usage()
            # The store would refuse any other value, and every job's batch with it.
            if cost_usd is not None and 0 <= cost_usd <= 1e6:
                usage = replace(usage, cost_usd=round(cost_usd, 6))
            if tokens is not None and 0 <= tokens <= 10**12:
                usage = replace(usage, tokens=tokens)
            self.usage = usage
            self._update(cost_usd=usage.cost_usd, tokens=usage.tokens, heard_at=_now())

    @property
    def has_messages(self) -> bool:
        return bool(self._messages)

    def take_messages(self) -> list[Instruction]:
        """People's messages since the last call, each with `by` and `text`."""
        with self._guard:
            taken, self._messages = self._messages, []
            return taken

    # The runner uses the rest.

    @property
    def record(self) -> RunningJob:
        return self._job

    def deliver(self, message: Instruction) -> None:
        with self._guard:
            self._messages.append(message)
            self._add("person", message.text or "", message.by)
            if self._closed:
                self.remark(_UNREAD)

    def next_batch(self, length: int, *, final: bool) -> ActivityBatch | None:
        """The same batch comes again until `sent` is called, so the store can skip a repeat."""
        with self._guard:
            batch = self._batch
            if not batch.entries:
                entries = self._outbox.take(length)
                if dropped := self._outbox.dropped:
                    text = f"{dropped:,} entries came faster than they could be stored."
                    entries.insert(0, replace(self._new_entry("remark"), text=text))
                    self._outbox.dropped = 0
                batch = replace(batch, entries=tuple(entries))
            if self.usage != self._usage_sent and (final or self._is_usage_due()):
                batch = replace(batch, usage=self.usage)
            self._batch = batch
            return batch if batch.entries or batch.usage else None

    def sent(self, offset: int | None) -> None:
        with self._guard:
            batch = self._batch
            if batch.usage:
                now, self._usage_sent = _now(), batch.usage
                self._usage_due = now + min(max((now - self._job.started_at) // 10, 1000), 30_000)
            self._batch = replace(batch, offset=offset or batch.offset, entries=(), usage=None)
            if self._outbox:
                self._changed()

    def _is_usage_due(self) -> bool:
        """Each report stays in the store for good, so tokens alone are reported ever less often."""
        usage, sent = self.usage or Usage(), self._usage_sent or Usage()
        only_tokens = sent.tokens is not None and replace(usage, tokens=sent.tokens) == sent
        return not only_tokens or _now() >= self._usage_due

    def _add(self, kind: EntryKind, text: str, by: str | None = None) -> None:
        with self._guard:
            text = cut(self._hide(text), TEXT_LENGTH)
            self._outbox.add(replace(self._new_entry(kind), text=text, by=by))
            self._changed()

    def _new_entry(self, kind: EntryKind) -> ActivityEntry:
        return ActivityEntry(next(self._ids), kind, _now())

    def _stream(self, entry: ActivityEntry, text: str) -> None:
        for start in range(0, len(text), PIECE_LENGTH):
            self._outbox.add(replace(entry, text=text[start : start + PIECE_LENGTH]))
        if text:
            self._show(entry.id, self._line + text if self._shown == entry.id else text)

    def _show(self, entry_id: str | None, text: str) -> None:
        now, job = _now(), self._job
        self._line = text[-10 * DOING_LENGTH :]
        # A job that waits for a person shows what it waits for.
        doing = job.doing if job.phase == "waiting" else _last_line(self._line) or job.doing
        same = job.phase != "working" or (
            self._shown == entry_id if entry_id else doing == job.doing
        )
        self._shown = entry_id
        self._update(doing=doing, since=job.since if same else now, heard_at=now)

    def _update(self, **fields: Any) -> None:
        self._job = replace(self._job, **fields)
        self._changed()

    def _hide(self, text: str) -> str:
        return redact(valid_unicode(text), self._secrets)


def _last_line(text: str) -> str:
    return cut(plain(text).strip().rpartition("\n")[2].strip(), DOING_LENGTH)


def _both_ends(text: str) -> str:
    half = OUTPUT_LENGTH // 2
    return text if len(text) <= OUTPUT_LENGTH else f"{text[:half]}\n…\n{text[-half:]}"


def _length(entry: ActivityEntry) -> int:
    return len(entry.text) + len(entry.title or "") + _OVERHEAD


def _now() -> int:
    return time.time_ns() // 1_000_000
