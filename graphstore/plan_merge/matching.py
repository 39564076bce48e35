"""Finding the task that each row of a plan already has, from earlier imports and exports."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from graphstore.errors import TaskError
from graphstore.formats.plan import ParsedPlan
from graphstore.plan_merge import (
    duplicate_subjects,
    file_location,
    former_checklist,
    links,
    ordering,
    own_export,
    plan_identity,
    provenance,
    removed_rows,
)
from graphstore.plan_merge.import_history import ImportedPlan, Origin
from graphstore.plan_merge.plan_identity import PlanChoice
from graphstore.results.exchange import ImportReport, LeftTask, NewRow, Order
from graphstore.task import Task
from graphstore.task_versions import is_same_task
from graphstore.transaction import Transaction

_MAX_SIMILAR = 20


class Decisions(NamedTuple):
    """The caller's answers to what an import cannot tell by itself."""

    same_as: str | None = None
    anew: bool = False
    match: Mapping[str, str] = {}
    drop: Sequence[str] = ()
    order: Order | None = None


class Matching:
    """`checklist` is the same file read as a plain checklist, if it may have been imported so."""

    def __init__(
        self,
        txn: Transaction,
        plan: ParsedPlan,
        origin: Origin,
        decisions: Decisions,
        plans: list[ImportedPlan],
        checklist: ParsedPlan | None = None,
    ) -> None:
        self.txn, self.origin = txn, origin
        self._file = file_location.base_name(origin.name)
        self.own = own_export.OwnRows() if decisions.anew else own_export.recognise(txn, plan)
        self._plans = [] if decisions.anew else plans
        self.choice = self._choose(plan, checklist, decisions)
        self.imported = self.choice.same
        self.earlier = dict(self.imported.rows if self.imported else self.choice.added_before)
        self.unsettled = set(self.imported.unsettled) if self.imported else set()
        self.plan = plan.copy(duplicate_subjects.align(plan, self.earlier))
        if checklist and self.imported and self.imported.may_be_checklist:
            self._continue_checklist(checklist)
        self.order = decisions.order or (self.imported.latest.order if self.imported else "implied")
        self.orders = ordering.choices(self.plan, self.origin.format, self.order)
        ordering.apply(self.plan, self.order, origin.name)
        self.left = self._left()
        self._match(decisions.match)
        self.dropped = {key: self.left[key] for key in removed_rows.keys(decisions.drop, self.left)}
        self.left = {key: task for key, task in self.left.items() if key not in self.dropped}
        self.known = self._known()

    def here(self, key: str) -> Task | None:
        """The row's task, if the store has it, with every edge on its own side."""
        graph, earlier = self.txn.graph, self.earlier.get(key)
        task = graph.tasks.get(self.known[key]) if key in self.known else None
        if task is None or key in self.own.removed:
            return None
        if earlier and key not in self.own.ids and not _is_task_of(earlier, task):
            return None
        return replace(task, blocked_by=graph.blockers.get(task.id, ()))

    def blockers_elsewhere(self) -> dict[str, str]:
        """The ids of the tasks that this file waits for, and that other files have brought in."""
        plan, tasks = self.plan, self.txn.graph.tasks
        missing = {blocker for blocker, _ in plan.edges} - plan.rows.keys() - plan.skipped
        missing -= self.known.keys() | self.dropped.keys()
        return {
            key: row.id
            for other in reversed(self._related() if missing else [])
            for key in missing & other.rows.keys()
            if (row := other.rows[key]).id in tasks and _is_task_of(row, tasks[row.id])
        }

    def waiting_elsewhere(self) -> dict[str, str]:
        """The keys, by id, of tasks from other files whose missing blockers are new in this one."""
        tasks, arrived = self.txn.graph.tasks, self.plan.rows.keys() - self.known.keys()
        own = [(key, row) for key, row in self.earlier.items() if key not in self.plan.rows]
        others = [item for other in self._related() for item in other.rows.items()]
        return {
            task.id: key
            for key, row in (*own, *others)
            if (task := tasks.get(row.id)) and not arrived.isdisjoint(links.missing_blockers(task))
            if not (task.claim or task.damage or task in self.dropped.values())
        }

    def require_decided(self) -> None:
        if self.choice.undecided:
            plans = self.choice.similar
            message = (
                f"It is not known whether {self.origin.name} is a new plan, or a later version of "
                f"plan {plans[0].id}, {plans[0].place or plans[0].name}. Say which."
            )
            raise TaskError("task_conflict", message, plans=[plan.id for plan in plans])

    def with_similar_plans(self, report: ImportReport) -> ImportReport:
        similar = tuple(plan.describe(self.txn) for plan in self.choice.similar[:_MAX_SIMILAR])
        return replace(report, similar=similar, undecided=self.choice.undecided)

    def provenance(self, key: str) -> provenance.Provenance:
        """A task keeps the file that it first came from, or moving one would rewrite every task."""
        if first := key in self.earlier and provenance.provenance_of(self.earlier[key]):
            return replace(first, key=key)
        place = self.origin.place or (self.imported and self.imported.place)
        inside = place if place and not file_location.is_outside(place) else None
        return provenance.Provenance(self._file, key, inside)

    def rewordings(self) -> tuple[tuple[LeftTask, ...], tuple[NewRow, ...]]:
        """The tasks whose rows have gone, and the new rows that they can be matched to."""
        if not (self.left and self.imported):
            return (), ()
        rows, lines, before = self.plan.rows, self.plan.lines, set(self.imported.latest.left)
        new = {key: row for key, row in rows.items() if key not in self.known}
        just_left = {key: task for key, task in self.left.items() if key not in before}
        suggested = removed_rows.suggest(just_left, new)
        left = (
            LeftTask(task.id, task.subject, task.finished, key in before, suggested.get(key))
            for key, task in self.left.items()
        )
        return tuple(left), tuple(NewRow(k, row.subject, lines.get(k)) for k, row in new.items())

    def _choose(
        self, plan: ParsedPlan, checklist: ParsedPlan | None, decisions: Decisions
    ) -> PlanChoice:
        if decisions.anew:
            return PlanChoice()
        if decisions.same_as is not None:
            return PlanChoice(plan_identity.find(self._plans, decisions.same_as))
        choice = plan_identity.choose(self._plans, plan, self.origin, self.own)
        if choice.same or not checklist:
            return choice
        by_boxes = plan_identity.choose(self._plans, checklist, self.origin, self.own)
        similar = tuple(dict.fromkeys((*by_boxes.similar, *choice.similar)))
        undecided = not by_boxes.same and (by_boxes.undecided or choice.undecided)
        return choice._replace(same=by_boxes.same, similar=similar, undecided=undecided)

    def _continue_checklist(self, checklist: ParsedPlan) -> None:
        checklist = checklist.copy(duplicate_subjects.align(checklist, self.earlier))
        keys = former_checklist.new_keys(self.earlier, checklist, self.plan)
        for key in self.unsettled & keys.keys() & checklist.rows.keys():
            if base := former_checklist.base_of(self.earlier[key], checklist.rows[key]):
                self.earlier[key] = base
                self.unsettled.remove(key)
        self.earlier = {keys.get(key, key): row for key, row in self.earlier.items()}
        self.unsettled = {keys.get(key, key) for key in self.unsettled}
        if self.origin.read_as or not self.earlier.keys().isdisjoint(self.plan.rows):
            former_checklist.keep_other_boxes(self.plan, checklist, self.earlier)
        elif not self.earlier.keys().isdisjoint(checklist.rows):
            # Its tool's tasks are not its boxes, so they would add the same work a second time.
            self.plan, self.origin = checklist, self.origin._replace(format="markdown")

    def _related(self) -> list[ImportedPlan]:
        others = (other for other in self._plans if other is not self.imported)
        return [o for o in others if plan_identity.shares_ids(o, self.plan, self.origin)]

    def _left(self) -> dict[str, Task]:
        """The tasks whose rows have gone, by key. A filtered export of ours leaves none behind."""
        plan, tasks = self.plan, self.txn.graph.tasks
        round_trip = self.imported and self.imported.first.exported_here
        return {
            key: tasks[row.id]
            for key, row in self.earlier.items()
            if key not in plan.rows and key not in plan.skipped and key not in plan.unreadable
            if row.id not in self.own.ids
            if row.id in tasks and _is_task_of(row, tasks[row.id])
            if not (round_trip and key == row.id and row.updated_at)
        }

    def _match(self, asked: Mapping[str, str]) -> None:
        new = self.plan.rows.keys() - self.earlier.keys() - self.own.ids if asked else ()
        for key, former in removed_rows.matches(asked, self.left, self.plan, new).items():
            self.earlier[key] = self.earlier.pop(former)
            self.unsettled.discard(former)  # the caller has said that the row is what changed
            del self.left[former]

    def _known(self) -> dict[str, str]:
        """The ids of the rows that have been here before. Some may have been removed since."""
        plan, own, tasks = self.plan, self.own, self.txn.graph.tasks
        ids = {key: row.id for key, row in self.earlier.items() if key not in self.dropped}
        if own.exported:  # the rows of our own export may name tasks that are not in the file
            linked = {i for t in own.exported.values() for i in (*t.blocked_by, t.parent)}
            outside = plan.link_targets() - plan.rows.keys() - plan.skipped - ids.keys()
            ids |= {key: key for key in outside if key in tasks or key in linked}
        taken = {ids[key] for key in ids.keys() & plan.rows.keys()}
        return {key: key for key in own.ids - taken} | ids


def _is_task_of(row: Task, task: Task) -> bool:
    """Another program may have given the id to a new task."""
    return not task.created_at or is_same_task(row, task)
