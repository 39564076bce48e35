"""What operations return. On the wire, a field at its default is left out."""

from typing import Any, Literal

from msgspec import Struct

from graphstore.task import Look, Note, PlanFields, Request, State, Status, Work

Ids = tuple[str, ...]


class Result(Struct, frozen=True, omit_defaults=True):
    """Encode one with `msgspec.json.encode` or `msgspec.to_builtins`."""


class TaskView(PlanFields, frozen=True):
    """A task with everything that follows from the graph. Times are epoch milliseconds."""

    id: str
    subject: str
    status: Status
    state: State
    owner: str | None
    blocked_by: Ids
    waiting_on: Ids
    blocks: Ids
    version: int
    priority: int
    description: str | None = None
    clipped: bool = False  # long text was cut or left out: `get_task` has all of it
    children: Ids = ()
    inherited: Ids = ()  # the blockers of its ancestors, finished or not
    implied_blockers: Ids = ()  # the part of `blocked_by` that a plan's order only implies
    source: "TaskSource | None" = None  # in the detail of a task that is read from a plan
    why: str | None = None  # why it waits, where `waiting_on` does not tell
    notes: tuple[Note, ...] = ()
    result: str | None = None
    reason: str | None = None
    metadata: dict[str, Any] | None = None
    request: Request | None = None
    work: Work | None = None
    failure: str | None = None
    stuck: bool = False
    stale: bool = False
    gone: bool = False
    cleared: bool = False  # gone with the rest of a finished plan, which nothing has replaced yet
    archived: bool = False
    damage: str | None = None
    created_at: int | None = None
    updated_at: int | None = None
    started_at: int | None = None
    completed_at: int | None = None
    lease_expires_at: int | None = None
    claim: str | None = None
    inputs: "tuple[Input, ...]" = ()  # with a claim: what its blockers and children left
    ancestors: "tuple[Ancestor, ...]" = ()  # with a claim: the tasks that it is a part of
    notice: str | None = None

    @property
    def look(self) -> Look:
        if self.request:
            return self.request.kind
        return "stuck" if self.stuck else "stale" if self.stale else self.state


class EdgeOrigin(Result, frozen=True):
    """The line of a plan that states an edge, or else the rule that implies it."""

    line: int | None = None
    rule: str | None = None


class TaskSource(Result, frozen=True):
    """Where a plan has a task. The file is relative to the project, and `edges` is by blocker."""

    file: str
    line: int | None = None
    edges: dict[str, EdgeOrigin] = {}
    remarks: tuple[str, ...] = ()  # what was not read as it is written


class PlanRemark(Result, frozen=True):
    """Something to know about a plan that is shown in place. Unlike a problem, it is no damage."""

    kind: Literal["left_out", "age", "history"]
    message: str
    task_id: str | None = None


Remarks = tuple[PlanRemark, ...]


class Input(Result, frozen=True):
    id: str
    subject: str
    result: str


class Ancestor(Result, frozen=True):
    id: str
    subject: str
    description: str


class Problem(Result, frozen=True):
    kind: Literal[
        "damaged",
        "damaged_history",
        "unread",
        "unmerged",
        "conflict",
        "missing_blocker",
        "missing_parent",
        "cycle",
        "rewound",
        "interrupted",
        "missing",
        "wiped",
        "unreadable",
    ]
    task_id: str | None
    file: str | None
    message: str
    remedy: str
    related: Ids
    restorable: bool = False  # `restore latest` brings back what was lost


class Counts(Result, frozen=True):
    """Each task is counted once: under the kind of its request, or else under its state.

    `stuck` is a part of `blocked`, and `stale` of `in_progress`. `pending` goes by status.
    `cleared` tasks are not in `total`, which is 0 while there are any.
    """

    total: int
    pending: int
    ready: int
    blocked: int
    held: int
    in_progress: int
    completed: int
    failed: int
    aborted: int
    abandoned: int
    invalid: int
    stuck: int
    stale: int
    edges: int
    cycles: int
    questions: int
    reviews: int
    permissions: int
    cleared: int = 0


class Tasks(Result, frozen=True):
    tasks: list[TaskView]


class TaskPage(Result, frozen=True):
    tasks: list[TaskView]
    total: int
    next_cursor: str | None
    problems: list[Problem]
    remarks: Remarks = ()


class Offer(Result, frozen=True):
    """The claimed task, or the reason that there is none."""

    task: TaskView | None
    reason: Literal["waiting", "stuck", "finished"] | None


class Completion(Result, frozen=True):
    task: TaskView
    unblocked: list[TaskView]


class Completions(Result, frozen=True):
    tasks: list[TaskView]
    unblocked: list[TaskView]


class Reopening(Result, frozen=True):
    """`started` are the tasks that have already built on this one."""

    task: TaskView
    started: list[TaskView]


