"""Our locks exclude the folder's own program, and its locks exclude us."""

import errno
import fcntl
import json
import os
import subprocess
import threading
import time
from pathlib import Path

import pytest

from graphstore.backends.folder.directory_lock import DirectoryLock
from tests.support import workers
from tests.support.programs import require
from tests.support.stores import ids, plan, refused

NEIGHBOUR = Path(__file__).with_name("neighbour.js")


def lock_folder(folder):
    name = {"claude": ".lock.lock", "tutorial": "../.tasks.lock"}[folder.layout]
    return folder.path / name


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setenv("TASKWEB_LOCK_TIMEOUT", "0.05")


@pytest.mark.parametrize("kind", ["tutorial", "claude"])
def test_node_and_our_processes_share_a_folder_and_lose_nothing(store, opener, folder, kind):
    node = require("node", "nodejs")
    if not (NEIGHBOUR.parents[4] / "node_modules/proper-lockfile").exists():
        pytest.skip("needs proper-lockfile: run `npm install`")
    made = ids(store.create_tasks([{"subject": "shared"}] * 60).tasks)
    command = [node, NEIGHBOUR, kind, folder.path, "node", "20"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as neighbour:
        try:
            neighbour.stdout.readline()
            neighbour.stdin.close()
            ours = workers.together(workers.create_and_drain, opener.location, "ab", 20)
            theirs = json.loads(neighbour.stdout.read())
        finally:
            neighbour.kill()
    reports = [("node", theirs), *ours]
    created = made + [task_id for _, report in reports for task_id in report["created"]]
    completed = [(i, agent) for agent, report in reports for i in report["completed"]]
    page = opener().list_tasks()
    assert (sorted(ids(page.tasks)), page.problems) == (sorted(created), [])
    assert sorted((t.id, t.owner) for t in page.tasks if t.status != "pending") == sorted(completed)
    assert set(made) <= dict(completed).keys()


@pytest.mark.parametrize("kind", ["taskweb", "learn"])
def test_a_timeout_names_the_holder_and_its_death_frees_the_lock(store, opener, impatient):
    (a,) = plan(store, a="")
    holding = workers.PROCESSES.Event()
    holder = workers.start(workers.hold_lock, opener.location, holding)
    try:
        assert holding.wait(60)
        with refused("task_lock_timeout", rf"held for [\d.]+ s by holder \(process {holder.pid}"):
            store.claim_task(a)
        assert store.get_task(a).state == "ready"
        assert [fault.code for fault in opener().faults()] == ["task_lock_timeout"]
    finally:
        holder.kill()
        holder.join()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TASKWEB_LOCK_TIMEOUT", "60")
        assert store.claim_task(a).owner == "alice"


@pytest.mark.parametrize("kind", ["taskweb"])
def test_writers_that_gave_up_share_one_wait_and_leave_the_lock_free(store, folder, impatient):
    def waits():
        return {thread for thread in threading.enumerate() if thread.name == "flock"}

    (a,) = plan(store, a="")
    earlier = waits()
    with open(folder.path / ".lock") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        for _ in range(3):
            with refused("task_lock_timeout"):
                store.claim_task(a)
        (wait,) = waits() - earlier
    wait.join()
    with open(folder.path / ".lock") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    assert store.claim_task(a).id == a


@pytest.mark.parametrize("kind", ["taskweb"])
def test_an_error_in_the_queue_for_the_lock_reaches_the_writer(store, folder, monkeypatch):
    def refuse_to_wait(descriptor, operation, flock=fcntl.flock):
        if operation == fcntl.LOCK_EX:
            raise OSError(errno.ENOLCK, os.strerror(errno.ENOLCK))
        flock(descriptor, operation)

    (a,) = plan(store, a="")
    with open(folder.path / ".lock") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        monkeypatch.setattr(fcntl, "flock", refuse_to_wait)
        with refused("task_storage_error", "ENOLCK"):
            store.claim_task(a)
    assert store.claim_task(a).id == a


@pytest.mark.parametrize("kind", ["tutorial", "claude"])
def test_a_live_directory_lock_is_left_alone_and_a_stale_one_removed(store, folder, impatient):
    lock = lock_folder(folder)
    lock.mkdir()
    stamp = lock.stat().st_mtime_ns
    with refused("task_lock_timeout", "held for"):
        store.create_task("a")
    assert lock.stat().st_mtime_ns == stamp
    os.utime(lock, (1, 1))
    store.create_task("a")
    assert not lock.exists()


@pytest.mark.parametrize("kind", ["claude"])
def test_claude_codes_lock_on_one_file_is_honoured(store, folder, monkeypatch):
    monkeypatch.setattr("graphstore.backends.folder.directory_lock._FILE_TIMEOUT", 0.05)
    a, b = plan(store, a="", b="")
    Path(f"{folder.file(a)}.lock").mkdir()
    with refused("task_lock_timeout"):
        store.claim_task(a)
    store.claim_task(b)


@pytest.mark.parametrize("kind", ["tutorial"])
def test_a_lock_that_was_taken_from_us_stops_the_commit(store, folder):
    (a,) = plan(store, a="")
    before = folder.files()

    def steal(name):
        os.utime(lock_folder(folder), (time.time() + 1,) * 2)

    with workers.intercepted(["write"], steal), refused("task_lock_timeout", "took the lock"):
        store.claim_task(a)
    assert folder.files() == before
    assert lock_folder(folder).exists()


@pytest.mark.parametrize("kind", ["tutorial"])
def test_the_python_ports_lock_file_is_shared_and_left_in_place(store, folder, impatient):
    with open(lock_folder(folder), "w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        with refused("task_lock_timeout"):
            store.create_task("a")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TASKWEB_LOCK_TIMEOUT", "60")
        store.create_task("a")
    assert lock_folder(folder).read_bytes() == b""


def test_a_held_directory_lock_is_kept_fresh(tmp_path):
    path = tmp_path / "lock"
    with DirectoryLock(str(path), stale=0.03).hold("alice", 60):
        first = path.stat().st_mtime_ns
        while path.stat().st_mtime_ns == first:
            time.sleep(0.01)
