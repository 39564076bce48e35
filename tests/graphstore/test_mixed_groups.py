"""A group of unlike writes, seen and killed half way, in each program's layout."""

import os
import signal
from itertools import count
from pathlib import Path

import pytest

import graphstore
from graphstore import OPERATIONS
from tests.support import workers
from tests.support.stores import LAYOUTS, picture, plan

STEPS = workers.WRITES + workers.REMOVALS


def writes(first):
    """The claim gets the task that the completion frees."""
    return [
        ("ann", "complete_task", {"task_id": first, "claim_first": True}),
        ("bob", "create_task", {"subject": "c"}),
        ("cat", "create_task", {"subject": "d"}),
        ("dan", "claim_next", {}),
    ]


def run_group(store, first):
    calls = [
        store.acting_as(agent).prepare(OPERATIONS[name], arguments, "key")
        for agent, name, arguments in writes(first)
    ]
    return store.engine.run_group(calls)


def shown(store):
    return sorted((task.subject, task.state) for task in store.list_tasks().tasks)


@pytest.mark.parametrize("kind", LAYOUTS)
def test_a_reader_sees_all_of_a_group_or_none(store, other):
    first, _ = plan(store, a="", b="a")
    before, seen = shown(other), []
    with workers.intercepted(STEPS, lambda _: seen.append(shown(other))):
        assert len(run_group(store, first)) >= 3
    after = shown(store)
    assert seen == [before] * seen.count(before) + [after] * seen.count(after)
    assert picture(other) == picture(store)


def die_in_a_group(location, first, step):
    store, steps = graphstore.open(location), count()

    def before(_):
        if next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    with workers.intercepted(STEPS, before):
        run_group(store, first)


@pytest.mark.parametrize("kind", LAYOUTS)
def test_retries_after_a_kill_make_each_write_once(fresh_store):
    for step in count():
        with fresh_store() as opener:
            first, _ = plan(opener(), a="", b="a")
            process = workers.start(die_in_a_group, opener.location, first, step)
            process.join()
            for path in Path(opener.location).parent.rglob("*.lock"):
                os.utime(path, (0, 0))  # A directory lock is freed only by its age.
            store = opener()
            replies = [store.acting_as(a).send(*write, "key") for a, *write in writes(first)]
            events = {e.position: e.actor for e in opener().get_history(since=1).changes}
            assert [events.pop(reply.position) for reply in replies] == ["ann", "bob", "cat", "dan"]
            assert events == {}
            states = {"a": "completed", "b": "in_progress", "c": "ready", "d": "ready"}
            assert shown(opener()) == list(states.items())
            assert store.doctor().problems == []
        if process.exitcode == 0:
            break
        assert process.exitcode == -signal.SIGKILL
