"""From a parsed plan to a store's tasks, by the rules that an import of it would follow."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from operator import attrgetter
from typing import Any

from msgspec.structs import replace

from graphstore.formats.plan import ParsedPlan
from graphstore.graph.dependencies import Links
from graphstore.plan_merge import cycles, fields, links
from graphstore.results import EdgeOrigin, PlanRemark, TaskSource
from graphstore.task import Task, same

MOST_REMARKS = 100

_links = attrgetter("id", "blocked_by", "implied_blockers", "parent")


class PlanReading:
    """One good reading of a plan. `ids` has each row's id by its key."""

    def __init__(
        self, plan: ParsedPlan, file: str, ids: Mapping[str, str], former: "PlanReading | None"
    ) -> None:
        self._plan, self._file = plan, file
        self._keys = {task_id: key for key, task_id in ids.items()}
        self._ids = ids
        rows = links.linked_rows(plan, ids)
        self.tasks = {row.id: fields.admit(plan, key, row) for key, row in rows}
        self._shape = list(map(_links, self.tasks.values()))
        # Most saves only tick a box, and looking for cycles is the slowest step here.
        self._cut: dict[links.TaskLink, str] = (
            former._cut
            if former and former._shape == self._shape
            else cycles.links_to_cut(Links(), self.tasks, self._keys)
        )
        for link, reason in self._cut.items():
            task = self.tasks[link.task]
            self.tasks[link.task] = cycles.cut_link(task, link, reason)
            if link.target not in task.implied_blockers:
                plan.remark(link.kind, "skipped", self._keys[link.task], reason)

    def files(self) -> dict[str, str]:
        files = self._plan.files
        return {task_id: files.get(key, self._file) for task_id, key in self._keys.items()}

    def source_of(self, task_id: str) -> TaskSource | None:
        if (key := self._keys.get(task_id)) is None:
            return None
        plan = self._plan
        own_line = EdgeOrigin(plan.lines.get(key))
        edges = {
            blocker: plan.edge_origins.get((self._keys[blocker], key), own_line)
            for blocker in self.tasks[task_id].blocked_by
        }
        remarks = tuple(self._remarks_by_row.get(key, ()))
        return TaskSource(plan.files.get(key, self._file), own_line.line, edges, remarks)

    @cached_property
    def remarks(self) -> list[PlanRemark]:
        """These name what was skipped. Any other remark is shown only with its own task."""
        found = []
        # The plan's own fields are no loss here, where the file stays the plan.
        skipped = (r for r in self._plan.remarks if r.outcome == "skipped" and r.about != "field")
        for remark in skipped:
            file, task_id = self._plan.files.get(remark.row, self._file), self._ids.get(remark.row)
            where = file + (f", line {remark.line}" if remark.line else "")
            where += f", task {task_id}" if task_id else ""
            found.append(PlanRemark("left_out", f"{where}: {remark.reason}", task_id))
        found = list(dict.fromkeys(found))
        if (more := len(found) - MOST_REMARKS) > 0:
            found[MOST_REMARKS:] = [PlanRemark("left_out", f"There are {more:,} more like these.")]
        return found

    @cached_property
    def _remarks_by_row(self) -> dict[str, list[str]]:
        by_row = defaultdict(list)
        for remark in self._plan.remarks:
            by_row[remark.row].append(remark.reason)
        return by_row


def changes(
    known: Mapping[str, Task], rows: Mapping[str, Task], saved_at: int, *, first: bool
) -> dict[str, Task | None]:
    """The tasks that differ from those `known`. The time of the save stands in for their own."""
    changed: dict[str, Task | None] = {i: None for i in known if i not in rows}
    for task_id, row in rows.items():
        old = known.get(task_id)
        if old is None:
            # Of a plan that is read for the first time, nobody knows when anything happened.
            times = {} if first else _times(row, saved_at, row.created_at or saved_at)
            changed[task_id] = replace(
                row, version=1, noticed_at=_changed_at(row, saved_at), **times
            )
        elif not same(old, task := _as_version_of(old, row)):
            if row.status != old.status:
                started = old.started_at if row.status != "pending" else None
                task = replace(task, **_times(row, saved_at, task.created_at, started))
            noticed = max(saved_at, old.noticed_at or 0)
            changed[task_id] = replace(task, version=old.version + 1, noticed_at=noticed)
    return changed


def _changed_at(row: Task, saved_at: int) -> int | None:
    return None if row.updated_at else saved_at


def _as_version_of(old: Task, row: Task) -> Task:
    return replace(
        row,
        version=old.version,
        noticed_at=old.noticed_at,
        created_at=row.created_at or old.created_at,
        started_at=row.started_at or old.started_at,
        completed_at=row.completed_at or old.completed_at,
    )


def _times(
    row: Task, saved_at: int, created: int | None, started: int | None = None
) -> dict[str, Any]:
    return {
        "created_at": created,
        "started_at": row.started_at or (saved_at if row.status == "in_progress" else started),
        "completed_at": row.completed_at or (saved_at if row.status == "completed" else None),
    }
