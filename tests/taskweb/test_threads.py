"""A background thread that meets an unexpected error is logged, seen to be down, and recovers."""

import sys
import threading

import pytest

from taskweb.threads import ServerThreads
from tests.support.folders import own_store
from tests.support.metrics import samples
from tests.support.server import serve, wait_for

# The real command, with a function that fails for as long as a file named `broken` exists.
PROGRAM = """#!{python}
import os
from {module} import {owner} as owner
from taskweb.cli import main

def fail_while_broken(*args, original=owner.{method}, **kwargs):
    if os.path.exists("broken"):
        raise RuntimeError("A fault in the test.")
    return original(*args, **kwargs)

owner.{method} = fail_while_broken
main()
"""


@pytest.mark.parametrize(
    ("thread", "module", "owner", "method"),
    [
        ("feed-shop", "graphstore", "Store", "follow"),
        ("databases", "taskweb.stores.store_registry", "StoreRegistry", "ask_databases"),
    ],
)
def test_a_failing_thread_is_down_until_it_works_again(tmp_path, thread, module, owner, method):
    program = tmp_path / "program"
    code = PROGRAM.format(python=sys.executable, module=module, owner=owner, method=method)
    program.write_text(code)
    program.chmod(0o755)
    (tmp_path / "broken").touch()
    with serve(own_store(tmp_path / "shop"), home=tmp_path, program=program) as server:

        def down():
            threads = [s for s in samples(server) if s.name == "taskweb_thread_up"]
            return [sample.labels["thread"] for sample in threads if not sample.value]

        wait_for(lambda: server.get("/healthz").status_code == 503)
        assert server.get("/healthz").json()["threads"] is False
        assert down() == [thread]
        (tmp_path / "broken").unlink()
        wait_for(lambda: server.get("/healthz").status_code == 200)
        assert down() == []
        assert server.stop() == 0
        assert server.output.count(f"The {thread} thread failed") == 1
        assert "A fault in the test." in server.output


def test_stopping_ends_a_thread_in_the_middle_of_its_pause():
    threads, worked = ServerThreads(), threading.Event()
    thread = threads.repeat("hourly", 3600, worked.set)
    worked.wait()
    threads.stopping.set()
    threads.join()
    assert (thread.is_alive(), threads.up) == (False, {})
