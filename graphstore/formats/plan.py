"""What a reader makes of a file before it meets a store, and what a writer is given."""

import copy
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Literal, NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace

from graphstore import limits
from graphstore.display.text import cut
from graphstore.errors import TaskError
from graphstore.graph.dependencies import Edge
from graphstore.results import EdgeOrigin
from graphstore.results.exchange import About, HistorySummary, Outcome, Remark
from graphstore.task import State, Task
from graphstore.task_versions import with_ids

EDGES = 10 * limits.TASKS


class Malformed(Exception):
    """The cause is a sentence. `where` is a line number, or words for a place that has none."""

    def __init__(self, cause: str, where: int | str | None = None, **details: object) -> None:
        super().__init__(cause)
        self.cause = cause
        self.where = where
        self.details = details

    def refusal(self, name: str) -> TaskError:
        details = {"line": self.where} if isinstance(self.where, int) else {}
        where = f", line {self.where}" if details else f", {self.where}" if self.where else ""
        return TaskError(
            "invalid_arguments", f"{name}{where}: {self.cause}", **details | self.details
        )


class HistoryExport(Struct):
    """Every part is gzipped. The segments are oldest first, and the blobs are by name."""

    segments: list[bytes] = field(name="chapters")
    blobs: dict[str, bytes] = field(name="shelf")


class ExportData(NamedTuple):
    """The tasks are in id order. Unless it `has_broken_links`, every link is to one of them."""

    tasks: list[Task]
    states: Mapping[str, State]
    layout: str
    has_broken_links: bool = False
    archived: Sequence[Task] = ()
    highest_id: int = 0  # the highest that the store has ever used
    history: HistoryExport | None = None


