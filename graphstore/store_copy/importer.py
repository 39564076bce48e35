"""Putting an exported store into an empty one, with its ids, versions, archive and history."""

from msgspec.structs import replace

from graphstore import progress
from graphstore.formats.plan import HistoryExport, ParsedPlan
from graphstore.history import Checkpoint
from graphstore.plan_merge import cycles, fields, import_history, import_report, links, provenance
from graphstore.plan_merge.import_history import Origin
from graphstore.records import archive_index, recovery_points
from graphstore.results.exchange import ImportReport
from graphstore.store_copy import history_export
from graphstore.task import Task
from graphstore.task_versions import is_among
from graphstore.transaction import Transaction

_OUR_LAYOUTS = ("taskweb", "postgresql")


def can_copy(txn: Transaction, plan: ParsedPlan, origin: Origin) -> bool:
    any_style = not _converts(plan, origin)
    return plan.fidelity == "exact" and provenance.keeps_ids(txn, plan, any_style)


def why_history_stays(txn: Transaction, plan: ParsedPlan, *, copied: bool) -> str | None:
    """Old events name tasks by id, and hold keys that only their own layout is safe with."""
    if not plan.history:
        return None
    layouts = {plan.layout, txn.backend.traits.layout}
    if not history_export.is_unused(txn):
        return "This store has a history of its own. Move into a new store to keep the other."
    if not (copied and (len(layouts) == 1 or layouts.issubset(_OUR_LAYOUTS))):
        return "History does not pass to or from another program's layout."
    return "History comes only with every task." if plan.skipped else None


def skip_archive(txn: Transaction, plan: ParsedPlan) -> None:
    """Archived tasks name their neighbours by id, so they come along only with a copy."""
    known = archive_index.tasks(txn) if plan.archived else {}
    for task in (task for task in plan.archived if not is_among(task, known)):
        plan.skip(task.id, "It is archived, and only an empty store takes in an archive.")


class StoreCopy:
    """The constructor works out the tasks. Only `apply` touches the store."""

    def __init__(self, txn: Transaction, plan: ParsedPlan, origin: Origin) -> None:
        self._txn, self._plan, self._origin = txn, plan, origin
        self._unused = history_export.is_unused(txn)
        self._archived: list[Task] = []
        if plan.rows or self._unused:
            self._archived = [provenance.fit_extra(txn, plan, task) for task in plan.archived]
        else:
            skip_archive(txn, plan)
        self._left_behind = why_history_stays(txn, plan, copied=True)
        self.history = None if self._left_behind else plan.history
        converts = _converts(plan, origin)
        self._keeps_broken_links = plan.has_broken_links and not (
            converts or txn.backend.traits.strict
        )
        self._ids = {key: key for key in plan.rows}
        if self._keeps_broken_links:  # a link to a task that is missing is copied too
            self._ids |= {key: key for key in plan.link_targets()}
        rows = {}
        for key, row in links.linked_rows(plan, self._ids):
            row = replace(provenance.fit_extra(txn, plan, row), gone=row.gone and not converts)
            rows[key] = fields.admit(plan, key, row)
        self._cut = (
            {} if self._keeps_broken_links else cycles.links_to_cut(txn.graph, rows, self._ids)
        )
        self._rows = {key: links.without_links(row, self._cut) for key, row in rows.items()}
        self._tasks = dict(self._rows)
        for link, reason in self._cut.items():
            self._tasks[link.task] = links.with_note(self._tasks[link.task], reason)

    def apply(self, *, dry_run: bool) -> ImportReport:
        txn, plan, tasks = self._txn, self._plan, self._tasks
        position = 0 if dry_run else self._adopt_history()
        if tasks:
            progress.announce("Checking" if dry_run else f"Writing {len(tasks):,} tasks")
            txn.trust_links, txn.highest_id = self._keeps_broken_links, plan.highest_id
            txn.stage(tasks)
        plan_id = None
        if not dry_run:
            archive_index.keep(txn, self._archived)
            plan_id = self._finish(position)
        applied = import_report.Applied(self._ids, tasks, len(tasks), {}, self._cut)
        return replace(
            import_report.report(txn, plan, self._origin, applied, dry_run),
            archived=len(self._archived),
            inherited=plan.history_summary if self.history else None,
            left_behind=self._left_behind,
            plan=plan_id,
        )

    def _adopt_history(self) -> int:
        """Return the position that the store will be at before the tasks are committed."""
        txn, plan = self._txn, self._plan
        position = txn.backend.journal_state.position
        if self.history and plan.history_summary:
            position = plan.history_summary.position + 1
            start = Checkpoint(position, highest_id=plan.highest_id)
            history_export.adopt(txn, self.history, start)
        elif self._unused and not (self._tasks or position):
            # There will be no commit to say which ids are used.
            history_export.adopt(txn, HistoryExport([], {}), Checkpoint(highest_id=plan.highest_id))
        return position

    def _finish(self, position: int) -> str | None:
        """Return the id of the plan under which a later import finds these tasks."""
        txn = self._txn
        if self._tasks:
            if not self.history:  # with history, the source's own recovery points have come in
                recovery_points.take(txn, "import")
            record = import_history.new_record(txn, self._origin, position + 1, self._rows)
            import_history.keep(txn, record)
            return str(record.plan)
        if self.history:
            # No commit will follow the gap, so close it: the copy would pass for one cut short.
            end = Checkpoint(position - 1, highest_id=self._plan.highest_id)
            history_export.adopt_history(txn, self.history, end)
        return None


def _converts(plan: ParsedPlan, origin: Origin) -> bool:
    """Whether the source is another program's folder, which is tidied as it is copied."""
    return origin.format != "json" and plan.layout not in _OUR_LAYOUTS
