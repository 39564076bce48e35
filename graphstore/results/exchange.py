"""What importing and exporting return."""

from typing import Literal

from msgspec import field

from graphstore.results import Counts, Result, TaskView

ImportFormat = Literal[
    "json", "markdown", "csv", "swarm", "beads", "taskmaster", "taskwarrior", "todos", "store",
    "backlog", "cursor", "ralph", "spec-kit", "kiro", "openspec", "superpowers",
]  # fmt: skip
ExportFormat = Literal["json", "markdown", "csv", "mermaid", "dot", "swarm"]

# The edges to add to the stated ones: those that the plan's tool implies, none, or a new order.
Order = Literal["implied", "stated", "heading", "line"]

About = Literal["row", "edge", "parent", "field"]
Outcome = Literal["reinterpreted", "skipped", "conflict", "left"]


class Remark(Result, frozen=True, gc=False):
    """Something that did not go in as written. `row` is its id in the source, or a field's name."""

    about: About
    outcome: Outcome
    row: str
    reason: str
    line: int | None = None


class Rows(Result, frozen=True):
    """`total` is the sum of the next five. Any of those may also be `reinterpreted`."""

    total: int
    added: int
    updated: int
    unchanged: int
    conflicts: int
    skipped: int
    reinterpreted: int


class LinkCounts(Result, frozen=True):
    """`total` is `kept` + `skipped`. The `reinterpreted` and the `implied` are among the kept."""

    total: int
    kept: int
    skipped: int
    reinterpreted: int
    implied: int = 0


class HistorySummary(Result, frozen=True):
    """What comes with a whole store. Its history ends at `position`."""

    position: int
    events: int
    recovery_points: int
    run_logs: int


class Source(Result, frozen=True):
    """A plan that has been imported. `present` of its `tasks` are still in the store.

    A plan that is known only from its tasks, as in a clone, has no format and the time 0.
    """

    name: str
    format: ImportFormat | None
    imports: int
    time: int
    actor: str
    position: int
    tasks: int
    present: int
    completed: int
    id: str  # what `same_as` takes
    place: str | None


class LeftTask(Result, frozen=True, gc=False):
    """A task whose row is no longer in the source. It stays unless it is matched or dropped."""

    task_id: str
    subject: str
    finished: bool
    reported_before: bool
    suggestion: str | None  # the new row that may be its rewording


class NewRow(Result, frozen=True, gc=False):
    row: str
    subject: str
    line: int | None


class UpdatedTask(Result, frozen=True):
    """A task that was here before the import, with a phrase for each change to it."""

    task_id: str
    subject: str
    changes: list[str]


class ImportReport(Result, frozen=True):
    source: str
    format: ImportFormat
    dry_run: bool
    rows: Rows
    edges: LinkCounts
    parents: LinkCounts
    remarks: list[Remark]
    ids: dict[str, str]  # task ids by source id
    preview: list[TaskView]  # the first tasks that were added or updated
    counts: Counts  # the whole store's counts, after the import
    archived: int = 0  # tasks that went straight into the archive, and are not among `rows`
    taken_for: str | None = None  # the former name of the plan that this continues
    inherited: HistorySummary | None = None
    left_behind: str | None = None  # why a whole store's history did not come with it
    plan: str | None = None  # the id of the plan that this continues, or has begun
    similar: tuple[Source, ...] = ()  # earlier plans that it may be a version of
    undecided: bool = False  # it is previewed as new, but an import needs `same_as` or `anew`
    left: tuple[LeftTask, ...] = ()
    new_rows: tuple[NewRow, ...] = ()  # what the tasks in `left` can be matched to
    dropped: tuple[str, ...] = ()  # task ids
    subjects: dict[str, str] = field(default_factory=dict)  # of the blockers in `preview`, by id
    updates: tuple[UpdatedTask, ...] = ()  # the first tasks that were connected or updated
    connected: tuple[str, ...] = ()  # the ids of earlier tasks whose missing blockers have arrived
    format_title: str = ""  # the format's name for people
    order: Order = "implied"
    orders: tuple[Order, ...] = ()  # those that are worth offering for this plan


class Difference(Result, frozen=True):
    """A row that the store does not hold as the source has it. With no `task_id`, it is absent."""

    row: str
    task_id: str | None
    fields: list[str]


class Verification(Result, frozen=True):
    checked: int
    differences: list[Difference]


class Sources(Result, frozen=True):
    sources: list[Source]


class Export(Result, frozen=True):
    """`omitted` says, in sentences, what these tasks have that the content does not."""

    format: ExportFormat
    file_name: str
    media_type: str
    tasks: int
    omitted: list[str]
    content: str
    unreadable: tuple[str, ...] = ()  # a sentence for each damaged task
