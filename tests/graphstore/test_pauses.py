"""A pause that everyone shared costs no claim, and a dead agent's lease still ends."""

import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager

import pytest

import graphstore
from graphstore.backends.postgres.backend import PostgresBackend
from graphstore.engine.pause_monitor import RECORD
from graphstore.graph import claim_expiry
from tests.support import postgres
from tests.support.cli import spawn
from tests.support.clock import WallClock
from tests.support.mcp import over_http, over_stdio
from tests.support.running import Project
from tests.support.server import PATIENCE, serve, wait_for
from tests.support.stores import LOCAL, Opener, plan, refused

HOUR = 3600
LEASE = 3
WORK = "log $id; mark began$id; await go"
two_backends = pytest.mark.parametrize("kind", ["taskweb", "postgresql"])


@pytest.fixture
def clock(tmp_path, monkeypatch):
    clock = WallClock(tmp_path / "clock", monkeypatch)
    clock.also_in(PostgresBackend)
    return clock


@pytest.fixture
def project(tmp_path, monkeypatch):
    with Project(tmp_path, monkeypatch) as project:
        yield project


@contextmanager
def served(project, monkeypatch):
    """The project's server, and an opener of its store through that server."""
    with serve(project.root) as server, ExitStack() as stack:
        monkeypatch.setenv("TASKWEB_TOKEN", server.token)
        opener = Opener("remote", f"{server.url}/s/project")
        stack.callback(opener.close)
        yield server, opener


@contextmanager
def stopped(*processes):
    for process in processes:
        process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        for process in reversed(processes):
            process.send_signal(signal.SIGCONT)


def outlast(task):
    """Let the lease that this view shows run out on the wall clock."""
    wait_for(lambda: time.time() * 1000 > task.lease_expires_at + 500)


def await_renewal(store, task_id):
    asked_at = time.time() * 1000
    wait_for(lambda: store.get_task(task_id).lease_expires_at > asked_at + LEASE * 1000)


def check_a_sleep_costs_nothing(opener, clock):
    holder = opener("alice")
    leased, plain = plan(holder, leased="", plain="")
    holder.claim_task(leased, lease_seconds=600)
    holder.claim_task(plain)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(opener("waiter").claim_next, wait_seconds=PATIENCE)
        clock.jump(HOUR)
        newcomer = opener("newcomer")
        assert newcomer.list_tasks(state="stale").tasks == []
        assert newcomer.claim_next().task is None
        with refused("task_invalid_state"):
            newcomer.claim_task(leased)
        holder.complete_tasks([leased, plain])
        assert waiting.result().reason == "finished"


@pytest.mark.parametrize("kind", LOCAL)
def test_a_sleep_costs_no_claim_and_makes_none_stale(clock, opener):
    check_a_sleep_costs_nothing(opener, clock)


def test_a_sleep_costs_no_claim_through_a_server(clock, project, monkeypatch):
    with served(project, monkeypatch) as (_, opener):
        check_a_sleep_costs_nothing(opener, clock)


@two_backends
def test_a_sleep_that_no_process_lived_through_counts_once(clock, opener):
    (a,) = plan(opener(), a="")
    before = opener().claim_task(a, lease_seconds=600).lease_expires_at
    opener.close()
    clock.jump(HOUR)
    ends = [opener().get_task(a).lease_expires_at for _ in range(3)]
    assert [round((end - before) / 60_000) for end in ends] == [60] * 3


@two_backends
def test_a_dead_agents_lease_ends_after_a_sleep(clock, store, other):
    (a,) = plan(store, a="")
    store.claim_task(a, lease_seconds=0.5)
    clock.jump(HOUR)
    assert other.claim_next(wait_seconds=PATIENCE).task.id == a


@two_backends
def test_a_sleep_does_not_revive_a_lease_that_had_ended(clock, store, opener):
    (a,) = plan(store, a="")
    outlast(store.claim_task(a, lease_seconds=0.1))
    clock.jump(HOUR)
    assert opener("bob").claim_next().task.id == a


@pytest.mark.parametrize("kind", ["taskweb"])
def test_a_damaged_record_of_pauses_refuses_nothing(store, opener):
    (a,) = plan(store, a="")
    store.claim_task(a, lease_seconds=0.001)
    store.engine.backend.blobs.write(RECORD, b"\xff{")
    assert opener("bob").claim_next(wait_seconds=PATIENCE).task.id == a


