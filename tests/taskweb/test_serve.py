"""The `serve` and `demo` commands, and `manage.py`, as a person runs them."""

import signal
import socket
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.folders import own_store, write_claude_task
from tests.support.proxy import free_port
from tests.support.server import Server, serve, wait_for

ROOT = Path(__file__).parents[2]


def one_line_error(done):
    assert (done.returncode, done.stdout) == (1, "")
    assert len(done.stderr.splitlines()) == 1, done.stderr
    return done.stderr


def test_a_taken_port_gets_one_line(shared_server):
    done = shared_server.run("serve", "--no-open", "--port", shared_server.port)
    assert f"Port {shared_server.port} is already in use" in one_line_error(done)


def test_a_wrong_path_gets_one_line(shared_server, tmp_path):
    done = shared_server.run("serve", "--no-open", "--port", 0, tmp_path / "typo")
    assert "typo" in one_line_error(done)


def test_the_first_run_needs_no_set_up_and_ctrl_c_is_clean(tmp_path):
    opener = tmp_path / "browser"
    opener.write_text(f'#!/bin/sh\necho "$1" > {tmp_path}/opened\n')
    opener.chmod(0o700)
    home, folder = tmp_path / "home", own_store(tmp_path / "shop", tasks=1)
    with serve(folder, home=home, env={"TASKWEB_TOKEN": "", "BROWSER": str(opener)}) as server:
        first_token = server.token
        assert not (tmp_path / "opened").exists()
        server.arguments.remove("--no-open")
        server.restart()
        assert server.token == first_token
        opened = wait_for(
            lambda: (tmp_path / "opened").exists() and (tmp_path / "opened").read_text()
        )
        assert opened.startswith(f"{server.url}/login?")
        assert server.get("/healthz", token=None).json()["status"] == "ok"
        printed = server.output
        with server.socket("shop") as feed:
            feed.until()
            assert server.stop(signal.SIGINT) == 0
        assert server.output == printed
    for name in ("", "secret", "token", "db.sqlite3"):
        assert stat.S_IMODE((home / "taskweb" / name).stat().st_mode) & 0o077 == 0


def test_named_stores_are_the_only_ones_served_and_each_gets_its_own_name(tmp_path):
    first, second = (own_store(tmp_path / owner / "my shop", tasks=1) for owner in "ab")
    write_claude_task(tmp_path / "config" / "tasks" / "named", 1)
    write_claude_task(tmp_path / "home" / "claude" / "tasks" / "not-named", 1)
    with serve(first, second, first.parent, tmp_path / "config", home=tmp_path / "home") as server:
        assert set(server.stores()) == {"my-shop", "my-shop-2", "named"}


@pytest.mark.parametrize("reach", [["--host", "0.0.0.0"], ["--public-url", "http://tasks.test"]])
def test_a_server_that_others_can_reach_serves_claude_lists_only_when_named(tmp_path, reach):
    (project := tmp_path / "shop").mkdir()
    write_claude_task(tmp_path / "claude" / "tasks" / "private", 1)
    with serve(home=tmp_path, cwd=project, args=reach) as server:
        own_store(project, tasks=1)
        assert set(server.stores()) == {"shop"}
        assert server.get("/api/v1/stores/private/tasks").status_code == 404
        assert "served only if you name it" in server.output
        server.arguments += [str(project), str(server.claude)]
        server.restart()
        assert set(server.stores()) == {"shop", "private"}


def test_the_folder_of_claude_lists_can_be_named_before_it_has_one(tmp_path):
    with serve(tmp_path / "claude", home=tmp_path) as server:
        write_claude_task(server.claude / "tasks" / "later", 1)
        assert set(server.stores()) == {"later"}


@pytest.mark.parametrize("command", [["check"], ["makemigrations", "--check", "--dry-run"]])
def test_manage_py(shared_server, command):
    arguments = [sys.executable, ROOT / "manage.py", *command]
    done = subprocess.run(arguments, env=shared_server.env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("arguments", "env", "message"),
    [
        (["https://127.0.0.1:1/s/shop"], {}, "has a server already"),
        (["--store", "typo"], {}, "typo"),
        ([], {"TASKWEB_STORE": "typo"}, "typo"),
        (["--public-url", "tasks.example.com"], {}, "a scheme and a host"),
        (["--public-url", "https://example.com/tasks"], {}, "with no path"),
        ([], {"DATABASE_URL": "postgresql:///other_project"}, "If DATABASE_URL is not meant for"),
        ([], {"DATABASE_URL": "mysql:///tasks", "TASKWEB_SECRET_KEY": "k" * 50}, "postgresql://"),
    ],
)
def test_a_wrong_setting_gets_one_line(tmp_path, arguments, env, message):
    done = Server([], tmp_path, env=env).run("serve", "--no-open", "--port", 0, *arguments)
    assert message in one_line_error(done)


def test_healthz_fails_while_a_named_store_is_missing(tmp_path):
    folder = own_store(tmp_path / "shop", tasks=1)
    with serve(folder) as server:
        folder.rename(tmp_path / "away")
        assert server.get("/healthz", token=None).status_code == 503
        (tmp_path / "away").rename(folder)
        assert server.get("/healthz", token=None).status_code == 200


def test_runserver_serves_the_project_with_its_sockets(tmp_path):
    server = Server([], tmp_path, cwd=own_store(tmp_path / "shop", tasks=1).parent)
    server.port, server.token = free_port(), server.env["TASKWEB_TOKEN"]
    server.url = f"http://127.0.0.1:{server.port}"
    assert server.run("token", "list").returncode == 0  # Creates the database and the owner.
    command = [sys.executable, ROOT / "manage.py", "runserver", "--noreload", str(server.port)]
    with subprocess.Popen(command, env=server.env, cwd=server.cwd) as process:
        try:
            wait_for(lambda: accepts_connections(server.port))
            with server.socket("shop") as feed:
                server.call("shop", "claim_next")
                assert feed.until(lambda: feed.tasks["1"]["owner"]).counts["in_progress"] == 1
        finally:
            process.terminate()


def accepts_connections(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
