"""Plans in and out. The formats are slow to load, so each handler imports what it needs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from msgspec.structs import replace
from pydantic import Field

from graphstore import limits
from graphstore.errors import TaskError
from graphstore.history.entry import digest
from graphstore.operations import editing, recovery
from graphstore.operations.arguments import Label, Phase, Reference, TaskId
from graphstore.operations.definition import operation
from graphstore.operations.reading import Selection, list_tasks
from graphstore.plan_merge import file_location
from graphstore.plan_merge.file_location import NO_NAME
from graphstore.results.exchange import (
    Export,
    ExportFormat,
    ImportFormat,
    ImportReport,
    Order,
    Sources,
    Verification,
)
from graphstore.transaction import Transaction

if TYPE_CHECKING:
    from graphstore.formats.plan import ParsedPlan
    from graphstore.plan_merge.import_history import ImportedPlan
    from graphstore.plan_merge.matching import Decisions, Matching

Parsed = tuple["ParsedPlan", ImportFormat]

Content = Annotated[str, Field(max_length=limits.IMPORT_BYTES, description="The file's text")]
Name = Annotated[str, Field(min_length=1, max_length=4096, description="The file's name")]
Place = Annotated[
    str,
    Field(
        min_length=1,
        max_length=4096,
        description="The file's path in the project. Imports from one place are one plan",
    ),
]
SameAs = Annotated[Reference, Field(description="The id of the earlier plan that this continues")]
Matches = Annotated[
    Mapping[TaskId, Reference],
    Field(description="For tasks whose rows were reworded: each id with its new row or line"),
]
Drops = Annotated[Sequence[TaskId], Field(description="Delete these tasks, whose rows have gone")]
Format = Annotated[ImportFormat, Field(description="Recognised from the content if left out")]
WithOrder = Annotated[
    Order,
    Field(
        description="Besides the stated edges, make those that its tool implies, no others, or an "
        "order by heading or by line. A plan keeps its last choice"
    ),
]
SubjectColumn = Annotated[
    str,
    Field(
        min_length=1,
        max_length=1000,
        description="The heading of a CSV file's subjects. A plan keeps its last choice",
    ),
]
OnlyCompleted = Annotated[bool, Field(description="Skip the rows that are not completed")]
WithHistory = Annotated[
    bool, Field(description="Also history, recovery points and run logs, for an administrator")
]


class _File(NamedTuple):
    """The arguments that decide what a plan's rows are."""

    content: str
    name: str = NO_NAME
    format: ImportFormat | None = None
    only_completed: bool = False
    subject_column: str | None = None

    @property
    def is_specified(self) -> bool:
        return bool(self.format or self.subject_column)


def _parse(file: _File) -> Parsed:
    from graphstore import formats
    from graphstore.store_copy import history_export

    content, name, format, only_completed, column = file
    format = format or ("csv" if column else None)
    plan, format = formats.read(content, name, format, subject_column=column)
    if plan.history:
        try:
            plan.history_summary = history_export.summarise(plan.history)
        except history_export.InvalidHistory as error:
            raise error.refusal(name) from None
    if only_completed:
        plan.keep_completed()
    return plan, format


_parser: ContextVar[Callable[[_File], Parsed]] = ContextVar("parser", default=_parse)


@contextmanager
def _read_ahead(given: Mapping[str, Any]) -> Iterator[None]:
    """Parse the plan before the store is locked, so that nobody waits for that."""
    parse = cache(_parse)
    try:
        parse(_File(**{name: given[name] for name in _File._fields if name in given}))
    except TaskError as error:
        if "columns" not in error.details:  # The store may remember which column was chosen.
            raise
    token = _parser.set(parse)
    try:
        yield
    finally:
        _parser.reset(token)


@operation(
    writes_if=lambda given: not given.get("dry_run"), thorough=True, slow=True, around=_read_ahead
)
def import_tasks(
    txn: Transaction,
    content: Content,
    name: Name = NO_NAME,
    format: Format | None = None,
    only_completed: OnlyCompleted = False,
    dry_run: Annotated[bool, Field(description="Only report what would happen")] = False,
    anew: Annotated[bool, Field(description="Add it again, ignoring earlier imports")] = False,
    force: Annotated[bool, Field(description="Also change claimed tasks")] = False,
    place: Place | None = None,
    same_as: SameAs | None = None,
    match: Matches | None = None,
    drop: Drops = (),
    order: WithOrder | None = None,
    subject_column: SubjectColumn | None = None,
) -> ImportReport:
    """Bring in a plan from another tool, all or nothing. One undo takes it back.

    It reads the plans of tools such as spec-kit, Kiro, Beads and Task Master, any Markdown
    checklist or CSV file, and Taskweb's JSON. Importing from the same place again applies only what
    has changed. A file that may or may not be an earlier plan is refused until `same_as` or `anew`
    says which.
    """
    from graphstore.plan_merge.matching import Decisions
    from graphstore.plan_merge.merge import PlanMerge
    from graphstore.store_copy import importer

    if anew and same_as is not None:
        message = "A plan is either new or the same as an earlier one. Choose one."
        raise TaskError("invalid_arguments", message)
    decisions = Decisions(same_as, anew, match or {}, drop, order)
    file = _File(content, name, format, only_completed, subject_column)
    source = _match(txn, file, place, decisions)
    if not dry_run:
        source.require_decided()
    if not source.known and importer.can_copy(txn, source.plan, source.origin):
        copy = importer.StoreCopy(txn, source.plan, source.origin)
        if copy.history:
            _require_administrator(txn)
        return source.with_similar_plans(copy.apply(dry_run=dry_run))
    importer.skip_archive(txn, source.plan)
    left_behind = importer.why_history_stays(txn, source.plan, copied=False)
    merge = PlanMerge(source, force)
    merge.apply(dry_run=dry_run)
    for task in source.dropped.values():
        editing.delete_task.handler(txn, task.id, force=force)
    return source.with_similar_plans(replace(merge.report(dry_run), left_behind=left_behind))


