"""Isolation, with a real git repository."""

import shutil
from pathlib import Path

import pytest

import graphstore
from graphstore import TaskError
from tests.support.running import git
from tests.support.server import wait_for
from tests.support.worktrees import BRANCH, branches, files

DIAMOND = ([], [1], [1], [2, 3])
LISTING = "seen=$(echo *); echo $seen > file-$id"


def test_a_diamond_ends_on_the_integration_branch_and_leaves_the_checkout_alone(project):
    project.plan(*DIAMOND)
    project.commit(base="0")
    Path("base").write_text("half-typed")
    before = git("rev-parse", "HEAD"), git("status", "--porcelain")
    meeting = "case $id in 2|3) mark $id; await 2; await 3;; esac"
    assert project.run(f"{meeting}; {LISTING}", isolation=project.isolation()).ok
    assert [git("show", f"{BRANCH}:file-{n}") for n in "1234"] == [
        "base",
        "base file-1",
        "base file-1",
        "base file-1 file-2 file-3",
    ]
    assert (git("rev-parse", "HEAD"), git("status", "--porcelain")) == before
    assert branches() == ["main", BRANCH]
    assert len(git("worktree", "list").splitlines()) == 1


def test_two_tasks_with_one_subject_get_separate_branches_and_worktrees(project):
    project.plan([], [], subject="Same")
    project.commit()
    text = "touch $id; log $PWD $(git branch --show-current); mark $id; await 1; await 2"
    assert project.run(text, isolation=project.isolation()).ok
    assert len({word for line in project.log() for word in line.split()}) == 4


def test_commits_and_uncommitted_files_are_both_kept_but_not_the_checks_litter(project):
    project.plan([])
    project.commit()
    commit = "git -c user.name=A -c user.email=a@localhost commit -qm Mine"
    text = f"git checkout -qb other; touch one; git add one; {commit}; touch two"
    report = project.run(text, isolation=project.isolation(), verify="test -e two && touch litter")
    assert files() == ["one", "two"]
    assert report.completed[0].kept is None


def test_a_conflict_fails_the_task_and_keeps_its_worktree_until_it_is_resolved(project):
    project.plan([], [])
    project.commit(shared="0")
    text = "echo $id > shared; mark $id; await 1; await 2"
    report = project.run(text, isolation=project.isolation())
    [winner], [loser] = report.completed, report.failed
    assert loser.why == f"It conflicts with {BRANCH} in shared."
    assert Path(loser.kept, "shared").read_text().strip() == loser.id
    assert git("show", f"{BRANCH}:shared") == winner.id
    project.store.retry_task(loser.id)
    assert project.run(text, isolation=project.isolation()).ok
    assert git("show", f"{BRANCH}:shared") == loser.id
    assert not Path(loser.kept).exists()


def test_a_failure_keeps_its_worktree_only_if_there_is_work_in_it(project):
    project.plan([], [], [])
    project.commit()
    git("config", "status.showUntrackedFiles", "no")
    text = "case $id in 1) exit 1;; 2) touch draft; exit 1;; 3) touch draft;; esac"
    clean, dirty, unchecked = project.run(
        text, isolation=project.isolation(), verify="test ! -e draft"
    ).failed
    assert clean.kept is None
    assert Path(dirty.kept, "draft").exists()
    assert Path(unchecked.kept, "draft").exists()
    assert files() == []


def test_a_worktree_that_vanishes_ends_the_run_and_the_task_can_be_retried(project):
    project.plan([])
    project.commit()
    with project.running('mark at "$PWD"; sleep 600', isolation=project.isolation()) as (_, report):
        shutil.rmtree(project.awaited("at"))
        assert "worktree vanished" in report().failed[0].why
    assert branches() == ["main", BRANCH]
    project.store.retry_task(1)
    assert project.run("touch made", isolation=project.isolation()).ok
    assert files() == ["made"]


def test_a_stopped_task_is_not_merged(project):
    project.plan([])
    project.commit()
    text = "trap 'exit 0' TERM; touch draft; mark 1; await never"
    with project.running(text, isolation=project.isolation()) as (_, report):
        project.awaited("1")
        project.store.stop_run(1, force=True)
        assert Path(report().aborted[0].kept, "draft").exists()
    assert files() == []


