"""Plans in and out. The formats are slow to load, so each handler imports what it needs."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from graphstore import limits
from graphstore.errors import TaskError
from graphstore.exchange.places import NO_NAME
from graphstore.exchange.reports import (
    Export,
    ExportFormat,
    ImportFormat,
    ImportReport,
    Sources,
    Verification,
)
from graphstore.operations.arguments import Label, Phase, Reference, TaskId
from graphstore.operations.definition import digest, operation
from graphstore.operations.reading import Selection, list_tasks
from graphstore.transaction import Transaction

if TYPE_CHECKING:
    from graphstore.exchange.translation import Decisions, Translation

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
OnlyCompleted = Annotated[bool, Field(description="Skip the rows that are not completed")]
WithHistory = Annotated[
    bool, Field(description="Also history, recovery points and run logs, for an administrator")
]


def _read_ahead(arguments: Mapping[str, Any]) -> AbstractContextManager[None]:
    from graphstore.exchange import reading

    source = arguments["content"], arguments.get("name", NO_NAME), arguments.get("format")
    return reading.ahead(*source, arguments.get("only_completed", False))


@operation(writes_if=lambda given: not given.get("dry_run"), thorough=True, around=_read_ahead)
def import_tasks(
    txn: Transaction,
    content: Content,
    name: Name = NO_NAME,
    format: Format | None = None,
    place: Place | None = None,
    only_completed: OnlyCompleted = False,
    dry_run: Annotated[bool, Field(description="Only report what would happen")] = False,
    anew: Annotated[bool, Field(description="Add it again, ignoring earlier imports")] = False,
    force: Annotated[bool, Field(description="Also change claimed tasks")] = False,
    same_as: SameAs | None = None,
    match: Matches | None = None,
    drop: Drops = (),
) -> ImportReport:
    """Bring in a plan from another tool, all or nothing. One undo takes it back.

    Reads Markdown checklists, CSV, swarm YAML, Beads, Task Master, Taskwarrior, to-do JSON and
    Taskweb's JSON. Importing from the same place again applies only what has changed. A file that
    may or may not be an earlier plan is refused until `same_as` or `anew` says which.
    """
    from graphstore.exchange import import_report, importer
    from graphstore.exchange.translation import Decisions

    if anew and same_as is not None:
        message = "A plan is either new or the same as an earlier one. Choose one."
        raise TaskError("invalid_arguments", message)
    decisions = Decisions(same_as, anew, match or {}, drop)
    source = _translate(txn, content, name, format, place, only_completed, decisions)
    if not dry_run:
        source.require_decided()
    job = importer.Import(source, force)
    job.apply(dry_run=dry_run)
    return import_report.report(job, dry_run)


@operation(thorough=True, around=_read_ahead)
def verify_import(
    txn: Transaction,
    content: Content,
    name: Name = NO_NAME,
    format: Format | None = None,
    place: Place | None = None,
    only_completed: OnlyCompleted = False,
    same_as: SameAs | None = None,
) -> Verification:
    """Compare a plan with the store, and list the rows that are absent or differ."""
    from graphstore.exchange import importer
    from graphstore.exchange.translation import Decisions

    source = _translate(txn, content, name, format, place, only_completed, Decisions(same_as))
    source.require_decided()
    return importer.Import(source).verify()


@operation(lenient=True)
def list_imports(txn: Transaction) -> Sources:
    """What has been imported from where, newest first."""
    from graphstore.exchange import import_history

    return Sources([imported.describe(txn) for imported in import_history.imported_plans(txn)])


@operation(thorough=True, lenient=True)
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
    from graphstore.exchange import exporter

    chosen = None if task_ids is None else {txn.find(task_id).id for task_id in task_ids}
    if state or owner or label or phase or search:
        page = list_tasks.handler(txn, state, owner, label, phase, search, limits.TASKS)
        chosen = {task.id for task in page.tasks if chosen is None or task.id in chosen}
    return exporter.export(txn, format, chosen, history)


def _translate(
    txn: Transaction,
    content: str,
    name: str,
    format: ImportFormat | None,
    place: str | None,
    only_completed: bool,
    decisions: "Decisions",
) -> "Translation":
    from graphstore.exchange import places, reading
    from graphstore.exchange.plan_identity import Origin
    from graphstore.exchange.translation import Translation

    plan, format = reading.read(content, name, format, only_completed)
    project = places.project_of(txn.backend)
    place = places.normalise(place, project) if place else places.named_by(name, project)
    return Translation(txn, plan, Origin(name, format, place, digest(content)), decisions)