class Wait(Result, frozen=True):
    kind: Literal[
        # Why a task waits
        "blocker",
        "inherited",
        "child",
        "hold",
        "request",
        "merge",
        "rewound",
        "assigned",
        # What stands at the end of a chain of waits
        "ready",
        "in_progress",
        "failed",
        "aborted",
        "abandoned",
        "invalid",
        "missing",
        "circular",
    ]
    task_id: str
    message: str


class Explanation(Result, frozen=True):
    task: TaskView
    waits: list[Wait]
    root_causes: list[Wait]
    upstream: list[str]
    downstream: list[str]
    frees: list[str]


class Bottleneck(Result, frozen=True):
    id: str
    subject: str
    holds_up: int


class Forecast(Result, frozen=True):
    """`seconds` is for the work that agents can finish by themselves.

    It is null if only other work is left, and until a claimed task has been completed.
    """

    agents: int
    seconds: float | None
    typical_seconds: float | None
    samples: int
    left_out: int = 0  # tasks that are failed, held, damaged or circular, or wait for one that is
    overdue: int = 0  # running tasks that have already taken longer than is typical


class Plan(Result, frozen=True):
    """The unfinished work. `unplannable` tasks are on a cycle or wait for one."""

    order: list[str]
    waves: list[list[str]]
    critical_path: list[str]
    bottlenecks: list[Bottleneck]
    unplannable: list[str]
    forecast: Forecast


class Change(Struct, frozen=True, gc=False, omit_defaults=True):
    """The fields that changed. No `before` is a new task; no `after` is a removed one.

    Of a list or mapping named in `partial`, `before` has only the items that went and `after`
    only those that came. `partial` gives the indexes that each of the two had in the whole.
    """

    id: str
    subject: str
    before: dict[str, Any] | None
    after: dict[str, Any] | None
    partial: dict[str, tuple[list[int], list[int]]] | None = None


class Event(Result, frozen=True):
    """One commit. Another program's change has the operation `outside`."""

    position: int
    time: int
    actor: str
    operation: str
    changes: list[Change]
    waited_ms: float | None = None
    forced: bool = False
    undoes: tuple[int, ...] = ()


class History(Result, frozen=True):
    """Events, oldest first. History reaches from `begins` to `position`."""

    changes: list[Event]
    begins: int
    position: int
    more: bool


class Undo(Result, frozen=True):
    """A long reply is `clipped`: `changes` has some of the `total` changes, with long text cut,
    and the events have none. `get_history` has all of both.
    """

    changes: list[Change]
    undone: list[Event]
    total: int = 0
    clipped: bool = False


class GraphView(Result, frozen=True):
    """Every task, without its long text. `gone` tasks were completed, then removed."""

    position: int
    tasks: list[TaskView]
    gone: list[TaskView]
    counts: Counts
    problems: list[Problem]
    remarks: Remarks = ()


class Summary(Result, frozen=True):
    layout: str
    position: int
    counts: Counts
    problems: list[Problem]
    working: list[str]
    updated_at: int | None
    remarks: Remarks = ()


class Vitals(Result, frozen=True):
    """What a monitor reads. `unreadable` means that these are the last figures to be had."""

    counts: Counts
    oldest_claim_at: int | None
    critical_path: int
    oldest_request_at: int | None = None
    unreadable: bool = False


class Update(Result, frozen=True):
    """What changed since a follower last looked. A task in `gone` is in `removed` too."""

    position: int
    tasks: list[TaskView]
    removed: list[str]
    gone: list[TaskView]
    counts: Counts
    problems: list[Problem]
    events: list[Event]
    remarks: Remarks = ()


class RecoveryPoint(Result, frozen=True):
    name: str
    time: int
    position: int
    tasks: int
    reason: str


class RecoveryPoints(Result, frozen=True):
    snapshots: list[RecoveryPoint]


class Restoration(Result, frozen=True):
    restored: RecoveryPoint
    added: list[str]
    changed: list[str]
    removed: list[str]
    renumbered: dict[str, str] = {}  # tasks that had taken the id of one that came back


class Diagnosis(Result, frozen=True):
    """What was repaired, and the problems that remain."""

    fixed: list[str]
    problems: list[Problem]
    remarks: Remarks = ()


class LockHolder(Result, frozen=True):
    seconds: float
    who: str | None


class Fault(Result, frozen=True):
    """A lock timeout or a storage error, from any process."""

    time: int
    actor: str
    operation: str
    code: str
    message: str


class EngineHealth(Result, frozen=True):
    """This process's own timings and count of reads, and who holds the lock now."""

    load_seconds: float
    write_seconds: float | None
    reads: int
    lock_holder: LockHolder | None
