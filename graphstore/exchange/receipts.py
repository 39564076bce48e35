"""What earlier imports brought in, so that the next can tell what has changed in the source.

A receipt is written before its commit and is never changed. It counts only while history shows
that commit as standing, which is how undo and restore take an import's memory back with it.
"""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath

import msgspec
from msgspec import Struct

from graphstore.exchange.annals import RECEIPTS
from graphstore.exchange.plan import Plan
from graphstore.exchange.reports import ImportFormat, Source
from graphstore.task import Task
from graphstore.transaction import Transaction


class Receipt(Struct):
    lineage: int  # the position of the first import of this plan
    name: str
    format: ImportFormat
    position: int
    time: int
    actor: str
    rows: dict[str, Task]  # by key, as the source had them, with the store's ids


class Lineage:
    """Every import of one plan, added up."""

    def __init__(self, first: Receipt) -> None:
        self.number = first.lineage
        self.file = short_name(first.name)
        self.latest = first
        self.imports = 0
        self.rows: dict[str, Task] = {}

    def add(self, receipt: Receipt) -> None:
        self.latest = receipt
        self.imports += 1
        self.rows |= receipt.rows

    def agreement(self, plan: Plan) -> tuple[int, int]:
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


def keep(txn: Transaction, receipt: Receipt) -> None:
    def write() -> None:
        data = gzip.compress(msgspec.json.encode(receipt), compresslevel=1)
        txn.backend.blobs.write(f"{RECEIPTS}/{receipt.position:012}.json.gz", data)

    txn.before_commit.append(write)


def lineages(txn: Transaction) -> list[Lineage]:
    """The most recently imported first."""
    found: dict[int, Lineage] = {}
    for receipt in _standing(txn, list(_read(txn))):
        found.setdefault(receipt.lineage, Lineage(receipt)).add(receipt)
    return sorted(found.values(), key=lambda lineage: -lineage.latest.position)


def recall(txn: Transaction, plan: Plan, name: str) -> Lineage | None:
    """The earlier imports of this plan. Files get moved, and names such as tasks.md get reused."""
    best, most = None, 0
    for lineage in lineages(txn):
        shared, same = lineage.agreement(plan)
        size = max(len(plan.rows), len(lineage.rows))
        # Two plans that number their rows share ids, and may well share a first step.
        if lineage.latest.name == name and shared and (same * 2 >= shared or size < 3):
            return lineage
        if same > most and same * 2 > size:
            best, most = lineage, same
    return best


def _alike(earlier: Task, row: Task) -> bool:
    signs = (
        (getattr(row, n), getattr(earlier, n)) for n in ("subject", "description", "created_at")
    )
    return any(now and now == then for now, then in signs)


def _read(txn: Transaction) -> Iterator[Receipt]:
    blobs = txn.backend.blobs
    for name in blobs.names(RECEIPTS):
        # Without a receipt, rows are still matched by their source ids; they only merge less.
        with suppress(zlib.error, msgspec.DecodeError, UnicodeDecodeError):
            data = zlib.decompress(blobs.read(name) or b"", wbits=31)
            yield msgspec.json.decode(data, type=Receipt)


def _standing(txn: Transaction, receipts: list[Receipt]) -> list[Receipt]:
    if not receipts:
        return []
    undone: set[int] = set()
    times: dict[int, int] = {}
    restored: dict[str, int] = {}  # when a restore, or the undoing of an import, removed each task
    for entry in txn.past.backwards(since=receipts[0].position - 1):
        if entry.position not in undone:
            undone.update(entry.undoes)
            times[entry.position] = entry.time
            for change in entry.changes if entry.operation == "restore" else ():
                restored.setdefault(change.id, 0 if change.after else entry.position)
        elif entry.operation == "import_tasks":  # a move brings the receipts of earlier imports
            for change in (change for change in entry.changes if change.before is None):
                restored.setdefault(change.id, entry.position)
    kept = [r for r in receipts if r.position <= txn.past.begins or times.get(r.position) == r.time]
    for receipt in kept if restored else ():
        rows = receipt.rows.items()
        receipt.rows = {k: row for k, row in rows if restored.get(row.id, 0) < receipt.position}
    return [receipt for receipt in kept if receipt.rows]
