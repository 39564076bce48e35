"""What earlier imports brought in, so that the next can tell what has changed in the source.

A record is written before its commit and is never changed. It counts only while history shows
that commit as standing, which is how undo and restore take an import's memory back with it.
"""

import gzip
import logging
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from operator import attrgetter
from typing import NamedTuple

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from graphstore.history import with_undone
from graphstore.plan_merge import file_location, provenance
from graphstore.results.exchange import ImportFormat, Order, Source
from graphstore.task import Task, id_order
from graphstore.task_versions import with_ids
from graphstore.transaction import Transaction

FOLDER = "imports"

logger = logging.getLogger(__name__)


class ReadAs(Struct, frozen=True, omit_defaults=True):
    """What a caller has said of how a file is to be read."""

    format: ImportFormat | None = None
    subject_column: str | None = None


class Origin(NamedTuple):
    """What is known of a file besides its rows."""

    name: str
    format: ImportFormat
    place: str | None
    digest: str
    read_as: ReadAs | None = None


class ImportRecord(Struct, omit_defaults=True):
    plan: int | str = field(name="lineage")  # the position of the plan's first import, if known
    name: str
    format: ImportFormat | None
    position: int
    time: int
    actor: str
    rows: dict[str, Task]  # by key, as the source had them, with the store's ids
    place: str | None = None  # where this is None, the name is all that is known
    digest: str | None = None  # the digest of the file's content
    exported_here: bool = False
    unsettled: list[str] = []  # the keys of rows that have never agreed with their tasks
    forgotten: list[str] = []  # the keys of rows that were dropped, or matched to other rows
    left: list[str] = []  # the keys of rows that had left the source, and whose tasks stayed
    # An import that changed no task has no commit. It counts while the one at this position does.
    follows: int | None = None
    order: Order = "implied"
    read_as: ReadAs | None = None


class ImportedPlan:
    """Every import of one plan, added up."""

    def __init__(self, first: ImportRecord, project: str | None) -> None:
        self.id = str(first.plan)
        self.first = self.latest = first
        self.name = first.name
        self.place: str | None = None
        self.files: set[str] = set()  # the base names that it has had
        self.imports = 0
        self.last_commit = 0
        self.rows: dict[str, Task] = {}
        self.unsettled: set[str] = set()
        self._project = project

    @property
    def recorded(self) -> bool:
        """A plan that is known only from the metadata of its tasks has no record yet."""
        return self.latest.time > 0

    @property
    def may_be_checklist(self) -> bool:
        """Whether it was first read as a plain checklist, or in a format that is not known."""
        return self.first.format in (None, "markdown") or not isinstance(self.first.plan, int)

    def add(self, record: ImportRecord) -> None:
        self.latest = record
        self.imports += 1
        self.files.add(file_location.base_name(record.name))
        if record.follows is None:
            self.last_commit = record.position
        if place := record.place or file_location.named_by(record.name, self._project):
            self.name, self.place = record.name, place
        for key in record.forgotten:
            self.rows.pop(key, None)
        self.rows |= record.rows
        self.unsettled = (self.unsettled - record.rows.keys()) | set(record.unsettled)

    def learns_from(self, record: ImportRecord) -> bool:
        moved = record.place not in (None, self.place)
        how = attrgetter("digest", "order", "read_as")
        other = how(record) != how(self.latest)
        return bool(record.rows or record.forgotten or moved or other)

    def describe(self, txn: Transaction) -> Source:
        last, tasks = self.latest, txn.graph.tasks
        present = [tasks[row.id] for row in self.rows.values() if row.id in tasks]
        counts = len(self.rows), len(present), sum(task.completed for task in present)
        when = last.time, last.actor, last.position
        return Source(self.name, last.format, self.imports, *when, *counts, self.id, self.place)


def new_record(
    txn: Transaction, origin: Origin, position: int, rows: Mapping[str, Task]
) -> ImportRecord:
    """The record of a plan's first import. Each row gets its task's creation time."""
    name, format, place, digest, read_as = origin
    tasks = txn.graph.tasks
    dated = {key: replace(row, created_at=tasks[row.id].created_at) for key, row in rows.items()}
    return ImportRecord(
        position, name, format, position, txn.now, txn.actor, dated, place, digest, read_as=read_as
    )


