"""What a run tells its caller, as it goes and at the end."""

from msgspec import Struct

from graphstore.records.attempts import Attempt
from graphstore.results import TaskView
from graphstore.task import RequestKind


class Line(Struct, frozen=True, omit_defaults=True):
    id: str
    subject: str
    why: str | None = None
    kept: str | None = None  # the worktree that holds its unmerged work, or its patch
    request: RequestKind | None = None  # what it needs from a person
    resumes: bool = False  # it was interrupted, so the next run takes it up again


class Preview(Struct, frozen=True):
    waves: list[list[Line]]
    not_started: list[Line]
    copies: int  # tasks that later rounds of a pipeline would add
    waiting: list[Line]  # for a person
    review: bool  # each wave's work would wait for approval, so one run does only the first


class Report(Struct, frozen=True):
    """`completed` is this runner's own work. The rest is the chosen work that is unfinished."""

    completed: list[Line]
    waiting: list[Line]  # for a person
    failed: list[Line]
    aborted: list[Line]
    elsewhere: list[Line]  # in someone else's hands
    not_started: list[Line]
    seconds: float
    interrupted: bool
    branch: str | None
    error: str | None  # what cut the run short

    @property
    def ok(self) -> bool:
        left = self.waiting or self.failed or self.aborted or self.elsewhere or self.not_started
        return not (left or self.error)


class RunObserver:
    """Override what you want to hear of. Calls come from several threads."""

    def started(self, task: TaskView, attempt: int) -> None: ...

    def printed(self, task: TaskView, text: str) -> None: ...

    def ended(self, task: TaskView, attempt: Attempt) -> None: ...

    def progressed(self, unfinished: int, awaited: list[TaskView]) -> None:
        """How many chosen tasks are left, and which of them others are working on."""

    def remarked(self, message: str) -> None: ...
