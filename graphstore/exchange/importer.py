"""The one path that every plan takes into a store."""

from collections.abc import Iterator

from msgspec.structs import replace

from graphstore.exchange import cycles, history_export, import_history, merge, progress
from graphstore.exchange.cycles import TaskLink
from graphstore.exchange.reports import Difference, Outcome, Verification
from graphstore.exchange.translation import Translation, note
from graphstore.history import Checkpoint
from graphstore.operations import archive_index, editing
from graphstore.operations.recovery import safeguard
from graphstore.task import Task, id_order, same
from graphstore.transaction import without

CYCLE = {
    "edge": "Waiting for {} would close a cycle.",
    "parent": "Being a child of {} would close a cycle.",
}


class Import:
    """Works out every change when it is made. Only `apply` touches the store."""

    def __init__(self, source: Translation, force: bool = False) -> None:
        self.source = source
        self.cut: set[TaskLink] = set()
        self.changed: dict[str, Task] = {}  # by key, like the next three
        self.verdicts: dict[str, tuple[Outcome, str]] = {}
        self._drafts: dict[str, Task] = {}
        self._bases: dict[str, Task] = {}  # what the next import will compare the source with
        self.plan_id = source.imported.id if source.imported else None
        self._txn, self._force = source.txn, force
        self._keys = {task_id: key for key, task_id in source.ids.items()}
        for key in progress.track("Merging", source.wanted):
            self._draft(key)
        if not source.verbatim:
            self._drop_bad_links()
        for key, draft in self._drafts.items():
            self._decide(key, draft)

    def apply(self, *, dry_run: bool) -> None:
        txn, source = self._txn, self.source
        if source.history:
            history_export.require_administrator(txn)
        position = (
            txn.backend.journal_state.position if dry_run else self._adopt_history_and_archive()
        )
        commits = bool(self.changed or source.dropped)
        if commits:
            progress.announce("Checking" if dry_run else f"Writing {len(self.changed):,} tasks")
            self._write()
        if dry_run:
            return
        if commits and not source.history:  # a move's own recovery points have just come in
            safeguard(txn, "import")
        if commits or source.imported:
            self._remember(position + commits, commits)

    def verify(self) -> Verification:
        source, found = self.source, []
        for key, row in source.wanted.items():
            if key in source.new or (here := source.here(key)) is None:
                found.append(Difference(key, None, []))
            elif fields := merge.differences(self._uncut(row), here, source.plan.carries):
                found.append(Difference(key, here.id, fields))
        return Verification(len(source.wanted), found)

    def exists(self, link: TaskLink) -> bool:
        graph = self._txn.graph
        index = graph.dependants if link.kind == "edge" else graph.children
        return link.task in index.get(link.target, ())

    def _write(self) -> None:
        txn, source = self._txn, self.source
        txn.verbatim = source.verbatim
        txn.highest_id = source.plan.highest_id if source.keeps_ids else 0
        # A task under a new id gets a new time of change, so that no row passes for its export.
        exact = source.new if source.plan.fidelity == "exact" and source.keeps_ids else ()
        txn.stage({task.id: task for key, task in self.changed.items() if key in exact})
        txn.put(*(task for key, task in self.changed.items() if key not in exact))
        for key in self.changed.keys() - source.new:
            task = self.changed[key]
            txn.unlink(task.id, set(txn.graph.declared.get(task.id, ())) - set(task.blocked_by))
        for task in source.dropped.values():
            editing.delete_task.handler(txn, task.id, force=self._force)

    def _adopt_history_and_archive(self) -> int:
        """Bring in what a store has besides tasks. Return the position that it will be at."""
        txn, source, plan = self._txn, self.source, self.source.plan
        position = txn.backend.journal_state.position
        if source.history and plan.inheritance:
            position = plan.inheritance.position + 1
            history_export.adopt(
                txn, source.history, Checkpoint(position, highest_id=plan.highest_id)
            )
        elif source.unused and source.keeps_ids and not (self.changed or position):
            # There will be no commit to say which ids are used.
            history_export.adopt(
                txn, history_export.HistoryExport([], {}), Checkpoint(highest_id=plan.highest_id)
            )
        if source.archived:
            archive_index.keep(txn, source.archived)
        if source.history and plan.inheritance and not self.changed:
            # No commit will follow the gap, so close it: the move would pass for one cut short.
            end = Checkpoint(plan.inheritance.position, highest_id=plan.highest_id)
            history_export.adopt_history(txn, source.history, end)
        return position

    def _draft(self, key: str) -> None:
        source, row = self.source, self.source.wanted[key]
        if key in source.new:
            self._drafts[key] = self._bases[key] = self._admit(key, row)
        elif (here := source.here(key)) is None:
            self.verdicts[key] = "skipped", f"Task {row.id} has been deleted or archived here."
        elif here.damage:
            self.verdicts[key] = "skipped", f"Task {row.id} cannot be read: {here.damage}"
        elif not here.gone:
            self._merge(key, row, here)

    def _admit(self, key: str, row: Task) -> Task:
        """Editing a JSON export is no way round a request or unmerged work."""
        pending = replace(row, status="pending", completed_at=None, gone=False)
        if row.completed and not row.gone and (why := merge.why_status_stays(pending)):
            self.source.plan.reinterpret(key, f"It {why}, so it is pending.")
            return pending
        return row

    def _merge(self, key: str, row: Task, here: Task) -> None:
        plan = self.source.plan
        if base := self._base(key, row):
            row = merge.fill(row, base, plan)
            draft, conflicts = merge.merge(base, row, here, self._force)
            if draft.completed and not here.completed:
                draft = replace(draft, completed_at=draft.completed_at or self._txn.now)
            self._drafts[key], self._bases[key] = draft, merge.copy(row, base, conflicts)
            cause = "changed both here and in the source"
        else:
            conflicts = merge.differences(row, here, plan.carries)
            cause = "differs, and it is not known which side changed"
            if not conflicts and plan.fidelity == "foreign":
                self._bases[key] = row
        if conflicts:
            if conflicts == ["status"]:
                cause = merge.why_status_stays(here) or cause
            names = " and ".join(conflicts).replace("_", " ")
            self.verdicts[key] = "conflict", f"Task {here.id} keeps its {names}: it {cause}."

    def _base(self, key: str, row: Task) -> Task | None:
        """The row as it was before it was edited, if that is known."""
        source = self.source
        earlier = None if key in source.unsettled else source.earlier.get(key)
        if source.plan.fidelity == "foreign":
            return earlier
        base = source.own.exported.get(key) if row.id == key else None
        if earlier and (earlier.updated_at == row.updated_at or not row.updated_at):
            base = earlier  # this very export has been imported before
        elif earlier and not base and (earlier.updated_at or 0) < (row.updated_at or 0):
            # The difference between two of our own exports was made here, not in the file.
            base = None if source.imported and source.imported.first.exported_here else earlier
        return base and self._within_file(base, row)

    def _within_file(self, base: Task, row: Task) -> Task:
        """An export leaves out links to tasks that are not in it, and that removes none."""

        def seen(target: str | None) -> bool:
            listed = self._keys.get(target or "") in self.source.plan.rows
            return listed or target in row.blocked_by or target == row.parent

        blockers = tuple(filter(seen, base.blocked_by))
        return replace(base, blocked_by=blockers, parent=base.parent if seen(base.parent) else None)

    def _drop_bad_links(self) -> None:
        graph, drafts = self._txn.graph, {task.id: task for task in self._drafts.values()}
        fresh = [
            link
            for task in drafts.values()
            for link in _links(task.id, task.blocked_by, task.parent)
            if task.id not in graph.tasks or not self.exists(link)
        ]
        new = {link: None for link in fresh if link.target in drafts or link.target in graph.tasks}
        for link in [link for link in fresh if link not in new]:
            self._drop(link)  # its target has been deleted or archived here
        if new:
            progress.announce("Looking for cycles")
            self.cut = set(cycles.untangle(self._old_links(drafts), list(new), self._source_order))
        for link in sorted(self.cut, key=self._source_order):
            self._drop(link, CYCLE[link.kind].format(self._keys[link.target]))

    def _old_links(self, drafts: dict[str, Task]) -> Iterator[TaskLink]:
        graph = self._txn.graph
        for task in graph.tasks.values():
            if draft := drafts.get(task.id):
                yield from filter(self.exists, _links(task.id, draft.blocked_by, draft.parent))
            else:
                yield from _links(task.id, graph.blockers.get(task.id, ()), task.parent)

    def _source_order(self, link: TaskLink) -> tuple[tuple[int, str], tuple[int, str], str]:
        """By the source's ids, so that the order of its rows decides nothing."""
        return id_order(self._keys[link.task]), id_order(self._keys[link.target]), link.kind

    def _drop(self, link: TaskLink, reason: str | None = None) -> None:
        key = self._keys[link.task]
        draft = self._drafts[key] = _without(self._drafts[key], link)
        if reason:
            self._bases[key] = _without(self._bases[key], link)  # so it is tried again next time
            if note(reason) not in draft.notes:
                self._drafts[key] = replace(draft, notes=(*draft.notes, note(reason)))

    def _uncut(self, row: Task) -> Task:
        for link in self.cut.intersection(_links(row.id, row.blocked_by, row.parent)):
            row = _without(row, link)
        return row

    def _decide(self, key: str, draft: Task) -> None:
        here = None if key in self.source.new else self.source.here(key)
        if same(draft, here):
            return
        if here and self._is_claimed(key, here):
            if not self._force:
                holder = here.owner or "an agent"
                self.verdicts[key] = (
                    "conflict",
                    f"{holder} holds task {here.id}. Wait, or force it.",
                )
                del self._bases[key]
                return
            self._txn.forced = True
        self.changed[key] = draft

    def _is_claimed(self, key: str, here: Task) -> bool:
        """Work that only the source said was under way is the source's to change."""
        earlier = self.source.earlier.get(key)
        as_imported = earlier and (earlier.status, earlier.owner) == (here.status, here.owner)
        return here.status == "in_progress" and (here.claim is not None or not as_imported)

    def _remember(self, position: int, commits: bool) -> None:
        txn, source, imported = self._txn, self.source, self.source.imported
        tasks, origin = txn.graph.tasks, source.origin
        stored = imported.rows if imported and imported.recorded else {}
        rows = {key: row for key, row in source.earlier.items() if key not in source.dropped}
        rows |= {k: replace(b, created_at=tasks[b.id].created_at) for k, b in self._bases.items()}
        settled = source.unsettled & self._bases.keys()
        news = {k: row for k, row in rows.items() if k in settled or not same(row, stored.get(k))}
        record = import_history.ImportRecord(
            imported.first.plan if imported else position,
            origin.name,
            origin.format,
            position,
            txn.now,
            txn.actor,
            news,
            origin.place,
            origin.digest,
            exported_here=bool(source.own.exported) and not imported,
            unsettled=sorted((source.unsettled - settled) & news.keys()),
            forgotten=sorted(stored.keys() - rows.keys()),
            left=list(source.left),
            follows=imported.last_commit if imported and not commits else None,
        )
        if commits or (imported and imported.learns_from(record)):
            import_history.keep(txn, record)
            self.plan_id = str(record.plan)


def _links(task_id: str, blockers: tuple[str, ...], parent: str | None) -> list[TaskLink]:
    links = [TaskLink("edge", task_id, blocker) for blocker in blockers]
    return [*links, TaskLink("parent", task_id, parent)] if parent else links


def _without(task: Task, link: TaskLink) -> Task:
    if link.kind == "parent":
        return replace(task, parent=None)
    return replace(task, blocked_by=without(task.blocked_by, {link.target}))