def keep(txn: Transaction, record: ImportRecord) -> None:
    suffix = "" if record.follows is None else f"_{record.time}"

    def write() -> None:
        data = gzip.compress(msgspec.json.encode(record), compresslevel=1)
        txn.backend.blobs.write(f"{FOLDER}/{record.position:012}{suffix}.json.gz", data)

    txn.before_commit.append(write)


def imported_plans(txn: Transaction) -> list[ImportedPlan]:
    """The plan that was imported most recently comes first."""
    plans: dict[int | str, ImportedPlan] = {}
    project = txn.backend.project

    def add(record: ImportRecord) -> None:
        plans.setdefault(record.plan, ImportedPlan(record, project)).add(record)

    moved = {(t.first_id, t.created_at): i for i, t in txn.graph.tasks.items() if t.first_id != i}
    for record in _standing(txn, list(_read(txn))):
        add(record)
    for plan in plans.values() if moved else ():
        ids = {row.id: moved.get((row.id, row.created_at), row.id) for row in plan.rows.values()}
        plan.rows = {key: with_ids(row, ids) for key, row in plan.rows.items()}
    for record in _from_provenance(txn, list(plans.values())):
        add(record)
    remembered = (plan for plan in plans.values() if plan.rows)
    return sorted(remembered, key=lambda p: (p.latest.position, p.latest.time), reverse=True)


def _read(txn: Transaction) -> Iterator[ImportRecord]:
    blobs = txn.backend.blobs
    for name in blobs.names(FOLDER):
        try:
            data = zlib.decompress(blobs.read(name) or b"", wbits=31)
            yield msgspec.json.decode(data, type=ImportRecord)
        except (zlib.error, msgspec.DecodeError, UnicodeDecodeError) as error:
            # Its rows still find their tasks, by the provenance in their metadata.
            logger.warning("%s cannot be read, so edits to its plan may conflict: %s", name, error)


def _standing(txn: Transaction, records: list[ImportRecord]) -> list[ImportRecord]:
    if not records:
        return []
    times: dict[int, int] = {}
    restored: dict[str, int] = {}  # when a restore, or the undoing of an import, removed each task
    for entry, undone in with_undone(txn.history.backwards(since=records[0].position - 1)):
        if not undone:
            times[entry.position] = entry.time
            for change in entry.changes if entry.operation == "restore" else ():
                restored.setdefault(change.id, 0 if change.after else entry.position)
        elif entry.operation == "import_tasks":  # a move brings the records of earlier imports
            for change in (change for change in entry.changes if change.before is None):
                restored.setdefault(change.id, entry.position)

    def stands(record: ImportRecord) -> bool:
        if record.follows is not None:
            return record.follows <= txn.history.begins or record.follows in times
        return record.position <= txn.history.begins or times.get(record.position) == record.time

    kept = list(filter(stands, records))
    for record in kept if restored else ():
        rows = record.rows.items()
        record.rows = {k: row for k, row in rows if restored.get(row.id, 0) < record.position}
    return kept


def _from_provenance(txn: Transaction, plans: list[ImportedPlan]) -> Iterator[ImportRecord]:
    """Stand-ins for records that are not here, as in a clone or after the side folder was lost."""
    recorded = {(row.id, file) for p in plans for row in p.rows.values() for file in p.files}
    groups: dict[tuple[str, str | None], dict[str, Task]] = defaultdict(dict)
    for task_id in sorted(txn.graph.tasks, key=id_order):
        task = txn.graph.tasks[task_id]
        if (source := provenance.provenance_of(task)) and (task_id, source.file) not in recorded:
            groups[source.file, source.place][source.key] = task
    for (file, place), rows in groups.items():
        plan = f"t{next(iter(rows.values())).id}"
        yield ImportRecord(plan, file, None, 0, 0, "", rows, place, unsettled=list(rows))
