import pytest

from graphstore import TaskError
from graphstore.records.attempts import HEAD_BYTES
from tests.support.stores import LOCAL


@pytest.fixture
def run(store):
    """What names a started attempt."""
    store.create_task("Work")
    started = store.start_run(lease_seconds=600)
    return {"task_id": started.task.id, "attempt": started.attempt, "claim": started.task.claim}


def test_only_the_runner_completes_its_claim(store, other, run):
    waiting = store.create_task("Next", blocked_by=[run["task_id"]])
    reply = store.complete_task(run["task_id"], "The agent's own", run["claim"])
    assert (reply.task.status, reply.unblocked) == ("in_progress", [])
    assert "runner" in reply.task.notice
    store.finish_run(**run, outcome="completed", result="The output")
    assert other.get_task(run["task_id"]).result == "The agent's own"
    assert other.get_task(waiting.id).state == "ready"


def test_finishing_twice_gives_the_first_answer(store, run):
    first = store.finish_run(**run, outcome="failed", reason="Broke")
    assert store.finish_run(**run, outcome="completed") == first
    assert store.list_attempts(run["task_id"]).attempts == [first]


def test_a_late_finish_changes_nothing(store, other, run):
    other.claim_task(run["task_id"], force=True)
    assert store.finish_run(**run, outcome="completed").outcome == "lost"
    assert other.get_task(run["task_id"]).status == "in_progress"


def test_stopping_aborts_and_says_who(store, other, run):
    stopped = other.stop_run(run["task_id"], force=True)
    assert (stopped.status, stopped.reason) == ("aborted", f"Stopped by {other.agent}.")
    assert store.finish_run(**run, outcome="completed").outcome == "aborted"


def test_only_someone_elses_run_takes_force_to_stop(store, other, run):
    with pytest.raises(TaskError) as refusal:
        other.stop_run(run["task_id"])
    assert refusal.value.code == "task_owner_mismatch"
    assert [a.outcome for a in other.list_attempts(run["task_id"]).attempts] == ["running"]
    assert store.stop_run(run["task_id"]).status == "aborted"


def test_only_a_runners_claim_can_be_stopped(store):
    task = store.claim_task(store.create_task("Work").id)
    with pytest.raises(TaskError, match="nothing to stop"):
        store.stop_run(task.id)


def test_a_log_takes_each_piece_once_and_stays_out_of_the_history(store, other, run):
    position = store.get_summary().position
    for offset, text in [(0, "é1"), (0, "é1"), (0, "é12"), (4, "3")]:
        store.append_log(**run, offset=offset, text=text)
    assert other.read_log(run["task_id"]).text == "é123"
    log = other.read_log(run["task_id"], offset=4)
    assert (log.text, log.offset, log.running) == ("3", 5, True)
    assert store.get_summary().position == position


def test_a_log_needs_its_token_and_has_a_cap(store, run):
    with pytest.raises(TaskError, match="not the token"):
        store.append_log(**run | {"claim": "guess"}, text="x")
    store.append_log(**run, text="x" * HEAD_BYTES)
    with pytest.raises(TaskError, match="keeps its first"):
        store.append_log(**run, offset=HEAD_BYTES, text="x")


def test_a_missing_log_is_explained(store, run):
    with pytest.raises(TaskError, match="go up to 1"):
        store.read_log(run["task_id"], attempt=2)


def test_an_agent_keeps_its_token_while_its_runner_holds_the_task(store, run):
    store.claims[run["task_id"]] = run["claim"]
    store.complete_task(run["task_id"], "Looks done")
    assert store.fail_task(run["task_id"], "It is not").status == "failed"


@pytest.mark.parametrize("kind", LOCAL)
def test_an_attempt_is_running_for_as_long_as_its_claim_stands(store, opener, run):
    def die(*arguments):
        raise KeyboardInterrupt

    dying = opener()
    dying.engine.backend.commit = die  # By then it has recorded the attempt's end.
    with pytest.raises(KeyboardInterrupt):
        dying.finish_run(**run, outcome="failed")
    assert [attempt.outcome for attempt in store.list_attempts(run["task_id"]).attempts] == [
        "running"
    ]


def test_undoing_the_end_of_a_run_takes_back_its_start_and_can_be_redone(store, run):
    store.finish_run(**run, outcome="completed")
    position = store.send("undo").position
    assert store.get_task(run["task_id"]).state == "ready"
    store.undo(position=position)
    assert store.get_task(run["task_id"]).state == "completed"
    store.undo()
    store.undo()
    assert store.list_tasks().tasks == []