def test_two_runners_keep_their_commands_through_a_sleep(clock, project):
    project.plan([], [])
    runners = []
    for task_id in (1, 2):
        runners.append(project.spawn(WORK, "--jobs", 1))
        project.awaited(f"began{task_id}")
    idle = project.spawn(WORK)
    clock.jump(HOUR)
    assert project.store.claim_next().task is None
    project.mark("go")
    assert [runner.wait(PATIENCE) for runner in (*runners, idle)] == [0, 0, 0]
    assert sorted(project.log()) == ["1", "2"]


@pytest.mark.parametrize("place", ["folder", "postgresql", "server"])
def test_stopping_every_process_costs_a_runner_nothing(project, monkeypatch, place):
    with ExitStack() as stack:
        location, others = project.folder, []
        if place == "postgresql":
            location = postgres.shared().new_store()
        elif place == "server":
            server, opener = stack.enter_context(served(project, monkeypatch))
            location, others = opener.location, [server.process]
        store = stack.enter_context(graphstore.open(location, agent="newcomer"))
        store.create_task("a")
        runner = project.spawn(WORK, "--store", location, "--lease", LEASE)
        project.awaited("began1")
        waiter = stack.enter_context(spawn("next", "--wait", "--store", location, "--as", "bob"))
        stack.callback(waiter.kill)
        await_renewal(store, 1)
        with stopped(runner, waiter, *others):
            time.sleep(LEASE + 1)
        assert store.claim_next().task is None
        await_renewal(store, 1)
        project.mark("go")
        assert runner.wait(PATIENCE) == 0
        assert "no work left" in waiter.communicate(timeout=PATIENCE)[0]
    assert project.log() == ["1"]


def test_a_stop_that_a_server_saw_moves_every_deadline(project, monkeypatch):
    project.plan([])
    with served(project, monkeypatch) as (server, opener), server.socket("project") as feed:
        feed.until()
        task = opener("alice").claim_task(1, lease_seconds=LEASE)
        feed.until()
        with stopped(server.process):
            outlast(task)
        assert not opener("bob").get_task(1).stale


@two_backends
def test_a_long_write_moves_every_deadline(store, other, opener, monkeypatch):
    (a,) = plan(store, a="")
    task = store.claim_task(a, lease_seconds=LEASE)
    commit = other.engine.backend.commit
    monkeypatch.setattr(other.engine.backend, "commit", lambda *all: (outlast(task), commit(*all)))
    other.create_task("slow", hold="not for anyone")
    newcomer = opener("carol")
    assert not newcomer.get_task(a).stale
    assert newcomer.claim_next().task is None


def test_a_busy_lock_costs_a_runner_nothing(project, monkeypatch):
    monkeypatch.setenv("TASKWEB_LOCK_TIMEOUT", "1.2")
    project.plan([])
    with project.running(WORK, lease=LEASE) as (_, report):
        project.awaited("began1")
        with project.store.engine.backend.lock("another program", PATIENCE):
            wait_for(lambda: len(project.store.faults()) >= 3)
        monkeypatch.delenv("TASKWEB_LOCK_TIMEOUT")
        assert project.store.claim_next().task is None
        project.mark("go")
        assert report().ok
    assert project.outcomes(1) == ["completed"]


def test_catching_up_on_a_large_change_costs_a_runner_nothing(project, monkeypatch):
    monkeypatch.setenv("TASKWEB_LOCK_TIMEOUT", "0.5")
    project.plan([])
    store = graphstore.open(project.folder, agent="runner")
    with project.running(WORK, store, lease=1) as (_, report):
        project.awaited("began1")
        # Reading a large import keeps the runner's memory busy in the same way.
        with store.engine.mutex:
            until = time.monotonic() + LEASE
            wait_for(lambda: time.monotonic() > until)
        project.mark("go")
        assert report().ok
    assert project.outcomes(1) == ["completed"]


@two_backends
def test_a_wait_outlasts_a_busy_lock(store, other, monkeypatch):
    (a,) = plan(store, a="")
    monkeypatch.setenv("TASKWEB_LOCK_TIMEOUT", "0.05")
    with ThreadPoolExecutor() as pool:
        with store.engine.backend.lock("alice", PATIENCE):
            with refused("task_lock_timeout"):
                other.claim_next(wait_seconds=0.1)
            waiting = pool.submit(other.claim_next, wait_seconds=PATIENCE)
            faults = len(store.faults())
            wait_for(lambda: waiting.done() or len(store.faults()) >= faults + 2)
        assert waiting.result().task.id == a


