"""Files that git ignores are copied in on request, and saved on the way out."""

import os
import time
from pathlib import Path

import pytest

from graphstore.runner.git import GitError
from graphstore.runner.worktrees import files as limits
from tests.support.running import git
from tests.support.server import wait_for
from tests.support.worktrees import BRANCH, act, files


def saved(attempts):
    folder = attempts.worktrees.saved.folder
    found = (file.relative_to(folder).parts for file in folder.rglob("*") if file.is_file())
    return sorted("/".join([place.split("-")[1], *rest]) for place, *rest in found)


def test_they_are_saved_and_the_log_says_where(attempts):
    attempts.deliver("mkdir -p out/a out/__pycache__; touch out/a/report out/__pycache__/x .env")
    assert saved(attempts) == ["1/.env", "1/out/a/report"]
    place = attempts.worktrees.saved.folder / attempts.worktree().root.name
    assert attempts.said == [f"Files outside git are kept for 7 days in {place}: .env, out."]


def test_they_are_saved_from_an_attempt_that_made_nothing_else(attempts):
    worktree, _ = attempts.attempt("mkdir out; touch out/report; chmod a-w out")
    assert worktree.tidy() is None
    assert saved(attempts) == ["1/out/report"]


def test_what_the_setup_made_is_not_saved(attempts):
    attempts.start(setup="make")
    worktree = attempts.open()
    act(worktree, "mkdir out; touch out/installed")
    clock, made = attempts.project.marks / "clock", (worktree.folder / "out/installed").stat()
    wait_for(lambda: clock.touch() or clock.stat().st_ctime_ns > made.st_ctime_ns)
    worktree.prepared()
    act(worktree, "touch out/report")
    assert worktree.tidy() is None
    assert saved(attempts) == ["1/out/report"]


def test_the_largest_give_way_and_are_named(attempts, monkeypatch):
    monkeypatch.setattr(limits, "MB_EACH", 1)
    attempts.deliver("mkdir out; head -c 1000001 /dev/zero > out/big; echo 1 > .env")
    assert saved(attempts) == ["1/.env"]
    assert attempts.said[0].endswith("Deleted, because they are outside git and over 1 MB: out.")


def test_the_oldest_go_when_time_or_room_runs_out(attempts, monkeypatch):
    monkeypatch.setattr(limits, "MB_IN_ALL", 1)
    for task_id in (1, 2, 3):
        attempts.deliver("head -c 400000 /dev/zero > .env", task_id)
    assert saved(attempts) == ["2/.env", "3/.env"]
    os.utime(attempts.worktrees.saved.places()[-1], (time.time() - 8 * 86_400,) * 2)
    attempts.worktrees.saved.expire()
    assert saved(attempts) == ["3/.env"]


def test_named_files_are_copied_in_and_are_neither_committed_nor_saved(attempts):
    Path("out/keys").mkdir(parents=True)
    for name in ("out/keys/a", "out/other", "local.toml", attempts.project.scratch / "env"):
        Path(name).write_text("secret")
    Path(".env").symlink_to(attempts.project.scratch / "env")
    worktrees = attempts.start(copy=[".env", "out/keys", "*.toml", "missing"])
    assert attempts.said == ["There is no ignored file 'missing' to copy into worktrees."]
    text = "grep secret out/keys/a; test -f local.toml -a ! -e out/other -a ! -L .env; touch made"
    assert attempts.deliver(text).concerns == []
    assert (files(), saved(attempts)) == ([".gitignore", "base", "made"], [])
    with worktrees.checkout(git("rev-parse", BRANCH)) as (folder, _):
        assert (folder / ".env").read_text() == "secret"


def test_a_later_attempt_gets_the_users_newer_file_unless_its_own_copy_has_changed(attempts):
    Path(".env").write_text("old")
    attempts.start(copy=[".env"])
    attempts.attempt("touch made")
    Path(".env").write_text("newer")
    attempts.attempt("grep newer .env; echo mine > .env")
    attempts.deliver("grep mine .env")
    assert saved(attempts) == ["1/.env"]


def test_a_copied_file_that_the_agent_commits_holds_the_work(attempts):
    Path(".env").write_text("secret")
    attempts.start(copy=[".env"])
    _, work = attempts.attempt("git add -f .env")
    assert work.concerns == ["The agent committed .env, copied from your checkout."]


@pytest.mark.parametrize("name", ["../other", "/etc/hosts", ""])
def test_a_file_to_copy_must_be_in_the_project(attempts, name):
    with pytest.raises(GitError, match="must be within the project"):
        attempts.start(copy=[name])


def test_the_secrets_in_a_copied_file_stay_out_of_the_log_and_the_result(project):
    project.commit(**{".gitignore": ".env\n"})
    Path(".env").write_bytes(b'export DB_PASSWORD="two words" # mine\r\nCOLOUR=red\r\n')
    project.plan([])
    assert project.run("cat .env | tee seen", isolation=project.isolation(copy=[".env"])).ok
    assert project.store.get_task(1).result == 'export DB_PASSWORD="[hidden]" # mine\nCOLOUR=red'
    assert "two words" not in project.store.read_log(1).text + project.store.get_changes(1).patch
