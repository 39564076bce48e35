"""A follower while a writer is half way, and while the kernel refuses file events."""

import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pytest

import graphstore
from benchmarks import graphs
from graphstore.backends.folder.journal import Journal
from graphstore.live import follower as following
from tests.support.folders import own_store
from tests.support.programs import require
from tests.support.server import PATIENCE, wait_for
from tests.support.stores import LAYOUTS

WRITES = {
    "create_task": lambda store, task_id: store.create_task("New"),
    "update_task": lambda store, task_id: store.update_task(task_id, subject="Renamed"),
    "delete_task": lambda store, task_id: store.delete_task(task_id),
}


@pytest.fixture(params=LAYOUTS)
def clients(request, tmp_path):
    folder = graphstore.init(tmp_path / "shop", layout=request.param)
    with graphstore.open(folder) as writer, graphstore.open(folder) as reader:
        yield writer, reader, reader.get_task(writer.create_task("Old").id).id


@contextmanager
def stopped_before_its_entry(write, reader, monkeypatch):
    """Run a write until the reader has seen its files. It goes on when the block ends."""
    resume, append, before = threading.Event(), Journal.append, reader.recall()

    def append_later(*arguments, **options):
        resume.wait(PATIENCE)
        return append(*arguments, **options)

    monkeypatch.setattr(Journal, "append", append_later)
    with ThreadPoolExecutor() as threads:
        writing = threads.submit(write)
        try:
            wait_for(lambda: reader.list_tasks() and reader.recall() != before)
            yield threads
        finally:
            resume.set()
        writing.result()


@pytest.fixture
def half_way(clients, monkeypatch):
    """Calls `read` in the middle of a write, which ends once `read` has returned or is waiting."""
    writer, reader, task_id = clients
    monkeypatch.setattr(following, "ENTRY_WAIT_SECONDS", PATIENCE)
    backend, waiting = reader.engine.backend, threading.Event()
    lock_holder = backend.lock_holder
    monkeypatch.setattr(backend, "lock_holder", lambda: waiting.set() or lock_holder())

    def half_way(operation, read):
        write = partial(WRITES[operation], writer, task_id)
        with stopped_before_its_entry(write, reader, monkeypatch) as threads:
            reading = threads.submit(read)
            wait_for(lambda: waiting.is_set() or reading.done())
        return reading.result()

    return half_way


@pytest.mark.parametrize("operation", WRITES)
def test_a_commit_seen_half_way_arrives_with_its_event(clients, half_way, operation):
    _, reader, _ = clients
    with reader.follow() as follower:
        update = half_way(operation, partial(follower.next, PATIENCE))
    assert len(update.tasks + update.removed) == 1
    assert [event.operation for event in update.events] == [operation]


def test_a_first_snapshot_is_not_ahead_of_its_position(clients, half_way):
    writer, reader, _ = clients
    with half_way("delete_task", reader.follow) as follower:
        assert follower.snapshot() == writer.get_graph()


def test_a_suspended_writer_does_not_silence_a_follower(clients, monkeypatch):
    writer, reader, task_id = clients
    monkeypatch.setattr(following, "ENTRY_WAIT_SECONDS", 0.05)
    with (
        reader.follow() as follower,
        stopped_before_its_entry(lambda: writer.delete_task(task_id), reader, monkeypatch),
    ):
        assert follower.next(PATIENCE).removed == [task_id]


def test_another_programs_new_file_waits_for_no_entry(tmp_path, monkeypatch):
    folder = graphstore.init(tmp_path / "shop")
    with graphstore.open(folder) as store:
        store.create_task("Old")
        with store.follow() as follower:
            monkeypatch.setattr(following, "QUIET_POLLS", float("inf"))
            monkeypatch.setattr(following, "ENTRY_WAIT_SECONDS", float("inf"))
            document = graphs.document(graphs.Node(2, "New", "", [], completed=False))
            Path(folder, "new").write_text(json.dumps(document))
            Path(folder, "new").rename(Path(folder, "task_2.json"))
            assert [task.subject for task in follower.next(PATIENCE).tasks] == ["New"]


AT_THE_LIMIT = """
import logging, sys
from pathlib import Path
import graphstore
from graphstore.backends.folder.backend import FolderBackend

logging.basicConfig()
FolderBackend.poll_seconds = 3600  # Only the watcher's thread can now cause a rescan.
folder, limit = map(Path, sys.argv[1:])
limit.write_text("0")
with graphstore.open(folder) as reader, graphstore.open(folder) as writer:
    with reader.follow() as follower:
        for subject in ("first", "second", "third"):
            writer.create_task(subject)
            print(follower.next(30).tasks[0].subject)
            if subject == "second":
                limit.write_text("8")
"""


@pytest.mark.parametrize("limit", ["max_inotify_instances", "max_inotify_watches"])
def test_changes_are_still_heard_at_the_kernels_limits(tmp_path, limit):
    """The limit is that of a new user namespace, so the machine's own stays as it is."""
    namespace = [require("unshare", "util-linux"), "--user", "--map-root-user"]
    if subprocess.run([*namespace, "true"], capture_output=True).returncode:
        pytest.skip("needs user namespaces")
    script = [sys.executable, "-c", AT_THE_LIMIT, own_store(tmp_path), f"/proc/sys/user/{limit}"]
    done = subprocess.run([*namespace, *script], capture_output=True, text=True)
    assert done.stdout.split() == ["first", "second", "third"], done.stderr
    (warning,) = done.stderr.splitlines()
    assert "folders are polled" in warning
