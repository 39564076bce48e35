"""Each interface, used once. `make lowest` points this at the oldest dependencies."""

import json
import os
import subprocess
from functools import partial

from tests.support.mcp import over_http
from tests.support.server import TASKWEB, serve

PROGRAM = os.environ.get("PROGRAM_UNDER_TEST", TASKWEB)


def test_the_product_starts_and_does_its_work(tmp_path):
    def taskweb(*words):
        done = subprocess.run([PROGRAM, *words], cwd=project, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    (project := tmp_path / "shop").mkdir()
    (project / "PLAN.md").write_text("- [ ] Design\n- [ ] Build\n")
    assert "send-back" in taskweb("--help")
    taskweb("init")
    taskweb("import", "PLAN.md")
    taskweb("run", "--until", "1", "--", "echo", "designed")
    assert "1 of 2 done" in taskweb("board")

    with serve(project, program=PROGRAM) as server, server.socket("shop") as feed:
        call = partial(server.call, "shop")
        assert call("get_task", task_id=1)["result"] == "designed"
        with over_http(f"{server.url}/mcp/shop", server.token, "bob") as tools:
            assert tools("claim_next")["task"]["id"] == "2"
        feed.until(lambda: feed.tasks["2"]["state"] == "in_progress")
        for path in ("/s/shop", "/admin/tasks/task/", "/api/v1/docs"):
            assert server.session().get(server.url + path).status_code == 200
        assert 'taskweb_store_up{store="shop"} 1' in server.get("/metrics").text
    assert json.loads(taskweb("--json", "show", "2"))["status"] == "in_progress"
