"""The seam between the rules and the storage. A backend stores, and knows no rule."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Literal, Protocol

from msgspec import Struct

from graphstore.disk import Parts
from graphstore.errors import TaskError
from graphstore.history import Checkpoint, Entry, JournalState, Segment, SegmentExport
from graphstore.results import LockHolder, Problem, Remarks, TaskSource
from graphstore.task import Task

PROGRESS = "progress.json"  # In this blob, a slow holder of the lock says how far it is.

# It is given the names of the archive's bundles, and the file of the ids that were deleted.
ArchiveReader = Callable[[set[str], bytes], dict[str, Task]]
# It is given the names of the blobs that have changed, or None if any may have.
BlobListener = Callable[[Collection[str] | None], None]


class InPlacePlan(Protocol):
    """The file or folder of another tool that a read-only store shows."""

    @property
    def readings(self) -> int:
        """How often it has been read. A save can move lines without changing any task."""

    def source_of(self, task_id: str) -> TaskSource | None: ...

    def remarks(self) -> Remarks: ...

    def refusal(self) -> TaskError:
        """The answer to every write."""


class Traits(Struct, frozen=True):
    """What the programs that share a store expect of it."""

    layout: str
    foreign: bool = False  # The store is another program's, which sees no holds or parents.
    strict: bool = False  # Any problem refuses every operation.
    # Which record names an edge. With `until_completed`, both do, then only the blocker's.
    edges: Literal["dependant", "both", "until_completed"] = "dependant"
    plan: InPlacePlan | None = None


class Changes(Struct):
    """The tasks that are no longer as last reported, and the entries read on the way."""

    tasks: dict[str, Task | None] = {}
    entries: list[Entry] = []


class Commit(Struct):
    """An entry for the journal, and the tasks as it leaves them."""

    entry: Entry
    tasks: Mapping[str, Task | None]


class Outdated(Exception):
    """A commit rested on a task that another program has changed. Nothing was written."""


def lock_timeout_error(
    path: str, timeout: float, holder: LockHolder | None, advice: str = ""
) -> TaskError:
    """The refusal of a lock that could not be had, in the same words for every backend."""
    held = "It is busy."
    if holder:
        held = f"It has been held for {holder.seconds:.1f} s by {holder.who or 'another program'}."
    return TaskError(
        "task_lock_timeout",
        f"Gave up on the lock {path} after {timeout:g} s. {held} {advice or 'Try again.'}",
        held_seconds=holder and round(holder.seconds, 3),
        holder=holder and holder.who,
    )


class BlobStore(Protocol):
    """Named bytes beside the tasks: recovery points, the archive, logs. Needs no lock."""

    def read(self, name: str, offset: int = 0) -> bytes | None: ...

    def write(self, name: str, data: bytes | Parts) -> None:
        """Replace the whole, durably."""

    def publish(self, name: str, data: bytes) -> None:
        """Replace the whole without waiting for the disk, for what is soon out of date anyway."""

    def append(self, name: str, data: bytes) -> int:
        """Return the new size."""

    def names(self, folder: str) -> list[str]:
        """The full names directly under `folder`, sorted."""

    def delete(self, name: str) -> None: ...

    def watch(self, folders: Collection[str], notify: BlobListener) -> AbstractContextManager[None]:
        """Have `notify` called, from any thread, when any process changes a blob in a folder."""


class StoreConflict(Protocol):
    """Versions of the store that git could not merge."""

    key: str | None  # It identifies the conflict for as long as git stops at it.
    next_step: str
    ours_keep_ids: bool
    has_marked_tasks: bool
    mergeable: list[str]  # The names of files.
    by_hand: list[str]
    highest_id: int

    def versions(self, read: ArchiveReader) -> list[dict[str, Task]]:
        """The base, this clone's side and the other side. `gone` marks an archived task."""

    def with_journal_fields(self, task: Task, known: Task, now: int) -> Task:
        """A task from a file, with those fields of `known` that no file can hold."""

    def reserve_ids(self, highest: int) -> None:
        """Keep the ids of both sides, and those up to this one, from being used again."""


class Backend(Protocol):
    """One thread at a time calls `poll`, `recheck`, `commit` and `new_ids`; any calls the rest."""

    @property
    def location(self) -> str:
        """Where the store is, without any secret."""

    @property
    def project(self) -> str | None:
        """The folder of the project that holds the store, if it lives in one."""

    @property
    def traits(self) -> Traits: ...

    @property
    def journal_state(self) -> JournalState: ...

    @property
    def blobs(self) -> BlobStore: ...

    @property
    def read_only(self) -> bool: ...

    @property
    def missing(self) -> Problem | None:
        """This is set while the storage is gone. Memory then stays as it was last read."""

    @property
    def wiped(self) -> Problem | None:
        """This is set while tasks that a wipe took have yet to be restored."""

    @property
    def unrecorded(self) -> bool:
        """Whether changes have been seen that a locked `poll` would enter in the journal."""

    @property
    def rescan_due(self) -> bool:
        """Whether a `poll` would search the storage, which is better done before locking."""

    @property
    def poll_seconds(self) -> float:
        """Seconds that a watcher may trust its wake-ups before it polls anyway."""

    def now(self) -> int: ...

    def file_of(self, task_id: str) -> str | None: ...

    def problems(self) -> list[Problem]:
        """The problems of the storage itself, and not of its tasks."""

    def verify(self) -> None:
        """Search all of the history for damage, which `problems` then reports. This is slow."""

    def conflict(self, marked: Collection[str]) -> StoreConflict | None:
        """Ask git, given the ids of the tasks whose files hold conflict markers."""

    def dismiss_problems(self) -> None: ...

    def recreate(self) -> None:
        """Make storage that is `missing` and restorable again, with no task in it."""

    def lock(self, actor: str, timeout: float) -> AbstractContextManager[None]:
        """Exclude other writers. What is committed inside is durable once the block ends."""

    def lock_holder(self) -> LockHolder | None: ...

    def may_be_mid_commit(self) -> bool:
        """Whether a writer may have changed tasks before appending its entry. This is quick."""

    def poll(self, *, locked: bool = False, thorough: bool = False) -> Changes:
        """What changed since the last call, as a consistent whole."""

    def recheck(self, ids: Collection[str], *, locked: bool = False) -> Changes:
        """Like `poll`, but sure to notice any change to these tasks."""

    def new_ids(self) -> Iterator[str]:
        """Ids that no task has ever had."""

    def commit(self, commits: Sequence[Commit], read_set: Collection[str]) -> None:
        """Under the lock, store all of these or none. Raises `Outdated` if `read_set` is.

        No two of them change the same task.
        """

    def segments(self) -> Sequence[Segment]:
        """The history that is kept, oldest first."""

    def inherit(self, exports: Iterable[SegmentExport], start: Checkpoint) -> None:
        """Under the lock, with no task stored: make these the history, and go on from `start`."""

    def watch(self, wake: Callable[[], None]) -> AbstractContextManager[None]:
        """Have `wake` called, from any thread, whenever `poll` may have news."""

    def close(self) -> None: ...
