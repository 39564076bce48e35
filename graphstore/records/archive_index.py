"""Which tasks are archived.

A bundle is written before its tasks are removed, and is never changed. So it still holds a task
that has come back, and a task counts as archived only while the store lacks it and it has not
been marked as deleted. Of a task's records, the one in the newest bundle counts.

An edge with an archived end is always named in the record of an end that is archived.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from weakref import WeakKeyDictionary

from graphstore.backends import BlobStore
from graphstore.history import Entry
from graphstore.records import bundles
from graphstore.task import Task, id_order, same
from graphstore.task_versions import content, fingerprint, is_among
from graphstore.transaction import Transaction

FOLDER = "archive"
DELETED_IDS = f"{FOLDER}/struck.txt"  # It has an id on each line.

# A claim reads each bundle once in a process, and keeps only what an input needs.
_results: WeakKeyDictionary[BlobStore, dict[str, "_Results"]] = WeakKeyDictionary()


def tasks(txn: Transaction) -> dict[str, Task]:
    """The archived tasks, in id order."""
    latest = _latest_records(txn.backend.blobs)
    ids = [
        i for i in latest.keys() - _deleted_ids(txn.backend.blobs) if _is_archived(txn, latest[i])
    ]
    return {task_id: latest[task_id] for task_id in sorted(ids, key=id_order)}


def find(txn: Transaction, task_id: str) -> Task | None:
    blobs = txn.backend.blobs
    for name in bundles.names(blobs, FOLDER):
        if found := [task for task in bundles.scan(blobs, name) if task.id == task_id]:
            return None if task_id in _deleted_ids(blobs) else found[0]
    return None


def tasks_in(blobs: BlobStore, files: Collection[str], deleted: bytes) -> dict[str, Task]:
    """The records of an archive that has only these files, as one side of a git merge does."""
    names = [name for name in bundles.names(blobs, FOLDER) if name + bundles.SUFFIX in files]
    latest = {task.id: task for name in reversed(names) for task in bundles.scan(blobs, name)}
    return {task_id: latest[task_id] for task_id in latest.keys() - _ids(deleted)}


def results_for(txn: Transaction, task: Task) -> list[Task]:
    """The archived tasks with a result that are its children, or block it or an ancestor."""
    blobs, ancestry = txn.backend.blobs, [task, *txn.graph.ancestors(task)]
    cache, found = _results.setdefault(blobs, {}), dict[str, Task]()
    for name in reversed(_bundles_since(blobs, ancestry)):
        bundle = cache[name] = cache.get(name) or _Results(bundles.scan(blobs, name))
        found = {i: record for i, record in found.items() if i not in bundle.ids}
        found |= bundle.children.get(task.id, {})
        for member in ancestry:
            found |= bundle.blockers.get(member.id, {})
    ids = found.keys() - _deleted_ids(blobs) if found else ()
    return [found[i] for i in sorted(ids, key=id_order) if _is_archived(txn, found[i])]


def shadowed(txn: Transaction) -> list[Task]:
    """The records that cannot be reached, because another clone gave their id to another task."""
    records = list(_newest_first(txn.backend.blobs))
    holders = {task.id: task for task in reversed(records)} | txn.graph.tasks
    hidden = {
        (task.id, task.created_at): task
        for task in reversed(records)
        if task.created_at
        and holders[task.id].created_at not in (None, task.created_at)
        and holders[task.id].subject != task.subject
    }
    if not hidden:
        return []
    renumbered = {fingerprint(t) for t in records if (t.id, t.created_at) not in hidden}
    deleted = _deleted_ids(txn.backend.blobs)
    return [t for t in hidden.values() if t.id not in deleted and fingerprint(t) not in renumbered]


def keep(txn: Transaction, records: Sequence[Task]) -> None:
    # If the step named `txn`, that cycle would keep the records until the next collection.
    blobs, now = txn.backend.blobs, txn.now

    def write() -> None:
        bundles.write(blobs, f"{FOLDER}/{bundles.next_number(blobs, FOLDER)}-{now}", records)

    if records:
        txn.before_commit.append(write)
        _mark(txn, {task.id: False for task in records})


def replace_all(txn: Transaction, records: Mapping[str, Task]) -> None:
    """Make these the archived tasks, and no others."""
    latest = _latest_records(txn.backend.blobs)
    returned = {i for i, record in latest.items() if is_among(record, txn.graph.tasks)}
    marks = dict.fromkeys(latest.keys() - returned, True) | dict.fromkeys(records, False)
    # The list is written even with no marks, which clears it of conflict markers.
    txn.before_commit.append(partial(_write_marks, txn.backend.blobs, marks))
    kept = {
        i for i in records.keys() & latest.keys() if same(content(records[i]), content(latest[i]))
    }
    keep(txn, [task for task_id, task in records.items() if task_id not in kept])


def mark_deleted(txn: Transaction, task_id: str) -> None:
    _mark(txn, {task_id: True})


def follow_undo(txn: Transaction, entries: Iterable[Entry]) -> None:
    """Leave the archive as it was before these events."""
    blobs, marks = txn.backend.blobs, dict[str, bool]()
    moved_at: dict[str, int] = {}
    for entry in entries if bundles.names(blobs, FOLDER) else ():
        going = {c.id: c.before is None for c in entry.changes if None in (c.before, c.after)}
        for origin in txn.history.brief().origins(entry) if going else ():
            if origin.operation not in ("undo", "restore"):
                deletes = origin.operation not in ("archive", "unarchive", "doctor")
                marks |= {c.id: deletes and going[c.id] for c in origin.changes if c.id in going}
            if origin.operation in ("archive", "unarchive"):
                moved_at |= {c.id: origin.time for c in origin.changes if going.get(c.id)}
            if origin.operation == "import_tasks":
                marks |= dict.fromkeys(_kept_at(blobs, origin.time), any(going.values()))
    _mark(txn, marks)
    away = {i: time for i, time in moved_at.items() if not marks[i] and i not in txn.graph.tasks}
    keep(txn, _superseded(blobs, away))


def _superseded(blobs: BlobStore, moments: Mapping[str, int]) -> list[Task]:
    """The records that these tasks had at these times, where newer ones have followed."""
    newer, found = set[str](), dict[str, Task]()
    for name in bundles.names(blobs, FOLDER) if moments else ():
        for task in (task for task in bundles.scan(blobs, name) if task.id in moments):
            if _time_of(name) > moments[task.id]:
                newer.add(task.id)
            else:
                found.setdefault(task.id, task)
    return [task for task in found.values() if task.id in newer]


def _is_archived(txn: Transaction, record: Task) -> bool:
    """A clone that pulls another's archiving sees the file go, and keeps the task as gone."""
    task = txn.graph.tasks.get(record.id)
    return task is None or (task.gone and task.version - task.drift <= record.version)


