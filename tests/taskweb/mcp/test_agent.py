import asyncio

import graphstore
from taskweb.mcp.agent import Agent
from taskweb.refusals import Refusal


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
