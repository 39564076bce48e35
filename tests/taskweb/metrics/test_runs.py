"""The metrics of runners, and of what their agents spend."""

import graphstore
from tests.support.folders import own_store
from tests.support.metrics import samples, settled, values
from tests.support.server import serve, wait_for


def spend(store, **usage):
    run = store.start_run(lease_seconds=600)
    own = {"task_id": run.task.id, "attempt": run.attempt, "claim": run.task.claim}
    store.append_activity([own | {"usage": usage}])


def test_an_unknown_cost_has_no_series_and_the_totals_outlast_a_restart(tmp_path):
    folder = own_store(tmp_path / "shop", tasks=3)
    with serve(folder) as server, graphstore.open(folder) as store:
        settled(server, "shop", task_agent_cost_dollars_total=0, task_agent_tokens_total=0)
        spend(store, tokens=100)
        seen = values(server, "shop")
        assert (seen["task_agent_tokens_total"], seen["task_agent_unpriced_attempts"]) == (100, 1)
        assert "task_agent_cost_dollars_total" not in seen

        spend(store, tokens=20, cost_usd=0.25)
        server.restart()
        known = {"task_agent_cost_dollars_total": 0.25, "task_agent_tokens_total": 120}
        settled(server, "shop", **known, task_agent_unpriced_attempts=1)


def test_runners_their_jobs_and_the_oldest_request(tmp_path):
    def runners():
        return {s.labels["state"]: s.value for s in samples(server) if s.name == "task_runners"}

    folder = own_store(tmp_path / "shop", tasks=1)
    job = {
        "attempt": 1,
        "started_at": 1,
        "phase": "merging",
        "doing": "",
        "since": 1,
        "heard_at": 1,
    }
    record = {"id": "r1", "host": "build", "started_at": 1, "state": "paused", "cause": "person"}
    record |= {"job_count": 3, "max_job_count": 4, "merge_queue": ["7"]}
    record |= {"jobs": [job | {"task_id": "7"}, job | {"task_id": "8"}]}
    with serve(folder) as server, graphstore.open(folder, agent="bob") as store:
        settled(server, "shop", task_graph_oldest_request_age_seconds=0)
        store.report_runner(record)
        figures = {"task_runner_job_limit": 3, "task_runner_merge_queue_length": 1}
        settled(server, "shop", task_runner_jobs=2, **figures)
        assert runners() == {"running": 0, "paused": 1, "finishing": 0}
        store.report_runner(record, ended=True)
        assert runners() == {"running": 0, "paused": 0, "finishing": 0}

        store.ask_question(store.claim_next().task.id, "Which port?")
        wait_for(lambda: 0 < values(server, "shop")["task_graph_oldest_request_age_seconds"] < 600)
        server.call("shop", "answer_request", task_id=1, text="8080")
        settled(server, "shop", task_graph_oldest_request_age_seconds=0)
