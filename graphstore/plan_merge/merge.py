"""Merging a plan's rows into the tasks that they match, and adding the rest."""

from msgspec.structs import replace

from graphstore import progress
from graphstore.plan_merge import (
    cycles,
    fields,
    import_history,
    import_report,
    links,
    ordering,
    provenance,
)
from graphstore.plan_merge.matching import Matching
from graphstore.records import recovery_points
from graphstore.results.exchange import Difference, ImportReport, Outcome, Verification
from graphstore.task import Task, same
from graphstore.task_versions import fields_of
from graphstore.transaction import without


class PlanMerge:
    """The constructor works out every change. Only `apply` touches the store."""

    def __init__(self, source: Matching, force: bool = False) -> None:
        self._source, self._txn, self._force = source, source.txn, force
        txn, plan = source.txn, source.plan
        self._plan_id = source.imported.id if source.imported else None
        new = [key for key in plan.rows if key not in source.known]
        keeps_ids = not source.known and provenance.keeps_ids(txn, plan, any_style=False)
        self._ids = source.known | {key: key if keeps_ids else txn.new_id() for key in new}
        self._ids |= source.blockers_elsewhere()
        self._keys = {task_id: key for key, task_id in self._ids.items()}
        self._rows = {key: self._fit(key, row) for key, row in links.linked_rows(plan, self._ids)}
        # These four are by the row's key.
        self._drafts: dict[str, Task] = {}
        self._bases: dict[str, Task] = {}  # what the next import will compare the source with
        self._changed: dict[str, Task] = {}
        self._refused: dict[str, tuple[Outcome, str]] = {}
        for key in progress.track("Merging", self._rows):
            self._draft(key)
        self._drop_links_to_removed_tasks()
        self._cut = cycles.links_to_cut(txn.graph, self._likely_tasks(), self._keys)
        for link, reason in self._cut.items():
            key = self._keys[link.task]
            self._drafts[key] = cycles.cut_link(self._drafts[key], link, reason)
            # The base lacks the link too, so that the next import tries it again.
            self._bases[key] = links.without_links(self._bases[key], [link])
        for key, draft in self._drafts.items():
            self._decide(key, draft)
        self._connected: list[str] = []  # the ids of other files' tasks that have gained an edge

    def apply(self, *, dry_run: bool) -> None:
        """The caller deletes the tasks that were dropped, in the same commit."""
        txn, source, changed = self._txn, self._source, self._changed
        commits = bool(changed or source.dropped)
        if commits:
            progress.announce("Checking" if dry_run else f"Writing {len(changed):,} tasks")
            txn.put(*changed.values())
        for task in (changed[key] for key in changed.keys() & source.known.keys()):
            txn.unlink(task.id, set(txn.graph.declared.get(task.id, ())) - set(task.blocked_by))
        self._connect_waiting_tasks()
        if commits and not dry_run:
            recovery_points.take(txn, "import")
        if (commits or source.imported) and not dry_run:
            self._remember(commits)

    def report(self, dry_run: bool) -> ImportReport:
        txn, source = self._txn, self._source
        added = len(self._rows.keys() - source.known.keys())
        applied = import_report.Applied(
            self._ids, self._changed, added, self._refused, self._cut, source.left
        )
        former = source.imported.name if source.imported else None
        left, new_rows = source.rewordings()
        updated = [t.id for key, t in self._changed.items() if key in source.known]
        return replace(
            import_report.report(txn, source.plan, source.origin, applied, dry_run),
            taken_for=former if former != source.origin.name else None,
            plan=self._plan_id,
            left=left,
            new_rows=new_rows,
            dropped=tuple(task.id for task in source.dropped.values()),
            updates=import_report.updates(txn, [*self._connected, *updated]),
            connected=tuple(self._connected),
            order=ordering.effective(source.order, source.orders),
            orders=source.orders,
        )

    def verify(self) -> Verification:
        source, found = self._source, []
        for key, row in self._rows.items():
            row = links.without_links(row, self._cut)
            if (here := source.here(key)) is None:
                found.append(Difference(key, None, []))
            elif names := fields.differences(row, here, source.plan.carries):
                found.append(Difference(key, here.id, names))
        return Verification(len(self._rows), found)

    def _fit(self, key: str, row: Task) -> Task:
        plan = self._source.plan
        row = provenance.fit_extra(self._txn, plan, row, same_id=row.id == key)
        row = replace(row, gone=False) if row.gone else row
        ours = row.id == key and plan.fidelity != "foreign"
        return row if ours else provenance.with_provenance(row, self._source.provenance(key))

    def _draft(self, key: str) -> None:
        source, row = self._source, self._rows[key]
        if key not in source.known:
            self._drafts[key] = self._bases[key] = fields.admit(source.plan, key, row)
        elif (here := source.here(key)) is None:
            self._refused[key] = "skipped", f"Task {row.id} has been deleted or archived here."
        elif here.damage:
            self._refused[key] = "skipped", f"Task {row.id} cannot be read: {here.damage}"
        elif not here.gone:
            self._merge(key, row, here)

    def _merge(self, key: str, row: Task, here: Task) -> None:
        plan = self._source.plan
        base = self._base(key, row)
        if base and fields.is_unedited(row, base):
            self._bases[key] = row
            if row.implied_blockers:  # One of these may have to give way to another row's edge.
                self._drafts[key] = here
            return
        if base:
            row = fields.fill(row, base, plan)
            draft, conflicts = fields.merge(base, row, here, self._force)
            if draft.completed and not here.completed:
                draft = replace(draft, completed_at=draft.completed_at or self._txn.now)
            self._drafts[key], self._bases[key] = draft, replace(row, **fields_of(base, conflicts))
            cause = "changed both here and in the source"
        else:
            conflicts = fields.differences(row, here, plan.carries)
            cause = "differs, and it is not known which side changed"
            if not conflicts and plan.fidelity == "foreign":
                self._bases[key] = row
        if conflicts:
            if conflicts == ["status"]:
                cause = fields.why_status_stays(here) or cause
            names = " and ".join(conflicts).replace("_", " ")
            self._refused[key] = "conflict", f"Task {here.id} keeps its {names}: it {cause}."

    def _base(self, key: str, row: Task) -> Task | None:
        """The row as it was before it was edited, if that is known."""
        source = self._source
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
            listed = self._keys.get(target or "") in self._source.plan.rows
            return listed or target in row.blocked_by or target == row.parent

        blockers = tuple(filter(seen, base.blocked_by))
        return replace(base, blocked_by=blockers, parent=base.parent if seen(base.parent) else None)

    def _drop_links_to_removed_tasks(self) -> None:
        graph = self._txn.graph
        removed = self._keys.keys() - graph.tasks.keys() - {t.id for t in self._drafts.values()}
        for key, draft in self._drafts.items() if removed else ():
            lost = [link for link in links.links_of(draft) if link.target in removed]
            new = {link for link in lost if not link.is_in(graph)}
            self._drafts[key] = links.without_links(draft, new)

    def _likely_tasks(self) -> dict[str, Task]:
        """The drafts by id. A claimed task may refuse its draft, so it keeps its edges here."""
        tasks = {draft.id: draft for draft in self._drafts.values()}
        for key in () if self._force else self._drafts.keys() & self._source.known.keys():
            if (here := self._source.here(key)) and self._is_claimed(key, here):
                draft = self._drafts[key]
                blocked_by = tuple(dict.fromkeys((*here.blocked_by, *draft.blocked_by)))
                implied = without(draft.implied_blockers, set(here.blocked_by))
                tasks[draft.id] = replace(draft, blocked_by=blocked_by, implied_blockers=implied)
        return tasks

    def _connect_waiting_tasks(self) -> None:
        """Tasks from earlier files may be held for blockers that have now arrived."""
        txn, keys = self._txn, self._source.waiting_elsewhere()
        ids = {key: self._ids[key] for key in self._rows.keys() - self._source.known.keys()}
        tasks = {i: links.with_arrived_blockers(txn.graph.tasks[i], ids) for i in keys}
        for link, reason in cycles.links_to_cut(txn.graph, tasks, keys | self._keys).items():
            tasks[link.task] = cycles.cut_link(tasks[link.task], link, reason)
        txn.put(*tasks.values())
        self._connected = list(tasks)

    def _decide(self, key: str, draft: Task) -> None:
        here = self._source.here(key)
        if same(draft, here):
            return
        if here and self._is_claimed(key, here):
            if not self._force:
                reason = f"{here.owner or 'an agent'} holds task {here.id}. Import again later."
                self._refused[key] = "conflict", reason
                del self._bases[key]
                return
            self._txn.forced = True
        self._changed[key] = draft

    def _is_claimed(self, key: str, here: Task) -> bool:
        """Work that only the source said was under way is the source's to change."""
        earlier = self._source.earlier.get(key)
        as_imported = earlier and (earlier.status, earlier.owner) == (here.status, here.owner)
        return here.status == "in_progress" and (here.claim is not None or not as_imported)

    def _remember(self, commits: bool) -> None:
        txn, source, imported = self._txn, self._source, self._source.imported
        position = txn.backend.journal_state.position + commits
        record = import_history.new_record(txn, source.origin, position, self._bases)
        stored = imported.rows if imported and imported.recorded else {}
        rows = {key: row for key, row in source.earlier.items() if key not in source.dropped}
        rows |= record.rows
        settled = source.unsettled & self._bases.keys()
        record.rows = {k: r for k, r in rows.items() if k in settled or not same(r, stored.get(k))}
        record.unsettled = sorted((source.unsettled - settled) & record.rows.keys())
        record.forgotten = sorted(stored.keys() - rows.keys())
        record.left, record.order = list(source.left), source.order
        if imported:
            record.plan = imported.first.plan
            record.follows = None if commits else imported.last_commit
        else:
            record.exported_here = bool(source.own.exported)
        if commits or (imported and imported.learns_from(record)):
            import_history.keep(txn, record)
            self._plan_id = str(record.plan)
