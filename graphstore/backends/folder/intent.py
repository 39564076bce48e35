"""The durable record of a change to several files, written before any of them."""

import os
from collections.abc import Iterator, Sequence
from functools import partial

import msgspec
from msgspec import Struct

from graphstore import disk, progress
from graphstore.backends.folder.files import TaskFiles, fingerprint
from graphstore.graph.explain import name_ids
from graphstore.history import Entry, batched_json, spans
from graphstore.results import Problem
from graphstore.task import Task

INTENT = "intent.json"


class IntentStep(Struct, gc=False):
    """One task's part. A hash of None means that there is no file."""

    id: str
    task: Task | None
    old: str | None
    new: str | None


class Intent(Struct):
    folder: int  # With its inode here, a clone does not finish the original's work.
    entry: Entry  # It has no changes, because the steps imply them.
    steps: list[IntentStep]
    earlier: list[Entry] = []  # These go before `entry`. Their changes say which steps are theirs.

    def encode(self) -> Iterator[bytes]:
        return batched_json.encode(self, "steps")

    def applicable_steps(self, files: TaskFiles) -> list[IntentStep]:
        """The steps whose files are still as we left them, before or after the change."""
        if os.stat(files.layout.folder).st_ino != self.folder:
            return []
        steps = progress.track_many(progress.CATCHING_UP, self.steps)
        return [step for step in steps if _is_applicable(step, files)]

    def problem(self, steps: Sequence[IntentStep]) -> Problem | None:
        kept = {step.id for step in steps}
        lost = tuple(step.id for step in self.steps if step.id not in kept)
        if self.steps and not lost:
            return None
        what = "change" if self.earlier else self.entry.operation
        message = (
            f"An interrupted {what} was not applied to "
            f"{name_ids(lost) or 'any task'}: the files have changed since, or this is a copy."
        )
        remedy = "Check those tasks, then clear this notice with `taskweb doctor --fix`."
        return Problem("interrupted", None, None, message, remedy, lost)


def read_intent(path: str) -> Intent | None:
    try:
        return disk.retrying(_read, path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (msgspec.DecodeError, UnicodeDecodeError):
        return Intent(0, Entry(2**53, 0, "", "change", []), [])


def _read(path: str) -> Intent:
    descriptor = os.open(path, os.O_RDONLY | disk.SAFE)
    try:
        data = spans.span(partial(os.pread, descriptor), range(os.fstat(descriptor).st_size))
        text = batched_json.BatchedJson(data)
        intent = msgspec.json.decode(text.outline, type=Intent)
        intent.steps += text.items("steps", list[IntentStep])
        return intent
    finally:
        os.close(descriptor)


def _is_applicable(step: IntentStep, files: TaskFiles) -> bool:
    name = files.layout.file_name(step.id)
    if name is None or (step.task and step.task.id != step.id):
        return False
    return fingerprint(files.content(name)) in (step.old, step.new)
