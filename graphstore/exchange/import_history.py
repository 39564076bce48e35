"""What earlier imports brought in, so that the next can tell what has changed in the source.

A record is written before its commit and is never changed. It counts only while history shows
that commit as standing, which is how undo and restore take an import's memory back with it.
"""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath

import msgspec
from msgspec import Struct, field

from graphstore.exchange.history_export import IMPORTS_FOLDER
from graphstore.exchange.plan import ParsedPlan
from graphstore.exchange.reports import ImportFormat, Source
from graphstore.task import Task
from graphstore.transaction import Transaction


class ImportRecord(Struct):
    plan: int = field(name="lineage")  # the position of the first import of this plan
    name: str
    format: ImportFormat
    position: int
    time: int
    actor: str
    rows: dict[str, Task]  # by key, as the source had them, with the store's ids


class ImportedPlan:
    """Every import of one plan, added up."""

    def __init__(self, first: ImportRecord) -> None:
        self.number = first.plan
        self.file = short_name(first.name)
        self.latest = first
        self.imports = 0
        self.rows: dict[str, Task] = {}

    def add(self, record: ImportRecord) -> None:
        self.latest = record
        self.imports += 1
        self.rows |= record.rows

    def agreement(self, plan: ParsedPlan) -> tuple[int, int]:
        """How many keys it shares with a plan, and how many of those are plainly the same row."""
        shared = self.rows.keys() & plan.rows.keys()
        return len(shared), sum(_alike(self.rows[key], plan.rows[key]) for key in shared)

    def describe(self, txn: Transaction) -> Source:
        last, tasks = self.latest, txn.graph.tasks
        present = [tasks[row.id] for row in self.rows.values() if row.id in tasks]
        counts = len(self.rows), len(present), sum(task.completed for task in present)
        when = last.time, last.actor, last.position
        return Source(last.name, last.format, self.imports, *when, *counts)


def short_name(name: str) -> str:
    """A folder on one person's machine is no part of a shared task."""
    return PurePosixPath(name.replace("\\", "/").removesuffix("/.tasks")).name or name


def keep(txn: Transaction, record: ImportRecord) -> None:
    def write() -> None:
        data = gzip.compress(msgspec.json.encode(record), compresslevel=1)
        txn.backend.blobs.write(f"{IMPORTS_FOLDER}/{record.position:012}.json.gz", data)

    txn.before_commit.append(write)


def imported_plans(txn: Transaction) -> list[ImportedPlan]:
    """The most recently imported first."""
    found: dict[int, ImportedPlan] = {}
    for record in _standing(txn, list(_read(txn))):
        found.setdefault(record.plan, ImportedPlan(record)).add(record)
    return sorted(found.values(), key=lambda imported: -imported.latest.position)


def recall(txn: Transaction, plan: ParsedPlan, name: str) -> ImportedPlan | None:
    """The earlier imports of this plan. Files get moved, and names such as tasks.md get reused."""
    best, most = None, 0
    for imported in imported_plans(txn):
        shared, same = imported.agreement(plan)
        size = max(len(plan.rows), len(imported.rows))
        # Two plans that number their rows share ids, and may well share a first step.
        if imported.latest.name == name and shared and (same * 2 >= shared or size < 3):
            return imported
        if same > most and same * 2 > size:
            best, most = imported, same
    return best


def _alike(earlier: Task, row: Task) -> bool:
    signs = (
        (getattr(row, n), getattr(earlier, n)) for n in ("subject", "description", "created_at")
    )
    return any(now and now == then for now, then in signs)


def _read(txn: Transaction) -> Iterator[ImportRecord]:
    blobs = txn.backend.blobs
    for name in blobs.names(IMPORTS_FOLDER):
        # Without a record, rows are still matched by their source ids; they only merge less.
        with suppress(zlib.error, msgspec.DecodeError, UnicodeDecodeError):
            data = zlib.decompress(blobs.read(name) or b"", wbits=31)
            yield msgspec.json.decode(data, type=ImportRecord)


def _standing(txn: Transaction, records: list[ImportRecord]) -> list[ImportRecord]:
    if not records:
        return []
    undone: set[int] = set()
    times: dict[int, int] = {}
    restored: dict[str, int] = {}  # when a restore, or the undoing of an import, removed each task
    for entry in txn.past.backwards(since=records[0].position - 1):
        if entry.position not in undone:
            undone.update(entry.undoes)
            times[entry.position] = entry.time
            for change in entry.changes if entry.operation == "restore" else ():
                restored.setdefault(change.id, 0 if change.after else entry.position)
        elif entry.operation == "import_tasks":  # a move brings the records of earlier imports
            for change in (change for change in entry.changes if change.before is None):
                restored.setdefault(change.id, entry.position)
    kept = [r for r in records if r.position <= txn.past.begins or times.get(r.position) == r.time]
    for record in kept if restored else ():
        rows = record.rows.items()
        record.rows = {k: row for k, row in rows if restored.get(row.id, 0) < record.position}
    return [record for record in kept if record.rows]