def test_a_server_that_was_down_costs_no_claim(project, monkeypatch):
    project.plan([], [])
    with served(project, monkeypatch) as (server, opener):
        holder = opener("alice")
        with project.running(WORK, store=opener("runner"), lease=LEASE, until=["1"]) as (_, report):
            project.awaited("began1")
            task = holder.claim_task(2, lease_seconds=2 * LEASE)
            server.stop(signal.SIGKILL)
            outlast(task)
            server.start()
            assert server.call("project", "claim_next")["task"] is None
            holder.complete_task(2)
            project.mark("go")
            assert report().ok
    assert project.outcomes(1) == ["completed"]


def test_nobody_in_the_folder_takes_a_remote_claim_while_its_server_is_down(project, monkeypatch):
    project.plan([], [])
    with served(project, monkeypatch) as (server, opener), graphstore.open(project.root) as local:
        alive, dead = opener("alive"), opener("dead")
        dead.claim_task(2, lease_seconds=LEASE)
        task = alive.claim_task(1, lease_seconds=4 * LEASE)
        server.stop(signal.SIGKILL)
        outlast(task)
        assert local.claim_next().task is None
        with refused("task_invalid_state"):
            local.claim_task(1)
        local.create_task("The folder is in use up to the restart", hold="It is not for now")
        server.start()
        assert local.claim_next(wait_seconds=PATIENCE).task.id == "2"
        assert local.claim_next().task is None
        alive.complete_task(1)


def test_a_server_that_never_returns_is_not_waited_for_without_end(project, monkeypatch):
    project.plan([])
    with served(project, monkeypatch) as (server, opener), graphstore.open(project.root) as local:
        task = opener("alice").claim_task(1, lease_seconds=LEASE)
        server.stop(signal.SIGKILL)
        monkeypatch.setattr(claim_expiry, "SERVER_OUTAGE", 1000)
        taken = local.claim_next(wait_seconds=PATIENCE).task
        assert taken.started_at >= task.lease_expires_at + 1000


def test_a_database_that_was_down_costs_no_claim():
    with (
        postgres.Postgres() as database,
        ThreadPoolExecutor() as pool,
        closing(Opener("postgresql", database.new_store())) as opener,
    ):
        holder, waiter = opener("alice"), opener("bob")
        (a,) = plan(holder, a="")
        task = holder.claim_task(a, lease_seconds=2 * LEASE)
        waiting = pool.submit(waiter.claim_next, wait_seconds=PATIENCE)
        with waiter.follow() as follower:
            holder.update_task(a, note="Shows that the waiter is watching")
            follower.next(PATIENCE)
        database.stop()
        outlast(task)
        database.start()
        wait_for(lambda: not waiter.vitals().unreadable)
        assert opener("carol").claim_next().task is None
        holder.complete_task(a)
        assert waiting.result().reason == "finished"


def test_a_wait_that_begins_while_the_database_is_down_outlasts_the_outage():
    with (
        postgres.Postgres() as database,
        ThreadPoolExecutor() as pool,
        closing(Opener("postgresql", database.new_store())) as opener,
    ):
        waiter = opener("bob")
        (a,) = plan(waiter, a="")
        database.stop()
        waiting = pool.submit(waiter.claim_next, wait_seconds=PATIENCE)
        with pytest.raises(graphstore.TaskError, match="PostgreSQL failed"):
            waiter.claim_next(wait_seconds=0.3)
        database.start()
        assert waiting.result().task.id == a


def test_mcp_agents_keep_their_claims_through_a_sleep_and_a_stop(clock, project, monkeypatch):
    project.plan([], [])
    monkeypatch.setenv("TASKWEB_MCP_LEASE", str(LEASE))
    with (
        serve(project.root, env={"TASKWEB_MCP_LEASE": str(LEASE)}) as server,
        over_http(f"{server.url}/mcp/project", server.token) as remote,
        over_stdio(project.folder) as local,
    ):
        ids = [tools("claim_next")["task"]["id"] for tools in (remote, local)]
        clock.jump(HOUR)
        assert project.store.claim_next().task is None
        with stopped(server.process):
            outlast(project.store.get_task(ids[0]))
        assert project.store.claim_next().task is None
        for tools, task_id in zip((remote, local), ids, strict=True):
            assert tools("complete_task", task_id=task_id)["task"]["state"] == "completed"


@two_backends
def test_a_holder_that_speaks_up_in_the_grace_period_keeps_its_task(store, other, monkeypatch):
    (a,) = plan(store, a="")
    outlast(store.claim_task(a, lease_seconds=0.5))
    taker, sleep = threading.current_thread(), time.sleep

    def finish_meanwhile(seconds):
        store.complete_task(a) if threading.current_thread() is taker else sleep(seconds)

    monkeypatch.setattr(time, "sleep", finish_meanwhile)
    assert other.claim_next().reason == "finished"
    assert other.get_task(a).owner == store.agent
