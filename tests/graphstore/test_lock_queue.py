"""The writers that queued behind a slow write or through a pause, once that has ended."""

import time
from types import SimpleNamespace

import msgspec
import pytest

import graphstore
from graphstore.backends import PROGRESS, lock_timeout_error
from graphstore.engine import lock_progress
from graphstore.engine.lock_progress import LockProgress, LockWait
from graphstore.results import LockHolder

TIMEOUT = 600


def busy(held_seconds):
    holder = None if held_seconds is None else LockHolder(held_seconds, "bob")
    return lock_timeout_error("lock", 1, holder)


@pytest.fixture
def backend(tmp_path, monkeypatch):
    monkeypatch.setenv("TASKWEB_LOCK_TIMEOUT", str(TIMEOUT))
    with graphstore.open(graphstore.init(tmp_path)) as store:
        store.create_task("First")
        yield store.engine.backend


def test_they_wait_for_as_long_as_the_lock_changes_hands(backend):
    def report(moment):
        progress = LockProgress(moment, "alice", "Writing", 0, None)
        backend.blobs.publish(PROGRESS, msgspec.json.encode(progress))

    wait = LockWait(backend)
    report(backend.now())
    wait.extend_or_raise(busy(TIMEOUT + 1))
    report(0)
    for held_seconds in (0.4, None, 0.1):
        wait.extend_or_raise(busy(held_seconds))
    with pytest.raises(graphstore.TaskError, match="Gave up on the lock"):
        wait.extend_or_raise(busy(TIMEOUT + 1))


def test_a_writer_that_met_no_slow_write_keeps_its_timeout(backend):
    with pytest.raises(graphstore.TaskError, match="Gave up on the lock"):
        LockWait(backend).extend_or_raise(busy(TIMEOUT))


def test_a_holder_that_has_only_just_got_the_lock_is_waited_for_once_more(backend):
    wait = LockWait(backend)
    wait.extend_or_raise(busy(0.1))
    with pytest.raises(graphstore.TaskError, match="Gave up on the lock"):
        wait.extend_or_raise(busy(0.1))


def test_a_writer_that_was_paused_waits_once_more(backend, monkeypatch):
    wait = LockWait(backend)
    moments = (time.perf_counter() + tries * (TIMEOUT + 60) for tries in (1, 2))
    monkeypatch.setattr(lock_progress, "time", SimpleNamespace(perf_counter=moments.__next__))
    wait.extend_or_raise(busy(TIMEOUT + 60))
    with pytest.raises(graphstore.TaskError, match="Gave up on the lock"):
        wait.extend_or_raise(busy(2 * TIMEOUT + 120))
