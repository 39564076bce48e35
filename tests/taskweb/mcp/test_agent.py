import asyncio

import graphstore
from taskweb.mcp.agent import Agent
from taskweb.web.refusals import Refusal


def test_renewal_outlasts_an_outage(tmp_path, monkeypatch):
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
