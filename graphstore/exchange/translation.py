"""A plan in a store's terms: each row as the task that it asks for."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from graphstore.errors import TaskError
from graphstore.exchange import (
    duplicate_subjects,
    history_export,
    identity,
    import_history,
    left_tasks,
    merge,
    own_export,
    places,
    plan_identity,
    progress,
)
from graphstore.exchange.plan import ParsedPlan
from graphstore.exchange.plan_identity import Origin, PlanChoice
from graphstore.operations import archive_index
from graphstore.task import Note, Task
from graphstore.transaction import Transaction

_OUR_LAYOUTS = ("taskweb", "postgresql")


class Decisions(NamedTuple):
    """The caller's answers to what an import cannot tell by itself."""

    same_as: str | None = None
    anew: bool = False
    match: Mapping[str, str] = {}
    drop: Sequence[str] = ()


class Translation:
    def __init__(
        self, txn: Transaction, plan: ParsedPlan, origin: Origin, decisions: Decisions
    ) -> None:
        self.txn, self.origin = txn, origin
        self.unused = plan.fidelity == "exact" and history_export.is_unused(txn)
        self.own = own_export.OwnRows() if decisions.anew else own_export.recognise(txn, plan)
        self.choice = self._choose(plan, decisions)
        self.imported = self.choice.same
        self.earlier = dict(self.imported.rows if self.imported else self.choice.added_before)
        self.unsettled = set(self.imported.unsettled) if self.imported else set()
        self.plan = plan = plan.copy(duplicate_subjects.align(plan, self.earlier))
        self.left = self._left()
        self._match(decisions.match)
        self.dropped = {key: self.left[key] for key in left_tasks.keys(decisions.drop, self.left)}
        self.left = {key: task for key, task in self.left.items() if key not in self.dropped}
        known = self._known()
        self.new = {key for key in plan.rows if key not in known}
        # A move copies a store as it is. A conversion also tidies another program's folder.
        self._moves = origin.format == "json" or plan.layout in _OUR_LAYOUTS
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
        if task is None or key in self.own.removed:
            return None
        if earlier and key not in self.own.ids and not _is_task_of(earlier, task):
            return None
        return replace(task, blocked_by=graph.blockers.get(task.id, ()))

    def require_decided(self) -> None:
        if self.choice.undecided:
            plans = self.choice.similar
            message = (
                f"It is not known whether {self.origin.name} is a new plan, or a later version of "
                f"plan {plans[0].id}, {plans[0].place or plans[0].name}. Say which."
            )
            raise TaskError("task_conflict", message, plans=[plan.id for plan in plans])

    def absence(self, key: str) -> str:
        return f"{key}, which {'was skipped' if key in self.plan.skipped else 'is missing'}"

    def _choose(self, plan: ParsedPlan, decisions: Decisions) -> PlanChoice:
        if decisions.anew or self.unused:
            return PlanChoice()
        plans = import_history.imported_plans(self.txn)
        if decisions.same_as is not None:
            return PlanChoice(plan_identity.find(plans, decisions.same_as))
        return plan_identity.choose(plans, plan, self.origin, self.own)

    def _left(self) -> dict[str, Task]:
        """The tasks whose rows have gone, by key. A filtered export of ours leaves none behind."""
        plan, tasks = self.plan, self.txn.graph.tasks
        round_trip = self.imported and self.imported.first.exported_here
        return {
            key: tasks[row.id]
            for key, row in self.earlier.items()
            if key not in plan.rows and key not in plan.skipped and row.id not in self.own.ids
            if row.id in tasks and _is_task_of(row, tasks[row.id])
            if not (round_trip and key == row.id and row.updated_at)
        }

    def _match(self, asked: Mapping[str, str]) -> None:
        new = self.plan.rows.keys() - self.earlier.keys() - self.own.ids if asked else ()
        for key, former in left_tasks.matches(asked, self.left, self.plan, new).items():
            self.earlier[key] = self.earlier.pop(former)
            self.unsettled.discard(former)  # the caller has said that the row is what changed
            del self.left[former]

    def _known(self) -> dict[str, str]:
        """The ids of the rows that have been here before. Some may have been removed since."""
        plan, own, tasks = self.plan, self.own, self.txn.graph.tasks
        ids = {key: row.id for key, row in self.earlier.items() if key not in self.dropped}
        if own.exported:  # its rows may name tasks that are not in the file
            named = {blocker for blocker, _ in plan.edges} | {r.parent for r in plan.rows.values()}
            linked = {i for t in own.exported.values() for i in (*t.blocked_by, t.parent)}
            outside = filter(None, named - plan.rows.keys() - plan.skipped - ids.keys())
            ids |= {key: key for key in outside if key in tasks or key in linked}
        taken = {ids[key] for key in ids.keys() & plan.rows.keys()}
        return {key: key for key in own.ids - taken} | ids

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
        row = replace(
            row,
            id=task_id,
            blocked_by=tuple([ids[blocker] for blocker in blockers if blocker in ids]),
            parent=ids.get(row.parent) if row.parent else None,
            notes=(*row.notes, *map(note, lost)),
            gone=row.gone and ours and self._moves,
        )
        return row if ours else identity.stamped(row, self._stamp(key))

    def _stamp(self, key: str) -> identity.Stamp:
        """A task keeps its first stamp, or moving a file would rewrite every task."""
        if first := key in self.earlier and identity.stamp_of(self.earlier[key]):
            return replace(first, key=key)
        place = self.origin.place or (self.imported and self.imported.place)
        inside = place if place and not places.is_outside(place) else None
        return identity.Stamp(places.base_name(self.origin.name), key, inside)


def note(reason: str) -> Note:
    """Undated, so that the next import makes the very same note."""
    return Note(f"A link was left out of the import. {reason}", merge.IMPORTER)


def _is_task_of(row: Task, task: Task) -> bool:
    """Another program may have given the id to a new task."""
    return not task.created_at or identity.is_same(row, task)
