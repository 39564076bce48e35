"""Workers on two servers and one PostgreSQL, behind a balancer, while things fail."""

import signal
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest

import graphstore
from benchmarks import graphs
from tests.support.postgres import Postgres
from tests.support.relay import Relay
from tests.support.server import replica_env, serve, wait_for

TASKS, WORKERS = 5000, 32


@pytest.fixture
def cluster():
    with Postgres() as database:
        url, env = graphstore.init(database.url()).url, replica_env(database.url())
        with (
            serve(url, env=env) as first,
            serve(url, env=env) as second,
            Relay(first.port, second.port) as balancer,
            graphstore.open(url) as direct,
        ):
            yield database, direct, first, second, f"{balancer.url}/s/tasks"


def work(store, acknowledged):
    while (offer := patiently(store.claim_next, wait_seconds=600)).task:
        patiently(store.complete_task, offer.task.id)
        acknowledged.append((offer.task.id, store.agent))
    assert offer.reason == "finished"


def patiently(operation, *arguments, **named):
    """A lock timeout changes nothing and asks for another try. A loaded machine causes some."""
    while True:
        try:
            return operation(*arguments, **named)
        except graphstore.TaskError as error:
            if error.code != "task_lock_timeout":
                raise


def assert_shows(page, graph):
    def outline(tasks):
        return {t["id"]: (t["state"], t["owner"], t["version"], t["waiting_on"]) for t in tasks}

    expected = msgspec.json.decode(msgspec.json.encode(graph))
    page.until(lambda: page.counts == expected["counts"] and not page.problems)
    assert outline(page.tasks.values()) == outline(expected["tasks"])


@pytest.mark.timeout(1200)
def test_workers_drain_a_plan_while_a_replica_is_killed_and_the_database_crashes(cluster):
    database, direct, first, second, url = cluster
    nodes = graphs.generate(TASKS, completed=0)
    direct.create_tasks(graphs.drafts(nodes))
    acknowledged = []

    def reach(count):
        wait_for(lambda: len(acknowledged) >= count or any(w.done() for w in workers), 600)

    with (
        ThreadPoolExecutor(WORKERS + 1) as pool,
        second.socket("tasks", ping_interval=None) as page,
        graphstore.open(url, token=first.token) as remote,
    ):
        reader = pool.submit(page.until, lambda: page.counts["completed"] == TASKS, 1000)
        agents = [remote.acting_as(f"worker-{number}") for number in range(WORKERS)]
        workers = [pool.submit(work, agent, acknowledged) for agent in agents]
        reach(TASKS // 4)
        first.stop(signal.SIGKILL)
        reach(TASKS // 2)
        database.stop("immediate")
        wait_for(lambda: second.get("/healthz").status_code == 503)
        database.start()
        first.start()
        for finished in (*workers, reader):
            finished.result()
        assert_shows(page, direct.get_graph())
    with first.socket("tasks") as page:
        assert_shows(page, direct.get_graph())

    assert len(acknowledged) == TASKS
    assert dict(acknowledged) == {task.id: task.owner for task in direct.get_graph().tasks}
    events = direct.get_history(since=1, limit=3 * TASKS).changes
    assert Counter(e.operation for e in events) == {"claim_next": TASKS, "complete_task": TASKS}
    order = {(event.operation, event.changes[0].id): event.position for event in events}
    for node in nodes:
        claimed = order["claim_next", str(node.id)]
        assert all(order["complete_task", str(blocker)] < claimed for blocker in node.blocked_by)
