import subprocess

import pytest

import graphstore
from tests.support.programs import require
from tests.support.stores import LAYOUTS, refused


def git(folder, *arguments):
    command = [require("git"), "-c", "user.name=t", "-c", "user.email=t@example.com", *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_path_names_the_project_or_the_folder(tmp_path, layout):
    folder = graphstore.init(tmp_path, layout=layout)
    assert graphstore.locate(tmp_path) == graphstore.locate(folder) == folder
    with graphstore.open(tmp_path) as store:
        store.create_task("kept")
    assert graphstore.init(tmp_path) == folder
    with graphstore.open(folder) as store:
        assert (store.layout, store.list_tasks().total) == (layout, 1)


def test_init_does_not_convert_a_store(tmp_path):
    graphstore.init(tmp_path, layout="learn")
    with refused("invalid_arguments", "learn layout"):
        graphstore.init(tmp_path, layout="taskweb")


def test_the_environment_wins_over_the_nearest_store(tmp_path, monkeypatch):
    near, far = graphstore.init(tmp_path / "near"), graphstore.init(tmp_path / "far")
    (deep := tmp_path / "near/src/deep").mkdir(parents=True)
    monkeypatch.chdir(deep)
    assert graphstore.locate() == near
    monkeypatch.setenv("TASKWEB_STORE", str(far))
    assert (graphstore.locate(), graphstore.locate(near)) == (far, near)


def test_a_wrong_path_says_how_to_begin_and_creates_nothing(tmp_path):
    with refused("task_storage_error", "taskweb init"):
        graphstore.open(tmp_path / "typo")
    assert list(tmp_path.iterdir()) == []


def test_worktrees_share_the_main_store_under_their_own_names(tmp_path, monkeypatch):
    git(tmp_path, "init", "main")
    folder = graphstore.init(tmp_path / "main", track=True)
    git(tmp_path / "main", "add", ".")
    git(tmp_path / "main", "commit", "-m", "Start")
    git(tmp_path / "main", "worktree", "add", "../feature")
    monkeypatch.chdir(tmp_path / "feature")
    assert graphstore.locate() == graphstore.locate(".") == graphstore.init() == folder
    assert graphstore.default_agent().endswith("@feature")


@pytest.mark.parametrize(
    ("track", "seen"), [(False, []), (True, [".format", ".gitignore", "task_1.json"])]
)
def test_git_sees_the_tasks_only_when_they_are_tracked(tmp_path, track, seen):
    git(tmp_path, "init")
    with graphstore.open(graphstore.init(tmp_path, track=track)) as store:
        store.create_task("a")
    assert git(tmp_path / ".tasks", "ls-files", "--others", "--exclude-standard").split() == seen


def test_a_store_can_be_tracked_later(tmp_path):
    git(tmp_path, "init")
    graphstore.init(tmp_path)
    graphstore.init(tmp_path, track=True)
    assert ".tasks/.format" in git(tmp_path, "ls-files", "--others", "--exclude-standard")


def test_a_claude_list_is_found_from_within_and_its_parent_says_so(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path))
    monkeypatch.chdir(folder := graphstore.init(tmp_path / "tasks/list", layout="claude"))
    assert graphstore.locate() == folder
    with refused("task_storage_error", "Name one of them"):
        graphstore.locate(folder.parent)


def test_an_unknown_users_home_is_a_wrong_path_like_any_other():
    with refused("task_storage_error", "no task store"):
        graphstore.open("~nobody-at-all/shop")
