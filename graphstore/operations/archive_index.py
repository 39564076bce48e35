"""Which tasks are archived.

A bundle is written before its tasks are removed, and is never changed. So it still holds a task
that has come back, and a task counts as archived only while the store lacks it and it has not
been struck off, as a deletion does.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from graphstore.backends import BlobStore
from graphstore.history import Entry
from graphstore.operations import bundles
from graphstore.task import Task, id_order
from graphstore.transaction import Transaction

FOLDER = "archive"
STRUCK = f"{FOLDER}/struck.txt"  # an id on each line


def tasks(txn: Transaction) -> dict[str, Task]:
    """In id order."""
    latest = {task.id: task for task in reversed(list(_newest_first(txn.backend.blobs)))}
    ids = latest.keys() - txn.graph.tasks.keys() - _struck(txn.backend.blobs)
    return {task_id: latest[task_id] for task_id in sorted(ids, key=id_order)}


def find(txn: Transaction, task_id: str) -> Task | None:
    task = next((task for task in _newest_first(txn.backend.blobs) if task.id == task_id), None)
    return task if task and task_id not in _struck(txn.backend.blobs) else None


def keep(txn: Transaction, records: Sequence[Task]) -> None:
    blobs = txn.backend.blobs
    name = f"{FOLDER}/{bundles.next_number(blobs, FOLDER)}-{txn.now}"
    txn.before_commit.append(lambda: bundles.write(blobs, name, records))
    _mark(txn, {task.id: False for task in records})


def strike(txn: Transaction, task_id: str) -> None:
    """Whether a bundle holds it is not looked up, which would cost a reading of them all."""
    if bundles.names(txn.backend.blobs, FOLDER):
        _mark(txn, {task_id: True})


def follow_undo(
    txn: Transaction, entries: Iterable[Entry], origins: Callable[[Entry], Iterable[Entry]]
) -> None:
    """Leave the archive as it was before these events, given what each of them comes of."""
    blobs, marks = txn.backend.blobs, dict[str, bool]()
    for entry in entries if bundles.names(blobs, FOLDER) else ():
        going = {c.id: c.before is None for c in entry.changes if None in (c.before, c.after)}
        for origin in origins(entry) if going else ():
            if origin.operation not in ("undo", "restore"):
                deletes = origin.operation not in ("archive", "unarchive")
                marks |= {c.id: deletes and going[c.id] for c in origin.changes if c.id in going}
            if origin.operation == "import_tasks":
                marks |= dict.fromkeys(_kept_at(blobs, origin.time), any(going.values()))
    _mark(txn, marks)


def _kept_at(blobs: BlobStore, time: int) -> list[str]:
    names = [name for name in bundles.names(blobs, FOLDER) if name.endswith(f"-{time}")]
    return [task.id for name in names for task in bundles.read(blobs, name)]


def _newest_first(blobs: BlobStore) -> Iterator[Task]:
    for name in bundles.names(blobs, FOLDER):
        yield from bundles.read(blobs, name)


def _mark(txn: Transaction, marks: Mapping[str, bool]) -> None:
    blobs = txn.backend.blobs
    before = _struck(blobs) if marks else set()
    after = {task_id for task_id in before | marks.keys() if marks.get(task_id, True)}
    if after != before:
        # Not an append, which a power cut may lose: a task just archived would then be nowhere.
        data = "".join(f"{task_id}\n" for task_id in sorted(after)).encode()
        txn.before_commit.append(lambda: blobs.write(STRUCK, data))


def _struck(blobs: BlobStore) -> set[str]:
    return set((blobs.read(STRUCK) or b"").decode(errors="replace").splitlines())
