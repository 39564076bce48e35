"""Many processes on one store."""

import pytest

from benchmarks import graphs
from tests.support import workers
from tests.support.stores import ids, plan


def drain_and_check(store, opener, size, processes):
    made = store.create_tasks(graphs.drafts(graphs.generate(size))).tasks
    agents = [f"agent-{number}" for number in range(processes)]
    acknowledged = workers.together(workers.drain, opener.location, agents)
    assert sorted(task_id for _, done in acknowledged for task_id in done) == sorted(ids(made))

    fresh = opener()
    for agent, done in acknowledged:
        for task in map(fresh.get_task, done):
            assert (task.status, task.owner, task.result) == ("completed", agent, agent)
    events = fresh.get_history(since=1, limit=3 * size).changes
    assert len(events) == 2 * size
    moments = {
        (change.id, change.after["status"]): event.position
        for event in events
        for change in event.changes
        if "status" in change.after
    }
    for task in made:
        assert all(
            moments[blocker, "completed"] < moments[task.id, "in_progress"]
            for blocker in task.blocked_by
        )


@pytest.mark.parametrize("kind", ["taskweb"])
def test_sixteen_processes_drain_two_thousand_tasks(store, opener):
    drain_and_check(store, opener, size=2000, processes=16)


def test_processes_drain_every_kind_of_store(store, opener):
    drain_and_check(store, opener, size=60, processes=4)


@pytest.mark.parametrize("names", ["abcdefgh", "aaaaaaaa"])
def test_eight_processes_claim_one_task_at_once(store, opener, kind, names):
    rounds = 100 if kind == "taskweb" else 10
    task_ids = ids(store.create_tasks([{"subject": "prize"}] * rounds).tasks)
    raced = workers.together(workers.race, opener.location, names, task_ids)
    agents, outcomes = zip(*raced, strict=True)
    for task_id, *told in zip(task_ids, *outcomes, strict=True):
        winner = agents[told.index("won")]
        assert sorted(told) == sorted(["won", *[winner] * 7])
        assert store.get_task(task_id).owner == winner


def test_sixteen_notes_among_edits_are_all_kept_in_order(store, opener):
    (a,) = plan(store, a="")
    edits = [{"note": "0"}, {"note": "1"}, {"priority": 0}, {"note": "2"}, {"note": "3"}]
    calls = [{"task_id": a, **edit} for edit in edits]
    done = workers.together(workers.perform, opener.location, "abcd", "update_task", calls)
    task = store.get_task(a)
    assert (task.priority, task.version) == (0, 18)
    for agent, _ in done:
        assert [note.text for note in task.notes if note.author == agent] == list("0123")
    assert [note.time for note in task.notes] == sorted(note.time for note in task.notes)
