"""One slow call delays nothing else. Each test holds a call half way, and looks at the others."""

import gc
import os
import signal
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

import graphstore
from graphstore import progress
from graphstore.backends import PROGRESS
from graphstore.engine import lock_progress
from graphstore.graph import Graph
from graphstore.operations.definition import Invocation
from tests.support import workers
from tests.support.server import PATIENCE, serve, wait_for
from tests.support.stores import ids, plan, refused

pytestmark = pytest.mark.parametrize("kind", ["taskweb", "postgresql"])

CHECKLIST = "- [ ] one\n- [ ] two\n- [ ] three\n"


@pytest.fixture
def pool():
    with ThreadPoolExecutor() as pool:
        yield pool


@pytest.fixture
def soon(pool):
    """Run a function, and fail if it is kept waiting."""
    return lambda function, *arguments: pool.submit(function, *arguments).result(PATIENCE)


@pytest.fixture
def held(pool):
    """Start a call, and hold it at the end of its handler, when all of its changes are staged."""

    @contextmanager
    def held(store, name, **arguments):
        reached, released = threading.Event(), threading.Event()
        decide = Invocation.decide

        def holding(call, txn):
            result = decide(call, txn)
            if not reached.is_set():
                reached.set()
                released.wait()
            return result

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Invocation, "decide", holding)
            call = pool.submit(store.call, name, arguments)
            try:
                wait_for(lambda: reached.is_set() or (call.done() and call.result()))
                yield call
            finally:
                released.set()
                call.result(PATIENCE)

    return held


def subjects(store):
    return [task.subject for task in store.list_tasks().tasks]


def test_reads_see_the_state_before_a_slow_write(store, held, soon):
    a, b = plan(store, a="", b="a")
    store.claim_task(a)
    store.fail_task(a, reason="broken")
    before = store.get_graph(), store.vitals(), store.get_history(), store.get_summary()
    exported = store.export_tasks("csv")
    with held(store, "import_tasks", content=CHECKLIST):
        reads = (store.get_graph, store.vitals, store.get_history, store.get_summary)
        assert tuple(map(soon, reads)) == before
        assert soon(store.get_task, b).stuck
        assert soon(store.export_tasks, "csv") == exported
        with refused("task_not_found"):
            soon(store.get_task, "3")
    assert subjects(store) == ["a", "b", "one", "two", "three"]

    with held(store, "undo"):
        assert len(soon(subjects, store)) == 5
    assert subjects(store) == ["a", "b"]


def test_reads_go_back_to_the_store_after_a_slow_write_is_refused(store, other):
    with refused("task_invalid_state"):
        store.undo()
    other.create_task("later")
    assert subjects(store) == ["later"]


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("export_tasks", {}),
        ("get_history", {"actor": "somebody"}),
        ("get_plan", {}),
        ("doctor", {}),
        ("verify_import", {"content": CHECKLIST}),
        ("import_tasks", {"content": CHECKLIST, "dry_run": True}),
    ],
)
def test_a_slow_read_delays_no_write(store, other, held, soon, name, arguments):
    a, b = plan(store, a="", b="a")
    with held(store, name, **arguments):
        assert soon(store.claim_next).task.id == a
        soon(store.complete_task, a)
        assert soon(other.claim_next).task.id == b
        assert soon(subjects, store) == ["a", "b"]
    assert [task.status for task in store.list_tasks().tasks] == ["completed", "in_progress"]


def test_a_slow_read_sees_what_others_have_written(store, other):
    store.get_summary()
    (a,) = plan(other, a="")
    assert ids(store.get_graph().tasks) == [a]


def test_a_snapshot_is_freed_with_its_call(store, request, monkeypatch):
    plan(store, a="")
    store.vitals()
    copies, copy = weakref.WeakSet(), Graph.copy
    monkeypatch.setattr(Graph, "copy", lambda graph: copies.add(made := copy(graph)) or made)
    gc.disable()
    request.addfinalizer(gc.enable)
    store.get_graph()
    store.undo()
    assert not copies


def test_reads_go_on_while_a_large_change_is_read(store, other, pool, soon, monkeypatch):
    (a,) = plan(store, a="")
    monkeypatch.setattr(progress, "MANY", 3)
    other.import_tasks(CHECKLIST)
    reached, released = threading.Event(), threading.Event()
    apply = store.engine.graph.apply

    def held_apply(changes):
        reached.set()
        released.wait()
        return apply(changes)

    monkeypatch.setattr(store.engine, "_apply", lambda changes: held_apply(changes.tasks))
    catching_up = pool.submit(store.engine.refresh)
    try:
        assert reached.wait(PATIENCE)
        assert soon(subjects, store) == ["a"]
        assert soon(store.get_summary).counts.total == 1
        newcomer = pool.submit(store.get_task, "2")  # It must not be told that there is none.
        assert soon(store.get_task, a).subject == "a"
    finally:
        released.set()
    catching_up.result(PATIENCE)
    assert newcomer.result(PATIENCE).subject == "one"


