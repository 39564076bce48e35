"""Worktrees go when their tasks have finished, and unmerged work goes only when asked."""

import shutil
from pathlib import Path

import pytest

import graphstore
from tests.support.cli import taskweb, taskweb_json
from tests.support.running import git
from tests.support.server import wait_for
from tests.support.worktrees import BRANCH, branches, files


@pytest.fixture
def failed(attempts):
    """The worktrees of three failed tasks, each with a draft."""
    project = attempts.project
    report = project.run("touch draft-$id; exit 1", isolation=project.isolation())
    return [Path(line.kept) for line in report.failed]


def states(*options):
    return [left["state"] for left in taskweb_json("clean", *options)["leftovers"]]


def test_a_run_removes_those_of_finished_tasks_and_leaves_their_work_on_a_branch(project, failed):
    (failed[0] / "by-hand").touch()
    project.store.abandon_task(1)
    project.store.delete_task(2)
    said = taskweb("run", "--worktree", "true").stderr
    assert [folder.exists() for folder in failed] == [False, False, True]
    assert f"Unmerged work on task 1 stays on taskweb/{failed[0].name}." in said
    assert {"by-hand", "draft-1"} < set(files(f"taskweb/{failed[0].name}"))


def test_a_run_that_watches_removes_them_as_it_goes(project, failed):
    project.store.abandon_task(1)
    with project.running("true", isolation=project.isolation(), watch=True):
        wait_for(lambda: not failed[0].exists())
        project.store.abandon_task(2)
        wait_for(lambda: not failed[1].exists())
    assert failed[2].exists()


def test_clean_removes_what_is_merged_and_discards_only_when_asked(project, failed):
    one, two, three = (f"taskweb/{folder.name}" for folder in failed)
    git("merge", "--squash", one)
    git("commit", "-m", "By hand")
    for task_id in (1, 2):
        project.store.abandon_task(task_id)
    assert taskweb("clean").stdout.splitlines() == [
        "Removed 1 worktree with nothing left to merge.",
        f"Kept the branch {two}: it has unmerged work of task 2.",
        f"Kept {failed[2]}: task 3 will go on from it.",
        "`taskweb clean --discard` removes unmerged work and saved files.",
    ]
    commit = git("rev-parse", two)
    assert f"Its last commit was {commit[:12]}." in taskweb("clean", "--discard").stdout
    assert (branches(), failed[2].exists()) == (["main", BRANCH, three], True)


def test_an_open_tasks_branch_stays_even_if_the_home_folder_is_lost(project, failed):
    shutil.rmtree(project.scratch / "home")
    assert states("--discard") == ["needed"] * 3


def test_work_that_only_the_folder_holds_keeps_the_folder(project, failed):
    git("init", failed[0] / "nested")
    (failed[1] / ".git").unlink()
    git("worktree", "remove", failed[2])
    git("checkout", f"taskweb/{failed[2].name}")
    for task_id in (1, 2, 3):
        project.store.abandon_task(task_id)
    assert states() == ["unmerged"] * 3
    assert [folder.exists() for folder in failed] == [True, True, False]
    assert states("--discard") == ["discarded", "discarded", "in_use"]
    assert len(git("worktree", "list").splitlines()) == 1


def test_one_that_git_cannot_read_is_named_and_the_rest_are_removed(project, failed):
    Path(".git/worktrees", failed[0].name, "index").write_text("damaged")
    for task_id in (1, 2, 3):
        project.store.abandon_task(task_id)
    assert f"Kept {failed[0]}: it has unmerged work" in taskweb("clean").stdout
    assert [folder.exists() for folder in failed] == [True, False, False]
    assert states("--discard") == ["discarded"] * 3


def test_what_is_in_use_or_belongs_to_another_store_stays(attempts):
    worktree, _ = attempts.attempt("touch draft")
    with attempts.worktrees.checkout(git("rev-parse", "HEAD")) as (scratch, _):
        assert (states("--discard"), scratch.exists()) == (["in_use"], True)
    worktree.release()
    other = graphstore.init(attempts.project.scratch / "other")
    assert (states("--discard", "--store", other), scratch.exists()) == (["other_store"], False)
    assert worktree.root.exists()


def test_worktrees_that_an_earlier_release_kept_are_cleaned_too(attempts):
    for name in ("task-1-1-abcde", "task-2-1-abcde"):
        git("worktree", "add", "-b", f"taskweb/{name}", attempts.worktrees.folder / name)
    (attempts.worktrees.folder / name / "draft").touch()
    assert states() == ["removed", "unmerged"]
    assert "draft" in files(f"taskweb/{name}")


def test_saved_files_are_listed_and_discarded(attempts):
    attempts.deliver("touch .env")
    assert "it has saved files" in taskweb("clean").stdout
    assert taskweb("clean", "--discard").output == "There is nothing to clean up.\n"


def test_clean_needs_a_repository(project):
    done = taskweb("clean")
    assert (done.exit_code, "need a git repository" in done.stderr) == (1, True)
