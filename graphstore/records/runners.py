"""What each runner says of itself, and what people ask of it. None of this is in the history."""

from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import Meta

from graphstore.backends import BlobStore
from graphstore.records.json_lines import append_line, decode, read_lines
from graphstore.records.usage import Dollars, Name, Tokens
from graphstore.results import Result

R = TypeVar("R")

FOLDER = "runners"
PAUSES = "pauses.jsonl"

SILENT_MS = 15_000  # A runner that has not reported for so long counts as gone.
FORGOTTEN_MS = 3_600_000  # After so long, the next runner removes its blobs.
MOST_JOBS = 1_000
DOING_LENGTH = 200
WHY_LENGTH = 1_000
RUNNER_ID_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$"

JobPhase = Literal["starting", "setting_up", "working", "waiting", "checking", "merging"]
RunnerState = Literal["running", "paused", "finishing"]
Cause = Literal["person", "failures", "budget", "error", "stopped"]
Action = Literal["pause", "resume", "finish", "jobs"]

Count = Annotated[int, Meta(ge=0, le=2**53)]


class RunningJob(Result, frozen=True, forbid_unknown_fields=True):
    """In the phase `waiting` it needs a person, and in `merging` it is in the merge queue."""

    task_id: Name
    attempt: Count
    started_at: Count
    phase: JobPhase
    doing: Annotated[str, Meta(max_length=DOING_LENGTH)]  # one line, which is empty at first
    since: Count  # when it began to do that
    heard_at: Count  # when its agent or command last gave a sign of life
    agent_name: Name | None = None
    takes_messages: bool = False
    cost_usd: Dollars | None = None
    tokens: Tokens | None = None


class RunnerRecord(Result, frozen=True, forbid_unknown_fields=True):
    """A runner that is paused or finishing starts no task, and lets its jobs go on."""

    id: Annotated[str, Meta(pattern=RUNNER_ID_PATTERN)]  # An attempt has this as its `runner`.
    host: Name
    started_at: Count
    state: RunnerState
    job_count: Count
    max_job_count: Count  # what it was started with
    jobs: Annotated[list[RunningJob], Meta(max_length=MOST_JOBS)]
    merge_queue: Annotated[list[Name], Meta(max_length=MOST_JOBS)]  # tasks, from the front
    cause: Cause | None = None  # of any state but `running`
    why: Annotated[str, Meta(max_length=WHY_LENGTH)] | None = None  # the same, as a sentence
    label: Name | None = None  # It takes only the tasks that have this label.
    watch: bool = False  # It stays up for new work.
    budget_usd: Dollars | None = None
    cost_usd: Dollars | None = None
    tokens: Tokens | None = None
    unpriced: Count = 0  # its attempts that have reported no cost
    # The store sets these two.
    agent: str = ""
    seen_at: int = 0

    @property
    def can_resume(self) -> bool:
        return self.cause not in ("budget", "error", "stopped")


class Runners(Result, frozen=True):
    runners: list[RunnerRecord]


class Instruction(Result, frozen=True):
    """What a person has asked of a runner. The runner's record shows when it has obeyed."""

    runner: str
    action: Action | Literal["message"]
    by: str
    time: int
    jobs: int | None = None
    task_id: str | None = None
    attempt: int | None = None
    text: str | None = None
    key: str | None = None  # the digest of the call's idempotency key


class Instructions(Result, frozen=True):
    instructions: list[Instruction]
    offset: int


class RunPause(Result, frozen=True):
    """A runner stopped starting tasks. If its state was `finishing`, it will not go on."""

    time: int
    runner: str
    agent: str
    host: str
    state: RunnerState
    cause: Cause
    why: str


class RunPauses(Result, frozen=True):
    """Ask again from `offset` for later ones."""

    pauses: list[RunPause]
    offset: int


class RunnerFiles:
    def __init__(self, blobs: BlobStore, now: int) -> None:
        self._blobs = blobs
        self._now = now

    def get(self, runner: str) -> RunnerRecord | None:
        return decode(self._blobs.read(f"{FOLDER}/{runner}.json"), RunnerRecord)

    def alive(self) -> list[RunnerRecord]:
        found = filter(self.is_alive, self._records().values())
        return sorted(filter(None, found), key=lambda record: (record.started_at, record.id))

    def is_alive(self, record: RunnerRecord | None) -> bool:
        return record is not None and self._now - record.seen_at < SILENT_MS

    def put(self, record: RunnerRecord) -> None:
        self._blobs.publish(f"{FOLDER}/{record.id}.json", msgspec.json.encode(record))

    def remove(self, runner: str) -> None:
        self._blobs.delete(_inbox(runner))
        self._blobs.delete(f"{FOLDER}/{runner}.json")

    def remove_forgotten(self) -> None:
        for runner, record in self._records().items():
            if record is None or self._now - record.seen_at > FORGOTTEN_MS:
                self.remove(runner)

    def instruct(self, instruction: Instruction) -> None:
        append_line(self._blobs, _inbox(instruction.runner), instruction)

    def instructions(self, runner: str, offset: int = 0) -> Instructions:
        return Instructions(*self._read_on(_inbox(runner), Instruction, offset))

    def note_pause(self, record: RunnerRecord, cause: Cause) -> None:
        why = record.why or ""
        pause = RunPause(self._now, record.id, record.agent, record.host, record.state, cause, why)
        append_line(self._blobs, PAUSES, pause)

    def pauses(self, offset: int) -> RunPauses:
        return RunPauses(*self._read_on(PAUSES, RunPause, offset))

    def _read_on(self, name: str, kind: type[R], offset: int) -> tuple[list[R], int]:
        """A blob that is shorter than the offset has been begun again, as after a wipe."""
        if offset and not self._blobs.read(name, offset - 1):
            offset = 0
        return read_lines(self._blobs, name, kind, offset)

    def _records(self) -> dict[str, RunnerRecord | None]:
        names = (name.removeprefix(f"{FOLDER}/") for name in self._blobs.names(FOLDER))
        runners = [name.removesuffix(".json") for name in names if name.endswith(".json")]
        return {runner: self.get(runner) for runner in runners}


def _inbox(runner: str) -> str:
    return f"{FOLDER}/{runner}.inbox"
