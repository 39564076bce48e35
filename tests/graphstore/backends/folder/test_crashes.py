"""A killed writer or a failing disk leaves all of a change or none of it."""

import errno
import os
import random
import shutil
import signal
import time
from collections import Counter
from contextlib import suppress
from itertools import count

import pytest

import graphstore
from tests.support import workers
from tests.support.stores import LAYOUTS, Folder, finish, plan

pytestmark = pytest.mark.parametrize("kind", LAYOUTS)

CHANGES = {
    "one file": lambda a, b, c: ("claim_task", {"task_id": b}),
    "one new file": lambda a, b, c: ("create_task", {"subject": "d"}),
    "new and changed files": lambda a, b, c: (
        "create_tasks",
        {"tasks": [{"subject": "d", "reports_to": [b, c]}, {"subject": "e", "priority": 0}]},
    ),
    "removed and changed files": lambda a, b, c: ("delete_task", {"task_id": b}),
    "an archive": lambda a, b, c: ("archive", {"days": 0}),
}


def outline(store):
    """The graph in terms that do not depend on ids or times."""
    view = store.get_graph()
    assert view.problems == []
    subjects = {task.id: task.subject for task in view.tasks}
    return sorted(
        (task.subject, task.state, task.priority, sorted(subjects[i] for i in task.blocked_by))
        for task in view.tasks + view.gone
    )


def let_locks_go_stale(folder):
    for lock in [*folder.path.glob("*.lock"), *folder.path.parent.glob("*.lock")]:
        if lock.is_dir():
            os.utime(lock, (1, 1))


def write_nothing(store):
    """Takes the lock, as any writer would, and so finishes what a dead one began."""
    store.doctor(fix=True)


class Trial:
    """One change, on fresh copies of one store."""

    def __init__(self, opener, change):
        self.folder, self.open = Folder(opener.location, opener.kind), opener
        store = opener()
        task_ids = plan(store, a="", b="a", c="b")
        finish(store, task_ids[0])
        self.call = CHANGES[change](*task_ids)
        self.before, self.old_bytes = outline(store), self.folder.files()
        self._copy = shutil.copytree(self.folder.path, self.folder.path.with_name("copy"))
        store.call(*self.call)
        self.after = outline(store)
        assert self.after != self.before

    def reset(self):
        self.open.close()
        shutil.rmtree(self.folder.path)
        shutil.copytree(self._copy, self.folder.path)
        return self.open()

    def check_recovery(self, store, outcome):
        """The next writer, then the files alone, tell the same story as the first reader did."""
        let_locks_go_stale(self.folder)
        write_nothing(store)
        assert outline(store) == outline(self.open()) == outcome
        assert not (self.folder.side / "intent.json").exists()
        shutil.rmtree(self.folder.side)
        assert [row[:2] for row in outline(self.open())] == [row[:2] for row in outcome]


@pytest.mark.parametrize("change", CHANGES)
def test_sigkill_at_each_step(opener, change):
    trial, outcomes = Trial(opener, change), []
    for step in count():
        survivor = trial.reset()
        process = workers.start(workers.die_at_step, opener.location, step, *trial.call)
        process.join()
        outcomes.append(outline(opener()))
        assert outcomes[-1] in (trial.before, trial.after)
        assert outline(survivor) == outcomes[-1]
        trial.check_recovery(survivor, outcomes[-1])
        if process.exitcode == 0:
            break
        assert process.exitcode == -signal.SIGKILL
    turn = outcomes.index(trial.after)
    assert turn > 0
    assert trial.before not in outcomes[turn:]


def test_sigkill_at_random_moments(fresh_store, kind):
    """Fifty times in each of the four layouts."""
    rng = random.Random(kind)
    for _ in range(5):
        with fresh_store() as opener:
            folder, acknowledged = Folder(opener.location, kind), {}
            for _ in range(10):
                acknowledged |= kill_a_writer(opener.location, rng.uniform(0, 0.03))
                let_locks_go_stale(folder)
                check_whole_batches(opener().get_graph(), acknowledged)


def kill_a_writer(location, delay):
    receiver, sender = workers.PROCESSES.Pipe(duplex=False)
    with receiver:
        with sender:
            process = workers.start(workers.write_for_ever, location, "alice", sender)
        receiver.recv()
        time.sleep(delay)
        process.kill()
        process.join()
        assert process.exitcode == -signal.SIGKILL
        acknowledged = {}
        with suppress(EOFError):
            while message := receiver.recv():
                acknowledged |= dict.fromkeys(*message)
    return acknowledged


def check_whole_batches(view, acknowledged):
    tasks = {task.id: task for task in view.tasks}
    assert view.problems == []
    assert len(set(Counter(task.subject for task in view.tasks).values())) <= 1
    for first in (task for task in view.tasks if task.subject == "first"):
        completed = [tasks[i].status == "completed" for i in (first.id, *first.blocks)]
        assert completed in ([True] * 3, [False] * 3)
    for task_id, status in acknowledged.items():
        assert status in ("pending", tasks[task_id].status)


class FailingDisk:
    """From its nth write on, each fails until `times` have."""

    def __init__(self, number, first, times):
        self._number, self._first, self._times = number, first, times
        self._steps = count()
        self.failures = 0

    def __call__(self, name):
        if next(self._steps) >= self._first and self.failures < self._times:
            self.failures += 1
            raise OSError(self._number, os.strerror(self._number))


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("cause", ["ENOSPC", "EIO"])
def test_a_disk_that_fails_from_each_write_on(opener, change, cause):
    trial = Trial(opener, change)
    for step in count():
        store, error = trial.reset(), None
        disk = FailingDisk(getattr(errno, cause), step, times=10**6)
        try:
            with workers.intercepted(workers.WRITES, disk), pytest.MonkeyPatch.context() as patch:
                patch.setattr("graphstore.disk.PAUSE", 0)
                store.call(*trial.call)
        except graphstore.TaskError as caught:
            error = caught
            assert (error.code, error.details["errno"]) == ("task_storage_error", cause)
        made = error is None or error.details.get("written")
        if not made:
            assert trial.folder.files() == trial.old_bytes
        leftovers = [*trial.folder.path.rglob("*.tmp"), *trial.folder.side.glob("staged-*")]
        assert leftovers == []
        outcome = trial.after if made else trial.before
        assert outline(store) == outline(opener()) == outcome
        trial.check_recovery(store, outcome)
        if not disk.failures:
            break
    assert step > 2


@pytest.mark.parametrize("change", CHANGES)
def test_a_transient_error_at_each_write_is_retried(opener, change, monkeypatch):
    monkeypatch.setattr("graphstore.disk.PAUSE", 0)
    trial = Trial(opener, change)
    for step in count():
        store, disk = trial.reset(), FailingDisk(errno.EIO, step, times=3)
        with workers.intercepted(workers.WRITES + workers.REMOVALS, disk):
            store.call(*trial.call)
        assert outline(opener()) == trial.after
        assert store.get_history().changes[-1].operation == trial.call[0]
        if not disk.failures:
            break
