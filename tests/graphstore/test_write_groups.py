"""Writes that are stored together behave as if each had been made alone."""

import asyncio
import errno
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count

import psycopg
import pytest

import graphstore
from graphstore import OPERATIONS, disk
from graphstore.async_calls import LARGEST_GROUP, WriteQueue
from graphstore.engine import integrity
from tests.support import postgres, workers
from tests.support.server import wait_for
from tests.support.stores import LAYOUTS, LOCAL, Folder, Opener, picture, plan, states

local = pytest.mark.parametrize("kind", LOCAL)
in_folders = pytest.mark.parametrize("kind", LAYOUTS)


@pytest.fixture(autouse=True)
def patient_groups(monkeypatch):
    """On a busy machine, a group must not give up while it waits for a database's connection."""
    monkeypatch.setattr("graphstore.engine.engine.GROUP_WAIT_SECONDS", 60)


def send_at_once(store, *writes):
    """Each write is an agent, an operation, its arguments and a key. Errors are returned."""

    async def send_all(queue):
        sends = (queue.send(store.acting_as(agent), *write) for agent, *write in writes)
        return await asyncio.gather(*sends, return_exceptions=True)

    with ThreadPoolExecutor(4) as threads:
        return asyncio.run(send_all(WriteQueue(store.engine, threads)))


def claims(number):
    return [(f"agent-{n}", "claim_next", {}, "key") for n in range(number)]


def run_group(store, *writes):
    calls = [
        store.acting_as(agent).prepare(OPERATIONS[name], arguments, key)
        for agent, name, arguments, key in writes
    ]
    replies = store.engine.run_group(calls)
    return [replies.get(call) for call in calls]


def independent(store, number):
    return plan(store, **{f"t{n}": "" for n in range(number)})


@local
def test_each_write_of_a_group_has_its_own_event_and_reply(store, other):
    task_ids = independent(store, 3)
    replies = run_group(store, *claims(3))
    assert sorted(reply.result.task.id for reply in replies) == sorted(task_ids)
    events = {event.position: event for event in other.get_history().changes}
    for (agent, *write), reply in zip(claims(3), replies, strict=True):
        event = events[reply.position]
        assert (event.actor, [c.id for c in event.changes]) == (agent, [reply.result.task.id])
        assert other.acting_as(agent).send(*write) == reply
    other.acting_as("agent-1").undo()
    claimed = [reply.result.task.id for reply in replies]
    assert states(store, *claimed) == ["in_progress", "ready", "in_progress"]


@local
def test_a_write_sees_those_before_it_in_its_group(store, other):
    first, second = plan(store, a="", b="a")
    completed, claimed, *created = send_at_once(
        store,
        ("ann", "complete_task", {"task_id": first, "claim_first": True}, "1"),
        ("bob", "claim_next", {}, "2"),
        ("ann", "create_task", {"subject": "c"}, "3"),
        ("bob", "create_task", {"subject": "d"}, "4"),
    )
    assert (completed.result.task.status, claimed.result.task.id) == ("completed", second)
    assert [other.get_task(reply.result.id).subject for reply in created] == ["c", "d"]
    assert picture(store) == picture(other)


@local
def test_more_agents_than_tasks_get_each_task_once(store):
    task_ids = independent(store, LARGEST_GROUP + 3)
    offers = [reply.result for reply in send_at_once(store, *claims(LARGEST_GROUP + 6))]
    assert sorted(offer.task.id for offer in offers if offer.task) == sorted(task_ids)
    assert [offer.reason for offer in offers if not offer.task] == ["waiting"] * 3


@local
def test_a_refusal_a_retry_and_a_second_edit_spoil_no_group(store, other):
    [task] = plan(store, a="")
    first, cycle, created, again, second = send_at_once(
        store,
        ("ann", "update_task", {"task_id": task, "note": "first"}, "1"),
        ("ann", "update_task", {"task_id": task, "add_blocked_by": [task]}, "2"),
        ("ann", "create_task", {"subject": "once"}, "3"),
        ("ann", "create_task", {"subject": "once"}, "3"),
        ("bob", "update_task", {"task_id": task, "note": "second"}, "4"),
    )
    assert isinstance(cycle, graphstore.TaskError)
    assert created == again
    assert first.position < second.position
    assert [note.text for note in other.get_task(task).notes] == ["first", "second"]
    assert sorted(task.subject for task in other.list_tasks().tasks) == ["a", "once"]
    assert picture(store) == picture(other)


