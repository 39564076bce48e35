import asyncio
import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

import graphstore
from graphstore import async_calls
from graphstore.live.waiters import Waiter
from tests.support.stores import plan

pytestmark = pytest.mark.parametrize("kind", ["taskweb"])


async def claim_when_ready(store, arguments, key=None, pool=None):
    return await async_calls.send(store, "claim_next", arguments, pool or ThreadPoolExecutor(), key)


async def until_waiting(store, waiters):
    while len(store.watcher.waiters._waiting) != waiters:
        await asyncio.sleep(0.005)


def test_a_cancelled_wait_passes_its_turn_to_the_next(store, other):
    async def scenario():
        arguments = {"wait_seconds": 120, "stay": True}
        first = asyncio.create_task(claim_when_ready(store, arguments))
        await until_waiting(store, 1)
        second = asyncio.create_task(claim_when_ready(store.acting_as("carol"), arguments))
        await until_waiting(store, 2)
        first.cancel()
        await until_waiting(store, 1)
        plan(other, a="")
        return await second

    assert asyncio.run(scenario()).result.task.owner == "carol"


@pytest.mark.parametrize("key", [None, "once"])
def test_a_wait_cancelled_in_the_queue_for_the_lock_claims_nothing(store, other, key):
    async def scenario(pool):
        waiting = asyncio.create_task(claim_when_ready(store, {"wait_seconds": 120}, key, pool))
        await until_waiting(store, 1)
        waiting.cancel()
        await until_waiting(store, 0)

    plan(other, a="")
    with ThreadPoolExecutor() as pool, other.engine.backend.lock("other", 60):
        asyncio.run(scenario(pool))
    assert [event.operation for event in other.get_history().changes] == ["create_tasks"]


def test_a_new_task_wakes_one_of_those_who_wait_for_its_label(store):
    plan(store, a="", b="", c="")  # ready, but for none of them
    woken = []
    for agent in "vwxyz":
        waiter = Waiter(agent, "rare", True, partial(woken.append, agent))
        waiter.woken = False
        store.watcher.waiters.enter(waiter)
    store.create_task("d", labels=["rare"])
    assert woken == ["v"]
    store.create_task("e", labels=["rare"])
    assert woken == ["v", "w"]


def test_closing_a_store_ends_its_waits_and_followers(store):
    async def scenario():
        waiting = asyncio.create_task(claim_when_ready(store, {"wait_seconds": 120, "stay": True}))
        await until_waiting(store, 1)
        store.close()
        return await asyncio.wait_for(waiting, 60)

    follower = store.follow()
    assert asyncio.run(scenario()).result.task is None
    assert list(follower) == []


def test_a_folder_whose_name_is_not_text_does_not_stop_the_watching(store, other, tmp_path):
    try:
        (odd := tmp_path / os.fsdecode(b"caf\xe9")).mkdir()
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    with graphstore.open(graphstore.init(odd)) as first, first.follow(), store.follow() as follower:
        (a,) = plan(other, a="")
        assert follower.next(60).tasks[0].id == a