class ParsedPlan:
    """Rows are tasks that still have their source's ids, which here are called keys."""

    def __init__(self) -> None:
        self.rows: dict[str, Task] = {}
        self.edges: dict[Edge, str | None] = {}  # each with how it was reinterpreted, if it was
        self.edge_origins: dict[Edge, EdgeOrigin] = {}
        self.lines: dict[str, int] = {}
        self.line_of: Callable[[object], int | None] = _no_line
        self.files: dict[str, str] = {}  # each row's file, in a plan of several
        self.remarks: list[Remark] = []
        self.skipped: set[str] = set()
        # A row whose own file cannot be read has not left the plan, and is still waited for.
        self.unreadable: set[str] = set()
        self._duplicates: dict[str, list[str]] = {}  # the keys given to later rows with one id
        self.keys_by_subject: dict[str, list[str]] = defaultdict(list)  # keys made up, by subject
        # A field or a key of the metadata that is not named here is never deleted by an import.
        self.carries: Collection[str] = ()
        self.metadata_keys: Collection[str] = ()  # the keys that the format has room for
        # Only our own exports set the rest.
        self.fidelity: Literal["foreign", "ids", "exact"] = "foreign"
        self.layout: str | None = None
        self.archived: list[Task] = []
        self.highest_id = 0
        self.history: HistoryExport | None = None
        self.history_summary: HistorySummary | None = None
        self.has_broken_links = False  # its store had cycles or missing tasks, as will a copy
        self._rows_skipped = 0
        self._characters = 0

    @contextmanager
    def locating(self, line_of: Callable[[object], int | None]) -> Iterator[None]:
        """Let a reader ask where an object of its JSON source starts. The source is not kept."""
        self.line_of = line_of
        try:
            yield
        finally:
            self.line_of = _no_line

    def add(self, task: Task, line: int | None = None) -> str:
        """Return the row's key, which is not its id if an earlier row had that."""
        self._check_limits(task)
        if not task.subject.strip():
            return self.skip(task.id, "It has no subject.", line, task)
        key = self._duplicate_key(task.id, line) if task.id in self.rows else task.id
        if line:
            self.lines[key] = line
        for blocker in task.blocked_by:
            self.link(blocker, key)
        for dependant in task.blocks:
            self.link(key, dependant)
        self.rows[key] = self._fitted(replace(task, id=key, blocked_by=(), blocks=()))
        return key

    def skip(self, key: str, reason: str, line: int | None = None, task: Task | None = None) -> str:
        """Leave a row out. Given its `task`, its links are accounted for too."""
        self._rows_skipped += 1
        self._check_limits(Task(key, ""))
        self.skipped.add(key)
        self.remarks.append(Remark("row", "skipped", key, reason, line))
        for other in (*task.blocked_by, *task.blocks) if task else ():
            self.remark("edge", "skipped", key, f"Its link to {other} went with the row.", line)
        if task and task.parent:
            self.remark("parent", "skipped", key, "Its parent link went with the row.", line)
        return key

    def name_for(self, subject: str) -> str:
        """A key for a row that has no id. Unlike its line, its subject outlasts other edits."""
        name = subject[:200] or "(empty)"
        keys = self.keys_by_subject[name]
        keys.append(f"{name} #{len(keys) + 1}" if keys else name)
        return keys[-1]

    def copy(self, keys: Mapping[str, str]) -> "ParsedPlan":
        """A plan to add remarks to, in which some rows have other keys."""

        def new(key: str) -> str:
            return keys.get(key, key)

        plan = copy.copy(self)
        plan.skipped = set(map(new, self.skipped))
        plan.remarks = [replace(remark, row=new(remark.row)) for remark in self.remarks]
        if keys:
            plan.rows = {new(key): with_ids(task, keys) for key, task in self.rows.items()}
            plan.edges = {(new(a), new(b)): how for (a, b), how in self.edges.items()}
            plan.edge_origins = {(new(a), new(b)): at for (a, b), at in self.edge_origins.items()}
            plan.lines = {new(key): line for key, line in self.lines.items()}
            plan.files = {new(key): file for key, file in self.files.items()}
        return plan

    def link(
        self,
        blocker: str,
        dependant: str,
        reinterpreted: str | None = None,
        *,
        line: int | None = None,
    ) -> None:
        """Add an edge that the text states. With no `line`, the dependant's own row states it."""
        edge = blocker, dependant
        self.edges.setdefault(edge, reinterpreted)
        if line:
            self.edge_origins[edge] = EdgeOrigin(line)
        elif self.is_implied(edge):
            del self.edge_origins[edge]
        if len(self.edges) > EDGES:
            raise too_many_edges()

    def imply(self, blocker: str, dependant: str, rule: str) -> None:
        """Add an edge that follows from how the plan's tool works, unless the text states it."""
        if (blocker, dependant) not in self.edges:
            self.link(blocker, dependant)
            self.edge_origins[blocker, dependant] = EdgeOrigin(rule=rule)

    def is_implied(self, edge: Edge) -> bool:
        return edge in self.edge_origins and self.edge_origins[edge].rule is not None

    def link_targets(self) -> set[str]:
        """The keys that rows wait for or are children of. Some may name no row."""
        parents = {row.parent for row in self.rows.values() if row.parent}
        return parents | {blocker for blocker, _ in self.edges}

    def remark(
        self, about: About, outcome: Outcome, key: str, reason: str, line: int | None = None
    ) -> None:
        self.remarks.append(Remark(about, outcome, key, reason, line or self.lines.get(key)))

    def reinterpret(self, key: str, reason: str, line: int | None = None) -> None:
        self.remark("row", "reinterpreted", key, reason, line)

    def leave_out(self, fields: Iterable[str]) -> None:
        """Report fields of the plan itself, which belong to no row."""
        reason = "It is about the whole plan, so no task has it."
        self.remarks += [Remark("field", "skipped", name[:60], reason) for name in fields]

    def keep_completed(self) -> None:
        for key in [key for key, task in self.rows.items() if task.status != "completed"]:
            self.skip(key, "It is not completed.", self.lines.get(key), self.rows.pop(key))

    def link_duplicates(self) -> None:
        """Waiting for all rows of one id is safe, and does not depend on which came first."""
        for blocker, dependant in list(self.edges) if self._duplicates else ():
            if self.is_implied((blocker, dependant)):
                continue  # An order names a row, and not an id.
            for other in self._duplicates.get(blocker, ()):
                if other != dependant:
                    reason = f"Several rows have the id {blocker}; it waits for all."
                    self.link(other, dependant, reason)

    def _duplicate_key(self, key: str, line: int | None) -> str:
        others = self._duplicates.setdefault(key, [])
        other = f"{key}#{len(others) + 2}"
        while other in self.rows:
            other += "#"
        others.append(other)
        self.reinterpret(other, f"Another row has the id {key}. Both are kept.", line)
        return other

    def _check_limits(self, task: Task) -> None:
        """A short file can describe a vast plan, so the limits are checked as it grows."""
        shared = [task.phase, *(task.metadata or {}).keys(), *(task.metadata or {}).values()]
        self._characters += len(task.subject) + len(task.description)
        self._characters += sum(len(text) for text in shared if isinstance(text, str))
        if len(self.rows) + self._rows_skipped > limits.TASKS:
            raise too_many_rows()
        if self._characters > limits.IMPORT_BYTES:
            raise Malformed("Its tasks add up to more than the limit of 256 MiB. Split it.")

    def _fitted(self, task: Task) -> Task:
        length = limits.SUBJECT_LENGTH
        if len(task.subject) > length:
            self.reinterpret(task.id, "Its subject is too long, so the description has all of it.")
            description = f"{task.subject}\n\n{task.description}".strip()
            task = replace(task, subject=cut(task.subject, length), description=description)
        if not 0 <= task.priority <= 1000:
            self.reinterpret(task.id, f"Its priority, {task.priority}, is not within 0 to 1,000.")
            task = replace(task, priority=min(max(task.priority, 0), 1000))
        return task


def _no_line(value: object) -> None:
    return None


def too_many_edges(line: int | None = None) -> Malformed:
    return Malformed(f"It has more than {EDGES:,} edges. Split it.", line)


def too_many_rows() -> Malformed:
    return Malformed(f"It has more than {limits.TASKS:,} tasks, which is the limit. Split it.")