@in_folders
def test_a_group_shares_its_flushes(store):
    """Alone, each of these writes needs five."""
    independent(store, 16)
    flushes = []
    with workers.intercepted(["fsync"], flushes.append):
        replies = send_at_once(store, *claims(16))
    assert all(reply.result.task for reply in replies)
    assert 16 < len(flushes) < 2 * 16


@local
def test_heartbeats_join_a_group(store, other):
    task_ids = independent(store, 2)
    tokens = {task_id: store.claim_task(task_id).claim for task_id in task_ids}
    seen = max(store.engine.graph.tasks[task_id].claim.seen_at for task_id in task_ids)
    wait_for(lambda: store.engine.backend.now() > seen + 100)
    beats = [("alice", "heartbeat", {"task_id": i, "claim": tokens[i]}, i) for i in task_ids]
    assert [reply.result.id for reply in run_group(store, *beats)] == task_ids
    other.engine.refresh()
    assert all(other.engine.graph.tasks[task_id].claim.seen_at > seen for task_id in task_ids)


@local
def test_a_store_that_is_open_read_only_takes_no_group(opener):
    task_ids = independent(opener(), 2)
    errors = send_at_once(opener(read_only=True), *claims(2))
    assert [error.details["errno"] for error in errors] == ["EROFS"] * 2
    assert states(opener(), *task_ids) == ["ready"] * 2


@pytest.mark.parametrize("kind", ["taskweb"])
def test_an_edit_in_place_that_a_group_would_overwrite_is_kept(store, folder, monkeypatch):
    task_ids = independent(store, 3)
    backend, commit = store.engine.backend, store.engine.backend.commit

    def edit_first(*arguments):
        monkeypatch.undo()
        folder.edit(task_ids[1], subject="edited")
        commit(*arguments)

    monkeypatch.setattr(backend, "commit", edit_first)
    tasks = [reply.result.task for reply in send_at_once(store, *claims(3))]
    assert sorted(task.subject for task in tasks) == ["edited", "t0", "t2"]


@in_folders
def test_a_busy_lock_refuses_each_write_of_a_group(store, other, monkeypatch):
    task_ids = independent(store, 2)
    monkeypatch.setenv("TASKWEB_LOCK_TIMEOUT", "0.05")
    with other.engine.backend.lock("holder", 5):
        errors = send_at_once(store, *claims(2))
    assert [error.code for error in errors] == ["task_lock_timeout"] * 2
    assert states(store, *task_ids) == ["ready"] * 2


@pytest.mark.parametrize("kind", ["taskweb"])
def test_a_caller_that_goes_while_queued_claims_nothing(store):
    task_ids = independent(store, 2)

    async def one_goes(queue):
        going, staying = (
            asyncio.create_task(queue.send(store.acting_as(agent), *write))
            for agent, *write in claims(2)
        )
        await asyncio.sleep(0)
        going.cancel()
        return await staying

    with ThreadPoolExecutor(1) as threads:
        asyncio.run(one_goes(WriteQueue(store.engine, threads)))
    assert [store.get_task(task_id).owner for task_id in task_ids] == ["agent-1", None]


def die_in_a_group(location, step):
    store, steps = graphstore.open(location), count()

    def before(_):
        if next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    with workers.intercepted(workers.WRITES + workers.REMOVALS, before):
        run_group(store, *claims(3))


def check_retries(opener, task_ids):
    """Each agent sends its claim again, and has one task and one event to show for it."""
    store = opener()
    replies = [store.acting_as(agent).send(*write) for agent, *write in claims(3)]
    events = {e.position: e.actor for e in opener().get_history().changes if e.position > 1}
    assert events == {reply.position: reply.result.task.owner for reply in replies}
    assert sorted(states(opener(), *task_ids)) == ["in_progress"] * 3 + ["ready"]
    assert store.doctor().problems == []


@pytest.mark.parametrize("kind", ["taskweb", "learn"])
def test_sigkill_at_each_step_of_a_group(fresh_store):
    for step in count():
        with fresh_store() as opener:
            task_ids = independent(opener(), 4)
            process = workers.start(die_in_a_group, opener.location, step)
            process.join()
            assert states(opener(), *task_ids).count("in_progress") in (0, 3)
            check_retries(opener, task_ids)
        if process.exitcode == 0:
            break
        assert process.exitcode == -signal.SIGKILL


