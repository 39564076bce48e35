"""`taskweb demo`: simulated agents that use the real operations."""

import signal

from tests.support.server import serve, wait_for


def test_the_work_goes_on_once_a_person_decides_and_nothing_is_left_behind(tmp_path):
    (scratch := tmp_path / "tmp").mkdir()
    with serve(command="demo", args=["--pace", "0.02"], env={"TMPDIR": str(scratch)}) as server:
        assert server.post("/home/demo").json() == {"store": "demo"}
        assert len(list(scratch.glob("*/demo"))) == 1
        assert "simulated agents" in server.stores()["demo"]["title"]

        def waiting(kind):
            tasks = server.call("demo", "get_graph")["tasks"]
            return next((t["id"] for t in tasks if t.get("request", {}).get("kind") == kind), None)

        def said(task_id):
            entries = server.call("demo", "read_activity", task_id=task_id)["entries"]
            return " ".join(entry.get("text", "") for entry in entries)

        question, permission, review = (
            wait_for(lambda kind=kind: waiting(kind))
            for kind in ("question", "permission", "review")
        )
        files = server.call("demo", "get_changes", task_id=review)["files"]
        assert [(file["added"], file["removed"]) for file in files] == [(9, 3), (3, 0)]

        def waits_in_the_runners_record():
            runners = server.call("demo", "list_runners")["runners"]
            return any(job["phase"] == "waiting" for runner in runners for job in runner["jobs"])

        wait_for(waits_in_the_runners_record)
        server.call("demo", "send_message", task_id=permission, text="Hello")
        wait_for(lambda: "A real agent would act on that" in said(permission))
        server.call("demo", "answer_request", task_id=permission, text="Refuse")
        server.call("demo", "answer_request", task_id=question, text="Leave it out")
        server.call("demo", "request_changes", task_id=review, text="Name the slot")
        wait_for(lambda: waiting("review"))
        assert "Name the slot" in said(review)
        server.call("demo", "approve_work", task_id=review)

        with server.socket("demo") as feed:
            feed.until(lambda: feed.counts["completed"] == feed.counts["total"] - 1)
        assert (feed.counts["total"], feed.counts["held"], feed.problems) == (40, 1, [])
        assert "Leave it out" in said(question)
        assert "manage without it" in said(permission)
        costs = server.call("demo", "get_costs")
        assert all(agent["cost_usd"] > 0 for agent in costs["by_agent"])
        assert (len(costs["by_agent"]), costs["total"]["unpriced"]) == (2, 0)
        history = server.call("demo", "get_history", limit=1000)["changes"]
        assert "retry_task" in {event["operation"] for event in history}
        assert server.stop(signal.SIGINT) == 0
    assert list(scratch.iterdir()) == []


def test_the_runner_obeys_and_another_follows_one_that_has_finished_up():
    with serve(command="demo", args=["--pace", "0.2", "--agents", "1"]) as server:

        def runners():
            return server.call("demo", "list_runners")["runners"]

        [first] = wait_for(runners)
        server.call("demo", "control_runner", runner=first["id"], action="pause")
        wait_for(lambda: runners()[0]["state"] == "paused")
        server.call("demo", "control_runner", runner=first["id"], action="finish")

        def is_replaced():
            for task in server.call("demo", "list_tasks", state="in_progress")["tasks"]:
                if task.get("request", {}).get("kind") == "permission":
                    server.call("demo", "stop_run", task_id=task["id"], force=True)
            return [runner for runner in runners() if runner["id"] != first["id"]]

        assert wait_for(is_replaced)[0]["state"] == "running"