@operation(thorough=True, slow=True, around=_read_ahead)
def verify_import(
    txn: Transaction,
    content: Content,
    name: Name = NO_NAME,
    format: Format | None = None,
    only_completed: OnlyCompleted = False,
    place: Place | None = None,
    same_as: SameAs | None = None,
    order: WithOrder | None = None,
    subject_column: SubjectColumn | None = None,
) -> Verification:
    """Compare a plan with the store, and list the rows that are absent or differ."""
    from graphstore.plan_merge.matching import Decisions
    from graphstore.plan_merge.merge import PlanMerge

    file = _File(content, name, format, only_completed, subject_column)
    source = _match(txn, file, place, Decisions(same_as, order=order))
    source.require_decided()
    return PlanMerge(source).verify()


@operation(lenient=True)
def list_imports(txn: Transaction) -> Sources:
    """What has been imported from where, newest first."""
    from graphstore.plan_merge import import_history

    return Sources([imported.describe(txn) for imported in import_history.imported_plans(txn)])


@operation(thorough=True, lenient=True, slow=True)
def export_tasks(
    txn: Transaction,
    format: ExportFormat = "json",
    state: Selection | None = None,
    owner: Label | None = None,
    label: Label | None = None,
    phase: Phase | None = None,
    search: Annotated[str, Field(max_length=1000, description="Words to look for")] | None = None,
    task_ids: Annotated[Sequence[Reference], Field(description="Only these")] | None = None,
    history: WithHistory = False,
) -> Export:
    """The tasks, or those that pass a filter, as the text of a file. Only JSON has every field."""
    from graphstore.store_copy import exporter

    chosen = None if task_ids is None else {txn.find(task_id).id for task_id in task_ids}
    if state or owner or label or phase or search:
        page = list_tasks.handler(txn, state, owner, label, phase, search, limits.TASKS)
        chosen = {task.id for task in page.tasks if chosen is None or task.id in chosen}
    if history:
        if chosen is not None or format != "json":
            message = "History goes only with every task, as JSON. Drop the filter or the format."
            raise TaskError("invalid_arguments", message)
        _require_administrator(txn)
    return exporter.export(txn, format, chosen, history)


def _match(txn: Transaction, file: _File, place: str | None, decisions: "Decisions") -> "Matching":
    from graphstore.plan_merge import import_history, plan_identity
    from graphstore.plan_merge.import_history import Origin, ReadAs
    from graphstore.plan_merge.matching import Matching
    from graphstore.store_copy import history_export

    name, project = file.name, txn.backend.project
    place = (
        file_location.normalise(place, project) if place else file_location.named_by(name, project)
    )
    plans = [] if decisions.anew else import_history.imported_plans(txn)
    candidates = plan_identity.candidates(plans, name, place, decisions.same_as)
    file = _read_as_before(file, candidates)
    plan, format = _parser.get()(file)
    if plan.fidelity == "exact" and history_export.is_unused(txn):
        # In an unused store, any import on record comes from a copy that was cut short.
        decisions = decisions._replace(anew=True)
    checklist = None
    if format != "markdown" and any(
        earlier.may_be_checklist and earlier.rows.keys() - plan.rows.keys()
        for earlier in candidates
    ):
        checklist = _try_parse(file._replace(format="markdown"))
    read_as = ReadAs(file.format, file.subject_column) if file.is_specified else None
    origin = Origin(name, format, place, digest(file.content), read_as)
    return Matching(txn, plan, origin, decisions, plans, checklist)


def _read_as_before(file: _File, candidates: list["ImportedPlan"]) -> _File:
    """A plan keeps the format and the column that were chosen for it, as long as they fit."""
    for earlier in () if file.is_specified else candidates:
        if chosen := earlier.latest.read_as:
            same = file._replace(format=chosen.format, subject_column=chosen.subject_column)
            if (plan := _try_parse(same)) and not earlier.rows.keys().isdisjoint(plan.rows):
                return same
    return file


def _try_parse(file: _File) -> "ParsedPlan | None":
    with suppress(TaskError):
        return _parser.get()(file)[0]
    return None


def _require_administrator(txn: Transaction) -> None:
    """Recovery points are an administrator's, and history says who did what."""
    if recovery.restore.name in txn.withheld:
        message = "Moving a store's history needs the administrator role."
        raise TaskError("forbidden", message, history=True)