@pytest.mark.parametrize("kind", ["taskweb"])
@pytest.mark.parametrize("whole_lines", [0, 1, 2])
def test_a_group_whose_entries_were_cut_short_is_finished(opener, whole_lines, monkeypatch):
    task_ids, folder = independent(store := opener(), 4), Folder(opener.location, opener.kind)
    with monkeypatch.context() as patch:
        patch.setattr("graphstore.backends.folder.writer.Writer.remove_intent", lambda _: None)
        run_group(store, *claims(3))
    lines = folder.journal.read_bytes().splitlines(keepends=True)
    folder.journal.write_bytes(b"".join(lines[: whole_lines - 3]) + lines[whole_lines - 3][:20])
    assert states(opener(), *task_ids).count("in_progress") == 3
    check_retries(opener, task_ids)


@pytest.mark.parametrize("kind", ["taskweb"])
def test_a_disk_that_fills_at_each_step_of_a_group(fresh_store):
    for step in count():
        steps = count()

        def fail(_, steps=steps, step=step):
            if next(steps) >= step:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        with fresh_store() as opener:
            task_ids = independent(store := opener(), 4)
            with workers.intercepted(workers.WRITES, fail):
                replies = send_at_once(store, *claims(3))
            made = sum(not isinstance(reply, graphstore.TaskError) for reply in replies)
            assert made in (0, 3)
            assert states(store, *task_ids).count("in_progress") == made
            check_retries(opener, task_ids)
        if next(steps) <= step:
            break


@pytest.mark.parametrize("kind", ["taskweb", "postgresql"])
def test_a_bug_in_one_write_fails_no_other(store, other, monkeypatch):
    task_ids = independent(store, 2)
    enforce = integrity.enforce

    def crash_for_ann(txn):
        if txn.actor == "ann":
            raise ZeroDivisionError
        enforce(txn)

    monkeypatch.setattr(integrity, "enforce", crash_for_ann)
    first, second = claims(2)
    crashing = ("ann", "create_task", {"subject": "never"}, "key")
    before, crashed, after = send_at_once(store, first, crashing, second)
    assert isinstance(crashed, ZeroDivisionError)
    assert sorted(reply.result.task.id for reply in (before, after)) == task_ids
    assert other.list_tasks().total == 2
    assert picture(store) == picture(other)


@pytest.mark.parametrize("kind", ["taskweb"])
def test_a_refused_write_is_not_told_that_its_group_was_stored(store, monkeypatch):
    held, free = independent(store, 2)
    task = store.claim_task(held)
    wait_for(lambda: store.engine.backend.now() > task.started_at)

    def fail(path):
        raise OSError(errno.EIO, os.strerror(errno.EIO), path)

    monkeypatch.setattr(disk, "sync", fail)
    beat, refused = send_at_once(
        store,
        ("alice", "heartbeat", {"task_id": held}, "1"),
        ("bob", "complete_task", {"task_id": free}, "2"),
    )
    assert beat.details["written"]
    assert refused.code == "task_invalid_state"
    assert [fault.operation for fault in store.faults()] == ["heartbeat"]


def test_a_commit_that_the_database_never_confirmed_is_reported_as_such(monkeypatch):
    monkeypatch.setenv("TASKWEB_LOCK_TIMEOUT", "1")
    with (
        postgres.Postgres() as database,
        closing(Opener("postgresql", database.new_store())) as opener,
    ):
        task_ids = independent(store := opener(), 2)
        commit = psycopg.Connection.commit

        def commit_and_lose_the_answer(connection):
            patch.undo()
            commit(connection)
            database.stop()
            connection.execute("SELECT 1")

        with monkeypatch.context() as patch:
            patch.setattr(psycopg.Connection, "commit", commit_and_lose_the_answer)
            errors = send_at_once(store, *claims(2))
        database.start()
        assert states(opener(), *task_ids) == ["in_progress"] * 2
        assert [error.details.get("maybe_written") for error in errors] == [True] * 2


@pytest.mark.parametrize("kind", ["taskweb"])
def test_a_group_that_gets_no_thread_leaves_nobody_waiting(store, monkeypatch):
    task_ids = independent(store, 2)

    def refuse(*_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(ThreadPoolExecutor, "submit", refuse)
    assert [type(error) for error in send_at_once(store, *claims(2))] == [RuntimeError] * 2
    assert states(store, *task_ids) == ["ready"] * 2
