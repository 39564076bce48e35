"""A plan in a store's terms: each row as the task that it asks for."""

from collections import defaultdict

from msgspec.structs import replace

from graphstore.exchange import (
    duplicate_subjects,
    history_export,
    identity,
    import_history,
    progress,
)
from graphstore.exchange.plan import ParsedPlan
from graphstore.exchange.reports import ImportFormat
from graphstore.operations import archive_index
from graphstore.task import Note, Task
from graphstore.transaction import Transaction

_OUR_LAYOUTS = ("taskweb", "postgresql")


class Translation:
    def __init__(
        self, txn: Transaction, plan: ParsedPlan, name: str, format: ImportFormat, anew: bool
    ) -> None:
        self.txn, self.name, self.format = txn, name, format
        self.unused = plan.fidelity == "exact" and history_export.is_unused(txn)
        self.imported = None if anew or self.unused else import_history.recall(txn, plan, name)
        self.earlier = self.imported.rows if self.imported else {}
        self.plan = plan = plan.copy(duplicate_subjects.align(plan, self.earlier))
        self._file = self.imported.file if self.imported else import_history.short_name(name)
        known = {} if anew else identity.match(txn, plan, self._file, self.imported)
        self.new = {key for key in plan.rows if key not in known}
        # A move copies a store as it is. A conversion also tidies another program's folder.
        self._moves = format == "json" or plan.layout in _OUR_LAYOUTS
        self.keeps_ids = keeps_ids = not known and identity.keeps_ids(txn, plan, self._moves)
        strict = txn.backend.traits.strict
        self.verbatim = keeps_ids and self._moves and plan.unsound and not strict
        self.archived = self._to_archive()
        self.left_behind = self._why_no_history() if plan.history else None
        self.history = None if self.left_behind else plan.history
        added = (key for key in plan.rows if key in self.new)
        self.ids = known | {key: key if keeps_ids else txn.new_id() for key in added}
        self._blockers: dict[str, list[str]] = defaultdict(list)
        for blocker, dependant in plan.edges:
            self._blockers[dependant].append(blocker)
        self.wanted = {key: self._translate(key) for key in progress.track("Matching", plan.rows)}

    def here(self, key: str) -> Task | None:
        """The row's task, with every edge on its own side."""
        graph, earlier = self.txn.graph, self.earlier.get(key)
        task = graph.tasks.get(self.ids[key])
        if task is None or (earlier and task.created_at and not identity.is_same(earlier, task)):
            return None
        return replace(task, blocked_by=graph.blockers.get(task.id, ()))

    def absence(self, key: str) -> str:
        return f"{key}, which {'was skipped' if key in self.plan.skipped else 'is missing'}"

    def _to_archive(self) -> list[Task]:
        """Archived tasks name their neighbours by id, so they come along only if ids are kept."""
        txn, plan = self.txn, self.plan
        if self.keeps_ids and (plan.rows or self.unused):
            return [identity.fit_extra(txn, plan, task, same_id=True) for task in plan.archived]
        known = archive_index.tasks(txn) if plan.archived else {}
        for task in (task for task in plan.archived if not identity.is_among(task, known)):
            plan.skip(task.id, "It is archived, and only an empty store takes in an archive.")
        return []

    def _why_no_history(self) -> str | None:
        """Old events name tasks by id, and hold keys that only their own layout is safe with."""
        layouts = {self.plan.layout, self.txn.backend.traits.layout}
        if not self.unused:
            return "This store has a history of its own. Move into a new store to keep the other."
        if not (self.keeps_ids and (len(layouts) == 1 or layouts.issubset(_OUR_LAYOUTS))):
            return "History does not pass to or from another program's layout."
        if self.plan.skipped:
            return "History comes only with every task."
        return None

    def _translate(self, key: str) -> Task:
        row, ids = self.plan.rows[key], self.ids
        task_id, blockers = ids[key], self._blockers.get(key, [])
        if row.extra:
            row = identity.fit_extra(self.txn, self.plan, row, task_id == key)
        if self.verbatim:
            return replace(row, blocked_by=tuple(blockers))
        lost = [f"It waits for {self.absence(b)}." for b in sorted(blockers) if b not in ids]
        if row.parent and row.parent not in ids:
            lost.append(f"Its parent is {self.absence(row.parent)}.")
        ours = task_id == key and self.plan.fidelity != "foreign"
        return replace(
            row,
            id=task_id,
            blocked_by=tuple([ids[blocker] for blocker in blockers if blocker in ids]),
            parent=ids.get(row.parent) if row.parent else None,
            notes=(*row.notes, *map(note, lost)),
            metadata=row.metadata if ours else identity.stamp(row, self._file, key),
            gone=row.gone and ours and self._moves,
        )


def note(reason: str) -> Note:
    """Undated, so that the next import makes the very same note."""
    return Note(f"A link was left out of the import. {reason}", "import")