def test_reads_go_on_while_every_file_is_checked(store, soon, monkeypatch):
    plan(store, a="", b="")
    monkeypatch.setattr(progress, "MANY", 2)
    poll, meanwhile = store.engine.backend.poll, []

    def read_and_poll(**options):
        meanwhile.append(soon(subjects, store))
        return poll(**options)

    monkeypatch.setattr(store.engine.backend, "poll", read_and_poll)
    store.export_tasks()
    assert meanwhile == [["a", "b"]]


def test_writers_outwait_their_timeout_and_hear_why(store, other, held, pool, monkeypatch):
    (a,) = plan(store, a="")
    monkeypatch.setenv("TASKWEB_LOCK_TIMEOUT", "0.05")
    monkeypatch.setattr(lock_progress, "MISSED_REPORTS", PATIENCE)
    heard = {"here": [], "there": []}

    def claim(client, stages):
        with progress.reported_to(lambda stage, *_: stages.append(stage)):
            return client.claim_next().task.id

    with held(store, "import_tasks", content=CHECKLIST):
        wait_for(lambda: store.engine.backend.blobs.read(PROGRESS))
        clients = zip((store.acting_as("carol"), other), heard.values(), strict=True)
        claims = [pool.submit(claim, *each) for each in clients]
        wait_for(lambda: all(heard.values()) or any(claim.done() for claim in claims))
    assert {claim.result(PATIENCE) for claim in claims} == {a, "2"}
    assert [stages[0] for stages in heard.values()] == ["Waiting for alice: Writing 3 tasks"] * 2
    assert store.faults() == []


def test_a_remote_caller_hears_of_progress(store, opener, held, pool):
    heard = []

    def import_more(remote):
        with progress.reported_to(lambda stage, *_: heard.append(stage)):
            return remote.import_tasks("- [ ] four\n", name="more.md")

    with serve(opener.location, env={"TASKWEB_LOCK_TIMEOUT": str(PATIENCE)}) as server:
        (name,) = server.stores()
        with graphstore.open(f"{server.url}/s/{name}", token=server.token) as remote:
            with held(store, "import_tasks", content=CHECKLIST):
                waiting = pool.submit(import_more, remote)
                wait_for(lambda: heard or waiting.done())
            waiting.result(PATIENCE)
    assert heard[0].startswith("Waiting for alice: ")
    assert subjects(store) == ["one", "two", "three", "four"]


def test_a_slow_write_that_stalls_times_others_out(store, other, held, soon, monkeypatch):
    monkeypatch.setenv("TASKWEB_LOCK_TIMEOUT", "0.05")
    with held(store, "import_tasks", content=CHECKLIST):
        wait_for(lambda: store.engine.backend.blobs.read(PROGRESS))
        monkeypatch.setattr(lock_progress, "STALLED_SECONDS", 0)
        with refused("task_lock_timeout", "held for .* by alice"):
            soon(other.create_task, "late")


def import_for_ever(location):
    Invocation.decide = lambda *_: signal.pause()
    graphstore.open(location, agent="importer").import_tasks(CHECKLIST)


@contextmanager
def importing(store, location):
    process = workers.start(import_for_ever, location)
    try:
        wait_for(lambda: store.engine.backend.blobs.read(PROGRESS))
        yield process
    finally:
        process.kill()
        process.join()


def test_a_suspended_slow_write_times_others_out(store, opener, soon, monkeypatch):
    monkeypatch.setenv("TASKWEB_LOCK_TIMEOUT", "0.05")
    with importing(store, opener.location) as process:
        os.kill(process.pid, signal.SIGSTOP)
        with refused("task_lock_timeout", "held for .* by importer"):
            soon(store.create_task, "late")


def test_a_slow_write_that_is_killed_costs_no_lease(store, opener):
    (a,) = plan(store, a="")
    task = store.claim_task(a, lease_seconds=600)
    with importing(store, opener.location):
        wait_for(lambda: store.get_task(a).lease_expires_at > task.lease_expires_at + 2000)
    killed_at = time.time()
    moved = opener("carol").get_task(a).lease_expires_at - task.lease_expires_at
    assert 2000 < moved < killed_at * 1000 - task.started_at + 1000
