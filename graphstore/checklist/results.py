"""What the checklist's methods return."""

from typing import Literal

from graphstore.results import Result, TaskView

Destination = Literal["graph", "checklist"]
Outcome = Literal["claimed", "completed", "taken", "refused"]


class Item(Result, frozen=True):
    """A line of the checklist. A pulled one has a `task_id`, and its `task` if that exists."""

    line: int
    mark: str
    subject: str
    task_id: str | None = None
    task: TaskView | None = None

    def synced(self, outcome: Outcome, message: str | None = None) -> "Synced":
        return Synced(self.task_id or "", self.subject, outcome, message)


class Overview(Result, frozen=True):
    """`tasks` are the store's ready and running tasks that are not on the checklist."""

    file: str
    items: list[Item]
    tasks: list[TaskView]
    total: int


class Pull(Result, frozen=True):
    file: str
    added: list[TaskView]
    listed: int  # tasks that were on the checklist already, and can still be worked on


class Synced(Result, frozen=True):
    task_id: str
    subject: str
    outcome: Outcome
    message: str | None = None


class Sync(Result, frozen=True):
    file: str
    items: list[Synced]
    unblocked: list[TaskView]


class Routing(Result, frozen=True):
    to: Destination
    why: str
    steps: list[str]
    tasks: list[TaskView]
    dry_run: bool
