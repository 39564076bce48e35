import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

import graphstore
from graphstore import async_calls
from taskweb.mcp.agent import Agent
from taskweb.web.refusals import Refusal


def test_renewal_outlasts_an_outage(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("TASKWEB_MCP_LEASE", "0.03")
    outages = [Refusal(503, "database_unavailable", "Down.")] * 2

    async def work(store):
        renewed = asyncio.Event()

        async def perform(operation, arguments):
            if operation == "heartbeat":
                if outages:
                    raise outages.pop()
                renewed.set()
            return store.call(operation, arguments)

        await Agent(perform).call(perform, "claim_next", {})
        await asyncio.wait_for(renewed.wait(), 30)

    with graphstore.open(graphstore.init(tmp_path)) as store:
        store.create_task("a")
        asyncio.run(work(store))
        assert store.get_history(heartbeats=True).changes[-1].operation == "heartbeat"
    assert caplog.messages == ["The claim on task 1 was not renewed. Down."] * 2


def test_a_token_is_forgotten_once_its_claim_has_ended(tmp_path):
    agent = Agent()

    async def perform(operation, arguments):
        return store.acting_as("ada").call(operation, arguments)

    def call(operation, **arguments):
        return asyncio.run(agent.call(perform, operation, arguments))

    with graphstore.open(graphstore.init(tmp_path), agent="ada") as store:
        for task in store.create_tasks([{"subject": "a"}] * 4).tasks:
            call("claim_task", task_id=task.id, lease_seconds=600)
        call("heartbeat", task_id=1)
        call("release_task", task_id=1)
        store.claim_task(1)  # with no lease, so the old token would be refused as lost
        call("complete_task", task_id=1)
        call("complete_tasks", task_ids=[2, 3])
    assert list(agent.tokens) == ["4"]


def test_undoing_a_completion_brings_its_token_back(tmp_path):
    agent = Agent()

    async def perform(operation, arguments):
        return store.acting_as("ada").call(operation, arguments)

    async def work():
        await agent.call(perform, "claim_next", {"lease_seconds": 600})
        await agent.call(perform, "complete_task", {"task_id": 1})
        await agent.call(perform, "undo", {})
        return await agent.call(perform, "fail_task", {"task_id": 1})

    with graphstore.open(graphstore.init(tmp_path)) as store:
        store.create_task("a")
        assert asyncio.run(work()).status == "failed"


@pytest.fixture
def store(tmp_path):
    with graphstore.open(graphstore.init(tmp_path)) as store:
        yield store


@pytest.fixture
def perform(store):
    async def perform(operation, arguments):
        if operation == "claim_next":
            return (
                await async_calls.send(store, "claim_next", arguments, ThreadPoolExecutor())
            ).result
        return store.call(operation, arguments)

    return perform


def test_a_wait_ends_before_a_client_would_give_up(perform, monkeypatch):
    monkeypatch.setattr("taskweb.mcp.agent.LONGEST_WAIT", 0.01)
    monkeypatch.setattr("taskweb.mcp.agent.OVERRUN", 0.5)

    async def hang(operation, arguments):
        await asyncio.Event().wait()

    for store in (perform, hang):
        waiting = Agent().call(store, "claim_next", {"wait_seconds": "3600", "stay": True})
        assert asyncio.run(asyncio.wait_for(waiting, 30)).task is None


@pytest.mark.parametrize("asks_again", [True, False])
def test_a_task_that_came_late_lapses_unless_the_agent_mentions_it(
    store, perform, monkeypatch, asks_again
):
    monkeypatch.setenv("TASKWEB_MCP_LEASE", "0.6")
    monkeypatch.setattr("taskweb.mcp.agent.SURELY_HEARD", 0)
    if asks_again:
        monkeypatch.setenv("TASKWEB_STALE_MINUTES", "0.01")
    else:
        monkeypatch.setattr("taskweb.mcp.agent.IDLE_SECONDS", 0.6)
    store.create_tasks([{"subject": "heard"}, {"subject": "missed"}])

    async def work():
        agent = Agent(perform)
        await agent.call(perform, "claim_next", {"wait_seconds": 30})
        await agent.call(perform, "get_task", {"task_id": 1})
        await agent.call(perform, "claim_next", {"wait_seconds": 30})
        if asks_again:
            assert "claimed 2 for you" in (await agent.call(perform, "claim_next", {})).notice
        bob, arguments = store.acting_as("bob"), {"wait_seconds": 60}
        return (await async_calls.send(bob, "claim_next", arguments, ThreadPoolExecutor())).result

    assert asyncio.run(work()).task.id == "2"