def _kept_at(blobs: BlobStore, time: int) -> list[str]:
    names = [name for name in bundles.names(blobs, FOLDER) if _time_of(name) == time]
    return [task.id for name in names for task in bundles.scan(blobs, name)]


def _time_of(name: str) -> int:
    time = name.rpartition("-")[2]
    return int(time) if time.isdecimal() else 0


def _newest_first(blobs: BlobStore) -> Iterator[Task]:
    for name in bundles.names(blobs, FOLDER):
        yield from bundles.scan(blobs, name)


def _latest_records(blobs: BlobStore) -> dict[str, Task]:
    return {task.id: task for task in reversed(list(_newest_first(blobs)))}


def _mark(txn: Transaction, marks: Mapping[str, bool]) -> None:
    """Only an id that a bundle holds is marked, since in another clone it may be another task's."""
    blobs, going = txn.backend.blobs, [txn.before.get(i) for i in marks if marks[i]]
    names = _bundles_since(blobs, going) if going else ()
    held = {task.id for name in names for task in bundles.scan(blobs, name)}
    if marks := {i: deleted for i, deleted in marks.items() if i in held or not deleted}:
        txn.before_commit.append(partial(_write_marks, blobs, marks))


def _bundles_since(blobs: BlobStore, tasks: Iterable[Task | None]) -> list[str]:
    """No bundle names a task that was created after it, so new work reads none."""
    since = min((task and task.created_at) or 0 for task in tasks)
    return [name for name in bundles.names(blobs, FOLDER) if not 0 < _time_of(name) < since]


def _write_marks(blobs: BlobStore, marks: Mapping[str, bool]) -> None:
    before = blobs.read(DELETED_IDS) or b""
    ids = {task_id for task_id in _ids(before) | marks.keys() if marks.get(task_id, True)}
    after = "".join(f"{task_id}\n" for task_id in sorted(ids)).encode()
    # Not an append, which a power cut may lose: a task just archived would then be nowhere.
    if after != before:
        blobs.write(DELETED_IDS, after)


def _deleted_ids(blobs: BlobStore) -> set[str]:
    return _ids(blobs.read(DELETED_IDS) or b"")


def _ids(deleted: bytes) -> set[str]:
    """Every line is an id, except for the markers of a merge conflict."""
    lines = deleted.decode(errors="replace").splitlines()
    return {line for line in lines if not line.startswith(("<<<", "|||", "===", ">>>"))}


class _Results:
    """A bundle's results, by the ids of the tasks that they are for."""

    def __init__(self, records: Iterable[Task]) -> None:
        self.ids: set[str] = set()
        self.blockers: dict[str, dict[str, Task]] = {}
        self.children: dict[str, dict[str, Task]] = {}
        for record in records:
            self.ids.add(record.id)
            if not record.result:
                continue
            brief = Task(record.id, record.subject, result=record.result, version=record.version)
            for dependant in record.blocks:
                self.blockers.setdefault(dependant, {})[record.id] = brief
            if record.parent:
                self.children.setdefault(record.parent, {})[record.id] = brief
