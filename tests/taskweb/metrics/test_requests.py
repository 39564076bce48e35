"""The metrics of tasks that wait for a person."""

import time

import graphstore
from tests.support.folders import own_store
from tests.support.metrics import samples, settled
from tests.support.server import serve, wait_for


def waiting(server):
    found = [sample for sample in samples(server) if sample.name == "task_graph_requests_waiting"]
    return {sample.labels["kind"]: sample.value for sample in found}


def test_a_request_is_an_outcome_of_its_own_and_is_never_stale(tmp_path):
    folder = own_store(tmp_path / "shop", tasks=3)
    with serve(folder) as server, graphstore.open(folder, agent="bob") as store:
        assert waiting(server) == {"permission": 0, "question": 0, "review": 0}
        store.ask_question(store.claim_next().task.id, "Which database?")
        run = store.start_run(lease_seconds=600)
        store.finish_run(run.task.id, run.attempt, run.task.claim, "review")
        # This runner dies after its agent has asked, and before it gives the claim up.
        run = store.start_run(lease_seconds=1)
        store.ask_question(run.task.id, "Which port?", claim=run.task.claim)
        lapses_at = store.get_task(run.task.id).lease_expires_at
        wait_for(lambda: time.time() * 1000 > lapses_at)

        counted = {
            "task_execution_total": 3,
            "task_execution_waiting_total": 3,
            "task_execution_duration_seconds_count": 3,
            "task_execution_success_total": 0,
            "task_execution_failure_total": 0,
            "task_graph_tasks_stale": 0,
        }
        settled(server, "shop", **counted)
        assert waiting(server) == {"permission": 0, "question": 2, "review": 1}
        server.call("shop", "answer_request", task_id=1, text="SQLite")
        assert waiting(server) == {"permission": 0, "question": 1, "review": 1}
