"""What the commands say and do after git has wiped the store."""

import pytest

from tests.support.cli import taskweb, taskweb_json
from tests.support.repositories import Repository


@pytest.fixture
def wiped(tmp_path, monkeypatch):
    repository = Repository(tmp_path / "shop")
    monkeypatch.chdir(repository.root)
    taskweb("add", "Design")
    repository.wipe()
    return repository


def subjects():
    return [task["subject"] for task in taskweb_json("list")["tasks"]]


@pytest.mark.parametrize("command", ["list", "add Build", "log", "export", "doctor", "show 1"])
def test_the_next_command_says_what_happened(wiped, command):
    done = taskweb(*command.split())
    said = " ".join(done.output.split())
    assert done.exit_code == 1
    assert "git clean" in said
    assert "its history and 1 task with `taskweb restore latest`" in said
    assert not wiped.folder.exists()


def test_every_command_warns_until_the_store_is_restored(wiped):
    assert "init --fresh" in taskweb("init").stderr
    for command in ("add Build", "list", "show 2"):
        done = taskweb(*command.split())
        assert (done.exit_code, done.stderr.count("git clean")) == (0, 1)
    assert "whole again, with 2 tasks" in taskweb("restore", "latest").stdout
    assert (subjects(), taskweb("list").stderr) == (["Design", "Build"], "")


@pytest.mark.parametrize("earlier", [[], ["init"], ["init", "add Build"]])
def test_a_store_deleted_on_purpose_can_be_started_afresh(wiped, earlier):
    for command in earlier:
        taskweb(*command.split())
    assert taskweb("init", "--fresh").stderr == ""
    assert taskweb("add", "New").stderr == ""
    wiped.wipe()
    taskweb("restore", "latest")
    assert set(subjects()) - {"Build"} == {"New"}


def test_starting_afresh_never_touches_a_store_in_use(wiped):
    taskweb("restore", "latest")
    done = taskweb("init", "--fresh")
    assert (done.exit_code, subjects()) == (1, ["Design"])
    assert "delete that folder first" in done.stderr