def test_patches_apply_in_order_and_each_task_sees_only_its_blockers(project):
    project.plan(*DIAMOND)
    project.commit(base="0")
    report = project.run(LISTING, isolation=project.isolation(merge="patch"), jobs=1)
    assert branches() == ["main"]
    for done in report.completed:
        git("apply", done.kept)
    assert Path("file-3").read_text() == "base file-1\n"
    assert Path("file-4").read_text() == "base file-1 file-2 file-3\n"


def test_a_later_run_starts_from_where_the_user_has_moved_on_to(project):
    project.plan([])
    project.commit(base="0")
    project.run(LISTING, isolation=project.isolation())
    git("merge", BRANCH)
    project.commit(later="0")
    project.store.create_task("Next")
    project.run(LISTING, isolation=project.isolation())
    assert git("show", f"{BRANCH}:file-2") == "base file-1 later"


def test_the_command_starts_in_the_same_subfolder(project, monkeypatch):
    project.plan([])
    project.commit(**{"web/page": "0"})
    monkeypatch.chdir("web")
    project.run("touch made", isolation=project.isolation())
    monkeypatch.chdir("..")
    assert files() == ["web/made", "web/page"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"branch": "main"}, "main is checked out in"),
        ({"branch": "a..b"}, "cannot be the name"),
        ({"remote": "nowhere"}, "has no remote"),
    ],
)
def test_what_cannot_work_is_refused_at_the_start(project, options, message):
    project.plan([])
    project.commit()
    with pytest.raises(TaskError, match=message):
        project.run("true", isolation=project.isolation(**options))
    assert project.states() == ["ready"]


def test_a_repository_is_needed(project):
    with pytest.raises(TaskError, match="need a git repository"):
        project.run("true", isolation=project.isolation())


@pytest.mark.parametrize("merge", ["branch", "patch"])
def test_runners_in_two_clones_share_work_through_a_remote(project, merge):
    project.plan(*DIAMOND, labels=["ada"])
    for task_id in (3, 4):
        project.store.update_task(task_id, labels=["bob"])
    project.commit(base="0")
    bare = project.scratch / "bare.git"
    git("clone", "--bare", ".", bare)
    text = f"case $id in 2|3) mark $id; await 2; await 3;; esac; {LISTING}; cat file-$id"
    for name in ("ada", "bob"):
        git("clone", bare, project.scratch / name)
        options = ["--store", project.folder, "--label", name, "--watch", "--worktree"]
        options += ["--merge", merge, "--remote", "origin"]
        project.spawn(text, *options, cwd=project.scratch / name)
    wait_for(lambda: "failed" in project.states() or project.states()[3] == "completed")
    assert project.store.get_task(4).result == "base file-1 file-2 file-3"
    if merge == "branch":
        assert git("show", f"{BRANCH}:file-4", cwd=bare) == "base file-1 file-2 file-3"


def test_a_later_run_has_both_the_branch_and_what_the_user_committed_beside_it(project):
    project.plan([])
    project.commit(base="0")
    project.run(LISTING, isolation=project.isolation())
    project.commit(later="0")
    project.store.create_task("Next")
    project.run(LISTING, isolation=project.isolation())
    assert git("show", f"{BRANCH}:file-2") == "base file-1 later"


def test_a_shared_branch_that_was_merged_and_deleted_starts_afresh(project):
    project.plan([])
    project.commit(base="0")
    git("init", "--bare", project.scratch / "bare.git")
    git("remote", "add", "origin", project.scratch / "bare.git")
    project.run(LISTING, isolation=project.isolation(remote="origin"))
    git("merge", BRANCH)
    project.commit(later="0")
    git("branch", "-D", BRANCH, cwd=project.scratch / "bare.git")
    project.store.create_task("Next")
    project.run(LISTING, isolation=project.isolation(remote="origin"))
    assert git("show", f"origin/{BRANCH}:file-2") == "base file-1 later"


def test_the_next_plan_neither_overwrites_patches_nor_builds_on_them(project):
    project.plan([])
    project.commit()
    isolation = project.isolation(merge="patch")
    [first] = project.run("echo old > old", isolation=isolation).completed
    for name, done in (("by hand", True), ("by the runner", False)):
        store = graphstore.open(graphstore.init(project.scratch / name))
        store.create_task("Next", blocked_by=[store.create_task("New").id])
        if done:
            store.complete_task(1, claim_first=True)
        assert project.run("test ! -e old && touch $id", store=store, isolation=isolation).ok
    assert "+old" in Path(first.kept).read_text()
