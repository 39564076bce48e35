"""A lease that was taken through a server lapses for the agents that open the store directly."""

import asyncio
import signal
from contextlib import ExitStack, closing

import graphstore
from taskweb.stores import store_registry
from tests.support import postgres
from tests.support.folders import write_claude_task
from tests.support.server import PATIENCE, replica_env, serve, wait_for


def test_in_a_discovered_list_that_the_server_would_have_let_go(tmp_path, monkeypatch):
    write_claude_task(folder := tmp_path / "tasks" / "quiet", 1)
    monkeypatch.setattr(store_registry, "FOLLOW_SECONDS", 0)
    registry = store_registry.StoreRegistry()
    registry.configure([str(tmp_path)])
    registry.refresh()
    [served] = registry.all()
    with closing(served), graphstore.open(folder) as local:
        claim = served.call("lost", "claim_task", {"task_id": "1", "lease_seconds": 1})
        lost = asyncio.run(claim).result
        registry.refresh()
        assert local.claim_next(wait_seconds=PATIENCE).task.started_at >= lost.lease_expires_at
        wait_for(lambda: registry.refresh() or not served.is_open)


def test_when_only_another_replica_is_left():
    with postgres.Postgres() as database, ExitStack() as stack:
        url = database.url()
        graphstore.init(location := f"{url}?store=shop")
        first, _ = (stack.enter_context(serve(url, env=replica_env(url))) for _ in range(2))
        local = stack.enter_context(graphstore.open(location))
        task_id = local.create_task("a").id
        lost = first.call("shop", "claim_task", task_id=task_id, lease_seconds=1)
        first.stop(signal.SIGKILL)
        assert local.claim_next(wait_seconds=PATIENCE).task.started_at >= lost["lease_expires_at"]
