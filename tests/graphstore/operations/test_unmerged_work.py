"""A task is completed only with its work, whatever its size and whoever writes its file."""

import json
from pathlib import Path

import pytest

import graphstore
from graphstore import TaskError, limits

LAYOUTS = ["taskweb", "claude"]


def start(store):
    run = store.start_run(90, worktrees=True)
    return {"task_id": run.task.id, "attempt": run.attempt, "claim": run.task.claim}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("outcome", [None, "failed", "review"])
def test_a_file_that_says_completed_frees_nothing_while_work_is_unmerged(tmp_path, layout, outcome):
    folder = graphstore.init(tmp_path, layout=layout)
    with graphstore.open(folder, agent="runner") as runner:
        runner.create_task("Next", blocked_by=[runner.create_task("First").id])
        attempt = start(runner)
        if outcome:
            runner.finish_run(**attempt, outcome=outcome)
    [file] = Path(folder).glob("*1.json")
    file.write_text(json.dumps(json.loads(file.read_text()) | {"status": "completed"}))
    with graphstore.open(folder, agent="person") as store:
        assert store.claim_next().task is None
        task = store.get_task(1)
        assert "its work is not merged" in task.request.text
        file.touch()
        store.approve_work(1, version=task.version)
        file.touch()
        assert store.claim_next().task is None
        store.finish_run(**start(store), outcome="completed")
        assert store.claim_next().task.id == "2"


def fullest_description(store):
    """A task to which not one more character can be added."""
    task = store.create_task("Full")
    length = limits.TASK_BYTES - 1024
    for step in (1024, 512, 256, 128, 64, 32, 16, 8, 4, 2, 1):
        try:
            store.update_task(task.id, description="x" * (length + step))
        except TaskError:
            continue
        length += step
    return "x" * length


def test_a_task_that_is_full_can_still_be_run_reviewed_and_completed(tmp_path):
    with graphstore.open(graphstore.init(tmp_path), agent="runner") as store:
        description = fullest_description(store)
        attempt = start(store)
        store.record_work(**attempt, place="/a/worktree", commit="a" * 40)
        store.finish_run(**attempt, outcome="review", reason="The work is done.")
        assert store.get_task(1).request.text == "The work is done."
        store.acting_as("person").approve_work(1)
        store.finish_run(**start(store), outcome="completed", result="Done")
        assert (store.get_task(1).state, store.get_task(1).description) == (
            "completed",
            description,
        )
        with pytest.raises(TaskError, match="over the limit of 1 MiB"):
            store.update_task(1, description=description + "x")


def test_approving_does_not_complete_a_task_whose_children_are_open(store, other):
    epic = store.create_task("Epic").id
    store.claim_task(epic)
    part = store.create_task("Part", parent=epic).id
    store.ask_question(epic, "I have split it. Is that enough?")
    with pytest.raises(TaskError, match="waits for other tasks"):
        other.approve_work(epic)
    store.complete_task(part, claim_first=True)
    assert other.approve_work(epic).state == "completed"
